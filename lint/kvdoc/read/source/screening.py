"""Tells from a file's raw text which signals may match in it, and where. Most files are never parsed."""

import re
from collections import defaultdict

from ahocorasick_rs import AhoCorasick, Implementation

from kvdoc.base.spots import lines_at
from kvdoc.facts.signals import Signal

_COMMENT = re.compile(r"\s*(?://|/?\*[* ]|# )")
# A line test may look this far past its word, for what a formatter has put on the next line.
LOOK_AHEAD = 120
LOOK_BACK = 200


class Screen:
    def __init__(self, signals: dict[int, Signal]) -> None:
        self._signals = signals
        self._owners: defaultdict[str, list[int]] = defaultdict(list)
        for number, signal in signals.items():
            for word in signal.words:
                self._owners[word].append(number)
        self._words = list(self._owners)
        self._searcher = AhoCorasick(self._words, implementation=Implementation.DFA)
        self._wordless = {number: [0] for number, signal in signals.items() if not signal.words}

    def signals_for(self, text: str) -> tuple[dict[int, Signal], list[int]]:
        """Also gives the lines of their words, in order."""
        starts: defaultdict[int, list[int]] = defaultdict(list, self._wordless)
        for word, start, _ in self._searcher.find_matches_as_indexes(text, overlapping=True):
            for number in self._owners[self._words[word]]:
                starts[number].append(start)
        signals, places = {}, set()
        for number in sorted(starts):
            signal = self._signals[number]
            if signal.also and not any(word in text for word in signal.also):
                continue
            if any(word in text for word in signal.never):
                continue
            if signal.rule:
                kept = [0] if re.search(signal.hint, text) else []
            else:
                kept = [start for start in starts[number] if _is_on_fitting_line(text, start, signal.line)]
            if kept:
                signals[number] = signal
                places.update(kept)
        return signals, lines_at(text, places)


def _is_on_fitting_line(text: str, start: int, pattern: str) -> bool:
    first = max(text.rfind("\n", 0, start) + 1, start - LOOK_BACK)
    if _COMMENT.match(text, first, start):
        return False
    found = re.compile(pattern, re.MULTILINE).search(text, first, start + LOOK_AHEAD)
    return found is not None and "\n" not in text[start : found.start()]
