#include "engine/transform/near_start.hpp"

namespace clew {
namespace {

// In actions tried and values copied: about a quarter of a second.
constexpr std::size_t kMostWork = 40'000'000;
constexpr std::size_t kWorkForAMove = 40;

}  // namespace

std::optional<Lifted> NearStart::nearest(const Wanted& wanted) {
  const auto successors = [&](const State& state) { return transitions_of(moves_from(world_, state)); };
  const auto note = [&](std::size_t from, Choice choice, std::size_t to) {
    links_.push_back({from, choice, to});
  };
  for (std::size_t next = 0;; ++next) {
    while (next == links_.size()) {
      const std::size_t work = search_.expanded() * world_.actions.size() +
                               links_.size() * (world_.variables.size() + kWorkForAMove);
      if (work > kMostWork || !search_.expand_next(successors, note)) return std::nullopt;
    }
    const auto [from, choice, to] = links_[next];
    if (!wanted(search_[from], choice.action, search_[to])) continue;
    Lifted found{search_.trace_to(from), search_[from], search_[to]};
    found.trace.push_back(choice);
    return found;
  }
}

}  // namespace clew
