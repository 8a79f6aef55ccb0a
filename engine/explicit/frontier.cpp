#include "engine/explicit/frontier.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace clew {
namespace {

constexpr std::size_t kFewestStatesToSort = 4096;
// Each bucket is a place being written, and this many stay in the nearer caches.
constexpr std::size_t kMostBuckets = 2048;
constexpr std::size_t kStatesForEachBucket = 32;

}  // namespace

void merge_frontier(const std::vector<std::span<const StateId>>& found, std::size_t id_limit, StateId* out,
                    Workers& workers) {
  std::size_t states = 0;
  for (const auto& some : found) states += some.size();
  if (states < kFewestStatesToSort) {
    for (const auto& some : found) out = std::copy(some.begin(), some.end(), out);
    return;
  }

  // One pass of a counting sort, on the high bits.
  const auto shift =
      static_cast<unsigned>(std::bit_width(id_limit / std::min(kMostBuckets, states / kStatesForEachBucket)));
  const std::size_t buckets = (id_limit >> shift) + 1;
  std::vector<std::vector<std::uint32_t>> places(found.size());
  workers.run([&](unsigned worker) {
    places[worker].resize(buckets);
    std::uint32_t* const counts = places[worker].data();
    for (const StateId state : found[worker]) ++counts[index_of(state) >> shift];
  });
  std::uint32_t before = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    for (std::vector<std::uint32_t>& counts : places) before += std::exchange(counts[bucket], before);
  }
  workers.run([&](unsigned worker) {
    std::uint32_t* const next = places[worker].data();
    for (const StateId state : found[worker]) out[next[index_of(state) >> shift]++] = state;
  });
}

}  // namespace clew
