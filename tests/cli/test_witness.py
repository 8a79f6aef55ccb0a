"""The witness engine at the command line, on worlds that the exact engines can check too."""

from harness import PROVED, ROOT, SOFTLOCK, Case, clew, clew_json, fatal_moves

EXAMPLES = ROOT / "worlds" / "examples"
CAVE = EXAMPLES / "small-cave.yaml"


def witness(*arguments, **options):
    return clew_json(*arguments, "--engine", "witness", **options)


class Witness(Case):
    def test_in_every_format_its_fatal_moves_are_among_the_exact_ones(self):
        for world in (SOFTLOCK, CAVE, self.generate("manor", 6, trap=True), EXAMPLES / "ice-house", EXAMPLES / "cold-store.cep"):
            with self.subTest(world.name):
                exact, report = clew_json("check", world)[1], witness("check", world)[1]
                self.assertEqual(report["engine"], "witness")
                self.assertEqual(report["verdict"], "softlock" if exact["verdict"] == "softlock" else "inconclusive")
                self.assertLessEqual(fatal_moves(report), fatal_moves(exact))
                self.assertIn(report["shortest_softlock"], (None, exact["shortest_softlock"]))
                self.assertGreaterEqual(len(report["win_path"]), exact["shortest_win"])

    def test_it_never_says_proved_and_says_what_is_open(self):
        code, report = witness("check", PROVED)
        self.assertEqual((code, report["verdict"]), (3, "inconclusive"))
        self.assertTrue(report["scope"]["open"])
        self.assertIn("Open:", clew("check", PROVED, "--engine", "witness").stdout)

    def test_both_kinds_of_engine_name_the_treasure_lost(self):
        finding = next(finding for finding in witness("check", CAVE)[1]["findings"] if finding["trace"][-1] == "throw gold")
        moves = self.write("moves.txt", "\n".join(finding["trace"]))
        for engine in ("auto", "witness"):
            with self.subTest(engine):
                code, report = clew_json("check", CAVE, "--after", moves, "--engine", engine)
                self.assertEqual((code, report["verdict"], report["lost"], report["perhaps_lost"]), (1, "unwinnable", ["NUGGET"], []))
        self.assertRegex(clew("check", CAVE, "--after", moves).stdout, r"Lost +the gold")

    def test_the_last_death_is_a_loss_and_no_trap(self):
        report = clew_json("check", CAVE)[1]
        self.assertTrue(all(finding["lost"] for finding in report["findings"]))
        self.assertNotIn("deaths", [fact["variable"] for finding in report["findings"] for fact in finding["facts"]])

    def test_a_goal_names_treasures(self):
        self.assertEqual(witness("solve", CAVE, "--win", "home:NUGGET")[1]["win_path"][-1], "drop gold")
        run = clew("solve", CAVE, "--win", "home:NUGET")
        self.assertEqual(run.returncode, 2)
        self.assertIn("did you mean 'NUGGET'", run.stderr)

    def test_a_world_without_a_win_is_refused(self):
        world = self.write("w.cep", "a : pred.\nstage s = { r : a -o a. }\ncontext c = { a }.\n#trace _ s c.\n")
        run = clew("check", world, "--engine", "witness")
        self.assertEqual(run.returncode, 2)
        self.assertIn("needs a win", run.stderr)
