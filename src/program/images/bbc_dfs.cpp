// A BBC Micro disk. Sector 0 names its files, and sector 1 gives their addresses, lengths and first sectors.

#include "base/format.h"
#include "base/text.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::size_t sector_size = 256;
constexpr std::size_t row_size = 8;

struct DiskFile {
  std::string name;
  // Their higher bits only choose between the BBC's own processor and a second one.
  std::uint16_t address = 0;
  std::uint16_t entry = 0;
  std::uint32_t size = 0;
  std::size_t offset = 0;

  /// Text such as !BOOT has no address, and a BASIC program has its entry in the BASIC ROM.
  bool is_loaded() const {
    const bool is_basic = address < 0x8000 && (entry == 0x801F || entry == 0x8023 || entry == 0x802B);
    return size != 0 && address != 0 && address != 0xFFFF && !is_basic;
  }

  bool overlaps(const DiskFile& other) const {
    return address < other.address + other.size && other.address < address + size;
  }
};

bool recognises(const ImageFile& file) { return to_lower(file.path).ends_with(".ssd"); }

std::vector<DiskFile> read_catalogue(const ImageFile& file) {
  ByteReader details = file.reader("its DFS catalogue");
  ByteReader names = details.section(sector_size).skip(row_size);
  const std::uint8_t rows_size = details.take(row_size)[5];
  if (rows_size % row_size != 0) throw details.error("has no DFS catalogue");
  std::vector<DiskFile> files(rows_size / row_size);
  for (DiskFile& listed : files) {
    listed = {printable(trim(as_text(names.take(row_size).first(7)))), details.word(), details.word(), details.word()};
    const unsigned high_bits = details.byte();
    listed.size |= (high_bits >> 4 & 3) << 16;
    listed.offset = ((high_bits & 3) << 8 | details.byte()) * sector_size;
  }
  std::erase_if(files, [](const DiskFile& listed) { return !listed.is_loaded(); });
  return files;
}

ProgramFile read(const ImageFile& file) {
  const std::vector<DiskFile> files = read_catalogue(file);
  ProgramFile program;
  for (const DiskFile& listed : files) {
    ByteReader in = file.reader("one of its files");
    for (const DiskFile& earlier : std::span(files).first(program.blocks.size())) {
      if (!listed.overlaps(earlier)) continue;
      throw in.error(
          format("holds `{}` and `{}`, which load over each other: save the one to test as a file of its "
                 "own (BeebAsm without `-do`), and load that at its address",
                 earlier.name, listed.name));
    }
    program.blocks.push_back(place_image(file.path, listed.address, in.skip(listed.offset).take(listed.size)));
  }
  if (files.size() == 1 && program.blocks.front().holds(files.front().entry)) program.entry = files.front().entry;
  return program;
}

}  // namespace

extern constinit const ImageReader bbc_dfs_image = {"bbc-dfs", recognises, read};

}  // namespace test65::program
