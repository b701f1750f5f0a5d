"""Schemas that are written as a builder's calls, or as types."""

from typing import TYPE_CHECKING

from kvdoc.link import texts
from kvdoc.link.schemas.forms import (
    REQUIRED,
    Schema,
    enum_of,
    finished,
    loose_properties,
    object_of,
    union_of,
)
from kvdoc.link.schemas.notes import annotate
from kvdoc.link.values import Class, Items, Opaque, Record, Scalar, Text, Value

if TYPE_CHECKING:
    from kvdoc.link.schemas.reader import SchemaReader


def built(reader: "SchemaReader", value: Opaque) -> Schema:
    """A call in a builder's chain, or a type."""
    name, effect = value.name, reader.words.effect(value.name)
    given = [reader.force(argument) for argument in value.arguments.positional] if value.arguments else []
    receiver = value.receiver
    # A field that is not known says nothing, whatever its neighbours are.
    if value.arguments is None and isinstance(receiver, Record):
        return {}
    if receiver is not None and not (isinstance(receiver, Opaque) and receiver.foreign):
        return _chained(reader, reader.read(receiver), value, given)
    schema: Schema = {}
    # A builder's first call says nothing but whose it is.
    if effect == "start" and isinstance(receiver, Opaque):
        name = receiver.name
    if kind := reader.words.schema_types.get(name):
        schema = {"type": kind}
        if kind == "object" and given and isinstance(shape := given[0], Record):
            schema = reader.shape(shape)
            del given[0]
        elif kind == "array" and given:
            schema["items"] = finished(reader.read(given.pop(0)))
    elif effect == "enum" and given:
        values = reader.data(given.pop(0)) if isinstance(given[0], Items | Record | Class) else None
        literals = [reader.data(one) for one in given if isinstance(one, Text | Scalar)]
        schema = enum_of(list(values.values()) if isinstance(values, dict) else values or literals)
    elif effect == "union":
        listed = next((one for one in given if isinstance(one, Items)), None)
        schema = union_of(
            [reader.read(one) for one in ([reader.force(e) for e in listed.entries] if listed else given)]
        )
    elif effect == "extend" and given and isinstance(given[0], Items):
        parts = [loose_properties(reader.read(reader.force(entry))) for entry in given[0].entries]
        schema = object_of({name: one for part in parts for name, one in part.items()})
    elif given and effect in ("first", "last", "optional", "required", "annotated", "partial", "skip", ""):
        schema = reader.read(given.pop(-1 if effect == "last" else 0))
        if effect in ("optional", "required", "partial", "skip"):
            schema = _chained(reader, schema, value, [])
    for option in given:
        annotate(reader, schema, option)
    return schema


def of_options(reader: "SchemaReader", values: list[Value]) -> Schema:
    """Calls such as `WithString("id", Required(), Description("..."))`."""
    properties = {}
    for value in values:
        if not isinstance(value, Opaque) or not value.arguments or not value.name.startswith("With"):
            continue
        given = [reader.force(argument) for argument in value.arguments.positional]
        if value.name in reader.words.schema_types and given and (name := texts.plain(given[0])):
            properties[name] = {"type": reader.words.schema_types[value.name], REQUIRED: False}
            for option in given[1:]:
                annotate(reader, properties[name], option)
        elif "InputSchema" in value.name:
            # The schema is its argument, or its type argument.
            inner = given[0] if given else value.receiver
            return reader.parameters(inner) if inner else {}
    return object_of(properties)


def _chained(reader: "SchemaReader", schema: Schema, call: Opaque, given: list[Value]) -> Schema:
    effect = reader.words.effect(call.name)
    properties = loose_properties(schema)
    if effect == "extend" and given:
        other = reader.shape(given[0]) if isinstance(given[0], Record) else reader.read(given[0])
        return schema | {"required": []} | object_of(properties | loose_properties(other))
    if effect in ("pick", "omit") and given and isinstance(given[0], Record):
        kept = {name: one for name, one in properties.items() if (name in given[0].fields) == (effect == "pick")}
        return schema | {"required": []} | object_of(kept)
    if effect == "partial":
        return schema | {"required": []}
    if effect == "property" and given and (key := texts.plain(given[0])):
        return schema | object_of(properties | {key: _property(reader, call.name, given[1:])})
    if effect == "keyword" and given[1:] and (word := texts.plain(given[0]) or "") in reader.words.schema.keywords:
        reader.set_keyword(schema, word, given[1])
        return schema
    if call.name == "properties" and given:
        reader.set_keyword(schema, call.name, given[0])
        return schema
    if effect == "required" and given and not isinstance(given[0], Scalar | Record):
        names = [reader.data(one) for one in given]
        return schema | {"required": names[0] if isinstance(names[0], list) else names}
    if call.name == "array" and not given:
        return {"type": "array", "items": finished(schema)}
    if call.name == "int":
        return schema | {"type": "integer"}
    if call.arguments is not None:
        annotate(reader, schema, call)
    return schema


def _property(reader: "SchemaReader", method: str, given: list[Value]) -> Schema:
    """`addProperty(name, schema)`, or `addStringProperty(name, description)` and its like."""
    kind = reader.words.schema_types.get(method.removeprefix("add").removesuffix("Property"))
    schema = {"type": kind} if kind else {}
    for value in given:
        if isinstance(value, Text):
            annotate(reader, schema, value)
        else:
            schema |= enum_of(reader.data(value)) if isinstance(value, Items) else reader.read(value)
    return schema
