"""Measures how long a large ld65 debug file takes to load, beside an empty process."""

import math
from pathlib import Path

from process import BenchError, Command, run
from startup import compare_with_empty

DEBUG_FILE_BYTES = 10_000_000
TRIES_PER_RUN = 10
ROUTINES_PER_BANK = 300
ROUTINE = """
.proc routine_{number}
        ldx #{byte}
loop:   lda table,x
        beq @skip
        clc
        adc #{byte}
        sta $0300,x
@skip:  dex
        bne loop
        rts
table:  .byte 1, 2, 3, 4
.endproc
"""


def link(folder: Path, banks: int) -> Path:
    """Assembles and links a cartridge of that many banks, each a module, and returns its debug file."""
    areas = "".join(f"B{bank}: file = %O, start = $8000, size = $4000, fill = yes;\n" for bank in range(banks))
    segments = "".join(f"BANK{bank}: load = B{bank}, type = ro;\n" for bank in range(banks))
    (folder / "large.cfg").write_text(f"MEMORY {{\n{areas}}}\nSEGMENTS {{\n{segments}}}\n")
    objects = []
    for bank in range(banks):
        numbers = range(bank * ROUTINES_PER_BANK, (bank + 1) * ROUTINES_PER_BANK)
        routines = "".join(ROUTINE.format(number=number, byte=number % 256) for number in numbers)
        source = folder / f"bank{bank}.s"
        source.write_text(f'.segment "BANK{bank}"\n{routines}')
        run(["ca65", "-g", source])
        objects.append(source.with_suffix(".o"))
    debug_file = folder / "large.dbg"
    run(["ld65", "-C", folder / "large.cfg", "-o", folder / "large.bin", "--dbgfile", debug_file, *objects])
    return debug_file


def write_debug_file(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    bytes_per_bank = link(folder, 1).stat().st_size
    return link(folder, math.ceil(DEBUG_FILE_BYTES / bytes_per_bank))


def report_loading(test65: Path, scratch: Path, runs: int) -> None:
    debug_file = write_debug_file(scratch / "loading")
    load: Command = [test65, "symbols", debug_file, "routine_0"]
    if run(load).stdout != "routine_0 = $8000\n":
        raise BenchError(f"`{debug_file}` was read wrongly")
    label = f"{debug_file.stat().st_size / 1e6:.1f} MB ld65 debug file"
    compare_with_empty("loading", {label: load}, runs * TRIES_PER_RUN)
