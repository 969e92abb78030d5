"""Runs the built programs in a scratch folder, as a user would."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["TEST65_BIN"])
ROOT = Path(__file__).resolve().parents[2]
HAS_JIT = os.environ.get("TEST65_JIT_HOST") != "none"
ENGINES = ["interp", "jit"] if HAS_JIT else ["interp"]

LAYOUT = """
MEMORY { ZP: file = "", start = $10, size = $F0; RAM: file = %O, start = $1000, size = $8000; }
SEGMENTS { ZEROPAGE: load = ZP, type = zp; CODE: load = RAM, type = ro; BSS: load = RAM, type = bss; }
"""


def suite(*tests, head='symbols("prog.dbg") load("prog.bin", address = $1000)', name="s"):
    """The first test is on line 2, and each is on a line of its own."""
    return f'suites {{ suite("{name}") {{ {head}\n' + "".join(f"{test}\n" for test in tests) + "} }\n"


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="test65 é ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def tool(self, *command):
        subprocess.run(command, cwd=self.folder, check=True)

    def assemble(self, source, layout=LAYOUT):
        """Builds prog.bin, for $1000, and prog.dbg."""
        self.write("prog.s", source)
        self.write("prog.cfg", layout)
        self.tool("ca65", "-g", "prog.s")
        self.tool("ld65", "-C", "prog.cfg", "--dbgfile", "prog.dbg", "-o", "prog.bin", "prog.o")

    def run_program(self, *command, status=0, cwd=".", **options):
        """The first word is looked up among the built programs. Returns standard output and error together."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "input": b"", **options}
        environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=self.folder / cwd, env=environment, timeout=120, check=False, **options)
        output = (done.stdout or b"").decode()
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,), output)
        return output

    def run_test65(self, *arguments, **options):
        return self.run_program("test65", *arguments, **options)
