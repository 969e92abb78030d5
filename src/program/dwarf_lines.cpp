// Each unit of .debug_line is a header that lists source files, and a program whose rows give each address its line.
// See section 6.2 of the DWARF 5 standard.

#include "program/dwarf_lines.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/format.h"

namespace test65::program {
namespace {

enum Opcode : std::uint8_t { extended, copy, advance_pc, advance_line, set_file, const_add_pc = 8, fixed_advance_pc };
enum ExtendedOpcode : std::uint8_t { end_sequence = 1, set_address };
enum Content : std::uint8_t { path_content = 1, folder_content };
enum Form : std::uint8_t {
  data2 = 0x05,
  data4,
  data8,
  inline_string,
  block,
  data1 = 0x0B,
  string_offset = 0x0E,
  udata,
  data16 = 0x1E,
  line_string_offset
};

/// LEB128. A signed value is returned modulo 2^32, which is all that adding it needs.
std::uint32_t take_number(ByteReader& in, bool is_signed = false) {
  std::uint32_t value = 0;
  unsigned shift = 0;
  std::uint8_t byte = 0;
  do {
    byte = in.byte();
    if (shift < 32) value |= (byte & 0x7FU) << shift;
    shift += 7;
  } while ((byte & 0x80) != 0);
  if (is_signed && (byte & 0x40) != 0 && shift < 32) value |= UINT32_MAX << shift;
  return value;
}

/// A folder, or a file with the index of its folder.
struct Entry {
  std::string_view name{};
  std::uint32_t folder = 0;
  /// In SymbolData::sources, once a row has used the file.
  std::optional<std::uint32_t> source{};
};

struct Row {
  std::uint32_t address = 0;
  std::uint32_t file = 1;
  std::uint32_t line = 1;
};

class LineTables {
 public:
  LineTables(const ElfFile& elf, SymbolData& data)
      : strings_(elf.section(".debug_str")), line_strings_(elf.section(".debug_line_str")), data_(data) {}

  void read_unit(ByteReader unit) {
    const std::uint16_t version = unit.word();
    if (version < 2 || version > 5) throw unit.error(format("has lines of DWARF {}; build with `-gdwarf-5`", version));
    // The sizes of an address and of a segment selector.
    if (version >= 5) unit.skip(2);
    read_header(unit.section(unit.little_endian(4)), version);
    while (!unit.at_end()) run_instruction(unit);
    start_sequence();
  }

 private:
  void read_header(ByteReader in, std::uint16_t version) {
    address_step_ = in.byte();
    // The operations in an instruction, and whether rows are statements.
    in.skip(version >= 4 ? 2 : 1);
    line_base_ = static_cast<std::int8_t>(in.byte());
    line_range_ = in.byte();
    first_special_ = in.byte();
    if (line_range_ == 0 || first_special_ == 0) throw in.error("has a damaged header in .debug_line");
    operand_counts_ = in.take(first_special_ - 1);
    folders_ = version >= 5 ? read_entries(in) : read_old_entries(in, false);
    files_ = version >= 5 ? read_entries(in) : read_old_entries(in, true);
  }

  static std::vector<Entry> read_old_entries(ByteReader& in, bool are_files) {
    // They count from 1.
    std::vector<Entry> entries(1);
    for (std::string_view name = in.c_string(); !name.empty(); name = in.c_string()) {
      entries.push_back({name, are_files ? take_number(in) : 0});
      // The file's time and size.
      for (int field = 0; are_files && field < 2; ++field) take_number(in);
    }
    return entries;
  }

  std::vector<Entry> read_entries(ByteReader& in) const {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> columns(in.byte());
    for (auto& [content, form] : columns) {
      content = take_number(in);
      form = take_number(in);
    }
    std::vector<Entry> entries;
    for (std::uint32_t count = take_number(in); count > 0 && !columns.empty(); --count) {
      Entry& entry = entries.emplace_back();
      for (const auto& [content, form] : columns) {
        const auto [text, number] = read_value(in, form, content == path_content);
        if (content == path_content) entry.name = text;
        if (content == folder_content) entry.folder = number;
      }
    }
    return entries;
  }

  std::pair<std::string_view, std::uint32_t> read_value(ByteReader& in, std::uint32_t form, bool needs_text) const {
    switch (form) {
      case inline_string: return {in.c_string(), 0};
      case string_offset:
      case line_string_offset: {
        const std::uint32_t offset = in.little_endian(4);
        return {needs_text ? elf_string(form == string_offset ? strings_ : line_strings_, offset) : "", 0};
      }
      case udata: return {"", take_number(in)};
      case data1: return {"", in.byte()};
      case data2: return {"", in.word()};
      case data4: return {"", in.little_endian(4)};
      case data8: in.skip(8); return {};
      case data16: in.skip(16); return {};
      case block: in.skip(take_number(in)); return {};
      default: throw in.error(format("uses the unknown DWARF form {} in .debug_line", form));
    }
  }

  void run_instruction(ByteReader& in) {
    const std::uint8_t opcode = in.byte();
    if (opcode >= first_special_) {
      advance_as(opcode);
      row_.line += static_cast<std::uint32_t>(line_base_) + (opcode - first_special_) % line_range_;
      add_row(in);
      return;
    }
    switch (opcode) {
      case extended: run_extended(in.section(take_number(in))); break;
      case copy: add_row(in); break;
      case advance_pc: row_.address += take_number(in) * address_step_; break;
      case advance_line: row_.line += take_number(in, true); break;
      case set_file: row_.file = take_number(in); break;
      case const_add_pc: advance_as(0xFF); break;
      case fixed_advance_pc: row_.address += in.word(); break;
      default:
        for (unsigned left = operand_counts_[opcode - 1U]; left > 0; --left) take_number(in);
    }
  }

  void run_extended(ByteReader in) {
    const std::uint8_t opcode = in.byte();
    if (opcode == set_address) {
      row_.address = in.little_endian(std::min<std::size_t>(in.rest().size(), 4));
      // The linker gives one of these addresses to code that it dropped.
      is_dropped_ = row_.address == 0 || row_.address == UINT32_MAX;
    } else if (opcode == end_sequence) {
      add_row(in);
      start_sequence();
    }
  }

  void advance_as(unsigned special_opcode) {
    row_.address += (special_opcode - first_special_) / line_range_ * address_step_;
  }

  void start_sequence() {
    row_ = {};
    previous_.reset();
    is_dropped_ = false;
  }

  /// A row ends the bytes of the one before. Line 0 stands for code that has no line.
  void add_row(const ByteReader& in) {
    const std::optional<Row> ended = std::exchange(previous_, row_);
    if (is_dropped_ || !ended || ended->line == 0 || row_.address <= ended->address) return;
    if (ended->file >= files_.size()) throw in.error("has a line of a file that .debug_line does not list");
    Entry& file = files_[ended->file];
    if (!file.source) file.source = source_of(file);
    // A bank's number stands above the address.
    const std::uint32_t address = ended->address & 0xFFFF;
    const bool is_assembly = file.name.ends_with(".s") || file.name.ends_with(".S") || file.name.ends_with(".asm");
    data_.lines.push_back({.address = address,
                           .size = std::min(row_.address - ended->address, 0x10000 - address),
                           .source = *file.source,
                           .line = ended->line,
                           .kind = is_assembly ? LineRange::Kind::assembly : LineRange::Kind::c});
  }

  /// Folder 0 is where the compiler ran. It is left out, so that a project that has moved is still found.
  std::uint32_t source_of(const Entry& file) {
    Path path(file.name);
    if (file.folder != 0 && file.folder < folders_.size()) path = Path(folders_[file.folder].name) / path;
    const auto [found, is_new] = sources_.try_emplace(path.string(), static_cast<std::uint32_t>(data_.sources.size()));
    if (is_new) data_.sources.push_back({found->first});
    return found->second;
  }

  ByteReader strings_;
  ByteReader line_strings_;
  SymbolData& data_;
  std::unordered_map<std::string, std::uint32_t> sources_;

  // The unit's header.
  unsigned address_step_ = 1;
  std::int8_t line_base_ = 0;
  unsigned line_range_ = 1;
  unsigned first_special_ = 1;
  std::span<const std::uint8_t> operand_counts_;
  std::vector<Entry> folders_;
  std::vector<Entry> files_;

  Row row_;
  std::optional<Row> previous_;
  bool is_dropped_ = false;
};

}  // namespace

void read_dwarf_lines(const ElfFile& elf, SymbolData& data) {
  LineTables tables(elf, data);
  for (ByteReader in = elf.section(".debug_line"); !in.at_end();) tables.read_unit(in.section(in.little_endian(4)));
}

}  // namespace test65::program
