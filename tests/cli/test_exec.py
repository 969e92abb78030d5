"""test65 exec."""

import os
import subprocess

from harness import ENGINES, Case

COPY = r"""
#include <stdio.h>
int main(int argc, char** argv) {
    int c;
    FILE* from = argv[1][0] == '-' ? stdin : fopen(argv[1], "r");
    FILE* to = argc > 2 ? fopen(argv[2], "w") : stdout;
    if (!from || !to) return 9;
    while ((c = fgetc(from)) != EOF) fputc(c, to);
    return argv[argc] ? 8 : 40 + argc;
}
"""


class Exec(Case):
    def compile(self, target="sim6502"):
        self.write("copy.c", COPY)
        self.tool("cl65", "-t", target, "-O", "-o", "copy.sim", "copy.c")

    def test_a_c_program_gets_its_arguments_files_and_status(self):
        self.write("in put", "hello\n")
        for target in ("sim6502", "sim65c02"):
            self.compile(target)
            for engine in ENGINES:
                self.assertEqual(
                    self.run_test65("exec", "--engine", engine, "copy.sim", "in put", status=42), "hello\n"
                )
        self.run_test65("exec", "copy.sim", "-c", "--help", input=b"typed", status=43)
        self.assertEqual(self.read("--help"), "typed")

    def test_files_outside_the_allowed_folders_stay_closed(self):
        self.compile()
        secret = self.write("outside/secret", "kept")
        self.write("out/own", "mine")
        os.symlink(secret, self.folder / "out/link")
        os.symlink("../outside/new", self.folder / "out/dangling")
        for arguments in (["../outside/secret"], [str(secret)], ["link"], ["own", "link"], ["own", "dangling"]):
            self.assertNotIn("kept", self.run_test65("exec", "../copy.sim", *arguments, cwd="out", status=9))
        self.assertEqual((self.read("outside/secret"), os.listdir(secret.parent)), ("kept", ["secret"]))
        allowed = self.run_test65("exec", "--allow-dir", "../outside", "../copy.sim", "link", cwd="out", status=42)
        self.assertEqual(allowed, "kept")

    def test_how_a_plain_image_ends(self):
        # LDX #3, DEX, BNE back, then the ending.
        start = bytes([0x00, 0x10, 0xA2, 3, 0xCA, 0xD0, 0xFD])
        self.write("spin.prg", start + bytes([0x4C, 0x05, 0x10]))
        self.write("jam.prg", start + bytes([0x02]))
        for engine in ENGINES:
            command = ("exec", "--engine", engine, "-c")
            self.assertEqual(self.run_test65(*command, "--success", "$1005", "spin.prg"), "16 cycles\n")
            self.assertIn("jumps to itself at $1005", self.run_test65(*command, "spin.prg", status=1))
            self.assertIn("halted at $1005", self.run_test65(*command, "jam.prg", status=127))
            limited = self.run_test65(*command, "-x", "15", "jam.prg", status=126, stderr=subprocess.DEVNULL)
            self.assertEqual(limited, "16 cycles\n")

    def test_a_rom_starts_at_its_reset_vector(self):
        self.write("rom.bin", bytes([0x02, 0x1A, 0xEA, 0xEA, 0xF9, 0xFF, 0, 0]))
        command = ("exec", "-c", "--cpu", "65C02", "--load-address", "0xfff8", "--success", "0xfffb", "rom.bin")
        self.assertEqual(self.run_test65(*command), "4 cycles\n")

    def test_a_broken_header_is_bad_input(self):
        self.write("cut.sim", b"sim65\x02\x00")
        self.assertIn("ends inside its sim65 header", self.run_test65("exec", "cut.sim", status=2))

    def test_an_llvm_mos_program_gets_its_ports(self):
        # Copies input to output, restarts the clock, and exits with what it reads two cycles after that store.
        code = bytes.fromhex("ADF5FF AEF6FF D006 8DF9FF 4C0002 8DF0FF EA ADF0FF 8DF8FF 02")
        self.write("echo", bytes([0, 2, len(code), 0]) + code + bytes.fromhex("FAFF 0600 0000 0002 0000"))
        for engine in ENGINES:
            output = self.run_test65("exec", "--engine", engine, "-c", "echo", input=b"hi\n", status=6)
            self.assertEqual(output, "hi\n76 cycles\n")

    def test_a_cartridge_is_refused(self):
        self.write("game.nes", b"NES\x1a\x01".ljust(16 + 0x4000, b"\0"))
        self.assertIn("in a suite", self.run_test65("exec", "game.nes", status=2))
