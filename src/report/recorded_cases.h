#pragma once

#include <span>

#include "base/streams.h"
#include "model/recorded_case.h"
#include "report/console.h"

namespace test65::report {

/// A JSON array with an entry on each line.
class CaseFileWriter {
 public:
  explicit CaseFileWriter(const Path& path) : file_(path) {}

  void add(const model::RecordedCase& recorded);
  /// `source` is the name of the file that it came from.
  void add(const std::string& source, const model::ReplayResult& result);
  void finish();

 private:
  void add_line(std::string_view entry);

  FileWriter file_;
  bool is_empty_ = true;
};

/// OKs<name>.json, ERRORS<name>.json and BETTERs<name>.json.
void write_replay_results(const Path& folder, const std::string& name, const std::string& source,
                          std::span<const model::ReplayResult> results);

std::string render(const Path& source, const model::ReplayResult& error, const Console& console);

}  // namespace test65::report
