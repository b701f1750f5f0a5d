"""The project's tests, run in processes that are forked from one which has everything loaded."""

import gc
import inspect
import os
import resource
import signal
import tempfile
import time
from functools import cache
from hashlib import sha1
from multiprocessing import get_context
from pathlib import Path

from _pytest.runner import runtestprotocol
from coverage import Coverage

from kvdoc.base import builtin
from kvdoc.base import cache as kvdoc_cache
from kvdoc.read.source import screening

MEMORY_LIMIT = 4 << 30
CORES = sorted(os.sched_getaffinity(0))


class Endless(BaseException):
    pass


def digest(*parts):
    return sha1(repr(parts).encode()).hexdigest()[:12]


class Suite:
    def __init__(self, items):
        """A test's key changes when the test does."""
        source = cache(inspect.getsource)
        self.tests = {}
        for item in items:
            given = repr(item.callspec.params) if hasattr(item, "callspec") else ""
            self.tests[digest(source(item.function), item.name if "0x" in given else given)] = item
        self._folders = items[0].config._tmp_path_factory
        _share_set_up()
        for test in [test for test, item in self.tests.items() if "suffix" in item.fixturenames][::10]:
            self.passes(test, 60)
        gc.freeze()

    def passes(self, test, seconds):
        signal.signal(signal.SIGALRM, _stop)
        with tempfile.TemporaryDirectory() as folder:
            self._folders._basetemp = Path(folder)
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                return not any(report.failed for report in runtestprotocol(self.tests[test], log=False))
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)

    def measure(self, paths, test):
        """Its seconds, and the lines that it runs of each file."""
        coverage = Coverage(data_file=None, include=[os.path.abspath(path) for path in paths], config_file=False)
        start = time.monotonic()
        with coverage.collect():
            passed = self.passes(test, 300)
        seconds, data = time.monotonic() - start, coverage.get_data()
        if passed:
            yield test, seconds, {os.path.relpath(file): data.lines(file) for file in data.measured_files()}
        else:
            print(f"fails as it is: {self.tests[test].nodeid[:150]}")


def spread(work, jobs):
    """All that `work` yields. A job that crashes its process gives no more, and a new process goes on."""
    context = get_context("fork")
    taken, results = context.Value("i"), context.SimpleQueue()

    def take():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
        while True:
            with taken.get_lock():
                number, taken.value = taken.value, taken.value + 1
            if number >= len(jobs):
                return
            for result in work(jobs[number]):
                results.put(result)

    def keep_taking(core):
        # With one core, kvdoc starts no workers of its own.
        os.sched_setaffinity(0, {core})
        while taken.value < len(jobs):
            process = context.Process(target=take)
            process.start()
            process.join()
        results.put(None)

    for core in CORES:
        context.Process(target=keep_taking, args=(core,)).start()
    for _ in CORES:
        yield from iter(results.get, None)


def _stop(*_):
    raise Endless


def _share_set_up():
    """Half of a small test's time would go into loading the same rules again."""
    load, searcher = builtin.load, cache(screening.AhoCorasick)
    loaded = cache(lambda folder, pattern: load(folder, pattern, kvdoc_cache.Cache(None, [])))
    builtin.load = lambda folder, pattern, _: loaded(folder, pattern)
    screening.AhoCorasick = lambda words, **_: searcher(tuple(words))
    kvdoc_cache._stamps = cache(kvdoc_cache._stamps)
