"""Bad input is exit 2 with its place."""

import random
import re
import subprocess

from harness import BIN, ROOT, Case, suite


class BadInput(Case):
    def errors(self, *tests, **options):
        self.write("t.6502", suite(*tests, **options))
        output = self.run_test65("t.6502", status=2)
        self.assertNotIn("passed", output)
        return output

    def setUp(self):
        super().setUp()
        self.assemble("multiply: rts")

    def test_an_unknown_symbol_gets_a_near_name(self):
        self.assertEqual(
            self.errors('test("é", "") {\tjsr([mutliply]) }'),
            "error: no symbol named `mutliply`\n"
            "  --> t.6502:2:22\n"
            "   |\n"
            ' 2 | test("é", "") {\tjsr([mutliply]) }\n'
            "   |                \t     ^^^^^^^^ not among the 1 symbol in prog.dbg\n"
            "help: did you mean `multiply` ($1000)?\n\n",
        )

    def test_all_errors_of_a_file_come_at_once(self):
        output = self.errors(
            'test("a", "", timout = 1) { a = 1 }',
            'test("b", "") {',
            "  a = <[multiply]",
            "  x = [$1f]",
            "  jsr([nowhere])",
            '  assert(a = 1, "")',
            "  cycles = 0",
            'test("c", "") { jsr(1, stop_on_rts = true, stop_on_address = 2) }',
        )
        self.assertEqual(re.findall(r"--> t.6502:(\d+)", output), ["2", "4", "5", "6", "7", "8", "8", "9"])
        for advice in ("`timeout`", "`[multiply].l`", "write `$1f`", "`==`", "expected `}`", "8 errors"):
            self.assertIn(advice, output)

    def test_a_missing_symbol_file_is_the_only_complaint(self):
        output = self.errors('test("t", "") { jsr([multiply]) }', head='symbols("absent.sym")')
        self.assertEqual(output.count("error"), 1)

    def test_a_symbol_file_without_symbols_says_how_to_get_them(self):
        self.tool("ca65", "prog.s")
        self.tool("ld65", "-C", "prog.cfg", "--dbgfile", "prog.dbg", "-o", "prog.bin", "prog.o")
        self.assertIn("ca65 -g", self.errors('test("t", "") { jsr([multiply]) }'))

    def test_what_needs_another_back_end_is_refused_by_name(self):
        self.assertIn("`uci` needs", self.errors('test("t", "") { uci(1, 2, "x", 3) }'))
        self.assertIn("`screen_line` needs", self.errors('test("t", "") { assert(screen_line(1, "x"), "") }'))
        self.run_program("sim6502", "-s", "t.6502", status=1)
        self.assertIn("`u64sim`", self.run_test65("t.6502", "--backend", "u64sim", status=2))

    def test_utf16_is_named(self):
        self.write("t.6502", suite().encode("utf-16"))
        self.assertIn("UTF-16", self.run_test65("t.6502", status=2))

    def test_deep_expressions_are_refused(self):
        for value in ("(" * 100_000 + "1" + ")" * 100_000, "1" + " + 1" * 100_000, "peekbyte(" * 100_000):
            output = self.errors(f'test("t", "") {{ a = {value} }}')
            self.assertIn("limit of 256", output)
            self.assertLess(len(output), 2000)

    def test_a_mistyped_option_gets_a_near_name(self):
        self.assertIn("did you mean `--filter`?", self.run_test65("--filtre=x", status=2))

    def test_damaged_suites_never_crash(self):
        cases = ROOT / "tests/conformance/suite"
        generator = random.Random(1)
        for sample in ("operators", "setup", "load", "c64-banking", "relaxed-forms") * 40:
            words = re.findall(rb"\w+|.", (cases / f"{sample}.6502").read_bytes(), re.DOTALL)
            for _ in range(generator.randint(1, 3)):
                words[generator.randrange(len(words))] = generator.choice([b"", b"\xff", *words[-60:]])
            damaged = self.write("t.6502", b"".join(words))
            done = subprocess.run([BIN / "test65", damaged], cwd=cases, capture_output=True, timeout=60, check=False)
            self.assertIn(done.returncode, (0, 1, 2), b"".join(words))
