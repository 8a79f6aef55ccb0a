"""Inputs that are long in one way, each at two sizes: ten times the input should take about ten times the time."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from figures import Target, medians, table
from measure import measure

ROOT = Path(__file__).resolve().parent.parent
FACTOR = 10
# Sorting, and tables that outgrow the cache, cost a little more than the factor. Quadratic work costs 100.
MOST_TIMES = 20

Rooms = dict[str, dict[str, Any]]


def write_tale(folder: Path, rooms: Rooms, things: Rooms, last_room: str) -> Path:
    gong = {"gong": {"at": last_room, "verbs": {"ring": {"do": [{"win": True}]}}}}
    path = folder / "tale.json"
    path.write_text(json.dumps({"start": "r0", "win": {"flag": "won"}, "rooms": rooms, "things": gong | things}, indent=1))
    return path


def rooms_in_a_row(size: int, two_way: bool = True, locked: bool = False) -> Rooms:
    rooms: Rooms = {f"r{i}": {"exits": {}} for i in range(size)}
    for i in range(size - 1):
        if two_way:
            rooms[f"r{i + 1}"]["exits"]["west"] = {"to": f"r{i}"}
        rooms[f"r{i}"]["exits"]["east"] = {"to": f"r{i + 1}"} | ({"if": {"has": f"t{i}"}} if locked else {})
    return rooms


def keys_in_a_row(size: int, edible: bool = False) -> Rooms:
    things: Rooms = {f"t{i}": {"at": f"r{i}", "verbs": {"take": {"do": [{"take": f"t{i}"}]}}} for i in range(size - 1)}
    for name, thing in things.items():
        if edible:
            thing["verbs"]["eat"] = {"where": "room", "do": [{"gone": name}]}
    return things


def corridor(folder: Path, size: int) -> Path:
    return write_tale(folder, rooms_in_a_row(size), {}, f"r{size - 1}")


def locked_corridor(folder: Path, size: int) -> Path:
    return write_tale(folder, rooms_in_a_row(size, locked=True), keys_in_a_row(size), f"r{size - 1}")


def edible_keys(folder: Path, size: int) -> Path:
    return write_tale(folder, rooms_in_a_row(size, two_way=False, locked=True), keys_in_a_row(size, edible=True), f"r{size - 1}")


def pits(folder: Path, size: int) -> Path:
    rooms = rooms_in_a_row(size)
    for i in range(size):
        rooms[f"r{i}"]["exits"]["down"] = {"to": f"p{i}"}
        rooms[f"p{i}"] = {}
    return write_tale(folder, rooms, {}, f"r{size - 1}")


def inert_things(folder: Path, size: int) -> Path:
    things = {f"t{i}": {"at": f"r{i % 10}", "verbs": {"look": "It is nothing much."}} for i in range(size)}
    return write_tale(folder, rooms_in_a_row(10), things, "r9")


def ceptre_corridor(folder: Path, size: int) -> Path:
    paths = "".join(f"path r{i} r{i + 1}. path r{i + 1} r{i}.\n" for i in range(size))
    path = folder / "corridor.cep"
    path.write_text(f"{paths}stage m = {{\nwalk : at A * path A B -o at B.\nend : at r{size} -o win.\n}}\n"
                    "#interactive m.\ncontext init = {at r0}.\n#trace _ m init.\n")
    return path


def yaml_list(folder: Path, size: int) -> Path:
    path = folder / "cave.yaml"
    path.write_text((ROOT / "worlds" / "examples" / "small-cave.yaml").read_text() + f"unused: [{'1,' * size}]\n")
    return path


def vault(folder: Path, size: int) -> Path:
    """A corridor with a key at one end and its lock at the other."""
    def note(place: str, fields: str, body: str = "") -> None:
        (folder / place).parent.mkdir(exist_ok=True)
        (folder / place).write_text(f"---\n{fields}\n---\n{body}\n")

    note("game.md", "id: corridor\ntitle: Corridor\ndescription: A corridor.\nstartingRoom: r0\nendingPriority: [out]",
         "## opening-art\n.\n## help\n.\n## ended\n.")
    note("parser.md", "directions: {n: [n], s: [s], e: [e], w: [w], u: [u], d: [d]}\nprepositions: [with]\n"
         "verbs: {take: [take], use: [use]}")
    for i in range(size):
        east, west = f"r{i + 1}" if i + 1 < size else "null", f"r{i - 1}" if i else "null"
        items = "key" if i == 0 else "lock" if i + 1 == size else ""
        note(f"rooms/r{i}.md", f"id: r{i}\ntitle: Room {i}\nexitN: null\nexitS: null\nexitE: {east}\nexitW: {west}\n"
             f"exitU: null\nexitD: null\nitems: [{items}]", "## first-visit\n.\n## revisit\n.\n## examined\n.")
    for item, takeable in ("key", "true"), ("lock", "false"):
        note(f"items/{item}.md", f"id: {item}\nnames: [{item}]\nshort: a {item}\ntakeable: {takeable}", f"A {item}.")
    note("actions/unlock.md", "id: unlock\nverbs: [use]\nrequires: {allHeld: [key], allVisibleOrHeld: [lock]}\n"
         "setsFlags: {open: true}", "## success\nIt turns.")
    note("endings/out.md", "id: out\nwhenFlags: {open: true}", "You are out.")
    return folder


class Family(NamedTuple):
    name: str
    write: Callable[[Path, int], Path]
    size: int  # The smaller of the two.
    verdict: str
    timed: tuple[str, ...] = ("check", "--json", "-")


FAMILIES = (
    Family("Entries in a YAML list", yaml_list, 100_000, "softlock", ("validate",)),
    Family("Findings: keys that can be eaten", edible_keys, 30, "softlock"),
    Family("Findings: pits", pits, 100, "softlock"),
    Family("Rules: rooms in Ceptre", ceptre_corridor, 500, "proved"),
    Family("Inert things", inert_things, 2_000, "proved"),
    Family("Rooms in a vault", vault, 200, "proved"),
    *(Family(f"Rooms in a corridor, `{view}` map", corridor, 1_000, "proved", ("map", "--view", view, "-o", "-"))
      for view in ("progress", "rooms", "puzzles", "states")),
    Family("Locked rooms, `rooms` map", locked_corridor, 10, "proved", ("map", "--view", "rooms", "-o", "-")),
)


def timer(clew: Path, cache: Path, family: Family, size: int) -> Callable[[], float]:
    """Writes the input, and checks it once. A wrong verdict ends the benchmark."""
    folder = cache / f"growth-{size}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    world = str(family.write(folder, size))
    check = [str(clew), "check", world, "--json", "-"]
    if (verdict := json.loads(measure(check).output)["verdict"]) != family.verdict:
        raise SystemExit(f"{family.name}: clew gave {verdict}, but {family.verdict} is right")
    return lambda: measure([str(clew), *family.timed, world]).seconds


def growth(clew: Path, cache: Path, rounds: int) -> list[Target]:
    rows, ratios = [], []
    for family in FAMILIES:
        at_size = partial(timer, clew, cache, family)
        small, large = medians({"small": at_size(family.size), "large": at_size(FACTOR * family.size)}, rounds).values()
        ratios.append(large / small)
        rows.append([family.name, f"{family.size:,}", f"{1000 * small:,.0f} ms", f"{1000 * large:,.0f} ms", f"{large / small:.1f}"])
    table(["Input", "N", "Time at N", f"Time at {FACTOR} N", "Ratio"], rows)
    return [Target(f"Time for {FACTOR} times the input, worst family", max(ratios), MOST_TIMES, False)]
