"""A world that is too large, or that never comes, is refused or given up. Each hang guard is far longer than the work."""

import json
import os
import shutil
import signal
import subprocess

from harness import CLEW, ROOT, Case, clew, clew_json

EXAMPLES = ROOT / "worlds" / "examples"
CAVE = EXAMPLES / "small-cave.yaml"
GUARD = 60


class ReadingLimits(Case):
    def setUp(self):
        super().setUp()
        self.vault = shutil.copytree(EXAMPLES / "ice-house", self.folder / "vault")
        self.pipe = self.folder / "pipe.yaml"
        os.mkfifo(self.pipe)

    def assert_refused(self, code, path, words):
        status, report = clew_json("check", self.vault)
        [error] = report["diagnostics"]
        self.assertEqual((status, error["code"], error["file"]), (2, code, str(path)))
        self.assertIn(words, error["message"])

    def test_a_vault_has_a_limit_on_its_bytes(self):
        for name in "abc":
            os.truncate(self.write(f"vault/rooms/{name}.md", ""), 22 << 20)
        self.assert_refused("too-large", self.vault, "at most 64 MiB")

    def test_and_on_its_files(self):
        for number in range(20_000):
            os.link(self.vault / "items" / "flint.md", self.vault / "items" / f"{number}.md")
        self.assert_refused("too-large", self.vault, "at most 20,000 files")

    def test_a_pipe_or_a_device_in_a_vault_is_refused(self):
        for place in "rooms/odd.md", "messages.md":
            for target in self.pipe, os.devnull:
                (self.vault / place).symlink_to(target)
                self.assert_refused("unreadable", self.vault / place, "not a file")
                (self.vault / place).unlink()

    def test_a_silent_pipe_is_given_up_at_the_time_limit(self):
        commands = [("check",), ("simulate",), ("play",), ("export", "--as", "model")]
        for arguments in [("validate", self.pipe), ("replay", self.vault, self.pipe), *((*command, self.pipe) for command in commands),
                          *((*command, self.vault, "--after", self.pipe) for command in commands)]:
            with self.subTest(arguments):
                run = clew(*arguments, "--time-limit", 0.1, stdin=subprocess.DEVNULL)
                self.assertEqual(run.returncode, 3)
                self.assertRegex(run.stdout + run.stderr, "the time limit|stopped by: time")

    def test_or_at_an_interrupt(self):
        for arguments in (self.pipe,), (self.vault, "--after", self.pipe):
            with subprocess.Popen([CLEW, "check", *arguments, "--json", "-"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                # This waits until clew has opened the other end.
                with self.pipe.open("w"):
                    process.send_signal(signal.SIGINT)
                    report = json.loads(process.communicate(timeout=GUARD)[0])
            self.assertEqual((process.returncode, report["verdict"], report["stopped_by"]), (3, "inconclusive", "interrupt"))

    def test_a_pipe_that_speaks_is_read(self):
        with subprocess.Popen([CLEW, "validate", self.pipe], stdout=subprocess.DEVNULL) as process:
            self.pipe.write_text(CAVE.read_text())
            self.assertEqual(process.wait(GUARD), 0)

    def test_a_long_list_is_given_up_at_either_limit(self):
        field = f"unused: [{'1,' * 8_000_000}]\n"
        self.write("vault/messages.md", f"---\n{field}---\n")
        for world in self.vault, self.write("cave.yaml", CAVE.read_text() + field):
            for reason, limit in ("time", ("--time-limit", 0.01)), ("memory", ("--memory", "150M")):
                with self.subTest(world.name, reason=reason):
                    run = clew("validate", world, *limit)
                    self.assertEqual(run.returncode, 3)
                    self.assertIn(f"the reading was stopped by: {reason}", run.stderr)
