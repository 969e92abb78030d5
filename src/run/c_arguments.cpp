#include "run/c_arguments.h"

namespace test65::run {

void pass_arguments(const model::PassArguments& passed, Evaluator& evaluator, backend::Backend& backend,
                    const std::function<void(std::uint16_t, const Bytes&)>& store) {
  using Kind = model::PassArguments::Place::Kind;
  std::vector<Bytes> values;
  values.reserve(passed.arguments.size());
  for (const auto& argument : passed.arguments)
    values.push_back(Evaluator::encode(evaluator.value(*argument.value), argument.size, argument.value->span));

  auto stack =
      static_cast<std::uint16_t>(backend.read(passed.stack_pointer) | backend.read(passed.stack_pointer + 1) << 8);
  if (stack == 0) stack = passed.stack_top;
  cpu::Registers registers = backend.registers();
  for (std::size_t index = 0; index < values.size(); ++index) {
    Bytes& bytes = values[index];
    const auto& places = passed.arguments[index].places;
    if (places.empty()) store(stack -= static_cast<std::uint16_t>(bytes.size()), bytes);
    bytes.resize(places.size());
    for (std::size_t byte = 0; byte < places.size(); ++byte) {
      if (places[byte].kind == Kind::a) registers.a = bytes[byte];
      if (places[byte].kind == Kind::x) registers.x = bytes[byte];
      if (places[byte].kind == Kind::memory) store(places[byte].address, {bytes[byte]});
    }
  }
  backend.set_registers(registers);
  store(passed.stack_pointer, Evaluator::encode(stack, 2, {}));
}

}  // namespace test65::run
