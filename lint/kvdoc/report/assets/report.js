"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const packages = new Map(data.packages.map((p) => [p.path, p]));
const VALUES = {
  status: ["documented", "short-form", "incomplete", "missing", "exempt", "not-required"],
  cache_class: ["replacing", "prefix-stable", "unclassed", "append-only", "independent", "none"],
};
const FIRST_ROWS = 300;
const FIRST_CHIPS = 24;

for (const p of data.packages) p.findings = [];
for (const f of [...data.findings, ...data.known_findings]) packages.get(f.package)?.findings.push(f);
for (const p of data.packages) p.problems = p.findings.length;

// Strings become text nodes, so nothing from a README is ever parsed as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat(Infinity)) element.append(child);
  return element;
}

function opener(p, className, ...children) {
  const button = make("button", className, children);
  button.dataset.path = button.title = p.path;
  return button;
}

const tagged = (value) => [make("i", `dot ${value}`), value];
const shortName = (p) => (p.path === "." ? "(root)" : p.path.split("/").pop());

// Code spans and bold are shown as such. A link is shown as its text, and is never live.
function prose(text) {
  return text.split("\n\n").map((paragraph) =>
    make("p", "", paragraph.replace(/\[([^\][]*)\]\([^()\s]*\)/g, "$1").split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, at) =>
      at % 2 === 0 ? part : part[0] === "`" ? make("code", "", part.slice(1, -1)) : make("b", "", part.slice(2, -2)))));
}

function drawPrefix() {
  const breaks = (p) => p.findings.some((f) => data.prefix_rules.includes(f.rule));
  const groups = [
    ["breaking", "Break it today", "Their code or config has a prefix finding.", breaks],
    ["replacing", "Rewrite it", "They replace tokens that were already sent.", (p) => p.cache_class === "replacing"],
    ["prefix-stable", "Own part of it", "Editing their text invalidates all that follows.", (p) => p.cache_class === "prefix-stable"],
    ["unclassed", "Might", "Undocumented, or the claim is free prose.", (p) => p.cache_class === "unclassed"],
  ];
  const placed = new Set();
  for (const [tone, title, about, test] of groups) {
    const members = data.packages.filter((p) => !placed.has(p) && test(p));
    if (!members.length) continue;
    members.forEach((p) => placed.add(p));
    members.sort((a, b) => b.quoted_bytes - a.quoted_bytes);
    const chip = (p) => opener(p, "chip", shortName(p));
    const chips = make("div", "chips", members.slice(0, FIRST_CHIPS).map(chip));
    if (members.length > FIRST_CHIPS) {
      const more = make("button", "chip more", `and ${members.length - FIRST_CHIPS} more`);
      more.onclick = () => {
        const added = members.slice(FIRST_CHIPS).map(chip);
        more.replaceWith(...added);
        added[0].focus();
      };
      chips.append(more);
    }
    const label = make("div", "", make("i", "dot"), make("b", "", `${title}: ${members.length}`), make("p", "soft", about));
    $("prefix").append(make("div", `group ${tone}`, label, chips));
  }
  const others = data.packages.length - placed.size;
  if (others) $("prefix").append(make("p", "soft", `${placed.size ? "The other" : "None: all"} ${others} only append, call the model separately, or add nothing.`));
}

function drawMap() {
  const key = $("colour").value;
  const counts = VALUES[key].map((value) => [value, data.packages.filter((p) => p[key] === value).length]);
  $("legend").replaceChildren(...counts.filter(([, n]) => n).map(([value, n]) => make("li", "", tagged(value), ` ${n}`)));
  const top = data.folders[0]?.[0].split("/")[0] + "/";
  const shared = data.folders.every(([folder]) => folder.startsWith(top)) ? top.length : 0;
  $("map").replaceChildren(...data.folders.map(([folder, paths]) =>
    make("div", "folder", folder.slice(shared), make("div", "tiles", paths.map((path, at) => {
      const p = packages.get(path);
      const tile = opener(p, `tile ${p[key]}`);
      tile.title = tile.ariaLabel = `${path}: ${p[key]}`;
      tile.tabIndex = at ? -1 : 0;
      return tile;
    })))));
}

const order = { key: "path", sign: 1 };

function drawTable(limit = FIRST_ROWS) {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const text = (p) => (p.text ??= [p.path, p.statement, p.findings.map((f) => f.rule),
    p.entries.map((e) => [e.title, e.fields.map((f) => [f.text, f.quotes])])].flat(Infinity).join(" ").toLowerCase());
  const shown = data.packages.filter((p) =>
    Object.keys(VALUES).every((key) => !$(key).value || p[key] === $(key).value) && words.every((word) => text(p).includes(word)));
  const rank = (p) => VALUES[order.key]?.indexOf(p[order.key]) ?? p[order.key];
  shown.sort((a, b) => order.sign * ((rank(a) > rank(b)) - (rank(a) < rank(b))));
  $("rows").replaceChildren(...shown.slice(0, limit).map((p) => {
    const cells = [opener(p, "", p.path), tagged(p.status), tagged(p.cache_class), p.quoted_bytes ? p.quoted_bytes.toLocaleString("en") : "", p.problems || ""];
    const row = make("tr", "", cells.map((cell) => make("td", "", cell)));
    row.dataset.path = p.path;
    return row;
  }));
  $("count").textContent = `${shown.length} of ${data.packages.length}`;
  $("rest").hidden = shown.length <= limit;
  $("rest").textContent = `Show the other ${shown.length - limit}`;
}

function openPackage(p) {
  const place = (at) => make("code", "", `${at.path}:${at.line}`);
  const section = (title, items) => (items.length ? [make("h3", "", title), items] : []);
  const title = make("h2", "", p.path);
  title.id = "title";
  $("detail").replaceChildren(make("div", "",
    title,
    make("ul", "legend", [tagged(p.status), tagged(p.cache_class), `${p.quoted_bytes.toLocaleString("en")} bytes quoted`].map((item) => make("li", "", item))),
    section("Findings", p.findings.map((f) => [
      make("p", "", make("b", f.severity, f.rule), " ", f.message, " ", place(f)),
      f.related.map((related) => make("p", "soft", place(related), " ", related.note)),
      make("div", "soft", prose(f.help)),
    ])),
    p.statement ? [make("h3", "", "Short form"), prose(p.statement)] : [],
    p.entries.map((entry) => [
      p.statement ? [] : make("h3", "", entry.title.replaceAll("`", "") || "Entry", make("span", "", tagged(entry.cache_class))),
      entry.fields.map((field) => [make("h4", "", field.name), prose(field.text), field.quotes.map((quote) => make("pre", "", quote))]),
    ]),
    make("h3", "", "Evidence"),
    p.evidence.length ? p.evidence.map((e) => make("p", "", place(e), ` ${e.signal}${e.sure ? "" : " (likely)"}`))
      : make("p", "soft", "Nothing in its source or the config marks it as model-visible."),
  ));
  dialog.showModal();
  dialog.scrollTop = 0;
}

const dialog = document.querySelector("dialog");
document.addEventListener("click", ({ target }) => {
  const p = packages.get(target.closest("[data-path]")?.dataset.path);
  const key = target.dataset.sort;
  if (p) openPackage(p);
  else if (target === dialog || target === $("close")) dialog.close();
  else if (key) {
    order.sign = key === order.key ? -order.sign : key === "path" || VALUES[key] ? 1 : -1;
    order.key = key;
    document.querySelector("[aria-sort]").removeAttribute("aria-sort");
    target.parentNode.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    drawTable();
  }
});
// Tab moves between folders, and the arrow keys within one.
$("map").onkeydown = ({ key, target }) => ({ ArrowRight: target.nextSibling, ArrowLeft: target.previousSibling })[key]?.focus();
for (const [key, values] of Object.entries(VALUES)) $(key).append(...values.map((value) => make("option", "", value)));
for (const id of ["search", "status", "cache_class"]) $(id).oninput = () => drawTable();
$("rest").onclick = () => drawTable(Infinity);
$("colour").oninput = drawMap;
drawPrefix();
drawMap();
drawTable();
