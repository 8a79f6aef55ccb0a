"""Spin and Rumur check what clew exports. CLEW_TEST_SCALE above 1 adds every world of the corpus."""

import json
import os
import re
import subprocess

from harness import CORPUS, ODD, PROVED, SOFTLOCK, Case, clew, clew_json
from test_random_tales import random_tale

RISKY = {"start": "a", "win": {"flag": "won"}, "allowSoftlock": True,
         "rooms": {"a": {"exits": {"down": {"to": "b"}, "out": {"to": "c"}}}, "b": {"exits": {"on": {"to": "d"}}},
                   "c": {"onEnter": {"do": [{"win": True}]}}, "d": {"onEnter": {"do": [{"flag": "dead"}]}}}}


def smv_figures(text):
    """The states of the export, and its two properties, by the meaning of the little SMV that it uses."""
    def python(expression):
        for smv, word in ((" = ", " == "), ("&", "and"), ("|", "or"), ("TRUE", "True"), ("FALSE", "False")):
            expression = expression.replace(smv, word)
        return compile(expression, "smv", "eval")

    text = re.sub("--.*", "", text)
    defined = {name: python(body) for name, body in re.findall(r"^  (\w+) := (.*);", text, re.M)}
    start = {name: int(value) for name, value in re.findall(r"init\((\w+)\) := (\d+)", text)}
    cases = {name: dict(re.findall(r"(rule\d+) : (\d+)", body)) for name, body in re.findall(r"next\((\w+)\) := case(.*?)esac", text, re.S)}
    states, edges = [start], []
    for number, state in enumerate(states):
        for rule in (name for name in defined if name.startswith("rule")):
            if eval(defined[rule], {"choice": int(rule[4:])} | state):
                after = {name: int(cases[name].get(rule, value)) for name, value in state.items()}
                states += [after] * (after not in states)
                edges.append((number, states.index(after)))
    won, lost = ({i for i, state in enumerate(states) if eval(defined[name], dict(state))} for name in ("won", "lost"))

    def reaching(goals):
        more = goals | {source for source, target in edges if target in goals}
        return goals if more == goals else reaching(more)

    safe = reaching(won | lost) if "AG EF (won | lost)" in text else lost | reaching(won)
    return len(states), 0 in reaching(won), len(safe) == len(states)


class Exports(Case):
    def worlds(self):
        own = [PROVED, SOFTLOCK, ODD, self.write("risky.json", json.dumps(RISKY))]
        if not CORPUS.is_dir():
            print("The corpus worlds are skipped: there is no ../shared/corpus.")
            return own
        corpus = [CORPUS / folder / name for folder in ("lantern", "reported")
                  for name in json.loads((CORPUS / folder / "expected.json").read_text())]
        return own + (corpus if float(os.environ.get("CLEW_TEST_SCALE", "1")) > 1 else corpus[::6])

    def run_in_folder(self, *commands):
        for command in commands[:-1]:
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        return subprocess.run(commands[-1], cwd=self.folder, capture_output=True, text=True).stdout

    def rumur(self, world, *options):
        """The states that it counts, and its verdict."""
        clew("export", world, "--as", "murphi", "-o", self.folder / "world.m", *options)
        output = self.run_in_folder(["rumur", "--deadlock-detection", "off", "--threads", "1", "--output", "world.c", "world.m"],
                                    ["cc", "-mcx16", "world.c", "-lpthread", "-latomic"], ["./a.out"])
        verdict = "unwinnable" if "not hit" in output else "softlock" if "liveness property" in output else "proved"
        self.assertEqual("No error found" in output, verdict == "proved", output)
        return int(re.findall(r"(\d+) states, \d+ rules fired", output)[-1]), verdict

    def test_spin_and_rumur_count_the_same_states_and_rumur_gives_the_same_verdict(self):
        for world in self.worlds():
            with self.subTest(world.name):
                report = clew_json("check", world)[1]
                self.assertEqual(self.rumur(world), (report["states"], report["verdict"]))
                self.write("world.pml", clew("export", world, "--as", "promela").stdout)
                output = self.run_in_folder(["spin", "-a", "world.pml"], ["cc", "-w", "-DSAFETY", "-o", "pan", "pan.c"],
                                            ["./pan", "-w16", "-m100000"])
                self.assertRegex(output, rf"errors: 0\n\s*{report['states']} states, stored")

    def test_goals_and_the_requirement_carry_over(self):
        risky = self.write("risky.json", json.dumps(RISKY))
        for world, options in ((risky, ("--require", "win")), (risky, ("--require", "win", "--lose", "at:b")),
                               (SOFTLOCK, ("--win", "has:oil,has:boots"))):
            self.assertEqual(self.rumur(world, *options)[1], clew_json("check", world, *options)[1]["verdict"])

    def test_spin_finds_a_win(self):
        self.write("world.pml", clew("export", PROVED, "--as", "promela").stdout)
        self.assertIn("assertion violated", self.run_in_folder(["spin", "-DFIND_WIN", "-run", "world.pml"]))

    def test_smv_has_the_same_states_and_properties(self):
        for world in [ODD] + [self.write(f"{seed}.json", json.dumps(random_tale(seed))) for seed in range(100)]:
            report = clew_json("check", world)[1]
            self.assertEqual(smv_figures(clew("export", world, "--as", "smv").stdout),
                             (report["states"], report["win_path"] is not None, report["stuck_states"] == 0), world)

    def test_the_model_names_each_action_with_its_line(self):
        model = json.loads(clew("export", SOFTLOCK, "--as", "model").stdout)
        across = next(action for action in model["actions"] if action["label"] == "go across")
        [test] = across["cases"][0]["when"]
        variable = model["variables"][test["variable"]]
        self.assertEqual((across["line"], variable["id"], model["domains"][variable["domain"]][test["values"][0]]["id"]),
                         (20, "boots", "inv"))

    def test_a_bad_world_writes_nothing(self):
        run = clew("export", self.write("bad.js", "const WORLD = {"), "--as", "smv", "-o", self.folder / "out.smv")
        self.assertEqual((run.returncode, (self.folder / "out.smv").exists()), (2, False))
