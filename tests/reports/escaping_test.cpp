#include <gmock/gmock.h>

#include "reports/graphviz.hpp"
#include "reports/maps/map.hpp"
#include "reports/reports.hpp"
#include "reports/terminal.hpp"

namespace clew {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Terminal, AWorldCannotSteerIt) {
  EXPECT_EQ(Terminal(false).add("a\x1b[2Jb\r\n\xC2\x9B\xFF é").text(), "a\\x1b[2Jb\\x0d\\n\\u009b\\xff é");
}

TEST(Terminal, TheMarkStaysBelowItsPlaceAfterTabsAndWideCharacters) {
  const Location at{.line = 7, .before = "\t🏮 ", .marked = "ab", .after = ","};
  EXPECT_EQ(Terminal(false).quote(at, Tone::bad).text(), "    7 |  🏮 ab,\n      |     ^~\n");
}

TEST(Dot, NamesStayTextThroughTheRealGraphviz) {
  const std::string name = "<script>\"&\\N]]>\n\x1b🏮\xEF\xBF\xBF";
  const Map map{"states",
                name,
                name,
                name,
                {name},
                {},
                {{Map::Node::Kind::stuck, name, {name, ""}}, {}},
                {{0, 1, Map::Edge::Kind::fatal, {name}}}};

  Budget budget;
  const std::string svg = render_with_graphviz(as_dot(map, budget), "svg", budget);
  EXPECT_THAT(svg, HasSubstr("STUCK: &lt;script&gt;&quot;&amp;\\N]]&gt;\\n\\x1b🏮"));
  EXPECT_THAT(svg, Not(HasSubstr("<script>")));
}

TEST(Json, ACountPastWhatJavaScriptHoldsIsAString) {
  Report report;
  report.counts = {.states = std::uint64_t{1} << 53, .edges = (std::uint64_t{1} << 53) + 1};
  const std::string json = check_json(std::span(&report, 1));
  EXPECT_THAT(json, HasSubstr("\"states\": 9007199254740992,"));
  EXPECT_THAT(json, HasSubstr("\"edges\": \"9007199254740993\","));
}

}  // namespace
}  // namespace clew
