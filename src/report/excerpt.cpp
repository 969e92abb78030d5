#include "report/excerpt.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

/// Of a longer line, only this many bytes on each side of the mark are shown.
constexpr std::size_t max_context = 160;

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && is_utf8_continuation(text[at])) --at;
  return at;
}

std::string head_of(std::string_view text) {
  if (text.size() <= max_context) return std::string(text);
  return format("{}...", text.substr(0, character_start(text, max_context)));
}

std::string tail_of(std::string_view text) {
  if (text.size() <= max_context) return std::string(text);
  return format("...{}", text.substr(character_start(text, text.size() - max_context)));
}

/// Blanks as wide as the text, keeping its tabs.
std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (const char c : text) {
    if (!is_utf8_continuation(c)) blanks += c == '\t' ? '\t' : ' ';
  }
  return blanks;
}

std::size_t margin_width(const Span& span) {
  return std::max<std::size_t>(span.file != nullptr ? std::to_string(span.file->line_number(span.begin)).size() : 0, 2);
}

/// The first line of a span.
struct MarkedLine {
  std::string_view before;
  std::string_view marked;
  std::string_view after;
};

MarkedLine marked_line(const Span& span) {
  const std::string_view line = span.file->line(span.file->line_number(span.begin));
  const std::size_t begin = std::min<std::size_t>(span.begin - span_of(*span.file, line).begin, line.size());
  const std::size_t end = std::min<std::size_t>(begin + span.end - span.begin, line.size());
  return {line.substr(0, begin), line.substr(begin, end - begin), line.substr(end)};
}

std::string excerpt(const Span& span, std::string_view label, Style style, const Console& console) {
  if (span.file == nullptr) return "";
  const std::size_t number = span.file->line_number(span.begin);
  const MarkedLine line = marked_line(span);
  const std::string before = printable(tail_of(line.before));
  const std::string marked = printable(head_of(line.marked));
  const std::string marks(std::max<std::size_t>(count_characters(marked), 1), '^');
  const std::size_t width = margin_width(span);
  const std::string bar = console.styled(Style::margin, format("{:{}} |", "", width));
  return format("{} {}\n{}\n{} {}{}{}\n{} {}{}\n", console.styled(Style::margin, format("{:{}}-->", "", width)),
                printable(span.place()), bar, console.styled(Style::margin, format("{:{}} |", number, width)), before,
                marked, printable(head_of(line.after)), bar, blanks_under(before),
                console.styled(style, label.empty() ? marks : format("{} {}", marks, label)));
}

std::string note(const Span& span, std::string_view text, const Console& console) {
  return format("{:{}} {} {}\n", "", margin_width(span), console.styled(Style::margin, "="), printable(text));
}

}  // namespace

std::string render(const Diagnostic& diagnostic, Headline headline, const Console& console) {
  const bool is_warning = diagnostic.trouble == Trouble::warning;
  const Style style = is_warning ? Style::caution : Style::bad;
  std::string start = is_warning ? "warning:" : "error:";
  if (headline == Headline::sim6502) {
    start = format("{}{} -", is_warning ? "Warning" : "Error",
                   diagnostic.span.file != nullptr ? " at " + diagnostic.span.place() : "");
  }
  std::string text = format("{} {}\n{}", console.styled(style, start), console.styled(Style::bold, diagnostic.message),
                            excerpt(diagnostic.span, diagnostic.label, style, console));
  if (!diagnostic.help.empty())
    text += format("{} {}\n", console.styled(Style::good, "help:"), printable(diagnostic.help));
  return text;
}

std::string render(std::span<const model::Failure> failures, std::string_view last_note, const Console& console) {
  std::string text;
  for (const model::Failure& failure : failures) {
    const std::string shown = excerpt(failure.span, failure.label, Style::bad, console);
    text += shown;
    // The excerpt shows the assertion's text, unless the assertion goes on to another line.
    if (shown.find(failure.text) == std::string::npos) text += note(failure.span, failure.text, console);
    for (const std::string& line : failure.notes) text += note(failure.span, line, console);
  }
  if (!last_note.empty()) text += note(failures.back().span, last_note, console);
  return text;
}

std::string summary(const model::Failure& failure) {
  std::string subject = head_of(failure.span.text());
  std::ranges::replace_if(subject, is_blank, ' ');
  return format("`{}` {}", subject, failure.label);
}

Quotation quote(const Span& span) {
  // A few characters more than are shown, so that the text is still seen to be too long.
  static constexpr std::size_t kept = max_context + 8;
  const auto head = [](std::string_view text) {
    return std::string(text.substr(0, character_start(text, std::min(text.size(), kept))));
  };
  const MarkedLine line = marked_line(span);
  const std::size_t dropped = character_start(line.before, line.before.size() - std::min(line.before.size(), kept));
  return {span.file->path(), span.file->position(span.begin), std::string(line.before.substr(dropped)),
          head(span.text()), head(line.after)};
}

Span restore(const Quotation& quotation, std::unique_ptr<SourceFile>& source) {
  const auto& [file, position, before, marked, after] = quotation;
  source = std::make_unique<SourceFile>(file, before + marked + after,
                                        Position{position.line, position.column - count_characters(before)});
  return span_of(*source, source->text().substr(before.size(), marked.size()));
}

}  // namespace test65::report
