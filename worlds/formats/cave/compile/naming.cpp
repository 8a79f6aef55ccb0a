#include "worlds/formats/cave/compile/naming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "support/text.hpp"

namespace clew::cave {
namespace {

constexpr std::size_t kShortestHalf = 4;
constexpr std::size_t kLongestIdCut = 64;
constexpr std::size_t kMostWordsOfAName = 4;
constexpr std::size_t kFewestRoomsInAMaze = 3;

std::vector<std::string> words_in(std::string_view text) {
  std::string letters = as_typed(text);
  std::ranges::replace_if(
      letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return split(as_typed(letters), ' ');
}

/// "the south side chamber" of "You are in the south side chamber, which ...". Empty if it is not so plain.
std::string place_phrase(const Site& site) {
  std::string text = site.short_text.empty() ? site.long_text : site.short_text;
  std::ranges::replace(text, '\n', ' ');
  text.resize(std::min(text.size(), text.find('.')));
  std::erase(text, ',');
  if (site.is_forest || contains(words_in(text), "maze")) return "";
  for (const std::string_view clause :
       {" which ", " with ", " about ", " above a ", " of a ", " in a very "}) {
    if (site.short_text.empty()) text.resize(std::min(text.size(), text.find(clause)));
  }
  std::string_view rest = trimmed(text);
  const auto drop = [&](std::string_view prefix) {
    const bool has_it = rest.starts_with(prefix);
    if (has_it) rest.remove_prefix(prefix.size());
    return has_it;
  };
  if (drop("You have reached a ") || rest.starts_with("Dead end"))
    return fmt::format("the {}", as_typed(rest));
  if (drop("The ")) return site.short_text.empty() ? "" : fmt::format("the {}", rest);
  if (!drop("You're ") && !drop("You are ")) return "";
  if (const std::size_t along = rest.find("ing along "); along < rest.find(' '))
    rest.remove_prefix(along + 4);
  if (!drop("along ") && !drop("at ") && !drop("in ") && !drop("on ") && !drop("inside "))
    return site.short_text.empty() ? "" : fmt::format("the spot {}", rest);
  (void)(drop("one end of an ") || drop("the ") || drop("a ") || drop("an "));
  return site.short_text.empty() && split(rest, ' ').size() > kMostWordsOfAName ? ""
                                                                                : fmt::format("the {}", rest);
}

struct Landmark {
  std::string_view region;
  std::string_view sites;
};

/// Of two that are equally near a room, the earlier has it.
constexpr auto kLandmarks = std::to_array<Landmark>({
    {"upper cave", "BELOWGRATE PITTOP DEBRIS"},
    {"misty halls", "MISTHALL WESTBANK LONGEAST"},
    {"Mountain King's halls", "KINGHALL Y2 JUMBLE"},
    {"dusty passages", "BROKEN DUSTY"},
    {"shell caves", "SHELLROOM"},
    {"heart of the cave", "BEDQUILT COMPLEX SWISSCHEESE WESTEND TALL"},
    {"dragon's canyons", "SECRET1 SECRET3"},
    {"giant's quarters", "NARROW INCLINE"},
    {"oriental caverns", "ORIENTAL LOWROOM PLOVER"},
    {"beyond the troll bridge", "NECHASM"},
    {"beyond the reservoir", "RESBOTTOM"},
    {"ogre's lair", "DEADEND13"},
    {"repository", "NE"},
});

/// Its last word, which is the same for all the rooms of a maze, however the rest is shuffled.
std::string maze_key(const Site& site) {
  const std::string text = as_typed(site.long_text);
  if (text.find(" maze ") == std::string::npos) return "";
  const std::string last = text.substr(text.rfind(' ') + 1);
  return last.substr(0, last.find_first_of(".!"));
}

}  // namespace

Namer::Namer(const Database& database, const DiagnosticLog& log)
    : database_(database), vocabulary_(database) {
  const auto note_words = [&](std::string_view text) {
    log.heed_limits();
    for (const std::string& word : words_in(text)) prose_words_.insert(word);
  };
  for (const Site& site : database.sites) {
    note_words(site.long_text + ' ' + site.short_text);
    if (site.is_forced()) continue;
    ++rooms_described_[place_phrase(site)];
    if (site.id.find_last_not_of("0123456789") + 1 == site.id.size()) ++unnumbered_[place_phrase(site)];
  }
  for (const auto& [key, message] : database.messages) note_words(message);
  const std::vector<std::string> usual = split("north south east west up down in out", ' ');
  for (const Motion& motion : database.motions) {
    const std::string word = own_word(usual, TypedWord::Kind::motion, motion.id);
    motion_words_.push_back(word.empty() ? in_full(own_word(motion.words, TypedWord::Kind::motion, motion.id))
                                         : word);
  }
}

std::string Namer::in_full(const std::string& stem, std::string_view context) const {
  if (stem.size() != kLettersRead) return stem;
  for (const std::string& word : words_in(context)) {
    if (word.starts_with(stem)) return word;
  }
  std::string best;
  for (auto word = prose_words_.lower_bound(stem); word != prose_words_.end() && word->starts_with(stem);
       ++word) {
    if (best.empty() || word->size() < best.size()) best = *word;
  }
  return best.empty() ? stem : best;
}

std::string Namer::own_word(const std::vector<std::string>& words, TypedWord::Kind kind,
                            std::string_view id) const {
  for (const std::string& word : words) {
    if (!word.empty() && vocabulary_.look_up(word).is(kind, id)) return word;
  }
  return "";
}

std::string Namer::word_for(ObjectId id) const {
  const Object& object = database_.objects[id];
  return in_full(own_word(object.words, TypedWord::Kind::object, object.id),
                 fmt::format("{} {}", object.inventory, fmt::join(object.descriptions, " ")));
}

std::string Namer::word_for(VerbId id, std::string_view preferred) const {
  const Verb& verb = database_.verbs[id];
  const std::string word = own_word({std::string(preferred)}, TypedWord::Kind::verb, verb.id);
  return word.empty() ? in_full(own_word(verb.words, TypedWord::Kind::verb, verb.id)) : word;
}

std::string Namer::in_two_words(const std::string& stem) const {
  if (prose_words_.contains(stem)) return stem;
  for (std::size_t cut = kShortestHalf; cut + 2 <= std::min(stem.size(), kLongestIdCut); ++cut) {
    if (prose_words_.contains(stem.substr(0, cut)) && prose_words_.contains(stem.substr(cut)))
      return fmt::format("{} {}", stem.substr(0, cut), stem.substr(cut));
  }
  return stem;
}

std::string Namer::name_of(LocationId location) const {
  const Site& site = database_.sites[location];
  std::string_view id = site.id;
  if (id.starts_with("LOC_")) id.remove_prefix(4);
  std::string stem = as_typed(id);
  std::ranges::replace(stem, '_', ' ');
  const std::string digits = stem.substr(stem.find_last_not_of("0123456789") + 1);
  std::string phrase = place_phrase(site);
  if (!phrase.empty() && (site.is_forced() || rooms_described_.at(phrase) == 1 ||
                          (digits.empty() && unnumbered_.at(phrase) == 1)))
    return phrase;
  if (digits.empty() || digits.size() + 1 >= stem.size()) return in_two_words(stem);
  stem.resize(stem.size() - digits.size());
  const std::string_view shared = phrase.starts_with("the ") ? std::string_view(phrase).substr(4) : phrase;
  return fmt::format("{} {}", shared.empty() ? stem : shared, digits);
}

std::string Namer::name_of(ObjectId object) const {
  const Object& one = database_.objects[object];
  const std::string word = word_for(object);
  return fmt::format("the {}", in_full(word.empty() ? as_typed(one.id) : word,
                                       one.descriptions.empty() ? "" : one.descriptions.front()));
}

IdVector<LocationId, std::string> regions_of(const Database& database) {
  IdVector<LocationId, std::string> regions(database.sites.size());
  std::map<std::string, std::size_t> twins;
  for (const Site& site : database.sites) ++twins[maze_key(site)];
  for (const LocationId id : database.sites.ids()) {
    const Site& site = database.sites[id];
    const std::string key = maze_key(site);
    if (site.is_outside()) regions[id] = site.is_forest ? "forest" : "surface";
    if (!key.empty() && twins[key] >= kFewestRoomsInAMaze) regions[id] = fmt::format("maze, all {}", key);
  }
  std::vector<LocationId> met;
  const auto meet = [&](LocationId id, std::string_view region) {
    if (id != kLimbo && regions[id].empty()) regions[met.emplace_back(id)] = region;
  };
  for (const Landmark& landmark : kLandmarks) {
    for (const std::string& name : split(landmark.sites, ' '))
      meet(database.location("LOC_" + name), landmark.region);
  }
  for (std::size_t next = 0; next < met.size(); ++next) {
    for (const Row& row : database.sites[met[next]].travel) {
      if (row.then == Row::Then::go) meet(row.destination, regions[met[next]]);
    }
  }
  return regions;
}

}  // namespace clew::cave
