#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/search.hpp"
#include "engine/transform/lifting.hpp"

namespace clew {

/// The world's states nearest the start, breadth first. Merging loses lengths, and this wins back those that
/// are short enough.
class NearStart {
 public:
  using Wanted = std::function<bool(const State& from, ActionId action, const State& to)>;

  /// `world` and `budget` must outlive this.
  NearStart(const Task& world, Budget& budget) : world_(world), search_(world.start, {.budget = &budget}) {}

  /// The shortest trace whose last move is `wanted`, and of those the one with the earliest actions; nothing
  /// if that is too far.
  [[nodiscard]] std::optional<Lifted> nearest(const Wanted& wanted);

 private:
  struct Link {
    std::size_t from;
    Choice choice;
    std::size_t to;
  };

  const Task& world_;
  Search<> search_;
  std::vector<Link> links_;
};

}  // namespace clew
