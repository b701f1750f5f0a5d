"""The findings that a repository had when it turned kvdoc on. They do not fail a run; new ones do."""

import os
from collections import Counter

from msgspec import DecodeError, Struct, json

from kvdoc import paths
from kvdoc.encoding import Unreadable, decode
from kvdoc.engine import Analysis
from kvdoc.files import write_atomically
from kvdoc.model import Finding, UserError
from kvdoc.settings import BASELINE_NAME
from kvdoc.walker.tree import Tree

VERSION = 1


class Known(Struct, frozen=True, order=True):
    """A finding without its line, so that edits around it change nothing."""

    path: str
    rule: str
    subject: str


class _Header(Struct):
    version: int


class _Stored(Struct):
    findings: list[Known]


class Comparison(Struct):
    new: list[Finding]
    known: list[Finding]
    # Entries whose finding is gone.
    fixed: list[Known]


def read(tree: Tree) -> list[Known]:
    try:
        if (data := tree.document(BASELINE_NAME)) is None:
            return []
        text = decode(data)
        if (version := json.decode(text, type=_Header).version) > VERSION:
            raise UserError(f"{BASELINE_NAME} has version {version}, which is newer than this kvdoc. Upgrade kvdoc.")
        return json.decode(text, type=_Stored).findings
    except (Unreadable, DecodeError, RecursionError) as error:
        remedy = "Restore it from git, or delete it and run `kvdoc check --update-baseline`."
        raise UserError(f"{BASELINE_NAME} is damaged: {error}. {remedy}") from None


def compare(analysis: Analysis, entries: list[Known]) -> Comparison:
    left = Counter(entries)
    comparison = Comparison([], [], [])
    for finding in analysis.findings:
        entry = Known(*finding.identity)
        (comparison.known if left[entry] > 0 else comparison.new).append(finding)
        left[entry] -= 1
    comparison.fixed = sorted(entry for entry in left.elements() if _was_checked(analysis, entry))
    return comparison


def update(analysis: Analysis, entries: list[Known]) -> list[Known]:
    """Rewrites the entries that this run could judge, and keeps the others."""
    kept = [entry for entry in entries if not _was_checked(analysis, entry)]
    entries = sorted([*kept, *(Known(*finding.identity) for finding in analysis.findings)])
    # One entry to a line, so that a diff or a merge is about whole findings.
    rows = ",".join("\n    " + json.format(json.encode(entry), indent=0).decode() for entry in entries)
    text = f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'
    write_atomically(os.path.join(analysis.place.root, BASELINE_NAME), text.encode())
    return entries


def _was_checked(analysis: Analysis, entry: Known) -> bool:
    if entry.rule not in analysis.settings.severities:
        return False
    # An exemption's finding is in the config, but comes from checking the exempt package, which its subject names.
    exemption = analysis.settings.exempt.get(paths.first_match(analysis.settings.exempt, entry.subject) or "")
    is_exemption = exemption and exemption.span.path == entry.path and entry.subject in analysis.found.layouts
    owner = entry.subject if is_exemption else analysis.owner(entry.path)
    return owner in analysis.selected if owner else analysis.is_named(entry.path)
