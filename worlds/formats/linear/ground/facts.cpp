#include "worlds/formats/linear/ground/facts.hpp"

#include <algorithm>

namespace clew::linear {

Multiset summed(Multiset entries, const CopyLimits* limits) {
  std::ranges::sort(entries);
  Multiset sums;
  for (const auto& [fact, count] : entries) {
    if (sums.empty() || sums.back().first != fact) sums.emplace_back(fact, 0);
    std::int32_t& sum = sums.back().second;
    sum += count;
    if (limits != nullptr && is_persistent(fact) && sum > 1) sum = std::min(sum, limits->of(fact));
  }
  std::erase_if(sums, [](const auto& sum) { return sum.second == 0; });
  return sums;
}

Multiset multiset_of(const std::vector<Atom>& ground_atoms, const CopyLimits* limits) {
  Multiset facts;
  for (const Atom& atom : ground_atoms) facts.emplace_back(fact_of(atom.term, atom.mode), 1);
  return summed(std::move(facts), limits);
}

std::int32_t count_in(const Multiset& state, FactId fact) {
  const auto found = std::ranges::lower_bound(state, fact, {}, &Multiset::value_type::first);
  return found != state.end() && found->first == fact ? found->second : 0;
}

bool covers(const Multiset& state, const Multiset& needs) {
  return std::ranges::all_of(needs,
                             [&](const auto& need) { return count_in(state, need.first) >= need.second; });
}

}  // namespace clew::linear
