"""Lists the files of a work tree, an index or a commit."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from kvdoc.base import paths
from kvdoc.base.model import UserError
from kvdoc.walker.files import INSTALLED_FOLDERS
from kvdoc.walker.git import LINK_MODE, SUBMODULE_MODE, Git, GitMissing
from kvdoc.walker.root import Place
from kvdoc.walker.tree import Tree

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INDEX = ("ls-files", "-z", "--stage", "-v")
_UNSTAGED = ("diff-files", "-z", "--name-status", "--ignore-submodules")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
_STAGED = ("diff-index", "-z", "--cached", "--name-only", "HEAD")


class PendingTree:
    """Sets git to work at once, so that the caller can load its modules meanwhile."""

    def __init__(self, place: Place, *, staged: bool, staged_content: bool, git_ids: bool) -> None:
        """`git_ids` insists on git's own ids for unchanged files, which a comparison with a commit needs."""
        if place.top is None and staged:
            raise UserError(f"--staged needs a git repository, and {place.root} is not in one.")
        self._place, self._staged, self._staged_content, self._git_ids = place, staged, staged_content, git_ids
        self._git = Git(place.top, place.root) if place.top else None
        self._changes: str | None = None
        self._running = []
        commands = (_INDEX, _UNSTAGED, _STAGED if staged else _UNTRACKED)
        with self._falling_back():
            if self._git:
                self._running = [self._git.start_listing(*command) for command in commands]

    def shows_a_changed_readme(self) -> bool:
        """As far as git has answered."""
        with self._falling_back():
            self._collect_changes(wait=False)
        return "readme" in (self._changes or "").lower()

    def finish(self) -> Tree:
        root, staged = self._place.root, self._staged
        tree = Tree(root)
        with self._falling_back():
            if git := self._git:
                index, untracked = git.output(self._running[0]), "" if staged else git.output(self._running[2])
                # In a fresh clone git compares every file's content, on every run. Our own record of hashes is quicker.
                self._collect_changes(wait=staged or self._git_ids)
                self._running[1].kill()
                tree = _from_index(Tree(root, git), index, self._changes, untracked, self._staged_content)
                if staged:
                    _drop_intended(tree, self._changes or "")
                    # Before the first commit there is no HEAD, and git's complaint of that does not matter.
                    tree.staged = self._running[2].communicate()[0].decode(errors="replace").split("\0")[:-1]
                if _may_have_filters(tree, git):
                    tree.mark_filtered(git.filtered(list(tree.ids)))
        tree.is_index = staged
        # A folder named on the command line is entered even where git ignores it.
        for folder in [] if staged else [".", *self._place.folders]:
            if not any(paths.is_within(path, folder) for path in tree.ids):
                tree.ids.update(dict.fromkeys(_walk(root, folder), ""))
        return tree

    def _collect_changes(self, *, wait: bool) -> None:
        if self._git and self._changes is None and (wait or self._running[1].poll() is not None):
            self._changes = self._git.output(self._running[1])

    @contextmanager
    def _falling_back(self) -> Iterator[None]:
        """Without git, the disk gives the same list. Only the index has no substitute."""
        try:
            yield
        except GitMissing:
            if self._staged:
                raise
            self._git = None


def commit_tree(place: Place, ref: str) -> Tree:
    """The files at the merge base of `ref` and HEAD."""
    if place.top is None:
        raise UserError(f"--since needs a git repository, and {place.root} is not in one.")
    git = Git(place.top, place.root)
    tree = Tree(place.root, git)
    tree.is_commit = True
    for record in git.output(git.start_listing("ls-tree", "-r", "-z", git.merge_base(ref))).split("\0")[:-1]:
        about, _, path = record.partition("\t")
        mode, _, blob = about.split()
        path = path.removeprefix(git.prefix)
        if mode == LINK_MODE:
            tree.git_links.add(path)
        if mode != SUBMODULE_MODE:
            tree.in_git[path] = blob
            tree.ids[path] = "" if mode == LINK_MODE else blob
    return tree


def _from_index(tree: Tree, index: str, changes: str | None, untracked: str, staged_content: bool) -> Tree:
    """With no `changes`, any file may differ from the index."""
    ids, cut = tree.ids, len(tree.git.prefix if tree.git else "")
    fields = (changes or "").split("\0")
    # "D" for a file that is gone from the disk, or another letter where the disk may differ from the index.
    unsure = {path[cut:]: change for change, path in zip(fields[::2], fields[1::2], strict=False)}
    for record in index.split("\0")[:-1]:
        about, _, path = record.partition("\t")
        path = path[cut:]
        ids[path] = about[9:-2]
        if about[:5] == "H 100":
            continue
        if about[2:8] == SUBMODULE_MODE:
            del ids[path]
        elif about[2:8] == LINK_MODE and staged_content:
            tree.git_links.add(path)
            tree.in_git[path], ids[path] = ids[path], ""
            unsure.pop(path, None)
        else:
            # A link, a conflict, or a file that git was told not to look at.
            unsure[path] = "M" if os.path.lexists(tree.on_disk(path)) and unsure.get(path) != "D" else "D"
            if about[0] == "S" and unsure[path] == "D":
                tree.not_checked_out.add(path)
    if changes is None:
        unsure = dict.fromkeys(ids, "M") | unsure | dict.fromkeys(_gone(tree), "D")
    for path, change in unsure.items():
        if path not in ids:
            continue
        if staged_content and change != "A":
            tree.in_git[path] = ids[path]
        elif change == "D":
            del ids[path]
        else:
            ids[path] = ""
    ids.update((path[cut:], "") for path in untracked.split("\0")[:-1] if path[-1] != "/")
    return tree


def _drop_intended(tree: Tree, changes: str) -> None:
    """`git add -N` lists a file in the index, but a commit leaves it out."""
    fields = changes.split("\0")
    for change, path in zip(fields[::2], fields[1::2], strict=False):
        if change == "A" and tree.git:
            tree.ids.pop(path.removeprefix(tree.git.prefix), None)


def _may_have_filters(tree: Tree, git: Git) -> bool:
    """Asking git about every file takes time, and most repositories name no filter."""
    names = [tree.on_disk(path) for path in tree.ids if path.endswith(".gitattributes")]
    names += [f"{git.top}/.gitattributes", f"{git.top}/.git/info/attributes"]
    for name in filter(os.path.isfile, names):
        with suppress(OSError), open(name, "rb") as stream:
            if re.search(b"filter=|working-tree-encoding=", stream.read()):
                return True
    return False


def _gone(tree: Tree) -> Iterator[str]:
    """The listed files that are not on disk, or only behind a link that has taken a folder's place."""

    @cache
    def entries(folder: str) -> dict[str, bool]:
        """Whether each entry is a real folder."""
        above, _, name = folder.rpartition("/")
        return _scan(tree.on_disk(folder)) if not folder or entries(above).get(name) else {}

    for path in tree.ids:
        folder, _, name = path.rpartition("/")
        if name not in entries(folder):
            yield path


def _scan(folder: str) -> dict[str, bool]:
    try:
        with os.scandir(folder) as scan:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan}
    except OSError:
        return {}


def _walk(root: str, start: str) -> list[str]:
    """Lists what git would, where git cannot be asked. Links to folders are never entered."""
    found = []
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("" if start == "." else start + "/", [])]
    while pending:
        prefix, specs = pending.pop()
        entries = _scan(f"{root}/{prefix}")
        if "pyvenv.cfg" in entries:
            continue
        if ".gitignore" in entries:
            specs = [(prefix, gitignore(Tree(root).text(prefix + ".gitignore").split("\n"))), *specs]
        for name, is_folder in entries.items():
            path = prefix + name + ("/" if is_folder else "")
            if specs and _is_ignored(path, specs):
                continue
            if not is_folder:
                found.append(path)
            elif name not in INSTALLED_FOLDERS and name != ".git":
                pending.append((path, specs))
    return found


def _is_ignored(path: str, specs: list[tuple[str, "GitIgnoreSpec"]]) -> bool:
    """The nearest .gitignore that has a say decides."""
    verdicts = (spec.check_file(path[len(prefix) :]).include for prefix, spec in specs)
    return next((verdict for verdict in verdicts if verdict is not None), False)


@cache
def exclusions(patterns: tuple[str, ...]) -> "GitIgnoreSpec | None":
    return gitignore(list(patterns)) if patterns else None


def gitignore(lines: list[str]) -> "GitIgnoreSpec":
    """Like git, passes over a line that is no valid pattern."""
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue
    return GitIgnoreSpec(patterns)
