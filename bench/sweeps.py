"""Times `forall` on the default engine, which uses SIMD lanes, and on the scalar JIT."""

import json
import math
import re
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from catalog import Workload
from engines import ENGINE_OPTIONS
from process import BenchError, Command, best_seconds, describe, run
from table import print_table
from throughput import MAX_SIM65_RUNS

ENGINES = ["auto", "jit"]
# A seventh of mul16 lasts about a second, so that start-up does not count.
THREADS_SWEEP = "mul16"
THREADS_STRIDE = 7

# A sweep's JUnit properties.
FIGURES = ["inputs", "cycles_min", "cycles_max", "cycles_total"]
Figures = dict[str, int]


@dataclass(frozen=True)
class Sweep:
    name: str
    group: str
    # The scalar engine gets only every so many values of the first variable.
    stride: int
    # Of all the inputs. The core ones come from floooh/chips, and the held-out ones from `--engine jit`.
    figures: Figures
    # It is too long to repeat.
    once: bool = False


def load_sweeps() -> list[Sweep]:
    listing = Path(__file__).parent / "workloads" / "sweeps" / "sweeps.json"
    return [Sweep(**entry) for entry in json.loads(listing.read_text())]


@dataclass(frozen=True)
class Runner:
    test65: Path
    # Holds the built programs and their suites.
    folder: Path
    scratch: Path

    def whole(self, name: str) -> Path:
        return self.folder / f"{name}.6502"

    def part(self, name: str, stride: int) -> Path:
        """A copy of the suite whose first variable has a step."""
        text = re.sub(r"forall\([^,)]+", rf"\g<0> step {stride}", self.whole(name).read_text())
        text = re.sub(r'\b(symbols|load)\("', lambda opening: f"{opening[0]}{self.folder}/", text)
        suite = self.scratch / f"{name}-part.6502"
        suite.write_text(text)
        return suite

    def measure(self, suite: Path, *options: str, expected: Figures | None = None) -> tuple[float, Figures]:
        """The CPU seconds and the figures of one run."""
        report = self.scratch / "sweep.xml"
        command: Command = [self.test65, suite, "--junit", report, *options]
        seconds = run(command).cpu_seconds
        found = {entry.attrib["name"]: entry.attrib["value"] for entry in ElementTree.parse(report).iter("property")}
        figures = {name: int(found[name]) for name in FIGURES}
        if expected is not None and figures != expected:
            raise BenchError(f"`{describe(command)}` reported {figures}, expected {expected}")
        return seconds, figures


def time_sweep(runner: Runner, sweep: Sweep, sim65_hertz: float, runs: int) -> list[float]:
    """For each of ENGINES, millions of inputs a second and then the multiple of sim65's speed."""
    part = runner.part(sweep.name, sweep.stride)
    # The scalar engine's figures must equal those of the lanes.
    _, part_figures = runner.measure(part, "-j1")
    work = {"auto": (runner.whole(sweep.name), sweep.figures), "jit": (part, part_figures)}
    speeds = []
    for engine in ENGINES:
        suite, figures = work[engine]
        seconds = min(
            runner.measure(suite, "-j1", *ENGINE_OPTIONS[engine], expected=figures)[0]
            for _ in range(1 if sweep.once else runs)
        )
        speeds += [figures["inputs"] / seconds / 1e6, figures["cycles_total"] / seconds / sim65_hertz]
    return speeds


def print_group(group: str, speeds: dict[str, list[float]]) -> None:
    columns = list(zip(*speeds.values(), strict=True))
    summaries: dict[str, Callable[[Sequence[float]], float]] = {
        "geometric mean": statistics.geometric_mean,
        "minimum": min,
    }
    lines = speeds | {label: [summarise(column) for column in columns] for label, summarise in summaries.items()}
    heading = [f"{group} sweeps", *(f"{engine} {unit}" for engine in ENGINES for unit in ("M/s", "x sim65"))]
    print_table([heading, *([label, *(f"{speed:.1f}" for speed in line)] for label, line in lines.items())])


def report_threads(runner: Runner, runs: int) -> None:
    suite = runner.part(THREADS_SWEEP, THREADS_STRIDE)
    best = {"-j1": math.inf, "-j2": math.inf}
    figures = None
    for _ in range(runs):
        for jobs in best:
            start = time.perf_counter()
            _, figures = runner.measure(suite, jobs, expected=figures)
            best[jobs] = min(best[jobs], time.perf_counter() - start)
    print(f"Seconds of wall time, best of {runs}. With two idle cores, the ideal ratio is 0.50.\n")
    cells = (f"{value:.2f}" for value in (*best.values(), best["-j2"] / best["-j1"]))
    print_table([["threads", *best, "-j2/-j1"], [f"1/{THREADS_STRIDE} of {THREADS_SWEEP}", *cells]])


def report_sweeps(test65: Path, yardstick: Workload, images: Path, scratch: Path, runs: int) -> None:
    runner = Runner(test65, images / "sweeps", scratch)
    sweeps = load_sweeps()
    for sweep in sweeps:
        if not (suite := runner.whole(sweep.name)).is_file():
            raise BenchError(f"{suite} is missing; build it with `make -C bench/workloads OUT={images}`")
    sim65 = best_seconds({"sim65": ["sim65", images / yardstick.file]}, min(runs, MAX_SIM65_RUNS))
    hertz = yardstick.cycles / sim65["sim65"]

    once = ", ".join(sweep.name for sweep in sweeps if sweep.once)
    print(f"Sweeps on one thread, by CPU time: best of {runs} ({once}: of 1). jit runs a part of the inputs.")
    print(f"M/s is millions of inputs a second. sim65 runs {yardstick.name} at {hertz / 1e6:.0f} MHz.\n", flush=True)
    for group in dict.fromkeys(sweep.group for sweep in sweeps):
        members = (sweep for sweep in sweeps if sweep.group == group)
        print_group(group, {member.name: time_sweep(runner, member, hertz, runs) for member in members})
    report_threads(runner, runs)
