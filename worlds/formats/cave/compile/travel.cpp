// The travel table as actions: one for each room and each row that a motion can start at.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {
namespace {

// Chance and conditions multiply: each case of a motion has an outcome for each way that the dice can fall.
constexpr std::size_t kMostOutcomesOfAMotion = 20'000;
constexpr double kWholeWeight = 1'000'000;
constexpr std::array<std::string_view, 10> kCompassMotions{"NORTH", "SOUTH", "EAST", "WEST", "NE",
                                                           "SE",    "SW",    "NW",   "UP",   "DOWN"};

constexpr std::string_view kOfForcedGraves =
    "what a death would leave in a forced room is left where the player set out (errs towards winnable)";

/// One way that a motion can go, by the dice.
struct Trip {
  Journey journey;
  Steps steps;
  double chance = 1;
  LocationId before = kLimbo;  ///< Where the player's things fall if they die here.
  LocationId at = kLimbo;
  std::size_t row = 0;
  enum class Stage { choosing, taking, arrived, dead } stage = Stage::choosing;
};

/// Follows all the trips of one motion together, and splits them into cases where the state decides.
class Router {
 public:
  Router(Workshop& shop, LocationId from) : shop_(shop), sites_(shop.database.sites), from_(from) {}

  void add(ActionId id, std::size_t row) {
    action_ = id;
    source_ = sites_[from_].travel[row].source;
    follow({{.before = from_, .at = from_, .row = row}}, When::always());
  }

 private:
  using Stage = Trip::Stage;

  /// The cases for where `test` holds come first, so the others need not deny it. They do if that is easy,
  /// for a map to say what an exit needs.
  template <class Decide>
  void fork(const std::vector<Trip>& trips, std::size_t which, const When& known, const When& test,
            const Decide& decide) {
    for (const bool holds : {true, false}) {
      const bool is_certain = std::ranges::any_of(test.any, &Condition::empty);
      const When narrower = holds ? known & test : is_certain ? When() : known & denial_of(test);
      if (narrower.any.empty()) continue;
      std::vector<Trip> next = trips;
      decide(next[which], holds);
      follow(std::move(next), narrower);
    }
  }

  [[nodiscard]] When denial_of(const When& test) const {
    if (test.any.size() != 1 || test.any.front().size() != 1) return When::always();
    Test denial = test.any.front().front();
    if (denial.same_as || shop_.world.variables[denial.variable].role == Role::place) {
      denial.negated = !denial.negated;
      return When::of(std::move(denial));
    }
    std::vector<Value> others;
    for (Value value = 0; value < shop_.world.domain(denial.variable).size(); ++value) {
      if (!std::ranges::binary_search(denial.values, value)) others.push_back(value);
    }
    return others.empty() ? When() : When::of(among(denial.variable, std::move(others), denial.source));
  }

  /// `when` as it stands in this room.
  [[nodiscard]] When settled(const When& when, LocationId where) const {
    const auto room = shop_.layout.rooms[where];
    When result;
    for (Condition condition : when.any) {
      bool is_possible = true;
      for (Test& test : condition) {
        if (test.variable == shop_.layout.room)
          is_possible = is_possible && room && std::ranges::binary_search(test.values, *room);
        if (test.same_as && room) test.values.insert(test.values.begin(), *room);
        test.same_as.reset();
        is_possible = is_possible && !test.values.empty();
      }
      std::erase_if(condition, [&](const Test& test) { return test.variable == shop_.layout.room; });
      if (is_possible) result.any.push_back(std::move(condition));
    }
    return result;
  }

  [[nodiscard]] When condition_of(const Row& row, LocationId where) const {
    if (row.when == Row::When::not_in_state) return shop_.is_not(row.object, row.state);
    const std::string& id = shop_.database.objects[row.object].id;
    return row.when == Row::When::carry ? shop_.carried(id) : settled(shop_.here(id), where);
  }

  void skip_row(Trip& trip) const {
    const std::vector<Row>& rows = sites_[trip.at].travel;
    const Row& failed = rows[trip.row];
    while (trip.row < rows.size() && rows[trip.row].gist() == failed.gist()) ++trip.row;
    trip.stage = Stage::choosing;
    if (trip.row == rows.size()) stay(trip);
  }

  // A forced room that only speaks would speak for ever.
  void stay(Trip& trip) const {
    trip.at = sites_[trip.at].is_forced() ? from_ : trip.at;
    trip.stage = Stage::arrived;
  }

  void go(Trip& trip, LocationId to) {
    if (to == kLimbo) {
      trip.at = trip.before;
      trip.stage = Stage::dead;
      return;
    }
    trip.before = std::exchange(trip.at, to);
    trip.row = 0;
    trip.stage = sites_[to].is_forced() ? Stage::choosing : Stage::arrived;
    if (trip.stage == Stage::arrived) return;
    if (std::ranges::count(trip.journey.via, to) > 0) return stay(trip);
    trip.journey.via.push_back(to);
    extend(trip.steps, shop_.tell(sites_[to].long_text));
  }

  void refuse_over_limit(std::size_t outcomes) const {
    if (outcomes <= kMostOutcomesOfAMotion) return;
    shop_.complaints.give_up(
        source_, "too-large",
        fmt::format("one motion may have at most {} outcomes, over all its conditions and chances",
                    with_commas(kMostOutcomesOfAMotion)));
  }

  void follow(std::vector<Trip> trips, const When& known) {
    shop_.complaints.heed_limits();
    refuse_over_limit(outcomes_ + trips.size() * known.any.size());
    for (std::size_t i = 0; i < trips.size(); ++i) {
      while (trips[i].stage == Stage::choosing || trips[i].stage == Stage::taking) {
        const Row& row = sites_[trips[i].at].travel[trips[i].row];
        shop_.cite(row.source);
        if (trips[i].stage == Stage::taking) {
          if (row.then == Row::Then::plover_tunnel) return squeeze(trips, i, known);
          if (row.then == Row::Then::troll_bridge) return cross(trips, i, known);
          take(trips[i], row);
        } else if (row.when == Row::When::always) {
          trips[i].stage = Stage::taking;
        } else if (row.when == Row::When::chance || row.when == Row::When::no_dwarves) {
          roll(trips, i, row.when == Row::When::chance ? row.percent : 100);
        } else {
          return fork(trips, i, known, condition_of(row, trips[i].at), [&](Trip& trip, bool holds) {
            trip.stage = Stage::taking;
            if (!holds) skip_row(trip);
          });
        }
      }
    }
    finish(trips, known);
  }

  void roll(std::vector<Trip>& trips, std::size_t which, std::uint32_t percent) const {
    Trip unlucky = trips[which];
    Trip& lucky = trips[which];
    lucky.journey.rolls.push_back({percent, true, lucky.journey.via.size()});
    lucky.chance *= percent / 100.0;
    lucky.stage = Stage::taking;
    if (percent >= 100) return;
    unlucky.journey.rolls.push_back({percent, false, unlucky.journey.via.size()});
    unlucky.chance *= 1 - percent / 100.0;
    skip_row(unlucky);
    trips.insert(trips.begin() + static_cast<std::ptrdiff_t>(which) + 1, std::move(unlucky));
  }

  void take(Trip& trip, const Row& row) {
    if (row.then == Row::Then::go) return go(trip, row.destination);
    if (row.then == Row::Then::speak) {
      extend(trip.steps, shop_.speak(row.message));
      return stay(trip);
    }
    extend(trip.steps, shop_.remove("EMERALD", shop_.layout.rooms[trip.at]));
    skip_row(trip);
  }

  void squeeze(const std::vector<Trip>& trips, std::size_t which, const When& known) {
    const VariableId held = shop_.layout.held;
    const auto plover = shop_.database.site("LOC_PLOVER");
    const auto to = trips[which].at == plover ? shop_.database.site("LOC_ALCOVE") : plover;
    const When fits = shop_.has(held, 0) | (shop_.has(held, 1) & shop_.carried("EMERALD"));
    fork(trips, which, known, to ? fits : When(), [&](Trip& trip, bool holds) {
      if (holds) return go(trip, *to);
      extend(trip.steps, shop_.speak("MUST_DROP"));
      stay(trip);
    });
  }

  void cross(const std::vector<Trip>& trips, std::size_t which, const When& known) {
    const Object* troll = shop_.object("TROLL");
    const LocationId near = trips[which].at;
    const LocationId far = troll == nullptr       ? near
                           : near == troll->place ? troll->second_place
                                                  : troll->place;
    const Steps pay =
        Workshop::where(shop_.is("TROLL", "TROLL_UNPAID"), shop_.become("TROLL", "TROLL_PAIDONCE"));
    const When is_owed = shop_.is("TROLL", "TROLL_PAIDONCE");
    std::vector<Trip> barred = trips;
    extend(barred[which].steps, shop_.describe("TROLL", 1) + shop_.become("TROLL", "TROLL_UNPAID") +
                                    shop_.put("TROLL", shop_.home_of("TROLL")));
    stay(barred[which]);
    if (const When when = known & is_owed; !when.any.empty()) follow(std::move(barred), when);
    fork(trips, which, known & denial_of(is_owed), shop_.carried("BEAR"), [&](Trip& trip, bool has_bear) {
      if (!has_bear) {
        extend(trip.steps, pay);
        return go(trip, far);
      }
      extend(trip.steps, shop_.change("CHASM", "BRIDGE_WRECKED") + shop_.become("TROLL", "TROLL_GONE") +
                             shop_.let_go("BEAR") + shop_.put("BEAR", shop_.layout.rooms[far]) +
                             shop_.become("BEAR", "BEAR_DEAD"));
      trip.at = far;
      trip.stage = Stage::dead;
    });
  }

  [[nodiscard]] bool risks_a_fall(const Trip& trip) const {
    return trip.stage == Stage::arrived && !sites_[from_].is_lit && !sites_[trip.at].is_lit;
  }

  /// A fall takes darkness at both ends. Of a motion that can end in several rooms, a lamp that lies in any
  /// of them is taken to light all.
  void finish(const std::vector<Trip>& trips, const When& known) {
    std::vector<Value> lit{*shop_.layout.rooms[from_], shop_.layout.carried};
    bool may_fall = false;
    for (const Trip& trip : trips) {
      // Standing still has its own action.
      if (!risks_a_fall(trip) || trip.at == from_) continue;
      may_fall = true;
      if (std::ranges::count(lit, *shop_.layout.rooms[trip.at]) == 0)
        lit.push_back(*shop_.layout.rooms[trip.at]);
    }
    if (!may_fall) return add_cases(trips, known, false);
    std::ranges::sort(lit);
    if (const auto lamp = shop_.database.object("LAMP"); lamp && shop_.layout.things[*lamp].place) {
      const When is_near = When::of(among(*shop_.layout.things[*lamp].place, lit, shop_.source()));
      add_cases(trips, known & shop_.is("LAMP", "LAMP_BRIGHT") & is_near, false);
    }
    add_cases(trips, known, true);
  }

  void add_cases(const std::vector<Trip>& trips, const When& known, bool is_dark) {
    Action& action = shop_.world.actions[action_];
    refuse_over_limit(outcomes_ += trips.size() * known.any.size());
    Case option{.source = shop_.source()};
    std::vector<Journey> journeys;
    const auto add = [&](const Trip& trip, double share, bool falls) {
      if (!shop_.layout.rooms[trip.at] && std::ranges::count(shop_.world.assumptions, kOfForcedGraves) == 0)
        shop_.world.assumptions.emplace_back(kOfForcedGraves);
      const Value room = shop_.layout.rooms[trip.at].value_or(*shop_.layout.rooms[from_]);
      Steps steps = trip.steps;
      if (room != shop_.layout.rooms[from_]) extend(steps, shop_.set(shop_.layout.room, room));
      if (falls) extend(steps, shop_.speak("PIT_FALL"));
      if (falls || trip.stage == Stage::dead) extend(steps, shop_.die());
      option.outcomes.push_back({std::move(steps), static_cast<std::uint32_t>(std::max(
                                                       1.0, kWholeWeight * trip.chance * share + 0.5))});
      journeys.emplace_back(trip.journey).falls = falls;
    };
    const auto may_fall = [&](const Trip& trip) { return is_dark && risks_a_fall(trip); };
    for (const Trip& trip : trips) add(trip, may_fall(trip) ? 1 - kPercentFallingInDark / 100.0 : 1, false);
    for (const Trip& trip : trips) {
      if (may_fall(trip)) add(trip, kPercentFallingInDark / 100.0, true);
    }
    if (std::ranges::all_of(trips, [](const Trip& trip) { return trip.stage == Stage::dead; }))
      option.detour = "dying";
    for (const Condition& when : known.any) {
      action.cases.emplace_back(option).when = when;
      shop_.game.journeys[action_].push_back(journeys);
    }
  }

  Workshop& shop_;
  const IdVector<LocationId, Site>& sites_;
  LocationId from_;
  ActionId action_{};
  Span source_;
  std::size_t outcomes_ = 0;
};

/// These never reach the table as they are.
bool is_intercepted(const Motion& motion) {
  return motion.id == "NUL" || motion.id == "BACK" || motion.id == "LOOK" || motion.id == "CAVE";
}

void add_exits(Workshop& shop, LocationId from) {
  const Database& database = shop.database;
  const std::vector<Row>& rows = database.sites[from].travel;
  const bool has_toll_bridge = std::ranges::count(rows, Row::Then::troll_bridge, &Row::then) > 0;
  std::vector<bool> is_claimed(database.motions.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<MotionId> motions = rows[row].motions;
    if (rows[row].motions.empty()) {
      for (const MotionId motion : database.motions.ids()) motions.push_back(motion);
    }
    std::erase_if(motions, [&](MotionId motion) {
      const bool is_taken = is_claimed[index_of(motion)];
      is_claimed[index_of(motion)] = true;
      return is_taken || is_intercepted(database.motions[motion]) || shop.namer.word_for(motion).empty();
    });
    if (motions.empty()) continue;
    const MotionId best = std::ranges::min(motions, {}, [&](MotionId motion) {
      const std::string& id = database.motions[motion].id;
      return std::pair(!has_toll_bridge || id != "CROSS", std::ranges::find(kCompassMotions, id));
    });
    shop.cite(rows[row].source);
    const ActionId action =
        shop.add_action(shop.namer.word_for(best), shop.is_in(shop.layout.rooms[from]), {});
    Router(shop, from).add(action, row);
    for (const MotionId motion : motions) shop.game.travel[{from, motion}] = action;
  }
}

/// Any motion that goes nowhere does the same in the dark.
void add_lingering(Workshop& shop) {
  shop.cite("LAMP");
  const auto null = shop.database.motion("NUL");
  const std::string word = null ? shop.namer.word_for(*null) : "";
  const When is_unlit = shop.is_where([](LocationId, const Site& site) { return !site.is_lit; });
  const ActionId id = shop.add_action(
      word.empty() ? "null" : word, is_unlit,
      {{shop.lamp_shines(), {}}, {When::always(), {}, shop.speak("PIT_FALL") + shop.die(), "dying"}});
  shop.game.linger = id;
  for (Case& option : shop.world.actions[id].cases) {
    std::vector<Journey>& journeys = shop.game.journeys[id].emplace_back(option.outcomes.size());
    if (option.outcomes.size() == 1) continue;
    option.outcomes[0].weight = 100 - kPercentFallingInDark;
    option.outcomes[1].weight = kPercentFallingInDark;
    journeys[1].falls = true;
  }
}

}  // namespace

void add_travel(Workshop& shop) {
  for (const LocationId from : shop.layout.sites) add_exits(shop, from);
  add_lingering(shop);
}

}  // namespace clew::cave
