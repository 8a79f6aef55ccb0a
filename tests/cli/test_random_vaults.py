"""Seeded random vaults, against a search of typed lines that keeps all the state that clew leaves out."""

import os
import random

from harness import Case, clew_json, fatal_moves
from vault_rules import Game, random_vault, write_vault

SCALE = float(os.environ.get("CLEW_TEST_SCALE", "1"))
FIRST = int(os.environ.get("CLEW_TEST_SEED", "0"))


class RandomVaults(Case):
    def test_replay_agrees_after_every_line(self):
        for seed in range(FIRST, FIRST + int(36 * SCALE)):
            vault = random_vault(seed, rooms=4, items=4)
            game, rng = Game(vault), random.Random(seed)
            state, lines, wanted = game.start, [], []
            while len(lines) < 120:
                tries = [(line, game.after(state, line)) for line in rng.choices(game.lines(state), k=12)]
                # Most lines change nothing, or only what "it" is.
                line, state = max(tries, key=lambda one: (rng.random() < 0.1, len(one[0].split()) < 3 and one[1] != state))
                lines.append(line)
                wanted.append(game.snapshot(state))
            steps = clew_json("replay", write_vault(vault, self.folder / str(seed)), "-", input="\n".join(lines))[1]["steps"]
            self.assertEqual(len(steps), len(wanted), seed)
            for number, (got, expected) in enumerate(zip(steps, wanted)):
                self.assertEqual(got, expected, (seed, lines[:number + 1]))

    def test_verdicts_and_lengths_agree(self):
        verdicts = set()
        for seed in range(FIRST, FIRST + int(48 * SCALE)):
            vault = random_vault(seed, rooms=2 + seed // 6 % 2, items=3 if seed % 12 == 1 else 2)
            game = Game(vault)
            wanted = game.figures(["good"], int(25_000 * max(1, SCALE / 2)))
            folder = write_vault(vault, self.folder / str(seed))
            for engine in ("explicit", "symbolic"):
                with self.subTest(seed=seed, engine=engine):
                    report = clew_json("check", folder, "--win", "good", "--engine", engine)[1]
                    self.assertIn(report["verdict"], ("proved", "softlock", "unwinnable"), report["diagnostics"])
                    for ending in report["endings"]:
                        state = game.start
                        for line in ending["path"] or []:
                            state = game.after(state, line)
                        self.assertEqual(game.snapshot(state)["ending"], ending["path"] and ending["id"])
                    if wanted and not report["assumptions"]:
                        self.assert_figures(report, wanted)
                        verdicts.add(wanted["verdict"])
        self.assertEqual(verdicts, {"proved", "softlock", "unwinnable"})

    def test_slicing_and_folding_keep_verdicts_and_lengths(self):
        passes = set()
        for seed in range(FIRST, FIRST + int(18 * SCALE)):
            with self.subTest(seed=seed):
                vault = random_vault(seed, rooms=6, items=4)
                # A transition aimed at an item makes the model keep "it", and then nothing folds.
                for name, encounter in vault["encounters"].items() if seed % 4 else ():
                    for phase in encounter["phases"].values():
                        for transition in phase["transitions"]:
                            transition.update(verb="pull", target=name)
                check = ["check", write_vault(vault, self.folder / str(seed)), "--win", "good", "--time-limit", "3"]
                reduced, whole = clew_json(*check)[1], clew_json(*check, "--no-reduce", "--engine", "symbolic")[1]
                if whole["stopped_by"] or reduced["stopped_by"] or any(not one["trace_is_shortest"] for one in whole["findings"]):
                    continue
                figures = ("verdict", "shortest_win", "shortest_softlock", "shortest_to_ending", "unreachable_rooms")
                self.assert_figures(reduced, {figure: whole[figure] for figure in figures})
                self.assertLessEqual(fatal_moves(reduced), fatal_moves(whole))
                passes.update(reduced["reductions"])
        self.assertLessEqual({"slicing", "folding copies"}, passes)
