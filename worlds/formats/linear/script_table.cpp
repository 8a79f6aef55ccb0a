#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "reports/exports/exports.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

std::string constant_for(std::string label) {
  std::ranges::replace_if(
      label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return '\'' + label;
}

}  // namespace

std::string as_celf_script(const World& world, const Trace& trace, std::string_view what) {
  const Script script = world.script.value_or(Script{});
  std::vector<std::string> entries;
  for (const Choice& choice : trace) {
    const Action& action = world.actions[choice.action];
    if (!world.script) entries.push_back(constant_for(action.label));
    if (!action.script_entry.empty()) entries.push_back(action.script_entry);
  }
  std::string text = fmt::format("% {}, in {}.\n", printable(what), counted(entries.size(), "action"));
  if (!world.script) {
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

}  // namespace clew
