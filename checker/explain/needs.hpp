#pragma once

// Why something can never happen: what it needs, what would bring that about, what that needs in turn.

#include <memory>
#include <string>
#include <vector>

#include "worlds/model/value_sets.hpp"
#include "worlds/world.hpp"

namespace clew {

/// A case that would change a variable, and the step that would do it.
struct Way {
  const Action* action;
  const Case* option;
  const Step* step;
  std::size_t number;  ///< Of the case, among all of the world.
};

/// The room in which `action` is offered, or null unless there is just one.
[[nodiscard]] const DomainValue* only_room_of(const Task& task, const Action& action);

[[nodiscard]] std::vector<std::string> ids_of(const Domain& domain, const std::vector<Value>& values);
/// `condition` less the test at `position`.
[[nodiscard]] Condition without_test(Condition condition, std::size_t position);

class Needs {
 public:
  /// `can_be` holds every value that each variable can still take.
  Needs(const World& world, ValueSets can_be);
  /// The same for other values, which must outlive the result. It does not read the world again.
  [[nodiscard]] Needs within(const ValueSets& can_be) const;

  /// The tests of `condition` that can never hold. One that compares a thing's place with the room
  /// is put plainly: as being in the thing's room, or as the thing being in play.
  [[nodiscard]] std::vector<Test> unmet(const Condition& condition) const;
  [[nodiscard]] std::vector<Test> unmet(const Way& way) const;

  /// The ways toward `need` at the edge of what is possible, those with the fewest unmet tests first.
  /// For a room deep behind a locked door, that is the door, not the room's own exits.
  /// If there is none, they are the ways that need their own result.
  struct Approach {
    std::vector<Way> ways;
    std::vector<Value> upstream;  ///< Other values out of reach that lead to `need`, the nearest first.
  };
  [[nodiscard]] Approach approach(const Test& need) const;

  /// Each way that would meet `need` directly.
  [[nodiscard]] std::vector<Way> ways_to(const Test& need) const;

  /// "'go west' from The Yard", or "'take key'".
  [[nodiscard]] std::string name(const Way& way) const;

  [[nodiscard]] const ValueSets& can_be() const { return *can_be_; }

 private:
  struct Index;

  [[nodiscard]] Test plainly(const Test& test) const;
  [[nodiscard]] std::vector<Value> values_meeting(const Test& need) const;
  /// The first of unmet(way) that is about `variable`. It may be kept in `scratch`.
  [[nodiscard]] const Test* unmet_about(const Way& way, VariableId variable, Test& scratch) const;

  const World& world_;
  std::shared_ptr<const Index> index_;
  std::shared_ptr<const ValueSets> own_values_;
  const ValueSets* can_be_;
};

}  // namespace clew
