"""Real tales, one-rule cases, invalid files and reported bugs, read in place from ../shared/corpus."""

import json
import subprocess
import unittest

from harness import CORPUS, Case, clew, clew_json, fatal_moves


def entries(folder):
    expected = json.loads((CORPUS / folder / "expected.json").read_text())
    assert expected
    return [(CORPUS / folder / name, figures) for name, figures in expected.items()]


@unittest.skipUnless(CORPUS.is_dir(), "the corpus is not beside this checkout")
class Corpus(Case):
    def test_tales_and_cases(self):
        for path, figures in entries("lantern"):
            with self.subTest(path.name):
                code, report = clew_json("check", path)
                self.assert_figures(report, figures)
                self.assertEqual(code, 0 if figures["verdict"] == "proved" and not figures["unreachable_rooms"] else 1)

    def test_tales_on_which_lanterns_own_engine_was_run(self):
        tales = [(path, figures) for path, figures in entries("faults") if path.parent.name == "lantern"]
        self.assertEqual({path for path, _ in tales}, set((CORPUS / "faults" / "lantern").iterdir()))
        for path, figures in tales:
            with self.subTest(path.name):
                self.assert_figures(clew_json("check", path)[1], figures)

    def test_invalid_files(self):
        for path, error in entries("lantern/invalid"):
            with self.subTest(path.name):
                code, report = clew_json("check", path)
                self.assertEqual((code, report["verdict"]), (2, "invalid"))
                [diagnostic] = report["diagnostics"]
                self.assertEqual(diagnostic["line"], error["line"])
                self.assertIn(error["mentions"], diagnostic["message"])

    def test_each_reported_bug_is_one_finding(self):
        for path, figures in entries("reported"):
            with self.subTest(path.name):
                _, report = clew_json("check", path)
                fatal = {(move["action"], move.get("from")) for move in figures.pop("fatal")}
                self.assert_figures(report, figures)
                found = {(action, room if action.startswith("go ") else None) for action, room in fatal_moves(report)}
                self.assertEqual(found, fatal)
                self.assertEqual(len(report["findings"]), 0 if figures["verdict"] == "proved" else 1)

    def test_each_reported_softlock_gets_a_fix_that_is_proved(self):
        for path, figures in entries("reported"):
            if figures["verdict"] == "softlock":
                with self.subTest(path.name):
                    self.write(path.name, path.read_bytes())
                    diff = clew("check", path.name, "--fix", cwd=self.folder).stdout
                    subprocess.run(["git", "apply"], input=diff.encode(), cwd=self.folder, check=True)
                    code, report = clew_json("check", self.folder / path.name)
                    self.assertEqual((code, report["verdict"]), (0, "proved"))

    def test_the_symbolic_engine_gives_the_same_reports(self):
        paths = [path for folder in ("lantern", "reported") for path, _ in entries(folder)]
        explicit, symbolic = ([report | {"engine": None, "profile": None} for report in clew_json("check", *paths, "--engine", engine)[1]]
                              for engine in ("explicit", "symbolic"))
        self.assertEqual(symbolic, explicit)
