#pragma once

// The rules of a walk, compiled to work on keys.
//
// The explicit engine makes every edge of a state; a walk needs to know which there are, but makes just one.
// So where a case may change nothing, the condition for that goes into the panel as a case before it, and
// the first case that holds then says whether the action has an edge. Only where no such condition is exact
// are the steps tried. Endings and traps are bits of the same panels.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/chance/walk.hpp"
#include "engine/chance/walk_end.hpp"
#include "engine/effect.hpp"
#include "engine/key_layout.hpp"
#include "engine/panel.hpp"
#include "engine/pivot.hpp"

namespace clew {

class PackedRules {
 public:
  struct Result {
    PackedWeight weight;
    Effect effect;
  };

  /// One case of an action.
  struct Choice {
    PackedWeight weight;
    ActionId action{};
    std::uint8_t die = 0;
    bool starts_round = false;
    std::vector<Result> results;
    /// By case, if this stands for a whole action whose case the interpreter must find.
    std::vector<Choice> cases;
  };

  /// Up to 64 conditions. The cases of one action are neighbours, and are never split between two banks.
  struct Bank {
    Panel panel;
    std::uint64_t first_cases = 0;
    std::uint64_t last_cases = 0;
    std::uint64_t moving = 0;    ///< Cases that have an edge.
    std::uint64_t doubtful = 0;  ///< Cases that may have one.
    std::uint64_t stops = 0;     ///< Endings and traps. An inexact one holds too often.
    std::vector<Choice> choices;
  };

  /// All that can happen at one value of the pivot.
  struct Page {
    std::vector<Bank> banks;
    bool is_even = true;  ///< Every action has weight 1.
  };

  /// The actions of any weight that have an edge, in their order.
  struct Menu {
    std::size_t size = 0;
    bool is_even = true;
    bool may_stop = false;  ///< If not, no ending or trap holds.
  };

  /// `rules` must outlive this.
  explicit PackedRules(const WalkRules& rules);
  PackedRules(const PackedRules&) = delete;
  PackedRules& operator=(const PackedRules&) = delete;

  [[nodiscard]] const WalkRules& rules() const { return rules_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }

  /// What follows is safe from any thread.
  ///
  /// Lists the menu in `choices`, which has room for every action. `spare` has room for a key.
  [[gnu::always_inline]] Menu list(const Word* key, const Choice** choices, Word* spare) const {
    const Page& page = pages_.get(key, [this](Code code) { return compile(code); });
    const Choice** next = choices;
    std::uint64_t stops = 0;
    for (const Bank& bank : page.banks) {
      const std::uint64_t holding = bank.panel.holding(key);
      stops |= holding & bank.stops;
      // The first case that holds of each action, as in PackedModel::Bank.
      const std::uint64_t taken = holding & ~((holding | bank.last_cases) - bank.first_cases);
      if ((taken & bank.doubtful) != 0) [[unlikely]] {
        next = list_with_doubts(bank, taken, key, next, spare);
        continue;
      }
      const Choice* const by_bit = bank.choices.data();
      for (std::uint64_t moving = taken & bank.moving; moving != 0; moving &= moving - 1) {
        *next++ = by_bit + std::countr_zero(moving);
      }
    }
    return {static_cast<std::size_t>(next - choices), page.is_even, stops != 0 || next == choices};
  }

  [[nodiscard]] WalkEnd end_at(const Word* key, const Menu& menu) const {
    return menu.may_stop ? clew::end_at(rules_, layout_.unpack(key), menu.size > 0) : WalkEnd{};
  }

 private:
  class PageMaker;

  [[nodiscard]] std::unique_ptr<Page> compile(Code code) const;
  const Choice** list_with_doubts(const Bank& bank, std::uint64_t taken, const Word* key, const Choice** next,
                                  Word* spare) const;
  /// The case that is taken, if it has an edge.
  [[nodiscard]] const Choice* confirm(const Choice& choice, const Word* key, Word* spare) const;

  const WalkRules& rules_;
  KeyLayout layout_;
  Pivot pivot_;
  PivotIndex actions_;
  PerPivot<Page> pages_;
  // Used only while pages_ holds its lock.
  mutable PanelMaker panel_maker_;
  mutable EffectMaker effect_maker_;
};

}  // namespace clew
