"""Measures what test65 costs around the 6502, beside an empty process."""

import math
from pathlib import Path

from many_tests import write_tests
from process import Command, peak_memory_bytes, run
from table import print_table

EMPTY = "/bin/true"
# A process that lasts a millisecond needs many tries to meet a quiet machine.
TRIES_PER_RUN = 40


def report_startup(test65: Path, scratch: Path, runs: int) -> None:
    one, thousand = write_tests(scratch / "one", 1), write_tests(scratch / "thousand", 1000)
    commands: dict[str, Command] = {
        "1 test": [test65, one],
        "1,000 tests": [test65, thousand],
        "1 scenario": [test65, one.with_suffix(".test.json")],
        "1,000 scenarios": [test65, thousand.with_suffix(".test.json")],
    }
    compare_with_empty("start-up", commands, runs * TRIES_PER_RUN)


def compare_with_empty(title: str, commands: dict[str, Command], tries: int) -> None:
    commands = {EMPTY: [EMPTY], **commands}
    best = dict.fromkeys(commands, math.inf)
    for _ in range(tries):
        for label, command in commands.items():
            best[label] = min(best[label], run(command).cpu_seconds)

    print(f"Whole process, by CPU time: best of {tries}.\n")
    rows = [[title, "CPU ms", "times empty", "peak MB"]]
    for label, command in commands.items():
        megabytes = peak_memory_bytes(command) / 1e6
        rows.append([label, f"{best[label] * 1000:.2f}", f"{best[label] / best[EMPTY]:.1f}", f"{megabytes:.1f}"])
    print_table(rows)
