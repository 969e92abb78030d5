"""Measures a loop that keeps switching an NES cartridge's banks."""

import re
from pathlib import Path

from catalog import Workload
from process import BenchError, run
from table import print_table

BANK_SIZE = 0x4000
BANKS = 8
CALLS_PER_ROUND = 65536
ROUNDS = 200

# In the fixed bank, at $C000.
LOOP = bytes.fromhex(
    "a5 00  29 07  aa  9d 00 c1"  # LDA $00 / AND #7 / TAX / STA $C100,X: switch to the next bank
    "20 00 80"  # JSR $8000
    "e6 00  d0 f1  e6 01  d0 ed"  # INC $00 / BNE / INC $01 / BNE
    "c6 02  d0 e9  60"  # DEC $02 / BNE / RTS
)

SUITE = """\
suites {{
  suite("banks") {{
    load("banks.nes")
    test("switching", timeout = 0) {{
      $02 = {rounds}
      $10 = 1
      jsr($c000)
      assert($10 == {total})
    }}
  }}
}}
"""


def routine(bank: int) -> bytes:
    """Adds five bytes of its own bank to $10, in about 70 cycles."""
    code = bytes.fromhex("a0 05  a5 10  18  79 ff 80  88  d0 f9  85 10  60")
    return code.ljust(0x100, b"\0") + bytes([bank + 1] * 5)


def report_banks(test65: Path, yardstick: Workload, images: Path, scratch: Path, runs: int) -> None:
    header = b"NES\x1a" + bytes([BANKS + 1, 0, 0x20]).ljust(12, b"\0")
    rom = b"".join(bank.ljust(BANK_SIZE, b"\0") for bank in [*map(routine, range(BANKS)), LOOP])
    (scratch / "banks.nes").write_bytes(header + rom)
    total = ROUNDS * CALLS_PER_ROUND // BANKS * sum(5 * (bank + 1) for bank in range(BANKS))
    suite = scratch / "banks.6502"
    suite.write_text(SUITE.format(rounds=ROUNDS, total=(total + 1) % 256))
    sim65_speed = yardstick.cycles / run(["sim65", images / yardstick.file]).cpu_seconds

    print(f"A UxROM loop that calls into each of {BANKS} banks in turn, by CPU time: best of {runs}.\n")
    rows = [["banks", "cycles per switch", "times sim65"]]
    for engine in ("auto", "jit", "interp"):
        best = min((run([test65, suite, "--engine", engine]) for _ in range(runs)), key=lambda done: done.cpu_seconds)
        count = re.search(r"([\d,]+) cycles", best.stdout)
        if count is None:
            raise BenchError("the report of banks.6502 gives no cycles")
        cycles = int(count[1].replace(",", ""))
        speed = cycles / best.cpu_seconds / sim65_speed
        rows.append([engine, f"{cycles / ROUNDS / CALLS_PER_ROUND:.0f}", f"{speed:.1f}"])
    print_table(rows)
