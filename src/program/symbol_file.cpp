#include "program/symbol_file.h"

#include <algorithm>
#include <bitset>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

constexpr std::size_t address_count = 0x10000;

}  // namespace

SymbolFile::SymbolFile(Path path, SymbolData data) : path_(std::move(path)), data_(std::move(data)) {
  by_name_.reserve(data_.symbols.size());
  for (const Symbol& symbol : data_.symbols) by_name_.emplace(symbol.own_name(), &symbol);
}

std::vector<const Symbol*> SymbolFile::named(std::string_view own_name) const {
  std::vector<const Symbol*> symbols;
  for (auto [entry, end] = by_name_.equal_range(own_name); entry != end; ++entry) symbols.push_back(entry->second);
  std::ranges::sort(symbols);
  return symbols;
}

void SymbolFile::index_addresses() const {
  std::call_once(addresses_indexed_, [this] {
    for (const Symbol& symbol : data_.symbols) {
      if (symbol.may_be_address) by_value_.push_back(&symbol);
    }
    // Of several names for one address, the outermost and then the first comes last.
    std::ranges::sort(by_value_, {}, [this](const Symbol* symbol) {
      return std::tuple(symbol->value, -std::ranges::count(symbol->name, '.'), data_.symbols.data() - symbol);
    });

    line_by_address_.resize(data_.lines.empty() ? 0 : address_count);
    std::bitset<address_count> shared;
    for (const LineRange& range : data_.lines) {
      const std::size_t end = std::min(std::size_t{range.address} + range.size, address_count);
      for (std::size_t address = range.address; address < end; ++address) {
        const LineRange*& best = line_by_address_[address];
        if (best != nullptr && best->segment != range.segment) shared.set(address);
        if (best == nullptr || std::pair(range.kind, best->size) > std::pair(best->kind, range.size)) best = &range;
        if (shared[address]) best = nullptr;
      }
    }
  });
}

const Symbol* SymbolFile::label_before(std::uint16_t address) const {
  index_addresses();
  const auto after = std::ranges::upper_bound(by_value_, std::int64_t{address}, {}, &Symbol::value);
  return after == by_value_.begin() ? nullptr : *(after - 1);
}

std::optional<Path> SymbolFile::find(const Path& name) const {
  std::vector<Path> folders = folders_above(path_);
  folders.emplace_back();
  return find_in(folders, name);
}

const SourceFile& SymbolFile::source_text(std::uint32_t source) const {
  const std::lock_guard lock(sources_mutex_);
  std::unique_ptr<SourceFile>& file = sources_[source];
  if (file) return *file;
  const Source& recorded = data_.sources[source];
  const std::optional<Path> found = find(recorded.name);
  std::string text;
  std::error_code ignored;
  try {
    if (found && recorded.size == std::filesystem::file_size(*found, ignored)) text = read_text(*found);
  } catch (const FileError&) {
    // The report then shows the disassembly alone.
  }
  file = std::make_unique<SourceFile>(found ? display_path(*found) : recorded.name, std::move(text));
  return *file;
}

std::optional<SourceLine> SymbolFile::line_at(std::uint16_t address) const {
  index_addresses();
  const LineRange* range = line_by_address_.empty() ? nullptr : line_by_address_[address];
  if (range == nullptr) return std::nullopt;
  const SourceFile& source = source_text(range->source);
  return SourceLine{format("{}:{}", source.path(), range->line), std::string(trim(source.line(range->line)))};
}

}  // namespace test65::program
