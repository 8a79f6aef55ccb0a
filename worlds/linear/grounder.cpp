#include "worlds/linear/grounder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "support/text.hpp"

namespace clew::linear {
namespace {

constexpr std::size_t kMostInstances = 1'000'000;

}  // namespace

Tally tallied(Tally entries) {
  std::ranges::sort(entries);
  Tally sums;
  for (const auto& [fact, count] : entries) {
    if (sums.empty() || sums.back().first != fact) sums.emplace_back(fact, 0);
    sums.back().second = is_persistent(fact) ? 1 : sums.back().second + count;
  }
  std::erase_if(sums, [](const auto& sum) { return sum.second == 0; });
  return sums;
}

Tally tally_of(const std::vector<Atom>& ground_atoms) {
  Tally facts;
  for (const Atom& atom : ground_atoms)
    facts.emplace_back(fact_of(atom.term, atom.mode == Atom::Mode::persistent), 1);
  return tallied(std::move(facts));
}

Grounder::Grounder(Program& program, std::optional<std::uint32_t> bound, Budget& budget)
    : program_(&program), bound_(bound), budget_(&budget), proves_last_(program.rules.size()) {
  for (const auto& [predicate, clauses] : program.tables) {
    for (const Clause& clause : clauses) {
      for (const TermId atom : clause.body) read_by_tables_.insert(program.terms[atom].symbol());
    }
  }
  for (std::size_t rule = 0; rule < program.rules.size(); ++rule) {
    const std::vector<Atom>& premises = program.rules[rule].premises;
    for (std::size_t i = 0; i < premises.size(); ++i)
      readers_[program.terms[premises[i].term].symbol()].emplace_back(rule, i);
    match(rule, std::nullopt, std::nullopt);
  }
}

bool Grounder::learn(FactId fact) {
  if (!known_.all.insert(fact).second) return false;
  const Symbol predicate = program_->terms[atom_of(fact)].symbol();
  known_.by_predicate[predicate].push_back(fact);
  if (is_persistent(fact) && read_by_tables_.contains(predicate)) {
    for (std::size_t rule = 0; rule < program_->rules.size(); ++rule) match(rule, std::nullopt, std::nullopt);
  } else {
    for (const auto& [rule, premise] : readers_[predicate]) match(rule, premise, fact);
  }
  return true;
}

// Premises are taken from left to right, as Celf and Ceptre take them. If a table then has no end of answers,
// it may still have few once the facts have given its variables their values.
void Grounder::match(std::size_t rule, std::optional<std::size_t> premise, std::optional<FactId> fact) {
  const Rule& written = program_->rules[rule];
  std::vector<std::size_t> order;
  if (premise) order.push_back(*premise);
  for (const bool late : {false, true}) {
    for (std::size_t i = 0; i < written.premises.size(); ++i) {
      const bool is_late =
          proves_last_[rule] && program_->tables.contains(program_->terms[written.premises[i].term].symbol());
      if (i != premise && is_late == late) order.push_back(i);
    }
  }
  try {
    Prover prover(*program_, known_, *budget_);
    prover.match(written, order, fact, [&] { record(rule, prover); });
  } catch (const Prover::Diverged&) {
    if (proves_last_[rule]) {
      throw Refusal{
          written.source, "endless-proof",
          fmt::format("the search for proofs of the premises of {} does not end", in_quotes(written.name)),
          "a table has no end of answers, calls itself before it has made progress, or counts past " +
              with_commas(kDeepestTerm)};
    }
    proves_last_[rule] = true;
    match(rule, premise, fact);
  }
}

void Grounder::record(std::size_t rule, Prover& prover) {
  const Rule& written = program_->rules[rule];
  Terms& terms = program_->terms;
  Instance instance{rule};
  for (std::uint32_t i = 0; i < written.variables.size(); ++i)
    instance.values.push_back(prover.filled(terms.variable(i)));
  if (written.script_entry) instance.script_entry = prover.filled(*written.script_entry);
  Tally needs;
  for (const Prover::Use& use : prover.uses()) {
    needs.emplace_back(use.fact, 1);
    if (use.is_consumed) instance.change.emplace_back(use.fact, -1);
  }
  for (const Atom& atom : written.conclusions) {
    const TermId made = prover.filled(atom.term);
    if (!terms[made].is_ground) {
      throw Refusal{atom.source, "unbound-variable",
                    fmt::format("the rule {} would make {}, in which a variable has no value",
                                in_quotes(written.name), in_quotes(terms.spelt(made))),
                    "a table proves its premise for any value; let a fact supply one"};
    }
    instance.change.emplace_back(fact_of(made, atom.mode == Atom::Mode::persistent), 1);
  }
  instance.change = tallied(std::move(instance.change));
  needs = tallied(std::move(needs));
  const auto [entry, is_new] =
      positions_.try_emplace({rule, instance.values, instance.change}, instances_.size());
  if (is_new) instances_.push_back(std::move(instance));
  Instance& known = instances_[entry->second];
  if (std::ranges::count(known.needs, needs) > 0) return;
  ways_.emplace_back(entry->second, known.needs.size());
  known.needs.push_back(std::move(needs));
  if (is_new) known.is_beyond_bound = !passes_bound(known);
  if (most_instances_ && ways_.size() > *most_instances_) throw TooMany{};
  if (ways_.size() > kMostInstances)
    throw Refusal{written.source, "too-large",
                  fmt::format("the rules have more than {} instances", with_commas(kMostInstances)),
                  "the last was of this rule"};
}

bool Grounder::passes_bound(const Instance& instance) const {
  if (!bound_) return true;
  const Terms& terms = program_->terms;
  std::uint32_t deepest = *bound_;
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
    for (std::size_t next = 0; next < instances_.size(); ++next) {
      if (instances_[next].is_beyond_bound) continue;
      for (const auto& [fact, count] : instances_[next].change) {
        if (program_->terms[atom_of(fact)].depth > deepest) return false;
        learn(fact);
      }
    }
  } catch (const TooMany&) {
    return false;
  } catch (const Refusal&) {
    // It may be about facts that never come together.
    return false;
  }
  return true;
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
