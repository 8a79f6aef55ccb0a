#include <gmock/gmock.h>

#include "checker/checker.hpp"
#include "tests/helpers/tales.hpp"

namespace clew::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> fatal_actions(const Finding& finding) {
  std::vector<std::string> actions;
  for (const Finding::Fatal& move : finding.fatal) actions.push_back(move.action);
  return actions;
}

std::vector<std::string> warnings(const Report& report, bool follows) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.follows == follows) messages.push_back(diagnostic.message);
  }
  return messages;
}

TEST(Softlock, BlamesTheJumpThatLeavesTheKeyBehind) {
  const Report report = check_tale(R"(
    rooms: { a: { name: 'the hall', exits: { jump: { to: 'b' } } }, b: { name: 'the pit' } },
    things: {
      key: { name: 'the key', at: 'a', verbs: { take: { do: [{ take: 'key' }] } },
             useOn: { door: { do: [{ win: true }] } } },
      door: { at: 'b' } })");

  ASSERT_EQ(report.findings.size(), 1U);
  const Finding& finding = report.findings[0];
  EXPECT_THAT(finding.trace, ElementsAre("go jump"));
  EXPECT_EQ(finding.fatal[0].location.line, 2U);
  EXPECT_EQ(finding.cause, "the key is in the hall, and you are in the pit");
  EXPECT_EQ(finding.safe_move, "take key");
  EXPECT_EQ(finding.safe_distance, 3U);
  ASSERT_EQ(finding.why.size(), 1U);
  EXPECT_EQ(finding.why[0].text, "'use key on door' needs that you have the key, which can no longer be so");
  EXPECT_EQ(finding.why[0].location.line, 5U);
}

// In the states that are reached, 'sooty' alone would mark the stuck ones. It is not why they are stuck.
TEST(Softlock, DoesNotBlameAFlagThatIsSetByCoincidence) {
  const Report report = check_tale(R"(
    rooms: { a: {} },
    things: { map: { at: 'inv', verbs: {
      burn: { do: [{ flag: 'sooty' }, { gone: 'map' }] },
      sniff: { if: { noflag: 'sooty' }, say: 'Paper.' },
      read: { do: [{ win: true }] } } } })");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].cause, "map is out of play");
}

TEST(Softlock, TwoMistakesAreTwoFindingsEvenWhereTheyOverlap) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { on: { to: 'b' } } }, b: { exits: { back: { to: 'a' }, down: { to: 'c' } } }, c: {} },
    things: {
      key: { at: 'a', verbs: { take: { do: [{ take: 'key' }] }, melt: { do: [{ gone: 'key' }] } },
             useOn: { door: { do: [{ win: true }] } } },
      door: { at: 'c' } })");

  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_THAT(fatal_actions(report.findings[0]), ElementsAre("melt key"));
  EXPECT_THAT(report.findings[0].fatal[0].rooms, ElementsAre("a", "b", "c"));
  EXPECT_THAT(fatal_actions(report.findings[1]), ElementsAre("go down"));
}

TEST(Softlock, AThingLeftInAnyOfSeveralRoomsIsOneCause) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { on: { to: 'b' } } }, b: { exits: { back: { to: 'a' }, down: { to: 'c' } } }, c: {} },
    things: {
      key: { at: 'inv', verbs: { take: { do: [{ take: 'key' }] }, drop: { do: [{ drop: 'key' }] } },
             useOn: { door: { do: [{ win: true }] } } },
      door: { at: 'c' } })");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].fatal[0].causes, ElementsAre("key is in a or b, and you are in c"));
}

TEST(Softlock, TwoWaysIntoOneDeadEndAreOneFinding) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { left: { to: 'b' }, right: { to: 'c' }, out: { to: 'd' } } },
             b: { exits: { over: { to: 'c' } } }, c: { exits: { over: { to: 'b' } } },
             d: { onEnter: { do: [{ win: true }] } } })");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(fatal_actions(report.findings[0]), ElementsAre("go left", "go right"));
}

TEST(Softlock, TwoSeparateDeadEndsAreTwoFindings) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { left: { to: 'b' }, right: { to: 'c' }, out: { to: 'd' } } },
             b: {}, c: {}, d: { onEnter: { do: [{ win: true }] } } })");

  EXPECT_EQ(report.findings.size(), 2U);
}

TEST(Softlock, TwoThingsLostDownOneWellAreTwoFindings) {
  const Report report = check_tale(R"(
    rooms: { a: {} },
    things: { key: { at: 'inv', useOn: { well: { do: [{ gone: 'key' }, { flag: 'splash' }] } } },
              gem: { at: 'inv', useOn: { well: { do: [{ gone: 'gem' }, { flag: 'splash' }] } } },
              well: { at: 'a', verbs: { wish: { if: { has: ['key', 'gem'] }, do: [{ win: true }] } } } })");

  EXPECT_EQ(report.findings.size(), 2U);
}

TEST(Softlock, ThousandsOfWaysIntoOnePitAreOneFinding) {
  constexpr int kRooms = 5000;
  std::string rooms = "pit: {}, a: { exits: { on: { to: 'r0' } } }, ";
  for (int i = 0; i < kRooms; ++i) {
    rooms += "r" + std::to_string(i) + ": { exits: { down: { to: 'pit' }, on: { to: 'r" +
             std::to_string(i + 1) + "' } } }, ";
  }
  const Report report = check_tale("rooms: { " + rooms + "r" + std::to_string(kRooms) +
                                   ": { onEnter: { do: [{ win: true }] } } }");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].fatal.size(), std::size_t{kRooms});
}

TEST(Unwinnable, BlamesTheOnEnterAndNotTheExitThatLeadsToIt) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { on: { to: 'b' } } }, b: { onEnter: { if: { has: 'key' }, do: [{ win: true }] } } },
    things: { key: { at: 'a' } })");

  EXPECT_THAT(report.findings.at(0).cause,
              HasSubstr("the onEnter of 'b' (on 'go on' from a) can never happen"));
}

TEST(Unwinnable, NamesTheOnEnterThatGotoSkips) {
  const Report report = check_tale(R"(
    rooms: { a: {}, sky: { onEnter: { do: [{ win: true }] } } },
    things: { kite: { at: 'a', verbs: { fly: { do: [{ goto: 'sky' }] } } } })");

  EXPECT_THAT(report.findings.at(0).cause,
              HasSubstr("the onEnter of 'sky' would bring it about that 'won' is set, but it never fires"));
}

TEST(Unwinnable, AVerbThatNeedsItsOwnResultIsACircleOfOne) {
  const Report report = check_tale(R"(
    rooms: { a: {} },
    things: { lamp: { at: 'a', verbs: { light: { if: { flag: 'lit' }, do: [{ flag: 'lit' }] },
                                        rub: { if: { flag: 'lit' }, do: [{ win: true }] } } } })");

  EXPECT_THAT(report.findings.at(0).circle, ElementsAre("light lamp"));
}

TEST(Softlock, NamesTheOnEnterThatDoesTheHarm) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { in: { to: 'b' }, out: { to: 'c', if: { noflag: 'alarm' } } } },
             b: { exits: { back: { to: 'a' } },
                  onEnter: { do: [{ flag: 'alarm' }] } },
             c: { onEnter: { do: [{ win: true }] } } })");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].fatal[0].location.line, 2U);
  EXPECT_EQ(report.findings[0].why.at(0).location.line, 4U);
}

TEST(Softlock, ALossIsNotStuckButWhatCanOnlyLoseIsDoomed) {
  const std::string world = R"(allowSoftlock: true,
    rooms: { a: { exits: { down: { to: 'ledge' }, out: { to: 'home' } } }, ledge: { exits: { jump: { to: 'river' } } },
             river: { onEnter: { do: [{ flag: 'dead' }] } }, home: { onEnter: { do: [{ win: true }] } } })";

  const Report lenient = check_tale(world);
  EXPECT_EQ(lenient.verdict, Verdict::proved);
  EXPECT_EQ(lenient.counts, (Counts{4, 3, 1, 1, 0, 1}));
  const Report strict = check_tale(world, {.requirement = Requirement::win});
  EXPECT_EQ(strict.verdict, Verdict::softlock);
  EXPECT_THAT(strict.findings.at(0).trace, ElementsAre("go down"));
}

TEST(Unwinnable, NamesTheCircleOfLocks) {
  const Report report = check_tale(R"(
    rooms: { a: { exits: { in: { to: 'b', if: { has: 'key' } } } }, b: { exits: { on: { to: 'c' } } },
             c: { onEnter: { do: [{ win: true }] } } },
    things: { key: { at: 'b', verbs: { take: { do: [{ take: 'key' }] } } } })");

  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].fatal, IsEmpty());
  EXPECT_THAT(report.findings[0].circle, ElementsAre("go in", "take key"));
}

TEST(Unwinnable, NamesTheThingThatNeverAppears) {
  const Report report = check_tale(R"(
    rooms: { a: {} },
    things: { coin: { at: '_gone', verbs: { take: { do: [{ take: 'coin' }] } } },
              slot: { at: 'a', verbs: { use: { if: { has: 'coin' }, do: [{ win: true }] } } } })");

  EXPECT_EQ(report.findings.at(0).cause,
            "'use slot' can never happen: nothing ever brings it about that you have coin");
  EXPECT_THAT(report.findings[0].circle, IsEmpty());
}

TEST(Unwinnable, NamesTheNeedsThatNeverMeet) {
  const Report report = check_tale(R"(
    rooms: { a: {} },
    things: { cake: { at: 'inv', verbs: { eat: { do: [{ gone: 'cake' }, { flag: 'fed' }] } } },
              door: { at: 'a', verbs: { open: { if: { has: 'cake', flag: 'fed' }, do: [{ win: true }] } } } })");

  EXPECT_THAT(report.findings.at(0).cause,
              HasSubstr("it needs that you have cake, and 'fed' is set, and these are never so together"));
}

TEST(Unwinnable, SaysHowManyMoreMovesSpendWhatIsNeeded) {
  std::string verbs;
  for (int i = 0; i < 12; ++i)
    verbs += "eat" + std::to_string(i) + ": { do: [{ gone: 'cake' }, { flag: 'fed' }] }, ";
  const Report report = check_tale("rooms: { a: {} }, things: { cake: { at: 'inv', verbs: {" + verbs + R"(} },
    door: { at: 'a', verbs: { open: { if: { has: 'cake', flag: 'fed' }, do: [{ win: true }] } } } })");

  const std::vector<Remark>& why = report.findings.at(0).why;
  const auto is_of_eating = [](const Remark& remark) { return remark.text.starts_with("'eat"); };
  EXPECT_EQ(why.back().text,
            "and " + std::to_string(12 - std::ranges::count_if(why, is_of_eating)) + " more such moves");
}

TEST(Unwinnable, NamesTheRoomThatNothingLeadsTo) {
  const Report report = check_tale(
      "rooms: { a: {}, b: {} }, things: { bell: { at: 'b', verbs: { ring: { do: [{ win: true }] } } } }");

  EXPECT_EQ(report.findings.at(0).cause,
            "'ring bell' can never happen: nothing leads to b from any room that can be reached");
}

TEST(Warnings, NameWhatCanNeverFireAndMarkWhatOnlyFollows) {
  const Report report = check_tale(R"(
    rooms: { a: { onEnter: { say: 'Back.' }, exits: { in: { to: 'b', if: { flag: 'on', noflag: 'ever' } } } },
             b: { exits: {} } },
    things: { lamp: { at: 'a', verbs: { light: { do: [{ flag: 'on' }, { flag: 'ever' }] }, rub: { do: [{ win: true }] },
                                        look: 'A lamp.', throw: { where: 'inv', say: 'No.' } } },
              ghost: { at: '_gone', verbs: { talk: 'Boo.' } } })");

  EXPECT_EQ(report.verdict, Verdict::proved);
  EXPECT_EQ(exit_code(report), 1);
  EXPECT_THAT(warnings(report, false),
              ElementsAre("the room 'b' can never be reached", "the thing 'ghost' is never within reach",
                          "the onEnter of 'a' can never fire", "the exit 'in' of 'a' can never be taken",
                          "'throw lamp' can never fire"));
  EXPECT_THAT(warnings(report, true), ElementsAre("'talk ghost' can never fire"));
}

TEST(Check, AModelWithNoWinIsOnlyExplored) {
  World model = read_tale(tale("rooms: { a: { exits: { on: { to: 'b' } } }, b: {} }"));
  model.endings.clear();
  Workers workers(1);

  const Report report = check_compiled(model, {}, workers);
  EXPECT_EQ(report.verdict, Verdict::explored);
  EXPECT_EQ(report.counts.states, 2U);
  EXPECT_EQ(exit_code(report), 0);
}

}  // namespace
}  // namespace clew::testing
