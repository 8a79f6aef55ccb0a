#include "tests/helpers/agreement.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "checker/explain/questions.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "engine/transform/reduced_space.hpp"
#include "reports/reports.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

Condition cause_of(const World& world, const Finding& finding) {
  Condition cause;
  for (const Finding::Fact& fact : finding.facts) {
    const auto variable =
        std::ranges::find(world.variables, fact.variable, &Variable::id) - world.variables.begin();
    cause.push_back({.variable = static_cast<VariableId>(variable)});
    for (const std::string& value : fact.values) {
      cause.back().values.push_back(static_cast<Value>(std::stoul(value)));
    }
  }
  return cause;
}

bool covers_a_safe_state(const Condition& cause, const Oracle& oracle) {
  for (std::size_t i = 0; i < oracle.space.states.size(); ++i) {
    if (!oracle.is_stuck[i] && !oracle.is_ending[i] && holds(cause, oracle.space.states[i])) return true;
  }
  return false;
}

void expect_minimal(const Condition& cause, const Oracle& oracle) {
  for (std::size_t i = 0; i < cause.size(); ++i) {
    Condition fewer = cause;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    EXPECT_TRUE(covers_a_safe_state(fewer, oracle)) << "fact " << i << " is not needed";
  }
}

}  // namespace

std::uint64_t scaled(std::uint64_t count) {
  const char* scale = std::getenv("CLEW_TEST_SCALE");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return static_cast<std::uint64_t>(static_cast<double>(count) * (scale != nullptr ? std::stod(scale) : 1));
}

std::string bytes_of(Report report) {
  report.profile = {};
  return check_json(std::span(&report, 1));
}

void expect_same_findings(const World& world, const Report& report, const Oracle& oracle) {
  std::set<std::pair<std::string, std::string>> fatal;
  std::vector<std::size_t> lengths;
  for (const Finding& finding : report.findings) {
    EXPECT_FALSE(finding.cause.empty());
    if (finding.fatal.empty()) continue;
    lengths.push_back(finding.trace.size());
    if (finding.trace_is_shortest) {
      EXPECT_EQ(finding.trace.size(), oracle.soonest_fatal.at(finding.trace.back()));
    }
    EXPECT_EQ(finding.trace.back(), finding.fatal.front().action);
    EXPECT_TRUE(finding.safe_move);
    EXPECT_FALSE(covers_a_safe_state(cause_of(world, finding), oracle));
    if (report.counts.states) expect_minimal(cause_of(world, finding), oracle);
    for (const Finding::Fatal& move : finding.fatal) {
      for (const std::string& room : move.rooms.empty() ? std::vector<std::string>{""} : move.rooms) {
        EXPECT_TRUE(fatal.emplace(move.action, room).second) << move.action << " is listed twice";
      }
    }
  }
  EXPECT_EQ(fatal, oracle.fatal);
  EXPECT_TRUE(std::ranges::is_sorted(lengths));
  if (!std::ranges::all_of(report.findings, &Finding::trace_is_shortest)) return;
  EXPECT_EQ(lengths.empty() ? 0 : lengths.front(), oracle.shortest_softlock.value_or(0));
}

void expect_same_figures(const Report& report, const Oracle& oracle) {
  EXPECT_EQ(report.verdict, oracle.verdict);
  EXPECT_EQ(report.counts, oracle.counts);
  EXPECT_EQ(report.win_path, oracle.win_path);
  EXPECT_EQ(report.shortest_softlock, oracle.shortest_softlock);
  EXPECT_EQ(report.unreachable_rooms, oracle.unreachable_rooms);
  EXPECT_EQ(report.diagnostics.size(), oracle.unmet_features);
}

Report check_by(const World& world, const Method& method) {
  Workers workers(1);
  const Request request{.audit_whole = !method.passes};
  const Problem problem{world, request, workers};
  std::optional<Reduction> reduction;
  EngineRun run(problem, {});
  const auto solve = [&](const Task& task) {
    return method.symbolic ? solve_symbolically(task, *method.symbolic, run.effort)
                           : solve_explicitly(task, {}, workers, run.budget);
  };
  claim_from_states(run, [&] {
    if (!method.passes) return solve(world);
    return solve_reduced(world, reduction.emplace(reduce(world, *method.passes, run.effort)), run.budget,
                         solve);
  });
  for (std::size_t i = 0; reduction && i < reduction->notes.size(); ++i)
    run.claims.reductions.push_back(reduction->notes[i].pass);
  if (verdict_of(run.claims) != Verdict::inconclusive && !run.claims.stopped_by) {
    run.claims.no_return = points_of_no_return(world, *run.space, run.effort);
    if (run.claims.endings) judge_endings(world, *run.space, *run.claims.endings);
  }
  Report report = decide(request, {}, &world, std::move(run.claims));
  for (const Diagnostic& diagnostic : report.diagnostics)
    EXPECT_NE(diagnostic.severity, Severity::error) << diagnostic.message;
  return report;
}

std::vector<Method> every_reduced_method() {
  std::vector<Method> methods;
  for (unsigned bits = 0; bits < 16; ++bits) {
    methods.push_back({bits >= 8 ? std::optional(SymbolicOptions{}) : std::nullopt,
                       Passes{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}});
  }
  return methods;
}

void expect_same_points_of_no_return(const Report& report, const Oracle& oracle) {
  std::set<std::pair<std::string, std::string>> from;
  std::set<std::pair<std::string, std::string>> lost;
  for (const NoReturn& move : report.no_return.value()) {
    for (const std::string& room : move.from) from.emplace(move.action, room);
    for (const std::string& room : move.rooms_lost) lost.emplace(move.action, room);
  }
  EXPECT_EQ(from, oracle.no_return_from);
  EXPECT_EQ(lost, oracle.no_return_losing);
}

}  // namespace clew::testing
