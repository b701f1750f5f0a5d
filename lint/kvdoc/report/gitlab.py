"""GitLab's Code Quality report."""

from kvdoc.report.ci import fingerprinted
from kvdoc.report.json import dumps
from kvdoc.report.terminal import safe
from kvdoc.result import Result


def render(result: Result) -> str:
    return dumps(
        [
            {
                "description": safe(f"{finding.message.rstrip('?.')}. {finding.help}"),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {"path": finding.span.path, "lines": {"begin": finding.span.line}},
            }
            for finding, fingerprint in fingerprinted(result.findings)
        ]
    )
