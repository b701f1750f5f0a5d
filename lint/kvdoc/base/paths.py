"""Root-relative paths with forward slashes, where "." is the root, and the config's patterns for them."""

import posixpath
from collections.abc import Collection, Container
from fnmatch import fnmatchcase


def matches(pattern: str, folder: str) -> bool:
    """`*` stays within one folder name, and `**` spans any number of them."""
    return pattern == folder or (folder != "." and _matches(pattern.split("/"), folder.split("/")))


def first_match(patterns: Collection[str], folder: str) -> str | None:
    """The folder itself if it is listed, or else the first pattern that matches it."""
    if folder in patterns:
        return folder
    return next((pattern for pattern in patterns if _has_wildcard(pattern) and matches(pattern, folder)), None)


def is_within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def above(path: str) -> list[str]:
    """The folders that hold it, from the nearest to the root."""
    found = []
    while path != ".":
        found.append(path := parent(path))
    return found


def nearest(path: str, folders: Container[str]) -> str | None:
    """The path itself or the closest folder above it, among these."""
    while path not in folders:
        if path == ".":
            return None
        path = parent(path)
    return path


def child(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def resolve(folder: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(folder, relative))


def _has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def _matches(pattern: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
