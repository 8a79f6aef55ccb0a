"""One search on several ranks, under the real mpirun."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import CLEW, PROVED, ROOT, SOFTLOCK, clew, clew_json
from scale_case import EXPLICIT, ScaleCase, without_profile


def on_ranks(ranks, *arguments):
    # With shared memory alone, MPI looks for no network.
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
    return [*mpirun, "--mca", "odls_base_sigkill_timeout", "0", "-n", str(ranks), CLEW, *map(str, arguments)]


def run_on_ranks(ranks, *arguments):
    return subprocess.run(on_ranks(ranks, *arguments), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)


def process_of_rank(job, rank):
    children = [pid for task in Path(f"/proc/{job.pid}/task").iterdir() for pid in (task / "children").read_text().split()]
    mark = f"OMPI_COMM_WORLD_RANK={rank}".encode()
    return next(int(pid) for pid in children if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"))


@unittest.skipUnless(shutil.which("mpirun") and (Path(CLEW).parent / "libclew_mpi.so").exists(), "this clew was built without MPI")
class Ranks(ScaleCase):
    def test_one_to_four_ranks_give_the_threaded_reports(self):
        worlds = [self.generate(family, size, trap) for family, size, trap in
                  (("manor", 10, True), ("levers", 14, True), ("saga", 3, True), ("tangle", 16, True), ("tangle", 15, False))]
        worlds += [ROOT / "worlds" / "examples" / name for name in ("low-tide.js", "ferry.clf", "ice-house")]
        options = ("--engine", "explicit", "--no-return")
        threaded = [without_profile(report) for report in clew_json("check", *worlds, *options)[1]]
        for ranks in (1, 2, 3, 4):
            run = run_on_ranks(ranks, "check", *worlds, *options, "--json", "-", "--threads", 2 if ranks == 2 else 1)
            reports = json.loads(run.stdout)
            self.assertEqual((run.returncode, [without_profile(report) for report in reports]), (1, threaded))
            cost = reports[3]["profile"]["lean"]
            self.assertEqual((len(cost["peak_memory_bytes"]), cost["bytes_sent"] > 0), (ranks, ranks > 1))

    def test_each_command_speaks_once_and_without_colour(self):
        for arguments in (("check", SOFTLOCK, "--needs", "--fix"), ("check", SOFTLOCK), ("solve", PROVED), ("map", PROVED, "-o", "-"),
                          ("validate", PROVED), ("--version",), ("check", self.folder / "missing.js")):
            with self.subTest(arguments):
                run, alone = run_on_ranks(2, *arguments), clew(*arguments)
                self.assertEqual((run.returncode, run.stdout), (alone.returncode, alone.stdout))

    def test_ranks_with_different_commands_are_refused(self):
        run = run_on_ranks(1, "check", PROVED, ":", "-n", 1, CLEW, "check", SOFTLOCK)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        self.assertIn("CLEW_MPI=0", run.stderr)

    def start(self, ranks, *arguments):
        job = subprocess.Popen(on_ranks(ranks, *arguments), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(job.communicate)
        self.addCleanup(job.terminate)
        return job

    def test_a_rank_that_dies_ends_the_job_and_other_ranks_resume_it(self):
        world, saved, report = self.generate("tangle", 20, trap=True), self.folder / "saved", self.folder / "report.json"
        alone = self.left_alone(world)
        arguments = ("check", world, *EXPLICIT, "--checkpoint", saved, "--checkpoint-every", "0", "--json", report)
        for victim, heirs in ((2, 2), (0, 4)):
            job = self.start(3, *arguments)
            self.wait_for(lambda: any(part.stat().st_size > 50_000 for part in saved.glob("states-*")), job)
            os.kill(process_of_rank(job, victim), signal.SIGKILL)
            output, errors = job.communicate()
            self.assertNotIn(job.returncode, (0, 1))
            self.assertEqual((output, report.exists()), (b"", False))
            self.assertIn(b"exited on signal 9", errors)
            self.assertIn("resuming from", run_on_ranks(heirs, *arguments).stderr)
            self.assertEqual(without_profile(json.loads(report.read_text())), alone)
            report.unlink()

    def test_limits_hold_on_each_rank(self):
        world = self.generate("tangle", 20)
        report = json.loads(run_on_ranks(2, "check", world, *EXPLICIT, "--memory", "32M", "--json", "-").stdout)
        self.assertEqual(without_profile(report), self.left_alone(world))
        self.assertLessEqual(max(report["profile"]["lean"]["peak_memory_bytes"]), 32 << 20)
        run = run_on_ranks(3, "check", self.generate("tangle", 27), *EXPLICIT, "--time-limit", "0.3", "--json", "-")
        self.assertEqual((run.returncode, json.loads(run.stdout)["stopped_by"]), (3, "time"))
