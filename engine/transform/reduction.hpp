#pragma once

// This folder turns a task into a smaller one. Each transform's header says what it preserves and when it
// declines, lifting.hpp has the ways back for traces, and docs/contributing/engines.md gives the arguments.
// Slicing steps (slicing.hpp) and folding copies (copies.hpp) work on a task as written. The other passes
// work on its flat rules, and each takes a Reduction and gives one; a pass that finds nothing to do leaves no
// note.

#include <string>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "engine/effort.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// Which passes to run. They run in this order.
struct Passes {
  bool slice = true;
  bool forget = true;
  bool merge = true;
};

/// A smaller task in which a state is stuck, won or lost just if the states that it stands for are.
struct Reduction {
  /// What one pass did.
  struct Note {
    std::string pass;
    std::string effect;
  };

  explicit Reduction(FlatTask whole)
      : flat(std::move(whole)), forgotten_in(flat.possible.size()), stand_ins(flat.possible.size()) {}

  /// Its rules name the world's actions. Their guards are still about the world's values: stand-ins take
  /// over only in as_task().
  FlatTask flat;
  /// The rooms in which a variable is held at its first value. Empty if there is none.
  IdVector<VariableId, ValueSet> forgotten_in;
  /// For each value, the one that stands for it. Empty if each stands for itself.
  IdVector<VariableId, std::vector<Value>> stand_ins;
  /// The rules that move between values with one stand-in. If there is any, lengths are not kept.
  std::vector<Rule> undoable;
  std::vector<Note> notes;  ///< Of the passes that changed something.

  [[nodiscard]] bool is_forgotten(VariableId variable, Value room) const {
    return room < forgotten_in[variable].size() && forgotten_in[variable][room];
  }
  [[nodiscard]] Value stand_in(VariableId variable, Value value) const {
    return value < stand_ins[variable].size() ? stand_ins[variable][value] : value;
  }
  [[nodiscard]] Values stand_ins_of(VariableId variable, const std::vector<Value>& values) const;
  /// The state that stands for `state`.
  [[nodiscard]] State reduce(State state) const;
  /// A condition that holds of the stand-in of every state that meets `condition`, and perhaps of more.
  [[nodiscard]] Condition loosen(const Condition& condition) const;
  /// With `whole`'s variables, and one action for each rule.
  [[nodiscard]] Task as_task(const Task& whole) const;
};

[[nodiscard]] Reduction reduce(const Task& whole, Passes passes, Effort& effort);

}  // namespace clew
