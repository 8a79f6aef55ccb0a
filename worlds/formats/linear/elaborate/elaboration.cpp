#include "worlds/formats/linear/elaborate/elaboration.hpp"

#include <fmt/format.h>

#include <charconv>

#include "support/text.hpp"
#include "worlds/formats/linear/elaborate/rule_maker.hpp"
#include "worlds/formats/linear/tables.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {
namespace {

/// Which of a Ceptre file's stages and links its `#trace` runs.
struct StagedRun {
  /// The first `#trace` whose stage Ceptre knows by then, or null.
  const Statement* trace = nullptr;
  /// The names of the stages that it knows there.
  std::set<std::string> stages;
};

/// Warns of each stage that is left out. `statements` must outlive the result.
StagedRun staged_run(const std::vector<Statement>& statements, DiagnosticLog& log) {
  StagedRun run;
  std::vector<std::string> in_order;
  std::map<std::string, const Statement*> forgotten_by;
  const Statement* skipped = nullptr;
  for (const Statement& one : statements) {
    if (one.kind == Statement::Kind::stage && run.stages.insert(one.head.name).second)
      in_order.push_back(one.head.name);
    if (one.kind != Statement::Kind::directive) continue;
    // Ceptre rebuilds its list of stages here, and loses those that came after this one.
    if (one.head.name == "#interactive" && one.body.size() == 1 && run.stages.contains(one.body[0].name)) {
      for (; in_order.back() != one.body[0].name; in_order.pop_back()) {
        run.stages.erase(in_order.back());
        forgotten_by[in_order.back()] = &one;
      }
    }
    if (!one.starts_run() || one.body.size() != 3) continue;
    if (run.stages.contains(one.body[1].name)) {
      run.trace = &one;
      break;
    }
    if (skipped == nullptr) skipped = &one;
  }
  const auto advice = [&](const std::string& stage) {
    const auto cause = forgotten_by.find(stage);
    if (cause == forgotten_by.end()) return std::string("Ceptre runs only what stands above its '#trace'");
    return fmt::format(
        "Ceptre loses it at '#interactive {0}' on line {1}; move that line to just after the stage '{0}'",
        cause->second->body[0].name, log.file().line_of(cause->second->head.span));
  };
  if (run.trace == nullptr && skipped != nullptr) {
    const std::string& stage = skipped->body[1].name;
    log.give_up(skipped->body[1].span, "undeclared",
                fmt::format("there is no stage {} here", in_quotes(stage)), advice(stage));
  }
  for (const Statement& one : statements) {
    if (run.trace == nullptr || one.kind != Statement::Kind::stage || run.stages.contains(one.head.name))
      continue;
    log.heed_limits();
    log.warn(
        one.head.span, "dead-rule",
        fmt::format("the stage {} never runs, and a game that enters it stops", in_quotes(one.head.name)),
        advice(one.head.name));
  }
  return run;
}

class Elaborator {
 public:
  Elaborator(Dialect dialect, std::vector<Statement> statements, bool is_query, DiagnosticLog& log)
      : program_{dialect},
        is_query_(is_query),
        statements_(std::move(statements)),
        log_(log),
        signature_(statements_, program_, log),
        unfolder_(dialect, statements_, signature_, log),
        maker_(program_, signature_, is_query),
        run_(dialect == Dialect::ceptre ? staged_run(statements_, log) : StagedRun()),
        trace_(run_.trace) {
    for (const Statement& one : statements_) {
      if (one.head.name == "#interactive" && one.body.size() == 1) {
        const TermId stage = signature_.stage_fact(one.body[0], log);
        if (run_.trace == nullptr || &one < run_.trace) maker_.interactive.insert(stage);
      }
    }
  }

  void read_statements() {
    for (const Statement& one : statements_) {
      if (one.kind == Statement::Kind::directive) directive(one);
    }
    const Statement* const run = is_query_ || trace_ == nullptr ? query_ : trace_;
    for (const Statement& one : statements_) {
      const std::size_t first = program_.rules.size();
      if (one.kind == Statement::Kind::declaration) {
        if (program_.dialect == Dialect::celf && run != nullptr && &one > run) {
          log_.warn(one.head.span, "dead-rule",
                    fmt::format("Celf runs the {} on line {} without the rules from here on",
                                in_quotes(run->head.name), log_.file().line_of(run->head.span)),
                    "to check them too, move that line to the end of the file");
          break;
        }
        declaration(one, std::nullopt);
      }
      for (const Statement& rule : one.rules) {
        rule.kind == Statement::Kind::declaration
            ? declaration(rule, signature_.stage_fact(one.head, log_))
            : log_.error(rule.head.span, "syntax", "a stage holds only rules");
      }
      if (run_.trace != nullptr && program_.rules.size() > first && !is_run(one))
        program_.rules.resize(first);
    }
    if (!is_query_ && program_.dialect == Dialect::celf) require_moves();
    find_start();
    unfolder_.check_the_unused();
    signature_.close();
  }

  void add_goals(std::vector<std::string> goals, Rule::Kind kind, Diagnostics& errors) {
    const std::string word = kind == Rule::Kind::win ? "win" : "lose";
    Scope unnamed;
    if (goals.empty() && program_.dialect == Dialect::celf && unfolder_.defines(word)) goals = {word};
    if (const auto fact = goals.empty() ? signature_.any_fact(word, unnamed) : std::nullopt) {
      const Span at = first_use_of(*fact);
      program_.rules.push_back({word, at, {{*fact, Atom::Mode::kept, at}}, {}, unnamed.names, kind});
    }
    const std::string path = log_.file().path();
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

  Program take() && {
    signature_.prove_sorts();
    refuse_unread_clauses();
    if (const auto count = maker_.name_count()) program_.start.push_back(*count);
    return std::move(program_);
  }

 private:
  /// A backward rule that clew cannot read does no harm unless a premise rests on it, or it is the whole
  /// program.
  void refuse_unread_clauses() {
    if (maker_.unread_clauses.empty()) return;
    std::vector<Symbol> asked;
    const auto note = [&](const Rule& rule) {
      for (const Atom& atom : rule.premises) asked.push_back(program_.predicate(atom));
    };
    std::ranges::for_each(program_.rules, note);
    if (program_.query) note(*program_.query);
    const auto needed = Tables(program_, [&] { log_.heed_limits(); }).beneath(asked);
    for (const auto& [head, premise] : maker_.unread_clauses) {
      if (needed.contains(head) || (!is_query_ && program_.rules.empty())) refuse_nested_rule(premise, log_);
    }
  }

  /// Whether Ceptre runs a stage, or a link that has just been added.
  bool is_run(const Statement& statement) {
    if (statement.kind == Statement::Kind::stage) return run_.stages.contains(statement.head.name);
    const Rule& link = program_.rules.back();
    const std::vector<TermId>& from = program_.terms[*link.stage].arguments;
    if (&statement < run_.trace) return !from.empty() && run_.stages.contains(program_.terms.spelt(from[0]));
    warn_never_fires(link, "Ceptre runs only what stands above its '#trace'", log_);
    return false;
  }

  [[nodiscard]] Span first_use_of(TermId fact) const {
    for (const Rule& rule : program_.rules) {
      for (const Atom& atom : rule.conclusions) {
        if (program_.predicate(atom) == program_.terms.symbol(fact)) return atom.source;
      }
    }
    return kOutsideTheFile;
  }

  void add_goal(const SourceFile& text, Rule::Kind kind, Diagnostics& found) {
    DiagnosticLog own(text);
    Draft draft{{.name = std::string(text.text()), .source = kOutsideTheFile, .kind = kind}};
    try {
      const Tree goal = unfolder_.expand(parse_formula(program_.dialect, own), draft.scope, own);
      maker_.add_premises(goal, Atom::Mode::kept, draft, own);
    } catch (const DiagnosticLog::GaveUp&) {
      draft.rule.premises.clear();
    }
    for (Atom& atom : draft.rule.premises) atom.source = kOutsideTheFile;
    program_.rules.push_back(maker_.finished(std::move(draft)));
    own.hand_over(found);
  }

  void declaration(const Statement& statement, std::optional<TermId> stage) {
    const Formula& body = statement.body[0];
    const bool is_named = !statement.head.name.empty() && statement.head.name != "-";
    const Span at = is_named ? statement.head.span : body.span;
    if (!statement.head.parts.empty() && body.kind == Form::name)
      return log_.error(body.span, "undeclared",
                        fmt::format("the type {} is not declared", in_quotes(body.name)));
    if (!statement.head.parts.empty()) return log_.error(at, "syntax", "only one name may stand before ':'");
    const std::string name = is_named ? statement.head.name : fmt::format("rule-{}", log_.file().line_of(at));
    Draft draft{{.name = name, .source = at, .stage = stage}};
    const Tree tree = unfolder_.expand(body, draft.scope, log_);
    const std::size_t clauses = program_.clauses.size();
    maker_.add_rules(tree, std::move(draft), log_);
    for (const Tree* part = &tree; program_.dialect == Dialect::ceptre && part->kind == Form::arrow;
         part = &part->parts[1]) {
      const Tree& premise = part->parts[0];
      if ((premise.kind != Form::tensor && premise.kind != Form::one) || program_.clauses.size() == clauses)
        continue;
      program_.clauses.pop_back();
      log_.warn(premise.span, "dead-rule", "Ceptre ignores a backward rule with '*' or '()' in a premise",
                "give each premise its own arrow: head <- a <- b");
    }
  }

  std::vector<Atom> facts_of(const Formula& formula) {
    Draft draft{.rule = {.name = formula.kind == Form::name ? formula.name : "start"}, .is_start = true};
    const Tree tree = unfolder_.expand(formula, draft.scope, log_, true);
    maker_.add_conclusions(tree, Atom::Mode::linear, draft, log_);
    return std::move(draft.rule.conclusions);
  }

  void require_moves() {
    for (const Clause& clause : program_.clauses) {
      const auto used = std::ranges::find_if(
          clause.body, [](const Atom& atom) { return atom.mode != Atom::Mode::persistent; });
      if (!program_.rules.empty() || used == clause.body.end()) continue;
      return log_.error(used->source, "outside-subset",
                        "this program has only backward rules, and so no moves to check",
                        "a forward rule has its conclusion in braces: a -o {b}");
    }
  }

  [[nodiscard]] bool is_atom(const Formula& formula) const {
    return formula.kind == Form::name && !unfolder_.defines(formula.name);
  }
  /// A query that ends in an atom is for backward rules alone.
  [[nodiscard]] bool runs_forward(const Formula& query) const {
    if (query.kind == Form::lolli || query.kind == Form::arrow) return runs_forward(query.parts[1]);
    return query.kind == Form::pi ? runs_forward(query.parts[0]) : !is_atom(query);
  }

  void directive(const Statement& statement) {
    const std::vector<std::string_view> known{"#trace",       "#exec",    "#query",
                                              "#interactive", "#builtin", "#mode"};
    const std::string& name = statement.head.name;
    if (!contains(known, name)) {
      return refuse_as_outside(log_, statement.head.span, fmt::format("the directive {} is", in_quotes(name)),
                               did_you_mean(name, known));
    }
    const bool runs = statement.starts_run();
    if (!runs && name != "#query") return;
    if (statement.body.size() != (!runs ? 5 : program_.dialect == Dialect::celf ? 2 : 3))
      return log_.error(statement.head.span, "syntax", in_quotes(name) + " does not say what to run");
    if (runs && trace_ == nullptr) trace_ = &statement;
    // A game starts from the first query that plays it. Those before it may only try out a table.
    if (runs || (!is_query_ && is_atom(statement.body.back()))) return;
    if (query_ == nullptr ||
        (!is_query_ && !runs_forward(query_->body.back()) && runs_forward(statement.body.back())))
      query_ = &statement;
  }

  /// The facts on its left side, if it has one.
  std::optional<std::vector<Atom>> read_query() {
    Draft draft{{.name = "#query", .source = query_->head.span, .kind = Rule::Kind::query}};
    Tree whole = unfolder_.expand(query_->body.back(), draft.scope, log_, true);
    const std::string& steps = query_->body[0].name;
    if (!steps.empty()) {
      std::int32_t most = -1;
      const char* const end = steps.data() + steps.size();
      if (std::from_chars(steps.data(), end, most).ptr != end || most < 0)
        log_.error(query_->body[0].span, "syntax",
                   "the bound of a query is '*', or a number below 2,147,483,648");
      program_.query_steps = most;
    }
    Tree* asked = &whole;
    for (; asked->is_implication() || asked->kind == Form::pi; asked = &asked->parts.back()) {
      if (asked->kind == Form::pi) maker_.name_at_start(*asked, draft.scope);
    }
    // Without braces, a query is for backward rules alone.
    if (asked->kind != Form::braces) program_.query_steps = 0;
    std::vector<Atom> facts;
    for (const Tree* part = &whole; part != asked; part = &part->parts.back()) {
      if (part->kind == Form::pi) continue;
      const Tree& left = part->parts[0];
      const std::string name = !left.definition.empty() ? left.definition : "start";
      // To open the braces of `init` is a step, which shows only where steps are counted.
      const bool opens = part->kind != Form::arrow && !(is_query_ && program_.query_steps);
      const auto mode = part->kind == Form::arrow ? Atom::Mode::persistent : Atom::Mode::linear;
      Draft given{.rule = {.name = name}, .scope = draft.scope, .is_start = true};
      maker_.add_conclusions(left, mode, given, log_, opens);
      extend(facts, given.rule.conclusions);
    }
    if (is_query_) {
      maker_.add_premises(asked->kind == Form::braces ? asked->parts[0] : *asked, Atom::Mode::linear, draft,
                          log_);
      program_.query = maker_.finished(std::move(draft));
    }
    return asked != &whole ? std::optional(std::move(facts)) : std::nullopt;
  }

  void find_start() {
    const auto left_side =
        query_ != nullptr && (is_query_ || trace_ == nullptr) ? read_query() : std::nullopt;
    Scope unused;
    if (is_query_) {
      program_.start = left_side.value_or(std::vector<Atom>());
    } else if (trace_ != nullptr) {
      program_.start = facts_of(trace_->body.back());
      if (std::ranges::any_of(program_.start,
                              [&](const Atom& atom) { return signature_.is_stage_fact(atom.term); }))
        log_.error(trace_->head.span, "syntax", "a context may not name a stage");
      if (program_.dialect == Dialect::ceptre)
        program_.start.push_back(
            {signature_.stage_fact(trace_->body[1], log_), Atom::Mode::linear, trace_->head.span});
    } else if (left_side) {
      program_.start = *left_side;
    } else if (program_.dialect == Dialect::celf &&
               (unfolder_.defines("init") || signature_.any_fact("init", unused))) {
      program_.start = facts_of({Form::name, "init"});
    } else if (query_ == nullptr) {
      log_.error({}, "no-start", "nothing says where the program starts",
                 program_.dialect == Dialect::celf ? "add '#trace * FACTS.', or define 'init'"
                                                   : "add '#trace _ STAGE CONTEXT.'");
    }
  }

  Program program_;
  bool is_query_;
  std::vector<Statement> statements_;
  DiagnosticLog& log_;
  Signature signature_;
  Unfolder unfolder_;
  RuleMaker maker_;
  StagedRun run_;
  const Statement* trace_;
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

/// Only a query or an `@` premise can tell an affine fact from a linear one. Where none does, they are one
/// fact.
void merge_modes(Program& program, bool is_query, const DiagnosticLog& log) {
  std::vector<Atom*> made;
  std::vector<Symbol> asked_as_affine;
  const auto note = [&](const std::vector<Atom>& premises) {
    for (const Atom& atom : premises) {
      if (atom.mode == Atom::Mode::affine) asked_as_affine.push_back(program.predicate(atom));
    }
  };
  for (Atom& atom : program.start) made.push_back(&atom);
  for (Rule& rule : program.rules) {
    for (Atom& atom : rule.conclusions) made.push_back(&atom);
    note(rule.premises);
  }
  for (const Clause& clause : program.clauses) note(clause.body);
  for (const Atom* atom : made) program.made_as[program.predicate(*atom)].insert(atom->mode);
  // In Ceptre, `$A` gives back a linear fact even for a persistent one.
  for (const Rule& rule : program.rules) {
    for (const Atom& atom : rule.premises) {
      const auto modes = program.made_as.find(program.predicate(atom));
      if (program.dialect == Dialect::ceptre && rule.kind == Rule::Kind::forward &&
          atom.mode == Atom::Mode::kept && modes != program.made_as.end())
        modes->second.insert(Atom::Mode::linear);
    }
  }
  const auto told_apart = asked_as_affine.empty()
                              ? Tables::Predicates()
                              : Tables(program, [&] { log.heed_limits(); }).beneath(asked_as_affine);
  for (Atom* atom : made) {
    const Symbol predicate = program.predicate(*atom);
    if (atom->mode != Atom::Mode::affine || !program.made_as[predicate].contains(Atom::Mode::linear))
      continue;
    if (is_query || told_apart.contains(predicate)) {
      program.of_two_modes.insert(predicate);
    } else {
      atom->mode = Atom::Mode::linear;
    }
  }
}

}  // namespace

Program elaborate(Dialect dialect, const Goals& goals, DiagnosticLog& log, Diagnostics& goal_errors) {
  std::vector<Statement> statements = parse(dialect, log);
  // What a broken statement declared is unknown, so every later error might be false.
  if (log.failed()) return {};
  Elaborator elaborator(dialect, std::move(statements), goals.is_query, log);
  elaborator.read_statements();
  if (log.failed()) return {};
  elaborator.add_goals(goals.lose, Rule::Kind::lose, goal_errors);
  elaborator.add_goals(goals.win, Rule::Kind::win, goal_errors);
  Program program = std::move(elaborator).take();
  number_namesakes(program.rules);
  merge_modes(program, goals.is_query, log);
  return program;
}

}  // namespace clew::linear
