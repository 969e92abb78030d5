#include "program/elf_file.h"

#include "base/format.h"

namespace test65::program {
namespace {

constexpr std::uint16_t little_endian_32_bit = 0x0101;
constexpr std::uint16_t object_file_type = 1;
constexpr std::uint16_t mos_machine = 0x1966;
constexpr std::uint32_t flag_65c02 = 0x08;
constexpr std::uint32_t loadable_segment = 1;
constexpr std::uint32_t compressed_section = 0x800;
constexpr std::size_t max_string_size = 4096;

}  // namespace

ElfFile::ElfFile(const std::string& path, std::span<const std::uint8_t> bytes) : path_(path), bytes_(bytes) {
  ByteReader in = at(0, "its ELF header");
  if (as_text(in.take(magic.size())) != magic) throw in.error("is not an ELF file");
  const std::uint16_t layout = in.word();
  const std::uint16_t type = in.skip(10).word();
  if (in.word() != mos_machine || layout != little_endian_32_bit)
    throw in.error("is an ELF file for another processor, not one from llvm-mos");
  if (type == object_file_type) throw in.error("is an object file; link it, and use the `.elf` beside the output");
  entry_ = in.skip(4).little_endian(4);
  segments_.offset = in.little_endian(4);
  sections_.offset = in.little_endian(4);
  flags_ = in.little_endian(4);
  in.skip(2);
  for (Table* table : {&segments_, &sections_}) {
    table->entry_size = in.word();
    table->count = in.word();
  }
  section_names_ = in.word();
}

bool ElfFile::is_for_65c02() const { return (flags_ & flag_65c02) != 0; }

ByteReader ElfFile::at(std::uint64_t offset, std::string_view part) const {
  return ByteReader(path_, bytes_, part).skip(offset);
}

ByteReader ElfFile::row(const Table& table, std::size_t index, std::string_view part) const {
  return at(table.offset + std::uint64_t{table.entry_size} * index, part).section(table.entry_size);
}

std::vector<ElfFile::Segment> ElfFile::segments() const {
  std::vector<Segment> found;
  std::uint64_t total_size = 0;
  for (std::size_t index = 0; index < segments_.count; ++index) {
    ByteReader in = row(segments_, index, "its ELF program headers");
    if (in.little_endian(4) != loadable_segment) continue;
    const std::uint32_t offset = in.little_endian(4);
    const std::uint32_t run_address = in.little_endian(4);
    const std::uint32_t load_address = in.little_endian(4);
    const std::uint32_t size = in.little_endian(4);
    if (size == 0) continue;
    found.push_back({run_address, load_address, at(offset, "an ELF segment").take(size)});
    total_size += size;
    if (total_size > bytes_.size()) throw in.error("has segments that add up to more than the file");
  }
  return found;
}

ElfFile::Section ElfFile::section_header(std::size_t index) const {
  ByteReader in = row(sections_, index, "its ELF section headers");
  return {in.little_endian(4), in.skip(4).little_endian(4), in.skip(4).little_endian(4), in.little_endian(4)};
}

std::string_view ElfFile::section_name(std::size_t index) const {
  if (index >= sections_.count) return {};
  const Section names = section_header(section_names_);
  return elf_string(at(names.offset, "its section names").section(names.size), section_header(index).name);
}

ByteReader ElfFile::section(std::string_view name) const {
  for (std::size_t index = 1; index < sections_.count; ++index) {
    if (section_name(index) != name) continue;
    const Section header = section_header(index);
    const ByteReader contents = at(header.offset, name).section(header.size);
    if ((header.flags & compressed_section) != 0)
      throw contents.error(format("has a compressed {}; link it without `-gz`", name));
    return contents;
  }
  return {path_, {}, name};
}

std::string_view elf_string(ByteReader table, std::uint32_t offset) {
  const std::string_view text = table.skip(offset).c_string();
  if (text.size() > max_string_size) throw table.error(format("has a name of {}", counted(text.size(), "byte")));
  return text;
}

}  // namespace test65::program
