#pragma once

// A trace file is text. After its first line, each line is a heading, an event, or an instruction with five fields
// between tabs:
//
//   # test score / carry
//   ! call add_points ($C000)
//   7 $C004: STA $FB        A=$20 X=$00 Y=$00 SP=$FD nv-bDIzC <tab> routine <tab> symbol <tab> source <tab> accesses

#include <string_view>

namespace test65::run::trace {

constexpr std::string_view first_line = "# test65 trace 1";

constexpr char heading_mark = '#';
constexpr char event_mark = '!';
/// Stands for lines that a filter left out.
constexpr std::string_view gap = "--";

// The first word of an event.
constexpr std::string_view call = "call";
constexpr std::string_view mock = "mock";
constexpr std::string_view nmi = "NMI";
constexpr std::string_view irq = "IRQ";
constexpr std::string_view fault = "fault";
constexpr std::string_view failed = "failed";
/// A call of the simulator by a sim65 program.
constexpr std::string_view host = "host";

// An access is such as "write $D020=$0E io".
constexpr std::string_view read = "read $";
constexpr std::string_view write = "write $";
constexpr std::string_view io = " io";

}  // namespace test65::run::trace
