"""Every view, drawn by the real Graphviz and read back as data."""

import json
import subprocess
from xml.etree import ElementTree

import lantern_rules
from harness import ODD, PROVED, SOFTLOCK, Case, clew, clew_json
from test_random_tales import random_tale

VIEWS = ("progress", "rooms", "puzzles", "states")


def take(thing):
    return {"take": {"do": [{"take": thing}]}}


CROSSROADS = {
    "start": "hub", "win": {"flag": "won"},
    "rooms": {"hub": {"exits": {"north": {"to": "hill"}, "e": {"to": "shop"}, "south-west": {"to": "pit"},
                                "west": {"to": "vault", "if": {"has": "key", "flag": "lit"}}}},
              "hill": {"exits": {"south": {"to": "hub"}}}, "shop": {"exits": {"w": {"to": "hub"}}}, "pit": {},
              "vault": {"onEnter": {"do": [{"win": True}]}}, "island": {"exits": {"swim": {"to": "hub"}}}},
    "things": {"key": {"at": "shop", "verbs": take("key")}, "hat": {"at": "shop", "verbs": take("hat")},
               "match": {"at": "hill", "verbs": take("match"), "useOn": {"lamp": {"do": [{"flag": "lit"}]}}}, "lamp": {"at": "hub"}}}


class Maps(Case):
    def draw(self, world, *options):
        run = clew("map", world, "-o", self.folder / "map.json", *options)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads((self.folder / "map.json").read_text())

    def crossroads(self, *options):
        drawn = self.draw(self.write("crossroads.json", json.dumps(CROSSROADS)), *options)
        names = [node["label"] or node["kind"] for node in drawn["nodes"]]
        return dict(zip(names, drawn["nodes"])), {(names[edge["from"]], names[edge["to"]]): edge for edge in drawn["edges"]}

    def render(self, world, *options):
        """By the real dot, which must have nothing to say of it."""
        run = subprocess.run(["dot", "-Tsvg"], input=clew("map", world, "-o", "-", *options).stdout, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return ElementTree.fromstring(run.stdout)

    def test_rooms_lie_by_the_compass_with_locks_traps_and_islands(self):
        nodes, edges = self.crossroads("--view", "rooms")
        self.assertEqual({name: (nodes[name]["x"], nodes[name]["y"]) for name in ("hub", "hill", "shop", "pit", "vault")},
                         {"hub": (0, 0), "hill": (0, 1), "shop": (1, 0), "pit": (-1, -1), "vault": (-1, 0)})
        self.assertEqual((nodes["island"]["kind"], nodes["pit"]["stuck_share"], nodes["hub"]["stuck_share"]), ("unreached", 1, 0))
        self.assertEqual([edges["hub", to]["kind"] for to in ("hill", "pit", "vault")], ["undoable", "fatal", "one-way"])
        self.assertEqual((edges["hub", "vault"]["label"], edges["island", "hub"]["kind"]), ("needs key and lit", "never"))

    def test_no_exit_is_lost_and_none_is_drawn_falsely(self):
        rooms = {"a": {"exits": {"north": {"to": "h", "if": {"has": "key"}}, "east": {"to": "h", "if": {"has": "hat"}},
                                 "round": {"to": "a"}, "west": {"to": "ledge"}}},
                 "h": {"exits": {"south": {"to": "a"}}}, "pit": {},
                 "ledge": {"exits": {"on": {"to": "end"}}, "onEnter": {"if": {"lacks": "key"}, "do": [{"goto": "pit"}]}},
                 "end": {"onEnter": {"do": [{"win": True}]}}}
        things = {name: {"at": "a", "verbs": take(name)} for name in ("key", "hat")}
        world = self.write("w.json", json.dumps(CROSSROADS | {"start": "a", "rooms": rooms, "things": things}))
        drawn = self.draw(world, "--view", "rooms")
        edges = {drawn["nodes"][edge["to"]]["label"]: edge for edge in drawn["edges"] if edge["from"] == 0}
        self.assertEqual(edges["h"]["label"], "north needs key or east needs hat")
        self.assertEqual((edges["pit"]["kind"], edges["ledge"]["kind"]), ("fatal", "one-way"))
        self.assertIn("'go round' leads back here", drawn["nodes"][0]["text"])

    def test_findings_have_the_terminals_numbers_after_a_root_cause(self):
        rooms = {"a": {"exits": {"down": {"to": "pit"}, "jump": {"to": "b"}}}, "pit": {}, "b": {"onEnter": {"do": [{"flag": "dead"}]}}}
        world = self.write("w.json", json.dumps({"start": "a", "win": {"flag": "won"}, "allowSoftlock": True, "rooms": rooms}))
        self.assertIn("Finding 1: 'go down'", clew("check", world, "--html", self.folder / "r.html").stdout)
        self.assertIn("Finding 1: 'go down'", (self.folder / "r.html").read_text())
        self.assertIn("finding 1", [node["label"] for node in self.draw(world)["nodes"]])
        self.assertIn("fatal", [edge["kind"] for edge in self.draw(world, "--around", 1)["edges"]])

    def test_puzzles_hold_what_every_win_needs_and_no_arrow_that_others_imply(self):
        _, edges = self.crossroads("--view", "puzzles")
        self.assertEqual({ends for ends, edge in edges.items() if edge["kind"] != "fatal"},
                         {("plain", "has: match"), ("plain", "has: key"), ("has: match", "set: lit"), ("set: lit", "won"),
                          ("has: key", "won")})

    def test_progress_stages_hold_every_state_that_is_not_stuck(self):
        for world in (SOFTLOCK, PROVED, self.generate("manor", 12, trap=True), self.generate("manor", 30, trap=True)):
            drawn, report = self.draw(world), clew_json("check", world)[1]
            counted = sum(int(node["states"]) for node in drawn["nodes"] if node["kind"] != "stuck")
            self.assertEqual(counted, int(report["states"]) - int(report["stuck_states"]))
            self.assertEqual(sum(node["kind"] == "stuck" for node in drawn["nodes"]), len(report["findings"]))
            self.assertEqual(any(edge["kind"] == "fatal" for edge in drawn["edges"]), report["verdict"] == "softlock")

    def test_a_small_worlds_states_are_all_drawn_and_stuck_ones_are_red(self):
        nodes = self.render(SOFTLOCK, "--view", "states").findall(".//{*}g[@class='node']")
        red = [node for node in nodes if any(part.get("stroke") == "red" for part in node)]
        report = clew_json("check", SOFTLOCK)[1]
        self.assertEqual((len(nodes), len(red)), (report["states"], report["stuck_states"]))
        self.assertEqual(len(self.draw(SOFTLOCK, "--view", "states")["edges"]), report["edges"])

    def test_a_projection_never_merges_stuck_with_safe(self):
        drawn = self.draw(SOFTLOCK, "--project", "room")
        self.assertEqual(sum(node["states"] for node in drawn["nodes"]), 15)
        self.assertEqual(sum(node["states"] for node in drawn["nodes"] if node["kind"] == "stuck"), 2)
        self.assertEqual([edge["label"] for edge in drawn["edges"] if edge["kind"] == "fatal"], ["go across"])

    def test_a_neighbourhood_grows_with_its_radius_and_holds_the_fatal_move(self):
        world = self.generate("manor", 30, trap=True)
        drawings = [self.draw(world, "--around", 1, "--radius", radius) for radius in (0, 1, 2)]
        sizes = [len(drawn["nodes"]) for drawn in drawings]
        self.assertTrue(2 == sizes[0] < sizes[1] < sizes[2], sizes)
        for drawn in drawings:
            self.assertIn("go to room27", [edge["label"] for edge in drawn["edges"] if edge["kind"] == "fatal"])

    def test_no_map_passes_max_nodes_and_each_says_what_it_folded(self):
        views = [("--view", view) for view in VIEWS] + [("--project", "room"), ("--around", 1, "--radius", 50)]
        for world in (self.generate("manor", 30, trap=True), self.generate("saga", 4, trap=True)):
            for view in views:
                for most in (6, 150):
                    with self.subTest(world=world.name, view=view, most=most):
                        drawn = self.draw(world, *view, "--max-nodes", most)
                        self.assertTrue(0 < len(drawn["nodes"]) <= most)
                        self.assertTrue(drawn["folded"] or most > 6)
                self.render(world, *view, "--max-nodes", 40)

    def test_on_random_tales_both_engines_draw_the_same_and_the_counts_add_up(self):
        for seed in range(60):
            tale = random_tale(seed)
            world, figures = self.write("tale.json", json.dumps(tale)), lantern_rules.solve(tale)[0]
            for view in [("--view", view) for view in VIEWS] + [("--project", "room,t0")]:
                with self.subTest(seed=seed, view=view):
                    options = (*view, "--max-nodes", (6, 12, 150)[seed % 3])
                    drawn = self.draw(world, *options, "--engine", "explicit")
                    self.assertEqual(drawn, self.draw(world, *options, "--engine", "symbolic"))
                    self.assertLessEqual(len(drawn["nodes"]), options[-1])
                    if view[1] in ("rooms", "room,t0"):
                        self.assertEqual(sum(node["states"] or 0 for node in drawn["nodes"]), figures["states"])

    def test_odd_names_stay_text_in_every_view_and_format(self):
        for view in VIEWS:
            svg = self.render(ODD, "--view", view)
            self.assertEqual(svg.findall(".//{*}script"), [])
            self.assertIn("T<script>alert(1)</script>\"'&\\N]]>*/-->\\n\\x1b[31m🏮{0}", [text.text for text in svg.findall(".//{*}text")])
            self.assertEqual(clew("map", ODD, "--view", view, "-o", self.folder / "m.graphml").stdout.count("\x1b"), 0)
            graph, drawn = ElementTree.parse(self.folder / "m.graphml"), self.draw(ODD, "--view", view)
            self.assertEqual([len(graph.findall(".//{*}" + tag)) for tag in ("node", "edge")], [len(drawn["nodes"]), len(drawn["edges"])])
            self.assertEqual(drawn["title"], json.loads(ODD.read_text())["meta"]["title"])

    def test_png_and_pdf(self):
        for name, magic in (("m.png", b"\x89PNG"), ("m.PDF", b"%PDF")):
            clew("map", SOFTLOCK, "-o", self.folder / name)
            self.assertTrue((self.folder / name).read_bytes().startswith(magic))

    def test_without_graphviz_dot_works_and_svg_says_what_to_install(self):
        old, bare = self.folder / "m.svg", {"PATH": str(self.folder)}
        clew("map", SOFTLOCK, "--view", "rooms", "-o", old)
        before = old.read_text()
        run = clew("map", SOFTLOCK, "-o", old, env=bare)
        self.assertEqual((run.returncode, old.read_text()), (2, before))
        self.assertIn("apt install graphviz", run.stderr)
        self.assertTrue(clew("map", SOFTLOCK, "-o", "-", env=bare).stdout.startswith("digraph"))
        self.assertIn("apt install graphviz", clew("check", SOFTLOCK, "--html", "-", env=bare).stdout)

    def test_what_cannot_be_drawn_is_refused_and_writes_nothing(self):
        out = self.folder / "m.svg"
        for code, words, arguments in ((2, "did you mean 'oil'?", (SOFTLOCK, "--project", "oli")),
                                       (2, "1 finding", (SOFTLOCK, "--around", 2)),
                                       (2, "--view states", (SOFTLOCK, "--view", "rooms", "--around", 1)),
                                       (3, "No map", (self.generate("tangle", 40), "--time-limit", 0.2))):
            run = clew("map", *arguments, "-o", out)
            self.assertEqual((run.returncode, out.exists()), (code, False))
            self.assertIn(words, run.stderr)
        self.assertIn(".graphml", clew("map", SOFTLOCK, "-o", self.folder / "m.gif").stderr)
