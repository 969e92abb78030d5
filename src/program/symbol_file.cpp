#include "program/symbol_file.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

constexpr std::size_t address_count = 0x10000;

bool is_same_line(const LineRange& one, const LineRange& other) {
  return one.source == other.source && one.line == other.line;
}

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

std::vector<const Symbol*> SymbolFile::named_in_any_case(std::string_view own_name) const {
  std::call_once(lower_case_indexed_, [this] {
    for (const Symbol& symbol : data_.symbols) by_lower_case_name_[to_lower(symbol.own_name())].push_back(&symbol);
  });
  const auto found = by_lower_case_name_.find(to_lower(own_name));
  return found == by_lower_case_name_.end() ? std::vector<const Symbol*>() : found->second;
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
    index_lines();
  });
}

void SymbolFile::index_lines() const {
  lines_by_offset_.resize(data_.segments.size());
  std::vector<bool> is_contested(address_count);
  for (const LineRange& range : data_.lines) {
    const bool has_segment = range.segment != LineRange::no_segment;
    std::vector<const LineRange*>& lines = has_segment ? lines_by_offset_[range.segment] : lines_by_address_;
    const std::size_t first = range.address - (has_segment ? data_.segments[range.segment].start : 0);
    const std::size_t end = std::min(first + range.size, address_count);
    lines.resize(std::max(lines.size(), end));
    for (std::size_t offset = first; offset < end; ++offset) {
      const LineRange*& best = lines[offset];
      if (!has_segment && best != nullptr && range.kind >= best->kind) {
        is_contested[offset] = range.kind == best->kind && (is_contested[offset] || !is_same_line(range, *best));
      }
      if (best == nullptr || std::pair(range.kind, best->size) > std::pair(best->kind, range.size)) best = &range;
    }
  }
  for (std::size_t address = 0; address < lines_by_address_.size(); ++address) {
    if (is_contested[address]) lines_by_address_[address] = nullptr;
  }
}

const Symbol* SymbolFile::label_before(std::uint16_t address, std::optional<std::uint32_t> segment) const {
  index_addresses();
  const auto after = std::ranges::upper_bound(by_value_, std::int64_t{address}, {}, &Symbol::value);
  const auto found = std::find_if(std::make_reverse_iterator(after), by_value_.rend(), [&](const Symbol* label) {
    return !segment || !label->segment || label->segment == segment;
  });
  return found == by_value_.rend() ? nullptr : *found;
}

std::optional<Path> SymbolFile::find(const Path& name) const {
  std::vector<Path> folders = folders_above(path_);
  folders.emplace_back();
  return find_in(folders, name);
}

/// A full path from another machine may still end in one that is right here.
std::optional<Path> SymbolFile::find_source(std::string name) const {
  std::optional<Path> found = find(name);
  std::ranges::replace(name, '\\', '/');
  if (!found) found = find(name);
  const bool is_full_path = name.starts_with('/') || name.find(":/") == 1;
  for (std::string_view tail = name; !found && is_full_path && tail.find('/') != std::string_view::npos;) {
    take_until(tail, '/');
    found = find(tail);
  }
  return found;
}

/// Most formats do not record a source's size, and then only its age can tell.
bool SymbolFile::is_as_built(const Source& source, const Path& found) const {
  std::error_code ignored;
  if (source.size) return source.size == std::filesystem::file_size(found, ignored);
  return std::filesystem::last_write_time(found, ignored) <= std::filesystem::last_write_time(path_, ignored);
}

const SourceFile& SymbolFile::source_text(std::uint32_t source) const {
  const std::lock_guard lock(sources_mutex_);
  std::unique_ptr<SourceFile>& file = sources_[source];
  if (file) return *file;
  const Source& recorded = data_.sources[source];
  const std::optional<Path> found = find_source(recorded.name);
  std::string text;
  try {
    if (found && is_as_built(recorded, *found)) text = read_text(*found);
  } catch (const FileError&) {
    // The report then shows the disassembly alone.
  }
  file = std::make_unique<SourceFile>(found ? display_path(*found) : recorded.name, std::move(text));
  return *file;
}

std::optional<SourceLine> SymbolFile::line_at(std::uint16_t address, std::optional<std::uint32_t> segment) const {
  index_addresses();
  const LineRange* range = address < lines_by_address_.size() ? lines_by_address_[address] : nullptr;
  for (std::uint32_t id = 0; id < lines_by_offset_.size(); ++id) {
    const std::uint32_t offset = address - data_.segments[id].start;
    if (id != segment.value_or(id) || offset >= lines_by_offset_[id].size() || lines_by_offset_[id][offset] == nullptr)
      continue;
    if (range != nullptr) return std::nullopt;
    range = lines_by_offset_[id][offset];
  }
  if (range == nullptr) return std::nullopt;
  const SourceFile& source = source_text(range->source);
  return SourceLine{format("{}:{}", source.path(), range->line), std::string(trim(source.line(range->line)))};
}

}  // namespace test65::program
