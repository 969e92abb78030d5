"""--json, --shard and `test65 merge`."""

import json
import re
import shutil
import signal
import subprocess
import time
import unittest

from harness import BIN, ROOT, Case, suite

PROGRAM = "wait: dex\nbne wait\nrts\n"
PASS = "x = 1 jsr([wait])"
FAIL = "x = 1 jsr([wait]) assert(x == 1)"

SWEEPS = {
    "figures": "forall(i = 1..50, j = {3, 1}) { x = mod(i, 7) + j jsr([wait]) }",
    "one input": "forall(i = {5}) { x = i jsr([wait]) }",
    "first failing": "forall(i = 1..90) { x = i jsr([wait]) $20 = i assert(mod(peekbyte($20), 40) != 0) }",
    "fault": "forall(i = 250..260) { $20 = i x = 1 jsr([wait]) }",
    "sampled": "forall(i = 0..$ffffff, j = 1..9, samples = 99) { x = j jsr([wait]) }",
    "shrunk": f"forall(i = 0..$ffffff, samples = 200) {{ {PASS} assert(mod(i, 37) != 5) }}",
    "two": "forall(i = 1..9) { x = i jsr([wait]) } forall(j = 1..30) { x = 31 - j jsr([wait]) }",
    "second fails": f"forall(i = 1..9) {{ x = i jsr([wait]) }} forall(j = 1..30) {{ {PASS} assert(j < 17) }}",
    "first fails later": f"forall(i = 1..9) {{ {PASS} assert(i < 9) }} forall(j = 1..9) {{ {FAIL} }}",
    "fails before": f"{FAIL} forall(i = 1..9) {{ x = i jsr([wait]) }}",
    "fails before and in": f"{FAIL} forall(i = 1..9) {{ {PASS} assert(i < 8) }}",
    "fault before": f"jsr($5000) forall(i = 1..9) {{ {PASS} }}",
    "fails after": f"forall(i = 1..9) {{ x = i jsr([wait]) }} memdump($10, 4) {FAIL}",
    "fails in and after": f"forall(i = 1..9) {{ {PASS} assert(i < 9) }} {FAIL}",
    "few left": "forall(i = 1..40) { assume(i > 38) x = i jsr([wait]) }",
    "none left": f"{PASS} memdump($10, 2) forall(i = 1..40) {{ assume(i > 40) {PASS} }} memdump($20, 2) {FAIL}",
    "none left after a failure": f"{PASS} assert(peekbyte($20) == 1) forall(i = 1..9) {{ {PASS} assume(i > 9) }}",
    "none left in the second": f"forall(i = 1..9) {{ assume(i > 7) {PASS} }} forall(j = 1..9) {{ assume(j > 9) }}",
    "none left before a failing one": f"forall(i = 1..9) {{ assume(i > 9) }} forall(j = 1..9) {{ {FAIL} }}",
    "no code": "forall(i = 1..9) { assume(i > 7) }",
    "race": f"x = 1 jsr([wait], interrupt_anywhere = nmi) forall(i = 1..9) {{ {PASS} }}",
}


def without_times(text):
    return re.sub(r'time="[^"]*"|"seconds":[^,}]*', "", text)


class Shards(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def write_tests(self, *bodies, name="t.6502"):
        self.write(name, suite(*(f'test("t{number}") {{ {body} }}' for number, body in enumerate(bodies))))

    def run_shards(self, count, *arguments):
        """Returns the names of their files."""
        for index in range(1, count + 1):
            command = ["test65", *arguments, "--shard", f"{index}/{count}", "--json", f"parts/{index}.json"]
            done = subprocess.run(command, executable=BIN / "test65", cwd=self.folder, capture_output=True, check=False)
            self.assertIn(done.returncode, (0, 1), done.stderr)
        return [f"parts/{index}.json" for index in range(1, count + 1)]

    def reports(self, *arguments, **options):
        output = self.run_test65(*arguments, "--junit", "all.xml", "--json", "all.json", **options)
        return [output, *(without_times(self.read(f"all.{ending}")) for ending in ("xml", "json"))]

    def check_merge(self, *arguments, status, counts=(1, 2, 3, 7)):
        whole = self.reports(*arguments, status=status)
        for count in counts:
            with self.subTest(count=count):
                files = self.run_shards(count, *arguments)
                for merged, wanted in zip(self.reports("merge", *files[::-1], status=status), whole, strict=True):
                    self.assertEqual(merged, wanted)
        return whole[0]

    def refusal(self, *files):
        output = self.run_test65("merge", *files, "--junit", "refused.xml", status=2)
        self.assertFalse((self.folder / "refused.xml").exists())
        return output

    def test_all_formats_merge_into_one_whole_run(self):
        self.write_tests(PASS, FAIL, "jsr($5000)", PASS)
        self.write("u.6502", suite(*[f'test("a", "twins") {{ {FAIL} }}'] * 2, 'test("b", skip = true) { }'))
        self.write("good.test", "set X 1\nstart wait\nassert X 0\n")
        self.write("bad.test", "set X 1\r\nstart wait\r\nassert X 1\r\n")
        setup = {"register": {"X": {"value": 1}}}
        cases = {f"case {x}": {"setup": setup, "expected": {"register": {"X": {"value": {"eq": x}}}}} for x in range(9)}
        self.write("s.test.json", json.dumps({"target": {"start": {"label": "wait"}}, "testCases": cases}))
        output = self.check_merge("--symbols", "prog.dbg", status=1)
        self.assertIn("4 passed, 13 failed, 1 skipped", output)
        twins = json.loads(self.read("all.json"))["suites"][-1]["tests"]
        self.assertEqual([(test["id"], test["ordinal"]) for test in twins], [("a", 1), ("a", 2), ("b", 1)])

    def test_sweeps_merge_into_one_whole_run(self):
        for options in ("", ", trace = true"):
            self.write("t.6502", suite(*(f'test("{name}"{options}) {{ {body} }}' for name, body in SWEEPS.items())))
            self.assertIn("5 passed, 16 failed", self.check_merge(status=1))

    def test_unnamed_io_is_listed_for_a_whole_sweep(self):
        self.assemble("wait: sta $D020\nrts\n")
        head = 'system(c64) symbols("prog.dbg") load("prog.bin", address = $1000)'
        self.write("t.6502", suite('test("t") { forall(i = 1..9) { jsr([wait]) } }', head=head))
        self.assertIn("$D020", self.check_merge("--unhandled-report", status=0))

    def test_any_text_survives(self):
        words = b"\xff\x80 \xee\xbe\x80 \xc2\x85 \x01 \xc3\xa9"
        tests = [f'test("@", "@") {{ {PASS} {gap} assert(x == 1, "@ {gap}") {gap} }}' for gap in ("", "\t" * 300)]
        tests.append(f'test("lines") {{ {PASS} assert(x ==\r\n 1, "@") }}')
        self.write("t.6502", suite(*tests).encode().replace(b"@", words))
        self.check_merge(status=1, counts=[2])

    def test_a_merge_needs_only_the_results(self):
        self.write_tests(PASS, FAIL)
        whole = self.run_test65(status=1)
        self.run_shards(2)
        for name in ("t.6502", "prog.s", "prog.bin", "prog.dbg"):
            (self.folder / name).unlink()
        self.assertEqual(self.run_test65("merge", "1.json", "2.json", cwd="parts", status=1), whole)

    def test_a_shard_says_that_it_is_a_part(self):
        self.write_tests(SWEEPS["figures"], SWEEPS["few left"], PASS)
        output = self.run_test65("--shard", "2/4")
        self.assertRegex(output, r"(?s)Shard 2/4 has 2 of 3 tests.*inputs 26 to 50 of 100.*2 passed, 0 failed\n$")

    def test_an_empty_part_passes(self):
        self.write_tests(FAIL)
        self.assertIn("0 passed, 0 failed", self.run_test65("--shard", "2/2"))
        self.run_test65("--shard", "2/2", "--test", "absent", status=2)

    def test_shared_state_keeps_a_suite_together(self):
        for name in ("a.6502", "b.6502"):
            self.write_tests(f"$20 = 7 {PASS}", f"{PASS} assert(peekbyte($20) == 7)", SWEEPS["figures"], name=name)
        self.check_merge("--shared-state", status=0)
        self.assertEqual(self.run_test65("--shared-state", "--shard", "2/2", "--list").split(), ["t0", "t1", "t2"])

    def test_fail_fast_stops_the_merge_where_a_whole_run_stops(self):
        self.write_tests(PASS, PASS, PASS, SWEEPS["first failing"], FAIL, PASS, FAIL, PASS)
        self.assertIn("4 tests not run", self.check_merge("--fail-fast", status=1))

    def test_an_interrupted_shard_is_refused(self):
        self.write_tests("forall(i = 0..$ffffffffff) { x = 0 jsr([wait]) }")
        for index in (1, 2):
            command = [BIN / "test65", "--debug", "--shard", f"{index}/2", "--json", f"{index}.json"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as shard:
                shard.stderr.readline()
                time.sleep(0.5)
                shard.send_signal(signal.SIGTERM)
                shard.communicate()
        self.assertIn("interrupted", self.refusal("1.json", "2.json"))

    def test_bazel_names_the_shard(self):
        self.write_tests(FAIL, PASS)
        bazel = ["env", "TEST_TOTAL_SHARDS=2", "TEST_SHARD_STATUS_FILE=status"]
        self.assertIn("Shard 2/2", self.run_program(*bazel, "TEST_SHARD_INDEX=1", "test65"))
        self.assertEqual(self.read("status"), "")
        self.run_program(*bazel, "TEST_SHARD_INDEX=1", "test65", "--shard", "1/2", status=1)
        self.assertIn("TEST_SHARD_INDEX", self.run_program(*bazel, "TEST_SHARD_INDEX=2", "test65", status=2))
        self.assertIn("TEST_SHARD_INDEX", self.run_program(*bazel, "test65", status=2))

    def test_a_bad_shard_is_wrong_usage(self):
        self.write_tests(PASS)
        for shard in ("0/2", "3/2", "1/0", "1", "1/2/3", "a/b", "", "1/9223372036854775807"):
            self.assertIn("I/N", self.run_test65("--shard", shard, status=2))

    def test_each_shard_must_be_there_once(self):
        self.write_tests(PASS)
        files = self.run_shards(3)
        self.assertIn("shards 2/3, 3/3", self.refusal(files[0]))
        self.assertIn("shard 2/3 is given twice", self.refusal(*files, files[1]))
        self.refusal()

    def test_shards_of_other_runs_are_refused(self):
        def merged_with(*arguments):
            self.run_test65("--shard", "2/2", "--json", "2.json", *arguments)
            return self.refusal("1.json", "2.json")

        self.write_tests(PASS, PASS)
        self.run_test65("--shard", "1/2", "--json", "1.json")
        self.assertIn("2 shards and the other 3", merged_with("--shard", "2/3"))
        self.assertIn("selected", merged_with("--test", "t1"))
        self.assertIn("options", merged_with("--ram-fill", "1"))
        self.assemble(PROGRAM + "nop\n")
        self.assertIn("programs", merged_with())
        self.write_tests(PASS, PASS.replace("1", "2"))
        self.assertIn("test files", merged_with())

    def test_a_rebuild_and_another_engine_are_the_same_run(self):
        self.write_tests(PASS, PASS)
        self.run_test65("--shard", "1/2", "--json", "1.json")
        self.write("prog.dbg", re.sub(r"mtime=0x\w+", "mtime=0x1", self.read("prog.dbg")))
        self.run_test65("--shard", "2/2", "--json", "2.json", "--engine", "interp", "-j", "1")
        self.assertEqual(self.run_test65("merge", "-q", "1.json", "2.json"), "2 passed, 0 failed\n")

    def test_bad_files_are_refused(self):
        self.write_tests(PASS, FAIL)
        self.run_test65("--json", "good.json", status=1)
        good = self.read("good.json")
        unfinished = json.loads(good)
        unfinished["suites"][0]["tests"][1]["verdict"] = "not_run"
        for text, words in [
            ("", "cut short"),
            (good[: len(good) // 2], "cut short"),
            ("<testsuites/>", "not a results file"),
            ("[]", "not a results file"),
            ('{"a":' * 200_000 + "0" + ',"b":0}' * 200_000, "not a results file"),
            (good.replace('"suites":', '"suites"'), "bad.json:12:"),
            (good.replace('"version": 1', '"version": 2'), "newer test65"),
            (good.replace('"failed","cycles"', '"passed","cycles"'), "suites[0].tests[1].verdict"),
            (good.replace('"number":1', '"number":0'), "suites[0].tests[1].number"),
            (good.replace('"test_count": 2', '"test_count": 3'), "2 of the run's 3 tests"),
            (good.replace('"index":1', '"index":-1'), "shard.index"),
            (json.dumps(unfinished), "incomplete"),
        ]:
            with self.subTest(words):
                self.write("bad.json", text)
                self.assertIn(words, self.refusal("bad.json"))

    def test_a_failure_in_one_shard_is_never_lost(self):
        self.write_tests(f"forall(i = 1..4) {{ {PASS} assert(i < 4) }}")
        files = self.run_shards(2)
        sweeps = json.loads(self.read(files[0]))["suites"][0]["tests"][0]["sweeps"]
        self.write(files[1], self.read(files[1]).replace('"ends_in_sweep":true', f'"sweeps":{json.dumps(sweeps)}'))
        self.assertIn("disagree about `t0`", self.refusal(*files))

    def test_counts_keep_64_bits(self):
        self.write_tests(PASS)
        self.run_test65("--json", "a.json")
        self.write("a.json", re.sub(r'"cycles":\d+', f'"cycles":{2**64 - 1}', self.read("a.json")))
        self.run_test65("merge", "a.json", "--json", "b.json")
        self.assertEqual(self.read("b.json"), self.read("a.json"))

    def test_a_file_that_cannot_be_written_is_exit_2(self):
        self.write_tests(PASS)
        self.assertIn("cannot write", self.run_test65("--json", "t.6502/out.json", status=2))

    def test_version_1_still_opens(self):
        """Never write these samples again: they stand for files that users have kept."""
        samples = ROOT / "tests/cli/results-v1"
        output = self.run_test65("merge", samples / "1.json", samples / "2.json", status=1)
        for words in ("100 inputs; cycles: least 10,", "fails with i = 40", "no input left", "t.6502:5:", "caf\ufffd"):
            self.assertIn(words, output)
        self.assertTrue(output.endswith("2 passed, 3 failed, 1 skipped\n"))

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_under_gnu_parallel(self):
        self.write_tests(PASS, "forall(i = 0..255, j = 0..255) { x = i ^ j jsr([wait]) }", SWEEPS["few left"], PASS)
        shard = "test65 -q -j 1 --shard {}/8 --json results/{}.json"
        self.run_program("sh", "-c", f'seq 8 | PARALLEL_HOME="$PWD" parallel -j 4 {shard}')
        files = [f"results/{index}.json" for index in range(1, 9)]
        self.assertEqual(self.reports("merge", *files), self.reports())
