#pragma once

// Celf's definitions of terms, such as `add2 : nat -> nat = \!x. s (s x)`, unfolded by beta reduction.

#include <deque>
#include <map>

#include "worlds/formats/linear/parse/syntax.hpp"

namespace clew::linear {

struct Substitution;

/// A term as it is written, with the values of the lambdas' variables around it.
struct Suspension {
  const Formula* formula = nullptr;
  const Substitution* values = nullptr;
  bool is_in_definition = false;
};

struct Substitution {
  std::string_view name;
  Suspension value;
  const Substitution* outer = nullptr;
};

/// A term in weak head normal form: its head is a name that stands for nothing else, or it is not
/// first-order.
struct Spine {
  Suspension head;
  std::vector<Suspension> arguments;
  Span source;  ///< Where the term is used, outside all definitions.
};

class Reducer {
 public:
  /// Takes the definitions of terms out of `statements`.
  Reducer(std::vector<Statement>& statements, Complaints& complaints);

  [[nodiscard]] bool defines(const std::string& name) const { return definitions_.contains(name); }
  /// Whether `term` is just the name of a definition, and so means the same everywhere.
  [[nodiscard]] bool is_closed(const Suspension& term, const Substitution* binders) const;

  /// The names of `binders` are variables, which hide definitions. Gives up if that takes too many steps.
  [[nodiscard]] Spine reduced(Suspension term, const Substitution* binders, Span source,
                              Complaints& complaints);
  /// Ends the life of all that reduced() has given.
  void reset();

 private:
  std::map<std::string, Formula> definitions_;
  std::deque<Substitution> substitutions_;
  std::size_t steps_ = 0;
};

/// The innermost that has this name, or null.
[[nodiscard]] const Substitution* find_substitution(const Substitution* list, std::string_view name);

}  // namespace clew::linear
