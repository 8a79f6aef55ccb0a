#include <fmt/format.h>

#include <filesystem>

#include "reports/document/document.hpp"
#include "support/text.hpp"

namespace clew::document {
namespace {

/// How many cases have each outcome: "failure", "error", "skipped", or none.
using Tally = std::map<std::string_view, std::size_t>;

std::string attributes_of(Tally& tally) {
  const std::size_t tests = tally[""] + tally["failure"] + tally["error"] + tally["skipped"];
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, tally["failure"],
                     tally["error"], tally["skipped"]);
}

/// Jenkins takes what follows the last dot for the class, and the rest for its package. So the path's own
/// dots must go, or every world in a .js file would be the class "js".
std::string class_name_of(const std::string& world) {
  std::string name = "clew";
  for (std::string part : std::filesystem::path(world).lexically_normal().relative_path()) {
    std::ranges::replace(part, '.', '_');
    if (!part.empty()) name += '.' + part;
  }
  return name;
}

std::string suite_for(const Document& document, const std::string& class_name, Tally& total) {
  Tally own;
  std::string cases;
  const auto add_case = [&](std::string_view name, std::string_view outcome, std::string_view message,
                            std::string_view text) {
    ++own[outcome];
    ++total[outcome];
    const std::string inner = fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, xml_text(message),
                                          separated(mapped(split(text, '\n'), xml_text), "\n"));
    cases += fmt::format("    <testcase classname=\"{}\" file=\"{}\" name=\"{}\">{}</testcase>\n",
                         xml_text(class_name), xml_text(document.world), xml_text(name),
                         outcome.empty() ? "" : inner);
  };
  const char* fault = document.exit_code == 1 ? "failure" : "error";
  add_case("verdict", document.exit_code == 0 ? "" : fault, document.label + ": " + document.meaning,
           errors_text(document.first<Messages>(), false) + as_text(document, false));
  // A CI counts a skipped case as no trouble, but an undecided check keeps such a world from passing.
  const bool would_pass = document.verdict == Verdict::proved || document.verdict == Verdict::explored;
  for (const Check& check : document.first<Checks>()) {
    std::string_view outcome = would_pass ? "error" : "skipped";
    if (check.passed) outcome = *check.passed ? "" : "failure";
    // GitLab shows an element's text, and not its message.
    add_case(check.name, outcome, check.detail, outcome == "skipped" ? "" : printable(check.detail) + '\n');
  }
  return fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}  </testsuite>\n",
                     xml_text(document.world), attributes_of(own), document.seconds, cases);
}

}  // namespace

std::string as_junit(std::span<const Document> documents) {
  Tally total;
  std::string suites;
  std::map<std::string, std::size_t> uses;
  for (const Document& document : documents) {
    // GitLab ignores a case whose class and name it has seen.
    std::string name = class_name_of(document.world);
    if (const std::size_t use = ++uses[name]; use > 1) name += fmt::format(" ({})", use);
    suites += suite_for(document, name, total);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clew\" {}>\n{}</testsuites>\n",
      attributes_of(total), suites);
}

}  // namespace clew::document
