"""What a program is to the gates, and what can come of running one."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

ENGINES = ("interp", "jit")


@dataclass(frozen=True)
class Fixture:
    """A program of our own. Its commands run in a folder that holds only copies of its sources."""

    name: str
    sources: tuple[Path, ...]
    commands: tuple[str, ...]
    product: str


@dataclass(frozen=True)
class OutsideFile:
    """A file or folder of someone else's, which the user supplies."""

    name: str
    sha256: str
    origin: str


@dataclass(frozen=True)
class Exec:
    """Judged by `test65 exec`."""

    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Harness:
    """Judged by gate_harness."""

    cpu: str
    judge: str


@dataclass(frozen=True)
class Program:
    """It makes one gate for each engine."""

    name: str
    inputs: tuple[Fixture | OutsideFile, ...]
    runner: Exec | Harness
    # None: the engines only have to agree.
    cycles: int | None = None
    output: str = ""
    # Whether anything may come before `output`.
    output_is_tail: bool = False


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reason: str = ""
    log: str = ""
    cycles: int | None = None


class Unavailable(Exception):
    """Something that a gate needs is not there."""


class Broken(Exception):
    """Something that a gate needs is there, but wrong."""
