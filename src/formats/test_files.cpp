#include "formats/test_files.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/heap.h"
#include "base/text.h"
#include "formats/json/project.h"
#include "formats/suite/lexer.h"
#include "formats/suite/lowering.h"
#include "formats/suite/parser.h"
#include "formats/suite/paths.h"
#include "formats/text/procedure.h"

namespace test65::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 4> test_file_endings = {".6502", ".suite", ".test.json", ".test"};

/// Roughly what the tree and the plan of a test file take, for each byte of its text.
constexpr std::size_t memory_per_text_byte = 16;

/// Hidden files and folders are passed over, and links to folders are not followed.
std::vector<Path> search_folder(const Path& folder) {
  std::vector<Path> found;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename().string();
    const auto ends_name = [&](std::string_view ending) { return name.ends_with(ending); };
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::any_of(test_file_endings, ends_name) && !entry->is_directory()) {
      found.push_back(folder == "." ? entry->path().lexically_normal() : entry->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Path> find_test_files(std::span<const std::string> paths, Reading& reading) {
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
      if (!found.empty()) continue;
      reading.diagnostics.add({.trouble = Trouble::unreadable_file,
                               .message = format("no test files in the folder `{}`", written),
                               .help = "test files are named *.6502, *.suite, *.test.json or *.test"});
    } catch (const fs::filesystem_error& error) {
      reading.report(UnavailableFile(format("cannot search all of `{}`: {}", written, error.code().message())));
    }
  }
  std::set<Path> seen;
  std::erase_if(files, [&](const Path& file) { return !seen.insert(file.lexically_normal()).second; });
  return files;
}

/// A suite may have any name.
Format format_of(const SourceFile& file) {
  if (trim(file.text()).starts_with('{')) return Format::json;
  const bool is_json = file.path().ends_with(".json");
  if (!is_json && !file.path().ends_with(".test")) return Format::suite;
  Diagnostics ignored;
  if (suite::Lexer(file, ignored).next().is("suites")) return Format::suite;
  return is_json ? Format::json : Format::text;
}

}  // namespace

void read_test_files(std::span<const std::string> paths, Reading& reading) {
  std::vector<std::pair<const SourceFile*, Format>> files;
  json::Projects projects(reading);
  for (const Path& path : find_test_files(paths, reading)) {
    try {
      const SourceFile& file = reading.add_source(path);
      files.emplace_back(&file, reading.options.format ? *reading.options.format : format_of(file));
      if (files.back().second == Format::json) projects.note_named_scenarios(file);
    } catch (const FileError& error) {
      reading.report(error);
    }
  }
  std::size_t text_size = 0;
  for (const auto& [file, kind] : files) text_size += file->text().size();
  expect_allocations(text_size * memory_per_text_byte);
  for (const auto& [file, kind] : files) {
    if (kind == Format::suite) suite::lower(suite::parse(*file, reading.diagnostics), reading);
    if (kind == Format::json) projects.read(*file);
    if (kind == Format::text) text::read_procedure(*file, reading);
  }
}

}  // namespace test65::formats
