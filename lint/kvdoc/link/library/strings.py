"""Functions that make or change text."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from kvdoc.link import documents, templates, texts
from kvdoc.link.values import (
    EMPTY,
    UNKNOWN,
    Arguments,
    Items,
    Opaque,
    Scalar,
    Text,
    Value,
)

if TYPE_CHECKING:
    pass
from kvdoc.link.library.use import Use


def _new_text(use: Use) -> Value:
    if isinstance(use.subject, Text | Opaque):
        return use.subject
    return texts.as_text(use.subject) if use.name in ("str", "String") else EMPTY


def _on_text(change: Callable[[Text], Text], use: Use) -> Value | None:
    if isinstance(use.subject, Text):
        return change(use.subject)
    return use.subject if isinstance(use.subject, Opaque) else None


def dedent(use: Use) -> Value | None:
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
        value = use.evaluator.force(entry)
        # `on && "text"` leaves these behind.
        if not (isinstance(value, Scalar) and (value.value is None or value.value is False)):
            pieces += [texts.as_text(separator), use.evaluator.text_of(entry)]
    return texts.joined(pieces[1:])


def formatted(style: Callable[[Text, templates.Fill], Text], use: Use) -> Value | None:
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
    return style(use.subject, templates.filler(use.evaluator, use.arguments, spreads=use.name == "format_map"))


def _render(use: Use) -> Value | None:
    subject = use.subject if isinstance(use.subject, Text) else use.argument(0)
    if not isinstance(subject, Text):
        return None
    text = documents.load(use.evaluator, use.near, subject) or subject
    return documents.rendered(use.evaluator, text, templates.filler(use.evaluator, use.arguments, spreads=True))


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


def _parse(use: Use) -> Value | None:
    text = use.subject if isinstance(use.subject, Text) else documents.load(use.evaluator, use.near, use.subject)
    return documents.parsed(text) if text else None


def _template(use: Use) -> Value | None:
    text = use.subject if isinstance(use.subject, Text) else use.argument(0)
    if not isinstance(text, Text) and "template" in use.arguments.keywords:
        text = use.evaluator.force(use.arguments.keywords["template"])
    return text if isinstance(text, Text) else None


OPERATIONS: dict[str, Callable[[Use], Value | None]] = {
    "strip": partial(_on_text, texts.stripped),
    "strip-start": partial(_on_text, partial(texts.stripped, right=False)),
    "strip-end": partial(_on_text, partial(texts.stripped, left=False)),
    "upper": partial(_on_text, lambda text: texts.edited(text, str.upper)),
    "lower": partial(_on_text, lambda text: texts.edited(text, str.lower)),
    "dedent": dedent,
    "join": _join,
    "format": partial(formatted, templates.format_braces),
    "printf": partial(formatted, templates.format_percent),
    "template": _template,
    "render": _render,
    "render-into": _render_into,
    "replace": _replace,
    "parse": _parse,
    "new-text": _new_text,
    "new-builder": _new_text,
}
