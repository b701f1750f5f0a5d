"""Spreads work over processes, once there is enough to pay for them.

A job's only result is what it puts in the cache. Each worker takes a fixed share and hands its new entries over once.
ProcessPoolExecutor is too slow to start for a short run.
"""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from kvdoc.base.cache import Cache
from kvdoc.walker.tree import Tree

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")

# A forked worker is ready at once; a spawned one must first import everything.
FORKS = sys.platform == "linux"
JOBS_PER_WORKER = 4 if FORKS else 600
# The first pool of a run also pays for importing multiprocessing.
JOBS_FOR_FIRST_POOL = 40
# Neighbouring files import the same others, so they go to one worker.
LONGEST_RUN = 16
MAX_WORKERS = 8
JOBS_PER_SWEEP = 256
PROGRESS_AFTER_SECONDS = 0.7


def spread(work: Callable[[Job], object], jobs: Sequence[Job], cache: Cache, tree: Tree) -> None:
    """The share of a worker that dies is not done again here: whoever asks for a result will then compute it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(min(cores, MAX_WORKERS, len(jobs) // JOBS_PER_WORKER), 1)
    if len(jobs) < JOBS_FOR_FIRST_POOL and "multiprocessing" not in sys.modules:
        count = 1
    run = max(min(LONGEST_RUN, len(jobs) // (count * 8)), 1)
    own, *shares = ([job for at, job in enumerate(jobs) if at // run % count == share] for share in range(count))
    # The first job loads its parser, which forked workers then inherit.
    for job in own[:1]:
        work(job)
    pipes = [_start(work, share, cache, tree) for share in shares]
    _do(work, _with_progress(own[1:]))
    for pipe in pipes:
        with pipe, suppress(EOFError, OSError):
            entries, ids = pipe.recv()
            cache.adopt(entries)
            tree.ids.update(ids)


def _do(work: Callable[[Job], object], jobs: Iterable[Job]) -> None:
    for number, job in enumerate(jobs, 1):
        work(job)
        # The collector is off, but linking leaves cycles behind. Only what is new since the last sweep is looked at.
        if number % JOBS_PER_SWEEP == 0:
            gc.collect(0)


def _start(work: Callable[[Job], object], share: list[Job], cache: Cache, tree: Tree) -> "Connection":
    import multiprocessing

    context = multiprocessing.get_context("fork") if FORKS else multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs, suppress(OSError):
        context.Process(target=_work, args=(work, share, cache, tree, theirs, ours), daemon=True).start()
    return ours


def _work(
    work: Callable[[Job], object], share: list[Job], cache: Cache, tree: Tree, pipe: "Connection", parents: "Connection"
) -> None:
    # Ctrl-C ends a worker without a word, and so does the loss of its parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parents.close()
    with suppress(Exception):
        listed = dict(tree.ids)
        entries = cache.in_worker()
        _do(work, share)
        pipe.send((entries, {path: known for path, known in tree.ids.items() if known != listed[path]}))


def _with_progress(jobs: list[Job]) -> Iterator[Job]:
    """The shares are alike, so this process's own stands for them all."""
    deadline = time.monotonic() + PROGRESS_AFTER_SECONDS if sys.stderr.isatty() else float("inf")
    remaining = iter(jobs)
    for done, job in enumerate(remaining, 1):
        yield job
        if time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import track

            yield from track(remaining, "Reading", len(jobs), done, console=Console(stderr=True), transient=True)
