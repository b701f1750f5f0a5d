"""kvdoc check"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from kvdoc.base.prose import count
from kvdoc.base.settings import BASELINE_NAME
from kvdoc.cli.output import emit, notify, print_lines
from kvdoc.cli.session import common_options, paths_argument, session, since_option, staged_option
from kvdoc.report.terminal import Paint
from kvdoc.walker.root import locate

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
    if diff and output_format != "text":
        raise click.UsageError(f"--diff prints a patch, so it cannot be combined with --format {output_format}.")
    with session(locate(paths), fixing=fix or diff, since=since, no_baseline=no_baseline, **options) as workspace:
        from kvdoc.report import text

        if fix or diff:
            changes = workspace.fix(notify, named=bool(paths), dry_run=diff)
            if diff:
                _show_patch([line for change in changes for line in change.diff()])
                errors = workspace.check().errors
                notify(f"--fix would change {count(len(changes), 'file')}, and leave {count(errors, 'error')}.")
                return int(len(changes) + errors > 0)
        if update_baseline:
            added = workspace.update_baseline()
            notify(f"{BASELINE_NAME} now holds {count(len(workspace.known), 'finding')}, {added} of them new.")
        result = workspace.check()
        result.failing = ("error", "warning") if fail_on == "warning" else ("error",)
        if output_format == "text":
            result.staged = workspace.staged_changes()
            print_lines(text.render(result, Paint.for_stdout()))
        else:
            emit(import_module(f"kvdoc.report.{output_format}").render(result))
        return int(any(finding.severity in result.failing for finding in result.findings))


def _show_patch(lines: list[str]) -> None:
    """A patch must keep its bytes, so it is escaped only where a terminal or a CI runner would act on them."""
    if sys.stdout.isatty() or os.environ.get("GITHUB_ACTIONS"):
        paint = Paint.for_stdout()
        print_lines(paint(line.rstrip("\r\n"), {"+": "green", "-": "red"}.get(line[0], "")) for line in lines)
    elif lines:
        emit("".join(lines))
