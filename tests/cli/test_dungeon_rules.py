"""Each rule of a Living Dungeon scenario, on a copy of the example that breaks it and no other."""

import json

from dungeon_copies import EXAMPLE, GONE, altered, as_text, example, line_of, places, pointer_of, value_at
from harness import ODD, Case, clew, clew_json

SOUND = example()
MONSTER, HAZARD, TACTIC = (pointer_of(SOUND, kind=kind) for kind in ("monster", "hazard", "tactic"))
ROOM, NEXT_ROOM, PHASE = "/rooms/0", "/rooms/1", "/boss/phases/0"
LAST_PHASE = f"/boss/phases/{len(SOUND['boss']['phases']) - 1}"
TOKEN = pointer_of(SOUND, "/tokens", card_types=["Creature"])
SPAWN = pointer_of(SOUND, type="spawn")
FLOOD, FOCUS = (pointer_of(SOUND, "/trackers", id=name) for name in ("flood", "focus"))
SPARE = f"/trackers/{len(SOUND['trackers'])}"
PLAY = "/simulation/party_turn/0"
BANDS = "/automa_protocol/focus_bands"
LAST_BAND = f"{BANDS}/{len(value_at(SOUND, BANDS)) - 1}"
ROUND = "/turn_structure/round"
SECTIONS = ["identity", "mode", "zones", "keywords", "turn_structure", "automa_protocol", "rooms", "boss", "encounter_cards",
            "trackers", "references", "simulation"]
REQUIRED = {
    "/identity": "id title revision status pod_compatibility design_language",
    "/mode": "player_count party_life dungeon_vitality gate_floors shared_rules win loss",
    "/zones": "library reserve battlefield graveyard exile room trackers",
    "/keywords/0": "id name reminder",
    "/turn_structure": "round dungeon_turn",
    "/automa_protocol": "focus_bands target_protocols tie_breaks blocker_order",
    ROOM: "id name sequence vitality_ceiling vitality_floor setup static_rules lair_roll completion flavor_text",
    "/boss": "id name phases",
    PHASE: "id name boss vitality_ceiling vitality_floor setup static_rules completion",
    MONSTER: "id name quantity minimum_stage kind mana_cost mana_value colors type_line rules_text flavor_text automa power toughness",
    f"{MONSTER}/automa": "target_protocol casting_notes",
    TOKEN: "id name colors card_types subtypes power toughness rules_text roombound",
    FLOOD: "id name minimum maximum initial step reminder",
    FOCUS: "initial",
    "/references/0": "id name text",
}


def at(pointer):
    return value_at(SOUND, pointer)


def setting(pointer, value, code):
    """A new value that is itself the place of the error."""
    return {pointer: value}, code, pointer


def spare_tracker(**members):
    sound = {"id": "spare", "name": "Spare", "minimum": 0, "maximum": 4, "initial": 0, "step": 2, "reminder": "Unused."}
    return {"/trackers/-": {**sound, **members}}


def play_with(effect):
    return {f"{PLAY}/effects": [effect]}


def play_needing(condition):
    return {f"{PLAY}/requires": [condition]}


def broken_copies():
    """The changes, the code of the one error that they must draw, and its pointer."""
    for section in SECTIONS:
        yield {f"/{section}": GONE}, "missing-section", ""
        yield setting(f"/{section}", 7, "wrong-type")
    for holder, keys in REQUIRED.items():
        for key in keys.split():
            yield {f"{holder}/{key}": GONE}, "missing-key", holder
    yield setting("/schema_version", 2, "bad-schema")
    yield setting("/identity/title", " ", "empty-text")
    yield setting("/keywords/0/reminder", "", "empty-text")
    yield setting(f"{HAZARD}/rules_text", "", "empty-text")
    yield setting("/mode/party_life", 0, "out-of-range")
    yield setting("/mode/party_life", 10**30, "out-of-range")
    yield setting("/mode/party_life", "40", "wrong-type")
    yield setting("/mode/loss/round_limit", 2.5, "wrong-type")
    yield setting("/zones/library/when_empty", "reshuffle", "bad-value")
    yield setting("/zones/reserve/starting_cards", at("/zones/reserve/capacity") + 1, "out-of-range")
    yield {"/simulation/disclaimer": GONE}, "unlabeled-simulation", "/simulation"

    for holder in ("/identity", ROOM, "/boss", PHASE, MONSTER, TOKEN, FLOOD, PLAY, "/keywords/0", "/references/0", f"{ROUND}/0",
                   "/automa_protocol/target_protocols/0"):
        yield setting(f"{holder}/id", at(f"{holder}/id").upper().replace("-", "_"), "bad-id")
    for bad in ("two--hyphens", "-edge", "a space", "café", ""):
        yield setting(f"{ROOM}/id", bad, "bad-id")
    yield setting(f"{HAZARD}/id", at(f"{MONSTER}/id"), "duplicate-id")
    yield setting(f"{TOKEN}/id", at(f"{ROOM}/id"), "duplicate-id")

    yield {f"{MONSTER}/quantity": at(f"{MONSTER}/quantity") + 1}, "card-count", "/encounter_cards"
    yield {TACTIC: GONE}, "card-count", "/encounter_cards"
    yield setting(f"{MONSTER}/quantity", 0, "out-of-range")
    yield setting(TACTIC, "a card", "wrong-type")
    yield setting(f"{MONSTER}/kind", "Monster", "bad-kind")
    yield setting(f"{MONSTER}/power", 2, "wrong-type")
    yield setting(f"{MONSTER}/minimum_stage", 0, "bad-stage")
    yield setting(f"{MONSTER}/minimum_stage", 5, "bad-stage")
    yield setting(f"{TACTIC}/casting_window", "first-dungeon-turn", "bad-casting-window")
    yield setting(f"{MONSTER}/casting_window", "second-dungeon-turn", "bad-casting-window")
    yield setting(f"{MONSTER}/mana_value", at(f"{MONSTER}/mana_value") + 1, "mana-value-mismatch")
    for cost in ("3", "{3", "{Q}", "{W/W}", "{/}", "{P}", "{}", "{-1}", "{99999999999}"):
        yield setting(f"{MONSTER}/mana_cost", cost, "bad-mana-cost")
    yield {f"{MONSTER}/mana_cost": "{X}" + at(f"{MONSTER}/mana_cost")}, "missing-x", f"{MONSTER}/automa"
    yield {f"{MONSTER}/colors": ["purple"]}, "bad-color", f"{MONSTER}/colors/0"
    yield {f"{TOKEN}/colors": ["U", "blue"]}, "bad-color", f"{TOKEN}/colors/1"
    yield setting(f"{TOKEN}/roombound", "yes", "wrong-type")
    for holder in (MONSTER, TOKEN):
        yield setting(f"{holder}/automa/target_protocol", "whoever", "unknown-protocol")
        yield setting(f"{holder}/automa/fallback", "", "missing-fallback")
        yield {f"{holder}/automa/fallback": GONE}, "missing-fallback", f"{holder}/automa"

    for roll in (f"{ROOM}/lair_roll", f"{PHASE}/lair_roll"):
        yield {f"{roll}/3": GONE}, "lair-bands", roll
        yield {f"{roll}/-": at(f"{roll}/3")}, "lair-bands", roll
        yield setting(f"{roll}/1/max", 8, "lair-bands")
        yield setting(f"{roll}/2/min", 9, "lair-bands")
        yield setting(f"{roll}/3/max", 21, "lair-bands")
    for shift in (-1, 1):
        yield setting(f"{BANDS}/1/min", at(f"{BANDS}/1/min") + shift, "focus-bands")
    yield setting(f"{LAST_BAND}/max", 19, "focus-bands")
    yield setting(BANDS, [], "focus-bands")
    yield setting(f"{BANDS}/0/focus", "up", "unknown-mark")

    yield setting("/rooms", [], "out-of-range")
    yield setting("/boss/phases", [], "out-of-range")
    yield setting(f"{NEXT_ROOM}/sequence", 1, "room-order")
    yield {ROOM: at(NEXT_ROOM), NEXT_ROOM: at(ROOM)}, "room-order", f"{ROOM}/sequence"
    yield {f"{ROOM}/sequence": 2, f"{NEXT_ROOM}/sequence": 1}, "room-order", f"{ROOM}/sequence"
    yield setting(f"{PHASE}/sequence", 2, "room-order")
    yield {f"{ROOM}/stage": 2, f"{NEXT_ROOM}/stage": 1}, "bad-stage", f"{NEXT_ROOM}/stage"
    for site in (ROOM, NEXT_ROOM, PHASE, LAST_PHASE):
        for end in ("ceiling", "floor"):
            yield setting(f"{site}/vitality_{end}", at(f"{site}/vitality_{end}") + 1, "vitality-gap")
    yield setting("/mode/gate_floors/1", at("/mode/gate_floors/1") + 1, "gate-floors")
    yield setting("/mode/gate_floors", [], "gate-floors")
    top = at("/mode/dungeon_vitality")
    yield ({f"{ROOM}/vitality_floor": top, f"{NEXT_ROOM}/vitality_ceiling": top, "/mode/gate_floors/0": top},
           "vitality-range", f"{ROOM}/vitality_floor")
    yield setting(f"{PHASE}/boss", "another-boss", "unknown-boss")
    yield setting(f"{ROOM}/mana_cost", "{2}", "not-a-permanent")
    yield setting(f"{FLOOD}/toughness", "2", "not-a-permanent")
    yield setting(f"{SPAWN}/id", "nothing-declared", "unknown-spawn")
    yield setting(f"{SPAWN}/id", at(f"{NEXT_ROOM}/id"), "unknown-spawn")
    for site in (ROOM, PHASE):
        yield {f"{site}/setup/effects": [{"type": "party-damage", "amount": 1}]}, "setup-damage", f"{site}/setup/effects/0"
    for text in ("The roof falls in. It deals 3 damage to the Party.", "Each adventurer takes two damage.", "Deal 2 Party damage."):
        yield setting(f"{ROOM}/setup/text", text, "setup-damage")
        yield setting(f"{ROOM}/setup", text, "setup-damage")

    yield spare_tracker(maximum=0), "tracker-range", f"{SPARE}/maximum"
    yield spare_tracker(maximum=5000), "tracker-range", f"{SPARE}/maximum"
    yield spare_tracker(step=0), "tracker-step", f"{SPARE}/step"
    yield spare_tracker(step=3), "tracker-step", f"{SPARE}/step"
    yield spare_tracker(initial=6), "tracker-initial", f"{SPARE}/initial"
    yield spare_tracker(initial=1), "tracker-initial", f"{SPARE}/initial"
    yield {**spare_tracker(), **play_with({"type": "tracker", "tracker": "spare", "add": 1})}, "tracker-step", f"{PLAY}/effects/0/add"
    yield setting(f"{FOCUS}/initial", "up", "tracker-initial")
    yield setting(f"{FOCUS}/values", [], "tracker-values")
    yield setting(f"{FOCUS}/values/1", at(f"{FOCUS}/values/0"), "tracker-values")
    yield setting(f"{FOCUS}/values/1", 1, "wrong-type")
    yield setting(f"{FOCUS}/maximum", 3, "tracker-values")
    yield setting("/automa_protocol/focus_tracker", "gaze", "unknown-tracker")

    yield play_with({"type": "damage", "amount": 1}), "unknown-effect", f"{PLAY}/effects/0/type"
    yield play_with({"type": "removal", "amount": -1}), "out-of-range", f"{PLAY}/effects/0/amount"
    yield play_with({"type": "tracker", "tracker": "flood"}), "bad-effect", f"{PLAY}/effects/0"
    yield play_with({"type": "tracker", "tracker": "flood", "set": 999}), "unknown-mark", f"{PLAY}/effects/0/set"
    yield play_needing({"tracker": "tide", "is": 0}), "unknown-tracker", f"{PLAY}/requires/0/tracker"
    yield play_needing({"tracker": "flood"}), "bad-condition", f"{PLAY}/requires/0"
    yield play_needing({"tracker": "focus", "at_least": 1}), "bad-condition", f"{PLAY}/requires/0/at_least"
    yield setting(f"{ROUND}/0/action", "cast", "bad-step")
    yield setting(f"{ROUND}/0/only_on", "first-dungeon-turn", "bad-step")
    yield setting(f"{pointer_of(SOUND, action='party-turn')}/effects", [], "bad-step")
    yield setting(ROUND, [], "bad-step")
    yield setting(ROUND, [step for step in at(ROUND) if step["action"] != "party-turn"], "bad-step")
    yield {f"{pointer_of(SOUND, action=action)}/count": 10 for action in ("dungeon-turn", "cast")}, "out-of-range", ROUND

    for key in ("owned", "ownership", "isProxy", "proxy-count", "purchase_url", "priceUSD", "USDPrice", "storage_location",
                "private_notes", "privateNote", "in-collection", "physical_assembly"):
        yield setting(f"{MONSTER}/{key}", "x", "private-field")
    yield {"/art": {"a/b~": [{"price": {"price": 1}}]}}, "private-field", "/art/a~1b~0/0/price"


class ScenarioCase(Case):
    def validate(self, *copies):
        """The diagnostics of each, which is a document or the content of a file."""
        paths = [self.write(f"{number}.json", one if isinstance(one, (str, bytes)) else as_text(one)) for number, one in enumerate(copies)]
        _, reports = clew_json("validate", *paths, EXAMPLE)
        for report in reports:
            self.assertEqual(report["ok"], all(one["severity"] != "error" for one in report["diagnostics"]))
        return [report["diagnostics"] for report in reports[:-1]]

    def assert_silent(self, *copies):
        """Warnings about the model, which have no pointer, are left aside."""
        for found in self.validate(*copies):
            self.assertEqual([one for one in found if one["pointer"] is not None or one["severity"] == "error"], [])


def summary(diagnostics):
    return [(one["code"], one["pointer"], one["line"]) for one in diagnostics]


class Rules(ScenarioCase):
    def test_the_example_is_valid_and_its_cards_are_counted(self):
        code, report = clew_json("validate", EXAMPLE)
        self.assertEqual((code, report["diagnostics"]), (0, []))
        cards = next(invariant for invariant in report["invariants"] if invariant["name"] == "cards")
        self.assertEqual([group["ids"] for group in cards["groups"]],
                         [[card["id"] for card in SOUND["encounter_cards"] if card["minimum_stage"] == stage] for stage in (1, 2, 3, 4)])

    def test_each_broken_copy_draws_one_error_at_its_place(self):
        cases = [(changes, altered(changes), code, pointer) for changes, code, pointer in broken_copies()]
        for (changes, document, code, pointer), found in zip(cases, self.validate(*(case[1] for case in cases)), strict=True):
            with self.subTest(str(changes)[:150]):
                self.assertEqual(summary(found), [(code, pointer, line_of(document, pointer))])
                self.assertEqual(found[0]["severity"], "error")

    def test_all_errors_come_in_one_run_in_the_order_of_the_file(self):
        mistakes = [setting("/identity/owner", "me", "private-field"), setting(f"{SPAWN}/id", "nobody", "unknown-spawn"),
                    setting(f"{NEXT_ROOM}/vitality_floor", 1, "vitality-gap"), setting(f"{PHASE}/lair_roll/1/max", 8, "lair-bands"),
                    setting(f"{MONSTER}/mana_value", 99, "mana-value-mismatch"), setting(f"{HAZARD}/id", at(f"{ROOM}/id"), "duplicate-id"),
                    setting(f"{TACTIC}/automa/fallback", "", "missing-fallback"), setting(f"{FLOOD}/initial", -1, "tracker-initial")]
        document = altered({pointer: changes[pointer] for changes, _, pointer in mistakes})
        expected = sorted(((code, pointer, line_of(document, pointer)) for _, code, pointer in mistakes), key=lambda error: error[2])
        self.assertEqual(summary(self.validate(document)[0]), expected)

    def test_a_slip_gets_a_suggestion(self):
        spawned = at(f"{SPAWN}/id")
        reference, key = self.validate(altered({f"{SPAWN}/id": spawned + "s"}),
                                       altered({f"{MONSTER}/quantity": GONE, f"{MONSTER}/quantiy": 1}))
        self.assertIn(f"did you mean '{spawned}'?", reference[0]["message"])
        self.assertIn("'quantiy'", key[0]["message"])

    def test_warnings_leave_a_scenario_valid(self):
        cases = [setting("/zones/reserve/when_starvd", "pass", "misspelt-key"),
                 setting(f"{ROOM}/setup/text", "The Party loses 2 life.", "setup-life-loss"),
                 ({f"{HAZARD}/rules_text": "Choose one —\n• Draw a card.\n• Scry 2."}, "missing-mode", f"{HAZARD}/automa"),
                 ({"/simulation/party_turn": GONE}, "assumed", "/simulation"),
                 setting("/zones/reserve", "A face-up row.", "assumed"),
                 setting(ROUND, ["The Party moves.", "The Dungeon moves."], "assumed"),
                 setting("/encounter_cards", [{**card, "minimum_stage": min(card["minimum_stage"], 3)} for card in at("/encounter_cards")],
                         "empty-chapter")]
        for (_, code, pointer), found in zip(cases, self.validate(*(altered(case[0]) for case in cases)), strict=True):
            self.assertEqual({one["severity"] for one in found}, {"warning"})
            self.assertEqual([(one["code"], one["pointer"]) for one in found if one["pointer"]], [(code, pointer)])

    def test_mana_values_follow_magic(self):
        costs = {"": 0, "{0}": 0, "{12}": 12, "{2}{G}{g}": 4, "{W/U}{2/B}": 3, "{R/P}{G/W/P}": 2, "{C}{S}": 2, "{X}{X}{1}": 1}
        self.assert_silent(*(altered({f"{MONSTER}/mana_cost": cost, f"{MONSTER}/mana_value": value, f"{MONSTER}/automa/x": 1})
                             for cost, value in costs.items()))

    def test_setup_may_speak_of_damage_that_is_not_immediate_or_not_the_partys(self):
        texts = ["This setup deals no damage to the Party.", "Whenever a land enters, it deals 1 damage to the Party.",
                 "It deals 1 damage to each adventurer's creatures.", "The Party deals 2 damage to the Dungeon.",
                 'Create a token with "{T}: This deals 1 damage to each opponent."']
        self.assert_silent(*(altered({f"{ROOM}/setup/text": text}) for text in texts))

    def test_unknown_fields_and_plainer_shapes_are_tolerated(self):
        strangers = {"art_direction": {"id": "Not An Id"}, "proximity": 1, "allocation": 2, "collector_number": "7", "x-downed": None}
        objects = [pointer for pointer, value in places(SOUND) if isinstance(value, dict)]
        self.assert_silent(
            altered({f"{pointer}/{key}": value for pointer in objects for key, value in strangers.items()}),
            altered({f"{ROOM}/setup": "Nothing.", f"{ROOM}/completion": ["Go on.", "Mind the step."], f"{ROOM}/static_rules": "None.",
                     "/keywords": {"Sealed": "Shut."}, "/zones/exile": "Aside.", "/mode/win": "Fell her.", "/identity/revision": 2,
                     f"{PHASE}/lair_roll": GONE, f"{MONSTER}/simulation": GONE, f"{MONSTER}/casting_window": None, "/schema_version": GONE,
                     "/mode/gate_floors": [room["vitality_floor"] for room in SOUND["rooms"]],
                     f"{NEXT_ROOM}/lair_roll": at(f"{NEXT_ROOM}/lair_roll")[::-1]}),
            altered(play_needing({"tracker": "flood", "at_least": 999})))


class Files(ScenarioCase):
    def test_a_file_reads_the_same_however_it_is_saved(self):
        broken = altered({f"{MONSTER}/kind": "beast"})
        text, line = as_text(broken), line_of(broken, f"{MONSTER}/kind")
        saved = ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), json.dumps(broken, indent="\t"), json.dumps(broken)]
        self.assertEqual([summary(found) for found in self.validate(*saved)],
                         [[("bad-kind", f"{MONSTER}/kind", number)] for number in (line, line, line, line, 1)])

    def test_what_is_not_strict_json_is_refused_at_its_line(self):
        text, line = as_text(SOUND), line_of(SOUND, "/mode/party_life")
        member = f'"party_life": {at("/mode/party_life")},'
        cases = {member + " // ours": "no comments", "/* ours */" + member: "no comments", "'party_life': 1,": "double quotes",
                 "party_life: 1,": "key in double quotes", '"party_life": [1,],': "no comma after", '"party_life" 1,': "expected ':'",
                 '"party_life": 1 "x": 1,': "expected ','", '"party_life": 1,,': "out of place", '"party_life": NaN,': "no JSON value",
                 '"party_life": "1,': "not closed", '"party_life": "\\q",': "in this string", '"party_life": [1},': "does not match"}
        for (typed, words), found in zip(cases.items(), self.validate(*(text.replace(member, typed) for typed in cases)), strict=True):
            with self.subTest(typed):
                self.assertEqual(summary(found), [("syntax", None, line)])
                self.assertIn(words, found[0]["message"])
        repeated, cut, deep = self.validate(text.replace(member, member + "\n" + member), text[:-1],
                                            text.replace(member, '"x":' + "[" * 999))
        self.assertEqual(summary(repeated), [("duplicate-key", "/mode/party_life", line + 1)])
        self.assertIn("the file ends before the '{' on line 1 is closed", cut[0]["message"])
        self.assertEqual(summary(deep), [("too-deep", None, line)])
        self.assertIn("Markdown's fence", self.validate(f"```json\n{text}\n```")[0][0]["message"])

    def test_a_private_value_is_never_shown(self):
        leaky = altered({f"{MONSTER}/kind": "beast", f"{MONSTER}/location": "SECRET", f"{MONSTER}/owner": {"SECRET": ["SECRET"]}})
        text, minified = as_text(leaky), json.dumps(leaky)
        copies = [text, text.replace('"SECRET": [', '"SECRET": 1, "SECRET": ['), text.replace('"SECRET"\n', '"SECRET",\n'),
                  minified, minified.replace('"beast",', '"beast",,'), minified.replace('"SECRET",', '"SECRET\\q",')]
        paths = [self.write(f"leaky{number}.json", one) for number, one in enumerate(copies)]
        for output in ([], ["--json", "-"], ["--junit", "-"], ["--html", "-"]):
            run = clew("check", *paths, *output)
            self.assertIn("private value", run.stdout + run.stderr)
            self.assertNotIn("SECRET", run.stdout + run.stderr)

    def test_every_output_gives_the_pointer(self):
        path = self.write("broken.json", as_text(altered({f"{MONSTER}/kind": "beast"})))
        self.assertIn(f"[{MONSTER}/kind]", clew("validate", path).stderr)
        for output in ("--sarif", "--junit", "--html"):
            self.assertIn(f"{MONSTER}/kind", clew("check", path, output, "-").stdout)

    def test_content_tells_a_scenario_from_a_tale(self):
        rooms = {name: {} for name in ("boss", "zones", "identity", "mode", "trackers")}
        tale, scrap = self.validate({"start": "nowhere", "win": {"flag": "w"}, "rooms": rooms}, {"encounter_cards": [], "trackers": []})
        self.assertIn(("unknown-room", None), [(one["code"], one["pointer"]) for one in tale])
        self.assertIn("missing-section", [one["code"] for one in scrap])
        self.assertEqual(clew("validate", "-", input=as_text(SOUND)).returncode, 0)
        self.assertIn("a scenario is an object", clew("validate", "--format", "dungeon", "-", input="[]").stderr)

    def test_no_report_replaces_a_scenario(self):
        for opening in ("$schema", "schema"):
            text = as_text({opening: 1, **SOUND})
            path = self.write("scenario.json", text)
            self.assertEqual(clew("check", ODD, "--json", path).returncode, 2)
            self.assertEqual(path.read_text(encoding="utf-8"), text)
