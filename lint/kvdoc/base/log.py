"""What `--verbose` shows. The logging module would add a tenth to a warm run's time."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[str], None]] = []


def note(message: str) -> None:
    for listener in listeners:
        listener(message)


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    note(f"{name} took {(time.perf_counter() - start) * 1000:.0f} ms")
