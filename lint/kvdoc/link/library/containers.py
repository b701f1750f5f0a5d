"""Functions that read a list, a record or an optional value."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from kvdoc.facts.code import is_name
from kvdoc.link import choices, objects, operators, texts
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Arguments,
    Closure,
    Items,
    Lazy,
    Opaque,
    Record,
    Text,
    Value,
    is_open,
    once,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator
from kvdoc.link.library.use import Use


def element_type(evaluator: "Evaluator", items: Value) -> Lazy:
    def kind() -> Value:
        declared = objects.type_of(evaluator, items)
        while isinstance(declared, Opaque) and declared.arguments and declared.arguments.positional:
            if declared.name not in evaluator.vocabulary.wrapper_types:
                return evaluator.force(declared.arguments.positional[-1])
            declared = evaluator.force(declared.arguments.positional[0])
        return UNKNOWN

    return once(kind)


def _keep(use: Use) -> Value | None:
    subject = use.subject
    if isinstance(subject, Closure) and use.name in ("new", "Lazy", "LazyLock"):
        return use.evaluator.invoke(subject, Arguments())
    is_plain = isinstance(subject, Opaque) and (subject.arguments is not None or subject.type is not None)
    return (
        None
        if subject == NULL or (isinstance(subject, Opaque) and not is_plain and use.arguments.positional)
        else subject
    )


def _map(use: Use) -> Value | None:
    items, function = use.subject, use.argument(0)
    if isinstance(items, Closure):
        items, function = function, items
    if not isinstance(function, Closure):
        return items if isinstance(items, Items) else None
    later = use.evaluator.later
    if isinstance(items, Text):
        return use.evaluator.invoke(function, Arguments([items]))
    if not isinstance(items, Items):
        element = Opaque(
            items.name if isinstance(items, Opaque) else "item",
            open=is_open(items),
            type=element_type(use.evaluator, items),
        )
        return Items([later(function, Arguments([element], partial=True))], exact=False)
    mapped: list[Lazy] = [later(function, Arguments([entry], partial=True)) for entry in items.entries]
    if "flat" in use.name:
        return operators.concatenated([use.evaluator.force(entry) for entry in mapped])
    return Items(mapped, items.exact)


def _filter(use: Use) -> Value | None:
    items = use.subject if isinstance(use.subject, Items) else use.argument(0)
    if not isinstance(items, Items):
        return None
    return Items([entry for entry in items.entries if texts.plain(use.evaluator.force(entry)) != ""], exact=False)


def _entries(pick: Callable[[Value, Lazy], Lazy], use: Use) -> Value | None:
    if not isinstance(use.subject, Record) or not use.subject.fields:
        return None
    pairs = [(texts.literal(key) if is_name(key) else UNKNOWN, value) for key, value in use.subject.fields.items()]
    entries = [pick(key, value) for key, value in pairs]
    return Items(entries, not use.subject.partial)


def _values(use: Use) -> Value | None:
    return use.subject if isinstance(use.subject, Items) else _entries(lambda _, value: value, use)


def _get(use: Use) -> Value | None:
    given = use.arguments.positional
    found = (
        operators.indexed(use.evaluator, use.subject, given[0]) if given and isinstance(use.subject, Record) else None
    )
    if len(given) == 2:
        return choices.or_else(use.evaluator, found or Opaque(texts.plain(use.argument(0)) or "value"), given[1])
    # `getenv(key, default)` is no method, so its key comes as the subject.
    if len(given) == 1 and (key := texts.plain(use.subject)):
        return choices.or_else(use.evaluator, Opaque(key), given[0])
    return found


def _member(use: Use) -> Value | None:
    """`getattr(holder, "name", default)`."""
    if (name := texts.plain(use.argument(0))) is None:
        return None
    found = use.evaluator.member(use.subject, name)
    # The default is seldom what a model sees, so it is no alternative to a member that is not known.
    return use.argument(1) if found == NULL else found


def _or_else(use: Use) -> Value | None:
    fallback = use.argument(0)
    if isinstance(fallback, Closure):
        fallback = use.evaluator.invoke(fallback, Arguments())
    return choices.or_else(use.evaluator, use.subject, fallback)


OPERATIONS: dict[str, Callable[[Use], Value | None]] = {
    "keep": _keep,
    "map": _map,
    "filter": _filter,
    "keys": partial(_entries, lambda key, _: key),
    "values": _values,
    "entries": partial(_entries, lambda key, value: Items([key, value])),
    "get": _get,
    "member": _member,
    "or-else": _or_else,
    "new-list": lambda use: use.subject if isinstance(use.subject, Items | Opaque) else Items([]),
}
