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

class Sheet {
 public:
  Sheet(const Variant& variant, std::string opening) : variant_(variant), opening_(std::move(opening)) {}

  std::string records() && {
    add({"runs", "", "", "played", {}, variant_.moves.all.runs});
    for (const Result result : kResults) {
      const bool is_bound = result == Result::stuck && variant_.basis.lower_bound;
      add_rate("result", key_of(result), key_of(result), variant_.results[result],
               is_bound ? "least_rate" : "rate");
    }
    if (variant_.endless.exact) add({"result", "endless", "", "rate", variant_.endless});
    for (const EndingRate& ending : variant_.endings)
      add_rate("ending", ending.id, key_of(ending.won ? Result::won : Result::lost), ending.rate);
    for (std::size_t i = 0; i < variant_.findings.size(); ++i)
      add_rate("finding", std::to_string(i + 1), key_of(Result::stuck), variant_.findings[i].rate);
    add_measure("length", variant_.moves);
    if (variant_.rounds) add_measure("length", *variant_.rounds);
    for (const Measure& gauge : variant_.gauges) add_measure("gauge", gauge);
    for (const Place& region : variant_.regions) add_place("region", region);
    for (const Place& room : variant_.rooms) add_place("room", room);
    for (const Difference& difference : variant_.differences) {
      add({"difference", difference.of, "", "change", difference.change});
      add({"difference", difference.of, "", "unpaired", {difference.change.sampled, difference.unpaired}});
    }
    return std::move(records_);
  }

 private:
  void add(const Entry& entry) {
    const Figure& figure = entry.figure;
    records_ +=
        fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\r\n", opening_, entry.section, csv_text(entry.name),
                    entry.result, entry.measure, csv_number(entry.from), csv_number(entry.to),
                    csv_number(entry.runs), csv_number(figure.sampled),
                    figure.interval ? fmt::format("{},{}", figure.interval->low, figure.interval->high) : ",",
                    csv_number(figure.exact), csv_number(figure.error));
  }

  void add_rate(std::string_view section, const std::string& name, std::string_view result, const Rate& rate,
                std::string_view measure = "rate") {
    add({section, name, result, measure, rate.share, rate.runs});
  }

  void add_measure(std::string_view section, const Measure& measure) {
    const auto add_spread = [&](std::string_view result, const Spread& spread) {
      if (spread.runs > 0 || spread.mean.exact)
        add({section, measure.id, result, "mean", spread.mean, spread.runs});
      if (spread.deviation) add({section, measure.id, result, "deviation", {spread.deviation}, spread.runs});
      for (std::size_t i = 0; spread.runs > 0 && i < kQuantiles.size(); ++i) {
        const Figure quantile{static_cast<double>(spread.quantiles[i])};
        add({section, measure.id, result, kQuantiles[i].key, quantile, spread.runs});
      }
    };
    add_spread("all", measure.all);
    for (const Result result : kResults) {
      add_spread(key_of(result), measure.by_result[result]);
      if (measure.by_result[result].runs == 0) continue;
      for (const Bin& bin : measure.histogram)
        add({section, measure.id, key_of(result), "bin", {}, bin.runs[result], bin.from, bin.to});
    }
  }

  void add_place(std::string_view section, const Place& place) {
    add_rate(section, place.id, "all", place.reached, "reached");
    add({section, place.id, "all", "moves", place.moves});
    if (variant_.rounds) add({section, place.id, "all", "rounds", place.rounds});
  }

  const Variant& variant_;
  std::string opening_;
  std::string records_;
};

}  // namespace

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

std::string to_csv(const Simulation& simulation) {
  std::string out = fmt::format("{}from,to,runs,estimate,low,high,exact,error\r\n", kCsvOpening);
  for (const Variant& variant : simulation.variants) {
    const std::string parameter = csv_text(simulation.parameter.value_or(""));
    out += Sheet(variant, parameter + ',' + csv_text(simulation.parameter ? variant.value : "")).records();
  }
  return out;
}

}  // namespace clew::simulation
