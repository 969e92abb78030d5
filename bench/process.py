"""Runs a child process and measures what it used."""

import ctypes
import math
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

PR_SET_CHILD_SUBREAPER = 36


class BenchError(Exception):
    """A program failed or gave a wrong result, so its timing means nothing."""


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    stdout: str


def describe(command: Command) -> str:
    return shlex.join(map(str, command))


def require_success(command: Command, wait_status: int, output: str = "") -> None:
    code = os.waitstatus_to_exitcode(wait_status)
    if code != 0:
        ending = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
        raise BenchError(f"`{describe(command)}` {ending}\n{output}".rstrip())


def run(command: Command) -> Run:
    """Runs `command`, which must succeed. The time is user plus system, start-up included."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        redirect = (os.POSIX_SPAWN_DUP2, output.fileno(), 1)
        pid = os.posix_spawnp(command[0], tuple(command), os.environ, file_actions=[redirect])
        _, status, usage = os.wait4(pid, 0)
        output.seek(0)
        stdout = output.read()
    require_success(command, status, stdout)
    return Run(usage.ru_utime + usage.ru_stime, stdout)


def best_seconds(commands: Mapping[str, Command], tries: int) -> dict[str, float]:
    """Each command's least CPU time. They take turns, so that a busy spell does not fall on one alone."""
    best = dict.fromkeys(commands, math.inf)
    for _ in range(tries):
        for label, command in commands.items():
            best[label] = min(best[label], run(command).cpu_seconds)
    return best


def peak_memory_bytes(command: Command) -> int:
    """The peak resident size of `command`, which must succeed. Linux only.

    ru_maxrss survives exec, so a child of ours would report Python's size. A small shell
    forks the command instead and exits, and we adopt the orphan.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))) != 0:
        raise BenchError(f"cannot adopt orphans: {os.strerror(ctypes.get_errno())}")
    # The command waits for our pipe to close, so that the shell cannot reap it first.
    script = 'exec 3<&0; (read -r _ <&3; exec "$@" 3<&-) >/dev/null & echo $!'
    with subprocess.Popen(["sh", "-c", script, "sh", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        assert shell.stdout is not None
        orphan = int(shell.stdout.readline())
        shell.wait()
    _, status, usage = os.wait4(orphan, 0)
    require_success(command, status)
    return usage.ru_maxrss * 1024
