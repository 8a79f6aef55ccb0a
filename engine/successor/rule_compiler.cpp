#include "engine/successor/rule_compiler.hpp"

#include <algorithm>
#include <numeric>

namespace clew {

class RuleCompiler::PageBuilder {
 public:
  PageBuilder(RuleCompiler& compiler, Code code) : compiler_(compiler), code_(code) {}

  std::unique_ptr<RulePage> build() && {
    for (const Ending& ending : compiler_.task_.endings) add_stop(ending.when, &ending);
    if (compiler_.walks_) {
      for (const Condition& trap : compiler_.walks_->traps) add_stop(trap, nullptr);
    }
    for (const std::uint32_t action : compiler_.actions_.candidates(code_))
      add_action(static_cast<ActionId>(action));
    close_bank();
    if (page_->banks.size() == 1) page_->sole = &page_->banks.front();
    return std::move(page_);
  }

 private:
  enum class Edge { none, perhaps, surely };

  /// One bit of a bank.
  struct Line {
    PackedCondition guard;
    Edge edge;
    PackedRule rule = {};
    const Case* option = nullptr;
  };

  bool narrow(const Condition& condition, PackedCondition& guard) const {
    return compiler_.pivot_.narrow(condition, code_, guard);
  }
  bool narrow_by_weight(const Action& action, PackedCondition& guard) const {
    if (!action.weight_from) return action.weight > 0;
    return narrow({Test{.variable = *action.weight_from, .values = {0}, .negated = true}}, guard);
  }

  /// `ending` is null for a trap.
  void add_stop(const Condition& when, const Ending* ending) {
    PackedCondition guard;
    if (!narrow(when, guard)) return;
    if (!guard.exact) ending = nullptr;
    lines_.push_back({std::move(guard), Edge::perhaps});
    RuleBank& bank = place_lines();
    bank.stops |= std::uint64_t{1} << bank.endings.size();
    bank.endings.push_back(ending);
  }

  void add_action(ActionId id) {
    const Action& action = compiler_.task_.actions[id];
    PackedCondition offered;
    if (!narrow(action.offered, offered) || (compiler_.walks_ && !narrow_by_weight(action, offered))) return;
    const PackedRule blank{.action = id, .die = action.die, .starts_round = action.starts_round};
    if (!add_cases(action, blank, offered)) {
      lines_ = {{offered, Edge::perhaps, blank}};
      lines_.front().rule.outcomes = outcomes_by_case(id);
    }
    if (lines_.empty()) return;
    place_lines();
    page_->most_moves += compiler_.most_results_;
    if (action.weight_from || action.weight != 1) page_->is_even = false;
  }

  /// Leaves in lines_ the cases that matter here, in order. Returns false if a bank cannot say which comes
  /// first: one has an inexact guard, or there are too many.
  bool add_cases(const Action& action, const PackedRule& blank, const PackedCondition& offered) {
    if (const auto index = compiler_.cases_.find(blank.action); index != compiler_.cases_.end()) {
      candidates_ = index->second.candidates(code_);
    } else {
      candidates_.resize(action.cases.size());
      std::iota(candidates_.begin(), candidates_.end(), 0U);
    }
    for (const std::uint32_t candidate : candidates_) {
      PackedCondition guard = offered;
      if (!narrow(action.cases[candidate].when, guard)) continue;
      if (!guard.exact || lines_.size() > GuardTable::kWidth) return false;
      const bool always_holds = guard.tests.size() == offered.tests.size();
      add_case(action.cases[candidate], blank, std::move(guard));
      if (always_holds) break;
    }
    while (!lines_.empty() && lines_.back().edge == Edge::none) lines_.pop_back();
    return lines_.size() <= GuardTable::kWidth;
  }

  void add_case(const Case& option, PackedRule rule, PackedCondition guard) {
    Idling idling;
    std::vector<PackedOutcome> outcomes = compile(option, code_, guard, compiler_.walks_ ? &idling : nullptr);
    rule.kind = PackedRule::Kind::outcomes;
    if (outcomes.size() == 1 && outcomes.front().effect) {
      rule.effect = *outcomes.front().effect;
      const bool is_constant = rule.effect.is_all_patches() && !outcomes.front().source->weight_from;
      rule.kind = is_constant ? PackedRule::Kind::constant : PackedRule::Kind::one_effect;
      if (rule.effect.lookups.empty() && rule.effect.first.word == 0) rule.reach = rule.effect.first.reach;
    }
    if (outcomes.empty() || (rule.is_constant() && rule.reach == 0)) {
      compiler_.untracked_.push_back(&option);
      return lines_.push_back({std::move(guard), Edge::none});
    }
    if (compiler_.walks_ || !rule.is_constant())
      rule.outcomes = &compiler_.outcomes_.emplace_back(std::move(outcomes));
    if (compiler_.walks_) return add_lines_by_edge(rule, guard, std::move(idling));
    lines_.push_back({std::move(guard), Edge::perhaps, std::move(rule), &option});
  }

  /// Parts the keys at which `rule` has an edge from those at which it has none.
  void add_lines_by_edge(const PackedRule& rule, const PackedCondition& guard, Idling idling) {
    constexpr std::size_t kMostExceptions = 6;
    if (idling.is_possible) {
      const auto is_unforeseen = [](const PackedOutcome& outcome) {
        return !outcome.effect || outcome.source->weight_from;
      };
      if (idling.unless.size() > kMostExceptions || std::ranges::any_of(*rule.outcomes, is_unforeseen))
        idling.unless = {PackedCondition{.exact = false}};
      PackedCondition idle = guard;
      idle.tests.insert(idle.tests.end(), idling.when.begin(), idling.when.end());
      for (PackedCondition& exception : idling.unless) {
        exception.tests.insert(exception.tests.end(), idle.tests.begin(), idle.tests.end());
        lines_.push_back({exception, exception.exact ? Edge::surely : Edge::perhaps, rule});
      }
      lines_.push_back({std::move(idle), Edge::none});
    }
    if (!idling.is_possible || !idling.when.empty()) lines_.push_back({guard, Edge::surely, rule});
  }

  /// `idling` is narrowed by the outcomes that can always happen.
  std::vector<PackedOutcome> compile(const Case& option, std::optional<Code> code,
                                     const PackedCondition& guard, Idling* idling) {
    std::vector<PackedOutcome> outcomes;
    for (const Outcome& outcome : option.outcomes) {
      if (!outcome.weight_from && outcome.weight == 0) continue;
      outcomes.push_back(
          {PackedValue(outcome, compiler_.layout_), &outcome,
           compiler_.effects_.make(outcome, code, guard, outcome.weight_from ? nullptr : idling)});
    }
    return outcomes;
  }

  const std::vector<PackedOutcome>* outcomes_by_case(ActionId id) {
    std::vector<std::vector<PackedOutcome>>& lists = compiler_.whole_actions_[id];
    if (!lists.empty()) return lists.data();
    for (const Case& option : compiler_.task_.actions[id].cases) {
      lists.push_back(compile(option, std::nullopt, {}, nullptr));
      compiler_.untracked_.push_back(&option);
    }
    return lists.data();
  }

  /// Moves lines_ into the bank that it returns.
  RuleBank& place_lines() {
    if (guards_.size() + lines_.size() > GuardTable::kWidth) close_bank();
    RuleBank& bank = guards_.empty() ? page_->banks.emplace_back() : page_->banks.back();
    for (Line& line : lines_) {
      const std::uint64_t bit = std::uint64_t{1} << guards_.size();
      if (&line == &lines_.front()) bank.first_cases |= bit;
      if (&line == &lines_.back()) bank.last_cases |= bit;
      if (line.edge != Edge::none) bank.effective |= bit;
      if (line.edge == Edge::perhaps) bank.doubtful |= bit;
      guards_.push_back(std::move(line.guard));
      bank.rules.push_back(std::move(line.rule));
      bank.cases.push_back(line.option);
    }
    lines_.clear();
    return bank;
  }

  void close_bank() {
    if (!guards_.empty()) page_->banks.back().guards = compiler_.guard_tables_.make_one(guards_);
    guards_.clear();
  }

  RuleCompiler& compiler_;
  Code code_;
  std::unique_ptr<RulePage> page_ = std::make_unique<RulePage>();
  std::vector<PackedCondition> guards_;  ///< Of the last bank, until it is closed.
  std::vector<Line> lines_;              ///< Of the action at hand.
  std::vector<std::uint32_t> candidates_;
};

RuleCompiler::RuleCompiler(const Task& task, const KeyLayout& layout, const Pivot& pivot,
                           std::optional<ForWalks> walks)
    : task_(task),
      layout_(layout),
      pivot_(pivot),
      walks_(std::move(walks)),
      actions_(pivot),
      guard_tables_(walks_.has_value()),
      effects_(task, layout, pivot) {
  for (const ActionId id : task.actions.ids()) {
    const Action& action = task.actions[id];
    actions_.add(action.offered);
    // An index has a list for each code, so it pays only where the cases are about as many.
    if (action.cases.size() > GuardTable::kWidth && 16 * action.cases.size() > pivot.field().values.size()) {
      PivotIndex& index = cases_.try_emplace(id, pivot).first->second;
      for (const Case& option : action.cases) index.add(option.when);
    }
    for (const Case& option : action.cases) most_results_ = std::max(most_results_, option.outcomes.size());
  }
}

std::unique_ptr<RulePage> RuleCompiler::compile(Code code) { return PageBuilder(*this, code).build(); }

}  // namespace clew
