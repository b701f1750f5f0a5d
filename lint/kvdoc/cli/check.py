"""kvdoc check"""

import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from kvdoc.base.model import Finding, Known
from kvdoc.base.prose import count
from kvdoc.base.settings import BASELINE_NAME
from kvdoc.cli.output import emit, notify, show
from kvdoc.cli.session import common_options, paths_argument, session, since_option, staged_option
from kvdoc.report.terminal import Paint
from kvdoc.walker.root import locate

if TYPE_CHECKING:
    from kvdoc.check.engine import Analysis

FORMATS = ("text", "json", "github", "sarif", "gitlab", "junit")


@click.command()
@paths_argument
@click.option("--format", "output_format", type=click.Choice(FORMATS), default="text", help="The default is text.")
@click.option("--fix", is_flag=True, help="Draft what is missing, and refresh blocks, quotes and headings.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("--select", metavar="RULES", multiple=True, help="Run only these rules or families.")
@click.option("--ignore", metavar="RULES", multiple=True, help="Leave out these rules or families.")
@click.option("--fail-on", type=click.Choice(["error", "warning"]), default="error", help="The default is error.")
@staged_option
@since_option
@click.option("--update-baseline", is_flag=True, help="Record today's findings as known.")
@click.option("--no-baseline", is_flag=True, help="Report known findings too.")
@common_options
def check(
    paths: Sequence[str],
    output_format: str,
    fix: bool,
    diff: bool,
    fail_on: str,
    since: str | None,
    update_baseline: bool,
    no_baseline: bool,
    **options: Any,
) -> int:
    """Report findings, then the coverage figures. A file stands for its package."""
    if update_baseline and (since or diff or no_baseline):
        raise click.UsageError("--update-baseline cannot be combined with --since, --diff or --no-baseline.")
    with session(locate(paths), fixing=fix or diff, since=since, **options) as workspace:
        from kvdoc.check import baseline
        from kvdoc.check.result import conclude
        from kvdoc.check.since import staged_changes
        from kvdoc.report import text

        analysis = workspace.analysis
        known = [] if no_baseline else baseline.read(analysis.tree)
        verdict = partial(conclude, ref=since, uses_baseline=not no_baseline)
        if fix or diff:
            packages = {outcome.path for outcome in verdict(analysis, known).outcomes} if since else None
            analysis, known, changes = _fix(analysis, known, packages, named=bool(paths), dry_run=diff)
            if diff:
                errors = verdict(analysis, known).errors
                notify(f"--fix would change {count(changes, 'file')}, and leave {count(errors, 'error')}.")
                return int(changes + errors > 0)
        if update_baseline:
            before, known = {entry.identity for entry in known}, baseline.updated(analysis, known)
            baseline.write(analysis.tree, known)
            added = sum(entry.identity not in before for entry in known)
            notify(f"{BASELINE_NAME} now holds {count(len(known), 'finding')}, {added} of them new.")
        result = verdict(analysis, known)
        result.failing = ("error", "warning") if fail_on == "warning" else ("error",)
        if output_format == "text":
            result.staged = [] if since else staged_changes(analysis)
            show(text.render(result, Paint.for_stdout()))
        else:
            emit(import_module(f"kvdoc.report.{output_format}").render(result))
        return int(any(finding.severity in result.failing for finding in result.findings))


def _fix(
    analysis: "Analysis", known: list[Known], packages: set[str] | None, *, named: bool, dry_run: bool
) -> tuple["Analysis", list[Known], int]:
    from kvdoc.check import baseline, fixes

    # An outline turns a known finding into new errors, so it waits until someone names the package.
    started = set(analysis.selected) if named else set()
    if named and analysis.place.is_whole and any(outcome.path == "." for outcome in analysis.outcomes):
        started = {"."}

    def wanted(state: "Analysis") -> list[Finding]:
        comparison = baseline.compare(state, known)
        findings = [*comparison.new, *(finding for finding in comparison.known if finding.package in started)]
        return [finding for finding in findings if packages is None or finding.package in packages]

    fixed = fixes.fix(analysis, wanted)
    refused = dict(fixed.refused)
    if not dry_run:
        for change in fixed.changes:
            if change.write(analysis.tree):
                notify(f"{'Created' if change.before is None else 'Fixed'} {change.path}")
            else:
                refused[change.path] = fixes.SAVED_MEANWHILE
    for path, why in refused.items():
        notify(f"Left {path} alone: {why}.")
    comparison = baseline.compare(fixed.analysis, known)
    gone = [entry for entry in comparison.fixed if entry.path not in refused]
    changes = fixed.changes
    if gone:
        known = baseline.without(known, gone)
        changes = [*changes, fixes.Change(BASELINE_NAME, analysis.tree.document(BASELINE_NAME), baseline.encode(known))]
        if not dry_run:
            baseline.write(analysis.tree, known)
            notify(f"Dropped {count(len(gone), 'fixed finding')} from {BASELINE_NAME}")
    if dry_run:
        _show_patch([line for change in changes for line in change.diff()])
    if waiting := sum(finding.fixable and finding.package not in started for finding in comparison.known):
        notify(f"Left {count(waiting, 'known finding')} alone. To fix a package's, name it: kvdoc check --fix PATH")
    return fixed.analysis, known, len(changes)


def _show_patch(lines: list[str]) -> None:
    """A patch must keep its bytes, so it is escaped only where a terminal or a CI runner would act on them."""
    if sys.stdout.isatty() or os.environ.get("GITHUB_ACTIONS"):
        paint = Paint.for_stdout()
        show(paint(line.rstrip("\r\n"), {"+": "green", "-": "red"}.get(line[0], "")) for line in lines)
    elif lines:
        emit("".join(lines))
