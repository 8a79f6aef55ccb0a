#include "tests/helpers/random_adventure.hpp"

#include <fmt/format.h>

#include <random>

#include "tests/helpers/random_model.hpp"

namespace clew::testing {
namespace {

constexpr VariableId kRoom{0};

class Builder {
 public:
  explicit Builder(std::uint64_t seed) : random_(seed), rooms_(2 + below(5)) {}

  World build() && {
    declare(Role::room, rooms_, 0);
    for (unsigned i = 1 + below(3); i > 0; --i)
      things_.push_back(declare(Role::place, rooms_ + 2, below(rooms_ + 1)));
    for (unsigned i = 2 + below(3); i > 0; --i) flags_.push_back(declare(Role::flag, 2, 0));
    const VariableId won = declare(Role::flag, 2, 0);
    for (Value room = 1; room < rooms_; ++room) join(below(room), room);
    for (unsigned i = below(3); i > 0; --i) join(below(rooms_), below(rooms_));
    for (const VariableId thing : things_) make_portable(thing);
    for (unsigned i = 1 + below(4); i > 0; --i) add_puzzle();
    if (chance(30)) add_switch();
    add({in_room(rooms_ - 1)}, guard(below(3)), {{{set(won, 1)}}});
    world_.endings.push_back(
        {"win", true, chance(90) ? Condition{{won, {1}}} : Condition{in_room(below(rooms_)), test()}});
    if (chance(30)) world_.endings.push_back({"dead", false, guard(1 + below(2))});
    world_.requirement = requirement_for(below(100));
    return std::move(world_);
  }

 private:
  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  VariableId any(const std::vector<VariableId>& variables) { return variables[below(variables.size())]; }
  [[nodiscard]] Value carried() const { return rooms_; }
  static Test in_room(Value room) { return {kRoom, {room}}; }
  static Step set(VariableId variable, Value value) { return {.variable = variable, .value = value}; }

  VariableId declare(Role role, unsigned size, Value start) {
    Domain domain;
    for (Value value = 0; value < size; ++value) {
      const std::string id = std::to_string(value);
      domain.push_back({id, id, value == carried() ? DomainValue::Kind::carried : DomainValue::Kind::plain});
      if (role == Role::room) world_.features.add({Feature::Kind::room, id, "a room", {{in_room(value)}}});
    }
    world_.start.push_back(start);
    const std::string id = fmt::format("v{}", world_.variables.size());
    return world_.variables.add({id, id, role, world_.domains.add(domain)});
  }

  Test test() {
    if (chance(50)) return {any(flags_), {chance(70) ? 1U : 0U}};
    if (chance(20)) return {any(things_), {below(rooms_)}};
    if (chance(15)) return {any(things_), {}, chance(30), kRoom};
    return {any(things_), {carried()}, chance(25)};
  }

  Condition guard(unsigned tests) {
    Condition condition;
    for (; tests > 0; --tests) condition.push_back(test());
    return condition;
  }

  Step effect() {
    if (chance(60)) return set(any(flags_), chance(80) ? 1 : 0);
    return chance(20) ? set(kRoom, below(rooms_)) : set(any(things_), below(rooms_ + 2));
  }

  void add(Condition offered, Condition when, std::vector<Outcome> outcomes) {
    Action action{fmt::format("act{}", world_.actions.size()), std::move(offered)};
    Condition way = action.offered;
    way.insert(way.end(), when.begin(), when.end());
    action.cases.push_back({std::move(when), std::move(outcomes)});
    world_.features.add({Feature::Kind::verb, action.label, action.label, {way}});
    world_.actions.add(std::move(action));
  }

  void join(Value from, Value to) {
    const Condition lock = guard(chance(25) ? 1 : 0);
    add({in_room(from)}, lock, {{{set(kRoom, to)}}});
    if (chance(8)) {
      world_.actions.back().cases.insert(world_.actions.back().cases.begin(),
                                         {guard(1), {{{set(kRoom, to), effect()}}}});
    }
    if (chance(75)) add({in_room(to)}, lock, {{{set(kRoom, from)}}});
  }

  void make_portable(VariableId thing) {
    add({{thing, {}, false, kRoom}}, guard(chance(15) ? 1 : 0), {{{set(thing, carried())}}});
    const Step drop{.kind = Step::Kind::copy, .variable = thing, .from = kRoom};
    if (chance(75)) add({{thing, {carried()}}}, guard(chance(10) ? 1 : 0), {{{drop}}});
  }

  void add_puzzle() {
    Condition offered{in_room(below(rooms_))};
    std::vector<Outcome> outcomes{{{effect()}}};
    if (chance(50)) {
      const VariableId tool = any(things_);
      offered.push_back({tool, {carried()}});
      if (chance(50)) outcomes[0].steps.push_back(set(tool, carried() + 1));
    }
    if (chance(20)) outcomes.push_back({{effect()}});
    add(offered, guard(below(2)), outcomes);
  }

  void add_switch() {
    const VariableId flag = any(flags_);
    const Value room = below(rooms_);
    for (const Value value : {0U, 1U}) add({in_room(room)}, {}, {{{set(flag, value)}}});
  }

  std::mt19937_64 random_;
  unsigned rooms_;
  World world_;
  std::vector<VariableId> things_;
  std::vector<VariableId> flags_;
};

}  // namespace

World random_adventure(std::uint64_t seed) { return Builder(seed).build(); }

}  // namespace clew::testing
