"""The example vault, as an author uses it, breaks it and saves it."""

import json
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

from harness import ROOT, Case, clew, clew_json

EXAMPLE = ROOT / "worlds" / "examples" / "ice-house"


class Vaults(Case):
    def setUp(self):
        super().setUp()
        self.vault = shutil.copytree(EXAMPLE, self.folder / "vault")

    def edit(self, place, old, new):
        path = self.vault / place
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def check(self, *options, **more):
        return clew_json("check", self.vault, "--win", "thaw", *options, **more)[1]

    def play(self, *lines):
        return clew_json("replay", self.vault, "-", input="\n".join(lines))[1]

    def test_the_chute_strands_a_player_without_the_hook_and_the_fix_mends_it(self):
        report = self.check()
        self.assert_figures(report, {"verdict": "softlock", "shortest_softlock": 2, "shortest_to_ending": {"thaw": 9, "keeper": 5}})
        fatal = report["findings"][0]["fatal"][0]
        self.assertEqual((fatal["action"], fatal["from"], fatal["file"], fatal["line"]),
                         ("down", "porch", str(self.vault / "rooms" / "porch.md"), 9))
        self.assertEqual(self.play(*report["win_path"])["steps"][-1]["ending"], "thaw")

    def test_a_fix_is_a_lock_in_the_rooms_own_file(self):
        self.edit("encounters/cutter.md", "          state:\n            lit: true\n", "")
        self.edit("encounters/cutter.md", '"[[lantern]]"', '"[[ice-hook]]"')
        patch = clew("check", "vault", "--win", "thaw", "--fix", cwd=self.folder).stdout
        self.assertIn('+exitDRequires: "[[ice-hook]]"', patch)
        subprocess.run(["git", "apply"], input=patch, text=True, cwd=self.folder, check=True)
        self.assertEqual(self.check()["verdict"], "proved")

    def test_the_sentence_of_a_fix_can_be_followed_by_hand_however_the_exit_is_written(self):
        self.edit("encounters/cutter.md", "          state:\n            lit: true\n", "")
        self.edit("encounters/cutter.md", '"[[lantern]]"', '"[[ice-hook]]"')
        _, fields, body = (self.vault / "rooms" / "porch.md").read_text().split("---\n")
        ways = [fields.replace('exitD: "[[pit]]"', way) for way in (
            '"exitD": pit # down', 'exitD:\n  "[[pit]]"', "exitD: >-\n  pit", "exitD:\n# the chute\n  pit", "exitD: pit\n\nsafe: false")]
        for way in [fields, textwrap.indent(fields, "  "), *ways]:
            with self.subTest(way):
                lines = self.write("vault/rooms/porch.md", f"---\n{way}---\n{body}").read_text().splitlines()
                sentence = self.check()["findings"][0]["fix"]
                lock, text, side, indented, number, path = re.fullmatch(
                    r"add the lines `(.+)` and `(.+)` (above|below) `exitD`( and indented like it)?, line (\d+) of (.+)", sentence).groups()
                at, indent = int(number) - (side == "above"), "  " if indented else ""
                Path(path).write_text("\n".join([*lines[:at], indent + lock, indent + text, *lines[at:]]))
                self.assertEqual(self.check()["verdict"], "proved")
        for way in fields + "exitDRequires: flint\nexitDLockedText: No.\n", "{%s}\n" % ", ".join(fields.splitlines()):
            self.write("vault/rooms/porch.md", f"---\n{way}---\n{body}")
            self.assertEqual(self.check()["findings"][0]["fix"], None)

    def test_without_a_named_win_every_ending_is_one_and_the_output_says_so(self):
        code, report = clew_json("check", self.vault)
        self.assertEqual((code, report["verdict"], report["shortest_win"]), (0, "proved", 5))
        self.assertIn("every ending is a win", report["assumptions"][0])
        self.assertIn("did you mean 'thaw'?", clew("check", self.vault, "--win", "thwa").stderr)

    def test_endings_that_cannot_fire_say_why(self):
        self.edit("game.md", "  - keeper\n", "  - keeper\n  - echo\n")
        self.write("vault/endings/echo.md", "---\nid: echo\nwhenFlags: {nameHeard: true}\n---\n")
        self.write("vault/endings/lost.md", "---\nid: lost\n---\n")
        report = self.check()
        self.assertEqual({ending["id"]: ending["shadowed_by"] for ending in report["endings"] if not ending["path"]},
                         {"echo": ["thaw"], "lost": []})
        self.assertEqual([(one["code"], one["line"]) for one in report["diagnostics"]], [("shadowed-ending", 2), ("dead-ending", 2)])

    def test_clutter_and_crlf_change_nothing_and_a_byte_order_mark_only_draws_warnings(self):
        clean, lines = self.check(), ["e", "take lantern", "read slate", "look"]
        played = self.play(*lines)
        self.edit("rooms/lawn.md", '"[[shed]]"', '"[[shed|the shed]]"')
        self.edit("rooms/shed.md", "safe: true\n", "safe: True\ntags: [draft]\naliases:\ncssclasses: wide\n")
        for path in self.vault.rglob("*.md"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        for place in (".obsidian/app.json", ".trash/old.md", "templates/room.md", "rooms/drafts/cave.md", "rooms/._lawn.md",
                      "rooms/map.canvas", "Untitled.md"):
            (self.vault / place).parent.mkdir(exist_ok=True)
            (self.vault / place).write_bytes(b"---\n{{title}}\x00")
        report = self.check()
        self.assertEqual({**report, "profile": 0, "diagnostics": []}, {**clean, "profile": 0})
        self.assertEqual({**self.play(*lines), "diagnostics": []}, played)
        self.assertEqual([(one["severity"], one["code"]) for one in report["diagnostics"]],
                         [("warning", "byte-order-mark")] * len(list(EXAMPLE.rglob("*.md"))))

    def test_a_byte_order_mark_that_the_game_lets_through_hides_the_fields_as_it_does_there(self):
        (self.vault / "mechanics").mkdir()
        for mark, turns, codes in ("", 2, []), ("\ufeff", 6, ["byte-order-mark"]):
            self.write("vault/mechanics/light.md", f"{mark}---\nmaxTurns: 2\n---\n")
            played = self.play("e", "take lantern", "light lantern")
            self.assertEqual((played["steps"][-1]["lit"], [one["code"] for one in played["diagnostics"]]), ({"lantern": turns}, codes))

    def test_an_empty_encounter_is_none(self):
        self.edit("rooms/lawn.md", "safe: true\n", 'encounter: ""\n')
        self.assert_figures(self.check(), {"verdict": "softlock", "diagnostics": []})

    def test_what_the_game_refuses_in_the_settings_of_its_page_is_an_error(self):
        page = "---\npageTitle: Ice\ndescription: Cold.\nfooter: {copyright: Nobody, links: [{label: Home, href: '%s'}]}\n---\n"
        for address, verdict in ("https://example.org", "softlock"), ("example.org", "invalid"):
            self.write("vault/ui.md", page % address)
            self.assertEqual(self.check()["verdict"], verdict)

    def test_errors_name_the_file_the_line_and_the_cause_all_in_one_run(self):
        self.edit("rooms/lawn.md", '"[[shed]]"', '"[[shde]]"')
        self.edit("rooms/porch.md", '"[[pit]]"', "[[pit]]")
        self.edit("rooms/drain.md", "## revisit", "## second visit")
        self.edit("items/flint.md", "takeable: true", "takeable: yes")
        self.edit("items/tally.md", "names: [tally, slate]", "names: [tally, slate")
        self.edit("encounters/cutter.md", "narration: heard", "narration: herd")
        self.edit("endings/thaw.md", "nameHeard: true\n---", "nameHeard: true")
        run = clew("check", self.vault, "--json", "-")
        self.assertEqual(run.returncode, 2)
        errors = {(one["file"].removeprefix(f"{self.vault}/"), one["line"], one["code"]) for one in json.loads(run.stdout)["diagnostics"]}
        self.assertEqual(errors, {
            ("rooms/lawn.md", 6, "unknown-room"), ("rooms/porch.md", 9, "wrong-type"), ("rooms/drain.md", 16, "bad-section"),
            ("rooms/drain.md", 1, "missing-section"), ("items/flint.md", 5, "wrong-type"), ("items/tally.md", 4, "bad-yaml"),
            ("encounters/cutter.md", 35, "missing-section"), ("endings/thaw.md", 1, "unclosed-front-matter")})
        self.assertIn("did you mean 'shed'?", run.stderr)
        self.assertIn("a link needs quotes", run.stderr)

    def test_aliases_that_multiply_are_refused(self):
        bomb = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
        self.edit("rooms/lawn.md", "safe: true\n", bomb)
        self.assertIn("the aliases stand for too much", clew("validate", self.vault).stderr)

    def test_the_parser_asks_remembers_confirms_and_takes_back(self):
        self.edit("items/tally.md", "[tally, slate]", "[tally, slate, tool]")
        self.edit("items/ice-hook.md", "[hook, ice hook]", "[hook, ice hook, tool]")
        played = self.play("Go  EAST", "pick up the tool", "sla", "read it", "undo", "undo", "break it", "no", "restart")
        said = [" ".join(reply["said"]) for reply in played["replies"]]
        self.assertEqual(said[1], "Which tool — an ice hook or a tally slate?")
        self.assertEqual(played["steps"][1]["choose"], ["ice-hook", "tally"])
        self.assertEqual(played["steps"][2]["inventory"], ["flint", "tally"])
        self.assertIn("BRING A LIGHT", said[3])
        self.assertEqual(said[5], "There is no move to take back.")
        self.assertEqual([step.get("confirm") for step in played["steps"][5:8]], [None, True, None])
        self.assertEqual((played["steps"][-1]["room"], played["steps"][-1]["inventory"]), ("lawn", ["flint"]))

    def test_after_starts_from_typed_lines_even_in_the_middle_of_an_attack(self):
        self.assertEqual(self.check("--after", "-", input="n\nd\n")["verdict"], "unwinnable")
        self.assertEqual(self.check("--after", "-", input="n\nd\nundo\n")["verdict"], "softlock")
        report = self.check("--after", "-", input="e\ntake lamp\nw\nn\nd\nn\nxyzzy\nattack man with lamp\n")
        self.assertEqual(report["shortest_to_ending"], {"thaw": 3, "keeper": 1})
        self.assertEqual([(one["code"], one["line"]) for one in report["diagnostics"]], [("unknown-move", 7)])

    def test_a_copy_made_at_home_can_be_the_only_way_to_win(self):
        # The action uses the tally up, and the drain wants one held.
        self.edit("rooms/pit.md", "exitS:", 'exitNRequires: tallyBroken\nexitNLockedText: Not yet.\nexitS:')
        self.edit("rooms/porch.md", 'exitD: "[[pit]]"', 'exitD: "[[pit]]"\nexitDRequires: tallyBroken\nexitDLockedText: Not yet.')
        self.edit("encounters/cutter.md", "      - verb: listen\n", "      - verb: listen\n        requires: {item: tally}\n")
        path = self.check()["win_path"]
        self.assertEqual((path.count("take tally"), path.count("drop tally")), (3, 1))
        self.assertEqual(self.play(*path)["steps"][-1]["ending"], "thaw")

    def test_an_endless_supply_made_before_the_check_is_not_one_copy(self):
        self.edit("rooms/porch.md", 'exitD: "[[pit]]"', 'exitD: "[[pit]]"\nexitDRequires: ice-hook\nexitDLockedText: Not yet.')
        self.edit("rooms/porch.md", 'exitS: "[[lawn]]"', 'exitS: "[[lawn]]"\nitems: [ice-hook]')
        self.edit("rooms/shed.md", '  - "[[ice-hook]]"\n', "")
        self.edit("rooms/drain.md", "exitE: null", 'exitE: "[[lawn]]"')
        self.assertEqual(self.check()["verdict"], "softlock")
        self.assertEqual(self.check("--after", "-", input="n\ntake hook\ndrop hook\n")["verdict"], "proved")

    def test_any_preposition_that_can_be_typed_gives_two_nouns(self):
        self.edit("parser.md", "[with, on]", "[on top of, against]")
        self.assertIn("use hook against tally",
                      clew_json("solve", self.vault, "--win", "flag:tallyBroken")[1]["win_path"])

    def test_a_report_never_replaces_a_file_of_the_vault(self):
        self.assertEqual(clew("check", self.vault, "--json", self.vault / "rooms" / "pit.md").returncode, 2)
        self.assertEqual((self.vault / "rooms" / "pit.md").read_text(), (EXAMPLE / "rooms" / "pit.md").read_text())

    def test_a_small_map_says_that_it_leaves_an_ending_out(self):
        drawn = clew("map", self.vault, "--win", "thaw", "--view", "progress", "--max-nodes", 6, "-o", "-").stdout
        self.assertIn("1 other ending left out.", drawn)

    def test_maps_show_every_room_and_each_ending(self):
        for view, words in (("rooms", ["Tool Shed", "ice-hook", "cutter"]), ("progress", ["thaw", "keeper", "finding 1"])):
            drawn = clew("map", self.vault, "--win", "thaw", "--view", view, "-o", "-").stdout
            for word in words:
                self.assertIn(word, drawn)
