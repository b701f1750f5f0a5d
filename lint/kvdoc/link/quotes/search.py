"""Finds the texts of a package that a quote may be of. Only functions that have some of its words are read."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ahocorasick_rs import AhoCorasick

from kvdoc.base.spots import lines_at
from kvdoc.facts.code import Node
from kvdoc.facts.languages import language_of
from kvdoc.link import documents, texts
from kvdoc.link.quotes.words import PLACEHOLDER
from kvdoc.link.reading import Reading
from kvdoc.link.values import Items, Parts, Text
from kvdoc.link.vocabulary import Vocabulary
from kvdoc.walker import files

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

# In a package with more files, the search starts from their stored words.
MANY_FILES = 200
TELLING_WORDS = 12
MAX_FILES = 12
MAX_PHRASES = 5000
_TEXT_OPERATIONS = ("join", "format", "printf", "dedent", "strip", "keep", "replace", "filter")
_COMMENT = re.compile(r"\s*(?://|/?\*|#)")


class Search:
    def __init__(self, reading: Reading, vocabulary: Vocabulary, quote: str) -> None:
        self._reading = reading
        self._vocabulary = vocabulary
        self._fragments = [piece.strip() for piece in re.split(PLACEHOLDER, quote) if piece.strip()]
        # Quotation marks and backticks may be escaped in source, and a line may break anywhere.
        runs = [run.split() for piece in self._fragments for run in re.split(r"[\n\"'`\\]", piece)]
        phrases = {" ".join(run[at : at + 3]) for run in runs for at in range(max(len(run) - 2, 1)) if len(run) > 1}
        self._phrases = sorted(phrases or {word for run in runs for word in run})[:MAX_PHRASES]

    def is_spelled_in(self, paths: list[str]) -> bool:
        """Whether one line of code has all its words as they stand. That settles a short quote without a parse."""
        for path, lines in self._hits(paths).items():
            rows = self._reading.text(path).split("\n")
            for row in (rows[line - 1] for line in lines):
                if not _COMMENT.match(row) and all(fragment in row for fragment in self._fragments):
                    return True
        return False

    def texts_in(self, paths: list[str]) -> list[Parts]:
        from kvdoc.link.evaluate import Evaluator, OutOfSteps

        found: list[Parts] = []
        for path, lines in self._hits(paths).items():
            evaluator = Evaluator(self._reading, self._vocabulary)
            try:
                found += self._in_code(evaluator, path, lines) if language_of(path) else _in_document(evaluator, path)
            except (OutOfSteps, RecursionError):
                found.append(documents.file_text(evaluator, path).parts)
        return found

    def _hits(self, paths: list[str]) -> dict[str, list[int]]:
        """The lines with a phrase of the quote, in the files that have most of its phrases."""
        if not self._phrases:
            return {}
        searcher, scored = AhoCorasick(self._phrases), []
        for path in self._likely(paths):
            text = self._reading.text(path)
            if found := searcher.find_matches_as_indexes(text, overlapping=True):
                scored.append(
                    (-len({phrase for phrase, _, _ in found}), path, lines_at(text, [at for _, at, _ in found]))
                )
        return {path: lines for _, path, lines in sorted(scored)[:MAX_FILES]}

    def _likely(self, paths: list[str]) -> list[str]:
        if len(paths) <= MANY_FILES:
            return paths
        words = {word for fragment in self._fragments for word in re.findall(r"\w+", fragment, re.ASCII)}
        telling = sorted(words, key=lambda word: (-len(word), word))[:TELLING_WORDS]
        counts = self._reading.count_words(paths, telling)
        return [path for path, count in counts.most_common(MANY_FILES) if count >= min(2, len(telling))]

    def _in_code(self, evaluator: "Evaluator", path: str, lines: list[int]) -> Iterator[Parts]:
        if not self._reading.is_shipped(path):
            return
        wanted = set(lines)
        for route, body in self._reading.routes_through(path, lines):
            frame = evaluator.frame_at(path, route)
            users = evaluator.index(frame).users
            pieces = [
                at
                for at, node in enumerate(body.nodes)
                if node.op == "text" and not wanted.isdisjoint(range(node.line, node.end_line + 1))
            ]
            for whole in dict.fromkeys(self._outermost(body.nodes, users, at) for at in pieces):
                evaluator.restart()
                value = evaluator.value(frame, whole)
                if isinstance(value, Items):
                    value = texts.as_lines([evaluator.text_of(entry) for entry in value.entries])
                if isinstance(value, Text) and any(piece.path for piece in texts.literals_of(value.parts)):
                    yield value.parts
                else:
                    yield from (
                        evaluator.text(frame, at).parts
                        for at in pieces
                        if self._outermost(body.nodes, users, at) == whole
                    )

    def _outermost(self, nodes: list[Node], users: list[int], at: int) -> int:
        """The largest expression that makes text of a literal."""
        while user := users[at]:
            node = nodes[user]
            if node.op == "member" and self._vocabulary.operation(node.name) in _TEXT_OPERATIONS and users[user]:
                user = users[user]
            elif node.op == "call":
                if self._vocabulary.operation(nodes[node.args[0]].name) not in _TEXT_OPERATIONS:
                    break
            elif node.op not in ("join", "list", "choice", "typed") and (node.op, node.name) != ("operator", "+"):
                break
            at = user
        return at


def _in_document(evaluator: "Evaluator", path: str) -> list[Parts]:
    text = documents.file_text(evaluator, path)
    if files.suffix(path) not in files.YAML_SUFFIXES:
        return [documents.with_templates_rendered(evaluator, text).parts]
    return [one.parts for one in documents.strings_in(evaluator, text)] or [text.parts]
