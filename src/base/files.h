#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace test65 {

using Path = std::filesystem::path;
using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t max_file_size = std::size_t{256} << 20;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A file could not be read or written. The message names it and the cause.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The file is not there or cannot be opened, as opposed to holding the wrong thing.
class UnavailableFile : public FileError {
 public:
  using FileError::FileError;
};

/// These throw UnavailableFile, also past `max_file_size`.
Bytes read_bytes(const Path& path);
/// UTF-8, without its byte-order mark.
std::string read_text(const Path& path);

/// Replaces the file with all of `contents`, or leaves it as it was and throws FileError.
void write_whole_file(const Path& path, std::string_view contents);

/// Adds all of `contents` to the end of the file in one piece, or leaves it as it was and throws FileError.
void append_to_file(const Path& path, std::string_view contents);

/// The same for every way of writing one file's path.
std::string file_identity(const Path& path);

bool path_exists(const Path& path);

/// The folder that holds `file`, and each one above it, nearest first.
std::vector<Path> folders_above(const Path& file);

/// `name` in the first of the folders that has it. An empty folder is the working directory.
std::optional<Path> find_in(std::span<const Path> folders, const Path& name);

/// The path as a user would type it: relative if it lies below the working directory.
std::string display_path(const Path& path);

}  // namespace test65
