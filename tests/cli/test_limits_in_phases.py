"""A limit or Ctrl-C ends whatever follows the search too. Each hang guard is far longer than the work should take."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from harness import CLEW, SOFTLOCK, Case, clew, clew_json

GUARD = 60
RING = {"ring": {"do": [{"win": True}]}}


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class LimitsInPhases(Case):
    def wait_until(self, condition):
        deadline = time.monotonic() + GUARD
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def endless_dot(self, megabytes=0):
        """The environment in which Graphviz notes its process id, takes this much memory, and never answers."""
        self.write("dot", f"#!{sys.executable}\nimport os, time\n"
                          f"open({str(self.folder / 'id')!r}, 'w').write(str(os.getpid()))\n"
                          f"taken = b'x' * ({megabytes} << 20)\ntime.sleep({3 * GUARD})\n").chmod(0o755)
        return {"PATH": str(self.folder)}

    def dot_id(self):
        path = self.folder / "id"
        self.wait_until(lambda: path.exists() and path.read_text())
        return int(path.read_text())

    def tangle(self, rooms):
        """Quick to check, but its exits fit no grid, so that placing its rooms takes minutes."""
        dice = random.Random(1)
        exits = [{"east": (i + 1) % rooms, "north": dice.randrange(rooms), "south": dice.randrange(rooms)} for i in range(rooms)]
        return self.write("tangle.json", json.dumps({
            "start": "r0", "win": {"flag": "won"}, "things": {"bell": {"at": "r1", "verbs": RING}},
            "rooms": {f"r{i}": {"exits": {way: {"to": f"r{to}"} for way, to in ways.items()}} for i, ways in enumerate(exits)}}))

    def switches(self):
        both_ways = [{"on": {"do": [{"flag": f"f{i}"}]}, "off": {"do": [{"unflag": f"f{i}"}]}} for i in range(50)]
        things = {f"s{i}": {"at": "hall", "verbs": verbs} for i, verbs in enumerate(both_ways)} | {"bell": {"at": "hall", "verbs": RING}}
        return self.write("switches.json", json.dumps({"start": "hall", "win": {"flag": "won"}, "rooms": {"hall": {}}, "things": things}))

    def test_placing_rooms_stops_at_the_time_limit_and_leaves_no_file(self):
        out = self.folder / "m.dot"
        run = clew("map", self.tangle(2000), "--view", "rooms", "--max-nodes", 5000, "-o", out, "--time-limit", 2)
        self.assertEqual((run.returncode, out.exists()), (3, False))
        self.assertIn("No map was drawn", run.stderr)
        self.assertIn("time", run.stderr)

    def test_graphviz_is_ended_at_a_limit(self):
        out = self.folder / "m.svg"
        for reason, limit, megabytes in (("time", ("--time-limit", 3), 0), ("memory", ("--memory", "100M"), 200)):
            run = clew("map", SOFTLOCK, "-o", out, *limit, env=self.endless_dot(megabytes))
            self.assertEqual((run.returncode, out.exists(), is_running(self.dot_id())), (3, False, False))
            self.assertIn(f"stopped by: {reason}", run.stderr)

    def test_graphviz_does_not_outlive_clew(self):
        out = self.folder / "m.svg"
        for sent, code in ((signal.SIGINT, 3), (signal.SIGTERM, 3), (signal.SIGKILL, -signal.SIGKILL)):
            with subprocess.Popen([CLEW, "map", SOFTLOCK, "-o", out], env=self.endless_dot(), stderr=subprocess.DEVNULL) as process:
                dot = self.dot_id()
                process.send_signal(sent)
                self.assertEqual((process.wait(GUARD), out.exists()), (code, False))
            self.wait_until(lambda: not is_running(dot))
            os.remove(self.folder / "id")

    def test_a_page_whose_maps_are_cut_short_keeps_its_verdict_and_says_so(self):
        page = self.folder / "report.html"
        code, report = clew_json("check", SOFTLOCK, "--html", page, "--time-limit", 3, env=self.endless_dot())
        self.assertEqual((code, report["verdict"], report["stopped_by"], len(report["findings"])), (1, "softlock", "time", 1))
        self.assertIn("The maps were cut short by the time limit.", page.read_text())
        self.assertTrue(page.read_text().endswith("</html>\n"))

    def test_scaling_shares_one_time_limit(self):
        # With a limit for each of its eleven runs, it would outlast the guard.
        command = [CLEW, "profile", self.switches(), "--engine", "explicit", "--no-reduce", "--scaling", "--threads", "256"]
        run = subprocess.run(command + ["--time-limit", "6", "--json", "-"], capture_output=True, timeout=GUARD)
        report = json.loads(run.stdout)
        self.assertEqual((run.returncode, report["stopped_by"], report["profile"]["scaling"][0]["threads"]), (3, "time", 1))

    def test_a_long_replay_stops_at_the_memory_limit(self):
        moves = self.write("moves.txt", "on s0\noff s0\n" * 200_000)
        code, transcript = clew_json("replay", self.switches(), moves, "--memory", "100M")
        self.assertEqual((code, transcript["steps"], transcript["diagnostics"][0]["code"]), (3, [], "stopped"))

    def test_a_page_that_would_not_fit_in_memory_is_not_forged(self):
        page = self.folder / "tangle.html"
        run = clew("forge", self.tangle(20_000), "-o", page, "--force", "--memory", "250M")
        self.assertEqual((run.returncode, page.exists()), (3, False))
        self.assertIn("memory", run.stderr)

    def test_export_and_validate_stop_at_the_time_limit(self):
        world, out = self.tangle(20_000), self.folder / "tangle.pml"
        for command in (("export", world, "--as", "promela", "-o", out), ("validate", world)):
            run = clew(*command, "--time-limit", "0.001")
            self.assertEqual((run.returncode, out.exists()), (3, False))
            self.assertIn("stopped by: time", run.stderr)
        self.assertEqual(clew_json("validate", world, "--time-limit", "0.001")[1]["verdict"], "inconclusive")
