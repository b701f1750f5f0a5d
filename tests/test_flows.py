"""How far a hazard is followed. `HERE` marks the line of the one finding, and a row without it has none.

Any words after `HERE` are in its message.
"""

import pytest

from project import FULL

FRAMES = {
    "ts": "%s\nfunction ask(h, on, key, all) { client.messages.create({ model, %s }) }",
    "py": "%s\ndef ask(h, on, key): client.messages.create(model='m', %s)",
    "go": "%s\nfunc ask(h []M, r *R) { client.Chat(ctx, ChatRequest{Model: m, %s}) }",
    "rs": "%s\nfn ask(h: Vec<M>, r: R) { ChatRequest { model, %s }; }",
    "cs": "class A { %s\nvoid Ask(List<M> h) { client.GetResponseAsync(%s); } }",
    "java": "class A { %s\nvoid ask(List<M> h) { MessageCreateParams.builder().%s.build(); } }",
}
NOW = "const now = Date.now() // HERE\n"
QUIET = "const now = Date.now()\n"
SLOTS = "const slots = {\n day: () => 'Monday',\n time: () => Date.now(), %s\n}\nconst fill = (t) => t.replace(/x/g, (_, k) => slots[k]())"
HISTORY = "function cut(h) {\n%s\nreturn h }"
PY_HISTORY = "def cut(h):\n    %s\n    return h"
PY_NOW = "now = time.time() # HERE\n"
PY_SET = "names = set(given) # HERE a set\n"
GO_ALL = "type R struct { all map[string]T }\n"


def passed_down(callers, value, start):
    """A value that is handed through as many functions on its way to `ask`."""
    chain = "".join(f"function up{n}(x) {{ up{n - 1}(x) }}\n" for n in range(2, callers + 1))
    return f"{start}function up1(x) {{ ask(x) }}\n{chain}up{callers}({value})"


def handed_up(depth, mark, call="f{}()"):
    """A value that is returned through as many functions."""
    return f"const f{depth} = () => Date.now() {mark}\n" + "".join(
        f"const f{n} = () => {call.format(n + 1)}\n" for n in range(1, depth)
    )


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
    ("ts", NOW + "class B { constructor(a) { this.a = a } }\nconst one = new B(now), two = new B(1)", "system: `At ${one.a}`"),
    ("ts", NOW + "class B { constructor(a) { this.a = a } }\n" + "new B(1)\n" * 12, "system: `At ${new B(now).a}`"),
    ("ts", NOW + "class B { constructor(a) { this.set(a); this.a = a } }\nclass C extends B {}", "system: `At ${new C(now).a}`"),
    ("ts", "class B { static a = Date.now() } // HERE", "system: `At ${B.a}`"),
    ("ts", "class B { at() { return Date.now() } }\nconst b = new B()", "system: `At ${b.at}`"),
    ("ts", "class B { at() { return 'noon' } set() { this.at = Date.now() } }\nconst b = new B()", "system: `At ${b.at}`"),
    ("ts", "class B { set() { this.a = 1; this.b = Date.now() } } // HERE\nconst b = new B()", "system: `At ${b.a} ${b.b}`"),
    ("ts", "class B { set() { later(() => { this.a = Date.now() }) } } // HERE\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B { set() { this.log(); this.a = Date.now() } } // HERE\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B { set() { for (const x of all) { this.b = x; this.a = Date.now() } } } // HERE\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B { set() { if (x) log(); else this.b = 1\nthis.a = Date.now() } } // HERE\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B { set(other) { other.a = Date.now() } }\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", "class B {}\nfunction set() { this.a = Date.now() }\nconst b = new B()", "system: `At ${b.a}`"),
    ("ts", NOW + "class B {\n describeNow() {\n return this.at()\n } at() { return now } }", "system: `At ${key.describeNow()}`"),
    ("ts", "class B {\n describeNow() {\n return 'noon'\n } other() { return Date.now() } }", "system: `At ${key.describeNow()}`"),
    ("ts", "class B {\n describeNow() {\n return Date.now() // HERE\n } }\nclass C {\n describeNow() {\n return 1\n } }", "system: `At ${key.describeNow()}`"),
    ("ts", "import lib from 'lib'\nclass B {\n describeNow() {\n return Date.now()\n } }", "system: `At ${lib.describeNow()}`"),
    ("ts", "class B {\n toString() {\n return Date.now()\n } }", "system: `At ${key.toString()}`"),
    ("ts", "const other = 1, parts = []\nfunction log() { say(1) }\nfunction add() {\nparts.push(Date.now()) } // HERE", "system: 'At ' + parts.join()"),
    ("ts", "const parts = ['a']\nfunction add() { parts.push(Date.now()) }", "system: 'At ' + parts.join()"),
    ("ts", "const parts = load()\nfunction add() { parts.push(Date.now()) }", "system: 'At ' + parts.join()"),
    ("ts", "const parts = []\nfunction add() { parts.includes(Date.now()) }", "system: 'At ' + parts.join()"),
    ("ts", "const parts = []\nall.map(async x => { await x; parts.push(Date.now()) }) // HERE clock", "system: `At ${parts[key]}`"),
    ("py", "def stamp(): return time.time() # HERE\n@dataclass\nclass B:\n    a: str = field(default_factory=stamp)", "system=f'At {B().a}'"),
    ("py", "@dataclass\nclass B:\n    a: str = field(default_factory=uuid4) # HERE random value", "system=f'At {B().a}'"),
    ("py", "@dataclass\nclass B:\n    a: str = field(default_factory=list)", "system=f'At {B().a}'"),
    ("py", PY_NOW + "@dataclass\nclass B:\n    a: dict", "system=f'At {B(a={\"x\": now}).a[\"x\"]}'"),
    ("py", PY_NOW + "def t(**given): return B(**given)\n@dataclass\nclass B:\n    a: str", "system=f'At {t(a=now).a}'"),
    ("py", "from time import strftime\nnow = strftime('%H') # HERE", "system=f'At {now}'"),
    ("py", "def t(time): return time.strftime('%H')", "system=f'At {t(key)}'"),
    ("py", "now = time.strftime('%H', when)", "system=f'At {now}'"),
    ("py", "id = generateId()", "system=f'At {id}'"),
    ("py", "found = memory.recall(key) # HERE every turn", "system=f'See {found}'"),
    ("py", "def t(balance): return f'See {balance.currency}'", "system=t(on)"),
    ("py", "id = os.getpid() # HERE process id", "system=f'Run {id}'"),
    # How far a value is followed.
    ("ts", passed_down(1, "now", NOW), "system: `At ${h}`"),
    ("ts", passed_down(2, "now", QUIET), "system: `At ${h}`"),
    ("ts", handed_up(7, "// HERE"), "system: `At ${f1()}`"),
    ("ts", handed_up(8, ""), "system: `At ${f1()}`"),
    ("ts", handed_up(4, "// HERE", "all.map(() => f{}())"), "system: `At ${f1()}`"),
    ("ts", handed_up(5, "", "all.map(() => f{}())"), "system: `At ${f1()}`"),
    ("ts", "const t = () => " + "all.map(() => " * 6 + "Date.now()" + ")" * 6 + " // HERE", "system: `At ${t()}`"),
    ("ts", "const t = () => " + "all.map(() => " * 7 + "Date.now()" + ")" * 7, "system: `At ${t()}`"),
    ("ts", NOW + "ask(1)\n" * 11 + "ask(now)", "system: `At ${h}`"),
    ("ts", QUIET + "ask(1)\n" * 12 + "ask(now)", "system: `At ${h}`"),
    ("ts", NOW + "ask(1, now)", "system: `At ${h} ${on}`"),
    ("ts", NOW + "const p = { a: { b: { c: { d: now } } } }", "system: `At ${p.a.b.c.d}`"),
    ("ts", QUIET + "const p = { a: { b: { c: { d: { e: now } } } } }", "system: `At ${p.a.b.c.d.e}`"),
    ("ts", NOW + "class B { set(x) { this.a = x } }\nconst b = new B(); b.set(now)", "system: `At ${b.a}`"),
    ("ts", QUIET + "class B { set(x) { this.a = x } }\nconst b = new B()\nfunction start(y) { b.set(y) }\nstart(now)", "system: `At ${b.a}`"),
    # Through libraries.
    *(("ts", NOW + f"const p = []; p.{method}(0, now)", "system: 'At ' + p.join()") for method in ("unshift", "insert")),
    *(("ts", NOW + "const p = [{ a: now, b: 1 }]", f"system: `At ${{p.{method}().a}}`") for method in ("at", "pop", "first", "last")),
    *(("ts", QUIET + "const p = [{ a: now, b: 1 }]", f"system: `At ${{p.{method}().b}}`") for method in ("at", "pop")),
    ("ts", NOW + "const p = { a: now, b: 1 }", "system: `At ${p.get('a')}`"),
    ("ts", QUIET + "const p = { a: now, b: 1 }", "system: `At ${p.get('b')}`"),
    ("ts", NOW + "const p = {}; Object.assign(p, { a: now })", "system: `At ${p.a}`"),
    ("ts", NOW + "const p = []; p.push({ a: { b: now } })", "system: `At ${p[key].a.b}`"),
    ("ts", NOW + "const p = [`${now}`]; p.sort(); p.push('a')", "system: 'At ' + p.join()"),
    ("ts", NOW + "const p = { [key]: { a: now } }", "system: `At ${p.x.a}`"),
    ("ts", NOW + "const p = { a: { b: now } }", "system: `At ${p.a.b}`"),
    ("ts", NOW + "const p = ['a', now]", "system: `At ${p[1]}`"),
    ("ts", NOW + "const p: string = now", "system: `At ${p}`"),
    ("ts", NOW + "function t() { let s = `${now}`; for (const x of all) s = x; return s }", "system: `At ${t()}`"),
    ("ts", NOW + "function t() { let s = ''; for (const x of [{ a: now }]) s += x.a; return s }", "system: `At ${t()}`"),
    ("ts", NOW, "system: `At ${now * 2}`"),
    ("ts", NOW, "system: `At ${on && key && now}`"),
    ("ts", QUIET, "system: `At ${now > 1}`"),
    ("ts", QUIET, "system: `At ${`${now}`.name}`"),
    ("ts", QUIET, "system: { id: now }"),
    ("ts", QUIET, "system: `At ${all.concat(() => now)}`"),
    ("ts", NOW, "system: `At ${[now].join().split('.')[0]}`"),
    ("ts", NOW, "system: `At ${[now].all()}`"),
    ("ts", NOW, "system: Text(`At ${now}`)"),
    ("ts", NOW, "system: parts.content(`At ${now}`)"),
    ("ts", QUIET, "system: text(`At ${now}`)"),
    ("ts", QUIET, "system: Other(`At ${now}`)"),
    ("ts", QUIET, "system: `At ${Text(now).title}`"),
    ("ts", NOW, "system: [{ role: 'system', content: `At ${now}` }].map(m => m.content).join()"),
    *(("ts", QUIET, f"system: [{{ role: '{role}', content: `At ${{now}}` }}].map(m => m.content).join()") for role in ("user", "assistant", "tool")),
    ("py", PY_NOW, "system=f'At {now // 60}'"),
    ("py", PY_NOW + "p = {'a': 1} | {'b': now}", "system=f'At {p[\"b\"]}'"),
    ("py", PY_NOW, "system=f'At {now}'[:9]"),
    ("py", "now = time.time()", "system='Use ' + ', '.join(sorted(names, key=now))"),
    ("go", 'func t() string { var b strings.Builder\nfmt.Fprintln(&b, time.Now()) // HERE\nreturn b.String() }', "System: t()"),
    ("go", 'func t() string { p := append(names, more...)\np = append(p, []string{time.Now().String()}...) // HERE\nreturn p[0] }', "System: t()"),
    ("go", 'func t() string { p := []B{{At: time.Now()}} // HERE\np = append(p, other)\nreturn p[i].At.String() }', "System: t()"),
    ("cs", 'string T() { var b = new StringBuilder();\nb.AppendLine($"{DateTime.Now}"); // HERE\nreturn b.ToString(); }', "new ChatMessage(ChatRole.System, T())"),
    # Order, in text.
    ("py", PY_SET, "system='Use ' + ', '.join(names)"),
    ("py", "names = set(given)", "system='Use ' + labels[frozenset(names)]"),
    ("py", "names = {a, b}", "system=f'Use {names}'"),
    ("py", "names = {a, b}", "system=['Use', names]"),
    ("py", "names = {a, b}\ntext = ', '.join(names) # HERE a set", "system='Use ' + text"),
    ("py", "def t():\n    s = []\n    for n in os.listdir(d): # HERE a directory listing\n        for m in n:\n            if m: s.appendleft(m)\n    return ''.join(s)", "system=t()"),
    ("py", "def t():\n    s = Bag()\n    for n in os.listdir(d): s.add(n)\n    return f'See {s}'", "system=t()"),
    ("go", GO_ALL + 'func t(r *R) string { var b strings.Builder\nfor k := range r.all { // HERE an unordered map\nfmt.Fprintf(&b, "%s", k) }\nreturn b.String() }', "System: t(r)"),
    ("go", GO_ALL + 'func t(r *R) string { var b strings.Builder\nfor k := range r.all { // HERE\nfmt.Fprintln(&b, k) }\nreturn b.String() }', "System: t(r)"),
    ("go", GO_ALL + 'func t(r *R) string { by := make(Sorted)\nfor k := range r.all { by[k] = 1 }\nreturn fmt.Sprint(by) }', "System: t(r)"),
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
    ("py", "counts = load()\nfound = sorted(all, key=lambda t: t.hits) # HERE a sort by usage", "tools=found"),
    ("py", "found = sorted(set(a), key=lambda t: t.name)", "tools=found"),
    ("py", "def t(names: Optional[set[str]]):\n    return list(names) # HERE a set", "tools=t(on)"),
    ("py", "def t():\n    found = []\n    found.extend({a, b}) # HERE a set\n    return found", "tools=t()"),
    ("py", "def t():\n    found = []\n    found.append({a, b})\n    return found", "tools=t()"),
    ("py", "found = glob.glob(p)", "tools=[found[0]]"),
    ("py", "found = session.list_tools()", "tools=found.cursor"),
    ("py", "found = session.list_tools() # HERE a server's answer", "tools=found.Tools"),
    ("py", "def list_tools(): return []\nclass S:\n    def list_tools(self): return [a]\nsession = S()", "tools=session.list_tools()"),
    ("ts", "const found = os.listdir(d)", "tools: found"),
    ("ts", "const tools = []\nall.map(async s => { const t = await s.tool()\ntools.push(t) }) // HERE completion order", "tools"),
    ("ts", "const found = fs.readdirSync(d) // HERE a directory listing", "tools: all.flatMap(x => found)"),
    ("ts", "const found = fs.readdirSync(d)", "tools: all.map(x => found)"),
    ("ts", "const found = fs.readdirSync(d) // HERE\nfunction t() { const by = {}; for (const f of found) by[f] = f; return Object.values(by) }", "tools: t()"),
    ("ts", "const found = fs.readdirSync(d)\nfunction t() { const by = {}; for (const f of found) by.last = f; return Object.values(by) }", "tools: t()"),
    ("ts", "const found = fs.readdirSync(d) // HERE", "tools: { tools: found }"),
    ("ts", "const found = fs.readdirSync(d)", "tools: [...{ tools: found }]"),
    ("ts", "const found = fs.readdirSync(d)", "tools: found - 1"),
    ("go", GO_ALL + "func t(r *R) (out []T) {\nfor _, v := range r.all { out = append(out, v) }\nsort.Strings(out)\nreturn out }", "Tools: t(r)"),
    ("go", GO_ALL + "func t(r *R) (out []T) {\nfor _, v := range r.all { out = append(out, v) } // HERE an unordered map\nresort.x.Check(out)\nreturn out }", "Tools: t(r)"),
    *(("rs", f"fn t() -> Vec<T> {{ let all = {made};\nall.into_iter().collect() // HERE {kind}\n}}", "tools: t()") for made, kind in [
        ("HashMap::with_capacity(9)", "an unordered map"), ("HashSet::default()", "a set"), ("HashSet::<T>::new()", "a set"),
    ]),
    ("rs", "fn t() -> Vec<T> { let all = HashMap::name();\nall.into_iter().collect() }", "tools: t()"),
    ("java", "List<T> t() { var all = new IdentityHashMap<K, T>();\nreturn List.copyOf(all.values()); } // HERE", "tools(t())"),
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
    *(("ts", HISTORY % f"if ({bound}) h.shift() // HERE", "messages: cut(h)") for bound in ("h.length >= max", "room < size", "room <= size")),
    ("ts", HISTORY % "if (h.length > 0) h.shift()", "messages: cut(h)"),
    ("ts", HISTORY % "const over = h.length > max\nif (over) h.shift() // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(h.length - 9, n)", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(Math.min(0, h.length - 9))", "messages: cut(h)"),
    ("ts", HISTORY % "let n = -9; for (const m of h) n = next(n)\nh = h.slice(n) // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(-9).join().split(',')", "messages: cut(h)"),
    ("ts", HISTORY % "h = h.slice(-9).split(',')", "messages: cut(h)"),
    ("ts", HISTORY % "h = `${h.slice(-9)}`", "messages: cut(h)"),
    ("ts", HISTORY % "h = [Text(h.slice(-9))]", "messages: cut(h)"),
    ("ts", HISTORY % "h = Content(h.slice(-9))", "messages: cut(h)"),
    ("ts", HISTORY % "h = [h.slice(-9)[0]]", "messages: cut(h)"),
    ("ts", "const cut = () => (state) => { state.messages = state.messages.slice(-9) } // HERE", "messages: cut()"),
    ("ts", passed_down(3, "recent", "const recent = all.slice(-9) // HERE\n"), "messages: h"),
    ("ts", passed_down(4, "recent", "const recent = all.slice(-9)\n"), "messages: h"),
    ("py", PY_HISTORY % "h = h[first_index(h):]", "messages=cut(h)"),
    ("py", PY_HISTORY % "h = h[recent:]", "messages=cut(h)"),
    ("py", "h = deque(all)", "messages=list(h)"),
    ("cs", "List<M> Cut(List<M> h) =>\nh.Skip(h.Count - 9).ToList(); // HERE", "Cut(h)"),
    ("rs", "fn cut(h: Vec<M>) -> Vec<M> {\nh.split_off(h.len() - 9) // HERE\n}", "messages: cut(h)"),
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
    *(("ts", HISTORY % f"h[{at}].content = ''", "messages: cut(h)") for at in ("0", "h.length - 1", "h.length - 2")),
    ("ts", HISTORY % "h[h.length - 3].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h[n + 1].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h[n] = { id }", "messages: cut(h)"),
    ("ts", HISTORY % "h[n].meta = { content }", "messages: cut(h)"),
    ("ts", HISTORY % "h[n].parts[0].text = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "h[h.length - 1].parts[n].text = ''", "messages: cut(h)"),
    ("ts", HISTORY % "for (let i = 0; i < h.length; i++) h[i - 1].content += h[i].content", "messages: cut(h)"),
    ("ts", HISTORY % "for (let i = 0; i < h.length; i++) h[i - 5].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (let i = h.length - 1; i >= 0; i--) h[i].content = clean(h[i].content)", "messages: cut(h)"),
    ("ts", HISTORY % "for (const i of picked()) h[i].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (const i of picked) h[i].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "for (const [i, m] of h.entries()) if (i === n) m.content = clean(m.content)", "messages: cut(h)"),
    ("ts", HISTORY % "let budget = 9; for (const m of h) { if (!budget) m.content = '' // HERE\nbudget -= 1 }", "messages: cut(h)"),
    ("ts", HISTORY % "const on = flag || budget; for (const m of h) if (on) m.content = clean(m.content)", "messages: cut(h)"),
    ("ts", HISTORY % "const copy = on ? h : []; copy[n].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "const copy = on ? [] : h; copy[n].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "const copy = h; for (const x of more) copy.push(x)\ncopy[n].content = '' // HERE", "messages: cut(h)"),
    ("ts", HISTORY % "const copy = h; copy.push(x); copy.seen = true\ncopy[n].content = '' // HERE", "messages: cut(h)"),
    ("ts", "function cut(state) { const all = state['messages']\nall[n]['extra']['content'] = '' // HERE\nreturn state }", "messages: cut(h).messages"),
    ("ts", "function cut(state) { const all = state['drafts']\nall[n].content = ''\nreturn state }", "messages: cut(h).messages"),
    ("py", PY_HISTORY % "for m in reversed(h[:-4]): m.content = '' # HERE", "messages=cut(h)"),
    ("py", PY_HISTORY % "for _, m in zip(marks, h[:-4]): m.content = '' # HERE", "messages=cut(h)"),
    ("py", PY_HISTORY % "for m in load(): m.content = ''", "messages=cut(h)"),
    ("py", PY_HISTORY % "for i in range(1, len(h)): h[i].content = clean(h[i].content)", "messages=cut(h)"),
    ("py", PY_HISTORY % "for i in range(cut_at): h[i].content = '' # HERE", "messages=cut(h)"),
    ("py", PY_HISTORY % "h[-1].content = h[-2].content = ''", "messages=cut(h)"),
    ("ts", "function wire(h) { const id = { name: randomUUID() }; for (const m of h) log(m)\nreturn [id] }", "messages: wire(h)"),
    ("ts", "const wire = (m) => ({ role: m.role, name: Date.now() })", "messages: h.map(wire)"),
    ("ts", "", "messages: [...h, { role: 'user', name: randomUUID() }]"),
]  # fmt: skip
FLATTENED = [
    ("ts", "const t = (history) => JSON.stringify(history) // HERE", "system: `So far: ${t(h)}`"),
    ("ts", "const t = (h) => JSON.stringify(h.length ? { role: h[0].role } : 0) // HERE", "system: `So far: ${t(h)}`"),
    ("ts", "const t = (h) => { const all = [{ role: h.role }, ...h]\nreturn JSON.stringify(all) } // HERE", "system: `So far: ${t(h)}`"),
    ("ts", "const t = (h) => h.map(m => { const who = m.role; return `${who}: ${m.content}` }).join()", "system: t(h)"),
    ("ts", "const t = (h) => h.map(m => `${first.role}: ${first.content}`).join()", "system: t(h)"),
    ("ts", "const t = (m) => `${m.role}: ${m.content}`", "system: t(h)"),
    ("ts", "function t(h) { let s = ''; for (const m of h) { m.seen = true; m.mark()\ns += `${m.role}: ${m.content}` } // HERE\nreturn s }", "system: t(h)"),
    ("ts", "const t = (h) => h.map(m => check(m.role, m.content)).join()", "system: t(h)"),
    ("ts", "const t = () => [{ role: 'user', content: 'Hi' }].map(m => `${m.role}: ${m.content}`).join()", "system: t()"),
    ("ts", "function t() { const all = []\nreturn all.map(m => `${m.role}: ${m.content}`).join() } // HERE", "system: t()"),
    ("go", 'func t(h []M) (s string) { for _, m := range h {\ns += fmt.Sprintf("%s: %s", m.Role, m.Content) } // HERE\nreturn s }', "System: t(h)"),
    ("go", 'func t(h []M) string { var b strings.Builder\nfor _, m := range h {\nfmt.Fprintf(&b, "%s: %s", m.Role, m.Content) } // HERE\nreturn b.String() }', "System: t(h)"),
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
    assert all(lines[one["line"] - 1].partition("HERE")[2].strip() in one["message"] for one in found)


def test_a_path_shows_each_file_that_it_passes(project):
    files = {
        "clock.ts": "export const stamp = () =>\n  new Date().toDateString()",
        "words.ts": "import * as clock from './clock'\nexport const text = () =>\n  `It is ${clock.stamp()}.`",
        "a.ts": "import { text } from './words'\nconst system = text()\ngenerateText({ model, system })",
    }
    [found] = project.package(None, files).findings("--select", "prefix")
    places = [(one["path"][11:], one["line"]) for one in (found, *found["related"])]
    assert places == [("clock.ts", 2), ("words.ts", 3), ("a.ts", 2), ("a.ts", 3)] and "daily" in found["message"]


AT = "`At ${Date.now()}`"
PY_AT = "f'At {time.time()}'"
# Whole files, and the sink that the clock reaches in each, if any.
SINKS = [
    ("ts", "tool({ name: `t${Date.now()}`, description: 'Find it.', inputSchema })", "tool definition"),
    ("ts", f"const text = {AT}.trim()\ntool({{ description: text, inputSchema }})", "tool definition"),
    ("ts", f"server.tool('a', {AT}, run)", "tool definition"),
    ("ts", "server.tool('a', 'At ' + Date.now(), run)", "tool definition"),
    ("ts", f"server.tool('a', () => {AT})", ""),
    ("ts", f"const more = {{ description: {AT} }}\nserver.tool('a', 'Find it.', pick(more))", ""),
    ("ts", "const PROMPT = `You are a clerk at ${Date.now()}`", ""),
    ("ts", f"const body = {{ model, messages: [{{ role: 'user', content }}] }}\nbody.system = {AT}", "system prompt"),
    ("ts", f"let body = {{ model, messages: [{{ role: 'user', content }}] }}\nif (on) body.system = {AT}", "system prompt"),
    ("ts", f"const more = {{ system: {AT} }}\nconst body = {{ ...more, model, messages: [{{ role: 'user', content }}] }}", "system prompt"),
    ("ts", f"const make = () => ({{ system: {AT} }})\nllm.chat(make())", "system prompt"),
    ("ts", f"const make = () => ({{ system: {AT} }})\nllm.chat(question, make())", ""),
    ("ts", f"import {{ wrap }} from 'lib'\nllm.chat(wrap(1, {{ system: {AT} }}).x)", ""),
    *(("ts", f"const m = [{{ role: '{role}', content }}, {{ role: 'system', content: {AT} }}]", "") for role in ("user", "assistant")),
    ("ts", f"const m = [{{ role: 'system', content }}, {{ role: 'system', content: {AT} }}, ...history]", "system prompt"),
    ("go", 'func f() { var all []M\nall = append(all, schema.SystemMessage(time.Now().String())) }', "system prompt"),
    ("go", 'func f(all []M) { all = append(all, schema.SystemMessage(time.Now().String())) }', ""),
    ("py", f"def run(): yield Message(role='system', content={PY_AT})", ""),
    ("py", f"def run(): return [Message(role='system', content={PY_AT})]", "system prompt"),
    ("py", f"def run(): send(Message(role='system', content={PY_AT}))", "system prompt"),
    ("py", f"def run(): send({{'role': 'system', 'content': {PY_AT}}})", "system prompt"),
    ("py", f"def run(): yield {{'role': 'system', 'content': {PY_AT}}}", "system prompt"),
    ("py", f"logger.info(model=m, system={PY_AT})", ""),
]  # fmt: skip


@pytest.mark.parametrize(("suffix", "code", "sink"), SINKS)
def test_what_is_a_sink(project, suffix, code, sink):
    found = project.package(FULL, {f"a.{suffix}": code}).findings("--select", "prefix")
    said = [one["message"].partition(",")[0] for one in found]
    assert said == ([f"a clock reaches the {sink}"] if sink else [])


def test_an_argument_is_known_by_its_name(project):
    code = "recent_messages = all[-9:]\nother = all[-5:]\nllm.chat(model, recent_messages, other)"
    assert [one["line"] for one in project.package(FULL, {"a.py": code}).findings("--select", "prefix")] == [1]


def path_of(project, files):
    [found] = project.package(None, files).findings("--select", "prefix")
    return [f"{one['path'][11:]}:{one['line']}:{one['column']}" for one in (found, *found["related"])]


@pytest.mark.parametrize(
    ("files", "path"),
    [
        (
            {"a.ts": "const at = Date.now()\nconst long = String(\n\nat)\nconst short = String(\nlong)\nconst system =\n() => short\ngenerateText({ model, system })"},
            ["a.ts:1:12", "a.ts:5:15", "a.ts:8:1", "a.ts:9:14"],
        ),
        (
            {"b.ts": "export const at = Date.now()", "a.ts": "import * as b from './b'\ngenerateText({ model, system: `At ${b.at}` })"},
            ["b.ts:1:19", "a.ts:2:37"],
        ),
        (
            {"a.go": GO_ALL + "func f(r *R) { var out []T\nfor _, v := range r.all {\nout = append(out, v) }\nsend(Request{Tools: out}) }"},
            ["a.go:3:19", "a.go:1:17", "a.go:5:6"],
        ),
        (
            {"a.py": "def f():\n    names: set[str] = load()\n    tools = [first,\n        *names]\n    llm.bind_tools(tools)"},
            ["a.py:3:13", "a.py:2:5", "a.py:5:5"],
        ),
        (
            {"a.py": "def f(names: set[str]):\n    tools = []\n    for one in names:\n        tools.append(one)\n    llm.bind_tools(tools)"},
            ["a.py:3:5", "a.py:1:7", "a.py:5:5"],
        ),
        (
            {"a.go": "type R struct { At string }\nfunc (r *R) f() { send(Request{Tools: t, System: r.At}) }", "b.go": "func (r *R) g() { r.At = time.Now().String() }"},
            ["b.go:1:26", "a.go:2:50"],
        ),
    ],
)  # fmt: skip
def test_the_places_of_a_path(project, files, path):
    assert path_of(project, files) == path


def test_a_baseline_knows_a_flow_by_its_own_code(project):
    code = "llm.chat(system='At ' + str(datetime.now(\n    utc)) + '.')"
    project.package(FULL, {"a.py": code}).run("check", "--update-baseline", "--select", "prefix")
    assert '"subject": "system prompt/datetime.now(utc)"' in project.read(".kvdoc-baseline.json")


@pytest.mark.parametrize(
    ("code", "daily"),
    [("now.strftime('%Y')", True), ("now.strftime('%Y %H')", False), ("str(now)", False), (f"str(now) + '{'today ' * 40}'", False)],
)  # fmt: skip
def test_a_date_changes_only_daily(project, code, daily):
    [found] = project.package(FULL, {"a.py": f"now = datetime.now()\nllm.chat(system={code})"}).findings(
        "--select", "prefix"
    )
    assert ("daily" in found["message"]) is daily
