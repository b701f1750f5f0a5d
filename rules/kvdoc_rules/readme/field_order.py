from collections.abc import Iterator
from itertools import pairwise, takewhile

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding
from kvdoc.facts.readme import FIELDS, Entry, Field


def _reordered(entry: Entry, lines: list[str]) -> Iterator[Edit]:
    places = [_extent(field, lines) for field in entry.fields]
    wanted = sorted(zip(entry.fields, places, strict=True), key=lambda pair: FIELDS.index(pair[0].name))
    moved: list[str | int] = []
    for at, (place, (_, content)) in enumerate(zip(places, wanted, strict=True)):
        if at:
            # What separates the fields stays where it is.
            moved += list(range(places[at - 1].stop, place.start)) or [""]
        moved += content
    yield Edit(places[0].start, places[-1].stop, tuple(moved))


def _extent(field: Field, lines: list[str]) -> range:
    """A field's lines, with the anchor above it and without the rules and closing tags below it."""
    # What follows a horizontal rule is a footer, which stays where it is.
    body = list(takewhile(lambda block: block.kind != "void" or block.text.strip("-*_ ") != "", field.body))
    unclosed = sum(block.text.count("<details") - block.text.count("</details") for block in body)
    while body and body[-1].kind == "void" and not (unclosed >= 0 and "</details" in body[-1].text):
        unclosed += body.pop().text.count("</details")
    start = field.label.line
    for gap in (1, 2):
        above = lines[max(start - gap - 1, 0) : start - 1]
        if len(above) == gap and above[0].startswith("<a ") and above[0].endswith("></a>") and not "".join(above[1:]):
            start -= gap
            break
    return range(start, (body[-1].last if body else field.label.last) + 1)


@rule("field-order", fixes=True)
def field_order(package: Package) -> Iterator[Finding]:
    """An entry's fields are out of order.

    The order follows the reasoning: what is sent, what it costs, and what that does to the cache.

    Bad, `README.md`:

        #### KV Cache effect

        Prefix-stable.

        #### Token effect

        Fixed.

    Good, `README.md`:

        #### Token effect

        Fixed.

        #### KV Cache effect

        Prefix-stable.
    """
    for entry in package.readme.entries:
        firsts = [field for field in entry.fields if entry.field(field.name) is field]
        for earlier, field in pairwise(firsts):
            if FIELDS.index(field.name) < FIELDS.index(earlier.name):
                can_move = package.readme.unclosed is None and _can_move(entry)
                yield Finding(
                    span=package.at(field.label.line),
                    message=f'"{field.name}" comes after "{earlier.name}"',
                    help=f"Use the order {', '.join(FIELDS)}.",
                    subject=entry.title,
                    fix=package.fix(_reordered(entry, package.lines)) if can_move else None,
                )
                break


def _can_move(entry: Entry) -> bool:
    distinct = len({field.name for field in entry.fields}) == len({field.label.line for field in entry.fields})
    once = len({field.name for field in entry.fields}) == len(entry.fields)
    return distinct and once and all(f.label.markup in ("atx", "setext", "bold", "plain", "row") for f in entry.fields)
