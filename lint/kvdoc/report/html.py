"""The coverage report as a page. Its script draws the packages from the embedded data, always as text."""

from markupsafe import Markup

from kvdoc.check.result import Result
from kvdoc.report import details
from kvdoc.report.coverage import METRICS, by_folder, figures, the_rest
from kvdoc.report.json import dumps
from kvdoc.report.page import render_page

MAX_FIRST = 8


def render(result: Result) -> str:
    rules = result.analysis.ruleset.rules
    data = details.document(result)
    data["folders"] = [[folder, [o.path for o in group]] for folder, group in by_folder(result.outcomes).items()]
    data["prefix_rules"] = [name for name, rule in rules.items() if rule.family == "prefix"]
    first = details.to_fix_first(result)
    return render_page(
        "report",
        figures=figures(result.coverage),
        metrics=METRICS,
        rest=the_rest(result),
        first=first[:MAX_FIRST],
        more=max(len(first) - MAX_FIRST, 0),
        since=result.since,
        data=Markup(dumps(data, indent=-1).replace("<", "\\u003c")),
    )
