"""Operators, conditions, and the joining of values of which one is the case."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from kvdoc.facts.code import Node, spelled
from kvdoc.facts.slots import defined
from kvdoc.link import templates, texts
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Arguments,
    Choice,
    Class,
    Closure,
    Frame,
    Items,
    Lazy,
    Literal,
    Opaque,
    Record,
    Scalar,
    Text,
    Thunk,
    Value,
    is_open,
    once,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

MAX_OPTIONS = 40
MAX_ENTRIES = 5000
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
        return templates.format_percent(first, filler(evaluator, Arguments([Thunk(frame, node.args[1])]), spreads=True))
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
        return (
            last
            if holds is not None
            else either(evaluator, [last, NULL])
            if isinstance(last, Text | Items | Record)
            else UNKNOWN
        )
    first = evaluator.value(frame, node.args[0])
    return or_else(evaluator, first, Thunk(frame, node.args[1]))


def or_else(evaluator: "Evaluator", first: Value, fallback: Lazy) -> Value:
    holds = _truth_of(first)
    if holds or (isinstance(first, Scalar) and first.value is not None):
        return first
    other = evaluator.force(fallback)
    if holds is False:
        return other
    # An empty default only says that the value may be missing.
    return (
        first
        if _truth_of(other) is False or (isinstance(other, Items) and not other.entries)
        else either(evaluator, [first, other])
    )


def truth(evaluator: "Evaluator", frame: Frame, at: int) -> bool | None:
    """Whether a condition holds, as far as that is known without following any call."""
    node = frame.nodes[at]
    evaluator.spend(1)
    if node.op != "operator":
        return _truth_of(evaluator.value(frame, at)) if _is_cheap(frame, at) else None
    if node.name == "not":
        holds = truth(evaluator, frame, node.args[0])
        return None if holds is None else not holds
    if node.name in ("and", "or"):
        # A guard is a long chain whose newest condition, the last, is the one most likely to be known.
        deciding, last = node.name == "or", truth(evaluator, frame, node.args[-1])
        if last is deciding or (last is None and node.name == "and" and frame.nodes[node.args[0]].name == "and"):
            return last
        answers = [last, *[truth(evaluator, frame, arg) for arg in node.args[:-1]]]
        return deciding if deciding in answers else None if None in answers else not deciding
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


def _truth_of(value: Value) -> bool | None:
    if isinstance(value, Scalar):
        return bool(value.value)
    if isinstance(value, Text):
        return True if any(isinstance(part, Literal) for part in value.parts) else None if value.parts else False
    if isinstance(value, Record):
        return True if value.fields and not value.partial else None
    if isinstance(value, Items):
        return True if value.entries and value.exact else None
    return True if isinstance(value, Closure | Class) else None


def _equal(first: Value, second: Value) -> bool | None:
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return first == second
    if NULL in (first, second) and _truth_of(second if first == NULL else first):
        return False
    one, other = texts.plain(first), texts.plain(second)
    return None if one is None or other is None else one == other


def either(evaluator: "Evaluator", values: Sequence[Value]) -> Value:
    options: list[Value] = []
    for value in values:
        for option in value.options if isinstance(value, Choice) else [value]:
            if option not in options:
                options.append(option)
    if len(options) <= 1:
        return options[0] if options else UNKNOWN
    if len(options) > MAX_OPTIONS and not all(isinstance(option, Text) for option in options):
        return UNKNOWN
    present = [option for option in options if option != NULL]
    if any(isinstance(one, Text) for one in options) and all(
        isinstance(one, Text | Opaque | Scalar) for one in options
    ):
        return texts.either([texts.as_text(option) for option in options])
    if lists := [option for option in present if isinstance(option, Items)]:
        if all(isinstance(option, Items | Opaque) for option in present):
            return _either_list(evaluator, lists)
    elif (records := [option for option in present if isinstance(option, Record)]) and all(
        isinstance(option, Record | Opaque) for option in present
    ):
        return _either_record(evaluator, records, [option for option in present if isinstance(option, Opaque)])
    unknown = [option for option in present if isinstance(option, Opaque)]
    if len(unknown) == len(present):
        return next((option for option in unknown if option.arguments or option.type), unknown[0])
    return Choice(options)


def _either_list(evaluator: "Evaluator", lists: list[Items]) -> Items:
    """What only some of them have is kept, as entries that may be missing."""
    first = lists[0].entries
    shortest = min(len(one.entries) for one in lists)
    shared = next((at for at in range(shortest) if any(one.entries[at] != first[at] for one in lists)), shortest)
    tails = [one.entries[shared:] for one in lists if one.entries[shared:]]
    if len(tails) > 1 and all(len(tail) == 1 for tail in tails):
        return Items(
            [*first[:shared], once(partial(_either_lazy, evaluator, [tail[0] for tail in tails]))], exact=False
        )
    rest = {entry if isinstance(entry, Thunk) else id(entry): entry for tail in tails for entry in tail}
    return Items([*first[:shared], *rest.values()][:MAX_ENTRIES], exact=False)


def _either_record(evaluator: "Evaluator", records: list[Record], unknown: list[Opaque]) -> Record:
    fields: dict[str, Lazy] = {}
    for name in {name: None for record in reversed(records) for name in record.fields}:
        own = [record.fields[name] for record in records if name in record.fields]
        others = [Opaque(name, one, open=one.open) for one in unknown]
        is_same = not others and all(one == own[0] for one in own)
        fields[name] = own[0] if is_same else once(partial(_either_lazy, evaluator, [*others, *own]))
    is_partial = bool(unknown) or any(record.partial or len(record.fields) < len(fields) for record in records)
    return Record(fields, records[0].type, is_partial, records[0].rest)


def _either_lazy(evaluator: "Evaluator", options: list[Lazy]) -> Value:
    return either(evaluator, [evaluator.force(option) for option in options])


def merged(record: Record, other: Value) -> Record:
    if isinstance(other, Record):
        return Record(
            record.fields | other.fields, record.type, record.partial or other.partial, record.rest + other.rest
        )
    return record if other == NULL else Record(dict(record.fields), record.type, True, (*record.rest, other))


def concatenated(values: Sequence[Value]) -> Items:
    entries: list[Lazy] = []
    for value in values:
        entries += value.entries if isinstance(value, Items) else [] if value == NULL else [value]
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


def filler(evaluator: "Evaluator", arguments: Arguments, *, spreads: bool) -> templates.Fill:
    """With `spreads`, a lone list or record among the arguments holds the values."""
    positional, keywords = arguments.positional, arguments.keywords
    holders = [evaluator.force(argument) for argument in positional] if spreads else []
    for holder in holders:
        if isinstance(holder, Items) and len(holders) == 1:
            positional = holder.entries
        elif isinstance(holder, Record):
            keywords = holder.fields | keywords

    def fill(slot: str) -> Text | None:
        if slot.isdigit():
            return evaluator.text_of(positional[int(slot)]) if int(slot) < len(positional) else None
        return evaluator.text_of(keywords[slot]) if slot in keywords else None

    return fill
