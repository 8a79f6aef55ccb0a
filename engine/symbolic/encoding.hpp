#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "engine/symbolic/forest.hpp"

namespace clew::symbolic {

/// Which level each variable has, and which code each of its values. Where values share a code, a diagram
/// cannot tell them apart, and describes an abstract copy of the world.
class Encoding {
 public:
  /// Every possible value has its own code. `flat` must outlive this.
  Encoding(const FlatTask& flat, const std::vector<VariableId>& order)
      : flat_(&flat), levels_(flat.possible.size()), digits_(1) {
    for (const VariableId variable : order) {
      levels_[variable] = static_cast<Level>(digits_.size());
      Digit& digit = digits_.emplace_back(Digit{variable, std::vector<Code>(flat.possible[variable].size())});
      std::iota(digit.codes.begin(), digit.codes.end(), 0);
      digit.size = static_cast<Code>(digit.codes.size());
    }
  }

  [[nodiscard]] const FlatTask& flat() const { return *flat_; }
  [[nodiscard]] Level top() const { return static_cast<Level>(digits_.size() - 1); }
  /// 0 for a variable that never changes.
  [[nodiscard]] Level level(VariableId variable) const { return levels_[variable]; }
  [[nodiscard]] VariableId variable(Level level) const { return digits_[level].variable; }
  [[nodiscard]] Code size(Level level) const { return digits_[level].size; }
  /// The possible values of a level, and the code of each.
  [[nodiscard]] const Values& values(Level level) const { return flat_->possible[variable(level)]; }
  [[nodiscard]] const std::vector<Code>& codes(Level level) const { return digits_[level].codes; }
  [[nodiscard]] Code code(Level level, Value value) const { return codes(level)[position(level, value)]; }
  [[nodiscard]] bool is_exact() const {
    return std::ranges::all_of(digits_, [](const Digit& digit) { return digit.size == digit.codes.size(); });
  }

  /// Gives all of a level's values one code.
  void hide(Level level) {
    std::ranges::fill(digits_[level].codes, 0);
    digits_[level].size = 1;
  }
  /// Gives `value` a code of its own.
  void single_out(Level level, Value value) {
    Digit& digit = digits_[level];
    Code& code = digit.codes[position(level, value)];
    if (std::ranges::count(digit.codes, code) > 1) code = digit.size++;
  }

 private:
  struct Digit {
    VariableId variable{};
    std::vector<Code> codes;
    Code size = 0;
  };

  [[nodiscard]] std::size_t position(Level level, Value value) const {
    const Values& all = values(level);
    if (value < all.size() && all[value] == value) return value;
    const auto at = std::ranges::lower_bound(all, value);
    if (at == all.end() || *at != value) throw std::logic_error("a value that was held impossible turned up");
    return static_cast<std::size_t>(at - all.begin());
  }

  const FlatTask* flat_;
  IdVector<VariableId, Level> levels_;
  std::vector<Digit> digits_;
};

/// The variables that can change, from the lowest level up. It goes by the rules alone:
///
/// - At the bottom lie those that nearly every rule reads, with the room on top of them. Walking about is
///   then settled first, in nodes that all else shares.
/// - If a thing with many places opens an exit, next come the flags that do, and then such things.
/// - Variables that rules tie together are neighbours.
/// - Otherwise, what can change sooner in play lies lower, since saturation works upward.
[[nodiscard]] std::vector<VariableId> variable_order(const FlatTask& flat);

/// A rule as the diagrams see it: one link for each level that it reads or writes, from the highest down.
/// Equal tails are shared, so that "in the hall" is worked out once for all the things that lie there.
using Relation = std::uint32_t;
/// It asks nothing and changes nothing.
inline constexpr Relation kEnd = 0;

struct Link {
  Level level = 0;
  std::vector<Code> from;  ///< Sorted. Empty if any code will do.
  std::optional<Code> to;
  Relation rest = kEnd;
  /// Of the whole relation from here: the rooms before and after, and whether it writes.
  Footprint before;
  Footprint after;
  bool writes = false;
  /// It asks only that the game goes on, which its level and those below decide. `rest` may start there.
  bool is_play_test = false;
  /// If there are any, it stands for all of these at once. They may start at its level too.
  std::vector<Relation> branches;

  [[nodiscard]] bool allows(Code code) const {
    return from.empty() || std::ranges::binary_search(from, code);
  }
};

class Relations {
 public:
  /// `encoding` must outlive this.
  explicit Relations(const Encoding& encoding);

  /// Valid until the next relation is made.
  [[nodiscard]] const Link& operator[](Relation relation) const { return links_[relation]; }
  [[nodiscard]] Relation make(const Cube& guard, const std::vector<Write>& writes = {},
                              bool with_play_test = false);
  /// What `rule` does while the game goes on. Several endings split play into many cubes, and one play test
  /// spares a rule a relation for each. Any may be kEnd.
  [[nodiscard]] std::vector<Relation> in_play(const Rule& rule);
  /// One that does what any of `relations` does. They part only at the level where they differ, so thirty
  /// exits that each advance a counter take one pass down a diagram, and not thirty.
  [[nodiscard]] Relation bundle(std::vector<Relation> relations);
  /// The highest level that says whether the game goes on; 0 if no play test is needed.
  [[nodiscard]] Level play_test_level() const { return play_test_level_; }

 private:
  Relation shared(Link link);

  const Encoding& encoding_;
  Level play_test_level_ = 0;
  std::map<std::vector<Relation>, Relation> bundles_;
  std::vector<Link> links_;
  std::map<std::tuple<Level, Relation, std::optional<Code>, std::vector<Code>>, Relation> known_;
};

}  // namespace clew::symbolic
