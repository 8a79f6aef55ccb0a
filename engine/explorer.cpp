#include "engine/explorer.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <vector>

namespace clew {
namespace {

constexpr std::size_t kFirstCapacity = 4096;
// Enough successors for their cache misses to overlap, and few enough to stay in the nearest cache.
constexpr std::size_t kBatchMoves = 256;
// Below this, waking another thread costs more than it saves.
constexpr std::size_t kFewestStatesToShare = 192;

/// What belongs to one worker. It expands the states that it found first, while they are in its cache.
struct alignas(kThreadAlignment) Lane {
  IdSupply supply;
  EdgeStore edges;
  std::vector<Run> runs;
  std::vector<IdSpan> unfinished;
  std::vector<Word> successors;
  std::vector<std::uint64_t> scratch;

  alignas(kThreadAlignment) std::vector<IdSpan> queue;
  std::atomic<std::size_t> taken = 0;  // Of `queue`, by any worker. Publishes nothing.
};

class Explorer {
 public:
  Explorer(const PackedModel& packed, Workers& workers, Budget& budget)
      : table_(packed.layout().words(), start_key(packed).data(), kFirstCapacity),
        packed_(packed),
        workers_(workers),
        budget_(budget),
        lanes_(workers.count()),
        expand_(expander_for(packed.layout().words())) {
    grow_side_tables(table_.capacity());
    lanes_[0].queue.push_back({0, 1});
  }

  StateSpace run(Until until) && {
    bool whole = true;
    while (whole && queued() > 0) {
      budget_.reach_depth(graph_.layer_count());
      whole = !(until == Until::first_win && has_won_.load(std::memory_order_relaxed)) && expand_layer();
      close_layer();
    }
    if (queued() > 0) close_layer();
    std::vector<EdgeStore> stores;
    for (Lane& lane : lanes_) stores.push_back(std::move(lane.edges));
    graph_.seal(table_.ids_taken(), std::move(stores));
    return {std::move(table_).release_keys(), std::move(graph_), std::move(won_), std::move(lost_), whole};
  }

 private:
  using Expander = std::uint32_t (Explorer::*)(IdSpan, Lane&);

  static std::vector<Word> start_key(const PackedModel& packed) {
    std::vector<Word> key(packed.layout().words());
    packed.layout().pack(packed.model().start, key.data());
    return key;
  }

  static Expander expander_for(std::size_t words) {
    constexpr std::array kByWords{&Explorer::expand<0>, &Explorer::expand<1>, &Explorer::expand<2>,
                                  &Explorer::expand<3>, &Explorer::expand<4>, &Explorer::expand<5>,
                                  &Explorer::expand<6>, &Explorer::expand<7>, &Explorer::expand<8>};
    return kByWords[words < kByWords.size() ? words : 0];
  }

  [[nodiscard]] std::size_t queued() const {
    std::size_t states = 0;
    for (const Lane& lane : lanes_) {
      for (const IdSpan& span : lane.queue) states += span.size();
    }
    return states;
  }

  /// Returns whether it finished. If not, the queues hold what is left.
  bool expand_layer() {
    for (;;) {
      if (queued() < kFewestStatesToShare) {
        work(0);
      } else {
        workers_.run([this](unsigned worker) { work(worker); });
      }
      for (Lane& lane : lanes_) {
        const std::size_t taken =
            std::min(lane.taken.exchange(0, std::memory_order_relaxed), lane.queue.size());
        lane.queue.erase(lane.queue.begin(), lane.queue.begin() + static_cast<std::ptrdiff_t>(taken));
        lane.queue.insert(lane.queue.end(), lane.unfinished.begin(), lane.unfinished.end());
        lane.unfinished.clear();
      }
      if (queued() == 0) return true;
      if (budget_.exhausted() || !grow()) return false;
    }
  }

  void work(unsigned worker) {
    Lane& mine = lanes_[worker];
    for (std::size_t offset = 0; offset < lanes_.size(); ++offset) {
      Lane& owner = lanes_[(worker + offset) % lanes_.size()];
      for (std::size_t next = 0;
           (next = owner.taken.fetch_add(1, std::memory_order_relaxed)) < owner.queue.size();) {
        IdSpan span = owner.queue[next];
        if (!budget_.exhausted()) span.begin = (this->*expand_)(span, mine);
        if (span.size() > 0) return mine.unfinished.push_back(span);
        if (worker == 0 && next % 64 == 0) budget_.count_states(table_.ids_taken());
      }
    }
  }

  /// Expands states until the table is full or memory is refused. Returns the first that it did not.
  template <std::size_t Words>
  std::uint32_t expand(IdSpan span, Lane& lane) {
    const std::size_t words = Words != 0 ? Words : table_.keys().words();
    std::uint32_t* const row_ends = graph_.row_ends();
    try {
      for (std::uint32_t end = span.begin; span.size() > 0; span.begin = end) {
        std::size_t count = 0;
        for (; end < span.end && count < kBatchMoves; ++end) {
          const Word* key = table_.keys().at<Words>(StateId{end});
          const PackedModel::Page& page = packed_.page(key);
          if (const Ending* ending = packed_.ending_of(page, key)) {
            note_ending(*ending, StateId{end});
          } else {
            if (lane.scratch.size() < 2 * (kBatchMoves + page.most_moves)) [[unlikely]]
              make_room(lane, page);
            count += packed_.expand<Words>(page, key, lane.successors.data() + count * words, [](auto...) {});
          }
          row_ends[end] = static_cast<std::uint32_t>(count);
        }
        StateId* const targets = lane.edges.reserve(count);
        if (!table_.intern<Words>(lane.successors.data(), count, targets, lane.supply, lane.scratch.data()))
          break;
        lane.edges.commit(count);
        record(lane, {span.begin, end}, targets);
      }
    } catch (const std::bad_alloc&) {
      budget_.stop(Stop::memory);
    }
    std::fill(row_ends + span.begin, row_ends + span.end, 0);
    return span.begin;
  }

  void make_room(Lane& lane, const PackedModel::Page& page) const {
    lane.successors.resize((kBatchMoves + page.most_moves) * table_.keys().words());
    lane.scratch.resize(2 * (kBatchMoves + page.most_moves));
  }

  void note_ending(const Ending& ending, StateId id) {
    (ending.won ? won_ : lost_).insert(id);
    if (ending.won && !has_won_.load(std::memory_order_relaxed))
      has_won_.store(true, std::memory_order_relaxed);
  }

  /// Makes the rows of a batch a run, or the tail of the last one if they lie right after it.
  void record(Lane& lane, IdSpan ids, const StateId* targets) {
    std::uint32_t* const row_ends = graph_.row_ends();
    if (!lane.runs.empty() && ids.begin % StateTable::kIdBlock != 0) {
      Run& last = lane.runs.back();
      const std::uint32_t before = row_ends[last.ids.end - 1];
      if (last.ids.end == ids.begin && last.targets + before == targets) {
        for (std::uint32_t id = ids.begin; id < ids.end; ++id) row_ends[id] += before;
        last.ids.end = ids.end;
        return;
      }
    }
    lane.runs.push_back({ids, targets});
  }

  /// Gives the layer to the graph, with what is still queued as not expanded, and queues the next.
  void close_layer() {
    layer_.clear();
    for (Lane& lane : lanes_) {
      layer_.insert(layer_.end(), lane.runs.begin(), lane.runs.end());
      for (const IdSpan& span : lane.queue) layer_.push_back({span, nullptr});
      lane.runs.clear();
      lane.queue.clear();
      lane.supply.settle();
      std::swap(lane.queue, lane.supply.fresh);
    }
    graph_.add_layer(layer_);
  }

  void grow_side_tables(std::size_t capacity) {
    graph_.grow(capacity);
    won_.grow(capacity);
    lost_.grow(capacity);
  }

  bool grow() {
    // Each growth reads every key again, so small tables grow fast. Near the memory limit, less will do.
    const std::size_t now = table_.capacity();
    const auto affordable = [&](std::size_t capacity) {
      return budget_.affords(StateTable::index_bytes(capacity) - StateTable::index_bytes(now));
    };
    std::size_t extra = now < (std::size_t{1} << 22) ? 3 * now : now;
    while (extra >= now / 8 && !affordable(now + 2 * extra)) extra /= 2;
    if (now == StateTable::kMaxIds || extra < now / 8) {
      budget_.stop(now == StateTable::kMaxIds ? Stop::capacity : Stop::memory);
      return false;
    }
    const std::size_t capacity = std::min(now + extra, StateTable::kMaxIds);
    std::vector<IdSpan> spare;
    for (const Lane& lane : lanes_) spare.push_back(lane.supply.spare);
    try {
      grow_side_tables(capacity);
      table_.grow(capacity, spare, workers_);
    } catch (const std::bad_alloc&) {
      budget_.stop(Stop::memory);
      return false;
    }
    return true;
  }

  StateTable table_;
  const PackedModel& packed_;
  Workers& workers_;
  Budget& budget_;
  ActionGraph graph_;
  StateSet won_;
  StateSet lost_;
  std::vector<Lane> lanes_;
  std::vector<Run> layer_;
  Expander expand_;
  std::atomic<bool> has_won_ = false;  // Publishes nothing.
};

}  // namespace

StateSpace explore(const PackedModel& packed, Until until, Workers& workers, Budget& budget) {
  return Explorer(packed, workers, budget).run(until);
}

}  // namespace clew
