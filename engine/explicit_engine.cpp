#include "engine/explicit_engine.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "engine/audit.hpp"
#include "engine/coverage.hpp"
#include "engine/fatal_edges.hpp"
#include "graph/paths.hpp"
#include "graph/reverse_reach.hpp"

namespace clew {
namespace {

constexpr std::size_t kExamplesAtOnce = 16;
// How far to look for a whole way out before settling for one move that is not fatal.
constexpr std::size_t kNearbyStates = 20'000;

class ExplicitSolution final : public Solution {
 public:
  ExplicitSolution(const Model& model, Until until, Workers& workers, Budget& budget)
      : packed_(model), space_(explore(packed_, until, workers, budget)), sweeper_(workers, budget) {
    if (!space_.complete) return;
    counts_ = {graph().state_count(), graph().edge_count(), space_.won.size(), space_.lost.size()};
  }

  [[nodiscard]] std::string_view engine() const override { return "explicit"; }
  [[nodiscard]] bool is_complete() const override { return space_.complete; }
  [[nodiscard]] Extent extent() const override {
    return {graph().state_count(), graph().edge_count(), graph().layer_count() - 1};
  }
  [[nodiscard]] Counts counts() const override { return counts_; }

  std::optional<Trace> shortest_win() override {
    const auto depth = least_depth(graph(), space_.won, true);
    if (!depth) return std::nullopt;
    return trace_of(ActionGraph::kStart, path_from_start(graph(), space_.won, *depth, sweeper_));
  }

  Audit audit(bool whole) override { return clew::audit(packed_, space_, whole, sweeper_); }

  IdVector<FeatureId, bool> features_met() override {
    const auto& features = packed_.model().features;
    IdVector<FeatureId, bool> met(features.size());
    for (const Case* option : packed_.cases_taken()) {
      for (const FeatureId feature : option->shows) met[feature] = true;
    }
    std::vector<Question> questions;
    std::vector<FeatureId> asked_for;
    for (const FeatureId id : features.ids()) {
      if (met[id]) continue;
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

  ValueSets values_reached() override {
    const Model& model = packed_.model();
    std::vector<VariableId> changing;
    for (const VariableId variable : model.variables.ids()) {
      if (packed_.layout().field(variable).bits > 0) changing.push_back(variable);
    }
    ValueSets reached = sets_of(model, model.start);
    PerWorker<ValueSets> seen(workers(), reached);
    sweeper_.for_each(graph().runs(), [&](const Run& run, unsigned worker) {
      for (const VariableId variable : changing) {
        ValueSet& values = seen[worker][variable];
        const Field& field = packed_.layout().field(variable);
        if (values.count() == field.values.size()) continue;
        for (std::uint32_t id = run.ids.begin; id < run.ids.end; ++id)
          values.set(field.value_in(key(StateId{id})));
      }
    });
    seen.for_each([&](const ValueSets& sets) {
      for (const VariableId variable : changing) reached[variable] |= sets[variable];
    });
    return reached;
  }

  void find_stuck(Requirement requirement) override {
    goals_ = StateSet(graph().id_limit());
    goals_.insert_all(space_.won);
    not_stuck_.grow(graph().id_limit());
    not_stuck_.insert_all(space_.won);
    for (const Run& run : graph().runs()) {
      if (!run.is_expanded()) not_stuck_.insert_if(run.ids, [](StateId /*id*/) { return true; });
    }
    const std::uint64_t lost = space_.lost.size();
    if (!knows_doomed_) {
      add_states_reaching(graph(), not_stuck_, sweeper_);
      if (space_.complete) counts_.doomed_states = graph().state_count() - not_stuck_.size() - lost;
      knows_doomed_ = true;
    }
    not_stuck_.insert_all(space_.lost);
    if (requirement == Requirement::ending && lost > 0) {
      goals_.insert_all(space_.lost);
      add_states_reaching(graph(), not_stuck_, sweeper_);
    }
    if (space_.complete) counts_.stuck_states = graph().state_count() - not_stuck_.size();
  }

  std::optional<std::size_t> stuck_depth() override { return least_depth(graph(), not_stuck_, false); }

  std::vector<ActionId> fatal_actions() override {
    fatal_ = fatal_edges(packed_, space_, not_stuck_, sweeper_);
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
      if (std::ranges::any_of(panels, [&](const Panel& panel) { return panel.holding(key(edge.to)) != 0; }))
        continue;
      if (first == nullptr || comes_before(edge, *first)) first = &edge;
    }
    if (first == nullptr) return std::nullopt;
    return FatalMove{first->choice, state(first->from), state(first->to), first->depth};
  }

  ValueSet fatal_values(ActionId action, const Condition& condition, VariableId variable) override {
    const Panel filter = filter_for(condition);
    ValueSet values(packed_.model().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action)) {
      if (filter.holding(key(edge.to)) != 0)
        values.set(packed_.layout().field(variable).value_in(key(edge.to)));
    }
    return values;
  }

  ValueSet fatal_origins(ActionId action, VariableId variable) override {
    ValueSet values(packed_.model().domain(variable).size());
    for (const FatalEdge& edge : fatal_of(action))
      values.set(packed_.layout().field(variable).value_in(key(edge.from)));
    return values;
  }

  Trace trace_through(const FatalMove& move) override {
    StateSet source(graph().id_limit());
    source.insert(source_of(move));
    Trace trace = trace_of(ActionGraph::kStart, path_from_start(graph(), source, move.depth, sweeper_));
    trace.push_back(move.choice);
    return trace;
  }

  WayOut way_out(const FatalMove& move) override {
    const StateId from = source_of(move);
    for (const StateSet* goals : {&space_.won, &goals_}) {
      if (const auto path = path_nearby(graph(), from, *goals, not_stuck_, kNearbyStates)) {
        return {trace_of(from, *path), space_.complete};
      }
      if (counts_.loss_states == 0) break;
    }
    if (!space_.complete) return {};
    const auto row = graph().row(from);
    const auto safe = std::ranges::find_if(
        row, [&](StateId to) { return not_stuck_.contains(to) && !space_.lost.contains(to); });
    return {trace_of(from, {static_cast<std::uint32_t>(safe - row.begin())}), false};
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    const Panel filter = filter_for(condition);
    PerWorker<std::vector<StateId>> found(workers());
    std::atomic<std::size_t> total = 0;  // Publishes nothing.
    sweeper_.for_each(graph().runs(), [&](const Run& run, unsigned worker) {
      if (total.load(std::memory_order_relaxed) >= kExamplesAtOnce) return;
      for (std::uint32_t id = run.ids.begin; id < run.ids.end; ++id) {
        if (filter.holding(key(StateId{id})) == 0 || !is_safe(StateId{id})) continue;
        found[worker].push_back(StateId{id});
        total.fetch_add(1, std::memory_order_relaxed);
        return;
      }
    });
    std::vector<State> examples;
    for (const StateId id : gather(found)) examples.push_back(state(id));
    return examples;
  }

  ValueSet safe_values(const Condition& condition, VariableId variable) override {
    const Panel filter = filter_for(condition);
    const Field& field = packed_.layout().field(variable);
    ValueSet values(packed_.model().domain(variable).size());
    PerWorker<ValueSet> seen(workers(), values);
    sweeper_.for_each(graph().runs(), [&](const Run& run, unsigned worker) {
      for (std::uint32_t id = run.ids.begin; id < run.ids.end; ++id) {
        const Word* here = key(StateId{id});
        if (filter.holding(here) != 0 && is_safe(StateId{id})) seen[worker].set(field.value_in(here));
      }
    });
    seen.for_each([&](const ValueSet& some) { values |= some; });
    return values;
  }

 private:
  [[nodiscard]] const ActionGraph& graph() const { return space_.graph; }
  [[nodiscard]] unsigned workers() const { return sweeper_.workers().count(); }
  [[nodiscard]] const Word* key(StateId id) const { return space_.keys.at(id); }
  [[nodiscard]] State state(StateId id) const { return packed_.layout().unpack(key(id)); }
  [[nodiscard]] bool is_safe(StateId id) const { return not_stuck_.contains(id) && !space_.is_ending(id); }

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
    for (const VariableId variable : packed_.model().variables.ids()) {
      const Field& field = packed_.layout().field(variable);
      const Code left = field.code_in(key(a.from));
      const Code right = field.code_in(key(b.from));
      if (left != right) return left < right;
    }
    return a.choice.result < b.choice.result;
  }

  [[nodiscard]] StateId source_of(const FatalMove& move) const {
    std::vector<Word> wanted(packed_.layout().words());
    packed_.layout().pack(move.from, wanted.data());
    for (const FatalEdge& edge : fatal_of(move.choice.action)) {
      if (std::equal(wanted.begin(), wanted.end(), key(edge.from))) return edge.from;
    }
    throw std::logic_error("a fatal move is not in the graph");
  }

  [[nodiscard]] Trace trace_of(StateId from, const Path& path) const {
    Trace trace;
    std::vector<ActionId> actions;
    std::vector<Word> targets;
    for (const std::uint32_t edge : path) {
      packed_.expand_labelled(key(from), actions, targets);
      trace.push_back(choice_at(actions, edge));
      from = graph().row(from)[edge];
    }
    return trace;
  }

  PackedModel packed_;
  StateSpace space_;
  Sweeper sweeper_;
  Counts counts_;
  StateSet goals_;
  StateSet not_stuck_;
  bool knows_doomed_ = false;
  std::vector<FatalEdge> fatal_;
};

}  // namespace

std::unique_ptr<Solution> solve_explicitly(const Model& model, Until until, Workers& workers,
                                           Budget& budget) {
  return std::make_unique<ExplicitSolution>(model, until, workers, budget);
}

}  // namespace clew
