"""Whether a condition holds, as far as that is known."""

from typing import TYPE_CHECKING

from kvdoc.facts.code import spelled
from kvdoc.facts.slots import defined
from kvdoc.link import texts
from kvdoc.link.values import (
    NULL,
    Class,
    Closure,
    Frame,
    Items,
    Literal,
    Record,
    Scalar,
    Text,
    Thunk,
    Value,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator


def truth(evaluator: "Evaluator", frame: Frame, at: int) -> bool | None:
    """Whether a condition holds, as far as that is known without following any call."""
    node = frame.nodes[at]
    evaluator.spend(1)
    if node.op != "operator":
        return truth_of(evaluator.value(frame, at)) if _is_cheap(frame, at) else None
    if node.name == "not":
        holds = truth(evaluator, frame, node.args[0])
        return None if holds is None else not holds
    if node.name in ("and", "or"):
        # A guard is a long chain whose newest condition, the last, is the one most likely to be known.
        deciding, last = node.name == "or", truth(evaluator, frame, node.args[-1])
        if last is deciding or (last is None and node.name == "and" and frame.nodes[node.args[0]].name == "and"):
            return last
        answers = [last, *[truth(evaluator, frame, arg) for arg in node.args[:-1]]]
        if deciding in answers:
            return deciding
        return None if None in answers else not deciding
    if node.name in ("==", "!=", "in") and len(node.args) == 2 and all(_is_cheap(frame, arg) for arg in node.args):
        first, second = (evaluator.value(frame, arg) for arg in node.args)
        equal = _equal(first, second)
        # `in` also stands for a case of a switch, which may be reached from the case above it.
        return None if equal is None or (node.name == "in" and not equal) else equal is (node.name != "!=")
    return None


def is_empty_override(evaluator: "Evaluator", frame: Frame, condition: int, chosen: int) -> bool:
    """In `x if x != "" else y`, `x` is worked out anyway, so the condition is worth following into a call."""
    nodes = frame.nodes
    tested, node = condition, nodes[condition]
    if node.op == "operator" and node.name == "!=" and spelled(nodes, node.args[-1]) == '""':
        tested = node.args[0]
    return defined(nodes, tested) == defined(nodes, chosen) and texts.plain(evaluator.value(frame, chosen)) == ""


def _is_cheap(frame: Frame, at: int) -> bool:
    for _ in range(20):
        node = frame.nodes[at]
        given = frame.given.get(at) if frame.given and node.op == "parameter" else None
        if isinstance(given, Thunk):
            frame, at = given
        elif node.op in ("name", "assign", "constant", "member", "typed") and node.args:
            at = node.args[0]
        else:
            return node.op in ("text", "scalar", "parameter", "record", "join", "name") or (
                node.op == "element" and frame.outer is not None
            )
    return False


def truth_of(value: Value) -> bool | None:
    if isinstance(value, Scalar):
        return bool(value.value)
    if isinstance(value, Text):
        if not value.parts:
            return False
        return True if any(isinstance(part, Literal) for part in value.parts) else None
    if isinstance(value, Record):
        return True if value.fields and not value.partial else None
    if isinstance(value, Items):
        return True if value.entries and value.exact else None
    return True if isinstance(value, Closure | Class) else None


def _equal(first: Value, second: Value) -> bool | None:
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return first == second
    if NULL in (first, second) and truth_of(second if first == NULL else first):
        return False
    one, other = texts.plain(first), texts.plain(second)
    return None if one is None or other is None else one == other
