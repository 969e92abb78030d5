"""The input errors and the reports of `forall`."""

from xml.etree import ElementTree

from harness import ENGINES, Case, suite

PROGRAM = "wait: dex\nbne wait\nrts\n"


class Sweeps(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def check(self, body, *options, status=0):
        self.write("t.6502", suite(f'test("t") {{ {body} }}', head='symbols("prog.dbg")'))
        return [self.run_test65("t.6502", "--engine", engine, *options, status=status) for engine in ENGINES][-1]

    def test_input_errors(self):
        for body, word in [
            ("forall(i = 0..9 step 0) { jsr([wait]) }", "at least 1"),
            ("forall(i = {}) { jsr([wait]) }", "no values"),
            ("forall(i = 0..x) { jsr([wait]) }", "only numbers"),
            ("forall(i = 0..1, j = 0..i) { jsr([wait]) }", "only numbers"),
            ("forall(i = 0..1, i = 0..1) { jsr([wait]) }", "already"),
            ("forall(x = 0..1) { jsr([wait]) }", "register"),
            ("forall(i = 0..1, samples = 0) { jsr([wait]) }", "at least 1"),
            ("forall(i = 0..1) { forall(j = 0..1) { jsr([wait]) } }", "forall"),
            ("forall(i = 0..1) { jsr([wait], interrupt_anywhere = nmi) }", "forall"),
            ("forall(i = 0..1) { jsr([wait]) } x = i", "`i`"),
            ("assume(x == 0) jsr([wait])", "forall"),
        ]:
            with self.subTest(body):
                self.assertRegex(self.check(body, status=2), f"error.*{word}")

    def test_a_pass_has_the_cycles_of_the_inputs_that_count(self):
        output = self.check("forall(i = 0..3) { assume(i > 0) x = i jsr([wait]) }", "--junit", "out.xml")
        self.assertRegex(output, r"3 inputs.*10.*15.*20.*i = 3")
        found = {p.get("name"): p.get("value") for p in ElementTree.fromstring(self.read("out.xml")).iter("property")}
        wanted = {"inputs": "3", "cycles_min": "10", "cycles_max": "20", "cycles_total": "45"}
        self.assertLessEqual(wanted.items(), found.items())

    def test_a_failure_has_the_first_input(self):
        output = self.check("forall(i = {30, 1}, j = -2..2) { jsr([wait]) assert(i + j < 29) }", status=1)
        self.assertRegex(output, r"(?s)i = 30\b.*\$1E.*j = -1\b")

    def test_a_sampled_failure_is_shrunk(self):
        output = self.check("forall(i = 0..$ffffffff, samples = 50) { jsr([wait]) assert(i < 1000) }", status=1)
        self.assertRegex(output, r"i = 1000\b")
        self.assertIn("the sweep was sampled", output)

    def test_no_input_left_fails(self):
        self.assertIn("assume", self.check("forall(i = 0..3) { jsr([wait]) assume(i > 3) }", status=1))

    def test_a_store_without_a_suffix_is_one_byte(self):
        self.assertIn(".w", self.check("forall(i = 255..256) { $10 = i jsr([wait]) }", status=1))
