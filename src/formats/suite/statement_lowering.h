#pragma once

#include "formats/suite/value_lowering.h"

namespace test65::formats::suite {

/// Gives the statements of one test or setup their meaning.
class StatementLowering {
 public:
  StatementLowering(const Context& context, Needs& needs) : values_(context, needs), needs_(needs) {}

  /// From `first` to the end of its list.
  model::Block block(const syntax::Node* first);

 private:
  using Node = syntax::Node;
  using Action = model::Statement::Action;

  std::optional<Action> action(const Node& node);
  std::optional<Action> assignment(const Node& target, const Node& source);
  model::Call call(const Node& node);
  std::shared_ptr<const model::Contract> contract(const Node& node);
  void pass_arguments(const Node& call, model::Block& block);
  model::Sweep sweep(const Node& node);
  model::Sweep::Variable variable(const Node& let);
  std::uint64_t positive(const Node& node);
  model::Mock mock(const Node& node);
  model::FeedReads reads(const Node& node);
  std::optional<Action> interrupt(const Node& node);
  const model::Items* some_items(const Node& call);

  ValueLowering values_;
  Needs& needs_;
  bool is_in_sweep_ = false;
};

}  // namespace test65::formats::suite
