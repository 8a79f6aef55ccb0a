// A guard is written as a premise that is kept. Linear logic cannot ask that a fact be absent, and a rule
// with variables cannot be guarded for one of its instances alone.

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/linear/elaborate/elaboration.hpp"
#include "worlds/formats/linear/reader.hpp"

namespace clew::linear {
namespace {

constexpr std::array<std::string_view, 7> kLooseSymbols{"&", "-o", "o-", "->", "<-", "-@", "@-"};

std::string as_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    const bool is_space = is_one_of(byte, " \t\r\n");
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : byte;
  }
  return line;
}

class PremisePatcher final : public Patcher {
 public:
  PremisePatcher(Dialect dialect, const World& world) : world_(world), file_(world.sources.front()) {
    DiagnosticLog log(file_);
    Diagnostics ignored;
    program_ = elaborate(dialect, {}, log, ignored);
    for (const auto& [predicate, modes] : program_.made_as) modes_[program_.terms.name(predicate)] = modes;
    // A table would meet the premise without the fact, and Celf would then make one.
    for (const Clause& clause : program_.clauses) modes_.erase(program_.terms.head_name(clause.head));
    for (const Rule& rule : program_.rules) {
      if (rule.kind != Rule::Kind::forward) continue;
      rules_.try_emplace(rule.source.offset, &rule);
      ++sharers_[rule.written_tail.offset];
      if (rule.written_premises) ++sharers_[rule.written_premises->offset];
    }
  }

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    const auto found = rules_.find(world_.actions[action].source.offset);
    if (found == rules_.end() || tests.empty() || !is_editable(*found->second)) return std::nullopt;
    const Rule& rule = *found->second;
    const bool is_celf = program_.dialect == Dialect::celf;
    std::string needed;
    std::string returned;
    for (const Test& test : tests) {
      const std::optional<std::string> fact = fact_of(test, rule);
      if (!fact) return std::nullopt;
      needed += (is_celf || fact->starts_with('!') ? "" : "$") + *fact + " * ";
      if (is_celf && !fact->starts_with('!')) returned += *fact + " * ";
    }
    const std::string old(file_.text(rule.written_conclusion));
    // These bind less tightly than '*'.
    const auto has = [&](std::string_view word) { return old.find(word) != std::string::npos; };
    const bool is_loose = !returned.empty() && std::ranges::any_of(kLooseSymbols, has);
    const std::string conclusion = is_loose ? returned + '(' + old + ')' : returned + old;
    const std::string where =
        fmt::format("the rule {}, line {}", in_quotes(rule.name), file_.line_of(rule.source));
    const auto shown = [](const std::string& factors) { return factors.substr(0, factors.size() - 1); };
    if (!rule.written_premises) {
      const std::string whole =
          fmt::format("({} -o {{{}}})", needed.substr(0, needed.size() - 3), conclusion);
      if (has("%")) return std::nullopt;
      return Patch{fmt::format("in {}, replace `{}` with `{}`", where,
                               as_one_line(file_.text(rule.written_tail)), as_one_line(whole)),
                   {{rule.written_tail, whole}}};
    }
    // Before another arrow, the guard could be persistent or affine.
    const std::string place =
        rule.is_curried
            ? fmt::format("`{}` on line {}, in the rule {}", as_one_line(file_.text(*rule.written_premises)),
                          file_.line_of(*rule.written_premises), in_quotes(rule.name))
            : "the premises of " + where;
    Patch patch{fmt::format("put `{}` before {}", shown(needed), place),
                {{{rule.written_premises->offset, 0}, needed}}};
    if (returned.empty()) return patch;
    patch.description += fmt::format(", and `{}` just inside the braces of its conclusion{}", shown(returned),
                                     is_loose ? ", with the rest of that in brackets" : "");
    patch.edits.push_back({rule.written_conclusion, conclusion});
    return patch;
  }

  std::optional<Patch> disarm(ActionId /*action*/) override { return std::nullopt; }

 private:
  /// The text of a rule may serve others too: those of a definition, or the branches of `A -o B & C`.
  [[nodiscard]] bool is_editable(const Rule& rule) const {
    return rule.variables.empty() && rule.can_be_extended && sharers_.at(rule.written_tail.offset) == 1 &&
           (!rule.written_premises || sharers_.at(rule.written_premises->offset) == 1);
  }

  /// As a premise spells it.
  [[nodiscard]] std::optional<std::string> fact_of(const Test& test, const Rule& rule) const {
    const Variable& variable = world_.variables[test.variable];
    const DomainValue& value = world_.domain(test.variable)[test.values.front()];
    const std::string& fact = variable.role == Role::fact ? variable.id : value.id;
    const bool is_there =
        !test.negated &&
        (variable.role == Role::fact ? test.values.front() == 1 : value.kind == DomainValue::Kind::plain);
    if (!is_there) return std::nullopt;
    const std::string atom = fact.substr(fact.starts_with('!') ? 1 : 0);
    const std::vector<std::string> words = split(atom, ' ');
    const auto cannot_be_typed = [&](const std::string& word) {
      return word.find("...") != std::string::npos || word.find(':') != std::string::npos ||
             word.find_first_not_of(program_.has_literals ? "" : "#0123456789()") == std::string::npos;
    };
    // clew would read a name that is declared further down, but the engines do not.
    const auto is_declared_later = [&](std::string word) {
      std::erase_if(word, [](char c) { return c == '(' || c == ')'; });
      const auto declared = program_.declared_at.find(word);
      return declared != program_.declared_at.end() && declared->second > rule.source.offset;
    };
    // A fact that is held in two ways would be given back in the wrong one, and a second premise for one fact
    // would need a second copy.
    const auto modes = modes_.find(words.front());
    const auto is_it = [&](const Atom& premise) { return program_.terms.spelt(premise.term) == atom; };
    if (modes == modes_.end() || modes->second.size() > 1 || atom.find_first_of("({") == 0 ||
        atom.starts_with("stage ") || std::ranges::any_of(words, cannot_be_typed) ||
        std::ranges::any_of(words, is_declared_later) || std::ranges::any_of(rule.premises, is_it))
      return std::nullopt;
    return modes->second.contains(Atom::Mode::affine) ? '@' + fact : fact;
  }

  const World& world_;
  const SourceFile& file_;
  Program program_;
  std::map<std::string, std::set<Atom::Mode>> modes_;  ///< By the name of a predicate.
  // These are by offset.
  std::map<std::uint32_t, const Rule*> rules_;
  std::map<std::uint32_t, int> sharers_;
};

}  // namespace

std::unique_ptr<Patcher> make_patcher(Dialect dialect, const World& world) {
  return std::make_unique<PremisePatcher>(dialect, world);
}

}  // namespace clew::linear
