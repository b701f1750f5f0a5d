"""Applies the rules' edits to READMEs, in memory, until none is left."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import unified_diff

from msgspec import Struct

from kvdoc import paths
from kvdoc.engine import Analysis
from kvdoc.model import COVERED, Edit, Finding

BOM = "\ufeff"
MAX_PASSES = 8


class Change(Struct):
    path: str
    # None for a new file.
    before: bytes | None
    after: bytes

    def diff(self) -> Iterator[str]:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", (data or b"").decode()) for data in (self.before, self.after))
        for line in unified_diff(old, new, "/dev/null" if self.before is None else f"a/{self.path}", f"b/{self.path}"):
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
    covered = {outcome.path for outcome in analysis.outcomes if outcome.status in COVERED}
    for _ in range(MAX_PASSES):
        by_package: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in wanted(analysis):
            if finding.fixable and finding.package:
                by_package[finding.package].append(finding)
        texts = {}
        for package, findings in by_package.items():
            path = analysis.found.layouts[package].readme or paths.child(package, "README.md")
            if why := refused.get(path) or _why_not_writable(analysis, path):
                refused[path] = why
                continue
            before = tree.read(path) if path in tree.ids else None
            if (after := _fixed_text(analysis, package, findings, (before or b"").decode()).encode()) != before:
                originals.setdefault(path, before)
                texts[path] = after
        if not texts:
            break
        for path, data in texts.items():
            tree.replace(path, data)
        analysis = analysis.again()
        # A rewrite that changed what the section means is taken back whole.
        spoilt = [o.readme for o in analysis.outcomes if o.readme and o.path in covered and o.status not in COVERED]
        for path in spoilt:
            tree.replace(path, originals.pop(path) or b"")
            refused[path] = "rewriting its headings would change what they cover"
        analysis = analysis.again() if spoilt else analysis
    changes = [Change(path, before, tree.read(path)) for path, before in sorted(originals.items())]
    return Fixed(analysis, changes, refused)


def _why_not_writable(analysis: Analysis, path: str) -> str:
    file = analysis.tree.on_disk(path)
    if os.path.realpath(file) != os.path.abspath(file):
        return "it is a link"
    if path not in analysis.tree.ids and os.path.lexists(file):
        return "it is on disk but git does not list it; `git add` it"
    return ""


def _fixed_text(analysis: Analysis, path: str, findings: list[Finding], text: str) -> str:
    package = analysis.project.package(path)
    lines = [line.rstrip("\r\n") for line in _lines_with_ends(text.removeprefix(BOM))]
    taken: list[Edit] = []
    busy: set[int] = set()
    # Headings come first, since moving and adding fields relies on their form.
    rules = list(analysis.ruleset.rules)
    for finding in sorted(findings, key=lambda finding: -rules.index(finding.rule)):
        mend = analysis.ruleset.rules[finding.rule].fix
        edits = list(mend(package, finding, lines)) if mend else []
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
