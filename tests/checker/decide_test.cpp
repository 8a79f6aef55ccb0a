// From claims to the verdict, the checks and the exit code, with no engine.

#include "checker/verdict/decide.hpp"

#include <gmock/gmock.h>

#include "checker/explain/dead_ends.hpp"
#include "engine/transform/slicing.hpp"
#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

using ::testing::HasSubstr;

constexpr Choice kLeave{ActionId{0}};
constexpr Choice kJump{ActionId{1}};
constexpr Choice kDrown{ActionId{2}};

/// From a ledge, one way leads out and one into a pit, where the player may drown.
World ledge() {
  World world;
  const VariableId place = world.variables.add(
      {"place", "place", Role::room,
       world.domains.add({{"ledge", "ledge"}, {"out", "out"}, {"pit", "pit"}, {"sea", "sea"}})});
  const auto add = [&](const char* label, Value from, Value to) {
    world.actions.add({label, {equals(place, from, {})}, {certain({}, {assign(place, to, {})}, {})}});
  };
  add("leave", 0, 1);
  add("jump", 0, 2);
  add("drown", 2, 3);
  world.start = State(1);
  world.endings = {{"out", true, {equals(place, 1, {})}}, {"drowned", false, {equals(place, 3, {})}}};
  return world;
}

/// All that the checks beside the verdict need.
Claims surveyed() {
  return {.engine = "test", .unreachable_rooms = std::vector<std::string>(), .audit = {.states = 4}};
}

Claims winnable(const Trace& trace = {kLeave}) {
  Claims claims = surveyed();
  claims.set_win(ledge(), trace, true);
  return claims;
}

Claims proved(const Trace& win = {kLeave}) {
  Claims claims = winnable(win);
  claims.none_stuck = Proof::search;
  return claims;
}

Claims trapped(const Trace& trace = {kJump}) {
  Claims claims = winnable();
  claims.some_stuck = Proof::search;
  claims.findings = {{.fatal = {{.action = "jump"}}, .choices = trace}};
  return claims;
}

Report decided(Claims claims) {
  const World world = ledge();
  return decide({}, {}, &world, std::move(claims));
}

void expect_answer(const Report& report, Verdict verdict, int code, std::string_view label) {
  EXPECT_EQ(report.verdict, verdict);
  EXPECT_EQ(exit_code(report), code);
  EXPECT_EQ(label_of(report), label);
}

std::optional<bool> passed(const Report& report, std::string_view check) {
  return report.checks
      .at(static_cast<std::size_t>(std::ranges::find(report.checks, check, &Check::name) -
                                   report.checks.begin()))
      .passed;
}

TEST(Decide, AWinAndNoStuckStateIsProved) { expect_answer(decided(proved()), Verdict::proved, 0, "proved"); }

TEST(Decide, AProvedWorldCanStillFailACheckOrLeaveOneOpen) {
  Claims claims = proved();
  claims.unreachable_rooms = {"attic"};
  expect_answer(decided(claims), Verdict::proved, 1, "failed");
  claims.unreachable_rooms.reset();
  expect_answer(decided(claims), Verdict::proved, 3, "undecided");
}

TEST(Decide, AWinAndAStuckStateIsASoftlockEvenIfALimitCameAfter) {
  Claims claims = trapped();
  claims.stopped_by = "time";
  const Report report = decided(claims);
  expect_answer(report, Verdict::softlock, 1, "softlock");
  EXPECT_EQ(passed(report, "winnable"), true);
  EXPECT_EQ(passed(report, "no-softlock"), false);
}

TEST(Decide, AStuckStateOutweighsAProofThatThereIsNone) {
  Claims claims = trapped();
  claims.none_stuck = Proof::search;
  EXPECT_EQ(decided(claims).verdict, Verdict::softlock);
}

TEST(Decide, NoWinIsUnwinnable) {
  Claims claims = surveyed();
  claims.no_win = Proof::relaxation;
  const Report report = decided(claims);
  expect_answer(report, Verdict::unwinnable, 1, "unwinnable");
  EXPECT_EQ(passed(report, "winnable"), false);
}

TEST(Decide, AWorldThatNamesNoWinIsExplored) {
  Claims claims = surveyed();
  claims.is_explored = true;
  const Report report = decided(claims);
  expect_answer(report, Verdict::explored, 0, "explored");
  EXPECT_EQ(std::ranges::count(report.checks, "winnable", &Check::name), 0);
}

TEST(Decide, RefusedInputIsInvalidAndStoppedReadingIsInconclusive) {
  expect_answer(decide({}, {.is_refused = true}, nullptr, {}), Verdict::invalid, 2, "invalid");
  expect_answer(decide({}, {}, nullptr, {.stopped_by = "time"}), Verdict::inconclusive, 3, "inconclusive");
}

TEST(Decide, HalfAnAnswerIsInconclusive) {
  Claims no_known_win = proved();
  no_known_win.set_win(ledge(), std::nullopt, false);
  Claims only_a_trap = trapped();
  only_a_trap.set_win(ledge(), std::nullopt, false);
  for (const Claims& claims : {surveyed(), winnable(), no_known_win, only_a_trap})
    expect_answer(decided(claims), Verdict::inconclusive, 3, "inconclusive");
  EXPECT_EQ(passed(decided(only_a_trap), "no-softlock"), false);
}

void expect_distrust(const Claims& claims, const char* flaw) {
  const Report report = decided(claims);
  expect_answer(report, Verdict::inconclusive, 3, "inconclusive");
  EXPECT_TRUE(report.findings.empty());
  EXPECT_EQ(passed(report, "no-softlock"), std::nullopt);
  ASSERT_EQ(report.diagnostics.size(), 1U);
  EXPECT_EQ(report.diagnostics[0].code, "internal-error");
  EXPECT_THAT(report.diagnostics[0].message, HasSubstr(flaw));
}

TEST(Decide, ATraceThatDoesNotReplayGivesNoVerdict) {
  expect_distrust(proved({kDrown}), "refuses 'drown'");
  expect_distrust(proved({kJump}), "does not win");
  expect_distrust(proved({kJump, kDrown}), "does not win");
  expect_distrust(trapped({kJump, kJump}), "refuses 'jump'");
  expect_distrust(trapped({kJump, kDrown}), "the game is over");
  EXPECT_FALSE(decided(proved({kDrown})).win_path);

  Claims ruinable = proved();
  ruinable.ruins = trapped({kDrown}).findings;
  expect_distrust(ruinable, "refuses 'drown'");
  Claims routed = proved();
  routed.endings = {{.id = "drowned", .path = std::vector<std::string>{"jump"}, .choices = {kJump}}};
  expect_distrust(routed, "no ending");
}

TEST(Decide, AWinThatWasOnlySeenMakesASoftlockButNoProof) {
  Claims claims = trapped();
  claims.set_win(ledge(), std::nullopt, false);
  EXPECT_EQ(verdict_of(claims), Verdict::inconclusive);
  claims.some_win = true;
  EXPECT_EQ(verdict_of(claims), Verdict::softlock);
  EXPECT_EQ(verdict_of({.some_win = true, .none_stuck = Proof::search}), Verdict::inconclusive);
}

// The jump's first outcome only sets a flag that nothing reads. So the fall is its first result in the slice,
// and its second in the world.
TEST(Losses, AreThoseOfTheWholeWorldAfterATraceOfItsSlice) {
  World world = ledge();
  const VariableId dusty = add_variable(world, {"dusty", "dusty"}, Domain{{"no", "no"}, {"yes", "yes"}});
  std::vector<Outcome>& outcomes = world.actions[kJump.action].cases.front().outcomes;
  outcomes.insert(outcomes.begin(), Outcome{{assign(dusty, 1, {})}});
  world.subgoals = {{"daylight", "daylight", world.endings.front().when}};
  const World slice = world.with(slice_steps(world).value());

  Workers workers(1);
  const Request request;
  Budget budget(request.limits);
  const RelaxedTask relaxed = relax(world, budget);
  Claims claims = trapped();
  count_losses({.world = slice, .request = request, .workers = workers, .unsliced = &world},
               Planner(relaxed, budget), claims);
  EXPECT_THAT(claims.findings.front().lost.value(),
              ::testing::ElementsAre(::testing::Field(&Loss::id, "daylight")));
}

TEST(Decide, AFlawGivesNoVerdict) {
  Claims claims = proved();
  claims.flaw = "the engine and the interpreter disagree";
  expect_distrust(claims, "disagree");
}

}  // namespace
}  // namespace clew::testing
