"""The meaning of Celf and Ceptre, by matching rules on multisets directly; and random programs in both.

An atom is a tuple of words, of which those with a capital are variables. A fact, a premise or a conclusion is a mark ('', '$', '@'
or '!') and an atom. A conclusion may also be ('&', branches), each of them premises and conclusions. A clause is a head and premises.
"""

import random
from collections import Counter, deque

CONSTANTS = ["a", "b", "c"]
ARITIES = {"p": 0, "q": 0, "r": 1, "t": 1, "u": 2}
TABLES = {"edge": 2, "near": 1, "far": 1}
STRICTNESS = ["", "@", "!"]


def filled(part, values):
    return tuple(filled(one, values) for one in part) if isinstance(part, tuple) else values.get(part, part)


def unified(atom, fact, values):
    more = dict(values)
    fits = len(fact) == len(atom) and all(
        more.setdefault(word, got) == got if word[0].isupper() else word == got for word, got in zip(atom, fact))
    return more if fits else None


def matches(program, premises, copies, values, used=frozenset(), floor=""):
    """Each substitution, with the copies that it uses. A copy is a fact and a number."""
    if not premises:
        yield values, used
        return
    (mark, atom), is_ceptre = premises[0], program["is_ceptre"]
    mark = "" if mark == "$" else mark if is_ceptre else max(mark, floor, key=STRICTNESS.index)
    found = []
    for copy in copies:
        kind, fact = copy[0]
        if is_ceptre:
            is_free = mark == "!" or copy not in used
        else:
            is_free = kind == "!" or (kind != "&" and copy not in used and STRICTNESS.index(kind) >= STRICTNESS.index(mark))
        if is_free and (more := unified(atom, fact, values)) is not None:
            found.append((more, used | {copy}))
    for head, body in program["clauses"]:
        # In Ceptre a clause starts afresh: it may use the very copies that the rule has.
        for inner, taken in matches(program, body, copies, {}, frozenset() if is_ceptre else used, mark) if head[0] == atom[0] else ():
            if (more := unified(atom, filled(head, inner), values)) is not None:
                found.append((more, used | taken))
    for more, taken in found:
        yield from matches(program, premises[1:], copies, more, taken, floor)


def copies_in(state):
    return [(fact, i) for fact, count in state.items() for i in range(count)]


def frozen(state, most_copies):
    return frozenset((fact, min(n, most_copies) if fact[0] == "!" else n) for fact, n in state.items())


def moves(program, rules, state, most_copies):
    found = set()
    for name, premises, conclusions, pending in rules:
        made = conclusions + tuple(("", atom) for mark, atom in premises if mark == "$")
        for values, used in matches(program, premises, copies_in(state), {}):
            after = state - Counter([*pending, *(fact for fact, _ in used if fact[0] != "!")]) + Counter(filled(made, values))
            found.add((name, tuple(sorted(values.items())), frozen(after, most_copies)))
    return found


def enabled(program, state, most_copies=1):
    stage = next((fact[1] for mark, fact in state if mark == "" and fact[0] == "stage"), None)
    rules = [(name, premises, conclusions, ()) for name, home, premises, conclusions in program["rules"] if home == stage]
    rules += [((choice, i), *branch, (choice,)) for choice in state if choice[0] == "&" for i, branch in enumerate(choice[1])]
    links = [(name, premises, conclusions, ()) for name, home, premises, conclusions in program["rules"] if stage and home is None]
    return moves(program, rules, state, most_copies) or moves(program, links, state, most_copies)


def figures(program, most_states, bound=None, most_copies=1):
    """None if there are too many states. Up to `most_copies` of a persistent fact are counted."""
    start = frozen(Counter(program["start"]), most_copies)
    depths, sources, targets, queue = {start: 0}, {start: []}, {}, deque([start])
    won, lost, edges, quiescent = [], [], 0, 0
    while queue:
        key = queue.popleft()
        state = Counter(dict(key))
        ending = next((word for word in ("lose", "win") if ("", (word,)) in state), None)
        if ending:
            (won if ending == "win" else lost).append(key)
            continue
        found = enabled(program, state, most_copies)
        quiescent += not found
        targets[key] = set()
        for _, _, after in found:
            if after == key or (bound and any(n > max(bound, state[fact]) and fact[0] != "!" for fact, n in after)):
                continue
            edges += 1
            if after not in depths:
                depths[after], sources[after] = depths[key] + 1, []
                queue.append(after)
            sources[after].append(key)
            targets[key].add(after)
        if len(depths) > most_states:
            return None

    def reaching(goals):
        found, pending = set(goals), list(goals)
        while pending:
            fresh = set(sources[pending.pop()]) - found
            found |= fresh
            pending += fresh
        return found

    doomed, sure_to_lose = set(targets) - reaching(won), set(lost)
    while more := {key for key in doomed - sure_to_lose if targets[key] and targets[key] <= sure_to_lose}:
        sure_to_lose |= more
    stuck = len(doomed - sure_to_lose)
    return {"states": len(depths), "edges": edges, "quiescent_states": quiescent, "win_states": len(won), "loss_states": len(lost),
            "stuck_states": stuck, "doomed_states": len(doomed), "shortest_win": min((depths[key] for key in won), default=None),
            "verdict": "unwinnable" if not won else "softlock" if stuck else "proved"}


def answers(program, goal, steps):
    """The values of X with which Celf can answer a query that allows so many steps."""
    found, layer = set(), {frozen(Counter(program["start"]), 1)}
    for step in range(steps + 1):
        later = set()
        for key in layer:
            state = Counter(dict(key))
            after = {one for _, _, one in enabled(program, state)} if step < steps else set()
            later |= after
            linear = {copy for copy in copies_in(state) if copy[0][0] in ("", "&")}
            found |= {values.get("X") for values, used in matches(program, goal, copies_in(state), {}) if not after and linear <= used}
        layer = later
    return found


def random_program(seed, facts=5):
    """Odd seeds are for Ceptre. In Celf, an affine fact is of a predicate that some premise asks for as affine."""
    rng, is_ceptre = random.Random(seed), seed % 2 == 1
    stages = ["one", "two"] if is_ceptre else [None]
    affine = "" if is_ceptre else rng.choice(["", "@"])

    def atom(words):
        name = rng.choice(list(ARITIES))
        return (name, *rng.choices(words, k=ARITIES[name]))

    def made(words):
        return (rng.choice([""] * 11 + [affine] * 4 + ["!"]), atom(words))

    def rule():
        marks = [""] * 8 + ["!", affine] + ["$", "$"] * is_ceptre
        premises = [(rng.choice(marks), atom(CONSTANTS + ["X", "Y"] * 3)) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        count = sum(mark in ("", "@") for mark, _ in premises) + rng.choice([0] * 8 + [-1, 1])
        if rng.random() < 0.45:
            table = rng.choice([("edge", "X", "Y"), ("near", "X"), ("far", "Y")])
            premises.insert(rng.randint(0, len(premises)), (rng.choice(["", "", "!", affine]), table))
        words = CONSTANTS + [word for _, one in premises for word in one if word.isupper()] * 2
        conclusions = [made(words) for _ in range(count)]
        if conclusions and not is_ceptre and rng.random() < 0.25:
            conclusions[0] = ("&", (((), (("", atom(CONSTANTS)),)), ((("", atom(CONSTANTS + ["Z"])),), (("", atom(CONSTANTS)),))))
        return tuple(premises), tuple(conclusions)

    def clause(name, *others):
        body = [rng.choice([("r", "X"), ("t", "X"), ("u", "Y", "X"), ("edge", "X", "Y"), *others])]
        body += [atom(CONSTANTS + ["X", "Y"] * 3) for _ in range(rng.randint(0, 1))]
        rng.shuffle(body)
        return (name, "X"), tuple((rng.choice(["", "", "!", affine]), one) for one in body)

    rules = [(f"r{i}", rng.choice(stages), *rule()) for i in range(rng.randint(4, 9))]
    for word, size in (("win", 2), ("lose", 3)):
        rules.append((word + "s", rng.choice(stages), tuple(("", atom(CONSTANTS + ["X"] * 3)) for _ in range(size)), (("", (word,)),)))
    for i, (here, there) in enumerate([stages, stages[::-1]] if is_ceptre else []):
        extra = (("$", atom(CONSTANTS + ["X"])),) * rng.randint(0, 1)
        rules.append((f"link{i}", None, (("", ("stage", here)), *extra), (("", ("stage", there)),)))
    if affine:
        rules.append(("never", None, (("", ("lose",)), *(("@", (name, *["a"] * arity)) for name, arity in ARITIES.items())), ()))
    clauses = [(row, ()) for row in sorted({("edge", *rng.choices(CONSTANTS, k=2)) for _ in range(3)})]
    clauses += [clause("near"), clause("near"), clause("far", ("near", "X"), ("near", "X"))]
    start = [made(CONSTANTS) for _ in range(facts)]
    start += [fact for fact in start if fact[0] == "!" and rng.random() < 0.5] + [("", ("stage", "one"))] * is_ceptre
    return {"is_ceptre": is_ceptre, "rules": rules, "clauses": clauses, "start": start}


def random_query(seed):
    """A Celf program, a goal and a bound. The goal is some state within the bound, more or less, so that many have answers."""
    rng, program = random.Random(seed), random_program(seed, facts=3)
    steps, state = rng.randint(0, 3), Counter(program["start"])
    for _ in range(steps - rng.choice([0, 0, 0, 1])):
        if found := sorted((sorted(after, key=repr) for _, _, after in enabled(program, state)), key=repr):
            state = Counter(dict(rng.choice(found)))
    hidden = rng.choice(CONSTANTS)
    goal = [(rng.choice([mark] * 8 + ["", "@"]), filled(atom, {hidden: "X"})) for mark, atom in state.elements()
            if mark != "&" and rng.random() < (0.5 if mark else 0.9)]
    return program, goal, steps


def spelt(parts, joint=" * ", empty="1"):
    def branch(premises, conclusions):
        return f"({spelt(premises)} -o {{{spelt(conclusions)}}})" if premises else f"{{{spelt(conclusions)}}}"

    return joint.join(f"({' & '.join(branch(*one) for one in atom)})" if mark == "&" else mark + " ".join(atom)
                      for mark, atom in parts) or empty


def as_celf(program, goal=None, steps="*"):
    arrows = {"": "o-", "@": "@-", "!": "<-"}
    lines = ["thing : type.", *(f"{name} : thing." for name in CONSTANTS)]
    lines += [f"{name} : {'thing -> ' * arity}type." for name, arity in {**ARITIES, **TABLES, "win": 0, "lose": 0}.items()]
    lines += [f"- : {' '.join(head)}{''.join(f' {arrows[mark]} ' + ' '.join(atom) for mark, atom in body)}."
              for head, body in program["clauses"]]
    lines += [f"{name} : {spelt(premises)} -o {{{spelt(conclusions)}}}." for name, _, premises, conclusions in program["rules"]]
    start = spelt(program["start"])
    return "\n".join([*lines, f"#query {steps} * * 1 {start} -o {{{spelt(goal)}}}.\n" if goal is not None else f"#trace * {start}.\n"])


def as_ceptre(program):
    def rules(stage, lead=""):
        return [f"{name} : {lead}{spelt(premises)} -o {spelt(conclusions, empty='()')}."
                for name, home, premises, conclusions in program["rules"] if home == stage]

    lines = ["thing : type.", *(f"{name} : thing." for name in CONSTANTS)]
    lines += [f"{name}{' thing' * arity} : bwd." for name, arity in TABLES.items()]
    lines += [f"{name}{' thing' * arity} : pred." for name, arity in {**ARITIES, "win": 0, "lose": 0}.items()]
    lines += [f"{spelt([('', head), *body], ' <- ')}." for head, body in program["clauses"]]
    for stage in ("one", "two"):
        lines += [f"stage {stage} = {{", *rules(stage), "}"]
    start = spelt([fact for fact in program["start"] if fact[1][0] != "stage"], ", ")
    return "\n".join([*lines, *rules(None, "qui * "), f"context init = {{{start}}}.", "#trace _ one init.\n"])
