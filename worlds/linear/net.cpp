#include "worlds/linear/net.hpp"

#include "worlds/linear/scout.hpp"

namespace clew::linear {
namespace {

// Some milliseconds. Most programs end within it, and most endless ones show their loop.
constexpr std::size_t kFirstStatesScouted = 5000;
constexpr std::size_t kMostInstancesForeseen = 500'000;
// Instances that never fire only serve to explain why.
constexpr std::size_t kMostIdleInstances = 5000;
constexpr std::uint32_t kDepthForeseen = 64;

/// The instances that might fire if nothing were used up, if they are not too many.
std::optional<Grounder> foreseen(const Program& program, const Scout& scout, std::size_t most_instances,
                                 std::uint32_t bound) {
  std::uint32_t deepest = bound;
  for (const TermId term : program.written) deepest = std::max(deepest, program.terms[term].depth);
  Grounder all = scout.grounder();
  return all.saturate(most_instances, deepest + kDepthForeseen) ? std::optional(std::move(all))
                                                                : std::nullopt;
}

std::optional<Net> by_invariants(const Program& program, Net net, Budget& budget) {
  std::vector<const Tally*> changes;
  for (const Instance& instance : net.grounder.instances()) {
    if (!instance.is_beyond_bound) changes.push_back(&instance.change);
  }
  net.invariants = find_invariants(program.terms, net.start, changes, budget);
  std::map<FactId, std::int32_t> totals;
  for (const Invariant& invariant : net.invariants) {
    for (const FactId fact : invariant.facts)
      totals[fact] = std::min(totals.try_emplace(fact, invariant.total).first->second, invariant.total);
  }
  net.most = {net.start.begin(), net.start.end()};
  for (const Tally* change : changes) {
    for (const auto& [fact, amount] : *change) {
      if (amount < 0) continue;
      if (!is_persistent(fact) && !totals.contains(fact) && !net.bound) return std::nullopt;
      const auto allowed = static_cast<std::int32_t>(net.bound.value_or(INT32_MAX));
      net.most[fact] = std::max(
          net.most[fact],
          is_persistent(fact) ? 1 : std::min(totals.contains(fact) ? totals[fact] : allowed, allowed));
    }
  }
  return net;
}

}  // namespace

Net ground(Program& program, std::optional<std::uint32_t> bound, Budget& budget) {
  const Tally start = tally_of(program.start);
  Scout scout(program, start, bound, budget);
  if (!scout.explore(kFirstStatesScouted)) {
    if (auto all = foreseen(program, scout, kMostInstancesForeseen, bound.value_or(0))) {
      if (auto net =
              by_invariants(program, {.grounder = std::move(*all), .start = start, .bound = bound}, budget))
        return std::move(*net);
    }
    scout.explore(SIZE_MAX);
  }
  const std::deque<Instance>& met = scout.grounder().instances();
  std::vector<const Tally*> changes;
  for (std::size_t i = 0; i < met.size(); ++i) {
    if (scout.has_fired(i)) changes.push_back(&met[i].change);
  }
  std::vector<Invariant> invariants = find_invariants(program.terms, start, changes, budget);
  return {
      foreseen(program, scout, met.size() + kMostIdleInstances, bound.value_or(0)).value_or(scout.grounder()),
      start, scout.most(), std::move(invariants), bound};
}

}  // namespace clew::linear
