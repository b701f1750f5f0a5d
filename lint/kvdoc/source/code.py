"""Reads one source file."""

import re
from functools import cache
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation
from msgspec import convert

from kvdoc.ignores import ignores_in
from kvdoc.source.facts import Source, Strings
from kvdoc.source.files import family_of
from kvdoc.source.flow import find_flows
from kvdoc.source.signals import Signal, as_signal, find_hits
from kvdoc.source.strings import Folder
from kvdoc.source.syntax import File, Language, spot_of

MAX_LINE_LENGTH = 100 * 1024
_GENERATED = re.compile(
    r"(?im)^\s*(?://|#|/?\*)(?:.*(?:@generated|code generated .*do not edit|generated.{0,80}do not (?:edit|modify))"
    r"|\W*(?:this (?:file|code) (?:is|was) |file )?(?:auto-?generated|automatically generated|generated (?:by|from)\b))"
)


class CodeReader:
    def __init__(self, builtin: dict[str, list[Any]], own_signals: list[dict[str, Any]], *, flows: bool) -> None:
        """`builtin` holds the parsed YAML of the built-in files, by the pattern that they match."""
        self._builtin = builtin
        self._own_signals = own_signals
        self._follows_flows = flows
        self._language = cache(self._read_language)
        self._signals = cache(self._read_signals)
        self._words = cache(self._index_words)

    def source(self, text: str, grammar: str) -> Source:
        if skipped := _why_generated(text):
            return Source(skipped)
        family = family_of(grammar)
        words = set(self._words(family).find_matches_as_strings(text, overlapping=True))
        file = File(text, grammar, self._language(family), words)
        ignores = [
            ignore
            for comment in (file.of_kinds(*file.nodes.comments) if "kvdoc" in text else [])
            if "kvdoc" in comment.text()
            for ignore in ignores_in(comment.text(), *spot_of(comment))
        ]
        return Source(
            "", find_hits(file, self._signals(family)), find_flows(file) if self._follows_flows else [], ignores
        )

    def strings(self, text: str, grammar: str) -> Strings:
        if _has_long_line(text):
            return Strings()
        return Folder(File(text, grammar, self._language(family_of(grammar)))).all_strings()

    def _index_words(self, family: str) -> AhoCorasick:
        """Finds every search's words in one pass over a file."""
        searches = [*self._signals(family), *self._language(family).searches]
        words = sorted({word for search in searches for word in search.words})
        return AhoCorasick(words, implementation=Implementation.DFA)

    def _read_language(self, family: str) -> Language:
        return convert(self._builtin[f"languages/{family}.yaml"][0], Language)

    def _read_signals(self, family: str) -> list[Signal]:
        definitions = [signal for file in self._builtin["signals/*.yaml"] for signal in file] + self._own_signals
        return [as_signal(signal) for signal in definitions if family_of(signal["language"]) == family]


def _has_long_line(text: str) -> bool:
    return len(text) > MAX_LINE_LENGTH and max(map(len, text.split("\n"))) > MAX_LINE_LENGTH


def _why_generated(text: str) -> str:
    if _has_long_line(text):
        return "has a line past the limit of 100 KB, so it is taken as generated"
    head = text[:1200]
    return "says that it is generated" if "generated" in head.lower() and _GENERATED.search(head) else ""
