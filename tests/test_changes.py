"""What a branch or a commit changes for the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kvdoc.base.diffs import word_diff
from project import FULL

SOURCE = "packages/a/src/index.ts"
FIND = """export const find = tool({
  name: 'find',
  description: 'Find an order by its number.',
  inputSchema: z.object({ id: z.string() }),
  execute: run,
})
"""
NOTE = "messages.push({ role: 'user', content: 'The order has shipped, so tell the customer.' })\n"


@pytest.fixture
def branch(repo):
    return repo.package(FULL, FIND + NOTE).commit()


def changed(repo):
    return [
        (item["kind"], item["change"], item["cache"], [one["name"] for one in item["parameters"]])
        for change in repo.json("--since", "HEAD")["since"]["interface_changes"]
        for item in change["items"]
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("by its number", "by its date", [("tool", "changed", "invalidates", [])]),
        ("id: z.string()", "id: z.string().optional()", [("tool", "changed", "invalidates", ["id"])]),
        ("has shipped", "has left", [("message", "changed", "appends", [])]),
        (NOTE, "", [("message", "removed", "appends", [])]),
        ("'find'", "'seek'", [("tool", "removed", "invalidates", ["id"]), ("tool", "added", "invalidates", ["id"])]),
        ("'Find an order by its number.'", '"Find an order " +\n    `by its number.`', []),
    ],
)
def test_an_edit(branch, old, new, expected):
    branch.write({SOURCE: (FIND + NOTE).replace(old, new)})
    assert changed(branch) == expected


def test_a_renamed_package_is_no_change(branch):
    branch.git("mv", "packages/a", "packages/b")
    assert changed(branch) == []
    assert "Nothing changed" in branch.run("report", "--since", "HEAD", "--format", "markdown").out


def test_every_format_tells_the_same(branch):
    branch.write({SOURCE: (FIND + NOTE).replace("number", "<b>date</b> | *day*")})
    text = branch.run("check", "--since", "HEAD").out
    comment = branch.run("report", "--since", "HEAD", "--format", "markdown").out
    page = branch.run("report", "--since", "HEAD", "--format", "html").out
    assert "[-number" in text and "{+<b>date" in text and "<!-- kvdoc report -->" in comment
    for output in (text, comment, page):
        assert "1 tool changed" in output and "invalidates the cached prefix once" in output
        assert "section did not change" in output
    assert "<b>date" not in MarkdownIt().render(comment) + page


def test_the_hook_names_what_is_staged(branch):
    branch.write({SOURCE: (FIND + NOTE).replace("number", "date")})
    assert "This commit changes" not in branch.run("check", "--staged").out
    branch.git("add", "-A")
    assert "This commit changes what the model sees: tool find changed" in branch.run("check", "--staged").out


@given(*[st.lists(st.sampled_from(["a", "bb", "c.", "dd"]), max_size=4)] * 2)
def test_a_short_diff_holds_both_texts(old, new):
    pieces = word_diff(" ".join(old), " ".join(new))
    for words, other_side in ((old, "added"), (new, "removed")):
        kept = "".join(piece.text for piece in pieces if piece.change != other_side)
        assert "…" in kept or kept.replace(" ", "") == "".join(words)
