"""A trace as a page: its breaks first, then every request."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from kvdoc.base.diffs import word_diff
from kvdoc.base.prose import count
from kvdoc.report.page import render_page
from kvdoc.trace import views
from kvdoc.trace.owners import Owner
from kvdoc.trace.result import Trace, Verdict

SECTIONS = ("tools", "system", "messages")
MAX_ROWS = 2000
# A group shows this many breaks before its fold, and a longer run of clean requests is folded whole.
UNFOLDED = 3


class Group(NamedTuple):
    cause: str
    owner: Owner
    steps: list[Verdict]
    breaks: int
    tokens: int


def html(trace: Trace) -> str:
    steps = views.shown_steps(trace, MAX_ROWS)
    files = {file: number for number, file in enumerate(trace.files, 1)}
    runs = groupby(steps, key=lambda step: (step.file, step.difference is None))
    return render_page(
        "trace",
        trace=trace,
        groups=_groups(trace, set(map(id, steps))),
        runs=[(is_clean, list(run)) for (_, is_clean), run in runs],
        files=files,
        rows=len(steps),
        longest=max(1, *(sum(step.sizes) for step in steps)),
        sections=SECTIONS,
        unfolded=UNFOLDED,
        views=views,
        word_diff=word_diff,
        count=count,
    )


def _groups(trace: Trace, shown: set[int]) -> list[Group]:
    """Those that fail come first, and then the dearest."""
    alike: defaultdict[tuple[str, Owner], list[Verdict]] = defaultdict(list)
    for step in trace.breaks:
        assert step.difference and step.owner
        alike[step.difference.cause, step.owner].append(step)
    groups = []
    for (cause, owner), steps in alike.items():
        kept = [step for at, step in enumerate(steps) if at < UNFOLDED or id(step) in shown]
        groups.append(Group(cause, owner, kept, len(steps), sum(step.lost_tokens for step in steps)))
    return sorted(groups, key=lambda group: (group.cause in trace.allowed, -group.tokens))
