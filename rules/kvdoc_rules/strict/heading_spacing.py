from collections.abc import Iterator
from itertools import pairwise

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.ignores import may_have_comment
from kvdoc.base.model import Edit, Finding
from kvdoc.facts.readme import Block
from kvdoc_rules.strict.contract import content, full_entries


def _one_blank_above(line: int, lines: list[str]) -> Iterator[Edit]:
    start = stop = line
    while may_have_comment(lines[stop - 2]) and lines[stop - 2].startswith("<!--"):
        start = stop = stop - 1
    while start > 1 and not lines[start - 2].strip():
        start -= 1
    yield Edit(start, stop, ("",))


@rule("heading-spacing", fixes=True)
def heading_spacing(package: Package) -> Iterator[Finding]:
    """A heading of the section is not set off by blank lines.

    Exactly one blank line follows the section's heading, each entry's and each field's, and at least one comes
    before them. The short form has exactly one between all its parts.

    Bad, `README.md`:

        #### Token effect
        Fixed.

    Good, `README.md`:

        #### Token effect

        Fixed.
    """
    readme = package.readme
    full = bool(full_entries(package))
    ours = [readme.section, *(e.heading for e in readme.entries), *(field.label for field in readme.fields())]
    headings = [block for block in ours if block]
    bodies = [block for entry in readme.parts for field in entry.fields for block in field.body]
    others = [*readme.intro, *bodies, *(block for entry in readme.parts for block in entry.loose)]
    closing = [readme.follower] if readme.follower and full else []
    blocks = sorted([*headings, *others, *closing], key=lambda block: block.line)
    spaced = {block.line for block in headings if block.markup == "atx"}
    kept = {block.line for block in content(blocks)}
    for before, after, blanks in _gaps(blocks, kept):
        opens = before.line in spaced
        is_heading = after.line in spaced or after in closing
        if (blanks == 0 and (opens or is_heading)) or (blanks > 1 and (opens or (is_heading and not full))):
            heading, side = (before, "after") if opens else (after, "before")
            yield Finding(
                span=package.at(after.line),
                message=f'there must be one blank line {side} "{heading.text}"',
                help="`kvdoc check --fix` mends it.",
                subject=f"{side}/{heading.text}",
                fix=package.fix(_one_blank_above(after.line, package.lines)) if after.line > before.last else None,
            )


def _gaps(blocks: list[Block], kept: set[int]) -> Iterator[tuple[Block, Block, int]]:
    """Neighbours and the blank lines between them, looking through ignore comments."""
    before, blanks = None, 0
    for previous, block in pairwise(blocks):
        if previous.line in kept:
            before, blanks = previous, 0
        blanks = max(blanks, block.line - previous.last - 1)
        if before and block.line in kept and block.line != before.line:
            yield before, block, blanks
