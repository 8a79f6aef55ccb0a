#include <fmt/format.h>

#include "reports/exports/exports.hpp"
#include "reports/lists.hpp"

namespace clew {
namespace {

constexpr std::size_t kLongestName = 24;

struct Syntax {
  const char* equals;
  const char* both;
  const char* either;
  const char* always;
  const char* never;
  const char* assign;
  const char* comment_opens;
  const char* comment_closes;
};

constexpr Syntax kPromela{"==", " && ", " || ", "true", "false", "=", "/*", " */"};
constexpr Syntax kMurphi{"=", " & ", " | ", "true", "false", ":=", "--", ""};
constexpr Syntax kSmv{"=", " & ", " | ", "TRUE", "FALSE", ":=", "--", ""};

/// The parts of a model that the three languages word alike.
class Writer {
 public:
  Writer(const World& world, const FlatTask& flat, const Syntax& syntax)
      : world_(world), flat_(flat), syntax_(syntax) {
    for (const VariableId id : world.variables.ids()) {
      // One that never changes is left out, but a model needs at least one.
      if (flat.possible[id].size() > 1 || index_of(id) == 0) variables.push_back(id);
    }
  }

  std::vector<VariableId> variables;

  /// The number keeps it apart from keywords, and from ids that differ only in what is dropped.
  [[nodiscard]] std::string name(VariableId variable) const {
    std::string word = world_.variables[variable].id.substr(0, kLongestName);
    const auto is_foreign = [](char c) {
      return (ascii_lower(c) < 'a' || ascii_lower(c) > 'z') && (c < '0' || c > '9');
    };
    std::ranges::replace_if(word, is_foreign, '_');
    return fmt::format("v{}_{}", index_of(variable), word);
  }
  [[nodiscard]] Value most(VariableId variable) const {
    return std::max<Value>(flat_.possible[variable].back(), 1);
  }

  /// Plain ASCII, without what could close it, open another, or join the next line to it.
  [[nodiscard]] std::string comment(std::string_view text) const {
    std::string plain = printable(text);
    std::ranges::replace_if(
        plain, [](char c) { return c == '*' || c == '\\' || (c & 0x80) != 0; }, '?');
    return fmt::format("{} {}{}", syntax_.comment_opens, plain, syntax_.comment_closes);
  }

  [[nodiscard]] std::string header(std::initializer_list<std::string_view> lines) const {
    std::string out =
        comment((world_.about.title.empty() ? "A world" : world_.about.title) + ", exported by clew.") + '\n';
    for (const std::string_view line : lines) out += comment(line) + '\n';
    return out + '\n';
  }

  [[nodiscard]] std::string legend(VariableId variable) const {
    const auto meaning = [&](Value one) {
      return fmt::format("{} {}", one, world_.domain(variable)[one].id);
    };
    return comment(separated(mapped(flat_.possible[variable], meaning), ", "));
  }

  [[nodiscard]] std::string any_of(const std::vector<Cube>& cubes) const {
    return joined(mapped(cubes, [&](const Cube& cube) { return all_of(cube); }), syntax_.either,
                  syntax_.never);
  }

  /// Where `rule` is an edge. It reads all that it writes, so that no tool drops a variable as unread.
  [[nodiscard]] std::string guard(const Rule& rule) const {
    const Strings changes = writes_of(rule, "!=");
    return joined({any_of(flat_.playing), all_of(rule.guard), joined(changes, syntax_.either, syntax_.never)},
                  syntax_.both, syntax_.always);
  }

  [[nodiscard]] std::string assignments(const Rule& rule) const {
    return separated(writes_of(rule, syntax_.assign), "; ");
  }

  /// `pattern` once for each variable, with its name for {0} and its first value for {1}.
  [[nodiscard]] std::string for_each(std::string_view pattern, std::string_view separator = "") const {
    const auto filled = [&](VariableId id) {
      return fmt::format(fmt::runtime(pattern), name(id), flat_.start[id]);
    };
    return separated(mapped(variables, filled), separator);
  }

 private:
  [[nodiscard]] Strings writes_of(const Rule& rule, const char* sign) const {
    return mapped(rule.writes,
                  [&](Write one) { return fmt::format("{} {} {}", name(one.variable), sign, one.value); });
  }

  static std::string joined(const Strings& terms, const char* joint, const char* if_none) {
    if (terms.size() == 1) return terms.front();
    return terms.empty() ? if_none : '(' + separated(terms, joint) + ')';
  }

  [[nodiscard]] std::string all_of(const Cube& cube) const {
    Strings tests;
    for (const Bound& bound : cube) {
      const Values& possible = flat_.possible[bound.variable];
      const bool names_the_rest = 2 * bound.values.size() > possible.size();
      Strings terms;
      for (const Value value : names_the_rest ? possible : bound.values) {
        if (names_the_rest && std::ranges::binary_search(bound.values, value)) continue;
        terms.push_back(
            fmt::format("{} {} {}", name(bound.variable), names_the_rest ? "!=" : syntax_.equals, value));
      }
      tests.push_back(joined(terms, names_the_rest ? syntax_.both : syntax_.either, syntax_.always));
    }
    return joined(tests, syntax_.both, syntax_.always);
  }

  const World& world_;
  const FlatTask& flat_;
  const Syntax& syntax_;
};

/// Where `rule` leads into one of `cubes`.
std::vector<Cube> leading_into(const Rule& rule, const std::vector<Cube>& cubes) {
  std::vector<Cube> before;
  for (Cube cube : cubes) {
    const auto refutes = [&](const Bound& bound) {
      const auto value = written(rule, bound.variable);
      return value && !std::ranges::binary_search(bound.values, *value);
    };
    if (std::ranges::any_of(cube, refutes)) continue;
    std::erase_if(cube, [&](const Bound& bound) { return written(rule, bound.variable).has_value(); });
    before.push_back(std::move(cube));
  }
  return before;
}

/// Rumur's liveness asks that every state can reach a goal, and cannot speak of loops. But a state is stuck
/// under win-or-loss just if it leads to a dead end, or to a loop from which there is no win. So these rules
/// mark any state, notice when play comes back to it, and only then ask for a win. From then on play may
/// return to the mark at will, so that nothing is asked of the states that follow it.
std::string murphi_loop_search(const Writer& writer, const FlatTask& flat) {
  std::string out = "\nfunction can_move(): boolean; begin\n";
  for (const Rule& rule : flat.rules)
    out += fmt::format("  if {} then return true; end;\n", writer.guard(rule));
  return out + fmt::format(R"(  return false;
end;
function is_at_mark(): boolean; begin return {}; end;

rule "mark this state" search = unmarked & can_move() ==> begin {}search := marked; end;
rule "it was left" search = marked & !is_at_mark() ==> begin search := left; end;
rule "it is on a loop" search = left & is_at_mark() ==> begin search := looped; end;
rule "go back to it" search = looped ==> begin {}end;

cover "states of the world" search = unmarked;)",
                           writer.for_each("{0} = mark_{0}", " & "), writer.for_each("mark_{0} := {0}; "),
                           writer.for_each("{0} := mark_{0}; "));
}

/// What holds just if no state is stuck.
const char* ctl_of(Requirement requirement) {
  if (requirement == Requirement::win_or_loss) return "AG (EF won | AF lost)";
  return requirement == Requirement::win ? "AG (lost | EF won)" : "AG EF (won | lost)";
}

}  // namespace

std::string as_promela(const World& world, const FlatTask& flat) {
  const Writer writer(world, flat, kPromela);
  std::string out = writer.header(
      {"Count its states:  spin -run -m10000000 world.pml",
       "Find a win, as a failed assertion:  spin -DFIND_WIN -run -m10000000 world.pml",
       "If Spin says that the search depth is too small, it has missed states: raise -m.",
       fmt::format("This file does not check --require {}: Spin cannot ask whether a win stays reachable.",
                   name_of(world.requirement)),
       "The Murphi and SMV exports do."});
  for (const VariableId id : writer.variables) {
    const char* type = writer.most(id) == 1 ? "bit" : writer.most(id) <= UINT8_MAX ? "byte" : "int";
    out += fmt::format("{} {} = {};  {}\n", type, writer.name(id), flat.start[id], writer.legend(id));
  }
  out += "\nactive proctype player() {\nend:\n  do\n";
  for (const Rule& rule : flat.rules) {
    out += fmt::format("  :: atomic {{ {} -> {} }}  {}\n", writer.guard(rule), writer.assignments(rule),
                       writer.comment(world.actions[rule.action].label));
  }
  return out + fmt::format(
                   "#ifdef FIND_WIN\n  :: atomic {{ {} -> assert(false) }}\n#endif\n  :: false -> break\n  "
                   "od\n}}\n",
                   writer.any_of(flat.won));
}

std::string as_murphi(const World& world, const FlatTask& flat) {
  const Writer writer(world, flat, kMurphi);
  // `liveness` asks it of every state, and cannot excuse a lost one without excusing what leads there.
  const bool hides_losses = world.requirement == Requirement::win && !flat.lost.empty();
  const bool finds_loops = world.requirement == Requirement::win_or_loss;
  std::string out =
      writer.header({"rumur-run --deadlock-detection off world.m",
                     fmt::format("The cover property \"winnable\" fails if it cannot be won, and the "
                                 "liveness property if a state is stuck under --require {}.",
                                 name_of(world.requirement))});
  if (hides_losses)
    out += writer.comment("Moves that lose are left out, so lost states are not counted.") + "\n\n";
  constexpr std::string_view kOnLoops =
      "To find loops, Rumur visits pairs of states. The cover property \"states of the world\" counts the "
      "world's own.";
  if (finds_loops) out += writer.comment(kOnLoops) + "\n\n";
  out += "var\n";
  for (const VariableId id : writer.variables) {
    out += fmt::format("  {0}{1}: 0..{2};  {3}\n", writer.name(id),
                       finds_loops ? ", mark_" + writer.name(id) : "", writer.most(id), writer.legend(id));
  }
  if (finds_loops) out += "  search: enum { unmarked, marked, left, looped };\n";
  out += "\nstartstate begin\n";
  if (finds_loops) out += "  search := unmarked;\n";
  out += writer.for_each("  {0} := {1};\n") + "end;\n\n";
  for (const Rule& rule : flat.rules) {
    const std::vector<Cube> losing = hides_losses ? leading_into(rule, flat.lost) : std::vector<Cube>();
    out += fmt::format("rule {}{} ==> begin {}; end;  {}\n", writer.guard(rule),
                       losing.empty() ? "" : fmt::format(" & !({})", writer.any_of(losing)),
                       writer.assignments(rule), writer.comment(world.actions[rule.action].label));
  }
  const std::string won = writer.any_of(flat.won);
  std::string goal = won;
  if (world.requirement == Requirement::ending) goal += " | " + writer.any_of(flat.lost);
  if (finds_loops) {
    out += murphi_loop_search(writer, flat);
    goal += fmt::format(" | (search != looped & ({} | can_move()))", writer.any_of(flat.lost));
  }
  return out + fmt::format("\ncover \"winnable\" {};\nliveness \"no softlock\" {};\n", won, goal);
}

std::string as_smv(const World& world, const FlatTask& flat) {
  const Writer writer(world, flat, kSmv);
  std::string out =
      writer.header({"NuSMV -r world.smv", fmt::format("The first property fails if it cannot be won, and "
                                                       "the second if a state is stuck under --require {}.",
                                                       name_of(world.requirement))});
  // Where the rule that is chosen does not apply, nothing changes, so every state has a successor.
  out +=
      fmt::format("MODULE main\nIVAR\n  choice : 0..{};\nVAR\n", std::max<std::size_t>(flat.rules.size(), 1));
  for (const VariableId id : writer.variables)
    out += fmt::format("  {} : 0..{};  {}\n", writer.name(id), writer.most(id), writer.legend(id));
  out +=
      fmt::format("DEFINE\n  won := {};\n  lost := {};\n", writer.any_of(flat.won), writer.any_of(flat.lost));
  IdVector<VariableId, std::string> cases(world.variables.size());
  for (std::size_t number = 0; number < flat.rules.size(); ++number) {
    const Rule& rule = flat.rules[number];
    out += fmt::format("  rule{0} := choice = {0} & {1};  {2}\n", number, writer.guard(rule),
                       writer.comment(world.actions[rule.action].label));
    for (const Write& one : rule.writes)
      cases[one.variable] += fmt::format("    rule{} : {};\n", number, one.value);
  }
  out += "ASSIGN\n";
  for (const VariableId id : writer.variables) {
    out += fmt::format("  init({0}) := {1};\n  next({0}) := case\n{2}    TRUE : {0};\n  esac;\n",
                       writer.name(id), flat.start[id], cases[id]);
  }
  if (world.requirement == Requirement::win_or_loss) {
    // Otherwise play could idle for ever in any state, and none would be sure to end.
    std::string moves = "FALSE";
    std::string can_move = "FALSE";
    for (std::size_t number = 0; number < flat.rules.size(); ++number) {
      moves += fmt::format(" | rule{}", number);
      can_move += "\n    | " + writer.guard(flat.rules[number]);
    }
    out += fmt::format("{}\nTRANS\n  {}\n  | !({})\n",
                       writer.comment("Play stands still only where there is no move."), moves, can_move);
  }
  return out + fmt::format("CTLSPEC EF won\nCTLSPEC {}\n", ctl_of(world.requirement));
}

}  // namespace clew
