#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/source.h"

namespace test65 {

/// The drop-in command lines give these different exit codes. Of several errors, the one listed first here decides.
enum class Trouble { warning, usage, unreadable_file, syntax, needs_backend, input };

/// A user's mistake: what, where, and what to do next.
struct Diagnostic {
  Trouble trouble = Trouble::input;
  Span span{};
  std::string message{};
  /// Stands beside the marked span.
  std::string label{};
  std::string help{};
};

class Diagnostics {
 public:
  /// Errors past this many are dropped, and readers may stop early.
  static constexpr std::size_t max_errors = 100;

  /// A repeat of an earlier one is dropped.
  void add(Diagnostic diagnostic);

  bool has_errors() const { return errors_ > 0; }
  bool is_full() const { return errors_ >= max_errors; }

  /// Errors added so far, repeats included, so that a reader can tell whether a step went wrong.
  std::size_t attempts() const { return attempts_; }

  /// File by file, from top to bottom.
  std::vector<Diagnostic> in_order() const;

 private:
  std::vector<Diagnostic> list_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> seen_;
  std::size_t errors_ = 0;
  std::size_t attempts_ = 0;
};

}  // namespace test65
