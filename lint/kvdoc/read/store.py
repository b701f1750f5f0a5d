"""The facts of each file, read at most once for each content."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import msgpack

from kvdoc.base import builtin
from kvdoc.base.cache import Cache, digest
from kvdoc.base.settings import Settings
from kvdoc.facts.readme import Readme
from kvdoc.facts.source import Data, Source, Strings
from kvdoc.read.pool import read_all
from kvdoc.read.readers import Readers, Reading, Shape
from kvdoc.walker import files, manifests
from kvdoc.walker.tree import Stamp, Tree

T = TypeVar("T")

HASHES_WORTH_A_WRITE = 20


def recall_hashes(tree: Tree, cache: Cache) -> None:
    """Spares a run reading the files that git cannot vouch for, while their times and sizes stand."""
    if stored := cache.get("hashes"):
        tree.hashed = msgpack.decode(stored, type=dict[str, tuple[Stamp, str]])


def remember_hashes(tree: Tree, cache: Cache) -> None:
    if tree.newly_hashed > HASHES_WORTH_A_WRITE:
        cache.put("hashes", msgpack.encode({path: known for path, known in tree.hashed.items() if path in tree.ids}))


class Store:
    def __init__(self, tree: Tree, settings: Settings, cache: Cache, builtin_folder: str, *, flows: bool) -> None:
        """`flows` says whether any rule reads the flow analysis."""
        self._tree = tree
        self._cache = cache
        self._folder = builtin_folder
        self._readers = Readers(tree, settings, flows=flows)
        # The part of the config that changes what is read.
        self._salts = {"readme": digest(settings.aliases)[:12], "source": digest(settings.signals, flows)[:12]}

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

    def text(self, path: str) -> str:
        return self._tree.text(path)

    def exists(self, path: str) -> bool:
        return path in self._tree.ids

    def prepare(self, readings: Iterable[Reading]) -> None:
        """Reads, in one batch, whichever of these is not known yet."""
        tree = self._tree
        # With nothing stored to look up, a file need not be hashed before it is read.
        lookups = self._cache.has_history
        missing = [r for r in readings if not (lookups or tree.ids[r[1]]) or self._lookup(*r) is None]
        for pattern in {pattern for reading in missing for pattern in Readers.needs(reading)}:
            if pattern not in self._readers.builtin:
                self._readers.builtin[pattern] = builtin.load(self._folder, pattern, self._cache)
        for (kind, path), (content_id, facts) in read_all(self._readers, missing):
            tree.ids[path] = content_id
            self._cache.put(self._key(kind, path), facts)

    def _get(self, kind: Shape, path: str, shape: type[T]) -> T:
        while (facts := self._lookup(kind, path)) is None:
            self.prepare([(kind, path)])
        return msgpack.decode(facts, type=shape)

    def _lookup(self, kind: Shape, path: str) -> bytes | None:
        return self._cache.get(self._key(kind, path))

    def _key(self, kind: Shape, path: str) -> str:
        return f"{kind}:{self._salts.get(kind, '')}:{files.suffix(path)}:{self._tree.id_of(path)}"
