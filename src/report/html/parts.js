// The pieces that every view is built from. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} name A tag, and any classes after dots.
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function element(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @type {(name: string, ...children: Child[]) => HTMLElement} */
const box = (name, ...children) => element(name, {}, ...children);

/** @type {(href: string, ...children: Child[]) => HTMLElement} */
const link = (href, ...children) => element("a", { href }, ...children);

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
const card = (title, ...children) => box("section.card", title && box("h2", title), ...children);

/** @type {(tone: string, text: string) => HTMLElement} */
const badge = (tone, text) => box(`span.badge.${tone}`, text);

const commas = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 }).format;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(part: number, whole: number) => number} */
const percentage = (part, whole) => (whole > 0 ? (100 * part) / whole : 0);

/**
 * Rounded down, so that only the whole is 100%.
 * @type {(part: number, whole: number) => string}
 */
const percent = (part, whole) => `${commas(Math.floor(percentage(10 * part, whole)) / 10)}%`;

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);

/** @type {(part: number, whole: number, tone?: string) => HTMLElement} */
const meter = (part, whole, tone = "plain") =>
  box(`span.meter.${tone}`, element("span", { style: `width:${percentage(part, whole)}%` }));

/** @type {(part: number, whole: number) => string} */
const toneOfShare = (part, whole) => (part >= 0.9 * whole ? "good" : part >= 0.6 * whole ? "caution" : "bad");

/** @type {(title: string, value: string, detail: string, href?: string, bar?: Child) => HTMLElement} */
const figure = (title, value, detail, href, bar) =>
  element(href ? "a.figure" : "div.figure", href ? { href } : {}, title, box("strong", value), detail, bar);

/** @type {(title: string, part: number, whole: number, what: string, href?: string) => HTMLElement | false} */
const shareFigure = (title, part, whole, what, href) =>
  whole > 0 && figure(title, percent(part, whole), `${commas(part)} of ${commas(whole)} ${what}`, href,
    meter(part, whole, toneOfShare(part, whole)));

const rowsAtOnce = 200;

/**
 * Rows are made only as they are asked for, which keeps a long list quick.
 * @template T
 * @param {T[]} items
 * @param {[title: string, kind: "wide" | "narrow" | "number" | "bar", cell: (item: T) => Child][]} columns
 */
function table(items, columns) {
  const body = box("tbody");
  const more = box("button");
  const addRows = () => {
    for (const item of items.slice(body.children.length, body.children.length + rowsAtOnce))
      body.append(box("tr", ...columns.map(([, kind, cell]) => box(`td.${kind}`, cell(item)))));
    more.textContent = `Show more (${commas(items.length - body.children.length)} left)`;
    more.hidden = body.children.length === items.length;
  };
  more.onclick = () => {
    const firstNew = body.children.length;
    addRows();
    body.children[firstNew].querySelector("a")?.focus();
  };
  addRows();
  const head = box("thead", box("tr", ...columns.map(([title, kind]) => box(`th.${kind}`, title))));
  return box("div.scroller", box("table", head, body), more);
}
