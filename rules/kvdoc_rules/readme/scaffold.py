"""Where the text that --fix writes goes."""

from kvdoc.base import patterns
from kvdoc.facts.readme import CHAPTER_LEVEL, Readme

LIMITATIONS = "## Known Limitations and Deferred Work"
_CLOSING_TITLE = patterns.lazy(r"(?i)\W*(licen[cs](e|es|ing)|许可证?|开源协议)\b")


def place_for_section(readme: Readme, lines: list[str]) -> int:
    """At the end, but before the chapters that close a README."""
    chapters = [block for block in readme.outline if block.level == CHAPTER_LEVEL]
    closing = [block for block in chapters if block.raw == LIMITATIONS]
    closing += [block for block in chapters[-1:] if _CLOSING_TITLE.match(block.text)]
    return closing[0].line if closing else len(lines) + 1


def padded(new: list[str], lines: list[str], start: int, stop: int) -> tuple[str, ...]:
    """New lines for an edit from `start` to `stop`, with a blank line on each side that lacks one."""
    above = [""] if start > 1 and lines[start - 2].strip() else []
    below = [""] if stop <= len(lines) and lines[stop - 1].strip() else []
    return (*above, *new, *below)
