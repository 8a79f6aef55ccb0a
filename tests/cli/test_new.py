"""`clew new`: every starter works, and nothing is ever overwritten."""

import json
import os
import re
import resource
import shlex
import signal
import subprocess

from harness import CLEW, Case, clew, clew_json

PATHS = {"lantern": "{}.js", "halfstreet": "{}", "celf": "{}.clf", "ceptre": "{}.cep", "cave": "{}.yaml", "dungeon": "{}.json"}


class New(Case):
    def new(self, *arguments, **options):
        return clew("new", *arguments, cwd=self.folder, **options)

    def names(self):
        return sorted(os.listdir(self.folder))

    def test_every_starter_passes_its_checks_and_the_commands_that_it_suggests(self):
        self.assertEqual(set(re.search(r"--format (\S+)", clew("new", "--help").stdout)[1].split("|")), set(PATHS))
        for form, path in PATHS.items():
            with self.subTest(form):
                name = f"a {form}'s \"end\" $x %s #1"
                run = self.new(name, "--format", form)
                self.assertEqual((run.returncode, run.stderr), (0, ""))
                world = self.folder / path.format(name)
                self.assertEqual(clew_json("validate", world)[1]["diagnostics"], [])
                code, report = clew_json("check", world)
                self.assertEqual((code, report["verdict"], report["diagnostics"]), (0, "proved", []))
                text = (world / "game.md" if world.is_dir() else world).read_text()
                self.assertIn(f"A {form.title()}’s End X S 1", text)
                self.assertNotIn("starter", text.lower())
                commands = [shlex.split(line, comments=True)[1:] for line in run.stdout.splitlines() if line.startswith("  clew ")]
                self.assertEqual(len(commands), 4)
                for command in commands:
                    self.assertEqual(command[1], world.name)
                    if command[0] in ("simulate", "forge"):
                        runs = ["--runs", 10] if command[0] == "simulate" else []
                        self.assertEqual(clew(*command, *runs, cwd=self.folder).returncode, 0, command)

    def test_the_mistake_that_each_starter_invites_is_caught(self):
        for name, file, mistake in (("a.js", "a.js", r"down: \{ to: 'quay' \}"), ("a.clf", "a.clf", r"(?m)^descend :.*"),
                                    ("a.cep", "a.cep", r" descend :.*"), ("a/", "a/rooms/tower.md", r"exitD[RL].*\n"),
                                    ("a.yaml", "a.yaml", r"(?<=\[UP\], )cond: .*?\], ")):
            self.new(name)
            self.write(file, re.sub(mistake, "", (self.folder / file).read_text()))
            self.assertEqual(clew_json("check", self.folder / name)[1]["verdict"], "softlock", name)

    def test_any_name_makes_a_sound_id_and_title(self):
        for name, identity in (("the-lost_key", ("the-lost-key", "The Lost Key")), ("été à Noël", ("ete-a-noel", "Été À Noël")),
                               ("deep/down/1984", ("1984", "1984")), ("!!!", ("tale", "Untitled")), ("a\nb\\", ("a-b", "A B")),
                               ("wharf rat", ("wharf-rat-tale", "Wharf Rat")), ("灯台", ("tale-df161", "灯台"))):
            self.assertEqual(self.new(name + ".json").returncode, 0)
            world = self.folder / (name + ".json")
            found = json.loads(world.read_text())["identity"]
            self.assertEqual((found["id"], found["title"]), identity)
            self.assertEqual(clew("validate", world).returncode, 0)

    def test_what_is_no_name_is_refused(self):
        for arguments in ([""], ["."], ["-"], [".js"], ["a.clf", "--format", "cave"], ["a", "--format", "twine"], ["b/" + "x" * 300]):
            self.assertEqual(self.new(*arguments).returncode, 2, arguments)
        self.assertEqual(self.names(), [])

    def test_nothing_is_overwritten_not_even_through_a_link(self):
        self.write("mine.js", "mine")
        (self.folder / "empty").mkdir()
        (self.folder / "link.js").symlink_to("nowhere.js")
        for name in ("mine", "empty/", "link"):
            run = self.new(name)
            self.assertEqual(run.returncode, 2)
            self.assertIn("already exists", run.stderr)
        self.assertEqual(self.names(), ["empty", "link.js", "mine.js"])
        self.assertEqual(((self.folder / "mine.js").read_text(), os.listdir(self.folder / "empty")), ("mine", []))

    def test_of_several_at_once_one_wins(self):
        for name in ("race.js", "race/"):
            runs = [subprocess.Popen([CLEW, "new", name], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                    for _ in range(6)]
            self.assertEqual(sorted(run.wait() for run in runs), [0, 2, 2, 2, 2, 2])
        self.assertEqual(self.names(), ["race", "race.js"])

    def test_a_failed_write_leaves_nothing(self):
        def allow_only_small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))

        for name in ("tales/a.js", "tales/a/"):
            run = self.new(name, preexec_fn=allow_only_small_files)
            self.assertEqual((run.returncode, self.names()), (2, []))
            self.assertIn(name.rstrip("/"), run.stderr)
