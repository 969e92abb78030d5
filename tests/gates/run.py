#!/usr/bin/env python3
"""Runs whole 6502 programs on both engines. Exits 1 if a gate failed, or none could run."""

import argparse
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from execution import Execution, held_to_interpreter
from fixture_builder import build_fixture
from gate import ENGINES, Broken, Fixture, Outcome, Program, Unavailable, Verdict
from outside_folder import find_outside
from outside_programs import OUTSIDE_PROGRAMS
from own_programs import own_programs
from summary import Summary


def parse_arguments(programs: list[Program]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", metavar="BUILD_DIR", type=Path, help="a build with the tests")
    parser.add_argument("--outside", metavar="FOLDER", type=Path, help="holds the files of outside_programs.py")
    parser.add_argument("--only", metavar="TEXT", default="", help="run the programs with this in their names")
    parser.add_argument("-j", dest="jobs", metavar="N", type=int, default=os.cpu_count() or 1, help="run N at once")
    parser.add_argument("--verify", action="store_true", help="pass --jit-verify to the JIT gates that use `exec`")
    arguments = parser.parse_args()
    for folder in (arguments.build, arguments.outside):
        if folder is not None and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.jobs < 1:
        parser.error("-j must be at least 1")
    if not any(arguments.only in program.name for program in programs):
        names = ", ".join(program.name for program in programs)
        parser.error(f"no program has `{arguments.only}` in its name; there are {names}")
    return arguments


def prepare(program: Program, build: Path, outside: Path | None) -> list[Path]:
    return [
        build_fixture(item, build / "gates") if isinstance(item, Fixture) else find_outside(item, outside)
        for item in program.inputs
    ]


def run_gate(execution: Execution, files: Future[list[Path]]) -> Outcome:
    try:
        return execution.run(files.result())
    except Unavailable as missing:
        return Outcome(Verdict.NOT_RUN, str(missing))
    except (Broken, OSError) as error:
        return Outcome(Verdict.FAILED, str(error))


def main() -> int:
    known = [*OUTSIDE_PROGRAMS, *own_programs()]
    arguments = parse_arguments(known)
    programs = [program for program in known if arguments.only in program.name]
    build = arguments.build.resolve()
    summary = Summary()
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        # These are queued first, so no gate can hold a worker that its files are waiting for.
        prepared = [pool.submit(prepare, program, build, arguments.outside) for program in programs]
        gates = [
            {
                engine: pool.submit(run_gate, Execution(program, engine, build, arguments.verify), files)
                for engine in ENGINES
            }
            for program, files in zip(programs, prepared, strict=True)
        ]
        for program, by_engine in zip(programs, gates, strict=True):
            interpreted = by_engine["interp"].result()
            for engine, gate in by_engine.items():
                summary.add(f"{program.name} ({engine})", held_to_interpreter(gate.result(), interpreted))
    finally:
        pool.shutdown(cancel_futures=True)
    return summary.finish()


if __name__ == "__main__":
    sys.exit(main())
