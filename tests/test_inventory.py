"""Which items a package has, what they are called, where they stand, and how sure kvdoc is of them."""

import json

import pytest

from project import FULL, SHORT

ASK = "generateText({ model, system: %s })"
PY_ASK = "client.messages.create(model='m', system=%s)"
CLERK = "You are a clerk in a shop."
LONG = "Look the order up first. " * 8
FIND = "name: 'find', description: 'Find it.'"
ID = "z.object({ id: z.string() })"


def source(code):
    """Code with no name is TypeScript."""
    return code if isinstance(code, dict) else {"a.ts": code}


def py(code):
    return {"a.py": code}


NAMES = [
    # Prompts go by the nearest name that says something.
    (f"const RULES = 'Be brief.', COPY = RULES\n{ASK % 'COPY'}", ["prompt RULES: Be brief."]),
    (f"const rules = 'Be brief.'\nconst ask = () => {ASK % 'rules'}", ["prompt rules: Be brief."]),
    (f"function ask() {{ const RULES = 'Be brief.'; {ASK % 'RULES'} }}", ["prompt RULES: Be brief."]),
    (f"function ask() {{ const rules = 'Be brief.'; {ASK % 'rules'} }}", ["prompt ask: Be brief."]),
    (f"function rules() {{ return 'Be brief.' }}\n{ASK % 'rules()'}", ["prompt rules: Be brief."]),
    (f"const A = 'Be brief.'\nfunction rules() {{ return A }}\n{ASK % 'rules()'}", ["prompt A: Be brief."]),
    (f"const A = 'Be brief.', B = 'Be kind.'\n{ASK % 'on ? A : B'}", ["prompt a.ts: ⟨Be brief. | Be kind.⟩"]),
    (f"const A = 'Be brief.'\n{ASK % 'given ?? A'}", ["prompt A: Be brief."]),
    (f"const x = {{ reply: () => {ASK % repr('Be brief.')} }}", ["prompt reply: Be brief."]),
    (f"const x = {{ y: function reply() {{ {ASK % repr('Be brief.')} }} }}", ["prompt reply: Be brief."]),
    (f"let reply = () => {ASK % repr('Be brief.')}", ["prompt reply: Be brief."]),
    (f"class A {{ reply = () => {ASK % repr('Be brief.')} }}", ["prompt reply: Be brief."]),
    (f"class Clerk {{ constructor() {{ {ASK % repr('Be brief.')} }} }}", ["prompt Clerk: Be brief."]),
    (f"function reply() {{ on(x ?? (() => {ASK % repr('Be brief.')})) }}", ["prompt reply: Be brief."]),
    (f"const answer = wrap({ASK % repr('Be brief.')})", ["prompt answer: Be brief."]),
    (f"class A {{ rules = 'Be brief.'; ask() {{ {ASK % 'this.rules'} }} }}", ["prompt rules: Be brief."]),
    *((f"function f() {{ {kind} systemPrompt = '{CLERK}' }}", [f"prompt systemPrompt: {CLERK}"]) for kind in ("let", "const")),
    (f"class A {{ systemPrompt = '{CLERK}' }}", [f"prompt systemPrompt: {CLERK}"]),
    (py('class Sort(dspy.Signature):\n    """Sort the mail."""'), ["prompt Sort: Sort the mail."]),
    (py("class Sort(dspy.Signature):\n    x: int"), []),
    ({"a.rs": 'struct A; impl A { fn new() -> String { "Be brief.".into() } }\nfn ask() { agent.preamble(A::new()); }'}, ["prompt ask: Be brief."]),
    ({"a.py": "all = yaml.safe_load(open('a.yaml'))\n" + PY_ASK % "all['rules'][0]", "a.yaml": "rules: [Be brief.]"}, ["prompt rules: Be brief."]),
    (
        "function ask() {\n" + "\n".join(ASK % f"'Be {word}.'" for word in ("kind", "brief", "very, very exact")) + " }",
        ["prompt ask: Be kind.", "prompt ask (2): Be brief.", "prompt ask (3): Be very, very exact."],
    ),
    # Tools.
    ("register(tool({ description: 'Find it.', inputSchema }))", ["tool <name>: Find it. ()"]),
    ("export default tool({ description: 'Find it.', inputSchema })", ["tool <name>: Find it. ()"]),
    ("tool({ name: on ? 'find' : 'seek', description: 'Find it.' })", ["tool find: Find it. ()", "tool seek: Find it. ()"]),
    ("tool({ name: `${on ? 'a' : 'b'}_find`, description: 'Find it.' })", ["tool a_find: Find it. ()", "tool b_find: Find it. ()"]),
    ("ctx.systemPrompt.section({ name: on ? 'a' : 'b', text: 'Be brief.' })", ["prompt a: Be brief."]),
    ("ctx.systemPrompt.section({ name: 'a', text: given })", ["prompt a: <given>"]),
    ("ctx.systemPrompt.section({ name: 'a', text: '' })", []),
    (py("class Find(BaseTool):\n    description = 'Find it.'"), ["tool Find: Find it. ()"]),
    ({"a.rs": 'impl Tool for Find { fn description(&self) -> &str { "Find it." } }'}, ["tool Find: Find it. ()"]),
    (py("class Find(BaseTool):\n    name = 'find'"), []),
    (py("class Own(BaseTool):\n    def __init__(self, given):\n        self.name = given.name\n        self.description = 'Find it.'\n    def __call__(self): ..."), ["tool <Own>: Find it. ()"]),
    ("const made = tool({ name: given, description: 'Find it.' })", ["tool <made>: Find it. ()"]),
    (py("class BaseTool2:\n    def __init__(self, name=None): self.name = name or getattr(self.__class__, 'name', '')\nclass Find[T](BaseTool2[T]):\n    name = 'find'\n    description = 'Find it.'"), ["tool find: Find it. ()"]),
    ({"a.py": "import b\nfor name in b.__all__: mcp.tool(getattr(b, name))", "b.py": '__all__ = ["find"]\ndef find(id: str):\n    """Find it."""'}, ["tool find: Find it. (id)"]),
    (py("Tool(name='find', description=getattr({}, 'text', 'Find it.') + getattr(given, 'more', '!') + getattr(given, key))"), ["tool find: Find it.<given><given> ()"]),
    ({"a.rs": 'impl Tool for Find { fn name(&self) -> &str { "find" } }'}, []),
    (py("class Find(BaseTool):\n    name = 'find'\n    args_schema = {'id': str}"), ["tool find:  (id)"]),
    ("class Find extends BaseTool { getName() { return 'find' } getDescription() { return 'Find it.' } }", ["tool find: Find it. ()"]),
    (py('class Find(BaseModel):\n    """Find it."""\n    id: str\nx = Tool.from_function(Find)'), ["tool Find: Find it. (id)"]),
    ("const wrap = (text) => tool({ description: text })\nuse(wrap('Find it.'))", ["tool <name>: Find it. ()"]),
    ("const wrap = (name, text) => tool({ name, description: text })\nconst x = wrap(given, 'Find it.')", ["tool <name>: Find it. ()"]),
]  # fmt: skip

TOOL_OF = "tool({ name, description: 'Find it.' })"
CALLERS = [
    # One caller, or several that agree, settle a text. Others leave its hole.
    *(
        (f"function ask(x) {{ {ASK % '`Be very ${x}.`'} }}\n" + "; ".join(f"ask('{word}')" for word in words.split()), [f"prompt ask: Be very {text}."])
        for words, text in [("kind " * 4, "kind"), ("kind " * 5, "<x>"), ("kind brief", "<x>")]
    ),
    (f"function ask(x) {{ {ASK % '`Be very ${x}.`'} }}\nfunction up(y) {{ ask(y) }}\nup('kind')", ["prompt ask: Be very <x>."]),
    (f"function ask(x) {{ {ASK % 'x'} }}\nfunction up(y) {{ ask(y) }}\nup('Be kind.')", ["prompt ask: Be kind."]),
    (f"function ask(x) {{ {ASK % 'x'} }}\nfunction up(y) {{ ask(y) }}\nfunction top(z) {{ up(z) }}\ntop('Be kind.')", []),
    (f"function make(name) {{ {TOOL_OF} }}\n" + "; ".join(f"make('{name}')" for name in "abcde"), [f"tool {name}: Find it. ()" for name in "abcde"]),
    (f"function make(name) {{ {TOOL_OF} }}\nconst b = (x) => make(x), c = (x) => b(x)\nc('a')", ["tool a: Find it. ()"]),
    (f"function make(name) {{ {TOOL_OF} }}\nconst b = (x) => make(x), c = (x) => b(x), d = (x) => c(x)\nd('a')", ["tool <name>: Find it. ()"]),
    (f"function make(all) {{ for (const name of all) {TOOL_OF} }}\nmake(['a', 'b'])", ["tool a: Find it. ()", "tool b: Find it. ()"]),
    (f"function make(name) {{ {TOOL_OF} }};\n['a', 'b'].map(x => make(x))", ["tool a: Find it. ()", "tool b: Find it. ()"]),
    ("['a'].map((name, n) => tool({ name, description: `Find it, at ${n}.` }))", ["tool a: Find it, at <n>. ()"]),
    (f"['a'].sort(name => {TOOL_OF})", ["tool <name>: Find it. ()"]),
    (f"class A {{ constructor(name) {{ this.t = {TOOL_OF} }} }}\nnew A('a')", ["tool a: Find it. ()"]),
    ("class A { text() { return 'Find it.' } constructor(name) { tool({ name, description: this.text() }) } }\nnew A('a')", ["tool a: Find it. ()"]),
    (f"const all = {{ make: (name) => {TOOL_OF} }}\nall.make('a')", ["tool a: Find it. ()"]),
    (f"class A {{ #make(name) {{ {TOOL_OF} }} start() {{ this.#make('a') }} }}", ["tool a: Find it. ()"]),
    (f"class A {{ static make(name) {{ {TOOL_OF} }} }} class B {{ static make() {{}} }}\n;(on ? B : A).make('a')", ["tool a: Find it. ()"]),
    ({"0.py": "make('p')", "a.ts": f"export function make(name) {{ {TOOL_OF} }}", "b.ts": "make('a')\nimport { make } from './a'"}, ["tool a: Find it. ()"]),
    ({"a.ts": f"export function make(name) {{ {TOOL_OF} }}\nmake('a')", "b.ts": "export function make(name) {}\nmake('b')"}, ["tool a: Find it. ()"]),
    (f"function make(name) {{ {TOOL_OF} }}\nfunction start() {{\nmake('a') }}\nmake('b')('c')", ["tool a: Find it. ()", "tool b: Find it. ()"]),
    (f"function make(s) {{ tool({{ {FIND}, inputSchema: s }}) }}\nfunction up(t) {{ make(t) }}\nup({ID})", ["tool find: Find it. (id)"]),
    (f"function make(s) {{ tool({{ {FIND}, inputSchema: s }}) }}\nmake({ID}); make(z.object({{ n: z.number() }}))", ["tool find: Find it. ()"]),
    (py("def find(system_prompt): SYSTEM_PROMPT = f'Be very, very {system_prompt}.'\nfind('kind')"), ["prompt SYSTEM_PROMPT: Be very, very <system_prompt>."]),
    # A helper in another package.
    *(
        ({"a.ts": "import { makeTool } from 'b'\nmakeTool('a')", "../b/package.json": '{"name": "b"}', "../b/index.ts": helper}, items)
        for helper, items in [
            (f"tool({{ {FIND} }})\nfunction other(name) {{ {TOOL_OF} }}\nexport function makeTool(name) {{ {ASK % 'name'}; {TOOL_OF} }}", ["tool a: Find it. ()"]),
            (f"export function makeTool(name) {{ return tool({{ {FIND} }}) }}", []),
            (f"export function makeTool(name) {{ return () => {TOOL_OF} }}", []),
        ]
    ),
]  # fmt: skip

DOCUMENTED = 'def find(id: str):\n    """Find it.\n\n    :param id: Its number.\n    """\n'
SHAPES = [
    # What stands where text is wanted.
    (ASK % "on ? () => 'Be brief.' : ['Be kind.', '', 'Be exact.']", ["prompt a.ts: ⟨Be brief. | Be kind.\nBe exact.⟩"]),
    (ASK % "['system', 'Be brief.', 'Be kind.']", ["prompt a.ts: system\nBe brief.\nBe kind."]),
    (ASK % "[['system', () => 'Be brief.'], ['user', 'Hello there.']]", ["prompt a.ts: Be brief."]),
    (ASK % "['Be brief.', { id: 1 }]", ["prompt a.ts: Be brief.\n<value>"]),
    (ASK % "Part.of('Be brief.')", ["prompt a.ts: Be brief."]),
    (py(PY_ASK % "Content('user', text='Be brief.')"), ["prompt a.py: Be brief."]),
    (ASK % ("[" * 6 + "{ text: 'Be brief.' }" + "]" * 6), ["prompt a.ts: Be brief."]),
    (ASK % ("[" * 7 + "{ text: 'Be brief.' }" + "]" * 7), []),
    (ASK % "given ?? (on ? 'Be brief.' : 'Be kind.')", ["prompt a.ts: ⟨Be brief. | Be kind.⟩"]),
    # A text counts once it has words, or the look of a prompt.
    (ASK % "'Be so'", ["prompt a.ts: Be so"]),
    (ASK % "'Be s'", []),
    (ASK % "'12 34 56'", []),
    (f"const prompt = '{LONG}'", [f"prompt prompt: {LONG}"]),
    (f"const prompt = '{LONG[:-1]}'", []),
    (f"const prompt = '\\x1b[1m{LONG}'", []),
    # A literal stands for all that it is a piece of.
    *((f"function f() {{ {code} }}", [f"prompt f: You are a kind assistant.{rest}"]) for code, rest in [
        ("use(`${'You are a kind assistant.'} Be brief.`)", " Be brief."),
        ("let s = 'You are a kind assistant.'; s += ' Be brief.'", " Be brief."),
        ("const s = 'You are a kind assistant.'; use(s + ' Be brief.')", ""),
        ("let s = 'You are a kind assistant.'.trim(); s += ' Be brief.'", " Be brief."),
        ("let s: string = 'You are a kind assistant.'; s += ' Be brief.'", " Be brief."),
        ("const s = new StringBuilder('You are a kind assistant.'); s.append(' Be brief.')", " Be brief."),
        ("let s = check('You are a kind assistant.'); s = 'Done, and well.'", ""),
    ]),
    # Options.
    (f"const t = {{ name: 'find', inputSchema: {ID}, description: '' }}\nt.description = 'Find it.'", ["tool find: Find it. (id)"]),
    (f"server.tool('find', 'Find it.', {ID}, run)", ["tool find: Find it. (id)"]),
    ("server.registerTool('find', { description: 'Find it.', title: z.string() }, { id: z.string() })", ["tool find: Find it. ()"]),
    (f"tool({{ {FIND}, inputSchema: undefined, parameters: {ID} }})", ["tool find: Find it. (id)"]),
    ("server.tool('find', given, run)", ["tool find: <given> ()"]),
    ("server.tool('find', z.object({ id: z.string() }), run)", ["tool find:  (id)"]),
    ("server.tool('find', 'Find it.', () => ({ id: z.string() }))", ["tool find: Find it. ()"]),
    (f"const t = {{ {FIND}, inputSchema: () => {ID} }}", ["tool find: Find it. (id)"]),
    (f"tool({{ {FIND}, inputSchema: on ? () => z.object({{}}) : {ID} }})", ["tool find: Find it. (id)"]),
    (py("Tool(name='find', description='Find it.', parameters=[Param(name='id', type='string')])"), ["tool find: Find it. (id)"]),
    *(
        (py(f"class In:\n    id: str\nclass Find(BaseTool):\n    description = 'Find it.'\n    def run(self, {name}: In): ..."), [f"tool Find: Find it. ({shown})"])
        for name, shown in [("args", "id"), ("arguments", "id"), ("params", "id"), ("order", "order")]
    ),
    (py('class In:\n    id: str\n@tool\ndef find(params: In):\n    """Find it."""'), ["tool find: Find it. (params)"]),
    (f"tool({{ {FIND}, inputSchema: {{ json: given }} }})", ["tool find: Find it. ()"]),
    (f"tool({{ {FIND}, inputSchema: {{ json: z.string() }} }})", ["tool find: Find it. (json)"]),
    (f"tool({{ {FIND}, inputSchema: {{ ...given, additionalProperties: false }} }})", ["tool find: Find it. ()"]),
    # Plain functions as tools.
    (py(f"{DOCUMENTED}def bare(): ...\nAgent(tools=[other, bare, lambda: 1, find])"), ["tool find: Find it.\n\n:param id: Its number. (id)"]),
    (py(f"@cached\n{DOCUMENTED}Agent(tools=[find])"), []),
    (py(f"{DOCUMENTED}llm.bind_tools([find])"), []),
    ({"a.py": "from words.en import find\nAgent(tools=[find])", "../b/pyproject.toml": "", "../b/words/en.py": DOCUMENTED}, []),
    (py("create_react_agent(tools=[], prompt='Be brief.')"), ["prompt a.py: Be brief."]),
    # Files.
    ({"a.ts": "load('prompts/a.yaml')", "prompts/a.yaml": "# Why not.\nmodel: big\nparts: [Be very brief., Be very kind.]"}, ["prompt a.yaml: Be very brief.\nBe very kind."]),
    ({"a.ts": "load('notes/a.md') // prompt", "notes/a.md": CLERK}, []),
]  # fmt: skip

REPEATS = [
    (f"tool({{ {FIND}, inputSchema: {{ params: {ID} }} }})\ntool({{ {FIND}, inputSchema: {ID} }})", ["tool find: Find it. (id)"]),
    # One thing that the model sees is one item.
    (f"tool({{ {FIND} }})\ntool({{ {FIND}, inputSchema: {ID} }})", ["tool find: Find it. (id)"]),
    (f"tool({{ {FIND} }})\ntool({{ name: 'find', description: 'Seek it.' }})", ["tool find: Find it. ()", "tool find: Seek it. ()"]),
    ("const T = 'Find it.'\ntool({ name: 'a', description: T })\ntool({ name: 'a', description: T + ' Now.' })", ["tool a: Find it. Now. ()"]),
    ("const T = 'Find it.'\ntool({ name: 'a', description: `${T} ${given}` })\ntool({ name: 'a', description: T })", ["tool a: Find it. ()"]),
    (f"const T = '{CLERK}', SYSTEM_PROMPT = T\ntool({{ name: 'a', description: T }})", [f"tool a: {CLERK} ()"]),
    (f"const a = () => {ASK % repr('Be brief.')}, b = () => {ASK % repr('Be brief.')}", ["prompt a: Be brief."]),
    ("const T = 'Be brief.'\nfor (const name of ['a', 'b']) ctx.systemPrompt.section({ name, text: T })", ["prompt a: Be brief.", "prompt b: Be brief."]),
    ("const T = 'Be brief.'\nfor (const text of [T, T + ' Now.']) ctx.systemPrompt.section({ name: 'a', text })", ["prompt a: Be brief. Now."]),
    (f"const T = 'Be brief.'\n{ASK % 'T'}\nctx.systemPrompt.section({{ name: 'z', text: T }})", ["prompt z: Be brief."]),
    (py("SYSTEM_PROMPT = 'Be very, very {x}.'\nbody = {'role': 'system', 'content': SYSTEM_PROMPT.format(x='kind')}".replace("'kind'", "given")), ["prompt SYSTEM_PROMPT: Be very, very <x>."]),
    (py("T = 'Be very, very {x}.'\n" + PY_ASK % "T" + "\n" + PY_ASK % "T.format(x=given)"), ["prompt T: Be very, very <x>."]),
]  # fmt: skip


@pytest.mark.parametrize(("code", "items"), NAMES + CALLERS + SHAPES + REPEATS)
def test_items(project, code, items):
    assert project.package(None, source(code)).items() == items


def test_a_merged_tool_has_the_fuller_schema(project):
    [tool] = project.package(None, f"tool({{ {FIND} }})\ntool({{ {FIND}, inputSchema: {ID} }})").shown()
    assert tool["schema"]["required"] == ["id"]


def test_a_plain_functions_docstring_describes_its_parameters(project):
    [tool] = project.package(None, py(f"{DOCUMENTED}Agent(tools=[find])")).shown()
    assert (tool["line"], tool["parameters"][0]["text"]) == (1, "Its number.")


def test_a_name_that_too_many_files_have_is_sought_in_its_own(project):
    files = {"a.ts": f"export function make(name) {{ {TOOL_OF} }}\nmake('a')", "b.ts": "import { make } from './a'\nmake('b')"}  # fmt: skip
    assert len(project.package(None, files | {f"{n}.ts": "make" for n in range(398)}).items()) == 2
    assert project.package(None, {"more.ts": "make"}).items() == ["tool a: Find it. ()"]


def test_many_searches_in_one_package(project):
    helpers = "".join(f"export function make{n}(name) {{ {TOOL_OF} }}\n" for n in range(50))
    calls = "import * as a from './a'\n" + "".join(f"a.make{n}('t{n}')\n" for n in range(50))
    assert len(project.package(None, {"a.ts": helpers, "b.ts": calls}).items()) == 50


OTHER = {"../b/package.json": '{"name": "b"}', "../b/index.ts": "export const T = 'Be brief.'"}
PLACES = [
    # A prompt stands where its text does, unless that is in another package or the source names it.
    ({"a.ts": f"import {{ T }} from './b'\n{ASK % 'T'}", "b.ts": "\n\nexport const T = 'Be brief.'"}, "b.ts:3", "a.ts:2"),
    ({"a.ts": f"import {{ tag }} from './b'\n{ASK % 'tag(`Be very brief.`)'}", "b.ts": "export const tag = (x) => `<note>${x}</note>`"}, "a.ts:2", "a.ts:2"),
    ({"a.ts": f"const T = 'Be brief.'\n{ASK % 'T'}"}, "a.ts:2", "a.ts:2"),
    ({"a.ts": f"import {{ T }} from 'b'\n{ASK % 'T'}"} | OTHER, "a.ts:2", "a.ts:2"),
    ({"a.ts": "import { T } from './b'\nctx.systemPrompt.section({ name: 'a', text: T })", "b.ts": "export const T = 'Be brief.'"}, "a.ts:2", "a.ts:2"),
    ({"a.ts": "import { T } from './b'\nconst t = tool({ description: T })", "b.ts": "export const T = 'Find it.'"}, "a.ts:2", "a.ts:2"),
    ({"a.ts": f"function make(name) {{ {TOOL_OF} }}\nmake('a')"}, "a.ts:2", "a.ts:2"),
    ({"a.ts": ASK % "readFileSync('a.md')", "a.md": "Be brief."}, "a.md:1", "a.ts:1"),
    ({"a.ts": f"import all from './a.json'\n{ASK % 'all.b'}", "a.json": '{"a": "x",\n"z": "y",\n"b": "Be brief.\\nBe kind.",\n"c": "Be brief."\n}'}, "a.json:3", "a.ts:2"),
    ({"a.ts": f"import all from './a.yaml'\n{ASK % 'all.b'}", "a.yaml": "\na: x\nb: |\n  Be brief.\n  Be kind.\n  Be exact.\n"}, "a.yaml:4", "a.ts:2"),
    ({"0.ts": "import { t } from './a'\ntool({ name: t.name, description: t.description })", "a.ts": f"\n\nexport const t = {{ {FIND}, inputSchema }}"}, "a.ts:3", "0.ts:2"),
    ({"a.ts": f"tool({{ {FIND} }})\ntool({{ {FIND} }})"}, "a.ts:1", "a.ts:1"),
]  # fmt: skip


@pytest.mark.parametrize(("files", "item", "evidence"), PLACES)
def test_places(project, files, item, evidence):
    [shown] = project.package(None, files).shown()
    first = project.json()["packages"][0]["evidence"][0]
    assert [f"{one['path'][11:]}:{one['line']}" for one in (shown, first)] == [item, evidence]


@pytest.mark.parametrize(
    ("code", "evidence"),
    [
        ("tool({ name: 'find', description: given })", [("tool", True)]),
        ("ctx.systemPrompt.section({ name: 'a', text: given })", [("prompt", False)]),
        ("ctx.systemPrompt.section({ name: 'a', text: 'Be brief.' })", [("prompt", True)]),
        ("client.messages.create({ system: given, messages, max_tokens })", [("adapter", False)]),
        ("client.chat.completions.create({ system: 'Be brief.' })", [("prompt", False), ("adapter", False)]),
        ("llm.chat({ system: 'Be brief.' })", []),
        ("useState(1); x = { role: 'system', content: 'Be very brief.' }\ngenerateText({ messages })", [("adapter", False)]),
    ],
)  # fmt: skip
def test_evidence(project, code, evidence):
    [package] = project.package(None, code).json("--select", "readme")["packages"]
    assert [(one["kind"], one["sure"]) for one in package["evidence"]] == evidence


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        (f"const x = {{ {FIND}, parameters: {ID} }}\ntool({{ {FIND} }})", "undocumented-tool"),
        (f"const prompt = '{CLERK}' + ' Be brief.', T = prompt\n{ASK % 'T'}", "undocumented-prompt"),
    ],
)
def test_an_item_is_sure_if_any_of_its_matches_is(project, code, rule):
    lookup = "\nconst lookup = tool({ description: 'Look a parcel up.', inputSchema })"
    assert project.package(FULL, code + lookup).rules() == [rule]


def test_files_with_no_text_are_listed_once_each(project):
    request = "generateText({ messages })\n"
    files = {"a.ts": request * 2, "b.ts": request, "c.ts": request + f"tool({{ {FIND} }})"}
    [package] = project.package(None, files).config("model-visible: [packages/a]").json(command="show")["packages"]
    assert [(one["kind"], one["name"]) for one in package["items"]] == [("tool", "find"), ("adapter", "a.ts"), ("adapter", "b.ts")]  # fmt: skip


def test_a_finding_covers_the_whole_match(project):
    project.package(SHORT, f"\n  tool({{\n{FIND} }})")
    [result] = json.loads(project.run("check", "--format", "sarif").out)["runs"][0]["results"]
    region = result["relatedLocations"][0]["physicalLocation"]["region"]
    assert [region[key] for key in ("startLine", "startColumn", "endLine", "endColumn")] == [2, 3, 3, 41]


def test_values_that_take_too_many_steps(project, monkeypatch):
    monkeypatch.setattr("kvdoc.link.evaluate.MAX_STEPS", 60)
    winding = "[" + ", ".join(f"'a{n}'" for n in range(99)) + "].join('')"
    lost, kept = (
        f"tool({{ name: 'a', description: {winding} }})\n",
        "tool({ name: 'b', description: 'Find it.'.trim() })",
    )
    assert project.package(None, lost * 4 + kept).items() == ["tool b: Find it. ()"]
    [finding] = project.findings("--select", "unread-source")
    assert finding["line"] == 4 and "takes more than the limit" in finding["message"]
    assert project.package(None, lost * 5 + kept).items() == []
    evidence = project.json()["packages"][0]["evidence"]
    assert [tuple(one.values())[1:] for one in evidence] == [
        (n, "tool-constructor", "tool", False) for n in range(1, 6)
    ]
    assert project.package(None, f"const systemPrompt = {winding}").statuses() == {"packages/a": "not-required"}


def test_a_walk_that_takes_too_many_steps(project, monkeypatch):
    monkeypatch.setattr("kvdoc.link.flows.walk.MAX_STEPS", 9)
    request = "llm.chat({ system: `" + "${a}" * 20 + "` })\n"
    assert [one["line"] for one in project.package(FULL, request * 2).findings("--select", "unread-source,prefix")] == [
        1
    ]
    monkeypatch.setattr("kvdoc.link.evaluate.MAX_STEPS", 2)
    request = "llm.chat({ system: `${Date.now()}` })\nllm.chat({ system: a.b.c.d.e.f() })\n"
    assert project.package(FULL, request).rules("--select", "unread-source,prefix") == [
        "unread-source",
        "volatile-prefix",
    ]


def test_each_brace_of_a_template_is_placed(project):
    code = "x = '{{no}}'; ctx.systemPrompt.section({ name: 'a', text: `{{a}} ${x2} {{b}}\n{{c}}` + ` {{${more}}}` })"
    found = project.package(FULL, code).config("prompt-variables: [z]").findings("--select", "invalid-prompt-variable")
    assert [(one["line"], one["column"]) for one in found] == [(1, 60), (1, 72), (2, 1)]
