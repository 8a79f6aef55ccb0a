#include "engine/random/compiled_walks.hpp"

#include <algorithm>
#include <utility>

#include "engine/analysis/possible_values.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

/// A variable that others are compared with, since panels can do that only with the pivot. Failing that, the
/// one that leaves the fewest cases on its fullest page.
VariableId pivot_for_walks(const Task& task) {
  IdVector<VariableId, std::size_t> compared(task.variables.size());
  IdVector<VariableId, std::size_t> tied(task.variables.size());
  IdVector<VariableId, std::vector<std::size_t>> tied_to(task.variables.size());
  const auto count = [&](const Condition& condition, std::size_t cases) {
    for (const Test& test : condition) {
      if (test.same_as) ++compared[*test.same_as];
      if (test.same_as || test.negated) continue;
      tied[test.variable] += cases;
      tied_to[test.variable].resize(task.domain(test.variable).size());
      for (const Value value : test.values) tied_to[test.variable][value] += cases;
    }
  };
  for (const Action& action : task.actions) {
    count(action.offered, action.cases.size());
    for (const Case& option : action.cases) count(option.when, 1);
  }
  for (const VariableId variable : task.variables.ids()) {
    if (!tied_to[variable].empty()) tied[variable] -= std::ranges::max(tied_to[variable]);
  }
  const auto& merits = std::ranges::max(compared) > 0 ? compared : tied;
  return static_cast<VariableId>(std::ranges::max_element(merits) - merits.begin());
}

}  // namespace

class PackedRules::PageMaker {
 public:
  PageMaker(const PackedRules& packed, Code code) : packed_(packed), code_(code) {}

  void add_stop(const Condition& when) {
    std::vector<Line> lines;
    lines.push_back({{}, &Bank::stops, blank_choice()});
    if (packed_.pivot_.narrow(when, code_, lines.front().guard)) add(std::move(lines));
  }

  void add_action(ActionId id) {
    const Action& action = packed_.rules_.task.actions[id];
    PackedCondition offered;
    if (!narrow(action.offered, offered) || !narrow_by_weight(action, offered)) return;
    std::vector<Line> lines;
    bool is_exact = true;
    for (const Case& option : action.cases) {
      PackedCondition guard = offered;
      if (!narrow(option.when, guard)) continue;
      is_exact = is_exact && guard.exact;
      add_case(id, option, guard, lines);
      if (guard.exact && guard.tests.size() == offered.tests.size()) break;
    }
    while (!lines.empty() && lines.back().kind == nullptr) lines.pop_back();
    if (lines.empty()) return;
    if (!is_exact || lines.size() > GuardTable::kWidth) {
      is_interpreted_ = true;
      lines.clear();
      lines.push_back({offered, &Bank::doubtful, choice_of(id)});
      for (const Case& option : action.cases) {
        Choice& choice = lines.front().choice.cases.emplace_back(choice_of(id));
        for (const Outcome& outcome : option.outcomes) add_outcome(outcome, offered, choice);
      }
    }
    if (action.weight_from || action.weight != 1) page_->is_even = false;
    add(std::move(lines));
  }

  std::unique_ptr<Page> finish() && {
    close_bank();
    if (!is_interpreted_ && page_->banks.size() == 1) page_->sole = &page_->banks.front();
    return std::move(page_);
  }

 private:
  /// One bit of a bank.
  struct Line {
    PackedCondition guard;
    std::uint64_t Bank::*kind;  ///< Null for a case that has no edge.
    Choice choice;
    bool is_first = false;
  };

  bool narrow(const Condition& condition, PackedCondition& guard) const {
    return packed_.pivot_.narrow(condition, code_, guard);
  }
  bool narrow_by_weight(const Action& action, PackedCondition& guard) const {
    if (!action.weight_from) return action.weight > 0;
    return narrow({Test{.variable = *action.weight_from, .values = {0}, .negated = true}}, guard);
  }

  [[nodiscard]] Choice blank_choice() const {
    static const Outcome kCertain;
    return {PackedWeight(kCertain, packed_.layout_)};
  }
  [[nodiscard]] Choice choice_of(ActionId id) const {
    const Action& action = packed_.rules_.task.actions[id];
    return {PackedWeight(action, packed_.layout_), id, action.die, action.starts_round};
  }

  EffectMaker::Idling add_outcome(const Outcome& outcome, const PackedCondition& guard,
                                  Choice& choice) const {
    EffectMaker::Made made = packed_.effect_maker_.make(outcome, code_, guard);
    choice.outcomes.push_back({PackedWeight(outcome, packed_.layout_), std::move(made.effect)});
    return std::move(made.idling);
  }

  void add_case(ActionId id, const Case& option, const PackedCondition& guard,
                std::vector<Line>& lines) const {
    constexpr std::size_t kMostExceptions = 6;
    Choice choice = choice_of(id);
    PackedCondition idle = guard;
    std::vector<PackedCondition> exceptions;
    bool may_idle = true;
    bool is_in_doubt = false;
    for (const Outcome& outcome : option.outcomes) {
      if (!outcome.weight_from && outcome.weight == 0) continue;
      const EffectMaker::Idling idling = add_outcome(outcome, guard, choice);
      if (outcome.weight_from) {
        is_in_doubt = true;
      } else if (idling.when) {
        idle.tests.insert(idle.tests.end(), idling.when->begin(), idling.when->end());
        exceptions.insert(exceptions.end(), idling.unless.begin(), idling.unless.end());
      } else {
        may_idle = false;
      }
    }
    if (may_idle) {
      if (is_in_doubt || exceptions.size() > kMostExceptions) exceptions = {PackedCondition{.exact = false}};
      for (PackedCondition& exception : exceptions) {
        exception.tests.insert(exception.tests.end(), idle.tests.begin(), idle.tests.end());
        lines.push_back({exception, exception.exact ? &Bank::moving : &Bank::doubtful, choice});
      }
      lines.push_back({idle, nullptr, choice_of(id)});
    }
    if (!may_idle || idle.tests.size() > guard.tests.size())
      lines.push_back({guard, &Bank::moving, std::move(choice)});
  }

  void add(std::vector<Line> lines) {
    if (lines_.size() + lines.size() > GuardTable::kWidth) close_bank();
    lines.front().is_first = true;
    for (Line& line : lines) lines_.push_back(std::move(line));
  }

  void close_bank() {
    if (lines_.empty()) return;
    std::vector<PackedCondition> guards;
    guards.reserve(lines_.size());
    for (Line& line : lines_) guards.push_back(std::move(line.guard));
    Bank& bank = page_->banks.emplace_back(Bank{BytePanel(guards, packed_.tables_)});
    bank.choices.reserve(lines_.size());
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      const std::uint64_t bit = std::uint64_t{1} << at;
      if (lines_[at].is_first) bank.first_cases |= bit;
      if (at + 1 == lines_.size() || lines_[at + 1].is_first) bank.last_cases |= bit;
      if (lines_[at].kind != nullptr) bank.*lines_[at].kind |= bit;
      Choice& choice = bank.choices.emplace_back(std::move(lines_[at].choice));
      if (choice.outcomes.size() == 1) choice.sure = &choice.outcomes.front().effect;
    }
    lines_.clear();
  }

  const PackedRules& packed_;
  Code code_;
  std::unique_ptr<Page> page_ = std::make_unique<Page>();
  std::vector<Line> lines_;
  bool is_interpreted_ = false;
};

PackedRules::PackedRules(const WalkRules& rules)
    : rules_(rules),
      layout_(possible_values(rules.task), {}, true),
      start_(layout_.words()),
      dice_(dice_of(rules.task)),
      pivot_(layout_, pivot_for_walks(rules.task)),
      actions_(pivot_),
      pages_(pivot_),
      effect_maker_(rules.task, layout_, pivot_) {
  layout_.pack(rules.task.start, start_.data());
  for (const VariableId variable : rules.task.variables.ids()) {
    const Field& field = layout_.field(variable);
    if (field.bits > 0) changing_.push_back({field.values.data(), FieldBits::of(field), variable});
  }
  if (const auto room = rules.task.room_variable()) room_ = layout_.field(*room);
  for (const Action& action : rules.task.actions) actions_.add(action.offered);
}

std::unique_ptr<PackedRules::Page> PackedRules::compile(Code code) const {
  PageMaker maker(*this, code);
  for (const Ending& ending : rules_.task.endings) maker.add_stop(ending.when);
  for (const KnownTrap& trap : rules_.traps) maker.add_stop(trap.when);
  for (const std::uint32_t action : actions_.candidates(code))
    maker.add_action(static_cast<ActionId>(action));
  return std::move(maker).finish();
}

const PackedRules::Choice** PackedRules::list_with_doubts(const Bank& bank, std::uint64_t taken,
                                                          const Word* key, const Choice** next,
                                                          Word* spare) const {
  for (std::uint64_t left = taken & (bank.moving | bank.doubtful); left != 0; left &= left - 1) {
    const auto bit = static_cast<unsigned>(std::countr_zero(left));
    const Choice* choice = &bank.choices[bit];
    if ((bank.doubtful >> bit & 1) != 0) choice = confirm(*choice, key, spare);
    if (choice != nullptr) *next++ = choice;
  }
  return next;
}

std::uint64_t PackedRules::confirmed(const Bank& bank, std::uint64_t doubtful, const Word* key,
                                     Word* spare) const {
  for (std::uint64_t left = doubtful; left != 0; left &= left - 1) {
    const auto bit = static_cast<unsigned>(std::countr_zero(left));
    if (confirm(bank.choices[bit], key, spare) == nullptr) doubtful ^= std::uint64_t{1} << bit;
  }
  return doubtful;
}

const PackedRules::Choice* PackedRules::confirm(const Choice& choice, const Word* key, Word* spare) const {
  const Choice* taken = &choice;
  if (!choice.cases.empty()) {
    const Action& action = rules_.task.actions[choice.action];
    const Case* option = case_taken(action, layout_.unpack(key));
    if (option == nullptr) return nullptr;
    taken = &choice.cases[static_cast<std::size_t>(option - action.cases.data())];
  }
  for (const PackedOutcome& outcome : taken->outcomes) {
    if (outcome.weight.in(key) == 0) continue;
    if (outcome.effect.apply(key, spare, layout_.words())) return taken;
  }
  return nullptr;
}

}  // namespace clew
