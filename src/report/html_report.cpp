#include "report/html_report.h"

#include "report/html_data.h"
#include "report/terminal.h"

namespace test65::report {
namespace {

/// With its style and script, and `@data@` where the data go.
constexpr const char* page_template =
#include "html_page.inc"
    ;

class HtmlCollector final : public model::ResultSink {
 public:
  explicit HtmlCollector(HtmlContents& contents) : contents_(contents) {}

  void add(const model::TestResult& result) override { contents_.results.push_back(result); }

  void end_run(const model::Totals& totals) override {
    if (std::string note = early_end(totals); !note.empty()) contents_.notes.push_back(std::move(note));
  }

 private:
  HtmlContents& contents_;
};

/// Only a `<` can end a script element, or change how it is parsed. In JSON it is always within a string.
std::string safe_in_script(std::string_view json) {
  std::string text;
  for (const char& c : json) text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return text;
}

}  // namespace

std::unique_ptr<model::ResultSink> make_html_collector(HtmlContents& contents) {
  return std::make_unique<HtmlCollector>(contents);
}

void write_html_report(const Path& folder, const HtmlContents& contents) {
  constexpr std::string_view slot = "@data@";
  std::string page = page_template;
  page.replace(page.find(slot), slot.size(), safe_in_script(html_data(contents)));
  write_whole_file(folder / "index.html", page);
}

}  // namespace test65::report
