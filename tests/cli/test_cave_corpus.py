"""The softlocks of the real Colossal Cave."""

import json
import os
import subprocess
import unittest

from harness import CORPUS, Case, clew, clew_json

CAVE = CORPUS / "cave" / "adventure.yaml"
SOFTLOCKS = CORPUS / "cave" / "softlocks"
ADVENT = "/usr/games/advent"


def logs(name):
    for log, entry in json.loads((SOFTLOCKS / name).read_text()).items():
        yield log, entry, (SOFTLOCKS / f"{log}.log").read_text().splitlines()


def after(command, lines, *options):
    return clew_json(command, CAVE, "--after", "-", *options, input="\n".join(lines))


def last_step(lines):
    return clew_json("replay", CAVE, "-", input="\n".join(lines))[1]["steps"][-1]


@unittest.skipUnless(CAVE.is_file(), "the corpus is not beside the repository")
class CaveSoftlocks(Case):
    def test_each_fatal_command_loses_its_treasures_and_nothing_is_lost_before_it(self):
        for log, entry, lines in logs("expected.json"):
            with self.subTest(log):
                fatal = len(lines) - 1 - lines[::-1].index(entry["fatal_command"])
                code, report = after("check", lines)
                self.assertEqual((code, report["verdict"]), (1, "unwinnable"))
                self.assert_figures(report, {"lost": entry["lost"], "perhaps_lost": []})
                self.assertEqual(report["findings"][0]["why"][0]["line"], fatal + 1)
                code, report = after("solve", lines[:fatal])
                self.assertEqual((code, report["verdict"]), (0, "winnable"))

    def test_lookalikes_can_still_be_won(self):
        for log, _, lines in logs("lookalikes.json"):
            with self.subTest(log):
                route = after("solve", lines)[1]["win_path"]
                # Without the seed, no dwarf gets in the way.
                self.assertEqual(last_step(lines[2:] + route)["ending"], "home")

    def test_dying_is_found_as_the_way_back_over_the_bridge(self):
        lines = (SOFTLOCKS / "toll_eggs.log").read_text().splitlines()[2:] + ["cross", "ne"]
        route = after("solve", lines)[1]["win_path"]
        self.assertIn("yes", route[:10])
        self.assertEqual(last_step(lines + route)["ending"], "home")

    def test_unaided_it_finds_every_kind(self):
        code, report = clew_json("check", CAVE)
        self.assertEqual(code, 1)
        self.assert_figures(report, {"verdict": "softlock", "shortest_softlock": 2, "states": None, "stopped_by": None, "lost": [],
                                     "unreachable_rooms": []})
        for log, entry, _ in logs("expected.json"):
            with self.subTest(log):
                self.assertTrue(any(
                    set(entry["lost"]) <= set(finding["lost"]) and entry["fatal_command"] in [move["action"] for move in finding["fatal"]]
                    for finding in report["findings"]))
        fatal = {move["action"] for finding in report["findings"] for move in finding["fatal"]}
        self.assertFalse(fatal & {"throw eggs", "feed snake"})
        self.assertIn("throw eggs", [move["action"] for move in report["scope"]["open"]])
        self.assertEqual(last_step(report["win_path"])["ending"], "home")

    def test_a_smaller_goal_has_fewer_ways_to_fail(self):
        report = clew_json("check", CAVE, "--win", "home:NUGGET,home:VASE")[1]
        self.assertEqual({id for finding in report["findings"] for id in finding["lost"]}, {"NUGGET", "VASE"})
        self.assertEqual(after("solve", ["in", "eat food"], "--win", "home:NUGGET")[1]["verdict"], "winnable")

    def test_a_lost_treasure_does_not_decide_a_win_that_can_do_without_it(self):
        report = after("solve", ["in", "eat food"], "--win", "home:CHAIN", "--win", "has:CLAM,at:LOC_PLOVER", "--time-limit", "1")[1]
        self.assertEqual((report["verdict"], report["lost"]), ("inconclusive", ["CHAIN"]))

    def test_an_export_that_would_fill_the_memory_is_refused(self):
        run = clew("export", CAVE, "--as", "murphi")
        self.assertEqual((run.returncode, run.stdout), (3, ""))
        self.assertIn("--as model", run.stderr)

    @unittest.skipUnless(os.path.exists(ADVENT), "open-adventure is not installed")
    def test_a_route_brings_treasures_home_in_the_real_game(self):
        route = clew_json("solve", CAVE)[1]["win_path"]
        treasures = ("nugget of gold", "diamonds here", "bars of silver", "precious jewelry", "many coins", "treasure chest", "golden eggs",
                     "jewel-encrusted trident", "ming vase here", "emerald here", "platinum pyramid", "glistening pearl", "persian rug",
                     "rare spices", "golden chain", "ruby here", "jade necklace", "amber gemstone", "star sapphire", "ebony statuette")
        # A look after each thing that is dropped shows what lies in the building.
        lines = [line for move in route for line in ([move, "look"] if move.startswith("drop") else [move])]
        most = 0
        for seed in range(1, 60):
            game = subprocess.run([ADVENT], input="\n".join(["yes", f"seed {seed}", *lines]), capture_output=True, text=True, timeout=60)
            for view in game.stdout.lower().split("\n> "):
                if "you are inside a building" in view:
                    most = max(most, sum(name in view for name in treasures))
        print(f"the best of 59 seeds brought {most} treasures home")
        self.assertGreaterEqual(most, 5)
