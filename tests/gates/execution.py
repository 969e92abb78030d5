"""Runs one program on one engine, and judges what it printed."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gate import Exec, Outcome, Program, Unavailable, Verdict

# Ten times the longest program that `exec` runs.
MAX_CYCLES = 1_000_000_000
# For a hang in test65 itself. It leaves room for a sanitizer.
TIMEOUT_SECONDS = 1800

CYCLES = re.compile(r"^(\d+) cycles\n\Z", re.MULTILINE)
COMPILED_CYCLES = re.compile(r"^JIT: .*; (\d+) of \d+ cycles .* ran as compiled code$", re.MULTILINE)
VERIFIED_REGIONS = re.compile(r"^(\d+) regions verified$", re.MULTILINE)


def number_in(text: str, pattern: re.Pattern[str]) -> int | None:
    match = pattern.search(text)
    return int(match[1]) if match else None


@dataclass(frozen=True)
class Execution:
    program: Program
    engine: str
    build: Path
    verify: bool

    def verifies(self) -> bool:
        return self.verify and self.engine == "jit" and isinstance(self.program.runner, Exec)

    def command(self) -> list[str]:
        runner = self.program.runner
        if not isinstance(runner, Exec):
            return [str(self.build / "tests" / "gates" / "gate_harness"), self.engine, runner.cpu, runner.judge]
        options = ["--engine", self.engine, "--cycles", "--max-cycles", str(MAX_CYCLES), "--jit-stats"]
        if self.verifies():
            options.append("--jit-verify")
        return [str(self.build / "bin" / "test65"), "exec", *options, *runner.options]

    def problems(self, done: subprocess.CompletedProcess[str]) -> Iterator[str]:
        program = self.program
        if done.returncode != 0:
            yield f"the exit status is {done.returncode}"
        output = CYCLES.sub("", done.stdout)
        if not (output.endswith(program.output) if program.output_is_tail else output == program.output):
            yield f"the output should {'end with' if program.output_is_tail else 'be'} {program.output!r}"
        cycles = number_in(done.stdout, CYCLES)
        if cycles is None:
            yield "no cycle count was printed"
        elif program.cycles not in (None, cycles):
            yield f"it took {cycles:,} cycles, not {program.cycles:,}"
        ran_compiled_code = bool(number_in(done.stderr, COMPILED_CYCLES))
        if ran_compiled_code != (self.engine == "jit"):
            yield "compiled code ran" if ran_compiled_code else "no compiled code ran"
        if self.verifies() and not number_in(done.stderr, VERIFIED_REGIONS):
            yield "no region was verified"

    def run(self, files: list[Path]) -> Outcome:
        if self.engine == "jit" and os.environ.get("TEST65_JIT_HOST") == "none":
            raise Unavailable("this build has no JIT")
        command = [*self.command(), *map(str, files)]
        if not Path(command[0]).exists():
            raise Unavailable(f"{command[0]} is not built")
        log = f"$ {shlex.join(command)}\n"
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired as expired:
            log += ((expired.stdout or b"") + (expired.stderr or b"")).decode(errors="replace")
            return Outcome(Verdict.FAILED, f"it was stopped after {TIMEOUT_SECONDS} seconds", log)
        problems = "; ".join(self.problems(done))
        verdict = Verdict.FAILED if problems else Verdict.PASSED
        return Outcome(verdict, problems, log + done.stdout + done.stderr, number_in(done.stdout, CYCLES))


def held_to_interpreter(outcome: Outcome, interpreted: Outcome) -> Outcome:
    both_passed = outcome.verdict is interpreted.verdict is Verdict.PASSED
    if not both_passed or outcome.cycles == interpreted.cycles:
        return outcome
    reason = f"it took {outcome.cycles:,} cycles, but {interpreted.cycles:,} in the interpreter"
    return replace(outcome, verdict=Verdict.FAILED, reason=reason)
