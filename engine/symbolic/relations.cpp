#include "engine/symbolic/relations.hpp"

#include <new>

namespace clew::symbolic {

Chains::Chains(const Encoding& encoding) : encoding_(encoding), links_(1) {
  const std::vector<Cube>& playing = encoding.flat().playing;
  for (std::size_t i = 0; playing.size() > 1 && i < playing.size(); ++i) {
    for (const Bound& bound : playing[i]) gate_level_ = std::max(gate_level_, encoding.level(bound.variable));
  }
}

Chain Chains::make(const Cube& guard, const std::vector<Write>& writes, bool with_gate) {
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
    if (with_gate && level > gate_level_ && links_[chain].level <= gate_level_)
      chain = shared({.level = gate_level_, .rest = chain, .is_gate = true});
    link.level = level;
    link.rest = chain;
    chain = shared(std::move(link));
  }
  return chain;
}

std::vector<Chain> Chains::in_play(const Rule& rule) {
  if (gate_level_ != 0) {
    const Chain gated = make(rule.guard, rule.writes, true);
    if (links_[gated].level > gate_level_) return {gated};
  }
  std::vector<Chain> chains;
  for (const Cube& playing : encoding_.flat().playing) {
    Cube guard = rule.guard;
    const auto fits = [&](const Bound& bound) {
      return encoding_.flat().narrow(guard, bound.variable, bound.values);
    };
    chains.push_back(std::ranges::all_of(playing, fits) ? make(guard, rule.writes) : kEnd);
  }
  return chains;
}

Chain Chains::bundle(std::vector<Chain> chains) {
  std::ranges::sort(chains);
  chains.erase(std::unique(chains.begin(), chains.end()), chains.end());
  if (chains.size() == 1) return chains.front();
  if (const auto known = bundles_.find(chains); known != bundles_.end()) return known->second;
  Link fork{.before = Footprint::none(), .after = Footprint::none()};
  for (const Chain chain : chains) fork.level = std::max(fork.level, links_[chain].level);
  std::map<std::tuple<bool, std::optional<Code>, std::vector<Code>>, std::vector<Chain>> rests;
  std::vector<Chain> lower;
  for (const Chain chain : chains) {
    const Link& link = links_[chain];
    link.level < fork.level ? lower.push_back(chain)
                            : rests[{link.is_gate, link.to, link.from}].push_back(link.rest);
  }
  for (auto& [head, some] : rests) {
    const Chain rest = bundle(std::move(some));
    fork.branches.push_back(shared({.level = fork.level,
                                    .from = std::get<2>(head),
                                    .to = std::get<1>(head),
                                    .rest = rest,
                                    .is_gate = std::get<0>(head)}));
  }
  if (!lower.empty()) fork.branches.push_back(bundle(std::move(lower)));
  if (fork.branches.size() == 1) return bundles_[chains] = fork.branches.front();
  for (const Chain branch : fork.branches) {
    fork.before.add(links_[branch].before);
    fork.after.add(links_[branch].after);
    fork.writes = fork.writes || links_[branch].writes;
  }
  links_.push_back(std::move(fork));
  return bundles_[chains] = static_cast<Chain>(links_.size() - 1);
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
  if (!link.is_gate && encoding_.variable(link.level) == encoding_.flat().room) {
    if (!link.from.empty()) link.before = Footprint::none();
    for (const Code room : link.from) link.before.add(Footprint::of(room));
    link.after = link.to ? Footprint::of(*link.to) : link.before;
  }
  links_.push_back(std::move(link));
  return entry->second;
}

}  // namespace clew::symbolic
