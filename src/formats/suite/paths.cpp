#include "formats/suite/paths.h"

#include "base/format.h"

namespace test65::formats::suite {
namespace {

constexpr std::string_view container_root = "/code/";

/// Absent unless the path is in the container, and this is not the container.
std::optional<Path> within_project(const std::string& written) {
  if (!written.starts_with(container_root) || path_exists(written)) return std::nullopt;
  const Path rest = Path(written.substr(container_root.size())).relative_path();
  return rest.empty() ? "." : rest;
}

}  // namespace

Path outside_container(const std::string& written) {
  const std::optional<Path> inside = within_project(written);
  return inside && path_exists(*inside) ? *inside : Path(written);
}

Path find_named_file(const std::string& written, const Path& suite_file) {
  const std::optional<Path> inside = within_project(written);
  std::vector<Path> folders = inside ? folders_above(suite_file) : std::vector{suite_file.parent_path()};
  folders.emplace_back();
  if (const std::optional<Path> found = find_in(folders, inside.value_or(written))) {
    return inside ? Path(display_path(*found)) : *found;
  }
  if (!inside && Path(written).is_absolute()) throw FileError(format("cannot find `{}`", written));
  throw FileError(format("cannot find `{}` beside the suite file{} or in the working directory", written,
                         inside ? ", in a folder above it," : ""));
}

}  // namespace test65::formats::suite
