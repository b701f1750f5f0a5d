"""The command line's entry point."""

import gc
import io
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # A run is short and makes few cycles, so the collector would only cost time.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # Loading is half of a short run, so Ctrl-C often lands in it.
        from kvdoc.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    # Everything is written and closed by now. Tearing the interpreter down would only cost time.
    os._exit(status)
