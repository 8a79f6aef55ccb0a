#include "engine/symbolic/encoding.hpp"

#include <new>

namespace clew::symbolic {

Relations::Relations(const Encoding& encoding) : encoding_(encoding), links_(1) {
  if (encoding.flat().playing.size() <= 1) return;
  for (const Cube& playing : encoding.flat().playing) {
    for (const Bound& bound : playing)
      play_test_level_ = std::max(play_test_level_, encoding.level(bound.variable));
  }
}

Relation Relations::make(const Cube& guard, const std::vector<Write>& writes, bool with_play_test) {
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
  Relation relation = kEnd;
  for (auto& [level, link] : by_level) {
    if (link.from.empty() && !link.to) continue;
    if (with_play_test && level > play_test_level_ && links_[relation].level <= play_test_level_)
      relation = shared({.level = play_test_level_, .rest = relation, .is_play_test = true});
    link.level = level;
    link.rest = relation;
    relation = shared(std::move(link));
  }
  return relation;
}

std::vector<Relation> Relations::in_play(const Rule& rule) {
  if (play_test_level_ != 0) {
    const Relation tested = make(rule.guard, rule.writes, true);
    if (links_[tested].level > play_test_level_) return {tested};
  }
  std::vector<Relation> relations;
  for (const Cube& playing : encoding_.flat().playing) {
    Cube guard = rule.guard;
    const auto fits = [&](const Bound& bound) {
      return encoding_.flat().narrow(guard, bound.variable, bound.values);
    };
    relations.push_back(std::ranges::all_of(playing, fits) ? make(guard, rule.writes) : kEnd);
  }
  return relations;
}

Relation Relations::bundle(std::vector<Relation> relations) {
  std::ranges::sort(relations);
  relations.erase(std::unique(relations.begin(), relations.end()), relations.end());
  if (relations.size() == 1) return relations.front();
  if (const auto known = bundles_.find(relations); known != bundles_.end()) return known->second;
  Link fork{.before = Footprint::none(), .after = Footprint::none()};
  for (const Relation relation : relations) fork.level = std::max(fork.level, links_[relation].level);
  std::map<std::tuple<bool, std::optional<Code>, std::vector<Code>>, std::vector<Relation>> rests;
  std::vector<Relation> lower;
  for (const Relation relation : relations) {
    const Link& link = links_[relation];
    link.level < fork.level ? lower.push_back(relation)
                            : rests[{link.is_play_test, link.to, link.from}].push_back(link.rest);
  }
  for (auto& [head, some] : rests) {
    const auto& [is_play_test, to, from] = head;
    const Relation rest = bundle(std::move(some));
    fork.branches.push_back(
        shared({.level = fork.level, .from = from, .to = to, .rest = rest, .is_play_test = is_play_test}));
  }
  if (!lower.empty()) fork.branches.push_back(bundle(std::move(lower)));
  if (fork.branches.size() == 1) return bundles_[relations] = fork.branches.front();
  for (const Relation branch : fork.branches) {
    fork.before.add(links_[branch].before);
    fork.after.add(links_[branch].after);
    fork.writes = fork.writes || links_[branch].writes;
  }
  links_.push_back(std::move(fork));
  return bundles_[relations] = static_cast<Relation>(links_.size() - 1);
}

Relation Relations::shared(Link link) {
  // The cache has 28 bits for a relation.
  if (links_.size() >> 28 != 0) throw std::bad_alloc();
  const auto [entry, is_new] =
      known_.try_emplace({link.level, link.rest, link.to, link.from}, static_cast<Relation>(links_.size()));
  if (!is_new) return entry->second;
  const Link& rest = links_[link.rest];
  link.before = rest.before;
  link.after = rest.after;
  link.writes = link.to || rest.writes;
  if (!link.is_play_test && encoding_.variable(link.level) == encoding_.flat().room) {
    if (!link.from.empty()) link.before = Footprint::none();
    for (const Code room : link.from) link.before.add(Footprint::of(room));
    link.after = link.to ? Footprint::of(*link.to) : link.before;
  }
  links_.push_back(std::move(link));
  return entry->second;
}

}  // namespace clew::symbolic
