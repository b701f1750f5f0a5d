"""What the common functions of standard libraries do to known values. The vocabulary says which names they have."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kvdoc.facts.code import is_name
from kvdoc.link import documents, objects, operators, templates, texts
from kvdoc.link.values import (
    EMPTY,
    NULL,
    UNKNOWN,
    Arguments,
    Class,
    Closure,
    Items,
    Lazy,
    Opaque,
    Record,
    Scalar,
    Text,
    Value,
    is_open,
    once,
)

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

# These change their subject, and are taken to give it back.
CHANGING = ("append", "append-line", "prepend", "insert", "extend", "print", "merge", "set")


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


def apply(evaluator: "Evaluator", callee: Value, arguments: Arguments, near: str) -> Value:
    if isinstance(callee, Text):
        # A compiled template is called for its text.
        return documents.rendered(evaluator, callee, operators.filler(evaluator, arguments, spreads=True))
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
        subject = receiver if is_method and receiver else evaluator.force(given[0]) if given else NULL
        rest = arguments if is_method else Arguments(given[1:], arguments.keywords, arguments.partial)
        result = _OPERATIONS[operation](Use(evaluator, name, subject, rest, near))
    elif not operation:
        result = _default_text(evaluator, arguments)
    if result is None and operation in ("read", "load"):
        result = documents.load(
            evaluator, near, receiver if is_method and receiver and not arguments.positional else UNKNOWN
        )
        result = (
            result
            or _loaded(evaluator, arguments, near)
            or (documents.load(evaluator, near, receiver) if receiver else None)
        )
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
        return _dedent(Use(evaluator, function.node.name, first, Arguments(), near))
    result = evaluator.invoke(function, arguments)
    # A renderer whose slots are all still there did its work in a way that was not followed.
    is_unfilled = "{" in (texts.plain(first) or "") and texts.plain(result) == texts.plain(first)
    if isinstance(result, Record) or (isinstance(result, Text) and texts.has_words(result.parts) and not is_unfilled):
        return result
    loaded = _loaded(evaluator, arguments, near)
    if loaded is None and isinstance(first, Text) and "{" in (texts.plain(first) or ""):
        loaded = documents.rendered(evaluator, first, operators.filler(evaluator, arguments, spreads=True))
    return loaded or result


def element_type(evaluator: "Evaluator", items: Value) -> Lazy:
    def kind() -> Value:
        declared = objects.type_of(evaluator, items)
        while isinstance(declared, Opaque) and declared.arguments and declared.arguments.positional:
            if declared.name not in evaluator.vocabulary.wrapper_types:
                return evaluator.force(declared.arguments.positional[-1])
            declared = evaluator.force(declared.arguments.positional[0])
        return UNKNOWN

    return once(kind)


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


def _new_text(use: Use) -> Value:
    if isinstance(use.subject, Text | Opaque):
        return use.subject
    return texts.as_text(use.subject) if use.name in ("str", "String") else EMPTY


def _on_text(change: Callable[[Text], Text], use: Use) -> Value | None:
    if isinstance(use.subject, Text):
        return change(use.subject)
    return use.subject if isinstance(use.subject, Opaque) else None


def _dedent(use: Use) -> Value | None:
    return _on_text(lambda text: texts.stripped(texts.dedented(text)), use)


def _join(use: Use) -> Value | None:
    items, separator = use.subject, use.argument(0)
    if isinstance(items, Text) and not isinstance(separator, Text) and len(use.arguments.positional) == 1:
        items, separator = separator, items
    elif isinstance(items, Text) and len(use.arguments.positional) > 1:
        items, separator = Items(use.arguments.positional), items
    if isinstance(items, Opaque) and isinstance(separator, Text) and not texts.has_words(separator.parts):
        return Opaque(items.name, open=items.open)
    if not isinstance(items, Items):
        return None
    pieces: list[Text] = []
    for entry in items.entries:
        if use.evaluator.force(entry) not in (NULL, Scalar(False)):
            pieces += [texts.as_text(separator), use.evaluator.text_of(entry)]
    return texts.joined(pieces[1:])


def _format(style: Callable[[Text, templates.Fill], Text], use: Use) -> Value | None:
    if not isinstance(use.subject, Text):
        return None
    typed = "".join([part.text for part in texts.literals_of(use.subject.parts)])
    # Java's `format` takes percent signs.
    if (
        style is templates.format_braces
        and not re.search(r"\{[\w.:!?]*\}", typed)
        and re.search(r"%(\d+\$)?[sd]", typed)
    ):
        style = templates.format_percent
    return style(use.subject, operators.filler(use.evaluator, use.arguments, spreads=use.name == "format_map"))


def _render(use: Use) -> Value | None:
    subject = use.subject if isinstance(use.subject, Text) else use.argument(0)
    if not isinstance(subject, Text):
        return None
    text = documents.load(use.evaluator, use.near, subject) or subject
    return documents.rendered(use.evaluator, text, operators.filler(use.evaluator, use.arguments, spreads=True))


def _render_into(use: Use) -> Value | None:
    """`template.Execute(&output, values)`."""
    rendered = _render(use._replace(arguments=Arguments(use.arguments.positional[1:])))
    return (
        texts.joined([output, rendered])
        if isinstance(output := use.argument(0), Text) and isinstance(rendered, Text)
        else rendered or UNKNOWN
    )


def _replace(use: Use) -> Value | None:
    if not isinstance(use.subject, Text):
        return _on_text(lambda text: text, use)
    if not (old := texts.plain(use.argument(0))) or len(use.arguments.positional) < 2:
        return use.subject
    new = use.evaluator.text_of(use.arguments.positional[1])
    return texts.substituted(use.subject, re.compile(re.escape(old)), lambda _: new)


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
    printed = _format(templates.format_percent, use._replace(subject=use.argument(0), arguments=rest))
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


def _entries(part: str, use: Use) -> Value | None:
    if isinstance(use.subject, Items):
        return use.subject if part == "values" else None
    if not isinstance(use.subject, Record) or not use.subject.fields:
        return None
    pairs = [(texts.literal(key) if is_name(key) else UNKNOWN, value) for key, value in use.subject.fields.items()]
    entries: list[Lazy] = [
        key if part == "keys" else value if part == "values" else Items([key, value]) for key, value in pairs
    ]
    return Items(entries, not use.subject.partial)


def _get(use: Use) -> Value | None:
    given = use.arguments.positional
    found = (
        operators.indexed(use.evaluator, use.subject, given[0]) if given and isinstance(use.subject, Record) else None
    )
    if len(given) == 2:
        return operators.or_else(use.evaluator, found or Opaque(texts.plain(use.argument(0)) or "value"), given[1])
    # `getenv(key, default)` is no method, so its key comes as the subject.
    if len(given) == 1 and (key := texts.plain(use.subject)):
        return operators.or_else(use.evaluator, Opaque(key), given[0])
    return found


def _or_else(use: Use) -> Value | None:
    fallback = use.argument(0)
    if isinstance(fallback, Closure):
        fallback = use.evaluator.invoke(fallback, Arguments())
    return operators.or_else(use.evaluator, use.subject, fallback)


def _parse(use: Use) -> Value | None:
    text = use.subject if isinstance(use.subject, Text) else documents.load(use.evaluator, use.near, use.subject)
    return documents.parsed(text) if text else None


def _template(use: Use) -> Value | None:
    text = use.subject if isinstance(use.subject, Text) else use.argument(0)
    if not isinstance(text, Text) and "template" in use.arguments.keywords:
        text = use.evaluator.force(use.arguments.keywords["template"])
    return text if isinstance(text, Text) else None


_OPERATIONS: dict[str, Callable[[Use], Value | None]] = {
    "keep": _keep,
    "strip": partial(_on_text, texts.stripped),
    "strip-start": partial(_on_text, partial(texts.stripped, right=False)),
    "strip-end": partial(_on_text, partial(texts.stripped, left=False)),
    "upper": partial(_on_text, lambda text: texts.edited(text, str.upper)),
    "lower": partial(_on_text, lambda text: texts.edited(text, str.lower)),
    "dedent": _dedent,
    "join": _join,
    "format": partial(_format, templates.format_braces),
    "printf": partial(_format, templates.format_percent),
    "template": _template,
    "render": _render,
    "render-into": _render_into,
    "replace": _replace,
    "append": _append,
    "append-line": partial(_append, ending="\n"),
    "print": _print,
    "prepend": _prepend,
    "insert": _insert,
    "set": _insert,
    "extend": _extend,
    "merge": _merge,
    "map": _map,
    "filter": _filter,
    "keys": partial(_entries, "keys"),
    "values": partial(_entries, "values"),
    "entries": partial(_entries, "entries"),
    "get": _get,
    "or-else": _or_else,
    "parse": _parse,
    "new-text": _new_text,
    "new-builder": _new_text,
    "new-list": lambda use: use.subject if isinstance(use.subject, Items | Opaque) else Items([]),
}
