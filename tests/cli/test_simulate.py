"""`clew simulate` as a user meets it: every format, its options, its files and its limits."""

import csv
import io
import json
import os
import pty
import signal
import subprocess

from harness import CLEW, ODD, PROVED, ROOT, SOFTLOCK, Case, clew, clew_json, read_terminal
from small_scenario import cut_down

EXAMPLES = ROOT / "worlds" / "examples"
WIN = {"do": [{"win": True}]}
FOREVER = ("--runs", 10**12)


def counts(report):
    return {result: figure["runs"] for result, figure in report["results"].items()}


class SimulateCase(Case):
    def simulate(self, *arguments, code=0):
        exit_code, report = clew_json("simulate", *arguments)
        self.assertEqual(exit_code, code, report["diagnostics"])
        return report

    def tale(self, rooms, things, name="tale.json"):
        return self.write(name, json.dumps({"start": next(iter(rooms)), "win": {"flag": "won"}, "rooms": rooms, "things": things}))

    def scenario(self):
        return self.write("scenario.json", json.dumps(cut_down()))

    def runs_in_trace(self, *arguments):
        """Each run's moves, and the record of its end."""
        records = [json.loads(line) for line in clew("simulate", *arguments, "--trace", "-").stdout.splitlines()]
        return [([move for move in records if move["type"] == "move" and move["run"] == end["run"]], end)
                for end in records if end["type"] == "end"]


class Figures(SimulateCase):
    def test_odds_that_can_be_worked_out_by_eye(self):
        # From the ledge, the jump, the bell and the walk are equally likely, and the walk comes back in one more move.
        world = self.tale({"ledge": {"exits": {"down": {"to": "pit"}, "along": {"to": "path"}}}, "pit": {},
                           "path": {"exits": {"back": {"to": "ledge"}}}}, {"bell": {"at": "ledge", "verbs": {"ring": WIN}}})
        for options, stuck, moves in (((), 1 / 2, 2), (("--set", "weight:ring *=0.25"), 4 / 5, 2.6), (("--set", "room=path"), 1 / 2, 3)):
            report = self.simulate(world, "--exact", "--runs", 0, *options)
            for figure, truth in ((report["results"]["stuck"], stuck), (report["findings"][0], stuck),
                                  (report["endings"][0], 1 - stuck), (report["moves"], moves)):
                self.assertLessEqual(abs(figure["exact"] - truth), figure["error"] + 1e-15)
                self.assertLess(figure["error"], 1e-9)

    def test_every_format_runs_and_its_figures_add_up(self):
        worlds = [EXAMPLES / name for name in ("low-tide.js", "ferry.clf", "cold-store.cep", "ice-house", "small-cave.yaml")]
        for world in worlds + [self.scenario()]:
            with self.subTest(world.name):
                report = self.simulate(world, "--runs", 500)
                self.assertEqual(sum(counts(report).values()), 500)
                self.assertEqual(sum(ending["runs"] for ending in report["endings"]), counts(report)["won"] + counts(report)["lost"])
                self.assertEqual(sum(finding["runs"] for finding in report["findings"]), counts(report)["stuck"])
                self.assertFalse(report["stuck_is_lower_bound"])
                for length in filter(report.get, ("moves", "rounds")):
                    self.assertEqual({result: sum(part[result] for part in report[length]["histogram"]) for result in counts(report)},
                                     counts(report))
                    for places in filter(None, (report["rooms"], report["regions"])):
                        self.assertAlmostEqual(sum(place[length]["mean"] for place in places), report[length]["mean"])
        self.assertEqual([region["id"] for region in report["regions"]], [f"chapter {n}" for n in (1, 2, 3, 4)])
        self.assertGreater(report["gauges"][0]["by_result"]["won"]["min"], 0)

    def test_a_scenario_that_is_checked_without_its_limits_still_gets_exact_odds(self):
        report = self.simulate(self.scenario(), "--exact", "--runs", 0)
        self.assertAlmostEqual(sum(ending["exact"] for ending in report["endings"]), 1)
        self.assertAlmostEqual(sum(region["rounds"]["exact"] for region in report["regions"]), report["rounds"]["exact"])

    def test_a_run_stops_at_its_fatal_move_and_is_put_down_to_that_finding(self):
        world = EXAMPLES / "cold-store.cep"
        findings = clew_json("check", world)[1]["findings"]
        runs = self.runs_in_trace(world, "--runs", 60)
        self.assertGreater(len({end["finding"] for _, end in runs}), 3)
        for moves, end in runs:
            self.assertIn(moves[-1]["action"], [fatal["action"] for fatal in findings[end["finding"] - 1]["fatal"]])

    def test_the_witness_engine_gives_traps_that_are_certain(self):
        whole = self.simulate(SOFTLOCK)
        report = self.simulate(SOFTLOCK, "--engine", "witness")
        self.assertTrue(report["stuck_is_lower_bound"])
        self.assertEqual((counts(report), report["findings"][0]["runs"]), (counts(whole), counts(whole)["stuck"]))

    def test_a_cause_about_a_thing_with_copies_still_gives_a_trap_that_is_certain(self):
        options = (EXAMPLES / "ice-house", "--win", "thaw", "--runs", 2000)
        report = self.simulate(*options)
        self.assertGreater(report["findings"][0]["runs"], 100)
        self.assertEqual(counts(report)["won"], counts(self.simulate(*options, "--no-check"))["won"])

    def test_without_a_check_stuck_runs_are_unfinished_and_it_says_so(self):
        checked = self.simulate(SOFTLOCK, "--runs", 300, "--exact")
        report = self.simulate(SOFTLOCK, "--runs", 300, "--exact", "--no-check", "--max-moves", 200)
        self.assertEqual(counts(report), counts(checked) | {"stuck": 0, "unfinished": counts(checked)["stuck"]})
        self.assertEqual((report["check"], report["stuck_is_lower_bound"], report["moves"]["max"]), (None, True, 200))
        self.assertAlmostEqual(report["exact"]["endless"], checked["results"]["stuck"]["exact"])
        self.assertRegex(clew("simulate", SOFTLOCK, "--runs", 9, "--no-check").stdout, r"lower bound[\s\S]*cut off at 10,000 moves")

    def test_an_unwinnable_world_is_stuck_from_the_start_unless_any_ending_will_do(self):
        options = (SOFTLOCK, "--runs", 20, "--set", "oil=_gone", "--lose", "at:island")
        report = self.simulate(*options)
        self.assertEqual((counts(report)["stuck"], report["moves"]["max"], report["check"]["stuck_from_start"]), (20, 0, True))
        self.assertEqual(counts(self.simulate(*options, "--require", "ending"))["lost"], 20)

    def test_a_world_with_no_win_comes_to_rest(self):
        run = clew("simulate", self.write("drip.clf", "a : type. b : type. drip : a -o {b}. init : type = {a * a}."))
        self.assertRegex(run.stdout, r"at rest +10,000 +100\.00%")
        self.assertNotIn("stuck", run.stdout)

    def test_a_sweep_plays_each_value_as_set_would(self):
        moves = self.write("moves.txt", "take boots\n")
        options = (SOFTLOCK, "--runs", 200, "--after", moves)
        for variant in self.simulate(*options, "--sweep", "start:oil=store,inv,island")["sweep"]["variants"]:
            alone = self.simulate(*options, "--set", f"oil={variant['value']}")
            self.assertEqual((variant["results"], variant["moves"]), (alone["results"], alone["moves"]))
            self.assertEqual(variant["check"]["verdict"], "softlock" if variant["value"] == "store" else "proved")


class Files(SimulateCase):
    OUTPUTS = ("json", "csv", "markdown", "html", "trace")

    def outputs(self, *arguments):
        paths = {kind: self.folder / f"out.{kind}" for kind in self.OUTPUTS}
        run = clew("simulate", *arguments, *(word for kind, path in paths.items() for word in (f"--{kind}", path)))
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return {kind: path.read_bytes().decode() for kind, path in paths.items()} | {"text": run.stdout}

    def test_a_seed_gives_the_same_bytes_at_any_thread_count(self):
        for options in ((SOFTLOCK, "--exact", "--runs", 30000, "--sweep", "weight:go *=1,3"),
                        (self.scenario(), "--no-check", "--runs", 3000, "--sweep", "party_life=12,9")):
            one, *others = [self.outputs(*options, "--trace-runs", 3, "--threads", threads) for threads in (1, 2, 8)]
            for outputs in [one] + others:
                outputs["json"] = outputs["json"].partition('"profile"')[0]
            self.assertEqual(others, [one, one])
        self.assertNotEqual(self.outputs(*options, "--trace-runs", 3, "--seed", 2)["csv"], one["csv"])

    def test_a_trace_holds_the_runs_that_were_counted_and_replays(self):
        for world, options in ((SOFTLOCK, ()), (EXAMPLES / "ice-house", ()), (EXAMPLES / "ferry.clf", ()),
                               (self.scenario(), ("--no-check",))):
            runs = self.runs_in_trace(world, "--runs", 1000, "--trace-runs", 4, *options)
            self.assertEqual(sum(len(moves) for moves, _ in runs) / 4, self.simulate(world, "--runs", 4, *options)["moves"]["mean"])
            for moves, end in runs:
                with self.subTest(world.name, run=end["run"]):
                    code, replay = clew_json("replay", world, "-", input="".join(move["action"] + "\n" for move in moves))
                    self.assertEqual((code, len(replay["steps"])), (0, end["moves"]))
                    self.assertEqual((replay["steps"][-1]["room"], replay["steps"][-1]["ending"]), (end["room"], end["ending"]))

    def test_text_in_csv_cannot_become_a_formula_and_numbers_stay_numbers(self):
        formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "  =1+1", "\u3000=1+1", "＝1+1", "＋1", "－1", "＠A1", '=HYPERLINK("a","b")', "-inf"]
        shown = {name: "'" + name for name in formulas} | {"\t=1": "\\t=1", "\r=1": "\\x0d=1", "a;=1": "a;'=1", "-5": "-5", "a,b": "a,b"}
        world = self.tale({"hall": {"exits": {f"way{i}": {"to": name} for i, name in enumerate(shown)}}} | {name: {} for name in shown},
                          {"bell": {"at": "hall", "verbs": {"ring": WIN}}})
        text = self.outputs(world, "--runs", 400, "--sweep", "room=hall,+1+1")["csv"]
        self.assertNotRegex(text, r"[^\r]\n")
        rows = list(csv.DictReader(io.StringIO(text, newline=""), strict=True))
        self.assertEqual({row["name"] for row in rows if row["section"] == "room"}, {"hall", *shown.values()})
        self.assertEqual({row["value"] for row in rows}, {"hall", "'+1+1"})
        numbers = [float(row[column]) for row in rows for column in ("runs", "estimate", "low", "high") if row[column] != ""]
        self.assertLess(min(numbers), 0)

    def test_odd_names_stay_text(self):
        outputs = self.outputs(ODD, "--runs", 50, "--exact")
        for kind, text in outputs.items():
            self.assertNotIn("\x1b", text, kind)
        self.assertNotIn("<script", outputs["html"])
        self.assertNotRegex(outputs["markdown"], r"(?<!\\)<")
        name = "a|b [c](http://d.example) www.e.example f@g.example `h` *i*\n# j"
        table = self.outputs(self.tale({"a": {"name": name, "exits": {"on": {"to": "b"}}}, "b": {}},
                                       {"bell": {"at": "b", "verbs": {"ring": WIN}}}), "--runs", 5)["markdown"]
        self.assertIn(r"| a\|b \[c\](http\://d.example) www\.e.example f@&#8288;g.example \`h\` \*i\*\\n\# j |", table)

    def test_its_own_files_can_be_replaced_but_no_world_can(self):
        world = self.tale({"const WORLD = {start: 1, rooms: 2}": {"exits": {"on": {"to": "b"}}}, "b": {}},
                          {"bell": {"at": "b", "verbs": {"ring": WIN}}})
        self.assertEqual(self.outputs(world, "--runs", 5)["trace"], self.outputs(world, "--runs", 5)["trace"])
        for kind in self.OUTPUTS:
            run = clew("simulate", SOFTLOCK, f"--{kind}", world)
            self.assertEqual((run.returncode, "will not overwrite" in run.stderr), (2, True))

    def test_the_exported_model_has_what_a_simulation_needs(self):
        model = json.loads(clew("export", self.scenario(), "--as", "model").stdout)
        for part, field in (("actions", "starts_round"), ("actions", "weight_from"), ("variables", "is_gauge"), ("endings", "is_limit")):
            self.assertTrue(any(item[field] for item in model[part]), field)


class Refusals(SimulateCase):
    def test_bad_options(self):
        for options, words in (
                ("--runs -1", "not a whole number"), ("--runs 0", "--exact"), ("--seed x", "not a whole number"),
                ("--max-moves 0", "from 1"), ("--unpaired", "--sweep"), ("--trace-runs 5", "--trace"), ("--set oil", "PARAM=VALUE"),
                ("--sweep oil=inv", "use --set"), ("--set oyl=inv", "did you mean 'oil'"), ("--set start:oyl=inv", "no variable"),
                ("--sweep oil=inv,stor", "did you mean 'store'"), ("--set weight:fly*=2", "no action"), ("--set weight:go*=-1", "from 0"),
                ("--set weight:go*=nan", "from 0"), ("--set max-moves=1.5", "whole number"), ("--csv - --json -", "standard output"),
                ("--after nowhere.txt", "nowhere.txt")):
            with self.subTest(options):
                run = clew("simulate", SOFTLOCK, *options.split())
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(words, run.stderr)
        for setting in ("party_lyfe=3", "weight:*cast*=0.5"):
            self.assertEqual(self.simulate(self.scenario(), "--set", setting, code=2)["diagnostics"][-1]["code"], "bad-parameter")

    def test_too_many_states_for_exact_odds_still_gives_the_sample(self):
        for world, options in ((PROVED, ("--max-states", 5)), (self.generate("manor", 20), ("--max-moves", 50))):
            report = self.simulate(world, "--exact", "--runs", 100, *options, code=3)
            self.assertEqual((report["exact"]["stopped_by"], report["moves"]["exact"], report["runs"]), ("capacity", None, 100))

    def test_a_time_limit_gives_what_fewer_runs_would(self):
        report = self.simulate(SOFTLOCK, *FOREVER, "--time-limit", 0.2, code=3)
        self.assertEqual(report["stopped_by"], "time")
        self.assertEqual(report["moves"], self.simulate(SOFTLOCK, "--runs", report["runs"])["moves"])

    def test_a_world_that_cannot_be_checked_in_time_is_played_with_the_traps_that_are_certain(self):
        switches = {f"s{i}": {"at": "hall", "verbs": {"on": {"do": [{"flag": f"f{i}"}]}}} for i in range(50)}
        world = self.tale({"hall": {"exits": {"down": {"to": "pit"}}}, "pit": {"exits": {"on": {"to": "sump"}}},
                           "sump": {"exits": {"back": {"to": "pit"}}}}, switches | {"bell": {"at": "hall", "verbs": {"ring": WIN}}})
        report = self.simulate(world, "--runs", 200, "--engine", "explicit", "--no-reduce", "--time-limit", 0.4, code=3)
        self.assertEqual((report["check"]["stopped_by"], report["stuck_is_lower_bound"], report["runs"]), ("time", True, 200))
        self.assertEqual(counts(report)["won"], counts(self.simulate(world, "--runs", 200, "--no-check", "--max-moves", 99))["won"])
        self.assertEqual(counts(report)["unfinished"], 0)

    def test_ctrl_c_after_progress_on_a_terminal(self):
        terminal, far_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        command = [CLEW, "simulate", SOFTLOCK, *map(str, FOREVER), "--time-limit", "30"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=far_end, env={"TERM": "xterm"}, encoding="utf-8") as process:
            os.close(far_end)
            self.assertRegex(read_terminal(terminal, b" runs"), rb"simulate: [\d,]+ of 1,000,000,000,000 runs")
            process.send_signal(signal.SIGINT)
            text = process.stdout.read()
        self.assertEqual(process.returncode, 3)
        self.assertRegex(text, r"cut short by an interrupt[\s\S]*won +[\d,]+ +5\d\.")
