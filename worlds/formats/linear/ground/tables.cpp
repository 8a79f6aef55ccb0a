#include "worlds/formats/linear/ground/tables.hpp"

#include <algorithm>
#include <utility>

#include "worlds/model/building.hpp"

namespace clew::linear {

Tables::Tables(const Program& program, const std::function<void()>& heed_limits) : program_(program) {
  const Terms& terms = program.terms;
  for (std::uint32_t i = 0; i < program.clauses.size(); ++i) {
    heed_limits();
    const Clause& clause = program.clauses[i];
    const Symbol head = terms[clause.head].symbol();
    index_.add(terms, clause.head, i);
    heads_.insert(head);
    for (const Atom& atom : clause.body) {
      const Symbol read = terms[atom.term].symbol();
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
  find_finite();
}

// Kahn's algorithm: a table is finite once all those that it calls are.
void Tables::find_finite() {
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

Tables::Predicates Tables::resting_on(Symbol predicate) const { return closure({predicate}, callers_); }

Tables::Predicates Tables::beneath(const std::vector<Symbol>& predicates) const {
  return closure(predicates, callees_);
}

}  // namespace clew::linear
