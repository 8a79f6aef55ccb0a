#include "engine/packed_model.hpp"

#include <map>
#include <optional>

#include "worlds/interpreter.hpp"

namespace clew {
namespace {

using Patch = PackedModel::Patch;

/// One case at one value of the pivot.
struct Draft {
  PackedCondition guard;
  std::vector<Patch> patches;
  bool interpreted = false;
  const Case* option = nullptr;

  [[nodiscard]] bool is_effective() const { return interpreted || !patches.empty(); }
};

class Drafter {
 public:
  Drafter(const PackedModel& packed, Code code) : packed_(packed), code_(code) {}

  /// The cases of `action` that matter here, in order. Empty if it can change nothing.
  [[nodiscard]] std::vector<Draft> drafts(const Action& action) const {
    PackedCondition offered;
    if (!packed_.pivot().narrow(action.offered, code_, offered)) return {};
    std::vector<Draft> cases;
    for (const Case& option : action.cases) {
      Draft draft{.guard = offered, .option = &option};
      if (!packed_.pivot().narrow(option.when, code_, draft.guard)) continue;
      // An inexact guard cannot say which case comes first, so the interpreter takes the whole action.
      if (!draft.guard.exact || cases.size() == Panel::kWidth) return {Draft{offered, {}, true}};
      auto patches = patches_of(option);
      draft.interpreted = !patches;
      if (patches) draft.patches = std::move(*patches);
      cases.push_back(std::move(draft));
    }
    while (!cases.empty() && !cases.back().is_effective()) cases.pop_back();
    return cases;
  }

 private:
  using Writes = std::map<VariableId, Value>;

  /// Nothing unless the case does the same in every state.
  [[nodiscard]] std::optional<std::vector<Patch>> patches_of(const Case& option) const {
    if (option.outcomes.size() != 1) return std::nullopt;
    const Outcome& outcome = option.outcomes.front();
    Writes writes;
    if (outcome.weight_from || outcome.weight == 0 || !run(outcome.steps, writes) ||
        !run(packed_.model().after_move, writes)) {
      return std::nullopt;
    }
    std::vector<Patch> patches;
    for (const auto& [variable, value] : writes) {
      if (packed_.pivot().known(variable, code_) == value) continue;
      const Field& field = packed_.layout().field(variable);
      const auto code = field.code_of(value);
      if (!code) return std::nullopt;  // It can never fire. If it ever did, packing the result would object.
      auto patch = std::ranges::find(patches, field.word, &Patch::word);
      if (patch == patches.end()) patch = patches.insert(patch, {.word = field.word});
      patch->keep &= ~(field.mask() << field.shift);
      patch->set |= Word{*code} << field.shift;
    }
    return patches;
  }

  bool run(const std::vector<Step>& steps, Writes& writes) const {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::say) continue;
      if (step.kind == Step::Kind::add || !step.when.empty()) return false;
      std::optional<Value> value = step.value;
      if (step.kind == Step::Kind::copy) {
        value = writes.contains(step.from) ? writes[step.from] : packed_.pivot().known(step.from, code_);
      }
      if (!value) return false;
      writes[step.variable] = *value;
    }
    return true;
  }

  const PackedModel& packed_;
  Code code_;
};

std::size_t most_outcomes(const Action& action) {
  std::size_t most = 1;
  for (const Case& option : action.cases) most = std::max(most, option.outcomes.size());
  return most;
}

/// Fills a page's banks, one action at a time.
class BankFiller {
 public:
  BankFiller(PackedModel::Page& page, PanelMaker& maker) : page_(page), maker_(maker) {}

  void add(ActionId action, std::vector<Draft> cases) {
    if (guards_.size() + cases.size() > Panel::kWidth) close_bank();
    page_.rules.resize(page_.banks.size() * Panel::kWidth + guards_.size());
    page_.cases.resize(page_.rules.size());
    first_cases_ |= next_bit();
    for (Draft& draft : cases) {
      if (draft.is_effective()) effective_ |= next_bit();
      if (&draft == &cases.back()) last_cases_ |= next_bit();
      guards_.push_back(std::move(draft.guard));
      page_.cases.push_back(draft.option);
      PackedModel::Rule& rule =
          page_.rules.emplace_back(PackedModel::Rule{.action = action, .interpreted = draft.interpreted});
      if (draft.patches.empty()) continue;
      rule.first = draft.patches.front();
      rule.more_begin = static_cast<std::uint32_t>(page_.patches.size());
      page_.patches.insert(page_.patches.end(), draft.patches.begin() + 1, draft.patches.end());
      rule.more_end = static_cast<std::uint32_t>(page_.patches.size());
    }
  }

  void close_bank() {
    if (guards_.empty()) return;
    page_.banks.push_back({std::move(maker_.make(guards_).front()), std::exchange(first_cases_, 0),
                           std::exchange(last_cases_, 0), std::exchange(effective_, 0)});
    guards_.clear();
  }

 private:
  [[nodiscard]] std::uint64_t next_bit() const { return std::uint64_t{1} << guards_.size(); }

  PackedModel::Page& page_;
  PanelMaker& maker_;
  std::vector<PackedCondition> guards_;
  std::uint64_t first_cases_ = 0;
  std::uint64_t last_cases_ = 0;
  std::uint64_t effective_ = 0;
};

}  // namespace

PackedModel::PackedModel(const Model& model)
    : model_(model),
      possible_(possible_values(model, sets_of(model, model.start))),
      layout_(possible_),
      pivot_(model, layout_),
      actions_(pivot_),
      pages_(pivot_) {
  for (const Action& action : model.actions) actions_.add(action.offered);
}

std::unique_ptr<PackedModel::Page> PackedModel::compile(Code code) const {
  auto page = std::make_unique<Page>();
  std::vector<PackedCondition> endings;
  for (const Ending& ending : model_.endings) {
    PackedCondition when;
    if (!pivot_.narrow(ending.when, code, when)) continue;
    page->ending_of_bit.push_back(when.exact ? &ending : nullptr);
    endings.push_back(std::move(when));
  }
  page->endings = panel_maker_.make(endings);

  const Drafter drafter(*this, code);
  BankFiller filler(*page, panel_maker_);
  for (const std::uint32_t candidate : actions_.candidates(code)) {
    const auto action = static_cast<ActionId>(candidate);
    std::vector<Draft> cases = drafter.drafts(model_.actions[action]);
    if (cases.empty()) continue;
    filler.add(action, std::move(cases));
    page->most_moves += most_outcomes(model_.actions[action]);
  }
  filler.close_bank();
  return page;
}

const Ending* PackedModel::confirm_ending(const Page& page, const Word* key) const {
  if (const std::uint64_t holding = page.endings.front().holding(key); holding != 0) {
    if (const Ending* ending = page.ending_of_bit[static_cast<std::size_t>(std::countr_zero(holding))])
      return ending;
  }
  return clew::ending_of(model_, layout_.unpack(key));
}

std::size_t PackedModel::interpret(ActionId action, const Word* key, Word* out) const {
  std::vector<Move> moves;
  append_moves(model_, action, layout_.unpack(key), moves);
  for (std::size_t i = 0; i < moves.size(); ++i) layout_.pack(moves[i].next, out + i * layout_.words());
  return moves.size();
}

void PackedModel::expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                  std::vector<Word>& targets) const {
  const Page& here = page(key);
  actions.resize(here.most_moves);
  targets.resize(here.most_moves * layout_.words());
  const auto label = [&](std::size_t position, ActionId action) { actions[position] = action; };
  actions.resize(ending_of(here, key) != nullptr ? 0 : expand<0>(here, key, targets.data(), label));
  targets.resize(actions.size() * layout_.words());
}

std::vector<const Case*> PackedModel::cases_taken() const {
  std::vector<const Case*> taken;
  for (const auto& page : pages_.made()) {
    for (std::size_t rule = 0; rule < page->cases.size(); ++rule) {
      const bool fired = (page->banks[rule / Panel::kWidth].fired >> rule % Panel::kWidth & 1) != 0;
      if (fired && page->cases[rule] != nullptr) taken.push_back(page->cases[rule]);
    }
  }
  return taken;
}

}  // namespace clew
