#include "worlds/formats/linear/elaborate/rule_maker.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew::linear {
namespace {

using Mode = Atom::Mode;

constexpr std::size_t kMostPremises = 1000;

std::string without_prefix(const std::string& variable) { return variable.substr(variable.find(':') + 1); }

bool is_of_definition(const std::string& variable) {
  return variable.find(':') != std::string::npos && variable[0] != ':';
}

std::string lacks_value(const std::string& variable) {
  return fmt::format("no premise gives {} a value", in_quotes(without_prefix(variable)));
}

/// How a formula is spelt round its parts.
struct Marks {
  const char* before = "";
  const char* between = "";
  const char* after = "";
};

Marks marks_of(Form kind) {
  switch (kind) {
    case Form::one: return {"1"};
    case Form::tensor: return {"(", " * ", ")"};
    case Form::with: return {"(", " & ", ")"};
    case Form::lolli: return {"(", " -o ", ")"};
    case Form::arrow: return {"(", " -> ", ")"};
    case Form::braces: return {"{", "", "}"};
    case Form::bang: return {"!"};
    case Form::keep: return {"$"};
    case Form::pi: return {"(Pi", "", ")"};
    case Form::exists: return {"(Exists", "", ")"};
    default: return {};
  }
}

/// Whether an atom, without braces, is a branch of `choice`.
bool has_bare_branch(const Tree& choice) {
  if (choice.kind == Form::with || choice.kind == Form::pi)
    return std::ranges::any_of(choice.parts, has_bare_branch);
  return choice.is_atom();
}

void note_variables(const Terms& terms, TermId term, std::vector<TermId>& variables) {
  if (terms[term].is_variable && !contains(variables, term)) variables.push_back(term);
  for (std::size_t i = 0; !terms[term].is_ground && i < terms[term].arguments.size(); ++i)
    note_variables(terms, terms[term].arguments[i], variables);
}

std::vector<TermId> bound_by(const Terms& terms, const Rule& rule) {
  std::vector<TermId> variables;
  for (const Atom& premise : rule.premises) note_variables(terms, premise.term, variables);
  return variables;
}

/// The variables of `term` to which no premise of `rule` gives a value.
std::vector<TermId> unbound_in(const Terms& terms, TermId term, const Rule& rule) {
  if (terms[term].is_ground) return {};
  std::vector<TermId> variables = bound_by(terms, rule);
  const std::ptrdiff_t bound = std::ssize(variables);
  note_variables(terms, term, variables);
  return {variables.begin() + bound, variables.end()};
}

TermId renumbered(Terms& terms, TermId term, const std::vector<TermId>& variables) {
  if (terms[term].is_ground) return term;
  if (terms[term].is_variable) return terms.variable(position_in(variables, term).value_or(variables.size()));
  return terms.mapped(term, [&](TermId argument) { return renumbered(terms, argument, variables); });
}

// Ceptre reads a value for these from the keyboard, whatever the program says of them.
void refuse_sensors(const Terms& terms, const Tree& premise, const Draft& draft, DiagnosticLog& log) {
  const Terms::Term& atom = terms[*premise.atom];
  const std::string& name = terms.name(atom.symbol());
  if (!is_among(name, {"input", "inputCmd", "inputTerm"})) return;
  if (atom.arguments.empty() || !unbound_in(terms, atom.arguments[0], draft.rule).empty()) {
    refuse_as_outside(log, premise.span,
                      fmt::format("Ceptre reads {} from the keyboard, which is", in_quotes(name)),
                      "for an ordinary fact, choose another name");
  }
}

void replace_in(Terms& terms, Tree& tree, TermId variable, TermId value) {
  if (tree.is_atom()) tree.atom = terms.replaced(*tree.atom, variable, value);
  for (Tree& part : tree.parts) replace_in(terms, part, variable, value);
}

/// A choice with its terms taken out.
struct Pattern {
  std::vector<TermId> arguments;
  std::vector<TermId> parameters;
  std::vector<TermId> locals;
  std::vector<TermId> binders;
  std::string text;
  std::string affine;  ///< The places in `text` that had an `@`.
};

TermId generalise(Terms& terms, TermId term, const std::vector<TermId>& bound, Scope& scope,
                  Pattern& pattern) {
  std::vector<TermId> variables = bound;
  note_variables(terms, term, variables);
  if (variables.size() == bound.size()) {
    pattern.text += " _";
    pattern.arguments.push_back(term);
    return pattern.parameters.emplace_back(scope.add_variable("_", terms));
  }
  if (terms[term].is_variable) {
    note_variables(terms, term, pattern.locals);
    pattern.text += fmt::format(" X{}", std::ranges::find(pattern.locals, term) - pattern.locals.begin() + 1);
    return term;
  }
  pattern.text += " (" + terms.head_name(term);
  term =
      terms.mapped(term, [&](TermId argument) { return generalise(terms, argument, bound, scope, pattern); });
  pattern.text += ')';
  return term;
}

void generalise(Terms& terms, Tree& tree, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern) {
  const Marks marks = marks_of(tree.kind);
  pattern.text += marks.before;
  if (tree.kind == Form::affine) pattern.affine += fmt::format("@{}", pattern.text.size());
  if (tree.kind == Form::pi || tree.kind == Form::exists) {
    (void)generalise(terms, pattern.binders.emplace_back(*tree.atom), bound, scope, pattern);
    pattern.text += ". ";
  } else if (tree.atom) {
    pattern.text += terms.head_name(*tree.atom);
    tree.atom = terms.mapped(
        *tree.atom, [&](TermId argument) { return generalise(terms, argument, bound, scope, pattern); });
  }
  for (Tree& part : tree.parts) {
    if (&part != tree.parts.data()) pattern.text += marks.between;
    generalise(terms, part, bound, scope, pattern);
  }
  pattern.text += marks.after;
}

// The first atom that a branch brings about.
std::string gist_of(const Terms& terms, const Tree& tree) {
  if (tree.parts.empty()) return tree.is_atom() ? terms.head_name(*tree.atom) : "1";
  return gist_of(terms, tree.parts[tree.is_implication() ? 1 : 0]);
}

}  // namespace

void refuse_nested_rule(Span premise, DiagnosticLog& log) {
  refuse_as_outside(log, premise, "a rule or a choice as a premise is");
}

void warn_never_fires(const Rule& rule, std::string hint, DiagnosticLog& log) {
  log.warn(rule.source, "dead-rule", fmt::format("the rule {} can never fire", in_quotes(rule.name)),
           std::move(hint));
}

Rule RuleMaker::finished(Draft draft) {
  Rule& rule = draft.rule;
  const std::vector<TermId> variables = bound_by(terms_, rule);
  for (const TermId variable : variables)
    rule.variables.push_back(without_prefix(draft.scope.names[terms_[variable].head]));
  for (std::vector<Atom>* atoms : {&rule.premises, &rule.conclusions}) {
    for (Atom& atom : *atoms) atom.term = renumbered(terms_, atom.term, variables);
  }
  return std::move(rule);
}

void RuleMaker::add_premises(const Tree& tree, Mode mode, Draft& draft, DiagnosticLog& log) {
  const bool is_celf = program_.dialect == Dialect::celf;
  const bool is_goal = draft.rule.is_goal();
  // Where nothing is used up, to prove a choice is to prove each branch.
  if ((tree.kind == Form::with && (mode != Mode::persistent || !is_celf)) || tree.is_implication() ||
      tree.kind == Form::pi || (tree.kind == Form::braces && is_celf && !is_goal)) {
    if (!is_celf || draft.rule.kind != Rule::Kind::forward) return refuse_nested_rule(tree.span, log);
    draft.nested_rule = tree.span;
    return;
  }
  log.limit(draft.rule.premises.size(), kMostPremises, tree.span, "this rule has more than {} premises");
  if (tree.is_atom()) {
    if (!is_celf && !is_goal) refuse_sensors(terms_, tree, draft, log);
    draft.rule.premises.push_back({*tree.atom, mode, tree.span});
  } else if (tree.kind == Form::name) {
    if (draft.rule.kind != Rule::Kind::forward)
      log.error(tree.span, "syntax", "only a rule may have 'qui' as a premise");
    if (++draft.quis == 2) refuse_as_outside(log, tree.span, "a rule with 'qui' twice is");
  }
  if (tree.kind == Form::bang) mode = Mode::persistent;
  if (tree.kind == Form::affine) mode = std::max(mode, Mode::affine);
  if (tree.kind == Form::keep) mode = std::max(mode, Mode::kept);
  for (const Tree& part : tree.parts) add_premises(part, mode, draft, log);
}

std::optional<Atom> RuleMaker::name_count() const {
  if (!terms_.fresh_names) return std::nullopt;
  return Atom{terms_.make(name_counter_, {terms_.make(terms_.fresh_names->zero)}), Mode::affine};
}

// The state counts the names that are taken, and each new one is the next number.
TermId RuleMaker::fresh_name(Draft& draft, Span at) {
  if (!terms_.fresh_names) {
    terms_.fresh_names = {terms_.add_symbol("#0"), terms_.add_symbol("#")};
    name_counter_ = terms_.add_symbol("(names made)");
  }
  const Symbol successor = terms_.fresh_names->successor;
  Rule& rule = draft.rule;
  if (!draft.name_count) {
    const TermId taken = draft.scope.add_variable("", terms_);
    draft.name_count = rule.conclusions.size();
    rule.conclusions.push_back(
        rule.premises.emplace_back(Atom{terms_.make(name_counter_, {taken}), Mode::affine, at}));
  }
  TermId& count = rule.conclusions[*draft.name_count].term;
  const TermId name = terms_.make(successor, terms_[count].arguments);
  count = terms_.make(name_counter_, {name});
  return name;
}

// No declared name has a colon, and the number tells two binders of one name apart.
void RuleMaker::name_at_start(Tree& binder, const Scope& scope) {
  const TermId variable = *binder.atom;
  const std::string name = without_prefix(scope.names[terms_[variable].head]);
  replace_in(terms_, binder, variable,
             terms_.make(terms_.add_symbol(fmt::format("{}:{}", name, ++names_at_start_))));
}

// Celf leaves such a variable open until a premise asks for the fact, which is what it does with `Pi x. p x`.
void RuleMaker::add_open_fact(const Tree& atom, const std::vector<TermId>& unbound, Mode mode, Draft& draft,
                              DiagnosticLog& log) {
  const auto name_of = [&](TermId variable) { return draft.scope.names[terms_[variable].head]; };
  const std::string name = name_of(unbound.front());
  if (program_.dialect != Dialect::celf || !signature_.has_declarations() ||
      std::ranges::any_of(unbound, is_of_definition, name_of))
    return log.error(atom.span, "unbound-variable", lacks_value(name),
                     "a name with a capital is a variable, even if it is declared");
  if (name[0] != ':' && name != "_" && mode != Mode::persistent && !contains(draft.lent, unbound.front()))
    log.warn(atom.span, "unbound-variable", lacks_value(name),
             "the fact will meet a premise that asks for any value");
  add_choice(atom, mode, draft, log);
}

void RuleMaker::add_conclusions(const Tree& tree, Mode mode, Draft& draft, DiagnosticLog& log,
                                bool is_outermost) {
  log.heed_limits();
  const bool is_celf = program_.dialect == Dialect::celf;
  if (tree.kind == Form::with || tree.is_implication() || tree.kind == Form::pi ||
      (tree.kind == Form::braces && !is_outermost && is_celf))
    return is_celf ? add_choice(tree, mode, draft, log)
                   : log.error(tree.span, "syntax", "Ceptre has no choices or nested rules");
  if (tree.kind == Form::keep || (tree.kind == Form::name && !tree.atom))
    return log.error(tree.span, "syntax",
                     tree.kind == Form::keep ? "'$' marks a premise, and has no meaning here"
                                             : "'qui' can only be a premise");
  if (tree.kind == Form::exists) {
    Tree named = tree;
    draft.is_start ? name_at_start(named, draft.scope)
                   : replace_in(terms_, named, *tree.atom, fresh_name(draft, tree.span));
    return add_conclusions(named.parts[0], mode, draft, log, false);
  }
  if (tree.kind == Form::bang) mode = Mode::persistent;
  if (tree.kind == Form::affine) mode = std::max(mode, Mode::affine);
  for (const Tree& part : tree.parts) add_conclusions(part, mode, draft, log, false);
  if (!tree.atom) return;
  if (const std::vector<TermId> unbound = unbound_in(terms_, *tree.atom, draft.rule); !unbound.empty())
    return add_open_fact(tree, unbound, mode, draft, log);
  // Ceptre allows a fact of a table only within the braces of a `#trace`, where it is like any other.
  const bool is_row = signature_.is_table(*tree.atom) && !draft.is_start;
  draft.rule.conclusions.push_back({*tree.atom, is_row ? Mode::persistent : mode, tree.span});
}

// Every term whose value is known when the choice is made becomes an argument of its fact. So two choices are
// the same fact just if they are the same formula, however each was written.
void RuleMaker::add_choice(const Tree& tree, Mode mode, Draft& draft, DiagnosticLog& log) {
  Draft stem{{.name = draft.rule.name}, draft.scope};
  Tree general = tree;
  Pattern pattern;
  generalise(terms_, general, bound_by(terms_, draft.rule), stem.scope, pattern);

  // In Celf a variable belongs to the whole rule. If no premise gives it a value, it keeps the one that it
  // first gets, which no choice can do but a lone one that is taken once.
  for (const TermId local : pattern.locals) {
    const std::string& name = draft.scope.names[terms_[local].head];
    if (is_of_definition(name) || contains(pattern.binders, local)) continue;
    if (mode == Mode::persistent || contains(draft.lent, local) || (draft.is_start && is_for_query_)) {
      log.error(
          tree.span, "unbound-variable", lacks_value(name),
          fmt::format("to let it take a new value at each use, write (Pi {}. ...)", without_prefix(name)));
    }
    draft.lent.push_back(local);
  }

  stem.choice = has_bare_branch(tree) ? mode : Mode::linear;
  auto& namesakes = choices_[pattern.text];
  const auto [known, is_new] =
      namesakes.try_emplace(fmt::format("{}{}", index_of(*stem.choice), pattern.affine));
  if (is_new) known->second = terms_.add_symbol(pattern.text + std::string(namesakes.size() - 1, '\''));
  draft.rule.conclusions.push_back({terms_.make(known->second, pattern.arguments), mode, tree.span});
  if (!is_new) return;
  stem.rule.premises = {{terms_.make(known->second, pattern.parameters), Mode::linear, tree.span}};
  add_rules(general, std::move(stem), log, true);
}

void RuleMaker::add_clause(const Tree& head, Draft draft, DiagnosticLog& log) {
  if (draft.quis > 0) log.error(draft.rule.source, "syntax", "only a rule may have 'qui' as a premise");
  if (draft.nested_rule)
    return void(unread_clauses.emplace_back(terms_.symbol(*head.atom), *draft.nested_rule));
  std::vector<Atom>& premises = draft.rule.premises;
  const auto at = [&](std::size_t position) {
    return premises.begin() + static_cast<std::ptrdiff_t>(position);
  };
  Clause clause{*head.atom, {}, static_cast<std::uint32_t>(draft.scope.names.size())};
  // Its choice comes first, and then the premises from the nearest to the head outwards.
  clause.body.assign(premises.begin(), at(draft.choice ? 1 : 0));
  for (std::size_t end = premises.size(); !draft.groups.empty(); draft.groups.pop_back()) {
    clause.body.insert(clause.body.end(), at(draft.groups.back()), at(end));
    end = draft.groups.back();
  }
  for (Atom& atom : clause.body) {
    if (atom.mode == Mode::kept && program_.dialect == Dialect::ceptre) atom.mode = Mode::linear;
  }
  program_.clauses.push_back(std::move(clause));
}

void RuleMaker::add_rules(const Tree& tree, Draft draft, DiagnosticLog& log, bool needs_name) {
  log.heed_limits();
  Rule& rule = draft.rule;
  const bool is_celf = program_.dialect == Dialect::celf;
  if (needs_name && !tree.definition.empty()) rule.name = tree.definition;
  if ((tree.kind == Form::with && is_celf) || tree.kind == Form::pi) {
    for (const Tree& part : tree.parts) add_rules(part, draft, log, tree.kind == Form::with || needs_name);
    return;
  }
  if (needs_name && tree.definition.empty()) rule.name += '/' + gist_of(terms_, tree);
  if (needs_name) rule.source = tree.span;
  if (tree.is_implication()) {
    draft.groups.push_back(rule.premises.size());
    add_premises(tree.parts[0], tree.kind == Form::arrow && is_celf ? Mode::persistent : Mode::linear, draft,
                 log);
    rule.written_premises = tree.parts[0].span;
    rule.is_curried = draft.groups.size() > 1;
    rule.can_be_extended = (tree.arrow == "-o" || tree.arrow == "o-") && tree.parts[0].definition.empty() &&
                           tree.parts[0].kind != Form::exists && tree.parts[1].definition.empty();
    draft.is_backward = draft.groups.size() == 1 ? tree.kind == Form::arrow : draft.is_backward;
    return add_rules(tree.parts[1], std::move(draft), log);
  }
  const bool is_move = draft.choice && draft.groups.empty() && draft.choice != Mode::persistent &&
                       !is_for_query_ && (!tree.is_atom() || unbound_in(terms_, *tree.atom, rule).empty());
  const bool is_forward = is_celf
                              ? tree.kind == Form::braces || (draft.choice && (is_move || !tree.is_atom()))
                              : !draft.groups.empty() && !draft.is_backward;
  if (!is_forward) {
    if (rule.stage) return log.error(rule.source, "syntax", "a stage holds only rules, which have '-o'");
    if (tree.is_atom()) return add_clause(tree, std::move(draft), log);
    return log.error(tree.span, "syntax", "a backward rule has one atom as its head",
                     is_celf ? "a forward rule has its conclusion in braces: a -o {b * c}" : "");
  }
  if (draft.nested_rule) return refuse_nested_rule(*draft.nested_rule, log);
  if ((is_move && draft.choice == Mode::affine) ||
      (tree.kind == Form::braces && !tree.parts[0].definition.empty()))
    rule.can_be_extended = false;
  rule.written_tail = tree.span;
  rule.written_conclusion = tree.kind == Form::braces ? tree.parts[0].span : tree.span;
  // Its branches come after it.
  const std::ptrdiff_t position = std::ssize(program_.rules);
  add_conclusions(tree, is_move && tree.is_atom() ? *draft.choice : Mode::linear, draft, log);
  if (is_celf || place_in_stage(draft, log))
    program_.rules.insert(program_.rules.begin() + position, finished(std::move(draft)));
}

bool RuleMaker::place_in_stage(Draft& draft, DiagnosticLog& log) {
  Rule& rule = draft.rule;
  const auto is_stage = [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); };
  const auto from = std::ranges::count_if(rule.premises, is_stage);
  const auto to = std::ranges::count_if(rule.conclusions, is_stage) +
                  std::ranges::count_if(rule.premises, [&](const Atom& atom) {
                    return is_stage(atom) && atom.mode == Mode::kept;
                  });
  if (rule.stage) {
    if (from + to > 0 || draft.quis > 0)
      log.error(rule.source, "syntax", "only a rule outside the stages may name 'stage' or 'qui'");
    rule.premises.push_back({*rule.stage, Mode::kept, rule.source});
    rule.is_automatic = !interactive.contains(*rule.stage);
    return true;
  }
  if (from > 1 || to > 1)
    log.error(rule.source, "syntax", "a rule may leave only one stage, and enter only one");
  if (from != 1 || to != 1) {
    warn_never_fires(rule, "a rule outside the stages must go from a stage to a stage", log);
    return false;
  }
  rule.stage = std::ranges::find_if(rule.premises, is_stage)->term;
  rule.is_link = rule.is_automatic = true;
  return true;
}

}  // namespace clew::linear
