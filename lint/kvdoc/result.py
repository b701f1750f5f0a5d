"""What a run found, in the form that every report reads."""

from collections import Counter

from msgspec import Struct

from kvdoc import baseline
from kvdoc.engine import Analysis
from kvdoc.model import Coverage, Finding, Outcome, Severity
from kvdoc.since import Since, compare


class Result(Struct):
    analysis: Analysis
    coverage: Coverage
    # The packages to report on: all that were selected, or those that changed.
    outcomes: list[Outcome]
    findings: list[Finding]
    known: list[Finding]
    fixed: list[baseline.Known]
    since: Since | None
    # The severities that fail the run.
    failing: tuple[Severity, ...] = ("error",)

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)


def conclude(analysis: Analysis, known: list[baseline.Known], ref: str | None) -> Result:
    comparison = baseline.compare(analysis, known)
    coverage = Coverage.of(analysis.outcomes, analysis.indexes)
    result = Result(analysis, coverage, analysis.outcomes, comparison.new, comparison.known, comparison.fixed, None)
    if ref is not None:
        result.since, base = compare(analysis, ref)
        changed = set(result.since.changed)
        old = Counter(finding.identity for finding in base.findings)
        now = Counter(finding.identity for finding in analysis.findings)
        result.known = [finding for finding in result.known if finding.package in changed]
        result.outcomes = [outcome for outcome in result.outcomes if outcome.path in changed]
        result.findings = [f for f in result.findings if f.package in changed or now[f.identity] > old[f.identity]]
    return result
