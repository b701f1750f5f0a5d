"""Locates the template references in a text as it was typed."""

import re

from kvdoc.source.facts import Spot


def brace_spots(typed: str, line: int, column: int) -> list[Spot]:
    """Where each `{{` is. `line` and `column` are where the text starts."""
    return [
        (line + offset, match.start() + (1 if offset else column))
        for offset, row in enumerate(typed.split("\n"))
        for match in re.finditer(r"\{\{", row)
    ]
