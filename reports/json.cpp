#include <algorithm>
#include <cmath>
#include <numeric>

#include "reports/json_values.hpp"
#include "reports/reports.hpp"

namespace clew {
namespace {

Json position(std::uint32_t number) { return number == 0 ? Json() : Json(number); }

/// For large members. With braces alone, the object copies all that it holds each time that it grows.
Json object_of(Json::initializer_list_t members) {
  Json::object_t object;
  object.reserve(members.size());
  for (const auto& member : members) {
    Json pair = member.moved_or_copied();
    object.emplace(pair[0].get<std::string>(), std::move(pair[1]));
  }
  return object;
}

}  // namespace

Json placed(Json entry, const Location& location) {
  entry["file"] = location.line == 0 ? Json() : Json(location.file);
  entry["line"] = position(location.line);
  return entry;
}

std::string bytes_of(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

void to_json(Json& json, const Count& number) {
  json = number > std::uint64_t{1} << 53 ? Json(number.decimal()) : Json(number.at_most());
}

void to_json(Json& json, const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  json = {{"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
          {"code", diagnostic.code},
          {"message", with_hint(diagnostic)},
          {"file", at.file},
          {"line", position(at.line)},
          {"column", position(at.column)},
          {"pointer", diagnostic.pointer},
          {"source", at.line == 0 ? Json() : Json(at.before + at.marked + at.after)}};
}

// These are found by their arguments' namespace, so they cannot be in an unnamed one.

static void to_json(Json& json, const Remark& one) { json = placed({{"text", one.text}}, one.location); }
static void to_json(Json& json, const Loss& loss) { json = loss.id; }
static void to_json(Json& json, const WinNeeds& all) {
  json = {{"things", all.things}, {"rooms", all.rooms}};
}
static void to_json(Json& json, const Invariant::Group& one) {
  json = {{"name", one.name}, {"ids", one.ids}};
}

static void to_json(Json& json, const Invariant& invariant) {
  json = {{"name", invariant.name}, {"detail", invariant.detail}, {"groups", invariant.groups}};
}

static void to_json(Json& json, const Check& check) {
  json = {{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}};
}

static void to_json(Json& json, const Scope& scope) {
  const auto move_json = [](const Scope::Move& move) {
    return placed({{"action", move.action},
                   {"from", unless_empty(move.from)},
                   {"only_by_bad_luck", move.only_by_bad_luck}},
                  move.location);
  };
  json = {{"harmless", scope.harmless}, {"fatal", scope.fatal}, {"open", list(scope.open, move_json)}};
}

static void to_json(Json& json, const NoReturn& move) {
  json =
      placed({{"action", move.action}, {"from", move.from}, {"rooms_lost", move.rooms_lost}}, move.location);
}

static void to_json(Json& json, const Growth& growth) {
  json =
      placed({{"fact", growth.fact}, {"approach", growth.approach}, {"loop", growth.loop}}, growth.location);
}

static void to_json(Json& json, const EndingRoute& route) {
  json = placed({{"id", route.id},
                 {"won", route.won},
                 {"path", route.path},
                 {"shadowed_by", route.shadowed_by},
                 {"can_be_missed", route.can_be_missed},
                 {"missed_by", route.can_be_missed == true ? Json(route.miss.trace) : Json()}},
                route.location);
}

static void to_json(Json& json, const Finding& finding) {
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
  const auto fact_json = [](const auto& fact) {
    return Json{{"variable", fact.variable}, {"values", fact.values}};
  };
  json = object_of({{"fatal", std::move(fatal)},
                    {"trace", finding.trace},
                    {"cause", finding.cause},
                    {"lost", finding.lost},
                    {"fix", finding.fix},
                    {"no_fix", finding.no_fix},
                    {"code", finding.code},
                    {"advice", finding.advice},
                    {"trace_is_shortest", finding.trace_is_shortest},
                    {"facts", list(finding.facts, fact_json)},
                    {"why", finding.why},
                    {"circle", finding.circle},
                    {"safe_move", finding.safe_move}});
}

namespace {

Json table_json(const SearchCost& cost) {
  const TableUse& table = cost.table;
  const auto keys = std::accumulate(table.keys_by_probes.begin(), table.keys_by_probes.end(), 0.0);
  const auto share = [&](std::uint64_t some) { return static_cast<double>(some) / keys; };
  return {{"bytes", table.bytes},
          {"probed_bytes", cost.probed_bytes},
          {"slots", table.slots},
          {"load", keys / static_cast<double>(std::max<std::uint64_t>(table.slots_sampled, 1))},
          {"probe_lengths", list(table.keys_by_probes, share)}};
}

Json detail_json(const Profile& profile, const Profile::Detail& detail) {
  const auto phase_json = [&](const Profile::Phase& phase) {
    return Json{{"name", phase.name},
                {"seconds", phase.seconds},
                {"states_per_second", std::round(static_cast<double>(profile.seen.states) / phase.seconds)},
                {"peak_memory_bytes", phase.peak_bytes}};
  };
  const auto thread_json = [&](const Profile::Thread& thread) {
    return Json{{"work_seconds", thread.work_seconds},
                {"wait_seconds", std::max(0.0, profile.seconds - thread.work_seconds)}};
  };
  const auto action_json = [](const Profile::Action& action) {
    return placed({{"action", action.label},
                   {"from", unless_empty(action.from)},
                   {"enabled", action.edges},
                   {"new_states", action.new_states}},
                  action.location);
  };
  const auto variable_json = [](const Profile::Variable& one) {
    return placed({{"variable", one.id},
                   {"values_seen", one.values},
                   {"multiplier", one.multiplier},
                   {"share", one.share}},
                  one.location);
  };
  const auto reduced_json = [](const Profile::Reduced& row) {
    return Json{{"pass", row.pass}, {"effect", row.effect}, {"states", row.states}};
  };
  const auto scaling_json = [&](const Profile::Scaling& run) {
    return Json{
        {"threads", run.threads}, {"seconds", run.seconds}, {"speed_up", run.speed_up(profile.scaling[0])}};
  };
  return {{"phases", list(profile.phases, phase_json)},
          {"workers", list(detail.threads, thread_json)},
          {"reductions", list(detail.reductions, reduced_json)},
          {"trial_states", detail.is_of_a_trial ? Json(detail.seen.states) : Json()},
          {"key_bits", detail.search.key_bits},
          {"bytes_per_state",
           static_cast<double>(detail.search.state_bytes) / static_cast<double>(detail.seen.states)},
          {"edge_bytes", detail.search.edge_bytes},
          {"table", table_json(detail.search)},
          {"frontier", detail.search.frontier},
          {"actions", list(detail.actions, action_json)},
          {"actions_sampled", detail.actions_are_sampled},
          {"variables", list(detail.variables, variable_json)},
          {"advice", detail.advice},
          {"scaling", list(profile.scaling, scaling_json)}};
}

Json profile_json(const Profile& profile) {
  Json phases = Json::object();
  for (const Profile::Phase& phase : profile.phases) phases[phase.name] = phase.seconds;
  // Diagrams can hold more than these counters do.
  const auto unless_full = [](std::uint64_t count) { return count == UINT64_MAX ? Json() : Json(count); };
  const auto rate = [&](std::uint64_t count) {
    if (count == UINT64_MAX) return Json();
    return Json(profile.seconds > 0 ? std::round(static_cast<double>(count) / profile.seconds) : 0);
  };
  const auto turn_json = [](const Profile::Turn& turn) {
    return Json{{"engine", turn.engine},
                {"reduced", turn.is_reduced},
                {"outcome", turn.outcome},
                {"seconds", turn.time.end - turn.time.begin}};
  };
  Json json{{"seconds", profile.seconds},
            {"phase_seconds", std::move(phases)},
            {"threads", profile.threads},
            {"peak_memory_bytes", profile.peak_bytes},
            {"states_seen", unless_full(profile.seen.states)},
            {"edges_seen", unless_full(profile.seen.edges)},
            {"depth_reached", profile.seen.depth},
            {"states_per_second", rate(profile.seen.states)},
            {"edges_per_second", rate(profile.seen.edges)},
            {"turns", list(profile.turns, turn_json)}};
  if (const auto& cost = profile.diagrams)
    json["diagrams"] = {{"levels", cost->levels}, {"nodes", cost->nodes}, {"nodes_made", cost->nodes_made}};
  if (const auto& cost = profile.external) {
    json["lean"] = {{"steps", cost->steps},
                    {"disk_bytes", cost->disk_bytes},
                    {"bytes_sent", cost->bytes_sent},
                    {"peak_memory_bytes", cost->peak_bytes},
                    {"states_restored", cost->states_restored}};
  }
  if (profile.detail) json.update(detail_json(profile, *profile.detail));
  return json;
}

Json datum_json(const Datum& datum) {
  if (const auto* truth = std::get_if<bool>(&datum.value)) return *truth;
  if (const auto* text = std::get_if<std::string>(&datum.value)) return *text;
  if (const auto* items = std::get_if<Datum::List>(&datum.value)) return list(*items, datum_json);
  if (const auto* number = std::get_if<double>(&datum.value)) {
    const bool is_whole = std::abs(*number) < 0x1p53 && *number == std::floor(*number);
    return is_whole ? Json(std::llround(*number)) : Json(*number);
  }
  const auto* members = std::get_if<Datum::Object>(&datum.value);
  if (members == nullptr) return nullptr;
  Json object = Json::object();
  for (const auto& [key, member] : *members) object[key] = datum_json(member);
  return object;
}

Json ending_lengths_json(const std::vector<EndingRoute>& routes) {
  Json lengths = Json::object();
  for (const EndingRoute& route : routes)
    lengths[route.id] = route.path && route.is_shortest ? Json(route.path->size()) : Json();
  return lengths;
}

Json report_json(const Report& report) {
  return object_of(
      {{"schema", kSchema},
       {"world", report.world},
       {"verdict", name_of(report.verdict)},
       {"ok", exit_code(report) == 0},
       {"engine", report.engine},
       {"reductions", report.reductions},
       {"require", report.requirement},
       {"win", report.win},
       {"lose", report.lose},
       {"after", report.after},
       {"stopped_by", report.stopped_by},
       {"states", report.counts.states},
       {"edges", report.counts.edges},
       {"win_states", report.counts.win_states},
       {"loss_states", report.counts.loss_states},
       {"stuck_states", report.counts.stuck_states},
       {"doomed_states", report.counts.doomed_states},
       {"quiescent_states", report.quiescent_states},
       {"growth", report.growth},
       {"shortest_win", report.win_path && report.win_is_shortest ? Json(report.win_path->size()) : Json()},
       {"win_path", report.win_path},
       {"shortest_softlock", report.shortest_softlock},
       {"unreachable_rooms", report.unreachable_rooms},
       {"endings", report.endings},
       {"shortest_to_ending", report.endings ? ending_lengths_json(*report.endings) : Json()},
       {"checks", report.checks},
       {"findings", report.findings},
       {"ruins", report.ruins},
       {"scope", report.scope},
       {"lost", report.lost},
       {"perhaps_lost", report.lost ? Json(report.perhaps_lost) : Json()},
       {"patch", report.patch},
       {"needs", report.needs},
       {"no_return", report.no_return},
       {"diagnostics", report.diagnostics},
       {"assumptions", report.assumptions},
       {"profile", profile_json(report.profile)}});
}

Json step_json(const Transcript::Step& step) {
  if (step.snapshot) {
    Json json = datum_json(*step.snapshot);
    if (step.score)
      json.update({{"carried", step.inventory}, {"score", step.score}, {"answers", step.answers}});
    return json;
  }
  Json::object_t places;
  places.reserve(step.places.size());
  // The ids are distinct, so each need not be looked for among the others.
  for (const auto& [thing, place] : step.places) places.emplace_back(thing, place);
  return {{"action", step.action},   {"changed", step.changed},
          {"room", step.room},       {"inventory", step.inventory},
          {"flags", step.flags},     {"places", std::move(places)},
          {"used_up", step.used_up}, {"facts", step.facts},
          {"ending", step.ending},   {"said", step.said}};
}

std::string one_or_many(const Json& array) { return bytes_of(array.size() == 1 ? array.front() : array); }

}  // namespace

std::string check_json(std::span<const Report> reports) { return one_or_many(list(reports, report_json)); }

std::string validate_json(std::span<const Validation> validations) {
  return one_or_many(list(validations, [](const Validation& validation) {
    return Json{{"schema", kSchema},
                {"world", validation.world},
                {"verdict", label_of(validation)},
                {"ok", !has_errors(validation.diagnostics)},
                {"invariants", validation.invariants},
                {"diagnostics", validation.diagnostics}};
  }));
}

std::string solve_json(const Report& report) {
  Json all = report_json(report);
  if (report.win_path) all["verdict"] = "winnable";
  all["ok"] = report.win_path.has_value();
  all["bindings"] = report.bindings ? datum_json({*report.bindings}) : Json();
  Json some;
  for (const char* key :
       {"schema", "world", "verdict", "ok", "after", "stopped_by", "shortest_win", "win_path", "bindings",
        "growth", "lost", "perhaps_lost", "findings", "diagnostics", "assumptions", "profile"})
    some[key] = std::move(all[key]);
  return bytes_of(some);
}

std::string trace_events_json(const Profile& profile) {
  Json events = Json::array();
  const auto add = [&](const char* kind, const std::string& name, std::size_t track, double began,
                       Json more) {
    more.update(
        {{"ph", kind}, {"name", name}, {"pid", 1}, {"tid", track}, {"ts", std::llround(began * 1e6)}});
    events.push_back(std::move(more));
  };
  const auto add_span = [&](const std::string& name, std::size_t track, double began, double ended) {
    add("X", name, track, began, {{"dur", std::llround(ended * 1e6) - std::llround(began * 1e6)}});
  };
  add("M", "process_name", 1, 0, {{"args", {{"name", "clew"}}}});
  add("M", "thread_name", 1, 0, {{"args", {{"name", "phases"}}}});
  for (const Profile::Phase& phase : profile.phases) {
    add_span(phase.name, 1, phase.began, phase.began + phase.seconds);
    add("C", "peak memory", 1, phase.began, {{"args", {{"MiB", phase.peak_bytes >> 20}}}});
  }
  for (std::size_t thread = 0; profile.detail && thread < profile.detail->threads.size(); ++thread) {
    add("M", "thread_name", thread + 2, 0, {{"args", {{"name", "thread " + std::to_string(thread)}}}});
    for (const Interval& work : profile.detail->threads[thread].shared_work)
      add_span("shared work", thread + 2, work.begin, work.end);
  }
  return bytes_of({{"traceEvents", std::move(events)}, {"displayTimeUnit", "ms"}}, -1);
}

std::string replay_json(const Transcript& transcript) {
  const auto reply_json = [](const auto& step) { return Json{{"line", step.action}, {"said", step.said}}; };
  return bytes_of({{"schema", kSchema},
                   {"world", transcript.world},
                   {"ok", !has_errors(transcript.diagnostics)},
                   {"steps", list(transcript.steps, step_json)},
                   {"replies", list(transcript.steps, reply_json)},
                   {"diagnostics", transcript.diagnostics}});
}

}  // namespace clew
