"""What a run found, in the form that every report reads."""

from collections import Counter
from typing import TYPE_CHECKING

from msgspec import Struct

from kvdoc.base.model import Coverage, Finding, Known, Outcome, Severity
from kvdoc.check import baseline
from kvdoc.check.engine import Analysis
from kvdoc.walker.listing import commit_tree

if TYPE_CHECKING:
    from kvdoc.check.changes import ItemChange
    from kvdoc.check.since import Since


class Result(Struct):
    analysis: Analysis
    coverage: Coverage
    # The packages to report on: all that were selected, or those that changed.
    outcomes: list[Outcome]
    findings: list[Finding]
    known: list[Finding]
    fixed: list[Known]
    since: "Since | None"
    # What the next commit changes, for a run on the index.
    staged: "list[ItemChange]" = []
    # The severities that fail the run.
    failing: tuple[Severity, ...] = ("error",)

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)


def conclude(analysis: Analysis, known: list[Known], ref: str | None, *, uses_baseline: bool = True) -> Result:
    comparison = baseline.compare(analysis, known)
    findings = [*comparison.new, *baseline.stale_findings(analysis, known, comparison.fixed)]
    coverage = Coverage.of(analysis.outcomes, analysis.indexes)
    result = Result(analysis, coverage, analysis.outcomes, findings, comparison.known, comparison.fixed, None)
    if ref is not None:
        base_tree = commit_tree(analysis.place, ref)
        from kvdoc.check.since import compare

        result.since, base = compare(analysis, base_tree, ref)
        old = Counter(map(_verdict, _findings_then(base, uses_baseline=uses_baseline)))
        base_tree.close()
        now = Counter(map(_verdict, findings))
        changed = set(result.since.changed)
        result.findings = [f for f in findings if f.package in changed or now[_verdict(f)] > old[_verdict(f)]]
        changed.update(finding.package for finding in result.findings if finding.package)
        result.since.changed = sorted(changed)
        result.known = [finding for finding in result.known if finding.package in changed]
        result.outcomes = [outcome for outcome in result.outcomes if outcome.path in changed]
    return result


def _findings_then(base: Analysis | None, *, uses_baseline: bool) -> list[Finding]:
    """What a plain check of the base reported. One that could not run excuses nothing."""
    if base is None:
        return []
    try:
        known = baseline.read(base.tree) if uses_baseline else []
    except baseline.Damaged:
        return []
    return conclude(base, known, None).findings


def _verdict(finding: Finding) -> tuple[object, ...]:
    return finding.identity, finding.severity, finding.marks
