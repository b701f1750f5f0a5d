"""kvdoc report"""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from kvdoc.cli.output import deliver, format_for, refuse_page_on_terminal
from kvdoc.cli.session import common_options, output_option, paths_argument, session, since_option
from kvdoc.walker.root import locate

MODULES = {"html": "html", "markdown": "markdown", "json": "details", "svg": "badge", "shields": "shields"}


@click.command()
@paths_argument
@click.option(
    "--format",
    "output_format",
    type=click.Choice(list(MODULES)),
    help="The default follows the output file's suffix, and is otherwise html.",
)
@output_option
@since_option
@common_options
def report(paths: Sequence[str], output_format: str | None, output: str | None, **options: Any) -> None:
    """Write the coverage report: a page, a pull-request comment, data or a badge."""
    output_format = output_format or format_for(output, MODULES) or "html"
    refuse_page_on_terminal(output_format, output, "report")
    with session(locate(paths), **options) as workspace:
        result = workspace.check()
        deliver(
            import_module(f"kvdoc.report.{MODULES[output_format]}").render(result), output, result.analysis.inputs()
        )
