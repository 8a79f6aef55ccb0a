"""The example cave, as an author edits it, breaks it and saves it."""

from harness import ROOT, Case, clew, clew_json

EXAMPLE = ROOT / "worlds" / "examples" / "small-cave.yaml"
TEXT = EXAMPLE.read_text()
CENSUS = "rooms that the travel table alone does not connect"
BUCKET = "{verbs: [], action: [goto, LOC_START]}"
ROAD = "{verbs: [NORTH], action: [speak, ROAD_HOME]}"

# What is replaced, by what; the error's code; text on its line, if that is not the edited one; part of its hint.
MISTAKES = [
    ("[goto, LOC_SEAM]", "[goto, LOC_SEEM]", "unknown-room", None, "did you mean 'LOC_SEAM'?"),
    ("locations: LOC_SEAM", "locations: LOC_SEEM", "unknown-room", None, "did you mean 'LOC_SEAM'?"),
    ("[carry, NUGGET]", "[carry, NUGET]", "unknown-object", None, "did you mean 'NUGGET'?"),
    ("[not, GRATE, GRATE_CLOSED]", "[not, GRATE, GRATE_CLOSE]", "unknown-state", None, "did you mean 'GRATE_CLOSED'?"),
    ("[not, GRATE, GRATE_CLOSED]", "[not, GRATE, 2]", "out-of-range", None, ""),
    ("[speak, ROAD_HOME]", "[speak, ROAD_HOMME]", "unknown-message", None, "did you mean 'ROAD_HOME'?"),
    ("sound: RAIN_TICKS", "sound: RAIN_TICK", "unknown-message", None, "did you mean 'RAIN_TICKS'?"),
    ("verbs: [HOIST]", "verbs: [HOISTS]", "unknown-motion", None, "did you mean 'HOIST'?"),
    ("hints: [*gate]", "hints: [CAVES]", "unknown-hint", None, "did you mean 'CAVE'?"),
    ("[special, 3]", "[special, 4]", "unknown-special", None, "troll"),
    ("[carry, NUGGET]", "[cary, NUGGET]", "unknown-word", None, "did you mean 'carry'?"),
    ("[goto, LOC_SEAM]", "[walk, LOC_SEAM]", "unknown-word", None, "[goto, LOCATION]"),
    ("cond: [pct, 50]", "cnod: [pct, 50]", "unknown-key", None, "did you mean 'cond'?"),
    ("{NOARRR: true}", "{NOARR: true}", "unknown-key", None, "did you mean 'NOARRR'?"),
    (ROAD, "{verbs: [NORTH]}", "missing-key", None, ""),
    ("[pct, 50]", "[pct, 0]", "out-of-range", None, ""),
    ("[pct, 50]", "[pct, 101]", "out-of-range", None, ""),
    ("[pct, 50]", "[pct, 0.5]", "out-of-range", None, ""),
    ("[pct, 50]", "[pct, half]", "wrong-type", None, ""),
    ("[pct, 50]", "[pct]", "wrong-type", None, ""),
    ("[goto, LOC_SEAM]", "LOC_SEAM", "wrong-type", None, ""),
    ("verbs: [HOIST]", "verbs: HOIST", "wrong-type", None, ""),
    ("treasure: true", "treasure: very", "wrong-type", None, ""),
    ("[LOC_GRATE, LOC_BELOWGRATE]", "[LOC_GRATE, LOC_SEAM, LOC_CABIN]", "wrong-type", None, ""),
    ("- PILLOW:", "- KEYS: # again", "duplicate-key", None, "the first is on line"),
    ("[LAMP_DARK, LAMP_BRIGHT]", "[LAMP_DARK, LAMP_DARK]", "duplicate-name", None, ""),
    ("{words: [jump]}", "{words: [jump, over]}", "duplicate-name", None, ""),
    ("cond: [nodwarves]", "cond: [carry, LAMP]", "no-fallback", None, "add a rule"),
    (BUCKET, "{verbs: [], action: [speak, ROAD_HOME]}", "no-forwarding", None, "goto"),
    (BUCKET, "{verbs: [], action: [goto, LOC_BUCKET]} # again", "forced-circle", None, ""),
    ("long: 'A seam of quartz ends here.  The scree slopes down to the south.'", "long: !!null", "no-description", "- LOC_SEAM:", ""),
    ("{verbs: [WEST, OUT], action: [goto, LOC_START]}", "{verbs: [], action: [goto, LOC_GRATE]}", "bad-travel", None, ""),
    (ROAD, "{verbs: [NORTH], action: [special, 3]}", "bad-travel", None, "TROLL"),
    ("locations: !!omap", "locations: !!omap\n- LOC_FIRST: {}", "missing-room", "locations: !!omap", ""),
    (TEXT[TEXT.index("obituaries:"):TEXT.index("actions:")], "obituaries: []\n", "no-obituaries", None, ""),
    ("hints: [*gate]", "hints: [*door]", "bad-yaml", None, ""),
    ("{NOARRR: true}", "{WINDY: true}", "unknown-key", None, "it can be LIT"),
]


def line_with(text, part):
    return text[:text.index(part)].count("\n") + 1


class CaveReader(Case):
    def edited(self, *edits):
        text = TEXT
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new, 1)
        return self.write("cave.yaml", text)

    def invariants(self, path, *warnings):
        code, report = clew_json("validate", path)
        self.assertEqual((code, [warning["code"] for warning in report["diagnostics"]]), (0, list(warnings)))
        return {invariant["name"]: invariant for invariant in report["invariants"]}

    def room_after(self, path, *lines):
        return clew_json("replay", path, "-", input="\n".join(lines))[1]["steps"][-1]["room"]

    def test_each_mistake_draws_one_error_on_its_line(self):
        for old, new, code, place, hint in MISTAKES:
            with self.subTest(new):
                path = self.edited((old, new))
                errors = clew_json("validate", path)[1]["diagnostics"]
                self.assertEqual([(error["code"], error["line"]) for error in errors], [(code, line_with(path.read_text(), place or new))])
                self.assertIn(hint, errors[0]["message"])

    def test_all_mistakes_are_told_in_one_run(self):
        path = self.edited(("[goto, LOC_SEAM]", "[goto, LOC_SEEM]"), ("[carry, NUGGET]", "[carry, NUGET]"),
                           (BUCKET, "{verbs: [], action: [goto, LOC_BUCKET]}"), ("treasure: true", "treasure: 3"))
        self.assertEqual([error["code"] for error in clew_json("check", path)[1]["diagnostics"]],
                         ["unknown-object", "unknown-room", "forced-circle", "wrong-type"])

    def test_a_circle_of_forced_rooms_is_named_once(self):
        path = self.edited((BUCKET, "{verbs: [], action: [goto, LOC_RUNG]}"),
                           ("{verbs: [], action: [goto, LOC_BELOWGRATE]}", "{verbs: [], action: [goto, LOC_BUCKET]}"))
        self.assertEqual([error["message"].split(";")[0] for error in clew_json("validate", path)[1]["diagnostics"]],
                         ["forced travel goes in a circle, through 'LOC_RUNG' and 'LOC_BUCKET'"])

    def test_other_yaml_is_refused_in_one_error(self):
        errors = clew_json("validate", self.write("jobs.yml", "jobs:\n  build: {}\n"))[1]["diagnostics"]
        self.assertEqual([error["code"] for error in errors], ["unknown-format"])

    def test_a_strange_field_is_only_a_warning(self):
        code, report = clew_json("validate", self.edited(("    sound: RAIN_TICKS", "    weather: wet")))
        self.assertEqual((code, [warning["code"] for warning in report["diagnostics"]]), (0, ["unknown-key"]))

    def test_validate_gives_the_invariants(self):
        found = self.invariants(EXAMPLE)
        self.assertEqual({name: invariant["detail"] for name, invariant in found.items()}, {
            "every destination exists": "31 travel rules", "every forced room forwards": "3 forced rooms",
            "every room you can stand in describes itself": "10 rooms", CENSUS: "2 of 14"})
        self.assertEqual(found[CENSUS]["groups"], [{"name": "by the bridge", "ids": ["LOC_NECHASM", "LOC_CABIN"]}])
        self.assertIn("by the bridge", clew("validate", EXAMPLE).stdout)

    def test_the_census_follows_an_edit(self):
        path = self.edited(("[speak, ROAD_HOME]", "[goto, LOC_CABIN]"), ("[goto, LOC_SEAM]", "[goto, LOC_GALLERY]"))
        self.assertEqual(self.invariants(path, "unreachable-room")[CENSUS]["groups"], [{"name": "the rest", "ids": ["LOC_SEAM"]}])

    def test_edits_to_travel_and_words_take_effect(self):
        self.assertEqual(self.room_after(EXAMPLE, "north"), "LOC_START")
        path = self.edited(("[speak, ROAD_HOME]", "[goto, LOC_BELOWGRATE]"), ("[north, n]", "[north, n, norte]"))
        self.assertEqual(self.room_after(path, "norte"), "LOC_BELOWGRATE")

    def test_a_failed_condition_passes_to_the_next_rule_whatever_its_verbs(self):
        path = self.edited((ROAD, "{verbs: [NORTH], cond: [not, GRATE, 0], action: [speak, ROAD_HOME]}\n"
                                  "    - {verbs: [JUMP], action: [goto, LOC_BELOWGRATE]}"))
        self.assertEqual(self.room_after(path, "north"), "LOC_BELOWGRATE")

    def test_other_spellings_of_the_file_are_the_same_cave(self):
        wanted = self.invariants(EXAMPLE)
        later = TEXT.replace("short: 'The hut.'", "short: 'The hut.'\n      maptag: !!null") + "dwarflocs: [LOC_SEAM]\n"
        for name, text in {"bom.yaml": "\ufeff" + TEXT, "crlf.yml": TEXT.replace("\n", "\r\n"), "no-suffix": TEXT,
                           "untagged.yaml": TEXT.replace("!!omap", "").replace("!!null", "~"),
                           "yes.yaml": TEXT.replace(": true", ": yes"), "later.yaml": later}.items():
            with self.subTest(name):
                self.assertEqual(self.invariants(self.write(name, text)), wanted)

    def test_errors_keep_their_lines_under_a_byte_order_mark_and_crlf(self):
        path = self.write("cave.yaml", "\ufeff" + TEXT.replace("[goto, LOC_SEAM]", "[goto, LOC_SEEM]").replace("\n", "\r\n"))
        self.assertEqual([error["line"] for error in clew_json("validate", path)[1]["diagnostics"]], [line_with(TEXT, "[goto, LOC_SEAM]")])
