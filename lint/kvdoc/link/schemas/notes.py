"""What a method, an annotation or an option says of a schema."""

from typing import TYPE_CHECKING

from kvdoc.facts.slots import slot_name
from kvdoc.link import texts
from kvdoc.link.schemas.forms import (
    FLATTEN,
    NAME,
    REQUIRED,
    SKIP,
    Schema,
)
from kvdoc.link.values import NULL, Arguments, Items, Opaque, Record, Scalar, Text, Value

if TYPE_CHECKING:
    from kvdoc.link.schemas.reader import SchemaReader


def annotate(reader: "SchemaReader", schema: Schema, note: Value) -> None:
    """A method, an annotation, a record of options or a bare description."""
    if isinstance(note, Text):
        schema["description"] = texts.marked(note.parts)
    named = note.fields if isinstance(note, Record) else {}
    if isinstance(note, Opaque):
        arguments = note.arguments or Arguments()
        given = [reader.force(argument) for argument in arguments.positional]
        named = dict(arguments.keywords)
        if reader.words.operation(note.name) == "field" and given and not isinstance(given[0], Opaque):
            named["default"] = given[0]
        elif reader.words.effect(note.name) == "enum":
            schema["enum"] = [reader.data(one) for one in given]
        elif given and isinstance(given[0], Record) and not reader.words.effect(note.name):
            named |= given[0].fields
        elif given or reader.words.effect(note.name) != "describe":
            apply_word(reader, schema, note.name, given[0] if given else Scalar(True))
    for key, lazy in named.items():
        apply_word(reader, schema, key, reader.force(lazy))


def apply_word(reader: "SchemaReader", schema: Schema, word: str, value: Value) -> None:
    effect = reader.words.effect(word)
    if effect == "describe":
        schema["description"] = texts.marked(texts.as_text(value).parts)
    elif effect in ("optional", "required"):
        schema[REQUIRED] = (effect == "required") == (value != Scalar(False))
    elif effect == "default":
        schema[REQUIRED] = False
        if isinstance(value, Text | Items) or (isinstance(value, Scalar) and value != NULL):
            schema["default"] = reader.data(value)
    elif effect == "rename" and isinstance(value, Text):
        schema[NAME] = texts.plain(value)
    elif effect in ("skip", "flatten"):
        schema[SKIP if effect == "skip" else FLATTEN] = True
    elif (keyword := reader.words.schema_keywords.get(slot_name(word))) and keyword != "type":
        reader.set_keyword(schema, keyword, value)
