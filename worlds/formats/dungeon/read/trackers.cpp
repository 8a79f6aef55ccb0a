// Trackers, the conditions that test them, and effects: the part of a scenario that says what play does.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {
namespace {

void load_positions(Field object, Field values, Tracker& tracker) {
  for (const std::string_view key : {"minimum", "maximum"}) {
    if (const Field bound = object.may(key))
      return bound.error("tracker-values", "a tracker has 'values' or a numeric range, never both");
  }
  if (!values.list()) return;
  NameTable seen;
  for (const Field value : values.texts()) {
    if (!seen.add(value->text, 0))
      value.error("tracker-values", fmt::format("the value {} is repeated", in_quotes(value->text)));
  }
  if (values->children.size() < 2)
    return values.error("tracker-values", "a positional tracker needs two values or more");
  if (seen.names().size() < values->children.size()) return;
  tracker.marks.assign(seen.names().begin(), seen.names().end());
  tracker.lowest_source = values->children.front().span;
  tracker.highest_source = values->children.back().span;
}

void load_range(Field object, Tracker& tracker) {
  const Field lowest = object.need("minimum");
  const Field highest = object.need("maximum");
  const Field stride = object.need("step");
  const auto minimum = lowest.number(-kFarthestMark, kFarthestMark);
  const auto maximum = highest.number(-kFarthestMark, kFarthestMark);
  const auto step = stride.number(1, kFarthestMark, "tracker-step");
  if (!minimum || !maximum) return;
  if (*maximum <= *minimum)
    return highest.error("tracker-range",
                         fmt::format("the maximum, {}, must be above the minimum, {}", *maximum, *minimum));
  if (!step) return;
  if ((*maximum - *minimum) % *step != 0)
    return stride.error("tracker-step",
                        fmt::format("steps of {} from {} never land on {}", *step, *minimum, *maximum));
  if ((*maximum - *minimum) / *step >= kLargest)
    return highest.error("tracker-range",
                         fmt::format("a tracker may have {} at most", counted(kLargest, "mark")));
  for (int mark = *minimum; mark <= *maximum; mark += *step) tracker.marks.push_back(std::to_string(mark));
  tracker.lowest_source = lowest->span;
  tracker.highest_source = highest->span;
  tracker.minimum = *minimum;
  tracker.step = *step;
}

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

void Loader::load_trackers(Field trackers) {
  std::vector<std::string> ranges;
  for (const Field object : trackers.objects(&tracker_ids)) {
    Tracker& tracker = scenario.trackers.emplace_back(Tracker{object.named()});
    tracker_ids.declare(tracker, scenario.trackers.size() - 1);
    object.need("reminder").prose();
    refuse_characteristics(object, "tracker");

    const Field values = object.may("values");
    tracker.is_positional = static_cast<bool>(values);
    values ? load_positions(object, values, tracker) : load_range(object, tracker);
    tracker.at_limit =
        object.option("at_limit")
            .enumerator({"stall", "stop", "wrap"}, values ? Tracker::AtLimit::wrap : Tracker::AtLimit::stall);
    const Field initial = object.need("initial");
    if (tracker.marks.empty()) continue;
    tracker.initial = mark_of(tracker, initial, "tracker-initial").value_or(0);
    ranges.push_back(
        values ? fmt::format("{} ({})", tracker.id, counted(tracker.marks.size(), "position"))
               : fmt::format("{} ({} to {})", tracker.id, tracker.marks.front(), tracker.marks.back()));
  }
  invariants.push_back(
      {"trackers", ranges.empty()
                       ? "there are none"
                       : "each starts on a mark, and is only set or moved to marks: " + listed(ranges)});
}

std::optional<std::size_t> Loader::tracker_at(Field reference) const {
  const auto tracker = reference.resolve(tracker_ids);
  return tracker && !scenario.trackers[*tracker].marks.empty() ? tracker : std::nullopt;
}

std::optional<std::size_t> mark_of(const Tracker& tracker, Field value, std::string_view code) {
  const std::vector<std::string>& marks = tracker.marks;
  std::string mark;
  if (tracker.is_positional) {
    mark = value.text().typed();
  } else if (const auto number = value.number(-kFarthestMark, kFarthestMark, code)) {
    mark = std::to_string(*number);
  }
  const auto found = position_in(marks, mark);
  if (found || mark.empty()) return found;

  std::string hint = tracker.is_positional ? did_you_mean(mark, {marks.begin(), marks.end()})
                                           : fmt::format("it goes from {} to {} in steps of {}",
                                                         marks.front(), marks.back(), tracker.step);
  if (hint.empty()) hint = "its values are " + some_of(marks, 8);
  value.error(code, fmt::format("the tracker {} has no mark {}", in_quotes(tracker.id), in_quotes(mark)),
              hint);
  return std::nullopt;
}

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
