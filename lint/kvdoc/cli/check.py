"""kvdoc check"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from kvdoc.cli.session import (
    common_options,
    emit,
    notify,
    paths_argument,
    require_packages,
    session,
    show,
    since_option,
    staged_option,
)
from kvdoc.model import Finding
from kvdoc.prose import count
from kvdoc.report.terminal import Paint
from kvdoc.settings import BASELINE_NAME

if TYPE_CHECKING:
    from kvdoc.baseline import Known
    from kvdoc.engine import Analysis

FORMATS = ("text", "json", "github", "sarif", "gitlab", "junit")


@click.command()
@paths_argument
@click.option("--format", "output_format", type=click.Choice(FORMATS), default="text", help="The default is text.")
@click.option("--fix", is_flag=True, help="Rewrite headings, order fields, and write outlines for what is missing.")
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
    with session(paths, fixing=fix or diff, compares=since is not None, **options) as analysis:
        from kvdoc import baseline
        from kvdoc.report import text
        from kvdoc.result import conclude

        require_packages(analysis)
        known = [] if no_baseline else baseline.read(analysis.tree)
        if fix or diff:
            changed = conclude(analysis, known, since).outcomes if since else None
            packages = None if changed is None else {outcome.path for outcome in changed}
            analysis, changes = _fix(analysis, known, packages, dry_run=diff)
            if diff:
                errors = conclude(analysis, known, since).errors
                notify(f"--fix would change {count(changes, 'file')}, and leave {count(errors, 'error')}.")
                return int(changes + errors > 0)
        if update_baseline:
            before, known = set(known), baseline.update(analysis, known)
            added = sum(entry not in before for entry in known)
            notify(f"{BASELINE_NAME} now holds {count(len(known), 'finding')}, {added} of them new.")
        result = conclude(analysis, known, since)
        result.failing = ("error", "warning") if fail_on == "warning" else ("error",)
        if output_format == "text":
            show(text.render(result, Paint.for_stdout()))
        else:
            emit(import_module(f"kvdoc.report.{output_format}").render(result))
        return int(any(finding.severity in result.failing for finding in result.findings))


def _fix(
    analysis: "Analysis", known: "list[Known]", packages: set[str] | None, *, dry_run: bool
) -> tuple["Analysis", int]:
    from kvdoc import baseline, fixes
    from kvdoc.files import write_atomically

    def wanted(state: "Analysis") -> list[Finding]:
        # An outline turns a known finding into new errors, so it waits until someone names the package.
        findings = baseline.compare(state, known).new if state.place.is_whole else state.findings
        return [finding for finding in findings if packages is None or finding.package in packages]

    fixed = fixes.fix(analysis, wanted)
    if dry_run:
        _show_patch([line for change in fixed.changes for line in change.diff()])
    for change in [] if dry_run else fixed.changes:
        write_atomically(analysis.tree.on_disk(change.path), change.after)
        notify(f"{'Created' if change.before is None else 'Fixed'} {change.path}")
    for path, why in fixed.refused.items():
        notify(f"Left {path} alone: {why}.")
    if analysis.place.is_whole and (waiting := sum(f.fixable for f in baseline.compare(fixed.analysis, known).known)):
        notify(f"Left {count(waiting, 'known finding')} alone. To fix a package's, name it: kvdoc check --fix PATH")
    return fixed.analysis, len(fixed.changes)


def _show_patch(lines: list[str]) -> None:
    """A patch must keep its bytes, so it is escaped only where a terminal or a CI runner would act on them."""
    if sys.stdout.isatty() or os.environ.get("GITHUB_ACTIONS"):
        paint = Paint.for_stdout()
        show(paint(line.rstrip("\r\n"), {"+": "green", "-": "red"}.get(line[0], "")) for line in lines)
    elif lines:
        emit("".join(lines))
