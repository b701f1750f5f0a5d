"""A text of the source, in the form that is nearest to a quote."""

from bisect import bisect_right
from functools import cached_property

from kvdoc.base.model import Span
from kvdoc.facts.items import EITHER, EITHER_END, HOLE_END, MARKS, OR, Item, unnamed
from kvdoc.link import texts
from kvdoc.link.quotes.words import WORD, Word, pairs_of, squeezed, words_of
from kvdoc.link.values import Alternatives, Hole, Literal, Parts

# Alternatives no longer than this say too little to tell which one a quote shows.
FEW_WORDS = 3
LEAST_SHARE = 0.4
# Stands for alternatives of which the quote shows none.
BRANCH = "…"


class Passage:
    def __init__(self, parts: Parts, quote: str) -> None:
        """Where the text has alternatives, it takes the one that the quote shows."""
        self._pairs = pairs_of(WORD.findall(quote))
        self._starts: list[int] = []
        self._literals: list[Literal] = []
        self._pieces: list[str] = []
        self._size = 0
        # The alternatives that were passed over for one that the quote shows.
        self.others: list[Parts] = []
        self._add(parts)
        self.text = "".join(self._pieces)

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.text)

    @cached_property
    def squeezed(self) -> str:
        return squeezed(unnamed(self.text))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return pairs_of(WORD.findall(unnamed(self.text)))

    def span_at(self, offset: int) -> Span:
        at = max(bisect_right(self._starts, offset) - 1, 0)
        literal = self._literals[at]
        return Span(literal.path, literal.line + literal.text.count("\n", 0, max(offset - self._starts[at], 0)))

    def _add(self, parts: Parts) -> None:
        for part in parts:
            if isinstance(part, Alternatives):
                self._add(self._shown_option(part))
                continue
            if isinstance(part, Literal) and part.path:
                self._starts.append(self._size)
                self._literals.append(part)
            self._pieces.append(texts.marked((part,)))
            self._size += len(self._pieces[-1])

    def _shown_option(self, part: Alternatives) -> Parts:
        scores = []
        for option in part.options:
            pairs = pairs_of(WORD.findall(MARKS.sub(" ", unnamed(texts.marked(option)))))
            shared = len(pairs & self._pairs)
            is_telling = len(pairs) >= FEW_WORDS and (shared >= LEAST_SHARE * min(len(pairs), len(self._pairs)))
            scores.append((shared, -len(pairs)) if is_telling else (0, 0))
        if not any(shared for shared, _ in scores):
            return (Hole(BRANCH),)
        best = scores.index(max(scores))
        self.others += [option for at, option in enumerate(part.options) if at != best]
        return part.options[best]


def parts_of(item: Item, marked: str) -> Parts:
    """One of an item's texts, as far as its marks tell."""
    open_options: list[list[list[Literal | Hole | Alternatives]]] = [[[]]]
    at = 0
    for mark in [*MARKS.finditer(marked), None]:
        piece = marked[at : mark.start() if mark else None]
        if mark and mark[0] == HOLE_END:
            open_options[-1][-1].append(Hole(piece))
        elif piece:
            # Where its lines are is not known, so they all count as the item's first.
            lines = piece.splitlines(keepends=True)
            open_options[-1][-1] += [Literal(line, item.span.path, item.span.line, 1) for line in lines]
        if mark and mark[0] == EITHER:
            open_options.append([[]])
        elif mark and mark[0] == OR:
            open_options[-1].append([])
        elif mark and mark[0] == EITHER_END:
            options = open_options.pop()
            open_options[-1][-1].append(Alternatives(tuple(map(tuple, options))))
        at = mark.end() if mark else at
    return tuple(open_options[0][0])
