"""The input errors, reports and threads of `forall`, and runs that are long or interrupted."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from xml.etree import ElementTree

from harness import BIN, ENGINES, Case, suite

PROGRAM = "wait: dex\nbne wait\nrts\n"
QUICK = 'test("quick") { jsr([wait]) }'
ENDLESS = 'test("long") { forall(i = 0..$ffffffffff) { jsr([wait]) } }'


class Sweeps(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def check(self, body, *options, status=0):
        self.write("t.6502", suite(f'test("t") {{ {body} }}', head='symbols("prog.dbg")'))
        return [self.run_test65("t.6502", "--engine", engine, *options, status=status) for engine in ENGINES][-1]

    def test_input_errors(self):
        for body, word in [
            ("forall(i = 0..9 step 0) { jsr([wait]) }", "at least 1"),
            ("forall(i = {}) { jsr([wait]) }", "no values"),
            ("forall(i = 0..x) { jsr([wait]) }", "only numbers"),
            ("forall(i = 0..1, j = 0..i) { jsr([wait]) }", "only numbers"),
            ("forall(i = 0..1, i = 0..1) { jsr([wait]) }", "already"),
            ("forall(x = 0..1) { jsr([wait]) }", "register"),
            ("forall(i = 0..1, samples = 0) { jsr([wait]) }", "at least 1"),
            ("forall(i = 0..1) { forall(j = 0..1) { jsr([wait]) } }", "forall"),
            ("forall(i = 0..1) { jsr([wait], interrupt_anywhere = nmi) }", "forall"),
            ("forall(i = 0..1) { jsr([wait]) } x = i", "`i`"),
            ("assume(x == 0) jsr([wait])", "forall"),
        ]:
            with self.subTest(body):
                self.assertRegex(self.check(body, status=2), f"error.*{word}")

    def test_a_pass_has_the_cycles_of_the_inputs_that_count(self):
        output = self.check("forall(i = 0..3) { assume(i > 0) x = i jsr([wait]) }", "--junit", "out.xml")
        self.assertRegex(output, r"3 inputs.*10.*15.*20.*i = 3")
        found = {p.get("name"): p.get("value") for p in ElementTree.fromstring(self.read("out.xml")).iter("property")}
        wanted = {"inputs": "3", "cycles_min": "10", "cycles_max": "20", "cycles_total": "45"}
        self.assertLessEqual(wanted.items(), found.items())

    def test_a_failure_has_the_first_input(self):
        output = self.check("forall(i = {30, 1}, j = -2..2) { jsr([wait]) assert(i + j < 29) }", status=1)
        self.assertRegex(output, r"(?s)i = 30\b.*\$1E.*j = -1\b")

    def test_a_sampled_failure_is_shrunk(self):
        output = self.check("forall(i = 0..$ffffffff, samples = 50) { jsr([wait]) assert(i < 1000) }", status=1)
        self.assertRegex(output, r"i = 1000\b")
        self.assertIn("the sweep was sampled", output)

    def test_no_input_left_fails(self):
        self.assertIn("assume", self.check("forall(i = 0..3) { jsr([wait]) assume(i > 3) }", status=1))

    def test_a_store_without_a_suffix_is_one_byte(self):
        self.assertIn(".w", self.check("forall(i = 255..256) { $10 = i jsr([wait]) }", status=1))

    def test_threads_change_nothing(self):
        sweep = "forall(i = 0..255, j = 0..1499) { x = i jsr([wait]) assert(%s) }"
        self.write(
            "t.6502",
            suite(
                f'test("passes") {{ {sweep % "x == 0"} }}',
                f'test("second") {{ let last = 77 {sweep % "x == 0"} {sweep % "i < 200 || j < last"} }}',
                'test("sampled") { forall(i = 0..$ffffff, samples = 9000000) {'
                " jsr([wait]) assert(mod(i, 99991) != 7) } }",
                'test("left") { jsr([wait]) forall(i = 0..300000) { assume(i < 0) } }',
            ),
        )
        alone = self.run_test65("t.6502", "-j", "1", status=1)
        self.assertRegex(alone, r"384,000 inputs.*with i = 0 \(\$00\), j = 0 ")
        self.assertRegex(alone, r"fails with i = 200 \(\$C8\), j = 77 ")
        for engine in ENGINES:
            self.assertEqual(self.run_test65("t.6502", "-j", "5", "--engine", engine, status=1), alone)

    def test_other_threads_start_from_what_earlier_tests_left(self):
        self.write(
            "t.6502",
            suite(
                'test("a") { forall(i = 0..99) { $20 = i jsr([wait]) assert(i < 42) } }',
                'test("b") { memdump($20, 1) forall(i = 0..400000) { jsr([wait]) assert(peekbyte($20) == 42) } }',
            ),
        )
        alone = self.run_test65("t.6502", "--shared-state", "-j", "1", status=1)
        self.assertIn("400,001 inputs", alone)
        self.assertEqual(self.run_test65("t.6502", "--shared-state", "-j", "4", status=1), alone)

    def test_an_endless_input_after_the_failing_one_is_given_up(self):
        self.assemble("spin: lda $20\nbne spin\nrts\n")
        body = "forall(i = 0..9999999) { $20 = min(max(i - 2000000, 0), 1) jsr([spin]) assert(i != 2000000) }"
        self.write("t.6502", suite(f'test("t", timeout = 0) {{ {body} }}'))
        self.assertIn("i = 2000000 ", self.run_test65("t.6502", "-j", "4", status=1))

    def test_fail_fast_cancels_a_sweep(self):
        fails = 'test("a") { forall(i = 0..200000) { jsr([wait]) assert(i < 200000) } }'
        self.write("t.6502", suite(fails, ENDLESS, 'test("c") { forall(i = 0..$ffffffffff) { x = 1 } }'))
        self.assertIn("2 tests not run", self.run_test65("t.6502", "--fail-fast", "-j", "3", status=1))

    def test_each_input_starts_afresh_where_stores_reach_many_pages(self):
        stores = "".join(f"cpy #{page}\nbne :+\ninc ${0x20 + 2 * page:X}80,x\n:\n" for page in range(40))
        self.assemble(f"scatter: {stores}rts\n")
        body = "y = page x = i jsr([scatter]) assert(peekbyte($2080 + 512 * page + i) == 1)"
        self.write("t.6502", suite(f'test("t") {{ forall(again = 0..9, page = 0..39, i = 0..255) {{ {body} }} }}'))
        for engine in ENGINES:
            self.run_test65("t.6502", "--engine", engine)


class LongRuns(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM + "spin: inx\njmp spin\n")

    def start(self, tests, *options, **streams):
        self.write("t.6502", suite(*tests))
        process = subprocess.Popen(
            [BIN / "test65", "t.6502", *options],
            cwd=self.folder,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **streams,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def read_until(self, terminal, wanted):
        seen = b""
        while wanted not in seen:
            self.assertTrue(select.select([terminal], [], [], 60)[0], seen)
            seen += os.read(terminal, 4096)
        return seen.decode()

    def test_a_terminal_has_a_bar_until_ctrl_c(self):
        terminal, inside = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, inside)
        tests = [QUICK, ENDLESS, ENDLESS.replace("long", "other"), QUICK.replace("quick", "later")]
        process = self.start(tests, "-j", "3", "--junit", "out.xml", stdout=inside, stderr=inside)
        output = self.read_until(terminal, b" left")
        process.send_signal(signal.SIGINT)
        output += self.read_until(terminal, b"2 passed, 2 failed")
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertRegex(output, r"(long|other) \[.+\] +\d+\.\d% .* inputs/s .* left")
        screen = "\n".join(line.split("\r\x1b[K")[-1] for line in output.split("\r\n"))
        self.assertNotIn("inputs/s", screen)
        self.assertRegex(screen, r"(?s)PASS  s / quick.*\nFAIL  s / long.*PASS  s / later.*Interrupted")
        count, first_left = re.search(r"(?s)after ([\d,]+) of.*?every input before i = (\d+) ", screen).groups()
        self.assertEqual(count.replace(",", ""), first_left)
        self.assertEqual(ElementTree.fromstring(self.read("out.xml")).get("failures"), "2")

    def test_a_pipe_has_no_bar(self):
        process = self.start([ENDLESS, QUICK], "-j", "1", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        time.sleep(1.5)
        process.terminate()
        output, errors = process.communicate(timeout=60)
        self.assertEqual((process.returncode, errors), (-signal.SIGTERM, b""))
        self.assertIn(b"Interrupted, with 1 test not run.\n0 passed, 1 failed", output)

    def test_an_interrupted_call_leaves_no_temporary_file(self):
        tests = ['test("t", timeout = 0) { jsr([spin]) }']
        process = self.start(tests, "--trace-file", "t.trace", "--junit", "out.xml", stdout=subprocess.PIPE)
        while process.poll() is None and not any(path.stat().st_size for path in self.folder.glob("*.tmp")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertIn(b"was interrupted at $100", process.communicate(timeout=60)[0])
        self.assertEqual(list(self.folder.glob("*.tmp")), [])
        self.assertIn("<failure", self.read("out.xml"))

    def test_a_second_ctrl_c_ends_a_run_that_is_stuck(self):
        process = self.start(['test("t", timeout = 0) { jsr([spin]) }'], "--trace", stdout=subprocess.PIPE)
        self.addCleanup(process.stdout.close)
        process.stdout.read(1)
        for _ in range(2):
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
