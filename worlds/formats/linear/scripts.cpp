#include "worlds/formats/linear/scripts.hpp"

#include <fmt/format.h>

#include <cctype>

#include "support/text.hpp"

namespace clew::linear {
namespace {

constexpr std::size_t kMostActionsToChoose = 10'000;

/// The parts of a rule that reads a script, by position.
struct ScriptReader {
  std::size_t table;    ///< Among the premises.
  std::size_t counter;  ///< Among the premises.
  std::size_t advance;  ///< Among the conclusions.
  std::size_t input;    ///< Among the conclusions.
  std::size_t step;     ///< Among the table's two arguments.
};

std::size_t occurrences(const Terms& terms, TermId variable, TermId term) {
  std::size_t count = term == variable ? 1 : 0;
  for (std::size_t i = 0; !terms[term].is_ground && i < terms[term].arguments.size(); ++i)
    count += occurrences(terms, variable, terms[term].arguments[i]);
  return count;
}

std::vector<TermId> terms_of(Program& program, Budget& budget, const std::string& sort,
                             std::vector<std::string> within, Span at) {
  budget.require();
  std::vector<TermId> all;
  const bool is_endless = contains(within, sort);
  within.push_back(sort);
  for (const Symbol constructor : program.constructors[sort]) {
    std::vector<std::vector<TermId>> lists{{}};
    for (const std::string& part :
         is_endless ? std::vector<std::string>() : program.argument_sorts[constructor]) {
      std::vector<std::vector<TermId>> longer;
      for (const TermId term : terms_of(program, budget, part, within, at)) {
        for (std::size_t i = 0; i < lists.size() && longer.size() <= kMostActionsToChoose; ++i)
          longer.emplace_back(lists[i]).push_back(term);
      }
      lists = std::move(longer);
    }
    for (std::vector<TermId>& arguments : lists)
      all.push_back(program.terms.make(constructor, std::move(arguments)));
  }
  if (is_endless || all.size() > kMostActionsToChoose)
    throw Refusal{at, "bad-player-input",
                  fmt::format("--player-input: the type {} has too many terms to choose from: more than {}",
                              in_quotes(sort), with_commas(kMostActionsToChoose))};
  return all;
}

/// All the terms of their type or, without declarations, those that some rule waits for.
std::vector<TermId> actions_for(Program& program, Budget& budget, const Rule& rule,
                                const ScriptReader& reader, TermId action) {
  const Terms& terms = program.terms;
  const Terms::Term input = terms[rule.conclusions[reader.input].term];
  const std::size_t place = *position_in(input.arguments, action);
  if (const auto sorts = program.argument_sorts.find(input.symbol()); sorts != program.argument_sorts.end())
    return terms_of(program, budget, sorts->second[place], {}, rule.source);
  std::set<TermId> awaited;
  for (const Rule& other : program.rules) {
    for (const Atom& atom : other.premises) {
      if (terms[atom.term].head != input.head) continue;
      const TermId wanted = terms[atom.term].arguments[place];
      if (!terms[wanted].is_ground)
        throw Refusal{atom.source, "bad-player-input",
                      "--player-input: without declarations, the actions that this takes cannot be listed"};
      awaited.insert(wanted);
    }
  }
  return {awaited.begin(), awaited.end()};
}

std::optional<ScriptReader> as_reader(const Program& program, Budget& budget, const Rule& rule,
                                      const std::optional<std::string>& input) {
  const Terms& terms = program.terms;
  budget.require();
  for (std::size_t table = 0; table < rule.premises.size(); ++table) {
    const Terms::Term& row = terms[rule.premises[table].term];
    if (row.arguments.size() != 2 || program.made_as.contains(row.symbol())) continue;
    for (std::size_t step = 0; step < 2; ++step) {
      const TermId number = row.arguments[step];
      const TermId action = row.arguments[1 - step];
      if (!terms[number].is_variable || !terms[action].is_variable || number == action) continue;
      const auto counter = position_in(rule.premises, true, [&](const Atom& atom) {
        return terms[atom.term].arguments == std::vector{number} &&
               program.made_as.contains(terms.symbol(atom.term));
      });
      if (!counter) continue;
      const auto advance = position_in(rule.conclusions, true, [&](const Atom& atom) {
        const Terms::Term& made = terms[atom.term];
        return made.head == terms[rule.premises[*counter].term].head &&
               terms[made.arguments[0]].arguments == std::vector{number};
      });
      const auto made = position_in(rule.conclusions, true, [&](const Atom& atom) {
        return contains(terms[atom.term].arguments, action) &&
               (!input || terms.head_name(atom.term) == *input);
      });
      if (advance && made) return ScriptReader{table, *counter, *advance, *made, step};
    }
  }
  return std::nullopt;
}

Script script_of(const Program& program, const Rule& rule, const ScriptReader& reader) {
  const Terms& terms = program.terms;
  const Terms::Term& counted = terms[rule.conclusions[reader.advance].term];
  Script script{terms.head_name(rule.premises[reader.table].term), "z", terms.head_name(counted.arguments[0]),
                reader.step == 0};
  const auto note_first = [&](const std::vector<Atom>& atoms) {
    for (const Atom& atom : atoms) {
      if (terms[atom.term].head == counted.head && terms[atom.term].is_ground)
        script.first = terms.spelt(terms[atom.term].arguments[0], true, false);
    }
  };
  for (const Rule& other : program.rules) note_first(other.conclusions);
  note_first(program.start);
  return script;
}

/// Whether any premise tells one step from another: it matches the counter, or a copy of it, against
/// something.
bool is_count_read(const Program& program, Budget& budget, Symbol counter) {
  const Terms& terms = program.terms;
  std::set<std::pair<Symbol, std::size_t>> carriers{{counter, 0}};
  for (std::size_t known = 0; std::exchange(known, carriers.size()) != carriers.size();) {
    for (const Rule& rule : program.rules) {
      const std::optional<ScriptReader> reader = as_reader(program, budget, rule, std::nullopt);
      for (const Atom& premise : rule.premises) {
        const Terms::Term& atom = terms[premise.term];
        for (std::size_t place = 0; place < atom.arguments.size(); ++place) {
          if (!carriers.contains({atom.symbol(), place})) continue;
          const TermId count = atom.arguments[place];
          std::size_t uses = 0;
          for (const Atom& other : rule.premises) uses += occurrences(terms, count, other.term);
          const bool is_step = reader && &premise == &rule.premises[reader->counter];
          if (!terms[count].is_variable || uses > (is_step ? 2 : 1)) return true;
          for (const Atom& made : rule.conclusions) {
            for (std::size_t i = 0; i < terms[made.term].arguments.size(); ++i) {
              if (occurrences(terms, count, terms[made.term].arguments[i]) > 0)
                carriers.emplace(terms.symbol(made.term), i);
            }
          }
        }
      }
    }
  }
  return std::ranges::any_of(program.clauses, [&](const Clause& clause) {
    return std::ranges::any_of(clause.body, [&](const Atom& atom) {
      const auto carrier = carriers.lower_bound({terms.symbol(atom.term), 0});
      return carrier != carriers.end() && carrier->first == terms.symbol(atom.term);
    });
  });
}

/// Unless something reads it, the counter stays as it is: a player who walks in circles would never come
/// back to a state.
std::vector<Rule> freed(Program& program, Budget& budget, Rule rule, const ScriptReader& reader) {
  Terms& terms = program.terms;
  const std::vector<TermId> row = terms[rule.premises[reader.table].term].arguments;
  const TermId action = row[1 - reader.step];
  const std::vector<TermId> actions = actions_for(program, budget, rule, reader, action);
  const TermId counter = rule.premises[reader.counter].term;
  if (!is_count_read(program, budget, terms.symbol(counter))) rule.conclusions[reader.advance].term = counter;
  rule.premises.erase(rule.premises.begin() + static_cast<std::ptrdiff_t>(reader.table));
  for (const TermId variable : row) rule.variables[terms[variable].head].clear();
  std::vector<Rule> rules;
  for (const TermId chosen : actions) {
    budget.require();
    Rule& one = rules.emplace_back(rule);
    one.name += ' ' + terms.spelt(chosen, true);
    one.script_entry = chosen;
    for (std::vector<Atom>* atoms : {&one.premises, &one.conclusions}) {
      for (Atom& atom : *atoms) atom.term = terms.replaced(atom.term, action, chosen);
    }
  }
  return rules;
}

std::string constant_for(std::string label) {
  std::ranges::replace_if(
      label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return '\'' + label;
}

}  // namespace

std::optional<Script> find_script(Program& program, const std::optional<std::string>& player_input,
                                  Budget& budget) {
  std::optional<Script> script;
  std::vector<Rule> rules;
  std::string other_input;
  for (const Rule& rule : program.rules) {
    const std::optional<ScriptReader> reader = as_reader(program, budget, rule, player_input);
    if (const auto other = as_reader(program, budget, rule, std::nullopt))
      other_input = program.terms.head_name(rule.conclusions[other->input].term);
    if (reader && !script) script = script_of(program, rule, *reader);
    if (reader && player_input) {
      for (Rule& one : freed(program, budget, rule, *reader)) rules.push_back(std::move(one));
      continue;
    }
    rules.push_back(rule);
    if (reader)
      rules.back().script_entry =
          program.terms[rule.premises[reader->table].term].arguments[1 - reader->step];
  }
  if (player_input && !script) {
    throw Refusal{
        kOutsideTheFile, "bad-player-input",
        fmt::format("--player-input: no rule reads {} from a table", in_quotes(*player_input)),
        other_input.empty()
            ? "it takes a rule such as 'next : tick * cur N * nth_act N A -o {cur_act A * cur (s N)}'"
            : fmt::format("did you mean {}?", in_quotes(other_input))};
  }
  for (Rule& rule : rules) rule.is_automatic = script ? !rule.script_entry : rule.is_automatic;
  program.rules = std::move(rules);
  return script;
}

std::string as_celf_script(const World& world, const Trace& trace, std::string_view what) {
  const auto* own = std::any_cast<Script>(&world.native);
  const Script script = own != nullptr ? *own : Script{};
  std::vector<std::string> entries;
  for (const Choice& choice : trace) {
    if (own == nullptr) entries.push_back(constant_for(world.actions[choice.action].label));
    if (script.entries.contains(choice.action)) entries.push_back(script.entries.at(choice.action));
  }
  std::string text = fmt::format("% {}, in {}.\n", printable(what), counted(entries.size(), "action"));
  if (own == nullptr) {
    text += "nat : type.\nz : nat.\ns : nat -> nat.\naction : type.\n";
    for (const std::string& entry : std::set(entries.begin(), entries.end())) text += entry + " : action.\n";
    text += "nth_act : nat -> action -> type.\n";
  }
  std::string step = script.first;
  for (std::size_t i = 0; i < entries.size(); ++i, step = fmt::format("({} {})", script.successor, step)) {
    text += fmt::format("act{} : {} {} {}.\n", i, script.table, script.has_step_first ? step : entries[i],
                        script.has_step_first ? entries[i] : step);
  }
  return text;
}

}  // namespace clew::linear
