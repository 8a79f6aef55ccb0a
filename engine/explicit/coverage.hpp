#pragma once

// What is true of some reachable state.

#include <atomic>
#include <bit>
#include <functional>
#include <vector>

#include "engine/explicit/explorer.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"

namespace clew {

/// As the interpreter's holds(), but it reads only the variables that `condition` tests.
[[nodiscard]] bool holds_in_key(const Condition& condition, const KeyLayout& layout, const Word* key);

struct Question {
  Condition condition;
  bool endings_count = false;
};

/// Finds out, for each question, whether its condition holds in a state that it is shown. Safe from any
/// thread.
class Questionnaire {
 public:
  /// Both must outlive this.
  Questionnaire(const SuccessorGenerator& generator, const std::vector<Question>& questions);

  /// Whether no further state can change an answer.
  [[nodiscard]] bool is_done() const { return open_.load(std::memory_order_relaxed) == 0; }
  void visit(const Word* key) {
    const Sheet& sheet = sheets_.get(key, [this](Code code) { return make_sheet(code); });
    for (std::size_t panel = 0; panel < sheet.panels.size(); ++panel) {
      const std::uint64_t open = ~sheet.settled[panel].load(std::memory_order_relaxed);
      for (std::uint64_t bits = sheet.panels[panel].holding(key) & open; bits != 0; bits &= bits - 1) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
        if (confirm(sheet.questions[panel * GuardTable::kWidth + bit], key)) {
          sheet.settled[panel].fetch_or(std::uint64_t{1} << bit, std::memory_order_relaxed);
        }
      }
    }
  }
  [[nodiscard]] std::vector<bool> answers() const { return {held_.begin(), held_.end()}; }

 private:
  /// The open questions at one value of the pivot. None of the atomics in this class publishes anything.
  struct Sheet {
    std::vector<GuardTable> panels;
    std::vector<std::uint32_t> questions;
    mutable std::vector<std::atomic<std::uint64_t>> settled;
  };

  [[nodiscard]] std::unique_ptr<Sheet> make_sheet(Code code);
  bool confirm(std::uint32_t question, const Word* key);

  const SuccessorGenerator& generator_;
  const std::vector<Question>& questions_;
  PivotIndex index_;
  PerPivot<Sheet> sheets_;
  GuardTableMaker maker_;
  std::vector<std::atomic<bool>> held_;
  std::atomic<std::size_t> open_ = 0;
};

/// One pass answers all the questions, and it ends as soon as each has been seen to hold.
[[nodiscard]] std::vector<bool> holds_somewhere(const SuccessorGenerator& generator, const StateGraph& space,
                                                const std::vector<Question>& questions, Sweeper& sweeper);

/// What the cases that were taken say of a feature. Of two searches that share the states, the greater holds.
enum class Shown : std::uint8_t { no, perhaps, yes };
[[nodiscard]] std::vector<Shown> features_shown(const SuccessorGenerator& generator);

/// Solution::features_met. `ask` is asked about what `shown` leaves open.
[[nodiscard]] IdVector<FeatureId, bool> features_met(
    const Task& task, const std::vector<Shown>& shown,
    const std::function<std::vector<bool>(const std::vector<Question>&)>& ask);

/// Tells the states in which no action has a case that holds. It is slow, so ask only of those without an
/// edge.
class Quiescence {
 public:
  explicit Quiescence(const SuccessorGenerator& generator);

  [[nodiscard]] bool holds(const Word* key) const;

 private:
  const SuccessorGenerator& generator_;
  PivotIndex actions_;
};

}  // namespace clew
