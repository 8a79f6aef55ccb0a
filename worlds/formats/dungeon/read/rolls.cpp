// The two d20 tables: a site's lair roll, and the Focus roll with the rest of the automa's protocol.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loading.hpp"

namespace clew::dungeon {
namespace {

struct TypedBand {
  Band band;
  const Node* min;
  const Node* max;
};

/// Adds `band` with the faces that `object` gives it, if they are faces of the die.
void add_band(Form& form, const Node* object, Passage passage, std::string_view code,
              std::vector<TypedBand>& bands) {
  const Node* min = form.need(object, "min");
  const Node* max = form.need(object, "max");
  const auto lowest = form.number(min, 1, kDieFaces, code);
  const auto highest = form.number(max, lowest.value_or(1), kDieFaces, code);
  if (lowest && highest) bands.push_back({{std::move(passage), *lowest, *highest}, min, max});
}

std::vector<Band> in_rising_order(std::vector<TypedBand>& bands) {
  std::ranges::stable_sort(bands, {},
                           [](const TypedBand& typed) { return typed.band.lowest + typed.band.highest; });
  std::vector<Band> plain;
  for (const TypedBand& typed : bands) plain.push_back(typed.band);
  return plain;
}

std::string faces_text(int lowest, int highest) {
  return lowest == highest ? std::to_string(lowest) : fmt::format("{} to {}", lowest, highest);
}

void check_exhaustive(Form& form, const Node& list, const std::vector<TypedBand>& bands) {
  int next = 1;
  for (const auto& [band, min, max] : bands) {
    if (band.lowest > next)
      form.error(*min, "focus-bands",
                 fmt::format("no Focus band covers a roll of {}", faces_text(next, band.lowest - 1)));
    if (band.lowest < next) {
      form.error(*min, "focus-bands",
                 fmt::format("two Focus bands cover a roll of {}",
                             faces_text(band.lowest, std::min(next - 1, band.highest))));
    }
    next = std::max(next, band.highest + 1);
  }
  if (next <= kDieFaces) {
    form.error(bands.empty() ? list : *bands.back().max, "focus-bands",
               fmt::format("no Focus band covers a roll of {}", faces_text(next, kDieFaces)));
  }
}

void load_focus_roll(Loading& loading, const Node* protocol) {
  Form& form = loading.form;
  const auto tracker = load_tracker_reference(loading, form.option(protocol, "focus_tracker"));
  const Node* list = form.list(form.need(protocol, "focus_bands"));
  if (list == nullptr) return;
  std::vector<TypedBand> bands;
  for (const Node* object : form.objects(list)) {
    const Node* focus = form.need(object, "focus");
    Passage passage{.text = focus != nullptr ? focus->text : "",
                    .source = object != nullptr ? object->span : Span{}};
    if (const auto mark = tracker ? load_mark(loading, focus, *tracker) : std::nullopt) {
      passage.effects.push_back({.kind = Effect::Kind::set_tracker,
                                 .amount = static_cast<int>(*mark),
                                 .tracker = *tracker,
                                 .source = passage.source});
    }
    add_band(form, object, std::move(passage), "focus-bands", bands);
  }
  loading.scenario.focus_roll = in_rising_order(bands);
  if (bands.size() == list->children.size()) check_exhaustive(form, *list, bands);
}

}  // namespace

std::vector<Band> load_lair_roll(Loading& loading, const Node* roll) {
  constexpr std::array kLairBands{std::pair{1, 1}, std::pair{2, 9}, std::pair{10, 19}, std::pair{20, 20}};
  const char* const hint = "the bands are 1, 2 to 9, 10 to 19, and 20";
  Form& form = loading.form;
  if (form.list(roll) == nullptr) return {};
  std::vector<TypedBand> bands;
  for (const Node* object : form.objects(roll))
    add_band(form, object, load_passage(loading, object), "lair-bands", bands);
  std::vector<Band> sorted = in_rising_order(bands);
  if (roll->children.size() != kLairBands.size()) {
    form.error(*roll, "lair-bands",
               fmt::format("a lair roll has exactly 4 bands, but this has {}", roll->children.size()), hint);
  } else if (bands.size() == kLairBands.size()) {
    for (std::size_t i = 0; i < bands.size(); ++i) {
      const auto& [band, min, max] = bands[i];
      const auto [lowest, highest] = kLairBands.at(i);
      if (band.lowest == lowest && band.highest == highest) continue;
      form.error(band.lowest != lowest ? *min : *max, "lair-bands",
                 fmt::format("this band covers {}, but must cover {}", faces_text(band.lowest, band.highest),
                             faces_text(lowest, highest)),
                 hint);
    }
  }
  return sorted;
}

void load_protocol(Loading& loading, const Node* protocol) {
  Form& form = loading.form;
  load_focus_roll(loading, protocol);
  for (const Node* object : form.objects(form.need(protocol, "target_protocols"), loading.protocol_ids)) {
    loading.protocol_ids.add(form.identified(object), 0);
    form.prose(form.need(object, "text"));
  }
  form.prose(form.need(protocol, "tie_breaks"));
  form.prose(form.need(protocol, "blocker_order"));
  loading.invariants.push_back(
      {"rolls", fmt::format("the Focus roll, in {}, and each lair roll cover every face of a d20 once",
                            counted(loading.scenario.focus_roll.size(), "band"))});
}

}  // namespace clew::dungeon
