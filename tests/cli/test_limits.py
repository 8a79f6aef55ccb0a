"""Worlds that the explicit engine cannot finish must end in an honest answer, and never in a kill."""

import json
import os
import pty
import resource
import signal
import subprocess

from harness import CLEW, PROVED, Case, clew, clew_json, read_terminal

EXPLICIT = ("--engine", "explicit", "--no-reduce")
WIN = {"do": [{"win": True}]}


class Limits(Case):
    def endless(self, exits=None, rooms=None, carried=False, verbs=None):
        """A hall of 50 switches, and a bell that wins."""
        def switch(flag):
            both_ways = {"on": {"do": [{"flag": flag}]}, "off": {"do": [{"unflag": flag}]}}
            return {"at": "inv" if carried else "hall", "verbs": both_ways}

        things = {f"s{i}": switch(f"f{i}") for i in range(50)} | {"bell": {"at": "hall", "verbs": verbs or {"ring": WIN}}}
        rooms = {"hall": {"exits": exits or {}}} | (rooms or {})
        return self.write("endless.json", json.dumps({"start": "hall", "win": {"flag": "won"}, "rooms": rooms, "things": things}))

    def assert_inconclusive(self, code, report, reason):
        self.assertEqual((code, report["verdict"], report["stopped_by"]), (3, "inconclusive", reason))
        self.assertEqual((report["states"], report["stuck_states"], report["findings"]), (None, None, []))
        self.assertEqual(report["win_path"], ["ring bell"])
        self.assertGreater(report["profile"]["states_seen"], 100)

    def test_time_limit(self):
        self.assert_inconclusive(*clew_json("check", self.endless(), *EXPLICIT, "--time-limit", "0.3"), "time")

    def test_memory_limit_is_kept(self):
        for megabytes in (40, 200):
            code, report = clew_json("check", self.endless(), *EXPLICIT, "--memory", f"{megabytes}M")
            self.assert_inconclusive(code, report, "memory")
            self.assertLessEqual(report["profile"]["peak_memory_bytes"], megabytes << 20)

    def test_memory_that_the_kernel_refuses(self):
        def restrict():
            resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))

        self.assert_inconclusive(*clew_json("check", self.endless(), *EXPLICIT, "--threads", "2", preexec_fn=restrict), "memory")

    def test_ctrl_c_after_progress_on_a_terminal(self):
        terminal, far_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        command = [CLEW, "check", self.endless(), *EXPLICIT, "--json", "-", "--time-limit", "30"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=far_end, env={"TERM": "xterm"}) as process:
            os.close(far_end)
            self.assertRegex(read_terminal(terminal, b"depth"), rb"explore: [\d,]+ states, depth")
            process.send_signal(signal.SIGINT)
            report = json.load(process.stdout)
        self.assert_inconclusive(process.returncode, report, "interrupt")

    def test_colour_only_on_a_terminal_and_not_with_no_color(self):
        for variables, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            terminal, far_end = pty.openpty()
            subprocess.run([CLEW, "check", PROVED], stdout=far_end, env={"TERM": "xterm"} | variables, check=True)
            os.close(far_end)
            self.assertEqual(b"\x1b[" in read_terminal(terminal), coloured)
            os.close(terminal)
        self.assertEqual(clew("check", self.endless(), *EXPLICIT, "--time-limit", "0.6").stderr, "")

    def test_a_certain_softlock_is_reported_however_large_the_stuck_region(self):
        for carried in (False, True):
            world = self.endless({"down": {"to": "pit"}}, {"pit": {}}, carried)
            code, report = clew_json("check", world, *EXPLICIT, "--time-limit", "0.3")
            self.assertEqual((code, report["verdict"], report["states"]), (1, "softlock", None))
            self.assertEqual((report["findings"][0]["trace"], report["findings"][0]["cause"]), (["go down"], "you are in pit"))

    def test_a_world_that_plainly_cannot_be_won_needs_no_full_search(self):
        code, report = clew_json("check", self.endless(verbs={"ring": "Nothing."}), *EXPLICIT, "--time-limit", "0.2")
        self.assertEqual((code, report["verdict"]), (1, "unwinnable"))

    def test_solve_stops_at_the_nearest_win(self):
        self.assertEqual(clew("solve", self.endless()).stdout, "ring bell\n")
