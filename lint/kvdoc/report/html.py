"""The report as a page. Its script draws the packages from the embedded data."""

import os
from collections import Counter
from typing import Any

from markupsafe import Markup

from kvdoc.base.model import Outcome
from kvdoc.base.prose import count, shorten
from kvdoc.check.engine import Analysis
from kvdoc.check.result import Result
from kvdoc.report import changes, details
from kvdoc.report.coverage import METRICS, by_folder, figures, not_read, the_rest
from kvdoc.report.json import dumps
from kvdoc.report.lines import line_reader
from kvdoc.report.package_page import MAX_LISTED, STATUSES, overruling
from kvdoc.report.page import render_page
from kvdoc.walker.manifests import import_name

LINE_WIDTH = 160


def render(result: Result) -> str:
    analysis = result.analysis
    data = details.document(result)
    analysis.store.prepare_sections(outcome.readme for outcome in result.outcomes if outcome.readme)
    labels = _labels([outcome.path for outcome in result.outcomes])
    for package, outcome in zip(data["packages"], result.outcomes, strict=True):
        del package["entries"]
        package |= {"label": labels[outcome.path], **_about(analysis, outcome)}
    data["folders"] = [[folder, [o.path for o in group]] for folder, group in by_folder(result.outcomes).items()]
    data["prefix_rules"] = [name for name, rule in analysis.ruleset.rules.items() if rule.family == "prefix"]
    data["statuses"] = STATUSES
    place, git = analysis.place, analysis.tree.git
    tally = [(result.errors, "error"), (len(result.findings) - result.errors, "warning")]
    return render_page(
        "report",
        repository=os.path.basename(place.top or place.root),
        scope=(git.prefix if git else "") + ("" if place.is_whole else ", ".join([*place.folders, *place.files])),
        commit=git.head() if git else "",
        tally=[(count(number, severity), severity if number else "good") for number, severity in tally],
        known=len(result.known),
        figures=figures(result.coverage),
        metrics=METRICS,
        rest=the_rest(result),
        uncovered=_uncovered(analysis),
        not_read=not_read(analysis),
        since=result.since,
        changes=changes,
        data=Markup(dumps(data, indent=-1).replace("<", "\\u003c")),
    )


def _about(analysis: Analysis, outcome: Outcome) -> dict[str, Any]:
    """What `explain` says of a package, and its section as it is written."""
    layout, settings = analysis.found.layouts[outcome.path], analysis.settings
    line_at = line_reader(analysis.tree)
    exemption = settings.exemption_of(outcome.path)
    is_strict = analysis.project.package(outcome.path).is_strict
    return {
        "name": import_name(layout.manifest, analysis.tree.text(layout.manifest)),
        "section": analysis.store.section_html(outcome.readme) if outcome.readme else "",
        "evidence": [
            {
                "path": one.span.path,
                "line": one.span.line,
                "meaning": one.meaning,
                "sure": one.sure,
                "code": shorten(line_at(one.span), LINE_WIDTH) if one.span.path in analysis.tree.ids else "",
            }
            for one in outcome.evidence[:MAX_LISTED]
        ],
        "exemption": exemption.reason if exemption else None,
        "overruling": list(overruling(outcome.path, outcome.evidence, is_exempt=bool(exemption), is_strict=is_strict)),
    }


def _uncovered(analysis: Analysis) -> list[tuple[str, str]]:
    """Each README without the field, and its package, if it has one."""
    own = [(one.readme, one.path) for one in analysis.outcomes if one.readme and not one.has_cache_field]
    return [*own, *((path, "") for path, has_field in analysis.indexes.items() if not has_field)]


def _labels(packages: list[str]) -> dict[str, str]:
    """The shortest end of each path that no other has."""
    endings = {path: ["/".join(path.split("/")[-size:]) for size in range(1, path.count("/") + 2)] for path in packages}
    counts = Counter(ending for own in endings.values() for ending in own)
    labels = {path: next((ending for ending in own if counts[ending] == 1), path) for path, own in endings.items()}
    return labels | {".": "(root)"}
