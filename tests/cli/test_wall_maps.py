"""The rooms of large worlds and of caves, and maps of an answer that has only routes."""

import json
import subprocess
from xml.etree import ElementTree

from harness import ODD, ROOT, SOFTLOCK, Case, clew

QUARRY = ROOT / "worlds" / "examples" / "small-cave.yaml"
BY_ROUTES = ("--engine", "witness")
STEPS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


def town(name=lambda x, y: f"r{x}-{y}"):
    """Seven streets by seven, with a word that leads from corner to corner."""
    rooms = {f"r{x}-{y}": {"name": name(x, y),
                           "exits": {word: {"to": f"r{x + dx}-{y + dy}"} for word, (dx, dy) in STEPS.items()
                                     if 0 <= x + dx < 7 and 0 <= y + dy < 7 and (dy == 0 or x == 0)}}
             for x in range(7) for y in range(7)}
    rooms["r6-0"]["exits"]["shazam"] = {"to": "r0-6"}
    rooms["r6-6"]["onEnter"] = {"do": [{"win": True}]}
    return {"start": "r0-0", "win": {"flag": "won"}, "rooms": rooms}


def quarry_with_a_maze():
    def room(name, text, exits):
        rows = "".join(f"    - {{verbs: [{verb}], action: [goto, LOC_{to}]}}\n" for verb, to in exits.items())
        return f"- LOC_{name}:\n    description: {{long: '{text}'}}\n    conditions: {{LIT: true}}\n    travel:\n{rows}"

    extra = {1: {"UP": "START"}, 4: {"DOWN": "NOOK"}}
    maze = "".join(room(f"ADIT{i}", "A maze of adits, all wet.", {"NORTH": f"ADIT{i % 6 + 1}", "EAST": f"ADIT{(i + 1) % 6 + 1}"}
                        | extra.get(i, {})) for i in range(1, 7)) + room("NOOK", "A nook.", {"UP": "ADIT4"})
    road = "    - {verbs: [NORTH], action: [speak, ROAD_HOME]}\n"
    return QUARRY.read_text().replace(road, road + "    - {verbs: [DOWN], action: [goto, LOC_ADIT1]}\n" + maze)


class WallMaps(Case):
    def draw(self, world, *options, view="rooms"):
        run = clew("map", world, "--view", view, "-o", self.folder / "map.json", *options)
        self.assertEqual(run.returncode, 0, run.stderr)
        drawn = json.loads((self.folder / "map.json").read_text())
        names = [node["label"] for node in drawn["nodes"]]
        return drawn, dict(zip(names, drawn["nodes"])), {(names[edge["from"]], names[edge["to"]]): edge for edge in drawn["edges"]}

    def render(self, world, *options):
        source = clew("map", world, "--view", "rooms", "-o", "-", *options).stdout
        run = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return source, ElementTree.fromstring(run.stdout)

    def test_a_cave_shows_regions_treasures_needs_shortcuts_and_deaths(self):
        drawn, nodes, edges = self.draw(QUARRY, *BY_ROUTES)
        self.assertEqual((nodes["Hut"]["region"], nodes["Hut"]["x"], nodes["Hut"]["y"]), ("surface", 1, 0))
        for room, words in (("Hut", "⌂ home"), ("Cabin", "★ vase"), ("Gallery", "hoist → Quarry yard"), ("Near side of the pit", "† jump")):
            self.assertIn(words, nodes[room]["text"])
        self.assertEqual([(edges[ends]["way"], edges[ends]["label"], edges[ends]["locked"]) for ends in
                          (("Foot of the shaft", "Head of the shaft"), ("Gallery", "Quartz seam"), ("Gallery", "Tall chamber"))],
                         [("U", "without gold, grate open", True), ("N", "50%", False), ("S", "", False)])
        self.assertNotIn(("Gallery", "Quarry yard"), edges)
        self.assertIn("loses the gold", str(drawn["tables"][-1]["rows"]))
        self.assertIn("✖", nodes["Near side of the pit"]["alarms"])

    def test_a_maze_and_its_dead_end_are_one_box_and_a_table(self):
        world = self.write("cave.yaml", quarry_with_a_maze())
        drawn, nodes, edges = self.draw(world, *BY_ROUTES)
        self.assertEqual(len(nodes["Maze, all wet"]["rooms"]), 7)
        self.assertEqual((edges["Quarry yard", "Maze, all wet"]["way"], edges["Maze, all wet", "Quarry yard"]["way"]),
                         ("D to 1", "U from 1"))
        table = drawn["tables"][0]
        self.assertEqual([table["columns"], *table["rows"][::3]],
                         [["", "N", "E", "U", "D", ""], ["1", "2", "3", "→", "", "U → Quarry yard"], ["4", "5", "6", "", "a", ""],
                          ["a", "", "", "4", "", "nook"]])
        self.assertIn("'maze, all wet' (7 rooms)", drawn["folded"][0])
        self.render(world, *BY_ROUTES)

    def test_a_large_tale_keeps_its_bearings_and_notes_its_magic_word(self):
        _, nodes, edges = self.draw(self.write("town.json", json.dumps(town())))
        self.assertEqual({name: (node["x"], node["y"]) for name, node in nodes.items()},
                         {f"R{x}-{y}": (x, y) for x in range(7) for y in range(7)})
        self.assertEqual(len(edges), 2 * 48)
        self.assertIn("shazam → R0-6", nodes["R6-0"]["text"])

    def test_odd_names_stay_text_and_the_picture_is_the_same_each_time(self):
        odd = json.loads(ODD.read_text())["meta"]["title"]
        world = self.write("town.json", json.dumps(town(lambda x, y: odd) | {"meta": {"title": odd}}))
        source, svg = self.render(world)
        self.assertEqual(svg.findall(".//{*}script"), [])
        rooms = [node for node in svg.findall(".//{*}g[@class='node']") if node.get("id").startswith("map-n")]
        self.assertEqual(sum(any((text.text or "").startswith("T<script>") for text in room.findall("{*}text")) for room in rooms), 49)
        self.assertEqual(source, self.render(world, "--threads", 1)[0])

    def test_too_many_rooms_fold_without_a_solution_too(self):
        drawn = self.draw(QUARRY, *BY_ROUTES, "--max-nodes", 6)[0]
        self.assertEqual((len(drawn["nodes"]), sum(len(node["rooms"]) for node in drawn["nodes"])), (6, 10))

    def test_progress_by_routes_follows_the_win_and_brings_every_treasure_home(self):
        drawn = self.draw(QUARRY, *BY_ROUTES, view="progress")[0]
        homes = " ".join(node["text"] for node in drawn["nodes"] if "★ home" in node["text"])
        self.assertTrue(all(treasure in homes for treasure in ("gold", "eggs", "vase")), homes)
        self.assertEqual([node["kind"] for node in drawn["nodes"]].count("won"), 1)
        self.assertIn("fatal", [edge["kind"] for edge in drawn["edges"]])

    def test_views_that_need_every_state_are_refused_and_left_out_of_the_page(self):
        for view in ("puzzles", "states"):
            run = clew("map", SOFTLOCK, *BY_ROUTES, "--view", view, "-o", "-")
            self.assertEqual((run.returncode, run.stdout), (2, ""))
            self.assertIn(f"the {view} view needs every state", run.stderr)
        run = clew("check", SOFTLOCK, *BY_ROUTES, "--html", "-")
        self.assertEqual([view for view in ("progress", "rooms", "puzzles", "states") if f"The {view} map" in run.stdout],
                         ["progress", "rooms"])
        self.assertNotIn("view needs", run.stdout + run.stderr)
