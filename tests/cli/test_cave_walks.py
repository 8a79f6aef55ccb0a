"""Colossal Cave, against games recorded from Open Adventure's own program."""

import json
import unittest

from harness import CORPUS, Case, clew_json

CAVE = CORPUS / "cave"
SOFTLOCKS = CAVE / "softlocks"
TO_THE_GOLD = ["in", "take lamp", "xyzzy", "lamp on", "pit", "down", "south", "take gold", "north"]


def replay(lines):
    return clew_json("replay", CAVE / "adventure.yaml", "-", input="\n".join(lines))[1]


def games(record):
    return map(json.loads, record.read_text().splitlines())


def lines_of(steps):
    """The recordings have an empty command for a line of spaces, which takes a turn."""
    return [line for step in steps for line in (step["cmd"] or " ", *step.get("answers", []))]


def figures(step):
    return step["room"], step["carried"], step["score"], step.get("answers", [])


@unittest.skipUnless(CAVE.is_dir(), "the corpus is not beside the repository")
class CaveWalks(Case):
    def test_every_recorded_step_matches_until_the_cave_closes(self):
        for record in (CAVE / "walks.jsonl", SOFTLOCKS / "walks.jsonl"):
            matched = recorded = 0
            for game in games(record):
                with self.subTest(game["log"]):
                    steps = game["steps"]
                    recorded += len(steps)
                    closing = next((i for i, step in enumerate(steps) if "closing" in step.get("marks", [])), len(steps))
                    report = replay(["y" if game["novice"] else "n"] + lines_of(steps))
                    for wanted, got in zip(steps[:closing], report["steps"][:closing], strict=True):
                        self.assertEqual(figures(got), figures(wanted), wanted)
                        self.assertEqual(got["dark"], "dark" in wanted, wanted)
                        matched += 1
                    warned = [note["line"] for note in report["diagnostics"] if "close" in note["message"]]
                    self.assertEqual(warned, [len(lines_of(steps[:closing])) + 2] if closing < len(steps) else [])
            print(f"\n{record.relative_to(CAVE)}: {matched} of {recorded} steps match")

    def test_witnesses_bring_home_what_the_real_game_did(self):
        cases = [json.loads((SOFTLOCKS / name).read_text()) for name in ("expected.json", "lookalikes.json")]
        witnesses = {log: left for named in cases for case in named.values() for log, left in case["witnesses"].items()}
        self.assertEqual(len(witnesses), len(list((SOFTLOCKS / "witnesses").iterdir())))
        for log, left in witnesses.items():
            with self.subTest(log):
                last = replay((SOFTLOCKS / log).read_text().splitlines())["steps"][-1]
                self.assertCountEqual(last["not_home"], left["not_home"])
                self.assertEqual(last["ending"], None if left["not_home"] else "home")

    def test_the_walk_to_the_gold(self):
        scores = [step["score"] for step in replay(TO_THE_GOLD + ["y2", "down", "plugh", "drop gold"])["steps"]]
        self.assertEqual(scores, [32] * 5 + [57] + [59] * 6 + [69])

    def test_the_dome_refuses_the_gold(self):
        report = replay(TO_THE_GOLD + ["up", "drop gold", "up"])
        self.assertEqual([step["room"] for step in report["steps"][-3:]], ["LOC_MISTHALL", "LOC_MISTHALL", "LOC_PITTOP"])
        self.assertIn("unclimbable", report["replies"][-3]["said"][0])
