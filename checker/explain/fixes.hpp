#pragma once

// A fix is a change to the world's own file. It is offered only after the changed text has been read and
// checked again.

#include <string>
#include <vector>

#include "checker/problem.hpp"

namespace clew {

/// One way to mend a finding: a change for each of its fatal actions.
struct Remedy {
  std::vector<Patch> patches;
  /// It forbids just the fatal moves, so whatever was safe stays so.
  bool is_exact = true;
};

/// For one finding.
struct Remedies {
  std::vector<Remedy> options;  ///< The best first.
  std::string obstacle;         ///< Why there is none.
};

/// Whether to look for fixes. If not, and that needs saying, the findings say why.
[[nodiscard]] bool wants_fixes(const Request& request, const World& world, Claims& claims);

/// One entry for each finding. It asks `space`, and checks nothing. Throws OutOfBudget.
[[nodiscard]] std::vector<Remedies> remedies_for(const World& world, const Claims& claims, StateSpace& space);

/// Gives each finding its fix or the reason for having none, and the report a diff of all the fixes.
/// Throws OutOfBudget.
void try_remedies(const Problem& problem, const std::vector<Remedies>& remedies, Claims& claims,
                  Budget& budget);

// guards.cpp

struct Guard {
  Condition tests;
  /// Whether it still allows every move of the action that is not fatal.
  bool forbids_nothing_else = false;
};

/// Guards that fail wherever `action` is fatal, and hold somewhere where it is not; none if it is always
/// fatal.
///
/// Those that forbid nothing else come first, and then the shorter. A test is one that an author could write:
/// a flag is set or clear, a thing is carried or not, or lies in one place, or the player is in one room.
[[nodiscard]] std::vector<Guard> guards_against(const World& world, ActionId action, StateSpace& space);

[[nodiscard]] inline bool are_alike(const Test& a, const Test& b) {
  return a.variable == b.variable && a.values == b.values && a.negated == b.negated;
}

/// Whether `action` has no move that is not fatal.
[[nodiscard]] bool is_always_fatal(ActionId action, StateSpace& space);

}  // namespace clew
