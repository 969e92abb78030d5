"""What a failure tells the user."""

import xml.etree.ElementTree as ElementTree

from harness import ENGINES, Case, suite

PROGRAM = """\
        .zeropage
total:  .res 2
        .code
store:  lda #$12
        sta total+1     ; the high byte
        rts
outer:  jsr inner
        rts
inner:  jsr $4000
        rts
count:  inx
        bne count
        iny
        bne count
        rts
"""


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def test_a_wrong_byte_names_the_instruction_that_wrote_it(self):
        self.write("t.6502", suite('test("a word", "why") { jsr([store])\nassert([total].w == $1300, "sum") }'))
        for engine in ENGINES:
            self.assertEqual(
                self.run_test65("t.6502", "--engine", engine, status=1),
                "FAIL  s / a word                                                     11 cycles\n"
                "      why\n"
                "  --> t.6502:3:8\n"
                "   |\n"
                ' 3 | assert([total].w == $1300, "sum") }\n'
                "   |        ^^^^^^^^^ is $1200 (4608), expected $1300 (4864)\n"
                "   = total+1 ($0011) was last written by `sta total+1` at prog.s:5, store+2 ($1002), "
                "with A=$12 X=$00 Y=$00\n"
                '   = rerun: test65 t.6502 --test "a word"\n'
                "\n"
                "0 passed, 1 failed\n",
            )

    def test_a_later_statement_is_the_last_writer(self):
        self.write("t.6502", suite('test("t", "") { jsr([store])\n[total] + 1 = 5\nassert([total] + 1 == 6, "") }'))
        self.assertIn("total+1 ($0011) was set on line 3", self.run_test65("t.6502", status=1))

    def test_a_fault_shows_the_chain_of_calls_after_a_long_run(self):
        self.write("t.6502", suite('test("t", "") { jsr([count]) jsr([outer]) }'))
        for engine in ENGINES:
            self.assertIn(
                "hit BRK at $4000\n"
                "   = `BRK` at $4000, with A=$00 X=$00 Y=$00 SP=$F9 nv-bdIZc\n"
                "   = called by `inner: jsr $4000` at prog.s:9, inner ($1009)\n"
                "   = called by `outer: jsr inner` at prog.s:7, outer ($1005)\n",
                self.run_test65("t.6502", "--engine", engine, status=1),
            )

    def test_an_edited_source_is_not_quoted(self):
        self.write("prog.s", "; a new first line\n" + PROGRAM)
        self.write("t.6502", suite('test("t", "") { jsr([outer]) }'))
        self.assertIn("called by `JSR $4000` at prog.s:9", self.run_test65("t.6502", status=1))

    def test_a_long_trace_is_cut_to_its_end(self):
        self.write("t.6502", suite('test("t", "", trace = true) { jsr([count]) assert(x == 1, "") }'))
        lines = [line for line in self.run_test65("t.6502", status=1).splitlines() if line.startswith("$")]
        self.assertEqual(len(lines), 1000)
        self.assertEqual(lines[-1], "$1013: RTS            A=$00 X=$00 Y=$00 SP=$FD nv-bdIZc")

    def test_the_trace_option_prints_every_instruction(self):
        self.write("t.6502", suite('test("t", "") { jsr([count]) }'))
        self.assertEqual(self.run_test65("t.6502", "-t").count("SP=$FD"), 2 * 65536 + 2 * 256 + 1)

    def test_the_rerun_command_survives_a_shell(self):
        tests = [f'test("{name}", "") {{ jsr($4000) }}' for name in ("-it's $(touch x) `a` \\\"", "other")]
        self.write("a b.6502", suite(*tests))
        command = self.run_test65("a b.6502", status=1).split("rerun: ")[1].splitlines()[0]
        self.assertIn("0 passed, 1 failed", self.run_program("sh", "-c", command, status=1))
        self.assertFalse((self.folder / "x").exists())

    def test_names_stay_text_in_junit_and_on_the_terminal(self):
        text = suite('test("<&\\"é\x1b[2J@", "]]>") { jsr([store]) assert(a == 1, "]]><b>") }')
        self.write("t.6502", text.encode().replace(b"@", b"\xff"))
        self.assertNotIn("\x1b", self.run_test65("t.6502", "--junit", "out/j.xml", status=1))
        case = ElementTree.parse(self.folder / "out/j.xml").find("testsuite/testcase")
        self.assertEqual(case.get("name"), '<&"é\ufffd[2J\ufffd')
        self.assertEqual(case.find("failure").get("message"), "]]><b>: `a` is $12 (18), expected $01 (1)")
        self.assertEqual(case.find("properties/property").attrib, {"name": "cycles", "value": "11"})

    def test_a_report_that_cannot_be_written_is_not_a_pass(self):
        self.write("t.6502", suite('test("t", "") { jsr([store]) }'))
        self.assertIn("cannot write `prog.s/j.xml`", self.run_test65("t.6502", "--junit", "prog.s/j.xml", status=2))
        with open("/dev/full", "wb") as full:
            self.run_test65("t.6502", stdout=full, status=2)
