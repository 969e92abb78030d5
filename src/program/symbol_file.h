#pragma once

// What one symbol or debug file says about a program, whichever toolchain wrote it.

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/files.h"
#include "base/source.h"

namespace test65::program {

struct Symbol {
  /// Its scopes and its own name, joined by dots.
  std::string name;
  std::int64_t value = 0;
  /// Zero if unknown.
  std::uint32_t size = 0;
  /// False if the file says that it is a constant.
  bool may_be_address = true;
  std::optional<std::uint32_t> segment{};
  /// Where a cartridge holds it, if the file says: as an offset into the program's ROM, or as a bank of the size that
  /// the mapper switches. An ld65 debug file has neither, since the segment tells.
  std::optional<std::uint32_t> rom_offset{};
  std::optional<std::uint32_t> bank{};
  /// The file gives only `rom_offset`, so the value holds only until a cartridge says better.
  bool value_is_assumed = false;
  /// The file says that it is a `.proc` or a function, which has `size` bytes.
  bool is_procedure = false;
  /// Where the assembler knows a C function by another name.
  std::string c_name{};

  std::string_view own_name() const { return std::string_view(name).substr(name.rfind('.') + 1); }
};

struct Segment {
  std::string name;
  std::uint32_t start = 0;
  std::uint32_t size = 0;
  bool read_only = false;
  /// The file that holds its bytes, if it has any, and where.
  std::string image{};
  std::uint32_t image_offset = 0;
};

struct Source {
  std::string name;
  /// When the program was built.
  std::optional<std::uint64_t> size{};
};

/// A run of bytes that one source line produced. A byte may have several lines.
struct LineRange {
  /// From the least to the most telling.
  enum class Kind : std::uint8_t { macro_body, assembly, c };
  static constexpr std::uint32_t no_segment = UINT32_MAX;

  std::uint32_t address = 0;
  std::uint32_t size = 0;
  std::uint32_t segment = no_segment;
  std::uint32_t source = 0;
  std::uint32_t line = 0;
  Kind kind = Kind::assembly;
  /// The file says so. Not all data is marked.
  bool is_data = false;
};

struct SymbolData {
  std::vector<Symbol> symbols;
  /// Only where they tell how to load the program, as in an ld65 debug file.
  std::vector<Segment> segments;
  std::vector<Source> sources;
  std::vector<LineRange> lines;
  /// The toolchain takes `Score` and `SCORE` for one name.
  bool ignores_case = false;
};

struct SourceLine {
  /// "FILE:LINE".
  std::string place;
  /// Empty unless the file is on disk, and looks as it did when the program was built.
  std::string text;
};

/// Safe to share between threads.
class SymbolFile {
 public:
  SymbolFile(Path path, SymbolData data);
  SymbolFile(const SymbolFile&) = delete;
  SymbolFile& operator=(const SymbolFile&) = delete;
  ~SymbolFile() = default;

  const Path& path() const { return path_; }
  const SymbolData& data() const { return data_; }

  /// The symbols of that name in any scope, in the order of the file.
  std::vector<const Symbol*> named(std::string_view own_name) const;
  std::vector<const Symbol*> named_in_any_case(std::string_view own_name) const;

  /// The last label at or before an address, leaving out those of other segments if one is given.
  const Symbol* label_before(std::uint16_t address, std::optional<std::uint32_t> segment) const;

  /// Absent if there is none, or if banks share the address and no segment is given.
  std::optional<SourceLine> line_at(std::uint16_t address, std::optional<std::uint32_t> segment) const;

  /// Where a file that this one names is: beside it, in a folder above, or in the working directory.
  std::optional<Path> find(const Path& name) const;

  std::optional<Path> find_source(std::string name) const;
  /// Its text is empty unless the file is on disk, and looks as it did when the program was built.
  const SourceFile& source_text(std::uint32_t source) const;

 private:
  void index_addresses() const;
  void index_lines() const;
  bool is_as_built(const Source& source, const Path& found) const;

  Path path_;
  SymbolData data_;
  std::unordered_multimap<std::string_view, const Symbol*> by_name_;
  mutable std::once_flag lower_case_indexed_;
  mutable std::unordered_map<std::string, std::vector<const Symbol*>> by_lower_case_name_;

  // Only reports need these.
  mutable std::once_flag addresses_indexed_;
  mutable std::vector<const Symbol*> by_value_;
  /// For each segment, the most telling line of each byte.
  mutable std::vector<std::vector<const LineRange*>> lines_by_offset_;
  /// The same for the lines that have no segment. Null where two banks or overlays claim the address.
  mutable std::vector<const LineRange*> lines_by_address_;
  mutable std::mutex sources_mutex_;
  mutable std::unordered_map<std::uint32_t, std::unique_ptr<SourceFile>> sources_;
};

}  // namespace test65::program
