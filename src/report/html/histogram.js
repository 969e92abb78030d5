// The cycles that a sweep's inputs took.

const mostBins = 72;

/**
 * Every bin spans the same whole number of cycles.
 * @param {Sweep} sweep
 */
function binsOf(sweep) {
  // Large counts come rounded down to a multiple of this; see model/cycle_histogram.h.
  const step = sweep.most < 4096 ? 1 : 2 ** (Math.floor(Math.log2(sweep.most)) - 9);
  const start = sweep.least - (sweep.least % step);
  const span = sweep.most - start + 1;
  const width = Math.ceil(span / mostBins / step) * step;
  const bins = Array.from({ length: Math.ceil(span / width) }, (_, at) => {
    const from = start + at * width;
    return { from: Math.max(from, sweep.least), to: Math.min(from + width - 1, sweep.most), inputs: 0 };
  });
  for (const [cycles, inputs] of sweep.histogram) {
    const bin = bins[Math.floor((cycles - start) / width)];
    if (bin) bin.inputs += inputs;
  }
  return bins;
}

/**
 * The pointer or the arrow keys choose a bar to read.
 * @param {Sweep} sweep
 */
function histogram(sweep) {
  const bins = binsOf(sweep);
  const tallest = largest(bins, (bin) => bin.inputs);
  const reading = element("span", { "aria-live": "polite" }, "cycles");
  // A rare worst case must stay visible.
  const bars = bins.map(({ inputs }) =>
    box("div", inputs > 0 && element("span", { style: `height:max(2px,${percentage(inputs, tallest)}%)` })));
  let chosen = 0;
  const choose = (/** @type {number} */ at) => {
    bars[chosen].className = "";
    chosen = Math.max(0, Math.min(at, bins.length - 1));
    bars[chosen].className = "chosen";
    const { from, to, inputs } = bins[chosen];
    reading.textContent = `${from < to ? `${commas(from)} to ` : ""}${counted(to, "cycle")}: ` +
      `${counted(inputs, "input")} (${percent(inputs, sweep.inputs)})`;
  };
  bars.forEach((bar, at) => (bar.onpointerenter = () => choose(at)));
  const label = "Inputs by cycles. The arrow keys read each bar.";
  const chart = element("div.bins", { tabindex: "0", role: "group", "aria-label": label }, ...bars);
  chart.onfocus = () => choose(chosen);
  chart.onkeydown = ({ key }) => choose(chosen + Number(key === "ArrowRight") - Number(key === "ArrowLeft"));
  return box("figure.histogram", chart,
    box("div.axis", box("span", commas(sweep.least)), reading, box("span", commas(sweep.most))));
}

/** @type {(title: Child, sweep: Sweep) => HTMLElement} */
const sweepCard = (title, sweep) =>
  card(title, sweep.histogram.length > 0 && histogram(sweep),
    box("p.faint", `${counted(sweep.inputs, sweep.sampled ? "sampled input" : "input")}. `,
      `Least ${commas(sweep.least)}, mean ${commas(sweep.total / sweep.inputs)}, most ${commas(sweep.most)} with `,
      box("code", sweep.slowest)));
