#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "checker/problem.hpp"
#include "engine/effort.hpp"
#include "engine/state_space.hpp"

namespace clew {

struct Reduction;

/// One engine's work on a problem, in phases. Each adds what it learns, so a limit loses nothing known.
class EngineRun {
 public:
  /// `may_go_on` is as for Effort.
  EngineRun(const Problem& posed, Limits limits, std::function<bool(const Effort&)> may_go_on = {})
      : problem(posed), budget(std::move(limits)), effort(budget, std::move(may_go_on)) {
    claims.reductions = problem.passes;
  }

  /// Runs and times `work`, guarded. Returns whether it finished; if not, the claims say why.
  bool phase(const char* name, const std::function<void()>& work);
  /// A std::logic_error in `work` becomes the flaw of the claims. Once they have one, no more work is done.
  void guard(const std::function<void()>& work);
  /// Notes that something was left undone, and the limit that is to blame.
  void fall_short();
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// Frees the states. If a profile is asked for, their census is taken first.
  void release();

  /// Claims a win, and gives its ending. Throws std::logic_error if it is none.
  const Ending& claim_win(const Trace& trace, bool is_shortest);
  void claim_no_win(Proof proof);

  const Problem& problem;
  Budget budget;
  Effort effort;
  Claims claims;
  std::shared_ptr<const Reduction> reduction;  ///< Kept for as long as `space` refers to it.
  std::unique_ptr<StateSpace> space;           ///< Null if the engine gave none, or after release().
  std::optional<Census> census;

 private:
  bool is_whole_ = true;
};

}  // namespace clew
