"""Small worlds whose right answers come from each format's own engine."""

import json
import unittest

from harness import CORPUS, Case, clew, clew_json

FAULTS = CORPUS / "faults"


@unittest.skipUnless(FAULTS.is_dir(), "the corpus is not beside the repository")
class Faults(Case):
    def test_each_gets_its_answer_on_every_engine(self):
        for name, wanted in json.loads((FAULTS / "expected.json").read_text()).items():
            for engine in ("auto", "explicit", "symbolic"):
                with self.subTest(name, engine=engine):
                    self.assert_figures(clew_json("check", FAULTS / name, "--engine", engine)[1], wanted)

    def test_a_cliff_in_reach_does_not_hide_a_ruined_game(self):
        folder = CORPUS / "reported" / "round2"
        run = clew("check", folder / "easy-death.js")
        self.assertEqual(run.returncode, 0)
        self.assertIn("648 states can only lose", run.stdout.splitlines()[0])
        self.assertEqual(len(clew_json("check", folder / "easy-death.js")[1]["ruins"]), 1)
        self.assertNotIn("ruin", clew("check", folder / "easy-death-fixed.js").stdout)
