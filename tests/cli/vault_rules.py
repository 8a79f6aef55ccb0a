"""Halfstreet's rules, written plainly and apart from clew's, with all of the game's state; and random vaults."""

import json
import random
from collections import deque

DIRECTIONS = "nsewud"
LEVELS = ["steady", "shaken", "reeling", "returning"]


def same(a, b):
    return a is not None and not isinstance(a, list) and type(a) is type(b) and a == b


def is_number(value):
    return type(value) is int


def has_uses(value):
    return not is_number(value) or value > 0


class Game:
    """A state is a JSON string, so that it can be a key. The vault is a dict of front matter, by folder and id."""

    def __init__(self, vault):
        self.vault = vault
        self.rooms, self.items, self.encounters = vault["rooms"], vault["items"], vault["encounters"]
        self.parser, self.light, self.resolve = vault["parser"], vault["light"], vault["resolve"]
        self.drink = next((action for action in vault["actions"].values() if "handler" in action), None)
        self.spellings = {word: verb for verb, words in self.parser["verbs"].items() for word in words}
        game = vault["game"]
        self.start = json.dumps({
            "room": game["startingRoom"], "held": [[item, self.fresh(item)] for item in game["startingInventory"]],
            "taken": {room: [] for room in self.rooms}, "dropped": {room: [] for room in self.rooms}, "flags": {},
            "resolve": "steady", "phases": {}, "ending": None, "it": None, "choose": None, "confirm": None}, sort_keys=True)

    def fresh(self, item):
        return dict(self.items[item].get("initialState", {}))

    def held(self, item):
        return next((state for name, state in self.s["held"] if name == item), None)

    def lying(self):
        room = self.s["room"]
        return [item for item in self.rooms[room]["items"] if item not in self.s["taken"][room]] + self.s["dropped"][room]

    def active(self):
        encounter = self.rooms[self.s["room"]].get("encounter")
        return encounter if encounter in self.s["phases"] else None

    def scope(self):
        met = [(name, [name, name.replace("-", " ")] + self.encounters[name].get("aliases", [])) for name in [self.active()] if name]
        return ([(item, self.items[item]["names"]) for item in self.lying()] + met +
                [(item, self.items[item]["names"]) for item, _ in self.s["held"]])

    def matches(self, phrase):
        if phrase == "it" and self.s["it"]:
            return [self.s["it"]]
        found = list(dict.fromkeys(name for name, phrases in self.scope() if phrase in phrases))
        return found or [item for item, _ in self.s["held"] if item == phrase]

    def after(self, state, line):
        self.s = json.loads(state)
        self.obey(line.split())
        return json.dumps(self.s, sort_keys=True)

    def obey(self, words):
        s = self.s
        confirm, s["confirm"] = s["confirm"], None
        if s["ending"] or words == ["no"]:
            return
        if words == ["yes"]:
            return confirm and self.run(*confirm)
        if len(words) == 1 and words[0] in DIRECTIONS:
            self.move(words[0])
            return self.test_endings()
        if len(words) == 1 and s["choose"]:
            verb, candidates = s["choose"]
            for candidate in candidates:
                phrases = [phrase for name, some in self.scope() if name == candidate for phrase in some] or [candidate]
                if any(words[0] in phrase for phrase in phrases):
                    s["choose"] = None
                    return self.begin(verb, candidate)
        verb, rest = self.spellings.get(words[0]), words[1:]
        while rest and rest[0] in self.parser["stopWords"]:
            rest = rest[1:]
        if not verb or not rest:
            return verb in self.parser["noTargetVerbs"] and self.begin(verb)
        cut = next((i for i, word in enumerate(rest) if word in self.parser["prepositions"]), 0)
        if 0 < cut < len(rest) - 1:
            targets, instruments = self.matches(" ".join(rest[:cut])), self.matches(" ".join(rest[cut + 1:]))
            return targets and instruments and self.begin(verb, targets[0], rest[cut], instruments[0])
        targets = self.matches(" ".join(rest))
        if len(targets) > 1:
            s["choose"] = [verb, targets]
        elif targets:
            self.begin(verb, targets[0])

    def begin(self, verb, *nouns):
        if verb == "attack" and nouns:
            self.s["confirm"] = [verb, *nouns]
        else:
            self.run(verb, *nouns)

    def run(self, verb, target=None, preposition=None, instrument=None):
        self.s["it"] = target or self.s["it"]
        if not self.offer(verb, target, instrument):
            if not target and verb not in ("look", "inventory", "wait", "listen"):
                return
            self.ordinary(verb, target, preposition, instrument)
        self.test_endings()

    def test_endings(self):
        flags = self.s["flags"]
        if flags.get("drunk") is True and flags.get("drunkSecretFound") is True:
            self.pass_out()
        for ending in self.vault["game"]["endingPriority"]:
            if all(same(flags.get(flag), value) for flag, value in self.vault["endings"][ending]["whenFlags"].items()):
                self.s["ending"] = ending
                return

    def shift(self, steps):
        ladder = self.resolve["ladder"]
        if self.resolve["enabled"] and self.s["resolve"] in ladder:
            self.s["resolve"] = ladder[max(0, min(len(ladder) - 1, ladder.index(self.s["resolve"]) + steps))]

    def move(self, direction):
        s, room = self.s, self.rooms[self.s["room"]]
        to, lock = room["exit" + direction.upper()], room.get(f"exit{direction.upper()}Requires")
        if not to or (lock and self.held(lock) is None and not s["flags"].get(lock)):
            return
        s["room"] = to
        if self.rooms[to].get("safe"):
            self.shift(-1)
        self.tick("move")
        if s["flags"].get("drunk") is True and to.startswith("drunk-"):
            s["flags"]["drunkMoves"] = s["flags"].get("drunkMoves", 0) + 1
            if s["flags"]["drunkMoves"] >= self.drink["drunkTransition"]["maxMoves"]:
                return self.pass_out()
        encounter = self.rooms[to].get("encounter")
        if encounter and encounter not in s["phases"] and not s["flags"].get(encounter + ".resolved"):
            s["phases"][encounter] = self.encounters[encounter]["initialPhase"]

    def tick(self, event):
        for item, state in self.s["held"]:
            if event in self.light["burnOn"] and self.items[item].get("lightable") and state.get("lit") is True:
                state["burn"] = state.get("burn", self.light["maxTurns"]) - 1
                state["lit"] = state["burn"] > 0

    def release(self, item):
        self.s["held"] = [one for one in self.s["held"] if one[0] != item]

    def forget(self, record, room, item):
        self.s[record][room] = [other for other in self.s[record][room] if other != item]

    def mark_taken(self, item):
        room = self.s["room"]
        if item in self.rooms[room]["items"]:
            self.s["taken"][room] = sorted({item, *self.s["taken"][room]})
        return item in self.rooms[room]["items"]

    def pass_out(self):
        maze, bottle = self.drink["drunkTransition"], self.drink["consumes"]["inventory"][0]
        self.s["room"] = maze["wakeRoom"]
        self.s["flags"].update(drunk=False, drunkMoves=0, drunkSecretFound=False)
        self.release(bottle)
        if maze["resetRoom"] != maze["wakeRoom"]:
            self.forget("taken", maze["resetRoom"], bottle)
            self.forget("dropped", maze["resetRoom"], bottle)

    def retreat(self, encounter):
        self.s.update(room=encounter["onFailed"]["retreatTo"], resolve=self.resolve["failure"]["afterRetreat"])

    def pay(self, cost, encounter):
        """Returns whether the player retreats."""
        if cost and self.resolve["enabled"] and self.s["resolve"] == self.resolve["failure"]["retreatAt"] and "onFailed" in encounter:
            self.retreat(encounter)
            return True
        self.shift(cost)
        return False

    def offer(self, verb, target, instrument):
        name = self.active()
        if not name or (verb == "inventory" and not target):
            return False
        encounter = self.encounters[name]
        if self.s["phases"][name] not in encounter["phases"]:
            return False
        for one in encounter["phases"][self.s["phases"][name]]["transitions"]:
            if one["verb"] != verb or one.get("target", "*") not in ("*", target):
                continue
            if "requires" in one:
                item, wanted = one["requires"]["item"], one["requires"].get("state", {})
                state = self.held(item)
                if state is None or (instrument and item not in (instrument, target)):
                    continue
                if not all(same(state.get(key), value) for key, value in wanted.items()):
                    continue
            if not self.pay(one.get("resolveCost", 0), encounter):
                self.transit(name, encounter, one)
            return True
        if target in (None, name):
            self.pay(self.resolve["wrongVerbCost"], encounter)
        return target in (None, name)

    def transit(self, name, encounter, one):
        if one["to"] == "resolved":
            del self.s["phases"][name]
            self.s["flags"].update({name + ".resolved": True, **one.get("setFlags", {}), **encounter["onResolved"]["setFlags"]})
        elif one["to"] != "failed":
            self.s["phases"][name] = one["to"]
        elif "onFailed" in encounter:
            self.retreat(encounter)
            del self.s["phases"][name]

    def ordinary(self, verb, target, preposition, instrument):
        s, room, item, state = self.s, self.s["room"], self.items.get(target, {}), self.held(target)
        burns = item.get("lightable") and state is not None and state.get("lit") is True
        if verb == "wait" and not target:
            self.tick("wait")
        elif verb == "light" and preposition in (None, "with"):
            self.kindle(target, instrument)
        elif verb == "use" and instrument:
            self.use(target, instrument)
        elif instrument:
            pass
        elif verb == "take" and item.get("takeable") and state is None and target in self.lying():
            s["held"].append([target, self.fresh(target)])
            if not self.mark_taken(target):
                self.forget("dropped", room, target)
        elif verb == "drop" and state is not None and not burns:
            self.release(target)
            s["dropped"][room] = list(dict.fromkeys(s["dropped"][room] + [target]))
        elif verb == "extinguish" and burns:
            state.update(lit=False, burn=0)
        elif verb == "drink" and self.drink and target == self.drink["requires"]["allHeld"][0] and state is not None:
            self.release(target)
            s["room"] = self.drink["drunkTransition"]["destinationRoom"]
            s["flags"].update(drunk=True, drunkMoves=0, drunkSecretFound=False)

    def kindle(self, target, instrument):
        state = self.held(target)
        if state is None or not self.items[target].get("lightable") or state.get("lit") is True:
            return
        for lighter, own in self.s["held"]:
            if self.items[lighter].get("lighter") and has_uses(own.get("uses")) and instrument in (None, lighter):
                state.update(lit=True, burn=self.light["maxTurns"])
                if lighter != target and is_number(own.get("uses")):
                    own["uses"] -= 1
                return

    def use(self, x, y):
        for _, action in sorted(self.vault["actions"].items()):
            required = [item for some in action["requires"].values() for item in some]
            if "use" in action["verbs"] and set(required) <= {x, y}:
                return self.follow(action)
        for lighter, fuel in ((x, y), (y, x)):
            if self.items.get(lighter, {}).get("lighter") and self.items.get(fuel, {}).get("lightable"):
                return self.kindle(fuel, lighter)

    def follow(self, action):
        needs = action["requires"]
        if any(self.held(item) is None for item in needs.get("allHeld", [])):
            return
        if any(self.held(item) is None and item not in self.lying() for item in needs.get("allVisibleOrHeld", [])):
            return
        if "decrements" in action:
            state, key = self.held(action["decrements"]["item"]), action["decrements"]["stateKey"]
            if state is None or not has_uses(state.get(key)):
                return
            if is_number(state.get(key)):
                state[key] -= 1
        self.s["flags"].update(action["setsFlags"])
        for item in action.get("consumes", {}).get("inventory", []):
            self.release(item)
            self.mark_taken(item)
            self.forget("dropped", self.s["room"], item)

    def lines(self, state):
        """Every line that can mean something here."""
        self.s = json.loads(state)
        nouns = sorted({phrase for name, phrases in self.scope() for phrase in [name, *phrases]} | {"it"})
        lines = [*DIRECTIONS, "yes", "no"]
        if self.s["choose"]:
            lines += sorted({word for name in self.s["choose"][1] for phrase in [name, *nouns] for word in phrase.split()})
        for verb in self.spellings:
            lines += [verb, f"{verb} the"] + [f"{verb} {noun}" for noun in nouns]
            lines += [f"{verb} {a} {word} {b}" for a in nouns for b in nouns for word in self.parser["prepositions"]]
        return lines

    def snapshot(self, state):
        s = self.s = json.loads(state)
        extra = {"lit": {item: own.get("burn", self.light["maxTurns"]) for item, own in s["held"] if own.get("lit") is True},
                 "uses": {item: own["uses"] for item, own in s["held"] if is_number(own.get("uses"))},
                 "phase": s["phases"].get(self.active()), "it": s["it"], "confirm": bool(s["confirm"]),
                 "choose": s["choose"] and s["choose"][1]}
        return {"room": s["room"], "inventory": [item for item, _ in s["held"]], "flags": s["flags"], "ending": s["ending"],
                "resolve": s["resolve"], "here": sorted(set(self.lying())), **{key: value for key, value in extra.items() if value}}

    def figures(self, wins, most_lines):
        """By breadth-first search of typed lines; None if that takes too many."""
        depths, sources, queue, routes, rooms = {self.start: 0}, {self.start: []}, deque([self.start]), {}, set()
        can_win, over = [], set()
        while queue:
            state = queue.popleft()
            s = json.loads(state)
            rooms.add(s["room"])
            if s["ending"]:
                routes.setdefault(s["ending"], depths[state])
                over.add(state)
                can_win += [state] * (s["ending"] in wins)
                continue
            lines = self.lines(state)
            if (most_lines := most_lines - len(lines)) < 0:
                return None
            for after in {self.after(state, line) for line in lines}:
                if after not in depths:
                    depths[after], sources[after] = depths[state] + 1, []
                    queue.append(after)
                sources[after].append(state)
        safe = set(can_win)
        while can_win:
            fresh = set(sources[can_win.pop()]) - safe
            safe |= fresh
            can_win += fresh
        stuck = min((depth for state, depth in depths.items() if state not in safe and state not in over), default=None)
        return {"verdict": "unwinnable" if not safe else "proved" if stuck is None else "softlock", "shortest_softlock": stuck,
                "shortest_win": min((routes[ending] for ending in wins if ending in routes), default=None),
                "shortest_to_ending": {ending: routes.get(ending) for ending in self.vault["endings"]},
                "unreachable_rooms": sorted(set(self.rooms) - rooms)}


def random_vault(seed, rooms=3, items=2):
    """Each leans on one part of the rules, so that it stays small enough to search by typed lines."""
    rng = random.Random(seed)
    theme = ["doors", "light", "maze", "actions", "names", "nerve"][seed % 6]
    verbs = {"light": ["light", "extinguish", "use"], "maze": ["drink"], "actions": ["use"], "nerve": ["attack"]}.get(theme, [])
    verbs = ["take", "drop", "pull", "wait"] + verbs
    room_ids = [("drunk-" if theme == "maze" and i > 0 and rng.random() < 0.7 else "") + f"r{i}" for i in range(rooms)]
    item_ids = ["ant", "bee", "cod", "doe", "elk"][:items]
    flags = ["f", "g"]

    def maybe(chance, **fields):
        return fields if rng.random() < chance else {}

    def item(name):
        names = rng.choice([[name], ["bug", name], ["bug"], ["bug", f"big {name}"]]) if theme == "names" else [name]
        fields = {"short": name, "names": names, "takeable": rng.random() < 0.9}
        if theme == "light":
            fields.update(lightable=name == "ant" or rng.random() < 0.2, lighter=name != "ant" or rng.random() < 0.2)
        return {**fields, **maybe(0.7 * (theme in ("light", "actions")), initialState={"uses": rng.randint(0, 2)})}

    def transition(own):
        one = {"verb": rng.choice(verbs[2:] if rng.random() < 0.8 else verbs), "narration": "text",
               "to": rng.choice(["resolved"] * 5 + ["a", "b", "b", "failed", "limbo"]),
               **maybe(0.7, target=rng.choice([own, own, own, "*", *item_ids])), **maybe(0.3, resolveCost=rng.randint(1, 2)),
               **maybe(0.3, setFlags={rng.choice(flags + ["drunkSecretFound"] * 2 * (theme == "maze")): rng.random() < 0.8})}
        if theme == "light":
            return {**one, **maybe(0.7, requires={"item": "ant", "state": {"lit": True}})}
        return {**one, **maybe(0.5, requires={"item": rng.choice(item_ids)})}

    def encounter(name, flag):
        return {"startsIn": "r0", "initialPhase": "a", "onResolved": {"setFlags": {flag: True}},
                "phases": {phase: {"description": "text", "transitions": [transition(name) for _ in range(rng.randint(1, 2))]}
                           for phase in "ab"},
                **maybe(0.5, onFailed={"narration": "text", "retreatTo": rng.choice(room_ids)}),
                **maybe(0.3 * (theme == "names"), aliases=["bug"])}

    encounter_ids = [rng.choice(["imp", "imp", "ant"]), "orc"][:rng.randint(1, 2)]
    vault = {"items": {name: item(name) for name in item_ids}, "rooms": {}, "actions": {},
             "encounters": {name: encounter(name, flag) for name, flag in zip(encounter_ids, flags)}}
    for i, name in enumerate(room_ids):
        room = vault["rooms"][name] = {"title": name, "items": [], "safe": rng.random() < 0.3}
        room.update({"exit" + direction.upper(): None for direction in DIRECTIONS}, exitN=room_ids[(i + 1) % rooms])
        room["exitS"] = rng.choice(room_ids + [None])
        for key in ("exitN", "exitS"):
            room.update(maybe(0.25, **{key + "Requires": rng.choice(item_ids + ["f"]), key + "LockedText": "No."}))
    for name, room in zip(encounter_ids, rng.sample(room_ids, 2)):
        vault["rooms"][room]["encounter"] = name
    inventory = [name for name in rng.sample(item_ids, items) if rng.random() < 0.45]
    for name in item_ids:
        if name not in inventory or rng.random() < 0.15:
            vault["rooms"][rng.choice(room_ids)]["items"].append(name)
    if theme == "maze":
        vault["actions"]["swig"] = {
            "verbs": ["drink"], "handler": "drunk-transition", "requires": {"allHeld": ["ant"]}, "consumes": {"inventory": ["ant"]},
            "drunkTransition": {"maxMoves": rng.randint(1, 3),
                                **{key: rng.choice(room_ids) for key in ("destinationRoom", "wakeRoom", "resetRoom")}}}
    for name in ["mix", "rub"] * (theme == "actions"):
        vault["actions"][name] = {
            "verbs": ["use"], "requires": {rng.choice(["allHeld", "allVisibleOrHeld"]): rng.sample(item_ids, rng.randint(1, 2))},
            "setsFlags": {rng.choice(flags): rng.random() < 0.8}, **maybe(0.5, consumes={"inventory": [rng.choice(item_ids)]}),
            **maybe(0.5, decrements={"item": rng.choice(item_ids), "stateKey": "uses"})}
    vault["endings"] = {"good": {"whenFlags": rng.choice([{"f": True}, {"f": True}, {"f": True, "g": True}])},
                        "bad": {"whenFlags": {} if rng.random() < 0.03 else rng.choice([{"g": True}, {"f": False}, {"g": False}])}}
    listed = rng.sample(["good", "bad"], 2) if seed % 7 else ["good"]
    vault["game"] = {"id": "random", "title": "Random", "description": "Made up.", "startingRoom": "r0",
                     "startingInventory": inventory, "endingPriority": listed}
    vault["parser"] = {"directions": {direction: [direction] for direction in DIRECTIONS}, "stopWords": ["the"],
                       "prepositions": [rng.choice(["with", "on"])], "noTargetVerbs": ["wait"], "verbs": {verb: [verb] for verb in verbs}}
    vault["light"] = {"maxTurns": rng.randint(1, 3), "burnOn": rng.choice([["move"], ["wait"], ["move", "wait"]])}
    ladder = rng.choice([LEVELS[:2], LEVELS[:3], LEVELS[1:3]]) if theme == "nerve" else LEVELS[:2]
    vault["resolve"] = {"enabled": theme == "nerve" or rng.random() < 0.3, "ladder": ladder, "wrongVerbCost": rng.choice([0, 1, 1, 2]),
                        "failure": {"retreatAt": ladder[-1], "afterRetreat": rng.choice(ladder)}}
    return vault


def write_vault(vault, folder):
    def note(place, fields, *sections):
        path = folder / f"{place}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        path.write_text(f"---\n{front}---\nWords.\n" + "".join(f"## {section}\nWords.\n" for section in sections))

    note("game", vault["game"], "opening-art", "help", "ended")
    note("parser", vault["parser"])
    note("mechanics/light", vault["light"])
    note("mechanics/resolve", vault["resolve"])
    sections = {"rooms": ["first-visit", "revisit", "examined"], "items": [], "encounters": ["text"], "endings": [],
                "actions": ["success", "secretFoundPassOut", "tooManyMovesPassOut", "reset"]}
    for kind, names in sections.items():
        for name, fields in vault[kind].items():
            note(f"{kind}/{name}", {"id": name, **fields}, *names)
    return folder
