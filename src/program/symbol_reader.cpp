#include "program/symbol_reader.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {

#define TEST65_FORMAT(name) extern const SymbolReader name##_symbols;
#include "symbols_formats.inc"
#undef TEST65_FORMAT

namespace {

constexpr std::array readers = {
#define TEST65_FORMAT(name) &name##_symbols,
#include "symbols_formats.inc"
#undef TEST65_FORMAT
};

const SymbolReader* reader_for(std::string_view text) {
  for (const auto evidence : {SymbolReader::Evidence::start, SymbolReader::Evidence::any_line}) {
    for (const SymbolReader* reader : readers) {
      if (reader->evidence == evidence && reader->recognises(text)) return reader;
    }
  }
  return nullptr;
}

bool is_binary(std::string_view text) { return text.find('\0') != std::string_view::npos; }

/// A file that has been through an Apple II or a BBC Micro ends its lines with a lone CR.
std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos && !is_binary(text)) std::ranges::replace(text, '\r', '\n');
  return text;
}

FileError unrecognised(const SourceFile& file) {
  if (trim(file.text()).empty()) {
    return FileError(format("`{}` is empty, so it has no symbols: with ca65, assemble with `ca65 -g`", file.path()));
  }
  return FileError(
      format("`{}` is {}not a symbol file that test65 reads: write one with `ld65 --dbgfile`, KickAssembler's "
             "`-symbolfile`, `acme -l`, `64tass -l`, `dasm -s` or another option in docs/toolchains.md",
             file.path(), is_binary(file.text()) ? "binary, and " : ""));
}

}  // namespace

FileError malformed(const SourceFile& file, std::string_view part, std::string_view problem) {
  return FileError(format("{}:{}: {}", file.path(), file.line_number(span_of(file, part).begin), problem));
}

std::shared_ptr<const SymbolFile> read_symbol_file(const Path& path) {
  const SourceFile file(path.string(), with_line_feeds(read_text(path)));
  const SymbolReader* reader = reader_for(file.text());
  if (reader == nullptr) throw unrecognised(file);
  SymbolData data = reader->read(file);
  if (reader->gives_only_lines ? data.lines.empty() : data.symbols.empty()) {
    throw FileError(format("`{}` is {}, but has no {}: {}", file.path(), reader->name,
                           reader->gives_only_lines ? "code" : "symbols", reader->advice));
  }
  return std::make_shared<SymbolFile>(path, std::move(data));
}

}  // namespace test65::program
