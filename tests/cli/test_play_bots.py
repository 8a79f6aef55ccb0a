"""`clew play --player exec:COMMAND`, with bots that behave and bots that do not."""

import json
import shlex
import signal
import subprocess
import sys

from harness import CLEW, PROVED, ROOT, SOFTLOCK, Case, clew, clew_json

# It keeps what it hears, and gives the replies that it was started with.
PARROT = """
import sys
replies = iter(sys.argv[2:])
with open(sys.argv[1], "w") as heard:
    for line in sys.stdin:
        heard.write(line)
        if '"type":"turn"' in line:
            print(next(replies), flush=True)
"""


def bot(*words):
    return "exec:" + shlex.join([sys.executable, *map(str, words)])


class Bots(Case):
    def parrot(self, *replies):
        heard = self.folder / "heard.jsonl"
        code, score = clew_json("play", SOFTLOCK, "--player", bot(self.write("parrot.py", PARROT), heard, *map(json.dumps, replies)))
        return code, score, [json.loads(line) for line in heard.read_text().splitlines()]

    def test_the_example_wins_and_is_scored_against_the_shortest(self):
        player = bot(ROOT / "worlds" / "examples" / "explorer_bot.py")
        code, score = clew_json("play", PROVED, "--player", player)
        self.assertEqual((code, score["shortest_win"], score["over_shortest"]), (0, 11, len(score["path"]) - 11))
        self.assertIn(f"That is {score['over_shortest']} over the shortest win", clew("play", PROVED, "--player", player).stdout)

    def test_the_protocol_and_the_move_that_doomed_it(self):
        code, score, heard = self.parrot({"action": "take boots"}, {"action": "fly"}, {"index": 1}, {"action": "GO UP"}, {"resign": True})
        self.assertEqual((code, score["outcome"], score["illegal_replies"]), (1, "resigned", 1))
        self.assertEqual(score["doomed_at"], {"move": 2, "action": "go across", "by": "player", "is_exact": True})
        self.assertEqual([(message.get("turn"), "error" in message) for message in heard],
                         [(1, False), (2, False), (2, True), (3, False), (4, False), (None, False)])
        self.assertEqual((heard[0]["protocol"], heard[0]["actions"][:2]), (1, ["go up", "go across"]))
        self.assertIn("The sea closes over the causeway behind you.", heard[3]["said"])
        self.assertRegex(heard[1]["digest"], "(?s)Room: the cove\n.*Carrying: .*boots.*Actions:\n- go up\n")
        self.assertEqual(heard[-1]["score"], score)

    def test_three_illegal_replies_in_a_row_are_a_fault(self):
        code, score, _ = self.parrot({"index": -1}, {"action": 7}, {"index": 99})
        self.assertEqual((code, score["outcome"], score["illegal_replies"], score["moves"]), (2, "bot-fault", 3, 0))

    def test_each_fault_is_named(self):
        for command, cause, timeout in (("exit 5", "exited with code 5", 60), ("no-such-bot-here", "exited with code 127", 60),
                                        ("echo thinking", "'thinking', which is not a JSON object", 60),
                                        ("head -c 1060000 /dev/zero", "without ending the line", 60),
                                        ("cat >/dev/null", "no reply in 0.1 s", 0.1),
                                        ("""for i in $(seq 900); do echo '{"index": 1}'; done; sleep 60""", "did not read its input", 1)):
            with self.subTest(command):
                run = clew("play", SOFTLOCK, "--player", f"exec:{command}", "--reply-timeout", timeout)
                self.assertEqual(run.returncode, 2)
                self.assertIn(cause, run.stderr)

    def test_no_child_outlives_an_interrupt(self):
        # The children share clew's standard error, so that pipe ends only when they have.
        command = [CLEW, "play", SOFTLOCK, "--json", "-", "--player", "exec:trap '' TERM; sleep 100 & echo ready >&2; sleep 100"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            self.assertEqual(process.stderr.readline(), "ready\n")
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate(timeout=50)
        self.assertEqual((process.returncode, json.loads(output)["outcome"]), (3, "interrupted"))

    def test_no_child_outlives_a_reader_that_has_gone(self):
        command = [CLEW, "play", SOFTLOCK, "--player", """exec:sleep 100 & while read -r turn; do echo '{"index": 0}'; done""",
                   "--max-moves", "1000000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            while not process.stdout.readline().startswith(">"):
                self.assertIsNone(process.poll())
            process.stdout.close()
            self.assertEqual(process.communicate(timeout=50)[1], "")
        self.assertEqual(process.returncode, -signal.SIGPIPE)
