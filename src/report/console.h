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

 private:
  std::FILE* stream_;
  bool has_colour_;
};

/// For text that goes into a file.
const Console& colourless();

}  // namespace test65::report
