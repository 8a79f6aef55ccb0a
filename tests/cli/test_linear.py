"""Celf and Ceptre programs: random ones against a direct matcher, and small ones as an author uses them."""

import os
import re
import subprocess
from collections import deque

import linear_rules
from harness import ROOT, Case, clew, clew_json

SCALE = float(os.environ.get("CLEW_TEST_SCALE", "1"))
FERRY = ROOT / "worlds" / "examples" / "ferry.clf"
SOKOBAN = ROOT / "worlds" / "examples" / "cold-store.cep"
NATURALS = "nat : type. z : nat. s : nat -> nat.\n"


class RandomPrograms(Case):
    def test_both_engines_agree_with_a_direct_matcher(self):
        verdicts = set()
        for seed in range(int(90 * SCALE)):
            program, bound = linear_rules.random_program(seed), [None, None, 1, None, 2][seed % 5]
            fewest, most = (linear_rules.figures(program, int(400 * SCALE), bound, copies) for copies in (1, 4 if seed % 2 else 1))
            if not fewest or not most:
                continue
            # clew counts only those copies of a persistent fact that some move needs.
            wanted = most if most == fewest else {name: most[name] for name in ("verdict", "shortest_win")}
            path = self.write(*(("p.cep", linear_rules.as_ceptre(program)) if seed % 2 else ("p.clf", linear_rules.as_celf(program))))
            for engine in ("explicit", "symbolic"):
                with self.subTest(seed=seed, engine=engine):
                    report = clew_json("check", path, "--engine", engine, *["--bound", bound] * bool(bound))[1]
                    self.assert_figures(report, wanted)
                    self.assertTrue(fewest["states"] <= report["states"] <= most["states"])
                    verdicts.add(wanted["verdict"])
        self.assertEqual(verdicts, {"proved", "softlock", "unwinnable"})

    def test_a_query_has_an_answer_just_if_the_matcher_finds_one(self):
        outcomes = set()
        for seed in range(0, int(160 * SCALE), 2):
            program, goal, steps = linear_rules.random_query(seed)
            wanted = linear_rules.answers(program, goal, steps)
            code, report = clew_json("solve", self.write("q.clf", linear_rules.as_celf(program, goal, steps)), "--query")
            with self.subTest(seed=seed):
                self.assertEqual(code, 0 if wanted else 1)
                self.assertTrue(not wanted or report["bindings"].get("X") in wanted)
            outcomes.add(code)
        self.assertEqual(outcomes, {0, 1})


class Sokoban(Case):
    def test_a_level_bounded_by_invariants_alone_matches_a_plain_search(self):
        text = SOKOBAN.read_text()
        dropped = re.findall(r"crate (\w\d)", text.partition("context")[2])[2:]
        for cell in dropped:
            text = re.sub(rf"(?<!\$)crate {cell}", f"empty {cell}", text)
        text = re.sub(r"(\$crate \w\d \* ){3}", "", text)
        start = text.partition("context")[2]
        cells, targets = set(re.findall(r"\b[a-z]\d\b", start)), set(re.findall(r"\$crate (\w\d)", text))
        first = (re.search(r"keeper (\w\d)", start)[1], frozenset(re.findall(r"crate (\w\d)", start)))
        seen, queue, edges, wins = {first}, deque([first]), 0, 0
        while queue:
            keeper, crates = queue.popleft()
            wins += crates == targets
            for across, down in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                near, far = (f"{chr(ord(keeper[0]) + across * n)}{int(keeper[1]) + down * n}" for n in (1, 2))
                if near in cells and (near not in crates or far in cells - crates):
                    edges += 1
                    after = (near, crates - {near} | {far} if near in crates else crates)
                    queue.extend({after} - seen)
                    seen.add(after)
        self.assertGreater(len(seen), 10_000)
        for engine in ("explicit", "symbolic"):
            report = clew_json("check", self.write("two.cep", text), "--engine", engine)[1]
            self.assert_figures(report, {"states": len(seen) + wins, "edges": edges + wins, "win_states": wins})

    def test_the_example_has_millions_of_states_and_each_dead_corner_is_a_finding(self):
        report = clew_json("check", SOKOBAN)[1]
        # So few states can win that the rules are undone from the wins. Sweeping the graph gives these counts too.
        self.assert_figures(report, {"verdict": "softlock", "states": 5_328_532, "stuck_states": 5_246_308})
        causes = {cause for finding in report["findings"] for move in finding["fatal"] for cause in move["causes"]}
        self.assertLessEqual({f"'crate {cell}' holds" for cell in ("a1", "c1", "e5", "g5")}, causes)


class Programs(Case):
    def errors(self, name, text, *options):
        code, report = clew_json("check", self.write(name, text), *options)
        self.assertEqual(code, 2, text)
        return [(one["line"], one["code"], one["message"]) for one in report["diagnostics"]]

    def test_a_script_is_run_then_freed_and_a_hang_is_written_back_as_a_script(self):
        self.assert_figures(clew_json("check", FERRY)[1], {"verdict": "proved", "shortest_win": 6})
        report = clew_json("check", FERRY, "--player-input", "cur_act")[1]
        self.assert_figures(report, {"verdict": "softlock", "shortest_softlock": 1})
        unscripted = re.sub(r"act\d : .*\n", "", FERRY.read_text())
        for options, verdict in ((["--finding", "1"], "unwinnable"), ([], "proved")):
            table = clew("export", FERRY, "--as", "celf", "--player-input", "cur_act", *options).stdout
            again = self.write("again.clf", unscripted.replace("#query", table + "#query"))
            self.assertEqual(clew_json("check", again)[1]["verdict"], verdict)
        self.assertIn("did you mean 'cur_act'?", clew("check", FERRY, "--player-input", "cur").stderr)

    def test_a_freed_script_counts_its_steps_if_a_rule_reads_them(self):
        path = self.write("late.clf", FERRY.read_text().replace("#query", "doze : cur (s z) * tick * oar -o {1}.\n#query"))
        report = clew_json("check", path, "--player-input", "cur_act")[1]
        self.assertIn("doze", [move["action"] for finding in report["findings"] for move in finding["fatal"]])

    def test_choices_are_the_same_fact_just_if_they_are_the_same_formula(self):
        same = "r : p X -o {q X & r X}.\nt : p Y -o {q Y & r Y}.\nu : p a -o {q a & r a}.\n#trace * p a."
        self.assert_figures(clew_json("check", self.write("s.clf", same))[1], {"states": 4, "edges": 5})
        unlike = "d : type = b & c.\nr : never -o {(a * d) & e}.\nt : init -o {(a * b) & c & e}.\nw : a * c -o {win}."
        self.assertEqual(clew_json("check", self.write("u.clf", unlike))[1]["verdict"], "unwinnable")
        local = "d : type = k X -o {win}.\nr : never X -o {d}.\nt : p X -o {k X -o {win}}.\n#trace * {p a * k b}."
        self.assertEqual(clew_json("check", self.write("l.clf", local))[1]["verdict"], "unwinnable")

    def test_a_curried_rule_is_one_move_however_its_tail_is_written(self):
        for tail in ("b -o {win}", "d", "(b -o {win}) & (e -o {win})"):
            text = f"d : type = b -o {{win}}.\nr : a -o {tail}.\ng : a * c -o {{a * b}}.\n#trace * {{a * c}}."
            self.assert_figures(clew_json("check", self.write("c.clf", text))[1], {"verdict": "proved", "states": 3})

    def test_every_win_needs_some_facts(self):
        needs = clew_json("check", FERRY, "--player-input", "cur_act", "--needs")[1]["needs"]
        self.assertLessEqual({"oar", "boat"}, set(needs["things"]))

    def test_a_query_gives_the_rules_fired_and_its_variables(self):
        self.assertEqual(clew_json("solve", FERRY, "--query")[1]["bindings"], {"STEPS": 3})
        self.assertEqual(clew("solve", FERRY, "--query").stdout.splitlines()[-2:], ["land 3", "# STEPS = 3"])
        self.assertEqual(clew("solve", self.write("no.clf", "r : a -o {b}.\n#query * * * 1 a -o {a}."), "--query").returncode, 1)

    def test_a_solution_replays(self):
        steps = clew_json("replay", FERRY, "-", input=clew("solve", FERRY).stdout)[1]["steps"]
        self.assertEqual((steps[-1]["ending"], steps[-1]["facts"]), ("win", ["cur 3", "win"]))

    def test_growth_names_the_fact_and_the_loop_and_a_bound_is_an_assumption(self):
        path = self.write("mint.clf", "go : init -o {mint}.\nstamp : mint -o {hot * coin}.\ncool : hot -o {mint}.\n")
        code, report = clew_json("check", path)
        self.assertEqual((code, report["verdict"], report["states"]), (3, "inconclusive", None))
        self.assert_figures(report["growth"], {"fact": "coin", "loop": ["cool", "stamp"], "line": 2})
        report = clew_json("check", path, "--bound", "3")[1]
        self.assert_figures(report, {"verdict": "explored", "states": 8, "quiescent_states": 0})
        self.assertIn("more than 3 times", report["assumptions"][0])
        self.assert_figures(clew_json("check", path, "--win", "coin * coin")[1], {"verdict": "proved", "shortest_win": 4})

    def test_a_number_that_grows_far_but_stops_is_counted_and_one_that_does_not_is_named(self):
        clock = NATURALS + "at : nat -> type. lt : nat -> nat -> type.\n- : lt z (s N).\n- : lt (s N) (s M) <- lt N M.\n"
        clock += "tick : at N%s -o {at (s N)}.\n#trace * at z.\n"
        self.assertEqual(clew_json("check", self.write("c.clf", clock % " * lt N 300"))[1]["states"], 301)
        endless = self.write("c.clf", clock % "")
        self.assertEqual(clew_json("check", endless)[1]["growth"]["fact"], "at")
        self.assertEqual(clew_json("check", endless, "--bound", "9")[1]["states"], 10)
        self.assertEqual(clew_json("check", self.write("p.clf", "r : !n X -o {!n (s X)}.\n#trace * !n z."))[1]["growth"]["fact"], "n")

    def test_tables_may_be_symmetric_or_rest_on_persistent_facts(self):
        text = ("- : near a b.\n- : near X Y <- near Y X.\n- : open X <- key X.\n"
                "walk : at X * room Y * near X Y * open Y -o {at Y * room X}.\nfind : chest -o {!key a * !key b}.\n"
                "#trace * {at a * room b * chest}.")
        self.assert_figures(clew_json("check", self.write("t.clf", text))[1], {"states": 3, "edges": 3})

    def test_a_fix_is_a_premise_that_is_kept(self):
        programs = {"f.clf": "pick : init -o {hall * floor}.\nget : hall * floor -o {hall * rope}.\ndive : hall -o {pit}.\n"
                             "climb : pit * rope -o {win}.\n",
                    "f.cep": "stage m = {\nget : $hall * floor -o rope.\ndive : hall -o pit.\nclimb : pit * rope -o win.\n}\n"
                             "#trace _ m {hall, floor}.\n"}
        for name, text in programs.items():
            self.write(name, text)
            subprocess.run(["git", "apply"], input=clew("check", name, "--fix", cwd=self.folder).stdout, text=True, cwd=self.folder,
                           check=True)
            self.assertEqual(clew_json("check", self.folder / name)[1]["verdict"], "proved")

    def test_the_sentence_of_a_fix_can_be_followed_by_hand(self):
        rest = "get : hall * floor -o {hall * %s}.\nclimb : pit * rope -o {win}.\n#trace * hall * floor.\n"
        for conclusion, made in (("pit", "rope"), ("pit", "!rope"), ("pit", "@rope"), ("{pit} & {pit * mud}", "rope")):
            with self.subTest(conclusion, made=made):
                text = f"dive : hall -o {{{conclusion}}}.\n" + rest % made
                sentence = clew_json("check", self.write("f.clf", text))[1]["findings"][0]["fix"]
                needed, *returned = re.findall("`(.*?)`", sentence)
                self.assertIn("before the premises of the rule 'dive', line 1", sentence)
                inside = " ".join([*returned, f"({conclusion})" if "in brackets" in sentence else conclusion])
                fixed = self.write("f.clf", f"dive : {needed} hall -o {{{inside}}}.\n" + rest % made)
                self.assertEqual(clew_json("check", fixed)[1]["verdict"], "proved")

    def test_the_fix_of_a_rule_with_two_arrows_says_which_it_means(self):
        text = ("dive : lit ->\n hall -o {pit}.\nget : hall * floor -o {hall * rope}.\nclimb : pit * rope -o {win}.\n"
                "#trace * hall * floor * !lit.\n")
        self.assertIn("put `rope *` before `hall` on line 2", clew_json("check", self.write("f.clf", text))[1]["findings"][0]["fix"])

    def test_a_fix_uses_no_name_that_is_declared_below_its_rule(self):
        dive, rope = "dive : hall -o {pit}.\n", "rope : type.\n"
        rest = "get : hall * floor -o {hall * rope}.\nclimb : pit * rope -o {win}.\n#trace * hall * floor.\n"
        for middle, has_fix in ((rope + dive, True), (dive + rope, False)):
            text = "hall : type. pit : type. floor : type. win : type.\n" + middle + rest
            self.assertEqual(clew_json("check", self.write("f.clf", text))[1]["findings"][0]["fix"] is not None, has_fix)

    def test_rules_that_never_fire_are_named(self):
        text = "stage m = {\nlive : a -o b.\ndead : c -o a.\n}\nstray : b -o a.\n#trace _ m {a}.\n"
        report = clew_json("check", self.write("d.cep", text))[1]
        self.assert_figures(report, {"verdict": "explored", "quiescent_states": 1})
        self.assertEqual([(one["line"], one["code"]) for one in report["diagnostics"]], [(5, "dead-rule"), (3, "dead-verb")])

    def test_what_is_outside_the_subset_is_refused_by_name(self):
        for name, text, word in (("x.clf", "\nr : Pi x : nat. a -o {b}.", "binders"), ("x.clf", "\nr : a -o {Exists x. b x}.", "binders"),
                                 ("x.clf", "\nr : p (\\x. x) -o {b}.", "higher-order"),
                                 ("x.clf", "\nr : p (F a) -o {init}.", "higher-order"),
                                 ("x.clf", NATURALS + "p : (nat -> nat) -> type. #trace * 1.", "higher-order"),
                                 ("x.cep", "stage m = {} #trace _ m {}.\nkey : sense.", "'sense'"),
                                 ("x.cep", "stage m = {} #trace _ m {}.\nsay : action.", "'action'")):
            with self.subTest(text):
                [(line, code, message)] = self.errors(name, text)
                self.assertEqual((line, code), (2, "outside-subset"))
                self.assertIn(word, message)

    def test_errors_come_all_in_one_run(self):
        text = NATURALS + "at : nat -> type.\nr1 : att z -o {at z}.\nr2 : at -o {at z}.\nr3 : at z -o {!at N}.\n#trace * at z.\n"
        errors = self.errors("x.clf", text)
        self.assertEqual([error[:2] for error in errors], [(3, "undeclared"), (4, "wrong-type"), (5, "unbound-variable")])
        self.assertIn("did you mean 'at'?", errors[0][2])
        self.assertEqual(self.errors("x.clf", "a : b -o {c.\nd : e -o } f.\n")[1][:2], (2, "syntax"))
        self.assertEqual(self.errors("x.clf", "- : far X <- far (s X).\nr : init * far a -o {b}.")[0][:2], (2, "endless-proof"))
        self.assertEqual(self.errors("x.clf", "r : init -o {b}.", "--win", "bb X")[0][1], "bad-goal")

    def test_crlf_a_byte_order_mark_and_odd_spacing_change_nothing(self):
        odd = "\ufeff" + FERRY.read_text().replace(" * ", "*\u00a0").replace("-o {", "-o{\t").replace("\n", "\r\n")
        reports = [clew_json("check", self.write("ferry.txt", text))[1] for text in (FERRY.read_text(), odd)]
        self.assertEqual(*({**report, "profile": 0, "diagnostics": len(report["diagnostics"])} for report in reports))
