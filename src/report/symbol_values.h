#pragma once

// What `test65 symbols` prints and writes.

#include <span>

#include "program/symbol_file.h"

namespace test65::report {

/// A line of "NAME = $HEX" for each.
std::string symbol_lines(std::span<const program::Symbol> symbols);

/// One object of names and numbers. Of a name that repeats, the first value stays.
std::string symbols_json(std::span<const program::Symbol> symbols);

}  // namespace test65::report
