"""Reads `kvdoc: ignore[rule] reason` out of a comment."""

import re

from kvdoc.base.model import Ignore
from kvdoc.base.spots import located

DIRECTIVE = r"(?i)kvdoc[ \t]*:[ \t]*ignore[ \t]*\[([^\]\n]{0,500})\]"


def may_have_comment(text: str) -> bool:
    """A cheap test for an ignore comment or a block's marker. Like their patterns, it takes any letter case."""
    return "kvdoc" in text.lower()


def ignores_in(comment: str, line: int, column: int = 1) -> list[Ignore]:
    """`line` and `column` are where the comment starts."""
    found = located(DIRECTIVE, comment, line, column)
    return [Ignore(rule.strip().lower(), *spot) for spot, match in found for rule in match[1].split(",")]


def ignores_after_hashes(text: str) -> list[Ignore]:
    """Those of a whole YAML or TOML file."""
    if not may_have_comment(text):
        return []
    found = []
    for number, row in enumerate(text.split("\n"), 1):
        if comment := re.search(r"(?<!\S)#.*", row):
            found += ignores_in(comment[0], number, comment.start() + 1)
    return found
