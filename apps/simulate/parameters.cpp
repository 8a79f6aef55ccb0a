#include "apps/simulate/variants.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "support/numbers.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::simulation {
namespace {

constexpr std::string_view kWeightPrefix = "weight:";
constexpr std::string_view kStartPrefix = "start:";
constexpr std::string_view kMaxMoves = "max-moves";
constexpr std::uint64_t kPartsOfOne = 1000;
constexpr std::uint64_t kMostWeight = 10'000;
constexpr std::size_t kMostNamesInAHint = 8;

/// A likely spelling of `word` among the `name` of each item, or else some of those.
template <class Items, class Name>
std::string hint_among(const std::string& word, const Items& items, Name name, std::string_view kind) {
  std::vector<std::string_view> names;
  std::vector<std::string> quoted;
  for (const auto& item : items) {
    names.emplace_back(item.*name);
    if (quoted.empty() || quoted.back() != in_quotes(item.*name)) quoted.push_back(in_quotes(item.*name));
  }
  if (std::string hint = did_you_mean(word, names); !hint.empty() || names.empty()) return hint;
  return fmt::format("its {} are {}", kind, some_of(quoted, kMostNamesInAHint));
}

std::uint32_t max_moves_of(const std::string& value) {
  const std::uint64_t moves = whole_number_in(value).value_or(0);
  if (moves > 0 && moves <= UINT32_MAX) return static_cast<std::uint32_t>(moves);
  throw BadParameter{fmt::format("{} must be a whole number from 1 to {}, not {}", kMaxMoves,
                                 with_commas(UINT32_MAX), in_quotes(value))};
}

/// In thousandths.
std::uint64_t weight_of(const std::string& value) {
  double weight = -1;
  const bool is_all_read =
      std::from_chars(value.data(), value.data() + value.size(), weight).ptr == value.data() + value.size();
  const double parts = weight * kPartsOfOne;
  if (is_all_read && parts >= 0 && parts <= kMostWeight * kPartsOfOne &&
      std::abs(parts - std::round(parts)) <= parts * 1e-12)
    return static_cast<std::uint64_t>(std::round(parts));
  throw BadParameter{fmt::format("a weight is a number from 0 to {} with at most three decimals, not {}",
                                 with_commas(kMostWeight), in_quotes(value))};
}

void set_start(const Setting& setting, World& world) {
  const auto variable = std::ranges::find(world.variables, setting.name, &Variable::id);
  if (variable == world.variables.end()) {
    throw BadParameter{fmt::format("this world has no variable {}", in_quotes(setting.name)),
                       hint_among(setting.name, world.variables, &Variable::id, "variables")};
  }
  const Domain& domain = world.domains[variable->domain];
  const auto value = std::ranges::find(domain, setting.value, &DomainValue::id);
  if (value == domain.end()) {
    throw BadParameter{fmt::format("{} has no value {}", in_quotes(setting.name), in_quotes(setting.value)),
                       hint_among(setting.value, domain, &DomainValue::id, "values")};
  }
  world.start[static_cast<VariableId>(variable - world.variables.begin())] =
      static_cast<Value>(value - domain.begin());
}

void set_weights(const std::vector<Setting>& settings, World& world) {
  IdVector<ActionId, std::uint64_t> parts;
  for (const Action& action : world.actions) parts.push_back(action.weight * kPartsOfOne);
  for (const Setting& setting : settings) {
    const std::uint64_t weight = weight_of(setting.value);
    bool has_matched = false;
    for (const ActionId id : world.actions.ids()) {
      Action& action = world.actions[id];
      if (action.label != setting.name && fnmatch(setting.name.c_str(), action.label.c_str(), 0) != 0)
        continue;
      has_matched = true;
      parts[id] = weight;
      action.weight_from.reset();
    }
    if (has_matched) continue;
    throw BadParameter{fmt::format("no action of this world matches {}", in_quotes(setting.name)),
                       hint_among(setting.name, world.actions, &Action::label, "actions")};
  }
  // A world's weights are whole numbers, so a fraction scales them all. One that is a variable cannot be.
  const std::uint64_t unit = std::accumulate(parts.begin(), parts.end(), kPartsOfOne,
                                             [](std::uint64_t a, std::uint64_t b) { return std::gcd(a, b); });
  for (const ActionId id : world.actions.ids()) {
    Action& action = world.actions[id];
    if (unit != kPartsOfOne && (action.weight_from || parts[id] / unit > UINT32_MAX)) {
      throw BadParameter{"in this world a weight must be a whole number",
                         fmt::format("the weight of {} cannot be scaled to match", in_quotes(action.label))};
    }
    action.weight = static_cast<std::uint32_t>(parts[id] / unit);
  }
}

}  // namespace

Changes changes_of(const std::vector<Setting>& settings, const World& world, std::uint32_t max_moves) {
  Changes changes{.max_moves = max_moves};
  for (const auto& [name, value] : settings) {
    if (name == kMaxMoves) {
      changes.max_moves = max_moves_of(value);
    } else if (name.starts_with(kWeightPrefix)) {
      changes.weights.push_back({name.substr(kWeightPrefix.size()), value});
    } else if (name.starts_with(kStartPrefix)) {
      changes.starts.push_back({name.substr(kStartPrefix.size()), value});
    } else if (format_of(world).takes.settings) {
      changes.of_reader.push_back({name, value});
    } else if (std::ranges::count(world.variables, name, &Variable::id) > 0) {
      changes.starts.push_back({name, value});
    } else {
      throw BadParameter{fmt::format("this world has no parameter {}", in_quotes(name)),
                         fmt::format("name weight:PATTERN, max-moves, or a variable to start otherwise; {}",
                                     hint_among(name, world.variables, &Variable::id, "variables"))};
    }
  }
  return changes;
}

void apply_changes(const Changes& changes, World& world) {
  for (const Setting& start : changes.starts) set_start(start, world);
  set_weights(changes.weights, world);
}

}  // namespace clew::simulation
