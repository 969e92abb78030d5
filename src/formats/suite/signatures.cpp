#include "formats/suite/signatures.h"

#include <algorithm>

#include "base/text.h"

namespace test65::formats::suite {
namespace {

using enum Argument;
using syntax::Builtin;
using ItemKind = syntax::Item::Kind;

constexpr auto suite_items = std::to_array<Signature>({
    {.name = "test",
     .example = R"(test("id", "description") { ... })",
     .arguments = {string, optional_string},
     .options = {{{"skip", boolean}, {"trace", boolean}, {"timeout", number}, {"tags", string}, {"checks", string}}}},
    {.name = "setup", .example = "setup { ... }", .item = ItemKind::setup},
    {.name = "define", .example = "define twice(p) = 2 * p", .item = ItemKind::define},
    {.name = "symbols", .example = R"(symbols("game.dbg"))", .arguments = {string}, .item = ItemKind::symbols},
    {.name = "load",
     .example = R"(load("game.bin", address = $c000))",
     .arguments = {string},
     .options = {{{"address", value}, {"strip_header", boolean}, {"format", string}}},
     .item = ItemKind::load},
    {.name = "rom", .example = R"(rom("kernal", "kernal.bin"))", .arguments = {string, string}, .item = ItemKind::rom},
    {.name = "ultimate",
     .example = R"(ultimate(fs_root = "disk"))",
     .options = {{{"fs_root", string}}},
     .item = ItemKind::ultimate},
});

constexpr auto statements = std::to_array<Signature>({
    {"assert", R"(assert(a == 1, "text"))", {condition, optional_string}, {}, Builtin::assert},
    {"jsr",
     "jsr([routine], preserves = {x, y}, interrupt_anywhere = nmi)",
     {value},
     {{{"stop_on_rts", boolean},
       {"fail_on_brk", boolean},
       {"stop_on_address", value},
       {"preserves", register_list},
       {"writes", range_list},
       {"interrupt_anywhere", interrupt}}},
     Builtin::jsr},
    {"call",
     "call([function], u8(1), u16(1000), u32(100000), pointer([buffer]))",
     {value, c_arguments},
     {{{"preserves", register_list}, {"writes", range_list}, {"interrupt_anywhere", interrupt}}},
     Builtin::call},
    {"call_nmi",
     "call_nmi(preserves = {a, x, y})",
     {},
     {{{"preserves", register_list}, {"writes", range_list}}},
     Builtin::call_nmi},
    {"call_irq",
     "call_irq(preserves = {a, x, y})",
     {},
     {{{"preserves", register_list}, {"writes", range_list}}},
     Builtin::call_irq},
    {"forall",
     "forall(p = 0..255 step 2, mode = {0, 1, 7}) { ... }",
     {domains},
     {{{"samples", value}, {"seed", value}}},
     Builtin::forall},
    {"assume", "assume(p != 0)", {condition}, {}, Builtin::assume},
    {"bytes", R"(bytes(address, "text", 13))", {value, items}, {}, Builtin::bytes},
    {"mock", "mock([routine]) { a = 1 }", {value}, {}, Builtin::mock},
    {"reads", "reads($4016, 1, 0)", {value, items}, {}, Builtin::reads},
    {"nmi", "nmi(at = [label]) or nmi(cycle = 100)", {}, {{{"at", value}, {"cycle", value}}}, Builtin::nmi},
    {"irq", "irq(at = [label]) or irq(cycle = 100)", {}, {{{"at", value}, {"cycle", value}}}, Builtin::irq},
    {"memfill", "memfill(address, size, byte)", {value, value, value}, {}, Builtin::memfill},
    {"memdump", "memdump(address, size)", {value, value}, {}, Builtin::memdump},
    {"poke", "poke(address, byte)", {value, value}, {}, Builtin::poke},
    {"uci", R"(uci(target, command, "data"))", {value, value, items}, {}, Builtin::uci},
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
    {"mod", "mod(value, modulus)", {value, value}, {}, Builtin::mod},
    {"min", "min(one, other)", {value, value}, {}, Builtin::min},
    {"max", "max(one, other)", {value, value}, {}, Builtin::max},
    {"abs", "abs(value)", {value}, {}, Builtin::abs},
    {"if", "if(condition, value, otherwise)", {condition, value, value}, {}, Builtin::if_},
    {"pick", "pick(index, 10, 20, 30)", {value, items}, {}, Builtin::pick},
    {"signed8", "signed8(value)", {value}, {}, Builtin::signed8},
    {"signed16", "signed16(value)", {value}, {}, Builtin::signed16},
    {"bcd", "bcd(1234)", {value}, {}, Builtin::bcd},
    {"from_bcd", "from_bcd($1234)", {value}, {}, Builtin::from_bcd},
    {"calls", "calls([routine])", {value}, {}, Builtin::calls},
    {"read_count", "read_count(address)", {value}, {}, Builtin::read_count},
    {"write_count", "write_count(address)", {value}, {}, Builtin::write_count},
    check("memeq", R"(memeq(address, "text", 0))", {value, items}, Builtin::memeq),
    check("called_with", R"(called_with([routine], a, "HI", 13))", {value, processor_register, items},
          Builtin::called_with),
    check("written", "written(address, 1, 0)", {value, items}, Builtin::written),
    {"uci_data", "uci_data(index)", {value}, {}, Builtin::uci},
    check("memchk", "memchk(address, size, byte)", {value, value, value}, Builtin::memchk),
    check("memcmp", "memcmp(one, other, size)", {value, value, value}, Builtin::memcmp),
    check("uci_status", R"(uci_status("00,OK"))", {string}, Builtin::uci),
    check("screen_contains", R"(screen_contains("text"))", {string}, Builtin::remote),
    check("screen_line", R"(screen_line(row, "text"))", {value, string}, Builtin::remote),
});

constexpr auto data = std::to_array<Signature>({
    {"petscii", R"(petscii("text"))", {string}, {}, Builtin::petscii},
    {"screencode", R"(screencode("text"))", {string}, {}, Builtin::screencode},
    {"file", R"(file("tiles.bin"))", {string}, {}, Builtin::file},
});

constexpr auto c_argument_kinds = std::to_array<Signature>({
    {"u8", "u8(value)", {value}, {}, Builtin::u8},
    {"u16", "u16(value)", {value}, {}, Builtin::u16},
    {"u32", "u32(value)", {value}, {}, Builtin::u32},
    {"pointer", "pointer([buffer])", {value}, {}, Builtin::pointer},
});

constexpr auto other_words = std::to_array<std::string_view>(
    {"true", "false", "cycles", "stack_depth", "call_number", "let", "suites", "suite", "system", "processor", "step",
     "samples", "seed", "u8", "u16", "u32", "result8", "result16", "result32"});

}  // namespace

std::optional<model::Register> register_named(std::string_view word) {
  using model::Register;
  static constexpr std::array registers = {Register::a,    Register::x,        Register::y,        Register::carry,
                                           Register::zero, Register::negative, Register::overflow, Register::decimal};
  if (word == "sp") return Register::stack_pointer;
  if (word == "interrupt_disable") return Register::interrupt_disable;
  const std::size_t index = std::string_view("axycznvd").find(to_lower(word[0]));
  if (word.size() != 1 || index == std::string_view::npos) return std::nullopt;
  return registers[index];
}

bool is_reserved(std::string_view word) {
  const auto has_it = [&](std::span<const Signature> signatures) {
    return find_signature(signatures, word) != nullptr;
  };
  return register_named(word) || std::ranges::count(other_words, word) > 0 || has_it(suite_items) ||
         has_it(statements) || has_it(functions) || has_it(data);
}

std::span<const Signature> data_signatures() { return data; }
std::span<const Signature> c_argument_signatures() { return c_argument_kinds; }

std::span<const Signature> item_signatures() { return suite_items; }
std::span<const Signature> statement_signatures() { return statements; }
std::span<const Signature> function_signatures() { return functions; }

const Signature* find_signature(std::span<const Signature> signatures, std::string_view name) {
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  return found == signatures.end() ? nullptr : &*found;
}

}  // namespace test65::formats::suite
