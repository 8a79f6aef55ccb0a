#include "reports/sarif.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "reports/json_values.hpp"
#include "reports/text.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

std::string uri_of(const std::string& path) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : std::filesystem::path(path).lexically_normal().string()) {
    uri += kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                    : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

// In a message, square brackets make a link, and braces stand for arguments.
Json message(std::string_view text) {
  std::string plain;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return {{"text", plain}};
}

class Log {
 public:
  void add(const Report& report) {
    world_ = &report.world;
    for (const Finding& finding : report.findings) add(finding);
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (diagnostic.follows) continue;
      // An unreachable room fails a check, though the terminal calls it a warning.
      const bool fails = diagnostic.severity == Severity::error || diagnostic.code == "unreachable-room";
      add_result(diagnostic.code, fails ? "error" : "warning",
                 diagnostic.message + (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint),
                 diagnostic.location);
      if (diagnostic.pointer) {
        results_.back()["locations"][0]["logicalLocations"] =
            Json::array({{{"fullyQualifiedName", *diagnostic.pointer}}});
      }
    }
    const bool is_unexplained = report.findings.empty() && (report.verdict == Verdict::softlock ||
                                                            report.verdict == Verdict::unwinnable);
    // No result must never look like a proof.
    if (report.verdict == Verdict::inconclusive || is_unexplained)
      add_result(std::string(name_of(report.verdict)), "error", meaning_of(report), {});
    is_whole_ = is_whole_ && report.verdict != Verdict::inconclusive && report.verdict != Verdict::invalid;
  }

  [[nodiscard]] Json run(std::string_view version) const {
    static const std::map<std::string, std::string> kSummaries{
        {"softlock", "A move can strand the player"},
        {"unwinnable", "The world cannot be won"},
        {"inconclusive", "A limit came before an answer"}};
    const auto rule_json = [](const std::string& id) {
      std::string words = id;
      std::ranges::replace(words, '-', ' ');
      return Json{{"id", id},
                  {"shortDescription", {{"text", kSummaries.contains(id) ? kSummaries.at(id) : words}}}};
    };
    return {
        {"tool", {{"driver", {{"name", "clew"}, {"version", version}, {"rules", list(rules_, rule_json)}}}}},
        {"invocations", Json::array({{{"executionSuccessful", is_whole_}}})},
        {"columnKind", "unicodeCodePoints"},
        {"results", results_}};
  }

 private:
  [[nodiscard]] Json location_json(const Location& place, std::string_view text = "") const {
    Json physical{{"artifactLocation", {{"uri", uri_of(place.file.empty() ? *world_ : place.file)}}}};
    if (place.line > 0) physical["region"] = {{"startLine", place.line}, {"startColumn", place.column}};
    Json json{{"physicalLocation", std::move(physical)}};
    if (!text.empty()) json["message"] = message(text);
    return json;
  }

  Json& add_result(const std::string& rule, const char* level, const std::string& text,
                   const Location& place) {
    const auto index = std::ranges::find(rules_, rule) - rules_.begin();
    if (std::cmp_equal(index, rules_.size())) rules_.push_back(rule);
    return results_.emplace_back(Json{{"ruleId", rule},
                                      {"ruleIndex", index},
                                      {"level", level},
                                      {"message", message(text)},
                                      {"locations", Json::array({location_json(place)})}});
  }

  void add(const Finding& finding) {
    const bool is_root = finding.fatal.empty();
    const std::string text = is_root
                                 ? "The world cannot be won: " + finding.cause + "."
                                 : fmt::format("{}. Afterwards {}.{}", headline_of(finding), finding.cause,
                                               finding.fix ? " Fix: " + *finding.fix + "." : "");
    const Location place = !is_root              ? finding.fatal.front().location
                           : finding.why.empty() ? Location{}
                                                 : finding.why.back().location;
    Json& result =
        add_result(finding.code.value_or(is_root ? "unwinnable" : "softlock"), "error", text, place);
    for (std::size_t i = 1; i < finding.fatal.size(); ++i) {
      result["locations"].push_back(
          location_json(finding.fatal[i].location, in_quotes(finding.fatal[i].action) + " is fatal too"));
    }
    for (std::size_t i = 0; i < finding.why.size(); ++i) {
      result["relatedLocations"].emplace_back(
          location_json(finding.why[i].location, finding.why[i].text))["id"] = i;
    }
    Json flow = Json::array();
    for (std::size_t i = 0; i < finding.steps.size(); ++i) {
      const Finding::Step& step = finding.steps[i];
      flow.push_back({{"location", location_json(step.location, fmt::format("{}: {}", finding.trace[i],
                                                                            fmt::join(step.changes, "; ")))},
                      {"executionOrder", i + 1},
                      {"importance", i + 1 == finding.steps.size() ? "essential" : "important"}});
    }
    if (!flow.empty()) result["codeFlows"][0]["threadFlows"][0]["locations"] = std::move(flow);
  }

  const std::string* world_ = nullptr;
  std::vector<std::string> rules_;
  Json results_ = Json::array();
  bool is_whole_ = true;
};

}  // namespace

std::string as_sarif(std::span<const Report> reports, std::string_view version) {
  Log log;
  for (const Report& report : reports) log.add(report);
  return bytes_of({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({log.run(version)})}});
}

}  // namespace clew
