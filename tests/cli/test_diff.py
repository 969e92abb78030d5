"""test65 diff."""

import copy
import json

from harness import ENGINES, HAS_JIT, Case


def state(pc, p, value):
    return {"pc": pc, "s": 253, "a": 0, "x": 0, "y": 0, "p": p, "ram": [[512, 0xE6], [513, 16], [16, value]]}


# INC $10, with the dummy write that the chip makes.
INCREMENT = {
    "name": "inc",
    "initial": state(512, 0x24, 0x7F),
    "final": state(514, 0xB4, 0x80),
    "cycles": [[512, 0xE6, "read"], [513, 16, "read"], [16, 0x7F, "read"], [16, 0x7F, "write"], [16, 0x80, "write"]],
}


def changed(name, change):
    case = copy.deepcopy(INCREMENT) | {"name": name}
    change(case)
    return case


class Diff(Case):
    def replay(self, *options, status=0):
        return self.run_test65("diff", "replay", "--cpu", "6502", *options, status=status)

    def save(self, name, cases):
        self.write(name, json.dumps(cases))

    def test_each_falsified_part_is_caught(self):
        falsifications = {
            "A is $00 (0), expected $01 (1)": lambda case: case["final"].update(a=1),
            "PC is $0202 (514), expected $0203 (515)": lambda case: case["final"].update(pc=515),
            "P is $84 (132), expected $85 (133)": lambda case: case["final"].update(p=0xA5),
            "$0010 is $80 (128), expected $7F (127)": lambda case: case["final"]["ram"].pop(),
            "it took 5 cycles, expected 4": lambda case: case.update(cycles=4),
            "it wrote $0010=$80, expected $0010=$81": lambda case: case["cycles"][4].__setitem__(1, 0x81),
            "it wrote $0010=$80, expected $0200=$E6 $0010=$80": lambda case: case["cycles"][0].__setitem__(2, "write"),
        }
        for message, change in falsifications.items():
            self.save("e6.json", [INCREMENT, changed("false", change)])
            for engine in ENGINES:
                self.assertEqual(
                    self.replay("--engine", engine, "e6.json", status=1),
                    f"FAIL  e6.json / false\n      $0200: INC $10\n   = {message}\n\n1 passed, 1 failed\n",
                )

    def test_an_errors_file_serves_as_allowed_or_focus(self):
        refused = changed("refused", lambda case: case.update(final=None))
        self.save("cases/e6.json", [INCREMENT, changed("slow", lambda case: case.update(cycles=6)), refused])
        self.assertIn("2 passed, 1 failed", self.replay("--results", "out", "cases", status=1))
        names = {
            kind: [case["name"] for case in json.loads(self.read(f"out/{kind}e6.json"))]
            for kind in ("OKs", "ERRORS", "BETTERs")
        }
        self.assertEqual(names, {"OKs": ["inc"], "ERRORS": ["slow"], "BETTERs": ["refused"]})
        [error] = json.loads(self.read("out/ERRORSe6.json"))
        self.assertEqual((error["recorded"]["cycles"], error["replayed"]["cycles"]), (6, 5))

        self.save("cases/ALLOWED-timing.json", [error])
        self.assertIn("3 passed, 0 failed", self.replay("cases"))
        self.save("cases/ALLOWED-timing.json", [error | {"final": INCREMENT["final"], "cycles": 5, "why": "a note"}])
        self.replay("cases")
        self.save("cases/ALLOWED-timing.json", [error | {"cycles": 7}])
        self.assertIn("expected 7 by cases/ALLOWED-timing.json", self.replay("cases", status=1))
        self.save("cases/ALLOWED-timing.json", [error | {"cycels": 7}])
        self.assertIn("did you mean `cycles`?", self.replay("cases", status=2))
        self.save("cases/ALLOWED-timing.json", [error, error | {"name": "inc"}])
        self.assertIn("allows `inc` of e6.json, which is no longer needed", self.replay("cases"))

        self.save("cases/ALLOWED-timing.json", [])
        self.save("cases/focus.json", [error])
        self.assertIn(
            "only the 1 case in `cases/focus.json` ran.\n0 passed, 1 failed\n", self.replay("cases", status=1)
        )
        self.save("cases/focus.json", [])
        self.replay("cases", status=2)

    def test_recordings_depend_only_on_the_seed_and_replay_on_every_engine(self):
        for cpu in ("6502", "2a03", "wdc65c02", "r65c02", "65sc02"):
            record = ("diff", "record", "--cpu", cpu, "--count", "300", "--steps", "20")
            for engine in ENGINES:
                self.run_test65(*record, "--seed", "5", "--engine", engine, f"{engine}.json")
                self.assertEqual(self.read(f"{engine}.json"), self.read("interp.json"))
                output = self.run_test65("diff", "replay", "--cpu", cpu, "--engine", engine, "interp.json")
                self.assertEqual(output, "300 passed, 0 failed\n")
        self.run_test65(*record, "--seed", "6", "other.json")
        self.assertNotEqual(self.read("other.json"), self.read("interp.json"))
        self.replay("other.json", status=1)

    def test_the_jit_really_runs_the_cases(self):
        if not HAS_JIT:
            self.skipTest("this build has no JIT")
        self.save("e6.json", [INCREMENT] * 3)
        self.assertIn(
            "15 of 15 cycles (100.0%) ran as compiled", self.replay("--engine", "jit", "--jit-stats", "e6.json")
        )

    def test_a_broken_case_is_placed(self):
        self.write("bad.json", json.dumps([changed("x", lambda case: case["initial"].update(a=256))], indent=1))
        self.assertRegex(self.replay("bad.json", status=2), r"bad.json:7:9\n(.*\n)*.*at \[0\].initial.a")
