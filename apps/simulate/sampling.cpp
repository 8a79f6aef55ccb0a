#include "apps/simulate/sampling.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "engine/random/random_walker.hpp"
#include "reports/simulation/writers.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::simulation {
namespace {

/// `record` says which run it is.
void log_run(const Subject& subject, TraceRecord record, Budget& budget, std::string& lines) {
  const World& world = subject.world;
  const auto write = [&](TraceRecord line, const State& state) {
    if (const auto room = subject.room) line.room = world.domain(*room)[state[*room]].id;
    lines += to_json_line(line);
    if (lines.size() > kMostLogBytes || budget.exhausted()) throw OutOfBudget{};
  };
  const auto on_move = [&](ActionId id, const Outcome& outcome, const State& before, const State& after) {
    const Action& action = world.actions[id];
    ++record.moves;
    record.rounds += action.starts_round ? 1 : 0;
    TraceRecord move = record;
    move.action = action.label;
    if (const std::vector<Outcome>& outcomes = case_taken(action, before)->outcomes; outcomes.size() > 1)
      move.outcome = static_cast<std::size_t>(&outcome - outcomes.data());
    for (const VariableId variable : world.variables.ids()) {
      if (before[variable] != after[variable])
        move.changes.emplace_back(world.variables[variable].id, world.domain(variable)[after[variable]].id);
    }
    write(std::move(move), before);
  };
  const Walk walk = walk_plainly(subject.rules, subject.seed, record.run, on_move);
  record.result = result_of(walk);
  if (walk.ending) record.ending = world.endings[*walk.ending].id;
  if (walk.finding && *walk.finding < subject.findings) record.finding = *walk.finding + 1;
  write(record, walk.last);
}

}  // namespace

std::vector<Tally> take_sample(const std::vector<Subject>& subjects, std::uint64_t runs, Workers& workers,
                               Budget& budget) {
  // A block is never left half done, since the runs that end first are not a fair sample. So it is sized by
  // the clock: long enough to cost nothing, and short enough for Ctrl-C.
  static constexpr double kBlockSeconds = 0.01;
  static constexpr std::uint64_t kFewestRunsInABlock = 8;
  static constexpr std::uint64_t kMostRunsInABlock = 1 << 15;

  std::deque<RandomWalker> walkers;
  for (const Subject& subject : subjects) walkers.emplace_back(subject.rules);
  std::atomic<std::uint64_t> next_run = 0;  // Publishes nothing.
  std::vector<std::vector<Tally>> parts(workers.count());
  workers.run([&](unsigned worker) {
    std::vector<Tally> tallies(subjects.begin(), subjects.end());
    std::vector<Partner> partners;
    for (std::uint64_t size = kFewestRunsInABlock; !budget.exhausted();) {
      const std::uint64_t first = next_run.fetch_add(size, std::memory_order_relaxed);
      if (first >= runs) break;
      budget.count_states(first);
      const double began = budget.seconds();
      partners.resize(std::min(size, runs - first));
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        Tally& tally = tallies[i];
        walkers[i].walk(subjects[i].seed, first, partners.size(), [&](std::uint64_t run, const Walk& walk) {
          tally.add(walk);
          if (i == 0) partners[run - first] = {result_of(walk), walk.moves, walk.rounds};
          if (i > 0) tally.compare(walk, partners[run - first]);
        });
      }
      const bool was_quick = budget.seconds() - began < kBlockSeconds;
      size = std::clamp(was_quick ? size * 2 : size / 2, kFewestRunsInABlock, kMostRunsInABlock);
    }
    parts[worker] = std::move(tallies);
  });
  for (std::size_t worker = 1; worker < parts.size(); ++worker) add_each(parts.front(), parts[worker]);
  return std::move(parts.front());
}

RunLog log_runs(const std::vector<Subject>& subjects, const std::vector<std::string>& values,
                std::uint64_t runs, Budget& budget) {
  RunLog log;
  std::size_t whole = 0;
  try {
    for (; log.runs < runs; ++log.runs) {
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        TraceRecord record{.run = log.runs};
        if (!values.empty()) record.value = values[i];
        log_run(subjects[i], record, budget, log.lines);
      }
      whole = log.lines.size();
    }
  } catch (const OutOfBudget&) {
    log.is_full = log.lines.size() > kMostLogBytes;
    log.lines.resize(whole);
  }
  return log;
}

}  // namespace clew::simulation
