#include "jit/codegen/code_memory.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace test65::jit::codegen {
namespace {

namespace VirtMem = asmjit::VirtMem;
using VirtMem::MemoryFlags;

#if defined(__APPLE__) && defined(__aarch64__)
constexpr bool is_apple_silicon = true;
#else
constexpr bool is_apple_silicon = false;
#endif

constexpr std::size_t link_table_size = link_count * sizeof(CodeOffset);

/// The link table and then the code, mapped twice: once to write and once to run.
class DualMemory final : public CodeMemory {
 public:
  static std::unique_ptr<CodeMemory> make(std::size_t code_size) {
    VirtMem::DualMapping mapping{};
    const asmjit::Error error =
        VirtMem::allocDualMapping(&mapping, link_table_size + code_size, MemoryFlags::kAccessRWX);
    return error == asmjit::kErrorOk ? std::make_unique<DualMemory>(mapping, code_size) : nullptr;
  }

  DualMemory(VirtMem::DualMapping mapping, std::size_t code_size) : mapping_(mapping), code_size_(code_size) {
    VirtMem::protect(mapping_.rx, link_table_size, MemoryFlags::kAccessRead);
  }
  ~DualMemory() override { VirtMem::releaseDualMapping(&mapping_, link_table_size + code_size_); }

  std::uint64_t code_address() const override { return links_address() + link_table_size; }
  std::uint64_t links_address() const override { return reinterpret_cast<std::uintptr_t>(mapping_.rx); }
  CodeOffset* links() override { return static_cast<CodeOffset*>(mapping_.rw); }

  void write(std::size_t offset, std::span<const std::uint8_t> code) override {
    std::memcpy(code_in(mapping_.rw) + offset, code.data(), code.size());
    // Data caches go by physical address, but an instruction cache may know only the address that ran.
    VirtMem::flushInstructionCache(code_in(mapping_.rx) + offset, code.size());
  }

  /// qemu-user 7.2 ignores flushes, and misses writes through another mapping. It does drop its translations of a page
  /// that stops being executable.
  void prepare_for_reuse() override {
    // Some systems never let a page become executable again, so that is tried on the link table first.
    if (VirtMem::protect(mapping_.rx, link_table_size, MemoryFlags::kAccessRX) != asmjit::kErrorOk) return;
    VirtMem::protect(mapping_.rx, link_table_size + code_size_, MemoryFlags::kAccessRead);
    if (VirtMem::protect(code_in(mapping_.rx), code_size_, MemoryFlags::kAccessRX) != asmjit::kErrorOk) {
      std::fputs("test65: the system took away the JIT's executable memory\n", stderr);
      std::abort();
    }
  }

 private:
  static std::uint8_t* code_in(void* view) { return static_cast<std::uint8_t*>(view) + link_table_size; }

  VirtMem::DualMapping mapping_;
  std::size_t code_size_;
};

/// One MAP_JIT mapping, which each thread can either write or run. So the link table is on the heap: on this system,
/// VirtMem::alloc asks for MAP_JIT even for data.
class MapJitMemory final : public CodeMemory {
 public:
  static std::unique_ptr<CodeMemory> make(std::size_t code_size) {
    void* code = nullptr;
    const asmjit::Error error =
        VirtMem::alloc(&code, code_size, MemoryFlags::kAccessRWX | MemoryFlags::kMMapEnableMapJit);
    return error == asmjit::kErrorOk ? std::make_unique<MapJitMemory>(code, code_size) : nullptr;
  }

  MapJitMemory(void* code, std::size_t code_size) : code_(static_cast<std::uint8_t*>(code)), code_size_(code_size) {}
  ~MapJitMemory() override { VirtMem::release(code_, code_size_); }

  std::uint64_t code_address() const override { return reinterpret_cast<std::uintptr_t>(code_); }
  std::uint64_t links_address() const override { return reinterpret_cast<std::uintptr_t>(links_.data()); }
  CodeOffset* links() override { return links_.data(); }

  void write(std::size_t offset, std::span<const std::uint8_t> code) override {
    // Its end makes the code executable again for this thread, and flushes the instruction cache.
    const VirtMem::ProtectJitReadWriteScope writable(code_ + offset, code.size());
    std::memcpy(code_ + offset, code.data(), code.size());
  }

 private:
  std::uint8_t* code_;
  std::size_t code_size_;
  std::array<CodeOffset, link_count> links_{};
};

}  // namespace

std::unique_ptr<CodeMemory> CodeMemory::make(std::size_t code_size) {
  return is_apple_silicon ? MapJitMemory::make(code_size) : DualMemory::make(code_size);
}

}  // namespace test65::jit::codegen
