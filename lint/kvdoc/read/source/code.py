"""Reads one source file."""

import re
import sys
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from kvdoc.base.ignores import ignores_in, may_have_comment
from kvdoc.base.model import Ignore
from kvdoc.facts.code import Body, Module, Node
from kvdoc.facts.languages import BY_SUFFIX, Language
from kvdoc.facts.signals import Signal
from kvdoc.facts.source import Source
from kvdoc.read.source.generated import is_generated
from kvdoc.read.source.matching import find_matches
from kvdoc.read.source.screening import Screen

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from kvdoc.read.source.lowering import Lowering

MAX_LINE_LENGTH = 100 * 1024
TREES_KEPT = 96
TOO_DEEP = "nests its code past the limit on depth"
# Code that records or displays requests builds the same objects as code that sends them.
_TELEMETRY = re.compile(r"opentelemetry|gen_ai\.|GenAI[A-Z]\w*Part|openinference|langfuse|[sS]emConv")
_USER_INTERFACE = re.compile(r"""from ["'](?:react|vue|svelte|solid-js)["']|\buseState[(<]""")


class CodeReader:
    def __init__(self, signals: list[Signal]) -> None:
        self._signals = signals
        self._screen = cache(self._screen_for)
        self._parse = lru_cache(TREES_KEPT)(_parse)
        self._shipped = lru_cache(TREES_KEPT)(_shipped)

    def source(self, text: str, suffix: str) -> tuple[Source, Module | None]:
        """The file is parsed only if a signal may match in it."""
        if is_generated(text):
            return Source("says that it is generated"), None
        language, source = BY_SUFFIX[suffix], Source()
        screen = self._screen(language.name)
        text, long_lines = _without_long_lines(_without_tests(text, language))
        for number, line in long_lines.items():
            if screen.signals_for(line)[0]:
                source.fault, source.fault_line = "has a line past the limit of 100 KB", number
        signals, lines = screen.signals_for(text)
        if may_have_comment(text):
            source.ignores = _ignores(self._parse(text, suffix))
        if not signals and not (language.declares_tests and re.search(language.declares_tests, text)):
            return source, None
        try:
            module, source.test_modules = self._lower(text, suffix, signals, lines)
        except RecursionError:
            source.fault = TOO_DEEP
            return source, None
        source.has_matches = bool(module.matches)
        if any(signals[match.signal].observable for match in module.matches):
            source.displays, source.records = bool(_USER_INTERFACE.search(text)), bool(_TELEMETRY.search(text))
        return source, module

    def outline(self, text: str, suffix: str) -> Module:
        """For a file that no signal matches in, but that another leads to."""
        try:
            return _lowering(BY_SUFFIX[suffix])().lower_file(self._parse(self._shipped(text, suffix), suffix))
        except RecursionError:
            if not _is_files_fault():
                raise
            return Module(Body([Node("unknown")]))

    def body(self, text: str, suffix: str, place: int) -> Body:
        try:
            return _lowering(BY_SUFFIX[suffix])().lower_deferred(
                self._parse(self._shipped(text, suffix), suffix), place
            )
        except RecursionError:
            if not _is_files_fault():
                raise
            return Body([Node("unknown")])

    def _lower(self, text: str, suffix: str, signals: dict[int, Signal], lines: list[int]) -> tuple[Module, list[str]]:
        from kvdoc.read.source.patterns import PatternMatches

        root = self._parse(text, suffix)
        patterns = PatternMatches(root, signals)
        lowering = _lowering(BY_SUFFIX[suffix])(sorted([*lines, *patterns.lines()]), patterns.watched)
        module = lowering.lower_file(root)
        module.matches = find_matches(module, signals, text.split("\n"))
        module.matches += patterns.matches(module, lowering.graph, lowering.left_out)
        return module, lowering.test_modules

    def _screen_for(self, language: str) -> Screen:
        numbered = enumerate(self._signals)
        return Screen({number: signal for number, signal in numbered if language in (signal.languages or [language])})


def _is_files_fault() -> bool:
    """A value that leads through thousands of files may have used up the stack, and this file's facts are kept."""
    from traceback import walk_stack

    return len(list(walk_stack(None))) < sys.getrecursionlimit() // 2


def _parse(text: str, suffix: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, BY_SUFFIX[suffix].grammars[suffix]).root()


def _lowering(language: Language) -> "type[Lowering]":
    lowering: type[Lowering] = import_module(f"kvdoc.read.source.languages.{language.name}").Lowerer
    return lowering


def _ignores(root: "SgNode") -> list[Ignore]:
    found = []
    for node in root.find_all(regex="(?i)kvdoc"):
        if node.kind().endswith("comment") and node.kind() != "doc_comment":
            start = node.range().start
            found += ignores_in(node.text(), start.line + 1, start.column + 1)
    return found


def _shipped(text: str, suffix: str) -> str:
    return _without_long_lines(_without_tests(text, BY_SUFFIX[suffix]))[0]


def _without_tests(text: str, language: Language) -> str:
    """Tests at the end of a file are often most of it, and need not be parsed to be left out."""
    if language.closing_tests and (tests := re.search(language.closing_tests, text)):
        return text[: tests.start()]
    return text


def _without_long_lines(text: str) -> tuple[str, dict[int, str]]:
    """Finding a column in such a line takes quadratic time. Also gives the lines that it blanks, by number."""
    lines = text.split("\n") if len(text) > MAX_LINE_LENGTH else []
    long_lines = {number: line for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH}
    if not long_lines:
        return text, {}
    return "\n".join("" if number in long_lines else line for number, line in enumerate(lines, 1)), long_lines
