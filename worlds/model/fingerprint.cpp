// Saves and checkpoints hold fingerprints, so this must not change: a checkpoint would be refused.

#include "worlds/model/fingerprint.hpp"

#include <fmt/format.h>

namespace clew {
namespace {

/// FNV-1a, which is the same on every machine.
class RuleHash {
 public:
  explicit RuleHash(const Task& task) {
    for (const VariableId id : task.variables.ids()) {
      add("variable", task.variables[id].id, task.start[id]);
      for (const DomainValue& value : task.domain(id)) add("value", value.id);
    }
    for (const Action& action : task.actions) {
      add("action", action.label, action.automatic, action.weight, number(action.weight_from),
          int{action.die});
      add_condition(action.offered);
      for (const Case& option : action.cases) {
        add("case");
        add_condition(option.when);
        for (const Outcome& outcome : option.outcomes) {
          add("outcome", outcome.weight, number(outcome.weight_from));
          add_steps(outcome.steps);
        }
      }
    }
    add("after");
    add_steps(task.after_move);
    for (const Ending& ending : task.endings) {
      add("ending", ending.id, ending.won);
      add_condition(ending.when);
    }
  }

  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  static std::size_t number(std::optional<VariableId> id) { return id ? index_of(*id) + 1 : 0; }

  template <class... Parts>
  void add(const Parts&... parts) {
    (add_text(fmt::to_string(parts)), ...);
  }

  void add_text(const std::string& text) {
    for (const char byte : text + '\0') hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }

  void add_condition(const Condition& condition) {
    for (const Test& test : condition) {
      add("test", index_of(test.variable), test.negated, number(test.same_as));
      for (const Value value : test.values) add(value);
    }
  }

  void add_steps(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::say) continue;
      add("step", index_of(step.kind), index_of(step.variable), step.value, index_of(step.from), step.amount);
      add_condition(step.when);
    }
  }

  std::uint64_t hash_ = 0xCBF29CE484222325;
};

}  // namespace

std::string fingerprint_of(const Task& task) { return fmt::format("{:016x}", RuleHash(task).value()); }

}  // namespace clew
