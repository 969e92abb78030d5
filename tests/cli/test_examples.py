"""The programs in examples/, and the examples of the manual, do what they say."""

import re
import shutil
import textwrap

from harness import ENGINES, ROOT, Case

EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/Makefile"))
PAGES = ["suite-language.md", "nes.md", "c-functions.md"]
MANUAL = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in PAGES)


def code_blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", MANUAL, re.MULTILINE | re.DOTALL)


class Examples(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder, ignore=shutil.ignore_patterns("build"), dirs_exist_ok=True)

    def make(self, example, *targets, status=0):
        return self.run_program("make", "-s", *targets, cwd=example, status=status)

    def edit(self, name, old, new):
        text = self.read(name)
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def as_suite(self, example, block):
        """Gives a block that is not a whole file the opening of the example's own suite, which names the files."""
        if "suites {" in block:
            return block
        own = min((self.folder / example).glob("*.6502")).read_text(encoding="utf-8")
        opening = re.search(r"suites \{(?s:.*)\n +(symbols|load)\(.*\n", own)[0]
        return opening + block + "} }\n"

    def test_each_example_builds_and_passes(self):
        self.assertTrue(EXAMPLES)
        for example in EXAMPLES:
            with self.subTest(example):
                self.assertRegex(self.make(example), r"\n[1-9]\d* passed, 0 failed\n$")

    def test_the_sweep_in_the_readme_is_the_example_with_its_output(self):
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        sweep, output = re.findall(r"^```\w*\n(.*?)^```$", readme, re.MULTILINE | re.DOTALL)[:2]
        self.assertIn("forall(", sweep)
        self.assertIn(textwrap.indent(sweep, "    "), self.read("multiply/multiply.6502"))
        self.assertIn(output, self.make("multiply"))

    def test_the_optimised_multiply_is_held_to_the_plain_one(self):
        self.edit("multiply/multiply.s", "        clc\n        adc right\n:", "        adc right\n:")
        output = self.make("multiply", status=2)
        self.assertIn("PASS  multiply / plain", output)
        self.assertIn("FAIL  multiply / optimised", output)

    def test_the_race_is_reported_as_the_manual_shows(self):
        (shown,) = code_blocks("text")
        self.assertIn(shown, self.make("race"))

    def test_make_fails_if_the_racy_suite_passes(self):
        self.edit("race/racy.6502", "[read_clock_racy]", "[read_clock]")
        self.make("race", status=2)

    def test_make_fails_if_the_racy_suite_does_not_run(self):
        self.edit("race/racy.6502", "[read_clock_racy]", "[no_such_routine]")
        self.make("race", status=2)

    def test_make_fails_if_the_fixed_suite_fails(self):
        self.edit("race/fixed.6502", "[read_clock]", "[read_clock_racy]")
        self.make("race", status=2)

    def test_each_example_in_the_manual_passes(self):
        blocks = code_blocks("6502")
        self.assertTrue(blocks)
        fences = MANUAL.count("```")
        self.assertEqual(fences, 2 * len(blocks + code_blocks("text")), "a block is marked neither 6502 nor text")
        for block in blocks:
            example = block.splitlines()[0].removeprefix("; examples/")
            self.assertIn(example, EXAMPLES, "a block's first line names its program")
            self.make(example, f"build/{example}.bin")
            self.write(f"{example}/manual.suite", self.as_suite(example, block))
            for engine in ENGINES:
                with self.subTest(block=block, engine=engine):
                    output = self.run_test65("manual.suite", "--engine", engine, cwd=example)
                    self.assertIn(f"\n{block.count('test(')} passed, 0 failed\n", output)
