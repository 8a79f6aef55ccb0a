#include <span>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"

namespace clew::dungeon {
namespace {

using Wording = std::span<const std::string>;

bool is_color_letter(std::string_view letter) { return is_among(letter, {"w", "u", "b", "r", "g"}); }

std::optional<int> value_of_symbol(const std::string& symbol) {
  if (is_digits(symbol)) return symbol.size() <= 3 ? std::optional(std::stoi(symbol)) : std::nullopt;
  if (is_color_letter(symbol) || symbol == "c" || symbol == "s") return 1;
  std::vector<std::string> halves = split(symbol, '/');
  const bool is_phyrexian = halves.size() > 1 && halves.back() == "p";
  if (is_phyrexian) halves.pop_back();
  if (halves.empty() || symbol.ends_with('/') || !is_color_letter(halves.back())) return std::nullopt;
  if (halves.size() == 1) return 1;
  if (halves.size() > 2 || halves[0] == halves[1]) return std::nullopt;
  if (halves[0] == "2") return 2;
  return is_color_letter(halves[0]) || halves[0] == "c" ? std::optional(1) : std::nullopt;
}

bool names_the_party(std::string_view word) {
  return is_among(
      word, {"party", "adventurer", "adventurers", "player", "players", "opponent", "opponents", "focus"});
}

bool is_amount(std::string_view word) {
  return (is_digits(word) && word != "0") ||
         is_among(word, {"x", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"});
}

/// "to each adventurer", but not "to each adventurer's creatures".
bool aims_at_the_party(Wording after) {
  if (after.empty() || after[0] != "to") return false;
  std::size_t at = 1;
  while (at < after.size() &&
         is_among(after[at], {"the", "each", "every", "all", "target", "a", "an", "whole"}))
    ++at;
  const std::size_t first = at;
  while (at < after.size() && names_the_party(after[at])) ++at;
  return at > first &&
         (at == after.size() || !is_among(after[at], {"s", "creature", "creatures", "controlled"}));
}

/// "the Party takes", "each adventurer is dealt".
bool befalls_the_party(Wording before) {
  if (before.empty() ||
      !is_among(before.back(), {"takes", "take", "suffers", "suffer", "dealt", "loses", "lose"}))
    return false;
  std::size_t verb = before.size() - 1;
  while (verb > 0 && is_among(before[verb - 1], {"is", "are", "each", "immediately", "then"})) --verb;
  return verb > 0 && names_the_party(before[verb - 1]);
}

Harm harm_in_sentence(Wording words) {
  Harm harm = Harm::none;
  for (std::size_t at = 0; at < words.size(); ++at) {
    // "t" is what is left of "can't" and "doesn't".
    if (is_among(words[at], {"when", "whenever", "if", "unless", "beginning", "upkeep", "would", "may",
                             "prevent", "no", "not", "never", "cannot", "t"}))
      return Harm::none;
    if (at == 0 || !is_amount(words[at - 1])) continue;
    const bool is_suffered = befalls_the_party(words.first(at - 1));
    const bool is_party_damage = words[at] == "party" && at + 1 < words.size() && words[at + 1] == "damage";
    if (is_party_damage ||
        (words[at] == "damage" && (is_suffered || aims_at_the_party(words.subspan(at + 1)))))
      harm = Harm::damage;
    if (words[at] == "life" && is_suffered) harm = std::max(harm, Harm::life_loss);
  }
  return harm;
}

}  // namespace

std::vector<std::string> lower_words(std::string_view text) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::vector<std::string> words;
  char last = ' ';
  for (std::size_t i = 0; i < text.size(); last = text[i++]) {
    const char c = text[i];
    const bool ends_acronym = is_upper(last) && i + 1 < text.size() && is_lower(text[i + 1]);
    const bool goes_on = is_digit(c)   ? is_digit(last)
                         : is_lower(c) ? is_lower(last) || is_upper(last)
                                       : is_upper(last) && !ends_acronym;
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) continue;
    if (!goes_on) words.emplace_back();
    words.back() += ascii_lower(c);
  }
  return words;
}

std::optional<ManaCost> parse_mana_cost(std::string_view cost) {
  constexpr std::size_t kLongestCost = 200;
  if (cost.size() > kLongestCost) return std::nullopt;
  ManaCost parsed;
  for (cost = trimmed(cost); !cost.empty();) {
    const std::size_t end = cost.find('}');
    if (cost.front() != '{' || end == std::string_view::npos) return std::nullopt;
    const std::string symbol = as_typed(cost.substr(1, end - 1));
    cost = trimmed(cost.substr(end + 1));
    if (is_among(symbol, {"x", "y", "z"})) {
      parsed.has_x = true;
    } else if (const auto value = value_of_symbol(symbol)) {
      parsed.value += *value;
    } else {
      return std::nullopt;
    }
  }
  return parsed;
}

Harm immediate_harm(std::string_view text) {
  Harm harm = Harm::none;
  std::string sentence;
  // What is in quotes is an ability that something gains, for later.
  bool is_quoted = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('"') || rest.starts_with("“") || rest.starts_with("”")) is_quoted = !is_quoted;
    if (rest.empty() || rest.front() == '.' || rest.front() == ';' || rest.front() == '\n') {
      harm = std::max(harm, harm_in_sentence(lower_words(sentence)));
      sentence.clear();
    } else if (!is_quoted) {
      sentence += rest.front();
    }
  }
  return harm;
}

}  // namespace clew::dungeon
