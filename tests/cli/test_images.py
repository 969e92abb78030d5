"""Each format of image, holding the same small program."""

from struct import pack

from harness import Case, suite

CODE = bytes([0xA9, 42, 0x60])
RUNS = 'test("t") { jsr($1000) assert(a == 42) assert(memchk($1003, 8, 0)) assert(memchk($0ff8, 8, 0)) }'

TEXT = {
    "intel-hex": ":03100000A92A60BA\n:00000001FF\n",
    "s-records": "S1061000A92A60B6\nS9031000EC\n",
    "mos-hex": ";031000A92A600146\n;0000010001\n",
    "wozmon": "1000: A9 2A\n: 60\n1000R\n",
}
MARKED = {
    "xex": pack("<3H", 0xFFFF, 0x1000, 0x1002) + CODE,
    "sim65": b"sim65\2\0\0" + pack("<2H", 0x1000, 0x1000) + CODE,
    "applesingle": pack(">I20xH6I2HI", 0x51600, 2, 1, 58, 3, 11, 50, 8, 0, 6, 0x1000) + CODE,
    "o65": b"\1\0o65\0" + pack("<3H14xx", 0, 0x1000, 3) + CODE + bytes(6),
    "elf": b"\x7fELF\1\1"
    + pack("<10x2H5I6H", 2, 0x1966, 1, 0x1000, 52, 0, 0, 52, 32, 1, 40, 0, 0)
    + pack("<8I", 1, 84, 0x1000, 0x1000, 3, 3, 5, 1)
    + CODE,
    **{name: text.encode() for name, text in TEXT.items()},
}
UNMARKED = {
    "prg": pack("<H", 0x1000) + CODE,
    "dos33": pack("<2H", 0x1000, 3) + CODE,
    "dasm-blocks": pack("<2H", 0x1000, 3) + CODE,
    "nonlinear": pack("<2H", 3, 0x1000) + CODE + bytes(2),
}
DISK = pack("8x8s240x", b"CODE   $") + pack("5xB2x3HxB240x", 8, 0x1000, 0x1000, 3, 2) + CODE
ALL = {**MARKED, **UNMARKED, "bbc-dfs": DISK}


class Images(Case):
    def load(self, contents, options="", name="image", status=0):
        self.write(name, contents)
        self.write("s.6502", suite(RUNS, head=f'load("{name}"{options})'))
        return self.run_test65("s.6502", status=status)

    def test_a_marked_format_is_recognised(self):
        for contents in MARKED.values():
            self.load(contents)
        self.load(DISK, name="disk.ssd")

    def test_any_format_can_be_named(self):
        for name, contents in ALL.items():
            self.load(contents, f', format = "{name}"')
        self.assertIn("intel-hex", self.load(CODE, ', format = "hex"', status=2))

    def test_text_takes_any_line_ending_a_bom_and_comments(self):
        for text in TEXT.values():
            for ending in ("\r\n", "\r"):
                self.load(("\ufeff; é\n" + text).replace("\n", ending))

    def test_a_broken_file_offers_prg(self):
        output = self.load(TEXT["intel-hex"].replace("BA", "BB"), status=2)
        self.assertIn("image:1: the checksum", output)
        self.assertIn('format = "prg"', output)

    def test_a_prg_whose_address_looks_like_text_stays_one(self):
        for address in (b":0", b"S1", b";0", b"0:"):
            self.write("p", address + CODE)
            self.run_test65("exec", "--success", str(int.from_bytes(address, "little") + 2), "p")

    def test_what_follows_the_program_is_left_out(self):
        self.load(ALL["dos33"].ljust(512, b"\0"), ', format = "dos33"')
        self.load(TEXT["wozmon"] + "RUN\n")

    def test_a_file_that_is_not_what_its_name_says_gets_a_warning(self):
        self.assertIn("is loaded as a PRG", self.load(b"\x00\x10" + CODE, name="game.hex"))

    def test_no_truncation_crashes(self):
        for name, contents in ALL.items():
            for size in range(len(contents)):
                self.write(f"cut/{name}-{size}", contents[:size])
                self.write(f"cut/{name}-{size}.6502", suite(RUNS, head=f'load("{name}-{size}", format = "{name}")'))
            # Reading stops after 100 errors.
            for start in range(0, len(contents), 50):
                sizes = range(start, min(start + 50, len(contents)))
                self.run_test65(*(f"cut/{name}-{size}.6502" for size in sizes), status=2)
