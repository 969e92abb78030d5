//   ; ******** Source: demo.a
//        9  c00d f8                         sed
//       50  c040 0001040910192431...squares !byte 0, 1, 4, 9, 16, 25, 36, 49, 64

#include <algorithm>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::string_view source_heading = "; ******** Source: ";
/// From the end of the line number to the source text.
constexpr std::size_t code_width = 26;

SymbolData read(const SourceFile& file) {
  SymbolData data;
  SourceNames sources(data);
  std::uint32_t source = 0;
  // The report shows only the first bytes of a long line, such as a macro call. The rest end where the next line
  // starts.
  std::optional<LineRange> unfinished;
  for (std::string_view rest = trim(file.text()); !rest.empty();) {
    std::string_view line = take_line(rest);
    if (take_prefix(line, source_heading)) {
      source = sources.id_of(trim(line));
      continue;
    }
    const std::optional<std::uint32_t> number = parse_unsigned(take_word(line), 10);
    std::string_view code = line.substr(0, code_width);
    if (trim(line.substr(code.size())).starts_with('*')) unfinished.reset();
    const std::optional<std::uint32_t> address = parse_unsigned(take_word(code), 16);
    if (!number || !address) continue;
    if (unfinished && *address > unfinished->address) {
      unfinished->size = *address - unfinished->address;
      unfinished->kind = LineRange::Kind::macro_body;
      data.lines.push_back(*unfinished);
    }
    const std::string_view bytes = take_word(code);
    const std::size_t digits = std::min(bytes.find('.'), bytes.size());
    data.lines.push_back(
        {.address = *address, .size = static_cast<std::uint32_t>(digits / 2), .source = source, .line = *number});
    unfinished = digits < bytes.size() ? std::optional(data.lines.back()) : std::nullopt;
  }
  return data;
}

bool recognises(std::string_view text) { return trim(text).starts_with(source_heading); }

}  // namespace

extern constinit const SymbolReader acme_listing_symbols = {
    "an ACME report", "write it with `acme -r FILE`", recognises, read, SymbolReader::Evidence::start, true};

}  // namespace test65::program
