"""Ways to write a note's front matter. Each answer is that of Halfstreet's own loader (yaml 2.8.4, zod 4.4.3)."""

import shutil

from harness import ROOT, Case, clew_json

EXAMPLE = ROOT / "worlds" / "examples" / "ice-house"
PLACE = "actions/wipe-tally.md"
NOTE = (EXAMPLE / PLACE).read_text()

# What follows "  x: " under `setsFlags`, where the value is just that text.
PLAIN = [
    "word", "two  words", "it's", 'say "so"', "a:b", "a#b", "http://example.org/a?b=c", "?what", "what?", ":colon", "-dash", "a - b",
    "a, b", "a [b] {c}", "50%", "café — ☃ 😀", "<<", "=", "2026-05-17", "12:30", "tRUE", "yes", "no", "on", "off", "y", "0b11", "1_000",
    "1e", "1.2.3", "--1", "+-1", "a\tb", "a\u00a0", "\u00a0a", "a\u2028b", "a\x85b", "a\x7fb", "a\ufeffb", "a\x0cb",
]

# The same, with another value.
VALUES = [
    ("true", True), ("True", True), ("TRUE", True), ("false", False),
    ("0", 0), ("-3", -3), ("+3", 3), ("010", 10), ("0o17", 15), ("0x1F", 31), ("1.50", 1.5), (".5", 0.5), ("5.", 5), ("1e3", 1000),
    ("1E-2", 0.01),
    ("a #b", "a"), ("\tword\t", "word"), ('"closed" #c', "closed"),
    ("'single'", "single"), ("'it''s'", "it's"), (r"'back\n'", r"back\n"), ("''", ""), ('""', ""), ('"true"', "true"),
    (r'"tab\there"', "tab\there"), (r'"a\_b"', "a\u00a0b"), (r'"a\Nb"', "a\x85b"), (r'"a\Lb"', "a\u2028b"), (r'"a\/b\ c"', "a/b c"),
    (r'"\x41\u00e9\U0001F600"', "Aé😀"), (r'"\ud83d\ude00"', "😀"), (r'"\e[0m"', "\x1b[0m"),
    ('"[[hall]]"', "hall"), ('"[[hall|The Hall]]"', "hall"), ('"[[hall#door]]"', "hall#door"), ('"[[]]"', "[[]]"),
    ('"[[a]] and [[b]]"', "[[a]] and [[b]]"),
    ("[]", []), ("[a, b]", ["a", "b"]), ("[a,b,]", ["a", "b"]), ('[a b, "c, d"]', ["a b", "c, d"]), ("[?a, b?]", ["?a", "b?"]),
    ("[a:b, :c]", ["a:b", ":c"]), ("[\n    a,\n    b\n  ]", ["a", "b"]), ("[\n    a, # c\n    b]", ["a", "b"]),
    ("\n  - a\n  - b", ["a", "b"]), ("\n    - a\n    -\tb", ["a", "b"]), ("\n    - a\n     - b", ["a - b"]),
    ("\n  - a\n    -\tb", ["a -\tb"]), ("\n#- a\n    - b", ["b"]),
    ("!", ""), ("!!str", ""), ("!!str 12", "12"), ('!!int "12"', 12), ("!!float 1.5", 1.5), ("!!float 1", "1"), ('!!bool "true"', True),
    ("!!bool yes", "yes"), ("! 12", "12"), ("!local 12", "12"), ("&name word", "word"),
    ("one\n    two", "one two"), ("one\n\n    two", "one\ntwo"), ("\n    below", "below"),
    ("\n    # c\n    below", "below"), ("\n# c\n    below", "below"), ('\n#c\n    "below"', "below"), ("\n    -a", "-a"),
    ('"one\n    two"', "one two"), ("'one\n\n    two'", "one\ntwo"), ('"one\\\n    two"', "onetwo"),
    ("|\n    one\n    two", "one\ntwo\n"), ("|-\n    one\n      two", "one\n  two"), ("|+\n    one\n", "one\n"),
    (">\n    one\n    two\n\n    three", "one two\nthree\n"), (">-\n    one\n     two", "one\n two"), ("|2\n      one", "  one\n"),
    ("| # c\n    one", "one\n"), ("|", ""), ("|\n    a\n    \tb", "a\n\tb\n"), ("|\n    # kept\n    ---", "# kept\n---\n"),
    ("1\n...", 1),
]

# The same, where more flags follow.
NEIGHBOURS = [
    ("&n word\n  y: *n", {"x": "word", "y": "word"}), ("&n [a]\n  y: *n", {"x": ["a"], "y": ["a"]}),
    *((f"1\n{line}", {"x": 1, key: 2}) for line, key in [
        ("  X: 2", "X"), ("  ? y\n  : 2", "y"), ('  "y z": 2', "y z"), ("  y : 2", "y"), ("  y:\t2", "y"), ("  3: 2", "3"),
        ("  0x10: 2", "16"), ("  true: 2", "true"), ("  ~: 2", ""), ("\t\n  y: 2", "y"), ("\t# c\n  y: 2", "y")]),
]

# Values that are no YAML, or that no flag may have.
REFUSED = [
    "? what", "- dash", "a: b", "ends:", "@home", "`tick`", "%cent", "*star", "!Stop!now", "!!! Stop",
    "null", "~", "Null", "", "&name", '!!null ""', ".inf", ".nan", "1e999", "!!binary aGk=", "!!timestamp 2026-05-17",
    r'"\q"', r'''"\'"''', r'"\x4"', '"open', "'open", "'open\n  y: it'", '"closed" and more', '"closed"#c', '"one\n  two"', '"one\ntwo"',
    "[[hall]]", "[a,,b]", "[a, 1]", "[a, b", "[a]#c", "[a,\n  b]", "[a,\nb]", "\n    - a\n    -", "{a: b}", "{{date}}",
    "one\n  two", "one\n    # c\n    two", "\n#c\n    below\n  y: 2", "|#c\n    one", "| one", "|\n    one\n   two",
    "1\n  x: 2", '1\n  "x": 2', "1\n  y:2", "1\n  <<: {y: 2}", "1\n   y: 2", "1\n y: 2", "1\n\ty: 2", "1\n...\nmore: 2",
]

# The game reads these. clew refuses them, as its manual says.
UNSUPPORTED = ["a\rb", "&é word\n  y: *é", "1\n  : 2"]

FIELDS, BODY = NOTE.split("---\n")[1:]
INDENTED = "".join(f"  {line}\n" for line in FIELDS.splitlines())
BRACED = '{"id":"wipe", "verbs":["use"], "requires":{"allHeld":["ice-hook","tally"]},\n"setsFlags":{"tallyBroken":true}}\n'

# Whole notes, and whether the game reads them.
NOTES = [
    (NOTE.replace("\n", "\r\n"), True), (NOTE.replace("\n", "\r\n", 3), True), (NOTE.replace("\n", "\r"), False),
    (f"---\n{INDENTED}---\n{BODY}", True), (f"---\n{BRACED}---\n{BODY}", True), (f"---\n\n# why\n{FIELDS}\n\n---\n{BODY}", True),
    (f"---\n{FIELDS}--- \n{BODY}", True), (f"---\n{FIELDS}-----\n{BODY}", True), (f"---\n{FIELDS}---{BODY.strip()}", True),
    (f"---\n{FIELDS}created: {{{{date}}}}\ntags:\naliases: []\n---\n{BODY}", True),
    (f"---\n{FIELDS}tags: #draft\n---\n{BODY}", True), (f"---\n{FIELDS}motto: 'Tis\n---\n{BODY}", False),
    (f"\n{NOTE}", False), (f" {NOTE}", False), (f"--- \n{FIELDS}---\n{BODY}", False), (f"----\n{FIELDS}---\n{BODY}", False),
    (f"---yaml\n{FIELDS}---\n{BODY}", False), (f"---\n{FIELDS}...\n{BODY}", False), (f"---\n{FIELDS} ---\n{BODY}", False),
    (f"+++\n{FIELDS}+++\n{BODY}", False), (f"---\n---\n{BODY}", False), (f"---\n- a\n---\n{BODY}", False),
    (f"---\n%YAML 1.2\n{FIELDS}---\n{BODY}", False), (f"---\n{FIELDS}id: again\n---\n{BODY}", False),
    *((NOTE.replace("## success", heading), is_read) for heading, is_read in [
        ("##\tsuccess \t", True), ("##\nsuccess", True), ("##\u00a0success", True), ("##success", False), (" ## success", False),
        ("## success ##", False), ("### success", False), ("## Success", False), ("## success\u00a0", False)]),
]


def note_with(value):
    return NOTE.replace("tallyBroken: true", f"x: {value}")


class FrontMatter(Case):
    def setUp(self):
        super().setUp()
        self.vault = shutil.copytree(EXAMPLE, self.folder / "vault")

    def replay(self, note):
        self.write(f"vault/{PLACE}", note)
        return clew_json("replay", self.vault, "-", input="e\ntake hook\ntake tally\nuse hook on tally\n")

    def assert_sets(self, note, flags):
        code, played = self.replay(note)
        self.assertEqual(code, 0, played["diagnostics"])
        typed = [{key: (isinstance(value, bool), value) for key, value in one.items()} for one in (played["steps"][-1]["flags"], flags)]
        self.assertEqual(*typed)

    def assert_refused(self, note):
        code, played = self.replay(note)
        self.assertEqual(code, 2)
        self.assertEqual({one["file"] for one in played["diagnostics"]}, {str(self.vault / PLACE)})

    def test_values(self):
        for text, flags in [(text, {"x": value}) for text, value in [*zip(PLAIN, PLAIN), *VALUES]] + NEIGHBOURS:
            for newline in ("\n", "\r\n") if "\n" in text else ("\n",):
                with self.subTest(text, newline=newline):
                    self.assert_sets(note_with(text).replace("\n", newline), flags)

    def test_values_that_are_refused(self):
        for text in REFUSED + UNSUPPORTED:
            with self.subTest(text):
                self.assert_refused(note_with(text))

    def test_fences_and_headings(self):
        for note, is_read in NOTES:
            with self.subTest(note):
                if is_read:
                    self.assert_sets(note, {"tallyBroken": True})
                else:
                    self.assert_refused(note)

    def test_a_fence_that_the_game_does_not_see_is_one_error(self):
        for opening, line in ("--- \n", 1), ("\n\n---\n", 3):
            errors = self.replay(f"{opening}{FIELDS}---\n{BODY}")[1]["diagnostics"]
            self.assertEqual([(error["code"], error["line"]) for error in errors], [("bad-fence", line)])

    def test_common_slips_are_named_on_their_line(self):
        line = NOTE[:NOTE.index("tallyBroken")].count("\n") + 1
        for text, below, cause in [("'Tis", 0, "this quote is not closed"), ("Beware: ice", 0, "needs quotes"),
                                   ("@home", 0, "needs quotes"), ("'a'\n  y:2\n  z: 3", 1, "needs ': '"),
                                   ("1\n y: 2", 1, "not indented like"), ('"So" he said', 0, "follows a closing quote")]:
            with self.subTest(text):
                [error] = self.replay(note_with(text))[1]["diagnostics"]
                self.assertEqual((error["code"], error["line"]), ("bad-yaml", line + below))
                self.assertIn(cause, error["message"])
