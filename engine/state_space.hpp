#pragma once

// An engine takes a task, and finds out about its states. One that has seen them all (explicit/, symbolic/)
// gives a StateSpace, on which explanations and maps are written. It speaks of states and actions only.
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

/// Of the states that were seen.
struct Census {
  SearchCost cost;
  ActionTally tally;
  ValueSets values;
  /// How many times fewer states there would be if the variable were forgotten. An estimate.
  IdVector<VariableId, double> multipliers;
};

/// For the profiler. Each engine has one of the three.
struct EngineCost {
  std::optional<Census> census;
  std::optional<DiagramCost> diagrams;
  std::optional<ExternalCost> external;
};

/// The states of one kind that meet a condition, which has no `same_as`.
struct Selection {
  /// The last three are ends of the moves of `action`.
  enum class Kind { reached, safe, fatal_sources, fatal_targets, harmless_sources };

  Kind kind = Kind::reached;
  Condition where;
  ActionId action{};
};

/// Whether one of `ways` holds in some reachable state.
struct Question {
  std::vector<Condition> ways;
  bool endings_count = false;
  std::optional<FeatureId> feature;  ///< If they are a feature's, which the cases that were taken may settle.
};

/// Where a path is to end.
struct Target {
  enum class Kind {
    win,
    ending,        ///< One that meets `when` and none of `unless`, which have no `same_as`.
    miss,          ///< A state that is no ending, and from which no such ending can be reached.
    fatal_source,  ///< Where the soonest fatal move of `action` starts.
  };

  Kind kind = Kind::win;
  Condition when;
  std::vector<Condition> unless;
  ActionId action{};
};

/// The virtual functions are what an engine offers. The questions that follow them are written on those.
class StateSpace {
 public:
  struct Summary {
    std::string_view engine;
    bool is_complete = false;  ///< Whether every reachable state was seen.
    Extent extent;
    Counts counts;
    bool are_counts_exact = true;  ///< If not, they are of other states, and only a 0 says something.
  };

  /// `task` must outlive this.
  explicit StateSpace(const Task& task) : task_(task) {}
  StateSpace(const StateSpace&) = delete;
  StateSpace& operator=(const StateSpace&) = delete;
  virtual ~StateSpace() = default;

  /// These two heed no limit, so that they work after one has struck. A census takes a pass over all states.
  [[nodiscard]] virtual EngineCost cost(bool with_census) = 0;
  /// Brings the checkpoint up to date, if there is one.
  virtual void save() {}
  /// Runs the interpreter twice on states, and compares both results with the engine's own.
  /// Small worlds are audited whole; of large ones, a sample from all depths, unless `whole` is set.
  [[nodiscard]] virtual Audit audit(bool whole) = 0;

  /// Of equally short ones, it takes the actions that the task lists first. A win is sought among the states
  /// seen; an ending or a miss needs a complete search.
  [[nodiscard]] virtual std::optional<Path> shortest_path(const Target& target) = 0;
  /// Each variable's values in `states`; with `only`, just that one's set. With no such state, each is empty.
  [[nodiscard]] virtual ValueSets values_of(const Selection& states, std::optional<VariableId> only) = 0;

  /// These three need a complete search.
  [[nodiscard]] virtual std::vector<bool> answer(const std::vector<Question>& questions) = 0;
  /// How many states are no ending, and have no action with a case that holds. Nothing if that is not known.
  [[nodiscard]] virtual std::optional<Count> blocked_states() = 0;
  /// The actions after which the game goes on, but `condition`, which could still have held, never can.
  /// `condition` tests only the room.
  [[nodiscard]] virtual std::vector<Departure> departures(const Condition& condition) = 0;

  /// Works out which states are stuck. It must have returned before anything below is asked.
  /// After a search that was cut short, only what is certain to be stuck counts as stuck.
  /// It may be called again with another requirement.
  virtual void find_stuck(Requirement requirement) = 0;
  /// `state` must be reachable.
  [[nodiscard]] virtual bool is_stuck(const State& state) = 0;
  /// Fewest moves to a stuck state.
  [[nodiscard]] virtual std::optional<Distance> stuck_depth() = 0;
  /// A few safe states that meet `condition`, and none only if there is none. Which ones may vary.
  [[nodiscard]] virtual std::vector<State> safe_examples(const Condition& condition) = 0;
  /// As way_out_nearby(), from a safe state.
  [[nodiscard]] virtual WayOut way_out_from(const State& from) = 0;
  /// A state is in the first of `groups` that holds of it, or else in one more. They have no `same_as`.
  /// Nothing if the states are not all known.
  [[nodiscard]] virtual std::optional<Quotient> quotient(const std::vector<Condition>& groups,
                                                         bool with_links) = 0;

  /// Each action that is ever fatal, those fatal soonest first. It must have returned before anything else is
  /// asked about fatal or harmless moves.
  [[nodiscard]] virtual std::vector<ActionId> fatal_actions() = 0;
  /// With no `causes`: the soonest fatal move of `action`; of several, the one from the state with the least
  /// values. Otherwise: the one from the least state whose target meets none of them, which have no
  /// `same_as`. Its depth is then not worked out, and it has no trace.
  [[nodiscard]] virtual std::optional<FatalMove> fatal_move(ActionId action,
                                                            const std::vector<Condition>& causes) = 0;

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] std::string_view engine() const { return summary_.engine; }
  [[nodiscard]] bool is_complete() const { return summary_.is_complete; }
  [[nodiscard]] Extent extent() const { return summary_.extent; }
  [[nodiscard]] Counts counts() const {
    return summary_.are_counts_exact ? summary_.counts : summary_.counts.of_zeros();
  }
  /// Whether it is known that some state is doomed, and yet not stuck.
  [[nodiscard]] bool has_doomed_but_safe() const {
    return summary_.counts.doomed_states && summary_.counts.doomed_states != summary_.counts.stuck_states;
  }

  [[nodiscard]] std::optional<Path> shortest_win() { return shortest_path({Target::Kind::win}); }
  [[nodiscard]] std::optional<Path> shortest_ending(Condition when, std::vector<Condition> unless) {
    return shortest_path({Target::Kind::ending, std::move(when), std::move(unless)});
  }
  [[nodiscard]] std::optional<Path> shortest_miss(Condition when, std::vector<Condition> unless) {
    return shortest_path({Target::Kind::miss, std::move(when), std::move(unless)});
  }
  /// `move` is the soonest of its action. The trace has `move.depth` moves, and then `move`.
  [[nodiscard]] Trace trace_through(const FatalMove& move);
  [[nodiscard]] WayOut way_out(const FatalMove& move);

  /// Only a room is met in an ending, and no condition holds in one.
  [[nodiscard]] IdVector<FeatureId, bool> features_met();
  [[nodiscard]] bool ever_holds(const Condition& condition) {
    return answer({{.ways = {condition}}}).front();
  }

  [[nodiscard]] ValueSets values_reached() { return values_of({Selection::Kind::reached}, std::nullopt); }
  [[nodiscard]] ValueSet safe_values(const Condition& condition, VariableId variable) {
    return values_of({Selection::Kind::safe, condition}, variable).front();
  }
  /// In the targets of the fatal moves of `action` that meet `condition`.
  [[nodiscard]] ValueSet fatal_values(ActionId action, const Condition& condition, VariableId variable) {
    return values_of({Selection::Kind::fatal_targets, condition, action}, variable).front();
  }
  /// In the states where `action` is fatal.
  [[nodiscard]] ValueSet fatal_origins(ActionId action, VariableId variable) {
    return values_of({Selection::Kind::fatal_sources, {}, action}, variable).front();
  }
  /// In the states that meet `condition`, and from which `action` has a move that does such harm.
  [[nodiscard]] ValueSets source_values(ActionId action, Harm harm, const Condition& condition) {
    const auto kind =
        harm == Harm::fatal ? Selection::Kind::fatal_sources : Selection::Kind::harmless_sources;
    return values_of({kind, condition, action}, std::nullopt);
  }

 protected:
  /// Those that values_of() is asked about.
  [[nodiscard]] std::vector<VariableId> variables_of(std::optional<VariableId> only) const;
  /// How many of so many `states` an audit covers.
  [[nodiscard]] std::uint64_t audit_sample_size(std::uint64_t states, bool whole) const;
  /// Whether the interpreter gives just these `moves` twice running, and agrees on whether `state` is an
  /// ending.
  [[nodiscard]] bool interpreter_agrees(const State& state, const std::vector<Move>& moves, bool is_won,
                                        bool is_lost) const;

  const Task& task_;
  Summary summary_;
  bool losing_will_do_ = false;  ///< For a way out, by the last requirement.
};

}  // namespace clew
