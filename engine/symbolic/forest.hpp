#pragma once

// Multi-valued decision diagrams: sets of states, one level for each variable, with equal parts shared.
//
// Every path visits every level, so a node is a set of assignments to its own level and those below. Nodes
// are never freed; a forest lasts for one search. Not for two threads at once.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/effort.hpp"
#include "support/pages.hpp"

namespace clew::symbolic {

using Node = std::uint32_t;
/// 1 is the lowest variable.
using Level = std::uint32_t;
/// What an edge is labelled with: a value's number at its level.
using Code = std::uint32_t;

inline constexpr Node kEmpty = 0;
/// The end of every path, at level 0.
inline constexpr Node kLeaf = 1;

struct Edge {
  Code code;
  Node child;

  bool operator==(const Edge&) const = default;
};

/// Covers some rooms, and perhaps more. Most moves need one room, and the room lies at the bottom, so this
/// lets a move pass over a diagram without going down to look.
struct Footprint {
  std::uint64_t residues = ~std::uint64_t{0};
  std::uint16_t least = 0;
  std::uint16_t most = UINT16_MAX;

  static Footprint none() { return {0, UINT16_MAX, 0}; }
  static Footprint of(Code room) {
    const auto clipped = static_cast<std::uint16_t>(std::min<Code>(room, UINT16_MAX));
    return {std::uint64_t{1} << room % 64, clipped, clipped};
  }
  void add(const Footprint& other) {
    *this = {residues | other.residues, std::min(least, other.least), std::max(most, other.most)};
  }
  [[nodiscard]] bool meets(const Footprint& other) const {
    return (residues & other.residues) != 0 && least <= other.most && other.least <= most;
  }
};

/// The last few results in a loop over a node's edges. A thing's fifty places lead to only a few different
/// children, and this is far nearer than the cache.
template <class Key>
class Recent {
 public:
  /// The result for the key 0 must be kEmpty.
  template <class Compute>
  Node get(Key key, const Compute& compute) {
    const std::size_t slot = (std::uint64_t{key} * 0x9E3779B97F4A7C15) >> 61;
    if (keys_[slot] != key) {
      results_[slot] = key == 0 ? kEmpty : compute();
      keys_[slot] = key;
    }
    return results_[slot];
  }

 private:
  std::array<Key, 8> keys_{};
  std::array<Node, 8> results_{};
};

enum class Operation : std::uint32_t {
  unite = 1,
  intersect,
  subtract,
  step,
  fire,
  close,
  reachable,
  spread,
  step_back,
  fire_back,
  close_back,
  reaching,
  previous,
  meets,
};

class Forest {
 public:
  /// `room_level` is 0 if there is none.
  Forest(Level room_level, Effort& effort);

  /// In order of code. No child is empty. It stays valid as long as the forest.
  [[nodiscard]] std::span<const Edge> edges(Node node) const {
    return {heads_[node].edges, heads_[node].count};
  }
  [[nodiscard]] Level level(Node node) const { return heads_[node].level; }
  [[nodiscard]] Footprint footprint(Node node) const {
    return {heads_[node].residues, heads_[node].least, heads_[node].most};
  }
  /// Roughly how many states it holds; infinite past 10^38.
  [[nodiscard]] float rough_size(Node node) const { return heads_[node].size; }
  [[nodiscard]] Node child(Node node, Code code) const {
    const std::span<const Edge> all = edges(node);
    if (code < all.size() && all[code].code == code) return all[code].child;
    const auto at = std::ranges::lower_bound(all, code, {}, &Edge::code);
    return at != all.end() && at->code == code ? at->child : kEmpty;
  }
  [[nodiscard]] std::size_t node_count() const { return nodes_; }
  [[nodiscard]] Effort& effort() const { return effort_; }

  /// A node in the making. Drafts nest: one must be finished before an older one is added to.
  class Draft {
   public:
    explicit Draft(Forest& forest) : forest_(forest), first_(forest.drafted_.size()) {}
    Draft(const Draft&) = delete;
    ~Draft() { forest_.drafted_.resize(first_); }

    /// In rising order of code.
    void add(Code code, Node child) {
      if (child != kEmpty) forest_.drafted_.push_back({code, child});
    }
    [[nodiscard]] Node finish(Level level) const {
      return forest_.make(level, std::span(forest_.drafted_).subspan(first_));
    }

   private:
    Forest& forest_;
    std::size_t first_;
  };

  [[nodiscard]] Node unite(Node a, Node b);
  [[nodiscard]] Node intersect(Node a, Node b);
  [[nodiscard]] Node subtract(Node a, Node b);

  /// Adds `join(child of a, child of b)` to `draft` for each code that either has.
  template <class Join>
  void combine(Node a, Node b, Draft& draft, const Join& join) {
    Recent<std::uint64_t> recent;
    const std::span<const Edge> left = edges(a);
    const std::span<const Edge> right = edges(b);
    effort_.spend((left.size() + right.size()) / kEdgesInAStep);
    for (auto l = left.begin(), r = right.begin(); l != left.end() || r != right.end();) {
      const bool from_left = r == right.end() || (l != left.end() && l->code <= r->code);
      const bool from_right = l == left.end() || (r != right.end() && r->code <= l->code);
      const Code code = from_left ? l->code : r->code;
      const Node one = from_left ? (l++)->child : kEmpty;
      const Node other = from_right ? (r++)->child : kEmpty;
      draft.add(code, recent.get(std::uint64_t{one} << 32 | other, [&] { return join(one, other); }));
    }
  }

  /// The result of `compute()`, from the cache if it is still there. `detail` must be below 2^28.
  template <class Compute>
  Node remembered(Operation operation, std::uint32_t detail, Node a, Node b, const Compute& compute) {
    const std::uint32_t what = static_cast<std::uint32_t>(operation) << 28 | detail;
    const std::uint64_t hash = mix(mix(std::uint64_t{a} << 32 | b) + what);
    if (const Memo& memo = memos_[hash >> memo_shift_]; memo.what == what && memo.a == a && memo.b == b)
      return memo.result;
    effort_.spend(1);
    const Node result = compute();
    if (--memos_until_growth_ == 0) grow_memos();
    memos_[hash >> memo_shift_] = {what, a, b, result};
    return result;
  }

  static constexpr std::size_t kEdgesInAStep = 8;

 private:
  struct Head {
    const Edge* edges;
    std::uint64_t residues;
    std::uint32_t count;
    float size;
    Level level;
    std::uint16_t least;
    std::uint16_t most;
  };
  struct Slot {
    std::uint32_t hash;
    Node node;
  };
  struct Memo {
    std::uint32_t what;
    Node a;
    Node b;
    Node result;
  };

  static std::uint64_t mix(std::uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; }
  template <Node (Forest::*Join)(Node, Node)>
  Node apply(Operation operation, Node a, Node b);
  Node make(Level level, std::span<const Edge> edges);
  Node add_node(Level level, std::span<const Edge> edges);
  void grow_nodes();
  void grow_memos();

  Level room_level_;
  Effort& effort_;
  PageArray<Head> heads_;
  std::size_t nodes_ = 2;
  PageArray<Slot> slots_;
  std::size_t slot_count_ = 0;
  std::vector<PageArray<Edge>> edge_blocks_;
  std::span<Edge> free_edges_;
  std::vector<Edge> drafted_;
  static constexpr unsigned kFewestMemoBits = 10;
  PageArray<Memo> memos_ = PageArray<Memo>(std::size_t{1} << kFewestMemoBits);
  unsigned memo_shift_ = 64 - kFewestMemoBits;
  std::uint64_t memos_until_growth_ = std::uint64_t{1} << (kFewestMemoBits - 1);
};

/// A node in the making whose children may be added to in any order. It also queues the codes whose child
/// has grown. One row serves a level, since work on a node only ever waits for work on lower ones.
class Row {
 public:
  explicit Row(std::size_t codes) : children_(codes), is_queued_(codes) {}

  /// Empties it, whatever an exception may have left there.
  Row& start();
  [[nodiscard]] Node operator[](Code code) const { return children_[code]; }
  /// Unites `child` with what `code` has.
  void add(Forest& forest, Code code, Node child);
  /// Sets `code` to the next code that grew, and returns whether there was one.
  bool take_grown(Code& code);
  [[nodiscard]] Node finish(Forest& forest, Level level);

 private:
  std::vector<Node> children_;
  std::vector<char> is_queued_;
  std::vector<Code> used_;
  std::vector<Code> queue_;
  std::size_t taken_ = 0;
};

}  // namespace clew::symbolic
