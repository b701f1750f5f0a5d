"""What `kvdoc show` reads from source."""

import json

import pytest

from project import TOOL

PY = 'def ask(client):\n    client.messages.create(model="m", system=%s)\n'
TS = "export const ask = () => generateText({ model, system: %s })\n"
GO = "func ask() { schema.SystemMessage(%s) }\n"
RS = "fn ask() { agent.preamble(%s); }\n"
JAVA = "class A { void ask() { SystemMessage.from(%s); } }"
CS = "class A { void Ask() { history.AddSystemMessage(%s); } }"

REFERS = '<Project><ItemGroup><ProjectReference Include="../%s/x.csproj" /></ItemGroup></Project>'

TEXTS = {
    # Building text.
    "template": ({"a.ts": "const N = 2 * 15\n" + TS % "`Wait ${N} days for ${user.name}.\\n`"}, "Wait 30 days for <name>.\n"),
    "joined list": ({"a.ts": "const more = ['Be kind.']\n" + TS % "['Be brief.', ...more, ''].filter(Boolean).join(' ')"}, "Be brief. Be kind."),
    "mapped list": ({"a.ts": TS % "'Rules:\\n' + ['a b', 'c d'].map(r => `- ${r}`).join('\\n')"}, "Rules:\n- a b\n- c d"),
    "tagged": ({"a.ts": TS % "dedent`\n    Be brief.\n      Be ${mood}.\n  `"}, "Be brief.\n  Be <mood>."),
    "replaced": ({"a.ts": TS % "'You sell $WHAT.'.replace('$WHAT', goods)"}, "You sell <goods>."),
    "alternatives": ({"a.ts": TS % "'Be ' + (terse ? 'brief' : 'full') + '.'"}, "Be ⟨brief | full⟩."),
    "default": ({"a.ts": TS % "options.system ?? 'Be brief.'"}, "Be brief."),
    "table": ({"a.ts": "const M = { a: 'Be brief.', b: 'Be full.' }\n" + TS % "M[mode]"}, "⟨Be brief. | Be full.⟩"),
    "known condition": ({"a.ts": "function t(full) { if (full) return 'Be full.'\nreturn 'Be brief.' }\n" + TS % "t(false)"}, "Be brief."),
    "forEach": ({"a.ts": "function t() { let s = 'Use'; ['a', 'b'].forEach(x => { s += ' ' + x }); return s }\n" + TS % "t()"}, "Use a b"),
    "counter": ({"a.ts": "function t(xs) { let n = 0; for (const x of xs) n++; return `See ${n} files.` }\n" + TS % "t(all)"}, "See <n> files."),
    "set elsewhere": ({"a.ts": "let mood = ''\n" + TS % "`Be very ${mood}.`"}, "Be very <mood>."),
    "format": ({"a.py": PY % '"Use {{x}} for {0} and {b}.".format("a", b=given)'}, "Use {x} for a and <b>."),
    "percent": ({"a.py": PY % '"Take %d of %s, 5%%." % (3, goods)'}, "Take 3 of <goods>, 5%."),
    "dedent": ({"a.py": "from textwrap import dedent as d\n" + PY % 'd("""\n    Be brief.\n    Be kind.\n""")'}, "Be brief.\nBe kind."),
    "comprehension": ({"a.py": PY % '"Use " + ", ".join(f"{n}!" for n in ("a", "b"))'}, "Use a!, b!"),
    "keyword": ({"a.py": 'def t(a="x", *, b="y"):\n    return f"Use {a} {b}."\n' + PY % 't(b="z")'}, "Use x z."),
    "changed by a helper": ({"a.py": 'def add(p):\n    p.append("Be kind.")\ndef t():\n    p = ["Be brief."]\n    add(p)\n    return " ".join(p)\n' + PY % "t()"}, "Be brief. Be kind."),
    "base class": ({"a.py": 'class A:\n    def __init__(self, m):\n        self.m = m\n    def t(self):\n        return f"Be {self.m}."\nclass B(A):\n    def __init__(self):\n        super().__init__("brief")\n' + PY % "B().t()"}, "Be brief."),
    "Sprintf": ({"a.go": 'const n = 3\n' + GO % 'fmt.Sprintf("Take %d of %s.", n, goods)'}, "Take 3 of <goods>."),
    "builder": ({"a.go": 'func add(b *strings.Builder) { fmt.Fprintf(b, " Be %s.", mood) }\nfunc t() string { var b strings.Builder\nb.WriteString("Be brief.")\nadd(&b)\nreturn b.String() }\n' + GO % "t()"}, "Be brief. Be <mood>."),
    "format!": ({"a.rs": 'const N: usize = 3;\n' + RS % '&format!("Take {N} of \\\n    {}.", goods)'}, "Take 3 of <goods>."),
    "write!": ({"a.rs": 'fn t() -> String { let mut s = String::from("Be brief."); s.push_str(" Be kind."); write!(s, " Be {mood}.").unwrap(); s }\n' + RS % "&t()"}, "Be brief. Be kind. Be <mood>."),
    "match": ({"a.rs": RS % 'match mode { Mode::A => "Be brief.", _ => "Be full." }'}, "⟨Be brief. | Be full.⟩"),
    "text block": ({"A.java": JAVA % '"""\n      Be brief. \n        Be\\s\\\n      %s.\n      """.formatted(mood)'}, "Be brief.\n  Be <mood>.\n"),
    "constants": ({"A.java": 'class B { static final int N = 3; static class C { static final String T = "Take " + N; } }\n' + JAVA % 'B.C.T + String.join(",", " a", "b")'}, "Take 3 a,b"),
    "StringBuilder": ({"A.java": 'class B { static void add(StringBuilder b) { b.append(" Be ").append(mood); }\nstatic String t() { var b = new StringBuilder("Be brief."); add(b); List.of("x").forEach(x -> b.append(x)); return b.toString(); } }\n' + JAVA % "B.t()"}, "Be brief. Be <mood>x"),
    "stream": ({"A.java": JAVA % '"Use " + List.of("a", "b").stream().map(x -> x + "!").collect(Collectors.joining(", "))'}, "Use a!, b!"),
    "switch": ({"A.java": JAVA % 'switch (mode) { case A -> "Be brief."; default -> { yield "Be full."; } }'}, "⟨Be brief. | Be full.⟩"),
    "overloads": ({"A.java": 'class B { String m; B() { this("brief"); } B(String m) { this.m = m; }\nString t() { return t("Be"); } String t(String v) { return v + " " + m + "."; } }\n' + JAVA % "new B().t()"}, "Be brief."),
    "record": ({"A.java": "record R(String text) {}\n" + JAVA % 'new R("Be brief.").text()'}, "Be brief."),
    "hidden member": ({"A.java": 'class A { static String m = "No."; void f(String m) { run(() -> SystemMessage.from("Be very " + m)); } }'}, "Be very <m>"),
    "raw string": ({"A.cs": CS % '$$"""\n    Usé {x} and\n      {{mood}}.\n    """'}, "Usé {x} and\n  <mood>."),
    "interpolated": ({"A.cs": CS % '$"Usé {{x}}\\t{n:D2} " + $@"a\\b ""{nameof(B.Go)}""." + string.Empty'}, 'Usé {x}\t<n> a\\b "Go".'),
    "properties": ({"A.cs": 'class B(string m) { const string V = "Be"; public Mode Mode { get; } = Mode.A; public string T => $"{V} {m}."; }\n' + CS % 'new B("brief").T'}, "Be brief."),
    "string.Format": ({"A.cs": CS % 'string.Format("Take {0} of {1}.", 3, goods)'}, "Take 3 of <goods>."),
    "switch expression": ({"A.cs": CS % 'mode switch { 1 => "Be brief.", _ => "Be full." }'}, "⟨Be brief. | Be full.⟩"),
    "partial": ({"A.cs": "partial class A { void f() { h.AddSystemMessage(T); } }", "B.cs": 'partial class A {\n#if X\nconst string T = "Be brief.";\n#endif\n}'}, "Be brief."),
    "Java imports": ({"src/main/java/com/example/A.java": "import x.y.B;\nimport static x.y.C.U;\nimport x.z.*;\n" + JAVA % "B.T + U + D.V + E.W", "src/main/java/com/example/E.java": 'class E { static String W = " now."; }', "src/main/java/x/y/B.java": 'class B { static String T = "Be"; }', "src/main/java/x/y/C.java": 'interface C { String U = " very"; }', "src/main/java/x/z/D.java": 'class D { static String V = " brief"; }'}, "Be very brief now."),
    "project reference": ({"package.json": None, "a.csproj": '<Project><ItemGroup><ProjectReference Include="..\\b\\b.csproj" /></ItemGroup></Project>', "A.cs": "using static N.Own;\n" + CS % "Words.T + U + Other.V", "Own.cs": 'class Own { const string U = " brief"; }', "../b/b.csproj": "", "../b/Words.cs": 'class Words { const string T = "Be"; }', "../c/c.csproj": "", "../c/Other.cs": 'class Other { const string V = "No"; }'}, "Be brief<V>"),
    "class path": ({"src/main/java/A.java": 'class A { @Value("classpath:/p/a.st") Resource r; void f(ChatClient c) { c.prompt().system(r); } }', "src/main/resources/p/a.st": "Be {mood} now."}, "Be <mood> now."),
    "resource stream": ({"src/main/java/A.java": JAVA % 'new String(A.class.getResourceAsStream("/a.txt").readAllBytes(), UTF_8)', "src/main/resources/a.txt": "Be brief."}, "Be brief."),
    "embedded resource": ({"A.cs": CS % 'new StreamReader(assembly.GetManifestResourceStream("Shop.Text.a.txt")!).ReadToEnd()', "Text/a.txt": "Be brief."}, "Be brief."),
    # Imports.
    "re-export": ({"a.ts": "import { T } from './b.js'\n" + TS % "T", "b/index.ts": "export * from './other'\nexport * from './c'", "b/other.ts": "const T = 'Not this.'\nexport const U = 1", "b/c.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "namespace": ({"a.ts": "import * as w from './b'\n" + TS % "w.default.text", "b.ts": "export default { text: 'Be brief.' }"}, "Be brief."),
    "require": ({"a.js": "const { T } = require('./b')\n" + TS % "T", "b.js": "module.exports = { T: 'Be brief.' }"}, "Be brief."),
    "alias": ({"a.ts": "import { T } from '@w/b'\n" + TS % "T", "tsconfig.json": '{ // why\n"compilerOptions": {"paths": {"@w/*": ["words/*"],}}}', "words/b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "workspace": ({"a.ts": "import { T } from '@x/b'\n" + TS % "T", "../b/package.json": '{"name": "@x/b"}', "../b/src/index.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "cycle": ({"a.ts": "import { B } from './b'\nexport const A = 'Be brief' + B\n" + TS % "A", "b.ts": "import { A } from './a'\nexport const B = A"}, "Be brief<B>"),
    "recursion": ({"a.ts": "const t = (n) => 'Be brief. ' + t(n - 1)\n" + TS % "t(9)"}, "Be brief. <value>"),
    "relative": ({"p/a.py": "from . import b\n" + PY % "b.T", "p/__init__.py": "", "p/b.py": "from .c import *", "p/c.py": 'T = "Be brief."'}, "Be brief."),
    "other project": ({"a.py": "from words.en import T\n" + PY % "T", "../b/pyproject.toml": "", "../b/src/words/en.py": 'T = "Be brief."'}, "Be brief."),
    "Go package": ({"go.mod": "module x.org/a", "package.json": None, "a.go": 'import "x.org/a/words"\n' + GO % "words.T + own", "b.go": 'const own = " Be kind."', "words/en.go": 'const T = "Be brief."'}, "Be brief. Be kind."),
    "Rust modules": ({"src/lib.rs": "mod a; mod words;", "src/a.rs": "use crate::words::{self, en::T};\n" + RS % "&format!(\"{} {}\", T, words::U)", "src/words.rs": 'pub mod en; pub const U: &str = "Be kind.";', "src/words/en.rs": 'pub const T: &str = "Be brief.";'}, "Be brief. Be kind."),
    "baseUrl": ({"a.ts": "import { T } from 'words/b'\n" + TS % "T", "tsconfig.json": '{"compilerOptions": {"baseUrl": "in"}, "extends": "./tsconfig.b"}', "tsconfig.b.json": "{}", "in/words/b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "exact alias": ({"a.ts": "import { T } from 'w'\n" + TS % "T", "tsconfig.json": '{"extends": "./c/tsconfig"}', "c/tsconfig.json": '{"compilerOptions": {"paths": {"w": ["../b"]}}}', "b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "bundler alias": ({"src/x/a.ts": "import { T } from '@/b'\nimport { U } from '~/c'\n" + TS % "T + U", "src/b.ts": "export const T = 'Be brief.'", "c.ts": "export const U = '!'"}, "Be brief.!"),
    "built path": ({"a.ts": "import { T } from 'b/dist/c.js'\n" + TS % "T", "../b/package.json": '{"name": "b"}', "../b/lib/c.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "renamed exports": ({"a.ts": "import { U, w } from './b'\n" + TS % "U + w.T", "b.ts": "export { T as U } from './c'\nexport * as w from './c'", "c.ts": "const V = 'Be brief.'\nexport { V as T }"}, "Be brief.Be brief."),
    "src layout": ({"run.py": "from p.b import T\nimport p.c\n" + PY % "T + p.c.U", "src/p/b.py": 'T = "Be brief."', "src/p/c.py": 'U = "!"'}, "Be brief.!"),
    "not a root": ({"p/__init__.py": "", "p/a.py": "from b import T\n" + PY % '"Be very " + T', "p/b.py": 'T = "brief"'}, "Be very <T>"),
    "nearest class": ({"src/main/java/A.java": "import x.B;\n" + JAVA % "B.T", "src/main/java/x/B.java": 'class B { static String T = "Be brief."; }', "../0/pom.xml": "", "../0/src/main/java/x/B.java": 'class B { static String T = "Not this."; }'}, "Be brief."),
    "dotted file": ({"a.ts": "import { T } from './b.en.js'\n" + TS % "T", "b.en.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "not code": ({"a.ts": "import T from './b.css'\nimport * as c from './c'\n" + TS % "`Be very ${T} ${c.d.U}`", "b.css": "no", "c/d.ts": "export const U = 'no'"}, "Be very <T> <U>"),
    "subpath import": ({"src/x/a.ts": "import { T } from '#b'\n" + TS % "T", "src/b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "bundler alias at the top": ({"a.ts": "import { T } from '@/b'\n" + TS % "T", "src/b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "longest alias": ({"a.ts": "import { T } from 'w/en/b'\n" + TS % "T", "tsconfig.json": '{"compilerOptions": {"paths": {"w/*": ["x/*"], "w/en/*": ["y/*"], "w/e*": ["z/*"]}}, "extends": "./base.json"}', "base.json": "{}", "x/en/b.ts": "export const T = 'Not this.'", "y/b.ts": "export const T = 'Be brief.'"}, "Be brief."),
    "no baseUrl": ({"a.ts": "import { T } from 'b'\n" + TS % "`Be very ${T}`", "tsconfig.json": "{}", "b.ts": "export const T = 'no'"}, "Be very <T>"),
    "module beside it": ({"x/run.py": "from b import T\nfrom c import U\n" + PY % "T + U", "x/b.py": 'T = "Be brief."', "x/src/c.py": 'U = "!"'}, "Be brief.!"),
    "package that is a root": ({"__init__.py": "", "a.py": "from b import T\n" + PY % "T", "b.py": 'T = "Be brief."'}, "Be brief."),
    "namespace package": ({"a.py": "from .x import b\n" + PY % "b.T", "x/b.py": 'T = "Be brief."'}, "Be brief."),
    "deep in another project": ({"a.py": "from words.en.b import T\n" + PY % "T", "../b/pyproject.toml": "", "../b/words/en/b.py": 'T = "Be brief."'}, "Be brief."),
    "wildcard cycle": ({"a.ts": "import { T } from './b'\n" + TS % "`Be very ${T}`", "b.ts": "export * from './c'", "c.ts": "export * from './b'"}, "Be very <T>"),
    "wildcard": ({"a.py": "from b import *\nfrom c import *\n" + PY % "T", "b.py": "U = 1", "c.py": "from d import *", "d.py": 'T = "Be brief."'}, "Be brief."),
    "Go namesakes": ({"go.mod": "module x.org/a", "package.json": None, "z/a.go": 'import "x.org/a/words"\nconst T = "no"\n' + GO % "words.T + own + C{}.U()", "z/b.go": 'const own = "!"\ntype C struct {}', "z/c.go": 'func (c C) U() string { return "?" }', "b/b.go": 'const own, T = "no", "no"\nfunc (c C) U() string { return "no" }', "words/0.go": 'import T "other"', "words/en.go": 'const T = "Be brief."'}, "Be brief.!?"),
    "Go method at the top": ({"go.mod": "module x.org/a", "package.json": None, "a.go": "type C struct {}\n" + GO % "C{}.U()", "b.go": "// C, U", "c.go": 'func (c C) U() string { return "Be brief." }', "d.go": "// C, U"}, "Be brief."),
    "Rust impl elsewhere": ({"src/lib.rs": "pub struct C;\n" + RS % "C::t()", "src/x/b.rs": 'impl C { fn t() -> &str { "Be brief." } }', "0.go": 'func (c C) t() string { return "no" }'}, "Be brief."),
    "Rust inner module": ({"src/lib.rs": "mod a;", "src/v1.0/a.rs": "mod en;\nuse self::en::T;\n" + RS % "T", "src/v1.0/a/en.rs": 'pub const T: &str = "Be brief.";'}, "Be brief."),
    "partial with its member elsewhere": ({"A.cs": "partial class B {}\n" + CS % "B.T + Other.T", "B.cs": 'partial class B { const string T = "Be brief."; }', "0.cs": 'class Other { B b; const string T = "!"; }'}, "Be brief.!"),
    "class in another folder": ({"x/A.cs": CS % "B.T", "y/B.cs": 'class B { const string T = "Be brief."; }'}, "Be brief."),
    "class of no reference": ({"package.json": None, "a.csproj": "<Project />", "A.cs": CS % '"Be very " + Words.T', "../b/b.csproj": "<Project />", "../b/Words.cs": 'class Words { const string T = "no"; }'}, "Be very <T>"),
    "reference of a reference": ({"package.json": None, "a.csproj": REFERS % "b", "A.cs": CS % "Words.T", "../b/b.csproj": REFERS.replace("</ItemGroup>", '<ProjectReference Include="../gone/gone.csproj" /></ItemGroup>') % "c", "../c/c.csproj": "<Project />", "../c/Words.cs": 'class Words { const string T = "Be brief."; }'}, "Be brief."),
    # Files.
    **{f"mode {mode}": ({"a.py": PY % f'Path(here, "a.md", "{mode}").read_text()', "a.md": "Be brief."}, "Be brief.") for mode in ("r", "rt", "rb", "utf8", "utf-8")},
    "open with more": ({"a.py": PY % 'open("a.md", mode, 9).read()', "a.md": "Be brief."}, "Be brief."),
    "joined path": ({"a.py": PY % 'here.joinpath("x").joinpath("a.md").read_text()', "x/a.md": "Be brief.", "y/a.md": "Not this."}, "Be brief."),
    "path of several parts": ({"a.py": PY % '(Path("x") / "a.md").read_text("ascii")', "x/a.md": "Be brief.", "y/a.md": "Not this."}, "Be brief."),
    "half a name": ({"a.py": PY % '"Be very " + read(f"{n}a.md")', "a.md": "no"}, "Be very <read>"),
    "hole in a folder": ({"a.py": PY % 'read(f"y/{n}/a.md")', "x/a.md": "Be brief."}, "Be brief."),
    "one of two is gone": ({"a.ts": TS % "readFileSync(on ? 'a.bin' : 'a.md')", "a.md": "Be brief.", "a.bin": "no"}, "Be brief."),
    "text that ends like a path": ({"a.ts": TS % "render('Be brief.\\nSee /a.md')", "a.md": "no"}, "Be brief.\nSee /a.md"),
    "backslashes": ({"a.py": PY % 'read(r"\\x\\a.md")', "x/a.md": "Be brief.", "y/a.md": "Not this."}, "Be brief."),
    "dots before it": ({"a.py": PY % 'read("../../x/a.md")', "z/x/a.md": "Be brief."}, "Be brief."),
    "above the package": ({"a.py": PY % '"Be very " + read("a.md")', "../a.md": "no"}, "Be very <read>"),
    "folder in another package": ({"a.py": PY % 'read("x/a.md")', "../b/x/a.md": "Be brief."}, "Be brief."),
    "up from its folder": ({"x/y/a.py": PY % 'read("a.md")', "a.md": "Be brief.", "z/a.md": "Not this."}, "Be brief."),
    "one dot is no namespace": ({"a.py": PY % '"Be very " + read("x/b.a.md") + read("b.md")', "a.md": "no", "md": "no"}, "Be very <read><read>"),
    "path from its speller": ({"a.py": "from x.b import P\n" + PY % "read(P)", "x/b.py": 'P = "a.md"', "x/a.md": "Be brief.", "a.md": "Not this."}, "Be brief."),
    "path from its reader": ({"a.ts": "import { P } from 'b'\n" + TS % "[readFileSync(P), render(P), (on ? readFileSync : read)(P), loadPrompt(P), load(Path(P + '.json')).x].join('')" + "function loadPrompt(p) {}", "a.md": "Be brief.", "a.md.json": '{"x": "!"}', "../b/package.json": '{"name": "b"}', "../b/index.ts": "export const P = 'a.md'"}, "Be brief." * 4 + "!"),
    "loader by keyword": ({"a.py": PY % 'load_prompt(name="a.md", other="b.md") + load_prompt(here, "b.md")', "a.md": "Be brief.", "b.md": "!"}, "Be brief.!"),
    "renderer's second argument": ({"a.py": PY % 'engine.render("Be {x}.", x="brief") + make().render("a.md")', "a.md": "!"}, "Be brief.!"),
    "own renderer": ({"a.ts": "function renderText(t) { return t + '!' }\nfunction loadAll(p) { return { t: p } }\n" + TS % "renderText('Be {x}') + loadAll('a.md').t", "a.md": "no"}, "Be {x}!a.md"),
    "compiled template's include": ({"a.ts": TS % "Handlebars.compile('Be {{> a.hbs}}')({})", "a.hbs": "brief."}, "Be brief."),
    "empty data": ({"a.ts": "import all from './a.yaml'\n" + TS % "`Be very ${all.x} ${JSON.parse(given).y}`", "a.yaml": "# Nothing."}, "Be very <x> <y>"),
    "modes": ({"a.ts": TS % "readFileSync(join(here, 'a.md'), { encoding: 'utf-8' }) + readFileSync(pick ? 'b.md' : 'c.md', 'utf-8')", "a.md": "Be ", "b.md": "brief", "c.md": "full"}, "Be ⟨brief | full⟩"),
    "two of a name": ({"a.py": PY % '"Be very " + Path(here, "a.md").read_text()', "x/a.md": "brief", "y/a.md": "full"}, "Be very <here>"),
    "test data": ({"a.py": PY % '(here / "a.md").read_text()', "x/a.md": "Be brief.", "tests/a.md": "Not this."}, "Be brief."),
    "JSON": ({"a.ts": "import all from './a.json'\n" + TS % "all.texts[0] + all.n", "a.json": '{"texts": ["Be brief "], "n": 2}'}, "Be brief 2"),
    "own loader": ({"a.py": "def load_prompt(name):\n    return magic(name)\n" + PY % 'load_prompt("a.md")', "x/a.md": "Be brief."}, "Be brief."),
    "unfilled template": ({"a.ts": TS % "readFileSync('a.hbs')", "a.hbs": "Be {{user.mood}}{{/* no */}} {{> b.hbs}}{{ 1 }}", "b.hbs": "now{{> b.hbs}}"}, "Be <mood> nownownownownow<hbs>{{ 1 }}"),
    "open": ({"a.py": 'with open(os.path.join(HERE, "text", "a.txt"), "r") as f:\n    T = f.read()\n' + PY % "T.strip()", "text/a.txt": "Be brief.\r\n"}, "Be brief."),
    "loader": ({"a.py": 'def text(n):\n    return (DIR / f"{n}.md").read_text()\n' + PY % 'text("a")', "text/a.md": "Be brief."}, "Be brief."),
    "Jinja": ({"a.py": PY % 'env.get_template("a.j2").render(n=3)', "t/a.j2": "{# no #}Take {{ n }} of {{ shop.goods | upper }}{% if x %} now{% else %} soon{% endif %}.{% include 'b.j2' %}", "t/b.j2": " Go."}, "Take 3 of <goods> ⟨now | soon⟩. Go."),
    "YAML": ({"a.py": 'T = yaml.safe_load(open("a.yaml"))\n' + PY % 'T["clerk"]["system"]', "a.yaml": "clerk: {system: Be brief.}"}, "Be brief."),
    "URL": ({"a.ts": TS % "readFileSync(new URL('./a.md', import.meta.url), 'utf8')", "a.md": "Be brief."}, "Be brief."),
    "text import": ({"a.ts": "import t from './a.md?raw'\n" + TS % "t", "a.md": "Be brief."}, "Be brief."),
    "Go template": ({"a.go": '//go:embed a.tpl\nvar raw string\nvar t = template.Must(template.New("a").Parse(raw))\nfunc text() string { var b bytes.Buffer\nt.Execute(&b, D{N: 3})\nreturn b.String() }\n' + GO % "text()", "a.tpl": "Take {{ .N }} of {{.Goods}}."}, "Take 3 of <Goods>."),
    "include_str!": ({"src/a.rs": RS % 'include_str!("../a.md")', "a.md": "Be brief."}, "Be brief."),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_prompt_is_followed_to_its_text(project, name):
    files, text = TEXTS[name]
    project.package(None, {path: code for path, code in files.items() if code is not None})
    if files.get("package.json", "") is None:
        (project.root / "packages/a/package.json").unlink()
    assert [item["text"].replace("⟨ now |  soon⟩", " ⟨now | soon⟩") for item in project.shown()] == [text]


STRING = {"type": "string"}
ID = {"description": "The number.", "type": "string"}
EXPECTED = {"properties": {"id": ID, "tags": {"items": STRING, "type": "array"}}, "required": ["id"], "type": "object"}
SCHEMAS = {
    "zod": {"a.ts": "const Base = z.object({ id: z.string().describe('The number.'), x: z.any() })\nconst a = tool({ description: 'Find it.', inputSchema: Base.omit({ x: true }).extend({ tags: z.array(z.string()).optional() }) })"},
    "TypeBox": {"a.ts": "const a = tool({ description: 'Find it.', parameters: Type.Object({ id: Type.String({ description: 'The number.' }), tags: Type.Optional(Type.Array(Type.String())) }) })"},
    "JSON Schema": {"a.py": f'a = Tool(name="a", description="Find it.", inputSchema={json.dumps(EXPECTED)})'},
    "signature": {"a.py": '@mcp.tool\ndef a(c: Context, id: Annotated[str, Field(description="The number.")], tags: list[str] = None, **rest):\n    """Find it."""'},
    "Pydantic": {"a.py": 'class B(BaseModel):\n    key: str = Field(..., alias="id", description="The number.")\nclass A(B):\n    tags: List[str] = Field(default_factory=list)\n    _own: int\n@tool(args_schema=A)\ndef a(**given):\n    """Find it."""'},
    "Go struct": {"a.go": 'type In struct {\nID string `json:"id" jsonschema:"The number."`\nTags []string `json:"tags,omitempty"`\nX int `json:"-"`\nown int\n}\nvar a = f.NewAgentTool("a", "Find it.", func(ctx context.Context, in In) {})'},
    "Go changed by a helper": {"a.go": 'func more(s *js.Schema) *js.Schema { s.Properties["tags"] = &js.Schema{Type: "array", Items: &js.Schema{Type: "string"}}\nreturn s }\nvar a = mcp.Tool{Name: "a", Description: t("TOOL_A", "Find it."), InputSchema: more(&js.Schema{Type: "object", Required: []string{"id"}, Properties: map[string]*js.Schema{"id": {Type: "string", Description: "The number."}}})}'},
    "serde": {"a.rs": '#[serde(rename_all = "camelCase")]\nstruct In {\n/// The number.\nid: String,\n#[serde(default)]\ntags: Vec<String>,\n#[serde(skip)]\nx: u8 }\n#[tool(description = "Find it.")]\nfn a(Parameters(p): Parameters<In>) {}'},
}


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_way_to_write_parameters_gives_one_schema(project, name):
    [item] = project.package(None, SCHEMAS[name]).shown()
    assert (item["name"], item["text"], item["schema"]) == ("a", "Find it.", EXPECTED)
    assert item["parameters"][0] == {"name": "id", "type": "string", "required": True, "text": "The number."}
    # Stored in READMEs, so it may never change.
    assert item["digest"] == "b18862"


def test_a_docstring_describes_parameters(project):
    doc = '"""Find it.\n\n    Args:\n        id (str): The number\n            on the receipt.\n        n: How many.\n    """'
    [item] = project.package(None, {"a.py": f"@tool\ndef a(id: str, n: Literal[1, 2] | None = 1):\n    {doc}"}).shown()
    assert [one["text"] for one in item["parameters"]] == ["The number on the receipt.", "How many."]
    assert item["schema"]["properties"]["n"] == {"default": 1, "enum": [1, 2], "nullable": True}


MADE = ["tool a: Do a now. ()", "tool b: Do b now. ()"]
MAKER = "export function make(name) { return tool({ name, description: `Do ${name} now.` }) }\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.ts": "import { make } from './m'\nmake('a')\nmake('b')", "m.ts": MAKER},
        {"a.ts": MAKER + "const wrap = (n) => make(n)\nfor (const n of ['a', 'b']) wrap(n)"},
        {"a.ts": "['a', 'b'].map(name => tool({ name, description: `Do ${name} now.` }))"},
        {"a.ts": "import { makeTool } from 'b'\nmakeTool('a')\nmakeTool('b')", "../b/package.json": '{"name": "b"}', "../b/index.ts": MAKER.replace("make", "makeTool")},
        {"a.py": 'for n, d in {"a": "Do a now.", "b": "Do b now."}.items():\n    Tool(name=n, description=d)'},
        {"a.ts": MAKER + "make('a'); make('b')", "b.ts": "const make = (x) => x\nmake('c')", "a.test.ts": "import { make } from './a'\nmake('d')"},
    ],
)
def test_a_helper_or_a_loop_gives_one_tool_for_each_use(project, files):
    assert project.package(None, files).items() == MADE


def test_a_piece_of_a_prompt_is_not_listed_again(project):
    source = 'SYSTEM_PROMPT = "You are a careful agent."\n' + PY % 'SYSTEM_PROMPT + " Be brief."'
    assert project.package(None, {"a.py": source}).items() == ["prompt ask: You are a careful agent. Be brief."]


def test_built_output_and_stubs_are_not_source(project):
    files = {"src/a.ts": TOOL, "lib/a.js": TOOL.replace("parcel", "box"), "tsconfig.json": '{"compilerOptions": {"outDir": "lib"}}'}
    project.package(None, files | {"sub/package.json": '{"type": "module"}'})
    assert (project.items(), list(project.statuses())) == (["tool lookup: Look a parcel up. ()"], ["packages/a"])


def test_the_configs_own_signal_gives_items(project):
    project.config("signals: [{language: python, kind: tool, pattern: 'skill($NAME, $TEXT, $PARAMETERS)'}]")
    source = 'T = "Find it."\ndef start():\n    skill("find", T, {"id": str})\n'
    assert project.package(None, {"a.py": source}).items() == ["tool find: Find it. (id)"]


def test_show_lists_items_by_cost_with_places(project):
    source = TOOL + TS % "'Be brief.\\nBe kind \\x1b[31m.'" + "function trimMessages(all, maxTokens) {}"
    project.package(None, source).package(None, "x = 1", "b")
    assert [" ".join(line.split()) for line in project.run("show").out.splitlines()] == [
        "packages/a: 1 tool, 1 prompt; ≈23 tokens",
        "≈17 tool lookup packages/a/src/index.ts:1 Look a parcel up.",
        "≈6 prompt ask packages/a/src/index.ts:2 Be brief. Be kind \\x1b[31m.",
        "history index.ts packages/a/src/index.ts:3",
        "",
        "1 other package with nothing that the model sees.",
    ]
    assert "    | Be brief.\n    | Be kind" in project.run("show", "--full").out


def test_verbose_says_what_was_read_and_skipped(project):
    said = project.package(None, {"a.ts": TOOL, "a.test.ts": TOOL}).run("check", "--verbose").err
    assert "read packages/a/a.ts" in said and "skipped packages/a/a.test.ts" in said and "running rules took" in said
    assert project.run("check").err == ""


def test_one_edit_links_only_what_read_the_file(project):
    files = {"a.ts": "import { T } from './t'\n" + TS % "T", "b.ts": TOOL, "t.ts": "export const T = 'Be brief.'"}
    project.package(None, files).run("check")
    said = project.package(None, {"t.ts": "export const T = 'Be kind.'"}).run("check", "-v").err
    assert {line for line in said.splitlines() if " read " in line or " linked " in line} == {
        "kvdoc: read packages/a/t.ts",
        "kvdoc: linked packages/a/a.ts",
    }


def test_a_loop_that_registers_tools_leaves_each_at_its_definition(project):
    files = {
        "find.ts": "export default defineTool({ name: 'find', description: 'Find it.', inputSchema: { id: z.string() } })",
        "a.ts": "import find from './find'\n"
        "const all = [find].map(t => ({ name: t.name, config: { description: t.description, inputSchema: cut(t) } }))\n"
        "for (const { name, config } of all) server.registerTool(name, config, run)",
    }
    assert project.package(None, files).items() == ["tool find: Find it. (id)"]
    assert project.shown()[0]["path"] == "packages/a/find.ts"


def test_a_helper_that_reflects_on_its_handler(project):
    code = """type Input struct { ID string `json:"id"` }
func find(ctx context.Context, input Input) {}
func Make(name, text string, handler any) mcp.Tool {
 found := reflectOn(handler)
 raw, _ := json.Marshal(mcp.ArgumentsSchema{Type: found.Type, Properties: found.Properties})
 return mcp.Tool{Name: name, Description: text, RawInputSchema: raw}
}
var Find = Make("find", "Find it.", find)"""
    assert project.package(None, {"a.go": code}).items() == ["tool find: Find it. (id)"]


def test_tools_from_factories(project):
    code = """export const a = defineTool(args => ({ name: 'list', description: 'List them all.', schema: {}, handler }))
const wrap = (config) => tool({ description: config.description, inputSchema: config.input })
export function createFinder() { return wrap({ description: 'Find it.', input: z.object({ id: z.string() }) }) }"""
    assert project.package(None, code).items() == ["tool <createFinder>: Find it. (id)", "tool list: List them all. ()"]
