"""Version 1 of the JSON output."""

import re
from typing import Any

from msgspec import json

from kvdoc.base.model import Finding, Outcome, Span
from kvdoc.check.result import Result


def dumps(document: object, indent: int = 2) -> str:
    """Safe in a log too: a CI runner finds no command in it, and a terminal no control character."""
    text = json.format(json.encode(document), indent=indent).decode()
    text = text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")
    return text if text.isascii() else re.sub("[\x80-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text)


def render(result: Result) -> str:
    return dumps(document(result))


def document(result: Result) -> dict[str, Any]:
    return {
        "version": 1,
        "coverage": result.coverage,
        "packages": [_package(outcome) for outcome in result.outcomes],
        "findings": [finding(one) for one in result.findings],
        "baseline": {"known": len(result.known), "fixed": result.fixed},
        "since": result.since,
    }


def _package(outcome: Outcome) -> dict[str, Any]:
    return {
        "path": outcome.path,
        "status": outcome.status,
        "model_visible": bool(outcome.evidence),
        "readme": outcome.readme,
        "evidence": [
            {"path": e.span.path, "line": e.span.line, "signal": e.signal, "kind": e.kind, "sure": e.sure}
            for e in outcome.evidence
        ],
    }


def finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "package": finding.package,
        **_span(finding.span),
        "message": finding.message,
        "help": finding.help,
        "fixable": finding.fixable,
        "differences": [
            dict(zip(("before", "readme", "source", "after"), one, strict=True)) for one in finding.differences
        ],
        "related": [{**_span(related.span), "note": related.note} for related in finding.related],
    }


def _span(span: Span) -> dict[str, Any]:
    return {"path": span.path, "line": span.line, "column": span.column}
