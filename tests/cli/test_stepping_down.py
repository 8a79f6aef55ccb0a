"""A world that outgrows --memory gets the same report from less, and then from disk."""

import json
import os
import resource
import subprocess
from pathlib import Path

from harness import CLEW, PROVED, clew, clew_json
from scale_case import EXPLICIT, ScaleCase, without_profile


class SteppingDown(ScaleCase):
    def setUp(self):
        super().setUp()
        self.spill = self.folder / "spill"
        self.spill.mkdir()

    def squeezed(self, world, *options, **how):
        run = clew("check", world, *EXPLICIT, "--memory", "24M", "--spill", self.spill, "--json", "-", *options, **how)
        report = json.loads(run.stdout)
        self.assertLessEqual(report["profile"]["peak_memory_bytes"], 24 << 20)
        self.assertEqual(list(self.spill.iterdir()), [])
        return run, report

    def test_each_family_gives_the_same_report_and_says_how(self):
        for family, size in (("manor", 17), ("levers", 19), ("saga", 7), ("tangle", 19)):
            with self.subTest(family):
                world = self.generate(family, size, trap=True)
                run, report = self.squeezed(world)
                self.assertEqual((run.returncode, without_profile(report)), (1, self.left_alone(world)))
                steps = report["profile"]["lean"]["steps"]
                self.assertEqual(steps[:2], ["edges", "keys"])
                self.assertIn("edges are now regenerated", run.stderr)
                self.assertEqual(("tree" in steps, "trees" in run.stderr), (family == "saga",) * 2)
                self.assertEqual("disk" in steps, f"spilled to '{self.spill}'" in run.stderr)

    def test_a_world_that_fits_is_left_as_it_is(self):
        run, report = self.squeezed(PROVED)
        self.assertEqual((run.stderr, "lean" in report["profile"]), ("", False))

    def test_the_default_engine_solve_and_map_step_down_too(self):
        world = self.generate("tangle", 18, trap=True)
        for command in (("check",), ("solve",), ("map", "-o", "-")):
            with self.subTest(command[0]):
                run = clew(*command, world, "--memory", "20M")
                self.assertEqual(run.stdout, clew(*command, world).stdout)
                self.assertIn("edges are now regenerated", run.stderr)

    def test_a_full_disk_is_inconclusive(self):
        def restrict():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        world = self.generate("tangle", 20)
        for options, how, cause in ((("--disk", "1M"), {}, "--disk allows"), ((), {"preexec_fn": restrict}, "File too large")):
            run, report = self.squeezed(world, *options, **how)
            self.assertEqual((run.returncode, report["verdict"], report["stopped_by"]), (3, "inconclusive", "disk"))
            self.assertIn(cause, run.stderr)
        self.assertIn("a full disk came before an answer", clew("check", world, *EXPLICIT, "--memory", "24M", "--disk", "1M").stdout)

    def test_without_a_disk_memory_is_the_limit(self):
        _, report = self.squeezed(self.generate("tangle", 20), "--disk", "0")
        self.assert_figures(report, {"verdict": "inconclusive", "stopped_by": "memory"})
        self.assertEqual(report["profile"]["lean"]["disk_bytes"], 0)

    def test_a_kill_leaves_no_file(self):
        command = [CLEW, "check", self.generate("tangle", 23), *EXPLICIT, "--memory", "24M"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(self.spill)}) as process:
            self.assertTrue(any("spilled" in line for line in process.stderr))
            files = [os.path.realpath(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
            process.kill()
        self.assertTrue(any(file.startswith(str(self.spill)) for file in files))
        self.assertEqual(list(self.spill.iterdir()), [])

    def test_a_world_that_no_disk_could_hold_is_not_spilled(self):
        command = ("check", self.generate("levers", 60), *EXPLICIT, "--memory", "40M", "--disk", "1G", "--checkpoint", self.spill)
        code, report = clew_json(*command, "--checkpoint-every", "0")
        self.assertEqual((code, report["stopped_by"], "lean" in report["profile"]), (3, "memory", False))
        code, resumed = clew_json(*command)
        self.assertEqual((code, resumed["stopped_by"], resumed["profile"]["lean"]["disk_bytes"]), (3, "memory", 0))

    def test_a_very_deep_world_keeps_to_its_budget(self):
        def carry(bit):
            lower = [f"b{other}" for other in range(bit)]
            return {"if": {"noflag": f"b{bit}", "flag": lower}, "do": [{"flag": f"b{bit}"}, *({"unflag": flag} for flag in lower)]}

        things = {f"t{bit}": {"at": "hall", "verbs": {"pull": carry(bit)}} for bit in range(19)}
        counter = {"start": "hall", "win": {"flag": "b18"}, "rooms": {"hall": {}}, "things": things}
        self.squeezed(self.write("counter.json", json.dumps(counter)))

    def test_bad_options_are_refused(self):
        for options, words in ((("--spill", self.folder / "missing"), "not a folder"), (("--spill", PROVED), "not a folder"),
                               (("--disk", "lots"), "512M"), (("--checkpoint-every", "5"), "--checkpoint"),
                               (("--checkpoint", self.folder, "--watch"), "excludes")):
            run = clew("check", PROVED, *options)
            self.assertEqual(run.returncode, 2)
            self.assertIn(words, run.stderr)
