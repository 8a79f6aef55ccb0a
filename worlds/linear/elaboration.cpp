#include "worlds/linear/elaboration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/linear/rule_maker.hpp"

namespace clew::linear {
namespace {

constexpr Span kOutsideTheFile{.file = UINT32_MAX};

class Elaborator {
 public:
  Elaborator(Dialect dialect, std::vector<Statement> statements, Complaints& complaints)
      : program_{dialect},
        statements_(std::move(statements)),
        complaints_(complaints),
        signature_(statements_, program_, complaints),
        unfolder_(dialect, statements_, signature_, complaints),
        maker_(program_, signature_) {
    for (const Statement& one : statements_) {
      if (one.head.name == "#interactive" && one.body.size() == 1)
        maker_.interactive.insert(signature_.stage_fact(one.body[0], complaints));
    }
  }

  void read_statements() {
    for (const Statement& one : statements_) {
      if (one.kind == Statement::Kind::declaration) declaration(one, std::nullopt);
      if (one.kind == Statement::Kind::directive) directive(one);
      for (const Statement& rule : one.rules) {
        if (rule.kind != Statement::Kind::declaration)
          complaints_.error(rule.head.span, "syntax", "a stage holds only rules");
        if (rule.kind == Statement::Kind::declaration)
          declaration(rule, signature_.stage_fact(one.head, complaints_));
      }
    }
    find_start();
    unfolder_.check_the_unused();
    signature_.close();
  }

  void add_goals(std::vector<std::string> goals, Rule::Kind kind, Diagnostics& errors) {
    const std::string word = kind == Rule::Kind::win ? "win" : "lose";
    Scope unnamed;
    if (goals.empty() && program_.dialect == Dialect::celf && unfolder_.defines(word)) goals = {word};
    if (const auto fact = goals.empty() ? signature_.any_fact(word, unnamed) : std::nullopt)
      program_.rules.push_back({word,
                                first_use_of(*fact),
                                {{*fact, Atom::Mode::kept, first_use_of(*fact)}},
                                {},
                                unnamed.names,
                                kind});
    const std::string path = complaints_.file().path();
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
  [[nodiscard]] Span first_use_of(TermId fact) const {
    for (const Rule& rule : program_.rules) {
      for (const Atom& atom : rule.conclusions) {
        if (program_.terms[atom.term].symbol() == program_.terms[fact].symbol()) return atom.source;
      }
    }
    return kOutsideTheFile;
  }

  void add_goal(const SourceFile& text, Rule::Kind kind, Diagnostics& found) {
    Complaints own(text);
    Draft draft{{.name = std::string(text.text()), .source = kOutsideTheFile, .kind = kind}};
    try {
      const Tree goal = unfolder_.expand(parse_formula(program_.dialect, own), draft.scope, own);
      maker_.add_premises(goal, Atom::Mode::kept, draft, own);
    } catch (const Complaints::GaveUp&) {
      draft.rule.premises.clear();
    }
    for (Atom& atom : draft.rule.premises) atom.source = kOutsideTheFile;
    program_.rules.push_back(maker_.finished(std::move(draft)));
    own.hand_over(found);
  }

  [[nodiscard]] bool is_forward(const Tree& tree) const {
    if (program_.dialect == Dialect::ceptre) return tree.kind == Form::lolli;
    return tree.kind == Form::braces ||
           ((tree.is_implication() || tree.kind == Form::with) && is_forward(tree.parts.back()));
  }

  void declaration(const Statement& statement, std::optional<TermId> stage) {
    const Formula& body = statement.body[0];
    const bool is_named = !statement.head.name.empty() && statement.head.name != "-";
    const Span at = is_named ? statement.head.span : body.span;
    if (!statement.head.parts.empty() && body.kind == Form::name)
      return complaints_.error(body.span, "undeclared",
                               fmt::format("the type {} is not declared", in_quotes(body.name)));
    if (!statement.head.parts.empty())
      return complaints_.error(at, "syntax", "only one name may stand before ':'");
    const std::string name =
        is_named ? statement.head.name : fmt::format("rule-{}", complaints_.file().line_of(at));
    Draft draft{{.name = name, .source = at, .stage = stage}};
    const Tree tree = unfolder_.expand(body, draft.scope, complaints_);
    if (is_forward(tree)) return maker_.add_rules(tree, std::move(draft), complaints_);
    stage ? complaints_.error(at, "syntax", "a stage holds only rules, which have '-o'")
          : clause(tree, std::move(draft));
  }

  void clause(const Tree& tree, Draft draft) {
    std::vector<const Tree*> body;
    const Tree* head = &tree;
    for (; head->kind == Form::arrow; head = &head->parts[1]) body.insert(body.begin(), head->parts.data());
    if (!head->atom) {
      return complaints_.error(
          head->span, "outside-subset", "linear backward chaining is outside what clew checks",
          head->kind == Form::lolli ? "a forward rule has its conclusion in braces: a -o {b}"
                                    : "a clause has one atom as its head");
    }
    draft.rule.kind = Rule::Kind::query;
    for (const Tree* premise : body)
      maker_.add_premises(*premise, Atom::Mode::persistent, draft, complaints_);
    Clause clause{*head->atom, {}, static_cast<std::uint32_t>(draft.scope.names.size())};
    for (const Atom& atom : draft.rule.premises) clause.body.push_back(atom.term);
    program_.tables[program_.terms[clause.head].symbol()].push_back(std::move(clause));
  }

  std::vector<Atom> facts_of(const Formula& formula, Atom::Mode mode = Atom::Mode::linear) {
    Draft draft{{.name = formula.kind == Form::name ? formula.name : "start"}};
    const Tree tree = unfolder_.expand(formula, draft.scope, complaints_, true);
    maker_.add_conclusions(tree, mode, draft, complaints_);
    return std::move(draft.rule.conclusions);
  }

  void directive(const Statement& statement) {
    const std::vector<std::string_view> known{"#trace",       "#exec",    "#query",
                                              "#interactive", "#builtin", "#mode"};
    const std::string& name = statement.head.name;
    if (std::ranges::count(known, name) == 0) {
      return complaints_.error(statement.head.span, "outside-subset",
                               fmt::format("the directive {} is outside what clew checks", in_quotes(name)),
                               did_you_mean(name, known));
    }
    const bool runs = name == "#trace" || name == "#exec";
    if (!runs && name != "#query") return;
    if (statement.body.size() != (!runs ? 5 : program_.dialect == Dialect::celf ? 2 : 3))
      return complaints_.error(statement.head.span, "syntax", in_quotes(name) + " does not say what to run");
    if (runs && trace_ == nullptr) trace_ = &statement;
    if (!runs && query_ == nullptr) query_ = &statement;
  }

  /// Returns whether it has a left side.
  bool read_query() {
    const Formula* asked = &query_->body.back();
    for (; asked->kind == Form::lolli || asked->kind == Form::arrow; asked = &asked->parts[1]) {
      for (const Atom& atom : facts_of(
               asked->parts[0], asked->kind == Form::arrow ? Atom::Mode::persistent : Atom::Mode::linear))
        program_.query_start.push_back(atom);
    }
    Draft draft{{.name = "#query", .source = query_->head.span, .kind = Rule::Kind::query}};
    const Tree wanted = unfolder_.expand(*asked, draft.scope, complaints_);
    maker_.add_premises(wanted, Atom::Mode::kept, draft, complaints_);
    program_.query = maker_.finished(std::move(draft));
    return asked != &query_->body.back();
  }

  void find_start() {
    const bool asks_from_a_start = query_ != nullptr && read_query();
    Scope unused;
    if (trace_ != nullptr) {
      program_.start = facts_of(trace_->body.back());
      if (std::ranges::any_of(program_.start,
                              [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); }))
        complaints_.error(trace_->head.span, "syntax", "a context may not name a stage");
      if (program_.dialect == Dialect::ceptre)
        program_.start.push_back(
            {signature_.stage_fact(trace_->body[1], complaints_), Atom::Mode::linear, trace_->head.span});
    } else if (asks_from_a_start) {
      program_.start = program_.query_start;
    } else if (program_.dialect == Dialect::celf &&
               (unfolder_.defines("init") || signature_.any_fact("init", unused))) {
      program_.start = facts_of({Form::name, "init"});
    } else if (query_ == nullptr) {
      complaints_.error({}, "no-start", "nothing says where the program starts",
                        program_.dialect == Dialect::celf ? "add '#trace * FACTS.', or define 'init'"
                                                          : "add '#trace _ STAGE CONTEXT.'");
    }
  }

  Program program_;
  std::vector<Statement> statements_;
  Complaints& complaints_;
  Signature signature_;
  Unfolder unfolder_;
  RuleMaker maker_;
  const Statement* trace_ = nullptr;
  const Statement* query_ = nullptr;
};

/// Two branches of a choice may bring about the same. Rules of two stages need no number: only one is on
/// offer.
void number_namesakes(std::vector<Rule>& rules) {
  std::map<std::pair<std::string, std::optional<TermId>>, int> seen;
  for (Rule& rule : rules) {
    if (const int count = rule.kind == Rule::Kind::forward ? ++seen[{rule.name, rule.stage}] : 0; count > 1)
      rule.name += fmt::format("~{}", count);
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
