#include "reports/json_values.hpp"
#include "reports/simulation/writers.hpp"

namespace clew::simulation {
namespace {

Json low_of(const std::optional<Range>& range) { return range ? Json(range->low) : Json(); }
Json high_of(const std::optional<Range>& range) { return range ? Json(range->high) : Json(); }

/// `entry` and then the figure, whose sampled value is called `key`.
Json with_figure(Json entry, const char* key, const Figure& figure) {
  entry[key] = or_null(figure.sampled);
  entry["low"] = low_of(figure.interval);
  entry["high"] = high_of(figure.interval);
  entry["exact"] = or_null(figure.exact);
  entry["error"] = or_null(figure.error);
  return entry;
}

Json with_rate(Json entry, const Rate& rate) {
  entry["runs"] = rate.runs;
  return with_figure(std::move(entry), "rate", rate.share);
}

Json with_spread(Json entry, const Spread& spread) {
  entry["runs"] = spread.runs;
  entry = with_figure(std::move(entry), "mean", spread.mean);
  entry["deviation"] = or_null(spread.deviation);
  for (std::size_t i = 0; i < kQuantiles.size(); ++i)
    entry[kQuantiles[i].key] = spread.runs > 0 ? Json(spread.quantiles[i]) : Json();
  return entry;
}

Json with_measure(Json entry, const Measure& measure) {
  entry = with_spread(std::move(entry), measure.all);
  for (const Result result : kResults)
    entry["by_result"][key_of(result)] = with_spread({}, measure.by_result[result]);
  entry["histogram"] = list(measure.histogram, [](const Bin& bin) {
    Json counts{{"from", bin.from}, {"to", bin.to}};
    for (const Result result : kResults) counts[key_of(result)] = bin.runs[result];
    return counts;
  });
  return entry;
}

Json basis_json(const Basis& basis) {
  if (!basis.verdict) return nullptr;
  return {{"verdict", name_of(*basis.verdict)},
          {"stopped_by", or_null(basis.stopped_by)},
          {"stuck_from_start", basis.stuck_from_start.has_value()}};
}

Json solving_json(const Variant& variant) {
  if (!variant.solving) return nullptr;
  const Solving& solving = *variant.solving;
  return {{"stopped_by", or_null(solving.stopped_by)},
          {"states", solving.stopped_by ? Json() : Json(solving.states)},
          {"edges", solving.stopped_by ? Json() : Json(solving.edges)},
          {"endless", or_null(variant.endless.exact)},
          {"endless_error", or_null(variant.endless.error)}};
}

Json with_variant(Json entry, const Variant& variant) {
  entry["seed"] = count(variant.seed);
  entry["max_moves"] = variant.max_moves;
  entry["assumptions"] = variant.assumptions;
  entry["check"] = basis_json(variant.basis);
  entry["stuck_is_lower_bound"] = variant.basis.lower_bound.has_value();
  entry["exact"] = solving_json(variant);
  for (const Result result : kResults)
    entry["results"][key_of(result)] = with_rate({}, variant.results[result]);
  entry["endings"] = list(variant.endings, [](const EndingRate& ending) {
    return with_rate({{"id", ending.id}, {"won", ending.won}}, ending.rate);
  });
  std::size_t number = 0;
  entry["findings"] = list(variant.findings, [&](const FindingRate& finding) {
    const Location& at = finding.location;
    return with_rate({{"number", ++number},
                      {"headline", finding.headline},
                      {"file", at.line == 0 ? Json() : Json(at.file)},
                      {"line", at.line == 0 ? Json() : Json(at.line)}},
                     finding.rate);
  });
  entry["moves"] = with_measure({}, variant.moves);
  entry["rounds"] = variant.rounds ? with_measure({}, *variant.rounds) : Json();
  entry["gauges"] = list(variant.gauges, [](const Measure& gauge) {
    return with_measure({{"id", gauge.id}, {"name", gauge.name}}, gauge);
  });
  const auto stay_json = [&](const Place& place) {
    return Json{{"id", place.id},
                {"name", place.name},
                {"reached", with_rate({}, place.reached)},
                {"moves", with_figure({}, "mean", place.moves)},
                {"rounds", variant.rounds ? with_figure({}, "mean", place.rounds) : Json()}};
  };
  entry["regions"] = list(variant.regions, stay_json);
  entry["rooms"] = list(variant.rooms, stay_json);
  return entry;
}

Json sweep_json(const Simulation& simulation) {
  if (!simulation.parameter || simulation.variants.empty()) return nullptr;
  const auto variant_json = [](const Variant& variant) {
    Json differences;
    for (const Difference& difference : variant.differences) {
      Json& entry = differences[difference.of] = with_figure({}, "change", difference.change);
      entry["unpaired_low"] = low_of(difference.unpaired);
      entry["unpaired_high"] = high_of(difference.unpaired);
    }
    return with_variant({{"value", variant.value}, {"differences", differences}}, variant);
  };
  return {{"parameter", *simulation.parameter},
          {"paired", simulation.is_paired},
          {"variants", list(simulation.variants, variant_json)}};
}

Json timings_json(const Timings& timings) {
  return {{"check_seconds", timings.check_seconds},
          {"run_seconds", timings.run_seconds},
          {"exact_seconds", timings.exact_seconds},
          {"moves", count(timings.moves)},
          {"moves_per_second",
           timings.run_seconds > 0 ? static_cast<double>(timings.moves) / timings.run_seconds : 0},
          {"threads", timings.threads},
          {"peak_bytes", timings.peak_bytes}};
}

}  // namespace

std::string to_json(const Simulation& simulation) {
  const auto setting_json = [](const Setting& setting) {
    return Json{{"parameter", setting.name}, {"value", setting.value}};
  };
  Json report{{"schema", kSchema},
              {"world", simulation.world},
              {"title", simulation.title},
              {"require", simulation.requirement.empty() ? Json() : Json(simulation.requirement)},
              {"win", simulation.win},
              {"lose", simulation.lose},
              {"after_file", or_null(simulation.after)},
              {"set", list(simulation.settings, setting_json)},
              {"runs", simulation.runs},
              {"runs_asked", simulation.runs_asked},
              {"stopped_by", or_null(simulation.stopped_by)}};
  if (!simulation.variants.empty()) report = with_variant(std::move(report), simulation.variants.front());
  report["sweep"] = sweep_json(simulation);
  report["diagnostics"] = list(simulation.diagnostics, diagnostic_json);
  report["profile"] = timings_json(simulation.timings);
  return bytes_of(report);
}

std::string to_json_line(const TraceRecord& record) {
  Json line{{"schema", kSchema}, {"type", record.result ? "end" : "move"}};
  if (record.value) line["value"] = *record.value;
  line["run"] = record.run;
  line[record.result ? "moves" : "move"] = record.moves;
  line[record.result ? "rounds" : "round"] = record.rounds;
  line["room"] = or_null(record.room);
  if (record.result) {
    line["result"] = key_of(*record.result);
    line["ending"] = or_null(record.ending);
    line["finding"] = or_null(record.finding);
  } else {
    line["action"] = record.action;
    line["outcome"] = or_null(record.outcome);
    Json& changes = line["changes"] = Json::object();
    for (const auto& [variable, value] : record.changes) changes[std::string(variable)] = value;
  }
  return line.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace clew::simulation
