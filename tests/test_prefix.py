import pytest

from project import FULL, TOOL

PY = "client.messages.create(model='m', {})"
TS = "client.messages.create({{ model, {} }})"

CASES = {
    "volatile-prefix": [
        ("py", "def prompt_date():\n    yield Message('system', f'Today is {date.today()}')"),
        ("py", "class A:\n    id: str = field(default_factory=uuid4)\n    def b(self): " + PY.format("system=f'Run {self.id}'")),
        ("py", "class A:\n    def a(self): self.at = time.time()\n    def b(self): " + PY.format("system=f'{self.at}'")),
        ("py", "def ask(q):\n    " + PY.format("system=f'Notes: {memory.recall(q)}'")),
        ("go", 'func buildSystemPrompt(m map[string]string) (s string) {\n for k := range m { s += fmt.Sprintf("%s", k) }\n return s\n}'),
        ("py", "def build_system_prompt(balance):\n    return f'You have {balance} left.'"),
        ("py", "async def on_request(req):\n    req.system_prompt += f'Now: {datetime.now()}'"),
        ("py", "import time\ndef ask():\n    " + PY.format("system='At ' + time.strftime('%H')")),
        ("py", "def ask():\n    time = datetime.now()\n    " + PY.format("system='At ' + time.strftime(form)")),
        ("java", 'class A { String id; A() { id = UUID.randomUUID().toString(); } void f() { new SystemMessage("Run " + id); } }'),
        ("java", 'class A { String buildSystemPrompt() { var b = new StringBuilder(); b.append(Instant.now()).append("."); return b.toString(); } }'),
        ("cs", 'class A { void F() { h.AddSystemMessage($"Run {Guid.NewGuid()}"); } }'),
        ("rs", 'fn f() { json!({"role": "system", "content": format!("{}", Utc::now())}); }'),
        (
            "ts",
            "const stamp = () => new Date().toISOString()\nconst system = `Now: ${stamp()}`\n" + TS.format("system"),
        ),
        ("js", "const parts = ['Hi']\nparts.push('id ' + crypto.randomUUID())\n" + TS.format("system: parts.join('')")),
        ("ts", "function line(at) { return `At ${at}` }\nconst m = [{ role: 'system', content: line(Date.now()) }]"),
        ("ts", "class A { id = nanoid(); ask() { " + TS.format("system: `Run ${this.id}`") + " } }"),
        ("ts", "const { at } = { at: Date.now(), name }\nconst m = [{ role: 'system', content: `${at}` }]"),
        ("ts", "ctx.systemPrompt.section({ name, text: () => `Left: ${user.balance}` })"),
        ("ts", "const s = execSync('git status --short')\nconst buildSystemPrompt = () => `Tree: ${s}`"),
        ("ts", "server.registerTool('a', { description: `pid ${process.pid}`, inputSchema }, run)"),
        ("py", "def ask(system):\n    " + PY.format("system=system") + "\nask('At {}'.format(time.time()))"),
        ("py", "m = []\nm.append({'role': 'system', 'content': 'Run %s' % uuid4()})"),
        ("py", "@agent.system_prompt\ndef today():\n    return f'It is {date.today()}'"),
        ("py", "def a(n): return b(n)\ndef b(n): return a(n) + str(os.getpid())\n" + PY.format("system=a(1)")),
        ("rs", 'fn f() { let now = Utc::now(); let p = format!("It is {now}"); agent.preamble(&p); }'),
        ("rs", 'fn text() -> String { format!("{}", Uuid::new_v4()) }\nfn f() { agent.preamble(&text()); }'),
        ("go", 'func f() {\n now := time.Now().Format(x)\n schema.SystemMessage(fmt.Sprintf("At %s", now))\n}'),
        (
            "go",
            "func buildSystemPrompt() string {\n var b strings.Builder\n b.WriteString(uuid.NewString())\n return b.String()\n}",
        ),
    ],
    "unstable-tool-order": [
        ("java", "class A { void f() { ChatRequest.builder().toolSpecifications(new ArrayList<>(Set.of(a, b))).build(); } }"),
        (
            "rs",
            "struct A { all: HashMap<K, T> }\nimpl A { fn f(&self) { request.tools(self.all.values().cloned().collect()); } }",
        ),
        ("py", "tools = []\nfor f in os.listdir(d):\n    tools.append(load(f))\n" + PY.format("tools=tools")),
        (
            "py",
            "tools = []\nfor done in as_completed(jobs):\n    tools.extend(done.result())\n" + PY.format("tools=tools"),
        ),
        ("py", "tools.sort(key=lambda t: usage[t])\n" + PY.format("tools=tools")),
        ("py", PY.format("tools=list({*a, *b})")),
        ("ts", "const tools = fs.readdirSync(d).map(load)\n" + TS.format("tools")),
        (
            "ts",
            "const tools = []\nawait Promise.all(all.map(async s => { tools.push(await s.tool()) }))\n"
            + TS.format("tools"),
        ),
        ("ts", TS.format("tools: [...all].sort((a, b) => b.useCount - a.useCount)")),
        ("rs", "fn f() { let all = HashMap::new(); ChatRequest { tools: all.values().cloned().collect() }; }"),
        (
            "go",
            "func f(all map[string]Tool) {\n var tools []Tool\n for _, t := range all {\n  tools = append(tools, t)\n }\n send(ChatRequest{Model: m, Tools: tools})\n}",
        ),
    ],
    "sliding-window": [
        ("java", "class A { void f(List<M> h) { ChatRequest.builder().messages(h.subList(h.size() - 9, h.size())).build(); } }"),
        ("cs", "class A { void F() { client.GetResponseAsync(history.TakeLast(9).ToList()); } }"),
        ("cs", "class A { void F(List<M> h) { while (h.Count > 9) h.RemoveAt(0); client.GetResponseAsync(h); } }"),
        ("py", "def ask(h):\n    start = recent_start(h, 120)\n    " + PY.format("messages=h[start:]")),
        ("go", "func f(h []Message) { client.Chat(ctx, ChatRequest{Model: m, Messages: h[len(h)-9:]}) }"),
        ("rs", "fn f(h: &[Message]) { ChatRequest { model, messages: h[h.len() - 9..].to_vec() }; }"),
        ("py", "h = []\ndef ask():\n    while len(h) > 9: h.pop(0)\n    " + PY.format("messages=h")),
        (
            "py",
            "def f(h):\n    start = max(0, len(h) - 9)\n    kwargs['messages'] = h[start:]\n    client.messages.create(**kwargs)",
        ),
        ("ts", TS.format("messages: h.slice(h.length-20)")),
        ("ts", "const recent = history.slice(-MAX)\n" + TS.format("messages: [system, ...recent]")),
        ("ts", "while (messages.length > 9) messages.shift()\n" + TS.format("messages")),
        ("py", "def trim(h): return h[:1] + h[-8:]\n" + PY.format("messages=trim(history)")),
        (
            "py",
            "class A:\n    def __init__(self): self.h = deque(maxlen=9)\n    def ask(self): "
            + PY.format("messages=list(self.h)"),
        ),
    ],
    "rewritten-history": [
        ("rs", "fn f(mut h: Vec<M>) { for m in h.iter_mut().take(3) { m.content = x; } ChatRequest { model, messages: h }; }"),
        (
            "ts",
            "function cut(all) { for (const m of all) if (isStale(m) || m.age > 3) m.content = '' }\n"
            "const hook = () => (input, output) => { cut(output.messages) }\n"
            "export default { 'experimental.chat.messages.transform': hook() }",
        ),
        ("ts", "messages[i] = { ...messages[i], content: 'x' }\n" + TS.format("messages")),
        ("ts", "for (const m of messages.slice(0, -4)) m.content = '(cut)'\n" + TS.format("messages")),
        ("ts", "messages.forEach((m, i) => { if (i < 3) m.content = '' })\n" + TS.format("messages")),
        (
            "py",
            "def prune(h):\n    h[1]['content'] = ''\ndef ask(history):\n    prune(history)\n    "
            + PY.format("messages=history"),
        ),
    ],
    "flattened-roles": [
        (
            "ts",
            "const prompt = history.map(m => `${m.role}: ${m.content}`).join('\\n')\ngenerateText({ model, prompt })",
        ),
        (
            "py",
            "t = ''\nfor m in h:\n    t += m.role + ': ' + m.content\n"
            + PY.format("messages=[{'role': 'user', 'content': t}]"),
        ),
    ],
    None: [
        ("ts", "if (messages.length > 0 && messages[0].role !== 'user') messages.shift()\n" + TS.format("messages")),
        ("py", "def ask(h):\n    h[-2] = {**h[-2], 'content': marked}\n    " + PY.format("messages=h")),
        ("py", "def ask(h, users):\n    for n in users[-2:]:\n        h[n] = mark(h[n])\n    " + PY.format("messages=h")),
        (
            "py",
            "def ask(h):\n    i = 0\n    while i < len(h) - 1:\n        h[i].content += h[i + 1].content\n        i += 1\n    "
            + PY.format("messages=h"),
        ),
        ("py", "def ask(h):\n    for i in range(len(h)):\n        h[i + 1].content += h[i].content\n    " + PY.format("messages=h")),
        ("py", "import time\ndef ask():\n    " + PY.format("system='Zone ' + time.strftime('%Z')")),
        (
            "py",
            "def send(all):\n    first = [m['content'] for m in all if m['role'] == 'system']\n    "
            + PY.format("system=' '.join(first)")
            + "\nsend([{'role': 'user', 'content': f'At {time.time()}'}])",
        ),
        ("java", "class A { void f() { model.generate(UUID.randomUUID(), prompt); } }"),
        ("py", "def run_shell():\n    yield Message('system', f'Done at {time.time()}')"),
        ("go", "func f() { keep(RequestDetail{Model: m, SystemPrompt: time.Now().String()}) }"),
        ("py", "def count_tokens(h):\n    " + PY.format("messages=h[-9:]")),
        ("py", "class A:\n    def a(self): self.at = time.time()\n    def b(self): " + PY.format("system=self.name")),
        ("go", "func buildSystemPrompt(m map[string]string) string { return m[key] }"),
        ("py", "def search(h):\n    kwargs['messages'] = h[-9:]\n    index.retrieve(**kwargs)"),
        ("ts", "messages[0] = { role: 'system', content: options.system }\n" + TS.format("messages")),
        ("ts", "const t = Date.now()\n" + TS.format("system: 'Be brief.'") + "\nlog(Date.now() - t)"),
        ("ts", "const c = { at: Date.now(), name }\n" + TS.format("system: `You are ${c.name}`")),
        ("ts", TS.format("system: Date.now() > end ? 'Closed.' : 'Open.'")),
        ("ts", TS.format("system: `Made ${new Date(order.at)}`")),
        ("ts", TS.format("system: await load({ requestId: randomUUID() })")),
        ("ts", "const m = [...history, { role: 'system', content: `Now ${Date.now()}` }]"),
        ("ts", "function f(messages) { messages.push({ role: 'system', content: `Now ${Date.now()}` }) }"),
        (
            "ts",
            "function a() { const x = Date.now() }\nfunction b() { const x = 'Hi'; " + TS.format("system: x") + " }",
        ),
        ("ts", "tool({ description: 'The time.', inputSchema, execute: () => Date.now() })"),
        ("ts", TS.format("tools: [...new Set(all)]")),
        (
            "ts",
            "const tools = fs.readdirSync(d).map(load)\ntools.sort((a, b) => a.name.localeCompare(b.name))\n"
            + TS.format("tools"),
        ),
        ("ts", "const tools = (await Promise.all(all.map(async s => await s.tools()))).flat()\n" + TS.format("tools")),
        ("ts", "show(messages.slice(-5))\n" + TS.format("messages")),
        ("ts", TS.format("messages: [{ role: 'user', content: log.slice(-500) }]")),
        ("py", "def line(x): return f'{x}'\nlog(line(time.time()))\n" + PY.format("system=line('Hi')")),
        ("py", "s = str(time.time())\ns = 'Be brief.'\n" + PY.format("system=s")),
        ("py", "ok = set(names)\n" + PY.format("tools=[t for t in every if t.name in ok]")),
        ("py", "messages[-1]['content'] = note\n" + PY.format("messages=messages")),
        ("py", "for m in h:\n    print(f'{m.role}: {m.content}')\n" + PY.format("messages=h")),
        (
            "py",
            "def ask(h):\n    out = [convert(m) for m in h]\n    for m in out:\n        m['content'] = m['content'].strip()\n    "
            + PY.format("messages=out"),
        ),
        (
            "go",
            "func f(all map[string]Tool) {\n var tools []Tool\n for _, t := range all {\n  tools = append(tools, t)\n }\n sort.Slice(tools, byName)\n send(ChatRequest{Model: m, Tools: tools})\n}",
        ),
    ],
}


@pytest.mark.parametrize(("rule", "suffix", "code"), [(rule, *case) for rule, cases in CASES.items() for case in cases])
def test_flows(project, rule, suffix, code):
    assert project.package(FULL, {f"a.{suffix}": code}).rules("--select", "prefix") == [rule] * bool(rule)


def test_a_finding_shows_its_path_and_the_promise(project):
    code = "day = date.today()\ntext = f'It is {day}.'\n" + PY.format("system=text")
    [finding] = project.package(FULL, {"a.py": code}).findings("--select", "prefix")
    assert "daily" in finding["message"]
    assert [(r["path"][11:], r["line"]) for r in finding["related"]] == [("a.py", 2), ("a.py", 3), ("README.md", 17)]


@pytest.mark.parametrize(
    ("claim", "silent"),
    [
        ("Replacing: the window moves.", True),
        ("Independent.", True),
        ("It drops older messages, so the cache misses.", True),
        ("Append-only; it never replaces history.", False),
    ],
)
def test_a_readme_may_own_up(project, claim, silent):
    project.package(FULL.replace("Prefix-stable.", claim), {"a.py": PY.format("messages=h[-9:]")})
    assert project.rules("--ignore", "truth") == ["sliding-window"] * (not silent)


def test_a_string_is_not_an_ignore_comment(project):
    code = "note = 'kvdoc: ignore[sliding-window]'\n" + PY.format("messages=h[-9:]")
    assert project.package(FULL, {"a.py": code}).rules("--ignore", "truth") == ["sliding-window"]
    assert project.package(FULL, {"a.py": code + "  # kvdoc: ignore[sliding-window] cheap model"}).rules("--ignore", "truth") == []


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("toolOrder: [lookup, <unlisted-tools>]", []),
        ("toolOrder: []", ["invalid-tool-order"]),
        ("toolOrder: [lookup, <unlisted-tools>, lookup, <unlisted-tools>]", ["invalid-tool-order"] * 2),
        ("toolOrder: !!js order()", []),
        ("toolOrder: [lookup\n", ["unread-source"]),
        ("toolOrder: [lokup]  # kvdoc: ignore[invalid-tool-order] completed later", ["unknown-ordered-tool"]),
        ("persona: In {{cwd}}, with {{ left open", []),
        ("persona: !!js '`{{x}}`'", []),
        *(
            (f"persona: In {bad}.", ["invalid-prompt-variable"])
            for bad in ("{{ cwd }}", "{{}}", "{{Cwd}}", "{{{cwd}}}", "{{constructor}}")
        ),
    ],
)
def test_yaml_outside_packages(project, text, rules):
    project.package(source=TOOL + "ctx.systemPrompt.variable('cwd', read)")
    assert project.write({"deploy/app.yml": text, "tests/app.yml": "toolOrder: []"}).rules() == rules


def test_a_bad_reference_is_placed_in_its_constant(project):
    source = {"a.ts": "import { RULES } from './b'\nctx.systemPrompt.section({ text: RULES })", "b.ts": "export const RULES = `On {{cwd}}\nas {{usr}}.`"}
    [finding] = project.package(FULL, source).config("prompt-variables: [cwd, user]").findings("--select", "prefix")
    assert (finding["path"], finding["line"], finding["column"]) == ("packages/a/b.ts", 2, 4)
    assert "did you mean `user`" in finding["message"] and "cwd, user" in finding["help"]


def test_explain_shows_the_resulting_order(project):
    project.package(FULL, {"a.ts": TOOL, "app.yml": "toolOrder: [zip, <unlisted-tools>, add]"}).config(
        "tools: [zip, add, Mail]"
    )
    assert "zip, Mail, lookup, add" in project.run("explain", "packages/a").out


def test_an_origin_in_another_package_is_one_finding_and_can_be_ignored_there(project):
    helper = "export const stamp = () => Date.now()"
    user = "import { stamp } from 'c'\n" + TS.format("system: `At ${stamp()}`")
    project.package(FULL, user).package(FULL, user, "b").package(None, helper, "c")
    [finding] = project.findings("--select", "prefix")
    assert finding["path"] == "packages/c/src/index.ts"
    project.package(None, helper + " // kvdoc: ignore[volatile-prefix] no cache here", "c")
    assert project.rules("--ignore", "truth") == []


def test_the_promise_is_that_of_the_entry_about_the_sink(project):
    readme = FULL.replace("### Lookup", "### Tools") + "\n### System prompt\n\n" + FULL.partition("Lookup\n\n")[2]
    lines = []
    for argument in ("tools=list({*a, *b})", "system=f'At {time.time()}'"):
        [finding] = project.package(readme, {"a.py": PY.format(argument)}).findings("--select", "prefix")
        lines.append(finding["related"][-1]["line"])
    assert lines == [17, 31]


def test_explain_lists_a_family(project):
    listed = project.package().run("explain", "prefix").out
    assert "sliding-window" in listed and "missing-readme" not in listed
