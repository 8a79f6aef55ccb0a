"""An independent statement of "How clew plays it" in docs/formats/dungeon.md, with a library that is really shuffled."""

import collections


class Over(Exception):
    """Play has come to an ending, or to "stall"."""


class Dice:
    """Plays by chance, and keeps the moves."""

    def __init__(self, rng):
        self.rng, self.moves = rng, []

    def choose(self, game, weights):
        labels = list(weights)
        self.moves.append(self.rng.choices(labels, list(weights.values()))[0] if len(labels) > 1 else labels[0])
        return self.moves[-1]

    def stack(self, game):
        """May reorder the library before a card is revealed."""


def marks_of(tracker):
    return tracker.get("values") or list(range(tracker["minimum"], tracker["maximum"] + 1, tracker["step"]))


def effects_of(part):
    return part.get("effects", []) if isinstance(part, dict) else []


def pressure_of(thing):
    power = thing.get("power")
    return thing.get("simulation", {}).get("pressure", 0 if power is None else int(power) if power.isdigit() else 1)


class Game:
    def __init__(self, scenario, player, rng):
        self.scenario, self.player, self.rng = scenario, player, rng
        self.rooms = scenario["rooms"] + scenario["boss"]["phases"]
        self.cards = {card["id"]: card for card in scenario["encounter_cards"]}
        self.things = self.cards | {token["id"]: token for token in scenario.get("tokens", [])}
        self.trackers = {tracker["id"]: tracker for tracker in scenario["trackers"]}
        self.marks = {name: marks_of(tracker) for name, tracker in self.trackers.items()}
        self.at = {name: tracker["initial"] for name, tracker in self.trackers.items()}
        self.zone, self.loss = scenario["zones"]["reserve"], scenario["mode"]["loss"]
        self.life, self.vitality = scenario["mode"]["party_life"], scenario["mode"]["dungeon_vitality"]
        self.room, self.round, self.stage, self.shuffles = self.rooms[0], 0, 0, 0
        self.pressure = {"lasting": 0, "roombound": 0}
        # The top of the library is its end. Each card there is (the number of the shuffle that put it there, its id).
        self.library, self.reserve = [], []
        self.stalled = self.is_cleared = False

    def play(self):
        try:
            self.move("set up")
            self.enter(self.room)
            self.settle()
            for _ in range(self.zone.get("starting_cards", 0)):
                self.reveal()
            while True:
                self.play_round()
        except Over as over:
            return over.args[0]

    def move(self, label):
        self.player.choose(self, {label: 1})

    def holds(self, conditions):
        return all(self.holds_one(condition) for condition in conditions or [])

    def holds_one(self, condition):
        now = self.at[condition["tracker"]]
        return condition.get("at_least", now) <= now <= condition.get("at_most", now) and now == condition.get("is", now)

    def settle(self, is_round_over=False):
        """Endings and stalls are judged once a move is complete."""
        if self.life == 0:
            raise Over("out-of-life")
        for condition in self.loss.get("trackers", []):
            if self.holds_one(condition):
                raise Over("lost-to-" + condition["tracker"])
        if self.is_cleared and not self.stalled:
            raise Over("victory")
        if is_round_over and self.round == self.loss.get("round_limit"):
            raise Over("out-of-rounds")
        if self.stalled:
            self.move("stall")
            raise Over("stall")

    def add_pressure(self, thing, count=1):
        total = "roombound" if thing.get("roombound") else "lasting"
        cap = self.scenario["simulation"].get("pressure_cap", 10)
        self.pressure[total] = min(cap, self.pressure[total] + count * pressure_of(thing))

    def hurt(self, amount):
        self.life = max(0, self.life - amount)

    def move_tracker(self, name, amount):
        tracker, marks = self.trackers[name], self.marks[name]
        place = marks.index(self.at[name]) + amount // tracker.get("step", 1)
        at_limit = tracker.get("at_limit", "wrap" if "values" in tracker else "stall")
        kept = place % len(marks) if at_limit == "wrap" else max(0, min(len(marks) - 1, place))
        self.at[name] = marks[kept]
        end_loses = any(self.holds_one(condition) for condition in self.loss.get("trackers", []) if condition["tracker"] == name)
        self.stalled |= at_limit == "stall" and kept != place and not end_loses

    def apply(self, effects):
        for effect in effects:
            if not self.holds(effect.get("if")):
                continue
            kind, amount = effect["type"], effect.get("amount")
            if kind == "party-damage":
                self.hurt(amount)
            elif kind == "party-heal":
                self.life = min(self.scenario["mode"]["party_life"], self.life + amount) if self.life else 0
            elif kind == "dungeon-damage":
                self.vitality = max(self.room["vitality_floor"], self.vitality - amount)
            elif kind == "dungeon-heal":
                self.vitality = min(self.room["vitality_ceiling"], self.vitality + amount)
            elif kind == "removal":
                for total in ("lasting", "roombound"):
                    taken = min(amount, self.pressure[total])
                    self.pressure[total] -= taken
                    amount -= taken
            elif kind == "spawn":
                self.add_pressure(self.things[effect["id"]], effect.get("count", 1))
            elif "set" in effect:
                self.at[effect["tracker"]] = effect["set"]
            else:
                self.move_tracker(effect["tracker"], effect["add"])

    def shuffle_on_top(self, stages):
        self.shuffles += 1
        pile = [(self.shuffles, name) for name, card in self.cards.items() if card["minimum_stage"] in stages
                for _ in range(card["quantity"])]
        self.rng.shuffle(pile)
        self.library += pile

    def open_cards(self):
        return [card for card in self.cards.values() if card["minimum_stage"] <= self.stage]

    def enter(self, room):
        self.room, self.vitality = room, room["vitality_ceiling"]
        while self.stage < room.get("stage", 4 if "boss" in room else min(4, room["sequence"])):
            self.stage += 1
            self.shuffle_on_top([self.stage])
        self.apply(effects_of(room["setup"]))

    def try_gate(self):
        completion = self.room["completion"]
        if isinstance(completion, dict) and not self.holds(completion.get("requires")):
            self.move(f"wait in {self.room['id']}")
            return
        self.move(f"complete {self.room['id']}")
        self.apply(effects_of(completion))
        self.pressure["roombound"] = 0
        if self.room is self.rooms[-1]:
            self.is_cleared = True
        else:
            self.enter(self.rooms[self.rooms.index(self.room) + 1])

    def party_turn(self):
        plays = {f"play {play['id']}": play for play in self.scenario["simulation"]["party_turn"] if self.holds(play.get("requires"))}
        if plays:
            self.apply(plays[self.player.choose(self, {label: play.get("weight", 1) for label, play in plays.items()})]["effects"])
        else:
            self.move("pass the turn")
        if self.vitality == self.room["vitality_floor"]:
            self.settle()
            self.try_gate()

    def reveal(self):
        when_empty = self.scenario["zones"]["library"].get("when_empty", "nothing")
        if len(self.reserve) == self.zone["capacity"]:
            self.move("reveal nothing")
            return
        if not self.library and when_empty == "recycle" and self.open_cards():
            self.move("recycle")
            self.reserve.clear()
            self.shuffle_on_top(range(1, self.stage + 1))
        if not self.library:
            self.move("reveal nothing")
            if when_empty in ("party-loses", "party-wins"):
                raise Over("out-of-cards")
            return
        self.player.stack(self)
        self.move(f"reveal {self.library[-1][1]}")
        self.reserve.append(self.library.pop()[1])

    def cast(self, window_is_open, is_last):
        ready = [card for name, card in self.cards.items() if name in self.reserve
                 and (window_is_open or "casting_window" not in card) and self.holds(card.get("simulation", {}).get("requires"))]
        if not ready:
            self.move("cast nothing")
            is_starved = not self.reserve or is_last and len(self.reserve) == self.zone["capacity"]
            self.stalled = is_starved and self.zone.get("when_starved") != "pass"
            return
        order = self.zone.get("cast_order", "highest-mana-value")
        if order != "random":
            ready = [(max if order == "highest-mana-value" else min)(ready, key=lambda card: card["mana_value"])]
        label = self.player.choose(self, {f"cast {card['id']}": self.reserve.count(card["id"]) for card in ready})
        card = self.cards[label.removeprefix("cast ")]
        self.reserve.remove(card["id"])
        if card["kind"] == "monster":
            self.add_pressure(card)
        else:
            self.hurt(pressure_of(card))
        self.apply(effects_of(card.get("simulation")))

    def roll(self, name, bands):
        by_label = {f"{name} roll {band['min']}" + f"-{band['max']}" * (band["max"] > band["min"]): band for band in bands}
        return by_label[self.player.choose(self, {label: band["max"] - band["min"] + 1 for label, band in by_label.items()})]

    def steps_of_a_round(self):
        """Each is (step, all its conditions, how many Dungeon turns have begun)."""
        def repeated(steps):
            return [step for step in steps if isinstance(step, dict) and step.get("action", "effects" if "effects" in step else "note")
                    != "note" for _ in range(step.get("count", 1))]

        turns = 0
        for step in repeated(self.scenario["turn_structure"]["round"]):
            if step.get("action") != "dungeon-turn":
                yield step, step.get("if", []), turns
                continue
            turns += 1
            for inner in repeated(self.scenario["turn_structure"]["dungeon_turn"]):
                if inner.get("only_on") in (None, {1: "first-dungeon-turn", 2: "second-dungeon-turn"}.get(turns)):
                    yield inner, step.get("if", []) + inner.get("if", []), turns

    def play_round(self):
        self.move("begin round")
        self.round += 1
        steps = collections.deque(self.steps_of_a_round())
        while steps:
            step, conditions, turns = steps.popleft()
            action = step.get("action", "effects")
            if not self.holds(conditions):
                self.move(f"skip {step['id']}")
            elif action == "party-turn":
                self.party_turn()
            elif action == "reveal":
                self.reveal()
            elif action == "cast":
                self.cast(turns >= 2, not any(later.get("action") == "cast" for later, _, _ in steps))
            elif action == "attack":
                self.move("attack")
                self.hurt(sum(self.pressure.values()) + pressure_of(self.room))
            elif action == "lair-roll" and "lair_roll" not in self.room:
                self.move(f"no {self.room['id']} roll")
            elif action == "lair-roll":
                self.apply(effects_of(self.roll(self.room["id"], self.room["lair_roll"])))
            elif action == "focus-roll":
                protocol = self.scenario["automa_protocol"]
                band = self.roll("focus", protocol["focus_bands"])
                if "focus_tracker" in protocol:
                    self.at[protocol["focus_tracker"]] = band["focus"]
            else:
                self.move(f"do {step['id']}")
                self.apply(step["effects"])
            self.settle(is_round_over=not steps)
