#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kBoxWidth = 34;
constexpr std::size_t kMostBoxLines = 6;
constexpr std::size_t kMostListed = 8;
constexpr std::size_t kMostTestsWorded = 3;
constexpr std::size_t kMostLossesWorded = 4;
constexpr std::size_t kMostChoicesWorded = 2;
constexpr std::array<std::string_view, 6> kCompassPairs{"ne", "nw", "se", "sw", "n/s", "e/w"};

std::string subject_of(const Variable& variable) {
  return bare(variable.name.empty() || variable.role == Role::flag ? variable.id : variable.name);
}

std::string place_words(const World& world, const Test& test) {
  const std::string thing = subject_of(world.variables[test.variable]);
  if (test.same_as || test.values.size() != 1) return fmt::format("{}{}", test.negated ? "no " : "", thing);
  const DomainValue& place = world.domain(test.variable)[test.values.front()];
  if (place.kind == DomainValue::Kind::carried)
    return fmt::format("{} {}", test.negated ? "without" : "with", thing);
  if (place.kind == DomainValue::Kind::gone)
    return fmt::format("{} {}gone", thing, test.negated ? "not " : "");
  if (test.values.front() == world.start[test.variable])
    return fmt::format("{} {}", thing, test.negated ? "away" : "in place");
  return fmt::format("{} {}in {}", thing, test.negated ? "not " : "", bare(place.name));
}

/// The first few, and an ellipsis for the rest.
std::string cut_short(Strings parts, std::size_t most, std::string_view separator) {
  if (parts.size() > most) parts[most] = "…";
  return separated(first_few(parts, most + 1), separator);
}

}  // namespace

Strings box_lines(const std::string& text) {
  Strings lines = wrapped(text, kBoxWidth);
  if (lines.size() > kMostBoxLines) lines[kMostBoxLines - 1] += " ...";
  lines.resize(std::min(lines.size(), kMostBoxLines));
  return lines;
}

Strings or_others(Strings label, std::size_t moves) {
  if (moves > 1) label.push_back("or " + counted(moves - 1, "other"));
  return label;
}

const Variable& thing_of(const World& world, VariableId id) {
  return world.variables[world.variables[id].role == Role::floor ? world.variables[id].thing : id];
}

std::string bare(std::string_view name) {
  for (const std::string_view filler : {"the ", "The ", "a ", "an ", "spot ", "number of "}) {
    if (name.starts_with(filler) && name.size() > filler.size()) name.remove_prefix(filler.size());
  }
  return std::string(name);
}

std::string as_heading(std::string_view name) {
  Strings words = split(bare(name), ' ');
  for (std::string& word : words) {
    const bool is_compass = std::ranges::count(kCompassPairs, word) > 0;
    word = capitalised(word, is_compass ? word.size() : &word == &words.front() ? 1 : 0);
  }
  return separated(words, " ");
}

std::string loss_words(const Finding& finding) {
  if (!finding.lost || finding.lost->empty()) return "";
  return "loses " +
         some_of(mapped(*finding.lost, [](const Loss& loss) { return loss.name; }), kMostLossesWorded);
}

std::string brief_words(const World& world, const Test& test) {
  const Variable& variable = world.variables[test.variable];
  if (variable.role == Role::place) return place_words(world, test);
  const Domain& domain = world.domain(test.variable);
  Strings allowed;
  Strings barred;
  for (Value value = 0; value < domain.size(); ++value) {
    const bool is_allowed = std::ranges::binary_search(test.values, value) != test.negated;
    (is_allowed ? allowed : barred)
        .push_back(domain[value].name.empty() ? domain[value].id : domain[value].name);
  }
  const std::string subject = subject_of(variable);
  const bool is_clear = std::ranges::binary_search(test.values, Value{0}) != test.negated;
  if (variable.role == Role::hand) return fmt::format("{} {}", is_clear ? "without" : "with", subject);
  if (variable.role != Role::choice && variable.role != Role::counter && variable.role != Role::rivals)
    return fmt::format("{}{}", is_clear ? "not " : "", subject);
  if (variable.role == Role::counter && allowed.size() > 2)
    return fmt::format("{}: {} to {}", subject, allowed.front(), allowed.back());
  const bool is_denial = barred.size() < allowed.size();
  return fmt::format("{}{} {}{}", subject, variable.role == Role::counter ? ":" : "", is_denial ? "not " : "",
                     listed(is_denial ? barred : allowed, "or"));
}

std::string brief_words(const World& world, const std::vector<Condition>& needs) {
  Strings choices;
  for (const Condition& condition : needs) {
    if (condition.empty()) return "";
    Strings parts;
    // The first thing said of something is what a player has to see to.
    std::set<std::string> subjects;
    for (const Test& test : condition) {
      if (subjects.insert(subject_of(world.variables[test.variable])).second)
        parts.push_back(brief_words(world, test));
    }
    std::string words = cut_short(parts, kMostTestsWorded, ", ");
    const std::size_t colon = words.find(": ");
    if (!choices.empty() && colon != std::string::npos &&
        choices.front().starts_with(words.substr(0, colon + 2)))
      words.erase(0, colon + 2);
    add_once(choices, words);
  }
  return cut_short(choices, kMostChoicesWorded, " or ");
}

Strings differences(const World& world, const State& base, const State& state,
                    const IdVector<VariableId, bool>& shown) {
  enum Group { carried, set, moved, cleared, gone, left, taken, used };
  constexpr std::array kLabels{"has: ", "set: ", "", "cleared: ", "gone: ", "lacks: ", "", "done: "};
  std::map<Group, Strings> groups;
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    const DomainValue& value = world.domain(id)[state[id]];
    if (variable.role == Role::room || state[id] == base[id] || (!shown.empty() && !shown[id])) continue;
    const bool is_set = state[id] != 0;
    if (variable.role == Role::flag || variable.role == Role::fact) {
      groups[is_set ? set : cleared].push_back((state[id] > 1 ? fmt::format("{} × ", state[id]) : "") +
                                               variable.id);
    } else if (variable.role == Role::mark) {
      groups[used].push_back(variable.id.substr(variable.id.find(':') + 1));
    } else if (variable.role == Role::rivals) {
      const bool is_none = value.kind == DomainValue::Kind::gone;
      groups[is_none ? cleared : set].push_back(is_none ? world.domain(id)[base[id]].id : value.id);
    } else if (variable.role == Role::hand) {
      groups[is_set ? carried : left].push_back(variable.id);
    } else if (variable.role == Role::floor) {
      const std::string where =
          thing_of(world, id).id + " in " + world.domain(*world.room_variable())[variable.room].id;
      groups[is_set ? moved : taken].push_back(is_set ? where : "no " + where);
    } else if (value.kind == DomainValue::Kind::plain) {
      groups[moved].push_back(variable.id + (variable.role == Role::place ? " in " : " = ") + value.id);
    } else {
      groups[value.kind == DomainValue::Kind::carried ? carried : gone].push_back(variable.id);
    }
  }
  // A mark comes with what its handler did, and an empty floor with the thing in hand. Those say more.
  for (const Group slight : {used, taken}) {
    if (groups.size() > 1) groups.erase(slight);
  }
  Strings lines;
  for (auto& [group, items] : groups) {
    std::string text = kLabels.at(group) + separated(first_few(items, kMostListed), ", ");
    if (items.size() > kMostListed) text += fmt::format(" and {} more", items.size() - kMostListed);
    append_all(lines, box_lines(text));
  }
  return lines;
}

}  // namespace clew
