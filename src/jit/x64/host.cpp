#include "jit/host.h"

#include <cstdio>
#include <cstdlib>

#include "jit/x64/emitter.h"
#include "jit/x64/runtime.h"

namespace test65::jit {
namespace x64 {
namespace {

namespace VirtMem = asmjit::VirtMem;

constexpr std::size_t link_table_size = link_count * sizeof(CodeOffset);
constexpr std::size_t region_alignment = 32;

/// Otherwise asmjit drops an instruction that it cannot encode, and carries on.
class AbortOnError final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    std::fprintf(stderr, "test65: internal error in the JIT: %s\n", message);
    std::abort();
  }
};

/// The link table and then the code, mapped twice: once to write and once to run.
class X64Host final : public Host {
 public:
  X64Host(VirtMem::DualMapping mapping, std::size_t cache_size) : mapping_(mapping), cache_size_(cache_size) {
    runtime_.links = reinterpret_cast<std::uintptr_t>(mapping_.rx);
    std::size_t enter = 0;
    append([&](x86::Assembler& assembler) { enter = emit_runtime(assembler, address_of(0), runtime_); });
    enter_ = reinterpret_cast<EnterFunction>(executable() + enter);
    runtime_size_ = used_;
  }
  X64Host(const X64Host&) = delete;
  X64Host& operator=(const X64Host&) = delete;
  ~X64Host() override { VirtMem::releaseDualMapping(&mapping_, link_table_size + cache_size_); }

  std::optional<CodeOffset> emit(const Region& region, std::string* listing) override {
    return append([&](x86::Assembler& assembler) {
      asmjit::StringLogger logger;
      logger.setFlags(asmjit::FormatFlags::kHexImms | asmjit::FormatFlags::kHexOffsets);
      logger.setIndentation(asmjit::FormatIndentationGroup::kCode, 2);
      if (listing != nullptr) code_.setLogger(&logger);
      emit_region(assembler, runtime_, region);
      if (listing == nullptr) return;
      listing->assign(logger.data(), logger.dataSize());
      code_.resetLogger();
    });
  }

  void clear() override { used_ = runtime_size_; }

  CodeOffset* links() override { return static_cast<CodeOffset*>(mapping_.rw); }

  Exit run(cpu::State& state, CodeOffset entry, std::int64_t& clock) override {
    return enter_(&state, executable() + entry, &clock);
  }

 private:
  std::uint8_t* executable() const { return static_cast<std::uint8_t*>(mapping_.rx) + link_table_size; }
  std::uint64_t address_of(std::size_t offset) const { return reinterpret_cast<std::uintptr_t>(executable() + offset); }

  template <typename Write>
  std::optional<CodeOffset> append(Write write) {
    code_.reset();
    code_.init(asmjit::Environment::host(), address_of(used_));
    code_.setErrorHandler(&on_error_);
    x86::Assembler assembler(&code_);
    write(assembler);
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
  EnterFunction enter_ = nullptr;
  AbortOnError on_error_;
  asmjit::CodeHolder code_;
};

}  // namespace
}  // namespace x64

std::unique_ptr<Host> make_host(std::size_t cache_size) {
  asmjit::VirtMem::DualMapping mapping{};
  const asmjit::Error error = asmjit::VirtMem::allocDualMapping(&mapping, x64::link_table_size + cache_size,
                                                                asmjit::VirtMem::MemoryFlags::kAccessRWX);
  return error == asmjit::kErrorOk ? std::make_unique<x64::X64Host>(mapping, cache_size) : nullptr;
}

}  // namespace test65::jit
