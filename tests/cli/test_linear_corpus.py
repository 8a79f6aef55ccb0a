"""Real Celf and Ceptre programs, with their known figures."""

import json
import unittest

from harness import CORPUS, Case, clew, clew_json

LINEAR = CORPUS / "linear-logic"


@unittest.skipUnless(LINEAR.is_dir(), "the corpus is not beside the repository")
class LinearCorpus(Case):
    def test_every_figure_on_both_engines(self):
        for wanted in json.loads((LINEAR / "expected.json").read_text()):
            path, options = LINEAR / wanted.pop("file"), wanted.pop("args")
            for engine in ("explicit", "symbolic"):
                with self.subTest(path.name, options=options, engine=engine):
                    self.assert_figures(clew_json("check", path, *options, "--engine", engine)[1], wanted)

    def test_queries_have_the_answers_that_celf_gives(self):
        folder = CORPUS / "faults" / "celf"
        for name in ("query-leftover.clf", "affine-premise.clf"):
            self.assertEqual(clew("solve", folder / name, "--query").returncode, 1)
        self.assertEqual(clew_json("solve", folder / "query-bound.clf", "--query")[1]["bindings"], {"X": "b"})

    def test_the_posts_game_commits_the_player_at_the_door(self):
        [finding] = clew_json("check", LINEAR / "files" / "post-bare.clf", "--require", "win")[1]["findings"]
        self.assertEqual(finding["trace"][-1], "cellar_to_den_or_door/opendoor")
        self.assertIn("lamp", finding["cause"])

    def test_the_posts_query_and_all_its_scripts(self):
        path = LINEAR / "files" / "twine-interact.clf"
        answer = clew_json("solve", path, "--query")[1]
        self.assertEqual((answer["bindings"], len(answer["win_path"])), ({"END": "w", "NSTEPS": 5}, 15))
        self.assertEqual(clew_json("check", path, "--player-input", "cur_act")[1]["verdict"], "softlock")
        table = clew("export", path, "--as", "celf").stdout.splitlines()[1:]
        self.assertEqual(table, [line for line in path.read_text().splitlines() if line.startswith("act") and "nth_act" in line])
