"""Drafted sections, and the generated blocks that hold them to the source."""

import subprocess

import mdformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kvdoc.base.model import Span
from kvdoc.facts.items import Item
from kvdoc_rules.drafts import blocks
from project import FULL, PLAIN, README, ROOT

NODE_TOOLS = ROOT / ".venv/node/node_modules/.bin"
FIND = """const DAYS = 30
export const find = (shop) => tool({
  name: 'find',
  description: `Find an order of ${shop} from the last ${DAYS} days. Never guess its number.`,
  inputSchema: z.object({ id: z.string().describe('On the receipt.'), kind: z.enum(['a', 'b']).default('a') }),
  execute: run,
})
"""
PROMPT = "const RULES = 'Answer in one word.'\ngenerateText({ model, system: RULES })\n"
DRAFT = """# a

## Model Experience

### Tools

#### What the model sees

<!-- kvdoc:begin tools -->
<!-- markdownlint-capture --><!-- markdownlint-disable MD013 MD033 -->

| Tool | Says | Parameters | Tokens | Digest |
| --- | --- | --- | --: | --- |
| `find` | Find an order of `<shop>` from the last 30 days. … | `id`, `kind` | ≈68 | `a04098` |

<!-- markdownlint-restore -->
<!-- kvdoc:end -->

#### Token effect

<!-- kvdoc:begin tool-tokens -->

≈68 tokens for 1 tool, and more for the parts that vary.

<!-- kvdoc:end -->

#### KV Cache effect

TODO: confirm or correct. The text is fixed but for `<shop>`, so it is probably prefix-stable while that is unchanged.

## License

MIT.
"""


def answered(project):
    project.run("check", "--fix")
    lines = project.read().split("\n")
    return project.write({README: "\n".join("Prefix-stable." if line.startswith("TODO") else line for line in lines)})


def test_a_draft_leaves_only_the_judgement(project):
    project.package("# a\n\n## License\n\nMIT.\n", FIND)
    assert [(f["rule"], f["line"]) for f in project.findings("--fix")] == [("empty-field", 27)]
    assert project.read() == DRAFT


def test_a_block_of_this_format_stays_current(project):
    """Users commit these blocks, so later releases must accept them."""
    assert project.package(DRAFT.replace("TODO: confirm or correct. ", ""), FIND).findings() == []


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("Find an", "Fetch an", "`find` now says"),
        ("its number.", "its number!", "the text or schema of `find` changed"),
        ("30", "31", "`find` now says"),
        ("id:", "key:", "`find` now takes `key`, `kind`"),
        ("'b'", "'b', 'c'", "the text or schema of `find` changed (+1 token)"),
        ("receipt.')", "receipt.').optional()", "the text or schema of `find` changed"),
        ("'find'", "'seek'", "`find` is now `seek`"),
        ("const DAYS", "const wipe = tool({ description: 'Wipe it.' })\nconst DAYS", "`wipe` is new"),
        ("one word", "two words", "`RULES` now says"),
        (PROMPT, "", "`RULES` is gone"),
    ],
)
def test_what_the_model_sees_makes_a_block_stale(project, old, new, says):
    before = answered(project.package("# a\n", FIND + PROMPT)).read()
    project.write({"packages/a/src/index.ts": (FIND + PROMPT).replace(old, new)})
    [finding] = project.findings()
    assert (finding["rule"], before.split("\n")[finding["line"] - 1][:16]) == ("stale-inventory", "<!-- kvdoc:begin")
    assert says in finding["message"]
    assert project.findings("--fix") == [] and project.read().count("Prefix-stable.") == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shop", "theStoreInQuestion"),
        ("RULES", "GUIDE"),
        ("run,", "other,"),
        ("'Answer in", "'Answer ' +\n 'in"),
        ("  ", "\t"),
    ],
)
def test_what_the_model_cannot_see_changes_nothing(project, old, new):
    answered(project.package("# a\n", FIND + PROMPT))
    project.write(
        {"packages/a/src/index.ts": "", "packages/a/lib/moved.ts": "// A note.\n" + (FIND + PROMPT).replace(old, new)}
    )
    assert project.findings() == []


@pytest.mark.parametrize(("old", "new"), [("≈68 |", "≈3 |"), ("≈68 tokens", "≈3 tokens"), ("an order", "any order")])
def test_an_edited_block_is_stale(project, old, new):
    answered(project.package("# a\n", FIND))
    assert project.write({README: project.read().replace(old, new)}).rules() == ["stale-inventory"]


def test_a_first_item_of_a_kind_gets_its_entry(project):
    answered(project.package("# a\n\n## License\n", FIND)).write({"packages/a/src/b.ts": PROMPT})
    assert project.rules() == ["stale-inventory"]
    assert project.rules("--fix") == ["empty-field"]
    assert project.read().index("### System prompt") < project.read().index("## License")


def test_an_empty_block_in_a_written_section_is_filled(project):
    empty = "<!-- kvdoc:begin tools -->\n<!-- kvdoc:end -->"
    project.package(FULL.replace("The `lookup` tool.", f"Mine.\n\n{empty}"), FIND).write(
        {"packages/a/README.zh.md": empty}
    )
    assert project.rules("--fix", "--select", "stale-inventory") == []
    assert (
        "Mine." in project.read()
        and "| `find` |" in project.read()
        and "| `find` |" in project.read("packages/a/README.zh.md")
    )


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("<!-- kvdoc:end -->\n", "", "no end marker"),
        ("<!-- kvdoc:begin tools -->\n", "", "no begin marker"),
        ("<!-- kvdoc:begin tools -->\n", "<!-- kvdoc:begin tools -->\n" * 2, "no end marker"),
        ("<!-- kvdoc:end -->\n", "<!-- kvdoc:end -->\n" * 2, "no begin marker"),
        ("tool-tokens", "tools", "also on line"),
        ("tool-tokens", "cost", "no block `cost`"),
        ("<!-- kvdoc:end -->\n", "My own note.\n<!-- kvdoc:end -->\n", "is stale"),
    ],
)
def test_a_faulty_marker_is_a_finding_and_loses_no_line(project, old, new, says):
    before = answered(project.package("# a\n", FIND)).read().replace(old, new, 1)
    project.package(before, FIND.replace("30", "31"))
    assert any(says in finding["message"] for finding in project.findings("--fix"))
    assert [line for line in before.split("\n") if line not in project.read() and not line.startswith("|")] == []


AWKWARD = FIND.replace("Find an", r"Use *a*|b_c_ <b>\` &amp; [x](y) https://a.b <!-- kvdoc:end --> 1. #").replace(
    "'find'", "'token_effect'"
)
FORMATTERS = {
    "mdformat": mdformat.text,
    "mdformat, wrapping": lambda text: mdformat.text(text, extensions={"gfm"}, options={"wrap": 30}),
    "prettier": lambda text: node_tool("prettier", "--parser", "markdown", text=text).stdout,
}


def node_tool(name, *arguments, text):
    if not (NODE_TOOLS / name).exists():
        pytest.skip(f"`make test` installs {name} where there is npm")
    return subprocess.run([NODE_TOOLS / name, *arguments], input=text, capture_output=True, text=True)


@pytest.mark.parametrize("formatter", FORMATTERS)
@pytest.mark.parametrize("tools", [1, 100])
def test_a_formatter_leaves_a_block_current(project, formatter, tools):
    source = {f"t{n}.ts": AWKWARD.replace("effect'", f"effect{n or ''}'") for n in range(tools)}
    formatted = FORMATTERS[formatter](answered(project.package("# a\n", source)).read())
    assert project.write({README: formatted}).findings("--fix") == [] and project.read() == formatted
    assert project.write({"packages/a/t0.ts": FIND}).findings("--fix") == []


@pytest.mark.parametrize("tools", [1, 100])
def test_markdownlint_accepts_a_draft(project, tools):
    answered(project.package("# a\n", {f"t{n}.ts": AWKWARD.replace("effect'", f"effect{n}'") for n in range(tools)}))
    done = node_tool("markdownlint-cli2", "-", text=project.read())
    assert done.returncode == 0, done.stderr


@given(st.text(st.sampled_from("a |\\`*_[]()<>&#!-:/~$\n\t;")).filter(str.strip))
def test_source_text_stays_text_in_a_cell(text):
    table = "\n".join(blocks.table("prompt", [Item("prompt", text, "x " + text[:20], Span("a"))]))
    cells = [token for token in MarkdownIt("gfm-like", {"linkify": False}).parse(table) if token.type == "inline"]
    assert len(cells) == 8 and {child.type for child in cells[5].children} == {"text"}
    assert cells[5].children[0].content == " ".join(f"x {text[:20]}".split()).replace("|", "¦")


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_strict_draft_keeps_words_apart(project, space):
    source = PROMPT.replace("one word", f"at most 10{space}words")
    answered(project.package("# a\n", source).config("preset: strict"))
    assert "Answer in at most 10 words." in project.read() and project.rules() == []


def test_under_strict_blocks_are_checked_only_on_request(project):
    answered(project.package("# a\n", FIND)).package(None, FIND.replace("Never", "Do not"))
    assert "off under `strict`" in project.run("explain", "stale-inventory").out
    assert "stale-inventory" not in project.rules("--preset", "strict")
    assert project.rules("--preset", "strict", "--select", "stale-inventory") == ["stale-inventory"]


def test_strict_drafts_without_blocks(project):
    answered(project.package("# a\n", FIND + PROMPT).config("preset: strict"))
    assert project.findings() == [] and "kvdoc:" not in project.read()
    assert "```markdown\nAnswer in one word.\n```" in project.read()


def test_a_package_that_the_model_never_sees_gets_the_short_form(project):
    answered(project.package("# a\n\n## Model Experience\n\nIt draws a bar.\n", PLAIN))
    assert project.statuses() == {"packages/a": "short-form"} and "It draws a bar." in project.read()


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("generateText({ model, system: `It is now ${Date.now()}.` })", "probably not prefix-stable"),
        ("history.push({ role: 'user', content: 'Go on with it.' })", "probably append-only"),
        ("function trimMessages(all, maxTokens) {}", "probably replacing"),
        ("streamText({ model, messages })", "no direct effect"),
    ],
)
def test_the_suggestion_follows_the_source(project, source, says):
    project.package("# a\n", source).run("check", "--fix")
    [todo] = [line for line in project.read().split("\n") if "TODO" in line]
    assert says in todo
