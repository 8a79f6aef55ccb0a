#include "worlds/cave/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace clew::cave {
namespace {

constexpr std::size_t kStemLength = 5;
constexpr std::size_t kFewestRoomsInAMaze = 3;
constexpr std::array<std::string_view, 8> kUsualMotions{"north", "south", "east", "west",
                                                        "up",    "down",  "in",   "out"};

bool has_stem(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::any_of(
      words, [&](std::string_view one) { return one.substr(0, kStemLength) == word.substr(0, kStemLength); });
}

std::vector<std::string> words_in(std::string_view text) {
  std::string letters = as_typed(text);
  std::ranges::replace_if(
      letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return split(as_typed(letters), ' ');
}

/// The same for all the rooms of a maze, however its sentence is shuffled.
std::string maze_key(const Site& site) {
  const std::vector<std::string> words = words_in(site.long_text);
  return std::ranges::count(words, "maze") > 0 ? words.back() : "";
}

}  // namespace

Namer::Namer(const Database& database) : database_(database) {
  for (const Site& site : database.sites) {
    count_words(site.long_text);
    count_words(site.short_text);
    ++rooms_described_[site.short_text];
  }
  for (const auto& [key, message] : database.messages) count_words(message);
}

void Namer::count_words(std::string_view text) {
  for (const std::string& word : words_in(text)) ++uses_[word];
}

std::string Namer::in_full(const std::string& stem, std::string_view context) const {
  if (stem.size() != kStemLength) return stem;
  for (const std::string& word : words_in(context)) {
    if (word.starts_with(stem)) return word;
  }
  std::string best;
  for (auto entry = uses_.lower_bound(stem); entry != uses_.end() && entry->first.starts_with(stem);
       ++entry) {
    if (best.empty() || entry->first.size() < best.size()) best = entry->first;
  }
  return best.empty() ? stem : best;
}

bool Namer::is_motion(std::string_view word) const {
  return std::ranges::any_of(database_.motions,
                             [&](const Motion& motion) { return has_stem(motion.words, word); });
}

std::string Namer::word_for(MotionId motion) const {
  const auto is_own = [&](std::string_view word) {
    const auto first =
        std::ranges::find_if(database_.motions, [&](const Motion& one) { return has_stem(one.words, word); });
    return first != database_.motions.end() && &*first == &database_.motions[motion];
  };
  for (const std::string_view word : kUsualMotions) {
    if (is_own(word)) return std::string(word);
  }
  const std::vector<std::string>& words = database_.motions[motion].words;
  const auto word = std::ranges::find_if(words, is_own);
  return word == words.end() ? "" : in_full(*word);
}

std::string Namer::word_for(ObjectId id) const {
  const Object& object = database_.objects[id];
  for (const std::string& word : object.words) {
    const auto first =
        std::ranges::find_if(database_.objects, [&](const Object& one) { return has_stem(one.words, word); });
    if (&*first == &object && !is_motion(word))
      return in_full(word, fmt::format("{} {}", object.inventory, fmt::join(object.descriptions, " ")));
  }
  return "";
}

std::string Namer::word_for(VerbId id, std::string_view preferred) const {
  const Verb& verb = database_.verbs[id];
  const auto is_own = [&](std::string_view word) {
    const auto first =
        std::ranges::find_if(database_.verbs, [&](const Verb& one) { return has_stem(one.words, word); });
    return first != database_.verbs.end() && &*first == &verb && !is_motion(word) &&
           std::ranges::none_of(database_.objects,
                                [&](const Object& one) { return has_stem(one.words, word); });
  };
  if (is_own(preferred)) return std::string(preferred);
  const auto word = std::ranges::find_if(verb.words, is_own);
  return word == verb.words.end() ? "" : in_full(*word);
}

std::string Namer::name_of(LocationId location) const {
  const Site& site = database_.sites[location];
  std::string_view text = trimmed(site.short_text);
  if (text.ends_with('.')) text.remove_suffix(1);
  const auto drop = [&](std::string_view prefix) {
    const bool has_it = text.starts_with(prefix);
    if (has_it) text.remove_prefix(prefix.size());
    return has_it;
  };
  if (rooms_described_.at(site.short_text) == 1 && text.find('\n') == std::string_view::npos &&
      (drop("You're ") || drop("You are "))) {
    if (!drop("at ") && !drop("in ") && !drop("on ") && !drop("inside "))
      return fmt::format("the spot {}", text);
    (void)(drop("the ") || drop("a ") || drop("an "));
    return fmt::format("the {}", text);
  }
  text = site.id;
  drop("LOC_");
  std::string name = as_typed(text);
  std::ranges::replace(name, '_', ' ');
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  return digits > 1 && digits < name.size()
             ? fmt::format("{} {}", name.substr(0, digits), name.substr(digits))
             : name;
}

std::string Namer::name_of(ObjectId object) const {
  const std::string word = word_for(object);
  return fmt::format("the {}", word.empty() ? as_typed(database_.objects[object].id) : word);
}

std::string Namer::region_of(LocationId location) const {
  const Site& site = database_.sites[location];
  if (site.is_forest) return "forest";
  if (site.is_above) return "surface";
  const std::string key = maze_key(site);
  const auto twins = static_cast<std::size_t>(
      std::ranges::count_if(database_.sites, [&](const Site& one) { return maze_key(one) == key; }));
  return !key.empty() && twins >= kFewestRoomsInAMaze ? fmt::format("maze, all {}", key) : "";
}

}  // namespace clew::cave
