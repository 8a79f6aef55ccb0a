"""Altered copies of the example Living Dungeon scenario, and the line on which each value of a copy is written."""

import copy
import json

from harness import ROOT

EXAMPLE = ROOT / "worlds" / "examples" / "drowned-orchard.json"
# As the new value of a place, it removes the place.
GONE = object()


def example():
    return json.loads(EXAMPLE.read_text(encoding="utf-8"))


def steps_of(pointer):
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def value_at(document, pointer):
    for step in steps_of(pointer):
        document = document[int(step) if isinstance(document, list) else step]
    return document


def places(value, pointer=""):
    """Every (pointer, value) of a document, in the order of its file."""
    yield pointer, value
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from places(child, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")


def pointer_of(document, under="", **members):
    """The first object below `under` that has these members."""
    return next(pointer for pointer, value in places(value_at(document, under), under)
                if isinstance(value, dict) and all(value.get(key) == wanted for key, wanted in members.items()))


def altered(changes, document=None):
    """A copy of the example, or of `document`, with a new value at each pointer. A last step of "-" appends to a list."""
    document = example() if document is None else copy.deepcopy(document)
    for pointer, value in changes.items():
        holder, key = value_at(document, pointer.rpartition("/")[0]), steps_of(pointer)[-1]
        if isinstance(holder, list):
            start = len(holder) if key == "-" else int(key)
            holder[start:start + 1] = [] if value is GONE else [copy.deepcopy(value)]
        elif value is GONE:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(value)
    return document


def as_text(document):
    """One value a line."""
    return json.dumps(document, indent=2, ensure_ascii=False)


def height_of(value):
    children = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return 2 + sum(map(height_of, children)) if children else 1


def line_of(document, pointer):
    """In as_text(document)."""
    line = 1
    for step in steps_of(pointer):
        keys = list(document) if isinstance(document, dict) else list(range(len(document)))
        key = step if isinstance(document, dict) else int(step)
        line += 1 + sum(height_of(document[earlier]) for earlier in keys[:keys.index(key)])
        document = document[key]
    return line
