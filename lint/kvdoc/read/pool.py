"""Spreads the reading of many files over processes, once there are enough to pay for them.

Each worker takes a fixed share and answers once. ProcessPoolExecutor is too slow to start for a short run.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from kvdoc.read.readers import Readers, Reading

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Encoded = tuple[str, bytes]

# A forked worker is ready at once; a spawned one must first import everything.
FORKS = sys.platform == "linux"
FILES_PER_WORKER = 4 if FORKS else 600
# The first pool of a run also pays for importing multiprocessing.
FILES_FOR_FIRST_POOL = 40
MAX_WORKERS = 8
PROGRESS_AFTER_SECONDS = 0.7


def read_all(readers: Readers, readings: list[Reading]) -> Iterator[tuple[Reading, Encoded]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(min(cores, MAX_WORKERS, len(readings) // FILES_PER_WORKER), 1)
    if len(readings) < FILES_FOR_FIRST_POOL and "multiprocessing" not in sys.modules:
        count = 1
    own, *shares = (readings[start::count] for start in range(count))
    # Reading the first file loads its parser, which forked workers then inherit.
    yield from ((reading, readers.read(reading)) for reading in own[:1])
    pipes = [_start(readers, share) for share in shares]
    yield from ((reading, readers.read(reading)) for reading in _with_progress(own[1:]))
    for share, pipe in zip(shares, pipes, strict=True):
        try:
            results = pipe.recv()
        except (EOFError, OSError):
            # The worker did not start, or died. Doing its share here gives the result, or shows the error.
            results = map(readers.read, share)
        yield from zip(share, results, strict=True)


def _start(readers: Readers, share: list[Reading]) -> "Connection":
    import multiprocessing

    context = multiprocessing.get_context("fork") if FORKS else multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs, suppress(OSError):
        context.Process(target=_work, args=(readers, share, theirs, ours), daemon=True).start()
    return ours


def _work(readers: Readers, share: list[Reading], pipe: "Connection", parents_end: "Connection") -> None:
    # Ctrl-C ends a worker without a word, and so does the loss of its parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parents_end.close()
    with suppress(Exception):
        pipe.send([readers.read(reading) for reading in share])


def _with_progress(readings: list[Reading]) -> Iterator[Reading]:
    """The shares are alike, so this process's own stands for them all."""
    deadline = time.monotonic() + PROGRESS_AFTER_SECONDS if sys.stderr.isatty() else float("inf")
    remaining = iter(readings)
    for done, reading in enumerate(remaining, 1):
        yield reading
        if time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import track

            yield from track(remaining, "Reading", len(readings), done, console=Console(stderr=True), transient=True)
