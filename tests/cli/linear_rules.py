"""The meaning of Celf and Ceptre, by matching rules on multisets directly; and random programs in both.

An atom is a tuple of words, of which those with a capital are variables. A premise or a conclusion is a mark ('', '$' or '!')
and an atom. A conclusion may also be ('&', branches), each of them premises and conclusions.
"""

import random
from collections import Counter, deque

CONSTANTS = ["a", "b", "c"]
ARITIES = {"p": 0, "q": 0, "r": 1, "t": 1, "u": 2}


def filled(part, values):
    return tuple(filled(one, values) for one in part) if isinstance(part, tuple) else values.get(part, part)


def matches(premises, state, table, values):
    """Each substitution, with the facts that it takes and those that it only keeps."""
    if not premises:
        yield values, ()
        return
    (mark, atom), rest = premises[0], premises[1:]
    for kind, fact in {*state, *(("!", row) for row in table)}:
        more = dict(values)
        if kind in ("!", "" if mark != "!" else "!") and len(fact) == len(atom) and all(
                more.setdefault(word, got) == got if word[0].isupper() else word == got for word, got in zip(atom, fact)):
            left = state - Counter([(kind, fact)]) if kind == "" else state
            for found, used in matches(rest, left, table, more):
                yield found, used + (((kind, fact),) if kind == mark == "" else ())


def moves(rules, state, table):
    found = set()
    for name, premises, conclusions, pending in rules:
        for values, used in matches(premises, state, table, {}):
            after = state - Counter(used + pending) + Counter(filled(conclusions, values))
            found.add((name, tuple(sorted(values.items())), frozenset((fact, 1 if fact[0] == "!" else n) for fact, n in after.items())))
    return found


def enabled(program, state):
    stage = next((fact[1] for mark, fact in state if mark == "" and fact[0] == "stage"), None)
    rules = [(name, premises, conclusions, ()) for name, home, premises, conclusions in program["rules"] if home == stage]
    rules += [((choice, i), *branch, (choice,)) for choice in state if choice[0] == "&" for i, branch in enumerate(choice[1])]
    links = [(name, premises, conclusions, ()) for name, home, premises, conclusions in program["rules"] if stage and home is None]
    return moves(rules, state, program["table"]) or moves(links, state, program["table"])


def figures(program, most_states, bound=None):
    """None if there are too many states."""
    start = frozenset((fact, 1 if fact[0] == "!" else n) for fact, n in Counter(program["start"]).items())
    depths, sources, queue = {start: 0}, {start: []}, deque([start])
    won, lost, edges, quiescent = [], [], 0, 0
    while queue:
        key = queue.popleft()
        state = Counter(dict(key))
        ending = next((word for word in ("lose", "win") if ("", (word,)) in state), None)
        if ending:
            (won if ending == "win" else lost).append(key)
            continue
        found = enabled(program, state)
        quiescent += not found
        for _, _, after in found:
            if after == key or (bound and any(n > max(bound, state[fact]) for fact, n in after)):
                continue
            edges += 1
            if after not in depths:
                depths[after], sources[after] = depths[key] + 1, []
                queue.append(after)
            sources[after].append(key)
        if len(depths) > most_states:
            return None

    def reaching(goals):
        found, pending = set(goals), list(goals)
        while pending:
            fresh = set(sources[pending.pop()]) - found
            found |= fresh
            pending += fresh
        return found

    stuck = len(depths) - len(reaching(won + lost))
    return {"states": len(depths), "edges": edges, "quiescent_states": quiescent, "win_states": len(won), "loss_states": len(lost),
            "stuck_states": stuck, "doomed_states": len(depths) - len(reaching(won)) - len(lost),
            "shortest_win": min((depths[key] for key in won), default=None),
            "verdict": "unwinnable" if not won else "softlock" if stuck else "proved"}


def random_program(seed, facts=5):
    """Odd seeds are for Ceptre."""
    rng = random.Random(seed)
    stages = ["one", "two"] if seed % 2 else [None]

    def atom(words):
        name = rng.choice(list(ARITIES))
        return (name, *rng.choices(words, k=ARITIES[name]))

    def rule():
        marks = [""] * 8 + ["!"] + ["$", "$"] * (seed % 2)
        premises = [(rng.choice(marks), atom(CONSTANTS + ["X", "Y"] * 3)) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        if rng.random() < 0.3:
            premises.insert(rng.randint(0, len(premises)), ("", ("edge", "X", "Y")))
        words = CONSTANTS + [word for _, one in premises for word in one if word.isupper()] * 2
        count = sum(mark == "" and one[0] != "edge" for mark, one in premises) + rng.choice([0] * 8 + [-1, 1])
        conclusions = [("!" if rng.random() < 0.06 else "", atom(words)) for _ in range(count)]
        if conclusions and not seed % 2 and rng.random() < 0.25:
            conclusions[0] = ("&", (((), (("", atom(CONSTANTS)),)), ((("", atom(CONSTANTS + ["Z"])),), (("", atom(CONSTANTS)),))))
        return tuple(premises), tuple(conclusions)

    rules = [(f"r{i}", rng.choice(stages), *rule()) for i in range(rng.randint(4, 9))]
    for word, size in (("win", 2), ("lose", 3)):
        rules.append((word + "s", rng.choice(stages), tuple(("", atom(CONSTANTS + ["X"] * 3)) for _ in range(size)), (("", (word,)),)))
    for i, (here, there) in enumerate([stages, stages[::-1]] if seed % 2 else []):
        extra = (("$", atom(CONSTANTS + ["X"])),) * rng.randint(0, 1)
        rules.append((f"link{i}", None, (("", ("stage", here)), *extra), (("", ("stage", there)),)))
    return {"rules": rules, "table": {("edge", *rng.choices(CONSTANTS, k=2)) for _ in range(3)},
            "start": [("", atom(CONSTANTS)) for _ in range(facts)] + [("", ("stage", "one"))] * (seed % 2)}


def spelt(parts, joint=" * ", empty="1"):
    def branch(premises, conclusions):
        return f"({spelt(premises)} -o {{{spelt(conclusions)}}})" if premises else spelt(conclusions)

    return joint.join(f"({' & '.join(branch(*one) for one in atom)})" if mark == "&" else mark + " ".join(atom)
                      for mark, atom in parts) or empty


def as_celf(program):
    lines = ["thing : type.", *(f"{name} : thing." for name in CONSTANTS)]
    lines += [f"{name} : {'thing -> ' * arity}type." for name, arity in {**ARITIES, "edge": 2, "win": 0, "lose": 0}.items()]
    lines += [f"- : {' '.join(row)}." for row in sorted(program["table"])]
    lines += [f"{name} : {spelt(premises)} -o {{{spelt(conclusions)}}}." for name, _, premises, conclusions in program["rules"]]
    return "\n".join([*lines, f"#trace * {{{spelt(program['start'])}}}.\n"])


def as_ceptre(program):
    def rules(stage, lead=""):
        return [f"{name} : {lead}{spelt(premises)} -o {spelt(conclusions, empty='()')}."
                for name, home, premises, conclusions in program["rules"] if home == stage]

    lines = ["thing : type.", *(f"{name} : thing." for name in CONSTANTS), "edge thing thing : bwd."]
    lines += [f"{name}{' thing' * arity} : pred." for name, arity in {**ARITIES, "win": 0, "lose": 0}.items()]
    lines += [f"{' '.join(row)}." for row in sorted(program["table"])]
    for stage in ("one", "two"):
        lines += [f"stage {stage} = {{", *rules(stage), "}"]
    start = spelt([fact for fact in program["start"] if fact[1][0] != "stage"], ", ")
    return "\n".join([*lines, *rules(None, "qui * "), f"context init = {{{start}}}.", "#trace _ one init.\n"])
