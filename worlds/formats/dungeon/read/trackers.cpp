#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loading.hpp"

namespace clew::dungeon {
namespace {

void load_positions(Form& form, const Node& object, const Node& values, Tracker& tracker) {
  for (const std::string_view key : {"minimum", "maximum"}) {
    if (const Node* bound = form.may(&object, key)) {
      form.error(*bound, "tracker-values", "a tracker has 'values' or a numeric range, never both");
      return;
    }
  }
  if (form.list(&values) == nullptr) return;
  std::set<std::string_view> seen;
  for (const Node* value : form.strings(&values)) {
    if (seen.insert(value->text).second) {
      tracker.marks.push_back(value->text);
    } else {
      form.error(*value, "tracker-values", fmt::format("the value {} is repeated", in_quotes(value->text)));
    }
  }
  if (values.children.size() < 2)
    form.error(values, "tracker-values", "a positional tracker needs two values or more");
  if (values.children.size() < 2 || tracker.marks.size() < values.children.size()) {
    tracker.marks.clear();
    return;
  }
  tracker.lowest_source = values.children.front().span;
  tracker.highest_source = values.children.back().span;
}

Loading::Scale load_range(Form& form, const Node* object, Tracker& tracker) {
  const Node* minimum_node = form.need(object, "minimum");
  const Node* maximum_node = form.need(object, "maximum");
  const Node* step_node = form.need(object, "step");
  const auto minimum = form.number(minimum_node, -kFarthestMark, kFarthestMark);
  const auto maximum = form.number(maximum_node, -kFarthestMark, kFarthestMark);
  const auto step = form.number(step_node, 1, kFarthestMark, "tracker-step");
  if (!minimum || !maximum) return {};
  if (*maximum <= *minimum) {
    form.error(*maximum_node, "tracker-range",
               fmt::format("the maximum, {}, must be above the minimum, {}", *maximum, *minimum));
    return {};
  }
  if (!step) return {};
  if ((*maximum - *minimum) % *step != 0) {
    form.error(*step_node, "tracker-step",
               fmt::format("steps of {} from {} never land on {}", *step, *minimum, *maximum));
  } else if ((*maximum - *minimum) / *step >= kLargest) {
    form.error(*maximum_node, "tracker-range",
               fmt::format("a tracker may have {} at most", counted(kLargest, "mark")));
  } else {
    for (int mark = *minimum; mark <= *maximum; mark += *step) tracker.marks.push_back(std::to_string(mark));
  }
  tracker.lowest_source = minimum_node->span;
  tracker.highest_source = maximum_node->span;
  return {*minimum, *step};
}

}  // namespace

void load_trackers(Loading& loading, const Node* trackers) {
  Form& form = loading.form;
  std::vector<Tracker>& loaded = loading.scenario.trackers;
  std::vector<std::string> ranges;
  for (const Node* object : form.objects(trackers, loading.tracker_ids)) {
    const std::size_t position = loaded.size();
    Tracker& tracker = loaded.emplace_back(Tracker{form.named(object)});
    loading.tracker_ids.add(tracker, position);
    form.prose(form.need(object, "reminder"));
    refuse_characteristics(form, object, "tracker");

    const Node* values = form.may(object, "values");
    tracker.is_positional = values != nullptr;
    if (tracker.is_positional) load_positions(form, *object, *values, tracker);
    loading.scales.push_back(tracker.is_positional ? Loading::Scale{} : load_range(form, object, tracker));
    tracker.at_limit = form.choice(form.option(object, "at_limit"), {"stall", "stop", "wrap"},
                                   tracker.is_positional ? Tracker::AtLimit::wrap : Tracker::AtLimit::stall);
    const Node* initial = form.need(object, "initial");
    if (tracker.marks.empty()) continue;
    tracker.initial = load_mark(loading, initial, position, "tracker-initial").value_or(0);
    ranges.push_back(
        tracker.is_positional
            ? fmt::format("{} ({})", tracker.id, counted(tracker.marks.size(), "position"))
            : fmt::format("{} ({} to {})", tracker.id, tracker.marks.front(), tracker.marks.back()));
  }
  loading.invariants.push_back(
      {"trackers",
       ranges.empty()
           ? "there are none"
           : fmt::format("each starts on a mark, and is only set or moved to marks: {}", listed(ranges))});
}

std::optional<std::size_t> load_tracker_reference(Loading& loading, const Node* reference) {
  const auto tracker = loading.form.resolve(reference, loading.tracker_ids);
  return tracker && !loading.scenario.trackers[*tracker].marks.empty() ? tracker : std::nullopt;
}

std::optional<std::size_t> load_mark(Loading& loading, const Node* value, std::size_t tracker,
                                     std::string_view code) {
  const Tracker& marked = loading.scenario.trackers[tracker];
  const std::vector<std::string>& marks = marked.marks;
  std::optional<std::string> mark;
  if (marked.is_positional) {
    mark = loading.form.text(value);
  } else if (const auto number = loading.form.number(value, -kFarthestMark, kFarthestMark, code)) {
    mark = std::to_string(*number);
  }
  if (!mark) return std::nullopt;
  if (const auto found = std::ranges::find(marks, *mark); found != marks.end())
    return static_cast<std::size_t>(found - marks.begin());

  std::string hint = marked.is_positional ? did_you_mean(*mark, {marks.begin(), marks.end()})
                                          : fmt::format("it goes from {} to {} in steps of {}", marks.front(),
                                                        marks.back(), loading.scales[tracker].step);
  if (hint.empty()) hint = fmt::format("its values are {}", some_of(marks, 8));
  loading.form.error(*value, code,
                     fmt::format("the tracker {} has no mark {}", in_quotes(marked.id), in_quotes(*mark)),
                     hint);
  return std::nullopt;
}

}  // namespace clew::dungeon
