#pragma once

// The symbol files in force for a test: names to numbers, and addresses back to names and source lines.

#include <memory>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "program/symbol_file.h"

namespace test65::program {

/// An address as the program was linked. The segment, where known, tells banks apart.
struct Place {
  std::uint16_t address = 0;
  std::optional<std::uint32_t> segment{};
};

class Symbols {
 public:
  /// It wins over earlier files where a full name is the same.
  void add(std::shared_ptr<const SymbolFile> file) { files_.insert(files_.begin(), std::move(file)); }

  /// The latest first.
  const std::vector<std::shared_ptr<const SymbolFile>>& files() const { return files_; }

  /// A full name means that symbol. Otherwise outer and inner scopes may be left out, while one value in one
  /// bank remains. Failing that, it may lack C's leading underscore, or differ in case where the toolchain allows it.
  std::variant<const Symbol*, Diagnostic> resolve(std::string_view reference, const Span& where) const;

  /// Empty unless a label has exactly that address.
  std::string name_at(std::uint16_t address) const;

  /// "name" or "name+3"; empty unless a label covers the address, or lies at most `reach` bytes before it.
  std::string name_near(const Place& place, unsigned reach) const;

  std::optional<SourceLine> line_at(const Place& place) const;

  /// The error for a name that matches nothing, with a near one if there is any.
  Diagnostic unknown(std::string_view reference, const Span& where) const;

 private:
  const Symbol* label_before(const Place& place) const;

  std::vector<std::shared_ptr<const SymbolFile>> files_;
};

/// "$C000", or "-2".
std::string value_text(std::int64_t value);

bool have_one_value(std::span<const Symbol* const> symbols);

/// The error for a name that matches several values. Scopes are shown joined by `separator`.
Diagnostic ambiguous_name(std::string_view reference, std::span<const Symbol* const> matches, const Span& where,
                          std::string_view separator = ".");

}  // namespace test65::program
