// Any bytes must be refused with a place, or give a world on which the engines and the interpreter agree.
// CLEW_FUZZ_FORMAT names the reader. A vault is its files one after another, each after a line of the form
// "==> PATH <==".

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

#include "checker/checker.hpp"
#include "reports/reports.hpp"
#include "support/text.hpp"

namespace {

clew::Texts vault_in(const std::string& bytes) {
  clew::Texts texts{{"fuzz/game.md", ""}, {"fuzz/parser.md", ""}};
  std::string* text = &texts.begin()->second;
  for (const std::string& line : clew::split(bytes, '\n')) {
    const bool is_heading = line.size() > 8 && line.starts_with("==> ") && line.ends_with(" <==");
    if (is_heading) text = &texts["fuzz/" + line.substr(4, line.size() - 8)];
    if (!is_heading) text->append(line).push_back('\n');
  }
  return texts;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  static const char* const kFormat = std::getenv("CLEW_FUZZ_FORMAT");
  const std::string bytes(data, data + size);
  clew::Workers workers(1);
  clew::Request request{
      .world = "fuzz", .format = kFormat != nullptr ? kFormat : "lantern", .limits = {.seconds = 0.05}};
  request.texts = request.format == "halfstreet" ? vault_in(bytes) : clew::Texts{{"fuzz", bytes}};
  // So small a world would seldom give the other engines a turn.
  constexpr std::array kEngines{clew::EngineChoice::automatic, clew::EngineChoice::symbolic_only,
                                clew::EngineChoice::witness_only};
  request.engine = kEngines[size % kEngines.size()];
  const clew::Report report = clew::check_world(request, workers);
  const std::span reports(&report, 1);
  const std::string shown = clew::errors_text(report.diagnostics, false) + clew::report_text(report, false) +
                            clew::check_json(reports) + clew::as_sarif(reports, "0") +
                            clew::as_junit(reports);

  if (clew::has_errors(report.diagnostics) != (report.verdict == clew::Verdict::invalid)) std::abort();
  if (shown.find('\x1b') != std::string::npos) std::abort();
  for (const clew::Diagnostic& diagnostic : report.diagnostics) {
    // The witness engine refuses a world with no win, which is no fault of one line.
    if (request.engine == clew::EngineChoice::witness_only && diagnostic.code == "bad-option") continue;
    if (diagnostic.location.line == 0 || diagnostic.location.column == 0) std::abort();
  }
  return 0;
}
