"""The example Living Dungeon scenario, cut down until its exact odds take a moment."""

from dungeon_copies import example


def cut_down():
    scenario = example()
    designs = {card["minimum_stage"]: card for card in reversed(scenario["encounter_cards"])}
    scenario["encounter_cards"] = [designs[stage] | {"quantity": quantity} for stage, quantity in zip((1, 2, 3, 4), (3, 9, 9, 9))]
    stages = scenario["rooms"] + scenario["boss"]["phases"]
    for floor, stage in enumerate(reversed(stages)):
        stage |= {"vitality_ceiling": floor + 1, "vitality_floor": floor}
        stage["completion"].pop("requires", None)
    scenario["mode"] |= {"party_life": 12, "dungeon_vitality": len(stages), "gate_floors": [stage["vitality_floor"] for stage in stages]}
    scenario["mode"]["loss"]["round_limit"] = 5
    scenario["zones"]["reserve"] |= {"capacity": 1, "starting_cards": 0}
    scenario["simulation"]["pressure_cap"] = 1
    return scenario
