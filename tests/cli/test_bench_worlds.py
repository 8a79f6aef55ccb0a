"""The generated worlds give their exact figures, and the same bytes at any thread count."""

import json

from harness import ROOT, Case, clew, clew_json, fatal_moves

FIGURES = ("verdict", "states", "edges", "win_states", "stuck_states", "shortest_win", "shortest_softlock")


class BenchWorlds(Case):
    def check_tier(self, tier):
        worlds = [world for world in json.loads((ROOT / "bench" / "expected.json").read_text()) if world["tier"] == tier]
        self.assertEqual(len(worlds), 8)
        for world in worlds:
            with self.subTest(family=world["family"], trap=world["trap"]):
                path = self.generate(world["family"], world["size"], world["trap"], world["seed"])
                outputs = [clew("check", path, "--engine", "explicit", "--threads", threads, "--json", "-").stdout for threads in (1, 2, 8)]
                self.assertEqual(len({output[:output.index('"profile"')] for output in outputs}), 1)
                report = json.loads(outputs[0])
                self.assert_figures(report, {name: world[name] for name in FIGURES})
                self.assert_figures(clew_json("check", path)[1], {name: world[name] for name in FIGURES})
                if world["trap"]:
                    self.assertIn(world["planted"], {action for action, _ in fatal_moves(report)})
                    self.assertEqual(len(report["findings"]), 1)

    def test_small(self):
        self.check_tier("small")

    def test_bench(self):
        self.check_tier("bench")

    def test_the_large_example(self):
        code, report = clew_json("check", ROOT / "worlds" / "examples" / "orrery.js")
        self.assertEqual((code, report["verdict"], report["diagnostics"]), (0, "proved", []))
        self.assertGreater(report["states"], 5_000_000)
