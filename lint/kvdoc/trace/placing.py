"""Finds where the source's items stand in a text that was sent."""

import re
from collections import defaultdict
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from kvdoc.facts.items import HOLE, unnamed

# An item is looked for by its longest line, which must be too long to be there by chance.
SHORTEST_ANCHOR = 24
SHORTEST_PIECE = 4
# What may lie between two pieces where no hole does: indentation, and pieces too short to look for.
SLACK = 80


class Stretch(NamedTuple):
    start: int
    end: int
    package: str


class Placer:
    def __init__(self, texts: list[tuple[str, str]]) -> None:
        """`texts` are items' marked texts, each with its package."""
        self._by_anchor: defaultdict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for package, text in texts:
            pieces = [piece.strip() for piece in re.split("(\0)|[\n\2-\4]", unnamed(text)) if piece]
            pieces = [piece for piece in pieces if piece == HOLE or len(piece) >= SHORTEST_PIECE]
            if len(anchor := max(pieces, key=len, default="")) >= SHORTEST_ANCHOR:
                self._by_anchor[anchor].append((package, pieces))
        self._anchors = list(self._by_anchor)
        self._searcher = AhoCorasick(self._anchors)

    def places(self, text: str) -> list[Stretch]:
        """The shortest first, since one item may fill another's hole."""
        found = set()
        for number, start, end in self._searcher.find_matches_as_indexes(text, overlapping=True):
            anchor = self._anchors[number]
            for package, pieces in self._by_anchor[anchor]:
                at = pieces.index(anchor)
                backwards = [piece[::-1] for piece in reversed(pieces[:at])]
                first = start - _reach(text[:start][::-1], backwards)
                found.add(Stretch(first, end + _reach(text[end:], pieces[at + 1 :]), package))
        return sorted(found, key=lambda place: (place.end - place.start, place))


def _reach(text: str, pieces: list[str]) -> int:
    """How far into a text these pieces go. One that is not there belongs to another branch of the template."""
    end, is_open = 0, False
    for piece in pieces:
        if piece == HOLE:
            is_open = True
        elif (start := text.find(piece, end, len(text) if is_open else end + len(piece) + SLACK)) >= 0:
            end, is_open = start + len(piece), False
    # A closing hole is taken to fill its line.
    return end + len(text[end:].partition("\n")[0]) if is_open else end
