#!/usr/bin/env python3
"""Writes small passing tests.

They measure what a test runner costs around the 6502: each sets two bytes, calls
an 8x8 multiply of about 130 cycles and checks a register and a byte. The same
tests are written twice, as many.6502 (a sim6502 suite) and as many.test.json (a
6502_test_executor scenario), beside the program, which cc65 builds. Paths inside
are relative to their folder.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

SOURCE = """\
        .zeropage
left:   .res 1
right:  .res 1

        .code
; left * right: the high byte in A, the low byte in left.
multiply:
        lda #0
        ldx #8
        lsr left
@bit:   bcc @shift
        clc
        adc right
@shift: ror a
        ror left
        dex
        bne @bit
        rts
"""

LAYOUT = """\
MEMORY {
    ZP:    file = "", start = $0010, size = $00F0;
    PAGE1: file = "", start = $0100, size = $0100;
    ROM:   file = %O, start = $8000, size = $8000, fill = yes;
}
SEGMENTS {
    ZEROPAGE: load = ZP,    type = zp;
    STACK:    load = PAGE1, type = bss;
    CODE:     load = ROM,   type = ro;
    VECTORS:  load = ROM,   type = ro, start = $FFFA;
}
"""

STACK_AND_VECTORS = """
        .segment "STACK"
        .res 256

        .segment "VECTORS"
        .addr multiply, multiply, multiply
"""

SYMBOLS = ".label left=$0010\n.label right=$0011\n.label multiply=$8000\n"


def cases(count: int) -> Iterator[tuple[str, int, int, int, int]]:
    """Each test's name, its two factors, and the high and low byte of their product."""
    for n in range(count):
        left, right = divmod((n * 40503 + 12345) % 65536, 256)
        yield (f"multiply-{n}", left, right, *divmod(left * right, 256))


def suite(count: int) -> str:
    tests = "".join(
        f'    test("{name}", "{left} times {right}") {{\n'
        f"      [left] = ${left:02x}\n"
        f"      [right] = ${right:02x}\n"
        f"      jsr([multiply], stop_on_rts = true, fail_on_brk = true)\n"
        f'      assert(a == ${high:02x}, "high byte")\n'
        f'      assert(peekbyte([left]) == ${low:02x}, "low byte")\n'
        f"    }}\n"
        for name, left, right, high, low in cases(count)
    )
    return (
        'suites {\n  suite("many") {\n    symbols("multiply.sym")\n'
        '    load("multiply.bin", address = $8000)\n' + tests + "  }\n}\n"
    )


def scenario(count: int) -> str:
    tests = {
        name: {
            "setup": {"memory": [{"label": "left", "value": left}, {"label": "right", "value": right}]},
            "expected": {
                "register": {"A": {"value": {"eq": high}}},
                "memory": [{"label": "left", "value": {"eq": low}}],
            },
        }
        for name, left, right, high, low in cases(count)
    }
    document = {"config": {"debugFile": "multiply.dbg"}, "target": {"start": {"label": "multiply"}}, "testCases": tests}
    return json.dumps(document, indent=2) + "\n"


def write_tests(folder: Path, count: int) -> Path:
    """Writes the program and both forms of its tests. Returns the path of the suite."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "multiply.s": SOURCE + STACK_AND_VECTORS,
        "multiply.cfg": LAYOUT,
        "multiply.sym": SYMBOLS,
        "many.6502": suite(count),
        "many.test.json": scenario(count),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    for command in ("ca65 -g multiply.s", "ld65 -C multiply.cfg --dbgfile multiply.dbg -o multiply.bin multiply.o"):
        subprocess.run(command.split(), cwd=folder, check=True)
    return folder / "many.6502"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("count", metavar="COUNT", type=int, nargs="?", default=1000, help="default 1000")
    options = parser.parse_args()
    write_tests(options.folder, options.count)


if __name__ == "__main__":
    main()
