#pragma once

// The files that a simulated program has open. It sees its own descriptors, and only the folders that it was given.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/files.h"

namespace test65::run {

/// The methods return what the C functions of the same names do: -1 for failure.
class GuestFiles {
 public:
  /// The working directory is always allowed.
  explicit GuestFiles(std::span<const Path> allowed_folders);
  GuestFiles(const GuestFiles&) = delete;
  GuestFiles& operator=(const GuestFiles&) = delete;
  ~GuestFiles();

  /// With the host's flags and permissions.
  int open(const Path& path, int flags, int permissions);
  int close(unsigned descriptor);
  int read(unsigned descriptor, std::span<std::uint8_t> buffer);
  int write(unsigned descriptor, std::span<const std::uint8_t> bytes);

 private:
  std::optional<Path> resolve(const Path& path) const;
  int host_descriptor(unsigned descriptor) const;

  std::vector<Path> folders_;
  /// The host's descriptor for each of the program's; -1 once closed.
  std::vector<int> open_ = {0, 1, 2};
};

}  // namespace test65::run
