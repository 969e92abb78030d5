"""Builds one program afresh with each assembler and compiler that Debian has, and tests it."""

from harness import Case, suite

# `double` doubles A through a macro, and `crash` reaches a BRK after a macro and an include.
PROGRAM = """\
{head}
LIMIT = 100
{macro}
{origin}
double{colon}
        {twice}
        rts
        {include} "more.inc"
crash{colon}
        {twice}
        {twice}
        brk ; größe
"""
INCLUDED = "other{colon}\n        nop\n        brk\n"
BODY = (
    "        sta $10\n        clc\n        adc $10\n        nop\n        nop\n        nop\n        nop\n        nop\n"
)

PASSING = 'test("double", "") { a = 50  jsr([double], stop_on_rts = true)  assert(a == [LIMIT], "twice 50") }'


def call_of(routine):
    return f'test("{routine}", "") {{ jsr([{routine}], stop_on_rts = true, fail_on_brk = true) }}'


class Toolchains(Case):
    def write_program(self, macro, origin="* = $1000", twice="twice", include=".include", head="", colon=""):
        source = PROGRAM.format(head=head, macro=macro, origin=origin, twice=twice, include=include, colon=colon)
        self.write("prog.s", source)
        self.write("more.inc", INCLUDED.format(colon=colon))
        self.crash_line = source.count("\n")

    def run_suite(self, test, files, status=0, load='load("prog.prg")'):
        head = "".join(f'symbols("{name}") ' for name in files) + load
        self.write("s.6502", suite(test, head=head))
        return self.run_test65("s.6502", status=status)

    def check_lines(self, files, **options):
        output = self.run_suite(call_of("crash"), files, status=1, **options)
        self.assertIn(f"`brk` at prog.s:{self.crash_line},", output)
        self.assertIn("more.inc:3", self.run_suite(call_of("other"), files, status=1, **options))

    def check_listing(self, symbols, listing):
        self.check_lines([symbols, listing])
        self.write(listing, "\ufeff" + self.read(listing).replace("\n", "\r\n"))
        self.check_lines([symbols, listing])

    def test_ca65(self):
        self.write_program(f".macro twice\n{BODY}.endmacro", origin="", colon=":")
        self.assemble(self.read("prog.s"))
        load = 'load("prog.bin", address = $1000)'
        self.run_suite(PASSING, ["prog.dbg"], load=load)
        self.check_lines(["prog.dbg"], load=load)

    def test_cl65(self):
        self.write(
            "prog.c",
            "unsigned char count;\nvoid bump(void) { ++count; }\n"
            'void crash(void) {\n  __asm__("brk");\n}\nint main(void) { return 0; }\n',
        )
        self.tool(
            "cl65", "-t", "c64", "-g", "-O", "-Ln", "prog.lbl", "-Wl", "--dbgfile,prog.dbg", "-o", "prog.prg", "prog.c"
        )
        bump = 'test("t", "") { [count] = 4  jsr([bump], stop_on_rts = true)  assert(peekbyte([count]) == 5, "") }'
        for symbols in ["prog.dbg", "prog.lbl"]:
            self.run_suite(bump, [symbols])
        self.assertIn("prog.c:4", self.run_suite(call_of("crash"), ["prog.dbg"], status=1))

    def test_acme(self):
        self.write_program(f"!macro twice {{\n{BODY}}}", twice="+twice", include="!source")
        self.tool(
            "acme",
            "-f",
            "cbm",
            "-o",
            "prog.prg",
            "-l",
            "prog.sym",
            "--vicelabels",
            "prog.lbl",
            "-r",
            "prog.lst",
            "prog.s",
        )
        for symbols in ["prog.sym", "prog.lbl"]:
            self.run_suite(PASSING, [symbols])
        self.check_listing("prog.sym", "prog.lst")

    def test_64tass(self):
        self.write_program(f"twice .macro\n{BODY}        .endm", twice="#twice")
        for options in [[], ["--dump-labels"], ["--vice-labels-numeric"]]:
            self.tool("64tass", "-q", "-o", "prog.prg", *options, "-l", "prog.sym", "-L", "prog.lst", "prog.s")
            self.run_suite(PASSING.replace("[double]", "[DOUBLE]"), ["prog.sym"])
        self.assertIn("prog.lst:", self.run_suite(call_of("crash"), ["prog.sym", "prog.lst"], status=1))
        self.tool(
            "64tass", "-q", "-o", "prog.prg", "--line-numbers", "-L", "prog.lst", self.write("empty.s", ""), "prog.s"
        )
        self.check_listing("prog.sym", "prog.lst")

    def test_dasm(self):
        self.write_program(f" mac twice\n{BODY} endm", head=" processor 6502", origin=" org $1000", include="include")
        self.tool("dasm", "prog.s", "-f1", "-oprog.prg", "-sprog.sym", "-lprog.lst")
        self.run_suite(PASSING, ["prog.sym"])
        self.check_listing("prog.sym", "prog.lst")

    def test_dasm_code_that_runs_elsewhere(self):
        origin = " org $11000\n rorg $f000\n if 0\n rorg $d000\n endif"
        self.write_program(f" mac twice\n{BODY} endm", head=" processor 6502", origin=origin, include="include")
        self.tool("dasm", "prog.s", "-f3", "-oprog.bin", "-sprog.sym", "-lprog.lst")
        self.check_lines(["prog.sym", "prog.lst"], load='load("prog.bin", address = $f000)')

    def test_xa(self):
        self.write("prog.s", ".word $1000\n* = $1000\nLIMIT = 100\ndouble .(\nshift asl\n rts\n.)\n")
        self.tool("xa", "-o", "prog.prg", "-r", "-l", "prog.sym", "prog.s")
        self.run_suite(PASSING, ["prog.sym"])
