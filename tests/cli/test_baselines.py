"""--save-baseline and --baseline."""

import json
from pathlib import Path

from harness import Case, suite

PROGRAM = "wait: dex\nbne wait\nrts\n"
# Every later release must read this file. Never change it.
VERSION_1 = Path(__file__).parent / "baseline-v1" / "cycles.baseline"


def waits(name, turns, options=""):
    return f'test("{name}"{options}) {{ x = {turns} jsr([wait]) }}'


def sweep(*turns):
    return f'test("sweep") {{ forall(i = {{{", ".join(map(str, turns))}}}) {{ x = i jsr([wait]) }} }}'


class Baselines(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def save(self, *tests, options=(), status=0):
        self.write("t.6502", suite(*tests))
        return self.run_test65("--save-baseline", "base", *options, status=status)

    def check(self, *tests, options=(), status=0):
        self.write("t.6502", suite(*tests))
        return self.run_test65("--baseline", "base", *options, status=status)

    def saved(self):
        return {entry["id"]: entry["cycles"] for entry in map(json.loads, self.read("base").splitlines()[1:])}

    def test_version_1_is_written_and_read_for_all_formats(self):
        self.write("p.test", "set X 1\nstart wait\nassert X 0\n")
        case = {"setup": {"register": {"X": {"value": 1}}}, "expected": {"register": {"X": {"value": {"eq": 0}}}}}
        scenario = {"target": {"start": {"label": "wait"}}, "testCases": {"g/": {"case": case}}}
        self.write("s.test.json", json.dumps(scenario))
        with_call = sweep(1, 2, 3).replace("forall", "x = 1 jsr([wait]) forall")
        self.save(waits("twin", 1), waits("twin", 2), with_call, options=["--symbols", "prog.dbg"])
        self.assertEqual(self.read("base"), VERSION_1.read_text())
        check = ["--symbols", "prog.dbg", "--baseline", VERSION_1, "-q"]
        for paths in (["."], [self.folder], ["./s.test.json", "./t.6502", "./p.test"]):
            self.assertEqual(self.run_test65(*check, *paths), "5 passed, 0 failed\n")
        self.assemble(PROGRAM.replace("rts", "nop\nrts"))
        self.assertIn("0 passed, 5 failed", self.run_test65(*check, status=1))

    def test_a_slower_test_fails_in_every_report(self):
        self.save(waits("a", 1), waits("b", 2), waits("old", 1))
        reports = ["--junit", "r.xml", "--json", "r.json"]
        output = self.check(waits("a", 2), waits("b", 1), waits("young", 1), options=reports, status=1)
        for text in (output, self.read("r.xml"), self.read("r.json")):
            self.assertIn("is 5 cycles (50.0%) slower than the baseline: 15, was 10", text)
        self.assertIn("rerun: test65 t.6502 --baseline base --test a", output)
        self.assertRegex(output, r"faster +t.6502: s / b: 5 cycles.*\n +new +t.6502: s / young\n +gone +.* / old\n")
        self.assertTrue(output.endswith("\n2 passed, 1 failed\n"))

    def test_sweeps(self):
        self.save(sweep(3, 4, 5))
        self.assertIn("slower than the baseline in the worst case", self.check(sweep(1, 2, 6), status=1))
        self.assertIn("slower than the baseline in the total", self.check(sweep(4, 4, 5), status=1))
        self.assertIn("its sweep has 4 inputs, was 3", self.check(sweep(3, 4, 5, 6)))
        self.assertIn("0 sweeps, was 1", self.check(waits("sweep", 99)))

    def test_a_filter_shifts_no_ordinal_and_loses_no_entry(self):
        tests = [waits("twin", 1, ', tags = "x"'), waits("twin", 9), waits("other", 1)]
        self.save(*tests)
        whole = self.read("base")
        for selection in (["--exclude-tag", "x"], ["--filter-tag", "x"], ["--test", "other"]):
            self.assertNotIn("baseline", self.check(*tests, options=selection))
            self.save(*tests, options=selection)
            self.assertEqual(self.read("base"), whole)

    def test_only_a_removed_file_is_gone(self):
        other = self.write("u.6502", suite(waits("u", 1)))
        self.save(waits("a", 1))
        self.assertNotIn("gone", self.check(waits("a", 1), options=["t.6502"]))
        other.unlink()
        self.assertIn("gone    u.6502", self.check(waits("a", 1)))
        self.save(waits("a", 1))
        self.assertEqual(self.saved(), {"a": 10})

    def test_failed_and_skipped_tests_keep_their_entries(self):
        self.save(waits("a", 1), waits("b", 1), waits("c", 2))
        tests = [waits("a", 2), waits("b", 2, ", skip = true"), waits("c", 1)]
        self.assertIn("not updated for 1 test", self.save(*tests, options=["--baseline", "base"], status=1))
        self.assertEqual(self.saved(), {"a": 10, "b": 10, "c": 10})

    def test_only_the_merge_judges_a_split_sweep(self):
        self.save(sweep(1, 2, 3), waits("a", 1), waits("old", 1))
        self.assertIn("test65 merge", self.save(sweep(1), options=["--shard", "1/2"], status=2))
        for index in (1, 2):
            shard = ["--shard", f"{index}/2", "--json", f"{index}.json"]
            output = self.check(sweep(1, 2, 4), waits("a", 1), options=shard)
            self.assertIn("split ", output)
            self.assertNotIn("gone", output)
        output = self.run_test65("merge", "1.json", "2.json", "--baseline", "base", status=1)
        self.assertIn("in the worst case of its sweep: 25, was 20", output)
        self.assertIn("gone    t.6502: s / old", output)
        self.run_test65("merge", "1.json", "2.json", "--save-baseline", "base")
        self.assertNotIn("baseline", self.check(sweep(1, 2, 4), waits("a", 1)))

    def test_a_missing_or_damaged_file(self):
        self.assertIn("`base`", self.check(waits("a", 1), status=2))
        head, entry = VERSION_1.read_text().splitlines(keepends=True)[:2]
        for text, message in {
            "\n": "`base:1` is not the start of a baseline",
            head.replace("1", "2"): "use a newer test65",
            head + entry[:-5]: "`base:2` is damaged",
            head + "\n<<<<<<< HEAD\n": "`base:3` is damaged",
            head + entry.replace("10", "-1"): "`base:2` is damaged: `cycles` must be",
            head + entry + entry: "`base:3` is damaged: `p.test: p` is listed twice",
        }.items():
            self.write("base", text)
            self.assertIn(message, self.check(waits("a", 1), status=2))
            self.assertIn(message, self.save(waits("a", 1), status=2))
            self.assertEqual(self.read("base"), text)
