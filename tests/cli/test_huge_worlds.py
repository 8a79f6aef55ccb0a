"""Worlds that no table holds, and the choice of engine."""

import json

from harness import ROOT, Case, clew, clew_json, fatal_moves

HUGE = [entry for entry in json.loads((ROOT / "bench" / "expected.json").read_text()) if entry["tier"] == "huge"]
COUNTS = ("verdict", "states", "edges", "win_states", "stuck_states")


class HugeWorlds(Case):
    def play(self, world, moves):
        return clew_json("replay", world, self.write("moves.txt", "\n".join(moves)))[1]["steps"]

    def test_default_options_give_verdicts_counts_and_traces_that_replay(self):
        self.assertEqual(len(HUGE), 7)
        for entry in HUGE:
            with self.subTest(**{name: entry[name] for name in ("family", "size", "trap")}):
                world = self.generate(entry["family"], entry["size"], entry["trap"])
                _, report = clew_json("check", world)
                self.assert_figures(report, {name: entry[name] for name in COUNTS if name in entry})
                self.assertEqual(report["shortest_win"], len(report["win_path"]))
                if entry["family"] != "saga":
                    self.assertEqual(self.play(world, report["win_path"])[-1]["ending"], "win")
                if entry["trap"]:
                    self.assertIn(entry["planted"], {action for action, _ in fatal_moves(report)})
                    trace = self.write("trace.txt", "\n".join(report["findings"][0]["trace"]))
                    self.assertEqual(report["shortest_softlock"], len(report["findings"][0]["trace"]))
                    self.assertEqual(clew_json("solve", world, "--after", trace)[1]["verdict"], "unwinnable")

    def test_the_profile_gives_no_count_that_its_counter_cannot_hold(self):
        _, report = clew_json("check", self.generate("levers", 70))
        self.assertGreater(int(report["states"]), 2**64)
        self.assert_figures(report["profile"], {"states_seen": None, "states_per_second": None})

    def test_the_report_does_not_depend_on_the_engine_nor_the_engine_on_the_threads(self):
        for family, size in (("manor", 17), ("levers", 18), ("saga", 4), ("tangle", 12)):
            with self.subTest(family):
                world = self.generate(family, size, trap=True)
                runs = [("--threads", 1), ("--threads", 3), ("--engine", "explicit", "--no-reduce"), ("--engine", "symbolic")]
                reports = [clew_json("check", world, *options)[1] | {"profile": None} for options in runs]
                self.assertEqual(reports[0], reports[1])
                self.assertEqual([report["engine"] for report in reports[2:]], ["explicit", "symbolic"])
                for report in reports[1:]:
                    self.assertEqual(report | {"engine": None}, reports[0] | {"engine": None})

    def cluttered(self):
        """A tangle, which diagrams cannot hold, times 50 switches that matter to nothing."""
        tale = self.generate("tangle", 16, trap=True).read_text()
        switches = "".join(f"s{i}: {{at: 'cave0', verbs: {{on: {{do: [{{flag: 's{i}'}}]}}}}}}," for i in range(50))
        return self.write("cluttered.js", tale.replace("things: {", "things: {" + switches))

    def test_a_reduced_model_answers_where_neither_engine_can_count(self):
        plain = clew_json("check", self.generate("tangle", 16, trap=True))[1]
        for engine in ("auto", "explicit"):
            _, report = clew_json("check", self.cluttered(), "--engine", engine, "--memory", "300M", "--disk", "0")
            self.assert_figures(report, {name: plain[name] for name in ("verdict", "win_path", "shortest_softlock")})
            self.assert_figures(report, {"states": None, "reductions": ["slicing"], "stopped_by": None})
            self.assertEqual(fatal_moves(report), fatal_moves(plain))

    def test_limits_end_every_engine_without_a_false_answer(self):
        world = self.generate("tangle", 40)
        for engine in ("auto", "symbolic"):
            for limit, reason in ((("--time-limit", "0.3"), "time"), (("--memory", "60M", "--disk", "0"), "memory")):
                code, report = clew_json("check", world, "--engine", engine, *limit)
                self.assertEqual((code, report["verdict"], report["stopped_by"]), (3, "inconclusive", reason))
                if reason == "memory":
                    self.assertLessEqual(report["profile"]["peak_memory_bytes"], 60 << 20)

    def test_a_softlock_that_is_certain_is_reported_though_a_limit_stops_its_trace(self):
        _, report = clew_json("check", self.generate("manor", 60, trap=True), "--memory", "60M")
        self.assert_figures(report, {"verdict": "softlock", "stopped_by": "memory"})

    def test_at_a_limit_a_greedy_search_finds_a_deep_win(self):
        world = self.generate("manor", 30)
        _, report = clew_json("solve", world, "--engine", "explicit", "--no-reduce", "--memory", "60M")
        self.assertEqual((report["verdict"], report["shortest_win"]), ("winnable", None))
        self.assertEqual(self.play(world, report["win_path"])[-1]["ending"], "win")

    def test_the_profile_shows_the_race_and_what_each_reduction_buys(self):
        world = self.generate("saga", 12)
        _, report = clew_json("profile", world)
        profile = report["profile"]
        self.assertEqual([profile["turns"][-1][name] for name in ("engine", "outcome")], ["symbolic", "finished"])
        self.assertEqual([row["pass"] for row in profile["reductions"]], ["slicing", "dead variables", "merging"])
        states = [report["states"]] + [row["states"] for row in profile["reductions"]]
        self.assertEqual(states, sorted(states, reverse=True))
        self.assertLess(states[-1] * 1000, states[0])
        self.assertIn("Diagrams", clew("profile", self.generate("manor", 17)).stdout)
