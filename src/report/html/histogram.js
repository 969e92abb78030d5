// The cycles that a sweep's inputs took.

const mostBins = 72;

/** @type {(one: number, other: number) => number} */
const commonDivisor = (one, other) => (other === 0 ? one : commonDivisor(other, one % other));

/**
 * Cycles often come in steps, from a loop or from rounding. Each bin has as many steps, or the chart would show a comb.
 * @param {Sweep} sweep
 */
function binsOf(sweep) {
  const [start] = sweep.histogram[0];
  const step = sweep.histogram.reduce((divisor, [cycles]) => commonDivisor(divisor, cycles - start), 0) || 1;
  const span = largest(sweep.histogram, ([cycles]) => cycles) - start + 1;
  const width = Math.ceil(span / mostBins / step) * step;
  const bins = Array.from({ length: Math.ceil(span / width) }, (_, at) => {
    const within = (/** @type {number} */ cycles) => Math.max(sweep.least, Math.min(cycles, sweep.most));
    return { from: within(start + at * width), to: within(start + (at + 1) * width - step), inputs: 0 };
  });
  for (const [cycles, inputs] of sweep.histogram) bins[Math.floor((cycles - start) / width)].inputs += inputs;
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
      `Least ${commas(sweep.least)}, mean ${commas(sweep.total / sweep.inputs)}, most ${commas(sweep.most)}.`,
      box("br"), "Slowest: ", box("code", sweep.slowest)));
