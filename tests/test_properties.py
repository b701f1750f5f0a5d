"""Seeded and quick. With KVDOC_EXAMPLES set high, they are the fuzzer."""

import json
import re
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kvdoc.base.encoding import Unreadable
from kvdoc.facts.readme import FIELDS, SECTION
from kvdoc.read.readme.names import Names
from kvdoc.read.readme.parse import parse_closely, parse_readme
from project import FULL, PLAIN, ROOT, SHORT, TOOL, Project, quoting
from samples import SAMPLES
from test_logs import FORMATS, chat
from test_values import FRAMES, VALUES

NAMES = Names(yaml.safe_load((ROOT / "rules/kvdoc_rules/aliases.yaml").read_text()), {})
STYLES = [
    "#### {}",
    "#### {}",
    "### {}",
    "## {}",
    "# {}",
    "##### {}",
    "{}\n---",
    "<h4>{}</h4>",
    "**{}**",
    "#### 1. {} {{#x}}",
]
STYLES += [
    "**{}:** w1",
    "- **{}** — w2\n  w3",
    "| w4 | w5 |\n|-|-|\n| {} | w6 |",
    "<details><summary>{}</summary>",
    "<h3>{}</h3> w7",
]
LINES = [
    "w8 w9",
    "None, as w10.",
    "TODO",
    "- w11",
    "> w12",
    "    w13",
    "```",
    "```markdown\nw14\n```",
    "<!-- w15 -->",
    "<!--",
]
LINES += [
    "### w16",
    "## w17",
    "##### w18",
    "#### w19",
    "---",
    '<a id="w20"></a>',
    "</details>",
    "| Token effect | w21 |",
    "w22\x0cw23",
]

names = st.sampled_from([SECTION, *FIELDS, *FIELDS, "token effects", "KV 缓存影响", "Token / KV Cache effect"])
parts = st.builds(str.format, st.sampled_from(STYLES), names) | st.sampled_from([*LINES, f"## {SECTION}"])
readmes = st.lists(st.tuples(parts, st.sampled_from(["\n\n", "\n\n", "\n"])).map("".join), max_size=12).map("".join)
presets = st.sampled_from(["recommended", "strict"])
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)


def documents(words):
    words = st.sampled_from(words.split())
    return st.recursive(
        words | scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4)
    )


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Project(Path(folder).resolve())


@given(st.lists(st.text() | parts | st.just("\n")).map("".join))
@example("<h3>a</h3> x ### b\n### b\n**Token effect:** c")
def test_the_parser_accepts_any_text(text):
    with suppress(Unreadable):
        assert all(1 <= field.label.line <= text.count("\n") + 1 for field in parse_readme(text, NAMES).fields())


@given(readmes, readmes, readmes)
def test_skimming_changes_no_fact(before, inside, after):
    text = f"{before}\n## {SECTION}\n\n{inside}\n## Next\n\n{after}"
    assert parse_readme(text, NAMES) == parse_closely(text, NAMES, range(len(text)))


@given(readmes, presets)
def test_crlf_and_a_bom_change_no_finding(text, preset):
    with scratch() as project:
        plain = project.package(text).json("--preset", preset, "--no-cache")
        assert project.package("\ufeff" + text.replace("\n", "\r\n")).json("--preset", preset, "--no-cache") == plain


@given(readmes, presets)
@example("# KV 缓存影响\n\nw1\n\n<h3>w2</h3> w3\n\n## What the model sees\n", "recommended")
@example("#### Model Experience\n\n##### What the model sees\n\n#### Model Experience\n", "recommended")
def test_a_fix_keeps_every_word_and_is_idempotent(text, preset):
    with scratch() as project:
        after = project.package(text).findings("--fix", "--preset", preset, "--no-cache")
        once = project.read()
        assert Counter(re.findall(r"w\d+", text)) <= Counter(re.findall(r"w\d+", once))
        assert project.findings("--fix", "--preset", preset, "--no-cache") == after
        assert project.read() == once


CONFIG_WORDS = (
    "preset strict packages packages/* exclude [ ! exempt packages/a short-form kind none reason aliases rules off"
)


@given(
    documents(CONFIG_WORDS + " signals language go pattern rule $A tool-catalog fail-under <<").map(yaml.dump)
    | st.text()
)
def test_any_config_is_used_or_refused_with_its_line(text):
    with scratch() as project:
        done = project.package().config(text).run("check", "--no-cache")
        assert done.status < 2 or re.search(r"\.kvdoc\.yaml:\d+: |no packages", done.err)


values = documents("role user assistant system content parts text type function name tools body request url response")
messages = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "assistant", "system"]), "content": st.sampled_from("ab") | values}
)
bodies = st.fixed_dictionaries(
    {"model": st.just("m"), "messages": st.lists(messages, max_size=5)}, optional={"tools": values, "system": values}
) | st.dictionaries(st.sampled_from(["model", "input", "contents", "tools", "body", "request", "url"]), values)


@given(
    st.lists(bodies, max_size=5),
    st.sampled_from(["jsonl", "yaml", "har"]),
    st.sampled_from(["text", "html"]),
    st.binary(max_size=2),
)
def test_any_recording_is_traced_or_refused_by_name(calls, suffix, form, damage):
    text = {
        "jsonl": "\n".join(map(json.dumps, calls)),
        "yaml": yaml.dump({"interactions": [{"request": {"parsed_body": call}, "response": call} for call in calls]}),
        "har": json.dumps({"log": {"entries": [{"request": {"postData": {"text": json.dumps(c)}}} for c in calls]}}),
    }[suffix]
    with scratch() as project:
        done = project.write({f"r.{suffix}": text.encode() + damage[1:]}).run("trace", f"r.{suffix}", "--format", form)
        assert done.out if done.status < 2 else f"r.{suffix}" in done.err


QUOTE = "Look the parcel up before you answer."
LINKED = [
    "import { t } from 'b'\ngenerateText({ model, system: t })",
    "import { t } from './words'\ngenerateText({ model, system: t })",
    "generateText({ model, system: readFileSync('rules.md') })",
    "export const make = (name) => tool({ name, description: 'Look it up.' })",
]
CONTENTS = {
    "packages/a/README.md": [
        FULL,
        FULL.replace("Fixed.", "TODO  "),
        SHORT,
        quoting(QUOTE),
        FULL.replace("Token effect", "Price"),
    ],
    "packages/b/README.md": [FULL, "# b\n"],
    "packages/a/README.de.md": [FULL, "# a\n"],
    "packages/README.md": [FULL, "# index\n"],
    "packages/a/src/index.ts": [TOOL, PLAIN, "import 'b'", *LINKED],
    "packages/a/src/words.ts": ["export const t = 'Be brief.'", "export const t = `At ${Date.now()}.`"],
    "packages/a/src/words/index.ts": ["export const t = 'Be kind.'"],
    "packages/a/src/caller.ts": ["import { make } from './index'\nmake('one')", "make('two')"],
    "packages/a/src/rules.md": ["Be brief.", "Be kind."],
    "packages/b/src/index.ts": [
        TOOL,
        f"export const t = '{QUOTE}'",
        f"export const t = '{QUOTE.replace('answer', 'return')}'",
    ],
    "packages/b/src/index.test.ts": [TOOL],
    "packages/b/package.json": ['{"name": "b"}', '{"name": "c"}'],
    "app.yml": ["toolOrder: [lookup, <unlisted-tools>]", "toolOrder: [lookup, <unlisted-fools>]"],
    ".kvdoc.yaml": [
        "preset: strict",
        "aliases: {Token effect: [Price]}",
        "exempt: {packages/b: x}",
        "signals: [{language: typescript, pattern: n * 2}]",
        "signals: [{language: typescript, kind: tool, pattern: make($NAME)}]",
    ],
}
paths = st.sampled_from(list(CONTENTS))
steps = (
    paths.flatmap(lambda path: st.tuples(st.just("write"), st.just(path), st.sampled_from(CONTENTS[path])))
    | st.tuples(st.just("delete"), paths)
    | st.tuples(st.just("rename"), paths, paths.filter(lambda path: path != ".kvdoc.yaml"))
    | st.just(("commit",))
)


@settings(max_examples=max(settings().max_examples // 2, 1))
@given(st.sampled_from(LINKED), st.lists(steps, min_size=3, max_size=8), st.booleans())
def test_a_cached_run_agrees_with_a_fresh_one(source, changes, in_git):
    with scratch() as project:
        project.package(quoting(QUOTE), source).package(FULL, CONTENTS["packages/b/src/index.ts"][2], "b")
        if in_git:
            project.git("init", "-q")
            project.commit()
        for action, *operands in [("commit",), *changes]:
            if action == "write":
                project.write({operands[0]: operands[1]})
            elif action == "delete":
                (project.root / operands[0]).unlink(missing_ok=True)
            elif action == "rename" and (project.root / operands[0]).exists():
                (project.root / operands[1]).parent.mkdir(exist_ok=True)
                (project.root / operands[0]).replace(project.root / operands[1])
            elif action == "commit" and in_git:
                project.commit()
            for options in [[], *[["--staged"], ["--since", "HEAD"]] * in_git]:
                command = ["check", "--format", "json", *options]
                assert project.run(*command) == project.run(*command, "--no-cache")
            assert project.run("show", "--full") == project.run("show", "--full", "--no-cache")


SOURCES = [(suffix, code) for _, suffix, code, _ in SAMPLES] + [
    (suffix, FRAMES[suffix] % (code, expression)) for suffix, code, expression, _ in VALUES
]
SCRAPS = [
    "",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    '"',
    "'",
    "`",
    "@",
    "$",
    "..",
    "?.",
    "=>",
    "->",
    ",",
    ";",
    "/*c*/",
    "\\",
    "é😀",
    "\n",
]


@given(
    st.sampled_from(SOURCES),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 12), st.sampled_from(SCRAPS)), min_size=1, max_size=4),
)
def test_damaged_source_is_read_without_a_crash(source, edits):
    suffix, code = source
    for share, length, scrap in edits:
        at = share * len(code) // 1000
        code = code[:at] + scrap + code[at + length :]
    with scratch() as project:
        assert project.package(None, {f"a.{suffix}": code}).run("check", "--no-cache", "--diff").status in (0, 1)


def nested(leaves):
    keys = st.sampled_from(
        [
            "attributes",
            "resourceSpans",
            "scopeSpans",
            "spans",
            "key",
            "value",
            "stringValue",
            "observations",
            "type",
            "input",
            "metadata",
            "run_type",
            "inputs",
            "messages",
            "role",
            "content",
            "post",
            "patch",
            "call_type",
            "model_parameters",
            "schemaType",
            "inputBodyJson",
            "log",
            "entries",
            "request",
            "body",
            "response",
            "model",
            "system",
            "tools",
            "toolConfig",
            "contents",
            "cache_control",
            "cachePoint",
            "gen_ai.input.messages",
            "id",
            "usage",
            "url",
        ]
    )
    return st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4))


@given(st.sampled_from(list(FORMATS)), st.data())
def test_a_log_with_any_value_in_any_place_is_traced_or_refused(name, data):
    record, whole = FORMATS[name]
    records = json.loads(json.dumps([record(chat(n, tools), n, False) for n, tools in ((3, "ab"), (5, "ba"))]))
    holder = data.draw(st.sampled_from(records))
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or not holder[key] or data.draw(st.integers(0, 3)) == 0:
            break
        holder = holder[key]
    holder[key] = data.draw(
        nested(st.sampled_from([None, True, 0, -1, 1e300, "", "llm", "user", "[", '["a"]', "GENERATION"]))
    )
    with scratch() as project:
        done = project.write({"log": whole(records)}).run(
            "trace", "log", "--format", data.draw(st.sampled_from(["text", "html"]))
        )
        assert done.out if done.status < 2 else "log" in done.err
