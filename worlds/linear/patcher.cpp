// A guard is written as a premise that is kept. Linear logic cannot ask that a fact be absent, and a rule
// with variables cannot be guarded for one of its instances alone.

#include <fmt/format.h>

#include <algorithm>
#include "support/text.hpp"
#include "worlds/linear/elaboration.hpp"
#include "worlds/linear/reader.hpp"

namespace clew::linear {
namespace {

class PremisePatcher final : public Patcher {
 public:
  PremisePatcher(Dialect dialect, const Model& model) : model_(model), file_(model.sources.front()) {
    Complaints complaints(file_);
    Diagnostics ignored;
    program_ = elaborate(dialect, {}, complaints, ignored);
  }

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    const auto rule = std::ranges::find(program_.rules, model_.actions[action].source.offset,
                                        [](const Rule& one) { return one.source.offset; });
    if (rule == program_.rules.end() || !rule->variables.empty()) return std::nullopt;
    const bool is_celf = program_.dialect == Dialect::celf;
    std::string needed;
    std::string returned;
    for (const Test& test : tests) {
      const std::optional<std::string> fact = fact_of(test);
      if (!fact) return std::nullopt;
      needed += (is_celf || fact->starts_with('!') ? "" : "$") + *fact + " * ";
      if (is_celf && !fact->starts_with('!')) returned += *fact + " * ";
    }
    const std::string premises = needed.substr(0, needed.size() - 3);
    const Span conclusion = rule->written_conclusion;
    const std::string old(file_.text(conclusion));
    // '&' and '-o' bind less tightly than '*'.
    const bool is_loose = old.find('&') != std::string::npos || old.find("-o") != std::string::npos;
    const std::string whole = is_loose && is_celf ? returned + '(' + old + ')' : returned + old;
    Patch patch{fmt::format("let the rule {}, line {}, need `{}`{}", in_quotes(rule->name),
                            file_.line_of(rule->source), premises,
                            returned.empty() ? "" : " and give it back")};
    if (!rule->written_premises) {
      patch.edits = {{conclusion, fmt::format("({} -o {{{}}})", premises, whole)}};
    } else {
      patch.edits = {{{rule->written_premises->offset, 0}, needed}, {conclusion, whole}};
    }
    return patch;
  }

  std::optional<Patch> disarm(ActionId /*action*/) override { return std::nullopt; }

 private:
  [[nodiscard]] std::optional<std::string> fact_of(const Test& test) const {
    const Variable& variable = model_.variables[test.variable];
    const DomainValue& value = model_.domain(test.variable)[test.values.front()];
    const std::string& fact = variable.role == Role::fact ? variable.id : value.id;
    const bool is_there =
        !test.negated &&
        (variable.role == Role::fact ? test.values.front() == 1 : value.kind == DomainValue::Kind::plain);
    const auto is_numeral = [](const std::string& word) {
      return word.find_first_not_of("0123456789()") == std::string::npos;
    };
    const bool can_be_typed =
        fact.find_first_of("({") != (fact.starts_with('!') ? 1 : 0) && !fact.starts_with("stage ") &&
        (program_.dialect == Dialect::ceptre || std::ranges::none_of(split(fact, ' '), is_numeral));
    return is_there && can_be_typed ? std::optional(fact) : std::nullopt;
  }

  const Model& model_;
  const SourceFile& file_;
  Program program_;
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(Dialect dialect, const Model& model) {
  return std::make_unique<PremisePatcher>(dialect, model);
}

}  // namespace clew::linear
