#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worlds/model/world.hpp"

namespace clew::play {

/// The names of the things that lie where the player is, and of those that are carried.
[[nodiscard]] std::vector<std::string> things_here(const World& world, const State& state);
[[nodiscard]] std::vector<std::string> things_carried(const World& world, const State& state);

/// A state in lines of plain text, such as "Room: The Hall". It tells what the model knows, which may be more
/// than the prose has told.
[[nodiscard]] std::vector<std::string> state_lines(const World& world, const State& state);

/// Those lines, and then the choices, as one text for a bot.
[[nodiscard]] std::string state_and_choices(const World& world, const State& state);

struct Passage {
  enum class Kind {
    prose,  ///< The world's own.
    title,  ///< Of the world or an ending.
    room,   ///< Its name.
    state,  ///< A line of state_lines().
    aside,  ///< What lies here or has changed, in clew's words.
    event,  ///< The label of a move that the game has made.
  };

  Kind kind = Kind::prose;
  std::string text;
};

using Passages = std::vector<Passage>;

/// Tells a world that has no front end, and remembers what it has told.
class Narrator {
 public:
  explicit Narrator(const World& world);

  void open(Passages& told);
  /// The room as on a first visit, or the state if the world has no prose for it.
  void look(const State& state, Passages& told) const;
  void tell_move(const Action& action, const State& before, const State& after,
                 const std::vector<const Step*>& ran, Passages& told);

 private:
  void tell(ProseId id, Passages& told);
  void enter_room(const State& state, Passages& told);

  const World* world_;
  std::optional<VariableId> room_;
  bool has_things_;
  IdVector<ProseId, bool> is_told_;
};

}  // namespace clew::play
