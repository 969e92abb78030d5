#pragma once

// Turns a suite's `system`, `load` and `rom` into the machine that its tests start on.

#include "formats/reading.h"
#include "formats/suite/syntax.h"
#include "program/program_file.h"

namespace test65::formats::suite {

/// What statements need to know of the program.
struct Target {
  model::MachineSetup machine{};
  /// Under another system than `nes`, the cartridge whose first banks were copied to RAM.
  std::shared_ptr<const program::Cartridge> copied_cartridge{};
  /// A sim65 image says where this is.
  std::optional<std::uint8_t> c_stack_pointer{};
  bool is_llvm_mos = false;

  const program::Cartridge* cartridge() const {
    return (machine.cartridge ? machine.cartridge : copied_cartridge).get();
  }
};

/// Its methods throw FileError.
class ProgramLoader {
 public:
  ProgramLoader(std::optional<model::System> system, Reading& reading);

  const Target& target() const { return target_; }

  void load(const Path& path, const program::LoadOptions& options, const Span& where);
  /// The image that an ld65 debug file names.
  void load_image_of(const program::SymbolFile& debug_file, const Span& where);
  void load_rom(const syntax::Node& name, const Path& path);

  /// What C start-up code leaves: BSS zeroed, and DATA at its run address.
  model::Block c_start_up(const program::Symbols& symbols, const Span& where) const;

 private:
  void add(program::Image image, const Span& where);
  void insert(const std::shared_ptr<const program::Cartridge>& cartridge, const Span& where);
  void warn_unless_like_a_prg(const Path& path, const Span& where) const;
  void warn_if_hidden(const program::Image& image, const Span& where) const;

  Reading* reading_;
  Target target_;
  /// Otherwise an image may choose it.
  bool is_system_named_;
  std::vector<Path> paths_;
};

}  // namespace test65::formats::suite
