#pragma once

// The tables of a linked llvm-mos ELF file, for both its image and its symbols.

#include <vector>

#include "program/byte_reader.h"

namespace test65::program {

/// Its methods throw FileError. The path and the bytes must outlive it.
class ElfFile {
 public:
  static constexpr std::string_view magic = "\177ELF";

  struct Segment {
    std::uint32_t run_address = 0;
    std::uint32_t load_address = 0;
    std::span<const std::uint8_t> bytes;
  };

  ElfFile(const std::string& path, std::span<const std::uint8_t> bytes);

  std::uint32_t entry() const { return entry_; }
  bool is_for_65c02() const;

  /// Those that have bytes to load.
  std::vector<Segment> segments() const;

  /// At its end if there is no such section. `name` must outlive the reader.
  ByteReader section(std::string_view name) const;
  /// Empty if there is no such section.
  std::string_view section_name(std::size_t index) const;

 private:
  struct Table {
    std::uint32_t offset = 0;
    std::uint16_t entry_size = 0;
    std::uint16_t count = 0;
  };

  struct Section {
    std::uint32_t name = 0;
    std::uint32_t flags = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  ByteReader at(std::uint64_t offset, std::string_view part) const;
  ByteReader row(const Table& table, std::size_t index, std::string_view part) const;
  Section section_header(std::size_t index) const;

  const std::string& path_;
  std::span<const std::uint8_t> bytes_;
  std::uint32_t entry_ = 0;
  std::uint32_t flags_ = 0;
  Table segments_;
  Table sections_;
  std::uint16_t section_names_ = 0;
};

/// The string at an offset in a table of them. One longer than any real name or path is an error, since many entries
/// can share it.
std::string_view elf_string(ByteReader table, std::uint32_t offset);

}  // namespace test65::program
