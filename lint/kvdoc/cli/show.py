"""kvdoc show"""

from collections.abc import Sequence
from typing import Any

import click

from kvdoc.cli.output import emit, notify, print_lines
from kvdoc.cli.session import common_options, paths_argument, session
from kvdoc.report.terminal import Paint
from kvdoc.walker.root import locate

# Off a terminal, there is room for the start of each text.
UNKNOWN_WIDTH = 160


@click.command()
@paths_argument
@click.option("--full", is_flag=True, help="Print each text whole, with its parameters.")
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="The default is text."
)
@common_options
def show(paths: Sequence[str], full: bool, output_format: str, **options: Any) -> None:
    """List each tool, prompt and message that a package shows the model, with its cost."""
    # No rule is asked for, but running the usual ones leaves the cache ready for `check`.
    with session(locate(paths), **options) as workspace:
        from shutil import get_terminal_size

        from kvdoc.report import items
        from kvdoc.report.coverage import not_read
        from kvdoc.report.json import dumps

        analysis = workspace.analysis
        if output_format == "json":
            emit(dumps(items.document(analysis)))
        else:
            width = get_terminal_size((UNKNOWN_WIDTH, 0)).columns
            print_lines([*items.render(analysis, Paint.for_stdout(), full=full, width=width), *not_read(analysis)])
        for finding in analysis.findings:
            if analysis.ruleset.rules[finding.rule].marks_gaps:
                notify(f"kvdoc: {finding.span}: {finding.message}.")
