"""The ids that the game's own rules need: one that is missing is an error, and never changes the verdict in silence."""

import json
import re
import unittest

from harness import CORPUS, ROOT, Case, clew, clew_json

EXAMPLE = (ROOT / "worlds" / "examples" / "small-cave.yaml").read_text()
LATEST = CORPUS / "cave" / "adventure-1.21.yaml"
# The example with the pirate's chest, and a den off the seam.
PIRATE = EXAMPLE.replace("- LOC_SEAM:", """- LOC_MISTHALL:
    description: {long: A hall., short: A hall.}
    conditions: {LIT: true, DEEP: true}
    travel: [{verbs: [UP], action: [goto, LOC_START]}, {verbs: [DOWN], action: [goto, LOC_MAZEEND12]}]
- LOC_MAZEEND12:
    description: {long: A den., short: A den.}
    conditions: {LIT: true, DEEP: true}
    travel: [{verbs: [UP], action: [goto, LOC_MISTHALL]}]
- LOC_SEAM:""").replace("[speak, ROAD_HOME]", "[goto, LOC_MISTHALL]").replace("- LAMP:", """- CHEST:
    {words: [chest], inventory: A chest, locations: LOC_NOWHERE, treasure: true, descriptions: [A chest.]}
- LAMP:""")


def renamed(text, name):
    return re.sub(rf"\b{name}\b", f"{name}_QQ", text)


def without_words(fields):
    if "steps" in fields:
        fields["steps"] = [step for step in fields["steps"] if "say" not in step]
    return {key: value for key, value in fields.items() if key not in ("name", "title", "label", "prose", "rooms")}


def rules_of(text):
    """The model, without its words for people; or None if the cave is refused."""
    run = clew("export", "-", "--as", "model", input=text)
    return None if run.returncode == 2 else json.loads(run.stdout.replace("_QQ", ""), object_hook=without_words)


class BuiltIns(Case):
    def test_the_pirate_finds_his_den_under_either_id_and_no_other(self):
        for den, verdict, codes in (("LOC_DEADEND12", "winnable", []), ("LOC_MAZEEND12", "winnable", []),
                                    ("LOC_DEN", "invalid", ["missing-room"])):
            report = clew_json("solve", "-", "--win", "home:CHEST", input=PIRATE.replace("LOC_MAZEEND12", den))[1]
            self.assertEqual((report["verdict"], [one["code"] for one in report["diagnostics"]]), (verdict, codes))

    def test_any_id_that_is_renamed_draws_an_error_or_leaves_the_rules_as_they_were(self):
        wanted, refused = rules_of(PIRATE), set()
        states = re.findall(r"\w+", " ".join(re.findall(r"states: (.*)", PIRATE)))
        # The chant has a case of its own for the giant room, which differs only in its reply.
        for name in {*re.findall(r"^- ([A-Z]\w+):", PIRATE, re.M), *states} - {"LOC_GIANTROOM"}:
            with self.subTest(name):
                rules = rules_of(renamed(PIRATE, name))
                if rules is None:
                    refused.add(name)
                else:
                    self.assertTrue(rules == wanted)
        self.assertLessEqual({"KEYS", "GRATE", "TROLL2", "CHEST", "GRATE_OPEN", "LOC_BUILDING", "CARRY"}, refused)

    def test_an_object_can_be_left_out_on_purpose(self):
        text = re.sub(r"- PILLOW:\n( .*\n)+", "- PILLOW: {}\n", EXAMPLE)
        self.assertEqual(clew("validate", "-", input=text).returncode, 0)
        self.assertIn("add '- PILLOW: {}'", clew("validate", "-", input=text.replace("- PILLOW: {}\n", "")).stderr)


@unittest.skipUnless(LATEST.is_file(), "the corpus is not beside the repository")
class LatestRelease(Case):
    def test_it_can_be_won_and_lost_and_the_rug_no_longer_strands_the_sapphire(self):
        report = clew_json("check", LATEST)[1]
        self.assert_figures(report, {"verdict": "softlock", "shortest_softlock": 2, "unreachable_rooms": [], "lost": []})
        self.assertEqual(clew_json("replay", LATEST, "-", input="\n".join(report["win_path"]))[1]["steps"][-1]["ending"], "home")
        log = CORPUS / "cave" / "softlocks" / "sapphire_left.log"
        self.assertEqual(clew_json("solve", LATEST, "--after", log)[1]["verdict"], "winnable")

    def test_the_whole_game_needs_every_id(self):
        for name in "LOC_MAZEEND12", "LOC_LEDGE", "LOC_Y2", "BIRD", "PYRAMID", "RUG_HOVER", "BACK", "WAVE":
            with self.subTest(name):
                code, report = clew_json("check", "-", input=renamed(LATEST.read_text(), name))
                self.assertEqual((code, report["verdict"]), (2, "invalid"))
                self.assertTrue(any(name in error["message"] for error in report["diagnostics"]))

    def test_a_chest_that_needs_no_pirate_leaves_the_release_as_it_is(self):
        text, count = re.subn(r"(- CHEST:\n(?: .*\n)*? +locations:) LOC_NOWHERE", r"\1 LOC_HILL", LATEST.read_text())
        self.assertEqual((count, clew_json("validate", "-", input=text)[1]["diagnostics"]), (1, []))
