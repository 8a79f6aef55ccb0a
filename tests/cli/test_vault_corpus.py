"""The real Halfstreet and the small vaults, against what the game's own engine did."""

import json
import shutil
import unittest

from harness import CORPUS, Case, clew_json

HALFSTREET = CORPUS / "halfstreet"
WINS = ["--win", "true", "--win", "mercy"]


def replay(vault, lines):
    return clew_json("replay", vault, "-", input="\n".join(lines))[1]["steps"]


@unittest.skipUnless(HALFSTREET.is_dir(), "the corpus is not beside the repository")
class VaultCorpus(Case):
    def test_replay_matches_the_game_after_every_line(self):
        for record in (HALFSTREET / "traces.jsonl", HALFSTREET / "small" / "traces.jsonl"):
            for trace in map(json.loads, record.read_text().splitlines()):
                with self.subTest(trace["name"]):
                    steps = replay(record.parent / trace.get("vault", "vault"), trace["commands"])
                    self.assertEqual(len(steps), len(trace["after"]))
                    for number, (got, wanted) in enumerate(zip(steps, trace["after"])):
                        self.assertEqual(got, wanted, trace["commands"][:number + 1])

    def test_small_vaults_meet_every_figure_on_every_engine(self):
        for name, wanted in json.loads((HALFSTREET / "small" / "expected.json").read_text()).items():
            for engine in ("auto", "explicit", "symbolic"):
                with self.subTest(name, engine=engine):
                    wins = [word for ending in wanted["wins"] for word in ("--win", ending)]
                    report = clew_json("check", HALFSTREET / "small" / name, *wins, "--engine", engine)[1]
                    figures = ("verdict", "shortest_win", "shortest_softlock", "shortest_to_ending", "unreachable_rooms")
                    self.assert_figures(report, {"assumptions": [], **{figure: wanted[figure] for figure in figures}})

    def test_the_real_game_is_proved_with_a_route_to_each_ending(self):
        code, report = clew_json("check", HALFSTREET / "vault", *WINS)
        self.assertEqual(code, 0)
        self.assert_figures(report, {"verdict": "proved", "assumptions": [], "unreachable_rooms": []})
        self.assertEqual(len(report["endings"]), 5)
        recorded = {}
        for trace in map(json.loads, (HALFSTREET / "traces.jsonl").read_text().splitlines()):
            for lines, state in enumerate(trace["after"], 1):
                recorded[state["ending"]] = min(lines, recorded.get(state["ending"], lines))
        for ending in report["endings"]:
            self.assertEqual(replay(HALFSTREET / "vault", ending["path"])[-1]["ending"], ending["id"])
            self.assertLessEqual(report["shortest_to_ending"][ending["id"]], recorded[ending["id"]])

    def test_a_one_way_door_cut_into_the_real_game_is_found(self):
        vault = shutil.copytree(HALFSTREET / "vault", self.folder / "vault")
        chamber = vault / "rooms" / "chamber.md"
        chamber.write_text(chamber.read_text().replace('exitW: "[[burial-gallery]]"', "exitW: null"))
        report = clew_json("check", vault, *WINS)[1]
        self.assertEqual(report["verdict"], "softlock")
        first = report["findings"][0]
        self.assertEqual((first["fatal"][0]["action"], first["fatal"][0]["from"]), ("east", "burial-gallery"))
        self.assertEqual(report["shortest_softlock"], len(first["trace"]))
        after = clew_json("check", vault, *WINS, "--after", "-", input="\n".join(first["trace"]))[1]
        self.assertEqual(after["verdict"], "unwinnable")
