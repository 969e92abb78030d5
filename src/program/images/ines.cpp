#include <algorithm>

#include "base/format.h"
#include "program/image.h"

namespace test65::program::ines {
namespace {

constexpr std::string_view magic = "NES\x1A";
constexpr std::size_t bank_count_offset = 4;

}  // namespace

bool has_magic(std::span<const std::uint8_t> file) {
  return file.size() >= magic.size() && std::ranges::equal(file.first(magic.size()), magic);
}

std::size_t bank_count(const std::string& path, std::span<const std::uint8_t> file) {
  if (file.size() < header_size) throw FileError(format("`{}` ends inside its NES header", path));
  return file[bank_count_offset];
}

}  // namespace test65::program::ines
