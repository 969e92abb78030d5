"""Times workloads as suites, on the boards and with the features that real tests use."""

from dataclasses import dataclass
from pathlib import Path

from engines import ENGINE_OPTIONS
from process import Command, best_seconds
from table import print_table

CHECKS = "uninitialized, rom_write, illegal_opcode, stack_wrap, mmio"

SUITE = """\
suites {{
  suite("{setting.build}") {{
    system({setting.system})
    symbols("{symbols}")
    test("every-round", timeout = 0{checks}) {{
      {setting.statements}
      jsr([run])
      assert(a == 0, "every checksum is right")
    }}
  }}
}}
"""


@dataclass(frozen=True)
class Setting:
    label: str
    # What the suite loads, as workloads/Makefile names it.
    build: str
    system: str = "c64"
    statements: str = ""
    checked: bool = False
    # What sim65 and `exec` run, if they cannot run the same build.
    plain_build: str = ""


SETTINGS = [
    Setting("NES cartridge", "game-nrom", system="nes", plain_build="game"),
    Setting("C64 banking", "muldiv-banked"),
    Setting("mock", "muldiv-printing", statements="mock([print])"),
    Setting("mock with a block", "muldiv-printing", statements="mock([print]) { $0400 = a  assert(!d) }"),
    *(Setting("memory checks", build, checked=True) for build in ("sieve", "recurse", "game")),
]


def time_setting(test65: Path, setting: Setting, images: Path, scratch: Path, runs: int) -> dict[str, float]:
    suite = scratch / "setting.6502"
    checks = f', checks = "{CHECKS}"' if setting.checked else ""
    suite.write_text(SUITE.format(setting=setting, symbols=images / f"{setting.build}.dbg", checks=checks))
    plain = images / f"{setting.plain_build or setting.build}.sim"
    commands: dict[str, Command] = {engine: [test65, suite, *options] for engine, options in ENGINE_OPTIONS.items()}
    commands["exec"] = [test65, "exec", plain]
    return best_seconds(commands, runs) | best_seconds({"sim65": ["sim65", plain]}, 1)


def report_suites(test65: Path, images: Path, scratch: Path, runs: int) -> None:
    print(f"A suite's speed as a multiple of sim65's on the same work, by CPU time: best of {runs} (sim65: of 1).")
    print("Banking writes $01 twice, and a mock is hit once, in about 260 cycles. All checks are on.\n", flush=True)
    rows = [["suites", *ENGINE_OPTIONS, "auto/exec"]]
    for setting in SETTINGS:
        best = time_setting(test65, setting, images, scratch, runs)
        speeds = (f"{best['sim65'] / best[engine]:.1f}" for engine in ENGINE_OPTIONS)
        workload = setting.build.partition("-")[0]
        rows.append([f"{setting.label} ({workload})", *speeds, f"{best['exec'] / best['auto']:.0%}"])
    print_table(rows)
