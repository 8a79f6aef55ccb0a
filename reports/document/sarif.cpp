#include "reports/sarif.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "reports/json_values.hpp"
#include "reports/document/sarif_rules.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"

namespace clew {
namespace {

// GitHub refuses a log with more results than this.
constexpr std::size_t kMostResults = 25'000;
// It shows no more of a result's locations and steps than these, and refuses ten times as many.
constexpr std::size_t kMostLocations = 100;
constexpr std::size_t kMostSteps = 1000;
// It also refuses a log of over 10 MB, gzipped. So many findings share the steps, and texts are cut.
constexpr std::size_t kMostStepsInAll = 50'000;
constexpr std::size_t kMostLinks = 10;
constexpr std::size_t kLongestSentence = 1000;
constexpr std::size_t kLongestLabel = 200;

/// In a message, square brackets make a link, a backslash escapes, and braces stand for arguments.
std::string message_text(std::string_view text, std::size_t longest) {
  std::size_t end = std::min(text.size(), longest);
  while (end > 0 && end < text.size() && continues_character(text[end])) --end;
  std::string plain;
  for (const char c : printable(text.substr(0, end))) {
    if (c == '[' || c == ']' || c == '\\') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return end < text.size() ? plain + "..." : plain;
}

/// GitHub shows nothing at a symbolic link, so a path that leads to the current folder's files is resolved.
std::string uri_of(const std::filesystem::path& given) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::relative(given, ignored);
  if (given.is_absolute() || path.empty() || *path.begin() == "..") path = given.lexically_normal();
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const char c : path.string()) {
    uri += kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                    : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

std::string without_line_numbers(std::string_view text) {
  std::string rest;
  for (const char c : text) {
    if (c < '0' || c > '9' || !(rest.ends_with("line ") || rest.ends_with(':'))) rest += c;
  }
  return rest;
}

/// The least of its moves: which one comes first depends on the length of routes elsewhere in the world.
std::string identity_of(const Finding& finding) {
  std::set<std::string> moves;
  for (const Finding::Fatal& move : finding.fatal)
    moves.insert(move.action + '\n' + (move.rooms.size() == 1 ? move.rooms.front() : ""));
  return moves.empty() ? "" : *moves.begin();
}

/// The fatal moves but the first, one remark for each place.
std::vector<Remark> other_fatal_moves(const Finding& finding) {
  constexpr std::size_t kMostNamed = 4;
  std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t>, std::size_t> numbers;
  std::vector<Remark> remarks;
  std::vector<std::vector<std::string>> names;
  for (std::size_t i = 1; i < finding.fatal.size(); ++i) {
    const Location& place = finding.fatal[i].location;
    const auto [entry, is_new] = numbers.try_emplace({place.file, place.line, place.column}, remarks.size());
    if (is_new) {
      remarks.push_back({"", place});
      names.emplace_back();
    }
    names[entry->second].push_back(in_quotes(finding.fatal[i].action));
  }
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    remarks[i].text =
        fmt::format("{} {} fatal too", some_of(names[i], kMostNamed), names[i].size() == 1 ? "is" : "are");
  }
  return remarks;
}

class Log {
 public:
  explicit Log(std::span<const Report> reports) {
    std::size_t findings = 1;
    for (const Report& report : reports)
      findings += report.findings.size() + (report.ruins ? report.ruins->size() : 0);
    most_steps_ = std::clamp<std::size_t>(kMostStepsInAll / findings, 2, kMostSteps);
    std::set<std::filesystem::path> worlds;
    for (const Report& report : reports) {
      report_ = &report;
      main_file_ = files_of_world(report.world).front();
      std::error_code failure;
      if (worlds.insert(std::filesystem::canonical(main_file_, failure)).second || failure) add_report();
    }
    if (results_.size() > kMostResults) drop_excess();
  }

  [[nodiscard]] Json run(std::string_view version) && {
    const auto rule_json = [](const std::string& id) {
      const SarifRule rule = sarif_rule(id);
      return Json{{"id", id},
                  {"shortDescription", {{"text", rule.summary}}},
                  {"fullDescription", {{"text", rule.description}}},
                  {"help", {{"text", rule.help}}}};
    };
    // GitHub discards all results of a run that failed. A faulty world or a limit is a result, not a failure.
    Json invocation{{"executionSuccessful", failures_.empty()}};
    if (!failures_.empty()) invocation["toolExecutionNotifications"] = failures_;
    return {
        {"tool", {{"driver", {{"name", "clew"}, {"version", version}, {"rules", list(rules_, rule_json)}}}}},
        {"invocations", Json::array({std::move(invocation)})},
        {"columnKind", "unicodeCodePoints"},
        {"results", std::move(results_)}};
  }

 private:
  void add_report() {
    const Report& report = *report_;
    explained_checks_.clear();
    for (const Finding& finding : report.findings) add(finding);
    if (report.ruins) {
      for (const Finding& ruin : *report.ruins) add(ruin, true);
    }
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (!diagnostic.follows) add(diagnostic);
    }
    const bool is_faulty = report.verdict == Verdict::softlock || report.verdict == Verdict::unwinnable;
    // No result must never look like a proof.
    if (report.verdict == Verdict::inconclusive || (is_faulty && report.findings.empty())) {
      add_result(std::string(name_of(report.verdict)), "error", meaning_of(report));
    } else if (is_faulty && report.stopped_by) {
      add_result("incomplete", "warning", "A limit cut the check short, so there may be more to find.");
    }
    if (report.stopped_by == "interrupt") add_failure("the check was interrupted");
    if (report.verdict == Verdict::invalid) return;
    if (is_faulty) explained_checks_.insert({"winnable", "no-softlock"});
    for (const Check& check : report.checks) add(check);
  }

  void add(const Check& check) {
    if (check.passed == false && !explained_checks_.contains(check.name)) {
      add_result("failed-check", "error",
                 fmt::format("The check {} fails: {}.", in_quotes(check.name), check.detail), {}, check.name);
    } else if (!check.passed && report_->verdict != Verdict::inconclusive) {
      add_result("undecided-check", exit_code(*report_) == 3 ? "error" : "warning",
                 fmt::format("The check {} was not decided: {}.", in_quotes(check.name), check.detail), {},
                 check.name);
    }
  }

  void add(const Diagnostic& diagnostic) {
    // An unreachable room can fail a check, though the terminal calls it a warning.
    const auto check = std::ranges::find(report_->checks, sarif_rule(diagnostic.code).check, &Check::name);
    const bool fails =
        diagnostic.severity == Severity::error || (check != report_->checks.end() && check->passed == false);
    Json& result = add_result(diagnostic.code, fails ? "error" : "warning",
                              diagnostic.message + (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint),
                              diagnostic.location, without_line_numbers(diagnostic.message));
    if (diagnostic.pointer) {
      result["locations"][0]["logicalLocations"] =
          Json::array({{{"fullyQualifiedName", *diagnostic.pointer}}});
    }
    if (diagnostic.code == "internal-error") add_failure(diagnostic.message);
  }

  void add(const Finding& finding, bool is_ruin = false) {
    const bool is_root = finding.fatal.empty();
    const std::string text =
        is_root
            ? "The world cannot be won: " + finding.cause + "."
            : fmt::format("{}. Afterwards {}.",
                          is_ruin ? headline_of(finding, kRuinHarm) : headline_of(finding), finding.cause);
    const Location place = !is_root              ? finding.fatal.front().location
                           : finding.why.empty() ? Location{}
                                                 : finding.why.back().location;
    Json& result = add_result(finding.code.value_or(is_root   ? "unwinnable"
                                                    : is_ruin ? "ruin"
                                                              : "softlock"),
                              is_ruin || exit_code(*report_) == 0 ? "warning" : "error", text, place,
                              identity_of(finding));
    if (finding.fix) extend_message(result, " Fix: " + message_text(*finding.fix, kLongestSentence) + ".");
    const std::vector<Remark> others = other_fatal_moves(finding);
    for (std::size_t i = 0; i < std::min(others.size(), kMostLocations - 1); ++i)
      result["locations"].push_back(location_json(others[i].location, others[i].text));
    add_links(result, "Why", finding.why);
    add_links(result, "Also", others);
    if (!finding.steps.empty()) result["codeFlows"][0]["threadFlows"][0]["locations"] = flow_of(finding);
  }

  static void extend_message(Json& result, const std::string& text) {
    result["message"]["text"].get_ref<std::string&>() += text;
  }

  /// GitHub shows only the first location, and those related ones to which the message links.
  void add_links(Json& result, std::string_view heading, const std::vector<Remark>& remarks) {
    std::vector<std::string> links;
    for (const Remark& remark : std::span(remarks).first(std::min(remarks.size(), kMostLinks))) {
      Json& related = result["relatedLocations"];
      const std::size_t id = related.size() + 1;
      related.emplace_back(location_json(remark.location, remark.text))["id"] = id;
      links.push_back(fmt::format("[{}]({})", message_text(remark.text, kLongestLabel), id));
    }
    if (remarks.size() > kMostLinks)
      links.push_back("and " + with_commas(remarks.size() - kMostLinks) + " more");
    if (!links.empty()) extend_message(result, fmt::format(" {}: {}.", heading, fmt::join(links, "; ")));
  }

  /// A long trace loses its middle.
  [[nodiscard]] Json flow_of(const Finding& finding) {
    const std::size_t count = finding.steps.size();
    const std::size_t left_out = count - std::min(count, most_steps_);
    Json flow = Json::array();
    for (std::size_t i = 0; i < count; ++i) {
      std::string text;
      if (i == most_steps_ / 2 && left_out > 0) {
        i += left_out;
        text = fmt::format("({} later) ", counted(left_out, "move"));
      }
      const Finding::Step& step = finding.steps[i];
      text += fmt::format("{}: {}", finding.trace[i], fmt::join(step.changes, "; "));
      flow.push_back({{"location", location_json(step.location, text)},
                      {"executionOrder", i + 1},
                      {"importance", i + 1 == count ? "essential" : "important"}});
    }
    return flow;
  }

  /// GitHub needs a file and a line, even for what is said of a whole world.
  [[nodiscard]] Json location_json(const Location& place, std::string_view text = "") {
    Json json{{"physicalLocation",
               {{"artifactLocation", {{"uri", uri_at(place)}}},
                {"region",
                 {{"startLine", std::max(place.line, 1U)}, {"startColumn", std::max(place.column, 1U)}}}}}};
    if (!text.empty()) json["message"] = {{"text", message_text(text, kLongestLabel)}};
    return json;
  }

  const std::string& uri_at(const Location& place) {
    const std::string& file = place.file.empty() || place.file == report_->world ? main_file_ : place.file;
    const auto [entry, is_new] = uris_.try_emplace(file);
    if (is_new) entry->second = uri_of(file);
    return entry->second;
  }

  /// `identity` tells it from the others of its rule and file, and must outlast edits elsewhere in the world.
  Json& add_result(const std::string& rule, const char* level, const std::string& text,
                   const Location& place = {}, std::string_view identity = "") {
    const auto index = std::ranges::find(rules_, rule) - rules_.begin();
    if (std::cmp_equal(index, rules_.size())) rules_.push_back(rule);
    explained_checks_.insert(sarif_rule(rule).check);
    const std::string key = fmt::format("{}\n{}\n{}", uri_at(place), rule, identity);
    const std::uint64_t hash = XXH3_64bits(key.data(), key.size());
    return results_.emplace_back(
        Json{{"ruleId", rule},
             {"ruleIndex", index},
             {"level", level},
             {"message", {{"text", message_text(text, kLongestSentence)}}},
             {"locations", Json::array({location_json(place)})},
             // GitHub reads no other key.
             {"partialFingerprints",
              {{"primaryLocationLineHash", fmt::format("{:016x}:{}", hash, ++uses_[hash])}}}});
  }

  void add_failure(std::string_view why) {
    failures_.push_back(
        {{"level", "error"},
         {"message",
          {{"text", message_text(fmt::format("{}: {}", report_->world, why), kLongestSentence)}}}});
  }

  void drop_excess() {
    std::stable_partition(results_.begin(), results_.end(),
                          [](const Json& result) { return result.at("level") == "error"; });
    const std::size_t excess = results_.size() - (kMostResults - 1);
    const bool drops_an_error = results_[kMostResults - 1].at("level") == "error";
    results_.resize(kMostResults - 1);
    add_result("too-many-results", drops_an_error ? "error" : "warning",
               counted(excess, "more result") + " would not fit in this log.");
  }

  const Report* report_ = nullptr;
  std::string main_file_;
  std::set<std::string_view> explained_checks_;
  std::size_t most_steps_;
  std::map<std::string, std::string> uris_;
  std::map<std::uint64_t, std::size_t> uses_;
  std::vector<std::string> rules_;
  Json::array_t results_;
  Json::array_t failures_;
};

}  // namespace

std::string as_sarif(std::span<const Report> reports, std::string_view version) {
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(Log(reports).run(version));
  return bytes_of(log);
}

}  // namespace clew
