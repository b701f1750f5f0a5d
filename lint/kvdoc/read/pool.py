"""Spreads work over processes, once there is enough to pay for them.

A job's only result is what it puts in the cache. A worker takes the next batch when it is free, and hands its new
entries over once. ProcessPoolExecutor is too slow to start for a short run.
"""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self, TypeVar

from kvdoc.base.cache import Cache
from kvdoc.walker.tree import Tree

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")

# A forked worker is ready at once; a spawned one must first import everything.
FORKS = sys.platform == "linux"
JOBS_PER_SPAWN = 600
# Neighbouring files import the same others, so they go to one worker.
BATCH_SIZE = 16
# A ticket for a batch is one byte, since no two processes can each read a part of it.
MAX_BATCHES = 256
BATCHES_PER_WORKER = 32
MAX_WORKERS = 8
JOBS_PER_SWEEP = 1500
OBJECTS_PER_SWEEP = 2_000_000
PROGRESS_AFTER_SECONDS = 0.7


def spread(work: Callable[[Job], object], jobs: Sequence[Job], jobs_per_fork: int, cache: Cache, tree: Tree) -> None:
    """The jobs of a worker that dies are not done again here: whoever asks for a result will then compute it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, MAX_WORKERS, len(jobs) // (jobs_per_fork if FORKS else JOBS_PER_SPAWN))
    if count <= 1:
        _do(work, jobs, _with_progress(range(len(jobs)), len(jobs)))
        return
    size = max(min(BATCH_SIZE, len(jobs) // (count * BATCHES_PER_WORKER)), len(jobs) // MAX_BATCHES + 1)
    with Batches(range(len(jobs)), size) as batches:
        pipes = [_start(work, jobs, batches, cache, tree) for _ in range(count - 1)]
        _do(work, jobs, _with_progress(batches, len(jobs)))
    for pipe in pipes:
        with pipe, suppress(EOFError, OSError):
            entries, ids = pipe.recv()
            cache.adopt(entries)
            tree.ids.update(ids)


class Batches:
    """Gives each number to one of the processes that go through it."""

    def __init__(self, numbers: range, size: int) -> None:
        from socket import socketpair

        self._batches = [numbers[start : start + size] for start in range(0, len(numbers), size)]
        self._tickets, dealer = socketpair()
        with dealer:
            dealer.sendall(bytes(range(len(self._batches))))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tickets.close()

    def __iter__(self) -> Iterator[int]:
        while ticket := self._tickets.recv(1):
            yield from self._batches[ticket[0]]


def _do(work: Callable[[Job], object], jobs: Sequence[Job], numbers: Iterable[int]) -> None:
    for done, number in enumerate(numbers, 1):
        work(jobs[number])
        # The collector is off, but linking leaves cycles behind. Only what is new since the last sweep is looked at.
        if done % JOBS_PER_SWEEP == 0 or gc.get_count()[0] > OBJECTS_PER_SWEEP:
            gc.collect(0)


def _start(
    work: Callable[[Job], object], jobs: Sequence[Job], batches: Batches, cache: Cache, tree: Tree
) -> "Connection":
    import multiprocessing

    context = multiprocessing.get_context("fork") if FORKS else multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs, suppress(OSError):
        context.Process(target=_work, args=(work, jobs, batches, cache, tree, theirs, ours), daemon=True).start()
    return ours


def _work(
    work: Callable[[Job], object],
    jobs: Sequence[Job],
    batches: Batches,
    cache: Cache,
    tree: Tree,
    pipe: "Connection",
    parents: "Connection",
) -> None:
    # Ctrl-C ends a worker without a word, and so does the loss of its parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parents.close()
    with suppress(Exception):
        listed = dict(tree.ids)
        entries = cache.in_worker()
        _do(work, jobs, batches)
        pipe.send((entries, {path: known for path, known in tree.ids.items() if known != listed[path]}))


def _with_progress(numbers: Iterable[int], total: int) -> Iterator[int]:
    """Jobs are taken in order, so the number of this process's own tells how far they all are."""
    deadline = time.monotonic() + PROGRESS_AFTER_SECONDS if sys.stderr.isatty() else float("inf")
    remaining = iter(numbers)
    for number in remaining:
        yield number
        if time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as progress:
                task = progress.add_task("Reading", total=total, completed=number)
                for later in remaining:
                    progress.update(task, completed=later)
                    yield later
