"""Small programs in which Celf or Ceptre is not plain linear logic. Each figure is what the real engine's moves give."""

from harness import Case, clew, clew_json

CEPTRE = "a : pred. b : pred. c : pred. d : pred. win : pred. lose : pred. ok : bwd. fine : bwd.\n"
CELF = ("nat : type. z : nat. s : nat -> nat. thing : type. x : thing. y : thing.\n"
        "a : type. b : type. c : type. ok : type. win : type. at : nat -> type. p : thing -> type. q : thing -> type.\n")
TWO_STAGES = "stage one = { step : a -o b. }\nstage two = { end : b -o win. }\n"
LINK = "qui * stage one -o stage two.\n"


def staged(rules, start, tables=""):
    return f"{CEPTRE}{tables}\nstage m = {{ {rules} }}\n#trace _ m {{{start}}}.\n"


# The program, its verdict and its states.
CEPTRE_PROGRAMS = {
    "a '!' premise takes a linear fact": (staged("r : !a -o win.", "a"), "proved", 2),
    "and uses it up": (staged("look : !a -o b. open : a -o win.", "a"), "softlock", 3),
    "it may take the copy that a plain premise has": (staged("r : a * !a -o win.", "a"), "proved", 2),
    "but a plain premise may not take its copy": (staged("r : !a * a -o win.", "a"), "unwinnable", 1),
    "two premises need two persistent facts": (staged("r : a * a -o win.", "!a"), "unwinnable", 1),
    "which the start may have": (staged("r : a * a -o win.", "!a, !a"), "proved", 2),
    "or the rules may make": (staged("make : b -o !a. r : a * a -o win.", "b, b"), "proved", 4),
    "'$' gives back a linear fact for a persistent one": (staged("r : $a * b -o c. w : a * a * c -o win.", "!a, b"), "proved", 3),
    "a backward rule reads the state": (staged("r : ok -o win.", "a", "ok <- a."), "proved", 2),
    "and uses up what it reads": (staged("r : ok -o b. w : a * b -o win.", "a", "ok <- a."), "unwinnable", 2),
    "it may share a fact with the rule": (staged("r : a * ok -o win.", "a", "ok <- a."), "proved", 2),
    "but not between its own premises": (staged("r : ok -o win.", "a", "ok <- a <- a."), "unwinnable", 1),
    "it is ignored if it has a '*'": (staged("r : ok -o win.", "a, b", "ok <- a * b."), "unwinnable", 1),
    "it counts even after the '#trace'": (staged("r : a * ok -o win.", "a") + "ok.\n", "proved", 2),
    "a link above the '#trace' runs": (CEPTRE + TWO_STAGES + LINK + "#trace _ one {a}.", "proved", 4),
    "one below it does not": (CEPTRE + TWO_STAGES + "#trace _ one {a}.\n" + LINK, "unwinnable", 2),
    "nor does a stage": (CEPTRE + "stage one = { step : a -o b. }\n" + LINK + "#trace _ one {a}.\nstage two = { end : b -o win. }",
                         "unwinnable", 3),
    "'#interactive' loses the stages since its own": (CEPTRE + TWO_STAGES + "#interactive one.\n" + LINK + "#trace _ one {a}.",
                                                      "unwinnable", 3),
    "a link waits even without 'qui'": (CEPTRE + TWO_STAGES + "stage one -o stage two.\n#trace _ one {a}.", "proved", 4),
    "an empty conclusion": (staged("toss : b -o. open : a -o win.", "a, b"), "proved", 4),
    "no spaces": (CEPTRE + "fine. ok<-fine. stage m={r:a*$b*ok -o(win).}context i={a,b}#trace _ m i.", "proved", 2),
    "arrows both ways, and no '='": (CEPTRE + "fine. fine -> ok. stage m { r : win o- a * ok. }. context i { a }. #trace 5 m i.",
                                     "proved", 2),
    "a context within a context": (CEPTRE + "context i = {a}. stage m = { r : a * a * b -o win. } #trace _ m {i, b, i}.", "proved", 2),
}
CELF_PROGRAMS = {
    "a name for a term": ("two : nat = s (s z). r : at (s N) -o {at N}. w : at z -o {win}. #trace * at two.", "proved", 4),
    "a name for a function": ("more : nat -> nat = \\!n. s (s n). r : at (more !N) -o {at N}. w : at z -o {win}.\n"
                              "#trace * at (more !(more !z)).", "proved", 4),
    "odd characters in a name": ("k#1 : type. k*$& : type. r : k#1 * k*$& -o {win}. #trace * k#1 * k*$& .", "proved", 2),
    "an affine premise takes no linear fact": ("r : @a -o {win}. #trace * a.", "unwinnable", 1),
    "nor does '-@'": ("r : a -@ {win}. #trace * a.", "unwinnable", 1),
    "it takes an affine or a persistent one": ("r : @a * @b -o {win}. #trace * @a * !b.", "proved", 2),
    "a '!' premise takes only a persistent one": ("r : !a -o {win}. #trace * a * @a.", "unwinnable", 1),
    "which serves any number of premises": ("r : a * a * b -o {win}. #trace * !a * b.", "proved", 2),
    "a backward rule uses facts up": ("- : ok o- a. r : ok -o {b}. w : a * b -o {win}. #trace * a.", "unwinnable", 2),
    "a rule below the '#trace' does not run": ("r : a -o {b}. #trace * a.\nw : b -o {win}.", "unwinnable", 2),
    "nor does a row": ("w : a * ok -o {win}. #query * * * 1 a -o {win}.\n- : ok.", "unwinnable", 1),
    "a query may make names": ("r : p X * q X -o {win}. #query * * * 1 Pi u. Pi v. p u * p v * q v -o {win}.", "proved", 2),
    "which differ": ("r : p X * q X -o {win}. #trace * (Exists u. p u) * (Exists u. q u).", "unwinnable", 1),
    "and so may a rule": ("r : a -o {Exists u. p u * q u}. w : p X * q X * b -o {win}. #trace * a * b.", "proved", 3),
    "a fact for any value is taken once": ("r : a -o {Pi u. p u}. w : p y -o {win}. t : p x * p y -o {c}. #trace * a.", "proved", 3),
    "as is one with a variable left open": ("r : a -o {p X}. w : p Y * q Y -o {win}. #trace * a * q x.", "proved", 3),
    "a nested rule that no premise rests on": ("- : ok o- (a -o {b}). r : a -o {win}. #trace * a.", "proved", 2),
    "'*' and '&' group to the right": ("w : a * b -o {win}. r : c -o {a * {b} & {win}}. #trace * c.", "proved", 5),
}


class Meaning(Case):
    def assert_programs(self, name, programs, before=""):
        for claim, (text, verdict, states) in programs.items():
            with self.subTest(claim):
                self.assert_figures(clew_json("check", self.write(name, before + text))[1], {"verdict": verdict, "states": states})

    def diagnostics(self, name, text):
        return [(one["severity"], one["line"], one["code"]) for one in clew_json("validate", self.write(name, text))[1]["diagnostics"]]

    def test_ceptre(self):
        self.assert_programs("p.cep", CEPTRE_PROGRAMS)

    def test_celf(self):
        self.assert_programs("p.clf", CELF_PROGRAMS, CELF)

    def test_what_the_engine_leaves_out_draws_a_warning(self):
        for claim, line in (("one below it does not", 5), ("nor does a stage", 5), ("it is ignored if it has a '*'", 2),
                            ("'#interactive' loses the stages since its own", 3)):
            self.assertEqual(self.diagnostics("p.cep", CEPTRE_PROGRAMS[claim][0]), [("warning", line, "dead-rule")], claim)
        self.assertEqual(self.diagnostics("p.clf", CELF + CELF_PROGRAMS["nor does a row"][0]), [("warning", 4, "dead-rule")])

    def test_a_variable_left_open_draws_a_warning_and_is_refused_where_its_value_would_spread(self):
        for conclusion, severities in (("p X", ["warning"]), ("p _", []), ("!p X", ["error"]), ("p X * q X", ["warning", "error"])):
            found = self.diagnostics("p.clf", CELF + f"r : a -o {{{conclusion}}}. #trace * a.")
            self.assertEqual(found, [(severity, 3, "unbound-variable") for severity in severities], conclusion)
        code, report = clew_json("check", self.write("p.clf", CELF + "r : p X -o {q X}. #trace * p _."))
        self.assertEqual((code, report["diagnostics"][0]["code"]), (2, "unbound-variable"))

    def test_a_nested_rule_is_refused_if_a_rule_or_a_goal_rests_on_it(self):
        text = CELF + "- : ok o- (a -o {b}).\n- : c <- ok.\n"
        for rule, options in (("r : a * c -o {win}.", []), ("r : a -o {b}.", ["--win", "c"])):
            code, report = clew_json("check", self.write("p.clf", f"{text}{rule} #trace * a."), *options)
            self.assertEqual((code, [(one["line"], one["code"]) for one in report["diagnostics"]]), (2, [(3, "outside-subset")]))

    def test_a_game_starts_from_the_first_query_that_plays_it(self):
        rules = CELF + "- : ok. r : a -o {win}. #query * 1 * 1 ok. #query * 1 * 1 b -o b.\n"
        self.assertEqual(clew_json("check", self.write("p.clf", rules + "#query * 1 * 1 a -o {win}."))[1]["verdict"], "proved")
        self.assertEqual(self.diagnostics("p.clf", CELF + "- : ok. r : a -o {win}. #query * 1 * 1 ok."), [("error", 1, "no-start")])

    def test_a_symmetric_table_gives_a_variable_its_values(self):
        text = CELF + "near : thing -> thing -> type. - : near x y. - : near X Y <- near Y X.\nr : p X * near X Y -o {p Y}. #trace * p x."
        self.assert_figures(clew_json("check", self.write("p.clf", text))[1], {"states": 2, "edges": 2})

    def test_the_default_lets_the_player_lose_but_not_wander(self):
        rules = "w : a -o win. fall : a -o b. die : b -o lose. "
        self.assertEqual(clew_json("check", self.write("p.cep", staged(rules, "a")))[1]["verdict"], "proved")
        wander = self.write("p.cep", staged(rules + "out : b -o c. back : c -o b.", "a"))
        self.assert_figures(clew_json("check", wander)[1], {"verdict": "softlock", "stuck_states": 2})
        self.assertEqual(clew_json("check", wander, "--require", "ending")[1]["verdict"], "proved")


class Queries(Case):
    def answer(self, text):
        code, report = clew_json("solve", self.write("q.clf", CELF + text), "--query")
        self.assertIn(code, (0, 1))
        return report["bindings"] if code == 0 else None

    def test_only_an_affine_or_persistent_fact_may_be_left_over(self):
        for junk, answer in (("b", None), ("@b", {}), ("!b", {})):
            self.assertEqual(self.answer(f"r : a -o {{c}}. #query * * * 1 a * {junk} -o {{c}}."), answer, junk)

    def test_an_affine_premise_takes_no_linear_fact(self):
        self.assertIsNone(self.answer("r : @a -o {c}. #query * * * 1 a -o {c}."))
        self.assertEqual(self.answer("r : @a -o {c}. #query * * * 1 a -@ {c}."), {})

    def test_the_rules_stop_at_the_bound_or_at_rest(self):
        for bound, steps_left in (("0", 3), ("2", 1), ("7", 0), ("*", 0)):
            text = f"r : at (s N) -o {{at N}}. #query {bound} * * 1 at (s (s (s z))) -o {{at N}}."
            self.assertEqual(self.answer(text), {"N": steps_left})

    def test_a_choice_of_atoms_is_no_step(self):
        self.assertEqual(self.answer("r : a -o {p x & p y}. #query 1 * * 1 a * q y -o {q X * p X}."), {"X": "y"})

    def test_a_bad_bound_is_an_error(self):
        run = clew("solve", self.write("q.clf", CELF + "#query 99999999999 * * 1 a -o {a}."), "--query")
        self.assertEqual(run.returncode, 2)
        self.assertIn("q.clf:3:8", run.stderr)
