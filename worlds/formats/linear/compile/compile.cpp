#include "worlds/formats/linear/compile/compile.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew::linear {
namespace {

// Each link holds a case for each instance of its stage.
constexpr std::size_t kMostBlockers = 4'000'000;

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
    for (std::size_t rule = 0; rule < by_rule_.size(); ++rule) {
      program_.rules[rule].kind == Rule::Kind::forward ? add_actions(rule) : add_endings(rule);
    }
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
