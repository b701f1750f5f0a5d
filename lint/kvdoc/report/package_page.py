"""Why a package has its status."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kvdoc.api.package import Package
from kvdoc.base import paths
from kvdoc.base.model import Evidence
from kvdoc.base.prose import count
from kvdoc.check.engine import Analysis
from kvdoc.facts.source import REST_MARKER
from kvdoc.report.items import summary
from kvdoc.report.terminal import Paint
from kvdoc.report.text import Places, finding_lines

MAX_LISTED = 12
STATUSES = {
    "documented": "Every entry has its three fields.",
    "short-form": "It uses the short form, with its KV Cache effect field.",
    "incomplete": "The section is begun, but a field is absent or empty.",
    "missing": "It owes the section, and has none.",
    "exempt": "The config exempts it.",
    "not-required": "Nothing in its shipped source writes request content, and it has no section.",
}


def render(analysis: Analysis, path: str, paint: Paint) -> Iterator[str]:
    package = analysis.project.package(path)
    places = Places(analysis.tree, paint)
    yield f"{paint(path, 'bold')}: {paint(package.status, 'bold')}"
    yield STATUSES[package.status]
    if package.items:
        yield f"It shows the model: {summary(package.items)}. `kvdoc show` lists it."
    if package.is_strict:
        yield "The strict preset asks the section of every package."
    findings = sorted(analysis.judge(package).findings, key=lambda finding: finding.span)
    sections = {
        "Evidence": _evidence(package, places, paint),
        "Entries": map(paint, _entries(package)),
        "Config": map(paint, _config(package)),
        "Tool order": map(paint, _tool_orders(package)),
        "Skipped files": map(paint, _skipped(package)),
        "Findings": (line for finding in findings for line in finding_lines(finding, places, paint)),
        "To overrule": map(
            paint, overruling(path, package.evidence, is_exempt=bool(package.exemption), is_strict=package.is_strict)
        ),
    }
    for title, lines in sections.items():
        if body := [f"  {line}" for line in lines]:
            yield from ("", paint(title, "bold"), *body)


def _evidence(package: Package, places: Places, paint: Paint) -> Iterator[str]:
    for evidence in package.evidence[:MAX_LISTED]:
        strength = "sure" if evidence.sure else "likely"
        yield paint(f"{places.line(evidence.span)}: {evidence.meaning} ({evidence.signal}, {strength})")
        yield from places.excerpt(evidence.span)
    if len(package.evidence) > MAX_LISTED:
        yield f"and {len(package.evidence) - MAX_LISTED} more"
    if not package.evidence:
        yield f"None, in {count(len(package.sources), 'shipped source file')}."


def _entries(package: Package) -> Iterator[str]:
    for entry in package.readme.entries:
        yield f"{package.at(entry.line)}: {entry.title or 'untitled'} ({entry.cache_class})"


def _config(package: Package) -> Iterator[str]:
    settings = package.settings
    lists = {
        "packages": settings.packages or {},
        "model-visible": settings.model_visible,
        "exempt": settings.exempt,
        "short-form": settings.short_form,
    }
    for key, listed in lists.items():
        if pattern := paths.first_match(listed, package.path):
            listing = listed[pattern]
            yield f"{listing.span}: `{key}` lists {pattern}" + (f": {listing.reason}" if listing.reason else "")
    for pattern, listing in settings.exclude.items():
        if pattern.lstrip("/").startswith((package.path + "/", "*")) or "/" not in pattern.rstrip("/"):
            yield f"{listing.span}: `exclude` leaves out {pattern}"


def _tool_orders(package: Package) -> Iterator[str]:
    for path, data in package.data.items():
        for order in data.tool_orders:
            names = [name or "(computed)" for name, _ in order.names]
            # The harness sorts as JavaScript does, by UTF-16 code unit.
            rest = sorted(package.project.tools - set(names), key=lambda name: name.encode("utf-16-be"))
            tools = [tool for name in names for tool in (rest if name == REST_MARKER else [name])]
            yield f"{path}:{order.spot[0]}: {', '.join(tools)}"


def _skipped(package: Package) -> Iterator[str]:
    yield from (f"{span.path} {fault}" for span, fault in package.faults())
    reasons = defaultdict(list)
    for path, why in package.skipped():
        reasons[why].append(path)
    for why, (first, *others) in reasons.items():
        yield f"{first} {why}, like {len(others)} more" if others else f"{first} {why}"


def overruling(path: str, evidence: Sequence[Evidence], *, is_exempt: bool, is_strict: bool) -> Iterator[str]:
    if is_exempt:
        yield "Remove it from `exempt` in .kvdoc.yaml."
    elif evidence or is_strict:
        # An exemption is itself an error while there is sure evidence against it.
        sure = list(dict.fromkeys(e.span.path for e in evidence if e.contradicts_none))
        if sure:
            files = ", ".join(_as_yaml(_pattern_for(file)) for file in sure[:MAX_LISTED])
            yield f"If this code never reaches a model, add to .kvdoc.yaml:  exclude: [{files}]"
        if not sure or len(evidence) > sum(e.span.path in sure for e in evidence):
            yield f"{'Then' if sure else 'If the model never sees it,'} add:  exempt: {{{_as_yaml(path)}: the reason}}"
    else:
        yield f"If the model does see it, add to .kvdoc.yaml:  model-visible: [{_as_yaml(path)}]"
        yield "To teach kvdoc your framework's API, add a pattern under `signals`."


def _pattern_for(file: str) -> str:
    """In gitignore's syntax, where a name with no slash would match in every folder."""
    escaped = re.sub(r"[\\*?\[\]]|^[#!]", r"\\\g<0>", file)
    return escaped if "/" in file else "/" + escaped


def _as_yaml(text: str) -> str:
    is_plain = re.fullmatch(r"\.|[A-Za-z/][\w./-]*", text) and text.lower() not in ("true", "false", "null")
    return text if is_plain else "'" + text.replace("'", "''") + "'"
