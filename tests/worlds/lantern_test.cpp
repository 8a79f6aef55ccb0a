#include <gmock/gmock.h>

#include "reports/reports.hpp"
#include "tests/helpers/tales.hpp"

namespace clew::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kObject = "{ start: 'a', win: { flag: 'won' }, rooms: { a: {} } }";

/// "line:column code" of each.
std::vector<std::string> problems(const std::string& text) {
  std::vector<std::string> found;
  for (const Diagnostic& d : diagnostics_of(text)) {
    found.push_back(std::to_string(d.location.line) + ":" + std::to_string(d.location.column) + " " + d.code);
  }
  return found;
}

std::string only_error(const std::string& text) {
  const Diagnostics found = diagnostics_of(text);
  if (found.size() != 1) return std::to_string(found.size()) + " diagnostics";
  return found[0].message + "; " + found[0].hint;
}

std::string intro_of(const std::string& literal) {
  return read_tale(tale("rooms: { a: {} }, meta: { intro: " + literal + " }")).about.intro;
}

TEST(LanternSyntax, DecodesStringsAsJavaScriptDoes) {
  EXPECT_EQ(intro_of(R"('it\'s ' + "\"so\"" /* between */ + `!`)"), "it's \"so\"!");
  EXPECT_EQ(intro_of(R"('\x41\u00e9\u{1F3EE}\uD83C\uDFEE\n\t\q')"), "Aé🏮🏮\n\tq");
  EXPECT_EQ(intro_of("`one\r\ntwo \\${x} $5`"), "one\ntwo ${x} $5");
  EXPECT_EQ(intro_of("'one \\\r\ntwo'"), "one two");
  EXPECT_EQ(intro_of("('// not ' + '/* a comment */')"), "// not /* a comment */");
}

TEST(LanternSyntax, AcceptsTheUsualWaysToDeclareAndExport) {
  const std::string object = kObject;
  for (const std::string& text : {
           object,
           "\xEF\xBB\xBF'use strict';\r\nexport const WORLD = " + object,
           "#!/usr/bin/env node\nvar WORLD = Object.freeze(" + object + ");\nexport default WORLD;",
           "export default " + object + ";",
           "module.exports = " + object,
           "window.WORLD =\u00a0" + object,
           "let WORLD = " + object + "\nexport { WORLD };",
           "const WORLD = " + object +
               "\nif (typeof module !== 'undefined' && module.exports) { module.exports = { WORLD }; }"
               "\nelse if (typeof window !== \"undefined\") window.WORLD = WORLD;",
       }) {
    EXPECT_THAT(problems(text), IsEmpty()) << text;
  }
  EXPECT_EQ(read_tale("const WORLD = " + object + ";\nWORLD.allowSoftlock = true;").requirement,
            Requirement::ending);
}

// Passing over any of these could prove a world that is not the one that players get.
TEST(LanternSyntax, RefusesCodeThatMightChangeTheWorld) {
  const std::string world = std::string("const WORLD = ") + kObject + ";\n";
  for (const char* code :
       {"WORLD.rooms.a.exits = {};", "delete WORLD.rooms.a;", "patch(WORLD);", "WORLD = {};",
        "WORLD.start = 'a';", "Object.freeze(WORLD); WORLD.allowSoftlock = true;",
        "if (typeof module !== 'undefined') { WORLD.start = 'b'; }",
        "if (WORLD.start = 'b') module.exports = WORLD;", "module.exports = WORLD.start = 'b';",
        "// a comment\u2028patch(WORLD);"}) {
    EXPECT_TRUE(has_errors(diagnostics_of(world + code))) << code;
  }
}

// JavaScript ignores the assignment, so obeying it would excuse a real softlock.
TEST(LanternSyntax, RefusesToAddToAFrozenWorld) {
  EXPECT_THAT(
      problems(std::string("const WORLD = Object.freeze(") + kObject + ");\nWORLD.allowSoftlock = true;"),
      ElementsAre("2:1 not-data"));
}

TEST(LanternErrors, OneSlipHidesNoOther) {
  EXPECT_THAT(
      problems(tale("rooms: { a: {\nexit: { n: { to: 'x' } },\ndesc: 'The sailors' "
                    "boots.',\nonEnter: { do: { take: 'y' } } } } }")),
      ElementsAre("2:1 unknown-key", "2:18 unknown-room", "3:19 syntax", "4:24 unknown-thing", "5:1 syntax"));
}

TEST(LanternErrors, QuoteTheLineAndOfferTheLikelyWord) {
  const Diagnostics found = diagnostics_of(tale(R"(rooms: { a: {} }, things: {
  oars: { at: 'a', verbs: { fit: { do: [{ flag: 'oars-fitted' }] },
  rów: { if: { flag: 'oars-fited' } } } } })"));

  EXPECT_EQ(errors_text(found, false),
            "tale.js:3:22: error: this needs the flag 'oars-fited', which nothing sets\n"
            "    3 |   rów: { if: { flag: 'oars-fited' } } } } }\n"
            "      |                      ^~~~~~~~~~~~\n"
            "note: did you mean 'oars-fitted', set on line 2?\n");
}

TEST(LanternErrors, AreAllReportedInOneRunAndEachOnlyOnce) {
  EXPECT_THAT(problems(tale(R"(
rooms: { a: { exits: { n: { to: 'bb' } s: { to: 'b' }, n: { to: 'b' } } },
  b: { descr: 'x', name: 7 } },
things: { key: { at: 'a', verbs: {
  roll: (s) => { s.flag('rolled') },
  turn: { if: { flag: 'rolled', hass: 'key' }, do: [{ flg: 'open' }, { take: 'kee' }] },
  push: { if: { flag: ['open', 'shut'] }, say: 'it's stuck' } } } })")),
              ElementsAre("2:33 unknown-room", "2:40 syntax", "2:56 duplicate-key", "3:8 ignored-key",
                          "3:26 wrong-type", "5:9 not-data", "6:33 unknown-guard-clause",
                          "6:55 unknown-effect", "6:78 unknown-thing", "7:32 flag-never-set", "7:51 syntax"));
}

TEST(LanternErrors, SayWhatIsWrongWithCommonSlips) {
  const auto room = [](const std::string& members) {
    return only_error(tale("rooms: { a: { " + members + " } }"));
  };
  EXPECT_THAT(room("exits: { n: 'a' }"), HasSubstr("did you mean { to: 'a' }?"));
  EXPECT_THAT(room("exits: { n: {} }"), HasSubstr("has no 'to'"));
  EXPECT_THAT(room("exits: { n: { too: 'a' } }"), HasSubstr("did you mean 'to'?"));
  EXPECT_THAT(room("exits: { n: { to: a } }"), HasSubstr("did you mean the string 'a', in quotes?"));
  EXPECT_THAT(room("exits: { north-east: { to: 'a' } }"), HasSubstr("did you mean 'north-east'?"));
  EXPECT_THAT(room("name: ‘Hall’"), HasSubstr("curly quote"));
  EXPECT_THAT(room("name: 'The' 'Hall'"), HasSubstr("put + between them"));
  EXPECT_THAT(room("name: 'Hall'; art: 'x'"), HasSubstr("expected ',' but found ';'"));
  EXPECT_THAT(room("name: `${x}`"), HasSubstr("pure data"));
  EXPECT_THAT(room("name: 'a'.repeat(3)"), HasSubstr("pure data"));
  EXPECT_THAT(room("name() { return 1; }"), HasSubstr("'name' is a function"));
  EXPECT_THAT(room("...common"), HasSubstr("pure data"));
  EXPECT_THAT(room(R"(name: '\uD83C')"), HasSubstr("does not spell a character"));
  EXPECT_THAT(room("onEnter: { do: [{ win: false }] }"), HasSubstr("'win' must be true, not false"));
  EXPECT_THAT(room("onEnter: { do: [{ win: true, goto: 'a' }] }"), HasSubstr("exactly one key"));
  EXPECT_THAT(room("onEnter: { do: 'win' }"), HasSubstr("must be a list"));
  EXPECT_THAT(room("onEnter: { once: True }"), HasSubstr("did you mean 'true'?"));
  EXPECT_THAT(only_error(tale("rooms: { a: {}, inv: {} }")), HasSubstr("cannot name a room"));
}

TEST(LanternErrors, PointAtTheBracketThatLacksItsPartner) {
  EXPECT_THAT(only_error("const WORLD = {\n  rooms: {\n    a: {\n      name: 'A',\n  },\n};\n"),
              HasSubstr("the bracket on line 3 lacks its partner"));
}

TEST(LanternErrors, AFileCutShortAnywhereIsRefused) {
  const std::string whole = tale("/* é */ rooms: { a: { desc: ['x\\n', `y`], onEnter: { once: true } } }");
  for (std::size_t length = 0; length <= whole.rfind('}'); ++length) {
    const Diagnostics found = diagnostics_of(whole.substr(0, length));
    ASSERT_EQ(found.size(), 1U) << whole.substr(0, length);
    EXPECT_GE(found[0].location.line, 1U);
  }
}

TEST(LanternErrors, WhatIsNotTextIsRefusedWithItsPlace) {
  EXPECT_THAT(problems(" \n"), ElementsAre("1:1 empty-file"));
  EXPECT_THAT(problems("// nothing\n"), ElementsAre("2:1 no-world"));
  EXPECT_THAT(problems(std::string("ab\ncd\0", 6)), ElementsAre("2:3 binary-file"));
  EXPECT_THAT(problems("a\rb\r\ncaf\xE9"), ElementsAre("3:4 not-utf8"));
  EXPECT_THAT(problems(std::string("\xFF\xFE{\0", 4)), ElementsAre("1:1 not-utf8"));
}

TEST(LanternErrors, LimitsAreRefusedByName) {
  EXPECT_THAT(problems(std::string(100'000, '[')), ElementsAre("1:65 too-deep"));
  EXPECT_THAT(problems(std::string(kMaxFileBytes + 1, ' ')), ElementsAre("0:0 too-large"));
  EXPECT_EQ(diagnostics_of("{" + std::string(5000, ',') + "}").back().code, "too-many-errors");
}

TEST(LanternReader, AFlagThatIsOnlyForbiddenIsAWarning) {
  const Diagnostics found =
      diagnostics_of(tale("rooms: { a: { exits: { n: { to: 'a', if: { noflag: 'x' } } } } }"));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].severity, Severity::warning);
}

TEST(LanternReader, KeepsProseAndPositions) {
  const World model = read_tale(tale(R"(meta: { title: 'T' },
    rooms: { a: { name: 'Hall', art: 'arch', desc: ['First.', 'Again.'] } },
    things: { bell: { at: 'a', verbs: {
      ring: { do: [{ flag: 'rung' }], say: 'Dong.' } } } })"));

  EXPECT_EQ(model.about.title, "T");
  EXPECT_EQ(model.rooms.at(0).art, "arch");
  EXPECT_EQ(model.prose[model.rooms[0].description.value()].later, "Again.");
  const std::vector<Step>& steps = model.actions.at(0).cases.at(0).outcomes.at(0).steps;
  const Location effect = model.locate(steps.at(0).source);
  EXPECT_EQ(std::pair(effect.line, effect.column), std::pair(4U, 22U));
  EXPECT_EQ(model.prose[steps.at(1).prose].first, "Dong.");
  EXPECT_EQ(model.actions.at(1).label, "look bell");
}

}  // namespace
}  // namespace clew::testing
