#include "worlds/formats/linear/compile/packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace clew::linear {
namespace {

// Such facts are harder to read in a cause, so they go without a variable only where that saves many.
constexpr std::size_t kFewestImplied = 12;

std::vector<Value> values_from(Value first, Value end) {
  std::vector<Value> values(end - std::min(first, end));
  std::iota(values.begin(), values.end(), first);
  return values;
}

}  // namespace

Packing::Packing(const Program& program, const Net& net, World& world, Budget& budget)
    : program_(program), net_(net), budget_(budget), start_(net.start.begin(), net.start.end()) {
  std::map<FactId, std::size_t> changes;
  for (const Instance& instance : net.grounder.instances()) {
    budget.require();
    for (const auto& [fact, amount] : instance.change) {
      if (!instance.is_beyond_bound) ++changes[fact];
      sources_.try_emplace(fact, program.rules[instance.rule].source);
    }
  }
  std::vector<const Invariant*> exclusive;
  for (const Invariant& invariant : net.invariants) {
    if (invariant.total == 1) exclusive.push_back(&invariant);
  }
  std::ranges::stable_sort(exclusive, std::greater(),
                           [](const Invariant* invariant) { return invariant->facts.size(); });
  const auto is_like_a_cell = [](const Invariant* invariant) {
    return invariant->is_exact && invariant->facts.size() <= 4;
  };
  const bool has_many_cells =
      static_cast<std::size_t>(std::ranges::count_if(exclusive, is_like_a_cell)) >= kFewestImplied;
  for (const Invariant* invariant : exclusive) {
    budget.require();
    std::vector<FactId> free = invariant->facts;
    std::erase_if(free, [&](FactId fact) { return homes_.contains(fact) || implied_.contains(fact); });
    const bool is_whole = free.size() == invariant->facts.size();
    const auto is_implied = [&](FactId fact) { return implied_.contains(fact); };
    if (has_many_cells && is_like_a_cell(invariant) && !is_whole && !free.empty() &&
        std::ranges::none_of(invariant->facts, is_implied)) {
      const FactId busiest = std::ranges::max(free, {}, [&](FactId fact) { return changes[fact]; });
      std::erase(implied_[busiest] = invariant->facts, busiest);
      std::erase(free, busiest);
      if (free.size() == 1) add_count(free.front(), world);
    }
    if (free.size() > 1) add_rivals(free, invariant->is_exact && is_whole, world);
  }
  for (const auto& [fact, count] : changes) {
    if (count > 0 && !homes_.contains(fact) && !implied_.contains(fact)) add_count(fact, world);
  }
  if (world.variables.empty()) {
    world.variables.add(
        {"state", "the state", Role::choice, world.domains.add({{"start", "as at the start"}})});
    world.start.add(0);
  }
  choose_room(world);
}

std::string Packing::spelt(FactId fact) const {
  const bool is_marked = mode_of(fact) == Atom::Mode::affine &&
                         program_.of_two_modes.contains(program_.terms[atom_of(fact)].symbol());
  return fmt::format("{}{}",
                     is_persistent(fact) ? "!"
                     : is_marked         ? "@"
                                         : "",
                     program_.terms.spelt(atom_of(fact)));
}

void Packing::add_rivals(const std::vector<FactId>& facts, bool is_exact, World& world) {
  const auto variable = static_cast<VariableId>(world.variables.size());
  const auto none = is_exact ? std::nullopt : std::optional(static_cast<Value>(facts.size()));
  Domain domain;
  Value start = none.value_or(0);
  for (const FactId fact : facts) {
    budget_.require();
    if (start_.contains(fact)) start = static_cast<Value>(domain.size());
    homes_[fact] = {variable, static_cast<Value>(domain.size()), none};
    domain.push_back({spelt(fact), in_quotes(spelt(fact))});
  }
  // It is known by what its facts begin with or, failing that, by the first of them.
  std::string id = domain.front().id + ' ';
  for (const DomainValue& value : domain) {
    while (!(value.id + ' ').starts_with(id)) id.resize(id.find_last_of(' ', id.size() - 2) + 1);
  }
  id = id.empty() || ids_.contains(id + '_') ? domain.front().id + " or others" : id + '_';
  ids_.insert(id);
  if (none) domain.push_back({"none", "none of its rivals", DomainValue::Kind::gone});
  sizes_.add(static_cast<Value>(domain.size()));
  world.variables.add(
      {id, in_quotes(id), Role::rivals, world.domains.add(std::move(domain)), sources_[facts.front()]});
  world.start.add(start);
}

void Packing::add_count(FactId fact, World& world) {
  const auto most = net_.most.find(fact);
  budget_.require(most != net_.most.end() ? 2 * sizeof(DomainValue) * static_cast<std::size_t>(most->second)
                                          : 0);
  Domain domain;
  for (std::int32_t count = 0; count <= std::max(1, most != net_.most.end() ? most->second : 0); ++count)
    domain.push_back({std::to_string(count), std::to_string(count)});
  sizes_.add(static_cast<Value>(domain.size()));
  homes_[fact] = {world.variables.add({spelt(fact), in_quotes(spelt(fact)), Role::fact,
                                       world.domains.add(std::move(domain)), sources_[fact]})};
  world.start.add(start_.contains(fact) ? static_cast<Value>(start_[fact]) : 0);
}

// The player's place is the set of rivals that sorts the moves best.
void Packing::choose_room(World& world) const {
  std::map<VariableId, std::size_t> askers;
  for (const Instance& instance : net_.grounder.instances()) {
    for (const auto& [fact, count] : instance.needs.front()) {
      if (const auto home = homes_.find(fact); home != homes_.end() && home->second.value)
        ++askers[home->second.variable];
    }
  }
  std::optional<VariableId> best;
  for (const auto& [variable, count] : askers) {
    if (2 * count >= net_.grounder.instances().size() && sizes_[variable] > (best ? sizes_[*best] : 2))
      best = variable;
  }
  if (!best) return;
  world.variables[*best].role = Role::room;
  world.variables[*best].is_stand_in = true;
}

Test Packing::absent(FactId fact, Span at) const {
  const Home& home = homes_.at(fact);
  if (!home.value) return equals(home.variable, 0, at);
  return among(home.variable,
               joined(values_from(0, *home.value), values_from(*home.value + 1, sizes_[home.variable])), at);
}

std::optional<Condition> Packing::having(const Tally& needs, const std::function<Span(FactId)>& at) const {
  Condition tests;
  for (const auto& [fact, count] : needs) {
    const auto home = homes_.find(fact);
    const auto others = implied_.find(fact);
    if (others != implied_.end()) {
      if (count > 1) return std::nullopt;
      for (const FactId other : others->second) tests.push_back(absent(other, at(fact)));
    } else if (home == homes_.end()) {
      if (!start_.contains(fact) || start_.at(fact) < count) return std::nullopt;
    } else if (home->second.value) {
      if (count > 1) return std::nullopt;
      tests.push_back(equals(home->second.variable, *home->second.value, at(fact)));
    } else {
      tests.push_back(among(home->second.variable,
                            values_from(static_cast<Value>(count), sizes_[home->second.variable]), at(fact)));
    }
  }
  return both({}, tests);
}

std::vector<Case> Packing::changing(const Tally& change, Span at) const {
  std::vector<Case> refusals;
  std::map<VariableId, Value> settings;
  Case effect = certain({}, {}, at);
  std::vector<Step>& steps = effect.outcomes[0].steps;
  for (const auto& [fact, amount] : change) {
    if (net_.bound && amount > 0 && !is_persistent(fact)) {
      const std::int32_t too_many = static_cast<std::int32_t>(*net_.bound) - amount + 1;
      const auto is_full =
          too_many > 0 ? having({{fact, too_many}}, [&](FactId /*fact*/) { return at; }) : Condition();
      if (is_full) refusals.emplace_back(certain(*is_full, {}, at)).is_beyond_bound = true;
    }
    const auto found = homes_.find(fact);
    if (found == homes_.end()) continue;
    const Home& home = found->second;
    const Value size = sizes_[home.variable];
    if (home.value && amount > 0) {
      settings[home.variable] = *home.value;
    } else if (home.value) {
      if (home.none) settings.try_emplace(home.variable, *home.none);
    } else if (size == 2) {
      settings[home.variable] = amount > 0 ? 1 : 0;
    } else {
      // The sum always fits, and saying so lets the explicit engine add without looking. Only the copies of a
      // persistent fact stop at their limit.
      if (amount > 0 && !is_persistent(fact))
        effect.when.push_back(
            among(home.variable, values_from(0, size - std::min(size, static_cast<Value>(amount))), at));
      steps.push_back({.kind = Step::Kind::add, .variable = home.variable, .amount = amount, .source = at});
    }
  }
  for (const auto& [variable, value] : settings) steps.push_back(assign(variable, value, at));
  return joined(std::move(refusals), {effect});
}

}  // namespace clew::linear
