#include "formats/json/config.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::json {
namespace {

using model::AddressRange;
using model::Violation;
using Ranges = std::vector<AddressRange>;

constexpr std::uint32_t address_count = 0x10000;
constexpr AddressRange stack_range = {stack_page, 2 * stack_page};

constexpr std::uint64_t ntsc_frame_cycles = 29'784;
constexpr std::uint64_t disabled_limit = 2'147'483'647;

/// In the order of model::Violation.
constexpr auto feature_names = names("WRITE_TO_READONLY_MEMORY", "ACCESS_TO_OUT_OF_SEGMENT",
                                     "READ_FROM_UNINITIALIZED_MEMORY", "ACCESS_TO_UNAUTHORIZED_MEMORY");

AddressRange clipped(std::int64_t begin, std::int64_t size) {
  const auto clip = [](std::int64_t address) {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(address, address_count));
  };
  return {clip(begin), clip(begin + clip(size))};
}

/// An area has one of three forms.
const Node& area_object(const Node& node, Scope& scope) {
  const Node& area = scope.object(node, names("start", "size", "name", "detect"));
  if (area.find("name") != nullptr) return scope.object(area, names("name"));
  return area.find("detect") != nullptr ? scope.object(area, names("detect")) : area;
}

std::uint32_t segment_named(const Node& name, Scope& scope, const program::SymbolFile& file) {
  const std::vector<program::Segment>& segments = file.data().segments;
  const std::string_view wanted = scope.string(name);
  const auto found = std::ranges::find(segments, wanted, &program::Segment::name);
  if (found != segments.end()) return static_cast<std::uint32_t>(found - segments.begin());
  std::vector<std::string_view> known;
  known.reserve(segments.size());
  for (const program::Segment& segment : segments) known.emplace_back(segment.name);
  scope.fail(name, format("`{}` has no segment named `{}`", file.path().string(), wanted), suggest(wanted, known));
}

AddressRange range_of(const Node& area, ValueReader& values) {
  const std::uint16_t start = values.address(values.scope.required(area, "start"));
  return clipped(start, values.scope.number(values.scope.required(area, "size"), 0, INT64_MAX, "a size"));
}

Ranges ignored_ranges(const Node* list, ValueReader& values) {
  Ranges ranges = {stack_range};
  if (list == nullptr) {
    if (values.is_nes()) ranges.push_back(model::nes_ports);
    return ranges;
  }
  for (const Node& element : values.scope.array(*list)) {
    const Node& area = area_object(element, values.scope);
    if (const Node* detect = area.find("detect")) {
      values.scope.boolean(*detect);
    } else if (area.find("name") == nullptr) {
      ranges.push_back(range_of(area, values));
    }
  }
  return ranges;
}

Ranges authorized_ranges(const Node* list, ValueReader& values, const program::SymbolFile& file) {
  Ranges ranges;
  if (list == nullptr) return ranges;
  for (const Node& element : values.scope.array(*list)) {
    const Node& area = area_object(element, values.scope);
    if (const Node* name = area.find("name")) {
      const program::Segment& segment = file.data().segments[segment_named(*name, values.scope, file)];
      ranges.push_back(clipped(segment.start, segment.size));
    } else if (const Node* detect = area.find("detect"); detect == nullptr) {
      ranges.push_back(range_of(area, values));
    } else if (values.scope.boolean(*detect)) {
      std::ranges::copy(ignored_ranges(nullptr, values), std::back_inserter(ranges));
    }
  }
  return ranges;
}

}  // namespace

void Config::patch(const Node& node, Scope& scope) {
  const auto is_null = [&](const Node& value) { return scope.resolve(value).kind == Node::Kind::null; };
  const auto patch_one = [&](const Node*& setting, const Node* value) {
    if (value != nullptr) setting = is_null(*value) ? nullptr : value;
  };
  if (is_null(node)) {
    *this = {};
    return;
  }
  const Node& object = scope.object(node, names("debugFile", "maxCycleCount", "testMemoryAccess"));
  patch_one(debug_file, object.find("debugFile"));
  patch_one(cycle_limit, object.find("maxCycleCount"));
  const Node* access = object.find("testMemoryAccess");
  if (access != nullptr && is_null(*access)) {
    features = ignored = authorized = nullptr;
  } else if (access != nullptr) {
    const Node& lists = scope.object(*access, names("feature", "ignoreList", "authorizedList"));
    patch_one(features, lists.find("feature"));
    patch_one(ignored, lists.find("ignoreList"));
    patch_one(authorized, lists.find("authorizedList"));
  }
}

std::optional<std::uint64_t> Config::read_cycle_limit(Scope& scope) const {
  if (cycle_limit == nullptr) return std::nullopt;
  if (const std::string_view text = scope.resolve(*cycle_limit).text; !text.empty() && is_name_start(text[0])) {
    return scope.choice(*cycle_limit, names("NES_NTSC_VSYNC", "DISABLE")) == 0 ? ntsc_frame_cycles : disabled_limit;
  }
  return scope.number(*cycle_limit, 1, INT64_MAX, "a cycle limit, which is at least 1");
}

std::set<std::uint32_t> Config::hidden_segments(Scope& scope, const program::SymbolFile& file) const {
  std::set<std::uint32_t> hidden;
  if (ignored == nullptr) return hidden;
  for (const Node& element : scope.array(*ignored)) {
    const Node* name = area_object(element, scope).find("name");
    if (name == nullptr) continue;
    if (const std::uint32_t id = segment_named(*name, scope, file); file.data().segments[id].read_only)
      hidden.insert(id);
  }
  return hidden;
}

void Config::add_checks(ValueReader& values, const program::SymbolFile& file, const LoadedProgram& loaded,
                        model::Rules& rules) const {
  const Ranges exempt = ignored_ranges(ignored, values);
  const std::array wrong_places = {model::without(rules.read_only, exempt),
                                   model::without(model::everything_but(loaded.segments), exempt),
                                   model::everything_but(model::ranges_of(loaded.machine.loads)),
                                   model::everything_but(authorized_ranges(authorized, values, file))};
  rules.checks_uninitialized_fetches = true;
  const auto turn_on = [&](std::size_t kind) { rules.checked[kind] = wrong_places[kind]; };
  if (features == nullptr) {
    turn_on(static_cast<std::size_t>(Violation::read_only));
    turn_on(static_cast<std::size_t>(Violation::outside_segments));
    return;
  }
  for (const Node& feature : values.scope.array(*features)) turn_on(values.scope.choice(feature, feature_names));
}

}  // namespace test65::formats::json
