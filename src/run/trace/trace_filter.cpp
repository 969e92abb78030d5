#include "run/trace/trace_filter.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "run/trace/trace_format.h"

namespace test65::run {
namespace {

/// Four hex digits, at the start of the text.
bool starts_within(std::string_view digits, std::span<const model::AddressRange> ranges) {
  if (ranges.empty()) return false;
  const std::optional<std::int64_t> address = parse_digits(digits.substr(0, 4), 16);
  return address && std::ranges::any_of(ranges, [&](const model::AddressRange& range) {
           return range.contains(static_cast<std::uint32_t>(*address));
         });
}

/// Whether `symbol`, such as "video.draw.loop+3", has the name as some of its parts.
bool is_part_of(std::string_view name, std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find('+'));
  for (std::size_t at = symbol.find(name); at != std::string_view::npos; at = symbol.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || symbol[at - 1] == '.') && (end == symbol.size() || symbol[end] == '.')) return true;
  }
  return false;
}

class Filtering {
 public:
  Filtering(LineReader& input, const TraceFilter& filter, const std::function<void(std::string_view)>& write_line)
      : input_(input),
        filter_(filter),
        write_line_(write_line),
        selects_all_(filter.routines.empty() && filter.addresses.empty() && filter.writes.empty() && !filter.calls &&
                     !filter.interrupts && !filter.io && !filter.faults),
        // A fault comes with the instruction before it.
        held_(std::max<std::size_t>(filter.context, filter.faults ? 1 : 0)) {}

  std::uint64_t run() {
    if (input_.next() != trace::first_line) fail("this is not a trace that `--trace-file` wrote");
    write_line_(trace::first_line);
    while (const std::optional<std::string_view> line = input_.next()) {
      if (line->starts_with(trace::heading_mark)) {
        heading_ = *line;
        passed_over_ = lines_after_ = 0;
      } else if (*line != trace::gap && !line->empty()) {
        take(*line);
      }
    }
    return selected_;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const { throw FileError(format("{}: {}", input_.place(), problem)); }

  bool selects_accesses(std::string_view accesses) const {
    if (filter_.io && accesses.find(trace::io) != std::string_view::npos) return true;
    if (filter_.writes.empty()) return false;
    for (std::size_t at = accesses.find(trace::write); at != std::string_view::npos;
         at = accesses.find(trace::write, at + 1)) {
      if (starts_within(accesses.substr(at + trace::write.size()), filter_.writes)) return true;
    }
    return false;
  }

  bool selects_event(std::string_view word, std::string_view rest) const {
    take_until(rest, '\t');
    return (filter_.calls && (word == trace::call || word == trace::mock)) ||
           (filter_.interrupts && (word == trace::nmi || word == trace::irq)) ||
           (filter_.faults && (word == trace::fault || word == trace::failed)) || (filter_.io && word == trace::host) ||
           selects_accesses(rest);
  }

  bool selects_instruction(std::string_view line) const {
    std::string_view instruction = take_until(line, '\t');
    const std::string_view routine = take_until(line, '\t');
    const std::string_view symbol = take_until(line, '\t');
    take_until(instruction, '$');
    if (instruction.size() < 9 || line.find('\t') == std::string_view::npos)
      fail("this line of the trace is damaged or cut short");
    take_until(line, '\t');
    const std::string_view mnemonic = instruction.substr(6, 3);
    const auto is_routine = [&](std::string_view name) {
      return is_part_of(name, routine) || is_part_of(name, symbol);
    };
    return (filter_.calls && (mnemonic == "JSR" || mnemonic == "RTS")) ||
           (filter_.interrupts && (mnemonic == "BRK" || mnemonic == "RTI")) ||
           starts_within(instruction, filter_.addresses) || std::ranges::any_of(filter_.routines, is_routine) ||
           selects_accesses(line);
  }

  void take(std::string_view line) {
    std::string_view word;
    bool is_selected = selects_all_;
    if (line.starts_with(trace::event_mark)) {
      std::string_view rest = trim(line.substr(1));
      word = take_until(rest, ' ');
      is_selected = selects_event(word, rest) || is_selected;
    } else {
      is_selected = selects_instruction(line) || is_selected;
    }
    if (is_selected) {
      show_what_leads_up(word == trace::fault ? held_.size() : filter_.context);
      write_line_(line);
      lines_after_ = filter_.context;
      ++selected_;
    } else if (lines_after_ > 0) {
      write_line_(line);
      --lines_after_;
    } else {
      if (!held_.empty()) held_[passed_over_ % held_.size()] = line;
      ++passed_over_;
    }
  }

  void show_what_leads_up(std::size_t wanted) {
    const std::size_t count = std::min(wanted, passed_over_);
    if (!heading_.empty()) {
      write_line_(std::exchange(heading_, ""));
    } else if (filter_.context > 0 && passed_over_ > count) {
      write_line_(trace::gap);
    }
    for (std::size_t index = passed_over_ - count; index < passed_over_; ++index)
      write_line_(held_[index % held_.size()]);
    passed_over_ = 0;
  }

  LineReader& input_;
  const TraceFilter& filter_;
  const std::function<void(std::string_view)>& write_line_;
  bool selects_all_;
  /// The last lines that were passed over, in a ring.
  std::vector<std::string> held_;
  std::size_t passed_over_ = 0;
  std::size_t lines_after_ = 0;
  /// Empty once it has been shown.
  std::string heading_;
  std::uint64_t selected_ = 0;
};

}  // namespace

std::uint64_t filter_trace(LineReader& input, const TraceFilter& filter,
                           const std::function<void(std::string_view)>& write_line) {
  return Filtering(input, filter, write_line).run();
}

}  // namespace test65::run
