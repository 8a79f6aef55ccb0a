#include "worlds/formats/linear/ground/net.hpp"

#include <iterator>

#include "worlds/formats/linear/ground/state_search.hpp"

namespace clew::linear {
namespace {

// Some milliseconds. Most programs end within it, and most endless ones show their loop.
constexpr std::size_t kFirstStatesSearched = 5000;
constexpr std::size_t kMostInstancesSaturated = 500'000;
// Instances that never fire only serve to explain why.
constexpr std::size_t kMostIdleInstances = 5000;
constexpr std::uint32_t kDepthSaturated = 64;

/// The instances that might fire if nothing were used up, if they are not too many.
std::optional<Grounder> saturated(const Program& program, const StateSearch& search,
                                  std::size_t most_instances) {
  if (search.grounder().needs_states()) return std::nullopt;
  std::uint32_t deepest = search.grounder().bound.value_or(0);
  for (const TermId term : program.written) deepest = std::max(deepest, program.terms[term].depth);
  Grounder all = search.grounder();
  return all.saturate(most_instances, deepest + kDepthSaturated) ? std::optional(std::move(all))
                                                                 : std::nullopt;
}

std::optional<Net> by_invariants(const Program& program, Net net, Budget& budget) {
  std::vector<const Multiset*> changes;
  for (const Instance& instance : net.grounder.instances()) {
    if (!instance.is_beyond_bound) changes.push_back(&instance.change);
  }
  net.invariants = find_invariants(program.terms, net.start, changes, budget);
  std::map<FactId, std::int32_t> totals;
  for (const PlaceInvariant& invariant : net.invariants) {
    for (const FactId fact : invariant.facts)
      totals[fact] = std::min(totals.try_emplace(fact, invariant.total).first->second, invariant.total);
  }
  net.most = {net.start.begin(), net.start.end()};
  for (const Multiset* change : changes) {
    for (const auto& [fact, amount] : *change) {
      if (amount < 0) continue;
      const auto bound = net.grounder.bound;
      if (!is_persistent(fact) && !totals.contains(fact) && !bound) return std::nullopt;
      const auto allowed = static_cast<std::int32_t>(bound.value_or(INT32_MAX));
      const std::int32_t total = totals.contains(fact) ? std::min(totals[fact], allowed) : allowed;
      net.most[fact] = std::max(net.most[fact], is_persistent(fact) ? net.grounder.limits.of(fact) : total);
    }
  }
  return net;
}

/// Raises the limit of each persistent fact of which a move needs more copies than are counted, if there can
/// be more. Returns whether there was one.
bool raise_limits(const Program& program, const Grounder& grounder, CopyLimits& limits) {
  const Multiset start = multiset_of(program.start);
  std::unordered_set<FactId> made;
  Multiset wanted;
  for (const Instance& instance : grounder.instances()) {
    for (const auto& [fact, amount] : instance.change) {
      if (is_persistent(fact)) made.insert(fact);
    }
    for (const Multiset& needs : instance.needs) {
      std::ranges::copy_if(needs, std::back_inserter(wanted), [&](const auto& need) {
        return is_persistent(need.first) && need.second > limits.of(need.first);
      });
    }
  }
  std::erase_if(wanted, [&](const auto& need) {
    return !made.contains(need.first) && count_in(start, need.first) < need.second;
  });
  for (const auto& [fact, count] : wanted) limits.raise(fact, count);
  return !wanted.empty();
}

Net net_of(const Program& program, StateSearch& search, const Multiset& start, Budget& budget) {
  if (!search.explore(kFirstStatesSearched)) {
    if (auto all = saturated(program, search, kMostInstancesSaturated)) {
      if (auto net = by_invariants(program, {std::move(*all), start}, budget)) return std::move(*net);
    }
    search.explore(SIZE_MAX);
  }
  const std::deque<Instance>& met = search.grounder().instances();
  std::vector<const Multiset*> changes;
  for (std::size_t i = 0; i < met.size(); ++i) {
    if (search.has_fired(i)) changes.push_back(&met[i].change);
  }
  std::vector<PlaceInvariant> invariants = find_invariants(program.terms, start, changes, budget);
  std::optional<Grounder> all = saturated(program, search, met.size() + kMostIdleInstances);
  if (!all) all = search.grounder();
  return {std::move(*all), start, search.most(), std::move(invariants)};
}

/// Each step uses up one copy of a fact, so that the rules come to rest when the steps run out.
void limit_steps(Program& program, std::int32_t steps, Multiset& start) {
  const Atom step{program.terms.make(program.terms.add_symbol("(step)")), Atom::Mode::affine};
  program.made_as[program.predicate(step)] = {step.mode};
  for (Rule& rule : program.rules) rule.premises.push_back(step);
  if (steps > 0) start.emplace_back(fact_of(step.term, step.mode), steps);
}

/// The values of the query's variables, if it holds in `state`.
std::optional<std::vector<TermId>> values_in(const Multiset& state, Program& program, const Tables& tables,
                                             Budget& budget) {
  struct Found {};
  const Rule& query = *program.query;
  const KnownFacts facts(program.terms, state);
  Multiset linear = state;
  std::erase_if(linear, [](const auto& entry) { return mode_of(entry.first) != Atom::Mode::linear; });
  for (const bool tables_last : {false, true}) {
    Prover prover(program, tables, facts, budget);
    const auto judge = [&](const Usage& usage) {
      if (covers(state, usage.needs) && covers(usage.needs, linear)) throw Found{};
    };
    try {
      prover.match(query, tables_last, std::nullopt,
                   [&] { for_each_usage(program.dialect, prover.uses(), judge); });
      return std::nullopt;
    } catch (const Found&) {
      return prover.values_of(query);
    } catch (const Prover::Diverged&) {
      continue;
    }
  }
  throw Prover::endless_proof(query);
}

}  // namespace

Net ground(Program& program, std::optional<std::uint32_t> bound, Budget& budget) {
  // What the moves need is known only once they are found, so the search may have to start again.
  CopyLimits limits;
  while (true) {
    const Multiset start = multiset_of(program.start, &limits);
    StateSearch search(program, start, limits, bound, budget);
    try {
      Net net = net_of(program, search, start, budget);
      // A search of all the states has met every move that matters.
      if (!raise_limits(program, search.is_done() ? search.grounder() : net.grounder, limits)) return net;
    } catch (const Growth&) {
      if (!raise_limits(program, search.grounder(), limits)) throw;
    }
  }
}

QueryAnswer answer_of(Program& program, std::optional<std::uint32_t> bound, Budget& budget) {
  std::erase_if(program.rules, [&](const Rule& rule) {
    return rule.kind != Rule::Kind::forward || program.query_steps == 0;
  });
  const CopyLimits one_copy;
  Multiset start = multiset_of(program.start, &one_copy);
  if (program.query_steps) limit_steps(program, *program.query_steps, start);
  StateSearch search(program, start, one_copy, bound, budget);
  std::optional<std::vector<TermId>> values;
  QueryAnswer answer;
  answer.moves = search.nearest_at_rest([&](const Multiset& state) {
    return (values = values_in(state, program, search.grounder().tables(), budget)).has_value();
  });
  for (std::size_t i = 0; values && i < values->size(); ++i) {
    const std::string& name = program.query->variables[i];
    const auto number = program.terms.number((*values)[i]);
    if (name != "_")
      answer.bindings.emplace_back(
          name, number ? Datum{static_cast<double>(*number)} : Datum{program.terms.spelt((*values)[i])});
  }
  return answer;
}

}  // namespace clew::linear
