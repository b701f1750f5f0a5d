"""What a run found, in the form that every report reads."""

from typing import TYPE_CHECKING

from msgspec import Struct

from kvdoc.base.model import Coverage, Finding, Known, Outcome, Severity
from kvdoc.check import baseline
from kvdoc.check.engine import Analysis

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


def conclude(analysis: Analysis, known: list[Known]) -> Result:
    comparison = baseline.compare(analysis, known)
    findings = [*comparison.new, *baseline.stale_findings(analysis, known, comparison.fixed)]
    coverage = Coverage.of(analysis.outcomes, analysis.indexes)
    return Result(analysis, coverage, analysis.outcomes, findings, comparison.known, comparison.fixed, None)
