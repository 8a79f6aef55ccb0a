"""JUnit, --watch, the man page, completion, and the README."""

import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

from harness import CLEW, ODD, PROVED, ROOT, SOFTLOCK, Case, clew


class Tooling(Case):
    def test_junit_has_a_failure_for_a_fault_and_an_error_for_no_answer(self):
        run = clew("check", PROVED, ODD, self.write("bad.js", "const WORLD = {"), self.generate("tangle", 40), "--time-limit", 0.3, "--junit", "-")
        suites = ElementTree.fromstring(run.stdout)
        self.assertEqual([(suite.get("failures"), suite.get("errors")) for suite in suites], [("0", "0"), ("2", "0"), ("0", "1"), ("0", "1")])
        self.assertEqual(int(suites.get("tests")), len(suites.findall(".//testcase")))
        self.assertIn("'go down<script>alert(1)</script>", suites.find(".//failure").text)

    def test_two_outputs_cannot_share_a_place(self):
        for place in ("-", self.folder / "out"):
            run = clew("check", PROVED, "--json", place, "--sarif", place)
            self.assertEqual((run.returncode, run.stdout), (2, ""))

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
        for command in ("check", "map", "export"):
            for option in set(re.findall(r"--[a-z-]+", clew(command, "--help").stdout)) - {"--help"}:
                self.assertIn(option, shown)

    def test_bash_completes_commands_options_and_choices(self):
        for typed, offered in (("ma", "map"), ("check --sa", "--sarif"), ("map t.js --view p", "progress puzzles"), ("generate z", "zsh"), ("check ''", "")):
            script = f'source <({CLEW} generate bash); COMP_WORDS=(clew {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _clew; echo "${{COMPREPLY[*]}}"'
            self.assertEqual(subprocess.check_output(["bash", "-c", script], text=True).strip(), offered)

    def test_zsh_completes_on_a_terminal(self):
        self.write("_clew", clew("generate", "zsh").stdout)
        # The prompt shows that the line editor is listening, so that it gets the tabs.
        script = f"""zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell 'fpath=({self.folder} $fpath); autoload compinit; compinit -uD; clew() {{ print -r "ran:$*:end" }}; PS1=RE"ADY"'
            zpty -r shell line '*READY*'; sleep 0.3
            zpty -w shell $'clew ma\\t--vi\\tpu\\t--max\\t'
            zpty -r shell line '*ran:ma*:end*'; print -r $line"""
        self.assertIn("ran:map --view puzzles --max-nodes:end", subprocess.check_output(["zsh", "-fc", script], text=True, env={"TERM": "xterm", "PATH": "/usr/bin:/bin"}, timeout=30))

    def test_the_readme_shows_what_clew_prints(self):
        run = subprocess.run([sys.executable, ROOT / "scripts" / "make_readme.py", "--clew", CLEW, "--check"], capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
