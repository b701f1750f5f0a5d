"""Finds the package whose text a break is in."""

import re
from functools import cached_property

from msgspec import Struct

from kvdoc.api.package import Package
from kvdoc.base.model import Span
from kvdoc.check.engine import Analysis
from kvdoc.facts.items import unnamed
from kvdoc.facts.readme import CACHE, Entry
from kvdoc.link.quotes.search import Search
from kvdoc.link.quotes.words import WORD
from kvdoc.link.reading import Reading
from kvdoc.link.texts import literals_of, marked
from kvdoc.trace.difference import Difference

WORDS_AROUND = 6
MIN_SHARE = 0.4
_SENTENCE_END = r"[.!?]\s|[\n。]"


class Owner(Struct, frozen=True):
    package: str
    # What its KV Cache effect field says, and where.
    claim: str | None = None
    span: Span | None = None


class Owners:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._found: dict[object, Owner | None] = {}

    def of(self, difference: Difference) -> Owner | None:
        key = (*difference.tools, *(tuple(_phrases(*text).items()) for text in difference.texts))
        if key not in self._found:
            self._found[key] = self._by_tool(difference) or self._by_text(difference)
        return self._found[key]

    def _by_tool(self, difference: Difference) -> Owner | None:
        for name in difference.tools:
            # An MCP client puts its server's name in front.
            holders = self._tools.get(name) or self._tools.get(name.rpartition("__")[2], [])
            if len(holders) == 1:
                return _owner(holders[0], _entry_about(holders[0], f"`{name}`|tool|schema"))
        return None

    def _by_text(self, difference: Difference) -> Owner | None:
        sides = [phrases for text in difference.texts if (phrases := _phrases(*text))]
        if not sides:
            return None
        if quoted := _best(sides, [text for _, _, text in self._quotes], [p.path for p, _, _ in self._quotes]):
            package, entry, _ = self._quotes[quoted[0]]
            return _owner(package, entry)
        found = self._texts_near(difference)
        if held := _best(sides, [text for _, text in found], [path for path, _ in found]):
            package = self._analysis.project.package(found[held[0]][0])
            return _owner(
                package, _entry_about(package, "system|prompt" if difference.cause == "system-changed" else ".")
            )
        return None

    @cached_property
    def _packages(self) -> list[Package]:
        packages = list(self._analysis.project.packages())
        self._analysis.store.prepare_readmes(p.layout.readme for p in packages if p.layout.readme)
        return packages

    @cached_property
    def _tools(self) -> dict[str, list[Package]]:
        self._analysis.prepare([package.layout for package in self._packages])
        holders: dict[str, list[Package]] = {}
        for package in self._packages:
            for name in package.tool_names:
                holders.setdefault(name, []).append(package)
        return holders

    @cached_property
    def _quotes(self) -> list[tuple[Package, Entry, str]]:
        return [(p, entry, _spaced(block.text)) for p in self._packages for entry, block in p.readme.quotes()]

    def _texts_near(self, difference: Difference) -> list[tuple[str, str]]:
        """The source's texts that have words from around the change, each with its package."""
        analysis = self._analysis
        around = "\n".join("".join(text) for text in difference.texts)
        search = Search(Reading(analysis.program), analysis.project.results.vocabulary, around)
        found = search.texts_in([path for package in self._packages for path in package.layout.text_files()])
        owned = ((literals_of(parts)[0].path, unnamed(marked(parts))) for parts in found if literals_of(parts))
        return [(owner, _spaced(text)) for path, text in owned if path and (owner := analysis.owner(path))]


def _words(text: str) -> list[str]:
    """Without numbers and ids, which are what a placeholder is filled with."""
    return [word for word in WORD.findall(text) if word.isalpha()]


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "


def _phrases(before: str, changed: str, after: str) -> dict[str, int]:
    """Runs of three words from the sentence that changed. Those in the change itself weigh more."""
    left, start = re.split(r"(\w*)\Z", before)[:2]
    _, end, right = re.split(r"\A(\w*)", after)
    middle = start + changed + end
    left_words = _words(re.split(_SENTENCE_END, left)[-1])[-WORDS_AROUND:]
    middle_words = _words(middle)[: 2 * WORDS_AROUND]
    ends_here = re.search(r"[.!?。]\s*\Z|\n\Z", middle) or len(middle_words) == 2 * WORDS_AROUND
    words = [
        *left_words,
        *middle_words,
        *([] if ends_here else _words(re.split(_SENTENCE_END, right)[0])[:WORDS_AROUND]),
    ]
    first, last = len(left_words), len(left_words) + len(middle_words)
    phrases = {f" {' '.join(words[at : at + 3])} ": 1 + (first <= at <= last - 3) for at in range(len(words) - 2)}
    return phrases or ({f" {' '.join(words)} ": 1} if len(words) == 2 and len("".join(words)) > 8 else {})


def _best(sides: list[dict[str, int]], texts: list[str], packages: list[str]) -> list[int]:
    """The texts that hold most of either side's phrases, if they are all one package's."""
    shares = [
        max(sum(weight for phrase, weight in side.items() if phrase in text) / sum(side.values()) for side in sides)
        for text in texts
    ]
    top = max([MIN_SHARE, *shares])
    best = [at for at, share in enumerate(shares) if share == top]
    return best if len({packages[at] for at in best}) == 1 else []


def _entry_about(package: Package, words: str) -> Entry | None:
    """The first entry that mentions the earliest of these alternatives."""
    entries = package.readme.entries
    for word in words.split("|"):
        for entry in entries:
            if word in " ".join([entry.title, *(field.text for field in entry.fields[:1])]).lower():
                return entry
    return next(iter(entries), None)


def _owner(package: Package, entry: Entry | None) -> Owner:
    field = entry.field(CACHE) if entry else None
    if field is None or not field.filled:
        return Owner(package.path)
    return Owner(package.path, " ".join(field.text.split()), package.at(field.claim_line))
