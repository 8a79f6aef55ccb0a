#include "engine/explicit/explorer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>

#include "engine/explicit/expander.hpp"
#include "engine/explicit/external/checkpoint/saver.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostStates = 0xFFFF0000;
// Below this, waking another thread costs more than it saves.
constexpr std::uint32_t kFewestStatesToShare = 256;
// Each id costs a bit in several sets. Past this many, cells must hold enough states to be worth them.
constexpr std::size_t kIdsAlwaysAllowed = std::size_t{1} << 26;
constexpr std::size_t kMostIdsForEachState = 64;
// Sets that the explanation makes after a stop. It needs a byte for each state too.
constexpr std::size_t kLaterSets = 4;

/// Cells hold too few states for their ids, so the search should start again with smaller ones.
struct CellsTooSparse {
  std::size_t ids_for_each_state;
};

/// Writes the states that each worker found to `out`, end to end, and roughly sorted if they are many.
///
/// Most moves lead to a nearby id. In order, a layer therefore walks through a StateSet instead of jumping
/// about in it, and each worker's stretch of the layer keeps to lines that no other core is marking.
void merge_frontier(const std::vector<std::span<const StateId>>& found, std::size_t id_limit, StateId* out,
                    Workers& workers) {
  constexpr std::size_t kFewestStatesToSort = 4096;
  // Each bucket is a place being written, and this many stay in the nearer caches.
  constexpr std::size_t kMostBuckets = 2048;
  constexpr std::size_t kStatesForEachBucket = 32;
  std::size_t states = 0;
  for (const auto& some : found) states += some.size();
  if (states < kFewestStatesToSort) {
    for (const auto& some : found) out = std::copy(some.begin(), some.end(), out);
    return;
  }

  // One pass of a counting sort, on the high bits.
  const auto shift =
      static_cast<unsigned>(std::bit_width(id_limit / std::min(kMostBuckets, states / kStatesForEachBucket)));
  const std::size_t buckets = (id_limit >> shift) + 1;
  std::vector<std::vector<std::uint32_t>> places(found.size());
  workers.run([&](unsigned worker) {
    places[worker].resize(buckets);
    std::uint32_t* const counts = places[worker].data();
    for (const StateId state : found[worker]) ++counts[index_of(state) >> shift];
  });
  std::uint32_t before = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    for (std::vector<std::uint32_t>& counts : places) before += std::exchange(counts[bucket], before);
  }
  workers.run([&](unsigned worker) {
    std::uint32_t* const next = places[worker].data();
    for (const StateId state : found[worker]) out[next[index_of(state) >> shift]++] = state;
  });
}

/// Breadth-first search from the task's start, on all workers.
class Explorer {
 public:
  /// All but `options` must outlive this.
  Explorer(const Successors& successors, SearchOptions options, Workers& workers, Budget& budget)
      : successors_(successors), options_(std::move(options)), workers_(workers), budget_(budget) {
    start(successors.low_bits());
  }

  /// Only layers that have been expanded are in its graph yet.
  [[nodiscard]] const StateGraph& found() const { return *found_; }
  /// These three are as for LayeredSearch.
  [[nodiscard]] Extent extent() const {
    return {placed_, found_->graph.edge_count(), found_->graph.layer_count()};
  }

  [[nodiscard]] bool expand_layer() {
    const std::size_t depth = found_->graph.layer_count();
    budget_.reach_depth(depth);
    budget_.hold_back(found_->cells.id_limit() / 8 * kLaterSets + 2 * placed_);
    bool whole = false;
    try {
      whole = expand_pieces() && place_found();
    } catch (const std::bad_alloc&) {
      budget_.stop(Stop::memory);
    } catch (const CellsTooSparse& cells) {
      // Each bit less may halve the waste. Giving up more than that needs would send more moves through the
      // table.
      const auto excess =
          static_cast<unsigned>(std::bit_width(cells.ids_for_each_state / kMostIdsForEachState));
      const unsigned low_bits = found_->cells.low_bits();
      start(low_bits - std::min(low_bits, std::max(2U, excess)));
      return true;
    }
    if (!found_->win_depth && std::ranges::any_of(expanders_, &Expander::saw_win)) found_->win_depth = depth;
    if (!whole) return false;

    std::vector<Run> runs;
    for (Expander& expander : expanders_) {
      runs.insert(runs.end(), expander.runs.begin(), expander.runs.end());
      expander.runs.clear();
    }
    std::ranges::sort(runs, {}, [](const Run& run) { return run.positions.begin; });
    found_->graph.add_layer(runs);
    layer_ = {layer_.end, static_cast<std::uint32_t>(placed_)};
    return layer_.size() > 0 && !(options_.until == Until::first_win && found_->win_depth);
  }

  [[nodiscard]] std::unique_ptr<StateGraph> finish() {
    ActionGraph& graph = found_->graph;
    found_->complete = layer_.size() == 0;
    found_->extent = {states_found(), graph.edge_count(), graph.layer_count() - (found_->complete ? 1 : 0)};
    std::vector<EdgeStore> stores;
    ActionTally& tally = found_->tally;
    for (Expander& expander : expanders_) {
      for (const Run& run : expander.runs) found_->extent.edges += graph.edges(run).size();
      stores.push_back(std::move(expander.edges));
      tally.actions.resize(expander.tally.actions.size());
      tally.is_sampled = tally.is_sampled || expander.tally.is_sampled;
      for (const ActionId action : tally.actions.ids()) {
        tally.actions[action].edges += expander.tally.actions[action].edges;
        tally.actions[action].new_states += expander.tally.actions[action].new_states;
      }
    }
    // A layer that was cut short counts as not expanded at all, so no row names a state that has no position.
    if (!found_->complete) {
      std::vector<Run> runs;
      for (const Range& piece : pieces_of_layer()) runs.push_back({piece, nullptr});
      graph.add_layer(runs);
    }
    graph.seal(found_->cells.id_limit(), std::move(stores));
    expanders_.clear();
    return std::move(found_);
  }

 private:
  void start(unsigned low_bits) {
    expanders_.clear();
    found_.reset();
    found_ = std::make_unique<StateGraph>(successors_.start(), low_bits);
    for (unsigned worker = 0; worker < workers_.count(); ++worker)
      expanders_.emplace_back(successors_, *found_, options_.tally_actions);
    grow_sets(found_->cells.table().ids().capacity());
    layer_ = {0, 1};
    room_ = 0;
    make_room(placed_ = 1);
    found_->seen.insert(found_->graph.states()[0] = found_->cells.start());
  }

  [[nodiscard]] std::vector<Range> pieces_of_layer() const {
    const std::uint32_t size =
        std::clamp(layer_.size() / (4 * workers_.count()) + 1, Run::kLongest / 4, Run::kLongest);
    std::vector<Range> pieces;
    for (std::uint32_t first = layer_.begin; first < layer_.end; first += size) {
      pieces.push_back({first, std::min(first + size, layer_.end)});
    }
    return pieces;
  }

  [[nodiscard]] bool expand_pieces() {
    for (std::vector<Range> pieces = pieces_of_layer();;) {
      std::atomic<bool> halted = false;  // Publishes nothing.
      const auto expand_piece = [&](std::size_t item, unsigned worker) {
        if (halted.load(std::memory_order_relaxed)) return;
        Expander& expander = expanders_[worker];
        Range left = pieces[item];
        if (item % 4 != 0 || !budget_.exhausted()) expander.expand(left);
        pieces[item] = left;
        if (left.size() > 0) halted.store(true, std::memory_order_relaxed);
        if (worker == 0 && item % 64 == 0) budget_.count_states(placed_ + expander.found().size());
      };
      workers_.for_each(pieces.size(), layer_.size() >= kFewestStatesToShare, expand_piece);
      std::erase_if(pieces, [](const Range& piece) { return piece.size() == 0; });
      if (pieces.empty()) return true;
      if (budget_.exhausted()) return false;
      if (const Stop obstacle = grow_cells(); obstacle != Stop::none) {
        budget_.stop(obstacle);
        return false;
      }
    }
  }

  [[nodiscard]] std::size_t states_found() const {
    std::size_t states = placed_;
    for (const Expander& expander : expanders_) states += expander.found().size();
    return states;
  }

  [[nodiscard]] bool place_found() {
    const std::size_t states = states_found();
    if (states > kMostStates || !budget_.affords((states - placed_) * sizeof(StateId))) {
      budget_.stop(states > kMostStates ? Stop::capacity : Stop::memory);
      return false;
    }
    make_room(states);
    std::vector<std::span<const StateId>> found;
    for (const Expander& expander : expanders_) found.push_back(expander.found());
    merge_frontier(found, found_->cells.id_limit(), found_->graph.states() + placed_, workers_);
    for (Expander& expander : expanders_) expander.forget_found();
    placed_ = states;
    return true;
  }

  // This only reserves addresses: memory is taken as positions are filled.
  void make_room(std::size_t states) {
    if (states <= room_) return;
    const std::size_t room = states * (states < (1U << 20) ? 16 : 2) + 1024;
    found_->graph.grow(room);
    room_ = room;
  }

  [[nodiscard]] Stop grow_cells() {
    KeyTable& table = found_->cells.table();
    const unsigned low_bits = found_->cells.low_bits();
    const std::size_t now = table.ids().capacity();
    const std::size_t most = table.ids().most(low_bits);
    const std::size_t ids = now << low_bits;
    if (low_bits > 0 &&
        (now == most || ids > std::max(kIdsAlwaysAllowed, kMostIdsForEachState * states_found()))) {
      throw CellsTooSparse{ids / states_found()};
    }
    if (now == most) return Stop::capacity;

    // Each growth reads every key again, so small tables grow fast. Near the memory limit, less will do.
    const auto bytes_for = [&](std::size_t extra) {
      return KeyTable::index_bytes(2 * extra) + (extra << low_bits) / 8 * kLaterSets;
    };
    std::size_t extra = now < (1U << 21) && ids < kIdsAlwaysAllowed / 2 ? 3 * now : now;
    const std::size_t least = std::max<std::size_t>(now / 8, table.ids().block());
    while (extra >= least && !budget_.affords(bytes_for(extra))) extra /= 2;
    if (extra < least) return Stop::memory;

    const std::size_t capacity = std::min(now + extra, most);
    std::vector<Range> hands;
    for (const Expander& expander : expanders_) hands.push_back(expander.cell_hand);
    grow_sets(capacity);
    table.grow(capacity, hands, workers_);
    return Stop::none;
  }

  void grow_sets(std::size_t cells) {
    const std::size_t ids = cells << found_->cells.low_bits();
    for (StateSet* set : {&found_->seen, &found_->won, &found_->lost}) set->grow(ids);
  }

  const Successors& successors_;
  SearchOptions options_;
  Workers& workers_;
  Budget& budget_;
  std::unique_ptr<StateGraph> found_;
  std::vector<Expander> expanders_;
  Range layer_;  ///< The positions that are next to be expanded.
  std::size_t placed_ = 0;
  std::size_t room_ = 0;
};

class GraphSearch final : public LayeredSearch {
 public:
  GraphSearch(const Task& task, const SearchOptions& options, const Resources& resources, Workers& workers,
              Budget& budget)
      : generator_(std::make_unique<SuccessorGenerator>(task)),
        explorer_(*generator_, options, workers, budget),
        checkpoint_(resources.checkpoint),
        workers_(workers),
        budget_(budget) {
    if (checkpoint_ != nullptr) saver_ = external::graph_saver(resources, *generator_, workers);
  }

  [[nodiscard]] Extent extent() const override { return explorer_.extent(); }
  bool expand_layer() override {
    if (saver_ && checkpoint_->is_due()) saver_(explorer_.found());
    return explorer_.expand_layer();
  }
  std::unique_ptr<StateSpace> finish() override {
    return space_of(std::move(generator_), explorer_.finish(), std::move(saver_), workers_, budget_);
  }

 private:
  std::unique_ptr<const SuccessorGenerator> generator_;
  Explorer explorer_;
  const Checkpoint* checkpoint_;
  GraphSaver saver_;
  Workers& workers_;
  Budget& budget_;
};

}  // namespace

std::unique_ptr<LayeredSearch> start_graph_search(const Task& task, const SearchOptions& options,
                                                  const Resources& resources, Workers& workers,
                                                  Budget& budget) {
  return std::make_unique<GraphSearch>(task, options, resources, workers, budget);
}

std::unique_ptr<StateGraph> explore(const Successors& successors, const SearchOptions& options,
                                    Workers& workers, Budget& budget) {
  Explorer explorer(successors, options, workers, budget);
  for (bool goes_on = true; goes_on;) goes_on = explorer.expand_layer();
  return explorer.finish();
}

}  // namespace clew
