#include "reports/junit.hpp"

#include <fmt/format.h>

#include "reports/markup.hpp"
#include "reports/text.hpp"

namespace clew {
namespace {

struct Tally {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;

  [[nodiscard]] std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures, errors,
                       skipped);
  }
};

std::string xml_lines(std::string_view text) {
  std::string out;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    out += xml_text(text.substr(0, end)) + '\n';
  return out;
}

std::string suite_for(const Report& report, Tally& total) {
  Tally own;
  std::string cases;
  const auto add = [&](std::string_view name, std::size_t Tally::*outcome, const std::string& inner) {
    for (Tally* tally : {&own, &total}) {
      ++tally->tests;
      if (outcome != nullptr) ++(tally->*outcome);
    }
    cases += fmt::format("    <testcase classname=\"{0}\" file=\"{0}\" name=\"{1}\">{2}</testcase>\n",
                         xml_text(report.world), name, inner);
  };
  const auto trouble = [&](const char* element, const std::string& message, const std::string& text) {
    return fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, xml_text(message), xml_lines(text));
  };
  const std::string verdict = fmt::format("{}: {}", name_of(report.verdict), meaning_of(report));
  const std::string text = errors_text(report.diagnostics, false) + report_text(report, false);
  switch (exit_code(report)) {
    case 0: add("verdict", nullptr, ""); break;
    case 1: add("verdict", &Tally::failures, trouble("failure", verdict, text)); break;
    default: add("verdict", &Tally::errors, trouble("error", verdict, text));
  }
  for (const Check& check : report.checks) {
    if (!check.passed) {
      add(check.name, &Tally::skipped, trouble("skipped", check.detail, ""));
    } else {
      add(check.name, *check.passed ? nullptr : &Tally::failures,
          *check.passed ? "" : trouble("failure", check.detail, ""));
    }
  }
  return fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}  </testsuite>\n",
                     xml_text(report.world), own.attributes(), report.profile.seconds, cases);
}

}  // namespace

std::string as_junit(std::span<const Report> reports) {
  Tally total;
  std::string suites;
  for (const Report& report : reports) suites += suite_for(report, total);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clew\" {}>\n{}</testsuites>\n",
      total.attributes(), suites);
}

}  // namespace clew
