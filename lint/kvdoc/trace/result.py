"""What a trace finds."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from kvdoc.trace.call import Usage
from kvdoc.trace.difference import Difference
from kvdoc.trace.owners import Owner, Share

PLAIN_STEPS_KEPT = 2000
Move = Literal["opens", "resends", "appends", "forks", "chained", "unpaired", "breaks"]
Expected = Literal["hit", "miss"]


class Verdict(Struct, gc=False):
    file: str
    number: int
    move: Move
    # Bytes of tools, system and messages.
    sizes: tuple[int, int, int]
    usage: Usage | None
    previous: tuple[str, int] | None = None
    reused: int = 0
    lost: int = 0
    lost_tokens: int = 0
    total_lost: int = 0
    # Whether the provider should report cached tokens, where the recording settles that.
    expected: Expected | None = None
    # On a break, its cause. Otherwise a notice: an entry has expired, or an opening nearly matches another.
    difference: Difference | None = None
    advice: str = ""
    # Why mending a break would not yet save what it is said to cost.
    caveat: str = ""
    owner: Owner | None = None


class Trace(Struct):
    files: Sequence[str]
    allowed: Sequence[str]
    # The first requests, and every later one that has a difference to show.
    steps: list[Verdict] = []
    requests: int = 0
    skipped: int = 0
    failed: int = 0
    unpaired: int = 0
    lost: int = 0
    lost_tokens: int = 0
    shares: list[Share] = []

    @property
    def breaks(self) -> list[Verdict]:
        return [step for step in self.steps if step.move == "breaks"]

    @property
    def notices(self) -> list[Verdict]:
        return [step for step in self.steps if step.difference and step.move != "breaks"]

    def fails(self, step: Verdict) -> bool:
        return step.move == "breaks" and step.difference is not None and step.difference.cause not in self.allowed

    def add(self, step: Verdict) -> None:
        self.requests += 1
        self.unpaired += step.move == "unpaired"
        self.lost_tokens += step.lost_tokens
        step.total_lost = self.lost = self.lost + step.lost
        if step.difference or self.requests <= PLAIN_STEPS_KEPT:
            self.steps.append(step)
