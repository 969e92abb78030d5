"""Times `test65 mutate` on the programs in examples/."""

import re
import shutil
from pathlib import Path

from catalog import Workload
from process import BenchError, run
from table import print_table

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
# It is there to fail.
RED_SUITE = "racy.6502"


def report_mutation(test65: Path, yardstick: Workload, images: Path, scratch: Path, runs: int) -> None:
    examples = scratch / "examples"
    shutil.copytree(EXAMPLES, examples, ignore=shutil.ignore_patterns("build", RED_SUITE))
    sim65_seconds = run(["sim65", images / yardstick.file]).cpu_seconds

    print(f"Mutation testing on one thread, by CPU time: best of {runs}. Mutants that no test reaches do not count.")
    print(f"sim65 needs {sim65_seconds:.2f} s for {yardstick.name}.\n", flush=True)
    figures: dict[str, tuple[int, float]] = {}
    for makefile in sorted(examples.glob("*/Makefile")):
        folder = makefile.parent
        # This builds it and runs no test, which one Makefile takes for an error.
        run(["make", "-s", "--ignore-errors", "-C", folder, "TEST65=true"])
        best = min(
            (run([test65, "mutate", "-q", "-j1", folder]) for _ in range(runs)), key=lambda done: done.cpu_seconds
        )
        counts = re.search(r"(\d+) of \d+ mutants caught.*, (\d+) survived", best.stdout)
        if counts is None:
            raise BenchError(f"the report on {folder.name} gives no score")
        figures[folder.name] = int(counts[1]) + int(counts[2]), best.cpu_seconds
    figures["all"] = sum(count for count, _ in figures.values()), sum(seconds for _, seconds in figures.values())
    rows = [
        [name, str(count), f"{1000 * seconds:.0f}", f"{count / seconds * sim65_seconds:,.0f}"]
        for name, (count, seconds) in figures.items()
    ]
    print_table([["mutation", "mutants", "ms", "in sim65's time"], *rows])
