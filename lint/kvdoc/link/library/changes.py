"""Functions that add to a text, a list or a record. Each is taken to give its changed subject back."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from kvdoc.link import operators, templates, texts
from kvdoc.link.values import (
    EMPTY,
    NULL,
    UNKNOWN,
    Arguments,
    Items,
    Opaque,
    Record,
    Scalar,
    Text,
    Value,
)

if TYPE_CHECKING:
    pass
from kvdoc.link.library.strings import formatted
from kvdoc.link.library.use import Use


def _append(use: Use, *, ending: str = "") -> Value | None:
    subject, given = use.subject, use.arguments.positional
    if isinstance(subject, Record) and not subject.fields:
        # A builder that starts as its type's zero value.
        subject = EMPTY if use.name.startswith(("Write", "Fprint")) else subject
    if isinstance(subject, Text):
        return texts.joined([subject, *[use.evaluator.text_of(one) for one in given], texts.literal(ending)])
    if subject == NULL or (isinstance(subject, Opaque) and use.name == "append" and given):
        subject = Items([]) if subject == NULL else Items([subject], exact=False)
    return (
        Items([*subject.entries, *given], subject.exact and not use.arguments.partial)
        if isinstance(subject, Items)
        else None
    )


def _print(use: Use) -> Value | None:
    """`Fprintf(&text, format, values...)`."""
    rest = Arguments(use.arguments.positional[1:])
    printed = formatted(templates.format_percent, use._replace(subject=use.argument(0), arguments=rest))
    return _append(use._replace(arguments=Arguments([printed or UNKNOWN])))


def _prepend(use: Use) -> Value | None:
    return (
        operators.concatenated([Items(use.arguments.positional), use.subject])
        if isinstance(use.subject, Items)
        else None
    )


def _insert(use: Use) -> Value | None:
    subject, key, given = use.subject, use.argument(0), use.arguments.positional
    if isinstance(subject, Items) and isinstance(key, Scalar) and isinstance(key.value, float):
        return Items(
            [*subject.entries[: int(key.value)], *given[1:], *subject.entries[int(key.value) :]], subject.exact
        )
    if isinstance(subject, Record) and len(given) == 2:
        name = texts.plain(key)
        return Record(
            subject.fields | ({name: given[1]} if name else {}), subject.type, subject.partial or not name, subject.rest
        )
    return _append(use._replace(arguments=Arguments(given[-1:])))


def _extend(use: Use) -> Value | None:
    others = [use.evaluator.force(one) for one in use.arguments.positional]
    if isinstance(use.subject, Text):
        return _append(use)
    return operators.concatenated([use.subject, *others]) if isinstance(use.subject, Items) else None


def _merge(use: Use) -> Value | None:
    if not isinstance(use.subject, Record) and use.subject != NULL:
        return None
    record = use.subject if isinstance(use.subject, Record) else Record({})
    for other in [*[use.evaluator.force(one) for one in use.arguments.positional], Record(use.arguments.keywords)]:
        record = operators.merged(record, other)
    return record


OPERATIONS: dict[str, Callable[[Use], Value | None]] = {
    "append": _append,
    "append-line": partial(_append, ending="\n"),
    "print": _print,
    "prepend": _prepend,
    "insert": _insert,
    "set": _insert,
    "extend": _extend,
    "merge": _merge,
}
