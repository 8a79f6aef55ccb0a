#include "worlds/linear/rule_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace clew::linear {
namespace {

using Mode = Atom::Mode;

constexpr std::size_t kMostPremises = 1000;

std::string without_prefix(const std::string& variable) { return variable.substr(variable.find(':') + 1); }

}  // namespace

void RuleMaker::note_variables(TermId term, std::vector<TermId>& variables) const {
  if (terms_[term].is_variable && std::ranges::count(variables, term) == 0) variables.push_back(term);
  for (std::size_t i = 0; !terms_[term].is_ground && i < terms_[term].arguments.size(); ++i)
    note_variables(terms_[term].arguments[i], variables);
}

std::vector<TermId> RuleMaker::bound_by(const Rule& rule) const {
  std::vector<TermId> variables;
  for (const Atom& premise : rule.premises) note_variables(premise.term, variables);
  return variables;
}

TermId RuleMaker::renumbered(TermId term, const std::vector<TermId>& variables) {
  if (terms_[term].is_ground) return term;
  if (terms_[term].is_variable)
    return terms_.variable(
        static_cast<std::uint32_t>(std::ranges::find(variables, term) - variables.begin()));
  std::vector<TermId> arguments = terms_[term].arguments;
  for (TermId& argument : arguments) argument = renumbered(argument, variables);
  return terms_.make(terms_[term].symbol(), std::move(arguments));
}

Rule RuleMaker::finished(Draft draft) {
  Rule& rule = draft.rule;
  const std::vector<TermId> variables = bound_by(rule);
  for (const TermId variable : variables)
    rule.variables.push_back(without_prefix(draft.scope.names[terms_[variable].head]));
  for (std::vector<Atom>* atoms : {&rule.premises, &rule.conclusions}) {
    for (Atom& atom : *atoms) atom.term = renumbered(atom.term, variables);
  }
  return std::move(rule);
}

void RuleMaker::add_premises(const Tree& tree, Mode mode, Draft& draft, Complaints& complaints) {
  if (tree.kind == Form::with || tree.is_implication())
    return complaints.error(tree.span, "outside-subset",
                            "a rule or a choice as a premise is outside what clew checks");
  if (draft.rule.premises.size() > kMostPremises)
    complaints.give_up(tree.span, "too-large", "this rule has too many premises");
  if (tree.atom) draft.rule.premises.push_back({*tree.atom, mode, tree.span});
  if (tree.kind == Form::name && !tree.atom) {
    draft.has_qui = true;
    if (draft.rule.kind != Rule::Kind::forward)
      complaints.error(tree.span, "syntax", "only a rule may have 'qui' as a premise");
  }
  if (mode != Mode::persistent)
    mode = tree.kind == Form::bang ? Mode::persistent : tree.kind == Form::keep ? Mode::kept : mode;
  for (const Tree& part : tree.parts) add_premises(part, mode, draft, complaints);
}

void RuleMaker::add_conclusions(const Tree& tree, Mode mode, Draft& draft, Complaints& complaints,
                                bool is_outermost) {
  const bool is_celf = program_.dialect == Dialect::celf;
  if (tree.kind == Form::with || tree.is_implication() ||
      (tree.kind == Form::braces && !is_outermost && is_celf))
    return is_celf ? add_choice(tree, mode, draft, complaints)
                   : complaints.error(tree.span, "syntax", "Ceptre has no choices or nested rules");
  if (tree.kind == Form::keep || (tree.kind == Form::name && !tree.atom))
    return complaints.error(tree.span, "syntax",
                            tree.kind == Form::keep ? "'$' marks a premise, and has no meaning here"
                                                    : "'qui' can only be a premise");
  for (const Tree& part : tree.parts)
    add_conclusions(part, tree.kind == Form::bang ? Mode::persistent : mode, draft, complaints, false);
  if (!tree.atom) return;
  std::vector<TermId> variables = bound_by(draft.rule);
  const std::size_t bound = variables.size();
  note_variables(*tree.atom, variables);
  if (variables.size() > bound) {
    complaints.error(tree.span, "unbound-variable",
                     fmt::format("no premise gives {} a value",
                                 in_quotes(without_prefix(draft.scope.names[terms_[variables[bound]].head]))),
                     "a name with a capital is a variable, unless it is declared");
  }
  draft.rule.conclusions.push_back(
      {*tree.atom, signature_.is_table(*tree.atom) ? Mode::persistent : mode, tree.span});
}

TermId RuleMaker::generalise(TermId term, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern) {
  std::vector<TermId> variables = bound;
  note_variables(term, variables);
  if (variables.size() == bound.size()) {
    pattern.text += " _";
    pattern.arguments.push_back(term);
    scope.names.emplace_back("_");
    return pattern.parameters.emplace_back(
        terms_.variable(static_cast<std::uint32_t>(scope.names.size() - 1)));
  }
  if (terms_[term].is_variable) {
    note_variables(term, pattern.locals);
    pattern.text += fmt::format(" X{}", std::ranges::find(pattern.locals, term) - pattern.locals.begin() + 1);
    return term;
  }
  pattern.text += " (" + terms_.name(terms_[term].symbol());
  std::vector<TermId> arguments = terms_[term].arguments;
  for (TermId& argument : arguments) argument = generalise(argument, bound, scope, pattern);
  pattern.text += ')';
  return terms_.make(terms_[term].symbol(), std::move(arguments));
}

void RuleMaker::generalise(Tree& tree, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern) {
  struct Marks {
    const char* before;
    const char* between;
    const char* after;
  };
  constexpr std::array<Marks, 9> kMarks{{{"", "", ""},
                                         {"1", "", ""},
                                         {"(", " * ", ")"},
                                         {"(", " & ", ")"},
                                         {"(", " -o ", ")"},
                                         {"(", " -> ", ")"},
                                         {"{", "", "}"},
                                         {"!", "", ""},
                                         {"$", "", ""}}};
  const Marks& marks = kMarks.at(index_of(tree.kind));
  pattern.text += marks.before;
  if (tree.atom) {
    pattern.text += terms_.name(terms_[*tree.atom].symbol());
    std::vector<TermId> arguments = terms_[*tree.atom].arguments;
    for (TermId& argument : arguments) argument = generalise(argument, bound, scope, pattern);
    tree.atom = terms_.make(terms_[*tree.atom].symbol(), std::move(arguments));
  }
  for (Tree& part : tree.parts) {
    if (&part != tree.parts.data()) pattern.text += marks.between;
    generalise(part, bound, scope, pattern);
  }
  pattern.text += marks.after;
}

// Every term whose value is known when the choice is made becomes an argument of its fact. So two choices are
// the same fact just if they are the same formula, however each was written.
void RuleMaker::add_choice(const Tree& tree, Mode mode, Draft& draft, Complaints& complaints) {
  Draft stem{{.name = draft.rule.name}, draft.scope};
  Tree general = tree;
  Pattern pattern;
  generalise(general, bound_by(draft.rule), stem.scope, pattern);
  const auto [known, is_new] = choices_.try_emplace(pattern.text);
  if (is_new) known->second = terms_.add_symbol(pattern.text);
  draft.rule.conclusions.push_back({terms_.make(known->second, pattern.arguments), mode, tree.span});
  if (!is_new) return;
  stem.rule.premises = {{terms_.make(known->second, pattern.parameters), Mode::linear, tree.span}};
  add_rules(general, std::move(stem), complaints, true);
}

// The first atom that a branch brings about.
std::string RuleMaker::gist_of(const Tree& tree) const {
  if (tree.parts.empty()) return tree.atom ? terms_.name(terms_[*tree.atom].symbol()) : "1";
  return gist_of(tree.parts[tree.is_implication() ? 1 : 0]);
}

void RuleMaker::add_rules(const Tree& tree, Draft draft, Complaints& complaints, bool needs_name) {
  Rule& rule = draft.rule;
  const bool is_celf = program_.dialect == Dialect::celf;
  if (needs_name && !tree.definition.empty()) rule.name = tree.definition;
  if (tree.kind == Form::with && is_celf) {
    for (const Tree& part : tree.parts) add_rules(part, draft, complaints, true);
    return;
  }
  if (needs_name && tree.definition.empty()) rule.name += '/' + gist_of(tree);
  if (needs_name) rule.source = tree.span;
  if (tree.is_implication()) {
    add_premises(tree.parts[0], tree.kind == Form::arrow ? Mode::persistent : Mode::linear, draft,
                 complaints);
    rule.written_premises = tree.parts[0].span;
    return add_rules(tree.parts[1], std::move(draft), complaints);
  }
  rule.written_conclusion = tree.kind == Form::braces ? tree.parts[0].span : tree.span;
  // Its branches come after it.
  const std::ptrdiff_t position = std::ssize(program_.rules);
  add_conclusions(tree, Mode::linear, draft, complaints);
  if (is_celf || place_in_stage(draft, complaints))
    program_.rules.insert(program_.rules.begin() + position, finished(std::move(draft)));
}

bool RuleMaker::place_in_stage(Draft& draft, Complaints& complaints) {
  Rule& rule = draft.rule;
  const auto is_stage = [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); };
  const auto from = std::ranges::count_if(rule.premises, is_stage);
  const auto to = std::ranges::count_if(rule.conclusions, is_stage) +
                  std::ranges::count_if(rule.premises, [&](const Atom& atom) {
                    return is_stage(atom) && atom.mode == Mode::kept;
                  });
  if (rule.stage) {
    if (from + to > 0 || draft.has_qui)
      complaints.error(rule.source, "syntax", "only a rule outside the stages may name 'stage' or 'qui'");
    rule.premises.push_back({*rule.stage, Mode::kept, rule.source});
    rule.is_automatic = !interactive.contains(*rule.stage);
    return true;
  }
  if (from > 1 || to > 1)
    complaints.error(rule.source, "syntax", "a rule may leave only one stage, and enter only one");
  if (from != 1 || to != 1) {
    complaints.warn(rule.source, "dead-rule", fmt::format("the rule {} can never fire", in_quotes(rule.name)),
                    "a rule outside the stages must go from a stage to a stage");
    return false;
  }
  rule.stage = std::ranges::find_if(rule.premises, is_stage)->term;
  rule.is_link = rule.is_automatic = true;
  return true;
}

}  // namespace clew::linear
