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

}  // namespace clew::dungeon
