#pragma once

#include "base/text.h"
#include "cli/parser.h"
#include "report/console.h"
#include "run/trace/tracer.h"

namespace test65::cli {

/// --trace and --trace-file, and the file while it is open.
class TraceOptions {
 public:
  void add_to(Parser& parser, const std::string& print_names) {
    parser.flag(print_names, prints_, "Print every instruction");
    parser.text("--trace-file", "FILE", path_, "Write every instruction to a file, for `test65 trace`");
  }

  run::Tracing start() {
    if (path_) file_ = std::make_unique<run::TraceWriter>(*path_);
    run::Tracing tracing{.file = file_.get()};
    if (prints_)
      tracing.print = [out = report::Console(stdout)](std::string_view lines) { out.write(printable(lines)); };
    return tracing;
  }

  void finish() {
    if (file_) file_->finish();
  }

 private:
  bool prints_ = false;
  std::optional<Path> path_;
  std::unique_ptr<run::TraceWriter> file_;
};

}  // namespace test65::cli
