#include "program/symbols/readers.h"

#include <array>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

constexpr std::array readers = {&ld65_debug_file, &old_ld65_debug_file, &kickassembler_symbols};

}  // namespace

FileError malformed(const SourceFile& file, std::string_view part, std::string_view problem) {
  return FileError(format("{}:{}: {}", file.path(), file.line_number(span_of(file, part).begin), problem));
}

std::shared_ptr<const SymbolFile> read_symbol_file(const Path& path) {
  const SourceFile file(path.string(), read_text(path));
  std::vector<std::string> known;
  for (const SymbolReader* reader : readers) {
    if (!reader->recognises(file.text())) {
      known.push_back(format("{} ({})", reader->name, reader->advice));
      continue;
    }
    SymbolData data = reader->read(file);
    if (data.symbols.empty()) throw FileError(format("`{}` has no symbols: {}", file.path(), reader->advice));
    return std::make_shared<SymbolFile>(path, std::move(data));
  }
  throw FileError(format("`{}` is not a symbol file that test65 reads: {}", file.path(), join(known, ", or ")));
}

}  // namespace test65::program
