#include "worlds/linear/prover.hpp"
#include <algorithm>

namespace clew::linear {
namespace {

// Each goal of a proof is a few frames of the stack.
constexpr std::size_t kDeepestProof = 2 * kDeepestTerm + 500;
// Since the last premise of the rule was taken up. About a second.
constexpr std::uint64_t kMostStepsInAProof = 60'000'000;
constexpr std::uint64_t kStepsBetweenChecks = 1 << 16;
// A table that goes round in a circle, such as a symmetric one, is back at its goal in a few steps.
constexpr int kLongestCircle = 256;

}  // namespace

void Prover::step(std::size_t depth) {
  if (++steps_ % kStepsBetweenChecks == 0) budget_.require();
  if (depth > kDeepestProof || ++steps_in_proof_ > kMostStepsInAProof) throw Diverged{};
}

Prover::Closure Prover::followed(Closure closure) const {
  while (terms_[closure.term].is_variable) {
    const std::optional<Closure>& value = values_[closure.frame + terms_[closure.term].head];
    if (!value) break;
    closure = *value;
  }
  return closure;
}

bool Prover::occurs(std::uint32_t slot, Closure closure, std::size_t depth) {
  closure = followed(closure);
  const Terms::Term& term = terms_[closure.term];
  if (term.is_ground || term.is_variable) return term.is_variable && closure.frame + term.head == slot;
  step(depth);
  return std::ranges::any_of(term.arguments, [&](TermId argument) {
    return occurs(slot, {argument, closure.frame}, depth + 1);
  });
}

bool Prover::unify(Closure a, Closure b, std::size_t depth) {
  step(depth);
  a = followed(a);
  b = followed(b);
  if (terms_[a.term].is_ground && terms_[b.term].is_ground) return a.term == b.term;
  if (terms_[b.term].is_variable) std::swap(a, b);
  const Terms::Term& left = terms_[a.term];
  const Terms::Term& right = terms_[b.term];
  if (left.is_variable) {
    const std::uint32_t slot = a.frame + left.head;
    if (occurs(slot, b, 0)) return right.is_variable;
    values_[trail_.emplace_back(slot)] = b;
    return true;
  }
  if (left.head != right.head || left.arguments.size() != right.arguments.size()) return false;
  for (std::size_t i = 0; i < left.arguments.size(); ++i) {
    if (!unify({left.arguments[i], a.frame}, {right.arguments[i], b.frame}, depth + 1)) return false;
  }
  return true;
}

void Prover::undo(std::size_t trail_size) {
  for (; trail_.size() > trail_size; trail_.pop_back()) values_[trail_.back()].reset();
}

TermId Prover::resolve(Closure closure, std::size_t depth) {
  closure = followed(closure);
  if (terms_[closure.term].is_ground) return closure.term;
  if (terms_[closure.term].is_variable) return terms_.variable(0);
  step(depth);
  std::vector<TermId> arguments = terms_[closure.term].arguments;
  for (TermId& argument : arguments) argument = resolve({argument, closure.frame}, depth + 1);
  return terms_.make(terms_[closure.term].symbol(), std::move(arguments));
}

// A proof of a ground goal that needs that very goal again can do without the circle.
bool Prover::repeats(const Goal& goal) {
  int looked = 0;
  for (const Goal* above = goal.parent; above != nullptr && ++looked < kLongestCircle;
       above = above->parent) {
    if (above->atom.term == goal.atom.term && terms_[goal.atom.term].is_ground) return true;
  }
  return false;
}

void Prover::try_fact(const Goal& goal, FactId fact, std::size_t depth) {
  if (goal.mode == Atom::Mode::persistent && !is_persistent(fact)) return;
  const std::size_t trail_size = trail_.size();
  if (unify(goal.atom, {atom_of(fact)}, 0)) {
    uses_.push_back({fact, goal.mode == Atom::Mode::linear && !is_persistent(fact)});
    solve(goal.next, depth + 1);
    uses_.pop_back();
  }
  undo(trail_size);
}

void Prover::try_clauses(const Goal& goal, const std::vector<Clause>& clauses, std::size_t depth) {
  const std::size_t trail_size = trail_.size();
  const auto frame = static_cast<std::uint32_t>(values_.size());
  for (const Clause& clause : clauses) {
    values_.resize(frame + clause.variables);
    if (unify(goal.atom, {clause.head, frame}, 0)) {
      std::vector<Goal> body(clause.body.size());
      for (std::size_t i = 0; i < body.size(); ++i)
        body[i] = {{clause.body[i], frame},
                   Atom::Mode::persistent,
                   i + 1 < body.size() ? &body[i + 1] : goal.next,
                   &goal};
      solve(body.empty() ? goal.next : body.data(), depth + 1);
    }
    undo(trail_size);
  }
  values_.resize(frame);
}

void Prover::solve(const Goal* goal, std::size_t depth) {
  if (goal == nullptr) return (*on_match_)();
  step(depth);
  Goal here = *goal;
  if (const TermId atom = resolve(goal->atom, 0); terms_[atom].is_ground) here.atom = {atom};
  const Symbol predicate = terms_[here.atom.term].symbol();
  if (terms_[here.atom.term].is_ground) {
    for (const bool persistent : {false, true}) {
      if (known_.all.contains(fact_of(here.atom.term, persistent)))
        try_fact(here, fact_of(here.atom.term, persistent), depth);
    }
  } else if (const auto facts = known_.by_predicate.find(predicate); facts != known_.by_predicate.end()) {
    for (const FactId fact : facts->second) {
      // There are only so many facts, so going through them is no sign of a proof without end.
      if (here.parent == nullptr) steps_in_proof_ = 0;
      try_fact(here, fact, depth);
    }
  }
  if (const auto table = program_.tables.find(predicate); table != program_.tables.end() && !repeats(here))
    try_clauses(here, table->second, depth);
}

void Prover::match(const Rule& rule, const std::vector<std::size_t>& order, std::optional<FactId> first,
                   const std::function<void()>& on_match) {
  values_.assign(rule.variables.size(), std::nullopt);
  trail_.clear();
  uses_.clear();
  steps_in_proof_ = 0;
  on_match_ = &on_match;
  std::vector<Goal> goals(order.size());
  for (std::size_t i = 0; i < goals.size(); ++i)
    goals[i] = {{rule.premises[order[i]].term},
                rule.premises[order[i]].mode,
                i + 1 < goals.size() ? &goals[i + 1] : nullptr,
                nullptr};
  first ? try_fact(goals.front(), *first, 0) : solve(goals.empty() ? nullptr : goals.data(), 0);
}

}  // namespace clew::linear
