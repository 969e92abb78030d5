#include "jit/host.h"

#include <cstdio>
#include <cstdlib>

#include "jit/codegen/code_memory.h"
#include "jit/codegen/target.h"

namespace test65::jit {
namespace codegen {
namespace {

constexpr std::size_t region_alignment = 64;

/// Otherwise asmjit drops an instruction that it cannot encode, and carries on.
class AbortOnError final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    std::fprintf(stderr, "test65: internal error in the JIT: %s\n", message);
    std::abort();
  }
};

class NativeHost final : public Host {
 public:
  NativeHost(std::unique_ptr<CodeMemory> memory, std::size_t cache_size)
      : memory_(std::move(memory)), cache_start_(memory_->code_address()), cache_size_(cache_size) {
    runtime_.links = memory_->links_address();
    begin_code();
    emit_runtime(code_, runtime_);
    append_code();
    runtime_size_ = used_;
  }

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

  void clear() override {
    memory_->prepare_for_reuse();
    used_ = runtime_size_;
  }

  CodeOffset* links() override { return memory_->links(); }

  Exit run(cpu::State& state, CodeOffset entry, std::int64_t& clock) override {
    return enter(runtime_, state, address_of(entry), clock);
  }

 private:
  std::uint64_t address_of(std::size_t offset) const { return cache_start_ + offset; }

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
    bytes_.resize(size);
    code_.copyFlattenedData(bytes_.data(), size);
    memory_->write(used_, bytes_);
    const auto start = static_cast<CodeOffset>(used_);
    used_ = (used_ + size + region_alignment - 1) / region_alignment * region_alignment;
    return start;
  }

  std::unique_ptr<CodeMemory> memory_;
  std::uint64_t cache_start_;
  std::size_t cache_size_;
  std::size_t used_ = 0;
  std::size_t runtime_size_ = 0;
  Runtime runtime_;
  AbortOnError on_error_;
  asmjit::CodeHolder code_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace
}  // namespace codegen

std::unique_ptr<Host> make_host(std::size_t cache_size) {
  std::unique_ptr<codegen::CodeMemory> memory = codegen::CodeMemory::make(cache_size);
  return memory ? std::make_unique<codegen::NativeHost>(std::move(memory), cache_size) : nullptr;
}

}  // namespace test65::jit
