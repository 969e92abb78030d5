"""--trace-file, test65 trace, and the JIT's own reports."""

import json
import re
import resource

from harness import HAS_JIT, Case, suite

PROGRAM = """\
main:   ldx #2
again:  jsr flash
        dex
        bne again
        stx $80
        rts
flash:  inc $d020
inner:  rts
spin:   iny
        bne spin
        inx
        bne spin
        rts
nmi:    rti
"""
HEAD = 'system(c64) symbols("prog.dbg") load("prog.bin", address = $1000)'


class Traces(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)
        self.write("t.6502", suite('test("a", "") { jsr([main]) }', 'test("b\tc", "") { jsr($4000) }', head=HEAD))
        self.output = self.run_test65("t.6502", "--trace-file", "t.trace", status=1)

    def narrowed(self, *options):
        """Each instruction as its mnemonic, and each other line as its first words."""
        lines = self.run_test65("trace", "t.trace", *options).splitlines()[1:]
        return [line.split()[2] if "\t" in line and line[0] != "!" else " ".join(line.split()[:2]) for line in lines]

    def test_tracing_changes_no_verdict_or_cycle(self):
        self.assertEqual(self.output, self.run_test65("t.6502", status=1))

    def test_a_line_has_cycle_registers_routine_symbol_source_and_accesses(self):
        self.assertIn(
            "\n         8 $100B: INC $D020      A=$00 X=$02 Y=$00 SP=$FB nv-bdIzc"
            "\tflash\tflash\tprog.s:7\tread $D020=$00 io, write $D020=$01 io\n",
            self.read("t.trace"),
        )

    def test_each_filter(self):
        self.assertEqual(self.narrowed("--routine", "flash"), ["# test", "INC", "RTS", "INC", "RTS"])
        self.assertEqual(self.narrowed("--routine", "inner"), ["# test", "RTS", "RTS"])
        self.assertEqual(self.narrowed("--address", "$1005-0x1006"), ["# test", "DEX", "BNE", "DEX", "BNE"])
        self.assertEqual(self.narrowed("--writes", "0..255", "--io"), ["# test", "INC", "INC", "STX"])
        self.assertEqual(self.narrowed("--calls"), ["# test", "! call", *["JSR", "RTS"] * 2, "RTS", "# test", "! call"])
        self.assertEqual(self.narrowed("--faults"), ["# test", "BRK", "! fault"])
        self.assertEqual(
            self.narrowed("--io", "--context", "1"), ["# test", "JSR", "INC", "RTS", "--", "JSR", "INC", "RTS"]
        )

    def test_interrupts_mocks_and_forbidden_accesses_are_events(self):
        vector = [{"type": half, "label": "nmi"} for half in ("lobyte", "hibyte")]
        setup = {
            "memory": [{"address": "$FFFA", "value": vector}],
            "interrupt": [{"type": "NMI", "entryPoint": {"label": "main"}}],
            "mockedProc": [{"entryPoint": {"label": "flash"}}],
        }
        self.write(
            "t.test.json", json.dumps({"target": {"start": {"label": "main"}}, "testCases": {"t": {"setup": setup}}})
        )
        self.run_test65("t.test.json", "--symbols", "prog.dbg", "--trace-file", "t.trace", status=1)
        self.assertEqual(self.narrowed("--interrupts"), ["# test", "! NMI", "RTI"])
        self.assertEqual(self.narrowed("--calls").count("! mock"), 2)
        self.assertEqual(self.narrowed("--faults")[-2:], ["STX", "! fault"])

    def test_its_output_is_a_trace_again(self):
        once = self.run_test65("trace", "t.trace", "--io", "--context", "1")
        again = self.run_test65("trace", "-", "--io", input=once.replace("\n", "\r\n").encode())
        self.assertEqual(again, self.run_test65("trace", "t.trace", "--io"))

    def test_what_is_not_a_whole_trace_is_refused(self):
        self.assertIn("prog.s:1: this is not a trace", self.run_test65("trace", "prog.s", status=2))
        self.write("cut.trace", self.read("t.trace")[:80])
        self.assertIn("cut.trace:4:", self.run_test65("trace", "cut.trace", status=2))

    def test_memory_does_not_grow_with_the_trace(self):
        self.write("t.6502", suite(f'test("a", "") {{ {"jsr([spin]) " * 12} }}', head=HEAD))
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.run_test65("t.6502", "--trace-file", "t.trace")
        self.assertEqual(self.narrowed("--calls").count("RTS"), 12)
        growth = 1024 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss - before)
        self.assertLess(growth, (self.folder / "t.trace").stat().st_size / 4)

    def test_exec_traces_with_symbols(self):
        command = (
            "--load-address",
            "0x1000",
            "--success",
            "0x100a",
            "--symbols",
            "prog.dbg",
            "--trace-file",
            "t.trace",
        )
        self.assertEqual(self.run_test65("exec", "-c", *command, "prog.bin"), "50 cycles\n")
        self.assertEqual(self.narrowed("--routine", "flash"), ["# test", "INC", "RTS", "INC", "RTS"])

    def test_the_jit_reports_on_itself(self):
        if not HAS_JIT:
            self.skipTest("this build has no JIT")
        output = self.run_test65("t.6502", "--test", "a", "-q", "--jit-stats", "--jit-verify", "--jit-dump", "code")
        self.assertRegex(output, r"JIT: 3 regions compiled, .* 50 of 56 cycles \(89.3%\).*\n5 regions verified\n\Z")
        dumped = "".join(path.read_text() for path in (self.folder / "code").glob("0000[123]-10??.txt"))
        self.assertTrue(re.search(r"\$100B: INC \$D020\n.*write_trapped.*jmp", dumped, re.DOTALL))
