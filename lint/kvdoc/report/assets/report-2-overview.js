const FIRST_FINDINGS = 6;
const FIRST_BARS = 12;
const FIRST_CHIPS = 24;

function drawFindings() {
  $("findings").hidden = !findings.length;
  appendSome($("findings"), findings, FIRST_FINDINGS, (f) => {
    const p = packages.get(f.package);
    return make("div", "finding", p ? opener(p, "chip exempt", p.label) : [], make("div", "", findingSummary(f)));
  });
}

function drawTokens() {
  const costly = data.packages.filter((p) => p.tokens).sort((a, b) => b.tokens - a.tokens);
  $("tokens").hidden = !costly.length;
  appendSome($("tokens"), costly, FIRST_BARS, (p) => {
    const segments = p.items.filter((item) => item.tokens).sort((a, b) => b.tokens - a.tokens).map((item) => {
      const segment = make("i", item.kind, make("b", "", item.name));
      segment.style.flexGrow = item.tokens;
      segment.title = `${item.kind} ${item.name}: ${about(item.tokens)} tokens`;
      return segment;
    });
    const stack = make("span", "stack", segments);
    stack.style.width = `${(100 * p.tokens) / costly[0].tokens}%`;
    return opener(p, "cost", make("span", "", p.label), make("span", "", stack), make("span", "soft", about(p.tokens)));
  });
}

function drawPrefix() {
  const breaks = (p) => p.findings.some((f) => data.prefix_rules.includes(f.rule));
  const owns = (p) => p.cache_class === "prefix-stable" || p.items.some((item) => item.kind === "tool" || item.kind === "prompt");
  const groups = [
    ["breaking", "Break it today", "Their code or config has a prefix finding.", breaks],
    ["replacing", "Rewrite it", "They replace tokens that were already sent.", (p) => p.cache_class === "replacing"],
    ["prefix-stable", "Own part of it", "Editing their text invalidates all that follows.", owns],
    ["unclassed", "Might", "Undocumented, or the claim is free prose.", (p) => p.cache_class === "unclassed"],
  ];
  const placed = new Set();
  for (const [tone, title, meaning, test] of groups) {
    const members = data.packages.filter((p) => !placed.has(p) && test(p)).sort((a, b) => b.tokens - a.tokens);
    if (!members.length) continue;
    members.forEach((p) => placed.add(p));
    const chips = make("div", "chips");
    appendSome(chips, members, FIRST_CHIPS, (p) => opener(p, "chip", p.label));
    const label = make("div", "", make("i", "dot"), make("b", "", `${title}: ${members.length}`), make("p", "soft", meaning));
    $("prefix").append(make("div", `group ${tone}`, label, chips));
  }
  const others = data.packages.length - placed.size;
  if (others) $("prefix").append(make("p", "soft", `${placed.size ? "The other" : "None: all"} ${others} only append, call the model separately, or add nothing.`));
}

function drawMap(key) {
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

// Tab moves between folders, and the arrow keys within one.
$("map").onkeydown = ({ key, target }) => ({ ArrowRight: target.nextSibling, ArrowLeft: target.previousSibling })[key]?.focus();
drawFindings();
drawTokens();
drawPrefix();
