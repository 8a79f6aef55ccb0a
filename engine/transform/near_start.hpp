#pragma once

#include <boost/container_hash/hash.hpp>

#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "engine/transform/lifting.hpp"
#include "engine/visits.hpp"
#include "support/budget.hpp"

namespace clew {

/// The world's states nearest the start, breadth first. Merging loses lengths, and this wins back those that
/// are short enough.
class NearStart {
 public:
  using Wanted = std::function<bool(const State& from, ActionId action, const State& to)>;

  /// `world` and `budget` must outlive this.
  NearStart(const Task& world, Budget& budget);

  /// The shortest trace whose last move is `wanted`, and of those the one with the earliest actions; nothing
  /// if that is too far.
  [[nodiscard]] std::optional<Lifted> nearest(const Wanted& wanted);

 private:
  struct Link {
    std::size_t from;
    Choice choice;
    const State* to;
  };

  bool expand_next();

  const Task& world_;
  Budget& budget_;
  std::unordered_set<State, boost::hash<State>> seen_;
  std::vector<Visit<State>> visits_;
  std::vector<Link> links_;
  std::size_t expanded_ = 0;
};

}  // namespace clew
