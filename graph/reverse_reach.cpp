// Turning the edges round costs as much memory as the graph, and a cache miss for each edge. So this
// sweeps the rows as they lie, marking a state once a target of its is marked: from the start down, then
// back up, until a sweep marks nothing. One sweep follows a path as far as it keeps its direction, so a
// handful settle most worlds. Only if they stop paying are the edges that remain turned round.

#include "graph/reachability.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <vector>

namespace clew {
namespace {

constexpr std::uint64_t kStatesAlwaysScouted = 64;
constexpr std::uint64_t kSlivers = 50;
// Where nearly all will be marked, the first sweep or two may still mark little.
constexpr int kSweepsBeforeShortcut = 3;
constexpr int kSweepsToHalveTheWork = 8;
constexpr std::size_t kMostEdgesReadFlat = 8 * Run::kLongest;

/// How many of a state's targets must be marked before it is.
enum class Targets { any, all };

class ReverseSweep {
 public:
  ReverseSweep(const ActionGraph& graph, StateSet& marked, Sweeper& sweeper, Targets needed)
      : graph_(graph), marked_(marked), sweeper_(sweeper), needed_(needed) {}

  void run(const std::function<bool(std::size_t)>& shortcut) {
    if (needed_ == Targets::any) scout();
    std::uint64_t work_to_halve = 0;
    for (int sweeps = 0;; ++sweeps) {
      Tally done;
      for (std::size_t step = 0; step < graph_.layer_count(); ++step)
        done += sweep_layer(sweeps % 2 == 0 ? graph_.layer_count() - 1 - step : step);
      if (done.marked == 0 || done.left == 0) return;
      const std::uint64_t sliver = graph_.state_count() / kSlivers;
      const bool is_slow = sweeps + 1 == kSweepsBeforeShortcut && graph_.state_count() - done.left <= sliver;
      if (is_slow && shortcut && shortcut(sliver)) return;
      if (sweeps % kSweepsToHalveTheWork != 0) continue;
      const std::uint64_t work = done.left + graph_.runs().size();
      if (sweeps > 0 && work > work_to_halve / 2 && finish_backward(done.left)) return;
      work_to_halve = work;
    }
  }

 private:
  struct Tally {
    std::uint64_t marked = 0;
    std::uint64_t left = 0;

    void operator+=(const Tally& other) {
      marked += other.marked;
      left += other.left;
    }
  };

  /// The states of one run that are not yet marked, by their offsets in it.
  struct Open {
    std::uint16_t& count;
    std::uint8_t* offsets;
  };

  [[nodiscard]] Open open_of(const Run& run) const {
    return {open_counts_[static_cast<std::size_t>(&run - graph_.runs().data())],
            &open_offsets_[run.positions.begin]};
  }

  // Where most moves can be undone, going down from the goals near the start marks nearly everything at
  // once. Elsewhere it marks little, and is given up.
  void scout() {
    for (std::size_t depth = 0; depth < graph_.layer_count(); ++depth) {
      const Tally done = sweep_layer(depth);
      if (done.left > 3 * done.marked + kStatesAlwaysScouted) return;
    }
  }

  Tally sweep_layer(std::size_t depth) {
    const std::optional<std::uint64_t> open_before = open_in_layer_[depth];
    if (open_before == 0U) return {};
    sweeper_.for_each(graph_.layer(depth), open_before.value_or(graph_.layer_size(depth)),
                      [&](const Run& run, unsigned worker) {
                        const Open open = open_of(run);
                        if (!open_before) list_unmarked(run, open);
                        if (open.count > 0) tallies_[worker].marked += advance(run, open);
                        tallies_[worker].left += open.count;
                      });
    Tally total;
    tallies_.for_each([&](Tally& tally) { total += std::exchange(tally, {}); });
    open_in_layer_[depth] = total.left;
    return total;
  }

  void list_unmarked(const Run& run, Open open) const {
    const StateSet::View marked = marked_.view();
    const std::span<const StateId> states = graph_.states(run);
    std::size_t count = 0;
    for (std::size_t offset = 0; offset < states.size(); ++offset) {
      open.offsets[count] = static_cast<std::uint8_t>(offset);
      count += marked.contains(states[offset]) ? 0U : 1U;
    }
    open.count = static_cast<std::uint16_t>(count);
  }

  /// Marks the open states that have the marked targets that they need, and returns how many.
  std::size_t advance(const Run& run, Open open) const {
    const StateSet::View marked = marked_.view();
    if (needed_ == Targets::all) {
      return mark_if(run, open, [&](std::span<const StateId> row) {
        return !row.empty() &&
               std::ranges::all_of(row, [&](StateId target) { return marked.contains(target); });
      });
    }
    const std::span<const StateId> edges = graph_.edges(run);
    // Short rows end in a mispredicted branch each. While many are open, a running count over all the
    // run's edges is cheaper.
    if (edges.size() > std::min<std::size_t>(kMostEdgesReadFlat, std::size_t{12} * open.count)) {
      return mark_if(run, open, [&](std::span<const StateId> row) {
        for (const StateId target : row) {
          if (marked.contains(target)) return true;
        }
        return false;
      });
    }
    std::array<std::uint16_t, kMostEdgesReadFlat + 1> before;
    unsigned count = before[0] = 0;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      count += marked.contains(edges[edge]) ? 1U : 0U;
      before[edge + 1] = static_cast<std::uint16_t>(count);
    }
    if (count == 0) return 0;
    return mark_if(run, open, [&](std::span<const StateId> row) {
      const auto first = static_cast<std::size_t>(row.data() - edges.data());
      return before[first + row.size()] != before[first];
    });
  }

  template <class Leads>
  std::size_t mark_if(const Run& run, Open open, const Leads& leads_in) const {
    const StateSet::View marked = marked_.view();
    const StateId* const states = graph_.states(run).data();
    const std::uint32_t* const row_ends = graph_.row_ends() + run.positions.begin;
    const StateId* const targets = run.targets;
    std::array<StateId, Run::kLongest> fresh;
    const std::size_t count = open.count;
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t offset = open.offsets[i - found] = open.offsets[i];
      const std::uint32_t begin = offset == 0 ? 0 : row_ends[offset - 1];
      fresh[found] = states[offset];
      found += leads_in(std::span(targets + begin, row_ends[offset] - begin)) ? 1U : 0U;
    }
    marked.prepare_to_insert({fresh.data(), found});
    for (std::size_t i = 0; i < found; ++i) marked.insert(fresh[i]);
    open.count = static_cast<std::uint16_t>(count - found);
    return found;
  }

  template <class Visit>
  void for_each_open(const Visit& visit) {
    sweeper_.for_each(graph_.runs(), [&](const Run& run, unsigned worker) {
      const Open open = open_of(run);
      for (std::size_t i = 0; i < open.count; ++i) {
        const std::uint32_t position = run.positions.begin + open.offsets[i];
        visit(graph_.state(position), graph_.row(run, position), worker);
      }
    });
  }

  /// Breadth-first over the reversed edges among the open states. Returns false if memory is too short.
  bool finish_backward(std::uint64_t states) {
    Budget& budget = sweeper_.budget();
    if (!budget.affords(graph_.id_limit() / 4 + 3 * states * sizeof(std::uint64_t))) return false;
    StateSet open(graph_.id_limit());
    for_each_open([&](StateId state, auto /*row*/, unsigned /*worker*/) { open.insert(state); });
    const StateSet::Ranks rank(open);

    // The counters publish nothing: each pass ends in a join.
    PageArray<std::uint64_t> starts(states + 1);
    for_each_open([&](StateId /*state*/, std::span<const StateId> row, unsigned /*worker*/) {
      for (const StateId target : row) {
        if (open.contains(target)) {
          std::atomic_ref(starts[rank[target]]).fetch_add(1, std::memory_order_relaxed);
        }
      }
    });
    std::partial_sum(starts.data(), starts.data() + states + 1, starts.data());
    if (!budget.affords(starts[states] * sizeof(StateId))) return false;
    PageArray<StateId> sources(starts[states]);
    PerWorker<std::vector<StateId>> found(sweeper_.workers().count());
    PageArray<std::uint32_t> unmarked_targets(needed_ == Targets::all ? states : 1);
    const auto count_marked_target = [&](StateId state, unsigned worker) {
      if (needed_ == Targets::all &&
          std::atomic_ref(unmarked_targets[rank[state]]).fetch_sub(1, std::memory_order_relaxed) > 1)
        return;
      if (marked_.insert(state)) found[worker].push_back(state);
    };
    for_each_open([&](StateId state, std::span<const StateId> row, unsigned worker) {
      if (needed_ == Targets::all) unmarked_targets[rank[state]] = static_cast<std::uint32_t>(row.size());
      for (const StateId target : row) {
        if (open.contains(target)) {
          sources[std::atomic_ref(starts[rank[target]]).fetch_sub(1, std::memory_order_relaxed) - 1] = state;
        } else {
          count_marked_target(state, worker);
        }
      }
    });

    std::vector<StateId> frontier;
    const auto follow_back = [&](std::size_t item, unsigned worker) {
      if (item % 4096 == 0) budget.require();
      const std::size_t target = rank[frontier[item]];
      for (std::uint64_t at = starts[target]; at < starts[target + 1]; ++at)
        count_marked_target(sources[at], worker);
    };
    while (!(frontier = gather(found)).empty())
      sweeper_.workers().for_each(frontier.size(), frontier.size() > 1024, follow_back);
    return true;
  }

  const ActionGraph& graph_;
  StateSet& marked_;
  Sweeper& sweeper_;
  Targets needed_;
  PageArray<std::uint16_t> open_counts_{graph_.runs().size()};
  PageArray<std::uint8_t> open_offsets_{graph_.state_count()};
  /// Missing until the layer is first swept.
  std::vector<std::optional<std::uint64_t>> open_in_layer_ = decltype(open_in_layer_)(graph_.layer_count());
  PerWorker<Tally> tallies_{sweeper_.workers().count()};
};

}  // namespace

void add_states_reaching(const ActionGraph& graph, StateSet& goals, Sweeper& sweeper,
                         const std::function<bool(std::size_t)>& shortcut) {
  ReverseSweep(graph, goals, sweeper, Targets::any).run(shortcut);
}

void add_states_forced_into(const ActionGraph& graph, StateSet& goals, Sweeper& sweeper) {
  ReverseSweep(graph, goals, sweeper, Targets::all).run({});
}

}  // namespace clew
