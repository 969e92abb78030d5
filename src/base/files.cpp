#include "base/files.h"

#include <cerrno>
#include <cstdio>

#include "base/format.h"
#include "base/streams.h"

namespace test65 {
namespace {

namespace fs = std::filesystem;

template <typename Buffer>
Buffer read_all(const Path& path) {
  const OpenFile file(std::fopen(path.string().c_str(), "rb"));
  if (!file) fail_on_file("read", path);
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  std::error_code has_no_size;
  const std::uintmax_t size = fs::file_size(path, has_no_size);
  Buffer buffer;
  // One byte more than is expected shows where the file ends; a pipe has no size and is read in growing steps.
  for (std::size_t filled = 0, room = has_no_size ? 4096 : size + 1;; room = std::min(2 * room, max_file_size + 1)) {
    if (filled > max_file_size || room > max_file_size + 1) {
      fail_on_file("read", path, format("it is larger than the limit of {} MiB", max_file_size >> 20));
    }
    buffer.resize(room);
    filled += std::fread(buffer.data() + filled, 1, room - filled, file.get());
    if (std::ferror(file.get()) != 0) fail_on_file("read", path);
    if (filled < room) {
      buffer.resize(filled);
      return buffer;
    }
  }
}

}  // namespace

Bytes read_bytes(const Path& path) { return read_all<Bytes>(path); }

std::string read_text(const Path& path) {
  auto text = read_all<std::string>(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail_on_file("read", path, "it is UTF-16; save it as UTF-8");
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

void write_whole_file(const Path& path, std::string_view contents) {
  FileWriter file(path);
  file.write(contents);
  file.finish();
}

void append_to_file(const Path& path, std::string_view contents) {
  const OpenFile file(std::fopen(path.string().c_str(), "ab"));
  if (!file) fail_on_file("write", path);
  // Unbuffered, the contents go in one write, which another process that appends cannot split.
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  const std::size_t written = std::fwrite(contents.data(), 1, contents.size(), file.get());
  if (written == contents.size()) return;
  const std::string cause = std::generic_category().message(errno);
  std::error_code has_no_size;
  const std::uintmax_t size = fs::file_size(path, has_no_size);
  if (!has_no_size) fs::resize_file(path, size - written, has_no_size);
  fail_on_file("write", path, cause);
}

std::string file_identity(const Path& path) {
  std::error_code error;
  const Path real = fs::canonical(path, error);
  return (error ? path : real).string();
}

bool path_exists(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<Path> folders_above(const Path& file) {
  std::vector<Path> folders;
  std::error_code ignored;
  for (Path at = fs::absolute(file, ignored).lexically_normal(); at.has_relative_path();) {
    at = at.parent_path();
    folders.push_back(at);
  }
  return folders;
}

std::optional<Path> find_in(std::span<const Path> folders, const Path& name) {
  for (const Path& folder : folders) {
    if (Path candidate = folder / name; path_exists(candidate)) return candidate;
  }
  return std::nullopt;
}

std::string display_path(const Path& path) {
  if (path.is_relative()) return path.lexically_normal().string();
  std::error_code ignored;
  const Path relative = path.lexically_normal().lexically_relative(fs::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

}  // namespace test65
