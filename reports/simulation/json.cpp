#include "reports/json_values.hpp"
#include "reports/simulation/writers.hpp"

namespace clew::simulation {
namespace {

Json low_of(const std::optional<Range>& range) { return range ? Json(range->low) : Json(); }
Json high_of(const std::optional<Range>& range) { return range ? Json(range->high) : Json(); }

/// `entry` and then the figure, whose sampled value is called `key`.
Json with_figure(Json entry, const char* key, const Figure& figure) {
  entry[key] = figure.sampled;
  entry["low"] = low_of(figure.interval);
  entry["high"] = high_of(figure.interval);
  entry["exact"] = figure.exact;
  entry["error"] = figure.error;
  return entry;
}

Json with_rate(Json entry, const Rate& rate) {
  entry["runs"] = rate.runs;
  return with_figure(std::move(entry), "rate", rate.share);
}

Json with_spread(Json entry, const Spread& spread) {
  entry["runs"] = spread.runs;
  entry = with_figure(std::move(entry), "mean", spread.mean);
  entry["deviation"] = spread.deviation;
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

Json with_variant(Json entry, const Variant& variant) {
  entry["seed"] = Count(variant.seed);
  entry["max_moves"] = variant.max_moves;
  entry["assumptions"] = variant.assumptions;
  Json& check = entry["check"];
  if (const Basis& basis = variant.basis; basis.verdict) {
    check = {{"verdict", name_of(*basis.verdict)},
             {"stopped_by", basis.stopped_by},
             {"stuck_from_start", basis.stuck_from_start.has_value()}};
  }
  entry["stuck_is_lower_bound"] = variant.basis.lower_bound.has_value();
  Json& exact = entry["exact"];
  if (const auto& solving = variant.solving) {
    exact = {{"stopped_by", solving->stopped_by},
             {"states", solving->stopped_by ? Json() : Json(solving->states)},
             {"edges", solving->stopped_by ? Json() : Json(solving->edges)},
             {"endless", variant.endless.exact},
             {"endless_error", variant.endless.error}};
  }
  for (const Result result : kResults)
    entry["results"][key_of(result)] = with_rate({}, variant.results[result]);
  entry["endings"] = list(variant.endings, [](const EndingRate& ending) {
    return with_rate({{"id", ending.id}, {"won", ending.won}}, ending.rate);
  });
  std::size_t number = 0;
  entry["findings"] = list(variant.findings, [&](const FindingRate& finding) {
    return with_rate(placed({{"number", ++number}, {"headline", finding.headline}}, finding.location),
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

}  // namespace

std::string to_json(const Simulation& simulation) {
  const auto setting_json = [](const Setting& setting) {
    return Json{{"parameter", setting.name}, {"value", setting.value}};
  };
  Json report{{"schema", kSchema},
              {"world", simulation.world},
              {"title", simulation.title},
              {"require", unless_empty(simulation.requirement)},
              {"win", simulation.win},
              {"lose", simulation.lose},
              {"after_file", simulation.after},
              {"set", list(simulation.settings, setting_json)},
              {"runs", simulation.runs},
              {"runs_asked", simulation.runs_asked},
              {"stopped_by", simulation.stopped_by}};
  if (!simulation.variants.empty()) report = with_variant(std::move(report), simulation.variants.front());
  report["sweep"] = sweep_json(simulation);
  report["diagnostics"] = simulation.diagnostics;
  const Timings& timings = simulation.timings;
  report["profile"] = {
      {"check_seconds", timings.check_seconds},
      {"run_seconds", timings.run_seconds},
      {"exact_seconds", timings.exact_seconds},
      {"moves", Count(timings.moves)},
      {"moves_per_second",
       timings.run_seconds > 0 ? static_cast<double>(timings.moves) / timings.run_seconds : 0},
      {"threads", timings.threads},
      {"peak_bytes", timings.peak_bytes}};
  return bytes_of(report);
}

std::string to_json_line(const TraceRecord& record) {
  Json line{{"schema", kSchema}, {"type", record.result ? "end" : "move"}};
  if (record.value) line["value"] = *record.value;
  line["run"] = record.run;
  line[record.result ? "moves" : "move"] = record.moves;
  line[record.result ? "rounds" : "round"] = record.rounds;
  line["room"] = record.room;
  if (record.result) {
    line["result"] = key_of(*record.result);
    line["ending"] = record.ending;
    line["finding"] = record.finding;
  } else {
    line["action"] = record.action;
    line["outcome"] = record.outcome;
    Json& changes = line["changes"] = Json::object();
    for (const auto& [variable, value] : record.changes) changes[std::string(variable)] = value;
  }
  return bytes_of(line, -1);
}

}  // namespace clew::simulation
