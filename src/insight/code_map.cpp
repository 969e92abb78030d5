#include "insight/code_map.h"

#include <algorithm>

#include "insight/processor.h"
#include "insight/routines.h"

namespace test65::insight {
namespace {

using program::LineRange;

class Mapper {
 public:
  Mapper(const model::MachineSetup& setup, const program::Symbols& symbols, const Measurements& ran,
         cpu::Variant variant)
      : setup_(setup), ran_(ran), parts_(find_parts(setup, symbols, ran)), map_{variant} {
    for (const auto& [place, tally] : ran.instructions) ran_locations_.insert(location_of(setup, place));
    for (const Part& part : parts_) fits_.push_back(fit_of(part));
  }

  CodeMap run() {
    std::vector<Addresses> ran_in_part(parts_.size());
    for (const auto& [place, tally] : ran_.instructions) {
      const auto [part, address] = locate(place);
      ran_in_part[part].insert(address);
    }
    for (std::size_t part = 0; part < parts_.size(); ++part) add_part(part, ran_in_part[part]);
    for (const auto& [place, tally] : ran_.instructions) {
      map_.instructions[map_.by_place[place] = indexes_.at(locate(place))].tally.add(tally);
    }
    for (const auto& [places, tally] : ran_.calls) add_callee(places.second);
    return std::move(map_);
  }

 private:
  using PartAddress = std::pair<std::size_t, std::uint16_t>;

  struct SourcePath {
    std::string path;
    bool is_on_disk = false;
  };

  /// Overlays share addresses, and only where instructions began can tell which of them ran.
  std::int64_t fit_of(const Part& part) const {
    if (part.file == nullptr) return 0;
    const auto first = ran_locations_.lower_bound(part.location);
    if (first == ran_locations_.end() || !part.holds_location(*first)) return 0;
    const Addresses code = find_code(part, map_.variant, {});
    std::int64_t fit = 0;
    for (auto at = first; at != ran_locations_.end() && part.holds_location(*at); ++at)
      fit += code.contains(static_cast<std::uint16_t>(*at - part.location + part.address)) ? 1 : -1;
    return fit;
  }

  PartAddress locate(CodePlace place) const {
    const Location location = location_of(setup_, place);
    const auto rank = [&](std::size_t part) {
      return std::tuple(parts_[part].file != nullptr && parts_[part].is_resident && fits_[part] > 0, fits_[part],
                        parts_[part].is_resident);
    };
    std::optional<std::size_t> best;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      if (parts_[part].holds_location(location) && (!best || rank(part) > rank(*best))) best = part;
    }
    if (!best) return {parts_.size() - 1, place.address};
    return {*best, static_cast<std::uint16_t>(location - parts_[*best].location + parts_[*best].address)};
  }

  const SourcePath& source_of(const PartLine& line) {
    const auto [known, is_new] = sources_.try_emplace({line.file, line.range->source});
    if (is_new) {
      const SourceFile& source = line.file->source_text(line.range->source);
      known->second = {source.path(),
                       line.file->find_source(line.file->data().sources[line.range->source].name).has_value()};
      if (known->second.is_on_disk) map_.sources.emplace(source.path(), source.text());
    }
    return known->second;
  }

  void add_lines(std::size_t index) {
    std::vector<PartLine> lines = parts_[index].lines;
    std::ranges::stable_sort(lines, {}, [&](const PartLine& line) {
      return std::tuple(!source_of(line).is_on_disk, -static_cast<int>(line.range->kind), line.range->size);
    });
    for (const PartLine& line : lines) {
      const LineRange& range = *line.range;
      const auto start = static_cast<std::uint16_t>(range.address);
      const model::CodeLine added{source_of(line).path, range.line,
                                  range.kind == LineRange::Kind::macro_body ? std::optional(start) : std::nullopt};
      const auto is_same = [&](const model::CodeLine& known) {
        return known.number == added.number && known.path == added.path;
      };
      for (auto at = indexes_.lower_bound({index, start});
           at != indexes_.end() && at->first.second - range.address < range.size; ++at) {
        std::vector<model::CodeLine>& known = map_.instructions[at->second].lines;
        if (std::ranges::none_of(known, is_same)) known.push_back(added);
      }
    }
  }

  void add_part(std::size_t index, const Addresses& ran) {
    const Part& part = parts_[index];
    map_.parts.push_back(part.name);
    const Routines routines = find_routines(part, map_.variant, find_code(part, map_.variant, ran));
    std::map<std::uint16_t, std::size_t> routine_at;
    for (const auto& [address, name] : routines.names) {
      routine_at[address] = map_.routines.size();
      map_.routines.push_back({name, index, address});
    }
    for (const auto& [address, entry] : routines.entries) {
      const auto bytes = part.encoded_at(address).bytes;
      const unsigned length = part.holds(address) ? cpu::opcode_table(map_.variant)[bytes[0]].length() : 0;
      const CodePlace place = part.place_of(setup_, address);
      indexes_[{index, address}] = map_.instructions.size();
      if (part.is_resident || !map_.by_place.contains(place)) map_.by_place[place] = map_.instructions.size();
      map_.instructions.push_back(
          {place, index, routine_at.at(entry), static_cast<std::uint8_t>(length), bytes, part.is_resident});
    }
    add_lines(index);
  }

  void add_callee(CodePlace place) {
    const auto [part, address] = locate(place);
    if (const auto found = indexes_.find({part, address}); found != indexes_.end()) {
      map_.by_place[place] = found->second;
    } else if (map_.empty_routines.emplace(place, map_.routines.size()).second) {
      map_.routines.push_back({name_at(parts_[part], address), part, address});
    }
  }

  const model::MachineSetup& setup_;
  const Measurements& ran_;
  std::vector<Part> parts_;
  CodeMap map_;
  std::set<Location> ran_locations_;
  std::vector<std::int64_t> fits_;
  std::map<PartAddress, std::size_t> indexes_;
  std::map<std::pair<const program::SymbolFile*, std::uint32_t>, SourcePath> sources_;
};

}  // namespace

const MappedInstruction* CodeMap::at(CodePlace place) const {
  const auto found = by_place.find(place);
  return found == by_place.end() ? nullptr : &instructions[found->second];
}

CodeMap map_code(const model::MachineSetup& setup, const program::Symbols& symbols, const Measurements& ran,
                 std::optional<cpu::Variant> variant) {
  return Mapper(setup, symbols, ran, variant.value_or(processor_of(setup.system))).run();
}

}  // namespace test65::insight
