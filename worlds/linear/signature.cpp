#include "worlds/linear/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace clew::linear {
namespace {

/// `a -> b -> c`
struct Arrows {
  explicit Arrows(const Formula& whole) : result(&whole) {
    for (; result->kind == Formula::Kind::arrow; result = &result->parts[1])
      sorts.push_back(result->parts.data());
  }

  std::vector<const Formula*> sorts;
  const Formula* result;
};

bool is_a_word(const Formula& formula) {
  return formula.kind == Formula::Kind::name && formula.parts.empty();
}

bool is_a_declaration(const Statement& statement) {
  return statement.kind == Statement::Kind::declaration && !statement.head.name.empty();
}

}  // namespace

Signature::Signature(std::vector<Statement>& statements, Program& program, Complaints& complaints)
    : program_(program), terms_(program.terms), stage_(terms_.add_symbol("stage")) {
  program.dialect == Dialect::celf ? declare_celf(statements, complaints)
                                   : declare_ceptre(statements, complaints);
  is_open_ = sorts_.empty() && predicates_.empty();
  find_numerals(statements, complaints);
}

void Signature::declare(Names& names, const Formula& name, const std::vector<const Formula*>& sorts,
                        const std::string& sort, Complaints& complaints) {
  Entry entry{terms_.add_symbol(name.name), {}, sort};
  for (const Formula* one : sorts) {
    entry.sorts.push_back(is_a_word(*one) && sorts_.contains(one->name) ? one->name : "");
    if (!is_a_word(*one)) {
      complaints.error(one->span, "outside-subset",
                       "higher-order terms and dependent types are outside what clew checks");
    } else if (entry.sorts.back().empty()) {
      complaints.error(one->span, "undeclared",
                       fmt::format("the type {} is not declared", in_quotes(one->name)),
                       complaints.suggest(one->name, {sorts_.begin(), sorts_.end()}));
    }
  }
  const auto [known, is_new] = names.try_emplace(name.name, entry);
  if (!is_new && (known->second.sorts != entry.sorts || known->second.sort != sort))
    complaints.error(name.span, "duplicate-id",
                     in_quotes(name.name) + " is already declared as something else");
  if (!is_new) return;
  program_.argument_sorts[entry.symbol] = entry.sorts;
  if (!sort.empty()) program_.constructors[sort].push_back(entry.symbol);
}

// Celf has one kind of declaration for all. A family is a sort if something takes it as an argument.
void Signature::declare_celf(std::vector<Statement>& statements, Complaints& complaints) {
  std::set<std::string> families;
  for (const Statement& one : statements) {
    if (is_a_declaration(one) && one.body[0].is("type")) families.insert(one.head.name);
  }
  for (std::size_t before = SIZE_MAX; std::exchange(before, sorts_.size()) != sorts_.size();) {
    for (const Statement& one : statements) {
      if (!is_a_declaration(one)) continue;
      const Arrows type(one.body[0]);
      if (!is_a_word(*type.result) || (!type.result->is("type") && !sorts_.contains(type.result->name)))
        continue;
      for (const Formula* sort : type.sorts) {
        if (families.contains(sort->name)) sorts_.insert(sort->name);
      }
    }
  }
  std::erase_if(statements, [&](const Statement& one) {
    if (!is_a_declaration(one)) return false;
    const Arrows type(one.body[0]);
    const bool is_family = type.result->is("type");
    if (!is_family && !(is_a_word(*type.result) && sorts_.contains(type.result->name))) return false;
    if (!one.head.parts.empty())
      complaints.error(one.head.span, "syntax", "only one name may stand before ':'");
    declare(is_family ? predicates_ : constants_, one.head, type.sorts, is_family ? "" : type.result->name,
            complaints);
    return true;
  });
}

void Signature::declare_ceptre(std::vector<Statement>& statements, Complaints& complaints) {
  for (const Statement& one : statements) {
    if (is_a_declaration(one) && one.body[0].is("type")) sorts_.insert(one.head.name);
    if (one.kind == Statement::Kind::stage)
      stages_.try_emplace(one.head.name, Entry{terms_.add_symbol(one.head.name)});
  }
  std::erase_if(statements, [&](const Statement& one) {
    if (!is_a_declaration(one) || !is_a_word(one.body[0])) return false;
    const Formula& kind = one.body[0];
    std::vector<const Formula*> sorts;
    for (const Formula& sort : one.head.parts) sorts.push_back(&sort);
    if (sorts_.contains(kind.name)) {
      declare(constants_, one.head, sorts, kind.name, complaints);
    } else if (kind.is("sense") || kind.is("action")) {
      complaints.error(kind.span, "outside-subset",
                       fmt::format("'{}' predicates are outside what clew checks", kind.name),
                       "they talk to the world outside the program; model that with rules");
      declare(predicates_, one.head, sorts, "", complaints);
    } else if (kind.is("pred") || kind.is("bwd")) {
      declare(predicates_, one.head, sorts, "", complaints);
      if (kind.is("bwd")) tables_.insert(predicates_[one.head.name].symbol);
    } else if (kind.is("type") && !sorts.empty()) {
      complaints.error(one.head.span, "outside-subset", "dependent types are outside what clew checks");
    } else {
      return kind.is("type");
    }
    return true;
  });
}

void Signature::find_numerals(const std::vector<Statement>& statements, Complaints& complaints) {
  std::map<std::string, Symbol> built_in;
  for (const Statement& one : statements) {
    if (one.kind != Statement::Kind::directive || one.head.name != "#builtin") continue;
    const Formula& what = one.body.empty() ? one.head : one.body[0];
    if (what.name != "NAT" && what.name != "NAT_ZERO" && what.name != "NAT_SUCC") {
      complaints.error(what.span, "outside-subset",
                       fmt::format("the built-in {} is outside what clew checks", in_quotes(what.name)));
    } else if (what.parts.size() != 1) {
      complaints.error(what.span, "syntax", "'#builtin' takes two names");
    } else if (what.name != "NAT") {
      Formula used = what.parts[0];
      used.parts.assign(what.name == "NAT_SUCC" ? 1 : 0, {Formula::Kind::name, "_", {}, used.span});
      Scope scope;
      built_in[what.name] = terms_[applied(constants_, used, "", scope, complaints)].symbol();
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
}

TermId Signature::applied(Names& names, const Formula& formula, const std::string& sort, Scope& scope,
                          Complaints& complaints) {
  const std::string name = in_quotes(formula.name);
  if (is_open_ && !names.contains(formula.name))
    names[formula.name] = {terms_.add_symbol(formula.name), std::vector<std::string>(formula.parts.size())};
  const auto found = names.find(formula.name);
  if (found == names.end()) {
    std::vector<std::string_view> known;
    for (const auto& [other, entry] : names) known.emplace_back(other);
    const bool is_fact = &names == &predicates_;
    const bool is_other_kind = (is_fact ? constants_ : predicates_).contains(formula.name);
    complaints.error(formula.span, "undeclared",
                     is_other_kind ? fmt::format("{} is a {}", name,
                                                 is_fact ? "term, not a predicate" : "predicate, not a term")
                                   : name + " is not declared",
                     is_other_kind ? "" : complaints.suggest(formula.name, known));
    return terms_.make(terms_.add_symbol(formula.name));
  }
  const Entry& entry = found->second;
  if (entry.sorts.size() != formula.parts.size()) {
    complaints.error(formula.span, "wrong-type",
                     fmt::format("{} takes {}, not {}", name, counted(entry.sorts.size(), "argument"),
                                 formula.parts.size()));
  } else if (!sort.empty() && entry.sort != sort) {
    complaints.error(formula.span, "wrong-type",
                     fmt::format("{} is of the type {}, but {} is wanted here", name, in_quotes(entry.sort),
                                 in_quotes(sort)));
  }
  std::vector<TermId> arguments;
  for (const Formula& part : formula.parts) {
    const TermId argument = arguments.emplace_back(term(
        part, arguments.size() < entry.sorts.size() ? entry.sorts[arguments.size()] : "", scope, complaints));
    if (&names == &predicates_ && terms_[argument].is_ground) program_.written.insert(argument);
  }
  return terms_.make(entry.symbol, std::move(arguments));
}

TermId Signature::numeral(const Formula& formula, Complaints& complaints) {
  std::uint32_t value = UINT32_MAX;
  std::from_chars(formula.name.data(), formula.name.data() + formula.name.size(), value);
  if (value > kDeepestTerm)
    complaints.error(formula.span, "too-large", "a number may be at most " + with_commas(kDeepestTerm));
  TermId number = terms_.make(terms_.numerals->zero);
  for (std::uint32_t i = 0; i < value && value <= kDeepestTerm; ++i)
    number = terms_.make(terms_.numerals->successor, {number});
  return number;
}

TermId Signature::term(const Formula& formula, const std::string& sort, Scope& scope,
                       Complaints& complaints) {
  const std::string& name = formula.name;
  const bool is_declared = constants_.contains(name);
  if (!is_declared && terms_.numerals && formula.parts.empty() &&
      name.find_first_not_of("0123456789") == std::string::npos)
    return numeral(formula, complaints);
  if (is_declared || (name[0] != '_' && ascii_lower(name[0]) == name[0]))
    return applied(constants_, formula, sort, scope, complaints);
  if (!formula.parts.empty())
    complaints.error(formula.span, "outside-subset",
                     "higher-order terms (a variable with arguments) are outside what clew checks");
  const auto number = name == "_" ? std::ssize(scope.names)
                                  : std::ranges::find(scope.names, scope.prefix + name) - scope.names.begin();
  if (number == std::ssize(scope.names)) scope.names.push_back(scope.prefix + name);
  return terms_.variable(static_cast<std::uint32_t>(number));
}

TermId Signature::stage_fact(const Formula& name, Complaints& complaints) {
  const auto found = stages_.find(name.name);
  if (found != stages_.end() && is_a_word(name))
    return terms_.make(stage_, {terms_.make(found->second.symbol)});
  std::vector<std::string_view> known;
  for (const auto& [other, entry] : stages_) known.emplace_back(other);
  complaints.error(name.span, "undeclared", "there is no stage " + in_quotes(name.name),
                   complaints.suggest(name.name, known));
  return terms_.make(stage_);
}

TermId Signature::atom(const Formula& formula, Scope& scope, Complaints& complaints) {
  if (program_.dialect == Dialect::ceptre && formula.name == "stage" && formula.parts.size() == 1)
    return stage_fact(formula.parts[0], complaints);
  if (!predicates_.contains(formula.name) && is_open_ &&
      (formula.name[0] == '_' || ascii_lower(formula.name[0]) != formula.name[0]))
    complaints.error(formula.span, "outside-subset",
                     "higher-order terms (a variable as a fact) are outside what clew checks");
  return applied(predicates_, formula, "", scope, complaints);
}

std::optional<TermId> Signature::any_fact(const std::string& name, Scope& scope) {
  const auto found = predicates_.find(name);
  if (found == predicates_.end() || sorts_.contains(name) || tables_.contains(found->second.symbol))
    return std::nullopt;
  std::vector<TermId> arguments;
  while (arguments.size() < found->second.sorts.size()) {
    arguments.push_back(terms_.variable(static_cast<std::uint32_t>(scope.names.size())));
    scope.names.emplace_back("_");
  }
  return terms_.make(found->second.symbol, std::move(arguments));
}

}  // namespace clew::linear
