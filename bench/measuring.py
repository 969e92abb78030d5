"""Measures what coverage and a profile cost."""

from collections.abc import Sequence
from pathlib import Path

from catalog import Workload
from process import Command, best_seconds
from table import print_table
from throughput import write_suite

# The most that each may take, as a multiple of the plain run.
LIMITS = {"coverage": 1.6, "profile": 3.0}


def report_insight(test65: Path, workloads: Sequence[Workload], images: Path, scratch: Path, runs: int) -> None:
    print(f"CPU time as a multiple of the same suite's with nothing measured: best of {runs}.\n", flush=True)
    rows = [["insight", *LIMITS]]
    for workload in workloads:
        if workload.group != "core":
            continue
        plain = [test65, write_suite(workload.name, images / workload.file, scratch, "", "")]
        commands: dict[str, Command] = {report: [*plain, f"--{report}", scratch / report] for report in LIMITS}
        best = best_seconds({"plain": plain, **commands}, runs)
        rows.append([workload.name, *(f"{best[report] / best['plain']:.2f}" for report in LIMITS)])
    print_table([*rows, ["limit", *(f"{limit:.2f}" for limit in LIMITS.values())]])
