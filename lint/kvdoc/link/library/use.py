"""One call of a library's function."""

from typing import TYPE_CHECKING, NamedTuple

from kvdoc.link.values import (
    NULL,
    Arguments,
    Value,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator


class Use(NamedTuple):
    evaluator: "Evaluator"
    name: str
    # The receiver, or the first argument where the function is a module's.
    subject: Value
    arguments: Arguments
    near: str

    def argument(self, position: int) -> Value:
        given = self.arguments.positional
        return self.evaluator.force(given[position]) if position < len(given) else NULL
