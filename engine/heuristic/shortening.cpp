#include "engine/heuristic/shortening.hpp"

#include <algorithm>

namespace clew {
namespace {

constexpr std::size_t kMostErrandsRun = 400'000;
constexpr std::size_t kFurthestShift = 12;

/// A move that is not a plain walk, and where it is made.
struct Errand {
  Value room = 0;
  const Circuit::Rule* rule = nullptr;  ///< Null if it is only to be there.
};

class Shortener {
 public:
  Shortener(const Circuit& circuit, const State& from, const Aim& aim, Budget& budget)
      : circuit_(circuit), aim_(aim), budget_(budget), walker_(circuit), marks_{{from, 0}} {}

  Trace run(Trace trace) && {
    const auto first = errands_of(trace);
    if (!first || !adopt(*first, 0, trace.size() + 1)) return trace;
    for (std::size_t before = SIZE_MAX; std::exchange(before, length()) > length();) {
      for (std::size_t i = errands_.size(); i-- > 0;) {
        if (i < errands_.size()) try_without(i);
      }
      for (std::size_t i = 0; i < errands_.size(); ++i) try_shifting(i);
    }
    trace.clear();
    for (std::size_t i = 0; i < errands_.size(); ++i) (void)perform(errands_[i], marks_[i], &trace);
    return trace;
  }

 private:
  /// How things stand before an errand.
  struct Mark {
    State state;
    std::size_t moves = 0;
  };

  [[nodiscard]] std::size_t length() const { return marks_.back().moves; }
  [[nodiscard]] Value room_of(const State& state) const { return circuit_.room ? state[*circuit_.room] : 0; }

  [[nodiscard]] std::optional<std::vector<Errand>> errands_of(const Trace& trace) const {
    std::vector<Errand> errands;
    State state = marks_.front().state;
    for (const Choice& choice : trace) {
      State next = replay(circuit_.task, state, {choice});
      const auto rules = circuit_.rules_of(choice.action);
      const auto rule = std::ranges::find_if(
          rules, [&](const Circuit::Rule& one) { return walker_.take(one, state) == next; });
      if (rule == rules.end()) return std::nullopt;
      if (!rule->is_walk(Nerve::cautious)) errands.push_back({room_of(state), &*rule});
      state = std::move(next);
    }
    errands.push_back({room_of(state)});
    return errands;
  }

  std::optional<Mark> perform(const Errand& errand, const Mark& from, Trace* trace = nullptr) {
    ++errands_run_;
    walker_.set_out(from.state, Nerve::cautious);
    if (!walker_.reaches(errand.room)) return std::nullopt;
    const State& there = walker_.state_in(errand.room);
    auto next = errand.rule == nullptr ? there : walker_.take(*errand.rule, there);
    if (!next) return std::nullopt;
    if (trace != nullptr) walker_.append_way(errand.room, *trace);
    if (trace != nullptr && errand.rule != nullptr)
      trace->push_back(choice_between(circuit_.task, errand.rule->action, there, *next));
    return Mark{std::move(*next),
                from.moves + walker_.moves_to(errand.room) + (errand.rule == nullptr ? 0 : 1)};
  }

  /// Takes `errands`, less those that no longer apply, if they meet the aim in fewer than `limit` moves. The
  /// first `same` are as before.
  bool adopt(const std::vector<Errand>& errands, std::size_t same, std::size_t limit, std::size_t tail = 0) {
    if (errands_run_ > kMostErrandsRun) return false;
    budget_.require();
    std::vector<Errand> done;
    std::vector<Mark> marks{marks_[same]};
    std::size_t skipped = 0;
    for (std::size_t i = same; i < errands.size() && !aim_.is_met(marks.back().state); ++i) {
      // Where it has joined the old route again, the rest is known.
      if (const std::size_t left = errands.size() - i; left <= tail) {
        const Mark& old = marks_[marks_.size() - 1 - left];
        if (marks.back().state == old.state && marks.back().moves >= old.moves) return false;
      }
      auto mark = perform(errands[i], marks.back());
      if (!mark && ++skipped > kFurthestShift) return false;
      if (!mark) continue;
      marks.push_back(std::move(*mark));
      done.push_back(errands[i]);
    }
    if (!aim_.is_met(marks.back().state) || marks.back().moves >= limit) return false;
    errands_.resize(same);
    errands_.insert(errands_.end(), done.begin(), done.end());
    marks_.resize(same);
    std::ranges::move(marks, std::back_inserter(marks_));
    return true;
  }

  void try_without(std::size_t position) {
    std::vector<Errand> fewer = errands_;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(position));
    (void)adopt(fewer, position, length(), fewer.size() - position);
  }

  /// To just after another errand in the same room, where it costs no walking.
  void try_shifting(std::size_t position) {
    if (marks_[position + 1].moves <= marks_[position].moves + 1) return;
    for (std::size_t other = 0; other < errands_.size(); ++other) {
      if (other == position || errands_[other].room != errands_[position].room) continue;
      std::vector<Errand> moved = errands_;
      const auto at = [&](std::size_t i) { return moved.begin() + static_cast<std::ptrdiff_t>(i); };
      other < position ? std::rotate(at(other + 1), at(position), at(position + 1))
                       : std::rotate(at(position), at(position + 1), at(other + 1));
      const std::size_t same = other < position ? other + 1 : position;
      if (adopt(moved, same, length(), moved.size() - std::max(other, position) - 1)) return;
    }
  }

  const Circuit& circuit_;
  const Aim& aim_;
  Budget& budget_;
  Walker walker_;
  std::vector<Errand> errands_;
  std::vector<Mark> marks_;  ///< One more than the errands.
  std::size_t errands_run_ = 0;
};

}  // namespace

Trace shortened(const Circuit& circuit, const State& from, const Aim& aim, Trace trace, Budget& budget) {
  return Shortener(circuit, from, aim, budget).run(std::move(trace));
}

}  // namespace clew
