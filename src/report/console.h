#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace test65::report {

enum class Style { plain, bold, good, bad, caution, margin };

/// Standard output or error, in colour if it is a terminal and NO_COLOR is not set.
class Console {
 public:
  explicit Console(std::FILE* stream);

  /// The text made safe for a terminal, in that style.
  std::string styled(Style style, std::string_view text) const;

  /// What was written to standard output comes out before anything written to standard error.
  void write(std::string_view text) const;

  /// One that understands escape sequences.
  bool is_terminal() const { return is_terminal_; }
  std::size_t columns() const;

 private:
  std::FILE* stream_;
  bool is_terminal_;
  bool has_colour_;
};

/// For text that goes into a file.
const Console& colourless();

}  // namespace test65::report
