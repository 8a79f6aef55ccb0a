#include "engine/symbolic/level_index.hpp"

namespace clew::symbolic {

LevelIndex::LevelIndex(TransitionSystem& system, Node set)
    : system_(system), set_(set), by_level_(system.encoding().top() + 1) {
  if (set == kEmpty) return;
  by_level_.back().push_back(set);
  tallies_.try_emplace(set);
  for (Level level = system.encoding().top(); level > 0; --level) {
    for (const Node node : by_level_[level]) {
      system.forest().effort().spend(2 + system.forest().edges(node).size() / Forest::kEdgesInAStep);
      for (const Edge& edge : system.forest().edges(node)) {
        if (tallies_.try_emplace(edge.child).second) by_level_[level - 1].push_back(edge.child);
      }
    }
  }
}

bool LevelIndex::meets(const Cube& cube) {
  const Relation relation = system_.relations().make(cube);
  return std::ranges::any_of(by_level_[system_.relations()[relation].level],
                             [&](Node node) { return system_.meets(relation, node); });
}

ValueSet LevelIndex::values_of(VariableId variable, std::size_t domain_size) const {
  const Values& possible = system_.encoding().flat().possible[variable];
  ValueSet values(domain_size);
  if (possible.size() == 1 && set_ != kEmpty) values.set(possible.front());
  for (const Node node : by_level_[system_.encoding().level(variable)]) {
    for (const Edge& edge : system_.forest().edges(node)) values.set(possible[edge.code]);
  }
  return values;
}

void LevelIndex::count() {
  if (is_counted_ || set_ == kEmpty) return;
  Forest& forest = system_.forest();
  for (const std::vector<Node>& nodes : by_level_) {
    for (const Node node : nodes) {
      forest.effort().spend(1 + forest.edges(node).size() / 2);
      Tally& tally = tallies_[node] = {node == set_ ? 1 : 0, node == kLeaf ? 1 : 0};
      for (const Edge& edge : forest.edges(node)) tally.below += tallies_[edge.child].below;
    }
  }
  for (auto nodes = by_level_.rbegin(); nodes != by_level_.rend(); ++nodes) {
    for (const Node node : *nodes) {
      const BigCount& above = tallies_[node].above;
      for (const Edge& edge : forest.edges(node)) tallies_[edge.child].above += above;
    }
  }
  is_counted_ = true;
}

BigCount LevelIndex::size() {
  count();
  return set_ == kEmpty ? 0 : tallies_[set_].below;
}

BigCount LevelIndex::size(const Cube& cube) {
  count();
  const Relation relation = system_.relations().make(cube);
  BigCount sum = 0;
  for (const Node node : by_level_[system_.relations()[relation].level]) {
    if (const BigCount below = size(relation, node); !below.is_zero()) sum += tallies_[node].above * below;
  }
  return sum;
}

BigCount LevelIndex::size(Relation relation, Node node) {
  if (relation == kEnd) return tallies_[node].below;
  Forest& forest = system_.forest();
  const Link& link = system_.relations()[relation];
  if (!link.before.meets(forest.footprint(node))) return 0;
  BigCount sum = 0;
  const bool is_above = forest.level(node) > link.level;
  if (!is_above && link.from.size() == 1) {
    const Node child = forest.child(node, link.from.front());
    return child == kEmpty ? 0 : size(link.rest, child);
  }
  const std::uint64_t key = std::uint64_t{relation} << 32 | node;
  if (const auto known = sizes_.find(key); known != sizes_.end()) return known->second;
  forest.effort().spend(2 + forest.edges(node).size() / 2);
  Node last_child = kEmpty;
  BigCount last_size;
  for (const Edge& edge : forest.edges(node)) {
    if (!is_above && !link.allows(edge.code)) continue;
    if (std::exchange(last_child, edge.child) != edge.child)
      last_size = size(is_above ? relation : link.rest, edge.child);
    sum += last_size;
  }
  return sizes_[key] = sum;
}

State LevelIndex::state_at(BigCount index) {
  count();
  const Encoding& encoding = system_.encoding();
  State state = encoding.flat().start;
  Node node = set_;
  for (Level level = encoding.top(); level > 0; --level) {
    const Edge* edge = system_.forest().edges(node).data();
    for (; index >= tallies_[edge->child].below; ++edge) index -= tallies_[edge->child].below;
    state[encoding.variable(level)] = encoding.values(level)[edge->code];
    node = edge->child;
  }
  return state;
}

State least_state(TransitionSystem& system, Node set) {
  const FlatTask& flat = system.encoding().flat();
  State state = flat.start;
  std::optional<LevelIndex> levels(std::in_place, system, set);
  for (const VariableId variable : flat.possible.ids()) {
    const ValueSet values = levels->values_of(variable, flat.possible[variable].back() + 1);
    state[variable] = static_cast<Value>(values.find_first());
    if (values.count() == 1) continue;
    set = system.where(set, {{variable, {state[variable]}}});
    levels.emplace(system, set);
  }
  return state;
}

}  // namespace clew::symbolic
