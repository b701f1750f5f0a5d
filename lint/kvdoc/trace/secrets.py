"""Takes credentials out of whatever a trace shows."""

import re
from typing import Any

MASK = "…"
_SECRET_WORDS = (
    r"authori[sz]ation|(?:api|access|secret|private|auth|licen[cs]e)[-_ ]?key|token|secret|passw(?:or)?d|passphrase"
    r"|credentials?|cookie|signature|_pass"
)
_SECRET_KEY = re.compile(rf"(?i)(?:{_SECRET_WORDS}|^auth|^key|^pwd|headers|^env)$")
# A name, perhaps in quotes or with a type, and whatever gives it a value in code, a config, a header or XML.
_GIVEN = (
    rf"(?:{_SECRET_WORDS}|\bkey|_key|\bpwd)(?:[-_]\w{{1,30}})?[\\\"'`*\]]{{0,3}}(?:: ?\w{{1,20}}(?= ?=))?"
    r"[ \t]{0,40}(?::=|=>|[:=>])[*\s]{0,40}"
)
# Each pattern keeps its first group, and hides the rest.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]*",
        r"(://[^/\s:@]{0,200}:)(?!\d{1,5}/)\S{1,500}(?=@)",
        r"(://)[^/\s:@]{1,500}(?=@)",
        r"((?<=[\w/])[?#])[^\s\"'=]{1,200}=[^\s\"']*",
        r"(?i)(\b(?:authori[sz]ation|cookie)[ \t]{0,9}:[ \t]{0,9})[^\n]+",
        r"(?i)(\b(?:bearer|basic) +)(?=[\w.~+/=-]{0,200}[\d_=-]|[\w.]{16})[\w.~+/=-]+",
        rf"(?i)({_GIVEN}\\?[\"'`])[^\"'`\n]+",
        rf"(?i)({_GIVEN})(?!bearer |basic |\w+ ?= ?[\"'`])[^\s\"'`\\]+",
        rf"(?i)((?:{_SECRET_WORDS}|\bkey)(?: is| was)? [\"'`]?)(?=[^\s]{{0,60}}\d)[^\s\"'`]{{6,}}",
        r"(?i)(pass(?:word|phrase) is [\"'`]?)[^\s\"'`]+",
        r"(\b(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|gsk_|xai-|AKIA|ASIA|AIza|ya29\.|eyJ))[\w.-]{8,}",
    )
]
_LONG_WORD = re.compile(r"[A-Za-z0-9+_]{24,}")


def is_secret(key: str) -> bool:
    """Whether all that stands under a key of a body is a credential."""
    return _SECRET_KEY.search(key) is not None


def masked_text(text: str) -> str:
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\1{MASK}", text)
    return _LONG_WORD.sub(lambda word: MASK if _looks_random(word[0]) else word[0], text)


def masked(value: Any, *, secret: bool = False) -> Any:
    """A copy of JSON data. The keys stay, so that it still says where things are."""
    if isinstance(value, dict):
        return {key: masked(item, secret=secret or is_secret(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item, secret=secret) for item in value]
    if secret and value is not None:
        return MASK
    return masked_text(value) if isinstance(value, str) else value


def _looks_random(word: str) -> bool:
    return len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", word)) >= 3
