"""Finds the texts that have the words of a changed sentence."""

import re

from kvdoc.link.quotes.words import WORD

WORDS_AROUND = 6
MIN_SHARE = 0.4
_SENTENCE_END = r"[.!?]\s|[\n。]"


def _words(text: str) -> list[str]:
    """Without numbers and ids, which are what a placeholder is filled with."""
    return [word for word in WORD.findall(text) if word.isalpha()]


def spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "


def phrases_in(before: str, changed: str, after: str) -> dict[str, int]:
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
    phrases = {f" {' '.join(words[at : at + 3])} ": 2 if first <= at <= last - 3 else 1 for at in range(len(words) - 2)}
    return phrases or ({f" {' '.join(words)} ": 1} if len(words) == 2 and len("".join(words)) > 8 else {})


def best_fits(sides: list[dict[str, int]], texts: list[str]) -> list[int]:
    """The texts that hold most of either side's phrases."""
    shares = [
        max(sum(weight for phrase, weight in side.items() if phrase in text) / sum(side.values()) for side in sides)
        for text in texts
    ]
    top = max([MIN_SHARE, *shares])
    return [at for at, share in enumerate(shares) if share == top]
