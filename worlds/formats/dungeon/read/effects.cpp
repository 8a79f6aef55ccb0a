// Conditions and effects: the part of a scenario that says what the abstraction does.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"

namespace clew::dungeon {
namespace {

void load_tracker_change(const Loader& loader, Field object, Effect& effect) {
  const auto position = loader.tracker_at(object.need("tracker"));
  const Field add = object.may("add");
  const Field set = object.may("set");
  if (!add == !set) return object.error("bad-effect", "an effect on a tracker needs either 'add' or 'set'");
  if (!position) return;
  effect.tracker = *position;
  const Tracker& tracker = loader.scenario.trackers[*position];
  if (set) {
    effect.kind = Effect::Kind::set_tracker;
    effect.amount = static_cast<int>(mark_of(tracker, set).value_or(0));
    return;
  }
  const int change = add.number(-kLargest * tracker.step, kLargest * tracker.step).value_or(0);
  effect.amount = change / tracker.step;
  if (change % tracker.step == 0) return;
  add.error("tracker-step", fmt::format("{} moves in steps of {}, so it cannot move by {}",
                                        in_quotes(tracker.id), tracker.step, change));
}

}  // namespace

std::optional<Requisite> Loader::requisite(Field condition) {
  const auto tracker = tracker_at(condition.need("tracker"));
  const Field at_least = condition.option("at_least");
  const Field at_most = condition.option("at_most");
  const Field is = condition.option("is");
  const Field bound = at_least ? at_least : at_most;
  if (condition && !bound && !is)
    condition.error("bad-condition", "a condition needs 'at_least', 'at_most' or 'is'");
  const int least = at_least.number(-kFarthestMark, kFarthestMark).value_or(-kFarthestMark);
  const int most = at_most.number(-kFarthestMark, kFarthestMark).value_or(kFarthestMark);
  if (!tracker) return std::nullopt;

  const Tracker& tested = scenario.trackers[*tracker];
  if (tested.is_positional && bound)
    bound.error("bad-condition", in_quotes(tested.id) + " has positions, not numbers", "name one with 'is'");
  const auto only = mark_of(tested, is);
  Requisite result{.tracker = *tracker, .source = condition->span};
  for (std::uint32_t mark = 0; mark < tested.marks.size(); ++mark) {
    const int number = tested.minimum + static_cast<int>(mark) * tested.step;
    if (number >= least && number <= most && only.value_or(mark) == mark) result.marks.push_back(mark);
  }
  size.add(result.marks.size() * sizeof(std::uint32_t), result.source);
  return result;
}

Requisites Loader::requisites(Field conditions) {
  Requisites all;
  for (const Field condition : conditions.objects()) {
    if (const auto one = requisite(condition)) add_requisite(all, *one);
  }
  return all;
}

void add_requisite(Requisites& all, const Requisite& another) {
  const auto same = std::ranges::find(all, another.tracker, &Requisite::tracker);
  if (same == all.end()) return all.push_back(another);
  std::erase_if(same->marks,
                [&](std::uint32_t mark) { return !std::ranges::binary_search(another.marks, mark); });
}

std::vector<Effect> Loader::effects(Field list) {
  std::vector<Effect> loaded;
  for (const Field object : list.objects()) {
    // In the order of Effect::Kind.
    const auto type = object.need("type").choice(
        {"party-damage", "party-heal", "dungeon-damage", "dungeon-heal", "removal", "spawn", "tracker"},
        "unknown-effect");
    if (!type) continue;
    Effect& effect = loaded.emplace_back(Effect{.kind = static_cast<Effect::Kind>(*type)});
    if (effect.kind == Effect::Kind::spawn) {
      if (const auto spawned = object.need("id").resolve(spawnable_ids)) effect = spawns[*spawned];
      effect.amount *= object.option("count").number(1).value_or(1);
    } else if (effect.kind == Effect::Kind::move_tracker) {
      load_tracker_change(*this, object, effect);
    } else {
      effect.amount = object.need("amount").number(0).value_or(0);
    }
    effect.only_if = requisites(object.option("if"));
    effect.source = object->span;
  }
  return loaded;
}

Passage Loader::passage(Field written) {
  if (!written.is(Node::Kind::object)) return {.text = written.prose_or_blank(), .source = written.span()};
  return {written.need("text").prose_or_blank(), effects(written.option("effects")), written->span};
}

}  // namespace clew::dungeon
