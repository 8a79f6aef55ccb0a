#pragma once

// A file's meaning, with definitions unfolded, and choices and stages turned into plain facts and rules.

#include <map>
#include <set>

#include "worlds/linear/syntax.hpp"
#include "worlds/linear/terms.hpp"

namespace clew::linear {

/// A number, or any other term, may be this deep.
inline constexpr std::uint32_t kDeepestTerm = 2000;

struct Atom {
  enum class Mode {
    linear,
    kept,  ///< A premise that is not used up.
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
  /// As written: the premises, if it has any, and what its conclusion's braces hold.
  std::optional<Span> written_premises;
  Span written_conclusion;
};

struct Clause {
  TermId head{};
  std::vector<TermId> body;
  std::uint32_t variables = 0;
};

struct Program {
  Dialect dialect = Dialect::celf;
  Terms terms;
  std::vector<Rule> rules;
  std::map<Symbol, std::vector<Clause>> tables;
  std::vector<Atom> start;
  /// Of the first `#query`: its right side as premises, and its left side.
  std::optional<Rule> query;
  std::vector<Atom> query_start;
  /// The sorts of each predicate's arguments, and of each constructor's. Empty without declarations.
  std::map<Symbol, std::vector<std::string>> argument_sorts;
  std::map<std::string, std::vector<Symbol>> constructors;
  /// The numbers and other ground terms that the file itself spells out.
  std::set<TermId> written;
};

}  // namespace clew::linear
