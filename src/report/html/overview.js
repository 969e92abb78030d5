// The first page: the verdict, and a little of everything else.

const shownInOverview = { failures: 5, sweeps: 4, tests: 5, survivors: 10 };

function headline() {
  const failed = withVerdict("failed").length;
  const passed = withVerdict("passed").length;
  if (report.mutation) {
    const { caught, scored } = report.mutation;
    return box("h1", "The tests caught ", box(`span.tinted.${toneOfShare(caught, scored)}`, commas(caught)),
      ` of ${counted(scored, "mutant")}`);
  }
  return failed > 0
    ? box("h1", box("span.tinted.bad", `${counted(failed, "test")} failed`), `, ${commas(passed)} passed`)
    : box("h1", box("span.tinted.good", `${counted(passed, "test")} passed`), ", none failed");
}

const inWords = new Intl.NumberFormat("en-US", { notation: "compact", compactDisplay: "long" }).format;

function testFigures() {
  const cycles = sum(tests, (test) => test.cycles);
  const [passed, failed, skipped] = ["passed", "failed", "skipped"].map((verdict) => withVerdict(verdict).length);
  const inputs = sum(tests.flatMap((test) => test.sweeps ?? []), (sweep) => sweep.inputs);
  return [
    figure("Tests", commas(tests.length), `${commas(failed)} failed, ${commas(skipped)} skipped`, "#tests",
      meter(passed, passed + failed, failed > 0 ? "good.rest-failed" : "good")),
    figure("Cycles", cycles < 1e10 ? commas(cycles) : inWords(cycles),
      inputs > 0 ? `with ${counted(inputs, "sweep input")}` : "in all tests"),
  ];
}

/** @param {string} text */
const note = (text) =>
  box("p.note", ...text.split(/(--[a-z]+ FILE)/).map((piece, at) => (at % 2 === 1 ? box("code", piece) : piece)));

function overview() {
  const failed = withVerdict("failed");
  const unshownFailures = failed.length - shownInOverview.failures;
  const sweeps = tests.flatMap((test) => (test.sweeps ?? []).map((sweep) => ({ test, sweep })));
  const allFailures = link("#tests", `${counted(unshownFailures, "more failure")}`);
  allFailures.onclick = () => (verdictMenu.value = "Failed");
  return [
    headline(),
    ...report.notes.map(note),
    box("div.figures", ...(report.mutation ? mutationFigures(report.mutation) : testFigures()),
      ...coverageFigures(codeLines, "#source")),
    ...failed.slice(0, shownInOverview.failures).map((test) =>
      card(box("span", badge("failed", "failed"), " \u2002", link(test.href, test.name)), printed(test.failure ?? ""))),
    unshownFailures > 0 && box("p", allFailures),
    profiledCycles > 0 && flameGraph(),
    survivors.length > 0 &&
      card(link("#mutants", "Surviving mutants"), survivorTable(reachedFirst().slice(0, shownInOverview.survivors))),
    box("div.columns", ...sweeps.slice(0, shownInOverview.sweeps).map(({ test, sweep }) =>
      sweepCard(link(test.href, test.name), sweep))),
    tests.length > 0 && card("Slowest tests", testTable(slowestFirst(tests).slice(0, shownInOverview.tests))),
    report.mutation && report.sources.length > 0 && card("Source", sourceTable()),
  ];
}
