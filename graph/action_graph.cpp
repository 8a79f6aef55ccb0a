#include "graph/action_graph.hpp"

#include <algorithm>

namespace clew {

void EdgeStore::add_chunk(std::size_t count) {
  // Chunks grow, so that a small world touches no huge page and a large one makes few system calls.
  constexpr std::size_t kFirstBytes = std::size_t{256} << 10;
  constexpr std::size_t kMostBytes = std::size_t{32} << 20;
  const std::size_t bytes = chunks_.empty() ? kFirstBytes : std::min(chunks_.back().bytes() * 8, kMostBytes);
  Pages chunk;
  chunk.grow(std::max(bytes, count * sizeof(StateId)));
  const Pages& kept = chunks_.emplace_back(std::move(chunk));
  next_ = static_cast<StateId*>(kept.data());
  end_ = next_ + kept.bytes() / sizeof(StateId);
}

void ActionGraph::add_layer(std::span<const Run> runs) {
  for (const Run& run : runs) edge_count_ += edges(run).size();
  runs_.insert(runs_.end(), runs.begin(), runs.end());
  layer_starts_.push_back(runs_.size());
}

void ActionGraph::seal(std::size_t id_limit, std::vector<EdgeStore> stores) {
  id_limit_ = id_limit;
  stores_ = std::move(stores);
}

std::size_t ActionGraph::depth_of(const Run& run) const {
  const auto next = std::ranges::upper_bound(layer_starts_, static_cast<std::size_t>(&run - runs_.data()));
  return static_cast<std::size_t>(next - layer_starts_.begin()) - 1;
}

}  // namespace clew
