#include "worlds/formats/linear/script_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.hpp"

namespace clew::linear {
namespace {

std::string constant_for(std::string label) {
  std::ranges::replace_if(
      label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return '\'' + label;
}

}  // namespace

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
