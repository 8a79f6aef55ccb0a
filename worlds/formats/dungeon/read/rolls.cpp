// The two d20 tables: a site's lair roll, and the Focus roll with the rest of the automa's protocol.

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"

namespace clew::dungeon {
namespace {

struct TypedBand {
  Band band;
  Field min;
  Field max;
};

/// Adds `band` with the faces that `object` gives it, if they are faces of the die.
void add_band(Field object, Passage passage, std::string_view code, std::vector<TypedBand>& bands) {
  const Field min = object.need("min");
  const Field max = object.need("max");
  const auto lowest = min.number(1, kDieFaces, code);
  const auto highest = max.number(lowest.value_or(1), kDieFaces, code);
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

void check_exhaustive(Field list, const std::vector<TypedBand>& bands) {
  const auto refuse = [](Field at, std::string_view words, int lowest, int highest) {
    at.error("focus-bands", fmt::format("{} a roll of {}", words, faces_text(lowest, highest)));
  };
  int next = 1;
  for (const auto& [band, min, max] : bands) {
    if (band.lowest > next) refuse(min, "no Focus band covers", next, band.lowest - 1);
    if (band.lowest < next)
      refuse(min, "two Focus bands cover", band.lowest, std::min(next - 1, band.highest));
    next = std::max(next, band.highest + 1);
  }
  if (next <= kDieFaces)
    refuse(bands.empty() ? list : bands.back().max, "no Focus band covers", next, kDieFaces);
}

void load_focus_roll(Loader& loader, Field protocol) {
  const auto tracker = loader.tracker_at(protocol.option("focus_tracker"));
  const Field list = protocol.need("focus_bands").list();
  if (!list) return;
  std::vector<TypedBand> bands;
  for (const Field object : list.objects()) {
    const Field focus = object.need("focus");
    Passage result{.text = focus.typed(), .source = object.span()};
    if (const auto mark = tracker ? mark_of(loader.scenario.trackers[*tracker], focus) : std::nullopt) {
      result.effects.push_back({.kind = Effect::Kind::set_tracker,
                                .amount = static_cast<int>(*mark),
                                .tracker = *tracker,
                                .source = result.source});
    }
    add_band(object, std::move(result), "focus-bands", bands);
  }
  loader.scenario.focus_roll = in_rising_order(bands);
  if (bands.size() == list->children.size()) check_exhaustive(list, bands);
}

}  // namespace

std::vector<Band> Loader::lair_roll(Field roll) {
  constexpr std::array kLairBands{std::pair{1, 1}, std::pair{2, 9}, std::pair{10, 19}, std::pair{20, 20}};
  const char* const hint = "the bands are 1, 2 to 9, 10 to 19, and 20";
  if (!roll.list()) return {};
  std::vector<TypedBand> bands;
  for (const Field object : roll.objects()) add_band(object, passage(object), "lair-bands", bands);
  std::vector<Band> sorted = in_rising_order(bands);
  if (roll->children.size() != kLairBands.size()) {
    roll.error("lair-bands",
               fmt::format("a lair roll has exactly 4 bands, but this has {}", roll->children.size()), hint);
  } else if (bands.size() == kLairBands.size()) {
    for (std::size_t i = 0; i < bands.size(); ++i) {
      const auto& [band, min, max] = bands[i];
      const auto [lowest, highest] = kLairBands.at(i);
      if (band.lowest == lowest && band.highest == highest) continue;
      (band.lowest != lowest ? min : max)
          .error("lair-bands",
                 fmt::format("this band covers {}, but must cover {}", faces_text(band.lowest, band.highest),
                             faces_text(lowest, highest)),
                 hint);
    }
  }
  return sorted;
}

void Loader::load_protocol(Field protocol) {
  load_focus_roll(*this, protocol);
  for (const Field object : protocol.need("target_protocols").objects(&protocol_ids)) {
    protocol_ids.declare(object.identified(), 0);
    object.need("text").prose();
  }
  protocol.need("tie_breaks").prose();
  protocol.need("blocker_order").prose();
  invariants.push_back(
      {"rolls", fmt::format("the Focus roll, in {}, and each lair roll cover every face of a d20 once",
                            counted(scenario.focus_roll.size(), "band"))});
}

}  // namespace clew::dungeon
