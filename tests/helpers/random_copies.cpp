#include "tests/helpers/random_copies.hpp"

#include <random>
#include <string>

#include "worlds/model/building.hpp"

namespace clew::testing {
namespace {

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
    world_.endings = {{"won", true, {equals(flags_[2], 1, {})}}};
    return std::move(world_);
  }

 private:
  Value below(Value bound) { return static_cast<Value>(dice_() % bound); }
  [[nodiscard]] Test here(Value room) const { return equals(room_, room, {}); }

  VariableId add(Variable variable, Value values, Value start = 0) {
    Domain domain;
    for (Value value = 0; value < values; ++value)
      domain.push_back({std::to_string(value), std::to_string(value)});
    if (variable.role == Role::hand) domain.back().kind = DomainValue::Kind::carried;
    variable.domain = world_.domains.add(std::move(domain));
    world_.start.push_back(start);
    return world_.variables.add(std::move(variable));
  }

  Action& add_action(const std::string& verb, Condition offered, Condition when, std::vector<Step> steps) {
    return world_.actions.emplace_back(Action{.label = verb + std::to_string(world_.actions.size()),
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
    world_.actions.add(std::move(take));
    world_.actions.add(std::move(drop));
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
  World world_;
  VariableId room_{};
  std::vector<VariableId> things_;
  std::vector<VariableId> flags_;
};

}  // namespace

World random_world_with_copies(std::uint64_t seed) { return CopyWorldMaker(seed).run(); }

}  // namespace clew::testing
