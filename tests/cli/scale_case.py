"""What the tests of small budgets, checkpoints and ranks share."""

import json
import time

from harness import Case, clew_json

EXPLICIT = ("--engine", "explicit", "--no-reduce")


def without_profile(report):
    """As text, so that the order of its fields counts too."""
    return json.dumps({name: value for name, value in report.items() if name != "profile"})


class ScaleCase(Case):
    def left_alone(self, world, *options):
        return without_profile(clew_json("check", world, *EXPLICIT, *options)[1])

    def wait_for(self, condition, process):
        while not condition():
            self.assertIsNone(process.poll(), "it ended too soon")
            time.sleep(0.002)
