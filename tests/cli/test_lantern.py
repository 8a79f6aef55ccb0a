"""What Lantern's own engine makes of a tale, in the corners that its specification leaves open."""

import json
import signal
import subprocess

from harness import CLEW, Case, clew_json


def tale(world="", meta="", room="", way="", thing="", handler="", effect=""):
    return f"""const WORLD = {{ start: 'a', win: {{ flag: 'won' }}, meta: {{ {meta} }},
      rooms: {{ a: {{ exits: {{ on: {{ to: 'b', {way} }} }} }}, b: {{ {room} }} }},
      things: {{ bell: {{ at: 'b', verbs: {{ pull: {{ do: {{ win: true, {effect} }}, {handler} }} }}, {thing} }} }}, {world} }};"""


class Lantern(Case):
    def check(self, text):
        return clew_json("check", self.write("tale.js", text))[1]

    def assert_outcome(self, text, verdict, *codes):
        report = self.check(text)
        self.assertEqual((report["verdict"], [one["code"] for one in report["diagnostics"]]), (verdict, list(codes)), text)

    def test_a_look_runs_whatever_its_where(self):
        for where, at in (("inv", "a"), ("room", "inv")):
            report = self.check(f"""const WORLD = {{ start: 'a', win: {{ flag: 'wise' }}, rooms: {{ a: {{}} }}, things: {{
              scroll: {{ at: '{at}', verbs: {{
                read: {{ do: [{{ win: true }}] }}, look: {{ where: '{where}', do: [{{ gone: 'scroll' }}] }} }} }} }} }}""")
            self.assert_figures(report, {"verdict": "softlock", "states": 3, "shortest_softlock": 1})
            self.assertIn("Lantern ignores the key 'where' in 'look scroll'", report["diagnostics"][0]["message"])

    def test_a_take_for_a_carried_thing_is_never_offered(self):
        for at in ("a", "inv"):
            report = self.check(f"""const WORLD = {{ start: 'a', win: {{ flag: 'cured' }}, rooms: {{ a: {{}} }},
              things: {{ pill: {{ at: '{at}', verbs: {{ take: {{ where: 'inv', do: [{{ win: true }}] }} }} }} }} }}""")
            self.assert_figures(report, {"verdict": "unwinnable", "states": 1})
            self.assertIn("never-offered", [one["code"] for one in report["diagnostics"]])

    def test_null_is_a_key_left_out_and_one_effect_needs_no_brackets(self):
        self.assert_outcome(tale(world="allowSoftlock: 0", meta="title: null", room="exits: null, onEnter: undefined", thing="useOn: null",
                                 way="if: { has: null, at: undefined }", handler="if: null, once: 1, where: null"), "proved")

    def test_a_desc_may_be_any_list_of_texts(self):
        self.assert_outcome(tale(room="desc: ['First.', null]"), "proved")
        self.assert_outcome(tale(room="desc: ['First.', 'Again.', 'Never.']"), "proved", "ignored-text")

    def test_a_key_that_cannot_be_a_rule_is_a_warning(self):
        extras = {"world": ["version: 1e-3", "hints: ['Pull.']", "credits: { art: 'me' }"], "meta": ["author: 'me'", "rooms: 0x2"],
                  "room": ["descr: 'Dark.'", "music: { volume: .5 }"], "way": ["id: 'on'", "label: 'On'", "say: 'Off you go.'"],
                  "thing": ["art: 'bell'", "portible: true", "weight: -1_000"], "handler": ["sya: 'Dong.'", "id: 7"],
                  "effect": ["note: 'the end'"]}
        for part, members in extras.items():
            for member in members:
                self.assert_outcome(tale(**{part: member}), "proved", "ignored-key")
        self.assert_outcome(tale(world="$schema: 'x'", room="_exits: { on: { to: 'c' } }", effect="_why: 1"), "proved")

    def test_an_ignored_key_is_one_warning_however_often_it_is_used(self):
        [warning] = self.check(tale(room="nmae: 'B'", thing="nmae: 'Bell'"))["diagnostics"]
        self.assertEqual(warning["message"], "Lantern ignores the key 'nmae' in the room 'b', and in 1 other place; did you mean 'name'?")

    def test_a_key_that_may_be_a_rule_is_an_error(self):
        slips = {"world": ["allowSoftLock: true", "allow_softlock: true"],
                 "room": ["exit: {}", "on_enter: { say: 'Hi.' }", "north: { to: 'a' }", "if: { has: 'bell' }"],
                 "way": ["iff: {}", "requires: { has: 'bell' }", "do: [{ gone: 'bell' }]", "has: 'bell'", "once: true"],
                 "thing": ["useon: {}", "take: 'Heavy.'", "actions: { hit: { do: [] } }"],
                 "handler": ["IF: {}", "onec: true", "wher: 'inv'", "effects: [{ gone: 'bell' }]", "id: { has: 'bell' }"]}
        for part, members in slips.items():
            for member in members:
                self.assert_outcome(tale(**{part: member}), "invalid", "unknown-key")
        self.assert_outcome(tale(effect="destroy: 'bell'"), "invalid", "unknown-effect")

    def test_what_lantern_would_silently_misread_is_an_error(self):
        for slip in ({"effect": "gone: 'bell'"}, {"way": "if: false"}, {"handler": "once: 'no'"}, {"handler": "where: 'hand'"}):
            self.assert_outcome(tale(**slip), "invalid", "wrong-type")
        self.assert_outcome(tale(meta="edition: 2nd"), "invalid", "ignored-key", "syntax")


class LimitsWhileReading(Case):
    """Each file ends in a mistake, so a reader that went on to the end would call it invalid."""

    def setUp(self):
        super().setUp()
        things = {f"t{i}": {"at": "a"} for i in range(200_000)} | {"last": {"at": "nowhere"}}
        self.crowd = json.dumps({"start": "a", "win": {"flag": "won"}, "rooms": {"a": {}}, "things": things})

    def assert_stops(self, text, reason, *limit):
        code, report = clew_json("check", self.write("big.js", text), *limit)
        self.assertEqual((code, report["verdict"], report["stopped_by"]), (3, "inconclusive", reason))

    def test_the_time_limit_holds_in_a_comment_a_string_and_a_list(self):
        for text in ("/*" + "x" * 30_000_000, "{ a: '" + "x" * 30_000_000, self.crowd):
            self.assert_stops(text, "time", "--time-limit", "0.01")

    def test_the_memory_limit_holds_in_the_parser_and_the_compiler(self):
        self.assert_stops(self.crowd, "memory", "--memory", "64M")
        exits = {f"e{i}": {"to": "a"} for i in range(1000)} | {"last": {"to": "nowhere"}}
        room = {"exits": exits, "onEnter": {"do": [{"win": True}] * 1900}}
        self.assert_stops(json.dumps({"start": "a", "win": {"flag": "won"}, "rooms": {"a": room}}), "memory", "--memory", "64M")

    def test_an_interrupt_holds(self):
        command = [CLEW, "check", "-", "--format", "lantern", "--json", "-"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
            # The pipe holds far less than this, so clew has started by the time that it is written.
            run.stdin.write(self.crowd.encode())
            run.stdin.close()
            run.send_signal(signal.SIGINT)
            self.assertEqual(json.load(run.stdout)["stopped_by"], "interrupt")
