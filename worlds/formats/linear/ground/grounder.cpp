#include "worlds/formats/linear/ground/grounder.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {
namespace {

constexpr std::size_t kMostInstances = 1'000'000;
constexpr std::size_t kAdditionsBetweenChecks = 64;

/// A conclusion would hold a variable.
struct Unbound : Refusal {};

}  // namespace

Grounder::Grounder(Program& program, CopyLimits copy_limits, std::optional<std::uint32_t> most,
                   Budget& budget)
    : limits(std::move(copy_limits)),
      bound(most),
      program_(&program),
      budget_(&budget),
      tables_(std::make_shared<Tables>(program, [&] { budget.require(); })),
      proves_last_(program.rules.size()) {
  for (std::size_t rule = 0; rule < program.rules.size(); ++rule) {
    const std::vector<Atom>& premises = program.rules[rule].premises;
    for (std::uint32_t i = 0; i < premises.size(); ++i) {
      readers_.add(program.terms, premises[i].term, static_cast<std::uint32_t>(premises_.size()));
      premises_.emplace_back(rule, i);
      premises_of_[program.terms.symbol(premises[i].term)].emplace_back(rule, i);
    }
    match(rule, known_);
  }
}

const Grounder::Dependents& Grounder::dependents_of(Symbol predicate) {
  const auto [entry, is_new] = dependents_.try_emplace(predicate);
  if (!is_new) return entry->second;
  entry->second.predicates = tables_->resting_on(predicate);
  for (const Symbol above : entry->second.predicates) {
    for (const auto& [rule, premise] : premises_of_[above]) {
      const auto [first, is_only] = entry->second.rules.try_emplace(rule, premise);
      if (!is_only || !tables_->is_finite(above)) first->second.reset();
    }
  }
  return entry->second;
}

void Grounder::learn(FactId fact) {
  if (!known_.add(program_->terms, fact)) return;
  budget_->require();
  const Symbol predicate = program_->terms.symbol(atom_of(fact));
  if (tables_->reads(predicate, mode_of(fact))) {
    const Dependents& dependents = dependents_of(predicate);
    for (const auto& [rule, first] : dependents.rules)
      match(rule, known_, Prover::Pivot{fact, first, &dependents.predicates});
  } else {
    for (const std::uint32_t reader : readers_.candidates(program_->terms, atom_of(fact)))
      match(premises_[reader].first, known_, Prover::Pivot{fact, premises_[reader].second});
  }
}

void Grounder::match_in(const Multiset& state) {
  const KnownFacts facts(program_->terms, state);
  for (const std::size_t rule : matched_by_state_) match(rule, facts);
}

void Grounder::match(std::size_t rule, const KnownFacts& facts, const std::optional<Prover::Pivot>& pivot) {
  if (!facts.is_one_state() && matched_by_state_.contains(rule)) return;
  budget_->require();
  const Rule& written = program_->rules[rule];
  try {
    Prover prover(*program_, *tables_, facts, *budget_);
    return prover.match(written, proves_last_[rule], pivot, [&] { record(rule, prover); });
  } catch (const Prover::Diverged&) {
    if (!proves_last_[rule]) {
      proves_last_[rule] = true;
      return match(rule, facts, pivot);
    }
    if (facts.is_one_state()) throw Prover::endless_proof(written);
  } catch (const Prover::NeedsOneState&) {
    proves_last_[rule] = false;
  } catch (const Unbound&) {
    if (facts.is_one_state()) throw;
  }
  matched_by_state_.insert(rule);
}

void Grounder::record(std::size_t rule, Prover& prover) {
  const Rule& written = program_->rules[rule];
  Terms& terms = program_->terms;
  Instance instance{rule, prover.values_of(written)};
  if (written.script_entry) instance.script_entry = prover.filled(*written.script_entry);
  for (const Atom& atom : written.conclusions) {
    const TermId made = prover.filled(atom.term);
    if (!terms[made].is_ground) {
      throw Unbound{{atom.source, "unbound-variable",
                     fmt::format("the rule {} would make {}, in which a variable has no value",
                                 in_quotes(written.name), in_quotes(terms.spelt(made))),
                     "its premises hold for any value of it; add one that gives it a value"}};
    }
    instance.change.emplace_back(fact_of(made, atom.mode), 1);
  }
  for_each_usage(program_->dialect, prover.uses(), [&](const Usage& usage) {
    Instance one = instance;
    if (written.kind == Rule::Kind::forward)
      one.change = summed(joined(std::move(one.change), usage.change), &limits);
    add(std::move(one), usage.needs);
  });
}

void Grounder::add(Instance instance, Multiset needs) {
  const std::size_t rule = instance.rule;
  if (++additions_ % kAdditionsBetweenChecks == 0) budget_->require();
  const auto [entry, is_new] =
      positions_.try_emplace({rule, instance.values, instance.change}, instances_.size());
  if (is_new) instances_.push_back(std::move(instance));
  Instance& known = instances_[entry->second];
  if (!is_new && (known.needs.front() == needs || !later_ways_.emplace(entry->second, needs).second)) return;
  ways_.emplace_back(entry->second, known.needs.size());
  known.needs.push_back(std::move(needs));
  if (is_new) known.is_beyond_bound = !passes_bound(known);
  if (ways_.size() > std::min(kMostInstances, most_instances_))
    throw Refusal{program_->rules[rule].source, "too-large",
                  fmt::format("the rules have more than {} instances", with_commas(kMostInstances)),
                  "the last was of this rule"};
}

bool Grounder::passes_bound(const Instance& instance) const {
  if (!bound) return true;
  const Terms& terms = program_->terms;
  std::uint32_t deepest = *bound;
  for (const auto& [fact, count] : instance.needs.front()) {
    for (const TermId argument : terms[atom_of(fact)].arguments)
      deepest = std::max(deepest, terms[argument].depth);
  }
  return std::ranges::all_of(instance.change, [&](const auto& change) {
    return std::ranges::all_of(terms[atom_of(change.first)].arguments, [&](TermId argument) {
      return terms[argument].depth <= deepest || program_->written.contains(argument);
    });
  });
}

bool Grounder::saturate(std::size_t most_instances, std::uint32_t deepest) {
  most_instances_ = most_instances;
  try {
    for (std::size_t next = 0; next < instances_.size() && !needs_states(); ++next) {
      if (instances_[next].is_beyond_bound) continue;
      for (const auto& [fact, count] : instances_[next].change) {
        if (program_->terms[atom_of(fact)].depth > deepest) return false;
        learn(fact);
      }
    }
  } catch (const Refusal&) {
    // Even if it is not for those limits, it may be about facts that never come together.
    return false;
  }
  return !needs_states();
}

std::string Grounder::label(const Instance& instance) const {
  const Rule& rule = program_->rules[instance.rule];
  std::string text = rule.name;
  for (std::size_t i = 0; i < instance.values.size(); ++i) {
    if (!rule.variables[i].empty()) text += ' ' + program_->terms.spelt(instance.values[i], true);
  }
  return text;
}

}  // namespace clew::linear
