"""The report as data: the JSON of `check`, with each package's entries and items."""

from typing import Any

from kvdoc.base.model import LACKING, Finding, Outcome
from kvdoc.check.result import Result
from kvdoc.facts.readme import Entry, Readme
from kvdoc.report import items, json

# A package takes the class of the entry that can do most to the prefix.
CLASSES = ("replacing", "prefix-stable", "unclassed", "append-only", "independent", "none")


def render(result: Result) -> str:
    return json.dumps(document(result))


def document(result: Result) -> dict[str, Any]:
    analysis = result.analysis
    analysis.store.prepare_readmes(outcome.readme for outcome in result.outcomes if outcome.readme)
    data = json.document(result)
    for package, outcome in zip(data["packages"], result.outcomes, strict=True):
        package |= _details(outcome, analysis.store.readme(outcome.readme) if outcome.readme else Readme())
        package |= items.package(analysis.items(outcome.path))
    data["known_findings"] = [json.finding(finding) for finding in result.known]
    return data


def to_fix_first(result: Result) -> list[Finding]:
    """One finding for each package: new errors first, and false claims and breaks before gaps."""
    families = {name: rule.family for name, rule in result.analysis.ruleset.rules.items()}
    weights = {outcome.path: len(outcome.evidence) for outcome in result.outcomes}
    known = set(result.known)

    def urgency(finding: Finding) -> tuple[object, ...]:
        untrue = families[finding.rule] in ("truth", "prefix")
        blocks = finding.severity == "error" and finding not in known
        return not blocks, not untrue, finding.severity, -weights.get(finding.package or "", 0), finding.span

    firsts: dict[str | None, Finding] = {}
    for finding in sorted([*result.findings, *result.known], key=urgency):
        firsts.setdefault(finding.package, finding)
    return list(firsts.values())


def _details(outcome: Outcome, readme: Readme) -> dict[str, Any]:
    entries = [_entry(entry) for entry in readme.entries]
    classes = {entry["cache_class"] for entry in entries}
    unknown = "unclassed" if outcome.status in LACKING else "none"
    return {
        "cache_class": next((name for name in CLASSES if name in classes), unknown),
        "quoted_bytes": sum(len(block.text.encode()) for _, block in readme.quotes()),
        "statement": readme.statement.text if readme.short_form and readme.statement else None,
        "entries": entries,
    }


def _entry(entry: Entry) -> dict[str, Any]:
    return {
        "title": entry.title,
        "line": entry.line,
        "cache_class": entry.cache_class,
        "fields": [
            {"name": field.name, "text": field.text, "quotes": [block.text for block in field.quotes]}
            for field in entry.fields
        ],
    }
