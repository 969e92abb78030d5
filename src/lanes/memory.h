#pragma once

// Memory while a sweep is recorded: the bytes at the start, then writes to addresses that differ between lanes, and
// then each path's cells.

#include <functional>

#include "lanes/path.h"
#include "model/machine_setup.h"

namespace test65::lanes {

class Memory {
 public:
  explicit Memory(Recording& recording);

  Value fetch(Path& path, std::uint16_t address);
  Value read(Path& path, const Word& address);
  /// Unless `allowed` is null, lanes that write outside its ranges are left over.
  void write(Path& path, const Word& address, Value value, const std::vector<model::AddressRange>* allowed = nullptr);

  Word index(const Word& base, Value offset);

  /// The cells of both paths, with those of `one` where the condition holds.
  std::vector<Cell> merge(Value condition, const Path& one, const Path& other);

 private:
  /// Gives a byte for each lane, from the 256 addresses that begin at `start`.
  using ReadTable = std::function<Value(Path&, std::uint16_t start, Value index)>;

  struct ScatteredWrite {
    Word address;
    model::AddressRange range;
    Value value;
    Value mask;

    bool overlaps(std::uint32_t begin, std::uint32_t end) const { return range.begin < end && begin < range.end; }
  };

  Value is_at(const Word& one, const Word& other);
  Value after_scattered_writes(const Word& address, model::AddressRange range, Value value);
  Value without_cell(std::uint16_t address);
  model::AddressRange range_of(const Path& path, const Word& address) const;
  Value by_page(Path& path, const Word& address, model::AddressRange range, const ReadTable& read_table);
  Value read_table(Path& path, std::uint16_t start, Value index);
  Value gather(Path& path, const Word& address);
  /// The bit for whether `is_set` holds for `start + index`.
  Value look_up_bit(std::uint16_t start, Value index, const std::function<bool(std::uint16_t)>& is_set);
  void scatter(Path& path, const Word& address, Value value, const std::vector<model::AddressRange>* allowed);

  Recording& recording_;
  Graph& graph_;
  const Start& start_;
  std::vector<ScatteredWrite> scattered_;
  /// A bit for each address that such a write must not reach. Code is added as it is fetched, even after the write.
  std::vector<std::uint8_t>& unscatterable_;
};

}  // namespace test65::lanes
