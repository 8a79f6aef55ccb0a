"""Seeded random Living Dungeon scenarios: valid, small, and with every option of the format."""

import itertools
import random

from dungeon_copies import example
from dungeon_rules import marks_of

AMOUNTS = ["party-damage", "party-heal", "dungeon-damage", "dungeon-heal", "removal"]
LAIR_BANDS = [(1, 1), (2, 9), (10, 19), (20, 20)]
TURNS = ["first-dungeon-turn", "second-dungeon-turn"]


class Maker:
    def __init__(self, seed):
        self.rng, self.example = random.Random(seed), example()
        self.numbers = itertools.count()
        self.card_ids = [f"card-{i}" for i in range(self.rng.randint(3, 6))]
        self.trackers = [self.tracker(f"dial-{i}") for i in range(self.rng.randint(1, 3))]

    def maybe(self, chance, **members):
        return members if self.rng.random() < chance else {}

    def one_of(self, key, *values):
        """The member with one of these values, or none for its default."""
        return self.maybe(len(values) / (len(values) + 1), **{key: self.rng.choice(values)})

    def tracker(self, name):
        rng = self.rng
        least, step = rng.choice([0, 1, -2, 5]), rng.choice([1, 1, 2, 3])
        shape = self.maybe(0.25, values=["low", "mid", "high"]) or {"minimum": least, "maximum": least + step * rng.randint(1, 4),
                                                                    "step": step}
        return {"id": name, "name": name, "reminder": "Words.", "initial": rng.choice(marks_of(shape)), **shape,
                **self.one_of("at_limit", "stall", "stop", "stop", "stop", "wrap", "wrap")}

    def conditions(self):
        tracker = self.rng.choice(self.trackers)
        low, high = sorted(self.rng.choices(marks_of(tracker), k=2), key=marks_of(tracker).index)
        ranges = [] if "values" in tracker else [{"at_least": low}, {"at_most": high}, {"at_least": low, "at_most": high}]
        bounds = self.rng.choice(ranges + [{"is": low}])
        return [{"tracker": tracker["id"], **bounds}] + (self.conditions() if self.rng.random() < 0.15 else [])

    def guard(self, key, chance):
        return self.maybe(chance, **{key: self.conditions()})

    def effect(self, amounts):
        rng, tracker = self.rng, self.rng.choice(self.trackers)
        moved = {"type": "tracker", "tracker": tracker["id"]}
        effect = rng.choices([{"type": rng.choice(amounts), "amount": rng.randint(1, 3)},
                              {"type": "spawn", "id": rng.choice(self.card_ids + ["elver", "windfall", "windfall", "depth"]),
                               **self.one_of("count", 1, 2)},
                              moved | {"add": tracker.get("step", 1) * rng.choice([-2, -1, -1, 1, 1, 2, 5])},
                              moved | {"set": rng.choice(marks_of(tracker))}], [5, 2, 3, 1])[0]
        return effect | self.guard("if", 0.25)

    def effects(self, least=0, amounts=AMOUNTS):
        return [self.effect(amounts) for _ in range(self.rng.randint(least, 2))]

    def card(self, name, quantity):
        rng = self.rng
        kind, cost = rng.choice(["monster", "hazard", "tactic"]), rng.randint(1, 3)
        card = {key: self.example["encounter_cards"][2][key] for key in ("colors", "type_line", "rules_text", "flavor_text", "automa")}
        return card | {"id": name, "name": name, "quantity": quantity, "kind": kind, "mana_cost": f"{{{cost}}}", "mana_value": cost,
                       "minimum_stage": 1 if name == self.card_ids[0] else rng.randint(1, 4),
                       "simulation": {"effects": self.effects(), **self.one_of("pressure", 0, 1, 2), **self.guard("requires", 0.2)},
                       **self.maybe(kind == "monster", power=rng.choice(["0", "1", "2", "*"]), toughness="1"),
                       **self.maybe(0.5 * (kind == "tactic"), casting_window="second-dungeon-turn")}

    def room(self, name, sequence, ceiling, floor):
        bands = [{"min": low, "max": high, "text": "Words.", "effects": self.effects()} for low, high in LAIR_BANDS]
        return {"id": name, "name": name, "sequence": sequence, "vitality_ceiling": ceiling, "vitality_floor": floor,
                "setup": {"text": "Words.", "effects": self.effects(amounts=AMOUNTS[1:])}, "static_rules": ["Words."], "lair_roll": bands,
                "completion": {"text": "Words.", "effects": self.effects(), **self.guard("requires", 0.25)}, "flavor_text": "Words.",
                **self.maybe(0.3, simulation={"pressure": 1})}

    def step(self, action, *counts):
        return {"id": f"step-{next(self.numbers)}", "action": action, **self.maybe(0.25, count=self.rng.choice(counts or [0, 1, 2])),
                **self.maybe(action == "effects", effects=self.effects(1)), **self.guard("if", 0.12)}

    def turns(self):
        rng, extras = self.rng, ["focus-roll", "lair-roll", "effects", "note"]
        outer = [self.step("party-turn", 1, 2), self.step("dungeon-turn", 1, 2)]
        outer += [self.step(action) for action in rng.sample(extras + ["party-turn", "dungeon-turn", "dungeon-turn"], rng.randint(1, 4))]
        rng.shuffle(outer)
        inner = [self.step("reveal", 1, 2, 3), self.step("cast", 1, 2), self.step("attack")]
        for action in rng.sample(extras + ["reveal", "cast"], rng.randint(0, 2)):
            inner.insert(rng.randint(0, len(inner)), self.step(action))
        return {"round": outer + ["A note."],
                "dungeon_turn": [step | self.maybe(0.2, only_on=rng.choice(TURNS)) for step in inner]}

    def scenario(self):
        rng, made = self.rng, self.example
        rooms, phases = rng.randint(1, 3), rng.randint(1, 2)
        bounds = [0, *itertools.accumulate(rng.randint(1, 4) for _ in range(rooms + phases))][::-1]
        made["rooms"] = [self.room(f"room-{i}", i + 1, *bounds[i:i + 2]) for i in range(rooms)]
        made["boss"]["phases"] = [self.room(f"phase-{i}", i + 1, *bounds[rooms + i:rooms + i + 2]) | {"boss": made["boss"]["id"]}
                                  for i in range(phases)]
        if rng.random() < 0.3:
            del made["boss"]["phases"][0]["lair_roll"]
        if rng.random() < 0.4:
            for room, stage in zip(made["rooms"] + made["boss"]["phases"], sorted(rng.choices([1, 2, 3, 4], k=rooms + phases))):
                room["stage"] = stage
        # Mostly small piles, so that the library runs out.
        quantities = [rng.randint(1, 3) for _ in self.card_ids[1:]]
        made["encounter_cards"] = [self.card(*pair) for pair in zip(self.card_ids, quantities + [30 - sum(quantities)])]
        fatal = rng.choice(self.trackers)
        fatal_mark = rng.choice([mark for mark in marks_of(fatal) if mark != fatal["initial"]])
        made["mode"] |= {"party_life": rng.randint(4, 25), "dungeon_vitality": bounds[0], "gate_floors": bounds[1:],
                         "loss": {"text": "Words.", "round_limit": rng.randint(3, 10),
                                  **self.maybe(0.25, trackers=[{"tracker": fatal["id"], "is": fatal_mark, "text": "Words."}])}}
        capacity = rng.randint(1, 4)
        made["zones"]["library"] = {"name": "Library", "text": "Words.",
                                    **self.one_of("when_empty", "nothing", "recycle", "recycle", "party-loses", "party-wins")}
        made["zones"]["reserve"] = {"name": "Reserve", "text": "Words.", "capacity": capacity,
                                    **self.one_of("starting_cards", *range(capacity + 1)),
                                    **self.one_of("cast_order", "highest-mana-value", "lowest-mana-value", "random"),
                                    **self.one_of("when_starved", "stall", "pass", "pass", "pass")}
        made["turn_structure"] = self.turns()
        made["trackers"] = self.trackers + made["trackers"][:1]
        if rng.random() < 0.3:
            del made["automa_protocol"]["focus_tracker"]
        plays = [{"id": f"play-{i}", "name": "A play", "effects": self.effects(1), **self.one_of("weight", 1, 2, 5),
                  **self.guard("requires", 0.25)} for i in range(rng.randint(1, 3))]
        plays[0]["effects"].append({"type": "dungeon-damage", "amount": rng.randint(1, 3)})
        made["simulation"] = {"disclaimer": "An approximation.", "party_turn": plays, **self.one_of("pressure_cap", 2, 4)}
        return made


def random_scenario(seed):
    return Maker(seed).scenario()
