"""Reads `kvdoc: ignore[rule] reason` out of a comment."""

import re

from kvdoc.model import Ignore

DIRECTIVE = r"(?i)kvdoc[ \t]*:[ \t]*ignore[ \t]*\[([^\]\n]{0,500})\]"


def ignores_in(comment: str, line: int, column: int = 1) -> list[Ignore]:
    """`line` and `column` are where the comment starts."""
    return [
        Ignore(rule.strip().lower(), line + offset, match.start() + (1 if offset else column))
        for offset, text in enumerate(comment.split("\n"))
        for match in re.finditer(DIRECTIVE, text)
        for rule in match[1].split(",")
    ]
