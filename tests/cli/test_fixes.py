"""Fixes, from the finding to a file that git has patched and clew has checked again."""

import json
import subprocess

from harness import CLEW, SOFTLOCK, Case, clew, clew_json, fatal_moves
from test_random_tales import random_tale

TAKE = {"take": {"do": [{"take": "rope"}]}}


def pit_world(exits=None, **rooms):
    return {"start": "a", "win": {"flag": "won"},
            "rooms": {"a": {"exits": {"down": {"to": "b"}} | (exits or {})}, "b": {}} | rooms,
            "things": {"rope": {"at": "a", "verbs": TAKE, "useOn": {"hook": {"do": [{"win": True}]}}}, "hook": {"at": "b"}}}


class Fixes(Case):
    def apply_fixes(self, name, *options):
        before = (self.folder / name).read_bytes()
        run = subprocess.run([CLEW, "check", name, "--fix", *options], cwd=self.folder, capture_output=True)
        self.assertEqual((run.returncode, (self.folder / name).read_bytes()), (1, before))
        self.assertIn(b"Finding 1", run.stderr)
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=run.stdout, cwd=self.folder, check=True)
        return clew_json("check", self.folder / name)[1]

    def test_the_fix_is_in_the_authors_words(self):
        [finding] = clew_json("check", SOFTLOCK)[1]["findings"]
        self.assertEqual(finding["fix"], "add `has: 'oil'` to the exit 'across', line 20")

    def test_git_applies_the_diff_however_the_file_was_saved(self):
        tale, world = SOFTLOCK.read_bytes(), pit_world()
        files = {"plain.js": tale, "windows.js": b"\xef\xbb\xbf" + tale.replace(b"\n", b"\r\n"),
                 "a café.js": tale.rstrip(), "two words.json": json.dumps(world, indent=2).encode(),
                 "minified.json": b"\xef\xbb\xbf" + json.dumps(world).encode()}
        for name, content in files.items():
            with self.subTest(name):
                path = self.write(name, content)
                self.assertEqual(self.apply_fixes(name)["verdict"], "proved")
                self.assertEqual(path.read_bytes().count(b"\r\n"), content.count(b"\r\n"))
                if name.endswith(".json"):
                    self.assertEqual(json.loads(path.read_bytes())["rooms"]["a"]["exits"]["down"]["if"], {"has": "rope"})

    def test_the_diff_never_names_another_file(self):
        self.write("tale.js", SOFTLOCK.read_bytes())
        (self.folder / "drafts").mkdir()
        self.assertIn("--- a/../tale.js", clew("check", "../tale.js", "--fix", cwd=self.folder / "drafts").stdout)

    def test_an_odd_id_stays_one_string(self):
        odd = "it's \\ \"a\"\n\x1b rope"
        self.write("odd.js", "const WORLD = " + json.dumps(pit_world()).replace('"rope"', json.dumps(odd)).replace('"to"', "to"))
        self.assertEqual(self.apply_fixes("odd.js")["verdict"], "proved")

    def test_a_finding_that_no_guard_mends_says_why_and_holds_up_no_other(self):
        _, report = clew_json("check", self.write("pit.json", json.dumps(pit_world({"jump": {"to": "pit"}}, pit={}))))
        down, jump = report["findings"]
        self.assertIn('"has": "rope"', down["fix"])
        self.assertIsNone(jump["fix"])
        self.assertIn("'go jump' is fatal every time", jump["no_fix"])

    def test_a_large_world_gets_a_fix_on_request(self):
        for family, size, options in (("manor", 30, ()), ("levers", 60, ()), ("levers", 19, ("--engine", "explicit"))):
            with self.subTest(family):
                world = self.generate(family, size, trap=True)
                self.assertIn("only --fix", clew_json("check", world, *options)[1]["findings"][0]["no_fix"])
                self.assertEqual(self.apply_fixes(world.name, *options)["verdict"], "proved")

    def test_a_sound_world_gives_an_empty_diff(self):
        run = clew("check", self.generate("manor", 8), "--fix")
        self.assertEqual((run.returncode, run.stdout), (0, ""))

    def test_on_random_tales_both_engines_give_the_same_fixes_and_they_hold(self):
        paths = [self.write(f"{seed}.json", json.dumps(random_tale(seed), indent=1)).name for seed in range(1500)]
        before = clew_json("check", *paths, cwd=self.folder)[1]
        symbolic = clew_json("check", *paths, "--engine", "symbolic", cwd=self.folder)[1]
        self.assertEqual([report["findings"] for report in symbolic], [report["findings"] for report in before])
        patches = "".join(report["patch"] or "" for report in before)
        subprocess.run(["git", "apply"], input=patches.encode(), cwd=self.folder, check=True)
        self.assertGreater(sum(report["patch"] is not None for report in before), 50)
        for old, new in zip(before, clew_json("check", *paths, cwd=self.folder)[1], strict=True):
            with self.subTest(old["world"]):
                unmended = {"findings": [finding for finding in old["findings"] if finding["fix"] is None]}
                self.assertLessEqual(fatal_moves(new), fatal_moves(unmended))
                self.assertEqual(new["unreachable_rooms"], old["unreachable_rooms"])
                self.assertEqual(new["win_path"] is None, old["win_path"] is None)
