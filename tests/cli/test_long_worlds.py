"""The families of bench/growth.py get the right answers where findings and maps share their work."""

import json
import sys

from harness import ROOT, Case, clew, clew_json

sys.path.append(str(ROOT / "bench"))
import growth  # noqa: E402


class LongWorlds(Case):
    def draw(self, world, view):
        self.assertEqual(clew("map", world, "--view", view, "-o", self.folder / f"{view}.json").returncode, 0)
        return json.loads((self.folder / f"{view}.json").read_text())

    def test_each_pit_is_a_finding_with_its_own_trace_and_cause(self):
        findings = clew_json("check", growth.pits(self.folder, 200))[1]["findings"]
        self.assertEqual([(finding["trace"], finding["cause"]) for finding in findings],
                         [(["go east"] * i + ["go down"], f"you are in p{i}") for i in range(200)])

    def test_both_engines_explain_many_findings_alike(self):
        for family in (growth.pits, growth.edible_keys):
            world = family(self.folder, 45)
            explicit, symbolic = (clew_json("check", world, "--no-reduce", "--engine", engine)[1]["findings"]
                                  for engine in ("explicit", "symbolic"))
            self.assertGreater(len(explicit), 40)
            self.assertEqual(explicit, symbolic)

    def test_a_thing_that_can_be_taken_in_any_of_many_rooms(self):
        world = growth.vault(self.folder, 80)
        for engine in ("explicit", "symbolic"):
            self.assert_figures(clew_json("check", world, "--no-reduce", "--engine", engine)[1],
                                {"verdict": "proved", "states": 161, "shortest_win": 81})

    def test_only_a_move_that_cannot_be_undone_is_lasting(self):
        self.assertIn("no move of a win is plainly lasting", self.draw(growth.corridor(self.folder, 3000), "progress")["folded"][0])
        self.assertIn("24 of the 598 lasting moves", self.draw(growth.locked_corridor(self.folder, 599), "progress")["folded"][0])

    def test_a_wall_map_that_fits_the_compass_keeps_to_it(self):
        nodes = self.draw(growth.locked_corridor(self.folder, 60), "rooms")["nodes"]
        self.assertEqual({node["rooms"][0]: (node["x"], node["y"]) for node in nodes}, {f"r{i}": (i, 0) for i in range(60)})
