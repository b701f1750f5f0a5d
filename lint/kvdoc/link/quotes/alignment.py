"""Lines a quote up with one source text."""

from collections import Counter
from collections.abc import Callable
from difflib import Match as Run
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from kvdoc.facts.items import HOLE
from kvdoc.link.quotes.words import Word, pairs_of, squeeze, weight_of

# Beyond this, only the part of a source text around its best match is compared.
WINDOW = 2000
MIN_SHARED_WORDS = 4


class Gap(NamedTuple):
    """Where the quote and a source text part ways."""

    quote: slice
    source: slice


class _Matcher(SequenceMatcher[str]):
    def __init__(self, ours: list[str], theirs: list[str], spend: Callable[[int], None]) -> None:
        super().__init__(None, ours, theirs, autojunk=False)
        counts = Counter(theirs)
        self._costs = list(accumulate((counts[word] + 1 for word in ours), initial=0))
        self._spend = spend

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Run:
        self._spend(self._costs[-1 if ahi is None else ahi] - self._costs[alo])
        return super().find_longest_match(alo, ahi, blo, bhi)


def gaps_between(quote: list[Word], source: list[Word], spend: Callable[[int], None]) -> tuple[list[Gap], int]:
    """The stretches before, between and after the runs that both share, and how many words those hold."""
    # Placeholders match nothing here, not even each other, so that each lands in a gap with all that it stands for.
    ours, theirs = [word.text for word in quote], [word.text.replace(HOLE, " ") for word in source]
    start = _window_start(ours, theirs)
    matcher = _Matcher(ours, theirs[start : start + len(ours) + 2 * WINDOW], spend)
    runs = [(a, b + start, size) for a, b, size in matcher.get_matching_blocks() if size]
    solid = [at for at, (a, _, size) in enumerate(runs) if weight_of(quote[a : a + size]) >= 2]
    # A lone word or comma far from the rest is chance.
    runs = _without_strays(runs[solid[0] : solid[-1] + 1], quote) if solid else []
    gaps, a_at, b_at = [], 0, 0
    for a, b, size in [*runs, (len(ours), len(theirs), 0)]:
        gaps.append(Gap(slice(a_at, a), slice(b_at, b)))
        a_at, b_at = a + size, b + size
    return gaps, sum(weight_of(quote[a : a + size]) for a, _, size in runs)


def _without_strays(runs: list[tuple[int, int, int]], quote: list[Word]) -> list[tuple[int, int, int]]:
    kept = []
    for at, (a, b, size) in enumerate(runs):
        before = [a - x - n + b - y - n for x, y, n in runs[max(at - 1, 0) : at]]
        after = [x - a - size + y - b - size for x, y, _ in runs[at + 1 : at + 2]]
        weight = weight_of(quote[a : a + size])
        if weight >= MIN_SHARED_WORDS or min([*before, *after], default=0) <= 3 * weight + 1:
            kept.append((a, b, size))
    return kept


def _window_start(ours: list[str], theirs: list[str]) -> int:
    if len(theirs) <= len(ours) + 2 * WINDOW:
        return 0
    pairs = pairs_of(ours)
    hits = Counter(at // WINDOW for at, pair in enumerate(pairwise(theirs)) if pair in pairs)
    return max(0, (hits.most_common(1)[0][0] if hits else 0) * WINDOW - WINDOW // 2 - len(ours) // 2)


def placeholders_explain(ours: list[Word], theirs: list[Word], leading: bool, trailing: bool) -> bool:
    """Whether placeholders explain a gap. At either end of the quote, the source may go on."""
    quote, source = squeeze(ours), squeeze(theirs)
    if _globs(HOLE * leading + quote + HOLE * trailing, source) or _globs(source, quote):
        return True
    if HOLE not in source:
        return False
    if HOLE not in quote:
        # The quote may begin or end inside the value that fills the source's placeholder.
        begins_inside = leading and quote.endswith(source.rpartition(HOLE)[2])
        return begins_inside or (trailing and quote.startswith(source.partition(HOLE)[0]))
    head, longer_head = sorted((text.partition(HOLE)[0] for text in (quote, source)), key=len)
    tail, longer_tail = sorted((text.rpartition(HOLE)[2] for text in (quote, source)), key=len)
    heads_agree = longer_head.startswith(head) or (leading and longer_head.endswith(head))
    return heads_agree and (longer_tail.endswith(tail) or (trailing and longer_tail.startswith(tail)))


def _globs(pattern: str, text: str) -> bool:
    first, *parts = pattern.split(HOLE)
    if not parts:
        return pattern == text
    at = len(first) if text.startswith(first) else -1
    for part in parts[:-1]:
        at = found + len(part) if at >= 0 and (found := text.find(part, at)) >= 0 else -1
    return at >= 0 and text[at:].endswith(parts[-1])
