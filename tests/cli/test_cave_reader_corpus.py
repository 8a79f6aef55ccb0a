"""The tables of the real Colossal Cave."""

import unittest

from harness import CORPUS, Case, clew_json

CAVE = CORPUS / "cave" / "adventure.yaml"


@unittest.skipUnless(CAVE.is_file(), "the corpus is not beside the repository")
class RealTables(Case):
    def test_thirteen_rooms_are_beyond_the_table(self):
        code, report = clew_json("validate", CAVE)
        self.assertEqual((code, report["diagnostics"]), (0, []))
        self.assertEqual([invariant["detail"] for invariant in report["invariants"]],
                         ["623 travel rules", "22 forced rooms", "162 rooms", "13 of 185"])
        groups = {group["name"]: group["ids"] for group in report["invariants"][-1]["groups"]}
        self.assertEqual(len(groups.pop("by the bridge")), 9)
        self.assertEqual(groups, {"by the rug": ["LOC_LEDGE"], "the rest": ["LOC_NE", "LOC_SW", "LOC_GRUESOME"]})

    def test_an_edit_takes_effect(self):
        edited = self.write("edited.yaml", CAVE.read_text().replace("[goto, LOC_HILL]", "[goto, LOC_LEDGE]", 1))
        self.assertEqual(clew_json("validate", edited)[1]["invariants"][-1]["detail"], "12 of 185")
        for cave, room in ((CAVE, "LOC_HILL"), (edited, "LOC_LEDGE")):
            self.assertEqual(clew_json("replay", cave, "-", input="west\n")[1]["steps"][-1]["room"], room)
