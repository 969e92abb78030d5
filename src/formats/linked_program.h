#pragma once

// The program of a JSON scenario or text procedure, which both take from an ld65 debug file.

#include <map>

#include "base/diagnostic.h"
#include "formats/machines.h"
#include "program/segment_layout.h"

namespace test65::formats {

/// Where these formats return to, unless told otherwise.
constexpr std::uint16_t default_return_address = 0xFFFF;
constexpr std::uint16_t stack_page = 0x100;
constexpr std::uint8_t first_stack_pointer = 0xFD;

/// A machine with the program loaded and its ROM protected, and the stretches that belong to segments.
struct LoadedProgram {
  model::MachineSetup machine;
  std::vector<model::AddressRange> segments{};

  bool is_nes() const { return model::has_2a03(machine.system); }
};

class LinkedProgram {
 public:
  /// Which of several file-level symbols of one name is meant.
  enum class Winner { first, last };

  LinkedProgram(std::shared_ptr<const program::SymbolFile> file, bool uses_mapper);

  const program::SymbolFile& file() const { return *symbols_->files().front(); }
  const std::shared_ptr<program::Symbols>& symbols() const { return symbols_; }

  /// `outer::inner`, a file-level name, or an inner one that has one value. Null, and reported, if there is none.
  const program::Symbol* find_label(std::string_view name, Winner winner, const Span& where,
                                    Diagnostics& diagnostics) const;

  /// Throws FileError.
  const LoadedProgram& load(const program::LayoutOptions& options, program::FileCache& files, Machines& machines);

  /// Of an address at or near a label. Throws FileError.
  model::Bank bank_of(std::uint16_t address, const program::Symbol& label, const model::MachineSetup& machine) const;

 private:
  bool uses_mapper_;
  std::shared_ptr<program::Symbols> symbols_;
  std::map<program::LayoutOptions, LoadedProgram> loaded_;
};

/// The statements that leave `bytes` on the stack as if pushed from `stack_pointer`, and S below them.
void add_pushes(std::span<const model::Expression* const> bytes, std::uint8_t stack_pointer, const Span& span,
                model::ExpressionPool& pool, model::Block& block);

/// The same for a return address, as JSR pushes it, from the first stack pointer.
void add_return_address(std::uint16_t pushed, const Span& span, model::ExpressionPool& pool, model::Block& block);

}  // namespace test65::formats
