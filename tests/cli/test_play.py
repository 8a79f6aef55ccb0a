"""`clew play`: scripts, the terminal, hints and warnings, saves, transcripts and the built-in players."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import termios
import time
import unittest

from harness import CLEW, CORPUS, ODD, PROVED, ROOT, SOFTLOCK, Case, clew, clew_json, read_terminal

EXAMPLES = ROOT / "worlds" / "examples"
VAULT = EXAMPLES / "ice-house"
CAVE = EXAMPLES / "small-cave.yaml"
DUNGEON = ROOT / "tests" / "fuzz" / "dungeon" / "small.json"
FIRST_SAVE = ROOT / "tests" / "cli" / "low-tide.v1.save"
# The player calls, and the game tosses.
COIN = """
ready : pred. tossed : pred. win : pred. lose : pred.
stage ask = { call : ready -o tossed. }
#interactive ask.
pass : qui * stage ask * $tossed -o stage toss.
stage toss = { heads : tossed -o win. tails : tossed -o lose. }
context start = { ready }.
#trace _ ask start.
"""


def script(*lines):
    return "".join(line + "\n" for line in lines)


def actions(score):
    return [move["action"] for move in score["path"]]


class PlayCase(Case):
    def play(self, world, *lines, options=()):
        return clew("play", world, *options, input=script(*lines), cwd=self.folder)

    def shown(self, world, *lines, options=()):
        """What a script that is not refused prints, on one line."""
        run = self.play(world, *lines, options=options)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return " ".join(run.stdout.split())

    def score(self, world, *lines, options=()):
        return clew_json("play", world, *options, input=script(*lines), cwd=self.folder)[1]

    def assert_won_both_ways(self, world, moves, *goals):
        route = clew("solve", world, *goals).stdout.splitlines()
        expected = {"outcome": "won", "moves": moves, "shortest_win": moves, "over_shortest": 0, "doomed_at": None}
        self.assert_figures(self.score(world, *route, options=goals), expected)
        code, score = clew_json("play", world, "--player", "solver", *goals)
        self.assertEqual(code, 0)
        self.assert_figures(score, expected)


class Formats(PlayCase):
    def test_each_example_is_won_by_script_and_by_the_solver(self):
        for world, moves in ((PROVED, 11), (VAULT, 5), (CAVE, 28), (EXAMPLES / "cold-store.cep", 27), (EXAMPLES / "ferry.clf", 6)):
            with self.subTest(world.name):
                self.assert_won_both_ways(world, moves)

    def test_a_dungeon_is_played_to_an_ending_and_its_transcript_replays_the_rolls(self):
        transcript = self.folder / "game.txt"
        _, played = clew_json("play", DUNGEON, "--player", "solver", "--seed", 4, "--transcript", transcript)
        self.assertEqual(played["outcome"], "won")
        self.assertTrue(all(move["action"].startswith("play ") for move in played["path"] if move["by"] == "player"))
        self.assertEqual(self.score(DUNGEON, transcript.read_text())["path"], played["path"])
        self.assertNotEqual(self.score(DUNGEON, transcript.read_text(), options=["--seed", 99])["path"], played["path"])

    def test_the_game_rolls_its_own_moves_and_can_beat_the_solver(self):
        coin = self.write("coin.cep", COIN)
        scores = {score["outcome"]: score for seed in range(6)
                  for score in [clew_json("play", coin, "--player", "solver", "--seed", seed)[1]]}
        self.assertEqual(set(scores), {"won", "lost"})
        self.assertEqual(scores["lost"]["doomed_at"], {"move": 3, "action": "tails", "by": "game", "is_exact": True})
        unlucky = ["--seed", scores["lost"]["seed"]]
        self.assertEqual(self.score(coin, "call", "undo", "call", "heads", options=unlucky)["outcome"], "lost")
        self.assertEqual(self.score(coin, "!call", "!pass", "!heads", options=unlucky)["outcome"], "won")

    def test_rules_that_never_rest_still_stop_at_the_move_limit(self):
        clock = self.write("clock.cep", "a : pred. b : pred. stage s = { tick : a -o b. tock : b -o a. } context c = { a }. #trace _ s c.")
        code, score = clew_json("play", clock, "--player", "random", "--max-moves", 1500)
        self.assertEqual((code, score["outcome"], score["player_moves"]), (3, "move-limit", 0))

    def test_a_parser_keeps_its_memory_through_undo_and_takes_numbers(self):
        score = self.score(VAULT, "n", "d", "n", "attack cutter", "no", "frobnicate", "undo", "yes")
        self.assertEqual((score["outcome"], actions(score)), ("won", ["n", "d", "n", "attack cutter", "yes"]))
        self.assertRegex(self.shown(VAULT, "moves", "1"), r"1\. (\w+) .*> 1 \(\1\)")


@unittest.skipUnless(CORPUS.is_dir(), "the corpus is not beside this checkout")
class Corpus(PlayCase):
    def test_the_lamplighter(self):
        self.assert_won_both_ways(CORPUS / "lantern" / "tales" / "the-lamplighter.js", 16)

    def test_the_halfstreet_vault(self):
        self.assert_won_both_ways(CORPUS / "halfstreet" / "vault", 10)

    def test_a_ceptre_game_with_stages_of_its_own(self):
        self.assert_won_both_ways(CORPUS / "linear-logic" / "files" / "sokoban-checkwins.cep", 7, "--win", "stage win")

    def test_colossal_cave(self):
        cave, transcript = CORPUS / "cave" / "adventure.yaml", self.folder / "game.txt"
        code, score = clew_json("play", cave, "--player", "solver", "--time-limit", 250, "--transcript", transcript)
        self.assertEqual((code, score["ending"], score["shortest_win"], score["over_shortest"]), (0, "home", None, None))
        self.assertIn(f"Won in {score['moves']} moves (1 by the game)", self.shown(cave, transcript.read_text()))


class Scripts(PlayCase):
    def test_prose_differs_on_a_second_visit_and_undo_forgets_the_first(self):
        shown = self.shown(SOFTLOCK, "take boots", "across", "undo", "go across", "go up", "go down")
        self.assertEqual((shown.count("The sea closes"), shown.count("Wind, and water")), (2, 1))

    def test_a_refused_line_is_an_error_with_its_place(self):
        for line, cause in (("take boot", "did you mean 'take boots'"), ("take oil", "not on offer"), ("99", "no move '99'"),
                            ("/dance", "no command")):
            run = self.play(SOFTLOCK, "# a comment", "", line, "go up")
            self.assertEqual(run.returncode, 2)
            self.assertRegex(run.stderr, f":3:1: error: .*{cause}")
            self.assertNotIn("> go up", run.stdout)

    def test_a_script_may_come_from_windows(self):
        self.assertEqual(actions(self.score(SOFTLOCK, "\ufeffGO  UP\r", " take oil \r")), ["go up", "take oil"])

    def test_a_move_of_the_world_outranks_a_command(self):
        world = self.write("q.cep", "a : pred. win : pred. stage s = { quit : a -o win. } #interactive s. context c = { a }. #trace _ s c.")
        self.assertEqual([self.score(world, line)["outcome"] for line in ("quit", "/quit")], ["won", "left"])

    def test_a_world_cannot_steer_the_terminal(self):
        for shown in (clew("play", ODD, "--player", "random", "--max-moves", 20).stdout, self.shown(ODD, "moves", "state", "1")):
            self.assertEqual(("\x1b" in shown, r"\x1b" in shown), (False, True))

    def test_a_transcript_replays_without_its_saves(self):
        played = self.score(SOFTLOCK, "1", "save", "take oil", "restart", "restore", "hint", "go\tdown", "undo", "take oil",
                            options=["--transcript", "game.txt"])
        (self.folder / "low-tide.save").unlink()
        transcript = (self.folder / "game.txt").read_text()
        self.assertEqual(actions(played), ["go up", "take oil"])
        self.assertEqual(self.score(SOFTLOCK, transcript), played)
        self.assertFalse((self.folder / "low-tide.save").exists())
        self.assertIn("not those of this transcript", self.play(PROVED, transcript).stderr)
        self.assertIn("version 2", self.play(SOFTLOCK, transcript.replace("transcript 1", "transcript 2")).stderr)


class Advice(PlayCase):
    def test_a_hint_is_from_a_shortest_win_or_names_the_fatal_move(self):
        self.assertIn("Hint: take oil The shortest win from here takes 7 moves.", self.shown(SOFTLOCK, "go up", "hint"))
        self.assertIn("No win is left. Move 2, 'go across', made", self.shown(SOFTLOCK, "take boots", "go across", "go up", "hint"))

    def test_a_warning_comes_once_for_each_fatal_move(self):
        shown = self.shown(SOFTLOCK, "take boots", "go across", "go up", "undo", "undo", "go up", "go down", "go across",
                           options=["--warn"])
        self.assertEqual([number for number, reply in enumerate(shown.split("> ")) if "Warning" in reply], [2, 8])

    def test_a_search_that_is_cut_short_claims_nothing(self):
        score = self.score(self.generate("tangle", 40), options=["--time-limit", 0.000001, "--engine", "symbolic"])
        self.assertEqual((score["shortest_win"], score["doomed_at"]), (None, None))
        self.assertIsNot(score["winnable"], False)

    def test_a_finding_starts_one_move_before_its_trap(self):
        shown = self.shown(SOFTLOCK, "go across", options=["--finding", 1, "--warn"])
        self.assertRegex(shown, "The fatal move is: go across .*Warning: Move 2, 'go across'")
        self.assert_figures(self.score(SOFTLOCK, options=["--finding", 1, "--player", "solver"]), {"outcome": "won", "moves": 7})
        run = self.play(SOFTLOCK, options=["--finding", 2])
        self.assertEqual((run.returncode, "no finding 2" in run.stderr), (2, True))

    def test_the_solver_resigns_a_lost_cause(self):
        code, score = clew_json("play", SOFTLOCK, "--player", "solver", "--after", self.write("m.txt", script("take boots", "go across")))
        self.assertEqual((code, score["outcome"], score["winnable"]), (1, "resigned", False))

    def test_the_random_player_follows_its_seed(self):
        paths = [actions(clew_json("play", PROVED, "--player", "random", "--seed", seed, "--max-moves", 30)[1]) for seed in (1, 1, 2)]
        self.assertEqual(paths[0], paths[1])
        self.assertNotEqual(paths[0], paths[2])


class Saves(PlayCase):
    def test_a_save_of_version_1_still_opens(self):
        self.assertNotIn("changed", self.shown(SOFTLOCK, options=["--restore", FIRST_SAVE]))
        self.assert_figures(self.score(SOFTLOCK, options=["--restore", FIRST_SAVE, "--player", "solver"]), {"outcome": "won", "moves": 3})

    def test_a_vault_and_a_cave_keep_the_fingerprints_that_version_1_files_hold(self):
        for world, fingerprint in (VAULT, "5b821133436e3a3e"), (CAVE, "577ad8dda9120466"):
            self.play(world, "west", "save game.save")
            self.assertEqual(json.loads((self.folder / "game.save").read_text())["world"]["fingerprint"], fingerprint)
            (self.folder / "game.save").unlink()

    def test_new_prose_is_no_new_world(self):
        world = self.write("renamed.js", "\n\n" + SOFTLOCK.read_text().replace("Tar, cork", "Pitch"))
        shown = self.shown(world, "/restart", "go up", options=["--restore", FIRST_SAVE])
        self.assertEqual(("changed" in shown, "Pitch" in shown), (False, True))

    def test_a_save_from_an_edited_world_goes_as_far_as_it_can_and_is_kept(self):
        save = self.write("old.save", FIRST_SAVE.read_bytes())
        for old, new, why in (("across: {", "over: {", "this world has no move"),
                              ("if: { has: 'boots' }", "if: { has: 'lamp' }", "no longer")):
            world = self.write("edited.js", SOFTLOCK.read_text().replace(old, new))
            self.assertRegex(self.shown(world, f"restore {save}"), f"Only 4 of its 5 moves could be played: .*{why}")
            self.assertEqual(self.score(world, f"restore {save}")["moves"], 4)
            self.assertIn("will not overwrite", self.play(world, f"restore {save}", "save").stderr)
        self.assertEqual(save.read_bytes(), FIRST_SAVE.read_bytes())

    def test_other_files_are_neither_restored_nor_replaced(self):
        text = FIRST_SAVE.read_text()
        sound = json.loads(text)
        for content, cause in ((text[:150], "damaged"), (json.dumps(sound | {"moves": [3]}), "damaged"), ("[" * 99999, "not a save"),
                               (text.replace("take oil", "fly"), "damaged: at move 2"), ("My notes", "not a save"),
                               (json.dumps({"clew_save": 2}), "later clew"),
                               (json.dumps(sound | {"world": sound["world"] | {"id": "x", "fingerprint": "0"}}), "another world")):
            path = self.write("other", content)
            for run in (self.play(SOFTLOCK, "restore other"), self.play(SOFTLOCK, "save other"),
                        self.play(SOFTLOCK, options=["--save", path])):
                self.assertEqual(run.returncode, 2)
                self.assertIn(cause, run.stderr)
            self.assertEqual(path.read_text(), content)

    def test_a_new_game_does_not_replace_a_save_but_the_same_game_may(self):
        save = self.write("game.save", FIRST_SAVE.read_bytes())
        self.assertIn("--restore", self.play(SOFTLOCK, options=["--save", save]).stderr)
        self.assertEqual(clew("check", SOFTLOCK, "--json", save).returncode, 2)
        self.assertEqual(save.read_bytes(), FIRST_SAVE.read_bytes())
        self.assertEqual(self.play(SOFTLOCK, "undo", options=["--restore", save, "--save", save]).returncode, 0)
        self.assertEqual(len(json.loads(save.read_text())["moves"]), 4)

    def test_a_transcript_does_not_replace_a_save_of_its_own_game(self):
        self.assertEqual(self.play(SOFTLOCK, "take boots", "save game.txt", options=["--transcript", "game.txt"]).returncode, 2)
        self.assertEqual(json.loads((self.folder / "game.txt").read_text())["clew_save"], 1)

    def test_no_other_output_replaces_a_save(self):
        save = self.write("game.save", FIRST_SAVE.read_bytes())
        for option in ("--json", "--transcript"):
            self.assertEqual(self.play(SOFTLOCK, options=[option, save]).returncode, 2)
        self.assertEqual(save.read_bytes(), FIRST_SAVE.read_bytes())


class Keyboard(PlayCase):
    @contextlib.contextmanager
    def at_keyboard(self, world, **variables):
        """A game on a terminal of its own, and that terminal."""
        terminal, far_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        signal.alarm(60)
        self.addCleanup(signal.alarm, 0)
        variables |= {"TERM": "xterm", "NO_COLOR": "1", "HOME": str(self.folder)}
        with subprocess.Popen([CLEW, "play", world, "--json", self.folder / "score.json"], stdin=far_end, stdout=far_end, stderr=far_end,
                              env=variables, start_new_session=True) as process:
            os.close(far_end)
            try:
                yield process, terminal
            finally:
                process.kill()

    def test_before_the_prompt_is_shown_keys_are_left_alone_and_a_signal_is_heeded(self):
        terminal, far_end = pty.openpty()
        for end in (terminal, far_end):
            self.addCleanup(os.close, end)
        # Only the prompt goes to the terminal, where it is held up.
        termios.tcflow(far_end, termios.TCOOFF)
        with subprocess.Popen([CLEW, "play", SOFTLOCK], stdin=far_end, stdout=subprocess.DEVNULL, stderr=far_end,
                              env={"TERM": "xterm", "HOME": str(self.folder)}, start_new_session=True) as process:
            deadline = time.monotonic() + 30
            while (edits := termios.tcgetattr(far_end)[3] & (termios.ECHO | termios.ICANON)) and time.monotonic() < deadline:
                time.sleep(0.01)
            try:
                process.terminate()
                termios.tcflow(far_end, termios.TCOON)
                self.assertEqual((process.wait(30), edits), (0, 0))
            finally:
                process.kill()

    def test_one_signal_is_enough_whenever_it_comes(self):
        with self.at_keyboard(SOFTLOCK) as (process, terminal):
            read_terminal(terminal, b"\n> ")
            # So that it often comes between two reads of the keyboard.
            for _ in range(40):
                os.write(terminal, b"x")
                read_terminal(terminal, b"x")
                process.send_signal(signal.SIGINT)
                read_terminal(terminal, b"\n> ")
            process.terminate()
            read_terminal(terminal)
            self.assertEqual(process.wait(), 0)
        self.assertEqual(json.loads((self.folder / "score.json").read_text())["outcome"], "left")

    def test_completion_history_editing_and_ctrl_c(self):
        with self.at_keyboard(SOFTLOCK) as (process, terminal):
            def press(keys, until=b"\n> "):
                os.write(terminal, keys)
                return read_terminal(terminal, until)

            self.assertIn(b"1. go up", press(b""))
            self.assertIn(b"go up   go across", press(b"go \t", b"> go "))
            press(b"u\t\n")
            press(b"o down\x01g\n")
            press(b"\x1b[A\x1b[A\n")
            press(b"nonsense", b"nonsense")
            process.send_signal(signal.SIGINT)
            press(b"")
            press(b"ta\t\n")
            press(b"quit\n", None)
            self.assertEqual(process.wait(), 0)
        self.assertEqual(actions(json.loads((self.folder / "score.json").read_text())), ["go up", "go down", "go up", "take oil"])

    def test_accents_can_be_typed_and_completed_in_any_locale(self):
        world = self.write("tale.json", json.dumps({"start": "a", "win": {"flag": "won"}, "rooms": {
            "a": {"exits": {"café": {"to": "b"}}}, "b": {"exits": {"forêt": {"to": "c"}}}, "c": {"onEnter": {"do": [{"win": True}]}}}}))
        for locale in ({"LANG": "C"}, {"LC_ALL": "POSIX"}, {"LANG": "xx_XX.UTF-8"}):
            with self.at_keyboard(world, **locale) as (_, terminal):
                for keys in ("go caféé\x7f\n", "go f\t\n", "quit\n"):
                    read_terminal(terminal, b"\n> ")
                    os.write(terminal, keys.encode())
                read_terminal(terminal)
            self.assertEqual(actions(json.loads((self.folder / "score.json").read_text())), ["go café", "go forêt"], locale)
