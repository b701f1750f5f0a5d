"""The files under the root, as the disk, the index or a commit has them."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable

from kvdoc.base import paths
from kvdoc.base.encoding import MAX_DOCUMENT_BYTES, MAX_TEXT_BYTES, Unreadable, decode, read_document
from kvdoc.walker.git import Git

MAX_LINK_HOPS = 20
FINE_TICK_NS = 50 * 10**6
COARSE_TICK_NS = 2 * 10**9

Stamp = tuple[int, int, int]  # modification time, change time, size


class Tree:
    def __init__(self, root: str, git: Git | None = None) -> None:
        self.root = root
        # A key for each file's content: its blob id, "!" and the cause if it is unreadable, or "" until it is known.
        self.ids: dict[str, str] = {}
        self.git = git
        self.is_index = False
        self.is_commit = False
        # For the index: the files in which it differs from HEAD.
        self.staged: list[str] = []
        self.filtered: set[str] = set()
        self.not_checked_out: set[str] = set()
        self._listed_at = time.time_ns()
        # The blob of each file that is read from git and not from the disk, and which of those are links.
        self.in_git: dict[str, str] = {}
        self.git_links: set[str] = set()
        # Fixed text that is not on disk yet.
        self.overlay: dict[str, bytes] = {}
        # What earlier runs hashed, for the files that git cannot vouch for, and how many entries this run added.
        self.hashed: dict[str, tuple[Stamp, str]] = {}
        self.newly_hashed = 0

    def close(self) -> None:
        if self.git:
            self.git.close()

    def on_disk(self, path: str) -> str:
        return f"{self.root}/{path}"

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if path in self.overlay:
            return self.overlay[path]
        try:
            data = self._from_git(path, limit) if path in self.in_git else self._from_disk(path, limit)
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from None
        if len(data) > limit:
            raise Unreadable(f"is larger than the limit of {limit >> 20} MB")
        return data

    def document(self, path: str) -> bytes | None:
        """A config or a baseline, or None if there is none. One on disk counts even if it is not listed."""
        if path in self.in_git:
            return self.read(path, MAX_DOCUMENT_BYTES)
        if self.is_commit or not os.path.lexists(self.on_disk(path)):
            return None
        return read_document(self.on_disk(path))

    def text(self, path: str) -> str:
        """The text, as far as it can be read."""
        try:
            return decode(self.read(path), "replace")
        except Unreadable:
            return ""

    def id_of(self, path: str) -> str:
        if not self.ids[path]:
            stamp = None if path in self.in_git else self._stamp(path)
            known = self.hashed.get(path)
            try:
                self.ids[path] = known[1] if known and known[0] == stamp else self._hash(path, stamp)
            except Unreadable as error:
                self.ids[path] = f"!{error}"
        return self.ids[path]

    def _hash(self, path: str, stamp: Stamp | None) -> str:
        content_id = blob_id(self.read(path))
        if stamp:
            self.hashed[path] = stamp, content_id
            self.newly_hashed += 1
        return content_id

    def _stamp(self, path: str) -> Stamp | None:
        """None for a link, and for a file so fresh that another edit could fall within the same tick of the clock."""
        try:
            status = os.lstat(self.on_disk(path))
        except OSError:
            return None
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        tick = FINE_TICK_NS if status.st_mtime_ns % 10**9 else COARSE_TICK_NS
        settled = stat.S_ISREG(status.st_mode) and changed + tick < self._listed_at
        return (status.st_mtime_ns, status.st_ctime_ns, status.st_size) if settled else None

    def digest(self, files: Iterable[str]) -> bytes:
        """Changes when any of these files is added, removed, renamed or edited."""
        ids = self.ids
        listing = "\0".join([f"{path}\0{ids[path] or self.id_of(path)}" for path in files])
        return hashlib.sha1(listing.encode(errors="replace"), usedforsecurity=False).digest()

    def mark_filtered(self, filtered: set[str]) -> None:
        """These files go by the hash of what their filter gives, not by their blob."""
        self.filtered = filtered & self.ids.keys()
        self.ids.update(dict.fromkeys(self.filtered, ""))

    def replace(self, path: str, data: bytes) -> None:
        self.overlay[path] = data
        self.ids[path] = blob_id(data)

    def _from_git(self, path: str, limit: int) -> bytes:
        assert self.git
        if path in self.filtered and path not in self.git_links:
            return self.git.smudged(self.in_git[path], path)
        for _ in range(MAX_LINK_HOPS):
            if path not in self.git_links:
                return self.git.blob(self.in_git[path], limit + 1) if path in self.in_git else self.read(path, limit)
            target = self.git.blob(self.in_git[path], 4096).decode(errors="replace")
            path = paths.resolve(paths.parent(path), target)
            if path not in self.ids:
                raise Unreadable("is a link that leads out of the repository, or to nothing in it")
        raise Unreadable("is a link that leads back to itself")

    def _from_disk(self, path: str, limit: int) -> bytes:
        file = self.on_disk(path)
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            if not os.path.exists(file):
                raise Unreadable("is a link that leads to nothing")
            file = os.path.realpath(file)
            if os.path.commonpath([self.root, file]) != self.root:
                raise Unreadable("is a link that leads out of the repository")
            status = os.stat(file)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file")
        with open(file, "rb", buffering=0) as stream:
            return stream.readall() if status.st_size <= limit else stream.read(limit + 1)


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def id_as_read(listed: str, data: bytes) -> str:
    """The id to keep these bytes' facts under. A file may change between git's look at it and ours."""
    algorithm = "sha256" if len(listed) == 64 else "sha1"
    actual = blob_id(data, algorithm)
    # Git may hold with LF what is on disk with CRLF, and both give the same facts.
    same = actual == listed or (b"\r" in data and blob_id(data.replace(b"\r\n", b"\n"), algorithm) == listed)
    return listed if same else actual
