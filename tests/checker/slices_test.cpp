// Slicing and folding copies, against the interpreter on the world as written.

#include "checker/portfolio/slices.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>

#include "checker/explain/questions.hpp"
#include "checker/explain/ruins.hpp"
#include "checker/portfolio/race.hpp"
#include "engine/transform/copies.hpp"
#include "tests/helpers/agreement.hpp"
#include "tests/helpers/oracle.hpp"
#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

/// Rooms in a ring with some more exits, things that multiply as a vault's do, and levers. The last one wins.
class CopyWorldMaker {
 public:
  explicit CopyWorldMaker(std::uint64_t seed) : dice_(seed), rooms_(3 + below(2)) {}

  World run() && {
    room_ = add({"room", "room", Role::room}, rooms_);
    for (Value i = 0, things = rooms_ == 3 ? 1 + below(2) : 1; i < things; ++i) add_thing(i);
    for (const char* name : {"f", "g", "won", "tired"}) flags_.push_back(add({name, name, Role::flag}, 2));
    for (Value from = 0; from < rooms_; ++from) {
      add_exit(from, (from + 1) % rooms_);
      if (below(3) == 0) add_exit(from, below(rooms_));
    }
    for (int i = 0; i < 3; ++i) {
      // One roll a statement, since compilers differ on the order of arguments.
      const Value room = below(rooms_);
      const Condition needs = lock();
      const VariableId flag = flags_[below(2)];
      add_action("pull", {here(room)}, needs, {assign(flag, below(3) == 0 ? 0 : 1, {})});
    }
    add_action("win", {here(below(rooms_))}, {equals(things_.front(), 1, {})}, {assign(flags_[2], 1, {})});
    model_.endings = {{"won", true, {equals(flags_[2], 1, {})}}};
    return std::move(model_);
  }

 private:
  Value below(Value bound) { return static_cast<Value>(dice_() % bound); }
  [[nodiscard]] Test here(Value room) const { return equals(room_, room, {}); }

  VariableId add(Variable variable, Value values, Value start = 0) {
    Domain domain;
    for (Value value = 0; value < values; ++value)
      domain.push_back({std::to_string(value), std::to_string(value)});
    if (variable.role == Role::hand) domain.back().kind = DomainValue::Kind::carried;
    variable.domain = model_.domains.add(std::move(domain));
    model_.start.push_back(start);
    return model_.variables.add(std::move(variable));
  }

  Action& add_action(const std::string& verb, Condition offered, Condition when, std::vector<Step> steps) {
    return model_.actions.emplace_back(Action{.label = verb + std::to_string(model_.actions.size()),
                                              .offered = std::move(offered),
                                              .cases = {certain(std::move(when), std::move(steps), {})}});
  }

  // What is dropped at home stays there for good, and can be taken again and again.
  void add_thing(Value number) {
    const std::string id = "thing" + std::to_string(number);
    const VariableId hand = things_.emplace_back(add({id, id, Role::hand}, 2));
    const Value home = number == 0 ? 0 : below(rooms_);
    Action take{"take " + id};
    Action drop{"drop " + id};
    for (Value room = 0; room < rooms_; ++room) {
      const VariableId floor = add({id + '@' + std::to_string(room), id, Role::floor, {}, {}, hand, room},
                                   room == home ? 3 : 2, room == home ? 1 : 0);
      const Condition is_free{here(room), equals(hand, 0, {})};
      take.cases.push_back(
          certain(joined(is_free, {equals(floor, 1, {})}), {assign(hand, 1, {}), assign(floor, 0, {})}, {}));
      if (room == home)
        take.cases.push_back(certain(joined(is_free, {equals(floor, 2, {})}), {assign(hand, 1, {})}, {}));
      drop.cases.push_back(certain({here(room), equals(hand, 1, {})},
                                   {assign(hand, 0, {}), assign(floor, room == home ? 2 : 1, {})}, {}));
    }
    model_.actions.add(std::move(take));
    model_.actions.add(std::move(drop));
  }

  Condition lock() {
    const Value kind = below(3);
    if (kind == 0) return {};
    return {equals(kind == 1 ? things_[dice_() % things_.size()] : flags_[below(2)], 1, {})};
  }

  void add_exit(Value from, Value to) {
    const Condition needs = lock();
    add_action("go", {here(from)}, needs, {assign(room_, to, {})});
    if (below(4) != 0) return;
    Action& retreat = add_action("flee", {here(from)}, joined(needs, {equals(flags_[3], 0, {})}),
                                 {assign(room_, to, {}), assign(flags_[3], 1, {})});
    retreat.cases.front().detour = "a retreat";
  }

  std::mt19937_64 dice_;
  Value rooms_;
  World model_;
  VariableId room_{};
  std::vector<VariableId> things_;
  std::vector<VariableId> flags_;
};

std::optional<Report> check_slice(const World& world, const World& smaller, const Request& request,
                                  std::vector<std::string> passes) {
  Workers workers(1);
  const Brief brief{.world = smaller,
                    .request = request,
                    .workers = workers,
                    .opening = {.reductions = std::move(passes)},
                    .unsliced = &world};
  const std::unique_ptr<Inspection> answer = race(brief);
  if (request.no_return)
    answer->report().no_return = points_of_no_return(smaller, *answer->solution(), answer->effort());
  if (request.thorough && answer->report().win_path)
    list_ruins(brief, *answer->solution(), answer->effort().budget(), answer->report());
  return answer->report();
}

/// The player can always give up, so what was fatal only ruins the game.
World with_a_way_to_lose(World world) {
  const VariableId lost = world.variables.add({"lost", "lost", Role::flag, world.variables.back().domain});
  world.start.push_back(0);
  world.actions.add({.label = "give up", .cases = {certain({}, {assign(lost, 1, {})}, {})}});
  world.endings.push_back({"lost", false, {equals(lost, 1, {})}});
  world.requirement = Requirement::ending;
  return world;
}

std::set<std::pair<std::string, std::string>> fatal_moves_of(const std::vector<Finding>& findings) {
  std::set<std::pair<std::string, std::string>> moves;
  for (const Finding& finding : findings) {
    for (const Finding::Fatal& move : finding.fatal) {
      for (const std::string& room : move.rooms) moves.emplace(move.action, room);
    }
  }
  return moves;
}

TEST(Slices, KeepTheVerdictTheFatalMovesAndTheLengths) {
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 1; seed <= scaled(600) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const World world = CopyWorldMaker(seed).run();
    const Request request{.engine = EngineChoice::explicit_only, .no_return = seed % 4 == 0};
    const std::optional<Report> report = check_by_slices(world, request, check_slice);
    if (!report) continue;
    const Oracle oracle(world);
    EXPECT_EQ(report->verdict, oracle.verdict);
    EXPECT_EQ(report->shortest_softlock, oracle.shortest_softlock);
    EXPECT_EQ(report->win_path.value_or(std::vector<std::string>()).size(),
              oracle.win_path.value_or(std::vector<std::string>()).size());
    EXPECT_EQ(fatal_moves_of(report->findings), oracle.fatal);
    for (const Finding& finding : report->traps()) {
      EXPECT_TRUE(!finding.trace_is_shortest ||
                  finding.trace.size() == oracle.soonest_fatal.at(finding.trace.back()));
    }
    if (request.no_return) expect_same_points_of_no_return(*report, oracle);

    ++seen[std::string(name_of(report->verdict))];
    if (!oracle.fatal.empty() && std::ranges::count(report->reductions, "folding copies") > 0)
      ++seen["folded"];
    if (std::ranges::any_of(oracle.fatal, [](const auto& move) { return move.first.starts_with("flee"); }))
      ++seen["a fatal retreat"];
    World folded = world;
    (void)fold_copies(folded);
    if (Oracle(folded).fatal != oracle.fatal) ++seen["hidden by folding"];
  }
  for (const char* kind :
       {"proved", "softlock", "unwinnable", "folded", "a fatal retreat", "hidden by folding"})
    EXPECT_GT(seen[kind], 0) << kind;
}

TEST(Slices, KeepTheRuins) {
  int hidden = 0;
  for (std::uint64_t seed = 1; seed <= scaled(300) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World world = CopyWorldMaker(seed).run();
    const Oracle oracle(world);
    const Request request{.engine = EngineChoice::explicit_only, .thorough = true};
    const std::optional<Report> report = check_by_slices(with_a_way_to_lose(world), request, check_slice);
    if (!report || !oracle.win_path) continue;
    EXPECT_EQ(fatal_moves_of(report->ruins.value()), oracle.fatal);
    for (const Finding& ruin : *report->ruins)
      EXPECT_TRUE(!ruin.trace_is_shortest || ruin.trace.size() == oracle.soonest_fatal.at(ruin.trace.back()));
    (void)fold_copies(world);
    hidden += Oracle(world).fatal != oracle.fatal ? 1 : 0;
  }
  EXPECT_GT(hidden, 0);
}

}  // namespace
}  // namespace clew::testing
