"""Spin and Rumur check what clew exports. CLEW_TEST_SCALE above 1 adds every world of the corpus."""

import json
import os
import random
import re
import subprocess

from harness import CORPUS, ODD, PROVED, SOFTLOCK, Case, clew, clew_json
from test_random_tales import random_tale

RISKY = {"start": "a", "win": {"flag": "won"}, "allowSoftlock": True,
         "rooms": {"a": {"exits": {"down": {"to": "b"}, "out": {"to": "c"}}}, "b": {"exits": {"on": {"to": "d"}}},
                   "c": {"onEnter": {"do": [{"win": True}]}}, "d": {"onEnter": {"do": [{"flag": "dead"}]}}}}


def rooms(**exits):
    """A tale that starts in `a`, and is won in `w`. Each letter of a value is an exit to that room."""
    places = {room: {"exits": {f"to-{to}": {"to": to} for to in ways}} for room, ways in exits.items()}
    return {"start": "a", "win": {"flag": "won"}, "rooms": places | {"w": {"onEnter": {"do": [{"win": True}]}}}}


# Under --require win-or-loss, with the loss in `x`.
WIN_OR_LOSS = {
    "a sure loss": (rooms(a="wb", b="cx", c="x", x=""), "proved"),
    "a move that changes nothing": (rooms(a="wb", b="bx", x=""), "proved"),
    "a loop that can still win": (rooms(a="wb", b="ac", c="x", x=""), "proved"),
    "a loop with no way out but a loss": (rooms(a="wb", b="c", c="bx", x=""), "softlock"),
    "a dead end": (rooms(a="wb", b="cx", c="", x=""), "softlock"),
}


class Operator:
    """A CTL operator as a fixed point, written `EF ** states` so that Python parses it."""

    def __init__(self, successors, quantifier, is_always):
        self.successors, self.quantifier, self.is_always = successors, quantifier, is_always

    def __pow__(self, states):
        before = {i for i, targets in enumerate(self.successors) if self.quantifier(target in states for target in targets)}
        after = states & before if self.is_always else states | before
        return states if after == states else self ** after


def smv_figures(text):
    """The states of the export, and its two properties, by the meaning of the little SMV that it uses."""
    def python(expression):
        for smv, word in ((" = ", " == "), ("&", "and"), ("|", "or"), ("!(", "not ("), ("TRUE", "True"), ("FALSE", "False")):
            expression = expression.replace(smv, word)
        return compile(f"({expression})", "smv", "eval")

    text = re.sub("--.*", "", text)
    defined = {name: python(body) for name, body in re.findall(r"^  (\w+) := (.*);", text, re.M)}
    start = {name: int(value) for name, value in re.findall(r"init\((\w+)\) := (\d+)", text)}
    cases = {name: dict(re.findall(r"(rule\d+) : (\d+)", body)) for name, body in re.findall(r"next\((\w+)\) := case(.*?)esac", text, re.S)}
    allowed = python("".join(re.findall("^TRANS(.*?)^CTLSPEC", text, re.S | re.M)) or "TRUE")
    idle = {name: False for name in defined if name.startswith("rule")}
    states, successors = [start], []
    for state in states:
        successors.append([])
        for choice in range(int(re.search(r"choice : 0\.\.(\d+)", text)[1]) + 1):
            rule = f"rule{choice}"
            fires = rule in defined and eval(defined[rule], {"choice": choice} | state)
            if eval(allowed, idle | {rule: fires} | state):
                after = {name: int(cases[name].get(rule, value)) for name, value in state.items()} if fires else state
                states += [after] * (after not in states)
                successors[-1].append(states.index(after))
    assert all(successors), "CTL means nothing where a state has no successor"
    names = {name: {i for i, state in enumerate(states) if eval(defined[name], dict(state))} for name in ("won", "lost")}
    names |= {"EF": Operator(successors, any, False), "AF": Operator(successors, all, False), "AG": Operator(successors, all, True)}
    return len(states), *(0 in eval(re.sub("(EF|AF|AG)", r"\1 **", spec), names) for spec in re.findall("CTLSPEC (.*)", text))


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
        verdict = "unwinnable" if '"winnable" not hit' in output else "softlock" if "liveness property" in output else "proved"
        self.assertEqual("No error found" in output, verdict == "proved", output)
        counts = re.findall(r'"states of the world" hit (\d+)', output) or re.findall(r"(\d+) states, \d+ rules fired", output)
        return int(counts[-1]), verdict

    def run_as_printed(self, world, language, name):
        """The output of each command at the head of the export."""
        text = clew("export", world, "--as", language).stdout
        self.write(name, text)
        commands = re.findall(r"\b(?:spin|rumur-run) -.*? " + re.escape(name), text.split("\n\n")[0])
        return [self.run_in_folder(command.split()) for command in commands]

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

    def test_the_printed_spin_commands_reach_the_bottom_of_a_deep_world(self):
        # Three counters in a row make 27,000 states, on one path. By default Spin stops at a depth of 10,000.
        digits = range(30)
        steps = [f"a{n} -o a{n + 1}" for n in digits[:-1]] + [f"a29 * b{n} -o a0 * b{n + 1}" for n in digits[:-1]]
        steps += [f"a29 * b29 * c{n} -o a0 * b0 * c{n + 1}" for n in digits[:-1]] + ["a29 * b29 * c29 -o win"]
        world = self.write("deep.cep", "".join(f"{letter}{n} : pred. " for letter in "abc" for n in digits) + "win : pred. stage s = {"
                           + "".join(f"r{i} : {step}. " for i, step in enumerate(steps))
                           + "} context start = { a0, b0, c0 }. #trace _ s start.")
        counted, searched = self.run_as_printed(world, "promela", "world.pml")
        self.assertRegex(counted, r"errors: 0\n\s*27001 states, stored")
        self.assertIn("assertion violated", searched)

    def test_the_printed_rumur_command_runs(self):
        [output] = self.run_as_printed(SOFTLOCK, "murphi", "world.m")
        self.assertIn('liveness property "no softlock" violated', output)

    def test_win_or_loss_is_stated_exactly_or_disclaimed(self):
        options = ("--require", "win-or-loss", "--lose", "at:x")
        for name, (tale, verdict) in WIN_OR_LOSS.items():
            with self.subTest(name):
                world = self.write("tale.json", json.dumps(tale))
                self.assertEqual(self.rumur(world, *options), (5 if "c" in tale["rooms"] else 4, verdict))
                self.assertEqual(smv_figures(clew("export", world, "--as", "smv", *options).stdout)[1:], (True, verdict == "proved"))
        self.assertEqual(json.loads(clew("export", world, "--as", "model", *options).stdout)["require"], "win-or-loss")
        self.assertIn("does not check --require win-or-loss", clew("export", world, "--as", "promela", *options).stdout)

    def test_smv_agrees_on_win_or_loss(self):
        options, verdicts = ("--require", "win-or-loss", "--lose", "at:x"), set()
        for seed in range(60):
            dice = random.Random(seed)
            tale = rooms(a="wb", x="", **{room: dice.sample("abcdexxx", dice.randint(1, 2)) for room in "bcde"})
            world = self.write("tale.json", json.dumps(tale))
            report = clew_json("check", world, *options)[1]
            verdicts.add(report["verdict"])
            self.assertEqual(smv_figures(clew("export", world, "--as", "smv", *options).stdout),
                             (report["states"], True, report["verdict"] == "proved"), seed)
        self.assertEqual(verdicts, {"proved", "softlock"})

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
