"""SARIF 2.1.0, for code scanning."""

import re
from typing import Any
from urllib.parse import quote

from kvdoc import __version__
from kvdoc.base.model import Finding, Span
from kvdoc.check.result import Result
from kvdoc.report.ci import fingerprinted, one_line, top_prefix
from kvdoc.report.json import dumps
from kvdoc.report.lines import line_reader
from kvdoc.report.rule_page import page, paragraphs
from kvdoc.report.terminal import safe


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
    line_at = line_reader(result.analysis.tree)

    def location(span: Span) -> dict[str, Any]:
        width = len(line_at(span))
        region = {"startLine": span.line, "startColumn": span.column}
        region |= {"endLine": span.end_line or span.line, "endColumn": span.end_column or max(width + 1, span.column)}
        uri = quote(top_prefix(result) + span.path)
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": indexes[finding.rule],
            "level": finding.severity,
            "message": {"text": _text(one_line(finding)) + _links(finding)},
            "locations": [location(finding.span)],
            "relatedLocations": [
                {"id": number, "message": {"text": _text(safe(related.note))}, **location(related.span)}
                for number, related in enumerate(finding.related, 1)
            ],
            "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint[:16]}:1", "kvdoc/v1": fingerprint},
        }
        for finding, fingerprint in fingerprinted(result.findings)
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _text(text: str) -> str:
    """`[text](target)` would be a link, and `{0}` a placeholder."""
    return re.sub(r"\{\d+\}", r"{\g<0>}", text.replace("](", "\\]("))


def _links(finding: Finding) -> str:
    """GitHub shows a related location only if the message links to it."""
    notes = (re.sub(r"[\[\]\\]", r"\\\g<0>", _text(safe(related.note))) for related in finding.related)
    return "".join(f" [{note}]({number})." for number, note in enumerate(notes, 1))
