// The list of tests, and the page of one.

const tests = report.tests.map((test, index) => ({ ...test, href: `#tests/${index}` }));
/** @typedef {typeof tests[0]} ListedTest */

const withVerdict = (/** @type {string} */ verdict) => tests.filter((test) => test.verdict === verdict);
const slowestFirst = (/** @type {ListedTest[]} */ list) => [...list].sort((one, other) => other.cycles - one.cycles);

/** @param {ListedTest[]} list */
function testTable(list) {
  const most = largest(list, (test) => test.cycles);
  return table(list, [
    ["Result", "narrow", (test) => badge(test.verdict, test.verdict)],
    ["Test", "wide", (test) => box("span", link(test.href, test.name), box("span.faint", " \u2002", test.description))],
    ["Cycles", "number", (test) => test.verdict !== "skipped" && commas(test.cycles)],
    ["", "bar", (test) => meter(test.cycles, most)],
  ]);
}

/** @type {(label: string, options: string[]) => HTMLSelectElement} */
const menu = (label, options) => /** @type {HTMLSelectElement} */ (
  element("select", { "aria-label": label }, ...options.map((option) => box("option", option))));

// These outlive the view, so that coming back from a test finds the list as it was.
const search = /** @type {HTMLInputElement} */ (
  element("input", { type: "search", placeholder: "Search names and files (press /)", "aria-label": "Search tests" }));
const verdictMenu = menu("Result", ["All results", "Failed", "Passed", "Skipped"]);
const orderMenu = menu("Order", ["File order", "Slowest first"]);

function testListView() {
  const results = card(null);
  const count = element("span.faint", { role: "status" });
  const update = () => {
    const wanted = search.value.toLowerCase();
    const found = (verdictMenu.selectedIndex > 0 ? withVerdict(verdictMenu.value.toLowerCase()) : tests)
      .filter((test) => `${test.name} ${test.description} ${test.place}`.toLowerCase().includes(wanted));
    count.textContent = counted(found.length, "test");
    const ordered = orderMenu.selectedIndex > 0 ? slowestFirst(found) : found;
    results.replaceChildren(found.length > 0 ? testTable(ordered) : "No test matches.");
  };
  search.oninput = verdictMenu.onchange = orderMenu.onchange = update;
  update();
  return [box("h1", "Tests"), box("div.toolbar", search, verdictMenu, orderMenu, count), results];
}

const printed = (/** @type {string} */ text) => element("pre", { tabindex: "0" }, text);

/** @param {ListedTest} test */
function testView(test) {
  const sweeps = test.sweeps ?? [];
  return [
    box("h1", test.name),
    test.description && box("p", test.description),
    box("div.toolbar.faint", badge(test.verdict, test.verdict), `${counted(test.cycles, "cycle")} · ${test.place}`),
    test.failure && card("Failure", printed(test.failure)),
    ...sweeps.map((sweep, at) => sweepCard(sweeps.length > 1 ? `Sweep ${at + 1}` : "Sweep", sweep)),
    test.output && card("Output", printed(test.output)),
  ];
}
