"""What operators and indexing do to values."""

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from kvdoc.facts.code import Node
from kvdoc.link import templates, texts
from kvdoc.link.choices import MAX_ENTRIES, MAX_OPTIONS, either, or_else
from kvdoc.link.conditions import truth
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Arguments,
    Class,
    Closure,
    Frame,
    Items,
    Lazy,
    Opaque,
    Record,
    Scalar,
    Text,
    Thunk,
    Value,
    is_open,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


def operate(evaluator: "Evaluator", frame: Frame, node: Node, at: int) -> Value:
    sign = node.name
    if sign in ("not", "==", "!="):
        holds = truth(evaluator, frame, at)
        return UNKNOWN if holds is None else Scalar(holds)
    if sign in ("and", "or"):
        return _logical(evaluator, frame, node)
    if sign not in (*_ARITHMETIC, "%", "|", "negative"):
        return UNKNOWN
    values = [evaluator.value(frame, arg) for arg in node.args]
    numbers = [value.value for value in values if isinstance(value, Scalar) and isinstance(value.value, float)]
    if len(numbers) == len(values):
        return _arithmetic(sign, numbers)
    first = values[0]
    if sign == "+" and any(isinstance(value, Text) for value in values):
        return texts.joined([evaluator.text(frame, arg) for arg in node.args])
    if sign == "+" and any(isinstance(value, Items) for value in values):
        return concatenated(values)
    if sign == "%" and isinstance(first, Text):
        return templates.format_percent(
            first, templates.filler(evaluator, Arguments([Thunk(frame, node.args[1])]), spreads=True)
        )
    if sign == "*" and (piece := texts.plain(first)) and len(numbers) == 1 and numbers[0] * len(piece) < 1000:
        return texts.literal(piece * int(numbers[0]))
    if sign == "|" and isinstance(first, Record):
        return merged(first, values[1])
    if sign in ("|", "/"):
        # A union of types, or a path.
        return Opaque("Union" if sign == "|" else "path", None, Arguments(list(values)), any(map(is_open, values)))
    unknown = next((value for value in values if isinstance(value, Opaque)), UNKNOWN)
    return Opaque(unknown.name, open=unknown.open)


def _arithmetic(sign: str, numbers: list[float]) -> Value:
    if sign == "negative":
        return Scalar(-numbers[0])
    if sign not in _ARITHMETIC or (sign == "/" and (not numbers[-1] or numbers[0] % numbers[-1])):
        return UNKNOWN
    result = numbers[0]
    for number in numbers[1:]:
        result = _ARITHMETIC[sign](result, number)
    return Scalar(result)


def _logical(evaluator: "Evaluator", frame: Frame, node: Node) -> Value:
    if node.name == "and":
        holds = truth(evaluator, frame, node.args[0])
        last = NULL if holds is False else evaluator.value(frame, node.args[-1])
        if holds is not None:
            return last
        return either(evaluator, [last, NULL]) if isinstance(last, Text | Items | Record) else UNKNOWN
    first = evaluator.value(frame, node.args[0])
    return or_else(evaluator, first, Thunk(frame, node.args[1]))


def merged(record: Record, other: Value) -> Record:
    if isinstance(other, Record):
        return Record(
            record.fields | other.fields, record.type, record.partial or other.partial, record.rest + other.rest
        )
    return record if other == NULL else Record(dict(record.fields), record.type, True, (*record.rest, other))


def concatenated(values: Sequence[Value]) -> Items:
    entries: list[Lazy] = []
    for value in values:
        if isinstance(value, Items):
            entries += value.entries
        elif value != NULL:
            entries.append(value)
    return Items(entries[:MAX_ENTRIES], all(isinstance(value, Items) and value.exact for value in values))


def indexed(evaluator: "Evaluator", holder: Value, lazy_key: Lazy) -> Value:
    if isinstance(holder, Class) or (isinstance(holder, Opaque) and holder.foreign):
        return applied(holder, [lazy_key])
    key = evaluator.force(lazy_key)
    if (name := texts.plain(key)) is not None:
        return evaluator.member(holder, name)
    if isinstance(holder, Items) and holder.exact and isinstance(key, Scalar) and isinstance(key.value, float):
        return (
            evaluator.force(holder.entries[int(key.value)])
            if -len(holder.entries) <= key.value < len(holder.entries)
            else UNKNOWN
        )
    if isinstance(holder, Record) and 0 < len(holder.fields) <= MAX_OPTIONS:
        return either(evaluator, [evaluator.force(value) for value in holder.fields.values()])
    return Opaque(holder.name if isinstance(holder, Opaque) else "entry", open=is_open(holder) or is_open(key))


def applied(base: Value, arguments: list[Lazy]) -> Value:
    """A generic type."""
    if isinstance(base, Opaque):
        return Opaque(base.name, base.receiver, Arguments(arguments))
    return Opaque(base.node.name if isinstance(base, Class | Closure) else "type", base, Arguments(arguments))
