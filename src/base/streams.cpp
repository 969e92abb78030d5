#include "base/streams.h"

#include <cerrno>
#include <cstring>
#include <random>

#include "base/format.h"

namespace test65 {

namespace fs = std::filesystem;

void CloseFile::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

void fail_on_file(std::string_view action, const Path& path, std::string_view cause) {
  const std::string last_error = std::generic_category().message(errno);
  throw UnavailableFile(format("cannot {} `{}`: {}", action, path.string(), cause.empty() ? last_error : cause));
}

FileWriter::FileWriter(Path path) : path_(std::move(path)) {
  std::error_code ignored;
  const bool exists = fs::exists(path_, ignored);
  if (exists && !fs::is_regular_file(path_, ignored)) {
    file_.reset(std::fopen(path_.string().c_str(), "wb"));
  } else {
    // A link must keep pointing at the result.
    target_ = exists ? fs::canonical(path_, ignored) : path_;
    if (target_.has_parent_path()) fs::create_directories(target_.parent_path(), ignored);
    draft_ = format("{}.{:08x}.tmp", target_.string(), std::random_device()());
    file_.reset(std::fopen(draft_.string().c_str(), "wbx"));
  }
  if (!file_) fail_on_file("write", path_);
}

FileWriter::~FileWriter() {
  file_.reset();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void FileWriter::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail_on_file("write", path_);
}

void FileWriter::finish() {
  if (std::fflush(file_.get()) != 0) fail_on_file("write", path_);
  if (draft_.empty()) return;
  if (std::fclose(file_.release()) != 0) fail_on_file("write", path_);
  std::error_code error;
  fs::rename(draft_, target_, error);
  if (error) fail_on_file("write", path_, error.message());
  draft_.clear();
}

LineReader::LineReader(Path path)
    : path_(std::move(path)),
      file_(path_ == "-" ? stdin : std::fopen(path_.string().c_str(), "rb")),
      buffer_(max_line_length, '\0') {
  if (!file_) fail_on_file("read", path_);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = unread_.find('\n');
  if (end == std::string_view::npos) {
    const std::size_t kept = unread_.size();
    if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
    unread_ = {buffer_.data(), kept + std::fread(buffer_.data() + kept, 1, buffer_.size() - kept, file_.get())};
    if (std::ferror(file_.get()) != 0) fail_on_file("read", path_);
    if (unread_.empty()) return std::nullopt;
    end = std::min(unread_.find('\n'), unread_.size());
    if (end == max_line_length)
      fail_on_file("read", path_, format("a line is longer than the limit of {} MiB", max_line_length >> 20));
  }
  std::string_view line = unread_.substr(0, end);
  unread_.remove_prefix(std::min(end + 1, unread_.size()));
  if (++line_number_ == 1 && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string LineReader::place() const { return format("{}:{}", path_.string(), line_number_); }

}  // namespace test65
