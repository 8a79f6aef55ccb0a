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

#include "engine/random/walk.hpp"
#include "engine/random/walk_end.hpp"
#include "engine/successor/byte_panel.hpp"
#include "engine/successor/effect.hpp"
#include "engine/successor/key_layout.hpp"
#include "engine/successor/pivot.hpp"

namespace clew {

class PackedRules {
 public:
  /// One case of an action. Its size is a power of two, so that finding one takes a shift.
  struct alignas(128) Choice {
    PackedWeight weight;
    ActionId action{};
    std::uint8_t die = 0;
    bool starts_round = false;
    const Effect* sure = nullptr;  ///< The only outcome's, once this is in a bank.
    std::vector<PackedOutcome> outcomes;
    /// By case, if this stands for a whole action whose case the interpreter must find.
    std::vector<Choice> cases;
  };

  /// Up to 64 conditions. The cases of one action are neighbours, and are never split between two banks.
  struct Bank {
    BytePanel panel;
    std::uint64_t first_cases = 0;
    std::uint64_t last_cases = 0;
    std::uint64_t moving = 0;    ///< Cases that have an edge.
    std::uint64_t doubtful = 0;  ///< Cases that may have one.
    std::uint64_t stops = 0;     ///< Endings and traps. An inexact one holds too often.
    std::vector<Choice> choices;

    /// The first case that holds of each action, as in SuccessorGenerator::Bank, and every stop that holds.
    [[nodiscard, gnu::always_inline]] std::uint64_t taken(const Word* key) const {
      const std::uint64_t holding = panel.holding(key);
      return holding & ~((holding | last_cases) - first_cases);
    }
  };

  /// All that can happen at one value of the pivot.
  struct Page {
    std::vector<Bank> banks;
    bool is_even = true;  ///< Every action has weight 1.
    /// The only bank, unless it leaves a case for the interpreter to find.
    const Bank* sole = nullptr;
  };

  /// The actions of any weight that have an edge, in their order.
  struct Menu {
    std::size_t size = 0;
    bool may_stop = false;  ///< If not, no ending or trap holds.
  };

  /// `rules` must outlive this.
  explicit PackedRules(const WalkRules& rules);
  PackedRules(const PackedRules&) = delete;
  PackedRules& operator=(const PackedRules&) = delete;

  [[nodiscard]] const WalkRules& rules() const { return rules_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<Word>& start() const { return start_; }
  [[nodiscard]] std::size_t dice() const { return dice_; }
  /// Where the room lies, and its value by code. Without rooms it reads as 0, and has no values.
  [[nodiscard]] FieldBits room() const { return FieldBits::of(room_); }
  [[nodiscard]] const std::vector<Value>& room_values() const { return room_.values; }

  /// What follows is safe from any thread.
  [[nodiscard]] const Page& page(const Word* key) const {
    return pages_.get(key, [this](Code code) { return compile(code); });
  }

  /// `state` must be one of this world's, since variables that never change are left as they are.
  void unpack_changes(const Word* key, State& state) const {
    for (const Changing& part : changing_) state[part.variable] = part.values[part.bits.in(key)];
  }

  /// Lists the menu in `choices`, which has room for every action. `spare` has room for a key.
  [[gnu::always_inline]] Menu list(const Page& page, const Word* key, const Choice** choices,
                                   Word* spare) const {
    const Choice** next = choices;
    std::uint64_t stops = 0;
    for (const Bank& bank : page.banks) {
      const std::uint64_t taken = bank.taken(key);
      stops |= taken & bank.stops;
      if ((taken & bank.doubtful) != 0) [[unlikely]] {
        next = list_with_doubts(bank, taken, key, next, spare);
        continue;
      }
      const Choice* const by_bit = bank.choices.data();
      for (std::uint64_t moving = taken & bank.moving; moving != 0; moving &= moving - 1) {
        *next++ = by_bit + std::countr_zero(moving);
      }
    }
    return {static_cast<std::size_t>(next - choices), stops != 0 || next == choices};
  }

  /// Those of the `doubtful` cases that have an edge, in a sole bank.
  [[nodiscard]] std::uint64_t confirmed(const Bank& bank, std::uint64_t doubtful, const Word* key,
                                        Word* spare) const;

  [[nodiscard]] WalkEnd end_at(const Word* key, const Menu& menu) const {
    return menu.may_stop ? clew::end_at(rules_, layout_.unpack(key), menu.size > 0) : WalkEnd{};
  }

 private:
  class PageMaker;
  struct Changing {
    const Value* values;
    FieldBits bits;
    VariableId variable;
  };

  [[nodiscard]] std::unique_ptr<Page> compile(Code code) const;
  const Choice** list_with_doubts(const Bank& bank, std::uint64_t taken, const Word* key, const Choice** next,
                                  Word* spare) const;
  /// The case that is taken, if it has an edge.
  [[nodiscard]] const Choice* confirm(const Choice& choice, const Word* key, Word* spare) const;

  const WalkRules& rules_;
  KeyLayout layout_;
  std::vector<Word> start_;
  std::vector<Changing> changing_;
  std::size_t dice_;
  Field room_;
  Pivot pivot_;
  PivotIndex actions_;
  PerPivot<Page> pages_;
  // Used only while pages_ holds its lock.
  mutable BytePanel::Tables tables_;
  mutable EffectMaker effect_maker_;
};

}  // namespace clew
