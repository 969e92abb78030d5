"""--coverage and --profile, read back by lcov's and Valgrind's own tools."""

import json
import re
import shutil

from harness import ENGINES, ROOT, Case, suite

NESTED = """\
.proc outer
        jsr inner
        jsr inner
        rts
.endproc
.proc inner
        ldx #1
        lda $20ff,x
        rts
.endproc
.proc down
        dex
        beq done
        jsr down
done:   rts
.endproc
.proc wait
        dex
        bne wait
        rts
.endproc
gap:    .res 1, $ea
        .res 2, $a9
table:  .byte $a9, 0, $60
"""

TWO = ".proc two\ndex\nbeq done\njsr one\ndone: rts\n.endproc\n"

ACME = """\
* = $1000
pick    lda table,x
        bmi minus
        rts
minus   lda #0
        rts
table   !byte $a9, $01, $60
unused  inx
        rts
"""

COPIED_LAYOUT = """
MEMORY { ROM: file = %O, start = $1000, size = $1000; A: file = "", start = $300, size = $100;
         B: file = "", start = $300, size = $100; }
SEGMENTS { CODE: load = ROM, type = ro; ONE: load = ROM, run = A, type = ro, define = yes;
           TWO: load = ROM, run = B, type = ro, define = yes; }
"""

COPIED = """\
.import __TWO_LOAD__
.proc start
        ldx #3
copy:   lda __TWO_LOAD__,x
        sta $300,x
        dex
        bpl copy
        jmp two
.endproc
.segment "ONE"
.proc one
        lda $1234
        rts
.endproc
.segment "TWO"
.proc two
        inx
        lda #1
        rts
.endproc
"""

BOTH = ("--coverage", "out.info", "--profile", "out.prof")


class Insight(Case):
    def write_tests(self, *bodies, **options):
        self.write("t.6502", suite(*(f'test("t{n}") {{ {body} }}' for n, body in enumerate(bodies)), **options))

    def records(self, kind):
        return re.findall(rf"^{kind}:(.*)$", self.read("out.info"), re.MULTILINE)

    def annotated(self, *options):
        """The cycles of each function, and of `TOTALS`."""
        output = self.run_program("callgrind_annotate", "--threshold=100", "--auto=no", *options, "out.prof")
        self.assertNotRegex(output, "(?i)warning|malformed|uninitialized")
        rows = re.findall(r"^ *([\d,]+) .*(?::|PROGRAM )(.+)$", output, re.MULTILINE)
        return {name: int(cycles.replace(",", "")) for cycles, name in rows}

    def assert_tools_accept(self, cycles=None):
        self.run_program("genhtml", "--branch-coverage", "-o", "html", "out.info")
        cycles = cycles or json.loads(self.read("out.json"))["totals"]["cycles"]
        exclusive = self.annotated()
        self.assertEqual(exclusive.pop("TOTALS"), cycles)
        self.assertEqual(sum(exclusive.values()), cycles)

    def measure(self, *arguments, **options):
        return self.run_test65("t.6502", *BOTH, "--json", "out.json", *arguments, **options)

    def test_a_profile_has_inclusive_cycles_calls_and_crossings(self):
        self.assemble(NESTED)
        self.write_tests("jsr([outer])", "jsr([inner])", "x = 3 jsr([down])", "x = 5 jsr([wait])")
        for engine in ENGINES:
            output = self.measure("--engine", engine)
            self.assert_tools_accept()
            inclusive = self.annotated("--inclusive=yes")
            self.assertEqual([inclusive[name] for name in ("outer", "inner", "down")], [44, 39, 43])
            self.assertRegex(output, r"39 +[\d.]+% +39 +3 +3 +inner +prog.s:7\n")
            self.assertRegex(output, r"43 +[\d.]+% +43 +3 +0 +down ")
            self.assertRegex(output, r"30 +[\d.]+% +30 +1 +0 +wait ")

    def test_recursion_through_a_jump_is_counted_once(self):
        self.assemble(".proc top\njsr one\nrts\n.endproc\n.proc one\njmp two\n.endproc\n" + TWO)
        self.write_tests("x = 4 jsr([top])")
        self.measure()
        inclusive = self.annotated("--inclusive=yes")
        self.assertEqual(inclusive["one"], inclusive["TOTALS"] - 12)

    def test_reserved_bytes_and_tables_are_not_code(self):
        self.assemble(NESTED)
        self.write_tests("jsr([outer])")
        self.assertIn("6 of 13 lines (46.1%), 0 of 4 branches (0.0%), 2 of 4 routines", self.measure())

    def test_an_overlay_copied_to_ram_is_counted_at_its_own_lines(self):
        self.assemble(COPIED, COPIED_LAYOUT)
        self.write_tests("jsr([start])")
        self.measure()
        self.assertEqual(self.records("FNDA"), ["1,start", "0,one", "1,two"])
        self.assertEqual(self.records("DA")[-5:], ["12,0", "13,0", "17,1", "18,1", "19,1"])

    def build_with_acme(self, symbols):
        self.write("prog.a", ACME)
        self.tool("acme", "-f", "cbm", "-o", "prog.prg", "-r", "prog.report", "-l", "prog.labels", "prog.a")
        self.write_tests("x = 1 jsr($1000)", head=f'symbols("{symbols}") load("prog.prg")')

    def test_another_toolchains_lines(self):
        self.build_with_acme("prog.report")
        self.measure()
        self.assertEqual(self.records("SF"), ["prog.a"])
        self.assertEqual(self.records("DA"), ["2,1", "3,1", "4,1", "5,0", "6,0", "8,0", "9,0"])
        self.assert_tools_accept()

    def test_a_program_without_lines_gets_a_listing(self):
        self.build_with_acme("prog.labels")
        self.measure()
        self.assertEqual(self.records("SF"), ["out.info.prog.lst"])
        self.assertEqual(self.records("FNDA"), ["1,pick", "0,unused"])
        self.assertEqual(self.records("LF"), ["7"])
        self.assertIn("$1003  BMI $1006", self.read("out.info.prog.lst"))
        self.assert_tools_accept()

    def test_exec(self):
        for name in ("grade.c", "grade.sim", "grade.sim.dbg"):
            shutil.copy(ROOT / "tests/conformance/insight" / name, self.folder)
        output = self.run_test65("exec", "-c", *BOTH, "--symbols", "grade.sim.dbg", "grade.sim")
        self.assertEqual(self.records("FNDA"), ["1,grade", "1,bonus", "1,main"])
        self.assert_tools_accept(int(output.split()[-2]))

    def test_a_failing_input_counts_once(self):
        self.assemble(NESTED)
        self.write_tests("jsr([outer]) forall(i = 1..9) { jsr([inner]) assert(i < 4) }")
        self.measure(status=1)
        self.assertEqual(self.records("FNDA")[:2], ["1,outer", "6,inner"])

    def test_merged_shards_equal_a_whole_run(self):
        self.assemble(NESTED)
        self.write_tests("jsr([outer]) forall(i = 1..9) { x = i jsr([down]) } jsr([inner])", "x = 2 jsr([wait])")
        whole = self.measure(), self.read("out.info"), self.read("out.prof")
        for index in (1, 2, 3):
            self.run_test65("t.6502", "--profile", "part.prof", "--shard", f"{index}/3", "--json", f"{index}.json")
        (self.folder / "prog.dbg").unlink()
        merged = self.run_test65("merge", "3.json", "1.json", "2.json", *BOTH)
        self.assertEqual((merged, self.read("out.info"), self.read("out.prof")), whole)

    def test_a_merge_refuses_what_was_not_recorded(self):
        self.assemble(NESTED)
        self.write_tests("jsr([outer])")
        self.run_test65("t.6502", "--json", "plain.json")
        self.run_test65("t.6502", "--json", "covered.json", "--coverage", "part.info")
        self.assertIn("holds no coverage", self.run_test65("merge", "plain.json", "--coverage", "out.info", status=2))
        self.assertIn("holds no profile", self.run_test65("merge", "covered.json", *BOTH, status=2))
        self.write("bad.json", self.read("covered.json").replace('"routine":4096', '"routine":1'))
        self.assertIn("is damaged", self.run_test65("merge", "bad.json", "--coverage", "out.info", status=2))
        self.assertEqual(list(self.folder.glob("out.*")), [])

    def test_odd_names_leave_the_files_readable(self):
        self.assemble(NESTED)
        odd = "(1) é, a=b.s"
        (self.folder / "prog.s").rename(self.folder / odd)
        self.write("prog.dbg", self.read("prog.dbg").replace("prog.s", odd).replace('"inner"', '"(2) a,b\rc"'))
        self.write_tests("jsr([outer])")
        self.measure()
        self.assertEqual(self.records("SF"), [odd])
        self.assertIn("2,(2) a;b?c", self.records("FNDA"))
        self.assertIn("(2) a,b?c", self.annotated())
        self.assert_tools_accept()
