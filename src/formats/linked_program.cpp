#include "formats/linked_program.h"

#include <algorithm>

#include "base/format.h"
#include "formats/checks.h"

namespace test65::formats {
namespace {

using program::Symbol;

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

/// Any address in the ROM may be in a segment of some bank, or be a register.
void insert(const std::shared_ptr<const program::Cartridge>& cartridge, LoadedProgram& loaded) {
  const model::AddressRange registers = {rom_without_registers(*cartridge).end, 0x10000};
  model::MachineSetup& machine = loaded.machine;
  machine.system = model::System::nes;
  machine.cartridge = cartridge;
  machine.rules.read_only = model::without(machine.rules.read_only, {registers});
  if (cartridge->board.mapper == 0) return;
  loaded.segments = model::without(loaded.segments, {{nes::rom_start, 0x10000}});
  loaded.segments.push_back({nes::rom_start, 0x10000});
}

}  // namespace

LinkedProgram::LinkedProgram(std::shared_ptr<const program::SymbolFile> file, bool uses_mapper)
    : uses_mapper_(uses_mapper), symbols_(std::make_shared<program::Symbols>()) {
  symbols_->add(std::move(file));
}

const Symbol* LinkedProgram::find_label(std::string_view name, Winner winner, const Span& where,
                                        Diagnostics& diagnostics) const {
  const bool is_from_root = name.starts_with("::");
  const std::string dotted = replaced(name.substr(is_from_root ? 2 : 0), "::", ".");
  std::vector<const Symbol*> matches;
  if (name.find('.') == std::string_view::npos)
    matches = file().named(std::string_view(dotted).substr(dotted.rfind('.') + 1));
  const auto is_exact = [&](const Symbol* symbol) { return symbol->name == dotted; };
  const bool has_exact = std::ranges::any_of(matches, is_exact);
  std::erase_if(matches, [&](const Symbol* symbol) {
    return has_exact || is_from_root ? !is_exact(symbol) : !symbol->name.ends_with("." + dotted);
  });

  if (matches.empty()) {
    Diagnostic unknown = symbols_->unknown(dotted, where);
    unknown.message = format("no symbol named `{}`", name);
    unknown.help = replaced(unknown.help, ".", "::");
    diagnostics.add(std::move(unknown));
    return nullptr;
  }
  const Symbol* chosen = winner == Winner::first ? matches.front() : matches.back();
  if (program::have_one_value(matches)) return chosen;
  if (!has_exact || chosen->own_name() != chosen->name) {
    diagnostics.add(program::ambiguous_name(name, matches, where, "::"));
    return nullptr;
  }
  // With no place, it is given once however many tests use the name.
  diagnostics.add(
      {.trouble = Trouble::warning,
       .message = format("several modules in `{}` define `{}`; the {} one, {}, is used", file().path().string(), name,
                         winner == Winner::first ? "first" : "last", hex_address(chosen->value))});
  return chosen;
}

const LoadedProgram& LinkedProgram::load(const program::LayoutOptions& options, program::FileCache& files,
                                         Machines& machines) {
  if (const auto known = loaded_.find(options); known != loaded_.end()) return known->second;
  const bool has_segments = !file().data().segments.empty();
  if (!has_segments && !options.image) {
    throw FileError(format("`{}` says nothing of the program's image; name that with --image", file().path().string()));
  }
  program::Layout layout = has_segments ? program::lay_out_segments(file(), options, files)
                                        : program::lay_out_cartridge(*options.image, files);
  LoadedProgram loaded{{layout.is_nes ? model::System::generic_2a03 : model::System::generic_6502}};
  for (program::Image& image : layout.images) loaded.machine.loads.push_back(machines.share(std::move(image)));
  for (const program::Layout::Piece& piece : layout.pieces) {
    loaded.segments.push_back({piece.begin, piece.end});
    if (piece.read_only) loaded.machine.rules.read_only.push_back({piece.begin, piece.end});
  }
  if (uses_mapper_ && layout.is_nes) {
    const Path& image = layout.cartridge_path;
    insert(machines.share(std::make_shared<const program::Cartridge>(
               program::Cartridge::read(image.string(), *files.bytes(image)))),
           loaded);
  }
  loaded.machine.rules.forbids_undocumented = true;
  loaded.machine.rules.forbids_endless_jump = false;
  return loaded_.emplace(options, std::move(loaded)).first->second;
}

model::Bank LinkedProgram::bank_of(std::uint16_t address, const Symbol& label,
                                   const model::MachineSetup& machine) const {
  return machine.cartridge ? program::bank_of(address, label, *symbols_, *machine.cartridge) : model::any_bank;
}

void add_pushes(std::span<const model::Expression* const> bytes, std::uint8_t stack_pointer, const Span& span,
                model::ExpressionPool& pool, model::Block& block) {
  for (const model::Expression* byte : bytes) {
    block.push_back(
        {byte->span, model::Store{model::Store::Width::byte, pool.constant(stack_page + stack_pointer--, span), byte}});
  }
  block.push_back({span, model::SetRegister{model::Register::stack_pointer, pool.constant(stack_pointer, span)}});
}

void add_return_address(std::uint16_t pushed, const Span& span, model::ExpressionPool& pool, model::Block& block) {
  const std::array bytes = {pool.constant(model::high_byte_of(pushed), span),
                            pool.constant(model::low_byte_of(pushed), span)};
  add_pushes(bytes, first_stack_pointer, span, pool, block);
}

}  // namespace test65::formats
