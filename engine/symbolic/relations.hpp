#pragma once

// A rule as the diagrams see it: one link for each level that it reads or writes, from the highest down.
// Equal tails are shared, so that "in the hall" is worked out once for all the things that lie there.

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "engine/symbolic/encoding.hpp"

namespace clew::symbolic {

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
