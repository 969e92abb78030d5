#pragma once

// Files too large to hold in memory. All of these throw UnavailableFile.

#include <cstdio>
#include <memory>

#include "base/files.h"

namespace test65 {

struct CloseFile {
  void operator()(std::FILE* file) const;
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// Replaces a file when it is finished. If it never is, the file stays as it was.
class FileWriter {
 public:
  explicit FileWriter(Path path);
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  ~FileWriter();

  void write(std::string_view text);
  void finish();

 private:
  Path path_;
  /// Where the text goes until then. Empty for a device or pipe, which cannot be replaced.
  Path draft_;
  Path target_;
  OpenFile file_;
};

class LineReader {
 public:
  static constexpr std::size_t max_line_length = std::size_t{1} << 20;

  /// "-" is standard input.
  explicit LineReader(Path path);

  /// Without its line break, and valid until the next call. Absent at the end.
  std::optional<std::string_view> next();

  /// "FILE:LINE" of the last line.
  std::string place() const;

 private:
  Path path_;
  OpenFile file_;
  std::string buffer_;
  std::string_view unread_;
  std::size_t line_number_ = 0;
};

/// "cannot ACTION `PATH`: CAUSE", the cause being errno's if none is given.
[[noreturn]] void fail_on_file(std::string_view action, const Path& path, std::string_view cause = "");

}  // namespace test65
