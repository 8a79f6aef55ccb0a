#include "worlds/formats/linear/compile/compile.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {
namespace {

// Each link holds a case for each instance of its stage.
constexpr std::size_t kMostBlockers = 4'000'000;
// Such facts are harder to read in a cause, so they go without a variable only where that saves many.
constexpr std::size_t kFewestImplied = 12;

/// Which variables of the world hold a net's facts.
class Packing {
 public:
  /// Makes the variables and the start.
  Packing(const Program& program, const Net& net, Budget& budget)
      : program_(program), net_(net), budget_(budget) {
    std::map<FactId, std::size_t> changes;
    for (const Instance& instance : net.grounder.instances()) {
      budget.require();
      for (const auto& [fact, amount] : instance.change) {
        if (!instance.is_beyond_bound) ++changes[fact];
        sources_.try_emplace(fact, program.rules[instance.rule].source);
      }
    }
    std::vector<const PlaceInvariant*> exclusive;
    for (const PlaceInvariant& invariant : net.invariants) {
      if (invariant.total == 1) exclusive.push_back(&invariant);
    }
    std::ranges::stable_sort(exclusive, std::greater(),
                             [](const PlaceInvariant* invariant) { return invariant->facts.size(); });
    const auto is_like_a_cell = [](const PlaceInvariant* invariant) {
      return invariant->is_exact && invariant->facts.size() <= 4;
    };
    const bool has_many_cells =
        static_cast<std::size_t>(std::ranges::count_if(exclusive, is_like_a_cell)) >= kFewestImplied;
    for (const PlaceInvariant* invariant : exclusive) {
      budget.require();
      std::vector<FactId> free = invariant->facts;
      std::erase_if(free, [&](FactId fact) { return encodings_.contains(fact) || implied_.contains(fact); });
      const bool is_whole = free.size() == invariant->facts.size();
      const auto is_implied = [&](FactId fact) { return implied_.contains(fact); };
      if (has_many_cells && is_like_a_cell(invariant) && !is_whole && !free.empty() &&
          std::ranges::none_of(invariant->facts, is_implied)) {
        const FactId busiest = std::ranges::max(free, {}, [&](FactId fact) { return changes[fact]; });
        std::erase(implied_[busiest] = invariant->facts, busiest);
        std::erase(free, busiest);
        if (free.size() == 1) add_count(free.front());
      }
      if (free.size() > 1) add_rivals(free, invariant->is_exact && is_whole);
    }
    for (const auto& [fact, count] : changes) {
      if (count > 0 && !encodings_.contains(fact) && !implied_.contains(fact)) add_count(fact);
    }
    if (world_.variables.empty())
      add_variable(world_, {"state", "the state", Role::choice}, Domain{{"start", "as at the start"}});
    choose_room();
  }

 protected:
  /// Where all of `needs` is there; nothing if that is nowhere. `at` gives each fact its place in the file.
  [[nodiscard]] std::optional<Condition> having(const Multiset& needs,
                                                const std::function<Span(FactId)>& at) const {
    Condition tests;
    for (const auto& [fact, count] : needs) {
      const auto held = encodings_.find(fact);
      if (const auto others = implied_.find(fact); others != implied_.end()) {
        if (count > 1) return std::nullopt;
        for (const FactId other : others->second) {
          const auto& [variable, value, none] = encodings_.at(other);
          tests.push_back(among(
              variable, value ? values_except(size_of(variable), *value) : std::vector<Value>{0}, at(fact)));
        }
      } else if (held == encodings_.end()) {
        if (count_in(net_.start, fact) < count) return std::nullopt;
      } else if (held->second.value) {
        if (count > 1) return std::nullopt;
        tests.push_back(equals(held->second.variable, *held->second.value, at(fact)));
      } else {
        tests.push_back(among(held->second.variable,
                              values_between(static_cast<Value>(count), size_of(held->second.variable)),
                              at(fact)));
      }
    }
    return both({}, tests);
  }

  /// What `change` does where it is enabled. The first cases do nothing if they would pass the net's bound.
  [[nodiscard]] std::vector<Case> changing(const Multiset& change, Span at) const {
    std::vector<Case> refusals;
    std::map<VariableId, Value> settings;
    Case effect = certain({}, {}, at);
    std::vector<Step>& steps = effect.outcomes[0].steps;
    for (const auto& [fact, amount] : change) {
      if (net_.grounder.bound && amount > 0 && !is_persistent(fact)) {
        const std::int32_t too_many = static_cast<std::int32_t>(*net_.grounder.bound) - amount + 1;
        const auto is_full =
            too_many > 0 ? having({{fact, too_many}}, [&](FactId /*fact*/) { return at; }) : Condition();
        if (is_full) refusals.emplace_back(certain(*is_full, {}, at)).is_beyond_bound = true;
      }
      const auto found = encodings_.find(fact);
      if (found == encodings_.end()) continue;
      const Encoding& held = found->second;
      const Value size = size_of(held.variable);
      if (held.value && amount > 0) {
        settings[held.variable] = *held.value;
      } else if (held.value) {
        if (held.none) settings.try_emplace(held.variable, *held.none);
      } else if (size == 2) {
        settings[held.variable] = amount > 0 ? 1 : 0;
      } else {
        // The sum always fits, and saying so lets the explicit engine add without looking. Only the copies of
        // a persistent fact stop at their limit.
        if (amount > 0 && !is_persistent(fact))
          effect.when.push_back(
              among(held.variable, values_between(0, size - std::min(size, static_cast<Value>(amount))), at));
        steps.push_back(shift(held.variable, amount, at));
      }
    }
    for (const auto& [variable, value] : settings) steps.push_back(assign(variable, value, at));
    return joined(std::move(refusals), {effect});
  }

  const Program& program_;
  const Net& net_;
  Budget& budget_;
  World world_;

 private:
  struct Encoding {
    VariableId variable{};
    /// In a variable for rivals, its own value, and the one for none of them.
    std::optional<Value> value;
    std::optional<Value> none;
  };

  [[nodiscard]] std::string spelt(FactId fact) const {
    const bool is_marked = mode_of(fact) == Atom::Mode::affine &&
                           program_.of_two_modes.contains(program_.terms.symbol(atom_of(fact)));
    return (is_persistent(fact) ? "!" : is_marked ? "@" : "") + program_.terms.spelt(atom_of(fact));
  }

  void add_rivals(const std::vector<FactId>& facts, bool is_exact) {
    const auto variable = static_cast<VariableId>(world_.variables.size());
    const auto none = is_exact ? std::nullopt : std::optional(static_cast<Value>(facts.size()));
    Domain domain;
    Value start = none.value_or(0);
    for (const FactId fact : facts) {
      budget_.require();
      if (count_in(net_.start, fact) > 0) start = static_cast<Value>(domain.size());
      encodings_[fact] = {variable, static_cast<Value>(domain.size()), none};
      domain.push_back({spelt(fact), in_quotes(spelt(fact))});
    }
    // It is known by what its facts begin with or, failing that, by the first of them.
    std::string id = domain.front().id + ' ';
    for (const DomainValue& value : domain) {
      while (!(value.id + ' ').starts_with(id)) id.resize(id.find_last_of(' ', id.size() - 2) + 1);
    }
    id = id.empty() || ids_.contains(id + '_') ? domain.front().id + " or others" : id + '_';
    ids_.insert(id);
    if (none) domain.push_back({"none", "none of its rivals", DomainValue::Kind::gone});
    add_variable(world_, {id, in_quotes(id), Role::rivals, {}, sources_[facts.front()]}, std::move(domain),
                 start);
  }

  void add_count(FactId fact) {
    const auto most = static_cast<std::size_t>(net_.most.contains(fact) ? net_.most.at(fact) : 0);
    budget_.require(2 * sizeof(DomainValue) * most);
    encodings_[fact] = {add_variable(
        world_, {spelt(fact), in_quotes(spelt(fact)), Role::fact, {}, sources_[fact]},
        numbers_up_to(std::max<std::size_t>(most, 1)), static_cast<Value>(count_in(net_.start, fact)))};
  }

  // The player's place is the set of rivals that sorts the moves best.
  void choose_room() {
    std::map<VariableId, std::size_t> askers;
    for (const Instance& instance : net_.grounder.instances()) {
      for (const auto& [fact, count] : instance.needs.front()) {
        if (const auto held = encodings_.find(fact); held != encodings_.end() && held->second.value)
          ++askers[held->second.variable];
      }
    }
    std::optional<VariableId> best;
    for (const auto& [variable, count] : askers) {
      if (2 * count >= net_.grounder.instances().size() && size_of(variable) > (best ? size_of(*best) : 2))
        best = variable;
    }
    if (!best) return;
    world_.variables[*best].role = Role::room;
    world_.variables[*best].is_stand_in = true;
  }

  [[nodiscard]] Value size_of(VariableId variable) const {
    return static_cast<Value>(world_.domain(variable).size());
  }

  std::set<std::string> ids_;  ///< Of the variables.
  std::map<FactId, Span> sources_;
  std::map<FactId, Encoding> encodings_;
  /// A fact that holds just where none of some others does needs no variable: a cell that is empty.
  std::map<FactId, std::vector<FactId>> implied_;
};

class Compiler : Packing {
 public:
  using Packing::Packing;

  World run(std::optional<Script> script) && {
    script_ = std::move(script);
    for (const Instance& instance : net_.grounder.instances()) by_rule_[instance.rule].push_back(&instance);
    for (std::vector<const Instance*>& instances : by_rule_)
      std::ranges::stable_sort(instances, {}, &Instance::values);
    std::set<TermId> linked;
    for (const Rule& rule : program_.rules) {
      if (rule.is_link) linked.insert(*rule.stage);
    }
    for (std::size_t rule = 0; rule < by_rule_.size(); ++rule) {
      const Rule& written = program_.rules[rule];
      if (written.stage && !written.is_link && linked.contains(*written.stage))
        extend(enabling_[*written.stage], enabling(rule));
    }
    for (std::size_t rule = 0; rule < by_rule_.size(); ++rule)
      program_.rules[rule].kind == Rule::Kind::forward ? add_actions(rule) : add_endings(rule);
    if (net_.grounder.bound) {
      world_.assumptions.push_back(
          fmt::format("no fact is there more than {0} times, and no number grows past {0} (--bound): a move "
                      "that would go beyond is left out, so a "
                      "state near the bound may seem stuck, and a trap beyond it is not seen",
                      with_commas(*net_.grounder.bound)));
    }
    if (script_) world_.native = std::move(*script_);
    return std::move(world_);
  }

 private:
  [[nodiscard]] Either enabling(const Instance& instance) const {
    const Rule& rule = program_.rules[instance.rule];
    const auto place_of = [&](FactId fact) {
      const auto premise = std::ranges::find(rule.premises, program_.terms.symbol(atom_of(fact)),
                                             [&](const Atom& atom) { return program_.predicate(atom); });
      return premise != rule.premises.end() ? premise->source : rule.source;
    };
    Either ways;
    for (const Multiset& needs : instance.needs) {
      budget_.require();
      if (auto way = having(needs, place_of)) ways.push_back(std::move(*way));
    }
    return ways;
  }

  [[nodiscard]] Either enabling(std::size_t rule) const {
    Either ways;
    for (const Instance* instance : by_rule_[rule]) extend(ways, enabling(*instance));
    return ways;
  }

  void add_endings(std::size_t rule) {
    const Rule& goal = program_.rules[rule];
    Either ways = enabling(rule);
    Ending ending{.id = goal.name, .won = goal.kind == Rule::Kind::win, .source = goal.source};
    if (ways.empty()) {
      ending.why_never = "no rule ever brings about " + in_quotes(goal.name);
      ways = {{among(VariableId{}, {}, goal.source)}};
    }
    for (Condition& way : ways) world_.endings.emplace_back(ending).when = std::move(way);
  }

  void add_actions(std::size_t rule) {
    const Rule& written = program_.rules[rule];
    const auto id = static_cast<FeatureId>(world_.features.size());
    Feature feature{.kind = Feature::Kind::verb,
                    .id = written.name,
                    .description = "the rule " + in_quotes(written.name),
                    .source = written.source,
                    .why_wayless = "its premises are never all there",
                    .why_no_way_holds = "the premises of none of its instances are ever all there"};
    std::map<std::string, int> labels;
    for (const Instance* instance : by_rule_[rule]) {
      const Either ways = enabling(*instance);
      if (ways.empty()) continue;
      Action action{.label = net_.grounder.label(*instance),
                    .automatic = written.is_automatic,
                    .source = written.source};
      // The same premises may be met by other facts, or by other copies of them, with another effect.
      if (const int count = ++labels[action.label]; count > 1) action.label += fmt::format(" ~{}", count);
      if (instance->script_entry)
        script_->entries[static_cast<ActionId>(world_.actions.size())] =
            program_.terms.spelt(*instance->script_entry, true, false);
      if (ways.size() == 1) action.offered = ways.front();
      if (written.is_link) add_blockers(written, action);
      std::vector<Case> cases =
          instance->is_beyond_bound ? std::vector<Case>() : changing(instance->change, written.source);
      // Wherever it is enabled some case holds, even if that does nothing: such a state is not quiescent.
      if (cases.empty() || !cases.back().when.empty()) cases.push_back(certain({}, {}, written.source));
      cases.back().is_beyond_bound = instance->is_beyond_bound;
      for (Case& option : cases) {
        if (has_effect(option)) option.shows = {id};
      }
      extend(action.cases, ways.size() == 1 ? cases : only_where(cases, ways));
      extend(feature.ways, ways);
      world_.actions.add(std::move(action));
    }
    world_.features.add(std::move(feature));
  }

  /// A link does nothing while a rule of its stage is enabled.
  void add_blockers(const Rule& link, Action& action) {
    for (Condition way : enabling_[*link.stage]) {
      budget_.require();
      if (++blockers_ > kMostBlockers)
        throw Refusal{
            link.source, "too-large",
            fmt::format("the links and the rules of their stages make more than {} pairs of instances",
                        with_commas(kMostBlockers))};
      if (!both(action.offered, way)) continue;
      std::erase_if(way, [&](const Test& test) { return implies(action.offered, {test}); });
      action.cases.push_back(certain(std::move(way), {}, link.source));
    }
  }

  std::optional<Script> script_;
  std::vector<std::vector<const Instance*>> by_rule_{program_.rules.size()};
  std::map<TermId, Either> enabling_;  ///< By stage.
  std::size_t blockers_ = 0;
};

}  // namespace

World compile(const Program& program, const Net& net, std::optional<Script> script, Budget& budget) {
  return Compiler(program, net, budget).run(std::move(script));
}

}  // namespace clew::linear
