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

  [[nodiscard]] bool allows(Code code) const {
    return from.empty() || std::ranges::binary_search(from, code);
  }
};

class Chains {
 public:
  /// `encoding` must outlive this.
  explicit Chains(const Encoding& encoding) : encoding_(encoding), links_(1) {}

  /// Valid until the next chain is made.
  [[nodiscard]] const Link& operator[](Chain chain) const { return links_[chain]; }
  [[nodiscard]] Chain make(const Cube& guard, const std::vector<Write>& writes = {});
  /// What `rule` does where `playing` holds too; kEnd if that is nowhere.
  [[nodiscard]] Chain in_play(const Rule& rule, const Cube& playing);

 private:
  Chain shared(Link link);

  const Encoding& encoding_;
  std::vector<Link> links_;
  std::map<std::tuple<Level, Chain, std::optional<Code>, std::vector<Code>>, Chain> known_;
};

}  // namespace clew::symbolic
