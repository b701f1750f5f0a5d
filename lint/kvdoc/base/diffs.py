"""A difference between two texts, word by word."""

import re
from typing import Literal

from msgspec import Struct

CONTEXT_WORDS = 8
# Comparing more pairs than this takes too long, and the stretch is shown as replaced whole.
MAX_PAIRS = 4_000_000


class Piece(Struct, frozen=True):
    change: Literal["same", "removed", "added"]
    text: str


def word_diff(before: str, after: str) -> list[Piece]:
    """What is the same is cut down to the words around each change."""
    pieces: list[Piece] = []
    for is_same, old, new in _stretches(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        by_word = [(True, old, new)] if is_same else _stretches(_words(old), _words(new))
        for are_same, old_words, new_words in by_word:
            if are_same and pieces and pieces[-1].change == "same":
                pieces[-1] = Piece("same", pieces[-1].text + old_words)
            elif are_same:
                pieces.append(Piece("same", old_words))
            else:
                pieces += [piece for piece in (Piece("removed", old_words), Piece("added", new_words)) if piece.text]
    return [_cut(piece, first=at == 0, last=at == len(pieces) - 1) for at, piece in enumerate(pieces)]


def similarity(before: str, after: str) -> float:
    """The share of the words of both that they have in common."""
    old, new = set(before.split()), set(after.split())
    return len(old & new) / (len(old | new) or 1)


def _words(text: str) -> list[str]:
    return re.findall(r"<\w+>|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+ ?|\s+|\S ?", text)


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    from difflib import SequenceMatcher

    if len(old) * len(new) > MAX_PAIRS:
        return [(False, "".join(old), "".join(new))]
    before, after = ([word.removesuffix(" ") or word for word in words] for words in (old, new))
    opcodes = SequenceMatcher(None, before, after, autojunk=len(new) > 1000).get_opcodes()
    return [
        (tag == "equal", "".join(new[c:d] if tag == "equal" else old[a:b]), "".join(new[c:d]))
        for tag, a, b, c, d in opcodes
    ]


def _cut(piece: Piece, *, first: bool, last: bool) -> Piece:
    words = _words(piece.text)
    head, tail = ([] if first else words[:CONTEXT_WORDS]), ([] if last else words[-CONTEXT_WORDS:])
    if piece.change != "same" or len(words) <= len(head) + len(tail) + 1:
        return piece
    return Piece("same", "".join([*head, "… ", *tail]))
