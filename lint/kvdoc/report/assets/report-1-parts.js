"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const packages = new Map(data.packages.map((p) => [p.path, p]));
const VALUES = {
  status: ["documented", "short-form", "incomplete", "missing", "exempt", "not-required"],
  cache_class: ["replacing", "prefix-stable", "unclassed", "append-only", "independent", "none"],
};

for (const f of data.known_findings) f.known = true;
// New before known, errors before warnings.
const findings = [...data.findings, ...data.known_findings].sort((a, b) => !!a.known - !!b.known || a.severity.localeCompare(b.severity));
for (const p of data.packages) p.findings = [];
for (const f of findings) packages.get(f.package)?.findings.push(f);
for (const p of data.packages) p.problems = p.findings.length;

// Strings become text nodes, so nothing from the source is ever parsed as HTML.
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

// Shows the first few, and a button for the others.
function appendSome(parent, values, limit, draw) {
  parent.append(...values.slice(0, limit).map(draw));
  if (values.length <= limit) return;
  const more = make("button", "more", `and ${values.length - limit} more`);
  more.onclick = () => {
    const added = values.slice(limit).map(draw);
    more.replaceWith(...added);
    (added[0].querySelector("button") ?? added[0]).focus();
  };
  parent.append(more);
}

const tagged = (value) => [make("i", `dot ${value}`), value];
const place = (at) => make("code", "soft", `${at.path}:${at.line}`);
const about = (tokens) => `≈${tokens.toLocaleString("en")}`;
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", "", part) : part));

function findingSummary(f) {
  const message = f.differences.length ? "this quote differs from the source" : f.message;
  const side = (name, d, tag, words) => make("p", "side", make("span", "soft", name), make("span", "", d.before, " ", words ? make(tag, "", words) : [], d.after));
  return [
    make("p", "", make("b", f.known ? "soft" : f.severity, f.rule), f.known ? make("span", "known", "known") : [], " ", withCode(message), " ", place(f)),
    f.differences.map((d) => make("div", "diff", side("README", d, "del", d.readme), side("Source", d, "ins", d.source))),
  ];
}
