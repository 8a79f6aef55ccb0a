#include "reports/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "reports/markup.hpp"
#include "reports/text.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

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

/// Jenkins takes what follows the last dot for the class, and the rest for its package. So the path's own
/// dots must go, or every tale would be the class "js".
std::string class_name_of(const std::string& world) {
  std::string name = "clew";
  for (std::string part : std::filesystem::path(world).lexically_normal().relative_path()) {
    std::ranges::replace(part, '.', '_');
    if (!part.empty()) name += '.' + part;
  }
  return name;
}

std::string suite_for(const Report& report, const std::string& class_name, Tally& total) {
  Tally own;
  std::string cases;
  const auto add = [&](std::string_view name, std::size_t Tally::*outcome, const std::string& inner) {
    for (Tally* tally : {&own, &total}) {
      ++tally->tests;
      if (outcome != nullptr) ++(tally->*outcome);
    }
    cases += fmt::format("    <testcase classname=\"{}\" file=\"{}\" name=\"{}\">{}</testcase>\n",
                         xml_text(class_name), xml_text(report.world), xml_text(name), inner);
  };
  const auto trouble = [&](const char* element, const std::string& message, const std::string& text) {
    return fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, xml_text(message), xml_lines(text));
  };
  const std::string verdict = fmt::format("{}: {}", label_of(report), meaning_of(report));
  const std::string text = errors_text(report.diagnostics, false) + report_text(report, false);
  switch (exit_code(report)) {
    case 0: add("verdict", nullptr, ""); break;
    case 1: add("verdict", &Tally::failures, trouble("failure", verdict, text)); break;
    default: add("verdict", &Tally::errors, trouble("error", verdict, text));
  }
  for (const Check& check : report.checks) {
    // GitLab shows an element's text, and not its message.
    const std::string detail = printable(check.detail) + '\n';
    if (check.passed == true) {
      add(check.name, nullptr, "");
    } else if (check.passed == false) {
      add(check.name, &Tally::failures, trouble("failure", check.detail, detail));
    } else if (blocking_check(report) != nullptr) {
      // A CI counts a skipped case as no trouble, but this one keeps the world from passing.
      add(check.name, &Tally::errors, trouble("error", check.detail, detail));
    } else {
      add(check.name, &Tally::skipped, trouble("skipped", check.detail, ""));
    }
  }
  return fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}  </testsuite>\n",
                     xml_text(report.world), own.attributes(), report.profile.seconds, cases);
}

}  // namespace

std::string as_junit(std::span<const Report> reports) {
  Tally total;
  std::string suites;
  std::map<std::string, std::size_t> uses;
  for (const Report& report : reports) {
    // GitLab ignores a case whose class and name it has seen.
    std::string name = class_name_of(report.world);
    if (const std::size_t use = ++uses[name]; use > 1) name += fmt::format(" ({})", use);
    suites += suite_for(report, name, total);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clew\" {}>\n{}</testsuites>\n",
      total.attributes(), suites);
}

}  // namespace clew
