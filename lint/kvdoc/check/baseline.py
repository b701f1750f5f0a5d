"""The findings that a repository had when it turned kvdoc on. They do not fail a run; new ones do."""

from collections import Counter, defaultdict

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from kvdoc.api.package import Package
from kvdoc.base import paths
from kvdoc.base.encoding import Unreadable, decode
from kvdoc.base.model import Finding, Known, Span, UserError
from kvdoc.base.settings import BASELINE_NAME
from kvdoc.base.writing import write_atomically
from kvdoc.check.engine import Analysis
from kvdoc.walker.tree import Tree

VERSION = 1


class Damaged(UserError):
    pass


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
        raise Damaged(f"{BASELINE_NAME} is damaged: {error}. {remedy}") from None


def compare(analysis: Analysis, entries: list[Known]) -> Comparison:
    left: defaultdict[tuple[str, str, str], list[Known]] = defaultdict(list)
    # The narrowest entry that covers a finding is the one that it uses up.
    for entry in sorted(entries, key=lambda entry: (not entry.marks, len(entry.marks))):
        left[entry.identity].append(entry)
    comparison = Comparison([], [], [])
    for finding in analysis.findings:
        candidates = left[finding.identity]
        if covering := next((entry for entry in candidates if entry.covers(finding)), None):
            candidates.remove(covering)
            comparison.known.append(finding)
        else:
            comparison.new.append(finding)
    _match_unmarked(left, comparison)
    # A fault that grew worse is not fixed.
    for finding in comparison.new:
        del left[finding.identity][:1]
    comparison.fixed = sorted(entry for group in left.values() for entry in group if _was_checked(analysis, entry))
    return comparison


def _match_unmarked(left: dict[tuple[str, str, str], list[Known]], comparison: Comparison) -> None:
    """An entry from before its rule gave marks may quote other code after the `/` of its subject. It still counts."""
    spare: defaultdict[tuple[str, str, str], list[Known]] = defaultdict(list)
    for entry in (entry for group in left.values() for entry in group):
        if not entry.marks and "/" in entry.subject:
            spare[entry.path, entry.rule, entry.subject.partition("/")[0]].append(entry)
    unknown, comparison.new = comparison.new, []
    for finding in unknown:
        path, rule, subject = finding.identity
        if finding.marks and (entries := spare[path, rule, subject.partition("/")[0]]):
            entry = entries.pop()
            left[entry.identity].remove(entry)
            comparison.known.append(finding)
        else:
            comparison.new.append(finding)


def stale_findings(analysis: Analysis, entries: list[Known], fixed: list[Known]) -> list[Finding]:
    """What the rules say of the entries whose finding is gone."""
    if not fixed:
        return []
    severities = analysis.settings.severities
    rules = [rule for rule in analysis.ruleset.rules.values() if rule.reach == "baseline" and rule.name in severities]
    text = decode(analysis.tree.document(BASELINE_NAME) or b"")
    numbers = [number for number, line in enumerate(text.split("\n"), 1) for _ in range(line.count('"rule"'))]
    lines = dict(zip(entries, numbers, strict=False))
    outside = Package(analysis.found.outside, analysis.project)
    findings = []
    for entry in fixed:
        outside.fixed_entries = [(Span(BASELINE_NAME, lines.get(entry, 1)), entry)]
        for finding in (finding for rule in rules for finding in analysis.run(rule, outside)):
            findings.append(replace(finding, severity="warning") if severities[entry.rule] == "warning" else finding)
    return findings


def updated(analysis: Analysis, entries: list[Known]) -> list[Known]:
    """Today's findings in place of the entries that this run could judge."""
    kept = [entry for entry in entries if not _was_checked(analysis, entry)]
    unjudged = {entry.identity for entry in kept}
    found = [Known(*finding.identity, finding.marks) for finding in analysis.findings]
    return sorted([*kept, *(entry for entry in found if entry.identity not in unjudged)])


def without(entries: list[Known], dropped: list[Known]) -> list[Known]:
    return sorted((Counter(entries) - Counter(dropped)).elements())


def encode(entries: list[Known]) -> bytes:
    # One entry to a line, so that a diff or a merge is about whole findings.
    rows = ",".join("\n    " + json.format(json.encode(entry), indent=0).decode() for entry in entries)
    return f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode()


def write(tree: Tree, entries: list[Known]) -> None:
    write_atomically(tree.on_disk(BASELINE_NAME), encode(entries))


def _was_checked(analysis: Analysis, entry: Known) -> bool:
    if entry.rule not in analysis.settings.severities:
        return False
    # An exemption's finding is in the config, but comes from checking the exempt package, which its subject names.
    exemption = analysis.settings.exemption_of(entry.subject)
    is_exemption = exemption and exemption.span.path == entry.path and entry.subject in analysis.found.layouts
    owner = entry.subject if is_exemption else analysis.owner(entry.path)
    if entry.path in analysis.tree.not_checked_out or (owner or paths.parent(entry.path)) in analysis.found.sparse:
        return False
    return owner in analysis.selected if owner else analysis.is_named(entry.path)
