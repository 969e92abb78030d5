#include "run/race.h"

#include <future>

#include "base/format.h"

namespace test65::run {
namespace {

using Action = backend::CallPoint::Action;

/// A thread is worth starting for this many points.
constexpr std::size_t points_per_thread = 500;

void lower_to(std::atomic<std::size_t>& least, std::size_t value) {
  for (std::size_t seen = least; value < seen && !least.compare_exchange_weak(seen, value);) {
  }
}

model::Interrupt interrupt_of(const model::Statement& call) {
  return std::get<model::Call>(call.action).contract->survives.value();
}

std::size_t count_points(const Job& job, std::size_t index, Seat& seat) {
  std::size_t count = 0;
  seat.run(job, index,
           {.at_each_point = [&](RacePoint&) { return ++count > max_race_points ? Action::give_up : Action::go_on; }});
  return count;
}

std::vector<model::Failure> explain(const Job& job, std::size_t index, Seat& seat, std::size_t failing,
                                    std::size_t points) {
  backend::Step step;
  std::size_t number = 0;
  RunMode mode{.at_each_point = [&](RacePoint& point) {
    step = point.step();
    return number++ == failing ? Action::take_interrupt : Action::go_on;
  }};
  const Questions questions = seat.run(job, index, mode).questions;
  number = 0;
  mode.questions = &questions;
  std::vector<model::Failure> failures = seat.run(job, index, mode).result.failures;

  const model::Test& test = job.tests[index];
  const model::Statement& call = *racing_call(test);
  const Describer describer(*test.symbols, *test.machine, seat.variant());
  failures.insert(failures.begin(),
                  {.kind = model::Failure::Kind::assertion,
                   .span = call.span,
                   .label = format("fails if an {} comes before {}", name_of(interrupt_of(call)),
                                   hex_address(step.instruction.address)),
                   .notes = {describer.instruction_and_registers(step),
                             format("this is point {} of {}, at cycle {}; that run fails as follows",
                                    with_commas(failing + 1), with_commas(points), with_commas(step.cycle))}});
  return failures;
}

}  // namespace

const model::Statement* racing_call(const model::Test& test) {
  for (const model::Block* block : {test.setup.get(), &test.body}) {
    if (block == nullptr) continue;
    for (const model::Statement& statement : *block) {
      const auto* call = std::get_if<model::Call>(&statement.action);
      if (call != nullptr && call->contract && call->contract->survives) return &statement;
    }
  }
  return nullptr;
}

/// `points` if there is none.
std::size_t RaceFinder::first_failing_point(const Job& job, std::size_t index, Seat& seat, std::size_t points) const {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> first_failing = points;
  const auto search = [&](Seat& own_seat) {
    std::size_t number = 0;
    std::size_t taken = next++;
    own_seat.run(job, index, {.at_each_point = [&](RacePoint& point) {
                   if (taken >= first_failing) return Action::give_up;
                   if (number++ < taken) return Action::go_on;
                   if (!point.survives()) lower_to(first_failing, taken);
                   taken = next++;
                   return taken >= first_failing ? Action::give_up : Action::go_on;
                 }});
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < points / points_per_thread && threads_.take_if_spare()) {
    helpers.push_back(std::async(std::launch::async, [&] {
      Seat own_seat = make_seat_();
      search(own_seat);
      threads_.give_back();
    }));
  }
  search(seat);
  for (std::future<void>& helper : helpers) helper.get();
  return first_failing;
}

std::vector<model::Failure> RaceFinder::find(const Job& job, std::size_t index, Seat& seat) const {
  const model::Statement& call = *racing_call(job.tests[index]);
  const Span& span = call.span;
  const std::size_t points = count_points(job, index, seat);
  if (points == 0) {
    return {{.span = span,
             .label = "has no instruction before which the interrupt could come",
             .notes = {interrupt_of(call) == model::Interrupt::nmi
                           ? "it runs none of the program's own"
                           : "an IRQ needs I clear, and a test starts with it set: add `interrupt_disable = 0`"}}};
  }
  if (points > max_race_points) {
    return {{.span = span,
             .label = format("has more than the limit of {} points for the interrupt", with_commas(max_race_points)),
             .notes = {"try the routine on a smaller input"}}};
  }
  const std::size_t failing = first_failing_point(job, index, seat, points);
  return failing < points ? explain(job, index, seat, failing, points) : std::vector<model::Failure>();
}

}  // namespace test65::run
