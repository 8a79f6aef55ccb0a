#include "tests/helpers/random_scenario.hpp"

#include <fmt/format.h>

#include <random>

#include "worlds/formats/dungeon/compile/compiler.hpp"

namespace clew::testing {
namespace {

class ScenarioMaker {
 public:
  explicit ScenarioMaker(std::uint64_t seed) : dice_(seed) {}

  dungeon::Scenario run() && {
    scenario_.party_life = 2 + below(4);
    scenario_.pressure_cap = 1 + below(2);
    if (below(2) == 0) scenario_.round_limit = 2 + below(3);
    scenario_.when_empty =
        below(2) == 0 ? Scenario::WhenEmpty::recycle : static_cast<Scenario::WhenEmpty>(below(4));
    scenario_.reserve_capacity = 1 + below(2);
    scenario_.starting_cards = below(2);
    scenario_.cast_order = static_cast<Scenario::CastOrder>(below(3));
    scenario_.may_starve = below(3) == 0;
    for (int i = 0, count = 1 + below(2); i < count; ++i) add_tracker();
    if (below(5) == 0) scenario_.tracker_limits.push_back({{0, {2}}, "lost"});
    for (int i = 0, count = 2 + below(2); i < count; ++i) add_site(count - i);
    for (int i = 0, count = 2 + below(2); i < count; ++i) {
      scenario_.cards.push_back({named("card"), 1 + below(2), i == 0 ? 1 : 1 + below(2), below(3),
                                 below(4) == 0, requisites(5), passage()});
    }
    scenario_.party_plays = {{named("strike"), 1, requisites(4), {"", {{Effect::Kind::dungeon_damage, 1}}}},
                             {named("other"), 1, requisites(3), passage()}};
    add_round();
    return std::move(scenario_);
  }

 private:
  using Scenario = dungeon::Scenario;
  using Effect = dungeon::Effect;

  int below(int bound) { return static_cast<int>(dice_() % static_cast<std::uint64_t>(bound)); }
  std::size_t some_tracker() { return dice_() % scenario_.trackers.size(); }

  dungeon::Named named(const char* kind) {
    const std::string id = fmt::format("{}-{}", kind, ++names_);
    return {id, id, {}};
  }

  dungeon::Requisites requisites(int one_in) {
    if (below(one_in) != 0) return {};
    const auto first = static_cast<std::uint32_t>(below(3));
    return {{some_tracker(), first == 2 ? std::vector{first} : std::vector{first, first + 1}}};
  }

  dungeon::Passage passage() {
    dungeon::Passage text;
    for (int count = below(3); count > 0; --count) {
      const auto kind = below(3) == 0 ? Effect::Kind::move_tracker : static_cast<Effect::Kind>(below(8));
      const int amount = kind == Effect::Kind::move_tracker  ? 2 * below(2) - 1
                         : kind == Effect::Kind::set_tracker ? below(3)
                                                             : 1 + below(2);
      text.effects.push_back({kind, amount, some_tracker(), below(2) == 0, requisites(5)});
    }
    return text;
  }

  void add_tracker() {
    const auto at_limit =
        below(2) == 0 ? dungeon::Tracker::AtLimit::stop : static_cast<dungeon::Tracker::AtLimit>(below(3));
    scenario_.trackers.push_back(
        {named("tracker"), {"0", "1", "2"}, false, static_cast<std::size_t>(below(2)), at_limit, {}, {}});
  }

  void add_site(int left) {
    const int chapter = scenario_.sites.empty() ? 1 : 2;
    dungeon::Site site{named("site"), left, left - 1, chapter, below(3) / 2};
    site.lair_roll = {{passage(), 1, 9}, {{}, 10, 20}};
    site.completion = passage();
    site.gate = requisites(3);
    scenario_.sites.push_back(std::move(site));
  }

  void add_round() {
    using Kind = dungeon::TurnStep::Kind;
    scenario_.round = {{named("party"), Kind::party_turn}};
    for (int turn = 1, turns = 1 + below(2); turn <= turns; ++turn) {
      for (const Kind kind : {Kind::reveal, Kind::cast})
        scenario_.round.push_back({named("step"), kind, turn, requisites(12)});
    }
    for (const Kind kind : {Kind::attack, Kind::lair_roll}) {
      if (below(3) != 0) scenario_.round.push_back({named("step"), kind, 0, requisites(6)});
    }
  }

  std::mt19937_64 dice_;
  Scenario scenario_;
  int names_ = 0;
};

}  // namespace

World random_scenario(std::uint64_t seed) {
  DiagnosticLog log(std::span<const SourceFile>{});
  return dungeon::compile(ScenarioMaker(seed).run(), log);
}

}  // namespace clew::testing
