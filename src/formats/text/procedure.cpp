#include "formats/text/procedure.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::text {
namespace {

using model::Expression;
using model::Register;
using Words = std::vector<std::string_view>;

constexpr std::uint32_t instruction_limit = 100'000;
constexpr std::size_t max_offset_depth = 16;

constexpr std::array<std::string_view, 3> commands = {"set", "start", "assert"};
constexpr std::array<std::string_view, 3> forms = {"set PLACE VALUE", "start SYMBOL", "assert PLACE VALUE"};

/// Thrown once a mistake is reported. Reading goes on at the next line.
struct BadLine {};

/// A lone CR ends a line too, or a comment could swallow the assertions after it.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Up to a comment.
Words words_of(std::string_view line) {
  Words words;
  for (line = trim(line); !line.empty() && line[0] != '#' && line[0] != ';' && !line.starts_with("//");) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line = trim(line.substr(words.back().size()));
  }
  return words;
}

std::optional<Register> register_named(std::string_view word) {
  if (word == "A") return Register::a;
  if (word == "X") return Register::x;
  if (word == "Y") return Register::y;
  return std::nullopt;
}

class ProcedureReader {
 public:
  ProcedureReader(const SourceFile& file, Reading& reading)
      : file_(file), reading_(reading), pool_(reading.plan.expressions) {}

  void fill_in(model::Test& test) {
    const std::size_t errors = reading_.diagnostics.attempts();
    open_program();
    for (std::string_view rest = file_.text(); !rest.empty() && !reading_.diagnostics.is_full();) {
      try {
        if (const Words words = words_of(take_line(rest)); !words.empty()) read_command(words);
      } catch (const BadLine&) {
        // It has been reported.
      }
    }
    if (reading_.diagnostics.attempts() > errors) return;
    if (start_ == nullptr) {
      reading_.diagnostics.add({.span = test.span,
                                .message = "this procedure has no `start`",
                                .help = "add `start SYMBOL`, naming the routine to test"});
      return;
    }
    test.span = start_line_;
    test.symbols = program_->symbols();
    load_program(test);
    test.body = body();
  }

 private:
  void open_program() {
    try {
      if (reading_.options.symbols) {
        program_ = &reading_.linked_program(*reading_.options.symbols);
      } else {
        reading_.diagnostics.add({.trouble = Trouble::usage,
                                  .message = "text procedures need the program's debug file",
                                  .help = "name it with --symbols FILE"});
      }
    } catch (const FileError& error) {
      reading_.report(error);
    }
  }

  void load_program(model::Test& test) {
    try {
      const LoadedProgram& loaded =
          program_->load({reading_.options.image, start_label_->segment}, reading_.files, reading_.machines);
      start_bank_ = program_->bank_of(static_cast<std::uint16_t>(start_->number), *start_label_, loaded.machine);
      test.machine = reading_.machine_with_checks(loaded.machine, *program_->symbols());
    } catch (const FileError& error) {
      reading_.report(error);
    }
  }

  model::Block body() {
    model::Block block = std::move(sets_);
    block.push_back({start_line_, model::SetRegister{Register::interrupt_disable, pool_.constant(0, start_line_)}});
    add_return_address(default_return_address - 1, start_line_, pool_, block);
    block.push_back({start_line_, model::CountInstructions()});
    block.push_back({start_line_, model::Call{.target = start_,
                                              .stop_address = pool_.constant(default_return_address, start_line_),
                                              .closing_rts = model::Call::ClosingRts::ordinary,
                                              .brk = model::Call::Brk::ordinary,
                                              .instruction_limit = instruction_limit,
                                              .target_bank = start_bank_}});
    std::ranges::move(assertions_, std::back_inserter(block));
    return block;
  }

  [[noreturn]] void fail(std::string_view word, std::string message, std::string help = "") {
    reading_.diagnostics.add({.span = span_of(file_, word), .message = std::move(message), .help = std::move(help)});
    throw BadLine();
  }

  void read_command(const Words& words) {
    for (const std::string_view word : words) {
      if (word.find("\xC2\xA0") != std::string_view::npos)
        fail(word, "a no-break space stands here", "replace it with an ordinary space");
    }
    const auto* command = std::ranges::find(commands, words[0]);
    if (command == commands.end()) {
      const std::string near = suggest(words[0], commands);
      fail(words[0], format("unknown command `{}`", words[0].substr(0, 40)),
           near.empty() ? "the commands are `set`, `start` and `assert`" : near);
    }
    const std::size_t length = *command == "start" ? 2 : 3;
    const std::string form = format("the form is `{}`", forms[static_cast<std::size_t>(command - commands.begin())]);
    if (words.size() < length) fail(words.back(), format("a word is missing after `{}`", words.back()), form);
    if (words.size() > length)
      fail(words[length], format("`{}` is a word too many", words[length]),
           form + "; a comment starts with `;`, `#` or `//`");
    if (program_ == nullptr) return;

    const Span line = span_of(file_, words[0]).through(span_of(file_, words.back()));
    if (*command == "start") {
      read_start(words[1], line);
    } else if (*command == "set") {
      read_set(words[1], byte(words[2]), line);
    } else {
      read_assert(words[1], byte(words[2]), line);
    }
  }

  void read_start(std::string_view word, const Span& line) {
    const Expression* start = address(word);
    if (start_ != nullptr && start_->number != start->number)
      fail(word, format("a second `start`, at `{}`", word), "a procedure tests one routine");
    start_ = start;
    start_label_ = &label(word.substr(0, word.find('[')));
    start_line_ = line;
  }

  void read_set(std::string_view place, const Expression* value, const Span& line) {
    if (const std::optional<Register> name = register_named(place)) {
      sets_.push_back({line, model::SetRegister{*name, value}});
    } else {
      sets_.push_back({line, model::Store{model::Store::Width::byte, address(place), value}});
    }
  }

  void read_assert(std::string_view place, const Expression* value, const Span& line) {
    const std::optional<Register> name = register_named(place);
    const Expression* found = name ? pool_.add({.kind = Expression::Kind::processor_register, .name = *name})
                                   : pool_.add({.kind = Expression::Kind::final_byte, .operands = {address(place)}});
    assertions_.push_back({line, model::Assert{.condition = pool_.binary(model::Operator::equal, found, value, line),
                                               .subject = std::string(place)}});
  }

  const program::Symbol& label(std::string_view name) {
    const program::Symbol* symbol =
        program_->find_label(name, LinkedProgram::Winner::first, span_of(file_, name), reading_.diagnostics);
    if (symbol == nullptr) throw BadLine();
    return *symbol;
  }

  std::int64_t symbol(std::string_view word, std::size_t depth) {
    const std::size_t bracket = word.find('[');
    if (bracket == std::string_view::npos) return label(word).value;
    if (!word.ends_with(']') || bracket == 0 || bracket + 2 == word.size() || depth == max_offset_depth) {
      fail(word, format("`{}` is not a symbol", word.substr(0, 40)),
           "an offset is written `name[NUMBER]`, without blanks");
    }
    const std::int64_t base = label(word.substr(0, bracket)).value;
    return model::apply(model::Operator::add, base,
                        number(word.substr(bracket + 1, word.size() - bracket - 2), depth + 1))
        .value();
  }

  std::int64_t number(std::string_view word, std::size_t depth = 0) {
    if (word.find_first_of("0123456789-$%") != 0) return symbol(word, depth);
    const bool is_negative = word.starts_with('-');
    const int base = word.starts_with("0x") ? 16 : word.starts_with("0b") ? 2 : 10;
    const std::optional<std::int64_t> value = parse_digits(word.substr(base != 10 ? 2 : is_negative ? 1 : 0), base);
    if (!value) fail(word, format("`{}` is not a number", word), "numbers are written -10, 0xff or 0b10");
    return is_negative ? -*value : *value;
  }

  const Expression* byte(std::string_view word) {
    const std::int64_t value = number(word);
    if (value < -0x80 || value > 0xFF) fail(word, format("`{}` is {}, which does not fit in a byte", word, value));
    return pool_.constant(model::low_byte_of(value), span_of(file_, word));
  }

  const Expression* address(std::string_view word) {
    const std::int64_t value = symbol(word, 0);
    if (value < 0 || value > 0xFFFF)
      fail(word, format("`{}` is {}, which is not an address", word, hex_and_decimal(value, 4)));
    return pool_.constant(value, span_of(file_, word));
  }

  const SourceFile& file_;
  Reading& reading_;
  model::ExpressionPool& pool_;
  LinkedProgram* program_ = nullptr;
  model::Block sets_;
  model::Block assertions_;
  const Expression* start_ = nullptr;
  const program::Symbol* start_label_ = nullptr;
  model::Bank start_bank_ = model::any_bank;
  Span start_line_;
};

}  // namespace

void read_procedure(const SourceFile& file, Reading& reading) {
  const Path path = file.path();
  model::Suite suite{"", file.path()};
  model::Test test{path.stem().string(), "", {&file}};
  if (reading.options.selection.selects("", test.id)) {
    if (!reading.options.names_only) ProcedureReader(file, reading).fill_in(test);
    suite.tests.push_back(std::move(test));
  } else {
    ++suite.left_out;
  }
  reading.plan.suites.push_back(std::move(suite));
}

}  // namespace test65::formats::text
