#pragma once

#include "base/files.h"
#include "model/baseline.h"
#include "report/console.h"

namespace test65::report {

/// When the run ends, lists the tests that are faster, changed, new or gone. Slower ones have failed by then.
std::unique_ptr<model::ResultSink> make_baseline_comparison(const model::Baseline& baseline, const model::Plan& plan,
                                                            model::RunIdentity run, const Console& console);

/// Brings the file up to date when the run ends. A test that did not pass, or was not run, keeps its entry. Throws
/// FileError at once if the file holds something else, and at the end if it cannot be written.
std::unique_ptr<model::ResultSink> make_baseline_saver(Path path, const model::Plan& plan, model::RunIdentity run);

}  // namespace test65::report
