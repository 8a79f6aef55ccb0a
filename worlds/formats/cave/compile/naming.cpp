#include "worlds/formats/cave/compile/naming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.hpp"

namespace clew::cave {
namespace {

constexpr std::size_t kShortestHalf = 4;
constexpr std::size_t kLongestIdCut = 64;
constexpr std::size_t kMostWordsOfAName = 4;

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

}  // namespace

Namer::Namer(const Database& database, const DiagnosticLog& log)
    : database_(database), vocabulary_(database) {
  for (const Site& site : database.sites) {
    log.heed_limits();
    count_words(site.long_text);
    count_words(site.short_text);
    if (site.is_forced()) continue;
    ++rooms_described_[place_phrase(site)];
    if (site.id.find_last_not_of("0123456789") + 1 == site.id.size()) ++unnumbered_[place_phrase(site)];
  }
  for (const auto& [key, message] : database.messages) {
    log.heed_limits();
    count_words(message);
  }
  const std::vector<std::string> usual = split("north south east west up down in out", ' ');
  for (const Motion& motion : database.motions) {
    const std::string word = own_word(usual, TypedWord::Kind::motion, motion.id);
    motion_words_.push_back(word.empty() ? in_full(own_word(motion.words, TypedWord::Kind::motion, motion.id))
                                         : word);
  }
}

void Namer::count_words(std::string_view text) {
  for (const std::string& word : words_in(text)) ++uses_[word];
}

std::string Namer::in_full(const std::string& stem, std::string_view context) const {
  if (stem.size() != kLettersRead) return stem;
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

std::string Namer::own_word(const std::vector<std::string>& words, TypedWord::Kind kind,
                            std::string_view id) const {
  const auto is_own = [&](const std::string& word) {
    return !word.empty() && vocabulary_.look_up(word).is(kind, id);
  };
  const auto word = std::ranges::find_if(words, is_own);
  return word != words.end() ? *word : "";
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
  for (std::size_t cut = kShortestHalf;
       !uses_.contains(stem) && cut + 2 <= std::min(stem.size(), kLongestIdCut); ++cut) {
    if (uses_.contains(stem.substr(0, cut)) && uses_.contains(stem.substr(cut)))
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

}  // namespace clew::cave
