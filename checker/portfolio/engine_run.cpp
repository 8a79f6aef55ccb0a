#include "checker/portfolio/engine_run.hpp"

#include <stdexcept>

namespace clew {

bool EngineRun::phase(const char* name, const std::function<void()>& work) {
  const auto save_if_stopped = [&] {
    if (space && budget.reason() != Stop::none) space->save();
  };
  const double began = budget.seconds();
  budget.enter(name);
  bool finished = false;
  guard([&] {
    finished = budget.attempt([&] {
      // Before the grace is spent: whoever sent a signal may not wait that long.
      save_if_stopped();
      work();
    });
    save_if_stopped();
  });
  claims.profile.phases.push_back(
      {name, began, budget.seconds() - began, problem.request.profile ? budget.take_peak_bytes() : 0});
  if (!finished || !is_whole_) fall_short();
  return finished;
}

void EngineRun::guard(const std::function<void()>& work) {
  try {
    if (!claims.flaw) work();
  } catch (const std::logic_error& flaw) {
    claims.flaw = flaw.what();
  }
}

void EngineRun::fall_short() {
  is_whole_ = false;
  if (budget.reason() != Stop::none) claims.stopped_by = name_of(budget.reason());
}

void EngineRun::release() {
  if (space && problem.request.profile) census = space->cost(true).census;
  space.reset();
}

const Ending& EngineRun::claim_win(const Trace& trace, bool is_shortest) {
  const Ending* ending = ending_of(problem.world, replay(problem.world, problem.world.start, trace));
  if (ending == nullptr || !ending->won) throw std::logic_error("a winning trace does not win");
  claims.set_win(problem.world, trace, is_shortest);
  return *ending;
}

void EngineRun::claim_no_win(Proof proof) {
  claims.no_win = proof;
  if (problem.requirement() == Requirement::win && ending_of(problem.world, problem.world.start) == nullptr)
    claims.shortest_softlock = 0;
}

}  // namespace clew
