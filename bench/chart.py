"""Draws the comparison as an SVG: a row for each world, and a mark for each program, on a log scale."""

import math

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 100, 50, 84, 52
# Each program has a shape as well as a colour, so that the chart reads in grey.
MARKS = {
    "clew": ("#0b6bcb", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"),
    "Spin": ("#b35c00", "M-5-5h10v10h-10z"),
    "Rumur": ("#5c6670", "M0-7l7 12h-14z"),
    "Rumur, liveness": ("#8a3ffc", "M0-7l7 7-7 7-7-7z"),
}


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#24292f", size: int = 12) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">{words}</text>'


def mark(x: float, y: float, program: str) -> str:
    colour, path = MARKS[program]
    return f'<path transform="translate({x:.0f} {y:.0f})" fill="{colour}" d="{path}"/>'


def chart(seconds: dict[str, dict[str, float]]) -> str:
    """`seconds` is by world, then by program."""
    powers = [math.log10(time) for row in seconds.values() for time in row.values()]
    low, high = math.floor(min(powers)), math.ceil(max(powers))
    bottom = TOP + ROW * len(seconds)

    def place(time: float) -> float:
        return LEFT + (math.log10(time) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [f'<rect width="{WIDTH}" height="{bottom + 36}" fill="white"/>',
             text(16, 28, "Seconds to check a world (log scale; further left is faster)", "start", size=16)]
    for i, program in enumerate(MARKS):
        parts += [mark(LEFT + 110 * i, 54, program), text(LEFT + 110 * i + 14, 58, program, "start")]
    for power in range(low, high + 1):
        x = place(10**power)
        parts += [f'<path d="M{x:.0f} {TOP - 8}V{bottom}" stroke="#d8dee4"/>', text(x, bottom + 18, f"{10**power:g} s")]
    for i, (world, row) in enumerate(seconds.items()):
        y = TOP + ROW * i + ROW / 2
        parts += [text(16, y + 4, world, "start", size=13), f'<path d="M{LEFT} {y:.0f}H{WIDTH - RIGHT}" stroke="#eaeef2"/>']
        for program, time in row.items():
            label_y = y + 20 if program == "Rumur" else y - 11
            parts += [mark(place(time), y, program), text(place(time), label_y, f"{time:.3g}", colour=MARKS[program][0], size=11)]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 36}" font-family="sans-serif">'
    return "\n".join([head, *parts, "</svg>", ""])
