"""`call`, with the conventions of cc65 and llvm-mos."""

from harness import ENGINES, Case, suite

PROGRAM = """\
int step = 300;
int total;
int advance(void) { return total += step++; }
long mix(unsigned char small, int middle, long large) { return large + middle + small; }
unsigned char second(const unsigned char* text) { return text[1]; }
int main(void) { return 0; }
"""
BOTH = 'symbols("prog.dbg") symbols("prog.lbl")'


class Calls(Case):
    def check(self, head, *bodies, options=(), status=0):
        self.write("t.6502", suite(*(f'test("t{i}") {{ {body} }}' for i, body in enumerate(bodies)), head=head))
        return [self.run_test65("t.6502", "--engine", engine, *options, status=status) for engine in ENGINES][-1]


class Cc65(Calls):
    def compile(self, target):
        self.write("prog.c", PROGRAM)
        self.tool("cl65", "-t", target, "-g", "-Ln", "prog.lbl", "-Wl", "--dbgfile,prog.dbg", "-o", "prog", "prog.c")

    def test_each_target(self):
        for target, top in [("c64", "$d000"), ("sim6502", "$fff0"), ("nes", "$0800")]:
            self.compile(target)
            for head in (BOTH, f'{BOTH} load("prog")'):
                with self.subTest(target=target, head=head):
                    self.check(
                        head,
                        "call([mix], u8(200), u16(-300), u32($12345678)) assert(result32 == $12345678 - 100)",
                        f"call([mix], u8(0), u16(0), u32(-2)) assert(signed16(result16) == -2 && [sp].w == {top})",
                        'bytes($6000, "ab") call([second], pointer($6000)) assert(result8 == $62)',
                        "[sp].w = $7000 call([second], u16(0), preserves = {d}, writes = {0..255, $6ffe..$6fff})",
                        "forall(i = -3..3) { call([mix], u8(3), u16(i), u32(0)) assert(result32 == i + 3) }",
                    )

    def test_each_test_starts_with_bss_and_data(self):
        body = "call([advance]) call([advance]) assert(result16 == 601)"
        for target in ("c64", "sim6502", "nes"):
            with self.subTest(target):
                self.compile(target)
                self.check(BOTH, body, body, options=["--ram-fill", "0xff"])
                self.check(BOTH, body, options=["--check", "uninitialized"])

    def test_a_sim65_header_has_the_stack_pointer(self):
        self.compile("sim6502")
        self.check('symbols("prog.dbg")', "call([mix], u8(1), u16(2), u32($30000)) assert(result32 == $30003)")

    def test_a_missing_stack_pointer(self):
        self.assemble("_nothing: rts\n")
        self.assertIn("ld65 -Ln", self.check('symbols("prog.dbg")', "call([nothing], u8(1))", status=2))

    def test_an_argument_must_fit(self):
        self.compile("c64")
        self.assertIn("256", self.check(BOTH, "x = 255 call([mix], u8(x + 1), u16(0), u32(0))", status=1))


class LlvmMos(Calls):
    HEAD = 'symbols("prog.lbl") load("prog.bin", address = $1000)'

    def setUp(self):
        super().setUp()
        self.write("prog.bin", b"\x60")
        self.write("prog.lbl", "al 1000 .same\n" + "".join(f"al {0x20 + i:04X} .__rc{i}\n" for i in range(16)))

    def test_numbers_take_the_next_free_registers(self):
        self.check(
            self.HEAD,
            "call([same], u8(1), u16($0302), u32($07060504)) assert(a == 1 && x == 2 && memeq($22, 3, 4, 5, 6, 7))",
            "call([same], u32($04030201)) assert(result32 == $04030201 && result16 == $0201 && result8 == 1)",
        )

    def test_a_pointer_takes_a_pair_in_zero_page(self):
        self.check(
            self.HEAD,
            "call([same], pointer($0403), u16($0201)) assert(a == 1 && x == 2 && memeq($22, 3, 4))",
            "call([same], u16(0), u8(1), pointer($0403), u8(2)) assert(memeq($22, 1, 2, 3, 4))",
        )

    def test_arguments_must_fit_the_registers(self):
        four = "call([same]" + ", u32(0)" * 4
        self.check(self.HEAD, f"{four})")
        self.assertIn("16 registers", self.check(self.HEAD, f"{four}, u8(0))", status=2))
