#include "worlds/linear/elaboration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/linear/signature.hpp"

namespace clew::linear {
namespace {

using Mode = Atom::Mode;
using Form = Formula::Kind;

// Definitions that each use the one before twice soon stand for more than any file could hold.
constexpr std::size_t kMostUnfoldings = 100'000;
constexpr std::size_t kDeepestUnfolding = 200;
constexpr std::size_t kMostPremises = 1000;

class Elaborator {
 public:
  Elaborator(Dialect dialect, std::vector<Statement> statements, Complaints& complaints)
      : program_{dialect},
        statements_(std::move(statements)),
        complaints_(&complaints),
        signature_(statements_, program_, complaints) {
    for (const Statement& one : statements_) {
      const bool defines = one.kind == Statement::Kind::definition || one.kind == Statement::Kind::context;
      if (defines && !definitions_.try_emplace(one.head.name, &one).second)
        complaints.error(one.head.span, "duplicate-id", in_quotes(one.head.name) + " is defined twice");
      if (one.head.name == "#interactive" && one.body.size() == 1)
        interactive_.insert(signature_.stage_fact(one.body[0], complaints));
    }
  }

  void read_statements() {
    for (const Statement& one : statements_) {
      if (one.kind == Statement::Kind::declaration) declaration(one, std::nullopt);
      if (one.kind == Statement::Kind::directive) directive(one);
      for (const Statement& rule : one.rules) {
        if (rule.kind != Statement::Kind::declaration)
          complaints_->error(rule.head.span, "syntax", "a stage holds only rules");
        if (rule.kind == Statement::Kind::declaration)
          declaration(rule, signature_.stage_fact(one.head, *complaints_));
      }
    }
    find_start();
    check_unused_definitions();
    signature_.close();
  }

  void add_goals(const std::vector<std::string>& goals, Rule::Kind kind, Diagnostics& errors) {
    const std::string word = kind == Rule::Kind::win ? "win" : "lose";
    Scope unnamed;
    if (const auto fact = goals.empty() ? signature_.any_fact(word, unnamed) : std::nullopt)
      program_.rules.push_back(
          {word, first_use_of(*fact), {{*fact, Mode::kept, first_use_of(*fact)}}, {}, unnamed.names, kind});
    const std::string path = complaints_->file().path();
    for (const std::string& goal : goals) {
      Diagnostics found;
      if (const auto text = SourceFile::from_bytes(path, goal, found)) add_goal(*text, kind, found);
      for (const Diagnostic& error : found) {
        errors.push_back(
            file_error(path, "bad-goal", fmt::format("--{} {}: {}", word, in_quotes(goal), error.message)));
        errors.back().hint = error.hint;
      }
    }
  }

  Program take() && { return std::move(program_); }

 private:
  /// A rule in the making.
  struct Draft {
    Rule rule;
    Scope scope;
    /// How many of the variables the premises so far have bound.
    std::size_t bound = 0;
    bool has_qui = false;
  };

  [[nodiscard]] Span first_use_of(TermId fact) const {
    for (const Rule& rule : program_.rules) {
      for (const Atom& atom : rule.conclusions) {
        if (program_.terms[atom.term].symbol() == program_.terms[fact].symbol()) return atom.source;
      }
    }
    return {.file = UINT32_MAX};
  }

  void add_goal(const SourceFile& text, Rule::Kind kind, Diagnostics& found) {
    Complaints own(text);
    Complaints* const of_file = std::exchange(complaints_, &own);
    Draft draft{{.name = std::string(text.text()), .source = {.file = UINT32_MAX}, .kind = kind}};
    try {
      const Formula goal = parse_formula(program_.dialect, own);
      if (!own.failed()) premises(goal, Mode::kept, draft);
    } catch (const Complaints::GaveUp&) {
      draft.rule.premises.clear();
    }
    for (Atom& atom : draft.rule.premises) atom.source = draft.rule.source;
    draft.rule.variables = draft.scope.names;
    program_.rules.push_back(std::move(draft.rule));
    own.hand_over(found);
    complaints_ = of_file;
  }

  /// If `formula` is a defined name, calls `visit` with what it stands for, and returns true.
  template <class Visit>
  bool unfold(const Formula& formula, Scope& scope, const Visit& visit) {
    const auto found = formula.kind == Form::name && formula.parts.empty() ? definitions_.find(formula.name)
                                                                           : definitions_.end();
    // A context may share its name with a predicate.
    Scope unused;
    if (found == definitions_.end() ||
        (program_.dialect == Dialect::ceptre && !is_in_start_ && signature_.any_fact(formula.name, unused)))
      return false;
    if (std::ranges::count(unfolding_, formula.name) > 0) {
      if (program_.dialect == Dialect::ceptre) return false;
      complaints_->error(formula.span, "circular-definition",
                         in_quotes(formula.name) + " is defined in terms of itself");
      return true;
    }
    if (++unfoldings_ > kMostUnfoldings || unfolding_.size() == kDeepestUnfolding)
      complaints_->give_up(formula.span, "too-large", "the definitions stand for too much");
    used_.insert(formula.name);
    unfolding_.push_back(formula.name);
    const std::string prefix = std::exchange(scope.prefix, fmt::format("{}:", unfoldings_));
    Complaints* const before = std::exchange(complaints_, file_complaints_);
    visit(found->second->body[0]);
    complaints_ = before;
    scope.prefix = prefix;
    unfolding_.pop_back();
    return true;
  }

  void premises(const Formula& formula, Mode mode, Draft& draft) {
    if (unfold(formula, draft.scope, [&](const Formula& body) { premises(body, mode, draft); })) return;
    if (formula.kind == Form::with || formula.kind == Form::lolli || formula.kind == Form::arrow)
      return complaints_->error(formula.span, "outside-subset",
                                "a rule or a choice as a premise is outside what clew checks");
    if (program_.dialect == Dialect::ceptre && formula.is("qui") && draft.rule.kind == Rule::Kind::forward)
      return void(draft.has_qui = true);
    if (draft.rule.premises.size() > kMostPremises)
      complaints_->give_up(formula.span, "too-large", "this rule has too many premises");
    if (formula.kind == Form::name)
      return draft.rule.premises.push_back(
          {signature_.atom(formula, draft.scope, *complaints_), mode, formula.span});
    if (mode != Mode::persistent)
      mode = formula.kind == Form::bang ? Mode::persistent : formula.kind == Form::keep ? Mode::kept : mode;
    for (const Formula& part : formula.parts) premises(part, mode, draft);
  }

  /// Braces within a conclusion are a rule without premises, which takes a move of its own.
  void conclusions(const Formula& formula, Mode mode, Draft& draft, bool is_outermost = true) {
    if (unfold(formula, draft.scope,
               [&](const Formula& body) { conclusions(body, mode, draft, is_outermost); }))
      return;
    if (formula.kind == Form::with || formula.kind == Form::lolli || formula.kind == Form::arrow ||
        (formula.kind == Form::braces && !is_outermost && program_.dialect == Dialect::celf))
      return add_choice(formula, mode, draft);
    if (formula.kind == Form::keep)
      return complaints_->error(formula.span, "syntax", "'$' marks a premise, and has no meaning here");
    if (formula.kind != Form::name) {
      for (const Formula& part : formula.parts)
        conclusions(part, formula.kind == Form::bang ? Mode::persistent : mode, draft, false);
      return;
    }
    const TermId atom = signature_.atom(formula, draft.scope, *complaints_);
    if (const auto loose = variable_from(atom, draft.bound)) {
      complaints_->error(
          formula.span, "unbound-variable",
          fmt::format("no premise gives {} a value", in_quotes(bare(draft.scope.names[*loose]))),
          "a name with a capital is a variable, unless it is declared");
    }
    draft.rule.conclusions.push_back(
        {atom, signature_.is_table(atom) ? Mode::persistent : mode, formula.span});
  }

  static std::string bare(const std::string& variable) { return variable.substr(variable.find(':') + 1); }

  [[nodiscard]] std::optional<std::size_t> variable_from(TermId id, std::size_t first) const {
    const Terms::Term& term = program_.terms[id];
    if (term.is_variable) return term.head >= first ? std::optional<std::size_t>(term.head) : std::nullopt;
    for (std::size_t i = 0; !term.is_ground && i < term.arguments.size(); ++i) {
      if (const auto found = variable_from(term.arguments[i], first)) return found;
    }
    return std::nullopt;
  }

  /// The same for two formulas that differ only in spacing and in the names of definitions. It notes the
  /// bound variables that it meets.
  std::string spelling(const Formula& formula, Draft& draft, std::vector<std::string>& parameters) {
    std::string text;
    if (unfold(formula, draft.scope, [&](const Formula& body) { text = spelling(body, draft, parameters); }))
      return text;
    const std::string name = draft.scope.prefix + formula.name;
    const auto bound = draft.scope.names.begin() + static_cast<std::ptrdiff_t>(draft.bound);
    if (formula.name != "_" && std::find(draft.scope.names.begin(), bound, name) != bound &&
        std::ranges::count(parameters, name) == 0)
      parameters.push_back(name);
    constexpr std::array kJoints{" ", "", " * ", " & ", " -o ", " -> ", "", "", ""};
    std::vector<std::string> parts;
    for (const Formula& part : formula.parts) {
      const bool is_tight = part.parts.size() < 2 &&
                            (part.kind != Form::name || part.parts.empty() || formula.kind != Form::name);
      parts.push_back(fmt::format(fmt::runtime(is_tight || formula.kind == Form::braces ||
                                                       (part.kind == Form::name && formula.kind != Form::name)
                                                   ? "{}"
                                                   : "({})"),
                                  spelling(part, draft, parameters)));
    }
    if (formula.kind == Form::name) parts.insert(parts.begin(), formula.name);
    text = fmt::format("{}", fmt::join(parts, kJoints.at(index_of(formula.kind))));
    return formula.kind == Form::one      ? "1"
           : formula.kind == Form::braces ? "{" + text + "}"
           : formula.kind == Form::bang   ? "!" + text
           : formula.kind == Form::keep   ? "$" + text
                                          : text;
  }

  /// A choice is a fact, and each of its branches a rule that uses that fact up.
  void add_choice(const Formula& formula, Mode mode, Draft& draft) {
    if (program_.dialect == Dialect::ceptre)
      return complaints_->error(formula.span, "syntax", "Ceptre has no choices or nested rules");
    std::vector<std::string> parameters;
    const std::string text = spelling(formula, draft, parameters);
    std::vector<TermId> outer;
    std::vector<TermId> inner;
    for (const std::string& name : parameters) {
      outer.push_back(program_.terms.variable(static_cast<std::uint32_t>(
          std::ranges::find(draft.scope.names, name) - draft.scope.names.begin())));
      inner.push_back(program_.terms.variable(static_cast<std::uint32_t>(inner.size())));
    }
    std::string key = text;
    for (const std::string& name : parameters) key += '\n' + bare(name);
    const auto [known, is_new] = choices_.try_emplace(key);
    if (is_new) program_.choices.insert(known->second = program_.terms.add_symbol("(" + text + ")"));
    draft.rule.conclusions.push_back({program_.terms.make(known->second, outer), mode, formula.span});
    if (!is_new) return;
    Draft stem{
        {.name = unfolding_.empty() || formula.kind == Form::with ? draft.rule.name : unfolding_.back()},
        {parameters, draft.scope.prefix},
        parameters.size()};
    stem.rule.premises = {{program_.terms.make(known->second, inner), Mode::linear, formula.span}};
    const bool needs_names = formula.kind == Form::with || unfolding_.empty();
    branches(formula, stem, needs_names);
  }

  /// The first atom that a branch brings about.
  static std::string gist_of(const Formula& formula) {
    if (formula.kind == Form::name || formula.parts.empty())
      return formula.kind == Form::name ? formula.name : "1";
    return gist_of(formula.kind == Form::lolli || formula.kind == Form::arrow ? formula.parts[1]
                                                                              : formula.parts[0]);
  }

  void branches(const Formula& formula, Draft draft, bool needs_name) {
    if (formula.kind == Form::with) {
      for (const Formula& part : formula.parts) branches(part, draft, true);
      return;
    }
    const auto by_its_name = [&](const Formula& body) {
      draft.rule.name = formula.name;
      branches(body, draft, false);
    };
    if (unfold(formula, draft.scope, by_its_name)) return;
    if (needs_name) draft.rule.name += '/' + gist_of(formula);
    if (needs_name || draft.rule.source.length == 0) draft.rule.source = formula.span;
    finish(formula, std::move(draft));
  }

  void finish(const Formula& formula, Draft draft) {
    const Formula* rest = &formula;
    for (; rest->kind == Form::lolli || rest->kind == Form::arrow; rest = &rest->parts[1]) {
      premises(rest->parts[0], rest->kind == Form::arrow ? Mode::persistent : Mode::linear, draft);
      if (rest == &formula) draft.rule.written_premises = rest->parts[0].span;
    }
    draft.bound = draft.scope.names.size();
    draft.rule.written_conclusion = rest->kind == Form::braces ? rest->parts[0].span : rest->span;
    // Its branches come after it.
    const std::size_t position = program_.rules.size();
    program_.rules.emplace_back();
    conclusions(*rest, Mode::linear, draft);
    for (const std::string& name : draft.scope.names) draft.rule.variables.push_back(bare(name));
    const bool can_fire = program_.dialect == Dialect::celf || place_in_stage(draft);
    program_.rules[position] = std::move(draft.rule);
    if (!can_fire) program_.rules.erase(program_.rules.begin() + static_cast<std::ptrdiff_t>(position));
  }

  bool place_in_stage(Draft& draft) {
    Rule& rule = draft.rule;
    const auto is_stage = [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); };
    const auto from = std::ranges::count_if(rule.premises, is_stage);
    const auto to = std::ranges::count_if(rule.conclusions, is_stage) +
                    std::ranges::count_if(rule.premises, [&](const Atom& atom) {
                      return is_stage(atom) && atom.mode == Mode::kept;
                    });
    if (rule.stage) {
      if (from + to > 0 || draft.has_qui)
        complaints_->error(rule.source, "syntax", "only a rule outside the stages may name 'stage' or 'qui'");
      rule.premises.push_back({*rule.stage, Mode::kept, rule.source});
      rule.is_automatic = !interactive_.contains(*rule.stage);
      return true;
    }
    if (from > 1 || to > 1)
      complaints_->error(rule.source, "syntax", "a rule may leave only one stage, and enter only one");
    if (from != 1 || to != 1) {
      complaints_->warn(rule.source, "dead-rule",
                        fmt::format("the rule {} can never fire", in_quotes(rule.name)),
                        "a rule outside the stages must go from a stage to a stage");
      return false;
    }
    rule.stage = std::ranges::find_if(rule.premises, is_stage)->term;
    return rule.is_link = rule.is_automatic = true;
  }

  /// Whether, under its premises and definitions, it ends in braces or in a choice of rules.
  bool is_forward(const Formula& formula) {
    if (program_.dialect == Dialect::ceptre) return formula.kind == Form::lolli;
    bool found = formula.kind == Form::braces;
    Scope unused;
    if (unfold(formula, unused, [&](const Formula& body) { found = is_forward(body); })) return found;
    return found ||
           ((formula.kind == Form::lolli || formula.kind == Form::arrow || formula.kind == Form::with) &&
            is_forward(formula.parts.back()));
  }

  void declaration(const Statement& statement, std::optional<TermId> stage) {
    const Formula& body = statement.body[0];
    const bool is_named = !statement.head.name.empty() && statement.head.name != "-";
    const Span at = is_named ? statement.head.span : body.span;
    if (!statement.head.parts.empty()) {
      return complaints_->error(
          body.kind == Form::name ? body.span : at, body.kind == Form::name ? "undeclared" : "syntax",
          body.kind == Form::name ? fmt::format("the type {} is not declared", in_quotes(body.name))
                                  : "only one name may stand before ':'");
    }
    if (!is_forward(body))
      return stage ? complaints_->error(at, "syntax", "a stage holds only rules, which have '-o'")
                   : clause(body);
    const std::string name =
        is_named ? statement.head.name : fmt::format("rule-{}", complaints_->file().line_of(at));
    Draft draft{{.name = name, .source = at, .stage = stage}};
    program_.dialect == Dialect::celf&& body.kind != Form::lolli ? branches(body, draft, false)
                                                                 : finish(body, draft);
  }

  void clause(const Formula& formula) {
    std::vector<const Formula*> body;
    const Formula* head = &formula;
    for (; head->kind == Form::arrow; head = &head->parts[1]) body.insert(body.begin(), head->parts.data());
    if (head->kind != Form::name) {
      return complaints_->error(
          head->span, "outside-subset", "linear backward chaining is outside what clew checks",
          head->kind == Form::lolli ? "a forward rule has its conclusion in braces: a -o {b}"
                                    : "a clause has one atom as its head");
    }
    Draft draft;
    Clause clause{signature_.atom(*head, draft.scope, *complaints_)};
    for (const Formula* premise : body) premises(*premise, Mode::persistent, draft);
    for (const Atom& atom : draft.rule.premises) clause.body.push_back(atom.term);
    clause.variables = static_cast<std::uint32_t>(draft.scope.names.size());
    program_.tables[program_.terms[clause.head].symbol()].push_back(std::move(clause));
  }

  std::vector<Atom> facts_of(const Formula& formula) {
    Draft draft{{.name = formula.kind == Form::name ? formula.name : "start"}};
    is_in_start_ = true;
    conclusions(formula, Mode::linear, draft);
    is_in_start_ = false;
    return std::move(draft.rule.conclusions);
  }

  void directive(const Statement& statement) {
    const std::vector<std::string_view> known{"#trace",       "#exec",    "#query",
                                              "#interactive", "#builtin", "#mode"};
    const std::string& name = statement.head.name;
    if (std::ranges::count(known, name) == 0) {
      return complaints_->error(statement.head.span, "outside-subset",
                                fmt::format("the directive {} is outside what clew checks", in_quotes(name)),
                                did_you_mean(name, known));
    }
    const bool runs = name == "#trace" || name == "#exec";
    if (!runs && name != "#query") return;
    if (statement.body.size() != (!runs ? 5 : program_.dialect == Dialect::celf ? 2 : 3))
      return complaints_->error(statement.head.span, "syntax", in_quotes(name) + " does not say what to run");
    if (runs && trace_ == nullptr) trace_ = &statement;
    if (!runs && query_ == nullptr) query_ = &statement;
  }

  void find_start() {
    const Formula* asked = query_ != nullptr ? &query_->body.back() : nullptr;
    const bool asks_from_a_start =
        asked != nullptr && (asked->kind == Form::lolli || asked->kind == Form::arrow);
    if (asked != nullptr) {
      Draft draft{{.name = "#query", .source = query_->head.span, .kind = Rule::Kind::query}};
      for (; asked->kind == Form::lolli || asked->kind == Form::arrow; asked = &asked->parts[1]) {
        for (Atom atom : facts_of(asked->parts[0])) {
          if (asked->kind == Form::arrow) atom.mode = Mode::persistent;
          program_.query_start.push_back(atom);
        }
      }
      premises(*asked, Mode::kept, draft);
      draft.rule.variables = draft.scope.names;
      program_.query = std::move(draft.rule);
    }
    Scope unused;
    if (trace_ != nullptr) {
      program_.start = facts_of(trace_->body.back());
      if (std::ranges::any_of(program_.start,
                              [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); }))
        complaints_->error(trace_->head.span, "syntax", "a context may not name a stage");
      if (program_.dialect == Dialect::ceptre)
        program_.start.push_back(
            {signature_.stage_fact(trace_->body[1], *complaints_), Mode::linear, trace_->head.span});
    } else if (asks_from_a_start) {
      program_.start = program_.query_start;
    } else if (program_.dialect == Dialect::celf &&
               (definitions_.contains("init") || signature_.any_fact("init", unused))) {
      program_.start = facts_of({Form::name, "init"});
    } else if (query_ == nullptr) {
      complaints_->error({}, "no-start", "nothing says where the program starts",
                         program_.dialect == Dialect::celf ? "add '#trace * FACTS.', or define 'init'"
                                                           : "add '#trace _ STAGE CONTEXT.'");
    }
  }

  void check_unused_definitions() {
    const std::size_t rules = program_.rules.size();
    for (const auto& [name, definition] : definitions_) {
      if (!used_.contains(name)) (void)facts_of({Form::name, name, {}, definition->head.span});
    }
    program_.rules.resize(rules);
  }

  Program program_;
  std::vector<Statement> statements_;
  Complaints* complaints_;
  Complaints* file_complaints_ = complaints_;
  Signature signature_;
  std::map<std::string, const Statement*> definitions_;
  std::set<std::string> used_;
  std::vector<std::string> unfolding_;
  std::size_t unfoldings_ = 0;
  std::map<std::string, Symbol> choices_;
  std::set<TermId> interactive_;
  bool is_in_start_ = false;
  const Statement* trace_ = nullptr;
  const Statement* query_ = nullptr;
};

/// Two branches of a choice may bring about the same. Rules of two stages need no number: only one is on
/// offer.
void number_namesakes(std::vector<Rule>& rules) {
  std::map<std::pair<std::string, std::optional<TermId>>, int> seen;
  for (Rule& rule : rules) {
    if (const int count = ++seen[{rule.name, rule.stage}]; count > 1) rule.name += fmt::format("~{}", count);
  }
}

}  // namespace

Program elaborate(Dialect dialect, const Goals& goals, Complaints& complaints, Diagnostics& goal_errors) {
  std::vector<Statement> statements = parse(dialect, complaints);
  // What a broken statement declared is unknown, so every later error might be false.
  if (complaints.failed()) return {};
  Elaborator elaborator(dialect, std::move(statements), complaints);
  elaborator.read_statements();
  if (complaints.failed()) return {};
  elaborator.add_goals(goals.lose, Rule::Kind::lose, goal_errors);
  elaborator.add_goals(goals.win, Rule::Kind::win, goal_errors);
  Program program = std::move(elaborator).take();
  number_namesakes(program.rules);
  return program;
}

}  // namespace clew::linear
