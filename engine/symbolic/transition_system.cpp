#include "engine/symbolic/transition_system.hpp"

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "engine/transform/merging.hpp"

namespace clew::symbolic {
namespace {

// Making a relation allocates, and searches a tree.
constexpr std::uint64_t kStepsForARule = 12;

/// Calls `visit(edge)` for each edge of `node` that `link` allows.
template <class Visit>
void for_each_allowed(Forest& forest, const Link& link, Node node, const Visit& visit) {
  if (link.from.size() == 1) {
    const Node child = forest.child(node, link.from.front());
    if (child != kEmpty) visit(Edge{link.from.front(), child});
    return;
  }
  for (const Edge& edge : forest.edges(node)) {
    if (link.allows(edge.code)) visit(edge);
  }
}

}  // namespace

TransitionSystem::TransitionSystem(Encoding encoding, const std::vector<Values>& zones, Effort& effort)
    : encoding_(std::move(encoding)),
      forest_(encoding_.flat().room ? encoding_.level(*encoding_.flat().room) : 0, effort),
      relations_(encoding_) {
  for (Level level = 0; level <= encoding_.top(); ++level) {
    const std::vector<std::vector<Arc>> none(encoding_.size(level));
    levels_.push_back({none, none, none, Row(none.size())});
  }
  const FlatTask& flat = encoding_.flat();
  std::unordered_map<Value, const Values*> zone_of;
  for (const Values& zone : zones) {
    for (std::size_t i = 0; i < zone.size() && zone.size() > 1; ++i) zone_of[zone[i]] = &zone;
  }
  // A rule can be moved about the zone only if the walks before and after it make no difference to it.
  const std::optional<Write> common = write_of_every_walk(flat);
  const auto is_like_a_walk = [&](const Rule& rule) {
    return !common || (written(rule, common->variable) == common->value &&
                       std::ranges::count(rule.guard, common->variable, &Bound::variable) == 0);
  };
  std::unordered_set<Relation> seen;
  for (const Rule& rule : flat.rules) {
    const std::vector<Relation> relations = relations_.in_play(rule);
    effort.spend(kStepsForARule * relations.size());
    const auto room = std::ranges::find(rule.guard, flat.room, &Bound::variable);
    std::vector<Relation> in_zone;
    if (room != rule.guard.end() && room->values.size() == 1 && zone_of.contains(room->values[0]) &&
        !written(rule, *flat.room) && !flat.can_end(rule) && is_like_a_walk(rule)) {
      Rule wide = rule;
      wide.guard[static_cast<std::size_t>(room - rule.guard.begin())].values = *zone_of[room->values[0]];
      in_zone = relations_.in_play(wide);
    }
    for (std::size_t i = 0; i < relations.size(); ++i) {
      const Relation relation = relations[i];
      if (!relations_[relation].writes || !seen.insert(relation).second) continue;
      const bool widens =
          in_zone.size() == relations.size() && relations_[relation].level > encoding_.level(*flat.room);
      add_arcs(relation, widens ? in_zone[i] : relation, rule);
    }
  }
  for (LevelMoves& moves : levels_) bundle_arcs(moves);
  Node all = kLeaf;
  for (Level level = 1; level <= relations_.play_test_level(); ++level) {
    Forest::Draft draft(forest_);
    for (Code code = 0; code < encoding_.size(level); ++code) draft.add(code, all);
    all = draft.finish(level);
  }
  if (all != kLeaf) in_play_ = where_any(all, flat.playing);
}

void TransitionSystem::add_arcs(Relation relation, Relation in_zone, const Rule& rule) {
  const Link& link = relations_[relation];
  LevelMoves& moves = levels_[link.level];
  const auto add = [&](Code code) {
    const Arc arc{code, link.to.value_or(code), link.rest, relations_[in_zone].rest, &rule};
    if (arc.from == arc.to && !relations_[link.rest].writes) return;
    moves.single[arc.from].push_back(arc);
    moves.has_arcs = true;
  };
  std::ranges::for_each(link.from, add);
  for (Code code = 0; link.from.empty() && code < encoding_.size(link.level); ++code) add(code);
}

void TransitionSystem::bundle_arcs(LevelMoves& moves) {
  for (Code from = 0; from < moves.single.size(); ++from) {
    std::map<Code, std::pair<std::vector<Relation>, std::vector<Relation>>> rests_by_target;
    for (const Arc& arc : moves.single[from]) {
      rests_by_target[arc.to].first.push_back(arc.rest);
      rests_by_target[arc.to].second.push_back(arc.rest_in_zone);
    }
    for (const auto& [to, rests] : rests_by_target) {
      moves.from[from].push_back({from, to, relations_.bundle(rests.first), relations_.bundle(rests.second)});
      moves.into[to].push_back(moves.from[from].back());
    }
  }
}

Node TransitionSystem::only(const State& state) {
  Node set = kLeaf;
  for (Level level = 1; level <= encoding_.top(); ++level) {
    Forest::Draft draft(forest_);
    draft.add(encoding_.code(level, state[encoding_.variable(level)]), set);
    set = draft.finish(level);
  }
  return set;
}

bool TransitionSystem::contains(Node set, const State& state) const {
  for (Level level = forest_.level(set); level > 0 && set != kEmpty; --level)
    set = forest_.child(set, encoding_.code(level, state[encoding_.variable(level)]));
  return set != kEmpty;
}

Node TransitionSystem::where_any(Node set, const std::vector<Cube>& cubes) {
  Node found = kEmpty;
  for (const Cube& cube : cubes) found = forest_.unite(found, where(set, cube));
  return found;
}

bool TransitionSystem::meets(Relation relation, Node set) {
  if (relation == kEnd || set == kEmpty) return set != kEmpty;
  const Link& link = relations_[relation];
  if (!link.before.meets(forest_.footprint(set))) return false;
  return forest_.remembered(Operation::meets, relation, set, kEmpty, [&] {
    const bool is_above = forest_.level(set) > link.level;
    const auto fits = [&](const Edge& edge) {
      return is_above ? meets(relation, edge.child) : link.allows(edge.code) && meets(link.rest, edge.child);
    };
    return std::ranges::any_of(forest_.edges(set), fits) ? kLeaf : kEmpty;
  }) != kEmpty;
}

Node TransitionSystem::translate(TransitionSystem& source, Node set) {
  std::unordered_map<Node, Node> done{{kEmpty, kEmpty}, {kLeaf, kLeaf}};
  const std::function<Node(Node)> convert = [&](Node node) {
    if (const auto known = done.find(node); known != done.end()) return known->second;
    const Level level = source.forest_.level(node);
    const std::vector<Code>& theirs = source.encoding_.codes(level);
    forest_.effort().spend(2 + theirs.size() / 4);
    Row& row = levels_[level].row.start();
    for (std::size_t value = 0; value < theirs.size(); ++value) {
      const Node child = source.forest_.child(node, theirs[value]);
      if (child != kEmpty) row.add(forest_, encoding_.codes(level)[value], convert(child));
    }
    const Node result = row.finish(forest_, level);
    return done[node] = result;
  };
  return convert(set);
}

template <bool Closed>
Node TransitionSystem::forward(Relation relation, Node set) {
  if (relation == kEnd || set == kEmpty) return set;
  const Link& link = relations_[relation];
  if (!link.before.meets(forest_.footprint(set))) return kEmpty;
  return forest_.remembered(Closed ? Operation::fire : Operation::step, relation, set, kEmpty, [&] {
    const Level level = forest_.level(set);
    if (link.is_play_test && level == link.level) {
      const Node result = forward<false>(link.rest, forest_.intersect(set, in_play_));
      return Closed ? reachable(result) : result;
    }
    if (!link.branches.empty() && level == link.level) {
      Node all = kEmpty;
      for (const Relation branch : link.branches) all = forest_.unite(all, forward<Closed>(branch, set));
      return all;
    }
    forest_.effort().spend(forest_.edges(set).size() / Forest::kEdgesInAStep);
    Forest::Draft draft(forest_);
    if (level > link.level) {
      Recent<Node> recent;
      for (const Edge& edge : forest_.edges(set))
        draft.add(edge.code, recent.get(edge.child, [&] { return forward<Closed>(relation, edge.child); }));
    } else if (link.to) {
      Node all = kEmpty;
      for_each_allowed(forest_, link, set,
                       [&](Edge edge) { all = forest_.unite(all, forward<Closed>(link.rest, edge.child)); });
      draft.add(*link.to, all);
    } else {
      for_each_allowed(forest_, link, set,
                       [&](Edge edge) { draft.add(edge.code, forward<Closed>(link.rest, edge.child)); });
    }
    const Node result = draft.finish(level);
    return Closed && result != set ? close(result) : result;
  });
}
template Node TransitionSystem::forward<false>(Relation relation, Node set);

Node TransitionSystem::close(Node set) {
  const Level level = forest_.level(set);
  LevelMoves& moves = levels_[level];
  if (!moves.has_arcs) return set;
  return forest_.remembered(Operation::close, 0, set, kEmpty, [&] {
    Row& row = moves.row.start();
    for (const Edge& edge : forest_.edges(set)) row.add(forest_, edge.code, edge.child);
    for (Code code = 0; row.take_grown(code);) {
      forest_.effort().spend(moves.from[code].size() / 4);
      for (const Arc& arc : moves.from[code])
        row.add(forest_, arc.to, forward<true>(arc.rest_in_zone, row[code]));
      forest_.effort().know_of(forest_.rough_size(row[code]));
    }
    return row.finish(forest_, level);
  });
}

Node TransitionSystem::reachable(Node set) {
  if (set <= kLeaf) return set;
  return forest_.remembered(Operation::reachable, 0, set, kEmpty, [&] {
    Forest::Draft draft(forest_);
    for (const Edge& edge : forest_.edges(set)) draft.add(edge.code, reachable(edge.child));
    const Node closed = close(draft.finish(forest_.level(set)));
    forest_.effort().know_of(forest_.rough_size(closed));
    return closed;
  });
}

Node TransitionSystem::spread(Node set) {
  if (set <= kLeaf) return set;
  return forest_.remembered(Operation::spread, 0, set, kEmpty, [&] {
    const Level level = forest_.level(set);
    LevelMoves& moves = levels_[level];
    Row& row = moves.row.start();
    for (const Edge& edge : forest_.edges(set)) row.add(forest_, edge.code, spread(edge.child));
    for (const Edge& edge : forest_.edges(set)) {
      forest_.effort().spend(moves.from[edge.code].size() / 4);
      for (const Arc& arc : moves.from[edge.code])
        row.add(forest_, arc.to, forward<false>(arc.rest, edge.child));
    }
    return row.finish(forest_, level);
  });
}

template <bool Closed>
Node TransitionSystem::backward(Relation relation, Node set, Node within) {
  if (set == kEmpty || within == kEmpty) return kEmpty;
  if (relation == kEnd) {
    const Node both = forest_.intersect(set, within);
    return Closed ? reaching(both, within) : both;
  }
  const Link& link = relations_[relation];
  if (!link.after.meets(forest_.footprint(set)) || !link.before.meets(forest_.footprint(within)))
    return kEmpty;
  return forest_.remembered(Closed ? Operation::fire_back : Operation::step_back, relation, set, within, [&] {
    const Level level = forest_.level(set);
    if (link.is_play_test && level == link.level) {
      const Node result = backward<false>(link.rest, set, forest_.intersect(within, in_play_));
      return Closed ? reaching(result, within) : result;
    }
    if (!link.branches.empty() && level == link.level) {
      Node all = kEmpty;
      for (const Relation branch : link.branches)
        all = forest_.unite(all, backward<Closed>(branch, set, within));
      return all;
    }
    Forest::Draft draft(forest_);
    if (level > link.level) {
      forest_.combine(set, within, draft,
                      [&](Node target, Node source) { return backward<Closed>(relation, target, source); });
    } else {
      for_each_allowed(forest_, link, within, [&](Edge edge) {
        const Node target = forest_.child(set, link.to.value_or(edge.code));
        draft.add(edge.code, backward<Closed>(link.rest, target, edge.child));
      });
    }
    const Node result = draft.finish(level);
    return Closed ? close_back(result, within) : result;
  });
}
template Node TransitionSystem::backward<false>(Relation relation, Node set, Node within);
template Node TransitionSystem::backward<true>(Relation relation, Node set, Node within);

Node TransitionSystem::reaching(Node set, Node within) {
  if (set == kEmpty || set == within) return set;
  return forest_.remembered(Operation::reaching, 0, set, within, [&] {
    Forest::Draft draft(forest_);
    for (const Edge& edge : forest_.edges(set))
      draft.add(edge.code, reaching(edge.child, forest_.child(within, edge.code)));
    return close_back(draft.finish(forest_.level(set)), within);
  });
}

Node TransitionSystem::close_back(Node set, Node within) {
  const Level level = forest_.level(set);
  LevelMoves& moves = levels_[level];
  if (set == within || !moves.has_arcs) return set;
  return forest_.remembered(Operation::close_back, 0, set, within, [&] {
    Row& row = moves.row.start();
    for (const Edge& edge : forest_.edges(set)) row.add(forest_, edge.code, edge.child);
    for (Code code = 0; row.take_grown(code);) {
      forest_.effort().spend(moves.into[code].size() / 4);
      for (const Arc& arc : moves.into[code]) {
        const Node sources = forest_.child(within, arc.from);
        if (row[arc.from] != sources)
          row.add(forest_, arc.from, backward<true>(arc.rest_in_zone, row[code], sources));
      }
    }
    return row.finish(forest_, level);
  });
}

Node TransitionSystem::previous(Node set, Node within) {
  if (set <= kLeaf || within == kEmpty) return kEmpty;
  return forest_.remembered(Operation::previous, 0, set, within, [&] {
    const Level level = forest_.level(set);
    LevelMoves& moves = levels_[level];
    Row& row = moves.row.start();
    for (const Edge& edge : forest_.edges(set)) {
      row.add(forest_, edge.code, previous(edge.child, forest_.child(within, edge.code)));
      forest_.effort().spend(moves.into[edge.code].size() / 4);
      for (const Arc& arc : moves.into[edge.code])
        row.add(forest_, arc.from, backward<false>(arc.rest, edge.child, forest_.child(within, arc.from)));
    }
    return row.finish(forest_, level);
  });
}

}  // namespace clew::symbolic
