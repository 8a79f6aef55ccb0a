"""JUnit, --watch, the man page, completion, installing packages, and the README."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

from harness import CLEW, ODD, PROVED, ROOT, SOFTLOCK, Case, clew, read_terminal


class Tooling(Case):
    def test_junit_has_a_failure_for_a_fault_and_an_error_for_no_answer(self):
        run = clew("check", PROVED, ODD, self.write("bad.js", "const WORLD = {"), self.generate("tangle", 40), "--time-limit", 0.3,
                   "--junit", "-")
        suites = ElementTree.fromstring(run.stdout)
        self.assertEqual([(suite.get("failures"), suite.get("errors")) for suite in suites],
                         [("0", "0"), ("2", "0"), ("0", "1"), ("0", "1")])
        self.assertEqual(int(suites.get("tests")), len(suites.findall(".//testcase")))
        self.assertIn("'go down<script>alert(1)</script>", suites.find(".//failure").text)

    def test_a_junit_class_names_its_world_after_the_last_dot(self):
        (self.folder / "tales").mkdir()
        names = ("tales/v1.2.js", "tales/v1_2.js", "./post.js")
        for name in names:
            self.write(name, PROVED.read_bytes())
        suites = ElementTree.fromstring(clew("check", *names, "--junit", "-", cwd=self.folder).stdout)
        self.assertEqual([{(case.get("classname"), case.get("file")) for case in suite} for suite in suites],
                         [{pair} for pair in zip(("clew.tales.v1_2_js", "clew.tales.v1_2_js (2)", "clew.post_js"), names)])

    def test_junit_does_not_call_a_world_proved_that_fails_a_check(self):
        world = self.write("tale.json", json.dumps({"start": "a", "win": {"flag": "w"}, "rooms": {
            "a": {"exits": {"out": {"to": "b"}}}, "b": {"onEnter": {"do": [{"win": True}]}}, "attic": {}}}))
        verdict, check = ElementTree.fromstring(clew("check", world, "--junit", "-").stdout).findall(".//failure")
        self.assertRegex(verdict.get("message"), "^failed: ")
        self.assertEqual(check.text, "never reached: attic\n")

    def test_packages_that_a_release_lacks_are_left_out(self):
        programs = {"dpkg-query": '[ "$3" = spin ] || [ "$3" = open-adventure ] || [ "$3" = chromium ] || printf installed', "npm": "",
                    "apt-cache": 'echo "  Candidate: $CANDIDATE"', "apt-get": 'echo "$*" >> "$LOG"', "sudo": 'exec "$@"'}
        for name, body in programs.items():
            self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        for candidate, installed in (("(none)", {"spin"}), ("1.12-1", {"spin", "open-adventure", "chromium"})):
            log = self.write("log", "")
            variables = {"PATH": f"{self.folder}:{os.environ['PATH']}", "LOG": log, "CANDIDATE": candidate, "CHROMIUM": "no-such-browser"}
            run = subprocess.run([ROOT / "scripts" / "install-packages.sh", "build", "test"], env=variables, capture_output=True, text=True)
            self.assertEqual((run.returncode, "no open-adventure" in run.stderr), (0, candidate == "(none)"))
            self.assertEqual(set(log.read_text().split("--no-install-recommends")[1].split()), installed)

    def test_two_outputs_cannot_share_a_place(self):
        for place in ("-", self.folder / "out"):
            run = clew("check", PROVED, "--json", place, "--sarif", place)
            self.assertEqual((run.returncode, run.stdout, "two outputs cannot both go" in run.stderr), (2, "", True))

    def test_watch_checks_again_however_the_file_is_saved(self):
        world = self.write("tale.js", SOFTLOCK.read_bytes())
        with subprocess.Popen([CLEW, "check", world, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            self.addCleanup(process.kill)

            def next_report():
                return "".join(iter(lambda: (line := process.stdout.readline()) and not line.startswith("Watching") and line or "", ""))

            self.assertIn("softlock:", next_report())
            world.write_text("const WORLD = {")
            self.assertIn("invalid:", next_report())
            self.write("new.js", PROVED.read_bytes()).rename(world)
            self.assertIn("proved:", next_report())
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, 0)

    def test_the_man_page_is_sound_and_has_every_option(self):
        page = clew("generate", "man").stdout
        self.assertEqual(subprocess.run(["mandoc", "-Tlint", "-Werror"], input=page, capture_output=True, text=True).stdout, "")
        shown = re.sub(".\b", "", subprocess.run(["mandoc", "-Tascii"], input=page, capture_output=True, text=True).stdout)
        sections = dict(re.findall(r"(?ms)^   clew (\w+)$(.*?)(?=^ {0,3}\S)", shown))
        self.assertEqual(len(sections), 12)
        for command, section in sections.items():
            options = re.findall(r"(?m)^  (?:-\w,)?(--[a-z-]+)", clew(command, "--help").stdout)
            self.assertEqual(["--help"] + re.findall(r"(?m)^ {5,7}(?:-\w, )?(--[a-z-]+)", section), options)

    def test_bash_completes_commands_options_and_choices(self):
        for typed, offered in (("ma", "map"), ("check --sa", "--sarif"), ("map t.js --view p", "progress puzzles"),
                               ("generate z", "zsh"), ("check ''", "")):
            script = f"""source <({CLEW} generate bash); COMP_WORDS=(clew {typed})
                COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _clew; echo "${{COMPREPLY[*]}}" """
            self.assertEqual(subprocess.check_output(["bash", "-c", script], text=True).strip(), offered)

    def test_zsh_completes_on_a_terminal(self):
        self.write("_clew", clew("generate", "zsh").stdout)
        self.write(".zshrc", f'fpath=({self.folder} $fpath); autoload compinit; compinit -u; clew() {{ print -r "ran: $* ." }}; PS1=READY')
        terminal, far_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        variables = {"TERM": "xterm", "PATH": os.environ["PATH"], "ZDOTDIR": str(self.folder)}
        with subprocess.Popen(["timeout", "--foreground", "-sKILL", "30", "zsh", "-di"], stdin=far_end, stdout=far_end, stderr=far_end,
                              env=variables, start_new_session=True):
            os.close(far_end)
            read_terminal(terminal, b"READY")
            os.write(terminal, b"clew ma\t--vi\tpu\t--max\t; exit\n")
            self.assertIn(b"ran: map --view puzzles --max-nodes .", read_terminal(terminal))

    def test_the_readme_shows_what_clew_prints(self):
        run = subprocess.run([sys.executable, ROOT / "scripts" / "make_readme.py", "--clew", CLEW, "--check"], capture_output=True,
                             text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
