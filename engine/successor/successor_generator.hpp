#pragma once

// A model compiled to work on keys.
//
// At one value of the pivot, most cases come down to "if these bits, then set those": such a case is a
// Rule. Panels find the rules that apply. A case that does not come down to that (chance, steps with
// conditions) has an Effect for each outcome. An action whose case panels cannot find is handed to the
// interpreter, so every model runs, at some speed.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "engine/successor/effect.hpp"
#include "engine/successor/guard_table.hpp"
#include "engine/successor/key_layout.hpp"
#include "engine/successor/low_variables.hpp"
#include "engine/successor/pivot.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

class SuccessorGenerator {
 public:
  /// key[word] = (key[word] & keep) + set. A field that is kept and added to is a counter.
  struct Patch {
    Word keep = ~Word{0};
    Word set = 0;
    std::uint32_t word = 0;
    std::uint8_t reach = 0;  ///< The bits up to the highest that it may change.

    /// Returns the bits that changed.
    Word apply(const Word* key, Word* next) const {
      return (next[word] = (key[word] & keep) + set) ^ key[word];
    }
  };

  struct Rule {
    Patch first;
    std::vector<Patch> more;  ///< To other words.
                              /// Of an interpreted rule, unless it stands for a whole action.
    std::unique_ptr<const std::vector<PackedOutcome>> outcomes;
    ActionId action{};
    /// The bits of word 0 up to the highest that it writes; more than a word if it writes another.
    std::uint8_t reach = 0;
    bool interpreted = false;  ///< It has no patches.

    /// Writes the key after a rule that is not interpreted. Returns whether it differs from `key`.
    bool apply(const Word* key, Word* next, std::size_t words) const {
      for (std::size_t word = 0; word < words; ++word) next[word] = key[word];
      Word changed = first.apply(key, next);
      for (const Patch& patch : more) changed |= patch.apply(key, next);
      return changed != 0;
    }
  };

  /// Up to 64 rules. The cases of one action are neighbours, and are never split between two banks.
  struct Bank {
    GuardTable panel;
    std::vector<Rule> rules;
    std::uint64_t first_cases = 0;
    std::uint64_t last_cases = 0;
    std::uint64_t effective = 0;       ///< Cases that do more than narrate.
    mutable std::uint64_t fired = 0;   ///< Cases that have been taken. Atomic; publishes nothing.
    std::vector<const Case*> options;  ///< By rule. Null for one that stands for a whole action.

    /// The first case that holds of each action. Subtracting borrows up to the lowest set bit of each
    /// action's cases, and the bit forced on at its last case stops the borrow there.
    template <std::size_t Words = 0>
    [[nodiscard]] std::uint64_t firing(const Word* key) const {
      const std::uint64_t holding = panel.holding<Words>(key);
      const std::uint64_t taken = holding & ~((holding | last_cases) - first_cases) & effective;
      if ((taken & ~std::atomic_ref(fired).load(std::memory_order_relaxed)) != 0) [[unlikely]] {
        std::atomic_ref(fired).fetch_or(taken, std::memory_order_relaxed);
      }
      return taken;
    }
  };

  /// No ending holds while (key[word] & mask) == absent. Most states are told from endings by this alone.
  struct Sign {
    Word mask = 0;
    Word absent = 0;
    std::uint32_t word = 0;
  };

  /// All that can happen at one value of the pivot.
  struct Page {
    Sign ending_sign;
    std::vector<GuardTable> endings;
    std::vector<const Ending*> ending_of_bit;  ///< Null where the interpreter must decide.
    std::vector<Bank> banks;
    std::vector<const Case*> untracked;  ///< Cases that may be taken here without a bank noting it.
    std::size_t most_moves = 0;
  };

  /// `task` must outlive this.
  explicit SuccessorGenerator(const Task& task);
  /// Other rules, on the keys of `other`. They must give no variable a value that it cannot have there.
  SuccessorGenerator(const Task& task, const SuccessorGenerator& other)
      : SuccessorGenerator(task, other.possible_, other.low_) {}
  SuccessorGenerator(const SuccessorGenerator&) = delete;
  SuccessorGenerator& operator=(const SuccessorGenerator&) = delete;

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] const ValueSets& possible() const { return possible_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] const Pivot& pivot() const { return pivot_; }
  [[nodiscard]] unsigned low_bits() const { return low_.bits; }

  /// What follows is safe from any thread.
  [[nodiscard]] const Page& page(const Word* key) const {
    return pages_.get(key, [this](Code code) { return compile(code); });
  }

  /// The ending that `key` is, or null.
  template <std::size_t Words = 0>
  [[nodiscard]] const Ending* ending_of(const Page& page, const Word* key) const {
    const Sign& sign = page.ending_sign;
    if ((key[Words == 1 ? 0 : sign.word] & sign.mask) == sign.absent) [[likely]] {
      return nullptr;
    }
    for (const GuardTable& panel : page.endings) {
      if (panel.holding(key) != 0) [[unlikely]] {
        return confirm_ending(page, key);
      }
    }
    return nullptr;
  }

  [[nodiscard]] const Ending* ending_of(const Word* key) const { return ending_of(page(key), key); }
  [[nodiscard]] std::vector<Word> start() const;
  /// Just what the interpreter gives, for a state within possible().
  [[nodiscard]] std::vector<Move> moves_from(const State& state) const;

  /// Calls `visit(rule)` for each rule that fires at `key`, in the order of the actions.
  template <std::size_t Words = 0, class Visit>
  [[gnu::always_inline]] static void for_each_firing(const Page& page, const Word* key, const Visit& visit) {
    for (const Bank& bank : page.banks) {
      const Rule* const rules = bank.rules.data();
      for (std::uint64_t firing = bank.firing<Words>(key); firing != 0; firing &= firing - 1) {
        visit(rules[static_cast<unsigned>(std::countr_zero(firing))]);
      }
    }
  }

  /// Writes the keys after an interpreted rule's action, and returns how many there are.
  std::size_t interpret(const Rule& rule, const Word* key, Word* out) const;

  /// The actions of the edges from `key`, in the order of its row, and the keys of their targets.
  void expand_labelled(const Word* key, std::vector<ActionId>& actions, std::vector<Word>& targets) const;

  /// Of the states that were expanded. Not while other threads are at work.
  struct CasesSeen {
    std::vector<const Case*> taken;
    std::vector<const Case*> perhaps_taken;  ///< No case outside the two lists was.
  };
  [[nodiscard]] CasesSeen cases_seen() const;

 private:
  SuccessorGenerator(const Task& task, ValueSets possible, std::optional<LowVariables> low);

  [[nodiscard]] std::unique_ptr<Page> compile(Code code) const;
  [[nodiscard]] const Ending* confirm_ending(const Page& page, const Word* key) const;

  const Task& task_;
  ValueSets possible_;
  LowVariables low_;
  KeyLayout layout_;
  Pivot pivot_;
  PivotIndex actions_;
  /// Of the actions that have many, such as one for each room.
  std::map<ActionId, PivotIndex> cases_;
  std::size_t most_results_ = 1;  ///< Of one action in one state.
  PerPivot<Page> pages_;
  // Used only while pages_ holds its lock.
  mutable GuardTableMaker panel_maker_;
  mutable EffectMaker effect_maker_;
};

}  // namespace clew
