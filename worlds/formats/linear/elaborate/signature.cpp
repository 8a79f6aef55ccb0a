#include "worlds/formats/linear/elaborate/signature.hpp"

#include <fmt/format.h>

#include <charconv>

#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/name_table.hpp"

namespace clew::linear {
namespace {

// For one atom.
constexpr std::size_t kMostReductions = 500'000;

/// `a -> b -> c`, or the same with `-o` or `Pi`.
struct Arrows {
  explicit Arrows(const Formula& whole) : result(&whole) {
    using Kind = Formula::Kind;
    while (result->kind == Kind::arrow || result->kind == Kind::lolli ||
           (result->kind == Kind::pi && result->parts.size() == 2)) {
      const bool is_binder = result->kind == Kind::pi;
      const Formula* sort = &result->parts[is_binder ? 1 : 0];
      sorts.push_back(sort->kind == Kind::bang || sort->kind == Kind::affine ? sort->parts.data() : sort);
      result = &result->parts[is_binder ? 0 : 1];
    }
  }

  std::vector<const Formula*> sorts;
  const Formula* result;
};

/// Of `name`, with the arguments that it is written with.
Spine spine_of(const Formula& name) {
  Spine spine{{&name}, {}, name.span};
  for (const Formula& part : name.parts) spine.arguments.push_back({&part});
  return spine;
}

/// Both engines go by the spelling alone, whatever is declared.
bool is_capitalised(const std::string& name) {
  const std::size_t first = name.find_first_not_of('_');
  return first != std::string::npos && ascii_lower(name[first]) != name[first];
}

bool is_a_declaration(const Statement& statement) {
  return statement.kind == Statement::Kind::declaration && !statement.head.name.empty();
}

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

Signature::Signature(std::vector<Statement>& statements, Program& program, DiagnosticLog& log)
    : program_(program),
      terms_(program.terms),
      reducer_(statements, log),
      stage_(terms_.add_symbol("stage")) {
  program.dialect == Dialect::celf ? declare_celf(statements, log) : declare_ceptre(statements, log);
  is_open_ = sorts_.empty() && predicates_.empty();
  find_numerals(statements, log);
}

void Signature::declare(Names& names, const Formula& name, const std::vector<const Formula*>& sorts,
                        const std::string& sort, DiagnosticLog& log) {
  log.heed_limits();
  Entry entry{terms_.add_symbol(name.name), {}, sort};
  for (const Formula* one : sorts) {
    entry.sorts.push_back(sorts_.contains(sort_named(*one)) ? sort_named(*one) : "");
    if (!one->is_word()) {
      refuse_as_outside(log, one->span,
                        one->kind == Formula::Kind::name ? "dependent types are" : "higher-order terms are");
    } else if (entry.sorts.back().empty()) {
      log.error(one->span, "undeclared", fmt::format("the type {} is not declared", in_quotes(one->name)),
                log.suggest(one->name, {sorts_.begin(), sorts_.end()}));
    }
  }
  const auto [known, is_new] = names.try_emplace(name.name, entry);
  if (!is_new && (known->second.sorts != entry.sorts || known->second.sort != sort))
    log.error(name.span, "duplicate-id", in_quotes(name.name) + " is already declared as something else");
  if (!is_new) return;
  if (!sort.empty() && reducer_.defines(name.name))
    log.error(name.span, "duplicate-id", in_quotes(name.name) + " is both declared and defined");
  if (!sort.empty() && is_capitalised(name.name)) {
    log.warn(name.span, "capital-constant",
             in_quotes(name.name) + " is a variable wherever it is used, since it begins with a capital",
             "spell a constant with a small letter");
  }
  program_.argument_sorts[entry.symbol] = entry.sorts;
  program_.declared_at[name.name] = name.span.offset;
  if (!sort.empty()) program_.constructors[sort].push_back(entry.symbol);
}

std::string Signature::sort_named(const Formula& formula) const {
  if (!formula.is_word()) return "";
  const auto synonym = synonyms_.find(formula.name);
  return synonym != synonyms_.end() ? synonym->second : formula.name;
}

// Celf has one kind of declaration for all. A family is a sort if something takes it as an argument.
void Signature::declare_celf(std::vector<Statement>& statements, DiagnosticLog& log) {
  std::set<std::string> families;
  std::map<std::string, std::vector<const Formula*>> taken_by;
  for (const Statement& one : statements) {
    log.heed_limits();
    if (one.kind == Statement::Kind::definition && one.body[0].is_word())
      synonyms_.try_emplace(one.head.name, sort_named(one.body[0]));
    if (!is_a_declaration(one)) continue;
    if (one.body[0].is("type")) families.insert(one.head.name);
    const Arrows type(one.body[0]);
    if (type.result->is_word()) extend(taken_by[sort_named(*type.result)], type.sorts);
  }
  for (std::vector<const Formula*> pending = taken_by["type"]; !pending.empty();) {
    const std::string sort = sort_named(*pending.back());
    pending.pop_back();
    if (families.contains(sort) && sorts_.insert(sort).second) extend(pending, taken_by[sort]);
  }
  std::erase_if(statements, [&](const Statement& one) {
    if (!is_a_declaration(one)) return false;
    const Arrows type(one.body[0]);
    const bool is_family = type.result->is("type");
    if (type.result->kind == Formula::Kind::pi && Arrows(type.result->parts[0]).result->is("type"))
      log.give_up(type.result->span, "outside-subset", "dependent types are outside what clew checks");
    if (!is_family && !sorts_.contains(sort_named(*type.result))) return false;
    if (!one.head.parts.empty()) log.error(one.head.span, "syntax", "only one name may stand before ':'");
    declare(is_family ? predicates_ : constants_, one.head, type.sorts,
            is_family ? "" : sort_named(*type.result), log);
    return true;
  });
}

void Signature::prove_sorts() {
  if (!has_sort_as_atom_) return;
  const auto atom_for = [&](const std::string& sort) { return terms_.make(predicates_.at(sort).symbol); };
  for (const auto& [name, constant] : constants_) {
    Clause clause{atom_for(constant.sort)};
    for (const std::string& sort : constant.sorts)
      clause.body.push_back({atom_for(sort), Atom::Mode::persistent});
    program_.clauses.push_back(std::move(clause));
  }
}

void Signature::declare_ceptre(std::vector<Statement>& statements, DiagnosticLog& log) {
  for (const Statement& one : statements) {
    if (is_a_declaration(one) && one.body[0].is("type")) sorts_.insert(one.head.name);
    if (one.kind == Statement::Kind::stage)
      stages_.try_emplace(one.head.name, Entry{terms_.add_symbol(one.head.name)});
  }
  std::erase_if(statements, [&](const Statement& one) {
    if (!is_a_declaration(one) || !one.body[0].is_word()) return false;
    const Formula& kind = one.body[0];
    std::vector<const Formula*> sorts;
    for (const Formula& sort : one.head.parts) sorts.push_back(&sort);
    if (sorts_.contains(kind.name)) {
      declare(constants_, one.head, sorts, kind.name, log);
    } else if (is_among(kind.name, {"pred", "bwd", "sense", "action"})) {
      if (kind.is("sense") || kind.is("action"))
        refuse_as_outside(log, kind.span, in_quotes(kind.name) + " predicates are",
                          "they talk to the world outside the program; model that with rules");
      declare(predicates_, one.head, sorts, "", log);
      if (kind.is("bwd")) tables_.insert(predicates_[one.head.name].symbol);
    } else if (kind.is("type") && !sorts.empty()) {
      refuse_as_outside(log, one.head.span, "dependent types are");
    } else {
      return kind.is("type");
    }
    return true;
  });
}

void Signature::find_numerals(const std::vector<Statement>& statements, DiagnosticLog& log) {
  std::map<std::string, Symbol> built_in;
  for (const Statement& one : statements) {
    if (one.kind != Statement::Kind::directive || one.head.name != "#builtin") continue;
    const Formula& what = one.body.empty() ? one.head : one.body[0];
    if (!is_among(what.name, {"NAT", "NAT_ZERO", "NAT_SUCC"})) {
      refuse_as_outside(log, what.span, fmt::format("the built-in {} is", in_quotes(what.name)));
    } else if (what.parts.size() != 1) {
      log.error(what.span, "syntax", "'#builtin' takes two names");
    } else if (what.name != "NAT") {
      Formula used = what.parts[0];
      used.parts.assign(what.name == "NAT_SUCC" ? 1 : 0, {Formula::Kind::name, "_", {}, used.span});
      Scope scope;
      built_in[what.name] = terms_.symbol(applied(constants_, spine_of(used), "", scope, log));
    } else {
      program_.has_literals = true;
    }
  }
  if (built_in.size() == 2) terms_.numerals = {built_in["NAT_ZERO"], built_in["NAT_SUCC"]};
  // Without that, the first sort with just the shape of the naturals is taken for them.
  for (const auto& [sort, symbols] : program_.constructors) {
    for (std::size_t zero = 0; !terms_.numerals && symbols.size() == 2 && zero < 2; ++zero) {
      if (program_.argument_sorts[symbols[zero]].empty() &&
          program_.argument_sorts[symbols[1 - zero]] == std::vector{sort})
        terms_.numerals = {symbols[zero], symbols[1 - zero]};
    }
  }
  if (program_.has_literals && !terms_.numerals)
    terms_.numerals = {terms_.add_symbol("0"), terms_.add_symbol("1+")};
}

TermId Signature::applied(Names& names, const Spine& spine, const std::string& sort, Scope& scope,
                          DiagnosticLog& log) {
  const std::string& word = spine.head.formula->name;
  const std::size_t given = spine.arguments.size();
  if (is_open_ && !names.contains(word))
    names[word] = {terms_.add_symbol(word), std::vector<std::string>(given)};
  const auto found = names.find(word);
  if (found == names.end()) {
    log.heed_limits();
    const bool is_fact = &names == &predicates_;
    const bool is_other_kind =
        is_fact ? constants_.contains(word) || reducer_.defines(word) : predicates_.contains(word);
    log.error(spine.source, "undeclared",
              is_other_kind ? fmt::format("{} is a {}", in_quotes(word),
                                          is_fact ? "term, not a predicate" : "predicate, not a term")
                            : in_quotes(word) + " is not declared",
              is_other_kind ? "" : log.suggest(word, keys_of(names)));
    return terms_.make(terms_.add_symbol(word));
  }
  const Entry& entry = found->second;
  if (entry.sorts.size() != given) {
    log.error(
        spine.source, "wrong-type",
        fmt::format("{} takes {}, not {}", in_quotes(word), counted(entry.sorts.size(), "argument"), given));
  } else if (!sort.empty() && entry.sort != sort) {
    log.error(spine.source, "wrong-type",
              fmt::format("{} is of the type {}, but {} is wanted here", in_quotes(word),
                          in_quotes(entry.sort), in_quotes(sort)));
  }
  std::vector<TermId> arguments;
  for (const Suspension& part : spine.arguments) {
    const TermId argument = arguments.emplace_back(
        term(part, arguments.size() < entry.sorts.size() ? entry.sorts[arguments.size()] : "",
             part.is_in_definition ? spine.source : part.formula->span, scope, log));
    if (&names == &predicates_ && terms_[argument].is_ground) program_.written.insert(argument);
  }
  return terms_.make(entry.symbol, std::move(arguments));
}

TermId Signature::numeral(const Spine& spine, DiagnosticLog& log) {
  const std::string& digits = spine.head.formula->name;
  std::uint32_t value = UINT32_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (value > kDeepestTerm)
    log.error(spine.source, "too-large", "a number may be at most " + with_commas(kDeepestTerm));
  if (numbers_.empty()) numbers_.push_back(terms_.make(terms_.numerals->zero));
  while (value <= kDeepestTerm && numbers_.size() <= value)
    numbers_.push_back(terms_.make(terms_.numerals->successor, {numbers_.back()}));
  return numbers_[value <= kDeepestTerm ? value : 0];
}

TermId Signature::variable(const Spine& spine, Scope& scope, DiagnosticLog& log) {
  const std::string& name = spine.head.formula->name;
  if (!spine.arguments.empty())
    refuse_as_outside(log, spine.source, "higher-order terms (a variable with arguments) are");
  if (spine.head.is_in_definition)
    log.error(
        spine.source, "unbound-variable",
        fmt::format("the definition of this term has the variable {}, which has no value", in_quotes(name)));
  log.heed_limits();
  if (const Substitution* binder = find_substitution(scope.binders, name)) {
    if (!scope.bound.contains(binder)) scope.bound[binder] = scope.add_variable(':' + name, terms_);
    return scope.bound[binder];
  }
  const auto known = name == "_" ? std::nullopt : position_in(scope.names, scope.prefix + name);
  return known ? terms_.variable(*known) : scope.add_variable(scope.prefix + name, terms_);
}

TermId Signature::term(Suspension written, const std::string& sort, Span source, Scope& scope,
                       DiagnosticLog& log) {
  // Definitions that each use the one before twice would else take exponential time.
  const bool is_closed = reducer_.is_closed(written, scope.binders);
  if (const auto known = is_closed ? defined_.find({written.formula->name, sort}) : defined_.end();
      known != defined_.end())
    return known->second;
  const Spine spine = reducer_.reduced(written, scope.binders, source, log);
  const Formula& head = *spine.head.formula;
  if (head.kind != Formula::Kind::name) {
    log.give_up(source, "outside-subset",
                fmt::format("{} are outside what clew checks",
                            head.kind == Formula::Kind::lambda ? "higher-order terms" : "proofs as terms"));
  }
  const bool is_declared = constants_.contains(head.name);
  if (is_capitalised(head.name) || (head.name[0] == '_' && !is_declared) ||
      (!spine.head.is_in_definition && find_substitution(scope.binders, head.name) != nullptr))
    return variable(spine, scope, log);
  if (!is_declared && terms_.numerals && spine.arguments.empty() && is_digits(head.name))
    return numeral(spine, log);
  const char* const too_deep = "a term may be at most {} deep";
  log.limit(depth_++, kDeepestTerm, source, too_deep, "is a term defined in terms of itself?");
  const TermId made = applied(constants_, spine, sort, scope, log);
  log.limit(terms_[made].depth, kDeepestTerm, source, too_deep);
  --depth_;
  if (is_closed) defined_[{written.formula->name, sort}] = made;
  return made;
}

TermId Signature::stage_fact(const Formula& name, DiagnosticLog& log) {
  const auto found = stages_.find(name.name);
  if (found != stages_.end() && name.is_word())
    return terms_.make(stage_, {terms_.make(found->second.symbol)});
  log.heed_limits();
  log.error(name.span, "undeclared", "there is no stage " + in_quotes(name.name),
            log.suggest(name.name, keys_of(stages_)));
  return terms_.make(stage_);
}

TermId Signature::atom(const Formula& formula, Scope& scope, DiagnosticLog& log) {
  if (program_.dialect == Dialect::ceptre && formula.name == "stage" && formula.parts.size() == 1)
    return stage_fact(formula.parts[0], log);
  if (!predicates_.contains(formula.name) && is_open_ &&
      (formula.name[0] == '_' || is_capitalised(formula.name)))
    refuse_as_outside(log, formula.span, "higher-order terms (a variable as a fact) are");
  has_sort_as_atom_ =
      has_sort_as_atom_ || (program_.dialect == Dialect::celf && sorts_.contains(formula.name));
  reducer_.reset();
  depth_ = 0;
  return applied(predicates_, spine_of(formula), "", scope, log);
}

std::optional<TermId> Signature::any_fact(const std::string& name, Scope& scope) {
  const auto found = predicates_.find(name);
  if (found == predicates_.end() || sorts_.contains(name) || tables_.contains(found->second.symbol))
    return std::nullopt;
  std::vector<TermId> arguments;
  while (arguments.size() < found->second.sorts.size()) arguments.push_back(scope.add_variable("_", terms_));
  return terms_.make(found->second.symbol, std::move(arguments));
}

}  // namespace clew::linear
