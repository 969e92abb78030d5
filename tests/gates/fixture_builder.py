"""Builds a fixture, unless its sources, its commands and the toolchain are what they were last time."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from gate import Broken, Fixture, Unavailable
from hashing import hash_path, hash_text

TOOLS = ("cc65", "ca65", "ld65")
SUPPORT_FILES = ("lib/sim6502.lib", "lib/sim65c02.lib", "cfg", "include", "asminc")


def find_tool(name: str) -> Path:
    if (path := shutil.which(name)) is None:
        raise Unavailable(f"{name} was not found")
    return Path(path)


def cc65_home() -> Path:
    if home := os.environ.get("CC65_HOME"):
        return Path(home)
    done = subprocess.run([find_tool("cl65"), "--print-target-path"], capture_output=True, text=True, check=False)
    return Path(done.stdout.strip()).parent


@cache
def toolchain_hash() -> str:
    tools = [find_tool(name) for name in TOOLS]
    home = cc65_home()
    support = [home / name for name in SUPPORT_FILES]
    for path in support:
        if not path.exists():
            raise Unavailable(f"cc65's {path} was not found; set CC65_HOME")
    return hash_text(" ".join(hash_path(path) for path in [*tools, *support]))


def fingerprint(fixture: Fixture) -> str:
    sources = (f"{hash_path(source)} {source.name}" for source in sorted(fixture.sources))
    return hash_text("\n".join([toolchain_hash(), *sources, *fixture.commands]))


def build_afresh(fixture: Fixture, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for source in fixture.sources:
        shutil.copy(source, folder)
    # The variables and options of a make that started us must not reach the fixture.
    environment = {**os.environ, "MAKEFLAGS": ""}
    for command in fixture.commands:
        tool, *arguments = command.split()
        done = subprocess.run(
            [find_tool(tool), *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise Broken(f"`{command}` failed in {folder}\n{done.stdout}{done.stderr}")


def build_fixture(fixture: Fixture, parent: Path) -> Path:
    folder = parent / fixture.name
    product = folder / fixture.product
    stamp = folder / "fingerprint"
    current = fingerprint(fixture)
    if not (product.exists() and stamp.exists() and stamp.read_text() == current):
        build_afresh(fixture, folder)
        stamp.write_text(current)
    return product
