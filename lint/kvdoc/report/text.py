"""Findings for a person at a terminal."""

import os
from collections.abc import Iterator

from kvdoc.base.model import Finding, Span
from kvdoc.base.prose import count
from kvdoc.base.settings import BASELINE_NAME
from kvdoc.check.result import Result
from kvdoc.report.lines import line_reader
from kvdoc.report.terminal import Paint
from kvdoc.walker.tree import Tree

EXCERPT_WIDTH = 140


class Places:
    """Shows places as paths that open from the working directory, with their lines."""

    def __init__(self, tree: Tree, paint: Paint) -> None:
        self._root = tree.root
        self._at_root = os.getcwd() == tree.root
        self._paint = paint
        self._line_at = line_reader(tree)

    def line(self, span: Span) -> str:
        return f"{span.path if self._at_root else os.path.relpath(os.path.join(self._root, span.path))}:{span.line}"

    def excerpt(self, span: Span) -> Iterator[str]:
        line = self._line_at(span)
        start = span.column - 41 if span.column > EXCERPT_WIDTH - 40 else 0
        if shown := line[start : start + EXCERPT_WIDTH].strip():
            if start:
                shown = "…" + shown
            if len(line) > start + EXCERPT_WIDTH:
                shown += "…"
            yield f"{self._paint(f'{span.line:>5} |', 'dim')} {self._paint(shown)}"


def render(result: Result, paint: Paint) -> Iterator[str]:
    places = Places(result.analysis.tree, paint)
    for finding in result.findings:
        yield from finding_lines(finding, places, paint)
        yield ""
    yield from summary(result, paint)


def finding_lines(finding: Finding, places: Places, paint: Paint) -> Iterator[str]:
    span = finding.span
    where = paint(f"{places.line(span)}:{span.column}:", "bold")
    yield f"{where} {paint(f'{finding.severity}[{finding.rule}]', finding.severity)} {paint(finding.message)}"
    yield from places.excerpt(span)
    for related in finding.related:
        yield f"  {paint('note:', 'note')} {paint(f'{places.line(related.span)}: {related.note}')}"
        yield from places.excerpt(related.span)
    yield f"  {paint('help:', 'note')} {paint(finding.help_with_legend)}"


def summary(result: Result, paint: Paint) -> Iterator[str]:
    if result.since:
        yield f"{count(len(result.since.changed), 'package')} changed since {paint(result.since.ref)}."
        from kvdoc.report.changes import render as render_changes

        yield from render_changes(result.since, paint)
    if result.staged:
        from kvdoc.report.changes import staged_line

        yield paint(staged_line(result.staged), "warning")
    errors, warnings = result.errors, len(result.findings) - result.errors
    tally = [count(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number]
    verdict = (
        paint(f"{' and '.join(tally)}.", "error" if errors else "warning") if tally else paint("No findings.", "good")
    )
    if fixable := sum(finding.fixable for finding in result.findings):
        verdict += f" `kvdoc check --fix` can start on {fixable}."
    if result.known:
        verdict += f" {len(result.known):,} known in {BASELINE_NAME} (`--no-baseline` shows them)."
    yield verdict
    yield coverage_line(result)


def coverage_line(result: Result) -> str:
    figures = result.coverage
    return (
        f"Coverage: {figures.required} required ({figures.required.percent}), "
        f"{figures.packages} packages, {figures.readmes} READMEs."
    )
