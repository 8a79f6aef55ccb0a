#include "engine/explicit_engine.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "engine/audit.hpp"
#include "engine/census.hpp"
#include "engine/coverage.hpp"
#include "engine/fatal_edges.hpp"
#include "engine/nearby.hpp"
#include "graph/paths.hpp"
#include "graph/reverse_reach.hpp"

namespace clew {
namespace {

constexpr std::size_t kExamplesAtOnce = 16;
// How far to look for a whole way out before settling for one move that is not fatal.
constexpr std::size_t kNearbyStates = 20'000;

class ExplicitSolution final : public Solution {
 public:
  ExplicitSolution(const Model& model, SearchOptions options, Workers& workers, Budget& budget)
      : packed_(model), explored_(explore(packed_, options, workers, budget)), sweeper_(workers, budget) {
    if (!space_.complete) return;
    counts_ = {graph().state_count(), graph().edge_count(), space_.won.size(), space_.lost.size()};
  }

  [[nodiscard]] std::string_view engine() const override { return "explicit"; }
  [[nodiscard]] bool is_complete() const override { return space_.complete; }
  [[nodiscard]] Extent extent() const override { return space_.extent; }
  [[nodiscard]] Counts counts() const override { return counts_; }

  std::optional<Trace> shortest_win() override {
    if (!space_.win_depth) return std::nullopt;
    win_path_ = path_from_start(graph(), space_.won, *space_.win_depth, sweeper_);
    return trace_of(win_path_);
  }

  Audit audit(bool whole) override { return clew::audit(packed_, space_, whole, sweeper_); }

  IdVector<FeatureId, bool> features_met() override {
    const auto& features = packed_.model().features;
    IdVector<FeatureId, bool> met(features.size());
    IdVector<FeatureId, bool> perhaps_met(features.size());
    const PackedModel::CasesSeen cases = packed_.cases_seen();
    for (const Case* option : cases.taken) {
      for (const FeatureId feature : option->shows) met[feature] = true;
    }
    for (const Case* option : cases.perhaps_taken) {
      for (const FeatureId feature : option->shows) perhaps_met[feature] = true;
    }
    std::vector<Question> questions;
    std::vector<FeatureId> asked_for;
    for (const FeatureId id : features.ids()) {
      if (met[id] || (features[id].always_shown && !perhaps_met[id])) continue;
      for (const Condition& way : features[id].ways) {
        questions.push_back({&way, features[id].kind == Feature::Kind::room});
        asked_for.push_back(id);
      }
    }
    const std::vector<bool> answers = holds_somewhere(packed_, space_, questions, sweeper_);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (answers[i]) met[asked_for[i]] = true;
    }
    return met;
  }

  bool ever_holds(const Condition& condition) override {
    return holds_somewhere(packed_, space_, {{&condition, false}}, sweeper_).front();
  }

  ValueSets values_reached() override { return values_in_states(packed_, space_, sweeper_); }

  Census census() override { return take_census(packed_, space_, sweeper_.workers()); }

  void find_stuck(Requirement requirement) override {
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
    const std::uint64_t lost = counts_.loss_states ? *counts_.loss_states : space_.lost.size();
    if (!knows_doomed_) {
      add_states_reaching(graph(), not_stuck_, sweeper_);
      if (space_.complete) counts_.doomed_states = graph().state_count() - not_stuck_.size() - lost;
      knows_doomed_ = true;
    }
    losing_will_do_ = requirement == Requirement::ending && lost > 0;
    if (lost > 0) not_stuck_.insert_all(space_.lost);
    if (losing_will_do_) add_states_reaching(graph(), not_stuck_, sweeper_);
    if (space_.complete) {
      counts_.stuck_states =
          losing_will_do_ ? graph().state_count() - not_stuck_.size() : counts_.doomed_states;
    }
  }

  std::optional<std::size_t> stuck_depth() override {
    if (space_.complete ? counts_.stuck_states == 0U : not_stuck_.size() == graph().state_count()) {
      return std::nullopt;
    }
    return stuck_depth_ = first_layer_outside(graph(), not_stuck_, sweeper_).value();
  }

  std::vector<ActionId> fatal_actions() override {
    fatal_ = fatal_edges(packed_, space_, not_stuck_, stuck_depth_, sweeper_);
    std::vector<ActionId> actions;
    for (const FatalEdge& edge : fatal_) {
      if (actions.empty() || actions.back() != edge.choice.action) actions.push_back(edge.choice.action);
    }
    std::ranges::stable_sort(actions, {}, [&](ActionId action) { return fatal_of(action).front().depth; });
    return actions;
  }

  std::optional<FatalMove> first_fatal(ActionId action, const std::vector<Condition>& causes) override {
    std::vector<PackedCondition> packed;
    packed.reserve(causes.size());
    for (const Condition& cause : causes) packed.push_back(pack_condition(packed_.layout(), cause));
    const std::vector<Panel> panels = PanelMaker().make(packed);
    const FatalEdge* first = nullptr;
    for (const FatalEdge& edge : fatal_of(action)) {
      if (first != nullptr && edge.depth > first->depth) break;
      if (std::ranges::any_of(panels, [&](const Panel& panel) { return panel.holding(key(edge.to)) != 0; })) {
        continue;
      }
      if (first == nullptr || comes_before(edge, *first)) first = &edge;
    }
    if (first == nullptr) return std::nullopt;
    return FatalMove{first->choice, state(first->from), state(first->to), first->depth};
  }

  ValueSet fatal_values(ActionId action, const Condition& condition, VariableId variable) override {
    const Panel filter = filter_for(condition);
    ValueSet values(packed_.model().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action)) {
      if (filter.holding(key(edge.to)) != 0) {
        values.set(packed_.layout().field(variable).value_in(key(edge.to)));
      }
    }
    return values;
  }

  ValueSet fatal_origins(ActionId action, VariableId variable) override {
    ValueSet values(packed_.model().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action)) {
      values.set(packed_.layout().field(variable).value_in(key(edge.from)));
    }
    return values;
  }

  Trace trace_through(const FatalMove& move) override {
    StateSet source = sweeper_.new_set(graph());
    source.insert(source_of(move));
    Trace trace = trace_of(path_from_start(graph(), source, move.depth, sweeper_));
    trace.push_back(move.choice);
    return trace;
  }

  WayOut way_out(const FatalMove& move) override {
    const StateId from = source_of(move);
    Neighbours neighbours(packed_, space_);
    for (const StateSet* goals : {&space_.won, &space_.lost}) {
      if (auto trace = trace_nearby(neighbours, from, *goals, not_stuck_, kNearbyStates)) {
        return {std::move(*trace), space_.complete};
      }
      if (!losing_will_do_) break;
    }
    if (!space_.complete) return {};
    const auto& edges = neighbours.of(from);
    const auto is_harmless = [&](const Neighbours::Edge& edge) {
      return not_stuck_.contains(*edge.to) && !space_.lost.contains(*edge.to);
    };
    const auto safe = std::ranges::find_if(edges, is_harmless);
    if (safe == edges.end()) return {};
    return {{safe->choice}, false};
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    PerWorker<std::vector<StateId>> found(workers());
    std::atomic<std::size_t> total = 0;  // Publishes nothing.
    for_each_safe(condition, [&](StateId id, const Word* /*key*/, unsigned worker) {
      if (total.fetch_add(1, std::memory_order_relaxed) >= kExamplesAtOnce) return false;
      found[worker].push_back(id);
      return true;
    });
    std::vector<State> examples;
    for (const StateId id : gather(found)) examples.push_back(state(id));
    return examples;
  }

  ValueSet safe_values(const Condition& condition, VariableId variable) override {
    const Field& field = packed_.layout().field(variable);
    ValueSet values(packed_.model().domain(variable).size());
    PerWorker<ValueSet> seen(workers(), values);
    for_each_safe(condition, [&](StateId /*id*/, const Word* key, unsigned worker) {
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
  [[nodiscard]] State state(StateId id) const { return packed_.layout().unpack(key(id)); }

  /// Calls `visit(id, key, worker)` for the safe states that meet `condition`, until a call returns false.
  /// It goes by id, so that a cell whose high bits refute the condition is passed over whole.
  template <class Visit>
  void for_each_safe(const Condition& condition, const Visit& visit) {
    constexpr std::size_t kStretch = 1 << 14;
    const unsigned low_bits = space_.cells.low_bits();
    Condition high = condition;
    std::erase_if(
        high, [&](const Test& test) { return space_.cells.is_low(packed_.layout().field(test.variable)); });
    const Panel of_cell = filter_for(high);
    const Panel of_state = filter_for(condition);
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
            if (of_cell.holding(key_of(static_cast<StateId>(first))) == 0) continue;
            const bool more = not_stuck_.all_of(first, first + step, [&](StateId id) {
              const Word* key = key_of(id);
              return of_state.holding(key) == 0 || space_.is_ending(id) || visit(id, key, worker);
            });
            if (!more) return wanted.store(false, std::memory_order_relaxed);
          }
        });
  }

  [[nodiscard]] Panel filter_for(const Condition& condition) const {
    const PackedCondition packed = pack_condition(packed_.layout(), condition);
    return {std::span(&packed, 1), true};
  }

  [[nodiscard]] std::span<const FatalEdge> fatal_of(ActionId action) const {
    const auto action_of = [](const FatalEdge& edge) { return edge.choice.action; };
    return {std::ranges::lower_bound(fatal_, action, {}, action_of),
            std::ranges::upper_bound(fatal_, action, {}, action_of)};
  }

  // By the values of the variables in order, which depends neither on ids nor on the layout of keys.
  [[nodiscard]] bool comes_before(const FatalEdge& a, const FatalEdge& b) const {
    return std::pair(state(a.from), a.choice.result) < std::pair(state(b.from), b.choice.result);
  }

  [[nodiscard]] StateId source_of(const FatalMove& move) const {
    std::vector<Word> wanted(packed_.layout().words());
    packed_.layout().pack(move.from, wanted.data());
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
      packed_.expand_labelled(key(hop.from), actions, targets);
      trace.push_back(choice_at(actions, hop.edge));
    }
    return trace;
  }

  PackedModel packed_;
  std::unique_ptr<const StateSpace> explored_;
  const StateSpace& space_ = *explored_;
  mutable KeyReader key_{space_.cells};
  std::vector<Hop> win_path_;
  Sweeper sweeper_;
  Counts counts_;
  StateSet not_stuck_;
  std::size_t stuck_depth_ = 0;
  bool losing_will_do_ = false;
  bool knows_doomed_ = false;
  std::vector<FatalEdge> fatal_;
};

}  // namespace

std::unique_ptr<Solution> solve_explicitly(const Model& model, SearchOptions options, Workers& workers,
                                           Budget& budget) {
  return std::make_unique<ExplicitSolution>(model, options, workers, budget);
}

}  // namespace clew
