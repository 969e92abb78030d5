"""`test65 mutate`, beyond the conformance cases."""

import json
import os
import pty
import random
import select
import signal
import subprocess
import unittest
from pathlib import Path

import test_nes
import test_schema
from harness import BIN, ENGINES, Case, suite

ADD = """\
.zeropage
sum:    .res 1
.code
add:    clc
        adc #3
        sta sum
        rts
unused: inx
        rts
"""
ADD_TEST = 'test("t") { a = 4  c = 1  jsr([add])  assert([sum].b == 7) }'
COUNT = "count: ldx #0\n: iny\ninx\ncpx #200\nbne :-\nrts\n"


class Mutating(Case):
    def report(self, *arguments):
        """The same on each engine, and with any number of threads."""
        reports = []
        for jobs, engine in enumerate(["auto", *ENGINES], 1):
            self.output = self.run_test65("mutate", *arguments, "--engine", engine, f"-j{jobs}", "--json", "m.json")
            reports.append(json.loads(self.read("m.json")))
            self.assertEqual(reports[0], reports[-1], engine)
        return reports[0]

    def statuses(self, *arguments):
        files = self.report(*arguments)["files"].values()
        return {mutant["description"]: mutant["status"] for file in files for mutant in file["mutants"]}

    def mutate(self, source, *tests, options=()):
        self.assemble(source)
        self.write("t.6502", suite(*tests))
        return self.statuses("t.6502", *options)

    def assert_has(self, statuses, expected):
        self.assertEqual({name: statuses.get(name) for name in expected}, expected, statuses)


class Verdicts(Mutating):
    def test_what_a_user_sees(self):
        self.mutate(ADD, ADD_TEST.replace("c = 1", ""))
        self.assertEqual(
            self.output,
            "1 passed, 0 failed\n"
            "Not reached by any test:\n"
            "  prog.s:8  unused  2 instructions, 4 mutants\n\n"
            "Survived:\n"
            "  prog.s:4  add  add:    clc\n"
            "      CLC         -> NOP          instruction removed\n"
            "  prog.s:7  add+5  rts\n"
            "      RTS         -> NOP          instruction removed\n\n"
            "Score 60.0%: 9 of 15 mutants caught, 2 survived, 4 not reached\n",
        )

    def test_the_three_formats_agree(self):
        expected = self.mutate(ADD, 'test("t") { a = 4  jsr([add])  assert(a == 7) }', options=["--routine", "add"])
        test = {"setup": {"register": {"A": {"value": 4}}}, "expected": {"register": {"A": {"value": 7}}}}
        self.write("t.test.json", json.dumps({"target": {"start": {"label": "add"}}, "testCases": {"t": test}}))
        self.write("t.test", "start add\nset A 4\nassert A 7\n")
        for name in ("t.test.json", "t.test"):
            found = self.statuses(name, "--symbols", "prog.dbg", "--routine", "add")
            self.assertEqual(found.keys(), expected.keys())
            self.assert_has(found, {"add+1: ADC #$03 -> ADC #$04": "Killed", "add: CLC -> NOP": "Survived"})
        self.assertEqual(self.statuses(".", "--symbols", "prog.dbg", "--routine", "add").keys(), expected.keys())

    def test_the_cheapest_test_is_the_killer(self):
        self.mutate(ADD, ADD_TEST.replace('"t"', '"slow"').replace("{", "{ jsr([add])"), ADD_TEST)
        report = json.loads(self.read("m.json"))
        self.assertEqual({tuple(m.get("killedBy", "1")) for m in report["files"]["prog.s"]["mutants"]}, {("1",)})
        self.assertEqual(report["testFiles"]["t.6502"]["tests"][1], {"id": "1", "name": "s / t"})

    def test_a_limit_stops_a_mutant_that_never_ends(self):
        for body in ("jsr([count])", "forall(i = 0..9999) { y = i & 255  jsr([count]) }"):
            found = self.mutate(COUNT, f'test("t", timeout = 0) {{ {body} }}')
            self.assert_has(found, {"count+3: INX -> NOP": "Timeout", "count+2: INY -> NOP": "Survived"})

    def test_a_slow_input_that_is_dropped_does_not_pass_the_limit(self):
        source = "wait: nop\n: dex\nbne :-\ndey\nbne :-\nclv\nrts\n"
        body = "forall(i = {1, 0}) { x = i  y = i  jsr([wait])  assume(i == 1) }"
        self.assert_has(self.mutate(source, f'test("t") {{ {body} }}'), {"wait+7: CLV -> NOP": "Survived"})

    def test_one_input_of_a_huge_sweep_reaches_an_instruction(self):
        source = "rare: cmp #77\nbne out\ncpx #131\nbne out\ncpy #3\nbne out\ninx\nbne out\niny\nout: rts\n"
        body = "a = i  x = j  y = k  jsr([rare])  assert(x != 130 || j == 130)"
        found = self.mutate(source, f'test("t") {{ forall(i = 0..255, j = 0..255, k = 0..3) {{ {body} }} }}')
        expected = {"rare+12: INX -> DEX": "Killed", "rare+12: INX -> NOP": "Survived"}
        self.assert_has(found, {**expected, "rare+15: INY -> NOP": "NoCoverage"})

    def test_with_shared_state_a_later_test_can_be_the_killer(self):
        tests = ['test("first") { a = 4  jsr([add]) }', 'test("second") { jsr([unused])  assert([sum].b == 7) }']
        found = self.mutate(ADD, *tests, options=["--shared-state"])
        self.assert_has(found, {"add+3: STA $10 -> NOP": "Killed", "unused: INX -> NOP": "Survived"})

    def test_a_race_search_kills_too(self):
        source = "read: sei\nlda $20\nldx $20\ncli\nrts\nirq: inc $20\nrti\n"
        body = "$fffe.w = [irq]  interrupt_disable = 0  jsr([read], interrupt_anywhere = irq)  assert(a == x)"
        found = self.mutate(source, f'test("t") {{ {body} }}')
        self.assert_has(found, {"read: SEI -> NOP": "Killed", "irq: INC $20 -> DEC $20": "Survived"})


class Places(Mutating):
    def test_banks_at_one_address_are_apart(self):
        self.assemble(test_nes.PROGRAM.replace("MAPPER", "2"), test_nes.LAYOUT)
        test = 'test("t") { jsr([both])  assert([first].b == 11) }'
        self.write("t.6502", suite(test, head='symbols("prog.dbg") load("prog.bin")'))
        expected = {"zero: LDA #$0A -> NOP": "NoCoverage", "one: LDA #$0B -> NOP": "Killed"}
        self.assert_has(self.statuses("t.6502"), {**expected, "two: LDA #$0C -> NOP": "Survived"})

    def test_code_that_is_copied_to_ram(self):
        layout = """
        MEMORY { ROM: file = %O, start = $1000, size = $100; RAM: file = "", start = $300, size = $100; }
        SEGMENTS { CODE: load = ROM, type = ro; FAST: load = ROM, run = RAM, type = KIND, define = yes; }
        """
        source = ".import __FAST_LOAD__\nmain: ldx #3\n: lda __FAST_LOAD__,x\nsta fast,x\ndex\nbpl :-\njmp fast\n"
        for kind in ("ro", "rw"):
            self.assemble(source + '.segment "FAST"\nfast: lda #5\niny\nrts\n', layout.replace("KIND", kind))
            self.write("t.6502", suite('test("t") { jsr([main])  assert(a == 5) }'))
            expected = {"fast: LDA #$05 -> LDA #$06": "Killed", "fast+2: INY -> DEY": "Survived"}
            self.assert_has(self.statuses("t.6502", "--routine", "fast"), expected)

    def test_without_symbols_there_are_addresses(self):
        self.assemble(ADD)
        test = 'test("t") { jsr($1000)  assert(a == 3) }'
        self.write("t.6502", suite(test, head='load("prog.bin", address = $1000)'))
        self.assertIn("ADC #$03", self.report("t.6502")["files"]["(disassembly)"]["source"])
        self.assertIn("  $1000\n      CLC ", self.output)


class Equivalence(Mutating):
    def status(self, source, mutant, body="jsr([go])"):
        found = self.mutate("go: " + source.replace(" / ", "\n") + "\nrts\n", f'test("t") {{ {body} }}')
        return found.get(mutant, found)

    def test_what_changes_nothing_is_left_out(self):
        for source, mutant in [
            ("clc / cmp #1", "go: CLC -> SEC"),
            ("bcs :+ / clc / adc #1 / :", "go+2: CLC -> NOP"),
            ("clc / lsr a", "go+1: LSR A -> ROR A"),
            ("asl a / ora #1", "go+1: ORA #$01 -> EOR #$01"),
            ("ldx #1 / bcc :+ / lda #1 / : ldx #2", "go: LDX #$01 -> LDX #$00"),
        ]:
            with self.subTest(source):
                self.assertEqual(self.status(source, mutant), "Ignored")

    def test_what_a_test_could_see_stays(self):
        for source, mutant in [
            ("clc", "go: CLC -> NOP"),
            ("ldx #1 / ldx #2", "go: LDX #$01 -> NOP"),
            ("lda $20 / lda #2", "go: LDA $20 -> LDA $21"),
            ("ldx #1 / bcc :+ / ldx #2 / :", "go: LDX #$01 -> LDX #$02"),
            ("ldx #1 / lda $20ff,x / ldx #2 / lda #0", "go: LDX #$01 -> LDX #$02"),
            ("clc / php / plp / sec", "go: CLC -> NOP"),
            ("clc / jsr g / sec / g:", "go: CLC -> NOP"),
            ("clc / bne :+ / clc / : clc / rol a", "go+4: CLC -> NOP"),
            ("lda #0 / sta *+4 / lda #0 / ora #1", "go+7: ORA #$01 -> EOR #$01"),
        ]:
            with self.subTest(source):
                self.assertEqual(self.status(source, mutant), "Survived")

    def test_no_comparison_with_the_original_refutes_a_proof(self):
        choose = random.Random(int(os.environ.get("TEST65_SEED", "1"))).choice
        plain = "clc,sec,clv,sed,cld,tax,tay,txa,tya,inx,dey,asl,lsr,rol,ror,pha\npla,sta $20,lda $20"
        immediate = ["lda", "ldx", "ldy", "and", "ora", "eor", "adc", "sbc", "cmp", "cpx"]

        def step():
            instruction = choose(
                [choose(plain.split(",")), f"{choose(immediate)} #{choose([0, 1, 15, 128, 240, 255])}"]
            )
            branch = choose(["bcc", "bcs", "beq", "bmi", "bvs"])
            return choose([instruction] * 4 + [f"{branch} :+\n{instruction}\n:"]) + "\n"

        bodies = ["".join(step() for _ in range(8)) + "rts\n" for _ in range(25)]
        source = "".join(
            f"{name}{at}: {body}.res 64-(*-{name}{at})\n" for at, body in enumerate(bodies) for name in ("go", "ref")
        )
        seen = ["a", "x", "y", "c", "z", "n", "v", "d", "($20.b)"]
        flags = " ".join(f"{flag} = k >> {at} & 1" for at, flag in enumerate("cdvzn"))
        start = f"a = i  x = j  y = i ^ j  $20 = k  {flags}"
        keep = " ".join(f"let was{at} = {name}" for at, name in enumerate(seen))
        check = " ".join(f"assert({name} == was{at})" for at, name in enumerate(seen))
        strong = (
            f"forall(i = 0..255, j = 0..255, k = 0..255, samples = 2000) {{ {start} jsr([ref@]) {keep} "
            f"let spent = cycles {start} jsr([go@]) {check} assert(cycles == 2 * spent) }}"
        )
        left_out = []
        for body in ("jsr([go@])", strong):
            tests = [f'test("t{at}") {{ {body.replace("@", str(at))} }}' for at in range(len(bodies))]
            found = self.mutate(source, *tests, options=[f"--routine=go{at}" for at in range(len(bodies))])
            left_out.append({name for name, status in found.items() if status == "Ignored"})
        self.assertGreater(len(left_out[0]), 30)
        self.assertEqual(*left_out)

    def test_a_test_that_stops_half_way_overrules_the_proof(self):
        body = "jsr([go], stop_on_address = $1001)  assert(c == 0)"
        self.assertEqual(self.status("clc / cmp #1", "go: CLC -> SEC", body), "Killed")


class Command(Mutating):
    def test_exit_statuses(self):
        self.mutate(ADD, ADD_TEST, 'test("red", tags = "red") { jsr([add])  assert(a == 9) }', options=["--test", "t"])
        for options, status, text in [
            ("", 2, "the tests fail before any change"),
            ("--exclude-tag red --min-score 66.6", 0, "Score 66.6%"),
            ("--test t --min-score 66.7%", 1, "below --min-score 66.7"),
            ("--test t --min-score nan", 2, "from 0 to 100"),
            ("--test t --routine unsued", 2, "did you mean `unused`"),
            ("--test none", 2, "no test matches"),
        ]:
            self.assertIn(text, self.run_test65("mutate", *options.split(), status=status))

    def test_no_mutants_is_an_error(self):
        self.write("t.6502", suite('test("t") { $300 = $60  jsr($300) }', head=""))
        self.assertIn("there are no mutants", self.run_test65("mutate", status=2))

    @unittest.skipUnless("TEST65_MUTATION_SCHEMA" in os.environ, "see docs/mutation.md")
    def test_the_json_follows_the_public_schema(self):
        self.assemble(ADD + COUNT + 'dead: clc ; </script> "é"\nsec\nrts\n')
        tests = [ADD_TEST, 'test("<b>é") { jsr([count]) }']
        self.write("t.6502", suite(*tests))
        reports = [self.report("t.6502")]
        self.assertEqual(reports[0]["files"]["prog.s"]["source"], self.read("prog.s"))
        self.assertEqual(len({mutant["status"] for mutant in reports[0]["files"]["prog.s"]["mutants"]}), 5)
        (self.folder / "prog.s").unlink()
        reports += [self.report("t.6502"), {"files": {}}]
        self.assertEqual(
            test_schema.are_valid(reports, Path(os.environ["TEST65_MUTATION_SCHEMA"])), [True, True, False]
        )

    def test_a_terminal_has_a_bar_until_ctrl_c(self):
        self.assemble("go: " + "iny\n" * 2000 + "rts\n")
        self.write("t.6502", suite('test("t") { forall(i = 0..999) { jsr([go]) } }'))
        terminal, inside = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, inside)
        with subprocess.Popen(
            [BIN / "test65", "mutate", "-q", "-j1", "--engine", "interp", "--json", "m.json"],
            cwd=self.folder,
            env={**os.environ, "TERM": "xterm"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            stdout=subprocess.PIPE,
            stderr=inside,
        ) as process:
            seen = b""
            while b"mutants/s" not in seen and select.select([terminal], [], [], 60)[0]:
                seen += os.read(terminal, 4096)
            process.send_signal(signal.SIGINT)
            self.assertRegex(process.communicate(timeout=60)[0], rb"Interrupted, with [\d,]+ mutants not tried")
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertFalse((self.folder / "m.json").exists())
