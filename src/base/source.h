#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace test65 {

/// Both count from 1. Columns count characters.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

/// The text of an input file. It must outlive the spans that point into it.
class SourceFile {
 public:
  /// If the text is only a piece of the file, `start` is where that begins.
  SourceFile(std::string path, std::string text, Position start = {1, 1})
      : path_(std::move(path)), text_(std::move(text)), start_(start) {}

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }

  std::size_t line_number(std::size_t offset) const;
  Position position(std::size_t offset) const;

  /// Without its line break; empty past the end of the file.
  std::string_view line(std::size_t number) const;

 private:
  const std::vector<std::uint32_t>& line_starts() const;

  std::string path_;
  std::string text_;
  Position start_;
  // Only reports need lines, so a passing run never counts them.
  mutable std::once_flag lines_counted_;
  mutable std::vector<std::uint32_t> line_starts_;
};

/// A range of bytes in a file, or no place at all.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const { return file != nullptr ? file->text().substr(begin, end - begin) : ""; }
  Span through(const Span& last) const { return {file, begin, last.end}; }

  /// "FILE:LINE:COLUMN".
  std::string place() const;
};

/// Where `part`, a view into the file's text, lies.
Span span_of(const SourceFile& file, std::string_view part);

}  // namespace test65
