#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <unordered_map>

#include "engine/explicit/explicit_space.hpp"
#include "engine/explicit/explorer.hpp"
#include "engine/search.hpp"
#include "engine/way_out.hpp"
#include "graph/reachability.hpp"

namespace clew {
namespace {

/// A world may have thousands of findings, each with a trace and a way out. These share their work.
/// For one thread. All that it is given must outlive it.
class RouteCache {
 public:
  RouteCache(const SuccessorGenerator& generator, const StateGraph& space, Budget& budget)
      : space_(space), budget_(budget), edges_(generator), words_(generator.layout().words()) {}

  /// The trace of path_from_start(), from one breadth-first tree. Nothing for the first few calls, for which
  /// a pass each is cheaper than the tree, or if the tree does not fit in memory.
  [[nodiscard]] std::optional<Trace> trace_to(StateId target) {
    const ActionGraph& graph = space_.graph;
    if (tree_.empty()) {
      const std::uint64_t bytes =
          graph.id_limit() * sizeof(std::uint32_t) + graph.state_count() * sizeof(Node);
      // In a graph that was cut short, the last layer lacks rows, and the tree would take other edges.
      if (++traces_asked_ <= kTracesWithoutTree || !space_.complete || !budget_.affords(2 * bytes))
        return std::nullopt;
      positions_.assign(graph.id_limit(), kNotInTree);
      tree_.reserve(graph.state_count());
      positions_[index_of(tree_.emplace_back(Node{graph.state(0), 0, {}}).state)] = 0;
    }
    // States are met in the order of their earliest paths, so the first way into each is the one wanted.
    for (; positions_[index_of(target)] == kNotInTree; ++expanded_) {
      if (expanded_ % 256 == 0) budget_.require();
      for (const auto& [choice, to] : transitions_from(tree_.at(expanded_).state)) {
        if (positions_[index_of(to)] != kNotInTree) continue;
        positions_[index_of(to)] = static_cast<std::uint32_t>(tree_.size());
        tree_.push_back({to, static_cast<std::uint32_t>(expanded_), choice});
      }
    }
    Trace trace;
    for (std::uint32_t at = positions_[index_of(target)]; at != 0; at = tree_[at].parent)
      trace.push_back(tree_[at].choice);
    std::ranges::reverse(trace);
    return trace;
  }

  /// As way_out_nearby(), through the states of `not_stuck`.
  [[nodiscard]] WayOut way_out(StateId from, const StateSet& not_stuck, bool losing_will_do) {
    Transitions steps;
    const auto steps_from = [&](StateId id) -> Transitions& {
      auto known = kept_.find(id);
      if (known == kept_.end()) {
        if (edges_kept_ > kMostEdgesKept) {
          kept_.clear();
          edges_kept_ = 0;
        }
        known = kept_.emplace(id, transitions_from(id)).first;
        edges_kept_ += known->second.size() + 4;
      }
      steps = known->second;
      std::erase_if(steps, [&](const Transition<StateId>& step) { return !not_stuck.contains(step.to); });
      return steps;
    };
    const auto is_in = [&](bool lost, StateId id) { return (lost ? space_.lost : space_.won).contains(id); };
    return way_out_nearby(from, steps_from, is_in, losing_will_do);
  }

 private:
  static constexpr std::size_t kTracesWithoutTree = 32;
  static constexpr std::uint32_t kNotInTree = UINT32_MAX;
  // Enough for all that one search for a way out reads; a few megabytes.
  static constexpr std::size_t kMostEdgesKept = 1 << 18;

  using Transitions = std::vector<Transition<StateId>>;
  /// The tree may hold every state, for which a Search would take several times the memory.
  struct Node {
    StateId state;
    std::uint32_t parent;
    Choice choice;
  };

  /// To the states that the search got to. Valid until the next call.
  const Transitions& transitions_from(StateId state) {
    transitions_.clear();
    for (const EdgeView& edge : edges_.from(key_(state))) {
      target_.assign(edge.to, edge.to + words_);
      if (const auto to = space_.find(target_)) transitions_.push_back({edge.choice, *to});
    }
    return transitions_;
  }

  const StateGraph& space_;
  Budget& budget_;
  KeyReader key_{space_.cells};
  LabelledEdges edges_;
  std::size_t words_;
  std::vector<Word> target_;
  Transitions transitions_;

  std::size_t traces_asked_ = 0;
  std::vector<Node> tree_;
  std::size_t expanded_ = 0;
  std::vector<std::uint32_t> positions_;  ///< In the tree, by id.

  std::unordered_map<StateId, Transitions> kept_;
  std::size_t edges_kept_ = 0;
};

class GraphSpace final : public ExplicitSpace {
 public:
  GraphSpace(std::unique_ptr<const SuccessorGenerator> generator, std::unique_ptr<const StateGraph> explored,
             GraphSaver saver, Workers& workers, Budget& budget)
      : ExplicitSpace(std::move(generator), workers.count(), nullptr),
        explored_(std::move(explored)),
        saver_(std::move(saver)),
        sweeper_(workers, budget) {
    summary_.is_complete = space_.complete;
    summary_.extent = space_.extent;
    if (is_complete())
      summary_.counts = {graph_.state_count(), graph_.edge_count(), space_.won.size(), space_.lost.size()};
  }

  EngineCost cost(bool with_census) override {
    if (!with_census) return {};
    heeds_limits_ = false;
    ValueSets values = values_reached();
    heeds_limits_ = true;
    return {take_census(*generator_, space_, std::move(values))};
  }

  void save() override {
    if (saver_) saver_(space_);
  }

  // The interpreter's moves must also be the row that the graph holds, key for key.
  Audit audit(bool whole) override {
    // The states that were expanded have the first positions.
    const std::uint64_t states =
        graph_.state_count() - (is_complete() ? 0 : graph_.layer_size(graph_.layer_count() - 1));
    const std::uint64_t sample = audit_sample_size(states, whole);
    std::atomic<bool> agreed = true;  // Publishes nothing.
    sweeper_.workers().for_each(sample, states > 1024, [&](std::uint64_t item, unsigned /*worker*/) {
      sweeper_.budget().require();
      const auto position = static_cast<std::uint32_t>(item * states / sample);
      const Run& run = *std::ranges::upper_bound(graph_.runs(), position, {},
                                                 [](const Run& one) { return one.positions.end; });
      const StateId id = graph_.state(position);
      KeyReader key(space_.cells);
      const State state = layout_.unpack(key(id));
      const std::vector<Move> moves = generator_->moves_from(state);
      const auto leads_to = [&](const Move& move, StateId to) {
        return move.next == layout_.unpack(key(to));
      };
      if (!interpreter_agrees(state, moves, space_.won.contains(id), space_.lost.contains(id)) ||
          !std::ranges::equal(moves, graph_.row(run, position), leads_to))
        agreed.store(false, std::memory_order_relaxed);
    });
    return {sample, agreed.load()};
  }

  std::optional<Path> shortest_path(const Target& target) override {
    if (target.kind == Target::Kind::win) {
      if (!space_.win_depth) return std::nullopt;
      win_path_ = path_from_start(
          graph_, [&](StateId id) { return space_.won.contains(id); }, *space_.win_depth, sweeper_);
      return path_of(win_path_);
    }
    if (target.kind == Target::Kind::fatal_source) {
      const FatalMove move = fatal_move(target.action, {}).value();
      const StateId source = id_of(move.from);
      if (std::optional<Trace> trace = routes_.trace_to(source)) return Path{std::move(*trace)};
      return path_of(path_from_start(
          graph_, [&](StateId id) { return id == source; }, move.depth.moves, sweeper_));
    }
    const KeyTest fits = ending_test(target);
    StateSet marked = sweeper_.new_set(graph_);
    for (const Among endings : {Among::won, Among::lost}) {
      for_each_in(endings, target.when, [&](StateId id, const Word* key, unsigned /*worker*/) {
        if (fits(key)) marked.insert(id);
      });
    }
    const bool ends_inside = target.kind == Target::Kind::ending;
    if (!ends_inside) add_sources_and_endings(marked);
    const auto depth = first_layer_with(graph_, marked, ends_inside, sweeper_);
    if (!depth) return std::nullopt;
    return path_of(path_from_start(
        graph_, [&](StateId id) { return marked.contains(id) == ends_inside; }, *depth, sweeper_));
  }

  void find_stuck(Requirement requirement) override {
    forget_edges();
    stuck_depth_ = 0;
    // With the same requirement, it carries on from where a limit stopped it.
    if (std::exchange(requirement_, requirement) != requirement) {
      not_stuck_ = StateSet();
      knows_doomed_ = false;
    }
    sweeper_.budget().require(graph_.id_limit() / 8);
    not_stuck_.grow(graph_.id_limit());
    not_stuck_.insert_all(space_.won);
    // With these marked, the first sweep settles every state that can go back the way it came.
    for (const Hop& hop : win_path_) not_stuck_.insert(hop.from);
    if (!space_.complete) {
      sweeper_.for_each(graph_.runs(), [&](const Run& run, unsigned /*worker*/) {
        if (run.is_expanded()) return;
        for (const StateId id : graph_.states(run)) not_stuck_.insert(id);
      });
    }
    const std::uint64_t lost = space_.lost.size();
    if (!knows_doomed_) {
      add_states_reaching(graph_, not_stuck_, sweeper_, [&](std::size_t most_states) {
        return space_.complete &&
               search_backward(*generator_, space_, not_stuck_, most_states, sweeper_.budget());
      });
      if (space_.complete) summary_.counts.doomed_states = graph_.state_count() - not_stuck_.size() - lost;
      knows_doomed_ = true;
    }
    losing_will_do_ = requirement == Requirement::ending && lost > 0;
    if (lost > 0) not_stuck_.insert_all(space_.lost);
    if (losing_will_do_) add_states_reaching(graph_, not_stuck_, sweeper_);
    if (requirement == Requirement::win_or_loss && lost > 0 && summary_.counts.doomed_states != 0U)
      add_states_forced_into(graph_, not_stuck_, sweeper_);
    if (space_.complete) summary_.counts.stuck_states = graph_.state_count() - not_stuck_.size();
  }

  bool is_stuck(const State& state) override { return !not_stuck_.contains(id_of(state)); }

  std::optional<Distance> stuck_depth() override {
    if (not_stuck_.size() == graph_.state_count()) return std::nullopt;
    stuck_depth_ = first_layer_with(graph_, not_stuck_, false, sweeper_).value();
    return Distance{stuck_depth_, is_complete()};
  }

  WayOut way_out_from(const State& from) override {
    return routes_.way_out(id_of(from), not_stuck_, losing_will_do_);
  }

 private:
  struct LeavingEdge {
    Choice choice;
    StateId from;
    StateId to;
    std::uint32_t depth;
  };

  [[nodiscard]] StateId id_of(const State& state) const {
    Key key = layout_.key_of(state);
    if (const std::optional<StateId> id = space_.find(key)) return *id;
    throw std::logic_error("a reachable state was not reached");
  }

  [[nodiscard]] Path path_of(const std::vector<Hop>& hops) const {
    Path path;
    KeyReader key(space_.cells);
    LabelledEdges edges(*generator_);
    for (const Hop& hop : hops) path.trace.push_back(edges.from(key(hop.from))[hop.edge].choice);
    return path;
  }

  /// What is then outside `set` is in play, and cannot reach what was in it.
  void add_sources_and_endings(StateSet& set) {
    add_states_reaching(graph_, set, sweeper_);
    set.insert_all(space_.won);
    set.insert_all(space_.lost);
  }

  /// As StateSet::members_from().
  [[nodiscard]] Word members_from(Among states, std::size_t first) const {
    if (states == Among::all) return space_.seen.members_from(first);
    const Word won = space_.won.members_from(first);
    const Word lost = space_.lost.members_from(first);
    if (states == Among::won || states == Among::lost) return states == Among::won ? won : lost;
    const Word seen = space_.seen.members_from(first);
    const Word safe = knows_doomed_ ? not_stuck_.members_from(first) : seen;
    return (states == Among::safe ? safe : seen & ~safe) & ~won & ~lost;
  }

  /// As scan(), and `visit` is also told the id of the batch's key. It goes by id, which reads keys and sets
  /// in the order that they lie in.
  void scan_by_id(Among states, const Condition& condition,
                  const std::function<bool(std::size_t id, Word* key, Word mask, unsigned worker)>& visit) {
    constexpr std::size_t kStretch = 1 << 14;
    const GuardTable of_cell = guard_table_for_cells(layout_, condition, space_.cells.low_bits());
    const unsigned within_batch = space_.cells.low_mask() % 64;
    std::atomic<bool> wanted = true;  // Publishes nothing.
    const auto visit_stretch = [&](std::size_t stretch, unsigned worker) {
      if (!wanted.load(std::memory_order_relaxed)) return;
      if (heeds_limits_) sweeper_.budget().require();
      KeyReader read(space_.cells);
      const std::size_t end = std::min((stretch + 1) * kStretch, graph_.id_limit());
      for (std::size_t first = stretch * kStretch; first < end; first += 64) {
        for (Word left = members_from(states, first); left != 0;) {
          const unsigned offset = static_cast<unsigned>(std::countr_zero(left)) & ~within_batch;
          const Word mask = left >> offset & ~Word{0} >> (63 - within_batch);
          left ^= mask << offset;
          Word* const key = read(static_cast<StateId>(first + offset));
          if (of_cell.holding(key) == 0) {
            first |= space_.cells.low_mask() - within_batch;  // On to the last batch of a large cell.
          } else if (!visit(first + offset, key, mask, worker)) {
            return wanted.store(false, std::memory_order_relaxed);
          }
        }
      }
    };
    sweeper_.workers().for_each((graph_.id_limit() + kStretch - 1) / kStretch,
                                graph_.state_count() > kStretch, visit_stretch);
  }

  /// Calls `visit(id, key, worker)` for those of `states` that meet `condition`.
  template <class Visit>
  void for_each_in(Among states, const Condition& condition, const Visit& visit) {
    const GuardTable filter = guard_table_for(layout_, condition);
    scan_by_id(states, condition, [&](std::size_t id, Word* first, Word mask, unsigned worker) {
      return for_keys_in(first, mask, filter, [&](const Word* key) {
        visit(static_cast<StateId>(id | (key[0] & space_.cells.low_mask())), key, worker);
        return true;
      });
    });
  }

  void scan(Among states, const Condition& condition, const BatchVisitor& visit) override {
    if (states != Among::dead_ends)
      return scan_by_id(states, condition,
                        [&](std::size_t /*id*/, auto... batch) { return visit(batch...); });
    sweeper_.for_each(graph_.runs(), [&](const Run& run, unsigned worker) {
      KeyReader key(space_.cells);
      for (std::uint32_t position = run.positions.begin; position < run.positions.end; ++position) {
        const StateId id = graph_.state(position);
        if (graph_.row(run, position).empty() && !space_.is_ending(id)) visit(key(id), 1, worker);
      }
    });
  }

  EdgeSet find_fatal_edges() override { return edges_leaving(not_stuck_, stuck_depth_); }

  EdgeSet find_departing_edges(const Condition& condition) override {
    StateSet can_return = sweeper_.new_set(graph_);
    for_each_in(Among::all, condition, [&](StateId id, const Word* /*key*/, unsigned /*worker*/) {
      if (!space_.is_ending(id)) can_return.insert(id);
    });
    add_sources_and_endings(can_return);
    return edges_leaving(
        can_return, first_layer_with(graph_, can_return, false, sweeper_).value_or(graph_.layer_count()));
  }

  /// No state above `depth` is outside `set`. Rows have no labels, so the states that have such an edge are
  /// expanded again.
  EdgeSet edges_leaving(const StateSet& set, std::size_t depth) {
    PerWorker<std::vector<LeavingEdge>> found(workers_);
    PerWorker<LabelledEdges> labelled(workers_, LabelledEdges(*generator_));
    const std::span<const Run> runs = graph_.runs_from(std::max<std::size_t>(depth, 1) - 1);
    sweeper_.for_each(runs, [&](const Run& run, unsigned worker) {
      if (std::ranges::none_of(graph_.states(run), [&](StateId id) { return set.contains(id); })) return;
      graph_.for_each_row_with<false>(run, set, [&](std::uint32_t position) {
        const StateId from = graph_.state(position);
        if (!set.contains(from)) return;
        const std::vector<EdgeView>& labels = labelled[worker].from(KeyReader(space_.cells)(from));
        const auto layer = static_cast<std::uint32_t>(graph_.depth_of(run));
        const auto row = graph_.row(run, position);
        std::vector<LeavingEdge>& own = found[worker];
        for (std::size_t edge = 0; edge < row.size(); ++edge) {
          if (set.contains(row[edge])) continue;
          // The list doubles, and is then gathered into a copy.
          if (own.size() == own.capacity()) sweeper_.budget().require(4 * own.size() * sizeof(LeavingEdge));
          own.push_back({labels[edge].choice, from, row[edge], layer});
        }
      });
    });
    std::vector<LeavingEdge> all = gather(found);
    std::ranges::sort(
        all, {}, [](const LeavingEdge& edge) { return index_of(edge.choice.action) << 32 | edge.depth; });
    return [this, edges = std::move(all)](std::optional<ActionId> action, const EdgeVisitor& visit) {
      sweeper_.budget().require();
      KeyReader from(space_.cells);
      KeyReader to(space_.cells);
      auto edge = std::ranges::lower_bound(edges, action.value_or(ActionId{}), {},
                                           [](const LeavingEdge& one) { return one.choice.action; });
      for (; edge != edges.end() && (!action || edge->choice.action == action); ++edge)
        visit({edge->choice, from(edge->from), to(edge->to), edge->depth}, 0);
    };
  }

  // Nearly every state may have one, so only their sources are kept.
  EdgeSet find_harmless_edges(ActionId action, const Condition& offered) override {
    PerWorker<std::vector<StateId>> found(workers_);
    PerWorker<LabelledEdges> labelled(workers_, LabelledEdges(*generator_));
    PerWorker<Key> targets(workers_);
    for_each_in(Among::safe, offered, [&](StateId id, const Word* key, unsigned worker) {
      if (!not_stuck_.contains(id) || !holds_in_key(task_.actions[action].offered, layout_, key)) return;
      const auto is_harmless = [&](const EdgeView& edge) {
        if (edge.choice.action != action) return false;
        targets[worker].assign(edge.to, edge.to + layout_.words());
        const std::optional<StateId> to = space_.find(targets[worker]);
        return to && not_stuck_.contains(*to);
      };
      if (std::ranges::any_of(labelled[worker].from(key), is_harmless)) found[worker].push_back(id);
    });
    return [this, action, sources = gather(found)](std::optional<ActionId> /*action*/,
                                                   const EdgeVisitor& visit) {
      sweeper_.budget().require();
      KeyReader key(space_.cells);
      for (const StateId id : sources) visit({{action}, key(id), nullptr}, 0);
    };
  }

  void link_slots(QuotientSlots& slots) override {
    const auto fate_of = [&](StateId id) {
      if (space_.is_ending(id)) return space_.won.contains(id) ? Fate::won : Fate::lost;
      return !knows_doomed_ || not_stuck_.contains(id) ? Fate::safe : Fate::stuck;
    };
    sweeper_.for_each(graph_.runs(), [&](const Run& run, unsigned worker) {
      KeyReader key(space_.cells);
      std::vector<ActionId> actions;
      Key targets;
      for (std::uint32_t position = run.positions.begin; position < run.positions.end; ++position) {
        const StateId id = graph_.state(position);
        const std::size_t from = slots.of(key(id), fate_of(id));
        const auto row = graph_.row(run, position);
        actions.clear();
        for (std::size_t edge = 0; edge < row.size(); ++edge) {
          const std::size_t to = slots.of(key(row[edge]), fate_of(row[edge]));
          if (to == from) continue;
          if (actions.empty()) generator_->expand_labelled(key(id), actions, targets);
          slots.link(from, to, actions[edge], worker);
        }
      }
    });
  }

  std::unique_ptr<const StateGraph> explored_;
  const StateGraph& space_ = *explored_;
  const ActionGraph& graph_ = space_.graph;
  GraphSaver saver_;
  Sweeper sweeper_;
  bool heeds_limits_ = true;
  RouteCache routes_{*generator_, space_, sweeper_.budget()};
  std::vector<Hop> win_path_;
  std::optional<Requirement> requirement_;
  StateSet not_stuck_;
  bool knows_doomed_ = false;
  std::size_t stuck_depth_ = 0;
};

}  // namespace

std::unique_ptr<StateSpace> space_of(std::unique_ptr<const SuccessorGenerator> generator,
                                     std::unique_ptr<const StateGraph> explored, GraphSaver saver,
                                     Workers& workers, Budget& budget) {
  return std::make_unique<GraphSpace>(std::move(generator), std::move(explored), std::move(saver), workers,
                                      budget);
}

}  // namespace clew
