#include "reports/json.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reports/json_values.hpp"

namespace clew {
namespace {

Json position(std::uint32_t number) { return number == 0 ? Json() : Json(number); }

Json place_json(Json entry, const Location& location) {
  entry["file"] = location.line == 0 ? Json() : Json(location.file);
  entry["line"] = position(location.line);
  return entry;
}

Json remark_json(const Remark& remark) { return place_json({{"text", remark.text}}, remark.location); }

Json ids_json(const std::vector<Loss>& losses) {
  return list(losses, [](const Loss& loss) { return Json(loss.id); });
}

Json lost_json(const std::optional<std::vector<Loss>>& lost) { return lost ? ids_json(*lost) : Json(); }

Json scope_json(const std::optional<Scope>& scope) {
  if (!scope) return nullptr;
  const auto move_json = [](const Scope::Move& move) {
    return place_json({{"action", move.action},
                       {"from", move.from.empty() ? Json() : Json(move.from)},
                       {"only_by_bad_luck", move.only_by_bad_luck}},
                      move.location);
  };
  return {{"harmless", scope->harmless}, {"fatal", scope->fatal}, {"open", list(scope->open, move_json)}};
}

Json invariant_json(const Invariant& invariant) {
  const auto group_json = [](const Invariant::Group& group) {
    return Json{{"name", group.name}, {"ids", group.ids}};
  };
  return {
      {"name", invariant.name}, {"detail", invariant.detail}, {"groups", list(invariant.groups, group_json)}};
}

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
  return object_of({{"fatal", std::move(fatal)},
                    {"trace", finding.trace},
                    {"cause", finding.cause},
                    {"lost", lost_json(finding.lost)},
                    {"fix", or_null(finding.fix)},
                    {"no_fix", or_null(finding.no_fix)},
                    {"code", or_null(finding.code)},
                    {"advice", or_null(finding.advice)},
                    {"trace_is_shortest", finding.trace_is_shortest},
                    {"facts", list(finding.facts, fact_json)},
                    {"why", list(finding.why, remark_json)},
                    {"circle", finding.circle},
                    {"safe_move", or_null(finding.safe_move)}});
}

Json table_json(const SearchCost& cost) {
  const TableUse& table = cost.table;
  const auto keys = std::accumulate(table.keys_by_probes.begin(), table.keys_by_probes.end(), 0.0);
  return {{"bytes", table.bytes},
          {"probed_bytes", cost.probed_bytes},
          {"slots", table.slots},
          {"load", keys / static_cast<double>(std::max<std::uint64_t>(table.slots_sampled, 1))},
          {"probe_lengths",
           list(table.keys_by_probes, [&](std::uint64_t some) { return static_cast<double>(some) / keys; })}};
}

Json detail_json(const Profile& profile, const Profile::Detail& detail) {
  const auto states = static_cast<double>(profile.seen.states);
  const auto phase_json = [&](const Profile::Phase& phase) {
    return Json{{"name", phase.name},
                {"seconds", phase.seconds},
                {"states_per_second", std::round(states / phase.seconds)},
                {"peak_memory_bytes", phase.peak_bytes}};
  };
  const auto thread_json = [&](const Profile::Thread& thread) {
    return Json{{"work_seconds", thread.work_seconds},
                {"wait_seconds", std::max(0.0, profile.seconds - thread.work_seconds)}};
  };
  const auto action_json = [](const Profile::Action& action) {
    return place_json({{"action", action.label},
                       {"from", action.from.empty() ? Json() : Json(action.from)},
                       {"enabled", action.edges},
                       {"new_states", action.new_states}},
                      action.location);
  };
  const auto variable_json = [](const Profile::Variable& variable) {
    return place_json({{"variable", variable.id},
                       {"values_seen", variable.values},
                       {"multiplier", variable.multiplier},
                       {"share", variable.share}},
                      variable.location);
  };
  const auto reduced_json = [](const Profile::Reduced& row) {
    return Json{{"pass", row.pass}, {"effect", row.effect}, {"states", count(row.states)}};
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
          {"advice", list(detail.advice, remark_json)},
          {"scaling", list(profile.scaling, scaling_json)}};
}

Json profile_json(const Profile& profile) {
  Json phases = Json::object();
  for (const Profile::Phase& phase : profile.phases) phases[phase.name] = phase.seconds;
  const auto rate = [&](std::uint64_t amount) {
    return profile.seconds > 0 ? std::round(static_cast<double>(amount) / profile.seconds) : 0;
  };
  const auto turn_json = [](const Profile::Turn& turn) {
    return Json{{"engine", turn.engine},
                {"reduced", turn.is_reduced},
                {"outcome", turn.outcome},
                {"seconds", turn.time.end - turn.time.begin}};
  };
  // Diagrams can hold more than these counters do.
  const auto unless_full = [](std::uint64_t count, const Json& figure) {
    return count == UINT64_MAX ? Json() : figure;
  };
  Json json{{"seconds", profile.seconds},
            {"phase_seconds", std::move(phases)},
            {"threads", profile.threads},
            {"peak_memory_bytes", profile.peak_bytes},
            {"states_seen", unless_full(profile.seen.states, profile.seen.states)},
            {"edges_seen", unless_full(profile.seen.edges, profile.seen.edges)},
            {"depth_reached", profile.seen.depth},
            {"states_per_second", unless_full(profile.seen.states, rate(profile.seen.states))},
            {"edges_per_second", unless_full(profile.seen.edges, rate(profile.seen.edges))},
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

Json shortest_win(const Report& report) {
  return report.win_path && report.win_is_shortest ? Json(report.win_path->size()) : Json();
}

Json needs_json(const std::optional<WinNeeds>& needs) {
  return needs ? Json{{"things", needs->things}, {"rooms", needs->rooms}} : Json();
}

Json no_return_json(const NoReturn& move) {
  return place_json({{"action", move.action}, {"from", move.from}, {"rooms_lost", move.rooms_lost}},
                    move.location);
}

Json datum_json(const Datum& datum) {
  if (const auto* truth = std::get_if<bool>(&datum.value)) return *truth;
  if (const auto* text = std::get_if<std::string>(&datum.value)) return *text;
  if (const auto* items = std::get_if<Datum::List>(&datum.value)) return list(*items, datum_json);
  if (const auto* number = std::get_if<double>(&datum.value))
    return std::abs(*number) < 0x1p53 && *number == std::floor(*number) ? Json(std::llround(*number))
                                                                        : Json(*number);
  const auto* members = std::get_if<Datum::Object>(&datum.value);
  if (members == nullptr) return nullptr;
  Json object = Json::object();
  for (const auto& [key, member] : *members) object[key] = datum_json(member);
  return object;
}

Json growth_json(const std::optional<Growth>& growth) {
  if (!growth) return nullptr;
  return place_json({{"fact", growth->fact}, {"approach", growth->approach}, {"loop", growth->loop}},
                    growth->location);
}

Json ending_json(const EndingRoute& route) {
  return place_json({{"id", route.id},
                     {"won", route.won},
                     {"path", or_null(route.path)},
                     {"shadowed_by", route.shadowed_by},
                     {"can_be_missed", or_null(route.can_be_missed)},
                     {"missed_by", route.can_be_missed == true ? Json(route.miss.trace) : Json()}},
                    route.location);
}

Json ending_lengths_json(const std::vector<EndingRoute>& routes) {
  Json lengths = Json::object();
  for (const EndingRoute& route : routes)
    lengths[route.id] = route.path && route.is_shortest ? Json(route.path->size()) : Json();
  return lengths;
}

Json report_json(const Report& report) {
  const auto check_entry = [](const Check& check) {
    return Json{{"name", check.name}, {"passed", or_null(check.passed)}, {"detail", check.detail}};
  };
  return object_of({{"schema", kSchema},
                    {"world", report.world},
                    {"verdict", name_of(report.verdict)},
                    {"ok", exit_code(report) == 0},
                    {"engine", or_null(report.engine)},
                    {"reductions", report.reductions},
                    {"require", report.requirement},
                    {"win", report.win},
                    {"lose", report.lose},
                    {"after", or_null(report.after)},
                    {"stopped_by", or_null(report.stopped_by)},
                    {"states", count(report.counts.states)},
                    {"edges", count(report.counts.edges)},
                    {"win_states", count(report.counts.win_states)},
                    {"loss_states", count(report.counts.loss_states)},
                    {"stuck_states", count(report.counts.stuck_states)},
                    {"doomed_states", count(report.counts.doomed_states)},
                    {"quiescent_states", count(report.quiescent_states)},
                    {"growth", growth_json(report.growth)},
                    {"shortest_win", shortest_win(report)},
                    {"win_path", or_null(report.win_path)},
                    {"shortest_softlock", or_null(report.shortest_softlock)},
                    {"unreachable_rooms", or_null(report.unreachable_rooms)},
                    {"endings", report.endings ? list(*report.endings, ending_json) : Json()},
                    {"shortest_to_ending", report.endings ? ending_lengths_json(*report.endings) : Json()},
                    {"checks", list(report.checks, check_entry)},
                    {"findings", list(report.findings, finding_json)},
                    {"ruins", report.ruins ? list(*report.ruins, finding_json) : Json()},
                    {"scope", scope_json(report.scope)},
                    {"lost", lost_json(report.lost)},
                    {"perhaps_lost", report.lost ? ids_json(report.perhaps_lost) : Json()},
                    {"patch", or_null(report.patch)},
                    {"needs", needs_json(report.needs)},
                    {"no_return", report.no_return ? list(*report.no_return, no_return_json) : Json()},
                    {"diagnostics", list(report.diagnostics, diagnostic_json)},
                    {"assumptions", report.assumptions},
                    {"profile", profile_json(report.profile)}});
}

Json typed_step_json(const Transcript::Step& step, const Datum& snapshot) {
  Json json = datum_json(snapshot);
  if (!step.score) return json;
  json["carried"] = step.inventory;
  json["score"] = *step.score;
  json["answers"] = step.answers;
  return json;
}

Json step_json(const Transcript::Step& step) {
  if (step.snapshot) return typed_step_json(step, *step.snapshot);
  Json::object_t places;
  places.reserve(step.places.size());
  // The ids are distinct, so each need not be looked for among the others.
  for (const auto& [thing, place] : step.places) places.emplace_back(thing, place);
  return {{"action", step.action},
          {"changed", step.changed},
          {"room", or_null(step.room)},
          {"inventory", step.inventory},
          {"flags", step.flags},
          {"places", std::move(places)},
          {"used_up", step.used_up},
          {"facts", step.facts},
          {"ending", or_null(step.ending)},
          {"said", step.said}};
}

template <class T, class Convert>
std::string one_or_many(std::span<const T> items, const Convert& convert) {
  return bytes_of(items.size() == 1 ? convert(items.front()) : list(items, convert));
}

}  // namespace

Json diagnostic_json(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  return {
      {"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
      {"code", diagnostic.code},
      {"message", diagnostic.hint.empty() ? diagnostic.message : diagnostic.message + "; " + diagnostic.hint},
      {"file", at.file},
      {"line", position(at.line)},
      {"column", position(at.column)},
      {"pointer", diagnostic.pointer ? Json(*diagnostic.pointer) : Json()},
      {"source", at.line == 0 ? Json() : Json(at.before + at.marked + at.after)}};
}

std::string check_json(std::span<const Report> reports) { return one_or_many(reports, report_json); }

std::string validate_json(std::span<const Validation> validations) {
  return one_or_many(validations, [](const Validation& validation) {
    const bool ok = !has_errors(validation.diagnostics);
    return Json{{"schema", kSchema},
                {"world", validation.world},
                {"verdict", label_of(validation)},
                {"ok", ok},
                {"invariants", list(validation.invariants, invariant_json)},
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
                   {"shortest_win", shortest_win(report)},
                   {"win_path", or_null(report.win_path)},
                   {"bindings", report.bindings ? datum_json({*report.bindings}) : Json()},
                   {"growth", growth_json(report.growth)},
                   {"lost", lost_json(report.lost)},
                   {"perhaps_lost", report.lost ? ids_json(report.perhaps_lost) : Json()},
                   {"findings", list(report.findings, finding_json)},
                   {"diagnostics", list(report.diagnostics, diagnostic_json)},
                   {"assumptions", report.assumptions},
                   {"profile", profile_json(report.profile)}});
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
    for (const Interval& work : profile.detail->threads[thread].shared_work) {
      add_span("shared work", thread + 2, work.begin, work.end);
    }
  }
  return Json{{"traceEvents", std::move(events)}, {"displayTimeUnit", "ms"}}.dump() + '\n';
}

std::string replay_json(const Transcript& transcript) {
  return bytes_of({{"schema", kSchema},
                   {"world", transcript.world},
                   {"ok", !has_errors(transcript.diagnostics)},
                   {"steps", list(transcript.steps, step_json)},
                   {"replies", list(transcript.steps,
                                    [](const Transcript::Step& step) {
                                      return Json{{"line", step.action}, {"said", step.said}};
                                    })},
                   {"diagnostics", list(transcript.diagnostics, diagnostic_json)}});
}

}  // namespace clew
