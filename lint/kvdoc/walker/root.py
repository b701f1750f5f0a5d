"""Finds the root from the paths on the command line."""

import os
from collections.abc import Iterator, Sequence

from msgspec import Struct

from kvdoc.base.model import UserError
from kvdoc.base.prose import did_you_mean
from kvdoc.base.settings import CONFIG_NAME
from kvdoc.walker.manifests import MANIFESTS, manifests_among


class Place(Struct, frozen=True):
    root: str
    # The git top level.
    top: str | None
    # What was named, relative to the root.
    folders: list[str]
    files: list[str]

    @property
    def is_whole(self) -> bool:
        return "." in self.folders

    def whole(self) -> "Place":
        return Place(self.root, self.top, ["."], [])


def locate(given: Sequence[str]) -> Place:
    folders, files = [], []
    for path in given or ["."]:
        if os.path.isdir(path):
            folders.append(os.path.realpath(path))
        elif os.path.lexists(path):
            folder, name = os.path.split(path)
            files.append(os.path.join(os.path.realpath(folder), name))
        else:
            folder, name = os.path.split(path.rstrip("/"))
            siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
            raise UserError(f"{path} does not exist{did_you_mean(name, siblings) or '.'}")
    start = os.path.commonpath(folders + [_package_folder(file) for file in files])
    top = next((folder for folder in _upward(start) if os.path.exists(os.path.join(folder, ".git"))), None)
    # A config above the repository belongs to some other project.
    candidates = (folder for folder in _upward(start) if top is None or len(folder) >= len(top))
    root = next((f for f in candidates if os.path.lexists(os.path.join(f, CONFIG_NAME))), top or start)
    return Place(root, top, [relative(f, root) for f in folders], [relative(f, root) for f in files])


def is_project(folder: str) -> bool:
    """Whether a folder is in a repository or a package, or holds packages as a monorepo does."""
    from glob import iglob

    folder = os.path.realpath(folder)
    below = (
        file
        for depth in ("*", "*/*")
        for name in MANIFESTS
        for file in iglob(f"packages/{depth}/{name}", root_dir=folder)
    )
    return any(map(_is_marked, _upward(folder))) or any(below)


def relative(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def _package_folder(file: str) -> str:
    folder = os.path.dirname(file)
    return next(filter(_is_marked, _upward(folder)), folder)


def _is_marked(folder: str) -> bool:
    names = os.listdir(folder) if os.access(folder, os.R_OK) and os.path.isdir(folder) else []
    return bool(manifests_among(names)) or CONFIG_NAME in names or ".git" in names


def _upward(folder: str) -> Iterator[str]:
    while True:
        yield folder
        folder, name = os.path.split(folder)
        if not name:
            return
