#pragma once

// The task is the part of a world that an engine sees. It is data, not callbacks, so that it can be analysed,
// packed into bit masks and written out. interpreter.hpp says what it means.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/id_vector.hpp"
#include "worlds/source/source_file.hpp"

namespace clew {

enum class DomainId : std::uint32_t {};
enum class VariableId : std::uint32_t {};
enum class ActionId : std::uint32_t {};
enum class FeatureId : std::uint32_t {};
/// These two are of the presentation, and mean nothing to an engine.
enum class ProseId : std::uint32_t {};
enum class EpilogueId : std::uint32_t {};

/// A position in a variable's domain.
using Value = std::uint32_t;
using State = IdVector<VariableId, Value>;

struct DomainValue {
  enum class Kind { plain, carried, gone };

  std::string id;
  std::string name;  ///< The author's words.
  Kind kind = Kind::plain;
};

/// A finite list of values. Variables share domains, since every thing has the same places.
using Domain = std::vector<DomainValue>;

enum class Role {
  room,     ///< Where the player is. At most one variable has this role.
  place,    ///< Where a thing is. Its domain starts with the rooms, in their order.
  flag,     ///< 0 is clear and 1 is set.
  mark,     ///< A flag that the reader added: something that happens only once has happened.
  counter,  ///< The values are numbers, in rising order.
  choice,   ///< The values are names.
  hand,     ///< Whether a thing of which there can be copies is carried: 0 is no and 1 is yes.
  floor,    ///< Whether a copy of `thing` lies in `room`: 0 is no.
  fact,     ///< How many times a fact holds.
  rivals,   ///< Which one holds of some facts that exclude each other. A value of the kind `gone` is none.
};

struct Variable {
  std::string id;
  std::string name;  ///< The author's words.
  Role role = Role::flag;
  DomainId domain{};
  Span source;
  /// For the role `floor`: the thing's `hand` variable, and the room.
  VariableId thing{};
  Value room = 0;
  /// For the role `room`: the world has no rooms, and these are rival facts that serve as rooms on a map.
  bool is_stand_in = false;

  [[nodiscard]] bool is_thing() const { return role == Role::place || role == Role::hand; }
  [[nodiscard]] bool is_fact() const { return role == Role::fact || role == Role::rivals || is_stand_in; }
};

/// Holds if the variable has one of `values` or equals `same_as`; if `negated`, the opposite.
///
/// `same_as` says "the thing is where the player is" in one test instead of one case for each room,
/// which keeps a task no larger than its file.
struct Test {
  VariableId variable{};
  std::vector<Value> values;  ///< Sorted.
  bool negated = false;
  std::optional<VariableId> same_as;
  Span source;
};

/// Holds if all of its tests do.
using Condition = std::vector<Test>;

[[nodiscard]] inline bool mentions(const Condition& condition, VariableId variable) {
  return std::ranges::find(condition, variable, &Test::variable) != condition.end();
}

struct Step {
  enum class Kind {
    set,   ///< `variable` becomes `value`.
    copy,  ///< `variable` takes the value of `from`, whose domain is no larger.
    add,   ///< `variable` moves by `amount`, stopping at the ends of its domain.
    say,   ///< `prose` is told.
  };

  Kind kind = Kind::set;
  VariableId variable{};
  Value value = 0;
  VariableId from{};
  std::int32_t amount = 0;
  ProseId prose{};
  Condition when;  ///< Tested when the step's turn comes.
  Span source;
  /// It withdraws an offer, which the player can have again for the asking. So a move that does nothing else
  /// is never fatal, and in no shortest trace.
  bool is_incidental = false;
};

struct Outcome {
  std::vector<Step> steps;
  /// An outcome of weight 0 cannot happen. With `weight_from`, the weight is that variable's value.
  std::uint32_t weight = 1;
  std::optional<VariableId> weight_from;
};

struct Case {
  Condition when;
  std::vector<Outcome> outcomes;  ///< More than one is chance.
  Span source;
  /// Features that are met wherever this case is taken. It spares a search for them, and may be left empty.
  std::vector<FeatureId> shows;
  /// An event that the action sets off in this case. Steps with another source than the case's are its own.
  std::optional<FeatureId> event;
  /// What takes the player somewhere that they did not ask to go, such as "passing out". Usually empty.
  std::string detour;
  /// It does nothing only because a bound leaves the move out. In the world as written, play goes on.
  bool is_beyond_bound = false;
};

struct Action {
  std::string label;
  /// When the player may try it. It then takes its first case that holds, or does nothing.
  Condition offered;
  std::vector<Case> cases;
  /// What it is done to, if that is a thing.
  std::optional<VariableId> object;
  /// The game takes it, not the player. That matters to play, and not to what is reachable.
  bool automatic = false;
  Span source;
  /// It answers a question that the move before it drew, and means little alone.
  bool is_answer = false;

  // The rest matters to a simulation, and not to what is reachable.
  /// How likely it is beside the other actions that have a move. With `weight_from`, that variable's value.
  std::uint32_t weight = 1;
  std::optional<VariableId> weight_from;
  /// Each die has its own run of random numbers, so that two variants of a world get the same luck.
  std::uint8_t die = 0;
  bool starts_round = false;
};

struct Ending {
  std::string id;
  bool won = false;
  Condition when;
  std::optional<EpilogueId> epilogue;
  Span source;
  /// If the format itself keeps it from firing, why. `when` then never holds.
  std::string why_never;
  /// A loss that only cuts play short, because some resource has run out, such as time.
  bool is_limit = false;
};

/// Something that the author wrote and presumably means a player to meet.
struct Feature {
  /// One that is `own` is of a sort that only its format has, and an OwnCheck has the words for it.
  enum class Kind { room, thing, exit, verb, event, own, stall };

  Kind kind = Kind::room;
  std::string id;
  std::string description;      ///< "the exit 'down' of 'pool'"
  std::vector<Condition> ways;  ///< It is met in a state where any of these holds.
  /// Features without which it cannot be met, so that one mistake is not warned of ten times.
  std::vector<FeatureId> needs;
  Span source;
  /// Whenever it is met at all, some case that shows it is taken somewhere.
  bool always_shown = false;
  std::string why_wayless;       ///< For a warning, if `ways` is empty.
  std::string why_no_way_holds;  ///< For a warning, if it has several. Otherwise the first is explained.
};

/// One of several parts of a win, each of which can be achieved, or lost for good, by itself.
struct Subgoal {
  std::string id;
  std::string name;  ///< The author's words.
  Condition when;
};

/// Which states are stuck. A state is *doomed* if it is no ending, and no win can be reached from it.
enum class Requirement {
  win,          ///< The doomed ones.
  ending,       ///< Those from which no ending, won or lost, can be reached.
  win_or_loss,  ///< The doomed ones from which some play never ends: it loops, or runs out of moves.
};

/// As `--require` takes it.
[[nodiscard]] inline const char* name_of(Requirement requirement) {
  if (requirement == Requirement::win_or_loss) return "win-or-loss";
  return requirement == Requirement::win ? "win" : "ending";
}

struct Task {
  IdVector<DomainId, Domain> domains;
  IdVector<VariableId, Variable> variables;
  State start;
  IdVector<ActionId, Action> actions;
  std::vector<Step> after_move;  ///< Run after the steps of every outcome.
  std::vector<Ending> endings;   ///< The first that holds ends the game.
  std::vector<Subgoal> subgoals;
  IdVector<FeatureId, Feature> features;

  [[nodiscard]] const Domain& domain(VariableId variable) const {
    return domains[variables[variable].domain];
  }
  [[nodiscard]] std::optional<VariableId> room_variable() const {
    for (const VariableId variable : variables.ids()) {
      if (variables[variable].role == Role::room) return variable;
    }
    return std::nullopt;
  }
  /// The same, unless it is a stand-in: the player is never said to be in one of those.
  [[nodiscard]] std::optional<VariableId> own_room() const {
    const auto room = room_variable();
    return room && !variables[*room].is_stand_in ? room : std::nullopt;
  }
  [[nodiscard]] bool has_rounds() const { return std::ranges::any_of(actions, &Action::starts_round); }
};

/// The value that says that `thing`, a variable that is_thing(), is carried.
[[nodiscard]] inline Value carried_value(const Task& task, VariableId thing) {
  const Domain& places = task.domain(thing);
  return static_cast<Value>(std::ranges::find(places, DomainValue::Kind::carried, &DomainValue::kind) -
                            places.begin());
}

}  // namespace clew
