#pragma once

#include <boost/container_hash/hash.hpp>

#include <optional>
#include <string>
#include <unordered_map>

#include "support/id_vector.hpp"

namespace clew::linear {

enum class Symbol : std::uint32_t {};
enum class TermId : std::uint32_t {};

/// Every term, each stored once, so that equal terms have equal ids. An atom is a term too.
class Terms {
 public:
  struct Term {
    /// The symbol; or, of a variable, its number within its rule.
    std::uint32_t head = 0;
    std::vector<TermId> arguments;
    bool is_variable = false;
    bool is_ground = true;
    std::uint32_t depth = 0;  ///< Of a number, its value.

    [[nodiscard]] Symbol symbol() const { return static_cast<Symbol>(head); }
  };
  struct Numerals {
    Symbol zero;
    Symbol successor;
  };

  /// A new symbol, even if another has its name: a predicate and a constant may.
  Symbol add_symbol(std::string name) { return names_.add(std::move(name)); }
  [[nodiscard]] const std::string& name(Symbol symbol) const { return names_[symbol]; }

  TermId make(Symbol symbol, std::vector<TermId> arguments = {}) {
    return intern({static_cast<std::uint32_t>(symbol), std::move(arguments)});
  }
  TermId variable(std::size_t number) {
    return intern({static_cast<std::uint32_t>(number), {}, true, false});
  }
  /// Valid until the next term is made.
  [[nodiscard]] const Term& operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] Symbol symbol(TermId id) const { return terms_[id].symbol(); }
  [[nodiscard]] const std::string& head_name(TermId id) const { return names_[symbol(id)]; }
  [[nodiscard]] std::size_t size() const { return terms_.size(); }

  /// `term`, with `change(argument)` in place of each argument, from left to right.
  template <class Change>
  TermId mapped(TermId term, const Change& change) {
    std::vector<TermId> arguments = terms_[term].arguments;
    for (TermId& argument : arguments) argument = change(argument);
    return make(symbol(term), std::move(arguments));
  }
  /// `term`, with `value` in place of `variable`.
  TermId replaced(TermId term, TermId variable, TermId value);

  std::optional<Numerals> numerals;
  /// The names that Celf's `Exists` makes are counted with these, and spelt `#1`, `#2`.
  std::optional<Numerals> fresh_names;
  [[nodiscard]] std::optional<std::uint32_t> number(TermId id) const;

  /// As it could be typed. With `as_argument`, it is in brackets if it needs them. A vast one is
  /// cut short with "...".
  [[nodiscard]] std::string spelt(TermId id, bool as_argument = false, bool with_digits = true) const;

 private:
  TermId intern(Term term);
  void spell(TermId id, bool as_argument, bool with_digits, std::string& text) const;

  IdVector<Symbol, std::string> names_;
  IdVector<TermId, Term> terms_;
  using Key = std::pair<std::uint64_t, std::vector<TermId>>;
  std::unordered_map<Key, TermId, boost::hash<Key>> ids_;
};

}  // namespace clew::linear
