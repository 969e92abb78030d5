#include "formats/suite/lowering.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "formats/suite/lexer.h"
#include "formats/suite/paths.h"
#include "formats/suite/statement_lowering.h"

namespace test65::formats::suite {
namespace {

using syntax::Item;
using syntax::Node;

constexpr std::uint64_t default_cycle_limit = 1'000'000'000;

/// These give the first statement that calls a C function, or null.
const Node* first_c_call(const Node* statements) {
  for (const Node* statement = statements; statement != nullptr; statement = statement->next) {
    if (statement->kind != Node::Kind::call) continue;
    if (statement->builtin == syntax::Builtin::call) return statement;
    if (statement->builtin != syntax::Builtin::forall) continue;
    if (const Node* inner = first_c_call(statement->first->first)) return inner;
  }
  return nullptr;
}

const Node* first_c_call(const syntax::Suite& suite) {
  for (const Item& item : suite.items) {
    if (const Node* call = first_c_call(item.statements)) return call;
  }
  return nullptr;
}

/// Symbol files that are read when a name is first needed. Each adds to those before it.
struct SymbolChain {
  const Node* file = nullptr;
  SymbolChain* earlier = nullptr;
  bool is_read = false;
  /// Null if one of the files could not be read.
  std::shared_ptr<const program::Symbols> symbols{};
};

class FileLowering {
 public:
  FileLowering(const syntax::File& file, Reading& reading)
      : file_(file), reading_(reading), state_{{std::nullopt, reading}} {}

  void run() {
    for (const syntax::Suite& suite : file_.suites) lower_suite(suite);
  }

 private:
  /// A `load`, `rom` or `ultimate` that no test has needed yet, with the symbols that stood above it.
  struct Pending {
    const Item* item;
    SymbolChain* symbols;
  };

  struct LoweredSetup {
    std::shared_ptr<const model::Block> block;
    Needs needs;
  };

  /// What applies to the tests below the current item.
  struct SuiteState {
    ProgramLoader loader;
    std::vector<Pending> pending{};
    std::shared_ptr<const model::MachineSetup> shared_machine{};
    const Item* setup = nullptr;
    std::optional<LoweredSetup> lowered_setup{};
    Definitions definitions{};
    Checks checks_of_machine{};
    const Node* c_call = nullptr;
    /// Without a `load`, the image is the one that a debug file names.
    bool wants_image = false;
    bool has_own_symbols = false;
    bool is_damaged = false;
  };

  void lower_suite(const syntax::Suite& written) {
    model::Suite suite{.name = written.name, .path = file_.source->path(), .can_share_state = true};
    suite.tests.reserve(written.items.size());
    state_ = {.loader = {written.system, reading_},
              .c_call = first_c_call(written),
              .wants_image = std::ranges::count(written.items, Item::Kind::load, &Item::kind) == 0,
              .is_damaged = written.is_damaged};
    const Item* first_running = nullptr;
    for (const Item& item : written.items) {
      if (item.kind == Item::Kind::test) {
        if (add_test(item, suite) && first_running == nullptr) first_running = &item;
      } else if (item.kind == Item::Kind::setup) {
        if (state_.setup == nullptr && first_running != nullptr) warn_above_setup(*first_running);
        state_.setup = &item;
        state_.lowered_setup.reset();
      } else if (item.kind == Item::Kind::symbols) {
        symbols_ = &chains_.emplace_back(
            SymbolChain{item.head, std::exchange(state_.has_own_symbols, true) ? symbols_ : nullptr});
        forget_what_was_lowered();
      } else if (item.kind == Item::Kind::define) {
        state_.definitions.emplace(item.head->text, Definition{item.head});
      } else {
        state_.pending.push_back({&item, symbols_});
        forget_what_was_lowered();
      }
    }
    reading_.plan.suites.push_back(std::move(suite));
  }

  void forget_what_was_lowered() {
    state_.lowered_setup.reset();
    state_.shared_machine.reset();
    for (auto& [name, definition] : state_.definitions) definition.lowered.reset();
  }

  void warn_above_setup(const Item& test) {
    reading_.diagnostics.add({Trouble::warning, test.head->operand(0).span, "this test is above its suite's `setup`",
                              "runs without it", "`setup` applies to the tests below it"});
  }

  /// True if the test will run.
  bool add_test(const Item& item, model::Suite& suite) {
    const Node& head = *item.head;
    const Node* description = head.first->next;
    model::Test test{.id = unescape(head.operand(0).text),
                     .description = description != nullptr && description->kind == Node::Kind::string
                                        ? unescape(description->text)
                                        : "",
                     .span = head.operand(0).span,
                     .skip = head.option_or("skip", false),
                     .trace = head.option_or("trace", false)};
    const Node* tags = head.option("tags");
    const model::Selection& selection = reading_.options.selection;
    if (!selection.selects("", test.id, split_list(tags != nullptr ? unescape(tags->text) : "", ','))) {
      ++suite.left_out;
      if (!selection.tags.empty() || !selection.excluded_tags.empty()) ++namesakes_left_out_[{suite.name, test.id}];
      return false;
    }
    // Only tags can select some tests of one name and not others.
    if (!namesakes_left_out_.empty()) test.ordinal += namesakes_left_out_[{suite.name, test.id}];
    const bool runs = !test.skip && !reading_.options.names_only;
    if (runs) fill_in(item, test);
    suite.tests.push_back(std::move(test));
    return runs;
  }

  void fill_in(const Item& item, model::Test& test) {
    const Node* timeout = item.head->option("timeout");
    const auto limit = timeout != nullptr ? static_cast<std::uint64_t>(timeout->number) : default_cycle_limit;
    if (limit != 0) test.cycle_limit = limit;
    test.symbols = read_symbols(symbols_);
    for (const Pending& pending : std::exchange(state_.pending, {})) apply(pending);
    if (state_.wants_image && test.symbols) load_named_image(*test.symbols);
    test.machine = machine_for(*item.head, test.symbols);
    if (!state_.lowered_setup) {
      LoweredSetup& setup = state_.lowered_setup.emplace();
      if (state_.c_call != nullptr && test.symbols) {
        const Span& where = state_.c_call->span;
        reporting_at(where, [&] { setup.needs.watches = state_.loader.c_start_up(*test.symbols, where); });
      }
      if (state_.setup != nullptr)
        setup.block = std::make_shared<model::Block>(
            StatementLowering(context_with(symbols_), setup.needs).block(state_.setup->statements));
    }
    test.setup = state_.lowered_setup->block;
    Needs needs = state_.lowered_setup->needs;
    test.body = StatementLowering(context_with(symbols_), needs).block(item.statements);
    test.watches = std::move(needs.watches);
  }

  std::shared_ptr<const model::MachineSetup> machine_for(const Node& head,
                                                         const std::shared_ptr<const program::Symbols>& symbols) {
    Checks checks;
    try {
      if (const Node* names = head.option("checks")) checks = parse_checks(names->text);
    } catch (Diagnostic& unknown) {
      unknown.span = head.option("checks")->span;
      reading_.diagnostics.add(std::move(unknown));
    }
    if (std::exchange(state_.checks_of_machine, checks) != checks || !state_.shared_machine) {
      state_.shared_machine =
          reading_.machine_with_checks(state_.loader.target().machine, symbols ? *symbols : *no_symbols_, checks);
    }
    return state_.shared_machine;
  }

  Context context_with(SymbolChain* chain) {
    return {state_.is_damaged ? nullptr : read_symbols(chain).get(), state_.loader.target(), state_.definitions,
            reading_};
  }

  template <typename Act>
  void reporting_at(const Span& where, Act act) {
    try {
      act();
    } catch (const FileError& error) {
      reading_.diagnostics.add({.span = where, .message = error.what()});
    }
  }

  /// Calls `use` with the path of the file that a string names, and reports a FileError at that string.
  template <typename Use>
  void with_file(const Node& name, Use use) {
    reporting_at(name.span, [&] { use(find_named_file(unescape(name.text), file_.source->path())); });
  }

  std::shared_ptr<const program::Symbols> read_symbols(SymbolChain* last) {
    if (last == nullptr) return no_symbols_;
    std::vector<SymbolChain*> unread;
    for (SymbolChain* chain = last; chain != nullptr && !chain->is_read; chain = chain->earlier)
      unread.push_back(chain);
    for (; !unread.empty(); unread.pop_back()) {
      SymbolChain& chain = *unread.back();
      chain.is_read = true;
      with_file(chain.file->operand(0), [&](const Path& path) {
        auto file = reading_.files.symbols(path);
        const auto& earlier = chain.earlier != nullptr ? chain.earlier->symbols : no_symbols_;
        if (!earlier) return;
        auto symbols = std::make_shared<program::Symbols>(*earlier);
        symbols->add(std::move(file));
        chain.symbols = std::move(symbols);
      });
    }
    return last->symbols;
  }

  void apply(const Pending& pending) {
    const Node& head = *pending.item->head;
    switch (pending.item->kind) {
      case Item::Kind::load: add_load(head, pending.symbols); break;
      case Item::Kind::rom: add_rom(head); break;
      default: reading_.diagnostics.add(needs_backend(head, true));
    }
  }

  void add_load(const Node& head, SymbolChain* symbols) {
    program::LoadOptions options;
    if (const Node* strips = head.option("strip_header")) options.prg.strip_header = strips->number != 0;
    if (const Node* name = head.option("format")) options.format = unescape(name->text);
    Needs none;
    if (const Node* address = head.option("address"))
      options.prg.address = ValueLowering(context_with(symbols), none).constant(*address).value_or(0);
    with_file(head.operand(0), [&](const Path& path) { state_.loader.load(path, options, head.operand(0).span); });
  }

  void load_named_image(const program::Symbols& symbols) {
    const auto has_segments = [](const auto& file) { return !file->data().segments.empty(); };
    const auto debug_file = std::ranges::find_if(symbols.files(), has_segments);
    if (debug_file == symbols.files().end()) return;
    state_.wants_image = false;
    const Span& where = symbols_->file->operand(0).span;
    reporting_at(where, [&] { state_.loader.load_image_of(**debug_file, where); });
  }

  void add_rom(const Node& head) {
    if (state_.loader.target().machine.system != model::System::c64 && !state_.is_damaged) {
      reading_.diagnostics.add(
          {.span = head.span, .message = "`rom` needs the `c64` system", .help = "start the suite with `system(c64)`"});
      return;
    }
    with_file(head.operand(1), [&](const Path& path) { state_.loader.load_rom(head.operand(0), path); });
  }

  const syntax::File& file_;
  Reading& reading_;
  /// By suite and id.
  std::map<std::pair<std::string, std::string>, std::size_t> namesakes_left_out_;
  SuiteState state_;
  std::deque<SymbolChain> chains_;
  /// A suite uses those of the one before it, until it has its own.
  SymbolChain* symbols_ = nullptr;
  std::shared_ptr<const program::Symbols> no_symbols_ = std::make_shared<program::Symbols>();
};

}  // namespace

void lower(const syntax::File& file, Reading& reading) { FileLowering(file, reading).run(); }

}  // namespace test65::formats::suite
