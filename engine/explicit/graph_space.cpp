#include "engine/explicit/graph_space.hpp"

#include <algorithm>
#include <atomic>

#include <stdexcept>

#include "engine/explicit/audit.hpp"
#include "engine/explicit/backward_search.hpp"
#include "engine/explicit/census.hpp"
#include "engine/explicit/coverage.hpp"
#include "engine/explicit/external/checkpoint/saver.hpp"
#include "engine/explicit/fatal_edges.hpp"
#include "engine/explicit/nearby.hpp"
#include "engine/explicit/quotient.hpp"
#include "engine/explicit/route_cache.hpp"
#include "graph/paths.hpp"
#include "graph/reverse_reach.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

constexpr std::size_t kExamplesAtOnce = 16;

class GraphSpace final : public StateSpace {
 public:
  GraphSpace(std::unique_ptr<const SuccessorGenerator> generator, std::unique_ptr<const StateGraph> explored,
             std::unique_ptr<external::GraphSaver> saver, Workers& workers, Budget& budget)
      : own_generator_(std::move(generator)),
        explored_(std::move(explored)),
        sweeper_(workers, budget),
        saver_(std::move(saver)) {
    if (!space_.complete) return;
    counts_ = {graph().state_count(), graph().edge_count(), space_.won.size(), space_.lost.size()};
  }

  [[nodiscard]] std::string_view engine() const override { return "explicit"; }
  [[nodiscard]] bool is_complete() const override { return space_.complete; }
  [[nodiscard]] Extent extent() const override { return space_.extent; }
  [[nodiscard]] Counts counts() const override { return counts_; }

  std::optional<Path> shortest_win() override {
    if (!space_.win_depth) return std::nullopt;
    win_path_ = path_from_start(graph(), space_.won, *space_.win_depth, sweeper_);
    return Path{trace_of(win_path_)};
  }

  std::optional<Path> shortest_ending(const Condition& when, const std::vector<Condition>& unless) override {
    return path_out_of(all_but(endings_where(when, unless)));
  }

  std::optional<Path> shortest_miss(const Condition& when, const std::vector<Condition>& unless) override {
    StateSet in_time = endings_where(when, unless);
    add_states_reaching(graph(), in_time, sweeper_);
    in_time.insert_all(space_.won);
    in_time.insert_all(space_.lost);
    return path_out_of(in_time);
  }

  std::optional<Count> blocked_states() override {
    const Quiescence quiescence(generator_);
    std::atomic<std::uint64_t> found = 0;  // Publishes nothing.
    sweeper_.for_each(graph().runs(), [&](const Run& run, unsigned /*worker*/) {
      KeyReader key_of(space_.cells);
      for (std::uint32_t position = run.positions.begin; position < run.positions.end; ++position) {
        if (!graph().row(run, position).empty() || space_.is_ending(graph().state(position))) continue;
        if (quiescence.holds(key_of(graph().state(position)))) found.fetch_add(1, std::memory_order_relaxed);
      }
    });
    return Count(found.load());
  }

  Audit audit(bool whole) override { return clew::audit(generator_, space_, whole, sweeper_); }

  void save() override {
    if (saver_) saver_->save(space_);
  }

  IdVector<FeatureId, bool> features_met() override {
    return clew::features_met(generator_.task(), features_shown(generator_),
                              [&](const std::vector<Question>& questions) {
                                return holds_somewhere(generator_, space_, questions, sweeper_);
                              });
  }

  bool ever_holds(const Condition& condition) override {
    return holds_somewhere(generator_, space_, {{condition, false}}, sweeper_).front();
  }

  ValueSets values_reached() override { return values_in_states(generator_, space_, sweeper_); }

  std::vector<Departure> departures(const Condition& condition) override {
    StateSet can_return = sweeper_.new_set(graph());
    for_each_playing(space_.seen, condition, [&](StateId id, const Word* /*key*/, unsigned /*worker*/) {
      can_return.insert(id);
      return true;
    });
    add_states_reaching(graph(), can_return, sweeper_);
    can_return.insert_all(space_.won);
    can_return.insert_all(space_.lost);
    const auto depth = first_layer_outside(graph(), can_return, sweeper_);
    if (!depth) return {};
    const auto room = generator_.task().room_variable();
    std::vector<Departure> found;
    for (const FatalEdge& edge : fatal_edges(generator_, space_, can_return, *depth, sweeper_)) {
      if (found.empty() || found.back().action != edge.choice.action) {
        found.push_back({edge.choice.action, ValueSet(room ? generator_.task().domain(*room).size() : 0)});
      }
      if (room) found.back().rooms.set(generator_.layout().field(*room).value_in(key(edge.from)));
    }
    return found;
  }

  std::optional<Census> census() override { return take_census(generator_, space_, sweeper_.workers()); }

  void find_stuck(Requirement requirement) override {
    // With the same requirement, it carries on from where a limit stopped it.
    if (std::exchange(requirement_, requirement) != requirement) {
      not_stuck_ = StateSet();
      knows_doomed_ = false;
      harmless_for_.reset();
    }
    sweeper_.budget().require(graph().id_limit() / 8);
    not_stuck_.grow(graph().id_limit());
    not_stuck_.insert_all(space_.won);
    // With these marked, the first sweep settles every state that can go back the way it came.
    for (const Hop& hop : win_path_) not_stuck_.insert(hop.from);
    if (!space_.complete) {
      sweeper_.for_each(graph().runs(), [&](const Run& run, unsigned /*worker*/) {
        if (run.is_expanded()) return;
        for (const StateId id : graph().states(run)) not_stuck_.insert(id);
      });
    }
    const std::uint64_t lost = space_.lost.size();
    if (!knows_doomed_) {
      add_states_reaching(graph(), not_stuck_, sweeper_, [&](std::size_t most_states) {
        return space_.complete &&
               search_backward(generator_, space_, not_stuck_, most_states, sweeper_.budget());
      });
      if (space_.complete) counts_.doomed_states = graph().state_count() - not_stuck_.size() - lost;
      knows_doomed_ = true;
    }
    losing_will_do_ = requirement == Requirement::ending && lost > 0;
    if (lost > 0) not_stuck_.insert_all(space_.lost);
    if (losing_will_do_) add_states_reaching(graph(), not_stuck_, sweeper_);
    if (requirement == Requirement::win_or_loss && lost > 0 && counts_.doomed_states != 0U)
      add_states_forced_into(graph(), not_stuck_, sweeper_);
    if (space_.complete) counts_.stuck_states = graph().state_count() - not_stuck_.size();
  }

  bool is_stuck(const State& state) override {
    std::vector<Word> wanted(generator_.layout().words());
    generator_.layout().pack(state, wanted.data());
    const auto id = space_.cells.find(wanted);
    if (!id || !space_.seen.contains(*id)) throw std::logic_error("a reachable state was not reached");
    return !not_stuck_.contains(*id);
  }

  std::optional<Quotient> quotient(const std::vector<Condition>& groups, bool with_links) override {
    if (!space_.complete) return std::nullopt;
    return quotient_of(generator_, space_, knows_doomed_ ? &not_stuck_ : nullptr, groups, with_links,
                       sweeper_);
  }

  std::optional<Distance> stuck_depth() override {
    if (space_.complete ? counts_.stuck_states == 0U : not_stuck_.size() == graph().state_count()) {
      return std::nullopt;
    }
    stuck_depth_ = first_layer_outside(graph(), not_stuck_, sweeper_).value();
    return Distance{stuck_depth_, space_.complete};
  }

  std::vector<ActionId> fatal_actions() override {
    fatal_ = fatal_edges(generator_, space_, not_stuck_, stuck_depth_, sweeper_);
    std::vector<ActionId> actions;
    for (const FatalEdge& edge : fatal_) {
      if (actions.empty() || actions.back() != edge.choice.action) actions.push_back(edge.choice.action);
    }
    std::ranges::stable_sort(actions, {}, [&](ActionId action) { return fatal_of(action).front().depth; });
    return actions;
  }

  FatalMove first_fatal(ActionId action) override {
    const FatalEdge* first = &fatal_of(action).front();
    for (const FatalEdge& edge : fatal_of(action)) {
      if (edge.depth > first->depth) break;
      if (comes_before(edge, *first)) first = &edge;
    }
    return move_of(*first);
  }

  std::optional<FatalMove> other_fatal(ActionId action, const std::vector<Condition>& causes) override {
    const std::vector<GuardTable> panels = guard_tables_for(generator_.layout(), causes);
    const FatalEdge* least = nullptr;
    for (const FatalEdge& edge : fatal_of(action)) {
      const auto covers = [&](const GuardTable& panel) { return panel.holding(key(edge.to)) != 0; };
      if (std::ranges::none_of(panels, covers) && (least == nullptr || comes_before(edge, *least)))
        least = &edge;
    }
    return least != nullptr ? std::optional(move_of(*least)) : std::nullopt;
  }

  ValueSet fatal_values(ActionId action, const Condition& condition, VariableId variable) override {
    const GuardTable filter = filter_for(condition);
    ValueSet values(generator_.task().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action)) {
      if (filter.holding(key(edge.to)) != 0) {
        values.set(generator_.layout().field(variable).value_in(key(edge.to)));
      }
    }
    return values;
  }

  ValueSet fatal_origins(ActionId action, VariableId variable) override {
    ValueSet values(generator_.task().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action)) {
      values.set(generator_.layout().field(variable).value_in(key(edge.from)));
    }
    return values;
  }

  ValueSets source_values(ActionId action, Harm harm, const Condition& condition) override {
    std::vector<StateId> fatal_sources;
    for (const FatalEdge& edge : fatal_of(action)) fatal_sources.push_back(edge.from);
    const Task& task = generator_.task();
    const GuardTable filter = filter_for(condition);
    ValueSets values;
    for (const VariableId variable : task.variables.ids()) values.emplace_back(task.domain(variable).size());
    sweeper_.budget().require();
    for (const StateId id : harm == Harm::fatal ? fatal_sources : harmless_sources(action)) {
      const Word* source = key(id);
      if (filter.holding(source) == 0) continue;
      for (const VariableId variable : values.ids())
        values[variable].set(generator_.layout().field(variable).value_in(source));
    }
    return values;
  }

  Trace trace_through(const FatalMove& move) override {
    std::optional<Trace> trace = routes_.trace_to(source_of(move));
    if (!trace) {
      StateSet source = sweeper_.new_set(graph());
      source.insert(source_of(move));
      trace = trace_of(path_from_start(graph(), source, move.depth.moves, sweeper_));
    }
    trace->push_back(move.choice);
    return std::move(*trace);
  }

  WayOut way_out(const FatalMove& move) override {
    WayOut way = routes_.way_out(source_of(move), not_stuck_, losing_will_do_);
    // In a graph that was cut short, only reaching an ending shows that a move is safe.
    if (!space_.complete && !std::exchange(way.is_whole, false)) return {};
    return way;
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    PerWorker<std::vector<StateId>> found(workers());
    std::atomic<std::size_t> total = 0;  // Publishes nothing.
    for_each_playing(not_stuck_, condition, [&](StateId id, const Word* /*key*/, unsigned worker) {
      if (total.fetch_add(1, std::memory_order_relaxed) >= kExamplesAtOnce) return false;
      found[worker].push_back(id);
      return true;
    });
    std::vector<State> examples;
    for (const StateId id : gather(found)) examples.push_back(state(id));
    return examples;
  }

  ValueSet safe_values(const Condition& condition, VariableId variable) override {
    const Field& field = generator_.layout().field(variable);
    ValueSet values(generator_.task().domain(variable).size());
    PerWorker<ValueSet> seen(workers(), values);
    for_each_playing(not_stuck_, condition, [&](StateId /*id*/, const Word* key, unsigned worker) {
      seen[worker].set(field.value_in(key));
      return true;
    });
    seen.for_each([&](const ValueSet& some) { values |= some; });
    return values;
  }

 private:
  [[nodiscard]] const ActionGraph& graph() const { return space_.graph; }
  [[nodiscard]] unsigned workers() const { return sweeper_.workers().count(); }
  /// For this thread only, and valid until the next call.
  [[nodiscard]] const Word* key(StateId id) const { return key_(id); }
  [[nodiscard]] State state(StateId id) const { return generator_.layout().unpack(key(id)); }

  StateSet endings_where(const Condition& when, const std::vector<Condition>& unless) {
    StateSet found = sweeper_.new_set(graph());
    const GuardTable filter = filter_for(when);
    for (const StateSet* endings : {&space_.won, &space_.lost}) {
      (void)endings->all_of(0, graph().id_limit(), [&](StateId id) {
        const auto holds_here = [&](const Condition& other) { return holds(other, state(id)); };
        if (filter.holding(key(id)) != 0 && std::ranges::none_of(unless, holds_here)) found.insert(id);
        return true;
      });
    }
    return found;
  }

  StateSet all_but(const StateSet& some) {
    StateSet others = sweeper_.new_set(graph());
    (void)space_.seen.all_of(0, graph().id_limit(),
                             [&](StateId id) { return some.contains(id) || others.insert(id); });
    return others;
  }

  std::optional<Path> path_out_of(const StateSet& set) {
    const auto depth = first_layer_outside(graph(), set, sweeper_);
    if (!depth) return std::nullopt;
    return Path{trace_of(path_from_start(graph(), all_but(set), *depth, sweeper_))};
  }

  /// Calls `visit(id, key, worker)` for the states of `set` that meet `condition` and are no ending,
  /// until a call returns false.
  /// It goes by id, so that a cell whose high bits refute the condition is passed over whole.
  template <class Visit>
  void for_each_playing(const StateSet& set, const Condition& condition, const Visit& visit) {
    constexpr std::size_t kStretch = 1 << 14;
    const unsigned low_bits = space_.cells.low_bits();
    const GuardTable of_cell = guard_table_for_cells(generator_.layout(), condition, low_bits);
    const GuardTable of_state = filter_for(condition);
    const std::size_t stretches = (graph().id_limit() + kStretch - 1) / kStretch;
    std::atomic<bool> wanted = true;  // Publishes nothing.
    sweeper_.workers().for_each(
        stretches, graph().state_count() > kStretch, [&](std::size_t stretch, unsigned worker) {
          if (!wanted.load(std::memory_order_relaxed)) return;
          sweeper_.budget().require();
          KeyReader key_of(space_.cells);
          const std::size_t end = std::min((stretch + 1) * kStretch, graph().id_limit());
          const std::size_t step = std::min(std::size_t{1} << low_bits, kStretch);
          for (std::size_t first = stretch * kStretch; first < end; first += step) {
            const bool is_empty = set.all_of(first, first + step, [](StateId /*id*/) { return false; });
            if (is_empty || of_cell.holding(key_of(static_cast<StateId>(first))) == 0) continue;
            const bool more = set.all_of(first, first + step, [&](StateId id) {
              const Word* key = key_of(id);
              return of_state.holding(key) == 0 || space_.is_ending(id) || visit(id, key, worker);
            });
            if (!more) return wanted.store(false, std::memory_order_relaxed);
          }
        });
  }

  const std::vector<StateId>& harmless_sources(ActionId action) {
    if (harmless_for_ == action) return harmless_;
    Condition offered = generator_.task().actions[action].offered;
    std::erase_if(offered, [](const Test& test) { return test.same_as.has_value(); });
    PerWorker<std::vector<StateId>> found(workers());
    std::vector<Neighbours> neighbours(workers(), Neighbours(generator_, space_));
    for_each_playing(not_stuck_, offered, [&](StateId id, const Word* key, unsigned worker) {
      if (!holds_in_key(generator_.task().actions[action].offered, generator_.layout(), key)) return true;
      const auto is_harmless = [&](const Neighbours::Edge& edge) {
        return edge.choice.action == action && edge.to && not_stuck_.contains(*edge.to);
      };
      if (std::ranges::any_of(neighbours[worker].of(id), is_harmless)) found[worker].push_back(id);
      return true;
    });
    harmless_for_ = action;
    return harmless_ = gather(found);
  }

  [[nodiscard]] GuardTable filter_for(const Condition& condition) const {
    return guard_table_for(generator_.layout(), condition);
  }

  [[nodiscard]] std::span<const FatalEdge> fatal_of(ActionId action) const {
    const auto action_of = [](const FatalEdge& edge) { return edge.choice.action; };
    return {std::ranges::lower_bound(fatal_, action, {}, action_of),
            std::ranges::upper_bound(fatal_, action, {}, action_of)};
  }

  [[nodiscard]] bool comes_before(const FatalEdge& a, const FatalEdge& b) const {
    const std::strong_ordering order = generator_.layout().compare(key(a.from), other_key_(b.from));
    return order != std::strong_ordering::equal ? order == std::strong_ordering::less
                                                : a.choice.result < b.choice.result;
  }

  [[nodiscard]] FatalMove move_of(const FatalEdge& edge) const {
    return {edge.choice, state(edge.from), state(edge.to), {edge.depth, space_.complete}};
  }

  [[nodiscard]] StateId source_of(const FatalMove& move) const {
    std::vector<Word> wanted(generator_.layout().words());
    generator_.layout().pack(move.from, wanted.data());
    for (const FatalEdge& edge : fatal_of(move.choice.action)) {
      if (std::equal(wanted.begin(), wanted.end(), key(edge.from))) return edge.from;
    }
    throw std::logic_error("a fatal move is not in the graph");
  }

  [[nodiscard]] Trace trace_of(const std::vector<Hop>& path) const {
    Trace trace;
    std::vector<ActionId> actions;
    std::vector<Word> targets;
    for (const Hop& hop : path) {
      generator_.expand_labelled(key(hop.from), actions, targets);
      trace.push_back(choice_at(actions, hop.edge));
    }
    return trace;
  }

  std::unique_ptr<const SuccessorGenerator> own_generator_;
  const SuccessorGenerator& generator_ = *own_generator_;
  std::unique_ptr<const StateGraph> explored_;
  const StateGraph& space_ = *explored_;
  mutable KeyReader key_{space_.cells};
  mutable KeyReader other_key_{space_.cells};
  std::vector<Hop> win_path_;
  Sweeper sweeper_;
  RouteCache routes_{generator_, space_, sweeper_.budget()};
  std::unique_ptr<external::GraphSaver> saver_;
  Counts counts_;
  std::optional<Requirement> requirement_;
  StateSet not_stuck_;
  std::size_t stuck_depth_ = 0;
  bool losing_will_do_ = false;
  bool knows_doomed_ = false;
  std::vector<FatalEdge> fatal_;
  std::optional<ActionId> harmless_for_;
  std::vector<StateId> harmless_;
};

class GraphSearch final : public LayeredSearch {
 public:
  GraphSearch(const Task& task, const SearchOptions& options, const Resources& resources, Workers& workers,
              Budget& budget)
      : generator_(std::make_unique<SuccessorGenerator>(task)),
        explorer_(*generator_, options, workers, budget),
        workers_(workers),
        budget_(budget) {
    if (resources.checkpoint != nullptr)
      saver_ = std::make_unique<external::GraphSaver>(resources, *generator_, workers);
  }

  [[nodiscard]] Extent extent() const override { return explorer_.extent(); }
  bool expand_layer() override {
    if (saver_ && saver_->is_due()) saver_->save(explorer_.found());
    return explorer_.expand_layer();
  }
  std::unique_ptr<StateSpace> finish() override {
    return std::make_unique<GraphSpace>(std::move(generator_), explorer_.finish(), std::move(saver_),
                                        workers_, budget_);
  }

 private:
  std::unique_ptr<const SuccessorGenerator> generator_;
  Explorer explorer_;
  std::unique_ptr<external::GraphSaver> saver_;
  Workers& workers_;
  Budget& budget_;
};

}  // namespace

std::unique_ptr<LayeredSearch> start_graph_search(const Task& task, const SearchOptions& options,
                                                  const Resources& resources, Workers& workers,
                                                  Budget& budget) {
  return std::make_unique<GraphSearch>(task, options, resources, workers, budget);
}

}  // namespace clew
