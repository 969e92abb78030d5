#include "jit/host.h"

#include <cstdio>
#include <cstdlib>

#include "jit/codegen/target.h"

namespace test65::jit {
namespace codegen {
namespace {

namespace VirtMem = asmjit::VirtMem;

constexpr std::size_t link_table_size = link_count * sizeof(CodeOffset);
constexpr std::size_t region_alignment = 64;

/// Otherwise asmjit drops an instruction that it cannot encode, and carries on.
class AbortOnError final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    std::fprintf(stderr, "test65: internal error in the JIT: %s\n", message);
    std::abort();
  }
};

/// The link table and then the code, mapped twice: once to write and once to run.
class NativeHost final : public Host {
 public:
  NativeHost(VirtMem::DualMapping mapping, std::size_t cache_size) : mapping_(mapping), cache_size_(cache_size) {
    runtime_.links = reinterpret_cast<std::uintptr_t>(mapping_.rx);
    begin_code();
    emit_runtime(code_, runtime_);
    append_code();
    runtime_size_ = used_;
  }
  NativeHost(const NativeHost&) = delete;
  NativeHost& operator=(const NativeHost&) = delete;
  ~NativeHost() override { VirtMem::releaseDualMapping(&mapping_, link_table_size + cache_size_); }

  std::optional<CodeOffset> emit(const Region& region, std::string* listing) override {
    asmjit::StringLogger logger;
    logger.setFlags(asmjit::FormatFlags::kHexImms | asmjit::FormatFlags::kHexOffsets);
    logger.setIndentation(asmjit::FormatIndentationGroup::kCode, 2);
    begin_code();
    if (listing != nullptr) code_.setLogger(&logger);
    const bool fits = emit_region(code_, runtime_, region);
    if (listing != nullptr) listing->assign(logger.data(), logger.dataSize());
    code_.resetLogger();
    return fits ? append_code() : std::nullopt;
  }

  void clear() override { used_ = runtime_size_; }

  CodeOffset* links() override { return static_cast<CodeOffset*>(mapping_.rw); }

  Exit run(cpu::State& state, CodeOffset entry, std::int64_t& clock) override {
    return enter(runtime_, state, address_of(entry), clock);
  }

 private:
  std::uint64_t address_of(std::size_t offset) const { return runtime_.links + link_table_size + offset; }

  void begin_code() {
    code_.reset();
    code_.init(asmjit::Environment::host(), address_of(used_));
    code_.setErrorHandler(&on_error_);
  }

  std::optional<CodeOffset> append_code() {
    code_.flatten();
    code_.resolveUnresolvedLinks();
    code_.relocateToBase(address_of(used_));
    const std::size_t size = code_.codeSize();
    if (used_ + size > cache_size_) return std::nullopt;
    code_.copyFlattenedData(static_cast<std::uint8_t*>(mapping_.rw) + link_table_size + used_, size);
    const auto start = static_cast<CodeOffset>(used_);
    used_ = (used_ + size + region_alignment - 1) / region_alignment * region_alignment;
    return start;
  }

  VirtMem::DualMapping mapping_;
  std::size_t cache_size_;
  std::size_t used_ = 0;
  std::size_t runtime_size_ = 0;
  Runtime runtime_;
  AbortOnError on_error_;
  asmjit::CodeHolder code_;
};

}  // namespace
}  // namespace codegen

std::unique_ptr<Host> make_host(std::size_t cache_size) {
  asmjit::VirtMem::DualMapping mapping{};
  const asmjit::Error error = asmjit::VirtMem::allocDualMapping(&mapping, codegen::link_table_size + cache_size,
                                                                asmjit::VirtMem::MemoryFlags::kAccessRWX);
  return error == asmjit::kErrorOk ? std::make_unique<codegen::NativeHost>(mapping, cache_size) : nullptr;
}

}  // namespace test65::jit
