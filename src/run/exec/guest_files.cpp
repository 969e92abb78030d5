#include "run/exec/guest_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/format.h"
#include "base/text.h"

namespace test65::run {
namespace {

namespace fs = std::filesystem;

constexpr int last_standard_descriptor = 2;

bool is_below(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace

GuestFiles::GuestFiles(std::span<const Path> allowed_folders) {
  std::vector<Path> named(allowed_folders.begin(), allowed_folders.end());
  named.emplace_back(".");
  for (const Path& folder : named) {
    std::error_code error;
    folders_.push_back(fs::canonical(folder, error));
    if (error) throw FileError(format("cannot allow the folder `{}`: {}", folder.string(), error.message()));
  }
}

GuestFiles::~GuestFiles() {
  for (unsigned descriptor = 0; descriptor < open_.size(); ++descriptor) close(descriptor);
}

/// Where the path really leads. The file need not exist, but its folder must, and a link must lead somewhere.
std::optional<Path> GuestFiles::resolve(const Path& path) const {
  std::error_code error;
  const bool exists = fs::exists(fs::symlink_status(path, error));
  const Path real =
      exists ? fs::canonical(path, error) : fs::canonical(("." / path).parent_path(), error) / path.filename();
  return error ? std::nullopt : std::optional(real);
}

int GuestFiles::open(const Path& path, int flags, int permissions) {
  const std::optional<Path> real = resolve(path);
  if (!real) return -1;
  if (std::ranges::none_of(folders_, [&](const Path& folder) { return is_below(*real, folder); })) {
    std::fputs(printable(format("warning: the program may not open `{}`; see --allow-dir\n", path.string())).c_str(),
               stderr);
    return -1;
  }
  const int host = ::open(real->string().c_str(), flags, permissions);
  if (host < 0) return -1;
  auto unused = std::ranges::find(open_, -1);
  if (unused == open_.end()) unused = open_.insert(unused, -1);
  *unused = host;
  return static_cast<int>(unused - open_.begin());
}

int GuestFiles::host_descriptor(unsigned descriptor) const {
  return descriptor < open_.size() ? open_[descriptor] : -1;
}

int GuestFiles::close(unsigned descriptor) {
  const int host = host_descriptor(descriptor);
  if (host < 0) return -1;
  open_[descriptor] = -1;
  // test65 still needs its own streams.
  return host <= last_standard_descriptor ? 0 : ::close(host);
}

int GuestFiles::read(unsigned descriptor, std::span<std::uint8_t> buffer) {
  return static_cast<int>(::read(host_descriptor(descriptor), buffer.data(), buffer.size()));
}

int GuestFiles::write(unsigned descriptor, std::span<const std::uint8_t> bytes) {
  return static_cast<int>(::write(host_descriptor(descriptor), bytes.data(), bytes.size()));
}

}  // namespace test65::run
