"""Turns a README's text into its facts."""

import re
from typing import Literal

from kvdoc.base.ignores import ignores_in, may_have_comment
from kvdoc.base.model import Ignore
from kvdoc.facts.readme import CACHE, SECTION, Block, Readme
from kvdoc.read.readme.blocks import read_blocks
from kvdoc.read.readme.entries import group
from kvdoc.read.readme.labels import COMMENT, with_labels, without_markup
from kvdoc.read.readme.markers import fold_generated
from kvdoc.read.readme.names import Names


def parse_readme(text: str, names: Names) -> Readme:
    # A guess at where the section is lets the rest be skimmed. The parse then shows whether the guess held.
    headings = list(re.finditer(r"\n## ([^\n]*)", text))
    for heading, stop in zip(headings, [*(later.start() for later in headings[1:]), len(text)], strict=False):
        if SECTION in names.recognise(heading[1])[0]:
            readme = parse_closely(text, names, range(heading.start(), stop))
            start, end = (text.count("\n", 0, at) + 2 for at in (heading.start(), stop))
            found_start = readme.section is not None and readme.section.line == start
            if found_start and (readme.follower.line <= end if readme.follower else stop == len(text)):
                return readme
            break
    return parse_closely(text, names, range(len(text)))


def parse_closely(text: str, names: Names, closely: range) -> Readme:
    lines = text.split("\n")
    leaves = read_blocks(text, lines, closely)
    readme = Readme()
    if may_have_comment(text):
        leaves, readme.generated = fold_generated(leaves, lines)
        readme.ignores = _ignores(leaves, lines)
    blocks = with_labels(leaves, lines, names)
    readme.outline = [block for block in blocks if block.kind == "heading" or block.is_quote]
    if leaves:
        readme.start = leaves[0].line if text.startswith("---") else 1
        _note_unclosed(readme, leaves, names)

    sections = _sections(blocks)
    if sections:
        readme.section, *readme.repeated_sections = (blocks[at] for at in sections)
        blocks, readme.follower = _inside(blocks, sections[0])
    readme.intro, readme.parts = group(blocks, names, in_section=bool(sections))
    if statement := readme.statement:
        statement.raw = " ".join(lines[statement.line - 1 : statement.last])
        if all(field.name == CACHE for field in readme.fields()):
            readme.short_form = _short_form(statement.text)
    return readme


def _sections(blocks: list[Block]) -> list[int]:
    """Where the section's headings are. A bold line or a <summary> serves only when there is no heading."""
    found = [at for at, block in enumerate(blocks) if SECTION in block.names]
    headings = [at for at in found if blocks[at].kind == "heading"]
    # A package may itself be called "model-experience", and a title is not a second section.
    if len(headings) > 1 and blocks[headings[0]].level == 1:
        del headings[0]
    return headings or [at for at in found if blocks[at].raw.lstrip()[:2] not in ("- ", "* ", "+ ")][:1]


def _inside(blocks: list[Block], start: int) -> tuple[list[Block], Block | None]:
    """The section's blocks, and the heading after them."""
    section = blocks[start]
    level = section.level or 2
    has_deeper_field = False
    open_details = 1
    for at in range(start + 1, len(blocks)):
        block = blocks[at]
        if block.kind == "heading" and (block.level <= level or SECTION in block.names):
            # Fields typed at the section's own level still belong to it.
            if has_deeper_field or not block.names_field:
                return blocks[start + 1 : at], block
        elif block.names_field:
            has_deeper_field = True
        elif section.markup == "summary" and block.kind in ("void", "html"):
            open_details += block.text.count("<details") - block.text.count("</details")
            if open_details <= 0:
                return blocks[start + 1 : at + 1], None
    return blocks[start + 1 :], None


def _short_form(statement: str) -> Literal["none", "indirect", ""]:
    statement = without_markup(statement)
    if "间接" in statement or re.match(r"(?i)[\W_]*indirectly(?![a-z])", statement):
        return "indirect"
    return "none" if re.match(r"(?i)[\W_]*(none(?![a-z]| of\b)|无(?:\b|直接|任何|影响|模型))", statement) else ""


def _note_unclosed(readme: Readme, leaves: list[Block], names: Names) -> None:
    """A forgotten closing fence runs to the end of the file, or to the end of the next code block."""
    last = leaves[-1]
    if (last.kind == "fence" and not last.closer) or (
        last.kind == "html" and re.match(r"\s*<!--(?!(?s:.*)-->)", last.text)
    ):
        readme.unclosed = last
    for block in leaves:
        swallowed_opener = block.kind == "fence" and block.raw.lstrip()[:4].count("`") == 3 and "\n```" in block.text
        if block is readme.unclosed or (swallowed_opener and not block.is_quote):
            titles = re.findall(r"(?m)^#{1,6} +(.*)", block.text)
            if any(names.recognise(title)[0] for title in titles):
                readme.unclosed, readme.hides_section = block, True
                return


def _ignores(leaves: list[Block], lines: list[str]) -> list[Ignore]:
    found = []
    for block in leaves:
        if block.kind not in ("fence", "code") and may_have_comment(block.text):
            raw = "\n".join(lines[block.line - 1 : block.last])
            # A comment shown in backticks is an example.
            shown = re.sub(r"`[^`\n]*`", lambda match: " " * len(match[0]), raw)
            # Splitting leaves the comments at the odd places. The rest is blanked, which keeps their columns.
            parts = enumerate(re.split(f"(?s)({COMMENT.pattern})", shown))
            found += ignores_in("".join(part if at % 2 else re.sub(".", " ", part) for at, part in parts), block.line)
    return found
