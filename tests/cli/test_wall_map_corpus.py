"""The map of the real Colossal Cave."""

import json
import unittest

from harness import CORPUS, Case, clew

CAVE = CORPUS / "cave" / "adventure.yaml"


@unittest.skipUnless(CAVE.is_file(), "the corpus is not beside the repository")
class RealMap(Case):
    def test_every_room_and_treasure_is_on_the_sheet_and_three_mazes_are_folded(self):
        # An easy goal spares the search, which does not change where anything lies.
        run = clew("map", CAVE, "--view", "rooms", "--win", "at:LOC_BUILDING", "--engine", "witness", "-o", self.folder / "map.json")
        self.assertEqual(run.returncode, 0, run.stderr)
        drawn = json.loads((self.folder / "map.json").read_text())
        nodes = drawn["nodes"]
        self.assertEqual((sum(len(node["rooms"]) for node in nodes), sum(node["text"].count("★") for node in nodes)), (162, 20))
        self.assertEqual(len({(node["x"], node["y"]) for node in nodes}), len(nodes))
        self.assertEqual([len(table["rows"]) for table in drawn["tables"] if table["columns"]], [22, 26, 11])
