"""Small pieces of the English in messages."""

from collections.abc import Iterable, Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed_count(number: int, noun: str) -> str:
    return ("+" if number >= 0 else "-") + count(abs(number), noun)


def at_most(limit: int, words: Sequence[str]) -> list[str]:
    """The first of them, and then how many are left out."""
    if len(words) <= limit:
        return list(words)
    return [*words[:limit], f"and {len(words) - limit} more"]


def shorten(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"


def closest_spelling(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:200], sorted(known), n=1, cutoff=cutoff)), None)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    match = closest_spelling(word, known)
    return f"; did you mean `{match}`?" if match else ""
