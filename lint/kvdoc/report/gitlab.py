"""GitLab's Code Quality report."""

from kvdoc.check.result import Result
from kvdoc.report.ci import fingerprinted, one_line, top_prefix
from kvdoc.report.json import dumps


def render(result: Result) -> str:
    return dumps(
        [
            {
                "description": one_line(finding),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {"path": top_prefix(result) + finding.span.path, "lines": {"begin": finding.span.line}},
            }
            for finding, fingerprint in fingerprinted(result.findings)
        ]
    )
