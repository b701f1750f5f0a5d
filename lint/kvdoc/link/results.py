"""Keeps what linking gave for each file, for as long as all that it read is the same."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec import Struct, convert, msgpack

from kvdoc.base import log
from kvdoc.facts.linked import Linked
from kvdoc.link.program import Answers, Program
from kvdoc.read.pool import spread

if TYPE_CHECKING:
    from kvdoc.link.flows.words import FlowWords
    from kvdoc.link.vocabulary import Vocabulary

# Two results are kept for a file, so that a branch and its base do not keep replacing each other's.
VERSIONS_KEPT = 2
# Starting a worker costs about as much as linking this many.
FILES_PER_FORK = 4


class _Stored(Struct, array_like=True):
    structure: str
    answers: Answers
    linked: Linked


class Results:
    def __init__(self, program: Program, *, flows: bool) -> None:
        """`flows` says whether any rule reads them."""
        self.program = program
        self._flows = flows
        self._found: dict[str, _Stored] = {}

    def __reduce__(self) -> tuple[Callable[[Program], "Results"], tuple[Program]]:
        return partial(Results, flows=self._flows), (self.program,)

    def prepare(self, paths: list[str]) -> None:
        """Reads and links, on every core, those that have no stored result."""
        store = self.program.store
        sources = store.known_sources(paths)
        jobs = [path for path in paths if path not in sources or (sources[path].has_matches and not self._stored(path))]
        spread(self.of, jobs, FILES_PER_FORK, store.cache, store.tree)

    def of(self, path: str) -> tuple[Linked, Answers]:
        """Also gives what was asked on the way."""
        source = self.program.store.source(path)
        if not source.has_matches:
            return Linked(), {}
        if (stored := self._stored(path)) is None:
            from kvdoc.link.linker import link
            from kvdoc.link.reading import Reading

            reading = Reading(self.program)
            linked = link(reading, self.vocabulary, self.program.store.signals, path, source, self._flow_words)
            stored = self._found[path] = _Stored(self.program.structure, reading.answers, linked)
            versions = [stored, *self._versions(path)][:VERSIONS_KEPT]
            self.program.store.cache.put(self._key(path), msgpack.encode(versions))
            log.note(f"linked {path}")
        return stored.linked, stored.answers

    def _stored(self, path: str) -> _Stored | None:
        if path not in self._found:
            for version in self._versions(path):
                if self.program.still_holds(version.answers, version.structure):
                    self._found[path] = version
                    break
        return self._found.get(path)

    def _versions(self, path: str) -> list[_Stored]:
        data = self.program.store.cache.get(self._key(path))
        return msgpack.decode(data, type=list[_Stored]) if data else []

    def _key(self, path: str) -> str:
        store = self.program.store
        return f"linked:{store.signals_key}:{self._flows}:{path}:{store.tree.id_of(path)}"

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from kvdoc.link.vocabulary import SchemaWords, Vocabulary

        [words] = self.program.store.builtin("vocabulary.yaml")
        return Vocabulary(words, convert(words["schema"], SchemaWords))

    @cached_property
    def _flow_words(self) -> "FlowWords | None":
        from kvdoc.link.flows.words import load

        return load(self.program.store.builtin("flows.yaml")[0]) if self._flows else None
