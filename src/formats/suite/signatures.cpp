#include "formats/suite/signatures.h"

#include <algorithm>

namespace test65::formats::suite {
namespace {

using enum Argument;
using syntax::Builtin;
using ItemKind = syntax::Item::Kind;

constexpr auto items = std::to_array<Signature>({
    {.name = "test",
     .example = R"(test("id", "description") { ... })",
     .arguments = {string, string},
     .options = {{{"skip", boolean}, {"trace", boolean}, {"timeout", number}, {"tags", string}}}},
    {.name = "setup", .example = "setup { ... }", .item = ItemKind::setup},
    {.name = "symbols", .example = R"(symbols("game.dbg"))", .arguments = {string}, .item = ItemKind::symbols},
    {.name = "load",
     .example = R"(load("game.bin", address = $c000))",
     .arguments = {string},
     .options = {{{"address", value}, {"strip_header", boolean}}},
     .item = ItemKind::load},
    {.name = "rom", .example = R"(rom("kernal", "kernal.bin"))", .arguments = {string, string}, .item = ItemKind::rom},
    {.name = "ultimate",
     .example = R"(ultimate(fs_root = "disk"))",
     .options = {{{"fs_root", string}}},
     .item = ItemKind::ultimate},
});

constexpr auto statements = std::to_array<Signature>({
    {"assert", R"(assert(a == 1, "text"))", {condition, string}, {}, Builtin::assert},
    {"jsr",
     "jsr([routine], stop_on_rts = true)",
     {value},
     {{{"stop_on_rts", boolean}, {"fail_on_brk", boolean}, {"stop_on_address", value}}},
     Builtin::jsr},
    {"memfill", "memfill(address, size, byte)", {value, value, value}, {}, Builtin::memfill},
    {"memdump", "memdump(address, size)", {value, value}, {}, Builtin::memdump},
    {"poke", "poke(address, byte)", {value, value}, {}, Builtin::poke},
    {"uci", R"(uci(target, command, "data"))", {value, value, values_and_strings}, {}, Builtin::uci},
    {"basic", R"(basic("10 PRINT 1"))", {string}, {}, Builtin::remote},
    {"send_key", R"(send_key("ENTER"))", {string}, {}, Builtin::remote},
    {"cold_start", "cold_start()", {}, {}, Builtin::remote},
    {"resume", "resume()", {}, {}, Builtin::remote},
    {"run", R"(run(wait = "Ready"))", {}, {{{"wait", string}}}, Builtin::remote},
    {"wait_ready", "wait_ready(timeout = 5000)", {}, {{{"timeout", number}}}, Builtin::remote},
    {"wait_text", R"(wait_text("text", timeout = 5000))", {string}, {{{"timeout", number}}}, Builtin::remote},
    {"pause",
     "pause(watch = address, value = byte)",
     {},
     {{{"cycles_count", value}, {"screen", string}, {"watch", value}, {"value", value}}},
     Builtin::remote},
});

constexpr Signature check(std::string_view name, std::string_view example, std::array<Argument, 3> arguments,
                          Builtin builtin) {
  return {.name = name, .example = example, .arguments = arguments, .builtin = builtin, .is_check = true};
}

constexpr auto functions = std::to_array<Signature>({
    {"peekbyte", "peekbyte(address)", {value}, {}, Builtin::peekbyte},
    {"peekword", "peekword(address)", {value}, {}, Builtin::peekword},
    {"uci_data", "uci_data(index)", {value}, {}, Builtin::uci},
    check("memchk", "memchk(address, size, byte)", {value, value, value}, Builtin::memchk),
    check("memcmp", "memcmp(one, other, size)", {value, value, value}, Builtin::memcmp),
    check("uci_status", R"(uci_status("00,OK"))", {string}, Builtin::uci),
    check("screen_contains", R"(screen_contains("text"))", {string}, Builtin::remote),
    check("screen_line", R"(screen_line(row, "text"))", {value, string}, Builtin::remote),
});

}  // namespace

std::span<const Signature> item_signatures() { return items; }
std::span<const Signature> statement_signatures() { return statements; }
std::span<const Signature> function_signatures() { return functions; }

const Signature* find_signature(std::span<const Signature> signatures, std::string_view name) {
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  return found == signatures.end() ? nullptr : &*found;
}

}  // namespace test65::formats::suite
