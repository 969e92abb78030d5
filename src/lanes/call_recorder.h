#pragma once

// Records a call. At a branch the path divides, and its parts are joined again where they meet. Lanes that would go a
// way which no sample has ever gone are left over, and so are those that do anything but compute.

#include "lanes/code_order.h"
#include "lanes/lane_core.h"
#include "model/plan.h"

namespace test65::lanes {

/// How much a recording may still take.
struct Budget {
  std::size_t operations = 0;
  std::size_t instructions = 0;
  /// How many operations it is worth, to keep as many lanes as one sample stands for from being left over.
  std::size_t operations_per_sample = 0;
};

struct CallTerms {
  model::Call::ClosingRts closing_rts = model::Call::ClosingRts::ends_call;
  std::optional<std::uint16_t> stop_address{};
  std::optional<std::vector<model::AddressRange>> allowed_writes{};
};

class CallRecorder {
 public:
  CallRecorder(Recording& recording, Memory& memory, CodeOrder& order, Budget& budget, const CallTerms& terms)
      : recording_(recording),
        graph_(recording.graph),
        memory_(memory),
        order_(order),
        budget_(budget),
        terms_(terms) {}

  /// The paths that have ended the call. Those that differ in S or D stay apart. S must be the same in all lanes.
  std::vector<Path> run(Path path, const Word& target);

 private:
  struct Waiting {
    Path path;
    std::uint32_t turn = 0;
  };
  using Go = std::function<void(Path&)>;

  void for_each_value(Path& path, Value byte, const std::function<void(Path&, std::uint8_t)>& go);
  /// A side without samples is followed only if it `is_known`.
  void fork(Path& path, Value condition, const Go& if_so, const Go& if_not, std::array<bool, 2> is_known = {});
  bool is_worth_another_round(Path& path) const;
  void merge(Path& path, const Path& other);
  void wait(std::vector<Waiting>& queue, Path& path, std::uint32_t turn);
  void go_to(Path& path, const Word& target, const cpu::Instruction& row);
  void arrive(Path& path, std::uint16_t target, const cpu::Instruction& row);
  bool can_run(const Path& path, const cpu::Instruction& row) const;
  void execute(Path& path, const cpu::Instruction& row);
  void step(Path& path);

  Recording& recording_;
  Graph& graph_;
  Memory& memory_;
  CodeOrder& order_;
  Budget& budget_;
  const CallTerms& terms_;
  std::uint8_t entry_stack_ = 0;
  std::vector<Waiting> running_;
  std::vector<Waiting> ended_;
};

}  // namespace test65::lanes
