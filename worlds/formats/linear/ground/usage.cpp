#include "worlds/formats/linear/ground/prover.hpp"

namespace clew::linear {
namespace {

/// Numbers the copies of each fact from 1, and gives each use the lowest that it may have.
Multiset fewest_copies(std::vector<Prover::Use>& uses) {
  std::ranges::stable_sort(uses, {}, &Prover::Use::premise);
  std::map<FactId, std::vector<std::pair<std::size_t, std::int32_t>>> taken;  // Position and copy.
  Multiset fewest;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const std::size_t first = i - uses[i].earlier_in_clause.value_or(i);
    auto& earlier = taken[uses[i].fact];
    std::int32_t copy = 1;
    for (const auto& [position, other] : earlier) {
      if (position >= first && uses[i].mode != Atom::Mode::persistent) copy = std::max(copy, other + 1);
    }
    earlier.emplace_back(i, copy);
  }
  for (const auto& [fact, copies] : taken)
    fewest.emplace_back(fact,
                        std::ranges::max(copies, {}, [](const auto& one) { return one.second; }).second);
  return fewest;
}

}  // namespace

void for_each_usage(Dialect dialect, std::vector<Prover::Use> uses,
                    const std::function<void(const Usage&)>& use) {
  Multiset most;
  Multiset given_back;
  for (const Prover::Use& one : uses) {
    most.emplace_back(one.fact, 1);
    if (one.mode != Atom::Mode::kept) continue;
    if (dialect == Dialect::ceptre)
      given_back.emplace_back(fact_of(atom_of(one.fact), Atom::Mode::linear), 1);
    if (dialect == Dialect::celf && !is_persistent(one.fact)) given_back.emplace_back(one.fact, 1);
  }
  const CopyLimits one_copy;
  most = summed(std::move(most), dialect == Dialect::celf ? &one_copy : nullptr);
  const Multiset fewest = dialect == Dialect::celf || most.size() == uses.size() ? most : fewest_copies(uses);
  for (Usage usage{fewest, {}};;) {
    usage.change = given_back;
    for (const auto& [fact, count] : usage.needs) {
      if (!is_persistent(fact)) usage.change.emplace_back(fact, -count);
    }
    use(usage);
    std::size_t i = 0;
    for (; i < most.size() && (is_persistent(most[i].first) || usage.needs[i] == most[i]); ++i)
      usage.needs[i] = fewest[i];
    if (i == most.size()) return;
    ++usage.needs[i].second;
  }
}

}  // namespace clew::linear
