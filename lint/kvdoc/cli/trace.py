"""kvdoc trace"""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import click

from kvdoc.cli.output import deliver, format_for, print_lines, refuse_page_on_terminal
from kvdoc.cli.session import common_options, open_workspace, output_option
from kvdoc.report.terminal import Paint
from kvdoc.trace import CAUSES
from kvdoc.walker.root import is_project, locate


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--format", "output_format", type=click.Choice(["text", "json", "html"]), help="The default is text.")
@click.option(
    "--allow",
    metavar="CAUSE",
    multiple=True,
    type=click.Choice(CAUSES),
    help=f"Pass breaks of this cause: {', '.join(CAUSES)}.",
)
@output_option
@common_options
def trace(
    files: Sequence[str], output_format: str | None, allow: Sequence[str], output: str | None, **options: Any
) -> int:
    """Show where recorded requests lose their prefix, and whose text it is.

    FILE is JSON Lines, JSON, a cassette, HAR, or a log from OpenTelemetry, Langfuse, LangSmith, LiteLLM or Bedrock.
    It may be gzipped.
    """
    from kvdoc.trace import page, run, views
    from kvdoc.trace.owners import Owners, ProjectOwners

    output_format = output_format or format_for(output, ("html", "json")) or "text"
    refuse_page_on_terminal(output_format, output, "trace FILE...")
    with ExitStack() as stack:
        folder = _project_folder(files[0])
        analysis = stack.enter_context(open_workspace(locate([folder]).whole(), **options)).analysis if folder else None
        result = run.trace(files, ProjectOwners(analysis) if analysis else Owners(), allow)
    inputs = [*files, *(analysis.inputs() if analysis and output else [])]
    if output_format != "text":
        deliver((views.json if output_format == "json" else page.html)(result), output, inputs)
    elif output:
        deliver("\n".join(views.text(result, Paint(colour=False))), output, inputs)
    else:
        print_lines(views.text(result, Paint.for_stdout()))
    return int(any(map(result.fails, result.steps)))


def _project_folder(recording: str) -> str | None:
    """Where to look for owners. A folder that is no project may be a home directory, which is not ours to walk."""
    here, beside = os.getcwd(), os.path.dirname(os.path.abspath(recording))
    folders = [beside, here] if beside.startswith(here + os.sep) else [here, beside]
    return next(filter(is_project, folders), None)
