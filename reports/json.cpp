#include "reports/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace clew {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Past 2^53 a JavaScript reader would round it.
Json count(std::optional<std::uint64_t> number) {
  return number > (std::uint64_t{1} << 53) ? Json(std::to_string(*number)) : or_null(number);
}

Json position(std::uint32_t number) { return number == 0 ? Json() : Json(number); }

template <class Range, class Convert>
Json list(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  return {
      {"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
      {"code", diagnostic.code},
      {"message", diagnostic.hint.empty() ? diagnostic.message : diagnostic.message + "; " + diagnostic.hint},
      {"file", at.file},
      {"line", position(at.line)},
      {"column", position(at.column)},
      {"source", at.line == 0 ? Json() : Json(at.before + at.marked + at.after)}};
}

Json finding_json(const Finding& finding) {
  Json fatal = Json::array();
  for (const Finding::Fatal& move : finding.fatal) {
    for (std::size_t room = 0; room < std::max<std::size_t>(move.rooms.size(), 1); ++room) {
      fatal.push_back({{"action", move.action},
                       {"from", move.rooms.empty() ? Json() : Json(move.rooms[room])},
                       {"file", move.location.file},
                       {"line", position(move.location.line)},
                       {"causes", move.causes}});
    }
  }
  const auto fact_json = [](const Finding::Fact& fact) {
    return Json{{"variable", fact.variable}, {"values", fact.values}};
  };
  const auto remark_json = [](const Remark& remark) {
    return Json{
        {"text", remark.text}, {"file", remark.location.file}, {"line", position(remark.location.line)}};
  };
  return {{"fatal", std::move(fatal)},
          {"trace", finding.trace},
          {"cause", finding.cause},
          {"fix", nullptr},
          {"facts", list(finding.facts, fact_json)},
          {"why", list(finding.why, remark_json)},
          {"circle", finding.circle},
          {"safe_move", or_null(finding.safe_move)}};
}

Json profile_json(const Profile& profile) {
  Json phases = Json::object();
  for (const Profile::Phase& phase : profile.phases) phases[phase.name] = phase.seconds;
  const auto rate = [&](std::uint64_t amount) {
    return profile.seconds > 0 ? std::round(static_cast<double>(amount) / profile.seconds) : 0;
  };
  return {{"seconds", profile.seconds},
          {"phase_seconds", std::move(phases)},
          {"threads", profile.threads},
          {"peak_memory_bytes", profile.peak_bytes},
          {"states_seen", profile.seen.states},
          {"edges_seen", profile.seen.edges},
          {"depth_reached", profile.seen.depth},
          {"states_per_second", rate(profile.seen.states)},
          {"edges_per_second", rate(profile.seen.edges)}};
}

Json length_of(const std::optional<std::vector<std::string>>& path) {
  return path ? Json(path->size()) : Json();
}

Json report_json(const Report& report) {
  const auto check_entry = [](const Check& check) {
    return Json{{"name", check.name}, {"passed", or_null(check.passed)}, {"detail", check.detail}};
  };
  return {{"schema", kSchema},
          {"world", report.world},
          {"verdict", name_of(report.verdict)},
          {"ok", exit_code(report) == 0},
          {"engine", or_null(report.engine)},
          {"require", report.requirement},
          {"after", or_null(report.after)},
          {"stopped_by", or_null(report.stopped_by)},
          {"states", count(report.counts.states)},
          {"edges", count(report.counts.edges)},
          {"win_states", count(report.counts.win_states)},
          {"loss_states", count(report.counts.loss_states)},
          {"stuck_states", count(report.counts.stuck_states)},
          {"doomed_states", count(report.counts.doomed_states)},
          {"shortest_win", length_of(report.win_path)},
          {"win_path", or_null(report.win_path)},
          {"shortest_softlock", or_null(report.shortest_softlock)},
          {"unreachable_rooms", or_null(report.unreachable_rooms)},
          {"checks", list(report.checks, check_entry)},
          {"findings", list(report.findings, finding_json)},
          {"diagnostics", list(report.diagnostics, diagnostic_json)},
          {"assumptions", report.assumptions},
          {"profile", profile_json(report.profile)}};
}

Json step_json(const Transcript::Step& step) {
  Json::object_t places;
  places.reserve(step.places.size());
  // The ids are distinct, so each need not be looked for among the others.
  for (const auto& [thing, place] : step.places) places.emplace_back(thing, place);
  return {{"action", step.action},      {"changed", step.changed},
          {"room", or_null(step.room)}, {"inventory", step.inventory},
          {"flags", step.flags},        {"places", std::move(places)},
          {"used_up", step.used_up},    {"ending", or_null(step.ending)},
          {"said", step.said}};
}

// All ASCII, so that it is safe on a terminal too. A path may hold bytes that are not UTF-8.
std::string bytes_of(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

template <class T, class Convert>
std::string one_or_many(std::span<const T> items, const Convert& convert) {
  return bytes_of(items.size() == 1 ? convert(items.front()) : list(items, convert));
}

}  // namespace

std::string check_json(std::span<const Report> reports) { return one_or_many(reports, report_json); }

std::string validate_json(std::span<const Validation> validations) {
  return one_or_many(validations, [](const Validation& validation) {
    const bool ok = !has_errors(validation.diagnostics);
    return Json{{"schema", kSchema},
                {"world", validation.world},
                {"verdict", ok ? "valid" : "invalid"},
                {"ok", ok},
                {"diagnostics", list(validation.diagnostics, diagnostic_json)}};
  });
}

std::string solve_json(const Report& report) {
  return bytes_of({{"schema", kSchema},
                   {"world", report.world},
                   {"verdict", report.win_path ? "winnable" : name_of(report.verdict)},
                   {"ok", report.win_path.has_value()},
                   {"after", or_null(report.after)},
                   {"stopped_by", or_null(report.stopped_by)},
                   {"shortest_win", length_of(report.win_path)},
                   {"win_path", or_null(report.win_path)},
                   {"findings", list(report.findings, finding_json)},
                   {"diagnostics", list(report.diagnostics, diagnostic_json)},
                   {"assumptions", report.assumptions},
                   {"profile", profile_json(report.profile)}});
}

std::string replay_json(const Transcript& transcript) {
  return bytes_of({{"schema", kSchema},
                   {"world", transcript.world},
                   {"ok", !has_errors(transcript.diagnostics)},
                   {"steps", list(transcript.steps, step_json)},
                   {"diagnostics", list(transcript.diagnostics, diagnostic_json)}});
}

}  // namespace clew
