// The flame graph, which is derived from the call graph.

/**
 * @typedef {object} Vertex A routine, a ring of routines that call each other, or the tests.
 * @property {string} name
 * @property {number} cycles With its callees.
 * @property {Map<Vertex, number>} callees The cycles that it spent in each.
 *
 * @typedef {{vertex: Vertex, cycles: number, parent: Frame | null}} Frame
 */

const frameHeight = 26;
const narrowestFrame = 0.002;
const profiledCycles = sum(report.routines, (routine) => routine.own);

/** For each routine, the first of its ring. */
function ringLeaders() {
  const leaders = report.routines.map((_, index) => index);
  /** @type {(index: number) => number} */
  const leaderOf = (index) => (leaders[index] === index ? index : (leaders[index] = leaderOf(leaders[index])));
  for (const { caller, callee } of report.calls.filter((call) => call.recursive)) {
    const pair = [leaderOf(caller), leaderOf(callee)];
    leaders[Math.max(...pair)] = Math.min(...pair);
  }
  return leaders.map(leaderOf);
}

/** With each ring as one vertex, no path goes round. Returns the vertex of the tests. */
function callGraph() {
  const leaders = ringLeaders();
  /** @type {Vertex[]} */
  const vertices = report.routines.map(({ name, inclusive }) => ({ name, cycles: inclusive, callees: new Map() }));
  /** @type {Vertex} */
  const root = { name: "all tests", cycles: profiledCycles, callees: new Map() };
  /** @type {(caller: Vertex, callee: Vertex, cycles: number) => unknown} */
  const addCall = ({ callees }, callee, cycles) => callees.set(callee, (callees.get(callee) ?? 0) + cycles);
  vertices.forEach((vertex, index) => {
    if (leaders[index] === index) addCall(root, vertex, vertex.cycles);
    else vertices[leaders[index]].name += ` + ${vertex.name}`;
  });
  // What no routine spent in a vertex, the tests did.
  for (const { caller, callee, cycles } of report.calls.filter((call) => !call.recursive)) {
    addCall(vertices[leaders[caller]], vertices[leaders[callee]], cycles);
    addCall(root, vertices[leaders[callee]], -cycles);
  }
  return root;
}

/** @type {(frame: Frame | null) => Frame[]} */
const pathTo = (frame) => (frame ? [...pathTo(frame.parent), frame] : []);

/**
 * A call graph has no whole stacks, so a routine's callees are shared among its callers in proportion.
 * @param {Frame} frame
 * @returns {Frame[]} The widest first.
 */
function framesBelow(frame) {
  const calls = [...frame.vertex.callees].filter(([, cycles]) => cycles > 0).sort((one, other) => other[1] - one[1]);
  const whole = Math.max(frame.vertex.cycles, sum(calls, ([, cycles]) => cycles));
  return calls.map(([vertex, cycles]) => ({ vertex, cycles: (cycles * frame.cycles) / whole, parent: frame }));
}

/**
 * A routine keeps its colour wherever it appears.
 * @param {string} name
 */
const hueOf = (name) => 8 + [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 43, 0);

function flameGraph() {
  const graph = box("div.flame");
  const reading = box("p.faint", "Width is cycles, and callees hang below their callers. Choose a routine to zoom in.");

  /** @type {(frame: Frame, depth: number, left: number, width: number) => HTMLElement} */
  const addFrame = (frame, depth, left, width) => {
    const name = frame.vertex.name;
    const label = `${name}: ${counted(Math.round(frame.cycles), "cycle")} (${percent(frame.cycles, profiledCycles)})`;
    const style = `top:${depth * frameHeight}px;left:${100 * left}%;width:${100 * width}%;--hue:${hueOf(name)}`;
    const button = element(frame.parent ? "button" : "button.ancestor", { style, "aria-label": label }, name);
    button.onpointerenter = button.onfocus = () => (reading.textContent = label);
    button.onclick = () => zoomTo(frame).focus();
    return graph.appendChild(button);
  };

  /**
   * Returns the depth below the lowest frame.
   * @type {(frame: Frame, depth: number, left: number, width: number) => number}
   */
  const addBelow = (frame, depth, left, width) => {
    let bottom = depth;
    for (const inner of framesBelow(frame)) {
      const innerWidth = (width * inner.cycles) / frame.cycles;
      if (!(innerWidth >= narrowestFrame)) break;
      addFrame(inner, depth, left, innerWidth);
      bottom = Math.max(bottom, addBelow(inner, depth + 1, left, innerWidth));
      left += innerWidth;
    }
    return bottom;
  };

  /** @type {(frame: Frame) => HTMLElement} */
  const zoomTo = (frame) => {
    graph.replaceChildren();
    const path = pathTo(frame).map((outer, depth) => addFrame(outer, depth, 0, 1));
    for (const outer of path.slice(0, -1)) outer.classList.add("ancestor");
    graph.style.height = `${addBelow(frame, path.length, 0, 1) * frameHeight}px`;
    return path[path.length - 1];
  };

  zoomTo({ vertex: callGraph(), cycles: profiledCycles, parent: null });
  return card("Where the cycles go", graph, reading);
}
