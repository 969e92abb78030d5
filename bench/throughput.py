"""Times the workloads on each of test65's engines and on sim65."""

import json
import math
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from catalog import Workload
from engines import ENGINE_OPTIONS, auto_share
from process import BenchError, Command, describe, peak_memory_bytes, run
from table import print_table

COLUMNS = [*ENGINE_OPTIONS, "suite", "scenario"]
MAX_SIM65_RUNS = 2
SIM65_HEADER_SIZE = 12

SUITE = """\
suites {{
  suite("{name}") {{
    system(c64)
    load("{name}.bin", address = $0200)
    test("{name}", "runs every round", timeout = 0) {{
      {statements}
      jsr($0203{options})
      assert(a == 0, "every checksum is right")
    }}
  }}
}}
"""


@dataclass(frozen=True)
class Timing:
    workload: Workload
    # The best CPU time of sim65 and of each of COLUMNS.
    seconds: dict[str, float]
    peak_bytes: int

    def figures(self) -> list[float]:
        """The speed of each of COLUMNS over sim65's, then the suite's over exec's, then auto's over the best."""
        speeds = [self.seconds["sim65"] / self.seconds[column] for column in COLUMNS]
        return [*speeds, self.seconds["auto"] / self.seconds["suite"], auto_share(self.seconds)]


def write_suite(name: str, image: Path, folder: Path, statements: str = "", options: str = "") -> Path:
    (folder / f"{name}.bin").write_bytes(image.read_bytes()[SIM65_HEADER_SIZE:])
    suite = folder / f"{name}.6502"
    suite.write_text(SUITE.format(name=name, statements=statements, options=options))
    return suite


def write_scenario(name: str, image: Path, folder: Path) -> Path:
    """With the default checks. The workloads' scratch space is in no segment, so it is listed as ignored."""
    ignored = [{"start": {"address": "$2000"}, "size": "$6000"}]
    config = {
        "debugFile": str(image.with_suffix(".dbg")),
        "maxCycleCount": "DISABLE",
        "testMemoryAccess": {"ignoreList": ignored},
    }
    tests = {name: {"expected": {"register": {"A": {"value": 0}}}}}
    scenario = folder / f"{name}.test.json"
    scenario.write_text(json.dumps({"config": config, "target": {"start": {"address": "$0203"}}, "testCases": tests}))
    return scenario


def require_cycles(command: Command, stdout: str, expected: int) -> None:
    count = re.search(r"^(\d+) cycles\s*\Z", stdout, re.MULTILINE)
    if count is None:
        raise BenchError(f"`{describe(command)}` did not end its output with `N cycles`")
    if int(count[1]) != expected:
        raise BenchError(f"`{describe(command)}` counted {int(count[1]):,} cycles, expected {expected:,}")


def time_workload(test65: Path, workload: Workload, image: Path, scratch: Path, runs: int) -> Timing:
    suite = write_suite(workload.name, image, scratch)
    scenario = write_scenario(workload.name, image, scratch)
    best = dict.fromkeys(["sim65", *COLUMNS], math.inf)

    def timed(column: str, command: Command) -> str:
        result = run(command)
        best[column] = min(best[column], result.cpu_seconds)
        return result.stdout

    # The contenders take turns, so that a busy spell does not fall on one alone.
    for attempt in range(runs):
        for engine, options in ENGINE_OPTIONS.items():
            command: Command = [test65, "exec", "-c", *options, image]
            require_cycles(command, timed(engine, command), workload.cycles)
        timed("suite", [test65, suite])
        timed("scenario", [test65, scenario, "--image", image])
        if attempt < MAX_SIM65_RUNS:
            timed("sim65", ["sim65", image])
    return Timing(workload, best, peak_memory_bytes([test65, "exec", image]))


def format_figures(figures: Sequence[float]) -> list[str]:
    speeds, shares = figures[: len(COLUMNS)], figures[len(COLUMNS) :]
    return [*(f"{speed:.1f}" for speed in speeds), *(f"{share:.0%}" for share in shares)]


def print_group(group: str, timings: Sequence[Timing]) -> None:
    rows = [[group, "sim65 MHz", *COLUMNS, "suite/auto", "auto/best", "peak MB"]]
    for timing in timings:
        megahertz = timing.workload.cycles / timing.seconds["sim65"] / 1e6
        megabytes = timing.peak_bytes / 1e6
        rows.append([timing.workload.name, f"{megahertz:.0f}", *format_figures(timing.figures()), f"{megabytes:.1f}"])
    columns = list(zip(*(timing.figures() for timing in timings), strict=True))
    summaries: dict[str, Callable[[Sequence[float]], float]] = {
        "geometric mean": statistics.geometric_mean,
        "minimum": min,
    }
    for label, summarise in summaries.items():
        rows.append([label, "", *format_figures([summarise(column) for column in columns]), ""])
    print_table(rows)


def report_throughput(test65: Path, workloads: Sequence[Workload], images: Path, scratch: Path, runs: int) -> None:
    print(f"Speed as a multiple of sim65's, by CPU time: best of {runs} (sim65: of {min(runs, MAX_SIM65_RUNS)}).")
    print("jit, auto and interp are `test65 exec`; suite is a C64 suite; scenario has the default checks.")
    print("best is the faster of jit and interp; peak MB is auto's.\n", flush=True)
    for group in dict.fromkeys(workload.group for workload in workloads):
        members = (workload for workload in workloads if workload.group == group)
        print_group(group, [time_workload(test65, member, images / member.file, scratch, runs) for member in members])
