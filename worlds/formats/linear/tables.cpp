#include "worlds/formats/linear/tables.hpp"

#include <iterator>

#include "worlds/model/building.hpp"

namespace clew::linear {

void AtomIndex::add(const Terms& terms, TermId atom, std::uint32_t entry) {
  const std::vector<TermId>& arguments = terms[atom].arguments;
  Predicate& predicate = predicates_[terms.symbol(atom)];
  predicate.all.push_back(entry);
  predicate.columns.resize(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Column& column = predicate.columns[i];
    (terms[arguments[i]].is_ground ? column.ground[arguments[i]] : column.open).push_back(entry);
  }
}

std::vector<std::uint32_t> AtomIndex::candidates(const Terms& terms, TermId atom) const {
  const auto predicate = predicates_.find(terms.symbol(atom));
  if (predicate == predicates_.end()) return {};
  const Entries none;
  const Entries* equal = &predicate->second.all;
  const Entries* open = &none;
  for (std::size_t i = 0; i < predicate->second.columns.size(); ++i) {
    const TermId argument = terms[atom].arguments[i];
    if (!terms[argument].is_ground) continue;
    const Column& column = predicate->second.columns[i];
    const auto found = column.ground.find(argument);
    const Entries& same = found != column.ground.end() ? found->second : none;
    if (same.size() + column.open.size() >= equal->size() + open->size()) continue;
    equal = &same;
    open = &column.open;
  }
  Entries both;
  both.reserve(equal->size() + open->size());
  std::ranges::merge(*equal, *open, std::back_inserter(both));
  return both;
}

Tables::Tables(const Program& program, const std::function<void()>& heed_limits) : program_(program) {
  const Terms& terms = program.terms;
  for (std::uint32_t i = 0; i < program.clauses.size(); ++i) {
    heed_limits();
    const Clause& clause = program.clauses[i];
    const Symbol head = terms.symbol(clause.head);
    index_.add(terms, clause.head, i);
    heads_.insert(head);
    for (const Atom& atom : clause.body) {
      const Symbol read = terms.symbol(atom.term);
      callees_[head].push_back(read);
      callers_[read].push_back(head);
      if (program.dialect == Dialect::ceptre || atom.mode != Atom::Mode::persistent)
        linear_callers_[read].push_back(head);
    }
  }
  std::vector<Symbol> users;
  for (const auto& [predicate, modes] : program.made_as) {
    const auto callers = linear_callers_.find(predicate);
    if (callers != linear_callers_.end() && modes != std::set{Atom::Mode::persistent})
      extend(users, callers->second);
  }
  using_up_ = closure(std::move(users), linear_callers_);

  // Kahn's algorithm: a table is finite once all those that it calls are.
  std::unordered_map<Symbol, std::ptrdiff_t> open_calls;
  std::vector<Symbol> pending;
  for (const Symbol head : heads_) {
    open_calls[head] = std::ranges::count_if(callees_[head], [&](Symbol callee) { return has(callee); });
    if (open_calls[head] == 0) pending.push_back(head);
  }
  while (!pending.empty()) {
    const auto callers = callers_.find(*finite_.insert(pending.back()).first);
    pending.pop_back();
    if (callers == callers_.end()) continue;
    for (const Symbol caller : callers->second) {
      if (--open_calls[caller] == 0) pending.push_back(caller);
    }
  }
}

Tables::Predicates Tables::closure(std::vector<Symbol> pending, const Edges& edges) {
  Predicates found;
  while (!pending.empty()) {
    const Symbol next = pending.back();
    pending.pop_back();
    const auto more = edges.find(next);
    if (found.insert(next).second && more != edges.end()) extend(pending, more->second);
  }
  return found;
}

}  // namespace clew::linear
