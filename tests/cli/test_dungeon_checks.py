"""The example scenario is proved, and each sabotaged copy gives its finding."""

import json
import unittest

from dungeon_copies import EXAMPLE, GONE, altered, as_text, example, line_of, pointer_of
from harness import CORPUS, ROOT, Case, clew, clew_json


def entry(name):
    return pointer_of(example(), id=name)


PUMPS_DROWN = {entry("work-the-pumps") + "/requires/0/at_most": 5, entry("sluice-house") + "/lair_roll/3/effects": []}
STARTER = json.loads((ROOT / "worlds/formats/dungeon/starter/dungeon.json").read_text(encoding="utf-8"))


def tracker(name, maximum):
    return {"id": name, "name": name, "minimum": 0, "maximum": maximum, "initial": 0, "step": 1, "at_limit": "stop", "reminder": "Words."}


def outranked(switches):
    """Each round reveals the whole deck, and casts one card. The 'king' goes before the 'pawn', and asks for switches that never move."""
    def card(name, quantity, cost, *needs):
        return STARTER["encounter_cards"][1] | {
            "id": name, "quantity": quantity, "minimum_stage": 1, "mana_cost": f"{{{cost}}}", "mana_value": cost,
            "simulation": {"requires": [{"tracker": need, "is": 0} for need in needs]}}
    names = [f"switch-{i}" for i in range(switches)]
    steps = [{"id": f"draw-{i}", "action": "reveal", "count": 10} for i in range(3)] + [{"id": "cast-one", "action": "cast"}]
    return altered({"/encounter_cards": [card("king", 29, 2, *names), card("pawn", 1, 1)], "/zones/reserve/capacity": 30,
                    "/trackers": STARTER["trackers"] + [tracker(name, 1) for name in names], "/turn_structure/dungeon_turn": steps,
                    "/mode/loss/round_limit": 4}, STARTER)


def with_late_card(round_number):
    """The example, whose last card can be cast only once that many rounds are over."""
    tick = {"id": "tick", "action": "effects", "effects": [{"type": "tracker", "tracker": "clock", "add": 1}]}
    return {"/trackers/-": tracker("clock", round_number), "/turn_structure/round/-": tick, "/zones/reserve/when_starved": "pass",
            entry("turn-the-screw") + "/simulation/requires": [{"tracker": "clock", "at_least": round_number}]}


class Scenarios(Case):
    def check(self, changes, document=None, options=()):
        self.document = altered(changes, document)
        self.world = self.write("copy.json", as_text(self.document))
        code, report = clew_json("check", self.world, *options)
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

    def test_a_card_that_is_always_outranked_however_long_the_condition(self):
        for switches in (1, 300):
            with self.subTest(switches=switches):
                report, failed = self.check({}, outranked(switches))
                self.assertEqual(failed, {"cards"})
                self.assertEqual([warning["message"] for warning in report["diagnostics"] if warning["code"] == "dead-card"],
                                 ["the card 'pawn' can never be cast; whenever it could be cast, another card goes first"])

    def test_a_card_that_comes_due_only_after_the_last_round(self):
        rounds = example()["mode"]["loss"]["round_limit"]
        report, failed = self.check(with_late_card(rounds))
        self.assertEqual((failed, report["checks"][-1]["detail"]), ({"cards"}, "the card 'turn-the-screw' can never be cast"))
        code, report = clew_json("check", self.write("in-time.json", as_text(altered(with_late_card(rounds - 1)))))
        self.assertEqual((code, report["checks"][-1]["passed"]), (0, True))

    def test_nothing_says_proved_of_a_gate_that_can_be_locked(self):
        world, page = self.write("copy.json", as_text(altered(PUMPS_DROWN))), self.folder / "report.html"
        run = clew("check", world, "--html", page)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout.splitlines()[0], "failed: .*a gate can be locked for good")
        self.assertNotIn("proved", run.stdout)
        self.assertNotRegex(page.read_text(), r">[^<{]*\bproved\b")
        clew("map", world, "--view", "rooms", "-o", self.folder / "map.json")
        self.assertEqual(json.loads((self.folder / "map.json").read_text())["figures"], "failed")

    def test_win_or_loss_is_proved_and_promises_no_win_from_every_state(self):
        for world in (EXAMPLE, self.write("starter.json", as_text(STARTER))):
            run = clew("check", world, "--require", "win-or-loss")
            self.assertEqual(run.returncode, 0)
            self.assertIn("proved: it can be won, and every play that can no longer win ends in a loss", run.stdout)
            self.assertNotIn("the win can be reached from every state", run.stdout)

    def test_win_or_loss_fails_at_a_stall(self):
        report, failed = self.check({"/zones/library/when_empty": "nothing"}, options=("--require", "win-or-loss"))
        self.assertEqual((report["verdict"], report["stopped_by"], failed), ("softlock", None, {"no-softlock", "reserve"}))

    def test_win_or_loss_fails_where_a_locked_game_can_go_on_for_ever(self):
        locked = {"/mode/loss/round_limit": GONE, "/simulation/party_turn/2/requires/0/is": 1}
        code, report = clew_json("check", self.write("copy.json", as_text(altered(locked, STARTER))))
        self.assertEqual(report["verdict"], "proved")
        report, _ = self.check(locked, STARTER, ("--require", "win-or-loss"))
        self.assertEqual(report["verdict"], "softlock")

    def test_a_long_list_of_moves_that_would_help_says_how_many_more(self):
        plays = [{"id": f"fan-{i}", "name": "Fan", "requires": [{"tracker": "wind", "is": 1}],
                  "effects": [{"type": "tracker", "tracker": "wind", "add": 1}]} for i in range(9)]
        report, _ = self.check({"/trackers/-": tracker("wind", 2), "/rooms/0/completion/requires": [{"tracker": "wind", "is": 2}],
                                "/simulation/party_turn": STARTER["simulation"]["party_turn"] + plays}, STARTER)
        self.assertEqual(report["findings"][0]["why"][-1]["text"], "and 3 more moves that would help")

    def test_a_power_too_great_for_an_int_is_no_less_than_any_other(self):
        def count_states(power):
            rat = {"/encounter_cards/0/power": power, "/encounter_cards/0/simulation": GONE}
            return clew_json("check", self.write("copy.json", as_text(altered(rat, STARTER))))[1]["states"]
        self.assertEqual(count_states("9" * 12), count_states("9"))
        self.assertNotEqual(count_states("9"), count_states("1"))


class Limits(Case):
    def vast(self, plays):
        """Each play comes to some megabytes of rules: a hundred turns of a wheel with a thousand marks."""
        turn = {"type": "tracker", "tracker": "wheel", "add": 1, "if": [{"tracker": "wheel", "at_least": 1}]}
        return self.write("vast.json", json.dumps(altered({
            "/trackers/-": tracker("wheel", 999) | {"at_limit": "wrap"},
            "/simulation/party_turn": [{"id": f"spin-{i}", "name": "Spin", "effects": [turn] * 100} for i in range(plays)]})))

    def test_rules_that_are_too_large_when_written_out_are_refused(self):
        code, report = clew_json("validate", self.vast(60))
        self.assertEqual((code, [one["code"] for one in report["diagnostics"]]), (2, ["too-large"]))
        self.assertIn("/simulation/party_turn/", report["diagnostics"][0]["pointer"])

    def test_reading_stops_at_a_limit(self):
        for reason, limit in (("time", ("--time-limit", 0.001)), ("memory", ("--memory", "200M"))):
            code, report = clew_json("check", self.vast(20), *limit)
            # With a model, there would be the scenario's own checks too.
            self.assertEqual((code, report["stopped_by"], len(report["checks"])), (3, reason, 5))


@unittest.skipUnless(CORPUS.is_dir(), "the corpus is not beside the repository")
class Corpus(Case):
    def test_each_faulty_scenario_fails_and_its_headline_says_why(self):
        for name, why in (("pawn-few", "'pawn' can never be cast"), ("pawn-many", "'pawn' can never be cast"),
                          ("late-card", "'turn-the-screw' can never be cast"), ("stuck-tracker", "a gate can be locked for good")):
            with self.subTest(name):
                run = clew("check", CORPUS / "faults" / "dungeon" / f"{name}.json")
                self.assertEqual(run.returncode, 1)
                self.assertRegex(run.stdout.splitlines()[0], f"json: failed: .*{why}")
