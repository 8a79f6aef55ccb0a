#include "reports/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "reports/markup.hpp"
#include "reports/terminal.hpp"
#include "reports/wording.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clew {

namespace {

constexpr std::size_t kMostDiagnostics = 100;
constexpr std::size_t kMostMovesShown = 40;

std::string place_html(const Location& at) {
  return at.line == 0 ? "" : fmt::format(R"( <span class="place">{}</span>)", xml_text(file_and_line(at)));
}

std::string source_html(const Location& at) {
  if (at.line == 0) return "";
  std::string before = at.before.substr(std::min(at.before.find_first_not_of(" \t"), at.before.size()));
  std::ranges::replace(before, '\t', ' ');
  return fmt::format(R"(<div class="source">{}<pre>{}<mark>{}</mark>{}</pre></div>)", place_html(at),
                     xml_text(before), xml_text(at.marked), xml_text(at.after));
}

template <class Range, class Convert>
std::string items(const Range& range, const Convert& convert) {
  std::string out;
  for (const auto& item : range) out += "<li>" + convert(item) + "</li>";
  return out;
}

std::string row(std::string_view term, const std::string& html, std::string_view style = "") {
  return fmt::format(R"(<dt>{}</dt><dd class="{}">{}</dd>)", term, style, html);
}

std::string remarks_html(const std::vector<Remark>& remarks) {
  return "<ul>" +
         items(remarks, [](const Remark& one) { return xml_text(one.text) + place_html(one.location); }) +
         "</ul>";
}

/// One world's part of the page. Every id in it starts with `id`.
class Article {
 public:
  Article(const Report& report, const Pictures& pictures, std::string id)
      : report_(report), pictures_(pictures), id_(std::move(id)) {
    const auto map = std::ranges::find(pictures.maps, "rooms", &Map::view);
    for (std::size_t i = 0; map != pictures.maps.end() && i < map->nodes.size(); ++i) {
      for (const std::string& room : map->nodes[i].rooms) boxes_.try_emplace(room, i);
    }
  }

  [[nodiscard]] std::string html() const {
    return fmt::format(R"(<article id="{}">{}{}{}{}{}{}{}</article>)", id_, summary(), endings(), findings(),
                       answers(), maps(), diagnostics(), profile_html(report_.profile));
  }

 private:
  [[nodiscard]] std::string summary() const {
    const Tone tone = tone_of(report_);
    std::string out =
        fmt::format(R"(<header><h1>{}</h1>{}<p class="verdict {}"><strong>{}</strong> {}</p>)",
                    xml_text(report_.title.empty() ? report_.world : report_.title),
                    report_.title.empty() ? "" : R"(<p class="place">)" + xml_text(report_.world) + "</p>",
                    tone == Tone::good   ? "good"
                    : tone == Tone::wary ? "wary"
                                         : "bad",
                    label_of(report_), xml_text(meaning_of(report_)));
    for (const std::string& note : notes_on(report_)) out += "<p>" + xml_text(note) + "</p>";
    out += R"(</header><ul class="checks">)" +
           items(report_.checks,
                 [](const Check& check) {
                   const auto [style, word] = !check.passed   ? std::pair("wary", "?")
                                              : *check.passed ? std::pair("good", "ok")
                                                              : std::pair("bad", "fail");
                   return fmt::format(R"(<b class="{}">{}</b><span>{}</span><span>{}</span>)", style, word,
                                      check.name, xml_text(check.detail));
                 }) +
           "</ul>";
    if (!report_.win_path || report_.win_path->empty() || report_.judges_each_ending()) return out;
    return out +
           fmt::format(R"(<details{}><summary>{}: {}</summary><ol class="win">{}</ol></details>)",
                       report_.findings.empty() && report_.win_path->size() <= kMostMovesShown ? " open" : "",
                       report_.win_is_shortest ? "The shortest win" : "A win",
                       counted(report_.win_path->size(), "move"), items(*report_.win_path, xml_text));
  }

  [[nodiscard]] std::string endings() const {
    if (!report_.endings) return "";
    std::string rows;
    for (const EndingRoute& route : *report_.endings)
      rows += row(xml_text(route.id), remarks_html(remarks_on(route, report_.judges_each_ending())));
    return "<section><h2>Endings</h2><dl>" + rows + "</dl></section>";
  }

  [[nodiscard]] std::string findings_html(const std::vector<Finding>& findings, bool are_ruins) const {
    std::string out;
    std::size_t number = 0;
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kFindingsOnAPage)))
      out += finding_html(finding, finding.fatal.empty() ? 0 : ++number, are_ruins);
    if (findings.size() > kFindingsOnAPage)
      out += fmt::format("<p>--json lists {}.</p>", counted(findings.size() - kFindingsOnAPage,
                                                            are_ruins ? "more ruin" : "more finding"));
    return out;
  }

  [[nodiscard]] std::string findings() const {
    std::string out = findings_html(report_.findings, false);
    if (report_.ruins) out += findings_html(*report_.ruins, true);
    if (const std::vector<std::string> parts = scope_of(report_); !parts.empty())
      out += fmt::format("<section><h2>What is proved, and what is open</h2><ul>{}</ul></section>",
                         items(parts, xml_text));
    if (report_.patch) {
      std::string lines;
      for (std::string_view rest = *report_.patch; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        lines += fmt::format("<span class=\"{}\">{}</span>\n",
                             line.starts_with('+')   ? "good"
                             : line.starts_with('-') ? "bad"
                                                     : "",
                             xml_text(line));
      }
      out += "<details><summary>The fixes, as <code>--fix</code> prints them</summary><pre>" + lines +
             "</pre></details>";
    }
    return out;
  }

  [[nodiscard]] std::string finding_html(const Finding& finding, std::size_t number, bool is_ruin) const {
    std::string rows = row("Cause", xml_text(finding.cause));
    if (finding.lost && !finding.lost->empty()) rows += row("Lost", xml_text(names_of(*finding.lost)));
    if (!finding.why.empty()) rows += row("Why", remarks_html(finding.why));
    if (finding.safe_move) rows += row("Safe instead", "<code>" + xml_text(*finding.safe_move) + "</code>");
    if (finding.fatal.size() > 1) {
      const auto other = [](const Finding::Fatal& move) {
        return "<code>" + xml_text(move.action) + "</code>" + place_html(move.location);
      };
      rows += row("Also fatal", "<ul>" + items(std::span(finding.fatal).subspan(1), other) + "</ul>");
    }
    if (finding.fix) rows += row("Fix", xml_text(*finding.fix), "fix");
    if (finding.advice) rows += row("Try", xml_text(*finding.advice));
    if (finding.no_fix) rows += row("No fix", xml_text(*finding.no_fix));
    if (finding.fatal.empty())
      return fmt::format(R"(<section class="finding"><h2>Why it cannot be won</h2><dl>{}</dl></section>)",
                         rows);
    return fmt::format(R"(<section class="finding"><h2>{} {}: {}</h2>{}<dl>{}</dl>{}</section>)",
                       is_ruin ? "Ruin" : "Finding", number,
                       xml_text(is_ruin ? headline_of(finding, kRuinHarm) : headline_of(finding)),
                       source_html(finding.fatal.front().location), rows, stepper(finding));
  }

  /// The id of the box that holds `room` in the map of rooms.
  [[nodiscard]] std::string box_of(const std::string& room) const {
    const auto box = boxes_.find(room);
    return box != boxes_.end() ? fmt::format("{}-rooms-map-n{}", id_, box->second) : "";
  }

  [[nodiscard]] std::string stepper(const Finding& finding) const {
    if (finding.steps.empty()) return "<p>--json gives its trace.</p>";
    std::string steps;
    for (std::size_t i = 0; i < finding.steps.size(); ++i) {
      const Finding::Step& step = finding.steps[i];
      steps +=
          fmt::format(R"(<li data-box="{}"><code>{}</code>{}<div class="about"><ul>{}</ul>{}</div></li>)",
                      box_of(step.room), xml_text(finding.trace[i]),
                      i + 1 == finding.steps.size() ? R"( <b class="bad">fatal</b>)" : "",
                      items(step.changes, xml_text), source_html(step.location));
    }
    return fmt::format(
        R"(<div class="stepper" data-rooms="{}-rooms"><div class="moves"><div class="bar">)"
        R"(<button data-step="-1">Back</button><button data-step="1">Next</button>)"
        R"(<input type="range" min="1" max="{}" value="1" aria-label="Move of the trace"><output></output></div>)"
        R"(<ol>{}</ol><div class="now" aria-live="polite"></div></div></div>)",
        id_, finding.steps.size(), steps);
  }

  [[nodiscard]] std::string answers() const {
    std::string out;
    if (report_.needs) {
      out += "<section><h2>Every win needs</h2><dl>" +
             row("Things", xml_text(listed(report_.needs->things))) +
             row("Rooms", xml_text(listed(report_.needs->rooms))) + "</dl></section>";
    }
    if (!report_.no_return) return out;
    const auto move_html = [](const NoReturn& move) {
      return fmt::format("<code>{}</code> can cut off {}{}", xml_text(move.action),
                         xml_text(listed(move.rooms_lost)), place_html(move.location));
    };
    return out + "<section><h2>Points of no return</h2>" +
           (report_.no_return->empty() ? "<p>None.</p>"
                                       : "<ul>" + items(*report_.no_return, move_html) + "</ul>") +
           "</section>";
  }

  [[nodiscard]] std::string maps() const {
    const std::string note = pictures_.note.empty() ? "" : "<p>" + xml_text(pictures_.note) + "</p>";
    if (pictures_.svgs.empty()) return note.empty() ? "" : "<section><h2>Maps</h2>" + note + "</section>";
    std::string tabs;
    std::string panels;
    for (std::size_t i = 0; i < pictures_.svgs.size(); ++i) {
      const std::string& view = pictures_.maps[i].view;
      tabs += fmt::format(R"(<button role="tab" aria-controls="{0}-{1}">{1}</button>)", id_, view);
      panels += fmt::format(R"(<div role="tabpanel" id="{0}-{1}" aria-label="The {1} map">{2}</div>)", id_,
                            view, pictures_.svgs[i]);
    }
    return fmt::format(R"(<section class="maps"><h2>Maps</h2>{}<div role="tablist">{}</div>{}</section>)",
                       note, tabs, panels);
  }

  [[nodiscard]] std::string diagnostics() const {
    std::string out;
    std::size_t count = 0;
    for (const Diagnostic& one : report_.diagnostics) {
      if (one.follows || ++count > kMostDiagnostics) continue;
      const bool is_error = one.severity == Severity::error;
      const std::string pointer = one.pointer.value_or("");
      out += fmt::format(R"(<li><b class="{}">{}</b> {}{}{}{}</li>)", is_error ? "bad" : "wary",
                         is_error ? "error" : "warning", xml_text(one.message),
                         one.hint.empty() ? "" : "; " + xml_text(one.hint),
                         pointer.empty() ? "" : fmt::format(" <code>{}</code>", xml_text(pointer)),
                         source_html(one.location));
    }
    if (count > kMostDiagnostics)
      out += fmt::format("<li>--json lists {} more.</li>", with_commas(count - kMostDiagnostics));
    return out.empty() ? ""
                       : fmt::format(R"(<section><h2>{}</h2><ul class="diagnostics">{}</ul></section>)",
                                     has_errors(report_.diagnostics) ? "Errors" : "Warnings", out);
  }

  const Report& report_;
  const Pictures& pictures_;
  std::string id_;
  std::unordered_map<std::string_view, std::size_t> boxes_;
};

}  // namespace

std::string as_html(std::span<const Report> reports, std::span<const Pictures> pictures) {
  std::string links;
  std::string articles;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    links += fmt::format(R"(<li><a href="#w{}">{}</a>: {}</li>)", i, xml_text(reports[i].world),
                         label_of(reports[i]));
    articles += Article(reports[i], pictures[i], fmt::format("w{}", i)).html() + '\n';
  }
  const std::string title = reports.size() == 1
                                ? fmt::format("{}: {}", reports[0].world, label_of(reports[0]))
                                : counted(reports.size(), "world");
  return whole_page(title, (reports.size() > 1 ? "<nav><ul>" + links + "</ul></nav>\n" : "") + articles, "",
                    embedded("reports/document/page/report.js"));
}

std::string whole_page(std::string_view title, std::string_view body, std::string_view more_style,
                       std::string_view script) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
      "script-src 'unsafe-inline'; img-src data:\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n<title>{} - "
      "clew</title>\n<style>{}{}</style>\n</head>\n<body>\n<main>\n{}</main>\n{}</body>\n</html>\n",
      xml_text(title), embedded("reports/document/page/report.css"), more_style, body,
      script.empty() ? "" : fmt::format("<script>{}</script>\n", script));
}

}  // namespace clew
