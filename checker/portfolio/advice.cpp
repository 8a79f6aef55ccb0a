#include "checker/portfolio/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/analysis/possible_values.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr double kWorthSaying = 1.4;
constexpr std::size_t kMostVerbsWeighed = 40;
constexpr std::size_t kMostNamed = 4;
constexpr std::uint64_t kThinLayer = 400;
constexpr std::uint64_t kSmall = 1000;
constexpr std::size_t kDeep = 500;

/// To two figures, since most of these are estimates.
std::string about(double factor) {
  if (factor < 10) return fmt::format("{:.2g}", factor);
  if (factor > 1e15) return fmt::format("10^{:.0f}", std::log10(factor));
  const double unit = std::pow(10, std::floor(std::log10(factor)) - 1);
  return with_commas(static_cast<std::uint64_t>(std::round(factor / unit) * unit));
}

/// The actions on things that start with one word, such as every `drop`.
struct Verb {
  std::string word;
  std::vector<ActionId> actions;
  std::uint64_t edges = 0;
  /// The variables that have fewer values without it, and their multipliers, multiplied.
  std::vector<VariableId> narrowed;
  double estimate = 1;
};

class Adviser {
 public:
  Adviser(const World& world, const Census& census, Extent seen, bool complete)
      : world_(world), census_(census), seen_(seen), complete_(complete), trial_(world) {}

  std::vector<Remark> run(const Limits& limits, Workers& workers) && {
    if (complete_ && seen_.states < kSmall) {
      return {{"This world is small, and nothing in it needs to change for speed."}};
    }
    for (const Verb& verb : costly_verbs(limits)) weigh(verb, limits, workers);
    weigh_variables();
    if (seen_.depth >= kDeep && seen_.states / seen_.depth < kThinLayer) {
      advice_.push_back({fmt::format(
          "The world is deep and thin: {} deep, with about {} at each depth. More threads will not help it.",
          counted(seen_.depth, "move"), counted(seen_.states / seen_.depth, "state"))});
    }
    if (advice_.empty()) name_the_busiest_verb();
    return std::move(advice_);
  }

 private:
  /// Runs `use` on the world without `verb`.
  template <class Use>
  auto without(const Verb& verb, const Use& use) {
    for (const ActionId action : verb.actions) trial_.actions[action].cases.clear();
    auto result = use(trial_);
    for (const ActionId action : verb.actions) trial_.actions[action].cases = world_.actions[action].cases;
    return result;
  }

  std::vector<Verb> verbs_by_use() const {
    std::map<std::string, Verb> by_word;
    for (const ActionId id : world_.actions.ids()) {
      const Action& action = world_.actions[id];
      if (!action.object) continue;
      const std::string word = action.label.substr(0, action.label.find(' '));
      Verb& verb = by_word.try_emplace(word, Verb{word}).first->second;
      verb.actions.push_back(id);
      verb.edges += census_.tally.actions[id].edges;
    }
    std::vector<Verb> verbs;
    for (auto& [word, verb] : by_word) {
      if (verb.edges > 0) verbs.push_back(std::move(verb));
    }
    std::ranges::stable_sort(verbs, std::greater(), &Verb::edges);
    verbs.resize(std::min(verbs.size(), kMostVerbsWeighed));
    return verbs;
  }

  std::vector<Verb> costly_verbs(const Limits& limits) {
    Budget budget(limits);
    std::vector<Verb> costly;
    std::size_t weighed = 0;
    for (Verb& verb : verbs_by_use()) {
      // The busiest are always weighed, so that a run which a limit stopped gets its advice.
      if (++weighed > kMostVerbsSearched && budget.exhausted()) break;
      const ValueSets left = without(verb, [](const World& world) { return possible_values(world); });
      if (!may_meet(world_, Requirement::win, left)) continue;
      for (const VariableId variable : world_.variables.ids()) {
        if (census_.values[variable].is_subset_of(left[variable])) continue;
        verb.narrowed.push_back(variable);
        verb.estimate *= census_.multipliers[variable];
      }
      if (verb.estimate >= kWorthSaying) costly.push_back(std::move(verb));
    }
    std::ranges::stable_sort(costly, std::greater(), &Verb::estimate);
    costly.resize(std::min<std::size_t>(costly.size(), kMostVerbsSearched));
    return costly;
  }

  void weigh(const Verb& verb, const Limits& limits, Workers& workers) {
    struct Trial {
      std::optional<std::uint64_t> states;
      bool can_win = false;
    };
    const Trial trial = without(verb, [&](const World& world) {
      Budget budget(limits);
      const Counts counts = solve_explicitly(world, {}, workers, budget)->counts();
      return Trial{counts.states ? std::optional(counts.states->at_most()) : std::nullopt,
                   counts.win_states > 0U};
    });
    if (trial.states && !trial.can_win) return;
    const double factor =
        trial.states ? static_cast<double>(seen_.states) / static_cast<double>(*trial.states) : verb.estimate;
    if (factor < kWorthSaying && complete_) return;

    std::set<VariableId> things;
    for (const ActionId action : verb.actions) things.insert(*world_.actions[action].object);
    const std::string subject =
        fmt::format("{} on {}", in_quotes(verb.word),
                    things.size() == 1 ? world_.variables[*things.begin()].name
                                       : fmt::format("these {} things", things.size()));
    std::string text = factor < kWorthSaying ? subject + " is what keeps the search from finishing."
                                             : fmt::format("{} multiplies the space by {} {}.", subject,
                                                           complete_ ? "about" : "more than", about(factor));
    text += trial.states ? fmt::format(" Without it there are {}, and the world can still be won.",
                                       counted(*trial.states, "state"))
                         : " The win does not seem to need it.";
    text += " Remove it, or guard it so that it works only where it matters.";
    if (things.size() > 1) text += fmt::format(" They are {}.", names_of({things.begin(), things.end()}));
    advice_.push_back({std::move(text), world_.locate(world_.actions[verb.actions.front()].source)});
    explained_.insert(verb.narrowed.begin(), verb.narrowed.end());
  }

  [[nodiscard]] std::string names_of(const std::vector<VariableId>& variables) const {
    std::vector<std::string> names;
    for (const VariableId variable : variables) {
      if (names.size() == kMostNamed && variables.size() > kMostNamed + 1) {
        names.push_back(fmt::format("{} more", variables.size() - kMostNamed));
        break;
      }
      names.push_back(in_quotes(world_.variables[variable].id));
    }
    return listed(names);
  }

  void name_the_busiest_verb() {
    Remark& remark = advice_.emplace_back(
        Remark{"No variable varies freely: the states come from variables that change together."});
    const std::vector<Verb> verbs = verbs_by_use();
    if (verbs.empty()) return;
    const Verb& verb = verbs.front();
    remark.text += fmt::format(
        " The busiest verb is {}, with about {} edges from {}. Guard them so that fewer are open at once.",
        in_quotes(verb.word), about(static_cast<double>(verb.edges)), counted(verb.actions.size(), "action"));
    remark.location = world_.locate(world_.actions[verb.actions.front()].source);
  }

  void weigh_variables() {
    std::vector<VariableId> free;
    double factor = 1;
    for (const VariableId variable : world_.variables.ids()) {
      if (world_.variables[variable].role == Role::room || explained_.contains(variable) ||
          census_.multipliers[variable] < kWorthSaying) {
        continue;
      }
      free.push_back(variable);
      factor *= census_.multipliers[variable];
    }
    if (free.empty()) return;
    std::ranges::stable_sort(free, std::greater(), [&](VariableId variable) {
      return std::round(census_.multipliers[variable] * 10);
    });
    const bool one = free.size() == 1;
    advice_.push_back({fmt::format("{} {} freely, whatever else is so, and {} the space by {} {}. Make such "
                                   "things happen in an order, or "
                                   "put them back as they were once they no longer matter.",
                                   names_of(free), one ? "varies" : "each vary",
                                   one ? "multiplies" : "together multiply", complete_ ? "about" : "at least",
                                   about(std::min(factor, static_cast<double>(seen_.states)))),
                       world_.locate(world_.variables[free.front()].source)});
  }

  const World& world_;
  const Census& census_;
  Extent seen_;
  bool complete_;
  World trial_;
  std::set<VariableId> explained_;
  std::vector<Remark> advice_;
};

}  // namespace

std::vector<Remark> advise(const World& world, const Census& census, Extent seen, bool complete,
                           const Limits& limits, Workers& workers) {
  return Adviser(world, census, seen, complete).run(limits, workers);
}

}  // namespace clew
