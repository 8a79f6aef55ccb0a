#include "tests/helpers/random_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace clew::testing {
namespace {

class Maker {
 public:
  Maker(std::uint64_t seed, ModelShape shape) : random_(seed), shape_(shape) {}

  World make() && {
    for (unsigned i = 0; i < shape_.variables; ++i) {
      add_variable(i == 0 ? 2 + below(5) : 2 + below(2) * below(3),
                   i == 0 && !chance(15) ? Role::room : Role::counter);
    }
    // Some have domains too wide for a lookup table, though few of the values are ever used.
    for (unsigned i = 0; i < shape_.echoes; ++i) add_variable(chance(10) ? 600 : 4, Role::counter);
    for (unsigned i = 0; i < shape_.actions; ++i) add_action(i);
    if (shape_.everything && chance(15)) world_.after_move = steps(1);
    for (unsigned i = 0, count = 1 + below(3); i < count; ++i) {
      world_.endings.push_back({fmt::format("end{}", i), i == 0 || chance(30), condition(2 + below(3))});
    }
    std::shuffle(world_.endings.begin(), world_.endings.end(), random_);
    world_.requirement = requirement_for(below(100));
    return std::move(world_);
  }

 private:
  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  VariableId any_variable() { return static_cast<VariableId>(below(shape_.variables)); }
  Value any_value(VariableId variable) { return below(world_.domain(variable).size()); }

  void add_variable(unsigned size, Role role) {
    Domain domain;
    for (unsigned value = 0; value < size; ++value) {
      domain.push_back({std::to_string(value), std::to_string(value)});
    }
    const std::string id = fmt::format("v{}", world_.variables.size());
    const VariableId variable = world_.variables.add({id, id, role, world_.domains.add(domain)});
    world_.start.push_back(below(size));
    for (Value value = 0; role == Role::room && value < size; ++value) {
      world_.features.add({Feature::Kind::room, domain[value].id, "a room", {{{variable, {value}}}}});
    }
  }

  Condition condition(unsigned tests) {
    Condition result;
    for (; tests > 0; --tests) {
      Test& test = result.emplace_back(
          Test{.variable = chance(20) ? VariableId{0} : any_variable(), .negated = chance(25)});
      if (chance(15)) test.same_as = shape_.everything && chance(30) ? any_variable() : VariableId{0};
      const Value first = any_value(test.variable);
      const Value second = any_value(test.variable);
      if (!test.same_as || chance(50)) test.values = {first};
      if (first < second && chance(25)) test.values = {first, second};
    }
    return result;
  }

  std::vector<Step> steps(unsigned count) {
    std::vector<Step> result;
    for (; count > 0; --count) {
      Step step{.variable = any_variable(), .from = shape_.everything ? any_variable() : VariableId{0}};
      step.value = any_value(step.variable);
      if (chance(15) && world_.domain(step.from).size() <= world_.domain(step.variable).size()) {
        step.kind = Step::Kind::copy;
      } else if (shape_.everything && chance(10)) {
        step.kind = Step::Kind::add;
        step.amount = static_cast<int>(below(5)) - 2;
      }
      if (shape_.everything && chance(10)) step.when = condition(1);
      result.push_back(step);
      if (step.kind == Step::Kind::set) echo(step, result);
    }
    return result;
  }

  void echo(Step step, std::vector<Step>& result) const {
    for (std::size_t copy = shape_.variables + index_of(step.variable); copy < world_.variables.size();
         copy += shape_.variables) {
      step.variable = static_cast<VariableId>(copy);
      step.value %= 4;
      result.push_back(step);
    }
  }

  void add_action(unsigned number) {
    Action action{.label = fmt::format("act{}", number),
                  .offered = condition(below(2) + (shape_.actions > 60 ? 1 : 0))};
    const unsigned cases = chance(1) ? 70 : 1 + below(2) * below(3);
    for (unsigned i = 0; i < cases; ++i) {
      Case& option = action.cases.emplace_back(Case{.when = condition(cases > 10 ? 3 : below(3))});
      for (unsigned outcomes = shape_.everything && chance(15) ? 3 : 1; outcomes > 0; --outcomes) {
        Outcome& outcome = option.outcomes.emplace_back(Outcome{steps(chance(10) ? 0 : 1 + below(2))});
        if (shape_.everything && chance(8)) outcome.weight_from = any_variable();
        if (shape_.everything && chance(3)) outcome.weight = 0;
      }
    }
    Condition way = action.offered;
    way.insert(way.end(), action.cases[0].when.begin(), action.cases[0].when.end());
    action.cases[0].shows = {
        world_.features.add({Feature::Kind::verb, action.label, action.label, {way}, {}, {}, true})};
    world_.actions.add(std::move(action));
  }

  std::mt19937_64 random_;
  ModelShape shape_;
  World world_;
};

}  // namespace

World random_model(std::uint64_t seed, ModelShape shape) { return Maker(seed, shape).make(); }

}  // namespace clew::testing
