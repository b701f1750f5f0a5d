// The address holds the whole view, so a link, a reload and Back all give the same one.
const CONTROLS = ["search", "status", "cache_class", "colour"];
const DEFAULTS = { colour: "status" };
const FIRST_ROWS = 300;
const dialog = document.querySelector("dialog");
let drawn = {};

const view = () => ({ ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

function go(change, isStep) {
  const next = Object.entries({ ...view(), ...change }).filter(([key, value]) => value && value !== DEFAULTS[key]);
  history[isStep ? "pushState" : "replaceState"](isStep ? { opened: true } : history.state, "", `#${new URLSearchParams(next)}`);
  draw();
}

// 0 is the best match, and -1 none.
function relevance(p, query) {
  const names = [p.name, p.path, p.path.split("/").pop()].map((name) => name.toLowerCase());
  const words = query.split(/\s+/);
  p.text ??= [names, p.findings.map((f) => f.rule), p.items.map((item) => [item.name, item.text]), p.section.replace(/<[^>]*>/g, "")].flat(2).join(" ").toLowerCase();
  return [
    names.includes(query),
    names.some((name) => name.split(/[^a-z0-9]+/).includes(query)),
    words.every((word) => names.join(" ").includes(word)),
    p.items.some((item) => item.name.toLowerCase() === query),
    words.every((word) => p.text.includes(word)),
  ].indexOf(true);
}

function drawTable({ search = "", sort = "", ...filters }, limit = FIRST_ROWS) {
  const query = search.trim().toLowerCase();
  const key = sort.replace(/^-/, "");
  const sign = sort.startsWith("-") ? -1 : 1;
  for (const p of data.packages) p.relevance = query ? relevance(p, query) : 0;
  const shown = data.packages.filter((p) => p.relevance >= 0 && Object.keys(VALUES).every((name) => !filters[name] || p[name] === filters[name]));
  const rank = (p) => (key ? (VALUES[key]?.indexOf?.(p[key]) ?? p[key]) : p.relevance);
  shown.sort((a, b) => sign * ((rank(a) > rank(b)) - (rank(a) < rank(b))));
  $("rows").replaceChildren(...shown.slice(0, limit).map((p) => {
    const name = p.name && !p.path.endsWith(p.name) ? make("span", "soft", ` ${p.name}`) : [];
    const cells = [[opener(p, "", p.path), name], tagged(p.status), tagged(p.cache_class), p.tokens ? about(p.tokens) : "", p.problems || ""];
    const row = make("tr", "", cells.map((cell) => make("td", "", cell)));
    row.dataset.path = p.path;
    return row;
  }));
  const direction = sign > 0 ? "ascending" : "descending";
  for (const button of document.querySelectorAll("[data-sort]")) button.parentNode.ariaSort = button.dataset.sort === key ? direction : null;
  $("overview").hidden = !!query;
  $("count").textContent = `${shown.length} of ${data.packages.length}`;
  $("none").hidden = shown.length > 0;
  $("rest").hidden = shown.length <= limit;
  $("rest").textContent = `Show the other ${shown.length - limit}`;
}

function draw() {
  const { package: path, ...now } = view();
  if (!Object.hasOwn(VALUES, now.colour)) now.colour = DEFAULTS.colour;
  for (const id of CONTROLS) if ($(id).value !== (now[id] ?? "")) $(id).value = now[id] ?? "";
  if (now.colour !== drawn.colour) drawMap(now.colour);
  // Left as it is, the table keeps the button that the focus goes back to.
  if (JSON.stringify(now) !== JSON.stringify(drawn)) drawTable(now);
  drawn = now;
  if (!packages.has(path)) return dialog.close();
  drawPanel(packages.get(path));
  if (!dialog.open) dialog.showModal();
  $("detail").scrollTop = 0;
}

function closePanel() {
  if (history.state?.opened) history.back();
  else go({ package: "" });
}

document.addEventListener("click", ({ target }) => {
  const path = target.closest("[data-path]")?.dataset.path;
  const key = target.dataset.sort;
  if (packages.has(path)) go({ package: path }, true);
  else if (target === dialog || target === $("close")) closePanel();
  else if (key) {
    const [first, second] = key === "path" || VALUES[key] ? [key, `-${key}`] : [`-${key}`, key];
    go({ sort: view().sort === first ? second : first });
  }
});
dialog.oncancel = (event) => {
  event.preventDefault();
  closePanel();
};
for (const [key, values] of Object.entries(VALUES)) $(key).append(...values.map((value) => make("option", "", value)));
for (const id of CONTROLS) $(id).oninput = () => go({ [id]: $(id).value });
$("rest").onclick = () => drawTable(view(), Infinity);
onpopstate = onpageshow = draw;
draw();
