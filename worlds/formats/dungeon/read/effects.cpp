// Conditions and effects: the part of a scenario that says what the abstraction does.

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loading.hpp"

namespace clew::dungeon {
namespace {

void load_spawn(Loading& loading, const Node* object, Effect& effect) {
  Form& form = loading.form;
  const auto spawned = form.resolve(form.need(object, "id"), loading.spawnable_ids);
  const int count = form.number(form.option(object, "count"), 1, kLargest).value_or(1);
  if (!spawned) return;
  effect.amount = loading.spawnables[*spawned].pressure * count;
  effect.is_roombound = loading.spawnables[*spawned].is_roombound;
}

void load_tracker_change(Loading& loading, const Node& object, Effect& effect) {
  Form& form = loading.form;
  const auto tracker = load_tracker_reference(loading, form.need(&object, "tracker"));
  const Node* add = form.may(&object, "add");
  const Node* set = form.may(&object, "set");
  if ((add == nullptr) == (set == nullptr)) {
    form.error(object, "bad-effect", "an effect on a tracker needs either 'add' or 'set'");
    return;
  }
  if (!tracker) return;
  effect.tracker = *tracker;
  if (set != nullptr) {
    effect.kind = Effect::Kind::set_tracker;
    effect.amount = static_cast<int>(load_mark(loading, set, *tracker).value_or(0));
    return;
  }
  const int step = loading.scales[*tracker].step;
  const int change = form.number(add, -kLargest * step, kLargest * step).value_or(0);
  effect.amount = change / step;
  if (change % step == 0) return;
  form.error(*add, "tracker-step",
             fmt::format("{} moves in steps of {}, so it cannot move by {}",
                         in_quotes(loading.scenario.trackers[*tracker].id), step, change));
}

}  // namespace

std::optional<Requisite> load_requisite(Loading& loading, const Node* condition) {
  Form& form = loading.form;
  const auto tracker = load_tracker_reference(loading, form.need(condition, "tracker"));
  const Node* at_least = form.option(condition, "at_least");
  const Node* at_most = form.option(condition, "at_most");
  const Node* is = form.option(condition, "is");
  const Node* bound = at_least != nullptr ? at_least : at_most;
  if (condition != nullptr && bound == nullptr && is == nullptr)
    form.error(*condition, "bad-condition", "a condition needs 'at_least', 'at_most' or 'is'");
  const int least = form.number(at_least, -kFarthestMark, kFarthestMark).value_or(-kFarthestMark);
  const int most = form.number(at_most, -kFarthestMark, kFarthestMark).value_or(kFarthestMark);
  if (!tracker) return std::nullopt;

  const Tracker& tested = loading.scenario.trackers[*tracker];
  if (tested.is_positional && bound != nullptr) {
    form.error(*bound, "bad-condition", fmt::format("{} has positions, not numbers", in_quotes(tested.id)),
               "name one with 'is'");
  }
  const auto only = load_mark(loading, is, *tracker);
  const Loading::Scale scale = loading.scales[*tracker];
  Requisite requisite{.tracker = *tracker, .source = condition->span};
  for (std::uint32_t mark = 0; mark < tested.marks.size(); ++mark) {
    const int number = scale.minimum + static_cast<int>(mark) * scale.step;
    if (number >= least && number <= most && only.value_or(mark) == mark) requisite.marks.push_back(mark);
  }
  loading.size.add(requisite.marks.size() * sizeof(std::uint32_t), requisite.source);
  return requisite;
}

Requisites load_requisites(Loading& loading, const Node* conditions) {
  Requisites all;
  for (const Node* condition : loading.form.objects(conditions)) {
    if (const auto requisite = load_requisite(loading, condition)) add_requisite(all, *requisite);
  }
  return all;
}

void add_requisite(Requisites& all, const Requisite& another) {
  const auto same = std::ranges::find(all, another.tracker, &Requisite::tracker);
  if (same == all.end()) {
    all.push_back(another);
  } else {
    std::erase_if(same->marks,
                  [&](std::uint32_t mark) { return !std::ranges::binary_search(another.marks, mark); });
  }
}

std::vector<Effect> load_effects(Loading& loading, const Node* effects) {
  Form& form = loading.form;
  std::vector<Effect> loaded;
  for (const Node* object : form.objects(effects)) {
    // In the order of Effect::Kind.
    const auto type = form.choice(
        form.need(object, "type"),
        {"party-damage", "party-heal", "dungeon-damage", "dungeon-heal", "removal", "spawn", "tracker"},
        "unknown-effect");
    if (!type) continue;
    Effect& effect =
        loaded.emplace_back(Effect{.kind = static_cast<Effect::Kind>(*type), .source = object->span});
    if (effect.kind == Effect::Kind::spawn) {
      load_spawn(loading, object, effect);
    } else if (effect.kind == Effect::Kind::move_tracker) {
      load_tracker_change(loading, *object, effect);
    } else {
      effect.amount = form.number(form.need(object, "amount"), 0, kLargest).value_or(0);
    }
    effect.only_if = load_requisites(loading, form.option(object, "if"));
  }
  return loaded;
}

Passage load_passage(Loading& loading, const Node* passage) {
  Form& form = loading.form;
  if (passage == nullptr) return {};
  if (passage->kind != Node::Kind::object)
    return {.text = form.prose_or_blank(passage).value_or(""), .source = passage->span};
  return {form.prose_or_blank(form.need(passage, "text")).value_or(""),
          load_effects(loading, form.option(passage, "effects")), passage->span};
}

}  // namespace clew::dungeon
