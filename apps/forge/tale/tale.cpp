#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "clew/clew.hpp"
#include "reports/exports/exports.hpp"
#include "reports/json_values.hpp"
#include "reports/lists.hpp"
#include "support/embedded.hpp"

namespace clew::forge {
namespace {

constexpr const char* kDefaultAccent = "#e8b45a";
/// A page checks a world again if that takes a second or so: states, and states times actions and variables.
constexpr std::uint64_t kMostStates = 50'000;
constexpr std::uint64_t kMostWork = 10'000'000;
constexpr std::array kChecksOfPage{"winnable",    "reachable-map", "no-softlock",
                                   "determinism", "effects-total", "endings"};

/// Fills in what the world leaves out. The accent holds only what a colour can.
About about_of(const World& world, const Report& check) {
  About about = world.about;
  if (about.id.empty()) about.id = std::filesystem::path(check.world).stem().string();
  if (about.id.empty()) about.id = "tale";
  if (about.title.empty()) about.title = about.id;
  if (!is_plain_colour(about.accent)) about.accent = kDefaultAccent;
  return about;
}

/// Without the places in the source, which would tie the page to one machine, and with each text only once.
Json rules_of(const World& world) {
  Json rules = model_json(world);
  const auto drop_texts = [](Json& steps) {
    for (Json& step : steps) step.erase("say");
  };
  drop_texts(rules["after_move"]);
  for (Json& action : rules["actions"]) {
    action.erase("file");
    action.erase("line");
    for (Json& option : action["cases"]) {
      for (Json& outcome : option["outcomes"]) drop_texts(outcome["steps"]);
    }
  }
  return rules;
}

/// ASCII on one line, in which nothing can end a script element or open a comment.
std::string inert(const Json& json) {
  return escaped_json(json.dump(-1, ' ', true, Json::error_handler_t::replace), {"<"});
}

/// What saves of version 1 hold, so it must not change. It is FNV-1a of the rules and the numbers of their
/// prose.
std::string fingerprint_of(const Json& rules) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](const Json& part) {
    for (const char c : inert(part)) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  };
  for (const Json& domain : rules["domains"]) {
    for (const Json& value : domain) add(value["id"]);
  }
  for (const Json& variable : rules["variables"]) add(variable["id"]);
  for (const Json& ending : rules["endings"]) add(ending["when"]);
  for (const char* part : {"start", "actions", "after_move"}) add(rules[part]);
  return fmt::format("{:016x}", hash);
}

bool is_small(const World& world, const Report& check) {
  if (!check.counts.states || *check.counts.states > kMostStates) return false;
  return check.counts.states->at_most() * (world.actions.size() + world.variables.size()) <= kMostWork;
}

/// "Lantern".
std::string kind_of(const World& world) {
  std::string kind = world.format.empty() ? "world" : world.format;
  kind.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(kind.front())));
  return kind;
}

/// Nothing if that is not known. A world where bad luck dooms the player in the course of play has its
/// own checks.
std::optional<bool> can_be_ruined(const World& world, const Report& check) {
  if (world.requirement != Requirement::ending || !world.own_checks.empty() || !check.win_path) return false;
  if (!check.can_be_ruined && !check.counts.doomed_states) return std::nullopt;
  return check.can_be_ruined;
}

Json stamp_of(const World& world, const Report& check) {
  const auto check_json = [](const Check& one) {
    return Json{{"name", one.name}, {"passed", one.passed}, {"detail", one.detail}};
  };
  const auto choice_json = [](const Choice& one) { return Json::array({index_of(one.action), one.result}); };
  Json endings = Json::array();  // Those that the check `endings` asks for.
  for (const EndingRoute& route : check.endings.value_or(std::vector<EndingRoute>())) {
    if (route.won) endings.push_back(route.id);
  }
  return {{"version", std::string(version())},
          {"kind", kind_of(world)},
          {"verdict", std::string(label_of(check))},
          {"is_forced", exit_code(check) != 0},
          {"is_small", is_small(world, check)},
          {"is_of_a_part", check.is_of_a_part()},
          {"can_be_ruined", can_be_ruined(world, check)},
          {"states", check.counts.states},
          {"edges", check.counts.edges},
          {"checks", list(check.checks, check_json)},
          {"endings", endings},
          {"route", check.win_path ? list(check.win_choices, choice_json) : Json()},
          {"route_is_shortest", check.win_is_shortest}};
}

/// What the chip will say, for a shelf.
std::string chip_of(const World& world, const Report& check) {
  const auto has_passed = [](const Check& one) { return one.passed.value_or(false); };
  const auto passed = static_cast<std::size_t>(std::ranges::count_if(check.checks, has_passed));
  const bool is_green = exit_code(check) == 0 && passed > 0 && passed == check.checks.size();
  const std::string_view warning = ruin_warning(world, check);
  const std::string ruin = warning.empty() ? "" : fmt::format(" · {}", warning);
  if (!is_green) return fmt::format("Not verified — {}/{}{}", passed, check.checks.size(), ruin);
  const char* const done = check.verdict == Verdict::explored ? "explored" : "verified";
  const auto is_known_to_page = [](const Check& one) {
    return std::ranges::count(kChecksOfPage, one.name) > 0;
  };
  const bool runs_in_page = is_small(world, check) && std::ranges::all_of(check.checks, is_known_to_page);
  return fmt::format(
      "{} — {}/{} ✓{}{}", runs_in_page ? fmt::format("{} {}", kind_of(world), done) : "Stamped by clew",
      passed, passed, check.win_path ? fmt::format(" · solved in {}", check.win_path->size()) : "", ruin);
}

std::string back_link_html(const std::string& link, const std::string& label) {
  if (!is_safe_link(link)) return "";
  return fmt::format(R"(<a id="back" href="{}">{}{}</a>)", xml_text(link), label.starts_with("←") ? "" : "← ",
                     xml_text(label.empty() ? "back" : label));
}

}  // namespace

bool is_safe_link(std::string_view link) {
  // A browser drops controls and leading spaces before it looks for the scheme.
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (link.empty() || link.front() == ' ' || std::ranges::any_of(link, is_control)) return false;
  const std::size_t end = link.find_first_of(":/?#");
  if (end == std::string_view::npos || link[end] != ':') return true;
  const auto has_scheme = [&](std::string_view scheme) { return starts_with_any_case(link, scheme); };
  return has_scheme("http:") || has_scheme("https:") || has_scheme("file:");
}

std::string_view ruin_warning(const World& world, const Report& check) {
  const std::optional<bool> is_ruinable = can_be_ruined(world, check);
  return !is_ruinable ? "might be ruined" : *is_ruinable ? "can be ruined" : "";
}

std::uint64_t bytes_to_forge(const World& world) {
  // Each part is a JSON object until the page is written.
  constexpr std::uint64_t kBytesForAPart = 800;
  std::uint64_t parts = world.variables.size() + world.prose.size();
  for (const Domain& domain : world.domains) parts += domain.size();
  for (const Action& action : world.actions) {
    parts += 1 + action.offered.size();
    for (const Case& option : action.cases) {
      parts += 1 + option.when.size();
      for (const Outcome& outcome : option.outcomes) parts += outcome.steps.size();
    }
  }
  return parts * kBytesForAPart;
}

std::string as_tale(const World& world, const Report& check, const std::optional<std::string>& back_link,
                    const std::string& back_label) {
  const About about = about_of(world, check);
  Json rules = rules_of(world);
  std::string fingerprint = fingerprint_of(rules);
  const Json data{{"about",
                   {{"id", about.id},
                    {"title", about.title},
                    {"byline", about.byline},
                    {"accent", about.accent},
                    {"intro", about.intro}}},
                  {"fingerprint", std::move(fingerprint)},
                  {"stamp", stamp_of(world, check)},
                  {"model", std::move(rules)}};
  return fmt::format(fmt::runtime(embedded("apps/forge/tale/frame.html")), fmt::arg("version", version()),
                     fmt::arg("id", xml_text(about.id)), fmt::arg("title", xml_text(about.title)),
                     fmt::arg("byline", xml_text(about.byline)), fmt::arg("accent", xml_text(about.accent)),
                     fmt::arg("intro", xml_text(about.intro)),
                     fmt::arg("chip", xml_text(chip_of(world, check))),
                     fmt::arg("back_link", back_link_html(back_link.value_or(""), back_label)),
                     fmt::arg("style", embedded("apps/forge/tale/tale.css")), fmt::arg("data", inert(data)),
                     fmt::arg("script", embedded("apps/forge/tale/script")));
}

}  // namespace clew::forge
