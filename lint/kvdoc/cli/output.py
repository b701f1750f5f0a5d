"""Where a command's text goes."""

import os
import sys
from collections.abc import Iterable

import click

from kvdoc.report.terminal import safe


def print_lines(lines: Iterable[str]) -> None:
    """Text for a person, in the console's own encoding."""
    _write("".join(line + "\n" for line in lines).encode(sys.stdout.encoding, "backslashreplace"))


def emit(document: str) -> None:
    """A document for a program: UTF-8, whatever the console's encoding."""
    _write(_encoded(document))


def notify(message: str) -> None:
    print(safe(message), file=sys.stderr)


def _encoded(document: str) -> bytes:
    return (document.removesuffix("\n") + "\n").encode(errors="replace")


def _write(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    except BrokenPipeError:
        # Whoever was reading has seen enough. The exit status still tells what was found.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def format_for(output: str | None, formats: Iterable[str]) -> str | None:
    """The format that an output file's suffix asks for."""
    suffix = os.path.splitext(output or "")[1][1:].lower()
    name = {"htm": "html", "md": "markdown"}.get(suffix, suffix)
    return name if name in formats else None


def refuse_page_on_terminal(output_format: str, output: str | None, command: str) -> None:
    if output_format == "html" and output is None and sys.stdout.isatty():
        raise click.UsageError(f"an HTML page is no use on a terminal. Try: kvdoc {command} --output kvdoc.html")


def deliver(document: str, output: str | None, inputs: Iterable[str]) -> None:
    """`inputs` are the files that the run reads."""
    from kvdoc.base.writing import write_output

    if output is None or output == "-":
        emit(document)
    else:
        write_output(output, _encoded(document), inputs)
        notify(f"Wrote {output}")
