"""Turns a string literal's backslash escapes into the characters that they stand for."""

import re
from collections.abc import Callable

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{2})|(\n|.))")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "0": " "}


def unescaped(text: str) -> str:
    """By the rules that the C family shares."""
    return without_escapes(text, _ESCAPE, _unescape)


def without_escapes(text: str, escape: re.Pattern[str], meaning: Callable[[re.Match[str]], str]) -> str:
    if "\\" not in text:
        return text
    # JavaScript spells some characters as two escapes, which only mean something together.
    return escape.sub(meaning, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(match: re.Match[str]) -> str:
    if match[5]:
        return _CONTROLS.get(match[5], match[5] if not match[5].isalnum() else match[0])
    return character(int(match[match.lastindex or 0], 16))


def character(code: int) -> str:
    return chr(code) if 0 < code < 0x110000 else " "
