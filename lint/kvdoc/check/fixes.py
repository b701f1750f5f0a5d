"""Applies the rules' edits to READMEs, in memory, until none is left."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import unified_diff
from itertools import count
from json import dumps
from pathlib import Path

from msgspec import Struct

from kvdoc.base.model import Edit, Finding, Fix
from kvdoc.base.writing import write_atomically
from kvdoc.check.engine import Analysis
from kvdoc.facts.readme import Readme
from kvdoc.walker.tree import Tree, id_as_read

BOM = "\ufeff"
MAX_PASSES = 8
SAVED_MEANWHILE = "it was saved while kvdoc ran; run it again"


class Change(Struct):
    path: str
    # None for a new file.
    before: bytes | None
    after: bytes

    def write(self, tree: Tree) -> bool:
        """False, with nothing written, if the file is no longer the one that was fixed."""
        file = tree.on_disk(self.path)
        if (Path(file).read_bytes() if os.path.lexists(file) else None) != self.before:
            return False
        write_atomically(file, self.after)
        return True

    def diff(self) -> Iterator[str]:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", (data or b"").decode()) for data in (self.before, self.after))
        # As git does, quote a name that would otherwise break its line.
        names = [name if name.isprintable() else dumps(name) for name in (f"a/{self.path}", f"b/{self.path}")]
        for line in unified_diff(old, new, "/dev/null" if self.before is None else names[0], names[1]):
            yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


class Fixed(Struct):
    # The state after the changes.
    analysis: Analysis
    changes: list[Change]
    # READMEs that were left alone, and why.
    refused: dict[str, str]


def fix(analysis: Analysis, wanted: Callable[[Analysis], list[Finding]]) -> Fixed:
    """Nothing is written to disk: the changes go into the tree's overlay."""
    tree = analysis.tree
    originals: dict[str, bytes | None] = {}
    refused: dict[str, str] = {}
    for passes in count(1):
        changes = list(_one_pass(analysis, wanted(analysis), refused))
        if not changes:
            break
        earlier = {change.path: analysis.store.readme(change.path) for change in changes if change.before}
        for change in changes:
            originals.setdefault(change.path, change.before)
            tree.replace(change.path, change.after)
        analysis.store.prepare_readmes(change.path for change in changes)
        # A rewrite that changed what the section says, or that does not settle, is taken back whole.
        for path, readme in earlier.items():
            if passes > MAX_PASSES or _is_spoilt(readme, analysis.store.readme(path)):
                tree.replace(path, originals.pop(path) or b"")
                refused[path] = "its headings are too tangled to rewrite safely"
        analysis = analysis.again()
    return Fixed(analysis, [Change(path, old, tree.read(path)) for path, old in sorted(originals.items())], refused)


def _one_pass(analysis: Analysis, findings: list[Finding], refused: dict[str, str]) -> Iterator[Change]:
    by_file: defaultdict[str, list[Fix]] = defaultdict(list)
    for finding in findings:
        if finding.fix:
            by_file[finding.fix.path].append(finding.fix)
    for path, own in by_file.items():
        if why := refused.get(path) or _why_not_writable(analysis, path):
            refused[path] = why
            continue
        before = analysis.tree.read(path) if path in analysis.tree.ids else None
        if before is not None and id_as_read(analysis.tree.id_of(path), before) != analysis.tree.id_of(path):
            refused[path] = SAVED_MEANWHILE
        elif (after := _fixed_text(own, (before or b"").decode()).encode()) != before:
            yield Change(path, before, after)


def _is_spoilt(before: Readme, after: Readme) -> bool:
    filled_before, filled_after = (sum(field.filled for field in readme.fields()) for readme in (before, after))
    lost_a_field = before.complete and not after.complete and len(after.entries) <= len(before.entries)
    return bool(after.fault) or filled_after < filled_before or lost_a_field


def _why_not_writable(analysis: Analysis, path: str) -> str:
    file = analysis.tree.on_disk(path)
    if os.path.realpath(file) != os.path.abspath(file):
        return "it is a link"
    if path not in analysis.tree.ids and os.path.lexists(file):
        return "it is on disk but git does not list it; `git add` it"
    if os.path.exists(file) and not (os.access(file, os.W_OK) and os.stat(file).st_mode & stat.S_IWUSR):
        return "it is read-only"
    if path in analysis.tree.ids and _has_conflict(analysis.tree.text(path)):
        return "it has a merge conflict"
    return ""


def _has_conflict(text: str) -> bool:
    return all(re.search(f"(?m)^{marker}", text) for marker in ("<{7} ", "={7}$", ">{7} "))


def _fixed_text(fixes: list[Fix], text: str) -> str:
    taken: list[Edit] = []
    busy: set[int] = set()
    # Rewrites of single lines come first, since moving and adding fields relies on their form.
    for edits in sorted(
        (fix.edits for fix in fixes), key=lambda edits: edits[0].stop - edits[0].start or len(text) + 1
    ):
        # An edit that touches another's lines waits for the next pass.
        touched = {line for edit in edits for line in range(edit.start, max(edit.stop, edit.start + 1))}
        if busy.isdisjoint(touched):
            busy |= touched
            taken += edits
    return apply(text, taken)


def apply(text: str, edits: list[Edit]) -> str:
    """Lines outside the edits keep their bytes. New lines end the way most of the file's do."""
    bom = BOM if text.startswith(BOM) else ""
    old = _lines_with_ends(text.removeprefix(BOM))
    newline = max(("\n", "\r\n", "\r"), key=re.findall(r"\r\n|\r|\n", text).count)
    unfinished = bool(old) and old[-1][-1] not in "\r\n"
    if unfinished:
        old[-1] += newline
    new, at = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        new += old[at : edit.start - 1]
        lines = [old[line - 1] if isinstance(line, int) else line + newline for line in edit.lines]
        # Two neighbouring edits may each ask for the same blank line.
        new += lines[1:] if new and at == edit.start - 1 and new[-1] == newline and lines[:1] == [newline] else lines
        at = edit.stop - 1
    result = "".join([bom, *new, *old[at:]])
    return result.removesuffix(newline) if unfinished and all(edit.start <= len(old) for edit in edits) else result


def _lines_with_ends(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
