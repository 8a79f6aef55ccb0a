// The travel table as actions: one for each room and each row that a motion can start at.

#include <array>
#include <set>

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

/// Follows all the trips of one motion together, and splits them into cases where the state decides. It
/// relies on check_routes().
class Router {
 public:
  Router(RuleBuilder& rules, LocationId from, ActionId action)
      : rules_(rules), sites_(rules.database.sites), from_(from), action_(action), source_(rules.source) {}

  void start_at(std::size_t row) { follow({{.before = from_, .at = from_, .row = row}}, always()); }

 private:
  using Stage = Trip::Stage;

  /// The cases for where `test` holds come first, so the others need not deny it. They do if that is easy,
  /// for a map to say what an exit needs.
  void fork(const std::vector<Trip>& trips, std::size_t which, const When& known, const When& test,
            const std::function<void(Trip&, bool holds)>& decide) {
    for (const bool holds : {true, false}) {
      const bool is_certain = std::ranges::any_of(test, &Condition::empty);
      const When narrower = holds ? known & test : is_certain ? When() : known & denial_of(test);
      if (narrower.empty()) continue;
      std::vector<Trip> next = trips;
      decide(next[which], holds);
      follow(std::move(next), narrower);
    }
  }

  [[nodiscard]] When denial_of(const When& test) const {
    if (test.size() != 1 || test.front().size() != 1) return always();
    Test denial = test.front().front();
    if (denial.same_as || rules_.world.variables[denial.variable].role == Role::place) {
      denial.negated = !denial.negated;
      return just(std::move(denial));
    }
    std::vector<Value> others =
        values_between(0, static_cast<Value>(rules_.world.domain(denial.variable).size()));
    std::erase_if(others, [&](Value value) { return std::ranges::binary_search(denial.values, value); });
    return others.empty() ? When() : just(among(denial.variable, std::move(others), denial.source));
  }

  /// `when` as it stands in this room.
  [[nodiscard]] When settled(const When& when, LocationId where) const {
    const auto room = rules_.layout.rooms[where];
    When result;
    for (Condition condition : when) {
      bool is_possible = true;
      for (Test& test : condition) {
        if (test.variable == rules_.layout.room)
          is_possible = is_possible && room && std::ranges::binary_search(test.values, *room);
        if (test.same_as && room) test.values.insert(test.values.begin(), *room);
        test.same_as.reset();
        is_possible = is_possible && !test.values.empty();
      }
      std::erase_if(condition, [&](const Test& test) { return test.variable == rules_.layout.room; });
      if (is_possible) result.push_back(std::move(condition));
    }
    return result;
  }

  [[nodiscard]] When condition_of(const Row& row, LocationId where) const {
    const std::string& id = rules_.database.objects[row.object].id;
    if (row.when == Row::When::not_in_state) return rules_.is_not(id, row.state);
    return row.when == Row::When::carry ? rules_.carried(id) : settled(rules_.here(id), where);
  }

  void skip_row(Trip& trip) const {
    const std::vector<Row>& rows = sites_[trip.at].travel;
    const Row& failed = rows[trip.row];
    while (rows[trip.row].gist() == failed.gist()) ++trip.row;
    trip.stage = Stage::choosing;
  }

  static void stay(Trip& trip, const Steps& steps) {
    extend(trip.steps, steps);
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
    trip.journey.via.push_back(to);
    extend(trip.steps, rules_.tell(sites_[to].long_text));
  }

  void refuse_over_limit(std::size_t outcomes) const {
    rules_.log.limit(outcomes, kMostOutcomesOfAMotion, source_,
                     "one motion may have at most {} outcomes, over all its conditions and chances");
  }

  void follow(std::vector<Trip> trips, const When& known) {
    rules_.log.heed_limits();
    refuse_over_limit(outcomes_ + trips.size() * known.size());
    for (std::size_t i = 0; i < trips.size(); ++i) {
      while (trips[i].stage == Stage::choosing || trips[i].stage == Stage::taking) {
        const Row& row = sites_[trips[i].at].travel[trips[i].row];
        rules_.source = row.source;
        if (trips[i].stage == Stage::taking) {
          const LocationId far_end = rules_.database.far_end(trips[i].at, row);
          if (row.then == Row::Then::plover_tunnel) return squeeze(trips, i, known, far_end);
          if (row.then == Row::Then::troll_bridge) return cross(trips, i, known, far_end);
          take(trips[i], row);
        } else if (row.when == Row::When::always) {
          trips[i].stage = Stage::taking;
        } else if (row.when == Row::When::chance || row.when == Row::When::no_dwarves) {
          roll(trips, i, row.percent);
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
    lucky.journey.rolls.push_back({percent, true});
    lucky.chance *= percent / 100.0;
    lucky.stage = Stage::taking;
    if (percent >= 100) return;
    unlucky.journey.rolls.push_back({percent, false});
    unlucky.chance *= 1 - percent / 100.0;
    skip_row(unlucky);
    trips.insert(trips.begin() + static_cast<std::ptrdiff_t>(which) + 1, std::move(unlucky));
  }

  void take(Trip& trip, const Row& row) {
    if (row.then == Row::Then::go) return go(trip, row.destination);
    if (row.then == Row::Then::speak) return stay(trip, rules_.speak(row.message));
    extend(trip.steps, rules_.remove("EMERALD", rules_.layout.rooms[trip.at]));
    skip_row(trip);
  }

  void squeeze(const std::vector<Trip>& trips, std::size_t which, const When& known, LocationId far) {
    const VariableId held = rules_.layout.held;
    fork(trips, which, known, rules_.has(held, 0) | (rules_.has(held, 1) & rules_.carried("EMERALD")),
         [&](Trip& trip, bool fits) { fits ? go(trip, far) : stay(trip, rules_.speak("MUST_DROP")); });
  }

  void cross(const std::vector<Trip>& trips, std::size_t which, const When& known, LocationId far) {
    const Steps pay = where(rules_.is("TROLL", "TROLL_UNPAID"), rules_.become("TROLL", "TROLL_PAIDONCE"));
    const When is_owed = rules_.is("TROLL", "TROLL_PAIDONCE");
    std::vector<Trip> barred = trips;
    stay(barred[which], rules_.describe("TROLL", 1) + rules_.become("TROLL", "TROLL_UNPAID") +
                            rules_.put("TROLL", rules_.home_of("TROLL")));
    if (const When when = known & is_owed; !when.empty()) follow(std::move(barred), when);
    fork(trips, which, known & denial_of(is_owed), rules_.carried("BEAR"), [&](Trip& trip, bool has_bear) {
      if (!has_bear) {
        extend(trip.steps, pay);
        return go(trip, far);
      }
      extend(trip.steps, rules_.change("CHASM", "BRIDGE_WRECKED") + rules_.become("TROLL", "TROLL_GONE") +
                             rules_.let_go("BEAR") + rules_.put("BEAR", rules_.layout.rooms[far]) +
                             rules_.become("BEAR", "BEAR_DEAD"));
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
    std::vector<Value> lit{*rules_.layout.rooms[from_], rules_.layout.carried};
    bool may_fall = false;
    for (const Trip& trip : trips) {
      // Standing still has its own action.
      if (!risks_a_fall(trip) || trip.at == from_) continue;
      may_fall = true;
      if (!contains(lit, *rules_.layout.rooms[trip.at])) lit.push_back(*rules_.layout.rooms[trip.at]);
    }
    if (!may_fall) return add_cases(trips, known, false);
    std::ranges::sort(lit);
    if (const auto lamp = rules_.game.thing("LAMP").place) {
      const When is_near = just(among(*lamp, lit, rules_.source));
      add_cases(trips, known & rules_.is("LAMP", "LAMP_BRIGHT") & is_near, false);
    }
    add_cases(trips, known, true);
  }

  void add_cases(const std::vector<Trip>& trips, const When& known, bool is_dark) {
    Action& action = rules_.world.actions[action_];
    refuse_over_limit(outcomes_ += trips.size() * known.size());
    Case option{.source = rules_.source};
    std::vector<Journey> journeys;
    const auto add = [&](const Trip& trip, double share, bool falls) {
      if (!rules_.layout.rooms[trip.at] && !contains(rules_.world.assumptions, kOfForcedGraves))
        rules_.world.assumptions.emplace_back(kOfForcedGraves);
      const Value room = rules_.layout.rooms[trip.at].value_or(*rules_.layout.rooms[from_]);
      Steps steps = trip.steps;
      if (room != rules_.layout.rooms[from_]) extend(steps, rules_.set(rules_.layout.room, room));
      if (falls) extend(steps, rules_.speak("PIT_FALL"));
      if (falls || trip.stage == Stage::dead) extend(steps, rules_.die());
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
    for (const Condition& when : known) {
      action.cases.emplace_back(option).when = when;
      rules_.game.journeys[action_].push_back(journeys);
    }
  }

  RuleBuilder& rules_;
  const IdVector<LocationId, Site>& sites_;
  LocationId from_;
  ActionId action_;
  Span source_;
  std::size_t outcomes_ = 0;
};

}  // namespace

void Compiler::add_exits(LocationId from) {
  const std::vector<Row>& rows = database.sites[from].travel;
  const bool has_toll_bridge = contains(rows, Row::Then::troll_bridge, &Row::then);
  std::set<MotionId> claimed;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<MotionId> motions = rows[row].motions;
    if (rows[row].motions.empty()) {
      for (const MotionId motion : database.motions.ids()) motions.push_back(motion);
    }
    std::erase_if(motions, [&](MotionId motion) {
      // These never reach the table as they are.
      const bool is_intercepted = is_among(database.motions[motion].id, {"NUL", "BACK", "LOOK", "CAVE"});
      return !claimed.insert(motion).second || is_intercepted || namer.word_for(motion).empty();
    });
    if (motions.empty()) continue;
    const MotionId best = std::ranges::min(motions, {}, [&](MotionId motion) {
      const std::string& id = database.motions[motion].id;
      return std::pair(!has_toll_bridge || id != "CROSS", std::ranges::find(kCompassMotions, id));
    });
    source = rows[row].source;
    const ActionId action = add_action(namer.word_for(best), is_in(layout.rooms[from]), {});
    Router(*this, from, action).start_at(row);
    for (const MotionId motion : motions) game.travel[{from, motion}] = action;
  }
}

/// Staying where one is risks a fall in the dark. A motion that can only go nowhere leaves the fall to this.
void Compiler::add_lingering() {
  cite("LAMP");
  const auto null = database.motions.find("NUL");
  const std::string word = null ? namer.word_for(*null) : "";
  const ActionId id = add_action(word.empty() ? "null" : word, is_unlit(),
                                 {{lamp_shines(), {}}, {always(), {}, speak("PIT_FALL") + die(), "dying"}});
  for (Case& option : world.actions[id].cases) {
    if (option.outcomes.size() == 1) continue;
    option.outcomes[0].weight = 100 - kPercentFallingInDark;
    option.outcomes[1].weight = kPercentFallingInDark;
  }
}

}  // namespace clew::cave
