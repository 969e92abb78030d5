#include "formats/suite/c_calls.h"

#include <algorithm>

#include "base/format.h"

namespace test65::formats::suite {
namespace {

using Place = model::PassArguments::Place;

/// A and X, then `__rc2` to `__rc15`.
constexpr std::size_t llvm_argument_registers = 16;

}  // namespace

CallingConvention::CallingConvention(const program::Symbols& symbols, const Target& target)
    : symbols_(symbols), target_(target), is_llvm_mos_(target.is_llvm_mos || named("__rc0")) {}

/// Exactly that name: `_sp` would be a C variable.
std::optional<std::uint16_t> CallingConvention::named(std::string_view name) const {
  for (const auto& file : symbols_.files()) {
    for (const program::Symbol* symbol : file->named(name)) {
      if (symbol->name == name) return symbol->value;
    }
  }
  return std::nullopt;
}

std::uint16_t CallingConvention::llvm_register(std::size_t number) const {
  if (const auto address = named(format("__rc{}", number))) return *address;
  if (const auto first = named("__rc0")) return static_cast<std::uint16_t>(*first + number);
  throw Diagnostic{.message = "no symbol says where llvm-mos's register `__rc0` is",
                   .help = R"(add `symbols("FILE.elf")` above the test)"};
}

std::uint16_t CallingConvention::stack_pointer() const {
  if (is_llvm_mos_) return llvm_register(0);
  if (target_.c_stack_pointer) return *target_.c_stack_pointer;
  for (const std::string_view name : {"c_sp", "sp"}) {
    if (const auto address = named(name)) return *address;
  }
  throw Diagnostic{.message = "nothing says where the C stack pointer (`sp` or `c_sp`) is",
                   .help = R"(link with `ld65 -Ln FILE.lbl` or `cl65 -Ln FILE.lbl`, and add `symbols("FILE.lbl")`)"};
}

std::uint16_t CallingConvention::high_word_address() const {
  if (is_llvm_mos_) return llvm_register(2);
  const std::optional<std::uint16_t> sreg = named("sreg");
  return sreg ? *sreg : stack_pointer() + 2;
}

model::PassArguments CallingConvention::pass(std::span<const Argument> arguments) const {
  const std::uint16_t usual_top = target_.c_stack_pointer                        ? 0xFFF0
                                  : target_.machine.system == model::System::nes ? 0x0800
                                                                                 : 0xD000;
  model::PassArguments passed{stack_pointer(), is_llvm_mos_ ? named("__stack").value_or(usual_top) : usual_top};
  is_llvm_mos_ ? place_for_llvm(arguments, passed) : place_for_cc65(arguments, passed);
  return passed;
}

void CallingConvention::place_for_cc65(std::span<const Argument> arguments, model::PassArguments& passed) const {
  for (const Argument& argument : arguments) {
    const bool is_last = &argument == &arguments.back();
    std::vector<Place> places = {{Place::Kind::a}, {Place::Kind::x}};
    for (int byte = 0; is_last && places.size() < argument.size; ++byte)
      places.push_back({Place::Kind::memory, static_cast<std::uint16_t>(high_word_address() + byte)});
    passed.arguments.push_back({argument.value, argument.size, is_last ? std::move(places) : std::vector<Place>()});
  }
}

/// Each byte takes the first free register, but a pointer takes the first free pair in zero page.
void CallingConvention::place_for_llvm(std::span<const Argument> arguments, model::PassArguments& passed) const {
  std::array<bool, llvm_argument_registers> is_taken{};
  const auto take = [&](std::size_t count, std::vector<Place>& places) {
    std::size_t first = count == 1 ? 0 : 2;
    while (first < is_taken.size() && (is_taken[first] || is_taken[first + count - 1])) first += count;
    if (first == is_taken.size()) {
      throw Diagnostic{.message =
                           format("`call` passes llvm-mos arguments only in its {} registers, and these need more",
                                  llvm_argument_registers)};
    }
    for (std::size_t number = first; number < first + count; ++number) {
      is_taken[number] = true;
      places.push_back(number < 2 ? Place{number == 0 ? Place::Kind::a : Place::Kind::x}
                                  : Place{Place::Kind::memory, llvm_register(number)});
    }
  };
  for (const Argument& argument : arguments) {
    std::vector<Place> places;
    while (places.size() < argument.size) take(argument.is_pointer ? 2 : 1, places);
    passed.arguments.push_back({argument.value, argument.size, std::move(places)});
  }
}

}  // namespace test65::formats::suite
