"""The text of a value that stands where text is wanted: a callback, a list of parts, or a wrapper for one."""

from typing import TYPE_CHECKING

from kvdoc.facts.slots import slot_name
from kvdoc.link import texts
from kvdoc.link.values import EMPTY, Choice, Closure, Items, Lazy, Opaque, Record, Text, Value

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

MAX_WRAPPERS = 6


def prose(evaluator: "Evaluator", value: Value, wrappers_left: int = MAX_WRAPPERS) -> Text:
    def inside(lazy: Lazy) -> Text:
        return prose(evaluator, evaluator.force(lazy), wrappers_left - 1)

    if wrappers_left < 0:
        return texts.as_text(value)
    if isinstance(value, Closure):
        return inside(evaluator.invoke(value, None))
    if isinstance(value, Choice):
        return texts.either([inside(option) for option in value.options])
    if isinstance(value, Items):
        role = texts.plain(evaluator.force(value.entries[0])) if len(value.entries) == 2 else None
        # A message may be a pair of its role and its text.
        if role in evaluator.vocabulary.roles:
            return inside(value.entries[1]) if role == "system" else EMPTY
        return texts.as_lines([piece for piece in map(inside, value.entries) if piece.parts])
    slots = {slot_name(key): lazy for key, lazy in _named_parts(evaluator, value).items()}
    held = next((slots[slot] for slot in evaluator.vocabulary.text_slots if slot in slots), None)
    return texts.as_text(value) if held is None else inside(held)


def _named_parts(evaluator: "Evaluator", value: Value) -> dict[str, Lazy]:
    if isinstance(value, Record):
        return value.fields
    if (
        isinstance(value, Opaque)
        and value.arguments
        and evaluator.vocabulary.operation(value.name) in ("content", "new")
    ):
        given = value.arguments
        return {"value": given.positional[0]} | given.keywords if given.positional else given.keywords
    return {}
