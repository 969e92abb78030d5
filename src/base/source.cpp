#include "base/source.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65 {

const std::vector<std::uint32_t>& SourceFile::line_starts() const {
  std::call_once(lines_counted_, [this] {
    line_starts_.push_back(0);
    for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
    }
  });
  return line_starts_;
}

std::size_t SourceFile::line_number(std::size_t offset) const {
  const auto& starts = line_starts();
  return start_.line + static_cast<std::size_t>(std::ranges::upper_bound(starts, offset) - starts.begin() - 1);
}

Position SourceFile::position(std::size_t offset) const {
  const std::size_t line = line_number(offset);
  const std::size_t start = line_starts()[line - start_.line];
  return {line, count_characters(text().substr(start, offset - start)) + (start == 0 ? start_.column : 1)};
}

std::string_view SourceFile::line(std::size_t number) const {
  const auto& starts = line_starts();
  const std::size_t index = number - start_.line;
  if (index >= starts.size()) return {};
  const std::size_t end = index + 1 < starts.size() ? starts[index + 1] - 1 : text_.size();
  std::string_view line = text().substr(starts[index], end - starts[index]);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string Span::place() const {
  const Position start = file->position(begin);
  return format("{}:{}:{}", file->path(), start.line, start.column);
}

Span span_of(const SourceFile& file, std::string_view part) {
  const auto begin = static_cast<std::uint32_t>(part.data() - file.text().data());
  return {&file, begin, begin + static_cast<std::uint32_t>(part.size())};
}

}  // namespace test65
