"""Recognises the names of the section and its fields, however they are spelt."""

import re
import unicodedata
from typing import Any

from kvdoc.base import patterns
from kvdoc.facts.readme import CACHE, FIELDS, SECTION, TOKENS, Spelling

Recognised = tuple[tuple[str, ...], Spelling]
UNKNOWN: Recognised = ((), "")
LONGEST_NAME = 200

_MARKUP = patterns.lazy(r"<[^<>]*>|\{:? ?#[^{}]*\}|\]\([^()]*\)|:[a-z_]+:|&#?\w+;")
_NUMBERING = patterns.lazy(r"^\W*(?:\d[\d.]*\ufe0f?\u20e3?|[ivx]+[.)]|[a-z][.)]|[一二三四五六七八九十]+[、.)])")
_OTHER_TAG = patterns.lazy(r"(?i)<(?!/?(?:a|b|i|em|strong|span|code|br)\b)")
_NOT_A_LETTER = patterns.lazy(r"[\W_]+")
_SEPARATOR = patterns.lazy(r"[/|()\[\]·:,&+、—–]| - | and ")


def normalise(text: str) -> str:
    """Letters and digits alone: no case, spacing, emoji, numbering, markup or anchors."""
    return _NOT_A_LETTER.sub("", _unadorned(text))


def _unadorned(text: str) -> str:
    return _NUMBERING.sub("", unicodedata.normalize("NFKC", _MARKUP.sub(" ", text)).casefold())


class Names:
    """The built-in alias table together with the config's aliases."""

    def __init__(self, table: dict[str, Any], aliases: dict[str, list[str]]) -> None:
        self._asides = {normalise(title) for title in table["asides"]}
        self._exact: dict[str, Recognised] = {name: ((name,), "canonical") for name in (SECTION, *FIELDS)}
        self._exact |= dict.fromkeys(table["merged"], ((TOKENS, CACHE), "extended"))
        groups: dict[Spelling, dict[str, list[str]]] = {
            "variant": table["variants"],
            "translation": table["translations"],
            "alias": aliases,
        }
        for spelling, group in groups.items():
            self._exact |= {text: ((name,), spelling) for name, texts in group.items() for text in texts}
        self._recognised: dict[str, Recognised] = {}
        self._loose = {normalise(text): known for text, known in self._exact.items() if normalise(text)}

    def is_aside(self, title: str) -> bool:
        return normalise(title) in self._asides

    def recognise(self, text: str) -> Recognised:
        if len(text) > LONGEST_NAME:
            return UNKNOWN
        if (known := self._recognised.get(text)) is None:
            known = self._recognised[text] = self._exact.get(" ".join(text.split())) or self._inexact(text)
        return known

    def _inexact(self, text: str) -> Recognised:
        names, spelling = self._loosely(text)
        # Angle brackets may hold an image, or words that only look like a tag.
        return (names, "extended") if names and _OTHER_TAG.search(text) else (names, spelling)

    def _loosely(self, text: str) -> Recognised:
        key = normalise(text)
        if loose := self._loose.get(key):
            names, spelling = loose
            if spelling in ("translation", "alias") and _NOT_A_LETTER.sub("", text.casefold()) == key:
                return loose
            return names, "variant" if spelling in ("canonical", "variant") else "extended"
        return self._compound(text, key) if any(map(key.__contains__, self._loose)) else UNKNOWN

    def _compound(self, text: str, key: str) -> Recognised:
        """Two names in one heading: two languages, two fields, or a name and a remark."""
        for first, (names, _) in self._loose.items():
            if key.startswith(first) and (second := self._loose.get(key[len(first) :])) and second[0] == names:
                return names, "variant"
        unadorned = _unadorned(text)
        parts = [part for part in map(normalise, _SEPARATOR.split(unadorned)) if part]
        known = {name for part in parts for name in self._loose.get(part, UNKNOWN)[0]}
        # Other English words change the meaning ("Token effect and billing"), unless they are in brackets.
        outside = map(normalise, _SEPARATOR.split(re.sub(r"\([^()]*\)", "", unadorned)))
        if any(part and part.isascii() and part not in self._loose for part in outside):
            return UNKNOWN
        if not known or (SECTION in known and len(known) > 1):
            return UNKNOWN
        return tuple(name for name in (SECTION, *FIELDS) if name in known), "extended"
