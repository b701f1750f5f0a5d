"""Says whether some texts hold a quote, and if not, where it has drifted."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from kvdoc.base.model import Span
from kvdoc.facts.items import HOLE, shown
from kvdoc.link.quotes.alignment import MIN_SHARED_WORDS, Gap, gaps_between, placeholders_explain
from kvdoc.link.quotes.passages import BRANCH, Passage
from kvdoc.link.quotes.words import Word, pairs_of, spell, squeeze, starts_line, weight_of, whole_lines, words_of
from kvdoc.link.values import Parts

CANDIDATES = 4
NEAR_SHARE = 0.6
SURE_SHARE = 0.75
NEAR_WORDS = 30
MAX_DEPTH = 30
MAX_WORK = 10_000_000
CONTEXT = 4


class Drift(NamedTuple):
    """One place where the quote and the source differ."""

    source: Span
    # Counted from the quote's first line, which is 0.
    quote_line: int
    # The words before it, the quote's, the source's, and those after it.
    spellings: tuple[str, str, str, str]
    # The characters of the quote to replace, and with what. None where the source leaves that open.
    start: int
    end: int
    mend: str | None

    def __str__(self) -> str:
        before, ours, theirs, after = self.spellings
        return " ".join(filter(None, [before, ours and f"[-{ours}-]", theirs and f"{{+{theirs}+}}"])) + after


class Comparison(NamedTuple):
    """The source holds the quote, or something near it, or neither."""

    held: bool = False
    drifts: tuple[Drift, ...] = ()
    too_repetitive: bool = False


class TooRepetitive(Exception):
    """Text that repeats a few words takes cubic time to align."""


def compare(quote: str, texts: list[Parts]) -> Comparison:
    try:
        return _Corpus([Passage(parts, quote) for parts in texts]).compare(words_of(quote), 0)
    except TooRepetitive:
        return Comparison(too_repetitive=True)


class _Corpus:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self._budget = MAX_WORK

    @cached_property
    def _squeezed(self) -> str:
        return "\n".join(passage.squeezed for passage in self._passages)

    def _spend(self, work: int) -> None:
        self._budget -= work
        if self._budget < 0:
            raise TooRepetitive

    def compare(self, quote: list[Word], depth: int) -> Comparison:
        literal = squeeze(quote).strip(HOLE)
        if not any(map(str.isalnum, literal)) or literal in self._squeezed:
            return Comparison(held=True)
        if depth >= MAX_DEPTH:
            return Comparison()
        nearest = Comparison()
        for passage in self._candidates(quote):
            match = self._align(quote, passage, depth)
            if match.held:
                return match
            nearest = nearest if nearest.drifts else match
            # The rest of a long quote gets one try, or the work would grow with each piece.
            if depth > 1:
                break
        return nearest

    def _candidates(self, quote: list[Word]) -> list[Passage]:
        pairs = pairs_of([word.text for word in quote])
        scores = Counter({at: len(pairs & passage.pairs) for at, passage in enumerate(self._passages)})
        ranked = scores.most_common(CANDIDATES)
        return [self._passages[at] for at, shared in ranked if shared >= max(2, ranked[0][1] // 2)]

    def _align(self, quote: list[Word], passage: Passage, depth: int) -> Comparison:
        source = passage.words
        gaps, shared = gaps_between(quote, source, self._spend)
        if not _is_near(shared, weight_of(quote), weight_of(source)):
            return Comparison()
        is_sure = shared >= SURE_SHARE * weight_of(quote)
        drifts: list[Drift] = []
        for gap in gaps:
            ours, theirs = quote[gap.quote], source[gap.source]
            leading, trailing = gap is gaps[0], gap is gaps[-1]
            at_edge = leading or trailing
            if at_edge and not ours:
                continue
            explained = placeholders_explain(ours, theirs, leading, trailing)
            if explained and not at_edge and _swallows_lines(quote, gap, source):
                drifts.append(_drift(quote, passage, gap, is_sure=False))
                continue
            # These words may be another string's: one that fills a placeholder, or is joined on at run time.
            is_long = weight_of(ours) > 2 * MIN_SHARED_WORDS
            elsewhere = is_long if explained else _may_be_apart(quote, gap, theirs, at_edge)
            inner = self.compare(ours, depth + 1) if ours and elsewhere else Comparison()
            if inner.drifts and (not explained or _has_sentence(quote, gap)):
                drifts += [drift._replace(mend=None) for drift in inner.drifts]
            elif explained:
                drifts += self._lost_lines(quote, passage, gap)
            elif not (inner.held or (at_edge and not weight_of(theirs) and _is_added_later(quote, gap))):
                drifts.append(_drift(quote, passage, gap, is_sure=is_sure))
        return Comparison(not drifts, tuple(drifts))

    def _lost_lines(self, quote: list[Word], passage: Passage, gap: Gap) -> list[Drift]:
        """A whole line with words and a placeholder is a template, so a hole cannot stand for it unless it exists."""
        if not any(word.text == HOLE for word in passage.words[gap.source]):
            return []
        for line in whole_lines(quote, gap.quote):
            is_template = weight_of(line) >= MIN_SHARED_WORDS - 1 and HOLE in squeeze(line)
            if is_template and not self.compare(line, MAX_DEPTH - 1).held:
                return [_drift(quote, passage, gap, is_sure=False)]
        return []


def _is_near(shared: int, quote_words: int, source_words: int) -> bool:
    """They share a few words at least, and most of the shorter text or a long stretch of it."""
    enough = shared >= min(MIN_SHARED_WORDS, quote_words - 1)
    return enough and (shared >= NEAR_SHARE * min(quote_words, source_words) or shared >= NEAR_WORDS)


def _swallows_lines(quote: list[Word], gap: Gap, source: list[Word]) -> bool:
    """A placeholder on a line of its own may stand for many lines, and so may dots. Any other stands for a value."""
    holes = [at for at in range(gap.quote.start, gap.quote.stop) if quote[at].text == HOLE]
    if not holes or any(_is_wide(quote, at) for at in holes):
        return False
    ours = {squeeze(line) for line in whole_lines(quote, gap.quote)}
    lines = whole_lines(source, gap.source)
    return any(weight_of(line) >= MIN_SHARED_WORDS and squeeze(line) not in ours for line in lines)


def _is_wide(quote: list[Word], at: int) -> bool:
    return quote[at].is_dots or (starts_line(quote, at) and starts_line(quote, at + 1))


def _has_sentence(quote: list[Word], gap: Gap) -> bool:
    return any(word.text in ".!?。" for word in quote[gap.quote]) or bool(whole_lines(quote, gap.quote))


def _may_be_apart(quote: list[Word], gap: Gap, theirs: list[Word], at_edge: bool) -> bool:
    """Whether the quote's words in a gap can come from another string. One changed word cannot."""
    is_lines = starts_line(quote, gap.quote.start) and starts_line(quote, gap.quote.stop)
    least = 2 if is_lines else 2 * MIN_SHARED_WORDS
    return (at_edge and not weight_of(theirs)) or weight_of(quote[gap.quote]) >= least


def _is_added_later(quote: list[Word], gap: Gap) -> bool:
    """Whether a gap is a label such as "Error:", or lines that look filled in at run time, and no lost sentence."""
    words = quote[gap.quote]
    if gap.quote.start == 0 and weight_of(words) <= 2 and any(word.text in ":]" for word in words):
        return True
    is_sentence = weight_of(words) >= MIN_SHARED_WORDS and words[-1].text in ".!?。" and HOLE not in squeeze(words)
    return starts_line(quote, gap.quote.start) and starts_line(quote, gap.quote.stop) and not is_sentence


def _drift(quote: list[Word], passage: Passage, gap: Gap, *, is_sure: bool) -> Drift:
    source = passage.words
    (a, a_stop), (b, b_stop) = ((part.start, part.stop) for part in gap)
    leading, trailing = a == 0, a_stop == len(quote)
    while a < a_stop and b < b_stop and quote[a].text == source[b].text:
        a, b = a + 1, b + 1
    while a < a_stop and b < b_stop and quote[a_stop - 1].text == source[b_stop - 1].text:
        a_stop, b_stop = a_stop - 1, b_stop - 1
    # At either end the source may go on, so it is not known how much of it the quote should have.
    if (leading or trailing) and b_stop - b > a_stop - a + 1:
        is_sure = False
        b, b_stop = (b_stop - (a_stop - a) - 1, b_stop) if leading else (b, b + a_stop - a + 1)
    following = quote[a_stop : a_stop + CONTEXT]
    space = " " if following and (not a_stop or following[0].start > quote[a_stop - 1].end) else ""
    spellings = (
        spell(quote[max(a - CONTEXT, 0) : a]),
        spell(quote[a:a_stop]),
        spell(source[b:b_stop]),
        space + spell(following),
    )
    start, end = _between(quote, a, a_stop)
    mend = passage.text[slice(*_between(source, b, b_stop, like=(a == 0, a_stop == len(quote))))]
    keeps_placeholders = HOLE not in squeeze(quote[a:a_stop]) and BRANCH not in mend and not re.search("```|~~~", mend)
    return Drift(
        passage.span_at(source[min(b, len(source) - 1)].start),
        quote[min(a, len(quote) - 1)].line,
        spellings,
        start,
        end,
        shown(mend) if is_sure and keeps_placeholders else None,
    )


def _between(words: list[Word], start: int, stop: int, like: tuple[bool, bool] = (False, False)) -> tuple[int, int]:
    """The characters of some words, with the space around them. `like` leaves out the space on either side."""
    first = words[start - 1].end if start and not like[0] else words[min(start, len(words) - 1)].start
    last = words[stop].start if stop < len(words) and not like[1] else words[max(stop - 1, 0)].end
    return first, max(first, last)
