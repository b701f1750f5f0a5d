"""The parts of a section that are written by hand, and the texts that they quote."""

import re
from collections.abc import Iterator

from kvdoc.facts.readme import SEES, Block, Readme

LEAST_INLINE_WORDS = 4


def hand_written(readme: Readme, name: str | None = None) -> Iterator[Block]:
    """The prose of the section's fields."""
    blocks = {block.line: block for field in readme.fields(name) for block in field.body}
    return (block for block in blocks.values() if block.kind in ("paragraph", "item", "quote"))


def has_block(readme: Readme, kind: str) -> bool:
    return any(block.name == f"{kind}s" for block in readme.generated)


def line_in(block: Block, offset: int) -> int:
    return block.line + block.text.count("\n", 0, offset)


def inline_quotes(readme: Readme) -> Iterator[tuple[Block, re.Match[str]]]:
    """Code spans that are long enough to be a text, and not a name. The text is group 2."""
    for block in hand_written(readme, SEES):
        for span in re.finditer(r"(?s)(?<!`)(`{1,2})(?!`)(.{1,2000}?)(?<!`)\1(?!`)", block.text):
            if len(re.findall(r"(?<!\S)\W?[^\W\d_][\w'’-]*[.,:;!?]?(?!\S)", span[2])) >= LEAST_INLINE_WORDS:
                yield block, span
