"""Holds SIMD lanes against the scalar engines, on random routines and blocks. TEST65_RANDOM_SWEEPS says how many."""

import itertools
import os
import random
import re

from harness import Case, suite

DATA = """
.zeropage
v: .res 8
pointer: .res 2
vector: .res 2
.code
table:
.repeat 700, i
.byte <(i * i / 7 + i)
.endrepeat
"""
OPERATIONS = ["lda", "adc", "adc", "sbc", "eor", "and", "ora", "cmp"]
BRANCHES = ["bcc", "bcs", "beq", "bne", "bmi", "bpl", "bvc", "bvs"]
IMPLIED = [
    "clc",
    "sec",
    "clv",
    "tax",
    "tay",
    "txa",
    "tya",
    "inx",
    "dey",
    "asl",
    "lsr",
    "rol",
    "ror",
    "sed",
    "cld",
    "cld",
]
OPERANDS = [
    "m",
    "k",
    "a",
    "x",
    "y",
    "c",
    "z",
    "n",
    "v",
    "cycles",
    "([v] + 1).b",
    "[v].w",
    "[v].d",
    "$3000.w",
    "7",
    "-3",
]


class Writer:
    """Writes routines that always end."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.labels = (f"l{number}" for number in itertools.count())
        self.subroutines = []

    def byte(self):
        return f"v+{self.random.randrange(6)}"

    def instruction(self):
        number = self.random.randrange(256)
        source = [self.byte(), self.byte(), f"#{number}", f"table+{number},x", "(pointer),y", "$3000,y", "v,x"]
        return self.pick(
            [
                f"{self.pick(OPERATIONS)} {self.pick(source)}",
                f"{self.pick(OPERATIONS)} {self.pick(source[:3])}",
                f"{self.pick(['asl', 'lsr', 'rol', 'ror', 'inc', 'dec', 'bit', 'ldx', 'ldy', 'cpx'])} {self.byte()}",
                f"{self.pick(['sta', 'stx'])} {self.byte()}",
                self.pick(IMPLIED),
                self.pick(["sta $3000,x", "inc $2ff0,x", "sta $3001", "lda $3002", "sta pointer", "nop"]),
            ]
        )

    def construct(self, depth):
        one, two, three = next(self.labels), next(self.labels), next(self.labels)
        body = self.block(depth + 1)
        shape = self.random.randrange(10)
        if shape == 0:
            self.subroutines.append(f"{one}:\n{body}\nrts")
            return f"jsr {one}"
        if shape == 1:
            self.subroutines.append(f"{one}:\n{body}\njmp {two}")
            return f"{self.pick(BRANCHES)} {two}\njmp {one}\n{two}:"
        other = self.block(depth + 1) if shape in (3, 9) else ""
        return [
            f"{self.pick(BRANCHES)} *+5\njmp {one}\n{body}\n{one}:",
            f"{self.pick(BRANCHES)} *+5\njmp {one}\n{body}\njmp {two}\n{one}:\n{other}\n{two}:",
            f"and #3\nsta $4000+{depth}\n{one}:\n{body}\ndec $4000+{depth}\nbmi *+5\njmp {one}",
            f"php\n{body}\n{self.pick(['plp', 'pla'])}",
            f"pha\n{body}\n{self.pick(['pla', 'pla', 'plp'])}",
            f"sta {one}+1\n{one}: {self.pick(['eor #0', 'lda $3000', 'adc table,y', 'sta $3000'])}\n{body}",
            f"and #{self.pick([1, 3, 15])}\nora #$30\nsta pointer+1\n{self.pick(['lda', 'sta'])} (pointer),y\n{body}",
            f"and #1\ntax\nlda {three},x\nsta vector\nlda {three}+2,x\nsta vector+1\njmp (vector)\n"
            f"{three}: .byte <{one}, <{two}, >{one}, >{two}\n{one}:\n{body}\n{two}:\n{other}",
        ][shape - 2]

    def block(self, depth):
        count = self.random.randint(1, 4) if depth else self.random.randint(4, 12)
        nests = (depth < 3 and self.random.random() < 0.3 for _ in range(count))
        return "\n".join(self.construct(depth) if nest else self.instruction() for nest in nests)

    def value(self, depth=0):
        if depth > 2 or self.random.random() < 0.3:
            return self.pick(OPERANDS)
        left, right = f"({self.value(depth + 1)})", f"({self.value(depth + 1)})"
        return self.pick(
            [
                *(f"{left} {operator} {right}" for operator in "+-*&|^"),
                f"if({right} == 0, 1, {left} / {right})",
                f"mod({left}, 7) + signed8({right})",
                f"pick({left} & 3, 5, {right}, 300, 2)",
                f"bcd({left}.l) + max({left}, abs({right})) >> 1",
                f"if(m < {left} && !(k == {right}), 1, 0)",
                f"($3000 + {left}.l).b",
            ]
        )

    def test(self, name):
        hashed = " + ".join(f"({value}) * {2 * weight + 3}" for weight, value in enumerate([*OPERANDS, self.value()]))
        domain = self.pick(
            ["m = 0..63, k = 0..255 step 5", "m = -100..200, k = {9, 0, 255, 77}", "k = 0..2047, m = {3}"]
        )
        setup = self.pick(
            ["", "c = k & 1", "d = m & 1", "z = m & 2 n = k & 1", "($3000 + m.l).b = 9", "assume(m != k)"]
        )
        contract = self.pick(["", "", ", writes = {$0000..$7fff}", ", preserves = {sp}"])
        # Which inputs count shows what lanes have computed.
        return f"""test("{name}") {{
          [pointer].w = [table]
          forall({domain}) {{
            a = m.l x = k.l y = (m + k).l [v].w = m * 131 + k & $ffff {setup}
            jsr([{name}]{contract})
            assume(mod({hashed}, 251) < 125)
          }}
        }}"""


class Lanes(Case):
    def sweep(self, *options, status=0):
        return self.run_test65("t.6502", *options, status=status)

    def test_random_sweeps_agree_with_the_interpreter(self):
        in_lanes = 0
        rounds = int(os.environ.get("TEST65_RANDOM_SWEEPS", "60")) // 10
        for seed in range(rounds):
            writer = Writer(seed)
            names = [f"routine{number}" for number in range(10)]
            routines = [f"{name}:\n{writer.block(0)}\nrts" for name in names]
            self.assemble("\n".join([DATA, *routines, *writer.subroutines]))
            system = writer.pick(["generic_6502", "generic_65c02", "c64"])
            tests = "\n".join(writer.test(name) for name in names)
            self.write(
                "t.6502", suite(tests, head=f'system({system}) symbols("prog.dbg") load("prog.bin", address = $1000)')
            )
            with self.subTest(seed=seed):
                expected = self.sweep("--engine", "interp", status=(0, 1))
                found = self.sweep("--engine", "auto", "--jit-verify", status=(0, 1))
                in_lanes += int(re.search(r"(\d+) inputs in lanes verified", found)[1])
                self.assertEqual(
                    *(re.findall(r"PASS.*|FAIL.*|.*inputs:.*|fails with.*", text) for text in (found, expected))
                )
        self.assertGreater(in_lanes, rounds * 10_000)
