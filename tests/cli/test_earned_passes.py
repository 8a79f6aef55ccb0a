"""No headline, exit code or index claims more than was shown."""

import json
import shutil

from harness import PROVED, ROOT, Case, clew, clew_json, fatal_moves

ENGINES = ("auto", "explicit", "symbolic")
PIT = """
ledge : type. pit : type. corner : type. win : type. lose : type.
leave : ledge -o {win}.
jump : ledge -o {pit}.
drown : pit -o {lose}.
%s
init : type = {ledge}.
#query * * * 1 init -o {win}.
"""
BEACH = """
nat : type. z : nat. s nat : nat.
flare : pred. alive : pred. day nat : pred. shell : pred. win : pred. lose : pred.
stage main = {
  fire : alive * flare -o win.
  soak : $alive * flare -o ().
  jump : alive -o lose.
  %s
}
#interactive main.
#trace _ main {alive, flare, day z}.
"""
CLIFF = """const WORLD = {
  meta: { id: 'cliff', title: 'The Cliff' }, allowSoftlock: true, start: 'top', win: { flag: 'won' },
  rooms: { top: { name: 'Top', exits: {} } },
  things: {
    flare: { name: 'the flare', at: 'top', verbs: {
      fire: { do: [{ flag: 'won' }] },
      soak: { %s do: [{ gone: 'flare' }] } } },
    edge: { name: 'the edge', at: 'top', verbs: { jump: { do: [{ flag: 'dead' }] } } },
  },
};
"""


def headline(run):
    return run.stdout.splitlines()[0].partition(": ")[2]


class WinOrLoss(Case):
    def check(self, more_rules, *options):
        return clew_json("check", self.write("pit.clf", PIT % more_rules), *options)

    def test_a_doomed_player_who_can_only_die_is_not_stuck(self):
        for engine in ENGINES:
            code, report = self.check("", "--engine", engine)
            self.assertEqual(code, 0)
            self.assert_figures(report, {"require": "win-or-loss", "verdict": "proved", "doomed_states": 1, "stuck_states": 0})
        self.assertEqual(self.check("", "--engine", "witness")[1]["findings"], [])
        self.assertEqual(self.check("", "--require", "win")[1]["verdict"], "softlock")

    def test_one_who_can_also_loop_or_run_out_of_moves_is(self):
        for rules in ("hide : pit -o {corner}. back : corner -o {pit}.", "hide : pit -o {corner}."):
            for engine in (*ENGINES, "witness"):
                with self.subTest(rules, engine=engine):
                    code, report = self.check(rules, "--engine", engine)
                    self.assertEqual((code, report["verdict"], report["findings"][0]["trace"]), (1, "softlock", ["jump"]))

    def test_a_rule_that_changes_nothing_is_no_loop(self):
        for engine in ENGINES:
            self.assertEqual(self.check("pace : pit -o {pit}.", "--engine", engine)[1]["verdict"], "proved")

    def test_a_bound_does_not_make_a_loss_look_forced(self):
        for growth in ("sleep : $alive * day N -o day (s N).", "gather : $alive -o shell."):
            for engine in ENGINES:
                with self.subTest(growth, engine=engine):
                    beach = self.write("beach.cep", BEACH % growth)
                    code, report = clew_json("check", beach, "--bound", 5, "--engine", engine)
                    self.assertEqual((code, report["verdict"], report["findings"][0]["trace"]), (1, "softlock", ["soak"]))
                    lenient = clew_json("check", beach, "--bound", 5, "--require", "ending")[1]
                    self.assert_figures(report, {key: lenient[key] for key in ("states", "edges", "doomed_states", "shortest_win")})

    def test_a_loss_that_is_forced_within_the_bound_is_excused(self):
        beach = self.write("beach.cep", BEACH % "sleep : $flare * $alive * day N -o day (s N).")
        self.assert_figures(clew_json("check", beach, "--bound", 5)[1], {"verdict": "proved", "doomed_states": 6, "stuck_states": 0})

    def test_a_tale_can_ask_for_it(self):
        tale = self.write("cliff.js", CLIFF % "")
        self.assertEqual(clew_json("check", tale, "--require", "win-or-loss")[1]["verdict"], "proved")
        corridor = "exits: { n: { to: 'end' } } }, end: { name: 'End', exits: { s: { to: 'top' } } }"
        tale.write_text(tale.read_text().replace("exits: {} }", corridor))
        report = clew_json("check", tale, "--require", "win-or-loss")[1]
        self.assertEqual((report["verdict"], fatal_moves(report)), ("softlock", {("soak flare", "top")}))


class Ruins(Case):
    def test_a_game_that_may_be_lost_says_when_it_can_be_ruined_and_how(self):
        tale, page = self.write("cliff.js", CLIFF % ""), self.folder / "report.html"
        run = clew("check", tale, "--html", page)
        self.assertEqual(run.returncode, 0)
        self.assertRegex(headline(run), "^proved: .*it can be ruined: 1 state can only lose")
        self.assertIn("--require win", run.stdout)
        for text in (run.stdout, page.read_text()):
            self.assertRegex(text, "Ruin 1: .+soak flare.+ can ruin the game")
        self.assertIn('class="verdict wary"', page.read_text())
        report = clew_json("check", tale)[1]
        self.assertEqual(report["findings"], [])
        self.assertEqual([(ruin["trace"], ruin["fatal"][0]["line"]) for ruin in report["ruins"]], [(["soak flare"], 7)])
        self.assertIn("it can be ruined", clew("map", tale, "-o", "-").stdout)
        results = json.loads(clew("check", tale, "--sarif", "-").stdout)["runs"][0]["results"]
        self.assertEqual([(result["ruleId"], result["level"]) for result in results], [("ruin", "warning")])

    def test_one_that_cannot_be_says_no_such_thing(self):
        tale = self.write("cliff.js", CLIFF % "if: { flag: 'won' },")
        self.assertNotIn("ruin", clew("check", tale).stdout.lower())
        self.assertEqual(clew_json("check", tale)[1]["ruins"], [])


class Endings(Case):
    def setUp(self):
        super().setUp()
        self.vault = shutil.copytree(ROOT / "worlds" / "examples" / "ice-house", self.folder / "vault")

    def test_each_is_judged_as_if_it_were_the_only_win(self):
        endings = clew_json("check", self.vault)[1]["endings"]
        for ending in endings:
            alone = clew_json("check", self.vault, "--win", ending["id"])[1]
            self.assertEqual(ending["can_be_missed"], alone["verdict"] != "proved")
            self.assertEqual(ending["missed_by"] and len(ending["missed_by"]), alone["shortest_softlock"])
        self.assertEqual(next(ending["missed_by"][-1] for ending in endings if ending["id"] == "thaw"), "down")
        self.assertRegex(headline(clew("check", self.vault)), "an ending can be reached from every state; but .*'thaw'.* can be missed")

    def test_a_bad_ending_does_not_make_up_for_a_good_one_that_cannot_fire(self):
        self.write("vault/endings/glory.md", "---\nid: glory\nwhenFlags: {neverSet: true}\n---\n")
        game = self.vault / "game.md"
        game.write_text(game.read_text().replace("  - keeper\n", "  - keeper\n  - glory\n"))
        run = clew("check", self.vault)
        self.assertEqual((run.returncode, headline(run)), (1, "failed: endings: no play reaches glory"))
        self.assertEqual(clew("check", self.vault, "--win", "keeper", "--win", "thaw").returncode, 0)

    def test_a_goal_that_cuts_an_ending_off_does_not_excuse_it(self):
        self.assertEqual(headline(clew("check", self.vault, "--lose", "at:shed")), "failed: endings: no play reaches thaw")

    def test_other_commands_do_not_call_any_ending_a_win(self):
        self.assertRegex(clew("solve", self.vault).stderr, "way to an ending takes 5 moves.\nIt leads to 'keeper'")
        self.assertEqual(clew("solve", self.vault, "--win", "thaw").stderr, "The shortest win takes 9 moves.\n")
        self.assertIn("an ending in 5 moves", clew("forge", self.vault, "-o", self.folder / "page.html").stdout)
        self.assertNotIn("shortest win takes", clew("check", self.vault).stdout)
        self.assertIn("every ending is drawn as won", clew("map", self.vault, "-o", "-").stdout)

    def test_nor_for_one_that_the_game_never_tests(self):
        game = self.vault / "game.md"
        game.write_text(game.read_text().replace("  - thaw\n", ""))
        run = clew("check", self.vault)
        self.assertEqual((run.returncode, "endingPriority" in run.stdout), (1, True))
        self.assertIn("no play reaches thaw", run.stdout)


class Headlines(Case):
    def test_none_says_proved_of_a_world_that_fails_a_check(self):
        tale = self.write("attic.js", (CLIFF % "if: { flag: 'won' },").replace("rooms: {", "rooms: { attic: { name: 'Attic', exits: {} },"))
        page, picture = self.folder / "report.html", self.folder / "rooms.dot"
        run = clew("check", tale, "--html", page)
        self.assertEqual((run.returncode, headline(run)), (1, "failed: reachable-map: never reached: attic"))
        clew("map", tale, "--view", "rooms", "-o", picture)
        for text in (run.stdout, page.read_text(), picture.read_text()):
            self.assertIn("failed", text)
            self.assertNotRegex(text, r"\bproved\b")
        self.assertEqual(clew_json("check", tale)[1]["verdict"], "proved")

        run = clew("check", tale, PROVED, "--html", page)
        self.assertIn("1 of 2 worlds passed every check: 1 proved, 1 failed", run.stdout)
        self.assertIn("attic.js</a>: failed", page.read_text())

    def test_a_world_with_no_win_answers_for_the_checks_that_it_has(self):
        code, report = clew_json("check", self.write("cliff.js", CLIFF % ""), "--lose", "win")
        self.assertEqual((code, report["verdict"], [check["passed"] for check in report["checks"]]), (0, "explored", [True] * 3))
        attic = self.write("attic.js", (CLIFF % "").replace("rooms: {", "rooms: { attic: { name: 'Attic', exits: {} },"))
        run = clew("check", attic, "--lose", "win")
        self.assertEqual((run.returncode, headline(run)), (1, "failed: reachable-map: never reached: attic"))
