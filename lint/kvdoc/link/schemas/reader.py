"""Reads any value as a schema, and itself those that are written out as JSON Schema."""

from typing import TYPE_CHECKING, Any

from kvdoc.facts.code import is_name
from kvdoc.facts.slots import slot_name
from kvdoc.link import documents, objects, texts
from kvdoc.link.schemas.builders import built
from kvdoc.link.schemas.declared import case_of, of_class
from kvdoc.link.schemas.forms import (
    REQUIRED,
    Schema,
    finished,
    in_case,
    loose_properties,
    object_of,
)
from kvdoc.link.values import NULL, Arguments, Choice, Class, Closure, Items, Lazy, Opaque, Record, Scalar, Text, Value

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator


MAX_DEPTH = 40
MAX_DATA_DEPTH = 8
_JSON_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")


class SchemaReader:
    def __init__(self, evaluator: "Evaluator") -> None:
        self.evaluator = evaluator
        self.words = evaluator.vocabulary
        self.force = evaluator.force
        self.open_classes: list[tuple[str, int]] = []
        self._depth = 0

    def parameters(self, value: Value) -> Schema:
        """A whole schema, or only the properties of one."""
        if isinstance(value, Text):
            value = documents.parsed(value)
        if isinstance(value, Closure):
            value = self.evaluator.invoke(value, Arguments())
        if isinstance(value, Items):
            return object_of(
                {name: self.read(entry) for entry in map(self.force, value.entries) if (name := self._name_of(entry))}
            )
        # Bedrock's Converse API wraps a schema in `{"json": ...}`.
        if isinstance(value, Record) and list(value.fields) == ["json"]:
            wrapped = self.force(value.fields["json"])
            if isinstance(wrapped, Record | Text) and (schema := self.parameters(wrapped)).get("type") == "object":
                return schema
            if not self.read(wrapped).get("type"):
                return {}
        return finished(self.read(value))

    def read(self, value: Value) -> Schema:
        self.evaluator.spend(3)
        if self._depth > MAX_DEPTH:
            return {}
        self._depth += 1
        schema = self._read(value)
        self._depth -= 1
        return schema

    def _read(self, value: Value) -> Schema:
        if isinstance(value, Record):
            # `Reflect(Input{})` is given a value for its type's sake.
            cls = None if value.fields else objects.class_of(self.evaluator, value)
            return of_class(self, cls) if cls else self._record(value)
        if isinstance(value, Class):
            return of_class(self, value)
        if isinstance(value, Closure):
            return self.read(self.evaluator.invoke(value, Arguments()))
        if isinstance(value, Choice):
            return max([self.read(option) for option in value.options], key=lambda schema: len(str(schema)))
        if isinstance(value, Text):
            kind = texts.plain(value) or ""
            return {"type": kind} if kind in _JSON_TYPES else {}
        if isinstance(value, Opaque):
            return built(self, value)
        return {"type": "null"} if value == NULL else {}

    def _record(self, record: Record) -> Schema:
        keywords = {self.words.schema_keywords.get(slot_name(key)): lazy for key, lazy in record.fields.items()}
        kind = self.force(keywords["type"]) if "type" in keywords else None
        description = self.force(keywords["description"]) if "description" in keywords else None
        # Otherwise its keys are the names of parameters, which may well be `type` or `description`.
        is_schema = (
            (isinstance(kind, Text | Items) or (isinstance(kind, Opaque) and kind.foreign))
            or isinstance(description, Text)
            or ("properties" in keywords and self._type_name(record).endswith(("Schema", "Param", "Parameters")))
            or not keywords.keys().isdisjoint(("anyOf", "oneOf", "allOf", "additionalProperties"))
            or (
                "properties" in keywords
                and None not in keywords
                and isinstance(self.force(keywords["properties"]), Record)
                and kind is None
                and description is None
            )
        )
        if not is_schema:
            return self.shape(record)
        schema: Schema = {}
        for keyword, lazy in keywords.items():
            if keyword:
                self.set_keyword(schema, keyword, self.force(lazy))
        for rest in record.rest:
            schema = self.read(rest) | schema
        return schema

    def _type_name(self, record: Record) -> str:
        kind = self.force(record.type) if record.type else None
        if isinstance(kind, Class):
            return kind.node.name
        return kind.name if isinstance(kind, Opaque) else ""

    def shape(self, record: Record) -> Schema:
        properties: Schema = {}
        for rest in record.rest:
            properties |= loose_properties(self.read(rest))
        for name, lazy in record.fields.items():
            if is_name(name) and (value := self.force(lazy)) != NULL:
                # A builder's parameter is required unless it says otherwise, and a plain schema's is not.
                properties[name] = {REQUIRED: not isinstance(value, Record)} | self.read(value)
        return object_of(properties)

    def set_keyword(self, schema: Schema, keyword: str, value: Value) -> None:
        if keyword == "properties":
            shape = self.shape(value) if isinstance(value, Record) else self.read(value)
            schema["properties"] = shape.get("properties", {})
            if shape.get("required"):
                schema.setdefault("required", shape["required"])
        elif keyword == "required" and not isinstance(value, Items):
            schema[REQUIRED] = value == Scalar(True)
        elif keyword in ("items", "additionalProperties") and not isinstance(value, Scalar):
            schema[keyword] = finished(self.read(value))
        elif keyword in ("anyOf", "oneOf", "allOf") and isinstance(value, Items):
            schema[keyword] = [finished(self.read(self.force(entry))) for entry in value.entries]
        elif keyword == "type" and isinstance(value, Opaque):
            if kind := value.name.lower().removeprefix("type"):
                schema["type"] = kind
        elif value != NULL:
            schema[keyword] = self.data(value)

    def _name_of(self, value: Value) -> str | None:
        fields = value.fields if isinstance(value, Record) else {}
        if isinstance(value, Opaque) and value.arguments:
            fields = value.arguments.keywords
        return next((texts.plain(self.force(lazy)) for key, lazy in fields.items() if slot_name(key) == "name"), None)

    def data(self, value: Value, levels_left: int = MAX_DATA_DEPTH) -> Any:
        def inside(lazy: Lazy) -> Any:
            return self.data(self.force(lazy), levels_left - 1)

        self.evaluator.spend(1)
        if isinstance(value, Scalar):
            return int(value.value) if isinstance(value.value, float) and value.value.is_integer() else value.value
        if isinstance(value, Items) and levels_left:
            return [inside(entry) for entry in value.entries]
        if isinstance(value, Record) and levels_left:
            return {key: inside(lazy) for key, lazy in value.fields.items() if is_name(key)}
        if isinstance(value, Class):
            members = {name: self.evaluator.member(value, name) for name in objects.fields_of(self.evaluator, value)}
            return [texts.plain(member) or in_case(name, case_of(value)) for name, member in members.items()]
        return texts.marked(texts.as_text(value).parts)
