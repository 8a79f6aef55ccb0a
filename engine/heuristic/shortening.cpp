#include <algorithm>

#include "engine/heuristic/planner.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostMacrosRun = 400'000;
constexpr std::size_t kFurthestShift = 12;

/// Local search over a route's macro-actions: one for each move that is not a plain walk.
class Shortener {
 public:
  Shortener(const RelaxedTask& relaxed, const State& from, const PlanGoal& goal, Budget& budget)
      : relaxed_(relaxed), goal_(goal), budget_(budget), walker_(relaxed), marks_{{from, 0}} {}

  Trace run(Trace trace) && {
    const auto first = macros_of(trace);
    if (!first || !adopt(*first, 0, trace.size() + 1)) return trace;
    for (std::size_t before = SIZE_MAX; std::exchange(before, length()) > length();) {
      for (std::size_t i = macros_.size(); i-- > 0;) {
        if (i >= macros_.size()) continue;
        std::vector<Macro> fewer = macros_;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
        adopt(fewer, i, length(), fewer.size() - i);
      }
      for (std::size_t i = 0; i < macros_.size(); ++i) try_shifting(i);
    }
    trace.clear();
    for (std::size_t i = 0; i < macros_.size(); ++i)
      extend(trace, walker_.trace_of(macros_[i], perform(macros_[i], marks_[i]).value().state));
    return trace;
  }

 private:
  /// How things stand before a macro.
  struct Mark {
    State state;
    std::size_t moves = 0;
  };

  [[nodiscard]] std::size_t length() const { return marks_.back().moves; }

  [[nodiscard]] std::optional<std::vector<Macro>> macros_of(const Trace& trace) const {
    std::vector<Macro> macros;
    State state = marks_.front().state;
    for (const Choice& choice : trace) {
      State next = replay(relaxed_.task, state, {choice});
      const auto rules = relaxed_.rules_of(choice.action);
      const auto rule = std::ranges::find_if(
          rules, [&](const RelaxedTask::Rule& one) { return take_rule(relaxed_.task, one, state) == next; });
      if (rule == rules.end()) return std::nullopt;
      if (!rule->is_walk(Luck::avoided)) macros.push_back({relaxed_.room_of(state), &*rule});
      state = std::move(next);
    }
    macros.push_back({relaxed_.room_of(state)});
    return macros;
  }

  std::optional<Mark> perform(const Macro& macro, const Mark& from) {
    ++macros_run_;
    walker_.set_out(from.state, Luck::avoided);
    auto next = walker_.reaches(macro.room) ? walker_.state_after(macro) : std::nullopt;
    if (!next) return std::nullopt;
    return Mark{std::move(*next),
                from.moves + walker_.moves_to(macro.room) + (macro.rule == nullptr ? 0 : 1)};
  }

  /// Takes `macros`, less those that no longer apply, if they meet the goal in fewer than `limit` moves. The
  /// first `same` are as before.
  bool adopt(const std::vector<Macro>& macros, std::size_t same, std::size_t limit, std::size_t tail = 0) {
    if (macros_run_ > kMostMacrosRun) return false;
    budget_.require();
    std::vector<Macro> done;
    std::vector<Mark> marks{marks_[same]};
    std::size_t skipped = 0;
    for (std::size_t i = same; i < macros.size() && !goal_.is_met(marks.back().state); ++i) {
      // Where it has joined the old route again, the rest is known.
      if (const std::size_t left = macros.size() - i; left <= tail) {
        const Mark& old = marks_[marks_.size() - 1 - left];
        if (marks.back().state == old.state && marks.back().moves >= old.moves) return false;
      }
      auto mark = perform(macros[i], marks.back());
      if (!mark && ++skipped > kFurthestShift) return false;
      if (!mark) continue;
      marks.push_back(std::move(*mark));
      done.push_back(macros[i]);
    }
    if (!goal_.is_met(marks.back().state) || marks.back().moves >= limit) return false;
    macros_.resize(same);
    extend(macros_, done);
    marks_.resize(same);
    std::ranges::move(marks, std::back_inserter(marks_));
    return true;
  }

  /// To just after another macro in the same room, where it costs no walking.
  void try_shifting(std::size_t position) {
    if (marks_[position + 1].moves <= marks_[position].moves + 1) return;
    for (std::size_t other = 0; other < macros_.size(); ++other) {
      if (other == position || macros_[other].room != macros_[position].room) continue;
      std::vector<Macro> moved = macros_;
      const auto at = [&](std::size_t i) { return moved.begin() + static_cast<std::ptrdiff_t>(i); };
      other < position ? std::rotate(at(other + 1), at(position), at(position + 1))
                       : std::rotate(at(position), at(position + 1), at(other + 1));
      const std::size_t same = other < position ? other + 1 : position;
      if (adopt(moved, same, length(), moved.size() - std::max(other, position) - 1)) return;
    }
  }

  const RelaxedTask& relaxed_;
  const PlanGoal& goal_;
  Budget& budget_;
  Walker walker_;
  std::vector<Macro> macros_;
  std::vector<Mark> marks_;  ///< One more than the macros.
  std::size_t macros_run_ = 0;
};

}  // namespace

Trace shortened(const RelaxedTask& relaxed, const State& from, const PlanGoal& goal, Trace trace,
                Budget& budget) {
  return Shortener(relaxed, from, goal, budget).run(std::move(trace));
}

}  // namespace clew
