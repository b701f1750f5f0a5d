"""SARIF 2.1.0, for code scanning."""

import re
from typing import Any
from urllib.parse import quote

from kvdoc import __version__
from kvdoc.model import Span
from kvdoc.report.ci import fingerprinted, one_line
from kvdoc.report.json import dumps
from kvdoc.report.rule_page import page, paragraphs
from kvdoc.report.terminal import safe
from kvdoc.result import Result


def render(result: Result) -> str:
    severities = result.analysis.settings.severities
    rules = [rule for rule in result.analysis.ruleset.rules.values() if rule.name in severities]
    indexes = {rule.name: index for index, rule in enumerate(rules)}
    driver = {
        "name": "kvdoc",
        "version": __version__,
        "rules": [
            {
                "id": rule.name,
                "shortDescription": {"text": paragraphs(rule)[0]},
                "fullDescription": {"text": paragraphs(rule)[1]},
                "help": {"text": page(rule), "markdown": page(rule)},
                "defaultConfiguration": {"level": severities[rule.name]},
            }
            for rule in rules
        ],
    }
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": indexes[finding.rule],
            "level": finding.severity,
            "message": _message(one_line(finding)),
            "locations": [_location(finding.span)],
            "relatedLocations": [
                {"id": number, "message": _message(safe(related.note)), **_location(related.span)}
                for number, related in enumerate(finding.related)
            ],
            "partialFingerprints": {"kvdoc/v1": fingerprint},
        }
        for finding, fingerprint in fingerprinted(result.findings)
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _message(text: str) -> dict[str, str]:
    """`[text](target)` would be a link, and `{0}` a placeholder."""
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text.replace("](", "\\]("))}


def _location(span: Span) -> dict[str, Any]:
    region = {"startLine": span.line, "startColumn": span.column}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(span.path)}, "region": region}}
