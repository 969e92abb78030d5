#!/usr/bin/env python3
"""Measures test65 beside sim65 and an empty process. A wrong result is exit 1; a slow one is not."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from banks import report_banks
from catalog import load_workloads
from loading import report_loading
from measuring import report_insight
from mutation import report_mutation
from process import BenchError
from startup import report_startup
from suites import report_suites
from sweeps import report_sweeps
from throughput import report_throughput
from watching import report_race, report_watches

STARTUP = "startup"
SUITES = "suites"
SWEEPS = "sweeps"
WATCHING = "watching"
RACE = "race"
INSIGHT = "insight"
BANKS = "banks"
LOADING = "loading"
MUTATION = "mutation"


def main() -> None:
    workloads = load_workloads()
    parts = [workload.name for workload in workloads]
    parts += [SUITES, SWEEPS, WATCHING, RACE, INSIGHT, BANKS, MUTATION, LOADING, STARTUP]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", metavar="BIN_DIR", type=Path, help="the folder that holds test65")
    parser.add_argument("workload_dir", metavar="WORKLOAD_DIR", type=Path, help="the folder of built workloads")
    parser.add_argument(
        "--only", metavar="NAME", action="append", choices=parts, help="measure just this (repeatable): %(choices)s"
    )
    parser.add_argument("--runs", metavar="N", type=int, default=3, help="keep the best of N runs (default 3)")
    options = parser.parse_args()

    selected = options.only or parts
    timed = [workload for workload in workloads if workload.name in selected]
    test65 = (options.bin_dir / "test65").absolute()
    images = options.workload_dir.absolute()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not shutil.which(test65):
        parser.error(f"{test65} is not a program; build it with `make`")
    for tool in ("sim65", "ca65", "ld65"):
        if not shutil.which(tool):
            parser.error(f"{tool} is not on PATH; it comes with the package cc65")
    for workload in workloads:
        if not (images / workload.file).is_file():
            parser.error(f"{images / workload.file} is missing; build it with `make -C bench/workloads OUT={images}`")

    try:
        with tempfile.TemporaryDirectory(prefix="test65-bench-") as scratch:
            if timed:
                report_throughput(test65, timed, images, Path(scratch), options.runs)
            if SUITES in selected:
                report_suites(test65, images, Path(scratch), options.runs)
            if SWEEPS in selected:
                report_sweeps(test65, workloads[0], images, Path(scratch), options.runs)
            if WATCHING in selected:
                report_watches(test65, workloads, images, Path(scratch), options.runs)
            if RACE in selected:
                report_race(test65, workloads[0], images, Path(scratch), options.runs)
            if INSIGHT in selected:
                report_insight(test65, workloads, images, Path(scratch), options.runs)
            if BANKS in selected:
                report_banks(test65, workloads[0], images, Path(scratch), options.runs)
            if MUTATION in selected:
                report_mutation(test65, workloads[0], images, Path(scratch), options.runs)
            if LOADING in selected:
                report_loading(test65, Path(scratch), options.runs)
            if STARTUP in selected:
                report_startup(test65, Path(scratch), options.runs)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
