"""Reads a tool's parameters as JSON Schema, from a plain schema, a builder's calls, a class or a signature."""

import re
from typing import TYPE_CHECKING, Any

from kvdoc.facts.code import BASE, DECORATOR, DEFAULT, DOC, TYPE, Node, is_name, last_name
from kvdoc.facts.slots import slot_name
from kvdoc.link import documents, objects, texts
from kvdoc.link.values import NULL, Arguments, Choice, Class, Closure, Frame, Items, Opaque, Record, Scalar, Text, Value

if TYPE_CHECKING:
    from kvdoc.link.evaluate import Evaluator

Schema = dict[str, Any]

MAX_DEPTH = 40
# What a property says of its place in its object. None of these is left in a finished schema.
REQUIRED, NAME, SKIP, FLATTEN = "(required)", "(name)", "(skip)", "(flatten)"
_JSON_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")
_CASES = {"camelCase": r"_(.)", "PascalCase": r"(?:^|_)(.)"}


class SchemaReader:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator = evaluator
        self._words = evaluator.vocabulary
        self._force = evaluator.force
        self._open: list[tuple[str, int]] = []
        self._depth = 0

    def parameters(self, value: Value) -> Schema:
        """A whole schema, or only the properties of one."""
        if isinstance(value, Text):
            value = documents.parsed(value)
        if isinstance(value, Closure):
            value = self._evaluator.invoke(value, Arguments())
        if isinstance(value, Items):
            return _object(
                {name: self.read(entry) for entry in map(self._force, value.entries) if (name := self._name_of(entry))}
            )
        # Bedrock's Converse API wraps a schema in `{"json": ...}`.
        if isinstance(value, Record) and list(value.fields) == ["json"]:
            wrapped = self._force(value.fields["json"])
            if isinstance(wrapped, Record | Text) and (schema := self.parameters(wrapped)).get("type") == "object":
                return schema
        return _finished(self.read(value))

    def options(self, values: list[Value]) -> Schema:
        """Calls such as `WithString("id", Required(), Description("..."))`."""
        properties = {}
        for value in values:
            if not isinstance(value, Opaque) or not value.arguments or not value.name.startswith("With"):
                continue
            given = [self._force(argument) for argument in value.arguments.positional]
            if value.name in self._words.schema_types and given and (name := texts.plain(given[0])):
                properties[name] = {"type": self._words.schema_types[value.name], REQUIRED: False}
                for option in given[1:]:
                    self._annotate(properties[name], option)
            elif "InputSchema" in value.name:
                # The schema is its argument, or its type argument.
                inner = given[0] if given else value.receiver
                return self.parameters(inner) if inner else {}
        return _object(properties)

    def signature(self, function: Closure) -> Schema:
        frame = self._evaluator.any_call(function.frame, function.at)
        properties = {}
        for at in frame.body.parameters:
            node = frame.nodes[at]
            if self._is_injected(frame, node):
                continue
            if last_name(frame.nodes, node.under(TYPE)) in ("Parameters", "Json"):
                return _finished(self.read(self._evaluator.value(frame, node.under(TYPE))))
            if node.name and not node.name.startswith("*"):
                properties[node.name] = self._declared(frame, node)
        return _object(properties)

    def handler(self, function: Closure) -> Schema | None:
        """The class that a function takes its input as."""
        frame = self._evaluator.any_call(function.frame, function.at)
        for node in (frame.nodes[at] for at in frame.body.parameters):
            if not self._is_injected(frame, node) and node.under(TYPE):
                cls = objects.as_class(self._evaluator, self._evaluator.value(frame, node.under(TYPE)))
                if cls and (schema := _finished(self._class(cls))).get("properties"):
                    return schema
        return None

    def read(self, value: Value) -> Schema:
        self._evaluator.spend(3)
        if self._depth > MAX_DEPTH:
            return {}
        self._depth += 1
        schema = self._read(value)
        self._depth -= 1
        return schema

    def _read(self, value: Value) -> Schema:
        if isinstance(value, Record):
            return self._record(value)
        if isinstance(value, Class):
            return self._class(value)
        if isinstance(value, Closure):
            return self.read(self._evaluator.invoke(value, Arguments()))
        if isinstance(value, Choice):
            return max([self.read(option) for option in value.options], key=lambda schema: len(str(schema)))
        if isinstance(value, Text):
            kind = texts.plain(value) or ""
            return {"type": kind} if kind in _JSON_TYPES else {}
        if isinstance(value, Opaque):
            return self._built(value)
        return {"type": "null"} if value == NULL else {}

    def _record(self, record: Record) -> Schema:
        keywords = {self._words.schema_keywords.get(slot_name(key)): lazy for key, lazy in record.fields.items()}
        kind = self._force(keywords["type"]) if "type" in keywords else None
        description = self._force(keywords["description"]) if "description" in keywords else None
        # Otherwise its keys are the names of parameters, which may well be `type` or `description`.
        is_schema = (
            (isinstance(kind, Text | Items) or (isinstance(kind, Opaque) and kind.foreign))
            or isinstance(description, Text)
            or ("properties" in keywords and self._type_name(record).endswith(("Schema", "Param", "Parameters")))
            or not keywords.keys().isdisjoint(("anyOf", "oneOf", "allOf"))
            or (
                "properties" in keywords
                and None not in keywords
                and isinstance(self._force(keywords["properties"]), Record)
                and kind is None
                and description is None
            )
        )
        if not is_schema:
            return self._shape(record)
        schema: Schema = {}
        for keyword, lazy in keywords.items():
            if keyword:
                self._set(schema, keyword, self._force(lazy))
        for rest in record.rest:
            schema = self.read(rest) | schema
        return schema

    def _type_name(self, record: Record) -> str:
        kind = self._force(record.type) if record.type else None
        return kind.node.name if isinstance(kind, Class) else kind.name if isinstance(kind, Opaque) else ""

    def _shape(self, record: Record) -> Schema:
        properties: Schema = {}
        for rest in record.rest:
            properties |= _loose_properties(self.read(rest))
        for name, lazy in record.fields.items():
            if is_name(name) and (value := self._force(lazy)) != NULL:
                # A builder's parameter is required unless it says otherwise, and a plain schema's is not.
                properties[name] = {REQUIRED: not isinstance(value, Record)} | self.read(value)
        return _object(properties)

    def _set(self, schema: Schema, keyword: str, value: Value) -> None:
        if keyword == "properties":
            shape = self._shape(value) if isinstance(value, Record) else self.read(value)
            schema["properties"] = shape.get("properties", {})
            if shape.get("required"):
                schema.setdefault("required", shape["required"])
        elif keyword == "required" and not isinstance(value, Items):
            schema[REQUIRED] = value == Scalar(True)
        elif keyword in ("items", "additionalProperties") and not isinstance(value, Scalar):
            schema[keyword] = _finished(self.read(value))
        elif keyword in ("anyOf", "oneOf", "allOf") and isinstance(value, Items):
            schema[keyword] = [_finished(self.read(self._force(entry))) for entry in value.entries]
        elif keyword == "type" and isinstance(value, Opaque):
            if kind := value.name.lower().removeprefix("type"):
                schema["type"] = kind
        elif value != NULL:
            schema[keyword] = self._data(value)

    def _built(self, value: Opaque) -> Schema:
        """A call in a builder's chain, or a type."""
        name, effect = value.name, self._words.schema_effects.get(value.name, "")
        given = [self._force(argument) for argument in value.arguments.positional] if value.arguments else []
        receiver = value.receiver
        # A field that is not known says nothing, whatever its neighbours are.
        if value.arguments is None and isinstance(receiver, Record):
            return {}
        is_method = receiver is not None and not (
            isinstance(receiver, Opaque) and (receiver.foreign or receiver.name == "coerce")
        )
        if is_method and receiver:
            return self._chained(self.read(receiver), value, given)
        schema: Schema = {}
        # A builder's first call says nothing but whose it is.
        if effect == "start" and isinstance(receiver, Opaque):
            name = receiver.name
        if kind := self._words.schema_types.get(name):
            schema = {"type": kind}
            if kind == "object" and given and isinstance(shape := given[0], Record):
                schema = self._shape(shape)
                del given[0]
            elif kind == "array" and given:
                schema["items"] = _finished(self.read(given.pop(0)))
        elif effect == "enum" and given:
            values = self._data(given.pop(0)) if isinstance(given[0], Items | Record | Class) else None
            literals = [self._data(one) for one in given if isinstance(one, Text | Scalar)]
            schema = _enum(list(values.values()) if isinstance(values, dict) else values or literals)
        elif effect == "union":
            listed = next((one for one in given if isinstance(one, Items)), None)
            schema = _union([self.read(one) for one in ([self._force(e) for e in listed.entries] if listed else given)])
        elif effect == "extend" and given and isinstance(given[0], Items):
            parts = [_loose_properties(self.read(self._force(entry))) for entry in given[0].entries]
            schema = _object({name: one for part in parts for name, one in part.items()})
        elif given and effect in ("first", "last", "optional", "required", "annotated", "partial", "skip", ""):
            schema = self.read(given.pop(-1 if effect == "last" else 0))
            if effect in ("optional", "required", "partial", "skip"):
                schema = self._chained(schema, value, [])
        for option in given:
            self._annotate(schema, option)
        return schema

    def _chained(self, schema: Schema, call: Opaque, given: list[Value]) -> Schema:
        effect = self._words.schema_effects.get(call.name, "")
        properties = _loose_properties(schema)
        if effect == "extend" and given:
            other = self._shape(given[0]) if isinstance(given[0], Record) else self.read(given[0])
            return schema | {"required": []} | _object(properties | _loose_properties(other))
        if effect in ("pick", "omit") and given and isinstance(given[0], Record):
            kept = {name: one for name, one in properties.items() if (name in given[0].fields) == (effect == "pick")}
            return schema | {"required": []} | _object(kept)
        if effect == "partial":
            return schema | {"required": []}
        if effect == "property" and given and (key := texts.plain(given[0])):
            return schema | _object(properties | {key: self._property(call.name, given[1:])})
        if effect == "keyword" and given[1:] and (word := texts.plain(given[0]) or "") in self._words.schema.keywords:
            self._set(schema, word, given[1])
            return schema
        if call.name == "properties" and given:
            self._set(schema, call.name, given[0])
            return schema
        if effect == "required" and given and not isinstance(given[0], Scalar | Record):
            names = [self._data(one) for one in given]
            return schema | {"required": names[0] if isinstance(names[0], list) else names}
        if call.name == "array" and not given:
            return {"type": "array", "items": _finished(schema)}
        if call.name == "int":
            return schema | {"type": "integer"}
        if call.arguments is not None:
            self._annotate(schema, call)
        return schema

    def _property(self, method: str, given: list[Value]) -> Schema:
        """`addProperty(name, schema)`, or `addStringProperty(name, description)` and its like."""
        kind = self._words.schema_types.get(method.removeprefix("add").removesuffix("Property"))
        schema = {"type": kind} if kind else {}
        for value in given:
            if isinstance(value, Text):
                self._annotate(schema, value)
            else:
                schema |= _enum(self._data(value)) if isinstance(value, Items) else self.read(value)
        return schema

    def _annotate(self, schema: Schema, note: Value) -> None:
        """A method, an annotation, a record of options or a bare description."""
        if isinstance(note, Text):
            schema["description"] = texts.marked(note.parts)
        named = note.fields if isinstance(note, Record) else {}
        if isinstance(note, Opaque):
            arguments = note.arguments or Arguments()
            given = [self._force(argument) for argument in arguments.positional]
            named = dict(arguments.keywords)
            if self._words.operation(note.name) == "field" and given and not isinstance(given[0], Opaque):
                named["default"] = given[0]
            elif self._words.schema_effects.get(note.name) == "enum":
                schema["enum"] = [self._data(one) for one in given]
            elif given and isinstance(given[0], Record) and note.name not in self._words.schema_effects:
                named |= given[0].fields
            elif given or self._words.schema_effects.get(note.name) != "describe":
                self._apply(schema, note.name, given[0] if given else Scalar(True))
        for key, lazy in named.items():
            self._apply(schema, key, self._force(lazy))

    def _apply(self, schema: Schema, word: str, value: Value) -> None:
        effect = self._words.schema_effects.get(word, "")
        if effect == "describe":
            schema["description"] = texts.marked(texts.as_text(value).parts)
        elif effect in ("optional", "required"):
            schema[REQUIRED] = (effect == "required") == (value != Scalar(False))
        elif effect == "default":
            schema[REQUIRED] = False
            if isinstance(value, Text | Items) or (isinstance(value, Scalar) and value != NULL):
                schema["default"] = self._data(value)
        elif effect == "rename" and isinstance(value, Text):
            schema[NAME] = texts.plain(value)
        elif effect in ("skip", "flatten"):
            schema[SKIP if effect == "skip" else FLATTEN] = True
        elif (keyword := self._words.schema_keywords.get(slot_name(word))) and keyword != "type":
            self._set(schema, keyword, value)

    def _class(self, cls: Class) -> Schema:
        if (key := (cls.frame.path, cls.node.place)) in self._open:
            return {"type": "object"}
        fields = objects.fields_of(self._evaluator, cls)
        case = self._case_of(cls)
        if any(last_name(cls.frame.nodes, base).endswith("Enum") for base in cls.node.all_under(BASE)):
            return _enum(self._data(cls))
        self._open.append(key)
        properties: Schema = {}
        for name, (holder, at) in fields.items():
            node = holder.frame.nodes[at]
            if node.under(TYPE) and not name.startswith("_") and name != "model_config":
                schema = self._declared(holder.frame, node)
                properties |= _loose_properties(schema) if schema.get(FLATTEN) else {in_case(name, case): schema}
        self._open.pop()
        return _object(properties)

    def _case_of(self, cls: Class) -> str:
        calls = (cls.frame.nodes[at] for at in cls.node.all_under(DECORATOR))
        return next((cls.frame.nodes[call.under("rename_all")].name for call in calls if call.under("rename_all")), "")

    def _declared(self, frame: Frame, node: Node) -> Schema:
        value = self._evaluator.value
        schema = {REQUIRED: True} | (self.read(value(frame, node.under(TYPE))) if node.under(TYPE) else {})
        if node.under(DOC):
            schema["description"] = frame.nodes[node.under(DOC)].name
        for at in node.all_under(DECORATOR):
            self._annotate(schema, value(frame, at))
        if node.under(DEFAULT):
            default = value(frame, node.under(DEFAULT))
            if isinstance(default, Opaque) and self._words.operation(default.name) == "field":
                self._annotate(schema, default)
            else:
                self._apply(schema, "default", default)
        return schema

    def _is_injected(self, frame: Frame, node: Node) -> bool:
        names = [last_name(frame.nodes, at) for at in (node.under(DEFAULT), *node.all_under(DECORATOR))]
        if any(self._words.schema_effects.get(name) == "describe" for name in names):
            return False
        pending = [node.under(TYPE)]
        while pending:
            kind = frame.nodes[at := pending.pop()]
            names.append(
                kind.name.partition("[")[0]
                if kind.op == "text" and " " not in kind.name
                else last_name(frame.nodes, at)
            )
            pending += kind.args if kind.op in ("operator", "generic", "index") else []
        schema = self._words.schema
        return node.name in schema.injected_names or any(re.search(schema.injected_types, name) for name in names)

    def _name_of(self, value: Value) -> str | None:
        fields = (
            value.fields
            if isinstance(value, Record)
            else value.arguments.keywords
            if isinstance(value, Opaque) and value.arguments
            else {}
        )
        return next((texts.plain(self._force(lazy)) for key, lazy in fields.items() if slot_name(key) == "name"), None)

    def _data(self, value: Value, depth: int = 0) -> Any:
        self._evaluator.spend(1)
        if isinstance(value, Scalar):
            return int(value.value) if isinstance(value.value, float) and value.value.is_integer() else value.value
        if isinstance(value, Items) and depth < 8:
            return [self._data(self._force(entry), depth + 1) for entry in value.entries]
        if isinstance(value, Record) and depth < 8:
            return {key: self._data(self._force(lazy), depth + 1) for key, lazy in value.fields.items() if is_name(key)}
        if isinstance(value, Class):
            members = {name: self._evaluator.member(value, name) for name in objects.fields_of(self._evaluator, value)}
            return [texts.plain(member) or in_case(name, self._case_of(value)) for name, member in members.items()]
        return texts.marked(texts.as_text(value).parts)


def in_case(name: str, case: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    if case in _CASES:
        return re.sub(_CASES[case], lambda match: match[1].upper(), words)
    return {"snake_case": words, "kebab-case": words.replace("_", "-"), "lowercase": name.lower()}.get(case, name)


def _object(properties: Schema) -> Schema:
    kept = {one.get(NAME) or name: one for name, one in properties.items() if not one.get(SKIP)}
    required = [name for name, one in kept.items() if one.get(REQUIRED)]
    schema = {"type": "object", "properties": {name: _finished(one) for name, one in kept.items()}}
    return _finished(schema | {"required": required})


def _loose_properties(schema: Schema) -> Schema:
    required = schema.get("required") or []
    return {name: one | {REQUIRED: name in required} for name, one in schema.get("properties", {}).items()}


def _finished(schema: Schema) -> Schema:
    """In one order, so that the order in which the source gives the keywords changes nothing."""
    return {
        key: schema[key] for key in sorted(schema) if not key.startswith("(") and (key != "required" or schema[key])
    }


def _enum(values: list[Any]) -> Schema:
    return {"type": "string", "enum": values} if all(isinstance(one, str) for one in values) else {"enum": values}


def _union(options: list[Schema]) -> Schema:
    real = [option for option in options if option != {"type": "null"}]
    if len(real) == 1:
        return real[0] | {"nullable": True} if len(options) > 1 else real[0]
    if real and all("enum" in option for option in real):
        return _enum([value for option in real for value in option["enum"]])
    return {"anyOf": [_finished(option) for option in real]}
