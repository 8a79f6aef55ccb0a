#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

bool looks_like_formula(std::string_view valid_text) {
  // = + - @, also in their small and full-width forms, and the minus sign.
  constexpr std::u32string_view kOpeners = U"=+-@\uFF1D\uFF0B\uFF0D\uFF20\uFE66\uFE62\uFE63\uFE6B\u2212";
  // What a spreadsheet may pass over at the start of a cell, with the spaces from U+2000.
  constexpr std::u32string_view kSkipped = U" \"\u00A0\u1680\u202F\u205F\u2060\u3000\uFEFF";
  for (const auto* at = valid_text.begin(); at != valid_text.end();) {
    const char32_t code = utf8::unchecked::next(at);
    if ((code < 0x2000 || code > 0x200F) && std::ranges::count(kSkipped, code) == 0)
      return std::ranges::count(kOpeners, code) > 0;
  }
  return false;
}

bool is_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() &&
         text.find_first_not_of("0123456789.-+eE") == std::string_view::npos;
}

/// `text` as one field that no spreadsheet will take for a formula. A number stays one.
std::string csv_text(std::string_view text) {
  if (is_number(text)) return std::string(text);
  // This leaves no tab and no line break.
  const std::string line = printable(text);
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    // Where the list separator is a semicolon, a spreadsheet starts a cell after each, whatever the quotes.
    if ((i == 0 || line[i - 1] == ';') && looks_like_formula(std::string_view(line).substr(i))) out += '\'';
    out.append(line[i] == '"' ? 2 : 1, line[i]);
  }
  return out.find_first_of("\",") == std::string::npos ? out : fmt::format("\"{}\"", out);
}

template <class Number>
std::string csv_number(const std::optional<Number>& number) {
  return number ? fmt::format("{}", *number) : "";
}

/// One figure, and so one record.
struct Entry {
  std::string_view section;
  std::string name;
  std::string_view result;
  std::string_view measure;
  Figure figure;
  std::optional<std::uint64_t> runs;
  std::optional<std::int64_t> from;
  std::optional<std::int64_t> to;
};

void add_measure(std::vector<Entry>& entries, std::string_view section, const Measure& measure) {
  const auto add_spread = [&](std::string_view result, const Spread& spread) {
    const auto add = [&](std::string_view name, const Figure& figure) {
      entries.push_back({section, measure.id, result, name, figure, spread.runs});
    };
    if (spread.runs > 0 || spread.mean.exact) add("mean", spread.mean);
    if (spread.deviation) add("deviation", {spread.deviation});
    for (std::size_t i = 0; spread.runs > 0 && i < kQuantiles.size(); ++i)
      add(kQuantiles[i].key, {static_cast<double>(spread.quantiles[i])});
  };
  add_spread("all", measure.all);
  for (const Result result : kResults) {
    add_spread(key_of(result), measure.by_result[result]);
    if (measure.by_result[result].runs == 0) continue;
    for (const Bin& bin : measure.histogram)
      entries.push_back({section, measure.id, key_of(result), "bin", {}, bin.runs[result], bin.from, bin.to});
  }
}

std::vector<Entry> entries_of(const Variant& variant) {
  std::vector<Entry> entries{{"runs", "", "", "played", {}, variant.moves.all.runs}};
  const auto add_rate = [&](std::string_view section, const std::string& name, Result result,
                            const Rate& rate) {
    entries.push_back({section, name, key_of(result), "rate", rate.share, rate.runs});
  };
  const auto add_place = [&](std::string_view section, const Place& place) {
    entries.push_back({section, place.id, "all", "reached", place.reached.share, place.reached.runs});
    entries.push_back({section, place.id, "all", "moves", place.moves});
    if (variant.rounds) entries.push_back({section, place.id, "all", "rounds", place.rounds});
  };
  for (const Result result : kResults) {
    add_rate("result", key_of(result), result, variant.results[result]);
    if (result == Result::stuck && variant.basis.lower_bound) entries.back().measure = "least_rate";
  }
  if (variant.endless.exact) entries.push_back({"result", "endless", "", "rate", variant.endless});
  for (const auto& [id, won, rate] : variant.endings)
    add_rate("ending", id, won ? Result::won : Result::lost, rate);
  for (std::size_t i = 0; i < variant.findings.size(); ++i)
    add_rate("finding", std::to_string(i + 1), Result::stuck, variant.findings[i].rate);
  add_measure(entries, "length", variant.moves);
  if (variant.rounds) add_measure(entries, "length", *variant.rounds);
  for (const Measure& gauge : variant.gauges) add_measure(entries, "gauge", gauge);
  for (const Place& region : variant.regions) add_place("region", region);
  for (const Place& room : variant.rooms) add_place("room", room);
  for (const auto& [of, change, unpaired] : variant.differences) {
    entries.push_back({"difference", of, "", "change", change});
    entries.push_back({"difference", of, "", "unpaired", {change.sampled, unpaired}});
  }
  return entries;
}

}  // namespace

std::string to_csv(const Simulation& simulation) {
  std::string out = fmt::format("{}from,to,runs,estimate,low,high,exact,error\r\n", kCsvOpening);
  const std::string parameter = csv_text(simulation.parameter.value_or(""));
  for (const Variant& variant : simulation.variants) {
    const std::string value = csv_text(simulation.parameter ? variant.value : "");
    for (const auto& [section, name, result, measure, figure, runs, from, to] : entries_of(variant)) {
      const auto& interval = figure.interval;
      out += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", parameter, value, section,
                         csv_text(name), result, measure, csv_number(from), csv_number(to), csv_number(runs),
                         csv_number(figure.sampled),
                         interval ? fmt::format("{},{}", interval->low, interval->high) : ",",
                         csv_number(figure.exact), csv_number(figure.error));
    }
  }
  return out;
}

}  // namespace clew::simulation
