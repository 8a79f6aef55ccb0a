#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/compile/rules.hpp"

namespace clew::halfstreet {
namespace {

using Phrase = std::span<const std::string>;

std::optional<std::size_t> direction_of(const Grammar& grammar, std::string_view word) {
  for (std::size_t i = kDirections.size(); i-- > 0;) {
    if (contains(grammar.directions.at(i), word)) return i;
  }
  return std::nullopt;
}

Phrase without_stop_words(const Grammar& grammar, Phrase words) {
  while (!words.empty() && contains(grammar.stop_words, words.front())) words = words.subspan(1);
  return words;
}

std::string spelt(Phrase words) { return fmt::format("{}", fmt::join(words, " ")); }

}  // namespace

Sentence read_sentence(const Grammar& grammar, std::string_view line) {
  using Kind = Sentence::Kind;
  const std::string typed = as_typed(line);
  if (is_among(typed, {"help", "quit", "restart", "undo"})) return {Kind::front_end, {typed}};
  if (typed == "yes" || typed == "y") return {Kind::yes};
  if (typed == "no") return {Kind::no};
  if (grammar.meta_verbs.contains(typed)) return {Kind::meta};
  const std::vector<std::string> words = split(typed, ' ');
  if (const auto direction = direction_of(grammar, typed); direction && words.size() == 1)
    return {.kind = Kind::direction, .direction = *direction};

  Command command;
  std::size_t longest = 0;
  for (const auto& [verb, spellings] : grammar.verbs) {
    for (const std::string& spelling : spellings) {
      if (spelling.size() < longest || !(typed + ' ').starts_with(spelling + ' ')) continue;
      longest = spelling.size();
      command.verb = verb;
    }
  }
  if (longest == 0) return {Kind::unknown_verb};
  Phrase rest = Phrase(words).subspan(split(typed.substr(0, longest), ' ').size());
  if (command.verb == "go" && rest.size() == 1) {
    if (const auto direction = direction_of(grammar, rest.front()))
      return {.kind = Kind::go, .direction = *direction};
  }
  rest = without_stop_words(grammar, rest);
  if (rest.empty())
    return {grammar.bare_verbs.contains(command.verb) ? Kind::command : Kind::malformed, command};

  const auto cut = static_cast<std::size_t>(
      std::find_first_of(rest.begin(), rest.end(), grammar.prepositions.begin(), grammar.prepositions.end()) -
      rest.begin());
  const Phrase right =
      cut > 0 && cut < rest.size() ? without_stop_words(grammar, rest.subspan(cut + 1)) : Phrase();
  command.target = spelt(right.empty() ? rest : rest.first(cut));
  if (!right.empty()) command.preposition = rest[cut];
  command.instrument = spelt(right);
  return {Kind::command, command};
}

}  // namespace clew::halfstreet
