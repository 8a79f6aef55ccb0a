#include "engine/explicit/explorer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>
#include <vector>

#include "engine/explicit/expander.hpp"
#include "engine/explicit/frontier.hpp"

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

class Explorer {
 public:
  Explorer(const SuccessorGenerator& packed, StateSpace& space, const SearchOptions& options,
           Workers& workers, Budget& budget)
      : packed_(packed), space_(space), options_(options), workers_(workers), budget_(budget) {
    for (unsigned worker = 0; worker < workers.count(); ++worker) {
      expanders_.emplace_back(packed, space, options.tally_actions);
    }
    grow_sets(space.cells.table().ids().capacity());
    make_room(1);
    space.seen.insert(space.graph.states()[0] = space.cells.start());
  }

  void run() {
    Range layer{0, 1};
    for (bool going = true; going && layer.size() > 0;) going = advance(layer);
    space_.complete = layer.size() == 0;
    space_.extent = {states_found(), space_.graph.edge_count(),
                     space_.graph.layer_count() - (space_.complete ? 1 : 0)};
    std::vector<EdgeStore> stores;
    for (Expander& expander : expanders_) {
      for (const Run& run : expander.runs) space_.extent.edges += space_.graph.edges(run).size();
      stores.push_back(std::move(expander.edges));
      add_tally(expander.tally);
    }
    // A layer that was cut short counts as not expanded at all, so no row names a state that has no position.
    if (!space_.complete) {
      runs_.clear();
      for (const Range& piece : pieces_of(layer)) runs_.push_back({piece, nullptr});
      space_.graph.add_layer(runs_);
    }
    space_.graph.seal(space_.cells.id_limit(), std::move(stores));
  }

 private:
  /// Expands `layer`, and makes it the next one. Returns false if the search stopped instead.
  bool advance(Range& layer) {
    if (options_.until == Until::first_win && space_.win_depth) return false;
    const std::size_t depth = space_.graph.layer_count();
    if (options_.between_layers) options_.between_layers({placed_, space_.graph.edge_count(), depth});
    if (options_.keep) options_.keep(packed_, space_, false);
    budget_.reach_depth(depth);
    budget_.hold_back(space_.cells.id_limit() / 8 * kLaterSets + 2 * placed_);
    bool whole = false;
    try {
      whole = expand(layer) && place_found();
    } catch (const std::bad_alloc&) {
      budget_.stop(Stop::memory);
    }
    if (!space_.win_depth && std::ranges::any_of(expanders_, &Expander::saw_win)) space_.win_depth = depth;
    if (!whole) return false;

    runs_.clear();
    for (Expander& expander : expanders_) {
      runs_.insert(runs_.end(), expander.runs.begin(), expander.runs.end());
      expander.runs.clear();
    }
    std::ranges::sort(runs_, {}, [](const Run& run) { return run.positions.begin; });
    space_.graph.add_layer(runs_);
    layer = {layer.end, static_cast<std::uint32_t>(placed_)};
    return true;
  }

  [[nodiscard]] std::vector<Range> pieces_of(Range layer) const {
    const std::uint32_t size =
        std::clamp(layer.size() / (4 * workers_.count()) + 1, Run::kLongest / 4, Run::kLongest);
    std::vector<Range> pieces;
    for (std::uint32_t first = layer.begin; first < layer.end; first += size) {
      pieces.push_back({first, std::min(first + size, layer.end)});
    }
    return pieces;
  }

  bool expand(Range layer) {
    for (std::vector<Range> pieces = pieces_of(layer);;) {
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
      workers_.for_each(pieces.size(), layer.size() >= kFewestStatesToShare, expand_piece);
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

  bool place_found() {
    const std::size_t states = states_found();
    if (states > kMostStates || !budget_.affords((states - placed_) * sizeof(StateId))) {
      budget_.stop(states > kMostStates ? Stop::capacity : Stop::memory);
      return false;
    }
    make_room(states);
    std::vector<std::span<const StateId>> found;
    for (const Expander& expander : expanders_) found.push_back(expander.found());
    merge_frontier(found, space_.cells.id_limit(), space_.graph.states() + placed_, workers_);
    for (Expander& expander : expanders_) expander.forget_found();
    placed_ = states;
    return true;
  }

  // This only reserves addresses: memory is taken as positions are filled.
  void make_room(std::size_t states) {
    if (states <= room_) return;
    const std::size_t room = states * (states < (1U << 20) ? 16 : 2) + 1024;
    space_.graph.grow(room);
    room_ = room;
  }

  void add_tally(const ActionTally& part) {
    ActionTally& whole = space_.tally;
    whole.actions.resize(part.actions.size());
    whole.is_sampled = whole.is_sampled || part.is_sampled;
    for (const ActionId action : part.actions.ids()) {
      whole.actions[action].edges += part.actions[action].edges;
      whole.actions[action].new_states += part.actions[action].new_states;
    }
  }

  Stop grow_cells() {
    KeyTable& table = space_.cells.table();
    const unsigned low_bits = space_.cells.low_bits();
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
    const std::size_t ids = cells << space_.cells.low_bits();
    for (StateSet* set : {&space_.seen, &space_.won, &space_.lost}) set->grow(ids);
  }

  const SuccessorGenerator& packed_;
  StateSpace& space_;
  const SearchOptions& options_;
  Workers& workers_;
  Budget& budget_;
  std::vector<Expander> expanders_;
  std::vector<Run> runs_;
  std::size_t placed_ = 1;
  std::size_t room_ = 0;
};

}  // namespace

std::unique_ptr<StateSpace> explore(const SuccessorGenerator& packed, const SearchOptions& options,
                                    Workers& workers, Budget& budget) {
  std::vector<Word> start(packed.layout().words());
  packed.layout().pack(packed.task().start, start.data());
  for (unsigned low_bits = packed.low_bits();;) {
    try {
      auto space = std::make_unique<StateSpace>(start, low_bits);
      Explorer(packed, *space, options, workers, budget).run();
      return space;
    } catch (const CellsTooSparse& cells) {
      // Each bit less may halve the waste. Giving up more than that needs would send more moves through the
      // table.
      low_bits -= std::min(low_bits, std::max(2U, static_cast<unsigned>(std::bit_width(
                                                      cells.ids_for_each_state / kMostIdsForEachState))));
    }
  }
}

}  // namespace clew
