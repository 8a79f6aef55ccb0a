#pragma once

#include <optional>
#include <set>
#include <vector>

#include "checker/explain/cause.hpp"
#include "checker/problem.hpp"

namespace clew {

/// Sorts every fatal move into findings, one for each mistake, shortest first. An action is in just one.
///
/// Two actions are the same mistake if a cause of one covers the other; if they lead into the same closed set
/// of rooms for the same reason; or if they do the same to the same thing and their causes overlap, as with
/// three keys that each open the wrong door. Returns whether it finished; if the budget ran out, `findings`
/// has the first ones.
bool find_mistakes(const Problem& problem, StateSpace& space, const CauseFinder& causes, Budget& budget,
                   std::vector<Finding>& findings);

/// Where any ending will do: claims the mistakes after which the player can only lose, less those that are
/// among the findings. Afterwards `space` takes every doomed state for stuck. Throws OutOfBudget.
void list_ruins(const Problem& problem, StateSpace& space, Budget& budget, Claims& claims);

/// For a world too large to search: the nearest move, among the first few thousand states, after which
/// the player is evidently stuck. The stuck region may be of any size, since it is never entered.
/// The start must not be hopeless. Throws OutOfBudget.
[[nodiscard]] std::optional<Finding> find_shallow_trap(const World& world, Requirement requirement,
                                                       const CauseFinder& causes, Budget& budget);

/// Every finding that has a trace is made by this. `trace` ends with `move`, and `words` say the cause.
/// Throws std::logic_error if the interpreter does not agree.
[[nodiscard]] Finding make_finding(const World& world, const FatalMove& move, const Trace& trace,
                                   const Condition& cause, std::string words);
/// The same with its `why`. `rank` is how many findings come before it.
[[nodiscard]] Finding finding_for(const World& world, const FatalMove& move, const Trace& trace,
                                  const Condition& cause, const CauseFinder& causes, std::size_t rank = 0);
/// Its depth is not known to be the least.
[[nodiscard]] FatalMove last_move_of(const World& world, const Trace& trace);
/// With no causes.
[[nodiscard]] Finding::Fatal fatal_entry(const World& world, ActionId id, const State& from);
[[nodiscard]] std::set<ActionId> fatal_actions_in(const std::vector<Finding>& findings);

/// Fills in the steps of the findings and ruins that a page shows, while `limits` allow, and of later ones
/// while the steps are few.
void narrate(const World& world, Claims& claims, const Limits& limits);

// losses.cpp

/// What `move` put out of reach and where that is needed later, for the variables of `cause`.
/// If the harm is done on another line than the action's own, that line is named too.
/// The more findings come before it (`rank`), the less is searched, so that many cost little more than a few.
[[nodiscard]] std::vector<Remark> explain_losses(const World& world, const FatalMove& move,
                                                 const Condition& cause, const CauseFinder& causes,
                                                 std::size_t rank);

// root_cause.cpp

/// Why a world cannot be won: it follows needs back from the win, to the first thing that can never
/// happen or to a circle of locks.
///
/// `reached` holds every value that any state has. `ever_holds` is of the states in play.
[[nodiscard]] Finding root_cause(const World& world, ValueSets reached, const EverHolds& ever_holds);

/// The position of the opening's move since which the win has been out of reach; past the end if it is not.
[[nodiscard]] std::size_t first_hopeless_move(const Opening& opening,
                                              const std::function<bool(const State&)>& is_hopeless);
/// Has `root` say that the opening is to blame, and which move of it.
void blame_move(const Problem& problem, std::size_t position, Finding& root);

}  // namespace clew
