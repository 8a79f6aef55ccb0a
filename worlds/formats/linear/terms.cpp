#include "worlds/formats/linear/terms.hpp"

#include <algorithm>

namespace clew::linear {
namespace {

// A term that doubles at each move is small here, and endless in print.
constexpr std::size_t kLongestSpelling = 20'000;

}  // namespace

TermId Terms::intern(Term term) {
  const auto [entry, is_new] =
      ids_.try_emplace({std::uint64_t{term.head} << 1 | (term.is_variable ? 1 : 0), term.arguments},
                       static_cast<TermId>(terms_.size()));
  if (!is_new) return entry->second;
  for (const TermId argument : term.arguments) {
    term.is_ground = term.is_ground && terms_[argument].is_ground;
    term.depth = std::max(term.depth, terms_[argument].depth + 1);
  }
  return terms_.add(std::move(term));
}

TermId Terms::replaced(TermId term, TermId variable, TermId value) {
  if (term == variable) return value;
  if (terms_[term].is_ground || terms_[term].is_variable) return term;
  return mapped(term, [&](TermId argument) { return replaced(argument, variable, value); });
}

std::optional<std::uint32_t> Terms::number(TermId id) const {
  const std::uint32_t depth = terms_[id].depth;
  if (!numerals || !terms_[id].is_ground) return std::nullopt;
  while (symbol(id) == numerals->successor && terms_[id].arguments.size() == 1)
    id = terms_[id].arguments.front();
  return symbol(id) == numerals->zero && terms_[id].arguments.empty() ? std::optional(depth) : std::nullopt;
}

void Terms::spell(TermId id, bool as_argument, bool with_digits, std::string& text) const {
  const Term& term = terms_[id];
  if (text.size() > kLongestSpelling) return;
  if (term.is_variable) return text.push_back('_');
  if (fresh_names && term.symbol() == fresh_names->successor)
    return void(text += '#' + std::to_string(term.depth));
  if (const auto value = with_digits ? number(id) : std::nullopt) return void(text += std::to_string(*value));
  const bool is_bracketed = as_argument && !term.arguments.empty();
  text += (is_bracketed ? "(" : "") + names_[term.symbol()];
  for (const TermId argument : term.arguments) spell(argument, true, with_digits, text += ' ');
  if (is_bracketed) text += ')';
}

std::string Terms::spelt(TermId id, bool as_argument, bool with_digits) const {
  std::string text;
  spell(id, as_argument, with_digits, text);
  // Its number keeps two such terms apart.
  return text.size() > kLongestSpelling ? text + "..." + std::to_string(index_of(id)) : text;
}

}  // namespace clew::linear
