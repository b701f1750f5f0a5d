"""Tries each mutant against the tests that run its lines. See docs/architecture.md.

mutmut's own runner would take a night, since it tries every test that enters the function.
"""

import argparse
import gc
import inspect
import os
import pickle
import random
import resource
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache, partial
from glob import glob
from hashlib import sha1
from importlib import import_module
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from coverage import Coverage
from mutants import module_name, mutants_of

from kvdoc.base import builtin
from kvdoc.base import cache as kvdoc_cache
from kvdoc.read.source import screening

TARGETS = [
    *sorted(glob("lint/kvdoc/link/**/*.py", recursive=True)),
    *(f"lint/kvdoc/check/{name}.py" for name in ("baseline", "fixes", "mending", "outcomes")),
    "lint/kvdoc/read/store.py",
]
# These run kvdoc in other processes, which no mutant reaches.
LEFT_OUT = "not test_install and not test_pages and not test_recording and not formatter and not markdownlint"
STATE = Path(".bench/mutation.pickle")
MEMORY_LIMIT = 4 << 30
CORES = sorted(os.sched_getaffinity(0))
tests = {}
_searcher = cache(screening.AhoCorasick)


def digest(*parts):
    return sha1(repr(parts).encode()).hexdigest()[:12]


def passes(test):
    return not any(report.failed for report in runtestprotocol(tests[test], log=False))


def in_child(work):
    """What `work` yields, until it ends or dies."""
    ours, theirs = get_context("fork").Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        if not (child := os.fork()):
            next(iter(tests.values())).config._tmp_path_factory._basetemp = Path(folder)
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            try:
                for result in work():
                    theirs.send(result)
            finally:
                os._exit(0)
        theirs.close()
        results = []
        while True:
            try:
                results.append(ours.recv())
            except EOFError:
                os.waitpid(child, 0)
                return results


class Run:
    def __init__(self, options):
        self.options = options
        # Each test's seconds and lines, each dead mutant's killer, and the tests that each living one has passed.
        self.reach, self.killers, self.tried = pickle.loads(STATE.read_bytes()) if STATE.exists() else ({}, {}, {})
        self.covering = defaultdict(list)

    def pytest_runtestloop(self, session):
        source = cache(inspect.getsource)
        for item in session.items:
            given = getattr(item, "callspec", None)
            tests[
                digest(source(item.function), given.params if given and "0x" not in repr(given.params) else item.name)
            ] = item
        for path in TARGETS:
            import_module(module_name(path))
        # Each test would parse the rules' YAML and compile its patterns again.
        load = cache(lambda folder, pattern, load=builtin.load: load(folder, pattern, kvdoc_cache.Cache(None, [])))
        builtin.load = lambda folder, pattern, _: load(folder, pattern)
        kvdoc_cache._stamps = cache(kvdoc_cache._stamps)
        screening.AhoCorasick = lambda words, **_: _searcher(tuple(words))
        for test in [test for test, item in tests.items() if "suffix" in item.fixturenames][::10]:
            passes(test)
        gc.freeze()
        self.measure()
        self.hunt()
        return True

    def spread(self, work, jobs):
        global _work
        _work = work
        with get_context("fork").Pool(len(CORES), _take_core) as pool:
            yield from pool.imap_unordered(_do, jobs)

    def measure(self):
        code = digest([Path(path).read_text() for path in TARGETS])
        self.reach = {test: known for test, known in self.reach.items() if test in tests and known[0] == code}
        new = [test for test in tests if test not in self.reach]
        for found in self.spread(lambda some: in_child(partial(_measure, some)), [new[at::20] for at in range(20)]):
            self.reach |= {test: (code, seconds, lines) for test, seconds, lines in found}
        for test in tests.keys() - self.reach.keys():
            print(f"left out, since it fails: {tests[test].nodeid[:150]}")
        for test, (_, _, lines) in self.reach.items():
            for path, numbers in lines.items():
                for number in numbers:
                    self.covering[path, number].append(test)

    def hunt(self):
        paths = [path for path in TARGETS if any(word in path for word in self.options.words or [""])]
        mutants = list(
            {one.key: one for found in self.spread(lambda p: list(mutants_of(p)), paths) for one in found}.values()
        )
        living = [mutant for mutant in mutants if self.killers.get(mutant.key) not in self.reach]
        by_function = [list(group) for _, group in groupby(living, lambda mutant: (mutant.path, mutant.names))]
        try:
            for results in self.spread(self.try_function, by_function):
                for key, killer, passed in results:
                    self.killers[key], self.tried[key] = (
                        killer,
                        set() if killer else self.tried.get(key, set()).union(passed),
                    )
        finally:
            STATE.parent.mkdir(exist_ok=True)
            STATE.write_bytes(pickle.dumps((self.reach, self.killers, self.tried)))
        living = sorted((one for one in living if not self.killers[one.key]), key=lambda one: (one.path, one.lines[0]))
        self.report(mutants, living)

    def report(self, mutants, living):
        print(*living, sep="\n")
        print(
            f"{len(mutants) - len(living):,} of {len(mutants):,} mutants died ({1 - len(living) / len(mutants):.1%})."
        )

    def try_function(self, mutants):
        results = {}
        # A mutant that never ends takes its process with it.
        while left := [mutant for mutant in mutants if mutant.key not in results]:
            found = in_child(partial(self.try_mutants, left))
            if not found:
                raise RuntimeError(f"cannot apply {left[0]}")
            results |= {result[0]: result for result in found}
        return list(results.values())

    def try_mutants(self, mutants):
        """Each test is named as the killer before it runs. One that has killed a neighbour is tried first."""
        kills = Counter()
        for mutant in mutants:
            chosen = self.choose(mutant, kills)
            with mutant.applied():
                for test in chosen:
                    yield mutant.key, test, ()
                    signal.alarm(2 + int(4 * self.reach[test][1]))
                    if not passes(test):
                        kills[test] += 1
                        break
                else:
                    yield mutant.key, None, chosen
            signal.alarm(0)

    def choose(self, mutant, kills):
        found = set()
        for lines in (mutant.lines, range(mutant.lines[0] - 1, mutant.lines[0]), mutant.function_lines):
            found = found or {test for line in lines for test in self.covering.get((mutant.path, line), [])}
        found -= self.tried.get(mutant.key, set())
        chance = random.Random(mutant.key).random
        chosen, seconds = [], 0
        for test in sorted(sorted(found), key=lambda test: (-kills[test], chance() * self.reach[test][1])):
            if seconds < self.options.seconds:
                chosen.append(test)
                seconds += self.reach[test][1]
        return chosen


def _measure(some):
    for test in some:
        coverage = Coverage(data_file=None, include=[os.path.abspath(path) for path in TARGETS], config_file=False)
        start = time.monotonic()
        with coverage.collect():
            passed = passes(test)
        data = coverage.get_data()
        if passed:
            yield test, time.monotonic() - start, {os.path.relpath(f): data.lines(f) for f in data.measured_files()}


def _take_core():
    """With one core, kvdoc starts no workers."""
    from multiprocessing import current_process

    current_process().daemon = False
    os.sched_setaffinity(0, {CORES[int(current_process().name.rpartition("-")[2]) % len(CORES)]})


def _do(job):
    return _work(job)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the files whose path has one of these")
    parser.add_argument("--seconds", type=float, default=2, help="for each mutant; the next run tries other tests")
    quiet = ["-p", "no:xdist", "-p", "no:timeout", "-p", "no:cacheprovider", "-p", "no:cov", "-W", "ignore", "-qqs"]
    sys.exit(pytest.main([*quiet, "--tb=no", "-k", LEFT_OUT], [Run(parser.parse_args())]))
