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

struct RomChip {
  std::string_view name;
  std::uint16_t address;
  std::size_t size;
};
constexpr auto c64_roms = std::to_array<RomChip>(
    {{"basic", 0xA000, 0x2000}, {"kernal", 0xE000, 0x2000}, {"chargen", 0xD000, 0x1000}, {"char", 0xD000, 0x1000}});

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
  FileLowering(const syntax::File& file, Reading& reading) : file_(file), reading_(reading) {}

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
    model::MachineSetup machine;
    std::vector<Pending> pending{};
    std::shared_ptr<const model::MachineSetup> shared_machine{};
    const Item* setup = nullptr;
    std::optional<LoweredSetup> lowered_setup{};
    Definitions definitions{};
    Checks checks_of_machine{};
    bool has_own_symbols = false;
    bool is_damaged = false;
  };

  void lower_suite(const syntax::Suite& written) {
    model::Suite suite{.name = written.name, .path = file_.source->path(), .can_share_state = true};
    suite.tests.reserve(written.items.size());
    state_ = {.machine = {written.system}, .is_damaged = written.is_damaged};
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
        state_.lowered_setup.reset();
        state_.shared_machine.reset();
        for (auto& [name, definition] : state_.definitions) definition.lowered.reset();
      } else if (item.kind == Item::Kind::define) {
        state_.definitions.emplace(item.head->text, Definition{item.head});
      } else {
        state_.pending.push_back({&item, symbols_});
        state_.shared_machine.reset();
      }
    }
    reading_.plan.suites.push_back(std::move(suite));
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
    if (!reading_.options.selection.selects("", test.id,
                                            split_list(tags != nullptr ? unescape(tags->text) : "", ','))) {
      ++suite.left_out;
      return false;
    }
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
    test.machine = machine_for(*item.head, test.symbols);
    if (!state_.lowered_setup) {
      LoweredSetup& setup = state_.lowered_setup.emplace();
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
      state_.shared_machine = reading_.machine_with_checks(state_.machine, symbols ? *symbols : *no_symbols_, checks);
    }
    return state_.shared_machine;
  }

  Context context_with(SymbolChain* chain) {
    return {state_.is_damaged ? nullptr : read_symbols(chain).get(), state_.definitions, reading_};
  }

  /// Calls `use` with the path of the file that a string names, and reports a FileError at that string.
  template <typename Use>
  void with_file(const Node& name, Use use) {
    try {
      use(find_named_file(unescape(name.text), file_.source->path()));
    } catch (const FileError& error) {
      reading_.diagnostics.add({.span = name.span, .message = error.what()});
    }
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
    program::PrgOptions options;
    if (const Node* strips = head.option("strip_header")) options.strip_header = strips->number != 0;
    Needs none;
    if (const Node* address = head.option("address"))
      options.address = ValueLowering(context_with(symbols), none).constant(*address).value_or(0);
    with_file(head.operand(0), [&](const Path& path) {
      program::Image image = program::read_prg(path.string(), *reading_.files.bytes(path), options);
      if (state_.machine.system == model::System::c64) warn_if_hidden(image, head);
      state_.machine.loads.push_back(reading_.machines.share(std::move(image)));
    });
  }

  void warn_if_hidden(const program::Image& image, const Node& head) {
    const auto* chip = std::ranges::find_if(c64_roms, [&](const RomChip& rom) {
      return image.address < rom.address + rom.size && image.end() > rom.address;
    });
    if (chip == c64_roms.end()) return;
    reading_.diagnostics.add(
        {Trouble::warning, head.operand(0).span,
         format("part of `{}` is hidden by the ROM or I/O at {}", image.path, hex_address(chip->address)),
         format("loads into RAM at {}-{}", hex_address(image.address),
                hex_address(static_cast<std::int64_t>(image.end()) - 1)),
         "the program or the test must bank it in through $01"});
  }

  void add_rom(const Node& head) {
    const Node& name = head.operand(0);
    const auto* chip = std::ranges::find(c64_roms, to_lower(name.text), &RomChip::name);
    if (chip == c64_roms.end()) {
      reading_.diagnostics.add({.span = name.span,
                                .message = format("there is no ROM named `{}`", name.text),
                                .help = "the ROMs are `basic`, `kernal` and `chargen`"});
    } else if (state_.machine.system != model::System::c64 && !state_.is_damaged) {
      reading_.diagnostics.add(
          {.span = head.span, .message = "`rom` needs the `c64` system", .help = "start the suite with `system(c64)`"});
    } else {
      with_file(head.operand(1), [&](const Path& path) {
        const auto bytes = reading_.files.bytes(path);
        if (bytes->size() > chip->size) {
          throw FileError(format("`{}` has {}, but the {} ROM holds {}", path.string(), counted(bytes->size(), "byte"),
                                 chip->name, with_commas(chip->size)));
        }
        state_.machine.roms.push_back(
            reading_.machines.share(program::place_image(path.string(), chip->address, *bytes)));
      });
    }
  }

  const syntax::File& file_;
  Reading& reading_;
  SuiteState state_;
  std::deque<SymbolChain> chains_;
  /// A suite uses those of the one before it, until it has its own.
  SymbolChain* symbols_ = nullptr;
  std::shared_ptr<const program::Symbols> no_symbols_ = std::make_shared<program::Symbols>();
};

}  // namespace

void lower(const syntax::File& file, Reading& reading) { FileLowering(file, reading).run(); }

}  // namespace test65::formats::suite
