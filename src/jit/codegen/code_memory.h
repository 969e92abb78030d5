#pragma once

// Memory for generated code and its link table. No thread can both write and run code through one mapping.

#include <asmjit/core.h>

#include <memory>
#include <span>

#include "jit/ir.h"

namespace test65::jit::codegen {

class CodeMemory {
 public:
  /// Null if the system refuses executable memory.
  static std::unique_ptr<CodeMemory> make(std::size_t code_size);
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  virtual ~CodeMemory() = default;

  /// Where the code runs.
  virtual std::uint64_t code_address() const = 0;
  /// Where it reads the link table. On x86-64, that is just below the code.
  virtual std::uint64_t links_address() const = 0;
  /// Can be written at any moment, even while the code runs.
  virtual CodeOffset* links() = 0;

  /// The bytes are ready to run when this returns, whatever was there before.
  virtual void write(std::size_t offset, std::span<const std::uint8_t> code) = 0;
  /// Call this before code that has run is overwritten.
  virtual void prepare_for_reuse() {}

 protected:
  CodeMemory() = default;
};

}  // namespace test65::jit::codegen
