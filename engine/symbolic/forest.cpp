#include "engine/symbolic/forest.hpp"

#include <utility>

namespace clew::symbolic {
namespace {

// Half a gibibyte. Past that, old results make way for new ones.
constexpr unsigned kMostMemoBits = 25;
constexpr std::size_t kFewestSlots = 1024;
constexpr std::size_t kMostSlots = std::size_t{1} << 32;

}  // namespace

Forest::Forest(Level room_level, Effort& effort) : room_level_(room_level), effort_(effort) {
  grow_nodes();
  heads_[kLeaf] = {nullptr, Footprint{}.residues, 0, 1, 0, Footprint{}.least, Footprint{}.most};
}

template <Node (Forest::*Join)(Node, Node)>
Node Forest::apply(Operation operation, Node a, Node b) {
  return remembered(operation, 0, a, b, [&] {
    Draft draft(*this);
    combine(a, b, draft, [&](Node one, Node other) { return (this->*Join)(one, other); });
    return draft.finish(level(a));
  });
}

Node Forest::unite(Node a, Node b) {
  if (a > b) std::swap(a, b);
  if (a == kEmpty || a == b) return b;
  return apply<&Forest::unite>(Operation::unite, a, b);
}

Node Forest::intersect(Node a, Node b) {
  if (a > b) std::swap(a, b);
  if (a == kEmpty || a == b) return a;
  if (!footprint(a).meets(footprint(b))) return kEmpty;
  return apply<&Forest::intersect>(Operation::intersect, a, b);
}

Node Forest::subtract(Node a, Node b) {
  if (a == kEmpty || a == b) return kEmpty;
  if (b == kEmpty || !footprint(a).meets(footprint(b))) return a;
  return apply<&Forest::subtract>(Operation::subtract, a, b);
}

Node Forest::make(Level level, std::span<const Edge> edges) {
  if (edges.empty()) return kEmpty;
  if (2 * nodes_ >= slot_count_) grow_nodes();
  // The table is seldom in the cache.
  effort_.spend(1);
  std::uint64_t wide = level;
  for (const Edge& edge : edges) wide = mix(wide + (std::uint64_t{edge.code} << 32 | edge.child));
  const auto hash = static_cast<std::uint32_t>(mix(wide) >> 32);
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slot_count_ - 1)];
    if (slot.node == kEmpty) return (slot = {hash, add_node(level, edges)}).node;
    // A child tells the level, so equal edges mean an equal node.
    if (slot.hash == hash && std::ranges::equal(this->edges(slot.node), edges)) return slot.node;
  }
}

Node Forest::add_node(Level level, std::span<const Edge> edges) {
  if (free_edges_.size() < edges.size()) {
    const std::size_t count =
        edges.size() + (std::size_t{1024} << std::min<std::size_t>(edge_blocks_.size(), 10));
    free_edges_ = {edge_blocks_.emplace_back(count).data(), count};
  }
  Footprint rooms = Footprint::none();
  float size = 0;
  for (const Edge& edge : edges) {
    rooms.add(level == room_level_ ? Footprint::of(edge.code) : footprint(edge.child));
    size += rough_size(edge.child);
  }
  std::ranges::copy(edges, free_edges_.begin());
  heads_[nodes_] = {free_edges_.data(), rooms.residues, static_cast<std::uint32_t>(edges.size()), size, level,
                    rooms.least,        rooms.most};
  free_edges_ = free_edges_.subspan(edges.size());
  return static_cast<Node>(nodes_++);
}

void Forest::grow_nodes() {
  const std::size_t count = std::max(kFewestSlots, 2 * slot_count_);
  if (count > kMostSlots) effort_.budget().stop(Stop::capacity);
  effort_.budget().require(count * sizeof(Slot));
  heads_.grow(count / 2 + 1);
  PageArray<Slot> larger(count);
  for (const Slot& slot : std::span(slots_.data(), slot_count_)) {
    if (slot.node == kEmpty) continue;
    std::size_t at = slot.hash;
    while (larger[at & (count - 1)].node != kEmpty) ++at;
    larger[at & (count - 1)] = slot;
  }
  slots_ = std::move(larger);
  slot_count_ = count;
}

void Forest::grow_memos() {
  const std::size_t count = std::size_t{1} << (64 - memo_shift_);
  memos_until_growth_ = count / 2;
  if (64 - memo_shift_ == kMostMemoBits || !effort_.budget().affords(4 * count * sizeof(Memo))) return;
  PageArray<Memo> larger(2 * count);
  --memo_shift_;
  for (const Memo& memo : std::span(memos_.data(), count)) {
    if (memo.what != 0)
      larger[mix(mix(std::uint64_t{memo.a} << 32 | memo.b) + memo.what) >> memo_shift_] = memo;
  }
  memos_ = std::move(larger);
}

Row& Row::start() {
  for (const Code code : used_) {
    children_[code] = kEmpty;
    is_queued_[code] = 0;
  }
  used_.clear();
  queue_.clear();
  taken_ = 0;
  return *this;
}

void Row::add(Forest& forest, Code code, Node child) {
  const Node grown = forest.unite(children_[code], child);
  if (grown == children_[code]) return;
  if (children_[code] == kEmpty) used_.push_back(code);
  children_[code] = grown;
  if (std::exchange(is_queued_[code], 1) == 0) queue_.push_back(code);
}

bool Row::take_grown(Code& code) {
  if (taken_ == queue_.size()) return false;
  code = queue_[taken_++];
  is_queued_[code] = 0;
  return true;
}

Node Row::finish(Forest& forest, Level level) {
  std::ranges::sort(used_);
  Forest::Draft draft(forest);
  for (const Code code : used_) draft.add(code, children_[code]);
  return draft.finish(level);
}

}  // namespace clew::symbolic
