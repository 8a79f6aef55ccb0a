#include "worlds/formats/cave/play/sentence.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clew::cave {
namespace {

std::string_view motion_to_grate(const Playthrough& play) {
  const auto is_in_any = [&](std::initializer_list<std::string_view> sites) {
    return std::ranges::count(sites, play.site().id) > 0;
  };
  if (is_in_any({"LOC_START", "LOC_VALLEY", "LOC_SLIT"})) return "DEPRESSION";
  if (is_in_any({"LOC_COBBLE", "LOC_DEBRIS", "LOC_AWKWARD", "LOC_BIRD", "LOC_BIRDCHAMBER", "LOC_PITTOP"}))
    return "ENTRANCE";
  return "ENTER";
}

}  // namespace

std::optional<TwoWords> read_two_words(const Playthrough& play, const Vocabulary& vocabulary,
                                       std::string_view line) {
  using Kind = TypedWord::Kind;
  const std::vector<std::string> words = split(line, ' ');
  if (words.empty()) return TwoWords{TypedWord{Kind::motion}};
  if (words.size() > 2) return std::nullopt;
  const TypedWord first = vocabulary.look_up(words.front());
  const TypedWord second = words.size() == 2 ? vocabulary.look_up(words.back()) : TypedWord();
  if (first.kind != Kind::object) return TwoWords{first, second};
  if (second.kind == Kind::verb) return TwoWords{second, first};
  if (first.id == "GRATE")
    return TwoWords{TypedWord{Kind::motion, motion_to_grate(play), first.text}, second};
  const bool can_be_wetted = second.is(Kind::object, "PLANT") || second.is(Kind::object, "DOOR");
  if ((first.id == "WATER" || first.id == "OIL") && can_be_wetted && play.is_at(second.id))
    return TwoWords{TypedWord{Kind::verb, "POUR", "pour"}, first};
  if (first.id == "CAGE" && second.is(Kind::object, "BIRD") && play.is_here("CAGE") && play.is_here("BIRD"))
    return TwoWords{TypedWord{Kind::verb, "CARRY", first.text}, second};
  return TwoWords{first, second};
}

}  // namespace clew::cave
