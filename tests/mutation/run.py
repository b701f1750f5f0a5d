"""Tries mutmut's mutants against the tests that run their lines, and lists those that live.

mutmut's own runner would take a night. Here a test meets one mutant of each function at once, and where it fails the
group is halved. A mutant dies only if the test fails with it alone, and passes with none.
"""

import argparse
import mmap
import pickle
import sys
from collections import defaultdict
from functools import partial
from glob import glob
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

import pytest
from mutants import module_name, mutants_of
from suite import Suite, digest, spread

TARGETS = [
    *sorted(glob("lint/kvdoc/link/**/*.py", recursive=True)),
    *(f"lint/kvdoc/check/{name}.py" for name in ("baseline", "fixes", "mending", "outcomes")),
    "lint/kvdoc/read/store.py",
]
# These run kvdoc in other processes, which no mutant reaches.
LEFT_OUT = "not test_install and not test_pages and not test_recording and not formatter and not markdownlint"
STATE = Path(".bench/mutation.pickle")


class Hunt:
    def __init__(self, options):
        self.options = options
        # Each test's seconds and lines, each dead mutant's killer, and the tests that each living one has passed.
        self.reach, self.killers, self.passed = pickle.loads(STATE.read_bytes()) if STATE.exists() else ({}, {}, {})

    def pytest_runtestloop(self, session):
        for path in TARGETS:
            import_module(module_name(path))
        self.suite = Suite(session.items)
        paths = [path for path in TARGETS if any(word in path for word in self.options.words or [""])]
        mutants = sorted(
            {one.key: one for one in spread(mutants_of, paths)}.values(),
            key=lambda one: (one.path, one.lines[0], one.key),
        )
        try:
            self.measure()
            self.hunt(self.living(mutants))
        finally:
            STATE.parent.mkdir(exist_ok=True)
            STATE.write_bytes(pickle.dumps((self.reach, self.killers, self.passed)))
        living = self.living(mutants)
        dead = len(mutants) - len(living)
        print(*living, f"{dead:,} of {len(mutants):,} mutants died ({dead / len(mutants):.1%}).", sep="\n")
        return True

    def living(self, mutants):
        return [mutant for mutant in mutants if self.killers.get(mutant.key) not in self.reach]

    def measure(self):
        code, tests = digest([Path(path).read_text() for path in TARGETS]), self.suite.tests
        self.reach = {test: known for test, known in self.reach.items() if test in tests and known[0] == code}
        new = [test for test in tests if test not in self.reach]
        for test, seconds, lines in spread(partial(self.suite.measure, TARGETS), new):
            self.reach[test] = code, seconds, lines

    def hunt(self, living):
        covering = defaultdict(set)
        for test, (_, seconds, lines) in self.reach.items():
            for path, numbers in lines.items() if seconds < self.options.seconds else ():
                for number in numbers:
                    covering[path, number].add(test)
        waiting = defaultdict(list)
        for number, mutant in enumerate(living):
            # A default, or a line with only a constant, is not recorded as run.
            own, near = (
                {t for n in lines for t in covering[mutant.path, n]} for lines in (mutant.lines, mutant.function_lines)
            )
            for test in (own or near) - self.passed.setdefault(mutant.key, set()):
                waiting[test].append(number)
        self.mutants, self.dead = living, mmap.mmap(-1, len(living) + 1)
        jobs = sorted(waiting.items(), key=lambda job: self.reach[job[0]][1])
        for test, numbers, killed in spread(self.try_test, jobs):
            for key in (living[number].key for number in numbers):
                if killed:
                    self.killers[key] = test
                else:
                    self.passed[key].add(test)
        self.passed = {key: tests for key, tests in self.passed.items() if self.killers.get(key) not in self.reach}

    def try_test(self, job):
        test, numbers = job
        by_function = defaultdict(list)
        for number in numbers:
            if not self.dead[number]:
                by_function[self.mutants[number].path, self.mutants[number].names].append(number)
        for group in zip_longest(*by_function.values()):
            yield from self.try_group(test, [n for n in group if n is not None and not self.dead[n]])

    def try_group(self, test, numbers):
        if not numbers or self.passes(test, numbers):
            yield test, numbers, False
        elif len(numbers) > 1:
            yield from self.try_group(test, numbers[::2])
            yield from self.try_group(test, numbers[1::2])
        elif self.passes(test, []):
            self.dead[numbers[0]] = 1
            yield test, numbers, True

    def passes(self, test, numbers):
        with pytest.MonkeyPatch.context() as patch:
            for number in numbers:
                self.mutants[number].apply(patch)
            return self.suite.passes(test, 2 + 4 * self.reach[test][1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the files whose path has one of these")
    parser.add_argument("--seconds", type=float, default=0.25, help="leave out the tests that take longer")
    quiet = ["-p", "no:xdist", "-p", "no:timeout", "-p", "no:cacheprovider", "-p", "no:cov", "-W", "ignore", "-qqs"]
    sys.exit(pytest.main([*quiet, "--tb=no", "-k", LEFT_OUT], [Hunt(parser.parse_args())]))
