#include "reports/document/document.hpp"

#include <gmock/gmock.h>

#include "reports/reports.hpp"
#include "reports/wording.hpp"

namespace clew {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

Location at_line(std::uint32_t line) { return {.file = "tale.js", .line = line, .column = 1}; }

Finding trap(const std::string& action, std::uint32_t line) {
  return {.fatal = {{.action = action, .rooms = {"hall"}, .location = at_line(line)}},
          .trace = {"wake", action},
          .steps = {{at_line(1), {"awake"}}, {at_line(line), {"done for"}}},
          .cause = "cause-of-" + action,
          .why = {{"reason-for-" + action, at_line(line + 1)}},
          .fix = "fix-for-" + action};
}

/// Every name in it ends with `tail`.
Report faulty_report(const std::string& tail = "") {
  Report report{.world = "tale.js" + tail, .title = "Tale" + tail, .verdict = Verdict::softlock};
  report.checks = {{"failing" + tail, false, "failing-detail" + tail},
                   {"open" + tail, {}, "open-detail" + tail}};
  report.findings = {trap("jump" + tail, 10), trap("eat" + tail, 20)};
  report.ruins = {trap("burn" + tail, 30)};
  report.diagnostics = {{Severity::warning, "dead-exit", "a-warning" + tail, at_line(40), "a-hint" + tail},
                        {Severity::error, "syntax", "an-error" + tail, at_line(50)}};
  return report;
}

std::map<std::string, std::string> outputs_of(const Report& report) {
  const std::vector documents{document_of(report)};
  return {{"text", errors_text(report.diagnostics, false) + as_text(documents[0], false)},
          {"html", document::as_html(documents)},
          {"sarif", document::as_sarif(documents, "1")},
          {"junit", document::as_junit(documents)}};
}

TEST(Document, EachWriterShowsEveryFindingCheckAndDiagnostic) {
  for (const auto& [writer, output] : outputs_of(faulty_report())) {
    SCOPED_TRACE(writer);
    for (const std::string action : {"jump", "eat", "burn"}) {
      const char* harm = action == "burn" ? "ruin the game" : "strand the player";
      EXPECT_THAT(output, HasSubstr("'" + action + "' in 'hall' can " + harm + ", 2 moves from the start"));
      for (const char* part : {"cause-of-", "reason-for-", "fix-for-"})
        EXPECT_THAT(output, HasSubstr(part + action));
    }
    for (const char* part : {"wake", "failing-detail", "open-detail", "a-warning", "a-hint", "an-error"})
      EXPECT_THAT(output, HasSubstr(part));
  }
}

TEST(Document, HostileTextStaysTextInEachWriter) {
  const Report report = faulty_report("<u>\"&[a](1)\x1b[2J");
  auto outputs = outputs_of(report);
  for (const auto& [writer, output] : outputs) EXPECT_THAT(output, Not(HasSubstr("\x1b"))) << writer;
  EXPECT_THAT(outputs["text"], HasSubstr("fix-for-jump<u>\"&[a](1)\\x1b[2J"));
  for (const char* writer : {"html", "junit"})
    EXPECT_THAT(outputs[writer], AllOf(HasSubstr("jump&lt;u&gt;&quot;&amp;[a](1)"), Not(HasSubstr("<u>"))))
        << writer;
  EXPECT_THAT(outputs["sarif"], AllOf(HasSubstr(R"(jump<u>\"&\\[a\\](1))"), Not(HasSubstr("[a](1)"))));
}

TEST(Document, HostileTextStaysTextInEachPartOfATable) {
  const std::string text = "<u>|\x1b";
  const document::Table table{.title = text,
                              .headings = {text},
                              .rows = {{.label = text, .cells = {text}, .remark = text}},
                              .notes = {text},
                              .legend = {{document::Ink::won, text}}};
  const std::vector<document::Document> one{{.world = text, .meaning = text, .blocks = {{table}}}};
  EXPECT_THAT(as_text(one[0], false), AllOf(HasSubstr("<u>|\\x1b"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(document::as_html(one), AllOf(HasSubstr("<td>&lt;u&gt;|\\x1b</td>"), Not(HasSubstr("<u>"))));
  EXPECT_THAT(as_markdown(one[0], "# "), AllOf(HasSubstr(R"(| \<u\>\|\\x1b |)"), Not(HasSubstr("<u>"))));
}

TEST(Document, APageKeepsWhatATerminalLeavesOut) {
  Report report = faulty_report();
  for (int i = 1; i <= 9; ++i) report.findings[0].fatal.push_back({.action = "other-" + std::to_string(i)});
  report.no_return = {{"sail", {}, at_line(3), {"a", "b", "c", "d", "e", "f", "g", "h", "last-room"}}};
  auto outputs = outputs_of(report);
  EXPECT_THAT(outputs["text"],
              AllOf(HasSubstr("other-8"), HasSubstr("and more (see --json)"), HasSubstr("and 2 more")));
  for (const char* part : {"other-9", "last-room"}) {
    EXPECT_THAT(outputs["text"], Not(HasSubstr(part)));
    EXPECT_THAT(outputs["html"], HasSubstr(part));
  }
}

}  // namespace
}  // namespace clew
