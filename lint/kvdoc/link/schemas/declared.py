"""Schemas that are written as a class's fields, or as a function's parameters."""

import re
from typing import TYPE_CHECKING

from kvdoc.facts.code import BASE, DECORATOR, DEFAULT, DOC, TYPE, Node, last_name
from kvdoc.link import objects
from kvdoc.link.schemas.forms import (
    FLATTEN,
    REQUIRED,
    Schema,
    enum_of,
    finished,
    in_case,
    loose_properties,
    object_of,
)
from kvdoc.link.schemas.notes import annotate, apply_word
from kvdoc.link.values import Class, Closure, Frame, Opaque

if TYPE_CHECKING:
    from kvdoc.link.schemas.reader import SchemaReader


def of_signature(reader: "SchemaReader", function: Closure) -> Schema:
    frame = reader.evaluator.any_call(function.frame, function.at)
    properties = {}
    for at in frame.body.parameters:
        node = frame.nodes[at]
        if _is_injected(reader, frame, node):
            continue
        if last_name(frame.nodes, node.under(TYPE)) in ("Parameters", "Json"):
            return finished(reader.read(reader.evaluator.value(frame, node.under(TYPE))))
        if node.name and not node.name.startswith("*"):
            properties[node.name] = _declared(reader, frame, node)
    return object_of(properties)


def of_handler(reader: "SchemaReader", function: Closure) -> Schema | None:
    """The class that a function takes its input as."""
    frame = reader.evaluator.any_call(function.frame, function.at)
    for node in (frame.nodes[at] for at in frame.body.parameters):
        if not _is_injected(reader, frame, node) and node.under(TYPE):
            cls = objects.as_class(reader.evaluator, reader.evaluator.value(frame, node.under(TYPE)))
            if cls and (schema := finished(of_class(reader, cls))).get("properties"):
                return schema
    return None


def of_gathered(reader: "SchemaReader", function: Closure) -> Schema | None:
    """The class of a function's only parameter, if that is called `args` or the like."""
    names = list(of_signature(reader, function)["properties"])
    return of_handler(reader, function) if names in (["args"], ["arguments"], ["params"]) else None


def of_class(reader: "SchemaReader", cls: Class) -> Schema:
    if (key := (cls.frame.path, cls.node.place)) in reader.open_classes:
        return {"type": "object"}
    fields = objects.fields_of(reader.evaluator, cls)
    case = case_of(cls)
    if any(last_name(cls.frame.nodes, base).endswith("Enum") for base in cls.node.all_under(BASE)):
        return enum_of(reader.data(cls))
    reader.open_classes.append(key)
    properties: Schema = {}
    for name, (holder, at) in fields.items():
        node = holder.frame.nodes[at]
        if node.under(TYPE) and not name.startswith("_") and name != "model_config":
            schema = _declared(reader, holder.frame, node)
            properties |= loose_properties(schema) if schema.get(FLATTEN) else {in_case(name, case): schema}
    reader.open_classes.pop()
    return object_of(properties)


def case_of(cls: Class) -> str:
    calls = (cls.frame.nodes[at] for at in cls.node.all_under(DECORATOR))
    return next((cls.frame.nodes[call.under("rename_all")].name for call in calls if call.under("rename_all")), "")


def _declared(reader: "SchemaReader", frame: Frame, node: Node) -> Schema:
    value = reader.evaluator.value
    schema = {REQUIRED: True} | (reader.read(value(frame, node.under(TYPE))) if node.under(TYPE) else {})
    if node.under(DOC):
        schema["description"] = frame.nodes[node.under(DOC)].name
    for at in node.all_under(DECORATOR):
        annotate(reader, schema, value(frame, at))
    if node.under(DEFAULT):
        default = value(frame, node.under(DEFAULT))
        if isinstance(default, Opaque) and reader.words.operation(default.name) == "field":
            annotate(reader, schema, default)
        else:
            apply_word(reader, schema, "default", default)
    return schema


def _is_injected(reader: "SchemaReader", frame: Frame, node: Node) -> bool:
    names = [last_name(frame.nodes, at) for at in (node.under(DEFAULT), *node.all_under(DECORATOR))]
    if any(reader.words.effect(name) == "describe" for name in names):
        return False
    pending = [node.under(TYPE)]
    while pending:
        kind = frame.nodes[at := pending.pop()]
        names.append(
            kind.name.partition("[")[0] if kind.op == "text" and " " not in kind.name else last_name(frame.nodes, at)
        )
        pending += kind.args if kind.op in ("operator", "generic", "index") else []
    schema = reader.words.schema
    return node.name in schema.injected_names or any(re.search(schema.injected_types, name) for name in names)
