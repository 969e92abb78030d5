#pragma once

// Lays out a region's blocks and writes its edges, with what is seldom run after the rest. A processor's writer
// derives from it, and supplies the instructions.

#include <deque>
#include <functional>

#include "jit/codegen/allocator.h"
#include "jit/codegen/target.h"

namespace test65::jit::codegen {

class RegionWriter : public Mover {
 public:
  RegionWriter(asmjit::BaseAssembler& assembler, const Convention& convention, const Region& region);
  RegionWriter(const RegionWriter&) = delete;
  RegionWriter& operator=(const RegionWriter&) = delete;

  /// False if the region needs more room on the stack than there is.
  bool run();

 protected:
  ~RegionWriter() = default;

  /// An edge, with the moves that it takes from where its values were. Its code can then be placed anywhere.
  struct Departure {
    const Edge* edge = nullptr;
    /// In `moves_`: those to the block come first, and then those out of the region.
    std::size_t arriving = 0;
    std::size_t leaving = 0;
    std::size_t end = 0;
  };

  /// Any operation but a parameter, branch or jump.
  virtual void write(const Operation& operation) = 0;
  /// The condition under which the bit is set, after a test if it is not in the flags.
  virtual Condition test(Value bit) = 0;
  virtual Condition opposite(Condition condition) const = 0;
  virtual void jump(const asmjit::Label& target) = 0;
  virtual void jump_if(Condition condition, const asmjit::Label& target) = 0;
  /// Returns the condition under which the clock is no longer negative.
  virtual Condition add_cycles(std::int32_t cycles) = 0;
  /// Wraps as the type does, and may change the flags.
  virtual void add_to(Register reg, Type type, unsigned number) = 0;
  /// With the slots and PC in their homes. The cycles of a loop edge have been added, and those of others have not.
  virtual void leave(const Edge& edge) = 0;

  /// The label of code that `write_later` adds at the end.
  asmjit::Label out_of_line(std::function<void()> write_later);

  Departure plan(const Edge& edge);
  void depart(const Departure& departure);

  Allocator& allocator() { return allocator_; }

 private:
  void write_block(std::size_t block, std::size_t next_block);
  void write_branch(const Operation& operation);
  void move_all(std::size_t begin, std::size_t end);
  void arrive(const Departure& departure);
  void go_out(const Departure& departure);

  asmjit::BaseAssembler& assembler_;
  const Convention& convention_;
  const Region& region_;
  Allocator allocator_;
  std::vector<asmjit::Label> labels_;
  std::vector<Move> moves_;
  std::deque<std::pair<asmjit::Label, std::function<void()>>> out_of_line_;
};

}  // namespace test65::jit::codegen
