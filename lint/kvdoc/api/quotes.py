"""Holds a README's quotes to the source."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from kvdoc.facts.items import Item
from kvdoc.link import texts
from kvdoc.link.quotes.corpus import Comparison, compare
from kvdoc.link.quotes.passages import Passage, parts_of
from kvdoc.link.quotes.search import Search
from kvdoc.link.quotes.words import WORD, pairs_of
from kvdoc.link.reading import Reading
from kvdoc.link.results import Results
from kvdoc.link.values import Parts

if TYPE_CHECKING:
    from kvdoc.api.package import Package

# An alternative with fewer words only varies a text, and is no text of its own.
OWN_TEXT_WORDS = 12
UNQUOTED_WORDS = 6


class Quotes:
    def __init__(self, package: "Package", results: Results) -> None:
        self._package = package
        self._results = results
        self._reading = Reading(results.program)
        self._reading.answers = package.answers

    def compare_block(self, quote: str) -> Comparison:
        """With the package's texts, and then with those of the packages that it imports."""
        if (match := compare(quote, self._item_texts)).held:
            return match
        search = Search(self._reading, self._results.vocabulary, quote)
        own = [*search.texts_in(self._files), *self._item_texts]
        if (match := compare(quote, own)).held or not self._imported:
            return match
        return compare(quote, [*own, *search.texts_in(self._files_of(self._imported))])

    def compare_inline(self, quote: str) -> Comparison:
        search = Search(self._reading, self._results.vocabulary, quote)
        if search.is_spelled_in(self._files):
            return Comparison(held=True)
        match = compare(quote, [*search.texts_in(self._files), *self._item_texts])
        if match.drifts and self._imported:
            wider = self._files_of(self._imported)
            if search.is_spelled_in(wider) or compare(quote, search.texts_in(wider)).held:
                return Comparison(held=True)
        return match

    def is_anywhere(self, quote: str) -> bool:
        """Whether any package has it, or something near it."""
        everything = [path for layout in self._package.project.layouts.values() for path in layout.text_files()]
        # The whole project is depended on already, so this search need not note each file.
        search = Search(Reading(self._results.program), self._results.vocabulary, quote)
        match = compare(quote, search.texts_in(everything))
        return match.held or bool(match.drifts)

    def unquoted_parts(self, item: Item, quotes: list[str]) -> list[str] | None:
        """None if no quote is of the item. Otherwise the starts of its long alternatives that none is of."""
        parts = parts_of(item, item.text)
        showing = [quote for quote in quotes if (match := compare(quote, [parts])).held or match.drifts]
        if not showing:
            return None
        quoted = pairs_of(WORD.findall(" ".join(quotes)))
        others = Passage(parts, showing[0]).others
        spelled = ("".join(piece.text for piece in texts.literals_of(other)) for other in others)
        return [text for text in spelled if _is_own_text(pairs_of(WORD.findall(text)), quoted)]

    @cached_property
    def _item_texts(self) -> list[Parts]:
        return [
            parts_of(item, text)
            for item in self._package.items
            for text in (item.text, *(parameter.text for parameter in item.parameters))
            if text
        ]

    @cached_property
    def _files(self) -> list[str]:
        sources = self._package.sources
        return [path for path in self._package.layout.text_files() if path not in sources or not sources[path].skipped]

    def _files_of(self, packages: Iterable[str]) -> list[str]:
        return [path for package in packages for path in self._reading.package(package)]

    @cached_property
    def _imported(self) -> list[str]:
        return self._reading.dependencies(self._package.path)


def _is_own_text(pairs: set[tuple[str, str]], quoted: set[tuple[str, str]]) -> bool:
    return len(pairs) >= OWN_TEXT_WORDS and len(pairs - quoted) >= UNQUOTED_WORDS
