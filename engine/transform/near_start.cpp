#include "engine/transform/near_start.hpp"

namespace clew {
namespace {

// In actions tried and values copied: about a quarter of a second.
constexpr std::size_t kMostWork = 40'000'000;
constexpr std::size_t kWorkForAMove = 40;

}  // namespace

NearStart::NearStart(const Task& world, Budget& budget)
    : world_(world), budget_(budget), seen_{world.start}, visits_{{&*seen_.begin(), 0, {}}} {}

bool NearStart::expand_next() {
  const std::size_t work =
      expanded_ * world_.actions.size() + links_.size() * (world_.variables.size() + kWorkForAMove);
  if (expanded_ == visits_.size() || work > kMostWork) return false;
  budget_.require();
  const std::vector<Move> moves = moves_from(world_, *visits_[expanded_].place);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const auto [to, is_new] = seen_.insert(moves[i].next);
    links_.push_back({expanded_, choice_among(moves, i), &*to});
    if (is_new) visits_.push_back({&*to, expanded_, links_.back().choice});
  }
  ++expanded_;
  return true;
}

std::optional<Lifted> NearStart::nearest(const Wanted& wanted) {
  for (std::size_t next = 0;; ++next) {
    while (next == links_.size()) {
      if (!expand_next()) return std::nullopt;
    }
    const Link& link = links_[next];
    if (!wanted(*visits_[link.from].place, link.choice.action, *link.to)) continue;
    Lifted found{trace_to(visits_, link.from), *visits_[link.from].place, *link.to};
    found.trace.push_back(link.choice);
    return found;
  }
}

}  // namespace clew
