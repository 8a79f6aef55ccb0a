#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "reports/document/document.hpp"
#include "reports/json_values.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::document {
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

constexpr std::string_view kFollowTrace =
    "Follow the trace, whose last move is the fatal one. Guard that move, or give the player a way back. "
    "'clew check WORLD --fix' prints the changes that clew has checked.";
constexpr std::string_view kRaiseLimit =
    "Run again with a higher --time-limit or --memory. 'clew profile WORLD' shows what makes it large.";
constexpr std::string_view kMeetNeeds =
    "Give the player a way to meet what it needs, or remove it if it is left over.";
constexpr std::string_view kCorrectName = "Correct the spelling, or define what it names.";

constexpr Format::Code kSarifRules[] = {
    {"softlock", "A move can strand the player",
     "The world can be won, but after this move the player can be stuck, with no way left to win.",
     kFollowTrace},
    {"ruin", "A move can ruin the game", "After this move the game goes on, but the player can only lose.",
     "The world allows that, so no check fails. '--require win' fails such a game, and looks for a fix."},
    {"unwinnable", "The world cannot be won", "No sequence of moves leads from the start to a win.",
     "Follow the reasons back from the win to the first thing that the player can never get or do."},
    {"inconclusive", "There is no verdict",
     "The check ended without an answer, so the world may have faults.", kRaiseLimit},
    {"incomplete", "There may be more to find",
     "The verdict is certain, but a limit came before all of the findings were known.", kRaiseLimit},
    {"failed-check", "A check fails", "The world fails one of the checks that clew makes beside its verdict.",
     "'clew check WORLD' prints each check, with what was found."},
    {"undecided-check", "A check was not decided",
     "clew could show neither that the world passes this check nor that it fails.",
     "The message says what is not known. If a limit was the cause, raise --time-limit or --memory."},
    {"too-many-results", "Some results are left out",
     "There are more results than GitHub takes in one upload.",
     "Mend those that are shown, or check fewer worlds in one run. --json has them all."},
    {"internal-error", "clew itself failed",
     "The search and the interpreter disagreed, so no verdict is given.",
     "This is a bug in clew. Please report it, with the world."},
    {"unbounded", "The world grows without end",
     "A fact can pile up for ever, so the states cannot all be seen.",
     "Limit the rule that makes it, or check the world up to a size with --bound N."},

    {"unreachable-room", "A room can never be reached",
     "No sequence of moves leads the player into this room.",
     "Add an exit to it, or give the player a way through those that it has.", "reachable-map"},
    {"unreachable-thing", "A thing is never within reach", "In no game is this thing where the player is.",
     "Put it in a room that can be reached, or add an effect that brings it into play."},
    {"dead-exit", "An exit can never be taken", "In no game does this exit's guard hold in its room.",
     kMeetNeeds},
    {"dead-verb", "A verb can never fire", "In no game are this verb's conditions all met.", kMeetNeeds},
    {"dead-event", "An event can never fire", "In no game are this event's conditions all met.", kMeetNeeds},
    {"dead-rule", "A rule can never fire", "In no game are this rule's premises all there.", kMeetNeeds},
    {"dead-ending", "An ending can never fire", "In no game are this ending's conditions all met.",
     kMeetNeeds},
    {"shadowed-ending", "Another ending always comes first",
     "Whenever this ending holds, so does one that has priority.",
     "Change their order, or narrow the other ending."},
    {"flag-never-set", "Nothing sets a flag", "A guard or an effect names a flag that no effect sets.",
     kCorrectName},
    {"win-never-set", "Nothing sets the win flag", "The win waits for a flag that no effect sets.",
     kCorrectName},
    {"unused-field", "A field has no effect",
     "The game ignores this field here, so it does not do what it seems to.",
     "Say it in a way that the game reads, or remove it."},

    {"unreadable", "A file cannot be read",
     "The file is missing or cannot be opened, so its world was not checked.",
     "Check the path, which counts from the folder in which clew runs."},
    {"syntax", "A syntax error", "The file breaks the grammar of its format, so it was not checked.",
     "Mend the first error, since others may follow from it. 'clew validate WORLD' shows the place."},
    {"unknown-room", "There is no such room", "This names a room that the world does not define.",
     kCorrectName},
    {"unknown-thing", "There is no such thing", "This names a thing that the world does not define.",
     kCorrectName},
    {"unknown-key", "An unknown key", "The format has no such key here, so the game would ignore it.",
     "Correct the spelling, or remove it."}};

/// What SARIF says of the code of a finding or a diagnostic, or of a rule of the log's own. One that nobody
/// has described gets a rule with no code, whose summary is to be followed by the code's words.
Format::Code sarif_rule(std::string_view id) {
  const auto* const known = std::ranges::find(kSarifRules, id, &Format::Code::code);
  if (known != std::end(kSarifRules)) return *known;
  for (const Format& format : formats()) {
    if (const auto own = std::ranges::find(format.codes, id, &Format::Code::code); own != format.codes.end())
      return *own;
  }
  return {"", "A mistake in the world or its options: ",
          "Something breaks a rule of the world's format, or may not do what its author meant. If that is an "
          "error, the world was not checked.",
          "The message says what is wrong, and often what to write instead. 'clew check WORLD' shows it with "
          "the line."};
}

/// In a message, square brackets make a link, a backslash escapes, and braces stand for arguments.
std::string message_text(std::string_view text, std::size_t longest) {
  return escaped(printable(truncated(text, longest)),
                 {{'[', "\\["}, {']', "\\]"}, {'\\', "\\\\"}, {'{', "{{"}, {'}', "}}"}});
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

std::vector<const Finding*> findings_in(const Document& document) {
  std::vector<const Finding*> all;
  for (const Block& block : document.blocks) {
    if (const auto* some = std::get_if<Findings>(&block.content))
      append_all(all, mapped(some->items, [](const Finding& finding) { return &finding; }));
  }
  return all;
}

class Log {
 public:
  explicit Log(std::span<const Document> documents) {
    std::size_t findings = 1;
    for (const Document& document : documents) findings += findings_in(document).size();
    most_steps_ = std::clamp<std::size_t>(kMostStepsInAll / findings, 2, kMostSteps);
    std::set<std::filesystem::path> worlds;
    for (const Document& document : documents) {
      world_ = document.world;
      main_file_ = files_of_world(world_).front();
      std::error_code failure;
      if (worlds.insert(std::filesystem::canonical(main_file_, failure)).second || failure) add(document);
    }
    if (results_.size() > kMostResults) drop_excess();
  }

  [[nodiscard]] Json run(std::string_view version) && {
    const auto rule_json = [](const std::string& id) {
      const Format::Code rule = sarif_rule(id);
      const std::string words = rule.code.empty() ? separated(split(id, '-'), " ") : "";
      return Json{{"id", id},
                  {"shortDescription", {{"text", std::string(rule.summary) + words}}},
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
  void add(const Document& document) {
    const Verdict verdict = document.verdict;
    const Checks checks = document.first<Checks>();
    explained_checks_.clear();
    for (const Finding* finding : findings_in(document)) add(*finding);
    for (const Diagnostic& diagnostic : document.first<Messages>()) {
      if (!diagnostic.follows) add(diagnostic, checks);
    }
    const bool is_faulty = verdict == Verdict::softlock || verdict == Verdict::unwinnable;
    // No result must never look like a proof.
    if (verdict == Verdict::inconclusive || (is_faulty && document.first<Findings>().items.empty())) {
      add_result(std::string(name_of(verdict)), true, document.meaning);
    } else if (is_faulty && document.stopped_by) {
      add_result("incomplete", false, "A limit cut the check short, so there may be more to find.");
    }
    if (document.stopped_by == "interrupt") add_failure("the check was interrupted");
    if (is_faulty) explained_checks_.insert({"winnable", "no-softlock"});
    for (const Check& check : verdict == Verdict::invalid ? Checks() : checks) {
      const std::string text = fmt::format("The check {} {}: {}.", in_quotes(check.name),
                                           check.passed ? "fails" : "was not decided", check.detail);
      if (check.passed == false && !explained_checks_.contains(check.name))
        add_result("failed-check", true, text, {}, check.name);
      if (!check.passed && verdict != Verdict::inconclusive)
        add_result("undecided-check", document.exit_code == 3, text, {}, check.name);
    }
  }

  void add(const Diagnostic& diagnostic, Checks checks) {
    // An unreachable room can fail a check, though the terminal calls it a warning.
    const auto check = std::ranges::find(checks, sarif_rule(diagnostic.code).check, &Check::name);
    const bool fails =
        diagnostic.severity == Severity::error || (check != checks.end() && check->passed == false);
    Json& result = add_result(diagnostic.code, fails, with_hint(diagnostic), diagnostic.location,
                              without_line_numbers(diagnostic.message));
    if (diagnostic.pointer)
      result["locations"][0]["logicalLocations"][0]["fullyQualifiedName"] = diagnostic.pointer;
    if (diagnostic.code == "internal-error") add_failure(diagnostic.message);
  }

  void add(const Finding& finding) {
    Json& result =
        add_result(finding.rule, finding.is_error, finding.summary, finding.location, finding.identity);
    if (finding.fix) extend_message(result, " Fix: " + message_text(*finding.fix, kLongestSentence) + ".");
    for (const Remark& other : first_few(finding.other_places, kMostLocations - 1))
      result["locations"].push_back(location_json(other.location, other.text));
    add_links(result, "Why", finding.why);
    add_links(result, "Also", finding.other_places);
    if (!finding.steps.empty()) result["codeFlows"][0]["threadFlows"][0]["locations"] = flow_of(finding);
  }

  static void extend_message(Json& result, const std::string& text) {
    result["message"]["text"].get_ref<std::string&>() += text;
  }

  /// GitHub shows only the first location, and those related ones to which the message links.
  void add_links(Json& result, std::string_view heading, std::span<const Remark> remarks) {
    Strings links;
    for (const Remark& remark : first_few(remarks, kMostLinks)) {
      Json& related = result["relatedLocations"];
      const std::size_t id = related.size() + 1;
      related.emplace_back(location_json(remark.location, remark.text))["id"] = id;
      links.push_back(fmt::format("[{}]({})", message_text(remark.text, kLongestLabel), id));
    }
    if (remarks.size() > kMostLinks)
      links.push_back("and " + with_commas(remarks.size() - kMostLinks) + " more");
    if (!links.empty()) extend_message(result, fmt::format(" {}: {}.", heading, separated(links, "; ")));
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
      text += finding.trace[i] + ": " + separated(finding.steps[i].changes, "; ");
      flow.push_back({{"location", location_json(finding.steps[i].location, text)},
                      {"executionOrder", i + 1},
                      {"importance", i + 1 == count ? "essential" : "important"}});
    }
    return flow;
  }

  /// GitHub needs a file and a line, even for what is said of a whole world.
  [[nodiscard]] Json location_json(const Location& place, std::string_view text = "") {
    const Json region{{"startLine", std::max(place.line, 1U)}, {"startColumn", std::max(place.column, 1U)}};
    Json json{{"physicalLocation", {{"artifactLocation", {{"uri", uri_at(place)}}}, {"region", region}}}};
    if (!text.empty()) json["message"] = {{"text", message_text(text, kLongestLabel)}};
    return json;
  }

  const std::string& uri_at(const Location& place) {
    const std::string& file = place.file.empty() || place.file == world_ ? main_file_ : place.file;
    const auto [entry, is_new] = uris_.try_emplace(file);
    if (is_new) entry->second = uri_of(file);
    return entry->second;
  }

  /// `identity` tells it from the others of its rule and file, and must outlast edits elsewhere in the world.
  Json& add_result(const std::string& rule, bool is_error, const std::string& text,
                   const Location& place = {}, std::string_view identity = "") {
    add_once(rules_, rule);
    explained_checks_.insert(sarif_rule(rule).check);
    const std::string key = fmt::format("{}\n{}\n{}", uri_at(place), rule, identity);
    const std::uint64_t hash = XXH3_64bits(key.data(), key.size());
    return results_.emplace_back(
        Json{{"ruleId", rule},
             {"ruleIndex", std::ranges::find(rules_, rule) - rules_.begin()},
             {"level", is_error ? "error" : "warning"},
             {"message", {{"text", message_text(text, kLongestSentence)}}},
             {"locations", Json::array({location_json(place)})},
             // GitHub reads no other key.
             {"partialFingerprints",
              {{"primaryLocationLineHash", fmt::format("{:016x}:{}", hash, ++uses_[hash])}}}});
  }

  void add_failure(std::string_view why) {
    const std::string text = message_text(fmt::format("{}: {}", world_, why), kLongestSentence);
    failures_.push_back({{"level", "error"}, {"message", {{"text", text}}}});
  }

  void drop_excess() {
    std::stable_partition(results_.begin(), results_.end(),
                          [](const Json& result) { return result.at("level") == "error"; });
    const std::size_t excess = results_.size() - (kMostResults - 1);
    const bool drops_an_error = results_[kMostResults - 1].at("level") == "error";
    results_.resize(kMostResults - 1);
    add_result("too-many-results", drops_an_error,
               counted(excess, "more result") + " would not fit in this log.");
  }

  std::string world_;
  std::string main_file_;
  std::set<std::string_view> explained_checks_;
  std::size_t most_steps_;
  std::map<std::string, std::string> uris_;
  std::map<std::uint64_t, std::size_t> uses_;
  Strings rules_;
  Json::array_t results_;
  Json::array_t failures_;
};

}  // namespace

std::string as_sarif(std::span<const Document> documents, std::string_view version) {
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(Log(documents).run(version));
  return bytes_of(log);
}

}  // namespace clew::document
