// Any bytes must be refused with a place, or give a model on which the engine and the interpreter agree.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "checker/checker.hpp"
#include "reports/text.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clew::Workers workers(1);
  const clew::Request request{.world = "fuzz.js",
                              .texts = {{"fuzz.js", std::string(data, data + size)}},
                              .limits = {.seconds = 0.05}};
  const clew::Report report = clew::check_world(request, workers);
  const std::string shown = clew::errors_text(report.diagnostics, false) + clew::report_text(report, false);

  if (clew::has_errors(report.diagnostics) != (report.verdict == clew::Verdict::invalid)) std::abort();
  if (shown.find('\x1b') != std::string::npos) std::abort();
  for (const clew::Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.location.line == 0 || diagnostic.location.column == 0) std::abort();
  }
  return 0;
}
