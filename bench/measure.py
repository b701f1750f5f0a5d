"""Times whole processes, in turns, so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Job:
    name: str
    command: list[str | Path]
    cwd: Path
    # Runs before each timed run.
    prepare: Callable[[], object] | None = None
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    def run(self) -> None:
        if self.prepare:
            self.prepare()
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(self.command, cwd=self.cwd, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            self.seconds.append(time.perf_counter() - start)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):
                output.seek(0)
                raise SystemExit(f"{self.name} failed: {output.read()[-1000:].decode()}")
        self.megabytes.append(usage.ru_maxrss / 1024)


def compare(title: str, jobs: list[Job], runs: int) -> None:
    """Prints each job's median, and the median of its paired ratios to the first job."""
    for _ in range(runs + 1):
        for job in jobs:
            job.run()
    print(f"\n### {title}\n\n| Run | Seconds | Speed against the first row | Peak MB |\n|---|--:|--:|--:|")
    for job in jobs:
        # The first run only fills the caches.
        pairs = list(zip(jobs[0].seconds, job.seconds, strict=True))[1:]
        speed = statistics.median(reference / own for reference, own in pairs)
        seconds, peak = statistics.median(job.seconds[1:]), max(job.megabytes[1:])
        print(f"| {job.name} | {seconds:.3f} | {speed:.2f} | {peak:.0f} |", flush=True)
