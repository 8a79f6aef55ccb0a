#!/usr/bin/env python3
"""A bot for `clew play`: in each state, it takes the action that it has tried least.

    clew play night-post.js --player 'exec:python3 explorer_bot.py'

To put a language model in its place, give it turn["said"] and turn["digest"] in choose().
"""

import json
import sys
from collections import Counter
from typing import Any

PROTOCOL = 1


def choose(turn: dict[str, Any], tries: Counter[tuple[str, str]]) -> str:
    actions: list[str] = turn["actions"]
    action = min(actions, key=lambda candidate: tries[turn["digest"], candidate])
    tries[turn["digest"], action] += 1
    return action


def main() -> None:
    tries: Counter[tuple[str, str]] = Counter()
    for line in sys.stdin:
        message = json.loads(line)
        if message["protocol"] != PROTOCOL:
            sys.exit(f"this bot speaks protocol {PROTOCOL}, not {message['protocol']}")
        if message["type"] == "turn":
            # Without the flush, the reply would sit in a buffer while clew waits for it.
            print(json.dumps({"action": choose(message, tries)}), flush=True)


if __name__ == "__main__":
    main()
