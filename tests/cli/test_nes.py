"""The NES and its mappers, beyond the conformance cases."""

import json

from harness import ENGINES, Case, suite

PAGE = 0x2000
SHOWN = "define shown() = ($8000.b) << 24 | ($a000.b) << 16 | ($c000.b) << 8 | ($e000.b)"

LAYOUT = """
MEMORY {
  ZP: file = "", start = 0, size = $100; HEADER: file = %O, start = 0, size = 16, fill = yes;
  B0: file = %O, start = $8000, size = $4000, fill = yes; B1: file = %O, start = $8000, size = $4000, fill = yes;
  B2: file = %O, start = $8000, size = $4000, fill = yes; TOP: file = %O, start = $C000, size = $4000, fill = yes;
}
SEGMENTS {
  ZEROPAGE: load = ZP, type = zp; HEADER: load = HEADER, type = ro;
  B0: load = B0, type = ro; B1: load = B1, type = ro; B2: load = B2, type = ro; CODE: load = TOP, type = ro;
}
"""
PROGRAM = """\
        .zeropage
first:  .res 1
pointer: .res 2
        .segment "HEADER"
        .byte "NES", $1a, 4, 0, MAPPER << 4
        .segment "B0"
zero:   lda #10
        rts
        .segment "B1"
one:    lda #11
        rts
crash:  brk
        .segment "B2"
two:    lda #12
        rts
        nop
        .code
both:   lda #1
        sta both
        jsr one
        sta first
        lda #2
        sta both
        jmp two
put:    sta (pointer),y
        rts
get:    lda (pointer),y
        rts
"""


def image(mapper, kib, tiles=0, flags=0, submapper=None, trainer=b""):
    """Each 8 KiB page holds its own number, then `lda #number`, `rts`."""
    header = [kib // 16 & 255, tiles, (mapper & 15) << 4 | flags | (4 if trainer else 0), mapper & 0xF0]
    if submapper is not None:
        header[3] |= 8
        header += [submapper << 4 | mapper >> 8, kib // 16 >> 8]
    rom = b"".join(bytes([page & 255, 0xA9, page & 255, 0x60]).ljust(PAGE, b"\0") for page in range(kib // 8))
    return (b"NES\x1a" + bytes(header)).ljust(16, b"\0") + trainer + rom + bytes(tiles * PAGE)


def mmc1(address, value):
    return [(address, value >> bit & 1) for bit in range(5)]


class Nes(Case):
    def run_engines(self, *arguments, status=0):
        outputs = [self.run_test65(*arguments, "--engine", engine, status=status) for engine in ENGINES]
        self.assertEqual(outputs[0], outputs[-1])
        return outputs[0]

    def check(self, body, head='load("game.nes")', options="", status=0):
        self.write("t.6502", suite(f'test("t"{options}) {{ {body} }}', head=head))
        return self.run_engines("t.6502", status=status)


class Mappers(Nes):
    def expect(self, cartridge, writes, low, high):
        """After the program's writes, `low` and `high` are the 16 KiB banks at $8000 and $C000."""
        self.write("game.nes", cartridge)
        code = "".join(f"$a9, {value}, $8d, {address & 255}, {address >> 8}, " for address, value in writes)
        pages = bytes(page & 255 for page in (2 * low, 2 * low + 1, 2 * high, 2 * high + 1))
        with self.subTest(writes=writes):
            body = f"bytes($300, {code}$60) jsr($300) assert(shown() == ${pages.hex()})"
            self.check(body, f'load("game.nes") {SHOWN}')

    def test_cnrom_switches_only_tiles(self):
        self.expect(image(3, 32, tiles=4), [(0x8000, 3)], 0, 1)
        self.expect(image(3, 16, tiles=4), [(0x8000, 3)], 0, 0)

    def test_unrom_512(self):
        self.expect(image(30, 512), [], 0, 31)
        self.expect(image(30, 512), [(0x8000, 0xF5)], 21, 31)
        self.expect(image(30, 512, flags=2), [(0xC000, 3), (0xBFFF, 5)], 3, 31)

    def test_bnrom(self):
        self.expect(image(34, 128), [], 6, 7)
        self.expect(image(34, 128, tiles=1), [(0x8000, 1), (0x7FFD, 2)], 2, 3)
        self.expect(image(34, 128, tiles=2, submapper=2), [(0x8000, 1), (0x7FFD, 2)], 2, 3)

    def test_nina_001(self):
        writes = [(0x7FFD, 0), (0x8000, 1), (0x7FFE, 1)]
        self.expect(image(34, 64, tiles=2), writes, 0, 1)
        self.expect(image(34, 64, submapper=1), writes, 0, 1)
        self.check("$7ffd = 2 jsr($8001) assert(a == 0 && $7ffd == 2)")

    def test_gxrom(self):
        self.expect(image(66, 128, tiles=4), [], 6, 7)
        self.expect(image(66, 128, tiles=4), [(0xFFFF, 0x13)], 2, 3)

    def test_mmc1_modes(self):
        for control, low, high in [(0x00, 4, 5), (0x04, 4, 5), (0x08, 0, 5), (0x0C, 5, 15)]:
            self.expect(image(1, 256), mmc1(0x8000, control) + mmc1(0xE000, 0x15), low, high)

    def test_mmc1_with_512_kib(self):
        self.expect(image(1, 512), [], 16, 31)
        self.expect(image(1, 512), mmc1(0xA000, 0), 0, 15)
        self.expect(image(1, 512), mmc1(0xA000, 0x10) + mmc1(0xE000, 2), 18, 31)
        self.expect(image(1, 512), mmc1(0xA000, 0x10) + mmc1(0xE000, 2) + mmc1(0x8000, 8), 16, 18)
        self.expect(image(1, 256), mmc1(0xA000, 0x10), 0, 15)

    def test_nes_2_has_more_bits_for_size_and_mapper(self):
        self.expect(image(2, 4096, submapper=0), [(0x8000, 77)], 77, 255)
        self.write("game.nes", image(258, 32, submapper=0))
        self.assertIn("mapper 258", self.check("jsr($8001)", status=2))

    def test_a_trainer_is_at_7000(self):
        self.write("game.nes", image(0, 32, trainer=b"\x42" * 512))
        self.check("jsr($a001) assert(a == 1 && memchk($7000, 512, $42) && $7200 == 0)")

    def test_a_truncated_image_is_an_input_error(self):
        for size in (4, 15, 16, 0x8000):
            self.write("game.nes", image(0, 32)[:size])
            self.assertRegex(self.check("jsr($8001)", status=2), r"error: `game\.nes` (ends|has)")

    def test_a_broken_image_can_be_loaded_as_another_format(self):
        self.write("game.nes", b"NES\x1a\x60")
        self.assertIn("format", self.check("jsr($4550)", status=2))
        self.check("jsr($4550)", 'load("game.nes", format = "prg")')

    def test_another_system_gets_the_first_banks_in_ram(self):
        self.write("game.nes", image(2, 64))
        body = "jsr($c001) assert(shown() == $00010607) $8000 = 2 $0800 = 1 assert(shown() == $02010607 && $00 == 0)"
        self.check(body, f'system(generic_6502) load("game.nes") {SHOWN}')

    def test_label_files_with_banks(self):
        self.write("game.nes", image(2, 64))
        self.write("game.nes.1.nl", "$8001#one#\n")
        self.write("game.nes.2.nl", "$8001#two#\n")
        self.write("game.nes.3.nl", "$C001#top#\n")
        self.write("game.mlb", "P:4001:one\nP:8001:two\nP:C001:top\n")
        body = "mock([two]) jsr([one]) assert(a == 2 && calls([two]) == 0) jsr([top]) assert(a == 6 && $8000 == 2)"
        for files in (["game.mlb"], [f"game.nes.{bank}.nl" for bank in (1, 2, 3)]):
            head = "".join(f'symbols("{name}") ' for name in files) + 'load("game.nes")'
            self.assertNotIn("warning", self.check(body, head))

    def test_a_distance_from_a_name_may_reach_another_page(self):
        self.write("game.nes", image(2, 64))
        self.write("game.nes.1.nl", "$8001#one#\n")
        head = 'symbols("game.nes.1.nl") load("game.nes")'
        for call in "jsr([one] + $2000)", "x = $20 jsr([one] + x * 256)", "let p = [one] + $2000 jsr(p)":
            with self.subTest(call):
                self.check(f"{call} assert(a == 3 && $8000 == 2)", head)
        self.check("forall(k = 0..1) { jsr([one] + k * $2000) assert(a == 2 + k) }", head)
        self.check("let p = [one] + $2000 jsr(p, stop_on_address = p + 2) assert(a == 3 && cycles == 2)", head)
        self.assertIn("is $C001, where the mapper cannot", self.check("let p = [one] + $4000 jsr(p)", head, status=1))

    def test_a_distance_from_a_name_maps_the_page_that_it_reaches(self):
        self.write("game.nes", image(4, 64))
        self.write("game.mlb", "P:4001:two\n")
        self.check("let p = [two] + $2000 jsr(p) assert(a == 3)", 'symbols("game.mlb") load("game.nes")')

    def test_a_label_file_without_banks_gets_a_warning(self):
        self.write("game.nes", image(2, 64))
        self.write("game.lbl", "al 008001 .low\nal 00C001 .top\n")
        output = self.check("$8000 = 1 jsr([low]) assert(a == 2) jsr([top])", 'symbols("game.lbl") load("game.nes")')
        self.assertIn("do not say which bank `low` is in", output)
        self.assertNotIn("`top`", output)


class Linked(Nes):
    def setUp(self):
        super().setUp()
        self.build(2)

    def build(self, mapper):
        self.assemble(PROGRAM.replace("MAPPER", str(mapper)), LAYOUT)

    def check(self, body, options="", status=0):
        return super().check(body, 'symbols("prog.dbg")', options, status)

    def test_watches_see_mirrors(self):
        self.check("[pointer].w = $3fff a = 7 jsr([put]) assert(written($2007, 7) && write_count($2007) == 1)")
        self.check("[pointer].w = $200a reads($2002, $80) jsr([get]) assert(a == $80 && read_count($2002) == 1)")
        self.check("[pointer].w = $1b00 a = 7 jsr([put], writes = {$300}) assert(written($300, 7) && $300 == 7)")
        self.check("[pointer].w = $1b00 jsr([put], writes = {$301})", status=1)

    def test_a_watch_may_name_a_mirror(self):
        self.check("[pointer].w = $3fff a = 7 jsr([put]) assert(written($3fff, 7))")
        self.check("[pointer].w = $200a reads($200a, $80) jsr([get]) assert(a == $80)")

    def test_a_mock_sees_mirrors(self):
        self.check("bytes($300, $60) mock($300) { a = 5 } jsr($b00) assert(a == 5 && calls($1300) == 1)")

    def test_a_let_keeps_its_bank(self):
        self.check("let far = [two] jsr(far) assert(a == 12)")

    def test_another_system_cannot_call_a_hidden_bank(self):
        super().check("jsr([two])", 'system(generic_6502) symbols("prog.dbg")', "", 2)

    def test_a_contract_may_name_a_mirror(self):
        self.check("[pointer].w = $0b00 jsr([put], writes = {$0b00})")
        self.check("[pointer].w = $3fff jsr([put], writes = {$3ff0..$3fff})")

    def test_uninitialized_sees_mirrors(self):
        checks = ', checks = "uninitialized"'
        self.check("[pointer].w = $0b00 jsr([put]) [pointer].w = $1300 jsr([get])", checks)
        self.check("$1b00 = 1 [pointer].w = $0300 jsr([get])", checks)
        self.check("[pointer].w = $0b00 jsr([get])", checks, status=1)

    def test_nothing_is_connected_below_cartridge_ram(self):
        self.check("[pointer].w = $5000 a = 7 jsr([put]) assert($5000 == 0 && written($5000, 7))")

    def test_rom_write_allows_only_registers(self):
        self.check("jsr([both]) assert([first] == 11 && a == 12)", ', checks = "rom_write"')
        self.build(0)
        self.assertIn("$C000", self.check("jsr([both])", ', checks = "rom_write"', status=1))

    def test_a_failure_has_the_line_of_its_bank(self):
        self.assertIn("`crash: brk` at prog.s:12", self.check("jsr([crash])", status=1))

    def scenario(self, start, a, **setup):
        case = {"setup": setup, "expected": {"register": {"A": {"value": a}}}}
        self.write("t.test.json", json.dumps({"target": {"start": {"label": start}}, "testCases": {"t": case}}))
        return "t.test.json", "--symbols", "prog.dbg"

    def test_a_scenario_switches_banks_only_with_the_option(self):
        self.run_engines(*self.scenario("two", 12), "--mapper")
        self.run_engines(*self.scenario("both", 12), "--mapper")
        self.run_engines(*self.scenario("both", 12), status=1)

    def test_a_scenario_mocks_one_bank(self):
        for label, a in [("one", 12), ("two", 99)]:
            mock = {"entryPoint": {"label": label}, "setValue": [{"register": {"A": {"value": 99}}}]}
            self.run_engines(*self.scenario("both", a, mockedProc=[mock]), "--mapper")

    def test_coverage_is_for_each_bank(self):
        for engine in ENGINES:
            options = "--mapper", "--engine", engine, "-c", engine, "-s", "B0:B1:B2"
            self.run_program("6502_tester", "-t", *self.scenario("both", 12), *options)
            self.assertLessEqual({"DA:7,0", "DA:10,1", "DA:12,0", "DA:14,1"}, set(self.read(engine).split()))

    def test_a_procedure(self):
        self.write("both.test", "start both\nassert first 11\nassert A 12\n")
        self.write("two.test", "start two\nassert A 12\n")
        self.run_engines("both.test", "two.test", "--symbols", "prog.dbg", "--mapper")
        self.run_engines("both.test", "--symbols", "prog.dbg", status=1)
