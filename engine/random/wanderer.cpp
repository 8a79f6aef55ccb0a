#include "engine/random/wanderer.hpp"

#include <optional>

#include "engine/random/convoy.hpp"
#include "engine/successor/packed_rules.hpp"
#include "engine/random/walk_chart.hpp"

namespace clew {

struct Wanderer::Compiled {
  explicit Compiled(const WalkRules& rules) : packed(rules), chart(chart_walks(packed)) {}

  PackedRules packed;
  std::optional<WalkChart> chart;
};

Wanderer::Wanderer(const WalkRules& rules) : compiled_(std::make_unique<Compiled>(rules)) {}
Wanderer::~Wanderer() = default;

void Wanderer::walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count,
                    const std::function<void(std::uint64_t run, const Walk& walk)>& take) const {
  WalkSink sink(compiled_->packed, take);
  if (compiled_->chart) {
    walk_by_chart(*compiled_->chart, compiled_->packed, {seed, first, count}, sink);
  } else {
    walk_in_convoy(compiled_->packed, {seed, first, count}, sink);
  }
}

}  // namespace clew
