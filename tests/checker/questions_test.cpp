#include <gtest/gtest.h>

#include <algorithm>

#include "checker/checker.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/random_adventure.hpp"
#include "tests/helpers/tales.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

using Ids = std::vector<std::string>;

/// Whether a win can be reached by the edges that `allows` lets through.
template <class Allows>
bool can_win_by(const World& world, PlainSpace space, const Allows& allows) {
  std::erase_if(space.edges, [&](const PlainSpace::Edge& edge) { return !allows(edge); });
  std::vector<bool> won;
  for (const State& state : space.states)
    won.push_back(ending_of(world, state) != nullptr && ending_of(world, state)->won);
  return space.reaching(won).front();
}

TEST(Needs, RoomsAreThoseThatNoWinAvoids) {
  Workers workers(1);
  int winnable = 0;
  for (std::uint64_t seed = 1; seed <= scaled(600) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = random_adventure(seed);
    const Oracle oracle(world);
    const EngineChoice engine = seed % 2 == 0 ? EngineChoice::symbolic_only : EngineChoice::explicit_only;
    const Report report = check_compiled(world, {.engine = engine, .needs = true}, workers);
    ASSERT_EQ(report.needs.has_value(), oracle.win_path.has_value());
    if (!report.needs) continue;
    ++winnable;
    Ids rooms{"0"};
    for (Value room = 1; room < world.domain(VariableId{0}).size(); ++room) {
      const auto avoids = [&](const PlainSpace::Edge& edge) {
        return oracle.space.states[edge.to].front() != room;
      };
      if (!can_win_by(world, oracle.space, avoids)) rooms.push_back(std::to_string(room));
    }
    EXPECT_EQ(report.needs->rooms, rooms);
  }
  EXPECT_GT(winnable, scaled(100));
}

constexpr const char* kTwoKeys = R"(
  rooms: { a: { exits: { in: { to: 'b', if: { has: 'lamp', flag: 'open' } }, out: { to: 'shed' } } },
           b: { onEnter: { do: [{ win: true }] } }, shed: { exits: { in: { to: 'a' } } } },
  things: { lamp: { at: 'inv' }, door: { at: 'a' }, hat: { at: 'inv' },
            key: { at: 'a', verbs: { take: { do: [{ take: 'key' }] } }, useOn: { door: { do: [{ flag: 'open' }] } } },
            axe: { at: 'shed', verbs: { take: { do: [{ take: 'axe' }] } }, useOn: { door: { do: [{ flag: 'open' }] } } } })";

TEST(Needs, AThingWithAStandInIsNotNeededButOneThatAGuardAsksForIs) {
  for (const EngineChoice engine : {EngineChoice::explicit_only, EngineChoice::symbolic_only}) {
    const WinNeeds needs = check_tale(kTwoKeys, {.engine = engine, .needs = true}).needs.value();
    EXPECT_EQ(needs.things, (Ids{"lamp", "door"}));
    EXPECT_EQ(needs.rooms, (Ids{"a", "b"}));
  }
}

TEST(Needs, AThingThatIsLostOnTheWayIsNotNeeded) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { in: { to: 'b' } } }, b: { onEnter: { do: [{ gone: 'candle' }, { win: true }] } } },
    things: { candle: { at: 'a' } })",
                                   {.needs = true});
  EXPECT_EQ(report.needs.value().things, Ids{});
}

TEST(Needs, AThingThatOnlyUndoesHarmIsNeeded) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { in: { to: 'b', if: { flag: 'open', noflag: 'dark' } } } }, b: { onEnter: { do: [{ win: true }] } } },
    things: { lamp: { at: 'a', verbs: { light: { do: [{ unflag: 'dark' }] } } },
              lever: { at: 'a', verbs: { pull: { do: [{ flag: 'open' }, { flag: 'dark' }] } } } })",
                                   {.needs = true});
  EXPECT_EQ(report.needs.value().things, (Ids{"lamp", "lever"}));
}

TEST(Goals, TermsMustAllHoldAndTheWorldsOwnWinBecomesALoss) {
  for (const EngineChoice engine : {EngineChoice::explicit_only, EngineChoice::symbolic_only}) {
    const Report report = check_tale(kTwoKeys, {.win = {"has:axe, at:a,lacks:key"}, .engine = engine});
    EXPECT_EQ(report.win_path, (Ids{"go out", "take axe", "go in"}));
    EXPECT_EQ(report.verdict, Verdict::softlock);
    EXPECT_GT(report.counts.loss_states, 0U);
    EXPECT_EQ(report.findings.at(0).trace, Ids{"take key"});
  }
}

TEST(Goals, AnyOfSeveralWinsAndALossEndsTheGame) {
  EXPECT_EQ(check_tale(kTwoKeys, {.win = {"flag:open", "thingAt:axe:inv"}}).win_path->size(), 2U);
  EXPECT_EQ(check_tale(kTwoKeys, {.lose = {"has:key"}}).win_path->size(), 5U);
  EXPECT_EQ(check_tale(kTwoKeys, {.lose = {"flag:open"}}).verdict, Verdict::unwinnable);
  EXPECT_EQ(check_tale(kTwoKeys, {.win = {"win", "has:axe,noflag:open"}}).counts.loss_states, 0U);
}

TEST(Goals, EveryBadTermIsReportedWithAHint) {
  Workers workers(1);
  const Report report = check_world({.world = "tale.js",
                                     .texts = {{"tale.js", tale(kTwoKeys)}},
                                     .win = {"has:lmap,at:nowhere", "flg:open"},
                                     .lose = {""}},
                                    workers);
  EXPECT_EQ(report.verdict, Verdict::invalid);
  ASSERT_EQ(report.diagnostics.size(), 4U);
  EXPECT_EQ(report.diagnostics[0].hint, "did you mean 'lamp'?");
  EXPECT_EQ(report.diagnostics[2].hint, "did you mean 'flag'?");
}

}  // namespace
}  // namespace clew::testing
