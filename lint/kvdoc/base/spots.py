"""Places the matches of a pattern in a piece of a file."""

import re
from collections.abc import Iterable, Iterator

Spot = tuple[int, int]  # line and column


def located(pattern: str, text: str, line: int, column: int) -> Iterator[tuple[Spot, re.Match[str]]]:
    """`line` and `column` are where the text starts."""
    for offset, row in enumerate(text.split("\n")):
        for match in re.finditer(pattern, row):
            yield (line + offset, match.start() + (1 if offset else column)), match


def brace_spots(text: str, line: int, column: int) -> list[Spot]:
    """Where each `{{` is."""
    return [spot for spot, _ in located(r"\{\{", text, line, column)]


def lines_at(text: str, offsets: Iterable[int]) -> list[int]:
    """The lines of some characters, in order, and each once."""
    lines: list[int] = []
    line, at = 1, 0
    for offset in sorted(offsets):
        line, at = line + text.count("\n", at, offset), offset
        if line not in lines[-1:]:
            lines.append(line)
    return lines
