"""Reads one source file."""

import re
from functools import cache
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation
from msgspec import convert

from kvdoc.base.encoding import Unreadable
from kvdoc.base.ignores import ignores_in
from kvdoc.facts.source import Source, Strings
from kvdoc.read.source.flow import find_flows
from kvdoc.read.source.generated import is_generated
from kvdoc.read.source.signals import Signal, as_signal, find_hits
from kvdoc.read.source.strings import Folder
from kvdoc.read.source.syntax import File, Language, spot_of
from kvdoc.walker.files import family_of

MAX_LINE_LENGTH = 100 * 1024
_TEST_MODULE = re.compile(
    r'#\[cfg\((?:all\()?test\b[^\]]*\]\s*(?:#\[path\s*=\s*"([^"]+)"\]\s*|#\[[^\]]*\]\s*)*'
    r"(?:pub(?:\(\w+\))? )?mod (\w+);"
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
        if is_generated(text):
            return Source("says that it is generated")
        if grammar == "rust" and re.search(r"(?m)^#!\[cfg\(test\)\]", text):
            return Source("is compiled only for tests")
        family = family_of(grammar)
        source = Source()
        if _has_long_line(text):
            # The other lines are still read. A long line matters only if some search could match in it.
            lines = text.split("\n")
            for at, line in enumerate(lines):
                if len(line) > MAX_LINE_LENGTH:
                    lines[at] = ""
                    if self._words(family).find_matches_as_strings(line):
                        source.fault, source.fault_line = "has a line past the limit of 100 KB", at + 1
            text = "\n".join(lines)
        words = set(self._words(family).find_matches_as_strings(text, overlapping=True))
        file = File(text, grammar, self._language(family), words)
        ignores = [
            ignore
            for comment in (file.of_kinds(*file.nodes.comments) if "kvdoc" in text else [])
            if "kvdoc" in comment.text()
            for ignore in ignores_in(comment.text(), *spot_of(comment))
        ]
        source.hits, source.ignores = find_hits(file, self._signals(family)), ignores
        if grammar == "rust":
            source.test_modules = [path or name for path, name in _TEST_MODULE.findall(text)]
        try:
            source.flows = find_flows(file) if self._follows_flows else []
        except Unreadable as error:
            source.fault = str(error)
        return source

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
