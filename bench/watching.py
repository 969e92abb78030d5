"""Measures what mocks, ports, contracts and a search for races cost."""

import math
from collections.abc import Sequence
from pathlib import Path

from catalog import Workload
from process import run
from table import print_table
from throughput import write_suite

# Statements before the call, and its options. No workload touches what they watch.
WATCHES = {
    "plain": ("", ""),
    "mock": ("mock($ffd2)", ""),
    "port": ("reads($d012, 1, 2)", ""),
    "contract": ("", ", preserves = {d}, writes = {$0000..$7fff}"),
}

RACE_SUITE = """\
suites {
  suite("race") {
    test("copy") {
      ; LDY #8, then 8 times: LDX #250, and 250 times LDA $2000,X / EOR $10 / STA $3000,X / DEX / BNE
      bytes($1000, $a0, 8, $a2, 250, $bd, $00, $20, $45, $10, $9d, $00, $30, $ca, $d0, $f5, $88, $d0, $f0, $60)
      ; The handler: INC $20 / RTI
      bytes($1100, $e6, $20, $40)
      $fffa.w = $1100
      $10 = $5a
      jsr($1000, interrupt_anywhere = nmi)
      assert(memchk($3001, 250, $5a))
    }
  }
}
"""


def report_watches(test65: Path, workloads: Sequence[Workload], images: Path, scratch: Path, runs: int) -> None:
    print(f"Speed as a share of the same suite's with nothing watched, by CPU time: best of {runs}.\n", flush=True)
    watched = list(WATCHES)[1:]
    rows = [["watching", *watched]]
    for workload in workloads:
        best = dict.fromkeys(WATCHES, math.inf)
        for _ in range(runs):
            for label, (statements, options) in WATCHES.items():
                suite = write_suite(workload.name, images / workload.file, scratch, statements, options)
                best[label] = min(best[label], run([test65, suite]).cpu_seconds)
        rows.append([workload.name, *(f"{best['plain'] / best[label]:.0%}" for label in watched)])
    print_table(rows)


def report_race(test65: Path, yardstick: Workload, images: Path, scratch: Path, runs: int) -> None:
    suite = scratch / "race.6502"
    suite.write_text(RACE_SUITE)
    million_cycles = run(["sim65", images / yardstick.file]).cpu_seconds / yardstick.cycles * 1e6
    print(f"`interrupt_anywhere` over 10,026 instructions, by CPU time of all threads: best of {runs}.\n")
    rows = [["race", "CPU ms", "times sim65's million cycles"]]
    for engine in ("auto", "jit", "interp"):
        seconds = min(run([test65, suite, "--engine", engine]).cpu_seconds for _ in range(runs))
        rows.append([engine, f"{seconds * 1000:.0f}", f"{seconds / million_cycles:.1f}"])
    print_table(rows)
