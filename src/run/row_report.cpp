#include "run/row_report.h"

#include <algorithm>

#include "base/format.h"
#include "model/encoding.h"

namespace test65::run {
namespace {

using Kind = model::Expression::Kind;

constexpr std::size_t bytes_before = 8;
constexpr std::size_t bytes_shown = 16;

/// Such as `expected: .. 48 45 4C 50  "HELP"`.
std::string row_text(std::string_view title, const Bytes& row, std::uint64_t full_size, std::size_t first,
                     std::size_t width, std::optional<model::Encoding> encoding) {
  std::string numbers;
  std::string characters;
  for (std::size_t index = first; index < std::min(row.size(), first + width); ++index) {
    numbers += format("{:02X} ", row[index]);
    if (encoding) characters += model::decode(row[index], *encoding);
  }
  if (full_size > first + width) numbers += ".. ";
  if (full_size == 0) numbers = "nothing ";
  std::string text = format("{:<10}{}{}", title, first > 0 ? ".. " : "",
                            encoding ? format("{:<{}} \"{}\"", numbers, 3 * width + 3, characters) : numbers);
  if (!encoding) text.pop_back();
  return text;
}

std::string first_difference(const model::Expression& check, const Rows& rows, std::size_t index,
                             const Describer& describer) {
  const std::string_view noun = check.kind == Kind::writes_match ? "write" : "call";
  if (index == std::min(rows.found.size(), rows.wanted.size()))
    return format("saw {}, expected {}", counted(rows.found_count, noun), rows.wanted.size());
  const std::string found = hex_and_decimal(rows.found[index]);
  const std::string wanted = hex_and_decimal(rows.wanted[index]);
  const auto byte_at = [&](std::uint16_t start) { return describer.data(static_cast<std::uint16_t>(start + index)); };
  if (!rows.found_at)
    return format("{} {} of {} had {}, expected {}", noun, index + 1, rows.found_count, found, wanted);
  if (rows.wanted_at)
    return format("{} is {}, but {} is {}", byte_at(*rows.found_at), found, byte_at(*rows.wanted_at), wanted);
  return format("{} is {}, expected {}", byte_at(*rows.found_at), found, wanted);
}

}  // namespace

RowReport report_rows(const model::Expression& check, const Rows& rows, const Describer& describer) {
  const auto index = static_cast<std::size_t>(std::ranges::mismatch(rows.found, rows.wanted).in1 - rows.found.begin());
  RowReport report{first_difference(check, rows, index, describer)};
  for (const std::optional<std::uint16_t>& start : {rows.found_at, rows.wanted_at}) {
    if (start) report.wrong_bytes.push_back(static_cast<std::uint16_t>(*start + index));
  }
  if (check.items == nullptr) return report;
  const std::size_t first = index < bytes_shown ? 0 : index - bytes_before;
  const std::size_t width = std::min(bytes_shown, std::max(rows.found.size(), rows.wanted.size()) - first);
  report.notes = {row_text("found:", rows.found, rows.found_count, first, width, check.items->encoding),
                  row_text("expected:", rows.wanted, rows.wanted.size(), first, width, check.items->encoding),
                  format("{:>{}}", "^^", 12 + (first > 0 ? 3 : 0) + 3 * (index - first))};
  return report;
}

}  // namespace test65::run
