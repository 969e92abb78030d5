#include "base/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "base/format.h"

namespace test65 {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(std::string_view action, const Path& path, std::string_view cause) {
  throw UnavailableFile(format("cannot {} `{}`: {}", action, path.string(), cause));
}

template <typename Buffer>
Buffer read_all(const Path& path) {
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) fail("read", path, last_error().message());
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  std::error_code has_no_size;
  const std::uintmax_t size = fs::file_size(path, has_no_size);
  Buffer buffer;
  // One byte more than is expected shows where the file ends; a pipe has no size and is read in growing steps.
  for (std::size_t filled = 0, room = has_no_size ? 4096 : size + 1;; room = std::min(2 * room, max_file_size + 1)) {
    if (filled > max_file_size || room > max_file_size + 1) {
      fail("read", path, format("it is larger than the limit of {} MiB", max_file_size >> 20));
    }
    buffer.resize(room);
    filled += std::fread(buffer.data() + filled, 1, room - filled, file.get());
    if (std::ferror(file.get()) != 0) fail("read", path, last_error().message());
    if (filled < room) {
      buffer.resize(filled);
      return buffer;
    }
  }
}

std::error_code write_all(const Path& path, const char* mode, std::string_view contents) {
  File file(std::fopen(path.string().c_str(), mode));
  // Unbuffered, the contents go in one write, which another process that appends cannot split.
  if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
  const bool written = file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
                       std::fclose(file.release()) == 0;
  return written ? std::error_code() : last_error();
}

}  // namespace

Bytes read_bytes(const Path& path) { return read_all<Bytes>(path); }

std::string read_text(const Path& path) {
  auto text = read_all<std::string>(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail("read", path, "it is UTF-16; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void write_whole_file(const Path& path, std::string_view contents) {
  std::error_code ignored;
  // A device or pipe cannot be replaced, and a link must keep pointing at the result.
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    if (const std::error_code error = write_all(path, "wb", contents)) fail("write", path, error.message());
    return;
  }
  const Path target = fs::exists(path, ignored) ? fs::canonical(path, ignored) : path;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), ignored);
  const Path draft = format("{}.{:08x}.tmp", target.string(), std::random_device()());
  std::error_code error = write_all(draft, "wbx", contents);
  if (!error) fs::rename(draft, target, error);
  if (!error) return;
  fs::remove(draft, ignored);
  fail("write", path, error.message());
}

void append_to_file(const Path& path, std::string_view contents) {
  std::error_code is_new;
  const std::uintmax_t size = fs::file_size(path, is_new);
  const std::error_code error = write_all(path, "ab", contents);
  if (!error) return;
  std::error_code ignored;
  fs::resize_file(path, is_new ? 0 : size, ignored);
  fail("write", path, error.message());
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
