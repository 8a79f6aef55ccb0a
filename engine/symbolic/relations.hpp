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

using Chain = std::uint32_t;
/// It asks nothing and changes nothing.
inline constexpr Chain kEnd = 0;

struct Link {
  Level level = 0;
  std::vector<Code> from;  ///< Sorted. Empty if any code will do.
  std::optional<Code> to;
  Chain rest = kEnd;
  /// Of the whole chain from here: the rooms before and after, and whether it writes.
  Footprint before;
  Footprint after;
  bool writes = false;
  /// It asks only that the game goes on, which its level and those below decide. `rest` may start there.
  bool is_gate = false;
  /// If there are any, it stands for all of these at once. They may start at its level too.
  std::vector<Chain> branches;

  [[nodiscard]] bool allows(Code code) const {
    return from.empty() || std::ranges::binary_search(from, code);
  }
};

class Chains {
 public:
  /// `encoding` must outlive this.
  explicit Chains(const Encoding& encoding);

  /// Valid until the next chain is made.
  [[nodiscard]] const Link& operator[](Chain chain) const { return links_[chain]; }
  [[nodiscard]] Chain make(const Cube& guard, const std::vector<Write>& writes = {}, bool with_gate = false);
  /// What `rule` does while the game goes on. Several endings split play into many cubes, and one gate spares
  /// a rule a chain for each. Any may be kEnd.
  [[nodiscard]] std::vector<Chain> in_play(const Rule& rule);
  /// One that does what any of `chains` does. They part only at the level where they differ, so thirty exits
  /// that each advance a counter take one pass down a diagram, and not thirty.
  [[nodiscard]] Chain bundle(std::vector<Chain> chains);
  /// The highest level that says whether the game goes on; 0 if no gate is needed.
  [[nodiscard]] Level gate_level() const { return gate_level_; }

 private:
  Chain shared(Link link);

  const Encoding& encoding_;
  Level gate_level_ = 0;
  std::map<std::vector<Chain>, Chain> bundles_;
  std::vector<Link> links_;
  std::map<std::tuple<Level, Chain, std::optional<Code>, std::vector<Code>>, Chain> known_;
};

}  // namespace clew::symbolic
