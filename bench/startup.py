"""Measures what test65 costs around the 6502, beside an empty process."""

from pathlib import Path

from engines import ENGINE_OPTIONS, auto_share
from many_tests import write_tests
from process import Command, best_seconds, peak_memory_bytes
from table import print_table

EMPTY = "/bin/true"
HEADINGS = ["CPU ms", "times empty", "peak MB"]
# A process that lasts a millisecond needs many tries to meet a quiet machine.
TRIES_PER_RUN = 40


def cost_cells(command: Command, seconds: float, empty_seconds: float) -> list[str]:
    return [f"{seconds * 1000:.2f}", f"{seconds / empty_seconds:.1f}", f"{peak_memory_bytes(command) / 1e6:.1f}"]


def report_startup(test65: Path, scratch: Path, runs: int) -> None:
    one, thousand = write_tests(scratch / "one", 1), write_tests(scratch / "thousand", 1000)
    files = {
        "1 test": one,
        "1,000 tests": thousand,
        "1 scenario": one.with_suffix(".test.json"),
        "1,000 scenarios": thousand.with_suffix(".test.json"),
    }
    commands: dict[str, Command] = {EMPTY: [EMPTY]}
    for label, file in files.items():
        commands |= {f"{label} {engine}": [test65, file, *options] for engine, options in ENGINE_OPTIONS.items()}
    tries = runs * TRIES_PER_RUN
    best = best_seconds(commands, tries)

    print(f"Whole process, by CPU time: best of {tries}. The first three columns are the default engine's.\n")
    rows = [
        ["start-up", *HEADINGS, "interp ms", "jit ms", "auto/best"],
        [EMPTY, *cost_cells([EMPTY], best[EMPTY], best[EMPTY]), "", "", ""],
    ]
    for label, file in files.items():
        seconds = {engine: best[f"{label} {engine}"] for engine in ENGINE_OPTIONS}
        forced = (f"{seconds[engine] * 1000:.2f}" for engine in ("interp", "jit"))
        cost = cost_cells([test65, file], seconds["auto"], best[EMPTY])
        rows.append([label, *cost, *forced, f"{auto_share(seconds):.0%}"])
    print_table(rows)


def compare_with_empty(title: str, commands: dict[str, Command], tries: int) -> None:
    commands = {EMPTY: [EMPTY], **commands}
    best = best_seconds(commands, tries)
    print(f"Whole process, by CPU time: best of {tries}.\n")
    rows = ([label, *cost_cells(command, best[label], best[EMPTY])] for label, command in commands.items())
    print_table([[title, *HEADINGS], *rows])
