"""Names the heading that was probably meant to be one of ours."""

import re
from collections.abc import Iterable

from kvdoc.base.prose import closest_spelling
from kvdoc.facts.readme import FIELDS, SECTION, Block


def near_miss(name: str, blocks: Iterable[Block]) -> tuple[Block, str] | None:
    """A block whose title is closer to `name` than to any other of our headings, and that title."""
    known = [known.lower() for known in (SECTION, *FIELDS)]
    for block in blocks:
        title = _title(block)
        if not title or len(title) > 60:
            continue
        words = title.lower()
        if name == SECTION:
            close = closest_spelling(words, known, 0.8) == name.lower()
        else:
            is_part = len(words) > 4 and words.rstrip("s") in name.lower()
            close = is_part or closest_spelling(words, known, 0.6) == name.lower()
        if close:
            return block, title
    return None


def _title(block: Block) -> str:
    """The bold words that open a text, or a heading that is none of ours."""
    if block.kind in ("paragraph", "item"):
        bold = re.match(r"\*\*([^*\n]{4,40}?):?\*\*", block.text)
        return bold[1] if bold else ""
    return block.text if block.kind == "heading" and not block.names else ""
