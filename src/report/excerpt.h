#pragma once

// Mistakes and failures, shown where they are:
//
//     --> tests/math.6502:12:10
//      |
//   12 |     jsr([mutliply])
//      |          ^^^^^^^^ not among the 214 symbols in build/math.sym

#include <span>

#include "base/diagnostic.h"
#include "model/results.h"
#include "report/console.h"

namespace test65::report {

enum class Headline {
  /// "error: MESSAGE"
  own,
  /// "Error at FILE:LINE:COLUMN - MESSAGE"
  sim6502,
};

std::string render(const Diagnostic& diagnostic, Headline headline, const Console& console);

/// All of a test's failures, and then `last_note` unless it is empty.
std::string render(std::span<const model::Failure> failures, std::string_view last_note, const Console& console);

/// In one line, without its place.
std::string summary(const model::Failure& failure);

/// As much of a span's line as the functions above need. However long the line is, this is short.
struct Quotation {
  std::string file{};
  /// Of `marked`.
  Position position{};
  std::string before{};
  std::string marked{};
  std::string after{};
};

/// The span must have a file.
Quotation quote(const Span& span);

/// A span that is shown just as the quoted one was. It points into `source`, which this makes.
Span restore(const Quotation& quotation, std::unique_ptr<SourceFile>& source);

}  // namespace test65::report
