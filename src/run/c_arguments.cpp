#include "run/c_arguments.h"

namespace test65::run {

void pass_arguments(const model::PassArguments& passed, Evaluator& evaluator, backend::Backend& backend,
                    const std::function<void(std::uint16_t, std::span<const std::uint8_t>)>& store) {
  using Kind = model::PassArguments::Place::Kind;
  std::vector<Evaluator::Encoded> values;
  values.reserve(passed.arguments.size());
  for (const auto& argument : passed.arguments)
    values.push_back(Evaluator::encode(evaluator.value(*argument.value), argument.size, argument.value->span));

  auto stack =
      static_cast<std::uint16_t>(backend.read(passed.stack_pointer) | backend.read(passed.stack_pointer + 1) << 8);
  if (stack == 0) stack = passed.stack_top;
  cpu::Registers registers = backend.registers();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::span bytes(values[index]);
    const auto& [value, size, places] = passed.arguments[index];
    if (places.empty()) store(stack -= static_cast<std::uint16_t>(size), bytes.first(size));
    for (std::size_t byte = 0; byte < places.size(); ++byte) {
      if (places[byte].kind == Kind::a) registers.a = bytes[byte];
      if (places[byte].kind == Kind::x) registers.x = bytes[byte];
      if (places[byte].kind == Kind::memory) store(places[byte].address, bytes.subspan(byte, 1));
    }
  }
  backend.set_registers(registers);
  const Evaluator::Encoded pointer = Evaluator::encode(stack, 2, {});
  store(passed.stack_pointer, std::span(pointer).first(2));
}

}  // namespace test65::run
