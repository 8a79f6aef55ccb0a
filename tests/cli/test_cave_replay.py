"""Typed lines in a cave: the parser, logs, dice and the score."""

import re

from harness import ROOT, Case, clew, clew_json

QUARRY = ROOT / "worlds" / "examples" / "small-cave.yaml"
WITH_LAMP = ["in", "take lamp", "on", "out"]
TO_GALLERY = ["south", "open grate", "down", "west"]


def replay(*lines, cave=QUARRY):
    code, report = clew_json("replay", cave, "-", input="\n".join(lines))
    assert code == 0, report["diagnostics"]
    return report


def last(*lines):
    return replay(*lines)["steps"][-1]


def said(*lines):
    return replay(*lines)["replies"][-1]["said"]


class Parser(Case):
    def test_ways_to_say_the_same(self):
        for lines in (["take lamp"], ["LAMP  Get"], ["take", "lamp"], ["lamp", "take"], ["go in", "lamp take"]):
            with self.subTest(lines):
                self.assertEqual(last("in", *lines)["carried"], ["LAMP"])

    def test_only_five_letters_count(self):
        self.assertEqual(last("southward")["room"], "LOC_GRATE")
        self.assertEqual(said("sout"), ['The word "sout" means nothing here.'])

    def test_a_verb_alone_finds_its_object_or_asks(self):
        self.assertEqual(said("south", "unlock"), ["The padlock gives."])
        self.assertEqual(said("drop"), ["Drop which thing?"])
        self.assertEqual(said("in", "lamp"), ["And what about the lamp?"])

    def test_refusals_are_the_files_own(self):
        for line, reply in (("take lamp", "There is no lamp in sight."), ("up", "Nothing leads that way."),
                            ("take the lamp", "Two words at most, please."), ("i", "Your hands are empty.")):
            self.assertEqual(said(line)[0], reply)

    def test_back_retraces_one_move_unless_there_is_no_way(self):
        self.assertEqual([step["room"] for step in replay("south", "back", "back")["steps"]], ["LOC_GRATE", "LOC_START", "LOC_GRATE"])
        self.assertEqual(said(*WITH_LAMP, *TO_GALLERY, "hoist", "back")[0], "There is no way back from here.")


class Logs(Case):
    def test_the_opening_answer_is_no_step_and_instructions_cost_points(self):
        self.assertEqual([[step["score"] for step in replay(*first, "south")["steps"]] for first in ([], ["no"], ["y"])],
                         [[22], [22], [17]])

    def test_a_first_n_is_north_unless_no_reads_better(self):
        cave = self.write("cave.yaml", QUARRY.read_text().replace("[speak, ROAD_HOME]", "[goto, LOC_BELOWGRATE]"))
        for lines, rooms in ((["n", "west"], ["LOC_BELOWGRATE", "LOC_GALLERY"]), (["n", "east"], ["LOC_BUILDING"]),
                             (["n", "seed 1", "west"], ["LOC_START", "LOC_START"])):
            with self.subTest(lines):
                self.assertEqual([step["room"] for step in replay(*lines, cave=cave)["steps"]], rooms)

    def test_answers_belong_to_the_step_that_drew_the_question(self):
        step = last(*WITH_LAMP, *TO_GALLERY, "west", "jump", "help", "yes")
        self.assert_figures(step, {"room": "LOC_BUILDING", "carried": [], "score": 12, "answers": ["help", "yes"]})

    def test_to_decline_another_life_ends_the_game(self):
        report = replay(*WITH_LAMP, *TO_GALLERY, "west", "jump", "no", "east")
        self.assert_figures(report["steps"][-2], {"room": "LOC_NOWHERE", "carried": ["LAMP"], "ending": "gave-up"})
        self.assertEqual(report["replies"][-1]["said"], ["The game is over."])

    def test_a_line_of_spaces_is_a_turn_only_with_dice(self):
        self.assertEqual([len(replay(first, "", " ", "south")["steps"]) for first in ("look", "seed 1")], [2, 3])

    def test_a_solved_route_replays_to_the_win(self):
        route = clew("solve", QUARRY).stdout.splitlines()
        self.assert_figures(last("on", *route), {"ending": "home", "not_home": []})

    def test_a_treasure_scores_when_seen_and_again_at_home(self):
        fetch = [*TO_GALLERY, "north", "take gold", "south", "hoist", "in", "drop gold"]
        self.assertEqual([step["score"] for step in replay(*WITH_LAMP, *fetch)["steps"][-7:]], [22, 24, 24, 24, 24, 24, 34])
        self.assertEqual(last(*fetch)["score"], 22, "what was taken in the dark has not been seen")

    def test_the_text_is_prose_and_ends_with_the_score(self):
        text = clew("replay", QUARRY, "-", input="in\ntake lamp\n").stdout
        self.assertTrue(text.endswith(
            "> take lamp\n  Done.\n\nAfter 2 moves\n  Room         LOC_BUILDING\n  Carrying     LAMP\n  Score        22\n"), text)


class Dice(Case):
    def rooms_by_seed(self, *lines):
        return {last("no", f"seed {seed}", *lines)["room"] for seed in range(1, 5)}

    def test_chance_goes_the_first_way_without_a_seed_and_both_ways_with_one(self):
        climb = [*WITH_LAMP, *TO_GALLERY, "north"]
        self.assertEqual(last(*climb)["room"], "LOC_SEAM")
        self.assertEqual(self.rooms_by_seed(*climb), {"LOC_SEAM", "LOC_GALLERY"})

    def test_only_a_seeded_player_falls_in_the_dark(self):
        grope = [*TO_GALLERY, *["wait"] * 30, "yes"]
        self.assertEqual(last(*grope)["room"], "LOC_GALLERY")
        self.assertEqual(self.rooms_by_seed(*grope), {"LOC_BUILDING"})

    def test_a_hint_has_its_price(self):
        cave = self.write("cave.yaml", re.sub(r"(- KEYS:.*?locations:) \w+", r"\1 LOC_CABIN", QUARRY.read_text(), count=1, flags=re.S))
        step = replay("no", "seed 1", "south", "down", "down", "down", "yes", "yes", cave=cave)["steps"][-1]
        self.assert_figures(step, {"answers": ["yes", "yes"], "score": 20})

    def test_a_spent_lamp_draws_a_warning_in_replay_and_after(self):
        lines = ["no", "seed 1", *WITH_LAMP, *["wait"] * 340]
        checked = clew_json("solve", QUARRY, "--after", self.write("long.log", "\n".join(lines)))[1]
        for report in (replay(*lines), checked):
            self.assertEqual([(note["code"], note["line"]) for note in report["diagnostics"]], [("beyond-the-model", 335)])
        self.assertEqual(replay(*lines[2:])["diagnostics"], [])
