"""Finds the package whose text a break is in, and each package's share of the prefix."""

from collections import Counter
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from msgspec import Struct

from kvdoc.api.package import Package
from kvdoc.base.model import Span
from kvdoc.check.engine import Analysis
from kvdoc.facts.items import TEXT_KINDS, unnamed
from kvdoc.facts.readme import CACHE, Entry
from kvdoc.link.quotes.search import Search
from kvdoc.link.reading import Reading
from kvdoc.link.texts import literals_of, marked
from kvdoc.trace.difference import Difference
from kvdoc.trace.phrases import best_fits, phrases_in, spaced
from kvdoc.trace.placing import Placer
from kvdoc.trace.request import Request, tool_name

# Past this many distinct sets of tools and system prompt, a new one is left out of the shares.
MAX_HEADS = 200
# Words by which a README's entry is known to be about a part of a request, the most telling first.
Topic = tuple[str, ...]
_TOOLS, _SYSTEM, _MESSAGES = ("tool", "schema"), ("system", "prompt"), ("message",)
_NOT_TEXT = {
    "parameter-changed": "a parameter is no package's text",
    "not-cached": "whatever builds the request sets its breakpoints",
    "expired": "nothing changed",
    "history-dropped": "a message is gone, and no text changed",
}


class Owner(Struct, frozen=True):
    package: str | None
    # What its KV Cache effect field says, and where. With no package, why there is none.
    claim: str | None = None
    span: Span | None = None
    reason: str | None = None


class Share(Struct, frozen=True):
    """Of the bytes of tools and system prompt, over all requests."""

    owner: Owner
    share: float


class Owners:
    """Outside a project there are none."""

    def of(self, difference: Difference) -> Owner:
        return Owner(None, reason="kvdoc was not run in the project that sent it")

    def note(self, request: Request) -> None:
        return

    def shares(self) -> list[Share]:
        return []


class ProjectOwners(Owners):
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._found: dict[object, Owner] = {}
        self._heads: dict[int, Counter[str | None]] = {}
        self._sizes: Counter[str | None] = Counter()
        self._topics: dict[str, Topic] = {}

    def of(self, difference: Difference) -> Owner:
        if difference.cause in _NOT_TEXT:
            return Owner(None, reason=_NOT_TEXT[difference.cause])
        text, at = difference.source
        by_name = self._tool_holders(difference.tools[0]) if difference.tools else []
        by_item = self._text_holders(text, at) if len(by_name) != 1 else []
        if holders := by_item or by_name:
            topic = (f"`{difference.tools[0]}`", *_TOOLS) if difference.tools else _topic(difference)
            return self._one_of(holders, topic)
        key = tuple(tuple(phrases_in(*text).items()) for text in difference.texts)
        if key not in self._found:
            self._found[key] = self._by_phrases(difference)
        return self._found[key]

    def note(self, request: Request) -> None:
        if request.head not in self._heads and len(self._heads) < MAX_HEADS:
            self._heads[request.head] = self._owned_bytes(request)
        self._sizes.update(self._heads.get(request.head, ()))

    def shares(self) -> list[Share]:
        """Nothing, where no package owns any of it."""
        nobody = Owner(None, reason="no item of this project has its text, or several have")
        shares = [
            Share(self._one_of([path], self._topics[path]) if path else nobody, size / self._sizes.total())
            for path, size in self._sizes.most_common()
            if size
        ]
        return shares if any(share.owner.package for share in shares) else []

    def _owned_bytes(self, request: Request) -> Counter[str | None]:
        sizes: Counter[str | None] = Counter()
        for tool, size in zip(request.tools.each, request.tools.sizes, strict=True):
            holders = self._tool_holders(tool_name(tool))
            holders = holders if len(holders) == 1 else self._text_holders(str(tool.get("description")), None)
            sizes[holders[0] if len(holders) == 1 else None] += size
            self._topics.update(dict.fromkeys(holders, _TOOLS))
        text = request.system
        places = self._placer.places(text)
        rivals = Counter(place[:2] for place in places)
        holder_at: list[str | None] = [None] * len(text)
        for start, end, package in reversed(places):
            holder_at[start:end] = [package if rivals[start, end] == 1 else None] * (end - start)
            self._topics[package] = _SYSTEM
        for holder, run in groupby(zip(holder_at, text, strict=True), key=itemgetter(0)):
            sizes[holder] += len("".join(map(itemgetter(1), run)).encode())
        return sizes

    def _tool_holders(self, name: str) -> list[str]:
        # An MCP client puts its server's name in front.
        return self._tools.get(name) or self._tools.get(name.rpartition("__")[2], [])

    def _text_holders(self, text: str, at: int | None) -> list[str]:
        places = [place for place in self._placer.places(text) if at is None or place.start <= at <= place.end]
        return [place.package for place in places if place[:2] == places[0][:2]]

    def _one_of(self, holders: list[str], topic: Topic) -> Owner:
        if len(paths := sorted(set(holders))) > 1:
            return Owner(None, reason=f"{' and '.join(paths[:2])} both have it")
        package = self._analysis.project.package(paths[0])
        return _owner(package, _entry_about(package, topic))

    def _by_phrases(self, difference: Difference) -> Owner:
        """For text that is in no item: a README may quote it, or the source hold it."""
        nobody = Owner(None, reason="no README or source of this project has the text")
        sides = [phrases for text in difference.texts if (phrases := phrases_in(*text))]
        if not sides:
            return nobody
        quoted = [self._quotes[at] for at in best_fits(sides, [text for _, _, text in self._quotes])]
        if len({package.path for package, _, _ in quoted}) == 1:
            return _owner(*quoted[0][:2])
        found = self._texts_near(difference)
        holders = [found[at][0] for at in best_fits(sides, [text for _, text in found])]
        return self._one_of(holders, _topic(difference)) if holders else nobody

    @cached_property
    def _packages(self) -> list[Package]:
        packages = list(self._analysis.project.packages())
        self._analysis.store.prepare_readmes(p.layout.readme for p in packages if p.layout.readme)
        self._analysis.prepare([package.layout for package in packages])
        return packages

    @cached_property
    def _tools(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for package in self._packages:
            for name in package.tool_names:
                holders.setdefault(name, []).append(package.path)
        return holders

    @cached_property
    def _placer(self) -> Placer:
        return Placer([(p.path, item.text) for p in self._packages for item in p.items if item.kind in TEXT_KINDS])

    @cached_property
    def _quotes(self) -> list[tuple[Package, Entry, str]]:
        return [(p, entry, spaced(block.text)) for p in self._packages for entry, block in p.readme.quotes()]

    def _texts_near(self, difference: Difference) -> list[tuple[str, str]]:
        """The source's texts that have words from around the change, each with its package."""
        analysis = self._analysis
        around = "\n".join("".join(text) for text in difference.texts)
        search = Search(Reading(analysis.program), analysis.project.results.vocabulary, around)
        found = search.texts_in([path for package in self._packages for path in package.layout.text_files()])
        owned = ((literals_of(parts)[0].path, unnamed(marked(parts))) for parts in found if literals_of(parts))
        return [(owner, spaced(text)) for path, text in owned if path and (owner := analysis.owner(path))]


def _topic(difference: Difference) -> Topic:
    return _SYSTEM if difference.cause == "system-changed" else _MESSAGES


def _entry_about(package: Package, topic: Topic) -> Entry | None:
    """The first entry that mentions the most telling word, or else the first of all."""
    entries = package.readme.entries
    for word in topic:
        for entry in entries:
            if word.lower() in " ".join([entry.title, *(field.text for field in entry.fields[:1])]).lower():
                return entry
    return next(iter(entries), None)


def _owner(package: Package, entry: Entry | None) -> Owner:
    field = entry.field(CACHE) if entry else None
    if field is None or not field.filled:
        return Owner(package.path)
    return Owner(package.path, " ".join(field.text.split()), package.at(field.claim_line))
