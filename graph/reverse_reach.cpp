// Turning the edges round costs as much memory as the graph, and a cache miss for each edge. So this
// sweeps the rows as they lie, marking a state once a target of its is marked: from the deepest layer up,
// then back down, until a sweep marks nothing. One sweep follows a path as far as it keeps its direction,
// so a handful settle most worlds. Only if they stop paying are the edges that remain turned round.

#include "graph/reverse_reach.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <numeric>
#include <vector>

namespace clew {
namespace {

constexpr int kSweepsToHalveTheWork = 8;

class Search {
 public:
  Search(const ActionGraph& graph, StateSet& marked, Sweeper& sweeper)
      : graph_(graph), marked_(marked), sweeper_(sweeper) {}

  void run() {
    std::uint64_t unmarked = graph_.state_count() - marked_.size();
    std::uint64_t work_to_halve = 0;
    for (int sweeps = 0; unmarked > 0; ++sweeps) {
      const Tally done = sweep(sweeps % 2 == 0);
      if (done.marked == 0) return;
      unmarked -= done.marked;
      if (sweeps % kSweepsToHalveTheWork != 0) continue;
      const std::uint64_t work = done.edges + unmarked + graph_.runs().size();
      if (sweeps > 0 && work > work_to_halve / 2 && finish_backward(done.edges)) return;
      work_to_halve = work;
    }
  }

 private:
  struct Tally {
    std::uint64_t marked = 0;
    std::uint64_t edges = 0;  ///< Of the states that were unmarked before.
  };

  Tally sweep(bool upward) {
    PerWorker<Tally> tallies(sweeper_.workers().count());
    for (std::size_t step = 0; step < graph_.layer_count(); ++step) {
      const std::size_t depth = upward ? graph_.layer_count() - 1 - step : step;
      sweeper_.for_each(graph_.layer(depth), [&](const Run& run, unsigned worker) {
        std::uint64_t edges = 0;
        tallies[worker].marked += marked_.insert_if(run.ids, [&](StateId id) {
          const auto row = graph_.row(run, id);
          edges += row.size();
          for (const StateId target : row) {
            if (marked_.contains(target)) return true;
          }
          return false;
        });
        tallies[worker].edges += edges;
      });
    }
    Tally total;
    tallies.for_each([&](const Tally& tally) {
      total = {total.marked + tally.marked, total.edges + tally.edges};
    });
    return total;
  }

  template <class Visit>
  void for_each_unmarked_edge(const Visit& visit) {
    sweeper_.for_each(graph_.runs(), [&](const Run& run, unsigned worker) {
      marked_.for_each(run.ids, false, [&](StateId source) {
        for (const StateId target : graph_.row(run, source)) visit(source, target, worker);
      });
    });
  }

  /// Breadth-first over the reversed edges of the unmarked states. Returns false if memory is too short.
  bool finish_backward(std::uint64_t edges) {
    const std::size_t ids = graph_.id_limit();
    if (!sweeper_.budget().affords(ids * sizeof(std::uint64_t) + 2 * edges * sizeof(StateId))) return false;
    PageArray<std::uint64_t> starts;
    PageArray<StateId> sources;
    try {
      starts.grow(ids + 1);
      sources.grow(edges);
    } catch (const std::bad_alloc&) {
      return false;
    }
    // The counters publish nothing: each pass ends in a join.
    PerWorker<std::vector<StateId>> found(sweeper_.workers().count());
    for_each_unmarked_edge([&](StateId /*source*/, StateId target, unsigned worker) {
      const bool is_first =
          std::atomic_ref(starts[index_of(target)]).fetch_add(1, std::memory_order_relaxed) == 0;
      if (is_first && marked_.contains(target)) found[worker].push_back(target);
    });
    std::partial_sum(starts.data(), starts.data() + ids + 1, starts.data());
    for_each_unmarked_edge([&](StateId source, StateId target, unsigned /*worker*/) {
      sources[std::atomic_ref(starts[index_of(target)]).fetch_sub(1, std::memory_order_relaxed) - 1] = source;
    });

    for (std::vector<StateId> frontier = gather(found); !frontier.empty(); frontier = gather(found)) {
      sweeper_.workers().for_each(frontier.size(), frontier.size() > 1024,
                                  [&](std::size_t item, unsigned worker) {
                                    if (item % 4096 == 0) sweeper_.budget().require();
                                    const std::size_t target = index_of(frontier[item]);
                                    for (std::uint64_t at = starts[target]; at < starts[target + 1]; ++at) {
                                      if (marked_.insert(sources[at])) found[worker].push_back(sources[at]);
                                    }
                                  });
    }
    return true;
  }

  const ActionGraph& graph_;
  StateSet& marked_;
  Sweeper& sweeper_;
};

}  // namespace

void add_states_reaching(const ActionGraph& graph, StateSet& goals, Sweeper& sweeper) {
  Search(graph, goals, sweeper).run();
}

}  // namespace clew
