#include "engine/symbolic/symbolic_engine.hpp"

#include <array>
#include <map>
#include <stdexcept>

#include "engine/symbolic/invariant.hpp"
#include "engine/symbolic/level_index.hpp"
#include "engine/symbolic/routes.hpp"
#include "engine/transform/merging.hpp"
#include "engine/way_out.hpp"

namespace clew {
namespace {

using namespace symbolic;

// Operations recurse once for each level, and this many fit an 8 MiB stack with room to spare.
constexpr std::size_t kMostLevels = 6000;
// After the work for shortest traces is spent, each further one still gets this share of it.
constexpr std::uint64_t kLateRouteDivisor = 64;

Encoding encoding_for(const Task& task, const FlatTask& flat, bool by_invariant, Budget& budget) {
  const auto can_change = [](const Values& values) { return values.size() > 1; };
  if (static_cast<std::size_t>(std::ranges::count_if(flat.possible, can_change)) > kMostLevels) {
    budget.stop(Stop::capacity);
    throw OutOfBudget{};
  }
  return {flat, by_invariant ? invariant_order(task, flat) : variable_order(flat)};
}

class SymbolicSpace final : public StateSpace {
 public:
  SymbolicSpace(const Task& task, SymbolicOptions options, Effort& effort)
      : StateSpace(task), options_(std::move(options)), effort_(effort) {
    const BigCount states = of_reachable_.size();
    BigCount edges = 0;
    if (options_.counts_edges && !backward_) {
      for (const Rule& rule : flat_.rules) {
        effort_.spend(16);
        edges += of_playing_.size(rule.guard);
        if (const auto idle = idle_part(rule)) edges -= of_playing_.size(*idle);
      }
    }
    counts_ = {as_count(states), as_count(edges), count(won_), count(lost_)};
    summary_.engine = "symbolic";
    summary_.is_complete = true;
    summary_.are_counts_exact = !backward_;
    if (!backward_) summary_.extent = {counts_.states->at_most(), counts_.edges->at_most()};
  }

  EngineCost cost(bool /*with_census*/) override {
    return {.diagrams =
                DiagramCost{system_.encoding().top(), of_reachable_.node_count(), forest_.node_count()}};
  }

  std::optional<Path> shortest_path(const Target& target) override {
    if (target.kind == Target::Kind::fatal_source) return route_to(fatal_sources_.at(target.action)).path();
    const bool is_win = target.kind == Target::Kind::win;
    Node ends = is_win ? won_ : without_any(where(forest_.unite(won_, lost_), target.when), target.unless);
    if (target.kind == Target::Kind::miss) ends = forest_.subtract(playing_, reaching(ends));
    if (!is_reached(ends)) return std::nullopt;
    if (auto trace = is_win && options_.quick_win ? options_.quick_win() : std::nullopt)
      return Path{std::move(*trace)};
    return find_route(ends, ShortestRoutes::Pick::earliest_actions).path();
  }

  ValueSets values_of(const Selection& states, std::optional<VariableId> only) override {
    if (states.kind == Selection::Kind::reached && states.where.empty())
      return values_in_set(of_reachable_, only);
    const Node set = where(set_of(states), states.where);
    if (only && states.kind == Selection::Kind::fatal_sources) return {real_values(set, *only)};
    return values_in_set(LevelIndex(system_, set), only);
  }

  std::optional<Count> blocked_states() override {
    if (backward_) return std::nullopt;
    Node blocked = playing_;
    for (const Action& action : task_.actions) {
      const Node offered = where(blocked, action.offered);
      for (const Case& option : action.cases)
        blocked = forest_.subtract(blocked, where(offered, option.when));
    }
    return count(blocked);
  }

  Audit audit(bool whole) override {
    const BigCount states = of_reachable_.size();
    Audit audit{audit_sample_size(counts_.states->at_most(), whole && !backward_)};
    for (std::uint64_t item = 0; item < audit.states && audit.agreed; ++item) {
      effort_.budget().require();
      // The interpreter must give the rules' moves, and the diagram must hold where they lead.
      const State state = of_reachable_.state_at(states * item / audit.states);
      const std::vector<Move> moves = index_.moves_from(state);
      audit.agreed =
          interpreter_agrees(state, moves, system_.contains(won_, state), system_.contains(lost_, state));
      for (const Move& move : moves) audit.agreed = audit.agreed && system_.contains(reachable_, move.next);
    }
    return audit;
  }

  std::vector<bool> answer(const std::vector<Question>& questions) override {
    std::vector<bool> met;
    for (const Question& question : questions) met.push_back(may_be_met(question));
    return met;
  }

  std::vector<Departure> departures(const Condition& condition) override {
    const Node can_return = reaching(where(playing_, condition));
    std::vector<Departure> found;
    for (const auto& [action, from] : sources_by_action(forest_.subtract(playing_, can_return), can_return)) {
      if (is_shown(from)) found.push_back({action, flat_.room ? real_values(from, *flat_.room) : ValueSet()});
    }
    return found;
  }

  void find_stuck(Requirement requirement) override {
    losing_will_do_ = requirement == Requirement::ending && lost_ != kEmpty;
    const bool aims_at_any_ending = backward_ && losing_will_do_;
    stuck_ = forest_.subtract(playing_, reaching(aims_at_any_ending ? forest_.unite(won_, lost_) : won_));
    if (!backward_) counts_.doomed_states = count(stuck_);
    if (requirement != Requirement::win && !aims_at_any_ending && lost_ != kEmpty && stuck_ != kEmpty) {
      const Node doomed = stuck_;
      stuck_ = forest_.subtract(doomed, reaching(lost_));
      if (requirement == Requirement::win_or_loss) {
        stuck_ = system_.reaching(stuck_, doomed);
        stuck_ = forest_.unite(stuck_, can_loop_within(forest_.subtract(doomed, stuck_)));
      }
    }
    if (!is_reached(stuck_)) stuck_ = kEmpty;
    safe_ = forest_.subtract(playing_, stuck_);
    counts_.stuck_states = count(stuck_);
  }

  bool is_stuck(const State& state) override { return system_.contains(stuck_, state); }

  std::optional<Quotient> quotient(const std::vector<Condition>& groups, bool with_links) override {
    if (backward_) return std::nullopt;
    Quotient quotient;
    std::vector<Node> sets;
    const std::array by_fate{forest_.subtract(playing_, stuck_), stuck_, won_, lost_};
    Node rest = reachable_;
    for (std::size_t group = 0; group <= groups.size(); ++group) {
      const Node members = group < groups.size() ? where(rest, groups[group]) : rest;
      rest = forest_.subtract(rest, members);
      BigCount in_group = 0;
      for (std::size_t fate = 0; fate < by_fate.size(); ++fate) {
        const Node set = forest_.intersect(members, by_fate[fate]);
        if (set == kEmpty) continue;
        const BigCount states = LevelIndex(system_, sets.emplace_back(set)).size();
        quotient.parts.push_back({group, static_cast<Fate>(fate), as_count(states)});
        in_group += states;
      }
      quotient.group_states.push_back(as_count(in_group));
    }
    for (std::size_t from = 0; with_links && from < sets.size(); ++from) {
      const Node sources = forest_.intersect(sets[from], playing_);
      const Node onward = system_.spread(sources);
      for (std::size_t to = 0; to < sets.size(); ++to) {
        const Node targets = to == from ? kEmpty : forest_.intersect(onward, sets[to]);
        if (targets != kEmpty)
          quotient.links.push_back({from, to, sources_by_action(targets, sources).begin()->first});
      }
    }
    return quotient;
  }

  std::optional<Distance> stuck_depth() override {
    if (stuck_ == kEmpty) return std::nullopt;
    if (is_stuck(flat_.start)) return Distance{};
    const Route& route = route_to(system_.previous(stuck_, safe_));
    return Distance{route.trace.size() + 1, route.is_shortest};
  }

  std::vector<ActionId> fatal_actions() override {
    fatal_sources_ = sources_by_action(stuck_, safe_);
    std::erase_if(fatal_sources_, [&](const auto& entry) { return !is_shown(entry.second); });
    std::vector<ActionId> actions;
    for (const auto& [action, sources] : fatal_sources_) actions.push_back(action);
    std::ranges::stable_sort(actions, {},
                             [&](ActionId action) { return route_to(fatal_sources_[action]).trace.size(); });
    return actions;
  }

  std::optional<FatalMove> fatal_move(ActionId action, const std::vector<Condition>& causes) override {
    if (causes.empty()) {
      const Route& route = route_to(fatal_sources_.at(action));
      return move_into(stuck_, action, route.end, {route.trace.size(), route.is_shortest});
    }
    const Node targets = without_any(stuck_, causes);
    Node sources = kEmpty;
    for (const Rule& rule : rules_of(action))
      sources = forest_.unite(sources, sources_of(rule, targets, fatal_sources_.at(action)));
    if (!is_shown(sources)) return std::nullopt;
    return move_into(targets, action,
                     backward_ ? backward_->any_route(sources).end : least_state(system_, sources), {});
  }

  WayOut way_out_from(const State& from) override {
    const auto steps_from = [&](const State& state) {
      effort_.budget().require();
      // An ending is seldom near, and every step has many rules to try.
      if (backward_ && state != from) return std::vector<Transition<State>>();
      return safe_steps(index_.moves_from(state), *this);
    };
    const auto is_in = [&](bool lost, const State& state) {
      return system_.contains(lost ? lost_ : won_, state);
    };
    return way_out_nearby(from, steps_from, is_in, losing_will_do_);
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    constexpr unsigned kExamples = 8;
    LevelIndex levels(system_, where(safe_, condition));
    std::vector<State> examples;
    for (unsigned i = 0; i < kExamples && i < levels.size(); ++i)
      examples.push_back(levels.state_at(levels.size() * i / kExamples));
    return examples;
  }

 private:
  Count count(Node set) { return as_count(LevelIndex(system_, set).size()); }
  Node where(Node set, const Condition& condition) {
    return system_.where_any(set, flat_.cubes_of(condition));
  }

  Node without_any(Node set, const std::vector<Condition>& conditions) {
    for (const Condition& condition : conditions) set = forest_.subtract(set, where(set, condition));
    return set;
  }

  /// Whatever its condition.
  Node set_of(const Selection& states) {
    if (states.kind == Selection::Kind::reached) return reachable_;
    if (states.kind == Selection::Kind::safe) return safe_;
    if (states.kind == Selection::Kind::fatal_sources) return fatal_sources_.at(states.action);
    const bool is_harmless = states.kind == Selection::Kind::harmless_sources;
    const Node not_stuck = is_harmless ? forest_.subtract(reachable_, stuck_) : kEmpty;
    Node all = kEmpty;
    for (const Rule& rule : rules_of(states.action)) {
      all = forest_.unite(all, is_harmless ? sources_of_edges(rule, not_stuck, safe_)
                                           : system_.after(rule, fatal_sources_.at(states.action)));
    }
    return is_harmless ? all : forest_.intersect(all, stuck_);
  }

  /// The states of `set`, which has no ending, from which play can stay in it for ever: CTL's EG.
  Node can_loop_within(Node set) {
    // previous() may take a rule that changes nothing for a move, so where one applies, each is tried.
    Node idle = kEmpty;
    for (const Rule& rule : flat_.rules) {
      if (const auto part = idle_part(rule)) idle = forest_.unite(idle, system_.where(set, *part));
    }
    for (Node before = kEmpty; set != before;) {
      before = set;
      idle = forest_.intersect(idle, before);
      set = system_.previous(before, forest_.subtract(before, idle));
      for (std::size_t i = 0; i < flat_.rules.size() && idle != kEmpty; ++i)
        set = forest_.unite(set, sources_of_edges(flat_.rules[i], before, idle));
    }
    return set;
  }

  Node reaching(Node set) { return backward_ ? backward_->reaching(set) : system_.reaching(set, reachable_); }
  /// An invariant holds states that are not.
  bool is_reached(Node set) { return backward_ ? backward_->is_reached(set) : set != kEmpty; }

  /// For detail that is not worth a long search.
  bool is_shown(Node set) {
    return backward_ ? backward_->is_plainly_reached(set).value_or(false) : set != kEmpty;
  }

  bool may_be_met(const Question& question) {
    if (backward_) {
      Node all = kEmpty;
      for (const Condition& way : question.ways)
        all = forest_.unite(all, where(question.endings_count ? reachable_ : playing_, way));
      return backward_->is_plainly_reached(all).value_or(true);
    }
    LevelIndex& levels = question.endings_count ? of_reachable_ : of_playing_;
    return std::ranges::any_of(question.ways, [&](const Condition& way) {
      effort_.spend(16);
      return std::ranges::any_of(flat_.cubes_of(way), [&](const Cube& cube) { return levels.meets(cube); });
    });
  }

  ValueSet real_values(Node set, VariableId variable) {
    ValueSet found = values_in_set(LevelIndex(system_, set), variable).front();
    for (const Value value : backward_ ? values_in(found) : Values())
      found[value] = is_shown(where(set, {{variable, {value}}}));
    return found;
  }

  [[nodiscard]] ValueSets values_in_set(const LevelIndex& set, std::optional<VariableId> only) const {
    ValueSets sets;
    for (const VariableId id : variables_of(only)) sets.push_back(set.values_of(id, task_.domain(id).size()));
    return sets;
  }

  [[nodiscard]] FatalMove move_into(Node targets, ActionId action, const State& from, Distance depth) const {
    std::vector<Move> moves;
    append_moves(task_, action, from, moves);
    for (std::uint32_t result = 0; result < moves.size(); ++result) {
      if (system_.contains(targets, moves[result].next))
        return {{action, result}, from, moves[result].next, depth};
    }
    throw std::logic_error("the interpreter does not find a fatal move");
  }

  /// Where `rule` applies and changes nothing.
  [[nodiscard]] std::optional<Cube> idle_part(const Rule& rule) const {
    Cube idle = rule.guard;
    const auto fits = [&](const Write& one) { return flat_.narrow(idle, one.variable, {one.value}); };
    return std::ranges::all_of(rule.writes, fits) ? std::optional(std::move(idle)) : std::nullopt;
  }

  [[nodiscard]] std::span<const Rule> rules_of(ActionId action) const {
    return {std::ranges::lower_bound(flat_.rules, action, {}, &Rule::action),
            std::ranges::upper_bound(flat_.rules, action, {}, &Rule::action)};
  }

  Node sources_of(const Rule& rule, Node targets, Node within) {
    return system_.backward<false>(system_.relations().make(rule.guard, rule.writes), targets, within);
  }

  /// The same, less the states that `rule` leaves as they are.
  Node sources_of_edges(const Rule& rule, Node targets, Node within) {
    const Node sources = sources_of(rule, targets, within);
    const auto idle = idle_part(rule);
    return idle ? forest_.subtract(sources, system_.where(sources, *idle)) : sources;
  }

  /// `within` holds no ending, and no state of `targets`.
  std::map<ActionId, Node> sources_by_action(Node targets, Node within) {
    const Node all = system_.previous(targets, within);
    LevelIndex levels(system_, all);
    std::map<ActionId, Node> by_action;
    for (const Rule& rule : flat_.rules) {
      const Node sources = levels.meets(rule.guard) ? sources_of(rule, targets, all) : kEmpty;
      if (sources != kEmpty) by_action[rule.action] = forest_.unite(by_action[rule.action], sources);
    }
    return by_action;
  }

  const Route& route_to(Node sources) {
    if (const auto known = routes_found_.find(sources); known != routes_found_.end()) return known->second;
    // The first state of a set is also the first of any part that holds it.
    for (const auto& [others, route] : routes_found_) {
      if (route.is_shortest && system_.contains(sources, route.end) &&
          forest_.subtract(sources, others) == kEmpty)
        return route;
    }
    return routes_found_.emplace(sources, find_route(sources, ShortestRoutes::Pick::least_values))
        .first->second;
  }

  Route find_route(Node target, ShortestRoutes::Pick pick) {
    const auto shortest = [&] {
      return backward_ ? backward_->shortest_route(target) : routes_.to(target, pick);
    };
    if (*counts_.states <= options_.always_shortest_up_to) return shortest();
    const std::uint64_t began = effort_.work();
    const std::uint64_t steps = std::max(options_.route_steps - std::min(route_work_, options_.route_steps),
                                         options_.route_steps / kLateRouteDivisor);
    std::optional<Route> route;
    try {
      const Effort::Ceiling ceiling(effort_, steps);
      if (steps > 0) route = shortest();
    } catch (const Effort::OverCeiling&) {
      // Any route will do.
    }
    route_work_ += effort_.work() - began;
    if (route) return std::move(*route);
    return backward_ ? backward_->any_route(target) : any_route(system_, index_, target, reachable_);
  }

  SymbolicOptions options_;
  Effort& effort_;
  FlatTask flat_ = flatten(task_, effort_);
  RuleIndex index_{flat_};
  TransitionSystem system_ =
      TransitionSystem(encoding_for(task_, flat_, options_.by_invariant, effort_.budget()),
                       options_.by_invariant ? std::vector<Values>() : zones_of(flat_, effort_), effort_);
  Forest& forest_ = system_.forest();
  std::unique_ptr<InvariantSearch> backward_ =
      options_.by_invariant ? std::make_unique<InvariantSearch>(task_, system_) : nullptr;
  Node reachable_ = backward_ ? backward_->invariant() : system_.reachable(system_.only(flat_.start));
  Node won_ = system_.where_any(reachable_, flat_.won);
  Node lost_ = system_.where_any(reachable_, flat_.lost);
  Node playing_ = system_.where_any(reachable_, flat_.playing);
  LevelIndex of_reachable_{system_, reachable_};
  LevelIndex of_playing_{system_, playing_};
  ShortestRoutes routes_{task_, system_, reachable_, index_};
  Counts& counts_ = summary_.counts;
  Node stuck_ = kEmpty;
  Node safe_ = kEmpty;
  std::map<ActionId, Node> fatal_sources_;
  std::map<Node, Route> routes_found_;
  std::uint64_t route_work_ = 0;
};

}  // namespace

std::unique_ptr<StateSpace> solve_symbolically(const Task& task, SymbolicOptions options, Effort& effort) {
  return std::make_unique<SymbolicSpace>(task, std::move(options), effort);
}

}  // namespace clew
