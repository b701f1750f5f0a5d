"""Spreads the reading of many files over processes, once there are enough to pay for them."""

import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator

from kvdoc.readers import Readers, Request

# A forked worker is ready at once; a spawned one must first import everything.
FORKS = sys.platform == "linux"
FILES_PER_WORKER = 150 if FORKS else 1500
MAX_WORKERS = 8
CHUNK = 24
PROGRESS_AFTER_SECONDS = 0.7

_readers: Readers


def read_all(readers: Readers, requests: list[Request]) -> Iterator[tuple[str, bytes]]:
    """The results, in the order of the requests."""
    results = _results(readers, requests)
    return _with_progress(results, len(requests)) if sys.stderr.isatty() else results


def _results(readers: Readers, requests: list[Request]) -> Iterator[tuple[str, bytes]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, MAX_WORKERS, len(requests) // FILES_PER_WORKER)
    if workers < 2:
        yield from map(readers.read, requests)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if FORKS else "spawn")
    executor = ProcessPoolExecutor(workers, context, _start_worker, (readers,))
    try:
        yield from executor.map(_read, requests, chunksize=CHUNK)
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker(readers: Readers) -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _readers
    _readers = readers
    # Ctrl-C is the parent's to report, and a parent that is killed must leave no workers behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _read(request: Request) -> tuple[str, bytes]:
    return _readers.read(request)


def _with_progress(results: Iterable[tuple[str, bytes]], total: int) -> Iterator[tuple[str, bytes]]:
    started = time.monotonic()
    remaining = iter(results)
    for done, result in enumerate(remaining, 1):
        yield result
        if time.monotonic() - started > PROGRESS_AFTER_SECONDS:
            from rich.console import Console
            from rich.progress import track

            yield from track(remaining, "Reading", total, done, console=Console(stderr=True), transient=True)
