#pragma once

// A file's meaning, with definitions unfolded, and choices and stages turned into plain facts and rules.

#include <map>
#include <set>

#include "worlds/formats/linear/parse/syntax.hpp"
#include "worlds/formats/linear/terms.hpp"

namespace clew::linear {

/// A number, or any other term, may be this deep.
inline constexpr std::uint32_t kDeepestTerm = 2000;

/// The place of what the command line has brought.
inline constexpr Span kOutsideTheFile{.file = UINT32_MAX};

struct Atom {
  enum class Mode {
    linear,
    kept,    ///< A premise that is given back.
    affine,  ///< A fact that a query may leave over, or a premise that no linear fact meets.
    persistent,
  };

  TermId term{};
  Mode mode = Mode::linear;
  Span source;
};

struct Rule {
  enum class Kind { forward, win, lose, query };

  std::string name;
  Span source;
  std::vector<Atom> premises;
  std::vector<Atom> conclusions;
  /// Their names, by number. One whose name is empty is no part of a move's label.
  std::vector<std::string> variables;
  Kind kind = Kind::forward;
  /// The fact of its stage.
  std::optional<TermId> stage;
  /// It links two stages, and waits until no rule of the first is enabled.
  bool is_link = false;
  bool is_automatic = false;
  /// What it puts in a script of the player's actions, if it reads one.
  std::optional<TermId> script_entry;
  /// As written: its last premises, if it has any; its conclusion; and what the braces of that hold.
  std::optional<Span> written_premises;
  Span written_tail;
  Span written_conclusion;
  /// Those stand in the rule itself, on the two sides of a `-o`, so that more can be put beside them.
  bool can_be_extended = true;
  bool is_curried = false;  ///< It has more arrows than one.

  [[nodiscard]] bool is_goal() const { return kind == Kind::win || kind == Kind::lose; }
};

struct Clause {
  TermId head{};
  std::vector<Atom> body;
  std::uint32_t variables = 0;
};

struct Program {
  Dialect dialect = Dialect::celf;
  Terms terms;
  bool has_literals = false;  ///< Its own engine reads numbers in digits.
  std::vector<Rule> rules;
  std::vector<Clause> clauses;
  std::vector<Atom> start;
  /// The right side of the first `#query`, as premises, if that was asked for.
  std::optional<Rule> query;
  /// The most rules that may fire before it is tried.
  std::optional<std::int32_t> query_steps;
  /// How each predicate's facts are made, at the start or by rules, as it is written.
  std::map<Symbol, std::set<Atom::Mode>> made_as;
  /// Those whose affine facts are kept apart from their linear ones.
  std::set<Symbol> of_two_modes;
  /// The sorts of each predicate's arguments, and of each constructor's. Empty without declarations.
  std::map<Symbol, std::vector<std::string>> argument_sorts;
  std::map<std::string, std::vector<Symbol>> constructors;
  /// The offset at which each predicate and constant is declared.
  std::map<std::string, std::uint32_t> declared_at;
  /// The numbers and other ground terms that the file itself spells out.
  std::set<TermId> written;

  [[nodiscard]] Symbol predicate(const Atom& atom) const { return terms.symbol(atom.term); }
};

/// Thrown if the program cannot be grounded. The span is a rule's, or kOutsideTheFile.
struct Refusal {
  Span at;
  std::string code;
  std::string message;
  std::string hint;
};

}  // namespace clew::linear
