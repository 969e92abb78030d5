#!/usr/bin/env python3
"""lint.py [--fix]: checks the C++ with clang-format and clang-tidy, the Python with ruff and mypy, and the
script of the HTML report with ESLint and tsc.

clang-tidy reads build/compile_commands.json, so configure with the tests first; `make lint` does.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TYPED_PYTHON = ["bench", "tools", "tests/gates"]
PAGE = "src/report/html"
NODE_TOOLS = ROOT / "tools" / "node_modules" / ".bin"


def files(*patterns: str) -> list[str]:
    found = (path for folder in ("src", "tests") for pattern in patterns for path in (ROOT / folder).rglob(pattern))
    return sorted(str(path.relative_to(ROOT)) for path in found)


def passes(*command: str) -> bool:
    if shutil.which(command[0]) is None:
        print(f"{command[0]} was not found; see docs/testing.md")
        return False
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def write_database() -> str:
    """A copy of the compile commands, without the options that only GCC knows."""
    folder = ROOT / "build" / "lint"
    folder.mkdir(exist_ok=True)
    commands = (ROOT / "build" / "compile_commands.json").read_text()
    (folder / "compile_commands.json").write_text(re.sub(r" -fno-(gcse|crossjumping)", "", commands))
    return str(folder)


def main() -> int:
    cpp = files("*.cpp", "*.h")
    if sys.argv[1:] == ["--fix"]:
        return 0 if all([passes("clang-format", "-i", *cpp), passes("ruff", "format")]) else 1
    database = write_database()
    commands = [
        ("clang-format", "--dry-run", "--Werror", *cpp),
        ("ruff", "format", "--check"),
        ("ruff", "check"),
        (str(NODE_TOOLS / "eslint"), "--config", "tools/eslint.config.mjs", PAGE),
        (str(NODE_TOOLS / "tsc"), "--checkJs", "--project", PAGE),
        *(("mypy", "--strict", "--cache-dir", os.devnull, folder) for folder in TYPED_PYTHON),
        *(("clang-tidy", "--quiet", "-p", database, source) for source in files("*.cpp")),
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda command: passes(*command), commands))
    print(f"lint: {results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
