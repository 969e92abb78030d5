#include "lanes/program.h"

#include <algorithm>

namespace test65::lanes {
namespace {

constexpr std::size_t unused = 0;

std::size_t index_of(Value value) { return static_cast<std::size_t>(value); }

/// For each operation, the last that needs its result.
std::vector<std::size_t> find_last_uses(const Graph& graph, const Operation& summary) {
  std::vector<std::size_t> last_use(graph.size(), unused);
  for (const Value output : summary.arguments) last_use[index_of(output)] = graph.size();
  for (std::size_t at = graph.size(); at-- > 0;) {
    if (last_use[at] == unused) continue;
    for (const Value argument : graph[static_cast<Value>(at)].arguments) {
      last_use[index_of(argument)] = std::max(last_use[index_of(argument)], at);
    }
  }
  return last_use;
}

std::size_t work_of(const Graph& graph, const Operation& operation) {
  if (operation.op == Op::apply || operation.op == Op::refuses) return 256;
  return operation.op == Op::gather ? 32 : std::max(operation.size, graph[operation.arguments[0]].size);
}

}  // namespace

Program::Program(Graph& graph, const Outputs& outputs, const model::Sweep& sweep)
    : tables_(std::move(graph.tables)), cycles_size_(graph[outputs.cycles.value].size) {
  const Operation summary{.op = Op::summarise,
                          .arguments = {outputs.cycles.value, outputs.is_counted, outputs.is_left_over}};
  const std::vector<std::size_t> last_use = find_last_uses(graph, summary);
  std::vector<Step::Argument> places(graph.size());
  // By size. The one freed last is the likeliest to be in the cache.
  std::array<std::vector<std::uint8_t*>, 9> free_lanes;
  const auto add_step = [&](const Operation& operation, void* result) {
    Step& step = steps_.emplace_back(graph.step_for(operation));
    step.result = result;
    std::ranges::transform(operation.arguments, step.arguments.begin(),
                           [&](Value value) { return places[index_of(value)]; });
    work_ += work_of(graph, operation);
  };
  std::vector<std::uint8_t*> owned(graph.size());
  for (std::size_t at = 0; at < graph.size(); ++at) {
    const Operation& operation = graph[static_cast<Value>(at)];
    if (last_use[at] == unused) continue;
    if (operation.op == Op::constant) {
      places[at] = {filled_with(operation, last_use[at] == graph.size() ? batch_lanes : chunk_lanes), 0};
      continue;
    }
    // Inputs are filled before any step runs, so they cannot take over a step's lanes.
    std::vector<std::uint8_t*>& spare = free_lanes[operation.size];
    if (spare.empty() || operation.op == Op::input) spare.push_back(allocate(operation.size, batch_lanes));
    places[at] = {owned[at] = spare.back(), chunk_lanes * operation.size};
    spare.pop_back();
    if (operation.op == Op::input) inputs_.emplace_back(IndexLanes(sweep, operation.number, operation.size), owned[at]);
    if (operation.op != Op::input) add_step(operation, owned[at]);
    for (const Value argument : operation.arguments) {
      std::uint8_t*& lanes = owned[index_of(argument)];
      if (last_use[index_of(argument)] == at && lanes != nullptr)
        free_lanes[graph[argument].size].push_back(std::exchange(lanes, nullptr));
    }
  }
  add_step(summary, &summary_);
  cycles_ = places[index_of(outputs.cycles.value)].lanes;
  counted_ = places[index_of(outputs.is_counted)].lanes;
  left_over_ = places[index_of(outputs.is_left_over)].lanes;
}

/// With a chunk to spare, since a store delays loads that are a multiple of 4 KiB away.
std::uint8_t* Program::allocate(std::size_t size, std::size_t lanes) {
  const std::size_t spare = lanes > chunk_lanes ? chunk_lanes : 0;
  return static_cast<std::uint8_t*>(memory_.allocate(size * lanes + spare, chunk_lanes));
}

std::uint8_t* Program::filled_with(const Operation& constant, std::size_t lanes) {
  std::uint8_t* filled = allocate(constant.size, lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) put(filled, constant.size, lane, constant.number);
  return filled;
}

void Program::count_cycles(std::size_t count, model::CycleCounter& counter) const {
  with_size(cycles_size_, [&]<typename T>(T) {
    const auto* cycles = reinterpret_cast<const T*>(cycles_);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (is_counted(lane)) counter.add(cycles[lane], lane);
    }
  });
}

const Summary& Program::run(std::uint64_t first, std::size_t count) {
  for (const auto& [input, lanes] : inputs_) input.fill(lanes, first, count);
  for (const Step& step : steps_) step.run(count / chunk_lanes);
  return summary_;
}

}  // namespace test65::lanes
