"""Flattens markdown-it's block tokens into a list of leaves, within a budget of work."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from kvdoc.base.encoding import Unreadable
from kvdoc.facts.readme import Block

MAX_NESTING = 100
MAX_STEPS = 300_000
# An ordinary line takes a few steps. The shapes that take quadratic time go over each line again and again.
STEPS_PER_LINE = 30
FREE_STEPS = 20_000
# Whole paragraphs, tables and flat lists, up to a blank line. No heading, fence or comment can start or hide in these.
_PLAIN_RUN = re.compile(
    r"(?:(?:- [^\s`~<]|- `(?!``)|(?!```)[^\s#<>~=-])(?:[^\n<]++|<(?!!--))*+\n|\n)+(?:(?<=\n\n)(?=\S)|\Z)"
)


def read_blocks(text: str, lines: list[str], closely: range) -> list[Block]:
    """Plain text outside the characters `closely` is skimmed, which saves most of the work on a long README."""
    tokens: list[Token] = []
    env = {"steps": min(MAX_STEPS, FREE_STEPS + STEPS_PER_LINE * len(lines)), "closely": closely}
    if len(lines) > MAX_STEPS:
        raise Unreadable(f"has more than the limit of {MAX_STEPS:,} lines")
    parser = _parser()
    parser.block.parse(text, parser, env, tokens)

    blocks: list[Block] = []
    quotes = 0
    opener = None
    for token in tokens:
        kind = token.type
        if kind in ("blockquote_open", "blockquote_close"):
            quotes += token.nesting
        elif token.nesting:
            opener = token
        elif kind == "inline" and opener and opener.map:
            blocks.append(_text_block(opener, token.content, lines, quoted=quotes > 0))
        elif token.map and kind != "front_matter":
            blocks.append(_leaf(token, lines, quoted=quotes > 0))
    return blocks


def _text_block(opener: Token, content: str, lines: list[str], *, quoted: bool) -> Block:
    start, last = opener.map or (0, 0)
    if opener.level:
        return Block("quote" if quoted else "item", start + 1, last, content)
    if opener.type == "paragraph_open":
        return Block("paragraph", start + 1, last, content)
    atx = opener.markup[0] == "#"
    return Block("heading", start + 1, last, content, lines[start], int(opener.tag[1]), "atx" if atx else "setext")


def _leaf(token: Token, lines: list[str], *, quoted: bool) -> Block:
    start, last = token.map or (0, 0)
    content = token.content.removesuffix("\n")
    if token.type == "fence":
        closer = lines[last - 1] if last - start > 1 and lines[last - 1].rstrip().endswith(token.markup) else ""
        info = token.info.strip().lower().partition(" ")[0]
        return Block("fence", start + 1, last, content, lines[start], info=info, closer=closer)
    if token.type == "skimmed":
        return Block("skimmed", start + 1, last, "")
    if token.type == "hr":
        return Block("void", start + 1, last, lines[start])
    if token.type == "code_block":
        return Block("code", start + 1, last, content)
    return Block("quote" if quoted else "html", start + 1, last, content)


def _spend(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """Runs before every block and every look-ahead, and matches nothing."""
    state.env["steps"] -= 1
    if state.env["steps"] < 0:
        raise Unreadable("is past the limit on parsing work: it has too many blocks or run-on quotes", line + 1)
    # markdown-it would drop the rest of the file at its own limit, without a word.
    if state.level >= MAX_NESTING:
        raise Unreadable(f"nests lists or quotes past the limit of {MAX_NESTING} levels", line + 1)
    return False


def _skim(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    start = state.bMarks[line]
    if state.level or start in state.env["closely"] or not line or not state.isEmpty(line - 1):
        return False
    if not (run := _PLAIN_RUN.match(state.src, start)):
        return False
    state.line = line + state.src.count("\n", start, run.end())
    state.push("skimmed", "", 0).map = [line, state.line]
    return True


@cache
def _parser() -> MarkdownIt:
    # Tables and link definitions stay paragraphs, which are read line by line; both rules have quadratic cases.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).use(front_matter_plugin).disable("reference")
    parser.block.ruler.before("front_matter", "budget", _spend, {"alt": ["paragraph", "blockquote", "list"]})
    parser.block.ruler.after("budget", "skim", _skim)
    return parser
