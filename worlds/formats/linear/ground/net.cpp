#include "worlds/formats/linear/ground/net.hpp"

#include <algorithm>
#include <iterator>

#include "worlds/formats/linear/ground/state_search.hpp"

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
  if (scout.grounder().needs_states()) return std::nullopt;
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
      net.most[fact] =
          std::max(net.most[fact], is_persistent(fact)
                                       ? net.limits->of(fact)
                                       : std::min(totals.contains(fact) ? totals[fact] : allowed, allowed));
    }
  }
  return net;
}

/// Raises the limit of each persistent fact of which a move needs more copies than are counted, if there can
/// be more. Returns whether there was one.
bool raise_limits(const Program& program, const Grounder& grounder, CopyLimits& limits) {
  const Tally start = tally_of(program.start);
  std::unordered_set<FactId> made;
  Tally wanted;
  for (const Instance& instance : grounder.instances()) {
    for (const auto& [fact, amount] : instance.change) {
      if (is_persistent(fact)) made.insert(fact);
    }
    for (const Tally& needs : instance.needs) {
      std::ranges::copy_if(needs, std::back_inserter(wanted), [&](const auto& need) {
        return is_persistent(need.first) && need.second > limits.of(need.first);
      });
    }
  }
  std::erase_if(wanted, [&](const auto& need) {
    return !made.contains(need.first) && count_in(start, need.first) < need.second;
  });
  for (const auto& [fact, count] : wanted) limits.raise(fact, count);
  return !wanted.empty();
}

Net net_of(const Program& program, Scout& scout, const Tally& start,
           const std::shared_ptr<const CopyLimits>& limits, std::optional<std::uint32_t> bound,
           Budget& budget) {
  if (!scout.explore(kFirstStatesScouted)) {
    if (auto all = foreseen(program, scout, kMostInstancesForeseen, bound.value_or(0))) {
      if (auto net = by_invariants(
              program, {.limits = limits, .grounder = std::move(*all), .start = start, .bound = bound},
              budget))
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
  std::optional<Grounder> all = foreseen(program, scout, met.size() + kMostIdleInstances, bound.value_or(0));
  if (!all) all = scout.grounder();
  return {limits, std::move(*all), start, scout.most(), std::move(invariants), bound};
}

}  // namespace

Net ground(Program& program, std::optional<std::uint32_t> bound, Budget& budget) {
  // What the moves need is known only once they are found, so the search may have to start again.
  const auto limits = std::make_shared<CopyLimits>();
  while (true) {
    const Tally start = tally_of(program.start, limits.get());
    Scout scout(program, start, *limits, bound, budget);
    try {
      Net net = net_of(program, scout, start, limits, bound, budget);
      // A search of all the states has met every move that matters.
      if (!raise_limits(program, scout.is_done() ? scout.grounder() : net.grounder, *limits)) return net;
    } catch (const Growth&) {
      if (!raise_limits(program, scout.grounder(), *limits)) throw;
    }
  }
}

}  // namespace clew::linear
