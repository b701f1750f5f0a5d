"""The coverage report for a pull-request comment or a step summary."""

import re
from collections.abc import Iterable, Iterator

from kvdoc.base.model import LACKING, Coverage
from kvdoc.base.prose import count, shorten
from kvdoc.check.result import Result
from kvdoc.report.coverage import METRICS, by_folder, figures, not_read, reason, the_rest
from kvdoc.report.details import to_fix_first
from kvdoc.report.terminal import safe

# A comment holds 65,536 characters, and a report has at most five lists.
LIST_BYTES = 12_000


def render(result: Result) -> str:
    return "\n".join(_lines(result))


def _lines(result: Result) -> Iterator[str]:
    required, since = result.coverage.required, result.since
    yield from (f"## kvdoc: {required} required packages documented ({required.percent})", "")
    yield from ("| Figure | Covered | Share | |", "|---|--:|--:|---|")
    for metric, figure in figures(result.coverage).items():
        was = f" (was {before})" if since and (before := figures(since.before)[metric]) != figure else ""
        yield f"| {metric} | {figure}{was} | {figure.percent} | {METRICS[metric]} |"
    if rest := the_rest(result):
        yield from ("", rest)
    for line in not_read(result.analysis):
        yield from ("", line)
    if since:
        changes = ([change.package, " and ".join(change.what)] for change in since.interface_changes)
        yield from _table("Interface changes", ["Package", "What changed"], changes)
        regressions = ([r.package, r.before or "new", r.after] for r in since.regressions)
        yield from _table("Newly lacking", ["Package", "Was", "Is"], regressions)
    findings = ([str(f.span), f"{f.severity}: {f.rule}", f.message] for f in to_fix_first(result)[:10])
    yield from _table("Fix first", ["Where", "Rule", "What"], findings)
    lacking = [
        [o.path, reason(o), "".join(str(e.span) for e in o.evidence[:1])]
        for o in result.outcomes
        if o.status in LACKING
    ]
    yield from _table(
        f"Lacking: {count(len(lacking), 'package')}", ["Package", "Why", "Evidence"], lacking, folded=len(lacking) > 10
    )
    groups = {folder: Coverage.of(group, {}) for folder, group in by_folder(result.analysis.outcomes).items()}
    rows = [[folder, str(figure.packages), str(figure.required)] for folder, figure in groups.items()]
    yield from _table("By folder", ["Folder", "Packages", "Required"], rows if len(rows) > 1 else [], folded=True)


def _table(title: str, header: list[str], rows: Iterable[list[str]], *, folded: bool = False) -> Iterator[str]:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    if not lines:
        return
    yield from ("", f"<details><summary>{title}</summary>" if folded else f"### {title}", "")
    yield from (f"| {' | '.join(header)} |", "|---" * len(header) + "|")
    spent = 0
    for shown, line in enumerate(lines):
        if (spent := spent + len(line.encode()) + 1) > LIST_BYTES:
            yield from ("", f"And {len(lines) - shown:,} more; the HTML report has them all.")
            break
        yield line
    yield from ("", "</details>") if folded else ()


def _cell(text: str) -> str:
    """Entities keep markup, links, mentions and emoji codes as plain text."""
    text = re.sub(r"[\\`*_\[\]<>|&~$!]", lambda match: f"&#{ord(match[0])};", safe(shorten(text, 300)))
    # GitHub finds these after it has decoded entities, so they need a word joiner instead.
    return re.sub(r"@(?=\w)|(?<!&)#(?=\d)|:(?=//|\w+:)|www(?=\.)", "\\g<0>&#8288;", text)
