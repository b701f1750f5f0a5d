"""The three figures, by folder, and who is lacking."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kvdoc.base import paths
from kvdoc.base.model import LACKING, Coverage, Figure, Outcome
from kvdoc.base.prose import count
from kvdoc.check.engine import Analysis
from kvdoc.check.result import Result
from kvdoc.report import changes
from kvdoc.report.terminal import Paint
from kvdoc.walker.gaps import unread_languages

METRICS = {
    "required": "packages that owe the section have it",
    "packages": "of all packages have it",
    "readmes": "READMEs have a KV Cache effect field",
}
MAX_FOLDERS = 60


def figures(coverage: Coverage) -> dict[str, Figure]:
    return {metric: getattr(coverage, metric) for metric in METRICS}


def by_folder(outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
    """Groups packages by their parent folder, or by a higher one where that makes too many groups."""
    for depth in range(max((o.path.count("/") for o in outcomes), default=0), -1, -1):
        groups = defaultdict(list)
        for outcome in outcomes:
            groups["/".join(paths.parent(outcome.path).split("/")[: max(depth, 1)])].append(outcome)
        if len(groups) <= MAX_FOLDERS:
            break
    return dict(sorted(groups.items()))


def the_rest(result: Result) -> str:
    """Who the READMEs without the field are."""
    statuses = Counter(o.status for o in result.analysis.outcomes if o.readme and not o.has_cache_field)
    kinds = [
        (list(result.analysis.indexes.values()).count(False), "folder index", "folder indexes"),
        (statuses["exempt"], "exempt package", ""),
        (
            statuses["not-required"],
            "package with no sign of being model-visible",
            "packages with no sign of being model-visible",
        ),
        (statuses["missing"] + statuses["incomplete"], "lacking package", ""),
    ]
    total = sum(number for number, _, _ in kinds)
    parts = ", ".join(count(*kind) for kind in kinds if kind[0])
    return f"The {count(total, 'README')} without the field: {parts}." if total else ""


def not_read(analysis: Analysis) -> list[str]:
    """A line on the languages that the figures say nothing of, if there are any."""
    counts = unread_languages(analysis.tree, analysis.found)
    languages = ", ".join(f"{language} ({count(number, 'file')})" for language, number in counts.most_common())
    return [f"Not read: {languages}. If the model sees it, list its package under `model-visible`."] if counts else []


def reason(outcome: Outcome) -> str:
    """Why a package is lacking, in a few words."""
    if outcome.is_unreadable:
        return "unreadable README"
    if outcome.status == "incomplete":
        return "a field is absent or empty"
    return "no section" if outcome.readme else "no README"


def render(result: Result, paint: Paint) -> Iterator[str]:
    outcomes = result.analysis.outcomes
    groups = by_folder(outcomes)
    if len(groups) > 1:
        yield from _table(groups, paint)
        yield ""
    if lacking := [outcome for outcome in outcomes if outcome.status in LACKING]:
        yield paint("Lacking:", "bold")
        width = min(max(len(outcome.path) for outcome in lacking), 60)
        for outcome in lacking:
            evidence = f"; {outcome.evidence[0].meaning} at {outcome.evidence[0].span}" if outcome.evidence else ""
            yield f"  {paint(outcome.path.ljust(width))}  {paint(reason(outcome) + evidence)}"
        yield ""
    before = figures(result.since.before) if result.since else {}
    width = max(len(str(figure)) for figure in figures(result.coverage).values())
    for metric, figure in figures(result.coverage).items():
        was = f" (was {before[metric]})" if before and before[metric] != figure else ""
        yield f"{metric:<9} {paint(f'{figure!s:>{width}} {figure.percent:>6}', 'bold')}  {METRICS[metric]}{was}"
    if rest := the_rest(result):
        yield from ("", rest)
        quiet = [
            o.path for o in outcomes if o.readme and o.status in ("exempt", "not-required") and not o.has_cache_field
        ]
        if 0 < len(quiet) <= 8:
            yield paint(f"Owing nothing: {', '.join(quiet)}.")
    yield from not_read(result.analysis)
    if result.since:
        yield from changes.render(result.since, paint)
        for regression in result.since.regressions:
            how = f"was {regression.before} and is now" if regression.before else "was added as"
            yield paint(f"{regression.package} {how} {regression.after}.", "error")


def _table(groups: dict[str, list[Outcome]], paint: Paint) -> Iterator[str]:
    width = min(max(len("folder"), *map(len, groups)), 60)
    yield paint(f"{'folder':<{width}}  {'packages':>9}  {'required':>9}", "bold")
    for folder, outcomes in groups.items():
        coverage = Coverage.of(outcomes, {})
        style = "error" if coverage.required.covered < coverage.required.total else ""
        required = paint(f"{coverage.required!s:>9} {coverage.required.percent:>6}", style)
        yield f"{paint(folder.ljust(width))}  {coverage.packages!s:>9}  {required}"
