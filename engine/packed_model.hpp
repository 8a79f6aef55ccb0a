#pragma once

// A model compiled to work on keys.
//
// At one value of the pivot, most cases come down to "if these bits, then set those": such a case is a
// Rule. Panels find the rules that apply. Whatever does not come down to that (chance, counters, steps
// with conditions) is handed to the interpreter, action by action, so every model runs, at some speed.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/key_layout.hpp"
#include "engine/panel.hpp"
#include "engine/pivot.hpp"
#include "worlds/model.hpp"
#include "worlds/value_sets.hpp"

namespace clew {

class PackedModel {
 public:
  /// key[word] = (key[word] & keep) | set
  struct Patch {
    Word keep = ~Word{0};
    Word set = 0;
    std::uint32_t word = 0;
  };

  struct Rule {
    Patch first;
    std::uint32_t more_begin = 0;  ///< Patches to other words, in Page::patches.
    std::uint32_t more_end = 0;
    ActionId action{};
    bool interpreted = false;
  };

  /// Up to 64 rules. The cases of one action are neighbours, and are never split between two banks.
  struct Bank {
    Panel panel;
    std::uint64_t first_cases = 0;
    std::uint64_t last_cases = 0;
    std::uint64_t effective = 0;      ///< Cases that do more than narrate.
    mutable std::uint64_t fired = 0;  ///< Cases that have been taken. Atomic; publishes nothing.

    /// The first case that holds of each action. Subtracting borrows up to the lowest set bit of each
    /// action's cases, and the bit forced on at its last case stops the borrow there.
    [[nodiscard]] std::uint64_t firing(const Word* key) const {
      const std::uint64_t holding = panel.holding(key);
      const std::uint64_t taken = holding & ~((holding | last_cases) - first_cases) & effective;
      if ((taken & ~std::atomic_ref(fired).load(std::memory_order_relaxed)) != 0) [[unlikely]] {
        std::atomic_ref(fired).fetch_or(taken, std::memory_order_relaxed);
      }
      return taken;
    }
  };

  /// All that can happen at one value of the pivot.
  struct Page {
    std::vector<Panel> endings;
    std::vector<const Ending*> ending_of_bit;  ///< Null where the interpreter must decide.
    std::vector<Bank> banks;
    std::vector<Rule> rules;         ///< 64 for each bank but the last.
    std::vector<const Case*> cases;  ///< By rule. Null for a rule that stands for a whole action.
    std::vector<Patch> patches;
    std::size_t most_moves = 0;
  };

  /// `model` must outlive this.
  explicit PackedModel(const Model& model);
  PackedModel(const PackedModel&) = delete;
  PackedModel& operator=(const PackedModel&) = delete;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const ValueSets& possible() const { return possible_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] const Pivot& pivot() const { return pivot_; }

  /// What follows is safe from any thread.
  [[nodiscard]] const Page& page(const Word* key) const {
    return pages_.get(key, [this](Code code) { return compile(code); });
  }

  /// The ending that `key` is, or null.
  [[nodiscard]] const Ending* ending_of(const Page& page, const Word* key) const {
    for (const Panel& panel : page.endings) {
      if (panel.holding(key) != 0) [[unlikely]]
        return confirm_ending(page, key);
    }
    return nullptr;
  }

  /// Writes the key of each edge's target to `out`, which has room for page.most_moves of them, in the
  /// order of the actions, and returns how many. `key` must not be an ending.
  ///
  /// `Words` is the length of a key, or 0 if that is not known when compiling. `label(position, action)`
  /// is told of each edge; a later call for the same position replaces an earlier one.
  template <std::size_t Words, class Label>
  std::size_t expand(const Page& page, const Word* key, Word* out, const Label& label) const {
    const std::size_t words = Words != 0 ? Words : layout_.words();
    std::size_t count = 0;
    const Rule* rules = page.rules.data();
    for (const Bank& bank : page.banks) {
      for (std::uint64_t firing = bank.firing(key); firing != 0; firing &= firing - 1) {
        const Rule& rule = rules[std::countr_zero(firing)];
        Word* next = out + count * words;
        if (rule.interpreted) [[unlikely]] {
          for (std::size_t left = interpret(rule.action, key, next); left > 0; --left)
            label(count++, rule.action);
          continue;
        }
        for (std::size_t word = 0; word < words; ++word) next[word] = key[word];
        Word changed = apply(rule.first, Words == 1 ? 0 : rule.first.word, key, next);
        for (std::uint32_t more = rule.more_begin; Words != 1 && more < rule.more_end; ++more) {
          changed |= apply(page.patches[more], page.patches[more].word, key, next);
        }
        label(count, rule.action);
        count += changed != 0 ? 1 : 0;  // A branch here would be mispredicted.
      }
      if (&bank != &page.banks.back()) rules += Panel::kWidth;
    }
    return count;
  }

  /// The actions of the edges from `key`, in the order of its row, and the keys of their targets.
  void expand_labelled(const Word* key, std::vector<ActionId>& actions, std::vector<Word>& targets) const;

  /// Cases that changed something in a state that was expanded; perhaps not all of them.
  /// Not while other threads are at work.
  [[nodiscard]] std::vector<const Case*> cases_taken() const;

 private:
  static Word apply(const Patch& patch, std::uint32_t word, const Word* key, Word* next) {
    const Word before = key[word];
    next[word] = (before & patch.keep) | patch.set;
    return next[word] ^ before;
  }

  [[nodiscard]] std::unique_ptr<Page> compile(Code code) const;
  [[nodiscard]] const Ending* confirm_ending(const Page& page, const Word* key) const;
  std::size_t interpret(ActionId action, const Word* key, Word* out) const;

  const Model& model_;
  ValueSets possible_;
  KeyLayout layout_;
  Pivot pivot_;
  PivotIndex actions_;
  PerPivot<Page> pages_;
  mutable PanelMaker panel_maker_;  // Used only while pages_ holds its lock.
};

}  // namespace clew
