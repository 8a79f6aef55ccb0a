#include "apps/cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clew/clew.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"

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

std::string replaced(std::string_view text, std::string_view special, std::string_view prefix) {
  std::string out;
  for (const char c : text) out.append(special.find(c) != std::string_view::npos ? prefix : "").append(1, c);
  return out;
}

// The mark of no width keeps a line that starts with a dot or a quote from being a request.
std::string roff(std::string_view text) { return "\\&" + replaced(text, "-", "\\"); }

bool is_operand(const OptionHelp& option) { return !option.name.starts_with('-'); }

std::string choices_of(const OptionHelp& option) {
  // Any other value is a word in capitals.
  if (option.value.empty() || option.value.front() < 'a') return "";
  std::string words = option.value;
  std::ranges::replace(words, '|', ' ');
  return words;
}

std::string zsh_quoted(std::string_view text) { return "'" + replaced(text, "'", "'\\'") + "'"; }

std::string zsh_specifications(const OptionHelp& option) {
  const std::string choices = choices_of(option);
  const std::string action = !choices.empty() ? "(" + choices + ")"
                             : option.value == "FILE" || option.value == "DIR" || is_operand(option)
                                 ? "_files"
                                 : " ";
  if (is_operand(option))
    return " \\\n        " +
           zsh_quoted(fmt::format("{}:{}:{}", option.repeats ? "*" : "", option.name, action));
  std::string all;
  for (const std::string& name : {option.name, option.short_name}) {
    if (name.empty()) continue;
    all +=
        " \\\n        " +
        zsh_quoted(fmt::format(
            "{}{}[{}]{}", option.repeats ? "*" : "", name, replaced(option.help, "[]:", "\\"),
            option.value.empty() ? ""
                                 : fmt::format(":{}:{}", choices.empty() ? option.value : "choice", action)));
  }
  return all;
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands) {
  std::string out = fmt::format(".TH CLEW 1 \"\" \"clew {}\"\n{}{}\n.SH COMMANDS\n", version(), kManOpening,
                                fmt::join(wrapped("A world is " + kinds_of_world() + ".", 100), "\n"));
  for (const CommandHelp& command : commands) {
    out += fmt::format(".SS clew {}\n{}.\n", command.name, roff(command.summary));
    for (const OptionHelp& option : command.options) {
      out +=
          fmt::format(".TP\n\\fB{}{}\\fR{}\n{}.\n",
                      option.short_name.empty() ? "" : roff(option.short_name) + ", ", roff(option.name),
                      option.value.empty() ? "" : " \\fI" + roff(option.value) + "\\fR", roff(option.help));
    }
    out += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.examples));
  }
  return out + kManClosing;
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names += command.name + " ";
    std::string flags = "--help";
    std::string values;
    std::string operands;
    for (const OptionHelp& option : command.options) {
      if (is_operand(option)) {
        operands = choices_of(option);
        continue;
      }
      flags += " " + option.name;
      if (option.value.empty()) continue;
      values += fmt::format("                {}{}) words='{}'{} ;;\n",
                            option.short_name.empty() ? "" : option.short_name + "|", option.name,
                            choices_of(option), option.value == "FILE" ? "" : "; files=");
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

std::string zsh_completion(const std::vector<CommandHelp>& commands) {
  std::string summaries;
  std::string cases;
  for (const CommandHelp& command : commands) {
    summaries += "    " + zsh_quoted(command.name + ":" + command.summary) + "\n";
    cases += fmt::format("    {}) _arguments '--help[Print the options]'", command.name);
    for (const OptionHelp& option : command.options) cases += zsh_specifications(option);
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

}  // namespace clew::cli
