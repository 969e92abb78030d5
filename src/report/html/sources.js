// Source files, with what ran, what it cost and which mutants survived.

const survivors = report.mutation?.survivors ?? [];
const sourceIndexes = new Map(report.sources.map((source, index) => [source.path, index]));
const codeLines = report.sources.flatMap((source) => (source.isCovered ? source.lines : []));

/**
 * Plain text, if the report does not have the file.
 * @type {(file: string, line: number, text: string) => Child}
 */
const sourceLink = (file, line, text) =>
  sourceIndexes.has(file) ? link(`#source/${sourceIndexes.get(file)}/${line}`, text) : text;

/** @param {Line[]} lines */
function coverageOf(lines) {
  const ways = lines.flatMap((line) => line.branches.flat());
  return {
    lines: lines.length,
    linesRun: lines.filter((line) => line.runs > 0).length,
    ways: ways.length,
    waysGone: ways.filter((count) => count > 0).length,
  };
}

/** @param {Line[]} lines @param {string} [href] */
function coverageFigures(lines, href) {
  const coverage = coverageOf(lines);
  return [
    shareFigure("Lines", coverage.linesRun, coverage.lines, "ran", href),
    shareFigure("Branches", coverage.waysGone, coverage.ways, "ways taken", href),
  ];
}

function sourceTable() {
  const rows = report.sources.map(({ path, lines }) => ({ path, ...coverageOf(lines) }));
  /** @type {Parameters<typeof table<typeof rows[0]>>[1]} */
  const columns = [["File", "wide", (row) => sourceLink(row.path, 0, row.path)]];
  if (codeLines.length > 0) {
    columns.push(
      ["Lines", "number", (row) => `${commas(row.linesRun)} / ${commas(row.lines)}`],
      ["", "bar", (row) => meter(row.linesRun, row.lines, toneOfShare(row.linesRun, row.lines))],
      ["Branches", "number", (row) => row.ways > 0 && `${commas(row.waysGone)} / ${commas(row.ways)}`]);
  }
  if (report.mutation)
    columns.push(["Survivors", "number", (row) => commas(survivors.filter(({ file }) => file === row.path).length)]);
  return table(rows, columns);
}

const sourceListView = () =>
  [box("h1", "Source"), box("div.figures", ...coverageFigures(codeLines)), card(null, sourceTable())];

/** @param {string} text @param {boolean} isC */
function highlighted(text, isC) {
  const pattern = isC ? /^()((?:"[^"]*"|[^"])*?)(\/\/.*|\/\*.*)?$/ : /^(\s*[\w@.]+:)?((?:"[^"]*"|';'|[^;"])*)(;.*)?$/;
  const [, label, code, comment] = (text.length < 500 && pattern.exec(text)) || ["", "", text, ""];
  return box("span.text", label && box("span.label", label), code, comment && box("span.comment", comment));
}

/** @param {Line} line */
const oneWayRemarks = (line) => line.branches
  .filter(([taken, notTaken]) => (taken > 0) !== (notTaken > 0))
  .map(([taken]) => box("span.remark", badge("caution", taken > 0 ? "always taken" : "never taken")));

/** @param {Mutant} mutant */
const survivorRemark = (mutant) => box("span.remark", survivorBadge(mutant), `${mutant.before} → ${mutant.after}`);

const linesInChunk = 100;
const lineHeight = 21;

/** @param {Source} source */
function listing(source) {
  const measured = new Map(source.lines.map((line) => [line.number, line]));
  const hottest = largest(source.lines, (line) => line.cycles);
  /** @type {Mutant[][]} */
  const mutantsByLine = [];
  for (const mutant of survivors.filter(({ file }) => file === source.path))
    (mutantsByLine[mutant.line] ??= []).push(mutant);
  const rows = source.text.replace(/\n$/, "").split("\n").map((text, index) => {
    const number = index + 1;
    const line = measured.get(number);
    const remarks = [
      ...(line ? oneWayRemarks(line) : []),
      ...(mutantsByLine[number] ?? []).map(survivorRemark),
    ];
    const tone = line?.runs === 0 ? "bad" : remarks.length > 0 ? "caution" : line ? "good" : "plain";
    const heat = `--share:${percentage(line?.cycles ?? 0, hottest)}%`;
    return element(`div.line.${tone}`, { id: `line-${number}`, tabindex: "-1" },
      box("span", String(number)),
      box("span", line && commas(line.runs)),
      line?.cycles ? element("span.heat", { style: heat }, commas(line.cycles)) : box("span"),
      highlighted(text, /\.(c|h|cc|cpp)$/.test(source.path)), ...remarks);
  });
  const widestFigure = commas(Math.max(hottest, largest(source.lines, (line) => line.runs))).length;
  const figureWidth = measured.size > 0 ? Math.max(widestFigure + 3, 10) : 0;
  const whole = element("section.card.listing", { style: `--figure-width:${figureWidth}ch` },
    measured.size > 0 && box("div.line.heading", ...["line", "runs", "cycles"].map((title) => box("span", title))));
  // The browser lays out only the chunks that are in sight.
  for (let first = 0; first < rows.length; first += linesInChunk) {
    const chunk = rows.slice(first, first + linesInChunk);
    const style = `contain-intrinsic-height:auto ${chunk.length * lineHeight}px`;
    whole.append(element("div.chunk", { style }, ...chunk));
  }
  return whole;
}

/** @param {Source} source */
const sourceView = (source) => [
  box("h1", source.path),
  source.lines.length > 0 && box("div.figures", ...coverageFigures(source.lines)),
  source.text ? listing(source) : box("p.note", "This file has changed since the build, so its lines are not shown."),
];
