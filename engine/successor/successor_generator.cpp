#include "engine/successor/successor_generator.hpp"

#include <map>
#include <numeric>
#include <optional>

#include "engine/analysis/possible_values.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

using Patch = SuccessorGenerator::Patch;

/// One case at one value of the pivot.
struct Draft {
  PackedCondition guard;
  std::vector<Patch> patches;
  bool interpreted = false;
  const Case* option = nullptr;
  std::vector<PackedOutcome> outcomes;

  [[nodiscard]] bool is_effective() const { return interpreted || !patches.empty(); }
};

class Drafter {
 public:
  Drafter(const SuccessorGenerator& packed, EffectMaker& effects, Code code)
      : packed_(packed), effects_(effects), code_(code) {}

  /// The cases of `action` that matter here, in order. Empty if it can change nothing.
  [[nodiscard]] std::vector<Draft> drafts(const Action& action, const std::vector<std::uint32_t>& candidates,
                                          std::vector<const Case*>& untracked) const {
    PackedCondition offered;
    if (!packed_.pivot().narrow(action.offered, code_, offered)) return {};
    std::vector<Draft> cases;
    for (const std::uint32_t candidate : candidates) {
      const Case& option = action.cases[candidate];
      Draft draft{.guard = offered, .option = &option};
      if (!packed_.pivot().narrow(option.when, code_, draft.guard)) continue;
      // An inexact guard cannot say which case comes first, so the interpreter takes the whole action.
      if (!draft.guard.exact || cases.size() == GuardTable::kWidth) {
        for (const Case& any : action.cases) untracked.push_back(&any);
        return {Draft{offered, {}, true}};
      }
      auto patches = patches_of(option, draft.guard);
      draft.interpreted = !patches;
      if (patches) {
        draft.patches = std::move(*patches);
      } else {
        for (const Outcome& outcome : option.outcomes) {
          draft.outcomes.push_back(
              {PackedWeight(outcome, packed_.layout()), effects_.make(outcome, code_, draft.guard).effect});
        }
      }
      if (!draft.is_effective()) untracked.push_back(&option);
      cases.push_back(std::move(draft));
    }
    while (!cases.empty() && !cases.back().is_effective()) cases.pop_back();
    return cases;
  }

 private:
  using Writes = std::map<VariableId, Value>;
  using Shifts = std::map<VariableId, std::int32_t>;

  /// Nothing unless the case does the same in every state.
  [[nodiscard]] std::optional<std::vector<Patch>> patches_of(const Case& option,
                                                             const PackedCondition& guard) const {
    if (option.outcomes.size() != 1) return std::nullopt;
    const Outcome& outcome = option.outcomes.front();
    Writes writes;
    Shifts shifts;
    if (outcome.weight_from || outcome.weight == 0 || !run(outcome.steps, writes, shifts) ||
        !run(packed_.task().after_move, writes, shifts)) {
      return std::nullopt;
    }
    std::vector<Patch> patches;
    const auto patch_for = [&](const Field& field) -> Patch& {
      auto patch = std::ranges::find(patches, field.word, &Patch::word);
      if (patch == patches.end()) patch = patches.insert(patch, {.word = field.word});
      patch->reach =
          std::max(patch->reach, static_cast<std::uint8_t>(std::bit_width(field.mask() << field.shift)));
      return *patch;
    };
    for (const auto& [variable, value] : writes) {
      if (packed_.pivot().known(variable, code_) == value) continue;
      const Field& field = packed_.layout().field(variable);
      const auto code = field.code_of(value);
      if (!code) return std::nullopt;  // It can never fire. If it ever did, packing the result would object.
      Patch& patch = patch_for(field);
      patch.keep &= ~(field.mask() << field.shift);
      patch.set += Word{*code} << field.shift;
    }
    for (const auto& [variable, amount] : shifts) {
      const Field& field = packed_.layout().field(variable);
      const auto stride = stride_of(field, amount, guard);
      if (!stride) return std::nullopt;
      patch_for(field).set += *stride << field.shift;
    }
    return patches;
  }

  /// What adding `amount` does to the code, if that is the same wherever `guard` holds. It may wrap round.
  static std::optional<Word> stride_of(const Field& field, std::int32_t amount,
                                       const PackedCondition& guard) {
    // Without a test of its own it can be at either end, and a long counter need not be walked to see so.
    if (amount != 0 && std::ranges::count(guard.tests, &field, &PackedTest::field) == 0) return std::nullopt;
    std::optional<Word> stride;
    for (Code code = 0; code < field.values.size(); ++code) {
      const auto forbids = [&](const PackedTest& test) {
        return test.field == &field && std::ranges::binary_search(test.codes, code) == test.negated;
      };
      if (std::ranges::any_of(guard.tests, forbids)) continue;
      const std::int64_t sum = std::int64_t{field.values[code]} + amount;
      const auto next =
          sum >= 0 && sum <= field.values.back() ? field.code_of(static_cast<Value>(sum)) : std::nullopt;
      if (!next || stride.value_or(Word{*next} - code) != Word{*next} - code) return std::nullopt;
      stride = Word{*next} - code;
    }
    return stride;
  }

  bool run(const std::vector<Step>& steps, Writes& writes, Shifts& shifts) const {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::say) continue;
      const VariableId read = step.kind == Step::Kind::copy ? step.from : step.variable;
      if (!step.when.empty() || shifts.contains(step.variable) || shifts.contains(read)) return false;
      std::optional<Value> value = step.value;
      if (step.kind != Step::Kind::set)
        value = writes.contains(read) ? writes[read] : packed_.pivot().known(read, code_);
      if (!value && step.kind == Step::Kind::copy) return false;
      if (!value) {
        shifts[step.variable] = step.amount;
      } else if (step.kind == Step::Kind::add) {
        writes[step.variable] = static_cast<Value>(std::clamp<std::int64_t>(
            std::int64_t{*value} + step.amount, 0, std::ssize(packed_.task().domain(read)) - 1));
      } else {
        writes[step.variable] = *value;
      }
    }
    return true;
  }

  const SuccessorGenerator& packed_;
  EffectMaker& effects_;
  Code code_;
};

// It takes from each ending one test of a two-valued variable, if they all have one in the same word.
SuccessorGenerator::Sign sign_of(const std::vector<PackedCondition>& endings) {
  constexpr SuccessorGenerator::Sign kUseless{.mask = 0, .absent = 1};
  SuccessorGenerator::Sign sign;
  for (const PackedCondition& ending : endings) {
    const auto test = std::ranges::find_if(ending.tests, [&](const PackedTest& candidate) {
      const Field& field = *candidate.field;
      return field.bits == 1 &&
             (sign.mask == 0 || (field.word == sign.word && (sign.mask >> field.shift & 1) == 0));
    });
    if (test == ending.tests.end()) return kUseless;
    const Word failing = test->negated ? test->codes.front() : 1 - test->codes.front();
    sign = {sign.mask | Word{1} << test->field->shift, sign.absent | failing << test->field->shift,
            test->field->word};
  }
  return sign;
}

/// Writes each distinct result that differs from `key`, and returns how many there are.
std::size_t write_results(const std::vector<PackedOutcome>& outcomes, const Word* key, Word* out,
                          std::size_t words) {
  std::size_t count = 0;
  for (const PackedOutcome& outcome : outcomes) {
    Word* const next = out + count * words;
    bool is_new = outcome.weight.in(key) > 0 && outcome.effect.apply(key, next, words);
    for (const Word* other = out; is_new && other != next; other += words)
      is_new = !std::equal(next, next + words, other);
    if (is_new) ++count;
  }
  return count;
}

/// Fills a page's banks, one action at a time.
class BankFiller {
 public:
  BankFiller(SuccessorGenerator::Page& page, GuardTableMaker& maker) : page_(page), maker_(maker) {}

  void add(ActionId action, std::vector<Draft> cases) {
    if (guards_.size() + cases.size() > GuardTable::kWidth) close_bank();
    first_cases_ |= next_bit();
    for (Draft& draft : cases) {
      if (draft.is_effective()) effective_ |= next_bit();
      if (&draft == &cases.back()) last_cases_ |= next_bit();
      guards_.push_back(std::move(draft.guard));
      options_.push_back(draft.option);
      SuccessorGenerator::Rule& rule =
          rules_.emplace_back(SuccessorGenerator::Rule{.action = action, .interpreted = draft.interpreted});
      if (draft.interpreted && draft.option != nullptr) {
        rule.outcomes = std::make_unique<std::vector<PackedOutcome>>(std::move(draft.outcomes));
      }
      if (draft.patches.empty()) continue;
      rule.first = draft.patches.front();
      const bool one_word = draft.patches.size() == 1 && rule.first.word == 0;
      rule.reach = one_word ? rule.first.reach : std::uint8_t{255};
      rule.more.assign(draft.patches.begin() + 1, draft.patches.end());
    }
  }

  void close_bank() {
    if (guards_.empty()) return;
    page_.banks.push_back({std::move(maker_.make(guards_).front()), std::exchange(rules_, {}),
                           std::exchange(first_cases_, 0), std::exchange(last_cases_, 0),
                           std::exchange(effective_, 0)});
    page_.banks.back().options = std::exchange(options_, {});
    guards_.clear();
  }

 private:
  [[nodiscard]] std::uint64_t next_bit() const { return std::uint64_t{1} << guards_.size(); }

  SuccessorGenerator::Page& page_;
  GuardTableMaker& maker_;
  std::vector<PackedCondition> guards_;
  std::vector<SuccessorGenerator::Rule> rules_;
  std::vector<const Case*> options_;
  std::uint64_t first_cases_ = 0;
  std::uint64_t last_cases_ = 0;
  std::uint64_t effective_ = 0;
};

}  // namespace

SuccessorGenerator::SuccessorGenerator(const Task& task)
    : SuccessorGenerator(task, possible_values(task, sets_of(task, task.start)), std::nullopt) {}

SuccessorGenerator::SuccessorGenerator(const Task& task, ValueSets possible, std::optional<LowVariables> low)
    : task_(task),
      possible_(std::move(possible)),
      low_(low ? std::move(*low) : choose_low_variables(task, possible_)),
      layout_(possible_, low_.variables),
      pivot_(layout_, low_.variables.front()),
      actions_(pivot_),
      pages_(pivot_),
      effect_maker_(task, layout_, pivot_) {
  for (const ActionId id : task.actions.ids()) {
    const Action& action = task.actions[id];
    actions_.add(action.offered);
    // An index has a list for each code, so it pays only where the cases are about as many.
    if (action.cases.size() > GuardTable::kWidth && 16 * action.cases.size() > pivot_.field().values.size()) {
      PivotIndex& index = cases_.try_emplace(id, pivot_).first->second;
      for (const Case& option : action.cases) index.add(option.when);
    }
    for (const Case& option : action.cases) most_results_ = std::max(most_results_, option.outcomes.size());
  }
}

std::unique_ptr<SuccessorGenerator::Page> SuccessorGenerator::compile(Code code) const {
  auto page = std::make_unique<Page>();
  std::vector<PackedCondition> endings;
  for (const Ending& ending : task_.endings) {
    PackedCondition when;
    if (!pivot_.narrow(ending.when, code, when)) continue;
    page->ending_of_bit.push_back(when.exact ? &ending : nullptr);
    endings.push_back(std::move(when));
  }
  page->ending_sign = sign_of(endings);
  page->endings = panel_maker_.make(endings);

  const Drafter drafter(*this, effect_maker_, code);
  BankFiller filler(*page, panel_maker_);
  std::vector<std::uint32_t> candidates;
  for (const std::uint32_t candidate : actions_.candidates(code)) {
    const auto action = static_cast<ActionId>(candidate);
    if (const auto index = cases_.find(action); index != cases_.end()) {
      candidates = index->second.candidates(code);
    } else {
      candidates.resize(task_.actions[action].cases.size());
      std::iota(candidates.begin(), candidates.end(), 0U);
    }
    std::vector<Draft> cases = drafter.drafts(task_.actions[action], candidates, page->untracked);
    if (cases.empty()) continue;
    filler.add(action, std::move(cases));
    page->most_moves += most_results_;
  }
  filler.close_bank();
  return page;
}

const Ending* SuccessorGenerator::confirm_ending(const Page& page, const Word* key) const {
  if (const std::uint64_t holding = page.endings.front().holding(key); holding != 0) {
    if (const Ending* ending = page.ending_of_bit[static_cast<std::size_t>(std::countr_zero(holding))]) {
      return ending;
    }
  }
  return clew::ending_of(task_, layout_.unpack(key));
}

std::size_t SuccessorGenerator::interpret(const Rule& rule, const Word* key, Word* out) const {
  if (rule.outcomes) return write_results(*rule.outcomes, key, out, layout_.words());
  std::vector<Move> moves;
  append_moves(task_, rule.action, layout_.unpack(key), moves);
  for (std::size_t i = 0; i < moves.size(); ++i) layout_.pack(moves[i].next, out + i * layout_.words());
  return moves.size();
}

void SuccessorGenerator::expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                         std::vector<Word>& targets) const {
  const Page& here = page(key);
  const std::size_t words = layout_.words();
  actions.clear();
  if (ending_of(here, key) == nullptr) {
    for_each_firing(here, key, [&](const Rule& rule) {
      targets.resize((actions.size() + most_results_) * words);
      Word* next = targets.data() + actions.size() * words;
      const std::size_t results =
          rule.interpreted ? interpret(rule, key, next) : std::size_t{rule.apply(key, next, words)};
      actions.insert(actions.end(), results, rule.action);
    });
  }
  targets.resize(actions.size() * words);
}

std::vector<Word> SuccessorGenerator::start() const {
  std::vector<Word> key(layout_.words());
  layout_.pack(task_.start, key.data());
  return key;
}

std::vector<Move> SuccessorGenerator::moves_from(const State& state) const {
  std::vector<Word> key(layout_.words());
  layout_.pack(state, key.data());
  std::vector<ActionId> actions;
  std::vector<Word> targets;
  expand_labelled(key.data(), actions, targets);
  std::vector<Move> moves;
  for (std::size_t i = 0; i < actions.size(); ++i)
    moves.push_back({actions[i], layout_.unpack(&targets[i * key.size()])});
  return moves;
}

SuccessorGenerator::CasesSeen SuccessorGenerator::cases_seen() const {
  CasesSeen seen;
  for (const auto& page : pages_.made()) {
    seen.perhaps_taken.insert(seen.perhaps_taken.end(), page->untracked.begin(), page->untracked.end());
    for (const Bank& bank : page->banks) {
      for (std::size_t rule = 0; rule < bank.rules.size(); ++rule) {
        if ((bank.fired >> rule & 1) != 0 && bank.options[rule] != nullptr) {
          seen.taken.push_back(bank.options[rule]);
        }
      }
    }
  }
  return seen;
}

}  // namespace clew
