#include "engine/coverage.hpp"

#include <atomic>
#include <bit>

#include "worlds/interpreter.hpp"

namespace clew {
namespace {

/// The open questions at one value of the pivot. None of the atomics here publishes anything.
struct Sheet {
  std::vector<Panel> panels;
  std::vector<std::uint32_t> questions;
  mutable std::vector<std::atomic<std::uint64_t>> settled;
};

class Survey {
 public:
  Survey(const PackedModel& packed, const StateSpace& space, const std::vector<Question>& questions)
      : packed_(packed),
        space_(space),
        questions_(questions),
        index_(packed.pivot()),
        sheets_(packed.pivot()),
        held_(questions.size()) {
    for (const Question& question : questions) {
      index_.add(*question.condition);
      if (may_hold(*question.condition, packed.possible())) ++open_;
    }
  }

  void visit(const Run& run) {
    if (open_.load(std::memory_order_relaxed) == 0) return;
    KeyReader key_of(space_.cells);
    for (const StateId id : space_.graph.states(run)) {
      const Word* key = key_of(id);
      const Sheet& sheet = sheets_.get(key, [this](Code code) { return make_sheet(code); });
      for (std::size_t panel = 0; panel < sheet.panels.size(); ++panel) {
        const std::uint64_t open = ~sheet.settled[panel].load(std::memory_order_relaxed);
        for (std::uint64_t bits = sheet.panels[panel].holding(key) & open; bits != 0; bits &= bits - 1) {
          const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
          if (confirm(sheet.questions[panel * Panel::kWidth + bit], id, key)) {
            sheet.settled[panel].fetch_or(std::uint64_t{1} << bit, std::memory_order_relaxed);
          }
        }
      }
    }
  }

  [[nodiscard]] std::vector<bool> answers() const { return {held_.begin(), held_.end()}; }

 private:
  std::unique_ptr<Sheet> make_sheet(Code code) {
    auto sheet = std::make_unique<Sheet>();
    std::vector<PackedCondition> conditions;
    for (const std::uint32_t question : index_.candidates(code)) {
      PackedCondition condition;
      if (held_[question].load(std::memory_order_relaxed) ||
          !packed_.pivot().narrow(*questions_[question].condition, code, condition)) {
        continue;
      }
      conditions.push_back(std::move(condition));
      sheet->questions.push_back(question);
    }
    sheet->panels = maker_.make(conditions);
    sheet->settled = std::vector<std::atomic<std::uint64_t>>(sheet->panels.size());
    return sheet;
  }

  bool confirm(std::uint32_t question, StateId id, const Word* key) {
    if (held_[question].load(std::memory_order_relaxed)) return true;
    if (!questions_[question].endings_count && space_.is_ending(id)) return false;
    if (!holds(*questions_[question].condition, packed_.layout().unpack(key))) return false;
    if (!held_[question].exchange(true, std::memory_order_relaxed)) {
      open_.fetch_sub(1, std::memory_order_relaxed);
    }
    return true;
  }

  const PackedModel& packed_;
  const StateSpace& space_;
  const std::vector<Question>& questions_;
  PivotIndex index_;
  PerPivot<Sheet> sheets_;
  PanelMaker maker_;
  std::vector<std::atomic<bool>> held_;
  std::atomic<std::size_t> open_ = 0;
};

}  // namespace

std::vector<bool> holds_somewhere(const PackedModel& packed, const StateSpace& space,
                                  const std::vector<Question>& questions, Sweeper& sweeper) {
  if (questions.empty()) return {};
  Survey survey(packed, space, questions);
  sweeper.for_each(space.graph.runs(), [&](const Run& run, unsigned /*worker*/) { survey.visit(run); });
  return survey.answers();
}

}  // namespace clew
