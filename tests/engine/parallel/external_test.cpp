// The external-memory search against the plain interpreter and the graph, on seeded random models.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "checker/checker.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "reports/maps/map.hpp"
#include "reports/maps/views/request.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/local_job.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

/// One way to run an external-memory search.
struct Rig {
  unsigned threads = 1;
  unsigned ranks = 1;
  std::optional<std::uint64_t> planned_bytes;
  bool undoes_rules = true;

  /// With 1 byte, every page is on disk and no table can grow.
  static Rig of(std::uint64_t seed) {
    const std::array<std::optional<std::uint64_t>, 3> plans{std::nullopt, 1, 600'000};
    return {seed % 7 < 5 ? 1 : static_cast<unsigned>(seed % 7 - 3),
            seed % 11 < 8 ? 1 : static_cast<unsigned>(seed % 11 - 6), plans.at(seed % 3), seed % 4 != 0};
  }

  [[nodiscard]] Report check(const World& world, Request request) const {
    const LocalJob job(ranks);
    Workers workers(threads);
    request.resources.starts_external = true;
    request.resources.planned_bytes = planned_bytes;
    request.resources.undoes_rules = undoes_rules;
    request.resources.network = ranks > 1 ? job.network() : nullptr;
    return check_compiled(world, request, workers);
  }
};

Request thorough_request() {
  return {.engine = EngineChoice::explicit_only,
          .reduce = false,
          .no_return = true,
          .observer = map_drawer({{.view = "progress", .is_optional = true}})};
}

std::string bytes_and_maps_of(const Report& report) {
  std::string bytes = bytes_of(report);
  for (const Map& map : maps_of(report)) bytes += as_json(map);
  return bytes;
}

struct ExternalTally {
  std::set<Verdict> verdicts;
  std::set<std::string> steps;
  std::uint64_t most_states = 0;
};

ExternalTally compare_external(std::uint64_t models, const std::function<World(std::uint64_t)>& make,
                               std::uint64_t rigs = 1) {
  ExternalTally tally;
  Workers one(1);
  for (std::uint64_t seed = 1; seed <= scaled(models) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = make(seed);
    const Oracle oracle(world);
    Request request = thorough_request();
    request.audit_whole = oracle.space.states.size() < 500;
    const std::string by_graph = bytes_and_maps_of(check_compiled(world, request, one));
    for (std::uint64_t rig = seed * rigs; rig < (seed + 1) * rigs; ++rig) {
      SCOPED_TRACE("rig " + std::to_string(rig));
      const Report report = Rig::of(rig).check(world, request);
      expect_same_figures(report, oracle);
      EXPECT_EQ(bytes_and_maps_of(report), by_graph);
      if (report.no_return) expect_same_points_of_no_return(report, oracle);
      for (const std::string& step : report.profile.external.value().steps) tally.steps.insert(step);
    }
    tally.verdicts.insert(oracle.verdict);
    tally.most_states = std::max(tally.most_states, oracle.space.states.size());
  }
  return tally;
}

auto shaped(ModelShape shape) {
  return [shape](std::uint64_t seed) { return random_model(seed, shape); };
}

TEST(External, ModelsThatUseEveryKindOfStep) {
  const ExternalTally tally = compare_external(400, shaped({}));
  EXPECT_EQ(tally.verdicts.size(), 3U);
  EXPECT_TRUE(tally.steps.contains("disk"));
}

TEST(External, ModelsThatCompileWhollyToMasks) {
  EXPECT_EQ(compare_external(400, shaped({.everything = false})).verdicts.size(), 3U);
}

TEST(External, Adventures) {
  EXPECT_TRUE(compare_external(100, random_adventure).verdicts.contains(Verdict::softlock));
}

TEST(External, KeysOfSeveralWords) {
  EXPECT_FALSE(
      compare_external(24, shaped({.variables = 7, .echoes = 30, .everything = false})).verdicts.empty());
  EXPECT_TRUE(compare_external(24, shaped({.variables = 7, .echoes = 220, .everything = false}))
                  .steps.contains("tree"));
  EXPECT_TRUE(compare_external(24, shaped({.variables = 5, .echoes = 150})).steps.contains("tree"));
}

TEST(External, WorldsLargeEnoughToShareAndToGrowAndWipeTheTables) {
  EXPECT_GT(
      compare_external(12, shaped({.variables = 12, .actions = 44, .everything = false}), 3).most_states,
      8000U);
  EXPECT_GT(compare_external(12, shaped({.variables = 11, .actions = 36}), 2).most_states, 4000U);
}

TEST(External, EitherEndingWillDo) {
  Workers one(1);
  for (std::uint64_t seed = 1; seed <= scaled(150); ++seed) {
    const World world = random_model(seed, {});
    Request request = thorough_request();
    request.requirement = Requirement::ending;
    ASSERT_EQ(bytes_and_maps_of(Rig::of(seed).check(world, request)),
              bytes_and_maps_of(check_compiled(world, request, one)))
        << seed;
  }
}

TEST(External, AFullDiskGivesNoVerdictOnAnyNumberOfRanks) {
  int stopped = 0;
  for (std::uint64_t seed = 1; seed <= scaled(40); ++seed) {
    const World world = random_model(seed, {.variables = 9, .actions = 24});
    const Oracle oracle(world);
    Request request = thorough_request();
    request.resources.disk_bytes = 64U << seed % 10;
    const Report report =
        Rig{.ranks = static_cast<unsigned>(1 + seed % 3), .planned_bytes = 1}.check(world, request);
    EXPECT_FALSE(has_errors(report.diagnostics)) << seed;
    if (report.verdict != Verdict::inconclusive) {
      EXPECT_EQ(report.verdict, oracle.verdict) << seed;
      continue;
    }
    EXPECT_EQ(report.stopped_by, "disk") << seed;
    ++stopped;
  }
  EXPECT_GT(stopped, 0);
}

void expect_nothing_false(const Report& report, const Oracle& oracle) {
  EXPECT_FALSE(has_errors(report.diagnostics));
  EXPECT_TRUE(report.verdict == Verdict::inconclusive || report.verdict == oracle.verdict);
  EXPECT_EQ(report.counts.states.value_or(*oracle.counts.states), oracle.counts.states);
  EXPECT_EQ(report.counts.stuck_states.value_or(*oracle.counts.stuck_states), oracle.counts.stuck_states);
  EXPECT_TRUE(!report.shortest_softlock || report.shortest_softlock == oracle.shortest_softlock);
  EXPECT_TRUE(report.findings.empty() || oracle.verdict != Verdict::proved);
}

TEST(External, ASearchThatIsStoppedAgainAndAgainResumesInAnyRig) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("clew-external-test-" + std::to_string(getpid()));
  Workers one(1);
  std::uint64_t restored = 0;
  for (std::uint64_t seed = 1; seed <= scaled(24) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_model(
        seed,
        {.variables = 10, .actions = 30, .echoes = seed % 4 == 0 ? 150U : 0U, .everything = seed % 2 == 1});
    const Oracle oracle(world);
    Request request{.engine = EngineChoice::explicit_only, .reduce = false};
    const std::string alone = bytes_of(check_compiled(world, request, one));
    request.limits.seconds = 1e-3;
    for (std::uint64_t run = 0;; ++run, *request.limits.seconds *= 2) {
      Checkpoint checkpoint(folder.string(), seed % 3 == 0 ? 0 : 100);
      checkpoint.open(world, "world");
      request.resources.checkpoint = &checkpoint;
      // The graph saves too, and what it saved is resumed as an external-memory search.
      const Report report = run == 0 && seed % 2 == 0 ? check_compiled(world, request, one)
                                                      : Rig::of(5 * seed + run).check(world, request);
      expect_nothing_false(report, oracle);
      restored += report.profile.external.value_or(ExternalCost{}).states_restored;
      if (report.stopped_by) continue;
      EXPECT_EQ(bytes_of(report), alone);
      checkpoint.discard();
      break;
    }
  }
  std::filesystem::remove_all(folder);
  EXPECT_GT(restored, 0U);
}

}  // namespace
}  // namespace clew::testing
