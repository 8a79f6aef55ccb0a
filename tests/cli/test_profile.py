import json

from harness import PROVED, Case, clew, clew_json


class Profile(Case):
    def test_its_parts_add_up_to_the_counts(self):
        for threads in (1, 2):
            code, report = clew_json("profile", self.generate("manor", 10), "--threads", threads)
            profile = report["profile"]
            self.assertEqual((code, profile["actions_sampled"], len(profile["workers"])), (0, False, threads))
            self.assertEqual(sum(profile["frontier"]), report["states"])
            self.assertEqual(sum(action["enabled"] for action in profile["actions"]), report["edges"])
            self.assertEqual(sum(action["new_states"] for action in profile["actions"]), report["states"] - 1)
            self.assertAlmostEqual(sum(profile["table"]["probe_lengths"]), 1)

    def test_it_blames_drop_and_measures_what_that_costs(self):
        world = self.generate("manor", 10)
        _, report = clew_json("profile", world)
        tale = world.read_text()
        for key in ("key0", "key1", "key2"):
            tale = tale.replace(f'{{"drop": "{key}"}}', "")
        without = clew_json("check", self.write("without.js", tale))[1]["states"]
        advice = report["profile"]["advice"][0]
        self.assertIn("'drop' on these 3 things multiplies the space by about", advice["text"])
        self.assertIn(f"Without it there are {without:,} states", advice["text"])
        self.assertIn('"drop"', world.read_text().splitlines()[advice["line"] - 1])

    def test_each_free_toggle_doubles_the_space(self):
        variables = clew_json("profile", self.generate("levers", 10))[1]["profile"]["variables"]
        toggles = [variable for variable in variables if variable["variable"].startswith("up")]
        self.assertEqual([(toggle["values_seen"], round(toggle["multiplier"], 1)) for toggle in toggles], [(2, 2.0)] * 10)

    def test_it_advises_after_a_limit(self):
        for limit in (("--time-limit", "0.3"), ("--memory", "100M")):
            code, report = clew_json("profile", self.generate("manor", 30), "--engine", "explicit", *limit)
            self.assertEqual((code, report["verdict"]), (3, "inconclusive"))
            self.assertIn("'drop' on these 7 things", report["profile"]["advice"][0]["text"])

    def test_it_changes_nothing_else_in_a_report(self):
        world = self.generate("saga", 2, trap=True)
        plain, profiled = clew_json("check", world)[1], clew_json("check", world, "--profile")[1]
        self.assertNotIn("advice", plain.pop("profile"))
        self.assertIn("deep and thin", profiled.pop("profile")["advice"][-1]["text"])
        self.assertEqual(plain, profiled)

    def test_scaling_and_trace_events(self):
        trace = self.folder / "trace.json"
        _, report = clew_json("profile", self.generate("levers", 14), "--engine", "explicit", "--threads", 3, "--scaling", "--trace", trace)
        self.assertEqual([run["threads"] for run in report["profile"]["scaling"]], [1, 2, 3])
        spans = [event for event in json.loads(trace.read_text())["traceEvents"] if event["ph"] == "X"]
        self.assertLessEqual({"read", "explore", "reverse", "shared work"}, {span["name"] for span in spans})
        self.assertEqual({span["tid"] for span in spans}, {1, 2, 3, 4})

    def test_the_text_has_every_part_even_for_a_world_of_one_state(self):
        for world in (PROVED, self.write("one.json", '{"start": "a", "win": {"flag": "w"}, "rooms": {"a": {}}}')):
            text = clew("profile", world).stdout
            for part in ("Phase", "Thread", "Memory", "States by depth", "█", "Advice"):
                self.assertIn(part, text)

    def test_a_chart_says_how_many_bars_it_leaves_out(self):
        world, page = self.generate("levers", 14), self.folder / "report.html"
        _, report = clew_json("check", world, "--profile", "--html", page)
        self.assertIn(f">and {len(report['profile']['variables']) - 12} more<", page.read_text())
