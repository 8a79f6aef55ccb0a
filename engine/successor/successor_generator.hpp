#pragma once

// This folder compiles a task, so that the moves of a state are found fast.
//
// A state is packed into a key (key_layout). For each value of one variable (pivot), the cases that can apply
// there become a page of rules (rule_compiler). A guard table says which rules a key takes, and an effect
// makes the next key. What fits neither is left to the interpreter, so every task runs, at some speed.

#include <atomic>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "engine/successor/rule_compiler.hpp"
#include "engine/successor/successors.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/task.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// The variables for the low end of a key: those that moves change by themselves, to and fro, so that most
/// of their combinations are likely to be states. The choice affects only speed.
struct LowVariables {
  /// The first is the pivot: the room, or else the variable that tells most actions apart.
  std::vector<VariableId> variables;
  /// How many low bits should tell the states of one cell apart.
  unsigned bits = 0;
};

/// Safe from any thread. A page is compiled when it is first needed. The task must outlive this.
class SuccessorGenerator final : public Successors {
 public:
  /// Without `walks` it is for a search, which makes every edge of a state, and wants short keys. With
  /// `other` it works on the keys of that, and must give no variable a value that it cannot have there.
  explicit SuccessorGenerator(const Task& task, std::optional<ForWalks> walks = {},
                              const SuccessorGenerator* other = nullptr);

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] const ValueSets& possible() const { return possible_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] const Pivot& pivot() const { return pivot_; }

  [[nodiscard]] std::vector<Word> start() const override { return layout_.key_of(task_.start); }
  [[nodiscard]] unsigned low_bits() const override { return low_.bits; }
  [[nodiscard]] std::size_t action_count() const override { return task_.actions.size(); }
  const Ending* expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                std::vector<Word>& targets) const override;

  /// The ending that `key` is, or null.
  [[nodiscard]] const Ending* ending_of(const Word* key) const;
  /// Just what the interpreter gives, for a state within possible().
  [[nodiscard]] std::vector<Move> moves_from(const State& state) const;

  /// Of the states that were expanded. Not while other threads are at work.
  struct CasesSeen {
    std::vector<const Case*> taken;
    std::vector<const Case*> perhaps_taken;  ///< No case outside the two lists was.
  };
  [[nodiscard]] CasesSeen cases_seen() const;

  // The rest is for inner loops.

  [[nodiscard]] const RulePage& page(const Word* key) const {
    return pages_.get(key, [this](Code code) { return compiler_.compile(code); });
  }

  /// Returns the ending that `key` is, or else calls `visit(rule)` for each rule that it takes, in the order
  /// of the actions. `Words` is the length of a key, or 0 for any.
  template <std::size_t Words = 0, class Visit>
  [[gnu::always_inline]] const Ending* for_each_rule(const RulePage& page, const Word* key,
                                                     const Visit& visit) const {
    for (const RuleBank& bank : page.banks) {
      std::uint64_t taken = bank.taken(bank.guards.holding<Words>(key));
      // Stops never count as fired, so one test finds both them and the rules that are new.
      if ((taken & ~std::atomic_ref(bank.fired).load(std::memory_order_relaxed)) != 0) [[unlikely]] {
        if (const Ending* ending = ending_among(bank, taken, key)) return ending;
        std::atomic_ref(bank.fired).fetch_or(taken &= ~bank.stops, std::memory_order_relaxed);
      }
      const PackedRule* const rules = bank.rules.data();
      for (; taken != 0; taken &= taken - 1) visit(rules[static_cast<unsigned>(std::countr_zero(taken))]);
    }
    return nullptr;
  }

  /// Writes each distinct result of `rule` that differs from `key`, and returns how many there are.
  std::size_t write_results(const PackedRule& rule, const Word* key, Word* out) const;
  /// The most that it writes.
  [[nodiscard]] std::size_t most_results() const { return compiler_.most_results(); }

  /// Of the case that `rule` takes at `key`. A search keeps none for a constant rule.
  [[nodiscard]] std::span<const PackedOutcome> outcomes_of(const PackedRule& rule, const Word* key) const {
    return rule.kind == PackedRule::Kind::whole_action ? outcomes_by_interpreter(rule, key) : *rule.outcomes;
  }
  /// Writes the key after `outcome` to `next`, and returns whether it differs from `key`.
  bool apply(const PackedOutcome& outcome, const Word* key, Word* next) const;

 private:
  [[nodiscard]] const Ending* ending_among(const RuleBank& bank, std::uint64_t holding,
                                           const Word* key) const;
  [[nodiscard]] std::span<const PackedOutcome> outcomes_by_interpreter(const PackedRule& rule,
                                                                       const Word* key) const;

  const Task& task_;
  ValueSets possible_;
  LowVariables low_;
  KeyLayout layout_;
  Pivot pivot_;
  PerPivot<RulePage> pages_;
  mutable RuleCompiler compiler_;  ///< It compiles only while pages_ holds its lock.
};

}  // namespace clew
