import json
import os

from harness import PROVED, SOFTLOCK, Case, clew, clew_json


class Check(Case):
    def test_names_the_five_checks(self):
        code, report = clew_json("check", SOFTLOCK)
        self.assertEqual((code, report["schema"], report["world"], report["ok"]), (1, 1, str(SOFTLOCK), False))
        passed = {check["name"]: check["passed"] for check in report["checks"]}
        self.assertEqual(passed, {"winnable": True, "reachable-map": True, "no-softlock": False,
                                  "determinism": True, "effects-total": True})
        text = clew("check", SOFTLOCK).stdout
        for name in passed:
            self.assertIn(name, text)

    def test_the_repair_that_the_example_suggests_is_proved(self):
        mended = self.write("mended.js", SOFTLOCK.read_text().replace("has: 'boots'", "has: ['boots', 'oil']"))
        self.assertEqual(clew("check", mended, "--engine", "explicit", "--no-reduce").returncode, 0)

    def test_several_worlds_give_an_array_and_the_worst_code(self):
        code, reports = clew_json("check", PROVED, SOFTLOCK)
        self.assertEqual((code, [report["verdict"] for report in reports]), (1, ["proved", "softlock"]))
        code, reports = clew_json("check", self.folder / "absent.js", SOFTLOCK)
        self.assertEqual((code, [report["verdict"] for report in reports]), (2, ["invalid", "softlock"]))

    def test_a_file_as_windows_saves_it_reads_the_same(self):
        clean = clew_json("check", SOFTLOCK)[1]
        saved = self.write("tale.txt", b"\xef\xbb\xbf" + SOFTLOCK.read_bytes().replace(b"\n", b"\r\n"))
        report = clew_json("check", saved)[1]
        self.assertEqual((report["states"], report["findings"][0]["fatal"][0]["line"]),
                         (clean["states"], clean["findings"][0]["fatal"][0]["line"]))

    def test_after_says_whether_the_win_is_still_there(self):
        code, report = clew_json("check", SOFTLOCK, "--after", self.write("m", "take boots\ngo across\n"))
        self.assertEqual((code, report["verdict"], report["states"]), (1, "unwinnable", 2))
        code, report = clew_json("check", SOFTLOCK, "--after", "-", input="go up\ntake oil\ngo down\ntake boots\ngo across")
        self.assertEqual((code, report["verdict"], report["shortest_win"]), (0, "proved", 3))

    def test_text_from_a_world_cannot_steer_the_terminal(self):
        run = clew("check", self.write("t.js", SOFTLOCK.read_text().replace("the net store", r"\x1b[2J")))
        self.assertIn(r"\x1b[2J", run.stdout)
        self.assertNotIn("\x1b", run.stdout + run.stderr)


class Refusals(Case):
    def test_a_bad_command_line_exits_2_and_says_why(self):
        for arguments, words in [
            ([], "Usage"), (["chek", PROVED], "did you mean 'check'?"), ([PROVED], "clew check"), (["check"], "WORLD"),
            (["check", PROVED, "--thread", "2"], "did you mean '--threads'?"), (["check", PROVED, "--threads", "0"], "--threads"),
            (["check", PROVED, "--memory", "lots"], "512M"), (["check", PROVED, "--time-limit", "nan"], "seconds"),
            (["check", PROVED, "--require", "luck"], "win, win-or-loss or ending"), (["check", self.folder], "folder"),
            (["check", PROVED, "--after", self.folder / "absent"], "cannot read"), (["check", "/dev/zero"], "larger than"),
            (["check", PROVED, "--json", self.folder / "no" / "r.json"], "cannot write"),
            (["check", self.write("notes.txt", "Dear diary")], "does not look like a world"),
        ]:
            with self.subTest(arguments):
                run = clew(*arguments)
                self.assertEqual(run.returncode, 2)
                self.assertIn(words, run.stderr)

    def test_options_that_do_not_go_together_are_named(self):
        for line, words in (("check --checkpoint-every 1", "--checkpoint-every requires --checkpoint"),
                            ("check --watch --checkpoint c", "--checkpoint excludes --watch"),
                            ("solve --query --win w", "--win excludes --query"), ("play --restore s --finding 1", "excludes --restore"),
                            ("map -o - --radius 1", "--radius requires --around"), ("map", "--output is required"),
                            ("map -o - --view rooms --project room", "are for '--view states'"), ("export", "--as is required"),
                            ("export --as smv --finding 1", "--finding is for"), ("simulate --runs 0", "--runs 0 is for --exact"),
                            ("simulate --unpaired", "requires --sweep"), ("simulate --sweep a=1", "--sweep: it takes 2 to 64"),
                            ("simulate --seed -1", "'-1' is not a whole number"), ("validate --win w", "does not take '--win'"),
                            ("check --disk 0x", "is not a size"), ("check --spill absent", "is not a folder")):
            command, *options = line.split()
            run = clew(command, PROVED, *options, cwd=self.folder)
            self.assertEqual((run.returncode, run.stdout, words in run.stderr), (2, "", True), (line, run.stderr))
        self.assertEqual(os.listdir(self.folder), [])

    def test_help_and_version(self):
        self.assertRegex(clew("--version").stdout, r"^clew \d+\.\d+\.\d+\n$")
        for command in ([], ["check"], ["validate"], ["solve"], ["replay"], ["map"], ["export"], ["generate"], ["new"], ["play"],
                        ["profile"], ["simulate"], ["forge"]):
            run = clew(*command, "--help")
            self.assertEqual(run.returncode, 0)
            self.assertRegex(run.stdout, "(?s)Usage: clew {0}.*Examples:.*clew {0}".format("".join(command)))

    def test_a_report_never_replaces_a_world(self):
        world = self.write("a.json", PROVED.read_text())
        self.assertEqual(clew("check", "--json", world, SOFTLOCK).returncode, 2)
        self.assertEqual(world.read_text(), PROVED.read_text())

    def test_a_report_replaces_an_older_one_and_leaves_nothing_else(self):
        for world in (SOFTLOCK, PROVED):
            self.assertIn(str(world), clew("check", world, "--json", self.folder / "r.json").stdout)
        self.assertEqual(json.loads((self.folder / "r.json").read_text())["verdict"], "proved")
        self.assertEqual(os.listdir(self.folder), ["r.json"])

    def test_validate_warns_of_a_misspelt_win_flag(self):
        code, report = clew_json("validate", self.write("t.js", SOFTLOCK.read_text().replace("win: true", "flag: 'lti'")))
        self.assertEqual(code, 0)
        self.assertIn("did you mean 'lti'", report["diagnostics"][0]["message"])

    def test_validate_does_not_search(self):
        self.assertEqual(clew_json("validate", self.generate("levers", 200))[0], 0)
        code, report = clew_json("validate", self.write("t.js", PROVED.read_text().replace("to: 'hut'", "to: 'hat'")))
        self.assertEqual((code, report["diagnostics"][0]["code"]), (2, "unknown-room"))


class SolveAndReplay(Case):
    def test_a_solution_replays_to_the_win(self):
        moves = clew("solve", PROVED).stdout
        code, transcript = clew_json("replay", PROVED, "-", input=moves)
        self.assertEqual((code, len(transcript["steps"]), transcript["steps"][-1]["ending"]), (0, 11, "win"))
        self.assertEqual(transcript["steps"][0]["inventory"], ["letter"])

    def test_solve_goes_on_from_the_moves_given(self):
        code, report = clew_json("solve", SOFTLOCK, "--after", self.write("m", "take boots"))
        self.assertEqual((code, report["win_path"][:2], report["shortest_win"]), (0, ["go up", "take oil"], 7))
        run = clew("solve", SOFTLOCK, "--after", self.write("m", "take boots\ngo across"))
        self.assertEqual(run.returncode, 1)
        self.assertIn("can no longer be won", run.stdout)
        self.assertIn("by the time of the move 'go across'", run.stdout)

    def test_moves_may_be_typed_loosely(self):
        moves = self.write("m", "\ufeff# my game\r\n\r\n  GO   out\t\r\ngo\u00a0along\r\n")
        self.assertEqual([step["room"] for step in clew_json("replay", PROVED, moves)[1]["steps"]], ["platform", "hut"])

    def test_prose_follows_the_rules_of_first_and_later(self):
        moves = self.write("m", "go out\ngo up\ngo along\nlook coat\nlook coat\ngo back\ngo along\ngo back\ngo in")
        steps = clew_json("replay", PROVED, moves)[1]["steps"]
        self.assertEqual((steps[1]["changed"], steps[1]["said"]), (False, ["The door at the top of the steps is locked."]))
        self.assertEqual((steps[3]["said"], steps[4]["said"]), (["A key drops from its pocket."], ["Only crumbs now."]))
        self.assertEqual((len(steps[2]["said"]), len(steps[6]["said"])), (2, 1))
        self.assertEqual(steps[8]["said"], ["The pigeonholes, and the cold stove."])

    def test_bad_moves_are_refused_with_their_lines(self):
        code, transcript = clew_json("replay", PROVED, self.write("m", "go out\ntake letter\ntake leter\ndance\n"))
        self.assertEqual((code, len(transcript["steps"])), (2, 1))
        errors = transcript["diagnostics"]
        self.assertEqual([(error["line"], error["code"]) for error in errors],
                         [(2, "move-not-offered"), (3, "unknown-move"), (4, "unknown-move")])
        self.assertIn("did you mean 'take letter'?", errors[1]["message"])
        self.assertIn("already ended", clew("replay", PROVED, "-", input=clew("solve", PROVED).stdout + "go in").stderr)
