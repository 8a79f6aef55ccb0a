#include "tests/helpers/tales.hpp"

#include <stdexcept>

#include "reports/reports.hpp"
#include "worlds/formats.hpp"

namespace clew::testing {
namespace {

std::optional<World> read(const std::string& text, Diagnostics& diagnostics) {
  return read_world("tale.js", {.texts = {{"tale.js", text}}}, diagnostics);
}

}  // namespace

std::string tale(const std::string& body) {
  return "const WORLD = { start: 'a', win: { flag: 'won' }, " + body + "\n};\n";
}

World read_tale(const std::string& text) {
  Diagnostics diagnostics;
  auto world = read(text, diagnostics);
  if (!world) throw std::runtime_error(errors_text(diagnostics, false));
  return std::move(*world);
}

Diagnostics diagnostics_of(const std::string& text) {
  Diagnostics diagnostics;
  read(text, diagnostics);
  std::erase_if(diagnostics, [](const Diagnostic& d) { return d.code == "win-never-set"; });
  return diagnostics;
}

Report check_tale(const std::string& body, Request request) {
  request.world = "tale.js";
  request.texts = {{"tale.js", tale(body)}};
  Workers workers(1);
  Report report = check_world(request, workers);
  if (has_errors(report.diagnostics)) throw std::runtime_error(errors_text(report.diagnostics, false));
  return report;
}

}  // namespace clew::testing
