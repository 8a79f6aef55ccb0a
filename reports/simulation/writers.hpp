#pragma once

// A simulation's reports. Only the JSON's `profile` holds timings, so a seed always gives the same bytes.

#include <string>
#include <string_view>

#include "reports/document/document.hpp"

namespace clew::simulation {

/// All but the JSON need a variant.
[[nodiscard]] std::string to_text(const Simulation& simulation, bool colour);
/// The lines of that which say what is missing or uncertain.
[[nodiscard]] std::string cautions_text(const Simulation& simulation, bool colour);
[[nodiscard]] std::string to_json(const Simulation& simulation);
[[nodiscard]] std::string to_csv(const Simulation& simulation);
[[nodiscard]] std::string to_markdown(const Simulation& simulation);
[[nodiscard]] std::string to_html(const Simulation& simulation);
[[nodiscard]] std::string to_json_line(const TraceRecord& record);

/// For the writers of documents: the tiles, the tables, and a chapter for each value of a sweep.
void add_figures(const Simulation& simulation, document::Document& document);

/// How these files begin. They may quote a world, and must not be taken for one.
inline constexpr std::string_view kCsvOpening = "parameter,value,section,name,result,measure,";
inline constexpr std::string_view kMarkdownOpening = "# Simulation of ";
inline constexpr std::string_view kTraceOpening = R"({"schema":1,"type":)";

}  // namespace clew::simulation
