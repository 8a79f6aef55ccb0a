// The engine against the plain interpreter, on seeded random models. CLEW_TEST_SCALE multiplies how many.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "checker/checker.hpp"
#include "reports/json.hpp"
#include "tests/helpers/oracle.hpp"
#include "tests/helpers/random_model.hpp"
#include "worlds/interpreter.hpp"
#include "worlds/value_sets.hpp"

namespace clew::testing {
namespace {

std::uint64_t scaled(std::uint64_t count) {
  const char* scale = std::getenv("CLEW_TEST_SCALE");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return static_cast<std::uint64_t>(static_cast<double>(count) * (scale != nullptr ? std::stod(scale) : 1));
}

std::string bytes_of(Report report) {
  report.profile = {};
  return check_json(std::span(&report, 1));
}

Condition cause_of(const Model& model, const Finding& finding) {
  Condition cause;
  for (const Finding::Fact& fact : finding.facts) {
    const auto variable =
        std::ranges::find(model.variables, fact.variable, &Variable::id) - model.variables.begin();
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

void expect_true_and_minimal(const Condition& cause, const Oracle& oracle) {
  EXPECT_FALSE(covers_a_safe_state(cause, oracle));
  for (std::size_t i = 0; i < cause.size(); ++i) {
    Condition fewer = cause;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    EXPECT_TRUE(covers_a_safe_state(fewer, oracle)) << "fact " << i << " is not needed";
  }
}

void expect_same_findings(const Model& model, const Report& report, const Oracle& oracle) {
  std::set<std::pair<std::string, std::string>> fatal;
  std::vector<std::size_t> lengths;
  for (const Finding& finding : report.findings) {
    EXPECT_FALSE(finding.cause.empty());
    if (finding.fatal.empty()) continue;
    lengths.push_back(finding.trace.size());
    EXPECT_EQ(finding.trace.back(), finding.fatal.front().action);
    EXPECT_TRUE(finding.safe_move);
    expect_true_and_minimal(cause_of(model, finding), oracle);
    for (const Finding::Fatal& move : finding.fatal) {
      for (const std::string& room : move.rooms.empty() ? std::vector<std::string>{""} : move.rooms) {
        EXPECT_TRUE(fatal.emplace(move.action, room).second) << move.action << " is listed twice";
      }
    }
  }
  EXPECT_EQ(fatal, oracle.fatal);
  EXPECT_TRUE(std::ranges::is_sorted(lengths));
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

struct Tally {
  std::map<Verdict, int> verdicts;
  std::uint64_t most_states = 0;
};

Tally compare(std::uint64_t models, ModelShape shape, std::initializer_list<unsigned> thread_counts) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= scaled(models) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_model(seed, shape);
    const Oracle oracle(model);
    ++tally.verdicts[oracle.verdict];
    tally.most_states = std::max(tally.most_states, *oracle.counts.states);
    std::set<std::string> outputs;
    for (const unsigned threads : thread_counts) {
      Workers workers(threads);
      const Report report = check_model(model, {.audit_whole = true}, workers);
      expect_same_figures(report, oracle);
      if (outputs.empty()) expect_same_findings(model, report, oracle);
      outputs.insert(bytes_of(report));
    }
    EXPECT_EQ(outputs.size(), 1U) << "the report depends on the thread count";
  }
  return tally;
}

void expect_every_verdict(const Tally& tally) { EXPECT_EQ(tally.verdicts.size(), 3U); }

TEST(Agreement, ModelsThatUseEveryKindOfStep) { expect_every_verdict(compare(3000, {}, {1})); }

TEST(Agreement, ModelsThatCompileWhollyToMasks) {
  expect_every_verdict(compare(3000, {.everything = false}, {1}));
}

TEST(Agreement, KeysOfSeveralWords) {
  for (const unsigned echoes : {40U, 100U, 220U, 400U}) {
    compare(40, {.variables = 5, .echoes = echoes, .everything = false}, {1});
  }
  compare(40, {.variables = 5, .echoes = 100}, {1});
}

TEST(Agreement, MoreActionsThanOnePanelHolds) {
  compare(60, {.variables = 6, .actions = 400, .everything = false}, {1, 2});
}

TEST(Agreement, WorldsLargeEnoughToShareAmongThreadsAndToGrowTheTable) {
  EXPECT_GT(compare(24, {.variables = 12, .actions = 44, .everything = false}, {1, 2, 8}).most_states, 8000U);
  EXPECT_GT(compare(24, {.variables = 11, .actions = 36}, {1, 3}).most_states, 4000U);
}

// The room could take twelve bits, but each cell holds one state of its 4,096.
TEST(Agreement, AWorldWhoseCellsTurnOutTooSparseIsStartedAgain) {
  Model model = random_model(1, {.variables = 1, .actions = 0});
  model.variables.front().role = Role::room;
  model.domains.front().resize(4096);
  model.domains.add(Domain(40'000));
  const VariableId clock = model.variables.add({"clock", "clock", Role::counter, DomainId{1}});
  model.start = {0, 0};
  model.features.clear();
  model.endings = {{"win", true, {{clock, {39'999}}}}};
  const Step tick{.kind = Step::Kind::add, .variable = clock, .amount = 1};
  const Step walk{.kind = Step::Kind::add, .variable = VariableId{0}, .amount = 1};
  model.actions.add({.label = "wait", .cases = {{.outcomes = {{{tick, walk}}}}}});
  Workers workers(2);

  const Report report = check_model(model, {.profile = true}, workers);
  EXPECT_EQ(report.counts, (Counts{40'000, 39'999, 1, 0, 0, 0}));
  EXPECT_LT(report.profile.detail.value().search.cell_bits, 12U);
}

// The key layout and every "can never" rest on this.
TEST(Agreement, PossibleValuesMissNothing) {
  for (std::uint64_t seed = 1; seed <= scaled(2000); ++seed) {
    const Model model = random_model(seed, {.actions = 8});
    const ValueSets possible = possible_values(model, sets_of(model, model.start));
    const PlainSpace space = plain_search(model, model.start, 100'000).value();
    for (const State& state : space.states) {
      for (const VariableId variable : model.variables.ids()) {
        ASSERT_TRUE(possible[variable][state[variable]]) << seed;
      }
    }
  }
}

TEST(Limits, ARunCutShortAnywhereClaimsNothingFalse) {
  int cut_short = 0;
  for (std::uint64_t seed = 1; seed <= scaled(60); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_model(seed, {.variables = 10, .actions = 24});
    const Oracle oracle(model);
    Workers workers(2);
    for (const double seconds : {1e-9, 1e-4, 3e-4, 1e-3, 3e-3}) {
      const Report report = check_model(model, {.limits = {.seconds = seconds}}, workers);
      EXPECT_FALSE(has_errors(report.diagnostics));
      if (report.verdict == Verdict::inconclusive) {
        ++cut_short;
        EXPECT_EQ(report.stopped_by, "time");
      } else {
        EXPECT_EQ(report.verdict, oracle.verdict);
      }
      EXPECT_EQ(report.counts.states.value_or(*oracle.counts.states), oracle.counts.states);
      EXPECT_EQ(report.counts.stuck_states.value_or(*oracle.counts.stuck_states), oracle.counts.stuck_states);
      EXPECT_TRUE(!report.shortest_softlock || report.shortest_softlock == oracle.shortest_softlock);
      EXPECT_TRUE(!report.win_path || report.win_path->size() == oracle.win_path.value().size());
      EXPECT_TRUE(report.findings.empty() || oracle.verdict != Verdict::proved);
    }
  }
  EXPECT_GT(cut_short, 0);
}

}  // namespace
}  // namespace clew::testing
