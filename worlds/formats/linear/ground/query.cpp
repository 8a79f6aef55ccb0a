#include "worlds/formats/linear/ground/net.hpp"
#include "worlds/formats/linear/ground/state_search.hpp"

namespace clew::linear {
namespace {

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
