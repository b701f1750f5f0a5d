"""How far a hazard is followed. `HERE` marks the line of the one finding, and a row without it has none."""

import pytest

from project import FULL

FRAMES = {
    "ts": "%s\nfunction ask(h, on, key, all) { client.messages.create({ model, %s }) }",
    "py": "%s\ndef ask(h, on, key): client.messages.create(model='m', %s)",
    "go": "%s\nfunc ask(h []M, r *R) { client.Chat(ctx, ChatRequest{Model: m, %s}) }",
    "rs": "%s\nfn ask(h: Vec<M>, r: R) { ChatRequest { model, %s }; }",
    "java": "class A { %s\nvoid ask(List<M> h) { MessageCreateParams.builder().%s.build(); } }",
}
NOW = "const now = Date.now() // HERE\n"
QUIET = "const now = Date.now()\n"
SLOTS = "const slots = {\n day: () => 'Monday',\n time: () => Date.now(), %s\n}\nconst fill = (t) => t.replace(/x/g, (_, k) => slots[k]())"
HISTORY = "function cut(h) {\n%s\nreturn h }"
PY_HISTORY = "def cut(h):\n    %s\n    return h"

VOLATILE = [
    # Through values.
    ("ts", NOW, "system: `At ${on || now}`"),
    ("ts", NOW, "system: `At ${on && now}`"),
    ("ts", QUIET, "system: `At ${now && on}`"),
    ("ts", NOW, "system: `At ${now / 1000 - 1}`"),
    ("ts", NOW + "const p = [now, 'a']", "system: `At ${p[0]}`"),
    ("ts", QUIET + "const p = [now, 'a']", "system: `At ${p[1]}`"),
    ("ts", NOW + "const p = [now, 'a']", "system: `At ${p[key]}`"),
    ("ts", NOW, "system: `At ${names[now]}`"),
    ("ts", NOW + "const p = { a: now, b: 1 }", "system: `At ${p[key]}`"),
    ("ts", NOW + "const p = { [k]: now }", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = { a: now }, q = { ...p }", "system: `At ${q.a}`"),
    ("ts", NOW + "const p = {}; p.a = now", "system: `At ${p.a}`"),
    ("ts", QUIET + "const p = {}; p.a = now", "system: `At ${p.b}`"),
    ("ts", QUIET + "const p = { a: now }; p.a = 'x'", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = { a: now }; if (late) p.a = 'x'", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = { a: now }; p[k] = 'x'", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = { a: now }; p.b = 'x'", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = {}; p.text = `At ${now}`", "system: [p]"),
    ("ts", QUIET + "const p = {}; p.id = now", "system: [p]"),
    ("ts", NOW + "const p = new Map(); p.set('a', now)", "system: `At ${p.get(key)}`"),
    ("ts", NOW + "const p = []; p.push({ a: now })", "system: `At ${p.find(f).a}`"),
    ("ts", NOW + "const p = []; p.push(...[now])", "system: 'At ' + p.slice(1).join()"),
    ("ts", NOW + "const p = [{ a: now, b: 1 }]", "system: p.map(x => `At ${x.a}`).join()"),
    ("ts", QUIET + "const p = [{ a: now, b: 1 }]", "system: p.map(x => `At ${x.b}`).join()"),
    ("ts", NOW + "const p = [1].map(x => ({ a: now }))", "system: `At ${p[key].a}`"),
    ("ts", NOW, "system: all.flatMap(x => [`At ${now}`]).join()"),
    ("ts", NOW, "system: 'At ' + JSON.stringify({ a: now })"),
    ("ts", NOW, "system: 'At X'.replace('X', now).split(' ')[1]"),
    ("ts", QUIET, "system: `At ${String(now).length}, ${String(now).startsWith('1')}`"),
    ("ts", QUIET, "system: [{ text: 'Hi', cache_control }, { text: `At ${now}` }]"),
    ("ts", NOW, "system: [{ text: 'Hi', cache_control }, { text: `At ${now}`, cache_control }]"),
    ("ts", SLOTS % "// HERE", "system: fill('It is {time}.')"),
    ("ts", SLOTS % "", "system: fill('It is {day}.')"),
    ("go", "func t() string { var p []string\np = append(p, \"a\", time.Now().String()) // HERE\nreturn strings.Join(p, \"\") }", "System: t()"),
    ("go", "func t() string { var p []B\np = append(p, B{At: time.Now()}) // HERE\nreturn p[i].At.String() }", "System: t()"),
    ("go", "func t() string { var p []B\np = append(p, B{At: time.Now()})\nreturn p[i].Name }", "System: t()"),
    ("go", "func add(b *strings.Builder) {\nfmt.Fprintf(b, \"%s\", time.Now()) // HERE\n}\nfunc t() string { var b strings.Builder\nadd(&b)\nreturn b.String() }", "System: t()"),
    # Through functions and classes.
    ("ts", "const t = (at = Date.now()) => `At ${at}` // HERE", "system: t()"),
    ("ts", "const t = (at = Date.now()) => `At ${at}`", "system: t('noon')"),
    ("ts", "const stamp = () => Date.now() // HERE", "system: `At ${(on ? stamp : other)()}`"),
    ("ts", "class B {\n describeNow() {\n return Date.now() // HERE\n } }", "system: `At ${key.describeNow()}`"),
    ("ts", "class B {\n describe() {\n return Date.now()\n } }", "system: `At ${key.describe()}`"),
    ("ts", "".join(f"class {name} {{\n describeNow() {{\n return Date.now()\n }} }}\n" for name in "BCD"), "system: `At ${key.describeNow()}`"),
    ("ts", NOW + "class B { constructor(a, b) { this.a = a; this.b = b } }", "system: `At ${new B(now, 1).a}`"),
    ("ts", QUIET + "class B { constructor(a, b) { this.a = a; this.b = b } }", "system: `At ${new B(now, 1).b}`"),
    ("ts", "class B { get a() { return Date.now() } } // HERE", "system: `At ${new B().a}`"),
    ("ts", "class B { set() { if (x) this.b = 1; for (const y of z) this.c = y\nthis.a = Date.now() } } // HERE\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B {} class C { set() { this.a = Date.now() } }\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "const parts = []\nfunction add() { parts.push(Date.now()) } // HERE", "system: 'At ' + parts.join()"),
    ("ts", "const parts = []\nfunction add(parts) { parts.push(Date.now()) }", "system: 'At ' + parts.join()"),
    ("py", "now = time.time() # HERE\n@dataclass\nclass B:\n    a: str\n    b: str", "system=f'At {B(now, 1).a}'"),
    ("py", "now = time.time()\n@dataclass\nclass B:\n    a: str\n    b: str", "system=f'At {B(a=now, b=1).b}'"),
    ("py", "now = time.time() # HERE\ndef t(**more): return more['a']", "system=f'At {t(a=now)}'"),
    ("py", "now = time.time() # HERE", "system='At {a}'.format(**{'a': now})"),
    ("py", "now = time.time() # HERE", "system=TextBlock(text=f'At {now}')"),
    ("py", "from datetime import datetime as d\nnow = d.now() # HERE", "system=f'At {now.year}'"),
    ("py", "now = datetime.now()", "system=f'In {now.tzinfo}'"),
    ("go", "type R struct { At time.Time }\nfunc New() *R { return &R{At: time.Now()} } // HERE", "System: r.At.String()"),
    ("go", "type R struct { At time.Time }\nfunc New() *S { return &S{At: time.Now()} }", "System: r.At.String()"),
    ("rs", "struct R { at: T }\nimpl R { fn new() -> Self { Self { at: Utc::now() } } } // HERE", 'tools: t, system: format!("{}", r.at)'),
    ("java", "String id;\nvoid start() { id = UUID.randomUUID().toString(); } // HERE", 'system("Run " + id)'),
    # Order, in text.
    ("py", "names = set(given) # HERE", "system='Use ' + ', '.join(names)"),
    ("py", "names = set(given)", "system='Use ' + ', '.join(sorted(names))"),
    ("py", "names = set(given)", "system=f'Use {len(names)}'"),
    ("py", "def t():\n    s = ''\n    for n in os.listdir(d): # HERE\n        if n: s += f'- {n}'\n    return s", "system=t()"),
    ("py", "def t():\n    total = 0\n    for n in os.listdir(d):\n        total += len(n)\n    return f'See {total}'", "system=t()"),
    ("py", "def listdir(d): return ['a']", "system='Use ' + ', '.join(listdir(d))"),
]  # fmt: skip
UNORDERED = [
    ("py", "def t():\n    by = {}\n    for f in glob.glob(p): # HERE\n        by[f] = f\n    return list(by.values())", "tools=t()"),
    ("py", "def t():\n    found = []\n    for f in glob.glob(p): # HERE\n        for g in f: found.append(g)\n    return found", "tools=t()"),
    ("py", "def t():\n    found = list(set(a))\n    found.sort(key=name)\n    return found", "tools=t()"),
    ("py", "", "tools=list({a})"),
    ("py", "found = counts.most_common(3) # HERE", "tools=[t for t, _ in found]"),
    ("py", "found = session.list_tools() # HERE", "tools=[convert(t) for t in found.tools]"),
    ("py", "def add(into):\n    into.extend(set(a)) # HERE\ndef t():\n    found = []\n    add(found)\n    return found", "tools=t()"),
    ("ts", "const found = fs.readdirSync(d) // HERE", "tools: [first, ...found.filter(f).map(load)]"),
    ("ts", "const tools = []\nall.map(s => { tools.push(s) })", "tools"),
    ("go", "type R struct { all map[string]T }\nfunc t(r *R) []T {\nreturn slices.Collect(maps.Values(r.all)) // HERE\n}", "Tools: t(r)"),
    ("go", "type R struct { all map[string]T }\nfunc t(r *R) (out []T) {\nfor _, n := range names { out = append(out, r.all[n]) }\nreturn out }", "Tools: t(r)"),
    ("go", "func t() []T { by := map[string]T{}\nfor k, v := range given { by[k] = v }\nreturn pick(by) }", "Tools: t()"),
    ("rs", "struct R { all: Arc<RwLock<HashMap<K, T>>> }\nfn t(r: R) -> Vec<T> {\nr.all.read().values().collect() // HERE\n}", "tools: t(r)"),
    ("rs", "fn t() -> Box<dyn S> { let tools: HashMap<K, T> = all(); Box::new(Live { tools }) }", "tools: t().list()"),
    ("rs", "struct R { all: BTreeMap<K, T> }", "tools: r.all.values().collect()"),
]  # fmt: skip
WINDOWS = [
    ("ts", HISTORY % "h = h.slice(Math.max(0, h.length - 9)) // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(on ? -9 : 0) // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "if (h.length > max) h.splice(0, 2) // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(h.length - 1)", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(-1)", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(start)", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(limit - 9)", "messages: cut(h)"),
    ("ts", HISTORY % "if (h.length > 1) h.shift()", "messages: cut(h)"),
    ("ts", HISTORY % "if (h.length > max) h.pop()", "messages: cut(h)"),
    ("py", PY_HISTORY % "h = h[-9:-1]", "messages=cut(h)"),
    ("py", "def cut(h):\n    out = []\n    for m in h[-9:]: # HERE\n        out = out + [m]\n    return out", "messages=cut(h)"),
    ("rs", "fn cut(h: Vec<M>) -> Vec<M> {\nh.into_iter().skip(h.len().saturating_sub(9)).collect() // HERE\n}", "messages: cut(h)"),
]  # fmt: skip
REWRITES = [
    ("ts", HISTORY % "for (let i = 0; i < h.length - 4; i++) h[i].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (let i = 0; i < h.length; i++) h[i].content = clean(h[i].content)", "messages: cut(h)"),
    ("ts", HISTORY % "for (const [i, m] of h.entries()) if (i < h.length - 1) m.content = clean(m.content)", "messages: cut(h)"),
    ("ts", HISTORY % "for (const [i, m] of h.entries()) if (i < limit) m.content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (const [i, m] of h.entries()) if (i > 0) m.content = clean(m.content)", "messages: cut(h)"),
    ("ts", HISTORY % "for (const m of h) if (used > budget) m.content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (const m of h) if (used > budget) m.seen = true", "messages: cut(h)"),
    ("ts", HISTORY % "for (const m of h.slice(0, 3)) for (const p of m.parts) p.text = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h[lastUser].content += note", "messages: cut(h)"),
    ("ts", HISTORY % "h[n].content = [{ text, cache_control }]", "messages: cut(h)"),
    ("ts", HISTORY % "h[n] = { role: 'system', content }", "messages: cut(h)"),
    ("ts", HISTORY % "other[n].content = ''", "messages: cut(h)"),
    ("ts", "function cut(state) {\nstate.messages[n].content = '' // HERE\nreturn state.messages }", "messages: cut(h)"),
    ("py", "def cut(state):\n    state['messages'][n]['content'] = '' # HERE\n    return state['messages']", "messages=cut(h)"),
    ("py", PY_HISTORY % "for m in h[:-4]: m.content = '' # HERE", "messages=cut(h)"),
    ("py", PY_HISTORY % "for m in h[1:]: m.content = clean(m.content)", "messages=cut(h)"),
    ("py", PY_HISTORY % "for i, m in enumerate(h): h[i].content = clean(m.content)", "messages=cut(h)"),
    ("ts", "const wire = (m) => ({ role: m.role, content: m.parts.map(p => ({\nname: generateId() })) }) // HERE", "messages: h.map(wire)"),
    ("ts", "function wire(h) { const out = []; for (const m of h) out.push({ role: m.role,\nname: randomUUID() }) // HERE\nreturn out }", "messages: wire(h)"),
    ("ts", "", "messages: [...h, { role: 'user', name: randomUUID() }]"),
]  # fmt: skip
FLATTENED = [
    ("ts", "const t = (history) => JSON.stringify(history) // HERE", "system: `So far: ${t(h)}`"),
    ("ts", "const t = (h) => JSON.stringify(h.length ? { role: h[0].role } : 0) // HERE", "system: `So far: ${t(h)}`"),
    ("ts", "const t = (orders) => JSON.stringify(orders)", "system: `So far: ${t(h)}`"),
    ("py", "history = [{'role': 'user', 'content': 'Hi'}]", "system='Like: ' + json.dumps(history)"),
    ("py", "def t(examples): return ''.join(f'{m.role}: {m.content}' for m in examples)", "system=t(h)"),
    ("py", "def t(h): return ''.join(f'{m.name}: {m.content}' for m in h)", "system=t(h)"),
    ("py", "def t(h): return ''.join('{}: {}'.format(m['role'], m['text']) for m in h) # HERE", "system=t(h)"),
    ("java", 'String t(List<M> h) { var b = new StringBuilder(); for (M m : h)\nb.append(m.getRole() + ": " + m.getContent()); // HERE\nreturn b.toString(); }', "system(t(h))"),
]  # fmt: skip
TABLES = {
    "volatile-prefix": VOLATILE,
    "unstable-tool-order": UNORDERED,
    "sliding-window": WINDOWS,
    "rewritten-history": REWRITES,
    "flattened-roles": FLATTENED,
}


@pytest.mark.parametrize(
    ("rule", "suffix", "code", "request_"), [(rule, *row) for rule, rows in TABLES.items() for row in rows]
)
def test_flows(project, rule, suffix, code, request_):
    source = FRAMES[suffix] % (code, request_)
    lines = source.split("\n")
    found = project.package(FULL, {f"a.{suffix}": source}).findings("--select", "prefix")
    assert [(one["rule"], one["line"]) for one in found] == [
        (rule, n) for n, line in enumerate(lines, 1) if "HERE" in line
    ]
    assert all(one["related"][-2]["line"] == len(lines) for one in found)


def test_a_path_shows_each_file_that_it_passes(project):
    files = {
        "clock.ts": "export const stamp = () =>\n  new Date().toDateString()",
        "words.ts": "import * as clock from './clock'\nexport const text = () =>\n  `It is ${clock.stamp()}.`",
        "a.ts": "import { text } from './words'\nconst system = text()\ngenerateText({ model, system })",
    }
    [found] = project.package(None, files).findings("--select", "prefix")
    places = [(one["path"][11:], one["line"]) for one in (found, *found["related"])]
    assert places == [("clock.ts", 2), ("words.ts", 3), ("a.ts", 2), ("a.ts", 3)] and "daily" in found["message"]
