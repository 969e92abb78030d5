// Shows the view that the address names, as `#SECTION/ITEM/LINE`.

/** @type {{name: string, title: string, isPresent: boolean, view: (item: number) => Child[]}[]} */
const allSections = [
  { name: "overview", title: "Overview", isPresent: true, view: overview },
  {
    name: "tests", title: "Tests", isPresent: tests.length > 0,
    view: (item) => (tests[item] ? testView(tests[item]) : testListView()),
  },
  {
    name: "source", title: "Source", isPresent: report.sources.length > 0,
    view: (item) => (report.sources[item] ? sourceView(report.sources[item]) : sourceListView()),
  },
  { name: "profile", title: "Profile", isPresent: profiledCycles > 0, view: profileView },
  { name: "mutants", title: "Mutants", isPresent: survivors.length > 0, view: mutantsView },
];
const sections = allSections.filter((section) => section.isPresent);

const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

function showView() {
  const [name, item, line] = location.hash.slice(1).split("/");
  const shown = sections.find((section) => section.name === name) ?? sections[0];
  part("nav").replaceChildren(...sections.map((section) =>
    element("a", { href: `#${section.name}`, ...(section === shown && { "aria-current": "page" }) }, section.title)));
  part("main").replaceChildren(box("div", ...shown.view(Number(item))));
  document.title = `${part("h1").textContent} · test65`;
  const target = document.getElementById(`line-${line}`);
  (target ?? part("main")).focus({ preventScroll: true });
  if (target) target.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  part("#theme").textContent = isDark ? "Light theme" : "Dark theme";
  part("#theme").onclick = () => setTheme(!isDark);
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
setTheme(prefersDark.matches);

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !search.isConnected || event.target === search) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", showView);
part("footer").textContent = `Made by test65 ${report.version}`;
showView();
