"""A search that is saved, stopped in any way, and resumed."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import CLEW, PROVED, ROOT, SOFTLOCK, clew, clew_json
from scale_case import EXPLICIT, ScaleCase, without_profile

RELEASED = ROOT / "tests" / "cli" / "checkpoint.v1"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Checkpoints(ScaleCase):
    def setUp(self):
        super().setUp()
        self.saved = self.folder / "saved"

    def start(self, world, *options):
        command = [CLEW, "check", world, *EXPLICIT, "--checkpoint", self.saved, "--json", "-", *options]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def resume(self, world, *options):
        return clew_json("check", world, *EXPLICIT, "--checkpoint", self.saved, *options)

    def test_killed_at_twenty_moments(self):
        world = self.generate("tangle", 17, trap=True)
        alone = self.left_alone(world)
        options = ("--checkpoint-every", "0", "--memory", "20M")
        began = time.monotonic()
        self.assertEqual(without_profile(self.resume(world, *options)[1]), alone)
        seconds = time.monotonic() - began
        dice, resumed = random.Random(1), 0
        for moment in range(20):
            process = self.start(world, *options, "--threads", str(dice.randint(1, 3)))
            time.sleep(dice.uniform(0, 0.8 * seconds))
            # The draft is there only in the middle of a save.
            while moment % 2 and process.poll() is None and not (self.saved / "manifest.clew.draft").exists():
                pass
            process.kill()
            process.wait()
            code, report = self.resume(world, "--threads", str(dice.randint(1, 3)))
            self.assertEqual((code, without_profile(report)), (1, alone), moment)
            self.assertFalse(self.saved.exists() and contents(self.saved))
            resumed += report["profile"].get("lean", {}).get("states_restored", 0) > 0
        self.assertGreater(resumed, 5)

    def test_a_signal_saves(self):
        world = self.generate("tangle", 20, trap=True)
        alone = self.left_alone(world)
        for number, options in ((signal.SIGINT, ()), (signal.SIGTERM, ("--memory", "24M"))):
            process = self.start(world, "--checkpoint-every", "1000", "--threads", "1", *options)
            if options:
                self.assertTrue(any("spilled" in line for line in process.stderr))
            else:
                self.wait_for(lambda: cpu_seconds(process) >= 0.15, process)
            process.send_signal(number)
            output, errors = process.communicate()
            self.assertEqual(json.loads(output)["stopped_by"], "interrupt")
            self.assertIn("the same command resumes it", errors)
            run = clew("check", world, *EXPLICIT, "--checkpoint", self.saved, "--json", "-")
            self.assertEqual(without_profile(json.loads(run.stdout)), alone)
            self.assertIn("resuming from", run.stderr)

    def released(self, world="world.js", saved="saved"):
        shutil.rmtree(self.saved, ignore_errors=True)
        shutil.copytree(RELEASED / saved, self.saved)
        return RELEASED / world

    def test_version_1_opens_in_every_release(self):
        for names in ((), ("long-keys.js", "saved-long-keys")):
            world = self.released(*names)
            code, report = self.resume(world)
            self.assertEqual((code, without_profile(report)), (1, self.left_alone(world)))
            self.assertEqual(report["profile"]["lean"]["states_restored"], report["states"])

    def test_only_a_proof_spends_what_an_earlier_run_saved(self):
        world = self.released()
        for command in (("solve",), ("solve", *EXPLICIT), ("check", "--engine", "witness")):
            clew(*command, world, "--checkpoint", self.saved)
        self.assertGreater(self.resume(world)[1]["profile"]["lean"]["states_restored"], 0)
        self.assertEqual(contents(self.saved), {})

    def test_more_parts_than_may_be_open_at_once(self):
        def restrict():
            resource.setrlimit(resource.RLIMIT_NOFILE, (12, 12))

        world = self.generate("saga", 7)
        for _ in range(12):
            parts = len(list(self.saved.glob("states-*")))
            process = self.start(world, "--checkpoint-every", "0", "--threads", "1")
            self.wait_for(lambda: len(list(self.saved.glob("states-*"))) > parts, process)
            process.terminate()
            process.wait()
        report = clew_json("check", world, *EXPLICIT, "--checkpoint", self.saved, preexec_fn=restrict)[1]
        self.assertEqual(without_profile(report), self.left_alone(world))

    def assert_refused(self, world, file, words):
        before = contents(self.saved)
        run = clew("check", world, *EXPLICIT, "--checkpoint", self.saved, "--json", "-")
        report = json.loads(run.stdout)
        self.assertEqual((run.returncode, report["verdict"], report["diagnostics"][-1]["code"]), (2, "invalid", "bad-checkpoint"))
        self.assertRegex(run.stderr, f"{file}: error: .*{words}")
        self.assertEqual(contents(self.saved), before)

    def test_any_damage_is_named_and_left_alone(self):
        dice = random.Random(2)
        for name, whole in contents(RELEASED / "saved").items():
            damaged = [b"", whole[: len(whole) // 2], whole[:-1], None]
            for at in (0, 16, len(whole) - 1, *(dice.randrange(len(whole)) for _ in range(20))):
                damaged.append(whole[:at] + bytes([whole[at] ^ 1 << dice.randrange(8)]) + whole[at + 1 :])
            for content in damaged:
                world = self.released()
                (self.saved / name).unlink() if content is None else (self.saved / name).write_bytes(content)
                self.assert_refused(world, self.saved / name, "damaged")

    def test_a_foreign_one_is_named_and_left_alone(self):
        world = self.released()
        self.assert_refused(PROVED, self.saved / "manifest.clew", "foreign")
        edited = self.write("world.js", world.read_text().replace('"noflag"', '"flag"', 1))
        self.assert_refused(edited, self.saved / "manifest.clew", "foreign")

    def test_new_prose_is_no_new_world(self):
        edited = self.write("world.js", "// A remark.\n" + self.released().read_text().replace("A room.", "A dry room."))
        self.assertGreater(self.resume(edited)[1]["profile"]["lean"]["states_restored"], 0)

    def test_two_runs_do_not_share_one(self):
        world = self.generate("tangle", 27)
        self.wait_for((self.saved / "manifest.clew").exists, self.start(world, "--threads", "1", "--memory", "60M"))
        code, report = self.resume(world)
        self.assertEqual(code, 2)
        self.assertIn("another run", report["diagnostics"][0]["message"])

    def test_other_files_in_the_folder_stay(self):
        self.saved.mkdir()
        (self.saved / "states-of-mind.clew").write_text("mine")
        self.assertEqual(self.resume(PROVED)[0], 0)
        self.assertEqual(contents(self.saved), {"states-of-mind.clew": b"mine"})

    def test_files_that_are_only_named_like_its_own_stay(self):
        mine = {f"states-{run}-0.clew": b"notes of my own, on one line" for run in (1, 2, 9)}
        self.saved.mkdir()
        for name, text in mine.items():
            (self.saved / name).write_bytes(text)
        self.assertEqual(self.resume(self.generate("tangle", 12), "--checkpoint-every", "0", "--spill", self.saved)[0], 0)
        self.assertEqual(contents(self.saved), mine)
        (self.saved / "manifest.clew.draft").write_text("mine")
        self.assert_refused(PROVED, self.saved / "manifest.clew.draft", "not clew's")

    def test_a_report_in_the_folder_stays_unless_its_name_is_refused(self):
        for worlds, folder in (([PROVED], self.saved), ([PROVED, PROVED], self.saved / "2-night-post.js")):
            self.assertEqual(clew("check", *worlds, "--checkpoint", self.saved, "--json", folder / "r.json").returncode, 0)
            for path in (folder / "manifest.clew", folder / "manifest.clew.draft", folder / "states-1-0.clew", folder):
                run = clew("check", *worlds, "--checkpoint", self.saved, "--json", path)
                self.assertEqual((run.returncode, run.stdout, "the checkpoint needs that name" in run.stderr), (2, "", True))
            self.assertEqual(list(contents(folder)), ["r.json"])

    def test_each_of_several_worlds_has_its_own(self):
        worlds = (SOFTLOCK, self.generate("tangle", 27))
        clew("check", *worlds, *EXPLICIT, "--checkpoint", self.saved, "--time-limit", "0.2")
        self.assertEqual([path.name for path in self.saved.iterdir()], ["2-tangle27.js"])
        clew("check", SOFTLOCK, PROVED, "--checkpoint", self.folder / "both")
        self.assertFalse((self.folder / "both").exists())

    def test_a_save_that_fails_does_not_stop_the_search(self):
        def restrict():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        world = self.generate("tangle", 17)
        run = clew("check", world, *EXPLICIT, "--checkpoint", self.saved, "--checkpoint-every", "0", preexec_fn=restrict)
        self.assertEqual(run.returncode, 0)
        self.assertIn("cannot save to", run.stderr)
