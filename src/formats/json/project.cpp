#include "formats/json/project.h"

#include "base/format.h"
#include "formats/json/scenario.h"

namespace test65::formats::json {
namespace {

Path named_path(const Node& name) { return Path(name.span.file->path()).parent_path() / name.text; }

}  // namespace

void Projects::note_named_scenarios(const SourceFile& file) {
  if (file.text().find(R"("file")") == std::string_view::npos) return;
  Diagnostics reported_later;
  const std::optional<Document> document = parse(file, reported_later);
  const Node* entries = document ? document->root().find("tests") : nullptr;
  if (entries == nullptr) return;
  for (const Node& entry : *entries) {
    if (const Node* name = entry.find("file")) named_.insert(file_identity(named_path(*name)));
  }
}

void Projects::read(const SourceFile& file) {
  const std::optional<Document> document = parse(file, reading_.diagnostics);
  if (!document) return;
  const Node& root = document->root();
  if (root.find("tests") != nullptr) {
    check_has_tests(root, read_project(root));
  } else if (named_.empty() || !named_.contains(file_identity(file.path()))) {
    check_has_tests(root, read_scenario(root, file.path(), nullptr, reading_));
  }
}

void Projects::check_has_tests(const Node& root, std::optional<std::size_t> count) {
  if (count != 0) return;
  reading_.diagnostics.add({.span = root.span, .message = format("`{}` has no tests", root.span.file->path())});
}

std::optional<std::size_t> Projects::read_project(const Node& root) {
  Scope scope(reading_.diagnostics);
  try {
    const Node* config = scope.object(root, names("tests", "config")).find("config");
    std::optional<std::size_t> total = 0;
    for (const Node& element : scope.array(*root.find("tests"))) {
      const Node& entry = scope.object(element);
      const std::optional<std::size_t> count =
          entry.find("file") != nullptr ? read_named_scenario(*scope.object(entry, names("file")).first, config, scope)
                                        : read_scenario(entry, root.span.file->path(), config, reading_);
      total = total && count ? std::optional(*total + *count) : std::nullopt;
    }
    return total;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

std::optional<std::size_t> Projects::read_named_scenario(const Node& name, const Node* config, Scope& scope) {
  scope.string(name);
  try {
    const std::optional<Document> document = parse(reading_.add_source(named_path(name)), reading_.diagnostics);
    if (!document) return std::nullopt;
    if (document->root().find("tests") != nullptr)
      scope.fail(name, format("`{}` is a project, and a project can only name scenarios", name.text));
    const std::optional<std::size_t> count = read_scenario(document->root(), name.span.file->path(), config, reading_);
    check_has_tests(document->root(), count);
    return count;
  } catch (const FileError& error) {
    reading_.report(error, name.span);
    return std::nullopt;
  }
}

}  // namespace test65::formats::json
