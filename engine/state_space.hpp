#pragma once

// What the checker may ask of an engine that has solved a model. It speaks of states and actions only.
//
// Every answer is the same for any thread count, unless a limit cut the search short. Any question may
// throw OutOfBudget. A state is *safe* if it is neither stuck nor an ending.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/statistics.hpp"
#include "worlds/model/task.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// A number of moves. In a world too large to search in order of distance, fewer may do.
struct Distance {
  std::size_t moves = 0;
  bool is_least = true;
};

struct Path {
  Trace trace;
  bool is_shortest = true;
};

/// An action, and the rooms from which it does what was asked about.
struct Departure {
  ActionId action{};
  ValueSet rooms;
};

enum class Harm { fatal, none };

enum class Fate { safe, stuck, won, lost };

/// The reachable states, sorted into groups and then by fate.
struct Quotient {
  struct Part {
    std::size_t group = 0;
    Fate fate = Fate::safe;
    Count states;
  };
  /// Between two parts, by position, with the first action that leads from one to the other.
  struct Link {
    std::size_t from = 0;
    std::size_t to = 0;
    ActionId action{};
  };

  std::vector<Part> parts;  ///< In order, and none empty.
  std::vector<Count> group_states;
  std::vector<Link> links;  ///< In order.
};

struct FatalMove {
  Choice choice;
  State from;
  State to;
  Distance depth;  ///< Of `from`.
};

/// What a player could have done in place of a fatal move.
struct WayOut {
  Trace moves;
  /// It is a shortest way to its kind of ending. If not, it is one move that is not fatal.
  bool is_whole = false;
};

struct Audit {
  std::uint64_t states = 0;
  bool agreed = true;
};

/// How many edges each action gave, and how many states it found first.
/// Past the first million states, it is estimated from a sample.
struct ActionTally {
  struct Entry {
    std::uint64_t edges = 0;
    std::uint64_t new_states = 0;
  };

  IdVector<ActionId, Entry> actions;
  bool is_sampled = false;
};

/// For the profiler, of the states that were seen.
struct Census {
  SearchCost cost;
  ActionTally tally;
  ValueSets values;
  /// How many times fewer states there would be if the variable were forgotten. An estimate.
  IdVector<VariableId, double> multipliers;
};

class StateSpace {
 public:
  StateSpace() = default;
  StateSpace(const StateSpace&) = delete;
  StateSpace& operator=(const StateSpace&) = delete;
  virtual ~StateSpace() = default;

  [[nodiscard]] virtual std::string_view engine() const = 0;
  /// Whether every reachable state was seen.
  [[nodiscard]] virtual bool is_complete() const = 0;
  [[nodiscard]] virtual Extent extent() const = 0;
  [[nodiscard]] virtual Counts counts() const = 0;

  /// Among the states seen. Of equally short ones, it takes the actions that the model lists first.
  [[nodiscard]] virtual std::optional<Path> shortest_win() = 0;
  /// Runs the interpreter twice on states, and compares both results with the engine's own.
  /// Small worlds are audited whole; of large ones, a sample from all depths, unless `whole` is set.
  [[nodiscard]] virtual Audit audit(bool whole) = 0;

  /// For the profiler; each engine has one of the three. They heed no limit, so that they work after one has
  /// struck.
  [[nodiscard]] virtual std::optional<Census> census() { return std::nullopt; }
  [[nodiscard]] virtual std::optional<DiagramCost> diagram_cost() { return std::nullopt; }
  [[nodiscard]] virtual std::optional<ExternalCost> external_cost() { return std::nullopt; }

  /// Brings the checkpoint up to date, if there is one. It heeds no limit either.
  virtual void save() {}

  /// To an ending that meets `when` and none of `unless`, which have no `same_as`. It needs a complete
  /// search.
  [[nodiscard]] virtual std::optional<Path> shortest_ending(const Condition& when,
                                                            const std::vector<Condition>& unless) = 0;
  /// To a state that is no ending, and from which no such ending can be reached. It needs the same.
  [[nodiscard]] virtual std::optional<Path> shortest_miss(const Condition& when,
                                                          const std::vector<Condition>& unless) = 0;

  /// The states that are no ending, and in which no action has a case that holds. It needs a complete search.
  [[nodiscard]] virtual std::optional<Count> blocked_states() { return std::nullopt; }

  /// These four need a complete search. Only a room is met in an ending, and no condition holds in one.
  [[nodiscard]] virtual IdVector<FeatureId, bool> features_met() = 0;
  [[nodiscard]] virtual bool ever_holds(const Condition& condition) = 0;
  [[nodiscard]] virtual ValueSets values_reached() = 0;
  /// The actions after which the game goes on, but `condition`, which could still have held, never can.
  /// `condition` tests only the room.
  [[nodiscard]] virtual std::vector<Departure> departures(const Condition& condition) = 0;

  /// Works out which states are stuck. It must have returned before anything below is asked.
  /// After a search that was cut short, only what is certain to be stuck counts as stuck.
  /// It may be called again with another requirement.
  virtual void find_stuck(Requirement requirement) = 0;
  /// Whether it is known that some state is doomed, and yet not stuck.
  [[nodiscard]] virtual bool has_doomed_but_safe() const {
    const Counts known = counts();
    return known.doomed_states && known.doomed_states != known.stuck_states;
  }
  /// `state` must be reachable.
  [[nodiscard]] virtual bool is_stuck(const State& state) = 0;
  /// A state is in the first of `groups` that holds of it, or else in one more. They have no `same_as`.
  /// Nothing if the states are not all known.
  [[nodiscard]] virtual std::optional<Quotient> quotient(const std::vector<Condition>& groups,
                                                         bool with_links) = 0;
  /// Fewest moves to a stuck state.
  [[nodiscard]] virtual std::optional<Distance> stuck_depth() = 0;

  /// Each action that is ever fatal, those fatal soonest first. It must have returned before the next seven.
  [[nodiscard]] virtual std::vector<ActionId> fatal_actions() = 0;
  /// The soonest fatal move of `action`; of several, the one from the state with the least values.
  [[nodiscard]] virtual FatalMove first_fatal(ActionId action) = 0;
  /// The fatal move of `action` from the least state whose target meets none of `causes`, which have no
  /// `same_as`. Its depth is not worked out, and it has no trace.
  [[nodiscard]] virtual std::optional<FatalMove> other_fatal(ActionId action,
                                                             const std::vector<Condition>& causes) = 0;
  /// The values of `variable` in the targets of the fatal moves of `action` that meet `condition`.
  [[nodiscard]] virtual ValueSet fatal_values(ActionId action, const Condition& condition,
                                              VariableId variable) = 0;
  /// The values of `variable` in the states where `action` is fatal.
  [[nodiscard]] virtual ValueSet fatal_origins(ActionId action, VariableId variable) = 0;
  /// Each variable's values in the states that meet `condition`, and from which `action` has a move that does
  /// such harm. If there is no such state, each set is empty.
  [[nodiscard]] virtual ValueSets source_values(ActionId action, Harm harm, const Condition& condition) = 0;
  /// A trace of `move.depth` moves, and then `move`.
  [[nodiscard]] virtual Trace trace_through(const FatalMove& move) = 0;
  [[nodiscard]] virtual WayOut way_out(const FatalMove& move) = 0;

  /// A few safe states that meet `condition`, and none only if there is none. Which ones may vary.
  [[nodiscard]] virtual std::vector<State> safe_examples(const Condition& condition) = 0;
  /// The values of `variable` in the safe states that meet `condition`.
  [[nodiscard]] virtual ValueSet safe_values(const Condition& condition, VariableId variable) = 0;
};

}  // namespace clew
