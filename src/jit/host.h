#pragma once

// A host turns IR into its own machine code and runs it. It knows nothing of 6502 opcodes.

#include <memory>
#include <optional>
#include <string>

#include "jit/ir.h"

namespace test65::jit {

class Host {
 public:
  virtual ~Host() = default;

  /// Absent if the cache is full or the region too large. Unless `listing` is null, it is set to the machine code as
  /// text.
  virtual std::optional<CodeOffset> emit(const Region& region, std::string* listing) = 0;

  /// Empties the cache. The caller has cleared its links.
  virtual void clear() = 0;

  /// `link_count` entries, by `link_key`, that link edges jump through.
  virtual CodeOffset* links() = 0;

  /// Adds the cycles spent to `clock`. Loop and link edges return once it is no longer negative.
  virtual Exit run(cpu::State& state, CodeOffset entry, std::int64_t& clock) = 0;
};

/// Null if there is no JIT for this processor, or the system refuses executable memory.
std::unique_ptr<Host> make_host(std::size_t cache_size);

}  // namespace test65::jit
