"""Limits hold while a Celf or Ceptre program is read and grounded. Without them, these would take hours or gigabytes."""

import json
import signal
import subprocess
import time
from pathlib import Path

from harness import CLEW, Case, clew_json

START = "#trace * " + " * ".join(f"!p c{i}" for i in range(40)) + "."
# Each of 40 ^ 8 matches fails at the last premise.
FRUITLESS = "r : " + " * ".join(f"p {name}" for name in "ABCDEFGH") + " * never A H -o {win}.\n"
NATURALS = "nat : type. z : nat. s : nat -> nat. at : nat -> type. a : type.\n"


class Limits(Case):
    def assert_stopped(self, reason, *arguments):
        code, report = clew_json(*arguments)
        self.assertEqual((code, report["verdict"], report["stopped_by"]), (3, "inconclusive", reason))

    def test_time_in_matching(self):
        self.assert_stopped("time", "check", self.write("m.clf", FRUITLESS + START), "--time-limit", 1)
        query = self.write("q.clf", FRUITLESS + START.replace("#trace *", "#query * * * 1").replace(".", " -o {win}."))
        self.assertEqual(clew_json("solve", query, "--query", "--time-limit", 1)[0], 3)

    def test_memory_in_instances(self):
        rule = "r : p A * p B * p C * p D * go -o {q A B C D}.\n"
        self.assert_stopped("memory", "check", self.write("i.clf", rule + START.replace(".", " * go.")), "--memory", "80M")

    def test_memory_in_the_text(self):
        self.assert_stopped("memory", "check", self.write("t.clf", "a -o {b}.\n" * 600_000 + "#trace * a."), "--memory", "80M")

    def test_an_interrupt_in_matching(self):
        with subprocess.Popen([CLEW, "check", self.write("m.clf", FRUITLESS + START), "--json", "-"], stdout=subprocess.PIPE) as process:
            # Its user time, in ticks, shows that it is past its start.
            while process.poll() is None and int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split()[11]) < 20:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate(timeout=60)[0])
        self.assertEqual((process.returncode, report["verdict"], report["stopped_by"]), (3, "inconclusive", "interrupt"))

    def test_what_passes_a_limit_of_the_reader_is_refused(self):
        doubling = "".join(f"d{i + 1} : type = d{i} * d{i}.\n" for i in range(40))
        for text, limit in (("r : " + "a * " * 1100 + "a -o {a}.", "1,000"), ("- : a" + " <- a" * 500 + ".", "400"),
                            ("r : " + "(" * 500 + "a" + ")" * 500 + " -o {a}.", "400"), ("r : at 2001 -o {a}.", "2,000"),
                            (f"d0 : type = a. {doubling}r : a -o {{d40}}.", "500,000"), ("n : nat = s n. r : a -o {at n}.", "2,000"),
                            ("f : nat -> nat = \\!x. f !x. r : a -o {at (f !z)}.", "500,000")):
            with self.subTest(text[:30]):
                code, report = clew_json("check", self.write("l.clf", f"{NATURALS}{text}\n#trace * a."))
                self.assertEqual(code, 2)
                self.assertIn(limit, report["diagnostics"][0]["message"])
