"""One step of a walk from a sink towards what it is made of."""

from typing import NamedTuple

from kvdoc.facts.code import Node
from kvdoc.facts.linked import Hazard
from kvdoc.link.values import Frame

# The part of a value that a loop, or a key that is not known, takes.
ANY = "*"
MAX_FIELDS = 4
ORDER: frozenset[Hazard] = frozenset(["unordered"])
TEXT: frozenset[Hazard] = frozenset(["volatile", "flattened"])
HISTORY: frozenset[Hazard] = frozenset(["window", "rewrite"])


class Aim(NamedTuple):
    """What is wanted of a value."""

    sink: str
    hazards: frozenset[Hazard]
    # The path to the part that is wanted, from the outside in.
    fields: tuple[str, ...] = ()
    # Something goes through it, so its order counts.
    iterated: bool = False

    @property
    def is_text(self) -> bool:
        return not self.hazards.isdisjoint(TEXT)

    @property
    def is_history(self) -> bool:
        return "window" in self.hazards

    def within(self, field: str) -> "Aim":
        """For the value that holds this one under a field."""
        return Aim(
            self.sink,
            self.hazards if len(self.fields) < MAX_FIELDS else frozenset(),
            (field, *self.fields),
            self.iterated,
        )

    def inside(self) -> "Aim":
        return self._replace(fields=self.fields[1:])

    def whole(self) -> "Aim":
        return self._replace(fields=())

    def only(self, hazards: frozenset[Hazard]) -> "Aim":
        return self._replace(hazards=self.hazards & hazards)

    def without(self, hazards: frozenset[Hazard]) -> "Aim":
        return self._replace(hazards=self.hazards - hazards)

    def for_a_piece(self) -> "Aim":
        """For an entry of a list, or a piece of a text. It is no history, and nothing goes through it."""
        return Aim(self.sink, self.hazards - HISTORY, self.fields)

    def gone_through(self) -> "Aim":
        return self._replace(iterated=True)


class Step(NamedTuple):
    frame: Frame
    at: int
    aim: Aim
    previous: "Step | None" = None
    # How often the walk has left a function for its callers, or a field for its writers.
    leaps: int = 0

    @property
    def node(self) -> Node:
        return self.frame.nodes[self.at]

    def to(self, at: int, aim: Aim | None = None, frame: Frame | None = None) -> "Step":
        return Step(frame or self.frame, at, aim or self.aim, self, self.leaps)

    def leap(self, frame: Frame, at: int, aim: Aim | None = None) -> "Step":
        return Step(frame, at, aim or self.aim, self, self.leaps + 1)

    def trail(self) -> list["Step"]:
        """From this step back to the sink."""
        steps = [self]
        while previous := steps[-1].previous:
            steps.append(previous)
        return steps
