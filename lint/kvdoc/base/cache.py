"""Keeps results between runs. Whatever goes wrong with it, a run only gets slower.

Each root has one SQLite file outside the work tree. Values are MessagePack, which cannot run code, under a checksum.
"""

import hashlib
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from msgspec import msgpack

if TYPE_CHECKING:
    from sqlite3 import Connection

T = TypeVar("T")

MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_TOTAL_BYTES = 512 * 1024 * 1024
MAX_FILES = 100
KEYS_PER_QUERY = 500
LOCK_WAIT_SECONDS = 0.2


def cache_folder() -> str:
    if folder := os.environ.get("KVDOC_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("kvdoc", appauthor=False)


def digest(*parts: object) -> str:
    return hashlib.sha1(msgpack.encode(parts), usedforsecurity=False).hexdigest()


class Cache:
    def __init__(self, root: str | None, code_folders: list[str]) -> None:
        """With no root, it remembers for this run only. Any change under `code_folders` starts a new file."""
        self._known: dict[str, bytes] = {}
        self._new: dict[str, bytes] = {}
        self._file = ""
        # Whether an earlier run left anything to look up.
        self.has_history = False
        self._database: Connection | None = None
        if root is not None:
            # Installing or upgrading any library changes the folder that holds them.
            libraries = os.stat(os.path.dirname(os.path.dirname(msgpack.__file__))).st_mtime_ns
            name = digest(os.fsencode(root), sys.version, libraries, [_stamps(folder) for folder in code_folders])
            self._file = os.path.join(cache_folder(), name + ".sqlite")
            self._open()

    def get(self, key: str) -> bytes | None:
        if key not in self._known:
            self.preload([key])
        return self._known.get(key)

    def preload(self, keys: list[str]) -> None:
        """Asking for many keys at once is quicker than for each in turn."""
        if (database := self._database) is None or not self.has_history:
            return
        keys = [key for key in keys if key not in self._known]
        for start in range(0, len(keys), KEYS_PER_QUERY):
            batch = keys[start : start + KEYS_PER_QUERY]
            query = f"SELECT key, value, checksum FROM entries WHERE key IN ({','.join('?' * len(batch))})"
            try:
                for key, value, checksum in database.execute(query, batch).fetchall():
                    if isinstance(value, bytes) and _checksum(key, value) == checksum:
                        self._known[key] = value
            except database.Error as error:
                self._give_up(error)
                return

    def put(self, key: str, value: bytes) -> None:
        self._known[key] = self._new[key] = value

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_database": None, "_new": {}}

    def in_worker(self) -> dict[str, bytes]:
        """Gives the entries that this process will add. A connection must not be used across a fork."""
        self._inherited, self._database, self._new = self._database, None, {}
        if self.has_history:
            self._open()
        return self._new

    def adopt(self, entries: dict[str, bytes]) -> None:
        self._known.update(entries)
        self._new.update(entries)

    def remember(self, key: str, kind: type[T], compute: Callable[[], T]) -> T:
        if (known := self.get(key)) is not None:
            return msgpack.decode(known, type=kind)
        value = compute()
        self.put(key, msgpack.encode(value))
        return value

    def close(self) -> None:
        self._save()
        if self._database:
            self._database.close()
        self._database = None

    def _save(self) -> None:
        database = self._database
        if database is None or not self._new:
            return
        rows = ((key, value, _checksum(key, value)) for key, value in self._new.items())
        try:
            with database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
        except database.Error as error:
            self._give_up(error)
        self._new = {}
        with suppress(OSError):
            if os.path.getsize(self._file) > MAX_FILE_BYTES:
                self._discard()

    def _open(self) -> None:
        import sqlite3

        try:
            self.has_history = os.path.exists(self._file)
            if not self.has_history:
                os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
                _evict(cache_folder())
            self._database = sqlite3.connect(self._file, timeout=LOCK_WAIT_SECONDS)
            # Checksums catch what a power cut leaves behind, so there is no need to wait for the disk.
            self._database.executescript(
                "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value, checksum)"
            )
        except (OSError, UnicodeDecodeError, sqlite3.Error) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
            self._database = None
        else:
            self._discard()

    def _discard(self) -> None:
        if self._database:
            self._database.close()
        self._database = None
        with suppress(OSError):
            os.remove(self._file)


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


def _stamps(folder: str) -> list[object]:
    """A version number misses installs from a branch, so the installed files themselves are the version."""
    with os.scandir(folder) as entries:
        return [
            _stamps(entry.path) if entry.is_dir() else (entry.name, entry.stat().st_mtime_ns, entry.stat().st_size)
            for entry in sorted(entries, key=lambda entry: entry.name)
            if entry.name != "__pycache__"
        ]


def _evict(folder: str) -> None:
    """Makes room for one more file, at the cost of those written longest ago."""
    with suppress(OSError), os.scandir(folder) as entries:
        found = sorted((e.stat().st_mtime, e.stat().st_size, e.path) for e in entries if _is_ours(e.name))
        total = 0
        for number, (_, size, path) in enumerate(reversed(found), 1):
            total += size
            if total > MAX_TOTAL_BYTES - MAX_FILE_BYTES or number >= MAX_FILES:
                os.remove(path)


def _is_ours(name: str) -> bool:
    return name[40:] in (".sqlite", ".sqlite-journal")
