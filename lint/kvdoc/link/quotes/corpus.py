"""Says whether a package's strings hold a quote, and if not, where it has drifted."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from kvdoc.facts.source import HOLE, Strings, Text
from kvdoc.link.quotes.alignment import MIN_SHARED_WORDS, Gap, gaps_between, placeholders_explain
from kvdoc.link.quotes.words import SAME_MARKS, WORD, Word, pairs_of, spell, squeeze, starts_line, weight_of, words_of

CANDIDATES = 4
NEAR_SHARE = 0.6
NEAR_WORDS = 30
MAX_DEPTH = 30
MAX_WORK = 10_000_000
CONTEXT = 4


class Drift(NamedTuple):
    path: str
    line: int
    # Counted from the quote's first line, which is 0.
    quote_line: int
    diff: str


class Match(NamedTuple):
    """The source holds the quote, or something near it, or neither."""

    held: bool = False
    drift: Drift | None = None
    too_repetitive: bool = False


class TooRepetitive(Exception):
    """Text that repeats a few words takes cubic time to align, and is not judged."""


class Corpus:
    def __init__(self, strings: dict[str, Strings]) -> None:
        self._texts = [(path, text) for path, found in strings.items() for text in found.texts]
        self._budget = MAX_WORK

    @cached_property
    def _squeezed(self) -> str:
        return "\n".join("".join(text.value.translate(SAME_MARKS).split()) for _, text in self._texts)

    @cached_property
    def _vocabularies(self) -> list[set[tuple[str, str]]]:
        return [pairs_of(WORD.findall(text.value)) if len(text.value) > 12 else set() for _, text in self._texts]

    def compare(self, quote: str) -> Match:
        if "".join(quote.translate(SAME_MARKS).split()) in self._squeezed:
            return Match(held=True)
        self._budget = MAX_WORK
        try:
            return self._compare(words_of(quote), 0)
        except TooRepetitive:
            return Match(too_repetitive=True)

    def _spend(self, work: int) -> None:
        self._budget -= work
        if self._budget < 0:
            raise TooRepetitive

    def _compare(self, quote: list[Word], depth: int) -> Match:
        if self._holds_verbatim(quote):
            return Match(held=True)
        nearest = Match()
        for path, text in self._candidates(quote) if depth < MAX_DEPTH else ():
            match = self._align(quote, path, text, depth)
            if match.held:
                return match
            nearest = nearest if nearest.drift else match
            # The rest of a long quote gets one try, or the work would grow with each piece.
            if depth > 1:
                break
        return nearest

    def _holds_verbatim(self, quote: list[Word]) -> bool:
        literal = squeeze(quote).strip(HOLE)
        return not any(map(str.isalnum, literal)) or literal in self._squeezed

    def _candidates(self, quote: list[Word]) -> list[tuple[str, Text]]:
        pairs = pairs_of([word.text for word in quote])
        scores = Counter({at: len(pairs & known) for at, known in enumerate(self._vocabularies)})
        ranked = scores.most_common(CANDIDATES)
        return [self._texts[at] for at, shared in ranked if shared >= max(2, ranked[0][1] // 2)]

    def _align(self, quote: list[Word], path: str, text: Text, depth: int) -> Match:
        source = words_of(text.value)
        gaps, shared = gaps_between(quote, source, self._spend)
        if not _is_near(shared, weight_of(quote), weight_of(source)):
            return Match()
        for gap in gaps:
            ours, theirs = quote[gap.quote], source[gap.source]
            leading, trailing = gap is gaps[0], gap is gaps[-1]
            at_edge = leading or trailing
            if at_edge and not ours:
                continue
            explained = placeholders_explain(ours, theirs, leading, trailing)
            # These words may be another string's: one that fills a placeholder, or is joined on at run time.
            elsewhere = (
                weight_of(ours) > 2 * MIN_SHARED_WORDS if explained else _may_be_apart(quote, gap, theirs, at_edge)
            )
            inner = self._compare(ours, depth + 1) if ours and elsewhere else Match()
            if inner.drift:
                return inner
            if not (explained or inner.held or (at_edge and not weight_of(theirs) and _is_sample_data(quote, gap))):
                return Match(drift=_drift(quote, source, gap, path, text))
        return Match(held=True)


def _is_near(shared: int, quote_words: int, source_words: int) -> bool:
    """They share a few words at least, and most of the shorter text or a long stretch of it."""
    enough = shared >= min(MIN_SHARED_WORDS, quote_words - 1)
    return enough and (shared >= NEAR_SHARE * min(quote_words, source_words) or shared >= NEAR_WORDS)


def _may_be_apart(quote: list[Word], gap: Gap, theirs: list[Word], at_edge: bool) -> bool:
    """Whether the quote's words in a gap can come from another string. One changed word cannot."""
    whole_lines = starts_line(quote, gap.quote.start) and starts_line(quote, gap.quote.stop)
    return (at_edge and not weight_of(theirs)) or weight_of(quote[gap.quote]) >= (
        2 if whole_lines else 2 * MIN_SHARED_WORDS
    )


def _is_sample_data(quote: list[Word], gap: Gap) -> bool:
    """Whether a gap is whole lines that look filled in at run time, not a sentence that the source once had."""
    words = quote[gap.quote]
    is_sentence = weight_of(words) >= MIN_SHARED_WORDS and words[-1].text in ".!?。" and HOLE not in squeeze(words)
    return starts_line(quote, gap.quote.start) and starts_line(quote, gap.quote.stop) and not is_sentence


def _drift(quote: list[Word], source: list[Word], gap: Gap, path: str, text: Text) -> Drift:
    (a, a_stop), (b, b_stop) = ((part.start, part.stop) for part in gap)
    while a < a_stop and b < b_stop and quote[a].text == source[b].text:
        a, b = a + 1, b + 1
    while a < a_stop and b < b_stop and quote[a_stop - 1].text == source[b_stop - 1].text:
        a_stop, b_stop = a_stop - 1, b_stop - 1
    gap = Gap(slice(a, a_stop), slice(b, b_stop))
    ours, theirs = quote[gap.quote], source[gap.source]
    # At either end, the source's further words are no part of the difference.
    if gap.quote.start == 0:
        theirs = theirs[-len(ours) - 1 :]
    elif gap.quote.stop == len(quote):
        theirs = theirs[: len(ours) + 1]
    following = quote[gap.quote.stop : gap.quote.stop + CONTEXT]
    parts = [
        spell(quote[max(gap.quote.start - CONTEXT, 0) : gap.quote.start]),
        f"[-{spell(ours)}-]" if ours else "",
        f"{{+{spell(theirs)}+}}" if theirs else "",
    ]
    diff = " ".join(filter(None, parts)) + " " * bool(following and following[0].spaced) + spell(following)
    place = (theirs or source[max(gap.source.start - 1, 0) :])[0]
    quote_line = quote[min(gap.quote.start, len(quote) - 1)].line
    return Drift(path, text.line + min(place.line, text.extra_lines), quote_line, diff)
