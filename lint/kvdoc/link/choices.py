"""Joins values of which one is the case."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from kvdoc.link import texts
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Choice,
    Items,
    Lazy,
    Opaque,
    Record,
    Scalar,
    Text,
    Thunk,
    Value,
    once,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator
from kvdoc.link.conditions import truth_of

MAX_OPTIONS = 40
MAX_ENTRIES = 5000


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


def or_else(evaluator: "Evaluator", first: Value, fallback: Lazy) -> Value:
    holds = truth_of(first)
    if holds or (isinstance(first, Scalar) and first.value is not None):
        return first
    other = evaluator.force(fallback)
    if holds is False:
        return other
    # An empty default only says that the value may be missing.
    return (
        first
        if truth_of(other) is False or (isinstance(other, Items) and not other.entries)
        else either(evaluator, [first, other])
    )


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
