import pytest

from project import FIELDS, FULL, PLAIN, SHORT

SECTION = "# a\n\n## Model Experience\n\n"
BOLD = "**What the model sees:** A tool.\n**Token effect**: Fixed.\n**KV Cache effect** — Stable.\n"
TABLE = "| Aspect | Effect |\n|---|---|\n| **What the model sees** | A tool. |\n| Token effect | Fixed. |\n| KV Cache effect | Stable. |\n"

CLEAN = {
    "fields alone": FIELDS,
    "front matter": "---\ntitle: Model Experience\n---\n" + FULL,
    "stray spaces": FULL.replace("## Model Experience", " ##   Model  Experience  "),
    "anchors": FULL.replace("#### Token effect\n", '<a id="t"></a>\n#### Token effect\n<a id="u"></a>\n'),
    "details": f"# a\n\n<details>\n<summary>More</summary>\n\n## Model Experience\n\n{FIELDS}\n</details>\n",
    "repeated fields start an entry": SECTION + FIELDS + "\n" + FIELDS,
    "an entry titled like a field": FULL.replace("Lookup", "Token effect"),
    "notes among entries": FULL + "\n### Notes\n\nSee the guide.\n",
    "a heading between fields": FULL.replace("#### Token", "#### Sample call\n\nIt takes an id.\n\n#### Token"),
    "a sentence that names a field": FULL.replace("Fixed.", "Fixed.\n\n**KV Cache effect:** see below."),
    "a table of contents": "- [Token effect](#token-effect)\n- **[KV Cache effect](#kv)**\n\n" + FIELDS,
    "a tool about todos": FULL.replace("The `lookup` tool.", "TODO items, as a list."),
    "chinese": "## 模型体验\n\n#### 模型所见\n\n工具。\n\n#### 对 token 的影响\n\n固定。\n\n#### KV 缓存效应\n\n稳定。\n",
    "after a deep list": "".join("  " * n + "- x\n" for n in range(30)) + "\n" + FULL,
}
NONCANONICAL = {
    "case": FULL.replace("Token effect", "TOKEN EFFECT"),
    "impact": FULL.replace("KV Cache effect", "KV-cache impact:"),
    "level": SECTION + FIELDS.replace("####", "###"),
    "the section's own level": SECTION + FIELDS.replace("####", "##"),
    "numbers": FULL.replace("## Model", "## 4. Model").replace("# Token", "# 4.1.2) Token"),
    "emoji": FULL.replace("## Model Experience", "## 🧠 Model Experience :brain:"),
    "id": FULL.replace("## Model Experience", "## Model Experience {#mx}"),
    "bilingual": FULL.replace("Model Experience", "模型体验 (Model Experience)").replace(
        "Token effect", "Token effect / Token 影响"
    ),
    "setext": FULL.replace("## Model Experience", "Model Experience\n---"),
    "html": FULL.replace("## Model Experience", '<h2 id="mx">Model Experience</h2>').replace(
        "#### Token effect\n", "<h4>Token effect</h4>"
    ),
    "bold heading": FULL.replace("# Token effect", "# **Token effect**"),
    "bold labels": SECTION + BOLD,
    "list": SECTION + "".join(f"- {line}\n  More.\n" for line in BOLD.splitlines()),
    "plain labels": SECTION + BOLD.replace("**", ""),
    "labels above their text": SECTION
    + FIELDS.replace("#### ", "**").replace("sees\n", "sees**\n").replace("effect\n", "effect**\n"),
    "table": SECTION + TABLE,
    "table under a sentence": SECTION + "In short:\n" + TABLE,
    "labels with no colon": SECTION
    + "**What the model sees** a tool\n\n**Token effect** fixed\n\n**KV Cache effect** stable\n",
    "no space after the marks": "##Model Experience\n\n" + FIELDS.replace("#### ", "####"),
}
UNFIXABLE = {
    "merged": SECTION + "#### What the model sees\n\nA tool.\n\n#### Token / KV Cache effect\n\nFixed and stable.\n",
    "html table": SECTION
    + "<table>\n<tr><td>What the model sees</td><td>All</td></tr>\n<tr><th>Token effect</th><td>Big</td></tr>\n<tr><td><b>KV Cache effect</b></td><td>Cold</td></tr>\n</table>\n",
    "remark": FULL.replace("Token effect", "Token effect (approximate)"),
    "summary": f"<details><summary><b>Model Experience</b></summary>\n\n{FIELDS}\n</details>\n\n### Other\n",
    "columns": SECTION
    + "| Part | What the model sees | Token effect | KV Cache effect |\n|-|-|-|-|\n| A | xx | yy | zz |\n| B | xx | yy | zz |\n",
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_forms(project, name):
    project.package(CLEAN[name])
    assert (project.statuses(), project.rules()) == ({"packages/a": "documented"}, [])


@pytest.mark.parametrize("name", NONCANONICAL | UNFIXABLE)
def test_other_forms_count_with_a_warning(project, name):
    text = (NONCANONICAL | UNFIXABLE)[name]
    project.package(text)
    assert (project.statuses(), set(project.rules())) == ({"packages/a": "documented"}, {"noncanonical-heading"})
    left = project.rules("--fix")
    assert project.read() == text if name in UNFIXABLE else left == []
    assert project.statuses() == {"packages/a": "documented"}


@pytest.mark.parametrize(
    "hidden",
    [f"```\n{FIELDS}```\n", f"<!--\n{FIELDS}-->\n", "> " + FIELDS.replace("\n", "\n> "), f"<pre>\n{FIELDS}</pre>\n"],
)
def test_hidden_headings_do_not_count(project, hidden):
    assert project.package(hidden).rules() == ["missing-section"]


@pytest.mark.parametrize(
    "body", ["", "TBD", "_TODO_", "TODO: later", "<!-- x -->", '<a id="x"></a>', "---", "- TODO", "…", "[//]: # (x)"]
)
def test_empty_fields(project, body):
    [finding] = project.package(FULL.replace("Fixed.", body)).findings()
    assert (finding["rule"], finding["line"]) == ("empty-field", 11)


@pytest.mark.parametrize(
    "statement", ["None.", "**None**; it doubles.", "Indirectly, through b.", "无，只做乘法。", "经由 b 间接生效。"]
)
def test_short_forms(project, statement):
    project.package(SHORT.replace("None, as it only doubles.", statement), PLAIN)
    assert (project.statuses(), project.rules()) == ({"packages/a": "short-form"}, [])


@pytest.mark.parametrize(
    ("readme", "rule", "line", "says"),
    [
        (
            FULL.replace("Token effect", "Token efect"),
            "missing-field",
            11,
            'found "Token efect", did you mean "Token effect"',
        ),
        ("# a\n\n## Model Experiance\n\nA tool.\n", "missing-section", 3, "did you mean"),
        ("# a\n\n```sh\nnpm i\n\n" + FULL, "missing-section", 3, "unclosed code fence"),
        ("# a\n\n```sh\nnpm i\n\n" + FULL + "\n```js\nx\n```\n", "missing-section", 3, "unclosed code fence"),
        ("---\nx: 1\n---\n# a\n", "missing-section", 4, "no Model Experience"),
        (FULL + "\n### Results\n\nRows.\n", "missing-field", 19, "none of the three"),
        (FULL + "\n### lookup\n\n" + FIELDS, "duplicate-heading", 19, "twice"),
        (SHORT.replace("None, as", "Nonetheless,").split("####")[0], "missing-field", 3, "none of the three"),
        ("# a\ncafé\n".encode("latin-1"), "unreadable-file", 2, "not UTF-8"),
        (FULL.encode("utf-16-le"), "unreadable-file", 1, "NUL"),
    ],
)
def test_one_cause_gives_one_finding_that_names_it(project, readme, rule, line, says):
    [finding] = project.package(readme).findings()
    assert (finding["rule"], finding["line"]) == (rule, line)
    assert says in finding["message"]


def japanese(readme):
    for english, other in {
        "Model Experience": "体験",
        "What the model sees": "内容",
        "Token effect": "量",
        "KV Cache effect": "効果",
    }.items():
        readme = readme.replace(english, other)
    return readme


QUOTED = FULL.replace("tool.\n", "tool.\n\n```text\nLook first.\n```\n")


@pytest.mark.parametrize(
    ("main", "twin", "differs"),
    [
        (QUOTED, japanese(QUOTED), False),
        (QUOTED, japanese(QUOTED).replace("## 体験", "## 導入\n\n## 体験"), False),
        (QUOTED, japanese(QUOTED).replace("first", "last"), True),
        (QUOTED, japanese(FULL), True),
        (FULL, japanese(FULL).replace("#### 量", ""), True),
        (FULL + "\n### Two\n\n" + FIELDS, japanese(FULL), True),
        (FULL + "\n### Two\n\n" + FIELDS, FULL, True),
        (FULL, japanese(SECTION + BOLD), False),
        (SECTION + BOLD, japanese(SECTION + BOLD), False),
    ],
)
def test_translations(project, main, twin, differs):
    project.package(main).write({"packages/a/README_ja.md": twin, "packages/a/README.dev.md": "# Notes\n"})
    assert project.rules("--select", "translation-mismatch") == ["translation-mismatch"] * differs


@pytest.mark.parametrize(
    "text", ["## Pricing\n\n### Token impact\n\nIt burns.\n", "- Token effect: how many it used\n"]
)
def test_one_loose_label_begins_no_section(project, text):
    assert project.package(text, PLAIN).statuses() == {"packages/a": "not-required"}


@pytest.mark.parametrize("opening", ["None of the tools is loaded at first.", "无状态的搜索工具。"])
def test_other_words_are_no_claim_of_none(project, opening):
    assert project.package(f"{SECTION}{opening}\n").rules() == ["missing-field"]
