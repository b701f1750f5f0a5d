"""One result's view of the program. It notes each answer that it is given."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from kvdoc.facts.code import Body, Module, Node
from kvdoc.link.mentions import count_words
from kvdoc.link.program import Answers, Program, Topic
from kvdoc.read.source.words import DECLARES, FORWARDS


class Reading:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._store = program.store
        self.answers: Answers = {}

    def module(self, path: str) -> Module:
        module = self._store.module(path)
        self._ask("content", path)
        return module

    def body(self, path: str, function: Node) -> Body:
        return self._store.body(path, function)

    def text(self, path: str) -> str:
        self._ask("content", path)
        return self._store.text(path)

    def may_define(self, path: str, word: str) -> bool:
        words = self._store.words([path])[path]
        self._ask("content", path)
        return f" {word} " in words or f" {FORWARDS} " in words

    def count_words(self, paths: list[str], words: list[str]) -> Counter[str]:
        """It notes no answer, so whoever asks must depend on the whole of these files' packages."""
        return count_words(self._store, paths, words)

    def package(self, path: str) -> list[str]:
        """The files whose text may reach a model."""
        self._ask("package", path)
        return self._program.layouts[path].text_files()

    def dependencies(self, package: str) -> list[str]:
        """The other packages that it seems to import. Whoever asks must depend on its own files."""
        return self._ask("dependencies", "", package).splitlines()

    def defines(self, path: str, name: str) -> bool:
        top = self.module(path).top
        at = top.names.get(name)
        return at is not None and top.nodes[top.nodes[at].args[0]].op != "import"

    def imported(self, importer: str, spec: str) -> tuple[str, str]:
        file, _, folder = self._ask("import", importer, spec).partition("\n")
        return file, folder

    def text_file(self, importer: str, tail: str) -> str:
        return self._ask("path", importer, tail)

    def code_in(self, importer: str, folder: str) -> list[str]:
        return self._ask("folder", importer, folder).splitlines()

    def owner(self, path: str) -> str:
        return self._ask("owner", path)

    def mentions(self, near: str, word: str) -> list[str]:
        """The shipped source that has a word, in the package of the file `near`."""
        return self._ask("mentions", self.owner(near), word.lstrip("#$")).splitlines()

    def declarers(self, near: str, name: str) -> list[str]:
        """The same for the files that declare a class."""
        return self.mentions(near, DECLARES + name)

    def is_shipped(self, path: str) -> bool:
        return not self._store.source(path).skipped

    def lines_matching(self, path: str, word: str, pattern: str) -> list[int]:
        self._ask("content", path)
        return self._program.places.lines_matching(path, word, pattern)

    def calls_in(self, body: Body) -> dict[str, list[int]]:
        return self._program.places.calls_in(body)

    def routes_to(self, path: str, word: str, pattern: str) -> Iterator[tuple[tuple[int, ...], Body]]:
        """The bodies that have a line which matches, and the function nodes that lead to each."""
        return self.routes_through(path, self.lines_matching(path, word, pattern))

    def routes_through(self, path: str, lines: list[int]) -> Iterator[tuple[tuple[int, ...], Body]]:
        if not lines:
            return
        pending: list[tuple[tuple[int, ...], Body]] = [((), self.module(path).top)]
        while pending:
            route, body = pending.pop(0)
            yield route, body
            for number, node in enumerate(body.nodes):
                if node.op == "function" and bisect_left(lines, node.line) < bisect_left(lines, node.end_line + 1):
                    pending.append(((*route, number), self.body(path, node)))

    def _ask(self, topic: Topic, subject: str, detail: str = "") -> str:
        question = topic, subject, detail
        if question not in self.answers:
            self.answers[question] = self._program.ask(question)
        return self.answers[question]
