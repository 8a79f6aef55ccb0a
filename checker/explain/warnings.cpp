#include "checker/explain/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/explain/needs.hpp"
#include "engine/analysis/possible_values.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

/// The warning's code, and what it says of the feature.
std::pair<std::string, std::string> wording_for(const World& world, FeatureId id) {
  if (const OwnCheck* check = own_check_of(world, id))
    return {check->warning_code(), "can never be " + check->participle};
  switch (world.features[id].kind) {
    case Feature::Kind::room: return {"unreachable-room", "can never be reached"};
    case Feature::Kind::thing: return {"unreachable-thing", "is never within reach"};
    case Feature::Kind::exit: return {"dead-exit", "can never be taken"};
    case Feature::Kind::verb: return {"dead-verb", "can never fire"};
    default: return {"dead-event", "can never fire"};
  }
}

std::string reason_for(const World& world, const Feature& feature, const Needs& needs) {
  if (feature.kind == Feature::Kind::room) return "";
  if (feature.ways.empty()) return feature.why_wayless;
  if (feature.ways.size() > 1 && !feature.why_no_way_holds.empty()) return feature.why_no_way_holds;
  const Condition& way = feature.ways.front();
  const std::vector<Test> unmet = needs.unmet(way);
  if (!unmet.empty()) return fmt::format("it needs that {}, which is never so", phrase(world, unmet.front()));
  return fmt::format("it needs that {}, {} while the game goes on", phrase(world, way),
                     way.size() > 1 ? "and these are never so together" : "which is never so");
}

}  // namespace

const OwnCheck* own_check_of(const World& world, FeatureId feature) {
  const auto check = std::ranges::find_if(
      world.own_checks, [&](const OwnCheck& one) { return std::ranges::count(one.features, feature) > 0; });
  return check != world.own_checks.end() ? &*check : nullptr;
}

FeaturesMet features_within(const World& world, const ValueSets& possible) {
  FeaturesMet met;
  for (const Feature& feature : world.features) {
    met.push_back(
        std::ranges::any_of(feature.ways, [&](const Condition& way) { return may_hold(way, possible); }));
  }
  return met;
}

void warn_of_unmet(const World& world, const FeaturesMet& met, Diagnostics& diagnostics) {
  if (std::find(met.begin(), met.end(), false) == met.end()) return;
  const Needs needs(world, possible_values(world));
  for (const FeatureId id : world.features.ids()) {
    const Feature& feature = world.features[id];
    if (met[id] || feature.kind == Feature::Kind::stall) continue;
    const auto [code, predicate] = wording_for(world, id);
    const bool follows = std::ranges::any_of(feature.needs, [&](FeatureId need) { return !met[need]; });
    diagnostics.push_back({Severity::warning, code, fmt::format("{} {}", feature.description, predicate),
                           world.locate(feature.source), reason_for(world, feature, needs), follows});
  }
}

std::vector<std::string> rooms_unmet(const World& world, const FeaturesMet& met) {
  std::vector<std::string> rooms;
  for (const FeatureId id : world.features.ids()) {
    if (!met[id] && world.features[id].kind == Feature::Kind::room) rooms.push_back(world.features[id].id);
  }
  std::ranges::sort(rooms);
  return rooms;
}

}  // namespace clew
