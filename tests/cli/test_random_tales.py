"""The whole program, reader included, against an independent statement of Lantern's rules."""

import json
import random

import lantern_rules
from harness import Case, clew_json, fatal_moves


def random_tale(seed):
    rng = random.Random(seed)
    rooms = [f"r{i}" for i in range(rng.randint(1, 5))]
    things = [f"t{i}" for i in range(rng.randint(1, 4))]
    flags, places = ["f0", "f1", "dead"], rooms + ["inv", "_gone"]

    def some(names):
        return rng.choice(names) if rng.random() < 0.7 else rng.sample(names, rng.randint(0, min(2, len(names))))

    def guard():
        clauses = {"has": some(things), "lacks": some(things), "flag": some(flags), "noflag": some(flags),
                   "at": rng.choice(rooms), "thingAt": [rng.choice(things), rng.choice(places)]}
        return dict(rng.sample(sorted(clauses.items()), rng.choice([0, 0, 1, 1, 2])))

    def effect():
        thing = rng.choice(things)
        return rng.choice([{"take": thing}, {"drop": thing}, {"gone": thing}, {"move": [thing, rng.choice(places)]},
                           {"flag": rng.choice(flags)}, {"flag": "f0"}, {"unflag": rng.choice(flags + ["won"])},
                           {"goto": rng.choice(rooms)}, {"win": True}])

    def handler(**more):
        return {"if": guard(), "do": [effect() for _ in range(rng.randint(0, 3))], "once": rng.random() < 0.2, **more}

    def room():
        exits = {f"e{i}": {"to": rng.choice(rooms), "if": guard()} for i in range(rng.randint(1, 3))}
        return {"exits": exits} | ({"onEnter": handler()} if rng.random() < 0.3 else {})

    def thing(name):
        verbs = {"take": {"do": [{"take": name}], "where": rng.choice(["room", "inv", "either"])}, "read": "Words.",
                 "drop": {"do": [{"drop": name}]}, "look": handler(), "pull": handler(where=rng.choice(["room", "inv"]))}
        return {"at": rng.choice(rooms + places), "verbs": dict(rng.sample(sorted(verbs.items()), rng.randint(1, 4))),
                "useOn": {target: handler() for target in things if rng.random() < 0.3}}

    # Out of play for good, it is there so that every flag has something that sets it.
    setter = {"at": "_gone", "verbs": {"use": {"do": [{"flag": flag} for flag in flags]}}, "useOn": {}}
    return {"start": rooms[0], "win": {"flag": "won"}, "allowSoftlock": rng.random() < 0.3,
            "rooms": {name: room() for name in rooms}, "things": {name: thing(name) for name in things} | {"x": setter}}


def respelt_tale(seed):
    """A random tale in the other spellings that Lantern takes, and with keys that it ignores."""
    rng, world = random.Random(f"spelling {seed}"), random_tale(seed)

    def vary(part, optional):
        if rng.random() < 0.1:
            part[rng.choice(["note", "id", "tags", "_if", "$comment", "sound"])] = rng.choice(["Words.", 1e-7, ["a"], {"x": 1}])
        for key in optional:
            if not part.get(key) and rng.random() < 0.3:
                part.pop(key, None)
                part.update(rng.choice([{}, {key: None}]))
        for key in part.keys() & {"once", "portable", "allowSoftlock"}:
            part[key] = int(part[key]) if part[key] is not None and rng.random() < 0.3 else part[key]
        if part.get("if") and rng.random() < 0.3:
            part["if"].setdefault(rng.choice(["has", "lacks", "flag", "noflag", "at", "thingAt"]), None)
        for effect in part.get("do") or []:
            effect.update({"note": "Why."} if rng.random() < 0.1 else {})
        if len(part.get("do") or []) == 1 and rng.random() < 0.5:
            [part["do"]] = part["do"]

    for room in world["rooms"].values():
        for way in room["exits"].values():
            vary(way, ["if", "blocked"])
        vary(room.get("onEnter", {}), ["if", "do", "once", "say"])
        vary(room, ["onEnter", "desc", "name"])
    for thing in world["things"].values():
        for handler in [*thing["verbs"].values(), *thing["useOn"].values()]:
            if isinstance(handler, dict):
                handler.update({"where": rng.choice(["room", "inv", "either"])} if rng.random() < 0.4 else {})
                vary(handler, ["if", "do", "once", "where", "else", "then"])
        thing["portable"] = rng.random() < 0.5
        thing["verbs"].setdefault(rng.choice(["look", "take", "poke"]), rng.choice([None, "", {}]))
        vary(thing, ["useOn", "portable"])
    vary(world, ["allowSoftlock", "meta"])
    return world


class RandomTales(Case):
    def test_every_figure_and_fatal_move_agrees(self):
        worlds = [(respelt_tale if seed % 3 else random_tale)(seed) for seed in range(1500)]
        _, reports = clew_json("check", *(self.write(f"{i}.json", json.dumps(world)) for i, world in enumerate(worlds)))
        self.assertEqual({report["verdict"] for report in reports}, {"proved", "softlock", "unwinnable"})
        for seed, (world, report) in enumerate(zip(worlds, reports, strict=True)):
            with self.subTest(seed=seed):
                figures, fatal = lantern_rules.solve(world)
                self.assert_figures(report, figures)
                self.assertEqual(fatal_moves(report), fatal)
