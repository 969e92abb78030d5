#include "report/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing changes the environment.
  return value != nullptr ? value : "";
}

}  // namespace

Console::Console(std::FILE* stream)
    : stream_(stream),
      is_terminal_(stream != nullptr && isatty(fileno(stream)) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_terminal_ && environment("NO_COLOR").empty()) {}

std::size_t Console::columns() const {
  winsize size{};
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): there is no other way to ask.
  return ioctl(fileno(stream_), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string Console::styled(Style style, std::string_view text) const {
  static constexpr std::array<std::string_view, 6> codes = {"", "1", "1;32", "1;31", "1;33", "1;34"};
  if (!has_colour_ || style == Style::plain) return printable(text);
  return format("\x1B[{}m{}\x1B[0m", codes[static_cast<std::size_t>(style)], printable(text));
}

void Console::write(std::string_view text) const {
  if (text.empty()) return;
  if (stream_ == stderr) std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stream_);
}

const Console& colourless() {
  static const Console console(nullptr);
  return console;
}

}  // namespace test65::report
