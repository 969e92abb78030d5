#pragma once

// Where cc65 and llvm-mos put the arguments and the result of a C function.

#include "formats/suite/program_loader.h"

namespace test65::formats::suite {

/// Its methods throw a Diagnostic, without a place, for what the program's files do not say.
class CallingConvention {
 public:
  struct Argument {
    const model::Expression* value;
    std::size_t size;
    bool is_pointer;
  };

  CallingConvention(const program::Symbols& symbols, const Target& target);

  model::PassArguments pass(std::span<const Argument> arguments) const;
  /// Of the third and fourth bytes of a result. The first two are in A and X.
  std::uint16_t high_word_address() const;

 private:
  std::optional<std::uint16_t> named(std::string_view name) const;
  std::uint16_t stack_pointer() const;
  std::uint16_t llvm_register(std::size_t number) const;
  void place_for_cc65(std::span<const Argument> arguments, model::PassArguments& passed) const;
  void place_for_llvm(std::span<const Argument> arguments, model::PassArguments& passed) const;

  const program::Symbols& symbols_;
  const Target& target_;
  bool is_llvm_mos_;
};

}  // namespace test65::formats::suite
