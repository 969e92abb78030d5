#include "run/c64_routines.h"

#include <array>

namespace test65::run {
namespace {

constexpr std::uint16_t jump_table_start = 0xFF81;
constexpr std::size_t jump_size = 3;

constexpr auto jump_table = std::to_array<std::string_view>(
    {"CINT",   "IOINIT", "RAMTAS", "RESTOR", "VECTOR", "SETMSG", "SECOND", "TKSA",   "MEMTOP", "MEMBOT",
     "SCNKEY", "SETTMO", "ACPTR",  "CIOUT",  "UNTLK",  "UNLSN",  "LISTEN", "TALK",   "READST", "SETLFS",
     "SETNAM", "OPEN",   "CLOSE",  "CHKIN",  "CHKOUT", "CLRCHN", "CHRIN",  "CHROUT", "LOAD",   "SAVE",
     "SETTIM", "RDTIM",  "STOP",   "GETIN",  "CLALL",  "UDTIM",  "SCREEN", "PLOT",   "IOBASE"});

}  // namespace

std::string_view c64_routine_at(std::uint16_t address) {
  if (address == 0xAB1E) return "STROUT";
  if (address == 0xBDCD) return "LINPRT";
  if (address == 0xE544) return "CLSR";
  const std::size_t offset = address - std::size_t{jump_table_start};
  return offset % jump_size == 0 && offset / jump_size < jump_table.size() ? jump_table[offset / jump_size] : "";
}

}  // namespace test65::run
