"""What the CI formats share."""

from collections import Counter
from collections.abc import Iterator

from kvdoc.base.cache import digest
from kvdoc.base.model import Finding
from kvdoc.check.result import Result
from kvdoc.report.terminal import safe


def top_prefix(result: Result) -> str:
    """CI services place a finding from the top of the repository, which may be above the root."""
    git = result.analysis.tree.git
    return git.prefix if git else ""


def full_text(finding: Finding) -> str:
    notes = [f"{related.span}: {related.note}" for related in finding.related]
    return "\n".join(map(safe, [finding.message, *notes, finding.help_with_legend]))


def one_line(finding: Finding) -> str:
    return safe(f"{finding.message.rstrip('?.')}. {finding.help_with_legend}")


def fingerprinted(findings: list[Finding]) -> Iterator[tuple[Finding, str]]:
    """A fingerprint survives edits around its finding, and no two are equal."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        seen[finding.identity] += 1
        yield finding, digest(finding.identity, seen[finding.identity])
