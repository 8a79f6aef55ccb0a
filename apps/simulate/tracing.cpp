#include "apps/simulate/sampling.hpp"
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
