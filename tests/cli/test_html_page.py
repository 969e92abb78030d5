"""--html, in a browser."""

import json
import os
import unittest

from browser import CHROMIUM, Browser
from harness import Case, suite

PROGRAM = b"""\
.proc outer ; </script><script>window.hacked = 1</script> \xe9
  jsr wait
  bcs unused
  rts
unused: nop
.endproc
.proc wait
  dex
  bne wait
  rts
.endproc
"""
CALL = "x = 2 jsr([outer])"
SWEEP = 'test("sweep") { forall(i = {1, 1, 1, 3}) { x = i jsr([outer]) } }'
HOSTILE_NAMES = [
    "</script><script>window.hacked = 1</script>",
    "<!--<script>",
    "<img src=x onerror=hacked=1>",
    "@data@",
]


def setUpModule():
    if not CHROMIUM:
        assert not os.environ.get("TEST65_REQUIRE_BROWSER"), "the required browser is missing"
        print("skipped: chromium is not on PATH; `tools/setup.sh browser` installs it")
        raise unittest.SkipTest


class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.assemble(PROGRAM)

    def open_report(self, *arguments, status=0):
        self.run_test65(*arguments, "--html", "out", status=status)
        self.assertEqual(os.listdir(self.folder / "out"), ["index.html"])
        self.browser.open(self.folder / "out" / "index.html")

    def texts(self, selector):
        return self.browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")

    def follow(self, href):
        """Clicks the link, which must be on the page."""
        self.browser.evaluate(f"""new Promise((done) => {{
            if (location.hash === "{href}") return done();
            addEventListener("hashchange", () => done(), {{once: true}});
            document.querySelector('a[href="{href}"]').click();
        }})""")

    def follow_all_links(self):
        """Returns the text of each view."""
        views = {}

        def visit(href):
            self.follow(href)
            views[href] = self.texts("main")[0]
            for inner in self.browser.evaluate("[...document.links].map(a => a.getAttribute('href'))"):
                if inner not in views:
                    visit(inner)
                    self.browser.evaluate(f"location.hash = '{href}'; new Promise(done => onhashchange = done)")

        visit("#overview")
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)
        self.assertIsNone(self.browser.evaluate("window.hacked"))
        return views

    def test_every_link_works_and_names_stay_text(self):
        tests = [f'test("{name}", "{name}") {{ {CALL} assert(x == 1, "{name}") }}' for name in HOSTILE_NAMES]
        self.write("t.6502", suite(*tests, SWEEP))
        self.write(os.fsdecode(b"u\xff.6502"), suite(f'test("stray ?") {{ {CALL} }}').encode().replace(b"?", b"\xff"))
        self.open_report(status=1)
        views = self.follow_all_links()
        self.assertIn("4 tests failed, 2 passed", views["#overview"])
        for number, name in enumerate([*HOSTILE_NAMES, "sweep", "stray \ufffd"]):
            self.assertTrue(views[f"#tests/{number}"].startswith(f"s / {name}"))
        self.assertIn("window.hacked = 1</script> \ufffd", views["#source/0/0"])

    def test_figures_are_the_same_from_a_run_and_a_merge(self):
        self.write("t.6502", suite(SWEEP))
        for index in (1, 2):
            self.run_test65("--shard", f"{index}/2", "--json", f"{index}.json", "--html", "part")
        for command in (["run"], ["merge", "1.json", "2.json"]):
            self.open_report(*command)
            self.assertEqual(self.texts(".flame button"), ["all tests", "outer", "wait"])
            self.browser.evaluate("document.querySelector('.bins').focus()")
            self.browser.press("ArrowLeft")
            self.assertIn("24 cycles: 3 inputs (75%)", self.texts(".axis")[0])
            self.follow("#source")
            self.follow("#source/0/0")
            self.assertEqual(self.texts("#line-8 > span")[:3], ["8", "6", "12"])
            self.assertEqual(self.texts(".line.bad .text"), ["unused: nop"])
            self.assertEqual(self.texts("#line-3 .remark"), ["never taken"])

    def test_a_huge_sweep_is_not_measured_unasked(self):
        self.write("t.6502", suite('test("t") { forall(i = 0..$ffffff) { x = 1 jsr([outer]) assert(i < 9) } }'))
        self.open_report(status=1)
        self.assertIn("--profile", self.texts(".note")[0])
        self.assertEqual(self.texts("nav a"), ["Overview", "Tests"])

    def test_ten_thousand_tests_can_be_searched_by_keyboard(self):
        self.write("t.6502", suite(*(f'test("t{number}") {{ {CALL} }}' for number in range(10_000))))
        self.open_report("-q")
        self.follow("#tests")
        self.assertEqual(len(self.texts("tbody tr")), 200)
        for key in "/t9999":
            self.browser.press(key, key)
        self.assertEqual(self.texts("tbody a"), ["s / t9999"])

    def test_survivors_are_on_their_lines(self):
        self.write("t.6502", suite(f'test("t") {{ {CALL} assert(x == 0) }}'))
        self.open_report("mutate")
        self.assertIn("#mutants", self.follow_all_links())
        self.follow("#source")
        self.follow("#source/0/0")
        self.assertRegex(" ".join(self.texts("#line-3 .remark")), "survived(?i:bcs)")
