#include "checker/explain/fixes.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "checker/explain/needs.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostGuards = 12;
constexpr std::size_t kMostTestsSearched = 3;
// Each is a pass over the action's moves.
constexpr std::size_t kMostQuestions = 400;

ValueSet allowed_by(const Test& test, std::size_t domain_size) {
  ValueSet values(domain_size);
  values.set(test.values.front());
  return test.negated ? ~values : values;
}

class GuardSearch {
 public:
  GuardSearch(const World& world, ActionId action, StateSpace& space)
      : world_(world), action_(action), space_(space) {}

  std::vector<Guard> run() && {
    const ValueSets harmless = space_.source_values(action_, Harm::none, {});
    const ValueSets fatal = space_.source_values(action_, Harm::fatal, {});
    Condition all;
    Condition lossless;
    for (const Test& test : writable_tests(harmless)) {
      const ValueSet allowed = allowed_by(test, fatal[test.variable].size());
      if (fatal[test.variable].is_subset_of(allowed) || !harmless[test.variable].intersects(allowed))
        continue;
      all.push_back(test);
      if (harmless[test.variable].is_subset_of(allowed)) lossless.push_back(test);
    }
    if (!lossless.empty() && forbids_all(lossless)) {
      search(lossless, true);
      if (guards_.empty()) guards_.push_back({pruned(lossless), true});
    }
    search(all, false);
    return std::move(guards_);
  }

 private:
  /// Those that read most naturally first: what the player has or has done, then has not, then where things
  /// are.
  [[nodiscard]] Condition writable_tests(const ValueSets& harmless) const {
    std::array<Condition, 4> tests;
    for (const VariableId variable : world_.variables.ids()) {
      const Role role = world_.variables[variable].role;
      const bool is_thing = world_.variables[variable].is_thing();
      if (role == Role::flag || role == Role::fact || is_thing) {
        const Value held = is_thing ? carried_value(world_, variable) : 1;
        tests[is_thing ? 0 : 1].push_back({variable, {held}});
        tests[2].push_back({variable, {is_thing ? held : 0}, is_thing});
      }
      if (role != Role::room && role != Role::place && role != Role::rivals) continue;
      for (const Value value : values_in(harmless[variable])) {
        if (world_.domain(variable)[value].kind != DomainValue::Kind::carried)
          tests[3].push_back({variable, {value}});
      }
    }
    Condition all;
    for (const Condition& some : tests) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

  bool forbids_all(const Condition& guard) {
    return space_.source_values(action_, Harm::fatal, guard).front().none();
  }

  Condition pruned(Condition guard) {
    for (std::size_t i = guard.size(); i-- > 0;) {
      if (Condition fewer = without_test(guard, i); forbids_all(fewer)) guard = std::move(fewer);
    }
    return guard;
  }

  void search(const Condition& tests, bool lossless) {
    questions_ = 0;
    const std::size_t before = guards_.size();
    for (std::size_t size = 1; size <= kMostTestsSearched && (!lossless || guards_.size() == before);
         ++size) {
      Condition guard;
      extend(guard, tests, size, lossless);
    }
  }

  void extend(Condition& guard, std::span<const Test> tests, std::size_t size, bool lossless) {
    if (++questions_ > kMostQuestions) return;
    const ValueSets fatal = space_.source_values(action_, Harm::fatal, guard);
    for (std::size_t i = 0; i < tests.size() && guards_.size() < kMostGuards && questions_ <= kMostQuestions;
         ++i) {
      const ValueSet& values = fatal[tests[i].variable];
      const ValueSet allowed = allowed_by(tests[i], values.size());
      // A test must forbid some fatal move, and only the last may forbid all.
      if (values.is_subset_of(allowed) || values.intersects(allowed) == (guard.size() + 1 == size)) continue;
      guard.push_back(tests[i]);
      if (guard.size() < size) {
        extend(guard, tests.subspan(i + 1), size, lossless);
      } else if (is_worth_trying(guard, lossless)) {
        guards_.push_back({guard, lossless});
      }
      guard.pop_back();
    }
  }

  bool is_worth_trying(const Condition& guard, bool lossless) {
    const auto is_in_guard = [&](const Test& test) {
      return std::ranges::any_of(guard, [&](const Test& own) { return are_alike(own, test); });
    };
    if (std::ranges::any_of(
            guards_, [&](const Guard& known) { return std::ranges::all_of(known.tests, is_in_guard); }))
      return false;
    ++questions_;
    return lossless || space_.source_values(action_, Harm::none, guard).front().any();
  }

  const World& world_;
  ActionId action_;
  StateSpace& space_;
  std::vector<Guard> guards_;
  std::size_t questions_ = 0;
};

}  // namespace

std::vector<Guard> guards_against(const World& world, ActionId action, StateSpace& space) {
  return GuardSearch(world, action, space).run();
}

bool is_always_fatal(ActionId action, StateSpace& space) {
  return space.source_values(action, Harm::none, {}).front().none();
}

}  // namespace clew
