"""The facts of each file, read at most once for each content."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import msgpack

from kvdoc import builtin
from kvdoc.cache import Cache, digest
from kvdoc.pool import read_all
from kvdoc.readers import Kind, Readers, Request
from kvdoc.readme.facts import Readme
from kvdoc.settings import Settings
from kvdoc.source import files, manifests
from kvdoc.source.facts import Data, Source, Strings
from kvdoc.walker.tree import Tree

T = TypeVar("T")


class Store:
    def __init__(self, tree: Tree, settings: Settings, cache: Cache, builtin_folder: str) -> None:
        self._tree = tree
        self._cache = cache
        self._folder = builtin_folder
        self._readers = Readers(tree, settings)
        # The part of the config that changes what is read.
        self._salts = {"readme": digest(settings.aliases)[:12], "source": digest(settings.signals)[:12]}

    def readme(self, path: str) -> Readme:
        return self._get("readme", path, Readme)

    def source(self, path: str) -> Source:
        return self._get("source", path, Source)

    def strings(self, path: str) -> Strings:
        return self._get("strings", path, Strings)

    def data(self, path: str) -> Data:
        return self._get("data", path, Data)

    def import_name(self, manifest: str) -> str:
        return manifests.import_name(manifest.rpartition("/")[2], self._tree.text(manifest))

    def exists(self, path: str) -> bool:
        return path in self._tree.ids

    def prepare(self, requests: Iterable[Request]) -> None:
        """Reads, in one batch, whichever of these is not known yet."""
        tree = self._tree
        if not self._cache.persists:
            # With nothing stored to look up, a file need not be hashed before it is read.
            missing = [r for r in requests if not tree.ids[r[1]] or self._cache.get(self._key(*r)) is None]
        else:
            missing = [request for request in requests if self._cache.get(self._key(*request)) is None]
        for pattern in {pattern for request in missing for pattern in Readers.needs(request)}:
            if pattern not in self._readers.builtin:
                self._readers.builtin[pattern] = builtin.load(self._folder, pattern, self._cache)
        for (kind, path), (content_id, facts) in zip(missing, read_all(self._readers, missing), strict=True):
            tree.ids[path] = content_id
            self._cache.put(self._key(kind, path), facts)

    def _get(self, kind: Kind, path: str, shape: type[T]) -> T:
        while (facts := self._cache.get(self._key(kind, path))) is None:
            self.prepare([(kind, path)])
        return msgpack.decode(facts, type=shape)

    def _key(self, kind: Kind, path: str) -> str:
        return f"{kind}:{self._salts.get(kind, '')}:{files.suffix(path)}:{self._tree.id_of(path)}"
