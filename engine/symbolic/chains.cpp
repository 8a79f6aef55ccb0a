#include "engine/symbolic/chains.hpp"

#include <new>

namespace clew::symbolic {

Chain Chains::make(const Cube& guard, const std::vector<Write>& writes) {
  std::map<Level, Link> by_level;
  for (const Bound& bound : guard) {
    const Level level = encoding_.level(bound.variable);
    std::vector<Code>& from = by_level[level].from;
    for (const Value value : bound.values) from.push_back(encoding_.code(level, value));
    std::ranges::sort(from);
    from.erase(std::unique(from.begin(), from.end()), from.end());
    if (from.size() == encoding_.size(level)) from.clear();
  }
  for (const Write& one : writes) {
    const Level level = encoding_.level(one.variable);
    const Code to = encoding_.code(level, one.value);
    if (Link& link = by_level[level]; encoding_.size(level) > 1 && link.from != std::vector{to}) link.to = to;
  }
  Chain chain = kEnd;
  for (auto& [level, link] : by_level) {
    if (link.from.empty() && !link.to) continue;
    link.level = level;
    link.rest = chain;
    chain = shared(std::move(link));
  }
  return chain;
}

Chain Chains::in_play(const Rule& rule, const Cube& playing) {
  Cube guard = rule.guard;
  const auto fits = [&](const Bound& bound) {
    return encoding_.flat().narrow(guard, bound.variable, bound.values);
  };
  return std::ranges::all_of(playing, fits) ? make(guard, rule.writes) : kEnd;
}

Chain Chains::shared(Link link) {
  // The cache has 28 bits for a chain.
  if (links_.size() >> 28 != 0) throw std::bad_alloc();
  const auto [entry, is_new] =
      known_.try_emplace({link.level, link.rest, link.to, link.from}, static_cast<Chain>(links_.size()));
  if (!is_new) return entry->second;
  const Link& rest = links_[link.rest];
  link.before = rest.before;
  link.after = rest.after;
  link.writes = link.to || rest.writes;
  if (encoding_.variable(link.level) == encoding_.flat().room) {
    if (!link.from.empty()) link.before = Footprint::none();
    for (const Code room : link.from) link.before.add(Footprint::of(room));
    link.after = link.to ? Footprint::of(*link.to) : link.before;
  }
  links_.push_back(std::move(link));
  return entry->second;
}

}  // namespace clew::symbolic
