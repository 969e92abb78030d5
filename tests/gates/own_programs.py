"""The programs that are built from this repository."""

import json
from pathlib import Path

from gate import Exec, Fixture, Program

FIXTURES = Path(__file__).resolve().parent / "fixtures"
WORKLOADS = Path(__file__).resolve().parents[2] / "bench" / "workloads"
WORKLOAD_ROUNDS = 20


def workload(name: str) -> Program:
    sources = (*WORKLOADS.glob(f"{name}.[cs]"), *(WORKLOADS / file for file in ("frame.s", "bench.cfg", "Makefile")))
    image = f"out/{name}.sim"
    fixture = Fixture(name, sources, (f"make OUT=out REPEAT={WORKLOAD_ROUNDS} {image}",), image)
    return Program(f"own/{name}", (fixture,), Exec())


def c_library(target: str) -> Program:
    name = f"c-library-{target}"
    commands = (
        f"cc65 -t {target} -Oirs c_library.c",
        f"ca65 -t {target} c_library.s",
        f"ld65 -t {target} -o c_library.sim c_library.o {target}.lib",
    )
    fixture = Fixture(name, (FIXTURES / "c_library.c",), commands, "c_library.sim")
    return Program(f"own/{name}", (fixture,), Exec(), output=(FIXTURES / "c_library.expected").read_text())


def cmos_additions() -> Program:
    commands = ("ca65 cmos_additions.s", "ld65 -t none -S 0x1000 -o cmos_additions.bin cmos_additions.o")
    fixture = Fixture("cmos-additions", (FIXTURES / "cmos_additions.s",), commands, "cmos_additions.bin")
    runner = Exec(("--cpu", "wdc65c02", "--load-address", "0x1000", "--success", "0x1003"))
    return Program("own/cmos-additions", (fixture,), runner)


def own_programs() -> list[Program]:
    workloads = [workload(entry["name"]) for entry in json.loads((WORKLOADS / "workloads.json").read_text())]
    return [*workloads, c_library("sim6502"), c_library("sim65c02"), cmos_additions()]
