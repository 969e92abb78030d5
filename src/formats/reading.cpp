#include "formats/reading.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "formats/suite/lowering.h"
#include "formats/suite/parser.h"
#include "formats/suite/paths.h"

namespace test65::formats {
namespace {

namespace fs = std::filesystem;

bool is_test_file(const Path& path) { return path.extension() == ".6502" || path.extension() == ".suite"; }

/// Hidden files and folders are passed over, and links to folders are not followed.
std::vector<Path> search_folder(const Path& folder) {
  std::vector<Path> found;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_test_file(entry->path()) && !entry->is_directory()) {
      found.push_back(folder == "." ? entry->path().lexically_normal() : entry->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::vector<Path> find_test_files(std::span<const std::string> paths, Diagnostics& diagnostics) {
  std::vector<Path> files;
  for (const std::string& written : paths) {
    const Path path = suite::outside_container(written);
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    try {
      const std::vector<Path> found = search_folder(path);
      files.insert(files.end(), found.begin(), found.end());
      if (found.empty()) {
        diagnostics.add({.trouble = Trouble::unreadable_file,
                         .message = format("no test files in the folder `{}`", written),
                         .help = "test files are named *.6502 or *.suite"});
      }
    } catch (const fs::filesystem_error& error) {
      diagnostics.add({.trouble = Trouble::unreadable_file,
                       .message = format("cannot search all of `{}`: {}", written, error.code().message())});
    }
  }
  std::set<Path> seen;
  std::erase_if(files, [&](const Path& file) { return !seen.insert(file.lexically_normal()).second; });
  return files;
}

void read_test_file(const Path& path, Reading& reading) {
  try {
    reading.plan.sources.push_back(std::make_unique<SourceFile>(path.string(), read_text(path)));
  } catch (const FileError& error) {
    reading.diagnostics.add({.trouble = Trouble::unreadable_file, .message = error.what()});
    return;
  }
  suite::lower(suite::parse(*reading.plan.sources.back(), reading.diagnostics), reading);
}

}  // namespace test65::formats
