#include "support/text.hpp"
#include "worlds/formats/linear/elaborate/signature.hpp"

namespace clew::linear {
namespace {

// For one atom.
constexpr std::size_t kMostReductions = 500'000;

}  // namespace

const Substitution* find_substitution(const Substitution* list, std::string_view name) {
  while (list != nullptr && list->name != name) list = list->outer;
  return list;
}

Reducer::Reducer(std::vector<Statement>& statements, DiagnosticLog& log) {
  const auto is_one = [](const Statement& one) { return one.kind == Statement::Kind::term_definition; };
  for (Statement& one : statements) {
    if (is_one(one) && !definitions_.try_emplace(one.head.name, std::move(one.body[0])).second)
      log.error(one.head.span, "duplicate-id", in_quotes(one.head.name) + " is defined twice");
  }
  std::erase_if(statements, is_one);
}

bool Reducer::is_closed(const Suspension& term, const Substitution* binders) const {
  const std::string& name = term.formula->name;
  return term.formula->is(name) && defines(name) && find_substitution(term.values, name) == nullptr &&
         (term.is_in_definition || find_substitution(binders, name) == nullptr);
}

Spine Reducer::reduced(Suspension term, const Substitution* binders, Span source, DiagnosticLog& log) {
  std::vector<Suspension> waiting;  // The last is the first argument.
  const auto within = [&](const Formula& part) {
    return Suspension{&part, term.values, term.is_in_definition};
  };
  while (true) {
    log.limit(++steps_, kMostReductions, source, "this term takes more than {} steps to unfold",
              "is a term defined in terms of itself?");
    const Formula& formula = *term.formula;
    if (formula.kind == Formula::Kind::lambda && !waiting.empty()) {
      term.values = &substitutions_.emplace_back(Substitution{formula.name, waiting.back(), term.values});
      waiting.pop_back();
      term = within(formula.parts[0]);
      continue;
    }
    if (formula.kind != Formula::Kind::name && formula.kind != Formula::Kind::application) break;
    for (auto part = formula.parts.rbegin(); part != formula.parts.rend(); ++part)
      waiting.push_back(within(*part));
    if (formula.kind == Formula::Kind::application) {
      term = waiting.back();
      waiting.pop_back();
    } else if (const Substitution* given = find_substitution(term.values, formula.name)) {
      term = given->value;
    } else if (defines(formula.name) &&
               (term.is_in_definition || find_substitution(binders, formula.name) == nullptr)) {
      term = {&definitions_.at(formula.name), nullptr, true};
    } else {
      break;
    }
  }
  std::ranges::reverse(waiting);
  return {term, std::move(waiting), source};
}

void Reducer::reset() {
  substitutions_.clear();
  steps_ = 0;
}

}  // namespace clew::linear
