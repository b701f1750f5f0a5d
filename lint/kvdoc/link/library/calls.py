"""Gives the result of a call that leads to none of the project's functions."""

import re
from typing import TYPE_CHECKING

from kvdoc.link import documents, objects, templates, texts
from kvdoc.link.values import (
    NULL,
    UNKNOWN,
    Arguments,
    Class,
    Closure,
    Opaque,
    Record,
    Text,
    Value,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator
from kvdoc.link.library import changes, containers, strings
from kvdoc.link.library.use import Use

_OPERATIONS = strings.OPERATIONS | changes.OPERATIONS | containers.OPERATIONS


def apply(evaluator: "Evaluator", callee: Value, arguments: Arguments, near: str) -> Value:
    if isinstance(callee, Text):
        # A compiled template is called for its text.
        return documents.rendered(evaluator, callee, templates.filler(evaluator, arguments, spreads=True))
    if not isinstance(callee, Opaque):
        return UNKNOWN
    receiver, name = callee.receiver, callee.name
    is_method = receiver is not None and not callee.foreign and not isinstance(receiver, Class)
    operation = evaluator.vocabulary.operation(name)
    if operation == "new" and isinstance(receiver, Opaque):
        # `String::new()` does what `String()` does.
        operation = evaluator.vocabulary.operation(receiver.name)
    elif operation in ("new-text", "new-list") and callee.foreign and receiver is not None:
        # `openai.String("a")` is a text, and `z.string()` a schema.
        first = evaluator.force(arguments.positional[0]) if arguments.positional else NULL
        operation = operation if isinstance(first, Text) else "schema"
    result = None if arguments.positional else _accessed(evaluator, receiver, name)
    if result is not None:
        return result
    if operation in _OPERATIONS:
        given = arguments.positional
        if is_method and receiver:
            subject, rest = receiver, arguments
        else:
            subject = evaluator.force(given[0]) if given else NULL
            rest = Arguments(given[1:], arguments.keywords, arguments.partial)
        result = _OPERATIONS[operation](Use(evaluator, name, subject, rest, near))
    elif not operation:
        result = _default_text(evaluator, arguments)
    if result is None and operation in ("read", "load"):
        result = _loaded(evaluator, arguments, near) or documents.load(evaluator, near, receiver or UNKNOWN)
    if result is not None:
        return result
    # What is made by calling a call's result, such as `Field(...)(x)`, goes by the first call.
    kind = receiver if isinstance(receiver, Class) else None
    return Opaque(name, receiver if callee.arguments is None else callee, arguments, callee.open, type=kind)


def wrapped(evaluator: "Evaluator", function: Closure, arguments: Arguments, near: str) -> Value | None:
    """A project's own `dedent` or `render` does what a library's does, in ways that are too winding to follow."""
    operation = evaluator.vocabulary.operation(function.node.name)
    if operation not in ("dedent", "load", "render") or not arguments.positional:
        return None
    first = evaluator.force(arguments.positional[0])
    if operation == "dedent":
        return strings.dedent(Use(evaluator, function.node.name, first, Arguments(), near))
    result = evaluator.invoke(function, arguments)
    # A renderer whose slots are all still there did its work in a way that was not followed.
    is_unfilled = "{" in (texts.plain(first) or "") and texts.plain(result) == texts.plain(first)
    if isinstance(result, Record) or (isinstance(result, Text) and texts.has_words(result.parts) and not is_unfilled):
        return result
    loaded = _loaded(evaluator, arguments, near)
    if loaded is None and isinstance(first, Text) and "{" in (texts.plain(first) or ""):
        loaded = documents.rendered(evaluator, first, templates.filler(evaluator, arguments, spreads=True))
    return loaded or result


def _accessed(evaluator: "Evaluator", instance: Value | None, method: str) -> Value | None:
    """A compiler may write a field's accessor, as `name()` or `getName()`."""
    if not isinstance(instance, Record) or not objects.class_of(evaluator, instance):
        return None
    wanted = (method.lower(), method.lower().removeprefix("get"))
    return next((evaluator.force(lazy) for name, lazy in instance.fields.items() if name.lower() in wanted), None)


def _loaded(evaluator: "Evaluator", arguments: Arguments, near: str) -> Text | None:
    candidates = [*arguments.positional[:2], *list(arguments.keywords.values())[:1]]
    return next((text for one in candidates if (text := documents.load(evaluator, near, evaluator.force(one)))), None)


def _default_text(evaluator: "Evaluator", arguments: Arguments) -> Value | None:
    """`translate("KEY", "Some words.")`, and any other look-up by a key that is given its default."""
    given = arguments.positional
    if len(given) != 2 or not re.fullmatch(
        r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", texts.plain(evaluator.force(given[0])) or ""
    ):
        return None
    default = evaluator.force(given[1])
    return default if isinstance(default, Text) else None
