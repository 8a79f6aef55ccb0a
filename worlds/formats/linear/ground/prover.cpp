#include "worlds/formats/linear/ground/prover.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/text.hpp"

namespace clew::linear {
namespace {

// Each goal of a proof is a few frames of the stack.
constexpr std::size_t kDeepestProof = 2 * kDeepestTerm + 500;
// Since the last premise of the rule was taken up. About a second.
constexpr std::uint64_t kMostStepsInAProof = 60'000'000;
constexpr std::uint64_t kStepsBetweenChecks = 1 << 12;
// A table that goes round in a circle, such as a symmetric one, is back at its goal in a few steps.
constexpr int kLongestCircle = 256;
// Goals with variables are slower to compare.
constexpr int kLongestOpenCircle = 8;

/// Numbers the copies of each fact from 1, and gives each use the lowest that it may have.
Multiset fewest_copies(std::vector<Prover::Use>& uses) {
  std::ranges::stable_sort(uses, {}, &Prover::Use::premise);
  std::map<FactId, std::vector<std::pair<std::size_t, std::int32_t>>> taken;  // Position and copy.
  Multiset fewest;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const std::size_t first = i - uses[i].earlier_in_clause.value_or(i);
    auto& earlier = taken[uses[i].fact];
    std::int32_t copy = 1;
    for (const auto& [position, other] : earlier) {
      if (position >= first && uses[i].mode != Atom::Mode::persistent) copy = std::max(copy, other + 1);
    }
    earlier.emplace_back(i, copy);
  }
  for (const auto& [fact, copies] : taken)
    fewest.emplace_back(fact,
                        std::ranges::max(copies, {}, [](const auto& one) { return one.second; }).second);
  return fewest;
}

}  // namespace

KnownFacts::KnownFacts(const Terms& terms, const Multiset& state) : is_one_state_(true) {
  for (const auto& [fact, count] : state) add(terms, fact, count);
}

bool KnownFacts::add(const Terms& terms, FactId fact, std::int32_t copies) {
  if (!copies_.try_emplace(fact, copies).second) return false;
  index_.add(terms, atom_of(fact), static_cast<std::uint32_t>(facts_.size()));
  facts_.push_back(fact);
  return true;
}

std::vector<FactId> KnownFacts::candidates(const Terms& terms, TermId atom) const {
  std::vector<FactId> found;
  if (terms[atom].is_ground) {
    for (const Atom::Mode mode : kModesOfFacts) {
      if (copies_.contains(fact_of(atom, mode))) found.push_back(fact_of(atom, mode));
    }
  } else {
    for (const std::uint32_t position : index_.candidates(terms, atom)) found.push_back(facts_[position]);
  }
  return found;
}

Refusal Prover::endless_proof(const Rule& rule) {
  return {rule.source, "endless-proof",
          fmt::format("the search for proofs of the premises of {} does not end", in_quotes(rule.name)),
          fmt::format(
              "a table has no end of answers, calls itself before it has made progress, or counts too far: "
              "a proof may have {} goals and take {} steps to find",
              with_commas(kDeepestProof), with_commas(kMostStepsInAProof))};
}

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
  return terms_.mapped(closure.term, [&](TermId argument) {
    return resolve({argument, closure.frame}, depth + 1);
  });
}

std::vector<TermId> Prover::values_of(const Rule& rule) {
  std::vector<TermId> values;
  for (std::size_t i = 0; i < rule.variables.size(); ++i) values.push_back(filled(terms_.variable(i)));
  return values;
}

bool Prover::is_same(Closure a, Closure b, std::size_t depth) {
  a = followed(a);
  b = followed(b);
  const Terms::Term& left = terms_[a.term];
  const Terms::Term& right = terms_[b.term];
  if (left.is_ground && right.is_ground) return a.term == b.term;
  if (left.is_variable || right.is_variable)
    return left.is_variable && right.is_variable && a.frame + left.head == b.frame + right.head;
  step(depth);
  return left.head == right.head &&
         std::ranges::equal(left.arguments, right.arguments, [&](TermId one, TermId other) {
           return is_same({one, a.frame}, {other, b.frame}, depth + 1);
         });
}

// A proof of a goal that needs that very goal again can do without the circle, unless that uses facts up.
bool Prover::is_circle(const Goal& goal) {
  const Symbol predicate = terms_.symbol(goal.atom.term);
  const bool uses_up = tables_.uses_up(predicate) &&
                       (program_.dialect == Dialect::ceptre || goal.mode != Atom::Mode::persistent);
  if (uses_up && known_.is_one_state()) return false;
  const bool is_open = !uses_up && !terms_[goal.atom.term].is_ground;
  int left = is_open ? kLongestOpenCircle : kLongestCircle;
  for (const Goal* above = goal.parent; above != nullptr && left-- > 0; above = above->parent) {
    if (uses_up && terms_.symbol(above->atom.term) == predicate) throw NeedsOneState{};
    if (is_open ? is_same(above->atom, goal.atom, 0) : above->atom.term == goal.atom.term) return true;
  }
  return false;
}

bool Prover::may_reach_pivot(const Goal* goal) const {
  return goal != nullptr &&
         (goal->has_pivot_ahead || pivot_->resting_on_it->contains(terms_.symbol(goal->atom.term)));
}

void Prover::chain(std::span<Goal> goals, const Goal* next) const {
  for (auto goal = goals.rbegin(); goal != goals.rend(); next = &*goal++) {
    goal->next = next;
    goal->has_pivot_ahead = pivot_ && may_reach_pivot(next);
  }
}

void Prover::try_fact(const Goal& goal, FactId fact, std::size_t depth) {
  if (program_.dialect == Dialect::celf && !is_persistent(fact)) {
    if (goal.mode >= Atom::Mode::affine && mode_of(fact) < goal.mode) return;
    if (known_.is_one_state() && std::ranges::count(uses_, fact, &Use::fact) >= known_.copies(fact)) return;
  }
  const std::size_t trail_size = trail_.size();
  if (unify(goal.atom, {atom_of(fact)}, 0)) {
    const std::optional<Pivot> pivot = pivot_;
    if (pivot && pivot->fact == fact) pivot_.reset();
    uses_.push_back({fact, goal.mode, goal.premise,
                     goal.parent != nullptr
                         ? std::optional(static_cast<std::uint32_t>(uses_.size() - goal.first_use))
                         : std::nullopt});
    solve(goal.next, depth + 1);
    uses_.pop_back();
    pivot_ = pivot;
  }
  undo(trail_size);
}

void Prover::try_clauses(const Goal& goal, TermId filled_goal, std::size_t depth) {
  const std::size_t trail_size = trail_.size();
  const auto frame = static_cast<std::uint32_t>(values_.size());
  for (const std::uint32_t position : tables_.clauses_for(filled_goal)) {
    const Clause& clause = program_.clauses[position];
    values_.resize(frame + clause.variables);
    if (unify(goal.atom, {clause.head, frame}, 0)) {
      std::vector<Goal> body;
      // In Celf, all that proves `!A` must be persistent, and all that proves `@A` at least affine.
      for (const Atom& atom : clause.body) {
        body.push_back({{atom.term, frame},
                        program_.dialect == Dialect::celf ? std::max(goal.mode, atom.mode) : atom.mode,
                        goal.premise,
                        &goal,
                        uses_.size()});
      }
      chain(body, goal.next);
      solve(body.empty() ? goal.next : body.data(), depth + 1);
    }
    undo(trail_size);
  }
  values_.resize(frame);
}

void Prover::solve(const Goal* goal, std::size_t depth) {
  if (pivot_ && !may_reach_pivot(goal)) return;
  if (goal == nullptr) return (*on_match_)();
  step(depth);
  Goal here = *goal;
  const TermId atom = resolve(goal->atom, 0);
  if (terms_[atom].is_ground) here.atom = {atom};
  if (pivot_ && !here.has_pivot_ahead) {
    try_fact(here, pivot_->fact, depth);
  } else {
    for (const FactId fact : known_.candidates(terms_, atom)) {
      // There are only so many facts, so going through them is no sign of a proof without end.
      if (here.parent == nullptr) steps_in_proof_ = 0;
      try_fact(here, fact, depth);
    }
  }
  if (tables_.has(terms_.symbol(atom)) && !is_circle(here)) try_clauses(here, atom, depth);
}

void Prover::match(const Rule& rule, bool tables_last, const std::optional<Pivot>& pivot,
                   const std::function<void()>& on_match) {
  values_.resize(rule.variables.size());
  on_match_ = &on_match;
  const bool is_first = pivot && pivot->resting_on_it == nullptr;
  pivot_ = is_first ? std::nullopt : pivot;
  std::vector<Goal> goals;
  for (const Atom& premise : rule.premises)
    goals.push_back({{premise.term}, premise.mode, static_cast<std::uint32_t>(goals.size())});
  const auto is_of_facts = [&](const Goal& goal) { return !tables_.has(terms_.symbol(goal.atom.term)); };
  if (tables_last) std::stable_partition(goals.begin(), goals.end(), is_of_facts);
  if (pivot && pivot->first) {
    const auto first = std::ranges::find(goals, *pivot->first, &Goal::premise);
    std::rotate(goals.begin(), first, first + 1);
  }
  chain(goals, nullptr);
  is_first ? try_fact(goals.front(), pivot->fact, 0) : solve(goals.empty() ? nullptr : goals.data(), 0);
}

void for_each_usage(Dialect dialect, std::vector<Prover::Use> uses,
                    const std::function<void(const Usage&)>& use) {
  Multiset most;
  Multiset given_back;
  for (const Prover::Use& one : uses) {
    most.emplace_back(one.fact, 1);
    if (one.mode != Atom::Mode::kept) continue;
    if (dialect == Dialect::ceptre)
      given_back.emplace_back(fact_of(atom_of(one.fact), Atom::Mode::linear), 1);
    if (dialect == Dialect::celf && !is_persistent(one.fact)) given_back.emplace_back(one.fact, 1);
  }
  const CopyLimits one_copy;
  most = summed(std::move(most), dialect == Dialect::celf ? &one_copy : nullptr);
  const Multiset fewest = dialect == Dialect::celf || most.size() == uses.size() ? most : fewest_copies(uses);
  for (Usage usage{fewest, {}};;) {
    usage.change = given_back;
    for (const auto& [fact, count] : usage.needs) {
      if (!is_persistent(fact)) usage.change.emplace_back(fact, -count);
    }
    use(usage);
    std::size_t i = 0;
    for (; i < most.size() && (is_persistent(most[i].first) || usage.needs[i] == most[i]); ++i)
      usage.needs[i] = fewest[i];
    if (i == most.size()) return;
    ++usage.needs[i].second;
  }
}

}  // namespace clew::linear
