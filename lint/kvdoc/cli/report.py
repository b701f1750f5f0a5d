"""kvdoc report"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from kvdoc.cli.session import (
    common_options,
    emit,
    notify,
    output_option,
    paths_argument,
    require_packages,
    session,
    since_option,
)

MODULES = {"html": "html", "markdown": "markdown", "json": "details", "svg": "badge", "shields": "shields"}
SUFFIXES = {".html": "html", ".htm": "html", ".md": "markdown", ".json": "json", ".svg": "svg"}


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
def report(
    paths: Sequence[str], output_format: str | None, output: str | None, since: str | None, **options: Any
) -> None:
    """Write the coverage report: a page, a pull-request comment, data or a badge."""
    output_format = output_format or SUFFIXES.get(os.path.splitext(output or "")[1].lower(), "html")
    if output is None and output_format == "html" and sys.stdout.isatty():
        raise click.UsageError("an HTML page is no use on a terminal. Try: kvdoc report --output kvdoc.html")
    with session(paths, compares=since is not None, **options) as analysis:
        from kvdoc import baseline
        from kvdoc.files import write_output
        from kvdoc.result import conclude

        require_packages(analysis)
        known = baseline.read(analysis.place.root)
        result = conclude(analysis, known, since, own_config=not options["config"] and not options["preset"])
        document = import_module(f"kvdoc.report.{MODULES[output_format]}").render(result)
        if output in (None, "-"):
            emit(document)
        else:
            write_output(str(output), document)
            notify(f"Wrote {output}")
