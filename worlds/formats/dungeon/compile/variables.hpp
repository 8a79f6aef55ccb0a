#pragma once

// The variables of a scenario, and what its effects do to them.
//
// A shuffle is put off until it shows: the library is a count of each card, and a reveal picks from the
// topmost chapter that has any left. Nobody looks at the library, so the odds are those of a real shuffle.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/formats/dungeon/size_limit.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/world.hpp"

namespace clew::dungeon {

/// A place where the rules run out. `status` is `reached` there, and `halted` if play then stops.
struct Gap {
  std::string id;
  std::string check;
  Stall words;
  Span source;
  Value reached = 0;
  Value halted = 0;
};

class Tabletop {
 public:
  static constexpr Value kInPlay = 0;

  /// Adds the variables to `target`. The domain of `step` is left for the round to fill.
  Tabletop(const Scenario& written, World& target, SizeLimit limit);

  [[nodiscard]] Test at_least(VariableId counter, int least, Span at) const;
  [[nodiscard]] Condition condition(const Requisites& requisites) const;
  /// Its text, and then its effects.
  [[nodiscard]] std::vector<Step> steps(const Passage& passage);
  [[nodiscard]] std::vector<Step> attack(const Site& site, Span at) const;
  /// Opens the site's chapters, and sets it up.
  [[nodiscard]] std::vector<Step> enter(std::size_t site);
  /// The step that brings play to `gap`, which is added unless one has its id.
  [[nodiscard]] Step reach(Gap gap, Span at, Condition when = {});

  const Scenario& scenario;
  World& world;
  SizeLimit size;
  VariableId status{};
  VariableId cleared{};
  VariableId step{};
  VariableId room{};
  VariableId vitality{};  ///< What is left above the floor of this room.
  VariableId life{};
  VariableId lasting_pressure{};
  VariableId roombound_pressure{};
  VariableId held{};   ///< The size of the Reserve.
  VariableId mixed{};  ///< The last chapter that has been shuffled in with those below it, from 0.
  VariableId ran_out{};
  VariableId rounds{};
  std::vector<VariableId> trackers;
  std::vector<VariableId> in_library;
  std::vector<VariableId> in_reserve;
  std::vector<Gap> gaps;

 private:
  VariableId add(Variable variable, Domain domain, Value start = 0);
  VariableId add_counter(std::string id, std::string name, int most, Span at, int start = 0);
  void add_step(std::vector<Step>& out, Step one);
  void add_effect(const Effect& effect, std::vector<Step>& out);
  void move_tracker(const Effect& effect, std::vector<Step>& out);
  void wrap_tracker(const Effect& effect, std::vector<Step>& out);

  std::map<std::string, std::size_t> gap_positions_;
  VariableId former_mark_{};  ///< Is 0 between moves.
};

}  // namespace clew::dungeon
