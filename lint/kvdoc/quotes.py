"""Compares quoted text with the strings of a package, word by word."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import Match as Run
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from kvdoc.source.facts import HOLE, Strings, Text

# A placeholder, as READMEs and template languages write them.
_PLACEHOLDER = re.compile(
    r"<[^<>\n]{1,80}>|\{\{[^{}\n]{1,80}\}\}|\{%[^\n]{0,200}?%\}|\$?\{[\w.\[\]():!?'\- ]{0,60}\}|%(?:\(\w+\))?[sdvqf]\b"
    r"|\$[A-Za-z_]\w*|\[?(?:\.\.\.|…)\]?"
)
# Chinese and Japanese have no spaces, so each character is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")
_SAME_MARKS = str.maketrans("‘’“”", "''\"\"")
CANDIDATES = 4
MAX_DEPTH = 30
MAX_WORK = 10_000_000
# Beyond this, only the part of a source text around its best match is compared.
WINDOW = 2000
MIN_SHARED_WORDS = 4
CONTEXT = 4


class Word(NamedTuple):
    text: str
    line: int
    spaced: bool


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


class _Gap(NamedTuple):
    """Where the quote and a source text part ways."""

    quote: slice
    source: slice


class _TooRepetitive(Exception):
    """Text that repeats a few words takes cubic time to align, and is not judged."""


class _Matcher(SequenceMatcher[str]):
    def __init__(self, ours: list[str], theirs: list[str], spend: Callable[[int], None]) -> None:
        super().__init__(None, ours, theirs, autojunk=False)
        counts = Counter(theirs)
        self._costs = list(accumulate((counts[word] + 1 for word in ours), initial=0))
        self._spend = spend

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Run:
        self._spend(self._costs[-1 if ahi is None else ahi] - self._costs[alo])
        return super().find_longest_match(alo, ahi, blo, bhi)


def words_of(text: str) -> list[Word]:
    # A tag that is closed is the prompt's own markup, not a placeholder.
    closed = set(re.findall(r"</([\w-]+)>", text))
    text = (
        re.sub(r"</?([\w-]+)(?=[ >])", lambda tag: "‹" + tag[0][1:] if tag[1] in closed else tag[0], text)
        if closed
        else text
    )
    text = _PLACEHOLDER.sub(HOLE, text.translate(_SAME_MARKS)).replace("‹", "<")
    return [
        Word(match[0], number, not match.start() or line[match.start() - 1].isspace())
        for number, line in enumerate(text.split("\n"))
        for match in _WORD.finditer(line)
    ]


class Corpus:
    def __init__(self, strings: dict[str, Strings]) -> None:
        self._texts = [(path, text) for path, found in strings.items() for text in found.texts]
        self._budget = MAX_WORK

    @cached_property
    def _squeezed(self) -> str:
        return "\n".join("".join(text.value.translate(_SAME_MARKS).split()) for _, text in self._texts)

    @cached_property
    def _vocabularies(self) -> list[set[tuple[str, str]]]:
        return [_pairs(_WORD.findall(text.value)) if len(text.value) > 12 else set() for _, text in self._texts]

    def compare(self, quote: str) -> Match:
        if "".join(quote.translate(_SAME_MARKS).split()) in self._squeezed:
            return Match(held=True)
        self._budget = MAX_WORK
        try:
            return self._compare(words_of(quote), 0)
        except _TooRepetitive:
            return Match(held=True)

    def _spend(self, work: int) -> None:
        self._budget -= work
        if self._budget < 0:
            raise _TooRepetitive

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
        literal = _squeeze(quote).strip(HOLE)
        return not any(map(str.isalnum, literal)) or literal in self._squeezed

    def _candidates(self, quote: list[Word]) -> list[tuple[str, Text]]:
        pairs = _pairs([word.text for word in quote])
        scores = Counter({at: len(pairs & known) for at, known in enumerate(self._vocabularies)})
        ranked = scores.most_common(CANDIDATES)
        return [self._texts[at] for at, shared in ranked if shared >= max(2, ranked[0][1] // 2)]

    def _align(self, quote: list[Word], path: str, text: Text, depth: int) -> Match:
        source = words_of(text.value)
        gaps, shared = _gaps(quote, source, self._spend)
        if shared < MIN_SHARED_WORDS and shared < _weight(quote) - 1:
            return Match()
        span = source[gaps[0].source.stop : gaps[-1].source.start]
        extent = min(_weight(quote), max(_weight(source), _weight(span)))
        if shared * 5 < extent * 3 and shared < 30:
            return Match()
        for gap in gaps:
            ours, theirs = quote[gap.quote], source[gap.source]
            leading, trailing = gap is gaps[0], gap is gaps[-1]
            if (leading or trailing) and not ours:
                continue
            if _fits(ours, theirs, leading, trailing):
                # What a placeholder in the source stands for may be another of its strings.
                inner = self._compare(ours, depth + 1) if _weight(ours) > 2 * MIN_SHARED_WORDS else Match()
            else:
                inner = (
                    self._compare(ours, depth + 1)
                    if ours and _may_be_apart(quote, gap, theirs, leading or trailing)
                    else Match()
                )
                on_own_lines = _starts_line(quote, gap.quote.start) and _starts_line(quote, gap.quote.stop)
                ends_source = not _weight(theirs) and (leading or trailing)
                # Lines that no string is near may be filled in at run time; they prove nothing.
                if not inner.held and not inner.drift and not (ends_source and on_own_lines and _has_example(ours)):
                    return Match(drift=_drift(quote, source, gap, path, text))
            if inner.drift:
                return inner
        return Match(held=True)


def _gaps(quote: list[Word], source: list[Word], spend: Callable[[int], None]) -> tuple[list[_Gap], int]:
    """The stretches before, between and after the runs that both share, and how many words those hold."""
    # Placeholders match nothing here, not even each other, so that each lands in a gap with all that it stands for.
    ours, theirs = [word.text for word in quote], [word.text.replace(HOLE, " ") for word in source]
    start = _window_start(ours, theirs)
    matcher = _Matcher(ours, theirs[start : start + len(ours) + 2 * WINDOW], spend)
    runs = [(a, b + start, size) for a, b, size in matcher.get_matching_blocks() if size]
    solid = [at for at, (a, _, size) in enumerate(runs) if _weight(quote[a : a + size]) >= 2]
    # A lone word or comma far from the rest is chance.
    runs = _without_strays(runs[solid[0] : solid[-1] + 1], quote) if solid else []
    gaps, a_at, b_at = [], 0, 0
    for a, b, size in [*runs, (len(ours), len(theirs), 0)]:
        gaps.append(_Gap(slice(a_at, a), slice(b_at, b)))
        a_at, b_at = a + size, b + size
    return gaps, sum(_weight(quote[a : a + size]) for a, _, size in runs)


def _without_strays(runs: list[tuple[int, int, int]], quote: list[Word]) -> list[tuple[int, int, int]]:
    kept = []
    for at, (a, b, size) in enumerate(runs):
        before = [a - x - n + b - y - n for x, y, n in runs[max(at - 1, 0) : at]]
        after = [x - a - size + y - b - size for x, y, _ in runs[at + 1 : at + 2]]
        weight = _weight(quote[a : a + size])
        if weight >= MIN_SHARED_WORDS or min([*before, *after], default=0) <= 3 * weight + 1:
            kept.append((a, b, size))
    return kept


def _window_start(ours: list[str], theirs: list[str]) -> int:
    if len(theirs) <= len(ours) + 2 * WINDOW:
        return 0
    pairs = _pairs(ours)
    hits = Counter(at // WINDOW for at, pair in enumerate(pairwise(theirs)) if pair in pairs)
    return max(0, (hits.most_common(1)[0][0] if hits else 0) * WINDOW - WINDOW // 2 - len(ours) // 2)


def _fits(ours: list[Word], theirs: list[Word], leading: bool, trailing: bool) -> bool:
    """Whether placeholders explain a gap. At either end of the quote, the source may go on."""
    quote, source = _squeeze(ours), _squeeze(theirs)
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


def _may_be_apart(quote: list[Word], gap: _Gap, theirs: list[Word], at_edge: bool) -> bool:
    """Whether the quote's words in a gap can come from another string. One changed word cannot."""
    whole_lines = _starts_line(quote, gap.quote.start) and _starts_line(quote, gap.quote.stop)
    return (at_edge and not _weight(theirs)) or _weight(quote[gap.quote]) >= (
        2 if whole_lines else 2 * MIN_SHARED_WORDS
    )


def _has_example(words: list[Word]) -> bool:
    """Whether lines look like filled-in data rather than a sentence that the source once had."""
    return _weight(words) < MIN_SHARED_WORDS or words[-1].text not in ".!?。" or any(w.text == HOLE for w in words)


def _starts_line(words: list[Word], at: int) -> bool:
    return at in (0, len(words)) or words[at].line > words[at - 1].line


def _drift(quote: list[Word], source: list[Word], gap: _Gap, path: str, text: Text) -> Drift:
    (a, a_stop), (b, b_stop) = ((part.start, part.stop) for part in gap)
    while a < a_stop and b < b_stop and quote[a].text == source[b].text:
        a, b = a + 1, b + 1
    while a < a_stop and b < b_stop and quote[a_stop - 1].text == source[b_stop - 1].text:
        a_stop, b_stop = a_stop - 1, b_stop - 1
    gap = _Gap(slice(a, a_stop), slice(b, b_stop))
    ours, theirs = quote[gap.quote], source[gap.source]
    # At either end, the source's further words are no part of the difference.
    if gap.quote.start == 0:
        theirs = theirs[-len(ours) - 1 :]
    elif gap.quote.stop == len(quote):
        theirs = theirs[: len(ours) + 1]
    following = quote[gap.quote.stop : gap.quote.stop + CONTEXT]
    parts = [
        _spell(quote[max(gap.quote.start - CONTEXT, 0) : gap.quote.start]),
        f"[-{_spell(ours)}-]" if ours else "",
        f"{{+{_spell(theirs)}+}}" if theirs else "",
    ]
    diff = " ".join(filter(None, parts)) + " " * bool(following and following[0].spaced) + _spell(following)
    place = (theirs or source[max(gap.source.start - 1, 0) :])[0]
    quote_line = quote[min(gap.quote.start, len(quote) - 1)].line
    return Drift(path, text.line + min(place.line, text.extra_lines), quote_line, diff)


def _spell(words: list[Word]) -> str:
    text = "".join(" " * word.spaced + word.text for word in words).replace(HOLE, "…").strip()
    return text if len(text) <= 100 else f"{text[:48]} … {text[-48:]}"


def _squeeze(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def _weight(words: list[Word]) -> int:
    return sum(word.text[0].isalnum() for word in words)


def _pairs(words: list[str]) -> set[tuple[str, str]]:
    words = [word for word in words if word[0].isalnum()]
    return set(pairwise(words))
