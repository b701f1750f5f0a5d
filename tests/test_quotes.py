"""A quote against the text of the source: what is held, what has drifted, and what `--fix` may rewrite."""

import re

import pytest

from project import FULL, TOOL, quoting

A = "Look the order up before you answer the customer."
B = "Offer a refund only when the parcel is lost."
C = "Never promise a date that the carrier has not given."
HOLE = "Write to ${who} about the late parcel in ${city} today."


def section(text):
    return TOOL + f"ctx.systemPrompt.section({{ name: 'a', text: `{text}` }})\n"


def drifts(project, *arguments):
    found = project.findings("--select", "stale-quote", *arguments)
    return [
        marked
        for one in found
        for marked in re.findall(r"\[-.*?-\](?: \{\+.*?\+\})?|\{\+.*?\+\}|nothing like", one["message"])
    ]


# The quote, the source, the differences, and whether `--fix` makes the quote the source.
QUOTES = [
    (f"{A} {B}", f"{C} {A} {B} {C}", [], False),
    (A.replace("order", "‘order’"), A.replace("order", "'order'"), [], False),
    (f"{A} ... {C}", f"{A} {B}\n{B}\n{C}", [], False),
    (f"Error: {A}", A, [], False),
    (f"{A}\n- one\n- two", A, [], False),
    (f"{A}\n{B}", A, [f"[-{B}-]"], False),
    (f"{A} {C}", f"{A} {B} {C}", [f"{{+. {B[:-1]}+}}"], True),
    (f"{A} {B} {C}", f"{A} {C}", [f"[-. {B[:-1]}-]"], False),
    (A.replace("answer", "answer,"), A, ["[-,-]"], True),
    (A.replace("Look", "Dig"), A, ["[-Dig-] {+Look+}"], True),
    ("Write to Ann about the late parcel in Rome today.", HOLE, [], False),
    ("Write to {name} about the late parcel in %s today.", HOLE, [], False),
    ("nn about the late parcel in Ro", HOLE, [], False),
    ("Write to <a> and <b> or <c> about the late parcel in Rome today.", "Write to Ann and Bo or Cy about the late parcel in Rome today.", [], False),
    ("Write to <a> or <b> and <c> about the late parcel in Rome today.", "Write to Ann about the late parcel in Rome today.", ["[-… or … and …-] {+Ann+}"], False),
    ("Write to dear <name> about the late parcel in Rome today.", HOLE, [], False),
    ("Write to <name> about the lost parcel in <city> today.", HOLE, ["[-lost-] {+late+}"], False),
    ("Write to old <name> about the late parcel in Rome today.", HOLE.replace("${who}", "new ${who}"), ["[-old-] {+new+}"], False),
    (f"<rules>\n{A}\n</rules>", f"<laws>\n{A}\n</laws>", ["[-rules-] {+laws+}"] * 2, False),
    (f"{A}\nYou are working in <folder> right now.\n{B}", f"{A}\n${{more}}\n{B}", ["[-You are working in … right now.-] {+…+}"], False),
    ("先查订单再回答顾客的问题，不要猜测。", "先查包裹再回答顾客的问题，不要猜测。", ["[-订单-] {+包裹+}"], True),
]  # fmt: skip


@pytest.mark.parametrize(("quote", "source", "differences", "mends"), QUOTES)
def test_differences(project, quote, source, differences, mends):
    assert drifts(project.package(quoting(quote), section(source))) == differences
    if mends:
        assert drifts(project, "--fix") == [] and project.read() == quoting(source)


def test_a_difference_names_both_lines_and_its_words(project):
    project.package(quoting(f"{A}\n{B}\n{C}"), section(f"{A}\n{B}\n{C.replace('given', 'sent')}"))
    [found] = project.findings("--select", "stale-quote")
    assert (found["line"], found["related"][0]["line"]) == (16, 4)
    assert "the carrier has not [-given-] {+sent+}." in found["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"b.ts": f"const x = ['{A}', '{B}'].join(' ')"},
        {"b.ts": f"const x = ['{A}', '{B}']"},
        {"b.ts": f"const x = ('{A} ' + '{B}').trim()"},
        {"b.py": f"x = '{A} {{}}'.format('{B}')"},
        {"b.py": f"x = dedent('''\n  {A}\n  {B}''')"},
        {"b.ts": f"const x = [unknown('{A}'), '{B}'].sort()"},
        {"b.ts": f"const x: string = on ? '{A} ' + '{B}' : other"},
        {"b.ts": f"const x = `{A} ` + (on ? '{B}' : '')"},
        {"b.ts": f"const x = 'So: X {B}'.replace('X', '{A}')"},
        {"b.ts": f"const x = '{A} X'.replace('X', '{B}').trim"},
        {"b.ts": f"const x = [{{ a: '{A} {B}' }}, 1][0].a.trim()"},
        {"b.ts": f"const x = '{A} {B}'.replace(pattern).filter(f)"},
        {"b.ts": f"function f() {{\nreturn `\n{A}\n{B}` }}"},
        {"b.ts": f"const x = '{A}'", "c.ts": f"const x = '{B}'"},
        {"text/b.yaml": f"{A} {B}: [: oops"},
        {"text/b.j2": f"{A} {{% include 'c.j2' %}}", "text/c.j2": B},
        {"text/b.md": f"{A}\n{B}"},
        {"text/b.j2": f"{A} {{# why #}}{B}"},
        {"text/b.yaml": f"a:\n  - >\n    {A}\n    {B}\n"},
        {"b.ts": "import 'b'", "../b/package.json": '{"name": "b"}', "../b/index.ts": f"const x = '{A} {B}'"},
    ],
)
def test_text_that_is_in_no_item(project, files):
    project.package(quoting(f"{A} {B}"), files | {"a.ts": TOOL})
    assert drifts(project) == []
    project.package(quoting(f"{A} {B}"), {path: text.replace("refund", "voucher") for path, text in files.items()})
    assert drifts(project) == ["[-refund-] {+voucher+}"]


def test_a_comment_or_a_test_holds_no_quote(project):
    files = {"a.ts": section(C) + f"// {A} {B}", "a.test.ts": f"const x = '{A} {B}'"}
    assert drifts(project.package(quoting(f"{A} {B}"), files)) == ["nothing like"]


def test_a_quote_is_found_among_many_files_and_in_a_long_text(project):
    filler = " ".join(f"word{n}" for n in range(5000))
    files = {f"{n}.ts": f"const x = 'the order {n}'" for n in range(250)}
    project.package(
        quoting(f"{A} {B}"),
        files | {"a.ts": TOOL, "z.ts": f"const x = '{filler} {A} {B.replace('refund', 'voucher')} {filler}'"},
    )
    assert drifts(project) == ["[-refund-] {+voucher+}"]


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("say('No order of yours has that number')", []),
        ("say('No order of yours has this number')", ["[-that-] {+this+}"]),
    ],
)
def test_an_inline_literal(project, code, found):
    readme = FULL.replace("The `lookup` tool.", "The `lookup` tool may say `No order of yours has that number`.")
    assert drifts(project.package(readme, TOOL + code)) == found


def test_text_that_repeats_itself_is_given_up_on_by_name(project):
    project.package(quoting("a b " * 3000 + "c"), section("b a " * 3000 + "d"))
    [found] = project.findings("--select", "stale-quote")
    assert "repe" in found["message"]


JAVA_TOOL = 'class A { @Tool("Look a parcel up.") void lookup() {} }'
REFERRING = '<Project><ItemGroup><ProjectReference Include="../b/b.csproj" /></ItemGroup></Project>'


@pytest.mark.parametrize(
    ("files", "is_searched"),
    [
        ({"a/a.csproj": REFERRING, "a/A.cs": "class A { [KernelFunction] void lookup() {} }", "b/b.csproj": "", "b/B.cs": 'class B { string t = "%s"; }'}, True),
        ({"a/pom.xml": "", "a/src/main/java/A.java": "import x.y.B;\nimport java.util.List;\n" + JAVA_TOOL, "b/pom.xml": "", "b/src/main/java/x/y/B.java": 'class B { String t = "%s"; }'}, True),
        ({"a/pom.xml": "", "a/src/main/java/A.java": JAVA_TOOL, "b/pom.xml": "", "b/src/main/java/x/y/B.java": 'class B { String t = "%s"; }'}, False),
        ({"a/pyproject.toml": "", "a/a.py": "import words.en, c\nimport c\nx = tool(name='lookup', description='Look.')", "b/pyproject.toml": "", "b/words/en.py": 'T = "%s"', "c/pyproject.toml": "", "c/c/a.py": ""}, True),
        ({"a/package.json": "{}", "a/a.ts": "import './b'\n" + TOOL, "b/package.json": '{"name": "b"}', "b/b.ts": 'x = "%s"'}, False),
    ],
)  # fmt: skip
def test_the_packages_that_one_depends_on_are_searched(project, files, is_searched):
    readme = FULL.replace("The `lookup` tool.", "The `lookup` tool may say `No order of yours has that number`.")
    own = {"a/own.md": "No order of yours has this number", "a/README.md": readme}
    project.write({path: text.replace("%s", "No order of yours has that number") for path, text in files.items()} | own)
    assert drifts(project) == ([] if is_searched else ["[-that-] {+this+}"])


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        ("x = 1\n\ny = /No order of yours has that number/\n// so", True),
        ("x = 1\n// No order of yours has that number\ny = 2", False),
        ("x = 'No order of yours has that ' + 'number'", True),
    ],
)
def test_an_inline_literal_may_be_any_code(project, code, is_held):
    readme = FULL.replace("The `lookup` tool.", "The `lookup` tool may say `No order of yours has that number`.")
    files = {"a.ts": TOOL + "say('No order of yours has this number')", "b.ts": code}
    assert drifts(project.package(readme, files)) == ([] if is_held else ["[-that-] {+this+}"])


def test_a_search_goes_to_the_files_with_most_of_the_quote(project, monkeypatch):
    near = {f"{n}.ts": "const x = 'Look the order up'" for n in range(12)}
    project.package(quoting(f"{A} {B}"), near | {"a.ts": TOOL, "z.ts": f"const x = '{A} {B.replace('refund', 'voucher')}'"})  # fmt: skip
    assert drifts(project) == ["[-refund-] {+voucher+}"]
    monkeypatch.setattr("kvdoc.link.quotes.search.MANY_FILES", 2)
    monkeypatch.setattr("kvdoc.link.quotes.search.TELLING_WORDS", 2)
    assert drifts(project, "--no-cache") == ["[-refund-] {+voucher+}"]
    project.package(quoting(f"{A} {B}"), {f"{n}.ts": "const x = 'customer answer'" for n in range(2)})
    assert "[-refund-] {+voucher+}" not in drifts(project, "--no-cache")


@pytest.mark.parametrize(
    ("quote", "literal"),
    [
        ('Say "no" to it, "not" to him, "never" so.', r"Say \"no\" to it, \"not\" to him, \"never\" so."),
        ("Stop\nWait\nListen\nAnswer", r"Stop\nWait\nListen\nAnswer"),
    ],
)
def test_a_quote_with_no_three_plain_words_together(project, quote, literal):
    files = {"a.ts": section(C), "b.ts": f'const x = "{literal}"'}
    assert drifts(project.package(quoting(quote, "System prompt"), files)) == []


def test_a_text_that_takes_too_many_steps_is_searched_as_typed(project, monkeypatch):
    monkeypatch.setattr("kvdoc.link.evaluate.MAX_STEPS", 30)
    code = f"const x = ['{A.replace('order', 'parcel')}', " + "more, " * 50 + "].join()"
    assert drifts(project.package(quoting(A), {"a.ts": TOOL, "b.ts": code})) == ["[-order-] {+parcel+}"]
