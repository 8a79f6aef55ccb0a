#pragma once

// A rule is one case of an action at one value of the pivot. Most come down to "if these bits, then set
// those".

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/successor/effect.hpp"
#include "engine/successor/guard_table.hpp"

namespace clew {

struct PackedOutcome {
  PackedValue weight;
  const Outcome* source;
  std::optional<Effect> effect;  ///< Nothing if the steps are left to the interpreter.
};

/// Its size is a power of two, so that finding one takes a shift.
struct PackedRule {
  enum class Kind : std::uint8_t {
    constant,      ///< `effect` is all patches, and always happens.
    one_effect,    ///< `effect` is that of the only outcome.
    outcomes,      ///< Only `outcomes` says what it does.
    whole_action,  ///< The interpreter must find the case. `outcomes` is the first of one list for each.
  };

  Effect effect;
  const std::vector<PackedOutcome>* outcomes = nullptr;
  ActionId action{};
  Kind kind = Kind::whole_action;
  /// Of a constant rule: the bits of word 0 up to the highest that it writes, unless it writes another word.
  std::uint8_t reach = UINT8_MAX;
  std::uint8_t die = 0;
  bool starts_round = false;

  [[nodiscard]] bool is_constant() const { return kind == Kind::constant; }
};

/// Up to 64 rules, a bit for each. The cases of one action are neighbours, and are never split between two
/// banks. A *stop*, which is an ending or a trap, stands as an action with one case, before any real one.
struct RuleBank {
  GuardTable guards;
  std::vector<PackedRule> rules;
  std::uint64_t first_cases = 0;
  std::uint64_t last_cases = 0;
  std::uint64_t effective = 0;         ///< The rules that may have an edge, and the stops.
  std::uint64_t doubtful = 0;          ///< Those of them that are not sure to have one.
  std::uint64_t stops = 0;             ///< An inexact one holds too often.
  mutable std::uint64_t fired = 0;     ///< Rules that have been taken. Atomic; publishes nothing.
  std::vector<const Case*> cases;      ///< By rule. Null for a stop or a whole action.
  std::vector<const Ending*> endings;  ///< By stop. Null where the interpreter must decide.

  /// The first case that holds of each action, if it is effective. Subtracting borrows up to the lowest set
  /// bit of each action's cases, and the bit forced on at its last case stops the borrow there.
  [[nodiscard]] std::uint64_t taken(std::uint64_t holding) const {
    return holding & ~((holding | last_cases) - first_cases) & effective;
  }
};

/// All that can happen at one value of the pivot.
struct RulePage {
  std::vector<RuleBank> banks;
  const RuleBank* sole = nullptr;  ///< The only bank, if there is just one.
  std::size_t most_moves = 0;
  bool is_even = true;  ///< Every action has weight 1.
};

/// A walk needs to know which edges a state has, but makes just one. So where a case may change nothing, the
/// condition for that becomes a rule before it, and the guard table then says whether the action has an edge.
/// Only where no such condition is exact does a rule stay doubtful. An action of weight 0 has no edge, and
/// guards are read by the byte.
struct ForWalks {
  std::vector<Condition> traps;
};

/// Makes pages, and owns what they point to. Not for two threads at once.
class RuleCompiler {
 public:
  /// The first three must outlive this.
  RuleCompiler(const Task& task, const KeyLayout& layout, const Pivot& pivot, std::optional<ForWalks> walks);

  [[nodiscard]] std::unique_ptr<RulePage> compile(Code code);

  /// Of one action in one state.
  [[nodiscard]] std::size_t most_results() const { return most_results_; }
  /// Cases that may be taken on some page without a bank noting it.
  [[nodiscard]] const std::vector<const Case*>& untracked() const { return untracked_; }

 private:
  class PageBuilder;

  const Task& task_;
  const KeyLayout& layout_;
  const Pivot& pivot_;
  std::optional<ForWalks> walks_;
  PivotIndex actions_;
  std::map<ActionId, PivotIndex> cases_;  ///< Of the actions that have many, such as one for each room.
  std::size_t most_results_ = 1;
  GuardTableMaker guard_tables_;
  EffectMaker effects_;
  std::deque<std::vector<PackedOutcome>> outcomes_;
  std::map<ActionId, std::vector<std::vector<PackedOutcome>>> whole_actions_;  ///< They serve every page.
  std::vector<const Case*> untracked_;
};

}  // namespace clew
