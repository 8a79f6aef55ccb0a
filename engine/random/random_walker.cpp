#include "engine/random/random_walker.hpp"

#include <optional>

#include "engine/random/batched_walks.hpp"
#include "engine/random/compiled_walks.hpp"
#include "engine/random/tabulated_walks.hpp"

namespace clew {

struct RandomWalker::Compiled {
  explicit Compiled(const WalkRules& rules) : packed(rules), chart(chart_walks(packed)) {}

  PackedRules packed;
  std::optional<WalkChart> chart;
};

RandomWalker::RandomWalker(const WalkRules& rules) : compiled_(std::make_unique<Compiled>(rules)) {}
RandomWalker::~RandomWalker() = default;

void RandomWalker::walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count,
                        const std::function<void(std::uint64_t run, const Walk& walk)>& take) const {
  WalkSink sink(compiled_->packed, take);
  if (compiled_->chart) {
    walk_by_chart(*compiled_->chart, compiled_->packed, {seed, first, count}, sink);
  } else {
    walk_in_convoy(compiled_->packed, {seed, first, count}, sink);
  }
}

}  // namespace clew
