function drawItem(item) {
  const parameters = item.parameters.map((one) =>
    make("li", "", make("code", "", one.name), make("span", "soft", ` ${one.type}${one.required ? "" : ", optional"} `), one.text));
  const title = make("summary", item.kind, make("i", "dot"), make("b", "", item.name), make("span", "soft", ` ${item.kind}${item.tokens ? `, ${about(item.tokens)}` : ""}`));
  return make("details", "item", title, make("p", "", place(item)), item.text ? make("pre", "", item.text.trim()) : [], make("ul", "", parameters));
}

function drawPanel(p) {
  const section = (title, parts) => (parts.length ? [make("h3", "", title), parts] : []);
  const readme = make("div", "readme");
  // This is the one piece of HTML in the data. It was rendered with the README's own HTML kept as text.
  readme.innerHTML = p.section;
  $("title").textContent = p.path;
  $("detail").replaceChildren(make("div", "",
    make("ul", "legend", [p.name, tagged(p.status), tagged(p.cache_class), p.tokens && `${about(p.tokens)} tokens`].filter(Boolean).map((item) => make("li", "", item))),
    make("p", "soft", data.statuses[p.status], p.exemption ? ` The reason: ${p.exemption}` : ""),
    section("Findings", p.findings.map((f) => [
      findingSummary(f),
      f.related.map((related) => make("p", "soft", place(related), " ", withCode(related.note))),
      make("p", "soft", withCode(f.help)),
    ])),
    section("What the source shows the model", [...p.items].sort((a, b) => b.tokens - a.tokens).map(drawItem)),
    section("What the README says", p.section ? [readme] : []),
    section("Evidence", p.evidence.map((e) => [make("p", "", place(e), ` ${e.meaning}${e.sure ? "" : " (likely)"}`), e.code ? make("pre", "", e.code) : []])),
    section("To overrule", p.overruling.map((line) => make("p", "", withCode(line)))),
  ));
}
