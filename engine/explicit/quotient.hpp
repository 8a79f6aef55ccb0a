#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "engine/explicit/explorer.hpp"
#include "engine/state_space.hpp"

namespace clew {

/// Numbers the parts that a quotient may have: one for each group and fate. Safe from any thread.
class QuotientSlots {
 public:
  /// The first action of any edge between each two slots, by `from << 32 | to`.
  using Links = std::map<std::uint64_t, ActionId>;

  QuotientSlots(const KeyLayout& layout, const std::vector<Condition>& groups)
      : groups_(groups.size()), panels_(guard_tables_for(layout, groups)) {}

  [[nodiscard]] std::size_t count() const { return (groups_ + 1) * kFates; }
  [[nodiscard]] std::size_t of(const Word* key, Fate fate) const {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
      if (const std::uint64_t holding = panels_[panel].holding(key); holding != 0) {
        return (panel * GuardTable::kWidth + static_cast<unsigned>(std::countr_zero(holding))) * kFates +
               index_of(fate);
      }
    }
    return groups_ * kFates + index_of(fate);
  }

  template <class Map>
  static void link(Map& links, std::uint64_t ends, ActionId action) {
    ActionId& first = links.try_emplace(ends, action).first->second;
    first = std::min(first, action);
  }
  /// `counts` has the states of each slot.
  [[nodiscard]] static Quotient assemble(const std::vector<std::uint64_t>& counts, const Links& links);

 private:
  static constexpr std::size_t kFates = 4;

  std::size_t groups_;
  std::vector<GuardTable> panels_;
};

/// Solution::quotient for a complete state space. `not_stuck` is null if the world names no win.
[[nodiscard]] Quotient quotient_of(const SuccessorGenerator& generator, const StateGraph& space,
                                   const StateSet* not_stuck, const std::vector<Condition>& groups,
                                   bool with_links, Sweeper& sweeper);

}  // namespace clew
