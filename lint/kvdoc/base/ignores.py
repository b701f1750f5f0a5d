"""Reads `kvdoc: ignore[rule] reason` out of a comment."""

from kvdoc.base.model import Ignore
from kvdoc.base.spots import located

DIRECTIVE = r"(?i)kvdoc[ \t]*:[ \t]*ignore[ \t]*\[([^\]\n]{0,500})\]"


def ignores_in(comment: str, line: int, column: int = 1) -> list[Ignore]:
    """`line` and `column` are where the comment starts."""
    found = located(DIRECTIVE, comment, line, column)
    return [Ignore(rule.strip().lower(), *spot) for spot, match in found for rule in match[1].split(",")]
