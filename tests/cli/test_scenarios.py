"""JSON scenarios and text procedures, beyond the conformance cases."""

import json
import re
import subprocess

from harness import ENGINES, Case, suite

PROGRAM = """\
        .zeropage
port:   .res 1
        .code
twice:  jsr once
once:   lda port
        sta port
        rts
stray:  jsr scribble
        rts
scribble:
        sta $1000
        lda $9000
        rts
busy:   ldy #0
again:  jsr once
        dex
        bne again
        dey
        bne again
        rts
escape: nop
retry:  inx
        cpx #3
        bne retry
        rts
handler:
        pla
        pla
        pla
        iny
        cpy #2
        bcc retry
        rts
"""


def at(label):
    return {"label": label}


def scenario(start, tests, **more):
    return json.dumps({"target": {"start": at(start)}, "testCases": tests, **more}, indent=1)


class Scenarios(Case):
    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def run_scenario(self, *parts, options=(), status=0, **more):
        self.write("t.test.json", scenario(*parts, **more))
        outputs = [
            self.run_test65("t.test.json", "--symbols", "prog.dbg", "--engine", engine, *options, status=status)
            for engine in ENGINES
        ]
        self.assertEqual(outputs[0], outputs[-1])
        return outputs[0]

    def test_each_runtime_error_has_its_instruction_and_callers(self):
        notes = re.findall(r"\^ (.*)\n +=(.*), with.*\n +=(.*)", self.run_scenario("stray", {"t": {}}, status=1))
        caller = " called by `stray: jsr scribble` at prog.s:8, stray ($1008)"
        self.assertEqual(
            notes,
            [
                ("wrote to read-only memory: twice ($1000)", " `sta $1000` at prog.s:11, scribble ($100C)", caller),
                ("read from memory out of any segment: $9000", " `lda $9000` at prog.s:12, scribble+3 ($100F)", caller),
            ],
        )

    def test_counts_do_not_wrap_in_a_long_run(self):
        expected = {
            "register": {"A": {"writeCount": 65536}, "X": {"readCount": 65536}},
            "memory": [
                {**at("port"), "readCount": 65536, "writeCount": 65536, "sequence": [7, 7]},
                {**at("once"), "offset": 1, "readCount": 65536},
            ],
        }
        setup = {"memory": [{**at("port"), "sequence": [1, 2, 7]}]}
        self.run_scenario("busy", {"t": {"setup": setup, "expected": expected}}, config={"maxCycleCount": "DISABLE"})

    def test_a_mock_takes_effect_in_code_that_was_compiled_without_it(self):
        mocked = {"setup": {"mockedProc": [{"entryPoint": at("once")}]}}
        tests = {
            name: {**setup, "expected": {"register": {"A": {"writeCount": count}}}}
            for name, setup, count in (("a", {}, 65536), ("b", mocked, 0), ("c", {}, 65536))
        }
        self.run_scenario("busy", tests, config={"maxCycleCount": "DISABLE"}, options=("-j", "1"))

    def test_a_mock_that_jumps_to_itself_is_a_timeout(self):
        setup = {"mockedProc": [{"entryPoint": at("once"), "action": "jmp", "jmpDest": at("once")}]}
        self.assertIn("65,536 mocks in a row", self.run_scenario("twice", {"t": {"setup": setup}}, status=1))

    def test_only_an_rti_is_the_return_from_an_interrupt(self):
        vector = [{"type": "lobyte", **at("handler")}, {"type": "hibyte", **at("handler")}]
        setup = {
            "memory": [{"address": "$FFFA", "value": vector}],
            "interrupt": [{"type": "NMI", "entryPoint": at("retry")}],
        }
        test = {"setup": setup, "expected": {"register": {"X": {"value": 0}, "Y": {"value": 2}}}}
        self.run_scenario("escape", {"t": test}, config={"testMemoryAccess": {"feature": []}})

    def test_an_error_has_its_place_path_and_a_near_name(self):
        output = self.run_scenario("once", {"é b": {"expected": {"memory": [{**at("port"), "valeu": 1}]}}}, status=2)
        self.assertIn("t.test.json:13:7\n", output)
        self.assertIn('at testCases."\\u00e9 b".expected.memory[0].valeu\nhelp: did you mean `value`?', output)

    def test_cycles_among_definitions_are_refused(self):
        primitives = {"primitives": {"value": {"A": {"anyOf": ["@B"]}, "B": "@A"}}}
        self.assertIn("in terms of itself", self.run_scenario("once", {"t": {}}, definitions=primitives, status=2))
        templates = {"templates": {"setup": {"a": {"template": ["@b"]}, "b": {"template": ["@a"]}}}}
        test = {"setup": {"template": ["@a"]}}
        self.assertIn("in terms of itself", self.run_scenario("once", {"t": test}, definitions=templates, status=2))

    def test_definitions_that_multiply_are_refused(self):
        doubling = {f"p{n}": {"anyOf": [f"@p{n + 1}"] * 2} for n in range(60)} | {"p60": 1}
        test = {"expected": {"register": {"A": {"value": "@p0"}}}}
        output = self.run_scenario("once", {"t": test}, definitions={"primitives": {"value": doubling}}, status=2)
        self.assertIn("passes the limit of 2,000,000 values", output)

    def test_text_that_is_not_json_is_placed(self):
        for text, place in (
            ('{"a": 1,\n}', "2:1"),
            ("{}\0x", "1:3"),
            ("{} {}", "1:4"),
            ("", "1:1"),
            ('{"a": tru}', "1:7"),
        ):
            self.write("t.test.json", text)
            self.assertIn(f"t.test.json:{place}\n", self.run_program("6502_tester", "-t", "t.test.json", status=70))
        self.write("t.test.json", "[" * 100_000)
        self.assertIn("limit of 200 levels", self.run_test65("t.test.json", status=2))

    def test_one_run_mixes_the_formats_and_runs_a_named_scenario_once(self):
        self.write("a.6502", suite('test("suite", "") { jsr([once]) }'))
        self.write("b.test", "\ufeffstart once\r\nset port 0x2A // é\r\nassert A 42\r\n")
        self.write("c.test.json", scenario("once", {"group/": {"named": {}}}))
        self.write("d.test.json", json.dumps({"tests": [{"file": "c.test.json"}]}))
        self.assertEqual(self.run_test65("--list"), "suite\nb\ngroup/named\n")
        self.assertEqual(self.run_test65("-q", "--symbols", "prog.dbg"), "3 passed, 0 failed\n")

    def test_the_drop_in_sorts_its_lines_and_keeps_reasons_off_standard_output(self):
        failing = {"expected": {"register": {"A": {"value": 1}}}}
        self.write("t.test.json", scenario("once", {"b": {}, "a/": {"z": {"skip": True}}, "B": failing}))
        self.assertEqual(
            self.run_program("6502_tester", "-dprog.dbg", "-t", "t.test.json", status=200, stderr=subprocess.DEVNULL),
            "FAIL: [B]\nSKIP: [a/z]\nOK: [b]\n" + "-" * 70 + "\nOK: 1, FAIL: 1, SKIP: 1 / TOTAL: 3\n",
        )

    def test_coverage_is_exact_on_every_engine_and_counts_a_failed_test_once(self):
        tests = {"a": {}, "b": {"expected": {"memory": [{**at("port"), "value": 1}]}}}
        self.write("t.test.json", scenario("busy", tests, config={"debugFile": "prog.dbg", "maxCycleCount": "DISABLE"}))
        for engine in ("auto", *ENGINES):
            self.run_program(
                "6502_tester", "-t", "t.test.json", "-c", engine, "-s", "CODE", "--engine", engine, status=200
            )
            self.assertRegex(self.read(engine), r"\ATN:t.test.json\nSF:prog.s\nDA:4,0\nDA:5,131072\n(.*\n)*DA:18,512\n")

    def test_coverage_ends_at_the_instruction_that_failed_a_check(self):
        self.assemble("start: nop\nlda $30\nnop\nrts\n")
        self.write("t.test.json", scenario("start", {"a": {}}, config={"debugFile": "prog.dbg"}))
        for engine in ENGINES:
            options = "-c", engine, "-s", "CODE", "--engine", engine, "--check", "uninitialized"
            self.run_program("6502_tester", "-t", "t.test.json", *options, status=200)
            self.assertIn("DA:1,1\nDA:2,1\nDA:3,0\nDA:4,0\n", self.read(engine))

    def test_a_procedure_may_take_exactly_its_limit_of_instructions(self):
        # 2 + 194 * (2 * 256 + 2) + (2 * 139 + 2) + 2 = 100,000, without the NOP.
        self.assemble("over: nop\nexact: ldy #195\nldx #139\nloop: dex\nbne loop\ndey\nbne loop\nnop\nrts\n")
        for start, status in (("exact", 0), ("over", 255)):
            self.write("t.test", f"start {start}\n")
            for engine in ENGINES:
                self.run_program("6502_tester", "prog.bin", "prog.dbg", "t.test", "--engine", engine, status=status)
