#pragma once

// A task with its cases, chance, copies, counters and comparisons multiplied out into rules of one form:
// "if these variables have one of these values, give those variables those values". The reductions and the
// symbolic engine work on this.

#include <compare>
#include <optional>
#include <vector>

#include "engine/effort.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {

/// Sorted, and not empty.
using Values = std::vector<Value>;

struct Bound {
  VariableId variable{};
  Values values;

  bool operator==(const Bound&) const = default;
};

/// Holds if each variable is within its bound. Sorted by variable.
using Cube = std::vector<Bound>;

struct Write {
  VariableId variable{};
  Value value = 0;

  auto operator<=>(const Write&) const = default;  // NOLINT(modernize-use-nullptr): it takes a 0 for one.
};

/// Where its guard holds, the game goes on, and the writes change something, it is an edge of `action`.
/// No two rules of one action give the same edge.
struct Rule {
  ActionId action{};
  Cube guard;
  std::vector<Write> writes;  ///< Sorted by variable, and not empty.
};

struct FlatTask {
  /// Every value that a variable can take, and perhaps more. The rest of this is true only within these.
  IdVector<VariableId, Values> possible;
  State start;
  std::optional<VariableId> room;
  std::vector<Rule> rules;  ///< In the order of the actions, and of their outcomes.
  /// Each state is in exactly one of these cubes.
  std::vector<Cube> won;
  std::vector<Cube> lost;
  std::vector<Cube> playing;

  /// The values that `cube` allows to `variable`.
  [[nodiscard]] const Values& allowed(const Cube& cube, VariableId variable) const;
  /// A task without a room variable is taken to have one room, 0.
  [[nodiscard]] std::size_t room_limit() const { return room ? possible[*room].back() + 1 : 1; }
  [[nodiscard]] Value room_of(const State& state) const { return room ? state[*room] : 0; }
  [[nodiscard]] const Values& rooms_of(const Cube& cube) const;
  /// The room that `rule` puts the player in, if it does.
  [[nodiscard]] std::optional<Value> destination(const Rule& rule) const;
  [[nodiscard]] bool is_playing(const State& state) const;
  /// By variable: the room, and what the endings read.
  [[nodiscard]] std::vector<bool> always_read() const;
  /// Narrows `cube`, so that `variable` has one of `values`. Returns false if then it holds nowhere.
  bool narrow(Cube& cube, VariableId variable, const Values& values) const;
  /// Drops the writes that the guard shows to change nothing. Returns whether any is left.
  bool trim(Rule& rule) const;
  /// Whether `rule` may lead from a state in play to an ending.
  [[nodiscard]] bool can_end(const Rule& rule) const;
  /// Cubes that do not overlap, and hold just where `condition` does.
  [[nodiscard]] std::vector<Cube> cubes_of(const Condition& condition) const;
};

[[nodiscard]] FlatTask flatten(const Task& task, Effort& effort);

[[nodiscard]] bool holds(const Cube& cube, const State& state);
[[nodiscard]] State state_after(const Rule& rule, State state);
/// What `rule` writes to `variable`, if anything.
[[nodiscard]] std::optional<Value> written(const Rule& rule, VariableId variable);
[[nodiscard]] Condition as_condition(const Cube& cube);

/// The moves that the rules give, which an audit holds against the interpreter's: they must be the same, in
/// the same order. It tries only the rules of the room.
class RuleIndex {
 public:
  /// `flat` must outlive this.
  explicit RuleIndex(const FlatTask& flat);

  [[nodiscard]] std::vector<Move> moves_from(const State& state) const;

 private:
  const FlatTask& flat_;
  std::vector<std::vector<const Rule*>> by_room_;
  std::vector<const Rule*> anywhere_;
};

}  // namespace clew
