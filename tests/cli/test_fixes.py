"""Fixes, from the finding to a file that git has patched and clew has checked again."""

import json
import re
import subprocess

from harness import CLEW, SOFTLOCK, Case, clew, clew_json, fatal_moves
from test_random_tales import random_tale, respelt_tale

TAKE = {"take": {"do": [{"take": "rope"}]}}


def pit_world(exits=None, **rooms):
    return {"start": "a", "win": {"flag": "won"},
            "rooms": {"a": {"exits": {"down": {"to": "b"}} | (exits or {})}, "b": {}} | rooms,
            "things": {"rope": {"at": "a", "verbs": TAKE, "useOn": {"hook": {"do": [{"win": True}]}}}, "hook": {"at": "b"}}}


def data_of(text):
    """The value of JSON, or of the JavaScript that these tests write. A repeated key is an error, as it is for clew."""
    def unique(pairs):
        assert len(dict(pairs)) == len(pairs), pairs
        return dict(pairs)

    def as_json(token):
        return {"'": json.dumps(token[0][1:-1]), "`": json.dumps(token[0][1:-1]), '"': token[0], "u": "null"}.get(token[0][0], "")

    text = re.sub(r"""'[^']*'|`[^`]*`|"(\\.|[^"\\])*"|/\*.*?\*/|[()]|undefined|,(?=\s*[]}])""", as_json, text)
    text = re.sub(r'"(?:\\.|[^"\\])*"|(\w+)(?=\s*:)', lambda token: f'"{token[1]}"' if token[1] else token[0], text)
    return json.loads(text, object_pairs_hook=unique)


def follow(fix, world):
    """Does to the data just what the sentence says, as an author would who does not know the format."""
    def add(part, members):
        assert not part.keys() & members.keys(), f"{fix}: the key is there already"
        part.update(members)

    for sentence in fix.split("; "):
        named = re.search(r"(?:the exit '(\w+)' of '(\w+)'|'use (\w+) on (\w+)'|'(\w+) (\w+)'), line \d+", sentence)
        direction, room, tool, target, verb, thing = named.groups()
        part = (world["rooms"][room]["exits"][direction] if room else world["things"][tool]["useOn"][target] if tool
                else world["things"][thing]["verbs"][verb])
        words = sentence.replace(named[0], "IT")
        if said := re.fullmatch(r"add `(.*)` to IT", words):
            add(part, data_of(f"{{{said[1]}}}"))
        elif said := re.fullmatch(r"add `(.*)` to the `if` of IT", words):
            add(part["if"], data_of(f"{{{said[1]}}}"))
        elif said := re.fullmatch(r"add `(.*)` to the `(\w+)` list of IT", words):
            part["if"][said[2]].extend(data_of(f"[{said[1]}]"))
        elif said := re.fullmatch(r"change `(.*)` to `(.*)` in IT", words):
            old, new = (data_of(f"{{{text}}}") for text in said.groups())
            [owner] = [one for one in (part, part["if"] or {}) if old.items() <= one.items()]
            owner.update(new)
        else:
            assert words == "change the `do` of IT, to `[]`, since no use of it is harmless", sentence
            part["do"] = []


class Fixes(Case):
    def apply_fixes(self, name, *options):
        before = (self.folder / name).read_bytes()
        run = subprocess.run([CLEW, "check", name, "--fix", *options], cwd=self.folder, capture_output=True)
        self.assertEqual((run.returncode, (self.folder / name).read_bytes()), (1, before))
        self.assertIn(b"Finding 1", run.stderr)
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=run.stdout, cwd=self.folder, check=True)
        return clew_json("check", self.folder / name)[1]

    def test_the_fix_is_in_the_authors_words(self):
        [finding] = clew_json("check", SOFTLOCK)[1]["findings"]
        self.assertEqual(finding["fix"], "change `has: 'boots'` to `has: ['boots', 'oil']` in the exit 'across' of 'shore', line 20")

    def test_the_sentence_and_the_diff_make_the_same_change_however_the_guard_is_spelt(self):
        guards = {"": "add `if: { has: 'rope' }` to", ", if: {}": "add `has: 'rope'` to the `if` of",
                  ", if: null": "change `if: null` to `if: { has: 'rope' }` in",
                  ", if: { has:undefined }": "change `has:undefined` to `has:'rope'` in",
                  ", if: { lacks: ('hook'), }": "add `has: 'rope'` to the `if` of",
                  ", if: { thingAt: ['hook', 'b'] }": "add `has: 'rope'` to the `if` of",
                  ", if: { 'has' : 'cap' }": "change `'has' : 'cap'` to `'has' : ['cap', 'rope']` in",
                  ", if: { has: /* worn */\n `cap` }": "change `has: 'cap'` to `has: ['cap', 'rope']` in",
                  ", if: { has: [] }": "add `'rope'` to the `has` list of",
                  ", if: ({ has: [('cap'), /* ] */ 'cap',\n] })": "add `'rope'` to the `has` list of"}
        for guard, words in guards.items():
            with self.subTest(guard):
                text = f"""{{ start: 'a', win: {{ flag: 'won' }}, rooms: {{ a: {{ exits: {{ down: {{ to: ('b'){guard} }} }} }}, b: {{}} }},
                    things: {{ cap: {{ at: 'inv' }}, hook: {{ at: 'b' }}, rope: {{ at: 'a', verbs: {{ take: {{ do: {{ take: 'rope' }} }} }},
                    useOn: {{ hook: {{ do: {{ win: true }} }} }} }} }} }}"""
                path, by_hand = self.write("pit.js", text), data_of(text)
                [finding] = clew_json("check", path)[1]["findings"]
                self.assertEqual(finding["fix"], f"{words} the exit 'down' of 'a', line 1")
                follow(finding["fix"], by_hand)
                self.assertEqual(self.apply_fixes("pit.js")["verdict"], "proved")
                self.assertEqual(data_of(path.read_text()), by_hand)
                if quoted := re.match("change `([^`]*)` to `([^`]*)`", words if "/*" not in guard else ""):
                    self.assertEqual(path.read_text(), text.replace(*quoted.groups()))

    def test_git_applies_the_diff_however_the_file_was_saved(self):
        tale, world = SOFTLOCK.read_bytes(), pit_world()
        files = {"plain.js": tale, "windows.js": b"\xef\xbb\xbf" + tale.replace(b"\n", b"\r\n"),
                 "a café.js": tale.rstrip(), "two words.json": json.dumps(world, indent=2).encode(),
                 "minified.json": b"\xef\xbb\xbf" + json.dumps(world).encode()}
        for name, content in files.items():
            with self.subTest(name):
                path = self.write(name, content)
                self.assertEqual(self.apply_fixes(name)["verdict"], "proved")
                self.assertEqual(path.read_bytes().count(b"\r\n"), content.count(b"\r\n"))
                if name.endswith(".json"):
                    self.assertEqual(json.loads(path.read_bytes())["rooms"]["a"]["exits"]["down"]["if"], {"has": "rope"})

    def test_the_diff_never_names_another_file(self):
        self.write("tale.js", SOFTLOCK.read_bytes())
        (self.folder / "drafts").mkdir()
        self.assertIn("--- a/../tale.js", clew("check", "../tale.js", "--fix", cwd=self.folder / "drafts").stdout)

    def test_an_odd_id_stays_one_string(self):
        odd = "it's \\ \"a\"\n\x1b `old`  rope"
        self.write("odd.js", "const WORLD = " + json.dumps(pit_world()).replace('"rope"', json.dumps(odd)).replace('"to"', "to"))
        self.assertEqual(self.apply_fixes("odd.js")["verdict"], "proved")

    def test_a_finding_that_no_guard_mends_says_why_and_holds_up_no_other(self):
        _, report = clew_json("check", self.write("pit.json", json.dumps(pit_world({"jump": {"to": "pit"}}, pit={}))))
        down, jump = report["findings"]
        self.assertIn('add `"if": {"has": "rope"}` to', down["fix"])
        self.assertIsNone(jump["fix"])
        self.assertIn("'go jump' is fatal every time", jump["no_fix"])

    def test_a_large_world_gets_a_fix_on_request(self):
        for family, size, options in (("manor", 30, ()), ("levers", 60, ()), ("levers", 19, ("--engine", "explicit"))):
            with self.subTest(family):
                world = self.generate(family, size, trap=True)
                self.assertIn("only --fix", clew_json("check", world, *options)[1]["findings"][0]["no_fix"])
                self.assertEqual(self.apply_fixes(world.name, *options)["verdict"], "proved")

    def test_a_sound_world_gives_an_empty_diff(self):
        run = clew("check", self.generate("manor", 8), "--fix")
        self.assertEqual((run.returncode, run.stdout), (0, ""))

    def test_on_random_tales_both_engines_give_the_same_fixes_and_they_hold(self):
        worlds = [(respelt_tale if seed % 2 else random_tale)(seed) for seed in range(1500)]
        paths = [self.write(f"{seed}.json", json.dumps(world, indent=1)).name for seed, world in enumerate(worlds)]
        before = clew_json("check", *paths, cwd=self.folder)[1]
        symbolic = clew_json("check", *paths, "--engine", "symbolic", cwd=self.folder)[1]
        self.assertEqual([report["findings"] for report in symbolic], [report["findings"] for report in before])
        patches = "".join(report["patch"] or "" for report in before)
        subprocess.run(["git", "apply"], input=patches.encode(), cwd=self.folder, check=True)
        self.assertGreater(sum(report["patch"] is not None for report in before), 50)
        for world, old, new in zip(worlds, before, clew_json("check", *paths, cwd=self.folder)[1], strict=True):
            with self.subTest(old["world"]):
                for fix in filter(None, (finding["fix"] for finding in old["findings"])):
                    follow(fix, world)
                self.assertEqual(json.loads((self.folder / old["world"]).read_text()), world)
                unmended = {"findings": [finding for finding in old["findings"] if finding["fix"] is None]}
                self.assertLessEqual(fatal_moves(new), fatal_moves(unmended))
                self.assertEqual(new["unreachable_rooms"], old["unreachable_rooms"])
                self.assertEqual(new["win_path"] is None, old["win_path"] is None)
