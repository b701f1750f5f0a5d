"""The facts of each file, read at most once for each content."""

import sys
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import convert, msgpack

from kvdoc.base import builtin, log
from kvdoc.base.cache import Cache, digest
from kvdoc.base.encoding import Unreadable, decode
from kvdoc.base.settings import Settings
from kvdoc.facts.code import Body, Module, Node
from kvdoc.facts.languages import BY_SUFFIX
from kvdoc.facts.readme import Readme
from kvdoc.facts.signals import Signal, own_signal
from kvdoc.facts.source import Data, Source
from kvdoc.read.pool import spread
from kvdoc.read.source.words import imports_in, words_in
from kvdoc.walker import files
from kvdoc.walker.tree import Stamp, Tree, id_as_read

if TYPE_CHECKING:
    from kvdoc.read.readme.names import Names
    from kvdoc.read.source.code import CodeReader

T = TypeVar("T")

HASHES_WORTH_A_WRITE = 20
MODULES_KEPT = 2000
TEXTS_KEPT = 256
KEY_LENGTH = 12
# Code nests, and values lead to other values, far deeper than Python's default allows for.
RECURSION_LIMIT = 15_000
# Starting a worker costs about as much as reading this many.
READMES_PER_FORK = 20


def recall_hashes(tree: Tree, cache: Cache) -> None:
    """Spares a run reading the files that git cannot vouch for, while their times and sizes stand."""
    if stored := cache.get("hashes"):
        tree.hashed = msgpack.decode(stored, type=dict[str, tuple[Stamp, str]])


def remember_hashes(tree: Tree, cache: Cache) -> None:
    if tree.newly_hashed > HASHES_WORTH_A_WRITE:
        cache.put("hashes", msgpack.encode({path: known for path, known in tree.hashed.items() if path in tree.ids}))


class Store:
    """Imports each parser when the first file needs it."""

    def __init__(self, tree: Tree, settings: Settings, cache: Cache, builtin_folder: str) -> None:
        self._given = tree, settings, cache, builtin_folder
        self.tree, self._settings, self.cache, self._folder = self._given
        # The parts of the config that change what is read.
        aliases, self.signals_key = digest(settings.aliases)[:KEY_LENGTH], digest(settings.signals)[:KEY_LENGTH]
        self._readme_shape, self._html_shape = f"readme:{aliases}", f"html:{aliases}"
        self._source_shape, self._module_shape = f"source:{self.signals_key}", f"module:{self.signals_key}"
        self._builtin: dict[str, list[Any]] = {}
        self._sources: dict[str, Source] = {}
        self.module = lru_cache(MODULES_KEPT)(self._module)
        self._deferred = lru_cache(8 * MODULES_KEPT)(self._body)
        self._code_text = lru_cache(TEXTS_KEPT)(tree.text)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))

    def __reduce__(self) -> tuple[type["Store"], tuple[Any, ...]]:
        """A spawned worker loads its own parsers, which cannot be pickled."""
        return Store, self._given

    def builtin(self, pattern: str) -> list[Any]:
        if pattern not in self._builtin:
            self._builtin[pattern] = builtin.load(self._folder, pattern, self.cache)
        return self._builtin[pattern]

    @cached_property
    def signals(self) -> list[Signal]:
        definitions = [signal for file in self.builtin("signals/*.yaml") for signal in file]
        return [*convert(definitions, list[Signal]), *map(own_signal, self._settings.signals)]

    def readme(self, path: str) -> Readme:
        def parse(text: str) -> Readme:
            from kvdoc.read.readme.parse import parse_readme

            return parse_readme(text, self._names)

        return self._facts(self._readme_shape, path, Readme, parse, lambda error: Readme(str(error), error.line))

    def section_html(self, path: str) -> str:
        def parse(text: str) -> str:
            from kvdoc.read.readme.render import section_html

            return section_html(text, self.readme(path))

        return self._facts(self._html_shape, path, str, parse, lambda _: "")

    def prepare_sections(self, paths: Iterable[str]) -> None:
        unread = [path for path in paths if self._stored(self._html_shape, path) is None]
        spread(self.section_html, unread, READMES_PER_FORK, self.cache, self.tree)

    def prepare_readmes(self, paths: Iterable[str]) -> None:
        unread = [path for path in paths if self._stored(self._readme_shape, path) is None]
        # The first loads the parser, which forked workers then inherit.
        if unread:
            self.readme(unread[0])
        spread(self.readme, unread[1:], READMES_PER_FORK, self.cache, self.tree)

    def known_sources(self, paths: list[str]) -> dict[str, Source]:
        """The facts of those that need not be read."""
        self._preload(self._source_shape, paths)
        for path in paths:
            if (stored := self._stored(self._source_shape, path)) is not None:
                self._sources[path] = msgpack.decode(stored, type=Source)
        return {path: self._sources[path] for path in paths if path in self._sources}

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = self._source(path)
        return self._sources[path]

    def data(self, paths: list[str]) -> dict[str, Data]:
        def parse(path: str, text: str) -> Data:
            from kvdoc.read.source.data import read_data

            return read_data(
                text, self.builtin("config-keys.yaml")[0], is_yaml=files.suffix(path) in files.YAML_SUFFIXES
            )

        self._preload("data", paths)
        return {path: self._facts("data", path, Data, partial(parse, path), lambda _: Data()) for path in paths}

    def words(self, paths: list[str]) -> dict[str, str]:
        return self._scan("words", paths, words_in)

    def imported_names(self, paths: list[str]) -> dict[str, list[str]]:
        return {path: names.split() for path, names in self._scan("imports", paths, imports_in).items()}

    def body(self, path: str, function: Node) -> Body:
        return self.module(path).bodies.get(function.place) or self._deferred(path, function.place)

    def text(self, path: str) -> str:
        """A README may change while kvdoc fixes it, and no other file does."""
        return self._code_text(path) if files.suffix(path) in BY_SUFFIX else self.tree.text(path)

    def _source(self, path: str) -> Source:
        def parse(text: str) -> Source:
            source, module = self._code.source(text, files.suffix(path))
            if module:
                self.cache.put(self._key(self._module_shape, path), msgpack.encode(module))
            return source

        return self._facts(self._source_shape, path, Source, parse, lambda error: Source(fault=str(error)))

    def _module(self, path: str) -> Module:
        def parse(text: str) -> Module:
            matched = self._code.source(text, suffix)[1] if has_matches else None
            return matched or self._code.outline(text, suffix)

        # Reading the source stores the module too, if it lowers one.
        suffix, has_matches = files.suffix(path), self.source(path).has_matches
        return self._facts(self._module_shape, path, Module, parse, lambda _: Module(Body([Node("unknown")])))

    def _body(self, path: str, place: int) -> Body:
        key = self._key(f"body:{place}", path)
        return self.cache.remember(key, Body, lambda: self._code.body(self._code_text(path), files.suffix(path), place))

    def _scan(self, shape: str, paths: list[str], scan: Callable[[str, str], str]) -> dict[str, str]:
        self._preload(shape, paths)
        return {path: self._facts(shape, path, str, partial(scan, files.suffix(path)), lambda _: "") for path in paths}

    def _facts(
        self, shape: str, path: str, kind: type[T], parse: Callable[[str], T], instead: Callable[[Unreadable], T]
    ) -> T:
        if (stored := self._stored(shape, path)) is not None:
            return msgpack.decode(stored, type=kind)
        tree, data = self.tree, None
        try:
            data = tree.read(path)
            tree.ids[path] = id_as_read(tree.ids[path], data)
            # A stray byte in a comment must not hide a source file's tools.
            facts = parse(decode(data, "strict" if kind is Readme else "replace"))
        except Unreadable as error:
            tree.ids[path] = f"!{error}" if data is None else tree.ids[path]
            facts = instead(error)
        if kind in (Readme, Source):
            log.note(f"read {path}")
        self.cache.put(self._key(shape, path), msgpack.encode(facts))
        return facts

    def _preload(self, shape: str, paths: list[str]) -> None:
        if self.cache.has_history:
            self.cache.preload([self._key(shape, path) for path in paths])

    def _stored(self, shape: str, path: str) -> bytes | None:
        # With nothing stored to look up, a file need not be hashed before it is read.
        return self.cache.get(self._key(shape, path)) if self.cache.has_history or self.tree.ids[path] else None

    def _key(self, shape: str, path: str) -> str:
        return f"{shape}:{files.suffix(path)}:{self.tree.id_of(path)}"

    @cached_property
    def _names(self) -> "Names":
        from kvdoc.read.readme.names import Names

        return Names(self.builtin("aliases.yaml")[0], self._settings.aliases)

    @cached_property
    def _code(self) -> "CodeReader":
        from kvdoc.read.source.code import CodeReader

        return CodeReader(self.signals)
