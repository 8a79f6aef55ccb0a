"""The example scenario is proved, and each sabotaged copy gives its finding."""

from dungeon_copies import EXAMPLE, GONE, altered, as_text, example, line_of, pointer_of
from harness import Case, clew, clew_json


def entry(name):
    return pointer_of(example(), id=name)


PUMPS_DROWN = {entry("work-the-pumps") + "/requires/0/at_most": 5, entry("sluice-house") + "/lair_roll/3/effects": []}


class Scenarios(Case):
    def check(self, changes):
        self.document = altered(changes)
        self.world = self.write("copy.json", as_text(self.document))
        code, report = clew_json("check", self.world)
        self.assertEqual(code, 1)
        return report, {check["name"] for check in report["checks"] if check["passed"] is False}

    def play(self, moves):
        return clew_json("replay", self.world, "-", input="\n".join(moves))[1]["steps"]

    def assert_is_real(self, finding):
        steps = self.play(finding["trace"])
        self.assertEqual([(step["changed"], step["ending"]) for step in steps], [(True, None)] * len(finding["trace"]))

    def test_the_example_is_proved_and_says_what_it_leaves_out(self):
        self.world, page = EXAMPLE, self.folder / "report.html"
        code, report = clew_json("check", EXAMPLE, "--html", page)
        self.assertEqual(code, 0)
        self.assert_figures(report, {"verdict": "proved", "require": "ending", "stuck_states": 0, "findings": [], "diagnostics": []})
        self.assertEqual([check["passed"] for check in report["checks"]], [True] * 9)
        self.assertIn("hands, mana", report["assumptions"][0])
        self.assertEqual(self.play(report["win_path"])[-1]["ending"], "victory")
        self.assertIn("The Sluice House", page.read_text())

    def test_a_gate_that_cannot_be_reached(self):
        cap = entry("light-a-lantern") + "/requires/0"
        report, failed = self.check({cap + "/at_most": 0})
        self.assert_figures(report, {"verdict": "unwinnable", "unreachable_rooms": ["press-barn", "queen-in-blossom", "queen-in-fruit"]})
        self.assertIn("gates", failed)
        [root] = report["findings"]
        self.assertEqual(root["code"], "gate-impassable")
        self.assertIn("'black-rows' can never be passed: it needs that the tracker 'lanterns' is 2 or 3", root["cause"])
        lines = [remark["line"] for remark in root["why"]]
        self.assertEqual(lines[0], line_of(self.document, entry("black-rows") + "/completion/requires/0"))
        self.assertIn(line_of(self.document, cap), lines)

    def test_a_reserve_that_starves(self):
        report, failed = self.check({"/zones/library/when_empty": "nothing"})
        self.assertEqual((report["verdict"], failed), ("softlock", {"no-softlock", "reserve"}))
        [finding] = report["findings"]
        self.assertEqual((finding["code"], finding["trace"][-2:]), ("reserve-starves", ["cast nothing", "stall: empty Reserve"]))
        self.assertEqual(finding["fatal"][0]["line"], line_of(self.document, "/zones/reserve"))
        self.assert_is_real(finding)

    def test_a_tracker_that_sticks(self):
        report, failed = self.check(PUMPS_DROWN | {"/mode/loss/round_limit": GONE})
        # The Party can still die, so every game can end.
        self.assertEqual((report["verdict"], failed), ("proved", {"gates"}))
        [finding] = report["findings"]
        self.assertEqual(finding["code"], "tracker-sticks")
        self.assertIn({"variable": "tracker:flood", "values": ["6"]}, finding["facts"])
        self.assertEqual(finding["why"][0]["line"], line_of(self.document, entry("flood") + "/id"))
        self.assert_is_real(finding)
        after = clew("solve", self.world, "--after", "-", input="\n".join(finding["trace"]))
        self.assertIn("can no longer be won", after.stdout)

    def test_a_lock_is_not_hidden_by_another_way_to_win(self):
        report, failed = self.check(PUMPS_DROWN | {"/zones/library/when_empty": "party-wins"})
        self.assertEqual((failed, [finding["code"] for finding in report["findings"]]), ({"gates"}, ["tracker-sticks"]))

    def test_a_tracker_that_is_pushed_out_of_range(self):
        # By the very move that would win.
        effects = entry("queen-in-fruit") + "/completion/effects"
        report, failed = self.check({effects: [{"type": "tracker", "tracker": "bells", "add": 1}]})
        self.assertEqual((report["verdict"], failed), ("softlock", {"no-softlock", "trackers"}))
        [finding] = report["findings"]
        self.assertEqual((finding["code"], finding["trace"][-2]), ("tracker-out-of-range", "complete queen-in-fruit"))
        self.assertEqual(finding["why"][0]["line"], line_of(self.document, effects + "/0"))
        self.assert_is_real(finding)

    def test_cards_whose_window_never_opens(self):
        report, failed = self.check({entry("dungeon-cast") + "/only_on": "first-dungeon-turn", "/zones/reserve/when_starved": "pass"})
        self.assertEqual((report["verdict"], failed), ("proved", {"cards"}))
        late = [card["id"] for card in self.document["encounter_cards"] if "casting_window" in card]
        self.assertEqual([(warning["code"], warning["message"].split("'")[1]) for warning in report["diagnostics"]],
                         [("dead-card", name) for name in late])
        self.assertIn("its casting window is the second Dungeon turn", report["diagnostics"][0]["message"])

    def test_too_few_rounds(self):
        report, _ = self.check({"/mode/loss/round_limit": 2})
        [root] = report["findings"]
        self.assertEqual((report["verdict"], root["code"]), ("unwinnable", "limits-too-tight"))
        self.assertEqual([remark["line"] for remark in root["why"]], [line_of(self.document, "/mode/loss/round_limit")])
