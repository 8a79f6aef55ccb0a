#pragma once

// Where the parts of a database are in its model. A session needs this to turn a typed line into an action.

#include "worlds/formats/cave/database.hpp"
#include "worlds/front_end.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::cave {

/// The values of `Layout::asked`. While a question stands, only "yes" and "no" are on offer.
enum Question : Value { kNoQuestion, kBareHands, kAnotherLife };

/// The values of a gem's state, which are not the file's.
enum GemState : Value { kGemUnseen, kGemLoose, kGemInCavity };

inline constexpr Value kMostHeld = 7;
inline constexpr std::uint32_t kPercentFallingInDark = 35;

struct Layout {
  struct Thing {
    /// Missing if no rule moves it. A thing that only comes and goes, such as the troll, is at its first
    /// place or gone.
    std::optional<VariableId> place;
    /// Missing if no rule changes it. Its values are the file's states, but for a gem's. The rug starts under
    /// the dragon and the chain on the bear, seen or not. PLANT2 shares the plant's.
    std::optional<VariableId> state;
    bool is_gem = false;
    Either at;       ///< Where it, or its second half, is in the player's room and is not carried.
    Either carried;  ///< Water and oil are carried in the bottle.
    Either loose;    ///< Where it is not fixed in place.
  };

  /// Its values are the locations where the player can stand. The dead are where their things will fall.
  VariableId room{};
  std::vector<LocationId> sites;                     ///< By value of `room`.
  IdVector<LocationId, std::optional<Value>> rooms;  ///< The other way round.
  Value carried = 0;                                 ///< Of a place.
  Value gone = 0;
  IdVector<ObjectId, Thing> things;
  VariableId held{};     ///< How many things are carried, but for the bird and liquids.
  VariableId asked{};    ///< A Question.
  VariableId deaths{};   ///< It goes up when the player answers kAnotherLife with "yes".
  VariableId gave_up{};  ///< They answered "no".
  VariableId chant{};    ///< How many of fee, fie and foe have been said.
  VariableId chest_hidden{};
  VariableId jade_fetched{};
};

/// What lies behind one outcome of a motion.
struct Journey {
  struct Roll {
    std::uint32_t percent = 0;  ///< 100 for a `nodwarves` row, which spends a number too.
    bool passed = false;
  };

  std::vector<Roll> rolls;
  std::vector<LocationId> via;  ///< Forced rooms, whose descriptions the outcome says.
  /// It ends in a pit, in the dark. It has a twin with the same rolls that does not.
  bool falls = false;
};

struct Game {
  /// A verb's id, and its object if it has one.
  using Command = std::pair<std::string, std::optional<ObjectId>>;

  Database database;
  Layout layout;
  /// The action for each motion that a room's table has a row for.
  std::map<std::pair<LocationId, MotionId>, ActionId> travel;
  /// For those actions, by case and outcome.
  std::map<ActionId, std::vector<std::vector<Journey>>> journeys;
  /// The commands that can change the state. An action is offered where its object is at hand. Where it takes
  /// no case, the command changes nothing; but a THROW then goes on as in the game, to a DROP or an ATTACK.
  /// The object is the one that the game settles on: POUR and DRINK have BOTTLE and WATER, FLY has RUG.
  std::map<Command, ActionId> commands;
  ActionId yes{};
  ActionId no{};
  std::optional<ActionId> hide_chest;  ///< The pirate's. It is automatic.

  /// A blank one, which is nowhere, if there is no object with that id.
  [[nodiscard]] const Layout::Thing& thing(std::string_view id) const {
    static const Layout::Thing blank;
    const auto found = database.objects.find(id);
    return found ? layout.things[*found] : blank;
  }
};

[[nodiscard]] std::shared_ptr<const FrontEnd> make_front_end(std::shared_ptr<const Game> game);

}  // namespace clew::cave
