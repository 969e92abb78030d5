"""Which tests run, on which machine, and in what order."""

import os
import subprocess

from harness import BIN, ROOT, Case, suite

PROGRAM = """
bump:   inc $80
        rts
wait:   dex
        bne wait
        dey
        bne wait
        rts
forever: nop
        jmp forever
"""


class Running(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def test_threads_change_nothing_in_the_output(self):
        body = 'y = {0} jsr([wait]) jsr([bump]) assert($80 == {1}, "")'
        tests = [f'test("t{n}", "") {{ {body.format(n * 37 % 256, 1 + (n % 50 == 7))} }}' for n in range(400)]
        self.write("t.6502", suite(*tests))
        alone = self.run_test65("t.6502", "-j", "1", "--engine", "interp", status=1)
        self.assertTrue(alone.endswith("392 passed, 8 failed\n"))
        self.assertEqual(self.run_test65("t.6502", "-j", "5", status=1), alone)

    def test_fail_fast_does_not_wait_for_later_tests(self):
        slow_failure = 'test("a", "", timeout = 50000000) { jsr([forever]) }'
        self.write("t.6502", suite(slow_failure, 'test("b", "", timeout = 0) { jsr([forever]) }'))
        output = self.run_test65("t.6502", "--fail-fast", "-j", "2", status=1)
        self.assertTrue(output.endswith("with 1 test not run.\n0 passed, 1 failed\n"), output)

    def test_shared_state_keeps_all_but_the_loads_and_cycles(self):
        self.write("rom", b"\x42")
        self.write(
            "t.6502",
            suite(
                'test("a", "") { x = 9 $d020 = 3 jsr([bump]) [bump] = 0 }',
                'rom("kernal", "rom")',
                'test("b", "") { jsr([bump]) assert($80 + 0 + peekbyte($80) + x + cycles == 128 + 2 + 9 + 11, "") }',
                'test("c", "") { jsr([bump]) assert($d020 == 3, "") assert($e000 == $42, "") assert($80 == 0, "") }',
                head='system(c64) symbols("prog.dbg") load("prog.bin", address = $1000)',
            ),
        )
        output = self.run_test65("t.6502", "--shared-state", status=1)
        self.assertEqual(output.count("expected"), 1)
        self.assertIn("is $03 (3), expected $00 (0)\n   = $0080 was last written by `bump: inc $80`", output)
        self.assertIn("rerun: test65 t.6502 --shared-state\n\n2 passed, 1 failed", output)

    def test_a_stop_address_is_met_inside_compiled_code(self):
        self.write(
            "t.6502", suite('test("t", "") { jsr([wait]) jsr([wait], stop_on_address = [wait] + 3) jsr([wait]) }')
        )
        inner_loop = 256 * 5 - 1
        whole = 256 * (inner_loop + 5) - 1 + 6
        self.assertIn(f"{2 * whole + inner_loop:,} cycles", self.run_test65("t.6502"))

    def test_folders_are_searched_in_order_and_each_file_runs_once(self):
        for name in ("b/2.suite", "b/1.6502", "a.6502", ".hidden/x.6502", "notes.txt"):
            self.write(name, suite(f'test("{name}", "") {{ jsr([bump]) }}'))
        self.assertEqual(self.run_test65("--list"), "a.6502\nb/1.6502\nb/2.suite\n")
        self.assertEqual(self.run_test65("run", "-q", "b", "b/1.6502"), "2 passed, 0 failed\n")

    def test_repeated_filters_select_the_union(self):
        self.write("t.6502", suite(*(f'test("{name}", "") {{ }}' for name in ("ab", "cd", "ef"))))
        self.assertEqual(self.run_test65("--filter", "a*", "--filter=?D", "t.6502", "--list"), "ab\ncd\n")

    def test_files_saved_on_windows_read_the_same(self):
        self.write("prog.dbg", "\ufeff" + self.read("prog.dbg").replace("\n", "\r\n"))
        self.write("t.6502", "\ufeff" + suite('test("t", "") { jsr([bump]) } ; é').replace("\n", "\r\n"))
        self.assertEqual(self.run_test65("-q"), "1 passed, 0 failed\n")

    def test_the_other_drop_in_name_and_its_unused_options(self):
        self.write("t.6502", suite('test("t", "d") { jsr([bump]) }', 'test("u", "") { }'))
        os.symlink(BIN / "test65", self.folder / "Sim6502TestRunner")
        self.assertEqual(
            self.run_program("./Sim6502TestRunner", "-s", "/code/t.6502", "--u64-port", "80", "--test", "t"),
            "Running test suite 's'...\n't - d' : PASSED\n"
            "1 of 2 tests ran successfully (1 skipped) in suite 's'.\n1 of 1 suites passed.\n",
        )

    def test_the_drop_in_refuses_a_second_suite(self):
        self.write("a.6502", suite())
        self.assertIn("would not be run", self.run_program("sim6502", "-s", "a.6502", "a.6502", status=1))

    def test_the_example_passes_and_is_the_one_in_the_readme(self):
        self.tool("cp", "-r", f"{ROOT}/examples/score/.", ".")
        output = self.run_program("make", "-s", "-B", stderr=subprocess.DEVNULL)
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        self.assertIn(output, readme)
        shown = readme.split("```\nsuites")[1].split("```")[0]
        self.assertIn(shown[: shown.index("    }\n")], self.read("score.6502"))
