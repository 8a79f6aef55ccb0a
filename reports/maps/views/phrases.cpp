#include "reports/maps/views/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "reports/maps/wall/text_block.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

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

}  // namespace

std::string spaced(std::vector<std::string> words, std::string_view separator) {
  std::erase(words, "");
  return fmt::format("{}", fmt::join(words, separator));
}

std::string bare(std::string_view name) {
  for (const std::string_view filler : {"the ", "The ", "a ", "an ", "spot ", "number of "}) {
    if (name.starts_with(filler) && name.size() > filler.size()) name.remove_prefix(filler.size());
  }
  return std::string(name);
}

std::string as_heading(std::string_view name) {
  std::vector<std::string> words = split(bare(name), ' ');
  for (std::string& word : words) {
    const bool is_compass = std::ranges::count(kCompassPairs, word) > 0;
    const std::size_t capitals = is_compass ? word.size() : &word == &words.front() ? 1 : 0;
    for (std::size_t i = 0; i < capitals && i < word.size(); ++i) word[i] = ascii_upper(word[i]);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string loss_words(const Finding& finding) {
  std::vector<std::string> names;
  for (const Loss& loss : finding.lost.value_or(std::vector<Loss>())) names.push_back(loss.name);
  return names.empty() ? "" : fmt::format("loses {}", some_of(names, kMostLossesWorded));
}

std::string brief_words(const World& world, const Test& test) {
  const Variable& variable = world.variables[test.variable];
  if (variable.role == Role::place) return place_words(world, test);
  const Domain& domain = world.domain(test.variable);
  std::vector<std::string> allowed;
  std::vector<std::string> barred;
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
  std::vector<std::string> choices;
  for (const Condition& condition : needs) {
    if (condition.empty()) return "";
    std::vector<std::string> parts;
    // The first thing said of something is what a player has to see to.
    std::set<std::string> subjects;
    for (const Test& test : condition) {
      if (subjects.insert(subject_of(world.variables[test.variable])).second)
        parts.push_back(brief_words(world, test));
    }
    if (parts.size() > kMostTestsWorded) {
      parts.resize(kMostTestsWorded);
      parts.emplace_back("…");
    }
    std::string words = fmt::format("{}", fmt::join(parts, ", "));
    const std::size_t colon = words.find(": ");
    if (!choices.empty() && colon != std::string::npos &&
        choices.front().starts_with(words.substr(0, colon + 2)))
      words.erase(0, colon + 2);
    if (std::ranges::count(choices, words) == 0) choices.push_back(std::move(words));
  }
  if (choices.size() > kMostChoicesWorded) {
    choices.resize(kMostChoicesWorded);
    choices.emplace_back("…");
  }
  return fmt::format("{}", fmt::join(choices, " or "));
}

}  // namespace clew
