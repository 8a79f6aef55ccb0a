#include "worlds/formats/linear/elaborate/expansion.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "support/text.hpp"

namespace clew::linear {
namespace {

// In parts. Definitions that each use the one before twice soon stand for more than any file could hold.
constexpr std::size_t kMostUnfolded = 500'000;
constexpr std::size_t kDeepestExpansion = 600;

}  // namespace

Unfolder::Unfolder(Dialect dialect, const std::vector<Statement>& statements, Signature& signature,
                   DiagnosticLog& log)
    : dialect_(dialect), signature_(signature), log_(log) {
  for (const Statement& one : statements) {
    const bool is_one = one.kind == Statement::Kind::definition || one.kind == Statement::Kind::context;
    if (is_one && !definitions_.try_emplace(one.head.name, &one).second)
      log.error(one.head.span, "duplicate-id", in_quotes(one.head.name) + " is defined twice");
  }
}

Tree Unfolder::expand(const Formula& formula, Scope& scope, DiagnosticLog& log, bool is_start) {
  if ((!unfolding_.empty() && ++unfolded_ > kMostUnfolded) || depth_ == kDeepestExpansion) {
    log.give_up(formula.span, "too-large", "the definitions stand for too much",
                fmt::format("they may unfold to {} parts, nested {} deep", with_commas(kMostUnfolded),
                            kDeepestExpansion));
  }
  log_.heed_limits();
  Tree tree{.kind = formula.kind, .span = formula.span};
  if (tree.is_implication()) tree.arrow = formula.name;
  const bool is_open = contains(unfolding_, formula.name);
  // A context may share its name with a predicate.
  const bool may_unfold = dialect_ == Dialect::celf || (is_start && !is_open);
  ++depth_;
  if (formula.kind == Form::pi || formula.kind == Form::exists) {
    tree = expand_binder(formula, scope, log, is_start);
  } else if (formula.kind != Form::name) {
    for (const Formula& part : formula.parts) {
      Tree expanded = expand(part, scope, log, is_start);
      const bool merges =
          expanded.kind == tree.kind && (tree.kind == Form::tensor || tree.kind == Form::with);
      if (merges) {
        std::ranges::move(expanded.parts, std::back_inserter(tree.parts));
      } else {
        tree.parts.push_back(std::move(expanded));
      }
    }
  } else if (!may_unfold || !formula.parts.empty() || !defines(formula.name)) {
    if (dialect_ == Dialect::celf || !formula.is("qui")) tree.atom = signature_.atom(formula, scope, log);
  } else if (is_open) {
    log.error(formula.span, "circular-definition",
              in_quotes(formula.name) + " is defined in terms of itself");
    tree.kind = Form::one;
  } else {
    used_.insert(unfolding_.emplace_back(formula.name));
    const std::string prefix = std::exchange(scope.prefix, fmt::format("{}:", ++unfolded_));
    const Substitution* const binders = std::exchange(scope.binders, nullptr);
    tree = expand(definitions_[formula.name]->body[0], scope, log_, is_start);
    tree.definition = formula.name;
    scope.prefix = prefix;
    scope.binders = binders;
    unfolding_.pop_back();
  }
  --depth_;
  return tree;
}

// A binder whose variable is not used says that its type holds: `Pi x : a. B` is `a -> B`.
Tree Unfolder::expand_binder(const Formula& binder, Scope& scope, DiagnosticLog& log, bool is_start) {
  if (!signature_.has_declarations())
    log.give_up(binder.span, "outside-subset",
                "binders in a file without declarations are outside what clew checks",
                "declare the types and the predicates, as Celf requires");
  const Substitution own{binder.name, {}, scope.binders};
  scope.binders = &own;
  Tree body = expand(binder.parts[0], scope, log, is_start);
  scope.binders = own.outer;
  Tree tree{.kind = binder.kind, .span = binder.span};
  if (const auto used = scope.bound.extract(&own)) {
    tree.atom = used.mapped();
  } else if (binder.parts.size() == 1) {
    return body;
  } else {
    tree.kind = binder.kind == Form::pi ? Form::arrow : Form::tensor;
    Tree type = expand(binder.parts[1], scope, log, is_start);
    if (binder.kind == Form::exists) type = {.kind = Form::bang, .parts = {type}, .span = type.span};
    tree.parts.push_back(std::move(type));
  }
  tree.parts.push_back(std::move(body));
  return tree;
}

void Unfolder::check_the_unused() {
  for (const auto& [name, definition] : definitions_) {
    Scope scope;
    if (!used_.contains(name)) (void)expand({Form::name, name, {}, definition->head.span}, scope, log_, true);
  }
}

}  // namespace clew::linear
