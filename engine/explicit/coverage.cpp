// What is true of some reachable state.

#include <algorithm>
#include <atomic>

#include "engine/explicit/explicit_space.hpp"

namespace clew {
namespace {

/// Finds out which questions hold in a state that it is shown. Safe from any thread; none of its atomics
/// publishes anything.
class QuestionWatch {
 public:
  /// Both must outlive this.
  QuestionWatch(const SuccessorGenerator& generator, const std::vector<Question>& questions)
      : generator_(generator), questions_(questions) {}

  /// Before the first state is shown.
  void watch(std::size_t question) {
    bool is_possible = false;
    for (const Condition& way : questions_[question].ways) {
      index_.add(way);
      ways_.push_back({&way, question});
      is_possible = is_possible || may_hold(way, generator_.possible());
    }
    if (is_possible) ++open_;
  }

  /// Whether no further state can change an answer.
  [[nodiscard]] bool is_done() const { return open_.load(std::memory_order_relaxed) == 0; }
  [[nodiscard]] bool has_held(std::size_t question) const {
    return held_[question].load(std::memory_order_relaxed);
  }

  void show(const Word* key) {
    const Page& page = pages_.get(key, [this](Code code) { return make_page(code); });
    for (std::size_t table = 0; table < page.tables.size(); ++table) {
      const std::uint64_t open = ~page.settled[table].load(std::memory_order_relaxed);
      for (std::uint64_t bits = page.tables[table].holding(key) & open; bits != 0; bits &= bits - 1) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
        if (confirm(page.ways[table * GuardTable::kWidth + bit], key))
          page.settled[table].fetch_or(std::uint64_t{1} << bit, std::memory_order_relaxed);
      }
    }
  }

 private:
  struct Way {
    const Condition* condition;
    std::size_t question;
  };
  /// The open ways at one value of the pivot.
  struct Page {
    std::vector<GuardTable> tables;
    std::vector<Way> ways;
    mutable std::vector<std::atomic<std::uint64_t>> settled;
  };

  [[nodiscard]] std::unique_ptr<Page> make_page(Code code) {
    auto page = std::make_unique<Page>();
    std::vector<PackedCondition> conditions;
    for (const std::uint32_t candidate : index_.candidates(code)) {
      const Way& way = ways_[candidate];
      PackedCondition condition;
      if (has_held(way.question) || !generator_.pivot().narrow(*way.condition, code, condition)) continue;
      conditions.push_back(std::move(condition));
      page->ways.push_back(way);
    }
    page->tables = maker_.make(conditions);
    page->settled = std::vector<std::atomic<std::uint64_t>>(page->tables.size());
    return page;
  }

  bool confirm(const Way& way, const Word* key) {
    if (has_held(way.question)) return true;
    if (!questions_[way.question].endings_count && generator_.ending_of(key) != nullptr) return false;
    if (!holds_in_key(*way.condition, generator_.layout(), key)) return false;
    if (!held_[way.question].exchange(true, std::memory_order_relaxed))
      open_.fetch_sub(1, std::memory_order_relaxed);
    return true;
  }

  const SuccessorGenerator& generator_;
  const std::vector<Question>& questions_;
  std::vector<Way> ways_;
  PivotIndex index_{generator_.pivot()};
  PerPivot<Page> pages_{generator_.pivot()};
  GuardTableMaker maker_;
  std::vector<std::atomic<bool>> held_ = std::vector<std::atomic<bool>>(questions_.size());
  std::atomic<std::size_t> open_ = 0;
};

}  // namespace

bool holds_in_key(const Condition& condition, const KeyLayout& layout, const Word* key) {
  return std::ranges::all_of(condition, [&](const Test& test) {
    const Value value = layout.field(test.variable).value_in(key);
    return (std::ranges::binary_search(test.values, value) ||
            (test.same_as && value == layout.field(*test.same_as).value_in(key))) != test.negated;
  });
}

// One pass answers all that the cases leave open, and it ends as soon as each has been seen to hold.
std::vector<bool> ExplicitSpace::answer(const std::vector<Question>& questions) {
  const auto shown_by = [&](const std::vector<const Case*>& cases) {
    Message own;
    for (const Case* option : cases) {
      for (const FeatureId feature : option->shows) own.push_back(index_of(feature));
    }
    IdVector<FeatureId, bool> shown(task_.features.size());
    for (const std::uint64_t feature : gathered(std::move(own))) shown.at(feature) = true;
    return shown;
  };
  const bool is_of_features =
      std::ranges::any_of(questions, [](const Question& one) { return one.feature.has_value(); });
  const auto cases = is_of_features ? generator_->cases_seen() : SuccessorGenerator::CasesSeen();
  const IdVector<FeatureId, bool> shown = shown_by(cases.taken);
  const IdVector<FeatureId, bool> perhaps_shown = shown_by(cases.perhaps_taken);

  std::vector<bool> met(questions.size());
  QuestionWatch watch(*generator_, questions);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const std::optional<FeatureId> id = questions[i].feature;
    met[i] = id && shown[*id];
    const bool is_never_met =
        id && has_seen_all_cases_ && task_.features[*id].always_shown && !perhaps_shown[*id];
    if (!met[i] && !is_never_met) watch.watch(i);
  }
  if (!watch.is_done()) {
    for_each_key(Among::all, {}, [&](const Word* key, unsigned /*worker*/) {
      watch.show(key);
      return !watch.is_done();
    });
  }
  Message held;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (watch.has_held(i)) held.push_back(i);
  }
  for (const std::uint64_t question : gathered(std::move(held))) met[question] = true;
  return met;
}

// The interpreter is slow, so it is asked only about the states without an edge.
std::optional<Count> ExplicitSpace::blocked_states() {
  PivotIndex actions(generator_->pivot());
  for (const Action& action : task_.actions) actions.add(action.offered);
  std::atomic<std::uint64_t> own = 0;  // Publishes nothing.
  for_each_key(Among::dead_ends, {}, [&](const Word* key, unsigned /*worker*/) {
    const State state = layout_.unpack(key);
    const auto has_case = [&](std::uint32_t action) {
      return case_taken(task_.actions.at(action), state) != nullptr;
    };
    if (std::ranges::none_of(actions.candidates(generator_->pivot().field().code_in(key)), has_case))
      own.fetch_add(1, std::memory_order_relaxed);
    return true;
  });
  return ranks_ != nullptr ? ranks_->sum(own.load()) : own.load();
}

}  // namespace clew
