// Each line is a kind, a tab and attributes. Records refer to each other by id, in any order.
//
//   sym	id=2,name="total",addrsize=absolute,size=2,scope=0,def=58,val=0x103F,seg=0,type=lab

#include <algorithm>
#include <array>

#include "base/format.h"
#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::size_t max_scope_depth = 64;

/// The attributes of one line. Reading another line into it reuses its memory.
class Record {
 public:
  explicit Record(const SourceFile& file) : file_(file) {}

  void read(std::string_view attributes) {
    line_ = attributes;
    pairs_.clear();
    while (!attributes.empty()) {
      const std::string_view key = take_until(attributes, '=');
      if (attributes.starts_with('"')) {
        const std::size_t close = attributes.find('"', 1);
        if (close == std::string_view::npos) fail("a quoted name does not end");
        pairs_.emplace_back(key, attributes.substr(1, close - 1));
        attributes.remove_prefix(close);
        take_until(attributes, ',');
      } else {
        pairs_.emplace_back(key, take_until(attributes, ','));
      }
    }
  }

  /// Empty if absent.
  std::string_view text(std::string_view key) const {
    const auto found = std::ranges::find(pairs_, key, &Pair::first);
    return found == pairs_.end() ? std::string_view() : found->second;
  }

  std::optional<std::uint32_t> find(std::string_view key) const {
    const std::string_view value = text(key);
    return value.empty() ? std::nullopt : std::optional(number(value));
  }

  std::uint32_t get(std::string_view key) const {
    const std::optional<std::uint32_t> value = find(key);
    if (!value) fail(format("`{}` is missing", key));
    return *value;
  }

  std::uint32_t number(std::string_view digits) const {
    const std::optional<std::int64_t> value =
        digits.starts_with("0x") ? parse_hex_value(digits.substr(2)) : parse_digits(digits, 10);
    if (!value) fail(format("`{}` is not a number", digits));
    return static_cast<std::uint32_t>(*value);
  }

  /// An id that must be below `count`.
  std::uint32_t checked(std::uint32_t id, std::size_t count, std::string_view kind) const {
    if (id >= count) fail(format("there is no `{}` record with id {}", kind, id));
    return id;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw malformed(file_, line_, format("{}; the debug file is damaged or cut short", problem));
  }

 private:
  using Pair = std::pair<std::string_view, std::string_view>;

  const SourceFile& file_;
  std::string_view line_;
  std::vector<Pair> pairs_;
};

class Reader {
 public:
  explicit Reader(const SourceFile& source) : record_(source) {
    for (std::string_view rest = source.text(); !rest.empty();) {
      std::string_view text = trim(take_until(rest, '\n'));
      const std::string_view kind = take_until(text, '\t');
      const auto* known = std::ranges::find(kind_names, kind);
      if (known != kind_names.end()) records_[static_cast<std::size_t>(known - kind_names.begin())].push_back(text);
    }
  }

  SymbolData run() {
    check_counts();
    data_.sources = read_all<Source>(file, [&] {
      return Source{std::string(record_.text("name")), record_.find("size")};
    });
    data_.segments = read_all<Segment>(seg, [&] { return read_segment(); });
    spans_ = read_all<LineRange>(span, [&] { return read_span(); });
    scopes_ = read_all<Name>(scope, [&] { return Name{record_.text("name"), find_id("parent", scope)}; });
    names_ = read_all<Name>(sym, [&] {
      return Name{record_.text("name"), find_id("scope", scope), find_id("parent", sym)};
    });
    for_each(scope, [&] { read_procedure(); });
    for_each(csym, [&] { read_c_name(); });
    for_each(sym, [&] { read_symbol(); });
    for_each(line, [&] { read_line(); });
    return std::move(data_);
  }

 private:
  enum Kind : std::uint8_t { line, span, sym, scope, seg, file, info, csym };
  static constexpr std::array<std::string_view, 8> kind_names = {"line", "span", "sym",  "scope",
                                                                 "seg",  "file", "info", "csym"};

  struct Name {
    std::string_view own;
    std::optional<std::uint32_t> scope{};
    /// A cheap local belongs to the label before it.
    std::optional<std::uint32_t> label{};
    bool is_procedure = false;
    std::string_view c_name{};
  };

  template <typename Visit>
  void for_each(Kind kind, Visit visit) {
    for (const std::string_view attributes : records_[kind]) {
      record_.read(attributes);
      visit();
    }
  }

  /// Indexed by id.
  template <typename Item, typename Read>
  std::vector<Item> read_all(Kind kind, Read read) {
    std::vector<Item> items(records_[kind].size());
    for_each(kind, [&] { items[checked(record_.get("id"), kind)] = read(); });
    return items;
  }

  std::uint32_t checked(std::uint32_t id, Kind kind) const {
    return record_.checked(id, records_[kind].size(), kind_names[kind]);
  }

  std::optional<std::uint32_t> find_id(std::string_view key, Kind kind) const {
    const std::optional<std::uint32_t> id = record_.find(key);
    return id ? std::optional(checked(*id, kind)) : std::nullopt;
  }

  /// The counts of the other kinds are not reliable.
  void check_counts() {
    for_each(info, [&] {
      for (const Kind kind : {seg, sym}) {
        const std::size_t announced = record_.find(kind_names[kind]).value_or(0);
        if (records_[kind].size() >= announced) continue;
        record_.fail(format("{} of {} `{}` records are there", records_[kind].size(), announced, kind_names[kind]));
      }
    });
  }

  Segment read_segment() const {
    return {std::string(record_.text("name")),
            record_.get("start"),
            record_.get("size"),
            record_.text("type") == "ro",
            std::string(record_.text("oname")),
            record_.find("ooffs").value_or(0)};
  }

  LineRange read_span() const {
    const std::uint32_t segment = checked(record_.get("seg"), seg);
    return {.address = data_.segments[segment].start + record_.get("start"),
            .size = record_.get("size"),
            .segment = segment,
            .is_data = !record_.text("type").empty()};
  }

  std::string full_name(const Name& name, std::size_t depth = 0) const {
    if (depth > max_scope_depth) record_.fail(format("scopes nest more than {} deep", max_scope_depth));
    std::string outer;
    if (name.label) outer = full_name(names_[*name.label], depth + 1);
    if (name.scope) outer = full_name(scopes_[*name.scope], depth + 1);
    if (!outer.empty() && !name.own.empty()) outer += '.';
    return outer.append(name.own);
  }

  void read_procedure() {
    if (const std::optional<std::uint32_t> label = find_id("sym", sym)) names_[*label].is_procedure = true;
  }

  void read_c_name() {
    if (const std::optional<std::uint32_t> label = find_id("sym", sym)) names_[*label].c_name = record_.text("name");
  }

  /// An import has no value, and its export has a record of its own.
  void read_symbol() {
    const std::optional<std::uint32_t> value = record_.find("val");
    if (!value) return;
    const Name& name = names_[record_.get("id")];
    data_.symbols.push_back({full_name(name), static_cast<std::int32_t>(*value), record_.find("size").value_or(0),
                             record_.text("type") == "lab", find_id("seg", seg)});
    data_.symbols.back().is_procedure = name.is_procedure;
    data_.symbols.back().c_name = name.c_name;
  }

  void read_line() {
    for (std::string_view ids = record_.text("span"); !ids.empty();) {
      LineRange range = spans_[checked(record_.number(take_until(ids, '+')), span)];
      range.source = checked(record_.get("file"), file);
      range.line = record_.get("line");
      const std::uint32_t type = record_.find("type").value_or(0);
      range.kind = type == 0 ? LineRange::Kind::assembly : type == 1 ? LineRange::Kind::c : LineRange::Kind::macro_body;
      data_.lines.push_back(range);
    }
  }

  Record record_;
  std::array<std::vector<std::string_view>, kind_names.size()> records_;
  std::vector<LineRange> spans_;
  std::vector<Name> scopes_;
  std::vector<Name> names_;
  SymbolData data_;
};

SymbolData read(const SourceFile& file) { return Reader(file).run(); }

bool recognises(std::string_view text) { return trim(text).starts_with("version\tmajor=2"); }

}  // namespace

extern constinit const SymbolReader ld65_symbols = {
    "an ld65 debug file", "assemble with `ca65 -g` and link with `ld65 --dbgfile FILE`", recognises, read};

}  // namespace test65::program
