"""Finds the generated blocks of a README."""

from kvdoc.base import patterns
from kvdoc.facts.readme import Block, Generated

_MARKER = patterns.lazy(r"(?i)\s*<!--\s*kvdoc\s*:\s*(?:begin\b\s*(\S*?)|(end)\b[^>]*?)\s*-->\s*")


def fold_generated(leaves: list[Block], lines: list[str]) -> tuple[list[Block], list[Generated]]:
    """Makes one block of all that is between two markers, so that nothing in it is taken for a label or a claim."""
    blocks: list[Block] = []
    found: list[Generated] = []
    # Where the begin marker that is still open is, among the blocks.
    opened: int | None = None
    for leaf in leaves:
        marker = _MARKER.fullmatch(leaf.text) if leaf.kind == "html" else None
        if marker and marker[2] and opened is not None:
            block = found[-1]
            block.last, block.content = leaf.line, lines[block.line : leaf.line - 1]
            blocks[opened:] = [Block("generated", block.line, leaf.line, "")]
            opened = None
            continue
        # No block holds a heading, so an end marker after one is another block's.
        if marker or leaf.kind == "heading":
            opened = len(blocks) if marker and not marker[2] else None
        if marker:
            found.append(Generated("" if marker[2] else marker[1].lower() or "?", leaf.line, 0, []))
        blocks.append(leaf)
    return blocks, found
