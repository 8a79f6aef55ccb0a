#include "engine/explicit/coverage.hpp"

#include <algorithm>

#include "worlds/model/interpreter.hpp"

namespace clew {

bool holds_in_key(const Condition& condition, const KeyLayout& layout, const Word* key) {
  return std::ranges::all_of(condition, [&](const Test& test) {
    const Value value = layout.field(test.variable).value_in(key);
    return (std::ranges::binary_search(test.values, value) ||
            (test.same_as && value == layout.field(*test.same_as).value_in(key))) != test.negated;
  });
}

Questionnaire::Questionnaire(const SuccessorGenerator& generator, const std::vector<Question>& questions)
    : generator_(generator),
      questions_(questions),
      index_(generator.pivot()),
      sheets_(generator.pivot()),
      held_(questions.size()) {
  for (const Question& question : questions) {
    index_.add(question.condition);
    if (may_hold(question.condition, generator.possible())) ++open_;
  }
}

std::unique_ptr<Questionnaire::Sheet> Questionnaire::make_sheet(Code code) {
  auto sheet = std::make_unique<Sheet>();
  std::vector<PackedCondition> conditions;
  for (const std::uint32_t question : index_.candidates(code)) {
    PackedCondition condition;
    if (held_[question].load(std::memory_order_relaxed) ||
        !generator_.pivot().narrow(questions_[question].condition, code, condition)) {
      continue;
    }
    conditions.push_back(std::move(condition));
    sheet->questions.push_back(question);
  }
  sheet->panels = maker_.make(conditions);
  sheet->settled = std::vector<std::atomic<std::uint64_t>>(sheet->panels.size());
  return sheet;
}

bool Questionnaire::confirm(std::uint32_t question, const Word* key) {
  if (held_[question].load(std::memory_order_relaxed)) return true;
  if (!questions_[question].endings_count && generator_.ending_of(key) != nullptr) return false;
  if (!holds_in_key(questions_[question].condition, generator_.layout(), key)) return false;
  if (!held_[question].exchange(true, std::memory_order_relaxed))
    open_.fetch_sub(1, std::memory_order_relaxed);
  return true;
}

std::vector<bool> holds_somewhere(const SuccessorGenerator& generator, const StateGraph& space,
                                  const std::vector<Question>& questions, Sweeper& sweeper) {
  if (questions.empty()) return {};
  Questionnaire questionnaire(generator, questions);
  sweeper.for_each(space.graph.runs(), [&](const Run& run, unsigned /*worker*/) {
    if (questionnaire.is_done()) return;
    KeyReader key_of(space.cells);
    for (const StateId id : space.graph.states(run)) questionnaire.visit(key_of(id));
  });
  return questionnaire.answers();
}

std::vector<Shown> features_shown(const SuccessorGenerator& generator) {
  std::vector<Shown> shown(generator.task().features.size());
  const SuccessorGenerator::CasesSeen cases = generator.cases_seen();
  for (const Case* option : cases.perhaps_taken) {
    for (const FeatureId feature : option->shows) shown[index_of(feature)] = Shown::perhaps;
  }
  for (const Case* option : cases.taken) {
    for (const FeatureId feature : option->shows) shown[index_of(feature)] = Shown::yes;
  }
  return shown;
}

IdVector<FeatureId, bool> features_met(
    const Task& task, const std::vector<Shown>& shown,
    const std::function<std::vector<bool>(const std::vector<Question>&)>& ask) {
  IdVector<FeatureId, bool> met(task.features.size());
  std::vector<Question> questions;
  std::vector<FeatureId> asked_for;
  for (const FeatureId id : task.features.ids()) {
    const Feature& feature = task.features[id];
    met[id] = shown[index_of(id)] == Shown::yes;
    if (met[id] || (feature.always_shown && shown[index_of(id)] == Shown::no)) continue;
    for (const Condition& way : feature.ways) {
      questions.push_back({way, feature.kind == Feature::Kind::room});
      asked_for.push_back(id);
    }
  }
  const std::vector<bool> answers = ask(questions);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (answers[i]) met[asked_for[i]] = true;
  }
  return met;
}

Quiescence::Quiescence(const SuccessorGenerator& generator)
    : generator_(generator), actions_(generator.pivot()) {
  for (const Action& action : generator.task().actions) actions_.add(action.offered);
}

bool Quiescence::holds(const Word* key) const {
  const State state = generator_.layout().unpack(key);
  return std::ranges::none_of(
      actions_.candidates(generator_.pivot().field().code_in(key)), [&](std::uint32_t action) {
        return case_taken(generator_.task().actions[static_cast<ActionId>(action)], state) != nullptr;
      });
}

}  // namespace clew
