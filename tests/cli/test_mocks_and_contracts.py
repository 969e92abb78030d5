"""What a user is told about mocks, contracts, races and memory checks."""

from harness import ENGINES, Case, suite

PROGRAM = """
ticks = $20
now = $22
greet:  ldx #0
@next:  lda text,x
        beq @done
        jsr $ffd2
        inx
        bne @next
@done:  rts
text:   .byte "HELLO", 0
clobber:
        tay
        sta now+1
        rts
flash:
        inc $d020
        lda $d012
        rts
tick:   inc ticks
        bne @done
        inc ticks+1
@done:  rti
racy:   ldx #200
@wait:  dex
        bne @wait
        lda ticks
        sta now
        ldy ticks+1
        sty now+1
        rts
"""
HEAD = 'symbols("prog.dbg") load("prog.bin", address = $1000)'
C64 = f"system(c64) {HEAD}"
RACE = """
    $fffa.w = [tick]
    [ticks].w = $00ff
    jsr([racy], interrupt_anywhere = nmi)
    assert([now].w == $00ff || [now].w == $0100)
"""


def located(instruction):
    """How a report names this instruction of PROGRAM."""
    (number,) = [number for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith(instruction)]
    return f"`{instruction}` at prog.s:{number},"


class MocksAndContracts(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def report(self, body, *arguments, status=1, head=HEAD):
        """Runs one test on each engine, and returns what they all print."""
        self.write("a.6502", suite(f'test("t") {{ {body} }}', head=head))
        first, *others = [self.run_test65("a.6502", "--engine", name, *arguments, status=status) for name in ENGINES]
        for other in others:
            self.assertEqual(other, first)
        return first

    def assert_shows(self, output, *parts):
        for part in parts:
            self.assertIn(part, output)

    def test_a_call_to_a_missing_rom_suggests_a_mock_that_works(self):
        output = self.report("jsr([greet])", head=C64)
        self.assert_shows(output, "$FFD2 is CHROUT", "add `mock($ffd2)`", located("jsr $ffd2"))
        self.report("mock($ffd2) jsr([greet])", head=C64, status=0)

    def test_a_wrong_string_shows_both_texts_and_the_first_difference(self):
        for check in 'called_with($ffd2, a, "HELPS")', 'memeq([text], "HELPS")':
            with self.subTest(check):
                self.assert_shows(
                    self.report(f"mock($ffd2) jsr([greet]) assert({check})"),
                    "$4C (76), expected $50 (80)",
                    '   = found:    48 45 4C 4C 4F     "HELLO"\n'
                    '   = expected: 48 45 4C 50 53     "HELPS"\n'
                    "   =                    ^^\n",
                )

    def test_a_register_that_is_not_preserved_is_traced_to_its_instruction(self):
        output = self.report("a = 5 y = 9 jsr([clobber], preserves = {x, y})")
        self.assert_shows(output, "y was $09 (9) at entry, and is $05 (5)", located("tay"))
        self.assertNotIn("x was", output)

    def test_a_stray_write_is_traced_to_its_instruction(self):
        output = self.report("jsr([clobber], writes = {[now]})")
        self.assert_shows(output, "does not allow the write to", "$0023", located("sta now+1"))

    def test_a_race_shows_the_first_instruction_that_fails_and_why(self):
        output = self.report(RACE)
        self.assert_shows(output, "fails if an NMI comes before", located("sta now"), "point 403 of 406", "$01FF")

    def test_a_race_is_reported_alike_on_any_number_of_threads(self):
        self.assertEqual(self.report(RACE, "--jobs", "1"), self.report(RACE, "--jobs", "4"))

    def test_the_unhandled_report_lists_only_unnamed_io_and_fails_nothing(self):
        body = "reads($d012, 7) jsr([flash]) jsr([flash])"
        output = self.report(body, "--unhandled-report", head=C64, status=0)
        self.assert_shows(output, "$D020: 2 reads", "$D020: 2 writes", located("inc $d020"))
        self.assertNotIn("$D012", output)
        self.assertNotIn("$D020", self.report(body, head=C64, status=0))

    def test_strict_mmio_fails_on_unnamed_io(self):
        output = self.report("reads($d012, 7) jsr([flash])", "--strict-mmio", head=C64)
        self.assert_shows(output, "does not name: $D020", located("inc $d020"))

    def test_a_check_stops_the_cycle_count_after_its_instruction(self):
        # LDA $30, STA $1000, PHA or LDA $D012, and then a long loop.
        for check, code, cycles in [
            ("uninitialized", "$a5, $30", 3),
            ("rom_write", "$8d, $00, $10", 4),
            ("stack_wrap", "$48", 3),
            ("mmio", "$ad, $12, $d0", 4),
        ]:
            with self.subTest(check):
                body = f"bytes($300, $ea, {code}, $e8, $4c, $10, $03) bytes($310, $e8, $4c, $10, $03) sp = 0 jsr($300)"
                output = self.report(body, "--check", check, "--junit", "j.xml", head=C64)
                self.assertRegex(output, rf"FAIL .* {2 + cycles} cycles")
                self.assertIn(f'name="cycles" value="{2 + cycles}"', self.read("j.xml"))

    def test_a_trace_ends_at_the_instruction_that_failed_a_check(self):
        body = "bytes($300, $a5, $30, $e8, $4c, $02, $03) jsr($300)"
        self.write("a.6502", suite(f'test("t", checks = "uninitialized", trace = true) {{ {body} }}'))
        output = self.run_test65("a.6502", status=1)
        self.assertIn("$0300: LDA $30", output)
        self.assertNotIn("INX", output)

    def test_a_board_keeps_its_registers_once_they_are_initialized(self):
        # LDA #$35 / STA $01 / LDA $E000 / STA $D020 / RTS
        code = "bytes($300, $a9, $35, $85, $01, $ad, $00, $e0, $8d, $20, $d0, $60)"
        body = f"{code} $e000 = 7 $01 = $34 $d020 = 1 $01 = $37 jsr($300) assert($d020 == 7) $01 = $34"
        self.report(f"{body} assert($d020 == 1)", "--check", "uninitialized", head=C64, status=0)

    def test_a_check_still_holds_after_a_long_test_had_no_more_use_for_it(self):
        # Reads $30 in a loop of 34 million cycles.
        code = "bytes($300, $a5, $30, $e8, $d0, $fb, $c8, $d0, $f8, $c6, $31, $d0, $f4, $60) $31 = 64"
        options = 'checks = "uninitialized", timeout = 0'
        self.write(
            "a.6502",
            suite(
                *(
                    f'test("{name}", {options}) {{ {code} {first} jsr($300) }}'
                    for name, first in [("a", "$30 = 1"), ("b", "")]
                )
            ),
        )
        for engine in ENGINES:
            output = self.run_test65("a.6502", "--engine", engine, "--jobs", "1", status=1)
            self.assert_shows(output, "uninitialized memory: $0030", "1 passed, 1 failed")

    def test_input_errors_say_what_is_wrong(self):
        race = "jsr([racy], interrupt_anywhere = nmi)"
        for body, message in {
            "let X = 1": "`X` cannot be a name, since it is a register or flag",
            "let min = 1": "`min` cannot be a name, since it is a word of the language",
            "let k = 1 let k = 2": "`k` is already a name here",
            "let k = 1 k = 2": "`k` cannot be assigned",
            "let k = 1 assert(0 <= k)": "would read the byte at address 0",
            "let k = $ffd2 mock(k)": "only numbers and symbols",
            "mock($ffd2) { mock($ffe4) }": "a mock cannot hold `mock`",
            "mock($ffd2) { jsr([flash]) }": "a mock cannot hold `jsr`",
            "assert(call_number == 1)": "only in a mock's block",
            "assert([now])": "a condition is needed",
            "jsr([flash], preserves = {q})": "expected a register or flag, found `q`",
            f"{race} {race}": "only one call in a test can have `interrupt_anywhere`",
        }.items():
            with self.subTest(body):
                self.assert_shows(self.report(f"{body} jsr([flash])", status=2), message, "a.6502:2:")

    def test_a_misspelt_check_is_corrected(self):
        output = self.report("jsr([flash])", "--check", "uninitialised", status=2)
        self.assertIn("did you mean `uninitialized`?", output)
