"""Lantern's rules, played straight from a world's data. It shares nothing with clew's reader or model."""


def many(value):
    return value if isinstance(value, list) else [value]


def without_nulls(value):
    return {key: without_nulls(item) for key, item in value.items() if item is not None} if isinstance(value, dict) else value


def places_for(verb, where, room):
    """Where a thing must be for its verb to be on offer."""
    places = {"room": {room}, "inv": {"inv"}, "either": {room, "inv"}}["either" if verb == "look" else where]
    return places - {"inv"} if verb == "take" else places


class Game:
    def __init__(self, world, room, places, flags):
        self.world, self.room, self.places, self.flags = world, room, dict(places), set(flags)

    @classmethod
    def start(cls, world):
        return cls(world, world["start"], {name: thing["at"] for name, thing in world["things"].items()}, ())

    def copy(self):
        return Game(self.world, self.room, self.places, self.flags)

    def key(self):
        return self.room, tuple(self.places.values()), frozenset(self.flags)

    def ending(self):
        if self.world["win"]["flag"] in self.flags:
            return "win"
        return "dead" if self.world.get("allowSoftlock") and "dead" in self.flags else None

    def passes(self, guard):
        return (all(self.places[thing] == "inv" for thing in many(guard.get("has", [])))
                and all(self.places[thing] != "inv" for thing in many(guard.get("lacks", [])))
                and self.flags.issuperset(many(guard.get("flag", [])))
                and self.flags.isdisjoint(many(guard.get("noflag", [])))
                and guard.get("at", self.room) == self.room
                and ("thingAt" not in guard or self.places[guard["thingAt"][0]] == guard["thingAt"][1]))

    def fire(self, handler):
        if isinstance(handler, str) or not self.passes(handler.get("if", {})) or id(handler) in self.flags:
            return self
        if handler.get("once") and handler.get("do"):
            self.flags.add(id(handler))
        for effect in many(handler.get("do", [])):
            kind, value = next(iter(effect.items()))
            if kind in ("take", "drop", "gone"):
                self.places[value] = {"take": "inv", "drop": self.room, "gone": "_gone"}[kind]
            elif kind == "move":
                self.places[value[0]] = value[1]
            elif kind == "goto":
                self.room = value
            elif kind == "unflag":
                self.flags.discard(value)
            else:
                self.flags.add(self.world["win"]["flag"] if kind == "win" else value)
        return self

    def moves(self):
        for direction, way in self.world["rooms"][self.room].get("exits", {}).items():
            if self.passes(way.get("if", {})):
                after = Game(self.world, way["to"], self.places, self.flags)
                yield f"go {direction}", after.fire(self.world["rooms"][way["to"]].get("onEnter", ""))
        for name, thing in self.world["things"].items():
            for verb, handler in thing.get("verbs", {}).items():
                where = "either" if isinstance(handler, str) else handler.get("where", "either")
                if self.places[name] in places_for(verb, where, self.room):
                    yield f"{verb} {name}", self.copy().fire(handler)
            for target, handler in thing.get("useOn", {}).items():
                if self.places[name] == "inv" and self.places[target] in (self.room, "inv"):
                    yield f"use {name} on {target}", self.copy().fire(handler)


def solve(world):
    """The figures that `clew check` must give, and the fatal moves as (action, room)."""
    world = without_nulls(world)
    games, depths, edges = [Game.start(world)], [0], []
    numbers = {games[0].key(): 0}
    for number, game in enumerate(games):
        for label, after in [] if game.ending() else game.moves():
            if numbers.setdefault(after.key(), len(games)) == len(games):
                games.append(after)
                depths.append(depths[number] + 1)
            if numbers[after.key()] != number:
                edges.append((number, label, numbers[after.key()]))

    def cannot_reach(goals):
        while more := {source for source, _, target in edges if target in goals} - goals:
            goals = goals | more
        return {number for number, game in enumerate(games) if number not in goals and not game.ending()}

    won, lost = ({number for number, game in enumerate(games) if game.ending() == kind} for kind in ("win", "dead"))
    stuck = cannot_reach(won | lost)
    figures = {
        "verdict": "unwinnable" if not won else "softlock" if stuck else "proved",
        "states": len(games), "edges": len(edges), "win_states": len(won), "loss_states": len(lost),
        "stuck_states": len(stuck), "doomed_states": len(cannot_reach(won)),
        "shortest_win": depths[min(won)] if won else None,
        "shortest_softlock": depths[min(stuck)] if stuck else None,
        "unreachable_rooms": sorted(set(world["rooms"]) - {game.room for game in games}),
    }
    return figures, {(label, games[source].room) for source, label, target in edges if source not in stuck and target in stuck}
