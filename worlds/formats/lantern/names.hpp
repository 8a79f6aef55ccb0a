#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "worlds/formats/lantern/shape.hpp"
#include "worlds/model/world.hpp"

namespace clew::lantern {

/// A tale's ids, and the variables that they stand for: the room, each thing's place, flags and once-marks.
/// A lookup that fails reports it, and gives nothing.
class Names {
 public:
  /// Declares the room and every thing in `world`. The nodes may be null.
  Names(World& world, Shape& shape, const Node* rooms, const Node* things);

  [[nodiscard]] VariableId room() const { return room_; }
  [[nodiscard]] Value carried() const { return room_count_; }
  [[nodiscard]] Value gone() const { return room_count_ + 1; }

  std::optional<Value> find_room(const Node* id);
  /// A room, 'inv' or '_gone'.
  std::optional<Value> find_place(const Node* id);
  std::optional<VariableId> find_thing(const Node* id);
  std::optional<VariableId> find_thing(const std::string& id, Span at);

  enum class FlagUse { set, needed, wins, other };
  /// A flag is declared by its first use.
  VariableId flag(const std::string& id, Span at, FlagUse use);
  /// The same for a flag that may well never be set.
  VariableId flag(const std::string& id, Span at);
  VariableId new_mark(const std::string& label, Span at);

  /// Reports flags that are used but never set. Call it when everything has been read.
  void report_unset_flags();

 private:
  /// Ids of one kind, by position.
  struct Roster {
    std::vector<std::string_view> ids;
    std::unordered_map<std::string_view, std::uint32_t> positions;
    bool is_whole = true;  ///< If not, an unknown id may be in the part that could not be read.

    void add(std::string_view id);
  };
  struct Use {
    VariableId flag;
    Span at;
    FlagUse kind;
  };

  void declare_rooms(std::span<const Node> rooms);
  void declare_things(std::span<const Node> things);
  std::vector<std::string> display_names(std::span<const Node> nodes);
  std::optional<std::uint32_t> find(const Roster& roster, const std::string& id, Span at,
                                    std::string_view kind);
  VariableId declare(Variable variable);

  World& world_;
  Shape& shape_;
  VariableId room_{};
  Value room_count_ = 0;
  DomainId places_domain_{};
  DomainId flag_domain_{};
  Roster rooms_;
  Roster things_;
  std::unordered_map<std::string, VariableId> flags_;
  std::vector<Use> uses_;
};

}  // namespace clew::lantern
