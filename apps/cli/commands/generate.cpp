// The man page and shell completion, made from the parser's own tables so that they cannot drift.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/cli/commands.hpp"
#include "clew/clew.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::cli {
namespace {

constexpr const char* kManOpening = R"(.SH NAME
clew \- prove that a game world can always be won
.SH SYNOPSIS
.B clew
.I command
.RI [ options ]
.IR world ...
.SH DESCRIPTION
.B clew
proves that the win stays reachable from every state that a player can get into.
If it does not, clew shows the shortest way to get stranded, why, and the line to fix.
It can also play a world many times, to tell how long and how hard it is,
and ship it as one web page.
)";

constexpr const char* kManClosing = R"(.SH EXIT STATUS
.TP
0
All is well.
.TP
1
The world has a fault.
.TP
2
The input or the command line was refused.
.TP
3
A limit or an interrupt came before an answer, or a check was not decided.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.TP
.B TMPDIR
Where states go that outgrow memory, unless \-\-spill says.
.TP
.B CLEW_MPI
1 joins an MPI job that mpirun did not start, as under srun. 0 never joins one.
.SH SEE ALSO
.BR dot (1).
The full manual is installed in
.IR share/doc/clew/docs .
)";

std::string with_prefixes(std::string_view text, std::string_view special, std::string_view prefix) {
  std::string out;
  for (const char c : text) out.append(special.find(c) != std::string_view::npos ? prefix : "").append(1, c);
  return out;
}

// The mark of no width keeps a line that starts with a dot or a quote from being a request.
std::string roff(std::string_view text) { return "\\&" + with_prefixes(text, "-", "\\"); }

std::string choices_of(const Option& option) {
  // Any other value is a word in capitals.
  if (option.value.name.empty() || option.value.name.front() < 'a') return "";
  std::string words = option.value.name;
  std::ranges::replace(words, '|', ' ');
  return words;
}

std::string zsh_quoted(std::string_view text) { return "'" + with_prefixes(text, "'", "'\\'") + "'"; }

std::string zsh_specifications(const Option& option) {
  const std::string choices = choices_of(option);
  const std::string action =
      !choices.empty()                                                                   ? "(" + choices + ")"
      : option.value.name == "FILE" || option.value.name == "DIR" || option.is_operand() ? "_files"
                                                                                         : " ";
  if (option.is_operand())
    return " \\\n        " +
           zsh_quoted(fmt::format("{}:{}:{}", option.repeats() ? "*" : "", option.names, action));
  std::string all;
  const std::vector<std::string> names = split(option.names, ',');
  for (const std::string& name : std::vector(names.rbegin(), names.rend())) {
    all += " \\\n        " +
           zsh_quoted(fmt::format(
               "{}{}[{}]{}", option.repeats() ? "*" : "", name, with_prefixes(option.help, "[]:", "\\"),
               option.value.name.empty()
                   ? ""
                   : fmt::format(":{}:{}", choices.empty() ? option.value.name : "choice", action)));
  }
  return all;
}

std::string man_page(const std::vector<Option>& options) {
  std::string out = fmt::format(".TH CLEW 1 \"\" \"clew {}\"\n{}{}\n.SH COMMANDS\n", version(), kManOpening,
                                fmt::join(wrapped("A world is " + kinds_of_world() + ".", 100), "\n"));
  for (const Command& command : commands()) {
    out += fmt::format(".SS clew {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : options) {
      if (!option.is_for(command.name)) continue;
      std::vector<std::string> names = split(option.names, ',');
      std::ranges::transform(names, names.begin(), roff);
      out += fmt::format(".TP\n\\fB{}\\fR{}\n{}.\n", fmt::join(names, ", "),
                         option.value.name.empty() ? "" : " \\fI" + roff(option.value.name) + "\\fR",
                         roff(option.help));
    }
    out += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.examples));
  }
  return out + kManClosing;
}

std::string bash_completion(const std::vector<Option>& options) {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += fmt::format("{} ", command.name);
    std::string flags = "--help";
    std::string values;
    std::string operands;
    for (const Option& option : options) {
      if (!option.is_for(command.name)) continue;
      if (option.is_operand()) {
        operands = choices_of(option);
        continue;
      }
      const std::vector<std::string> spellings = split(option.names, ',');
      flags += " " + spellings.back();
      if (option.value.name.empty()) continue;
      values += fmt::format("                {}) words='{}'{} ;;\n", fmt::join(spellings, "|"),
                            choices_of(option), option.value.name == "FILE" ? "" : "; files=");
    }
    cases += fmt::format(
        "        {})\n            case $previous in\n{}                *) if [[ $current == -* ]]; then "
        "words='{}'; else words='{}'; fi ;;\n            esac ;;\n",
        command.name, values, flags, operands);
  }
  return fmt::format(R"(# bash completion for clew
_clew() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words='' files=yes
    case ${{COMP_WORDS[1]}} in
{}    esac
    ((COMP_CWORD > 1)) || words='{}--help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ -z $words && -n $files ]]; then compopt -o default 2>/dev/null; fi
    return 0
}}
complete -F _clew clew
)",
                     cases, names);
}

std::string zsh_completion(const std::vector<Option>& options) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands()) {
    summaries += "    " + zsh_quoted(fmt::format("{}:{}", command.name, command.summary)) + "\n";
    cases += fmt::format("    {}) _arguments '--help[Print the options]'", command.name);
    for (const Option& option : options)
      cases += option.is_for(command.name) ? zsh_specifications(option) : "";
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef clew
local -a subcommands=(
{})
if ((CURRENT == 2)); then
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     summaries, cases);
}

}  // namespace

int run_generate(Invocation& run) {
  const std::string& language = run.arguments.language;
  const auto write = language == "man" ? man_page : language == "bash" ? bash_completion : zsh_completion;
  run.print(write(all_options(run.arguments)));
  return 0;
}

}  // namespace clew::cli
