"""Checks YAML nodes against the config's schema, so that each mistake has a line."""

from yaml import MappingNode, Node, SequenceNode

from kvdoc.base.encoding import Unreadable
from kvdoc.base.prose import did_you_mean, shorten
from kvdoc.base.yaml_nodes import line_of, pairs, plain
from kvdoc.config.schema import Schema

_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_WORDING = {
    "object": "a mapping of `key: value`",
    "array": "a list, such as [a, b]",
    "string": "text",
    "boolean": "true or false",
    "number": "a number",
}


def validate(node: Node, schema: Schema, name: str) -> None:
    """`name` is how a message refers to this value."""
    value = _shallow(node)
    if "enum" in schema:
        if not any(value == choice and type(value) is type(choice) for choice in schema["enum"]):
            choices = [choice for choice in schema["enum"] if choice]
            raise Unreadable(
                f"{name} cannot be `{shorten(str(value), 40)}`{_advice(str(value), choices)}", line_of(node)
            )
        return
    allowed = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    blank = value is None or (isinstance(value, str) and not value.strip())
    if blank or _TYPES.get(type(value)) not in allowed:
        raise Unreadable(f"{name} needs {schema.get('title', _WORDING[allowed[0]])}.", line_of(node))
    if "minimum" in schema and not schema["minimum"] <= value <= schema["maximum"]:
        raise Unreadable(f"{name} must be from {schema['minimum']} to {schema['maximum']}.", line_of(node))
    if isinstance(node, MappingNode):
        _validate_mapping(node, schema, name)
    elif isinstance(node, SequenceNode):
        for item in node.value:
            validate(item, schema["items"], f"each item of {name}")


def _shallow(node: Node) -> object:
    """A collection's members are checked on their own, so an empty one stands for it."""
    if isinstance(node, MappingNode):
        return {}
    return [] if isinstance(node, SequenceNode) else plain(node)


def _validate_mapping(node: MappingNode, schema: Schema, name: str) -> None:
    lines: dict[str, int] = {}
    for key_node, value in pairs(node):
        key, line = key_node.value, line_of(key_node)
        if not isinstance(key, str):
            raise Unreadable(f"a key of {name} must be plain text.", line)
        if key in lines:
            raise Unreadable(f"`{key}` is repeated; it is also on line {lines[key]}. Keep one.", line)
        lines[key] = line
        inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
        if inner is False:
            where = "" if "$schema" in schema else f" under {name}"
            raise Unreadable(f"unknown key `{shorten(key, 60)}`{where}{_advice(key, list(schema['properties']))}", line)
        # A top-level key with nothing after it, as when its items are commented out, is the same as no key.
        if inner and not ("$schema" in schema and value.tag.endswith(":null")):
            validate(value, inner, f"`{key}`")
    for key in schema.get("required", []):
        if key not in lines:
            raise Unreadable(f"{name} needs a `{key}`.", line_of(node))


def _advice(word: str, choices: list[str]) -> str:
    return did_you_mean(word, choices) or did_you_mean(word.lower(), choices) or f". Use one of: {', '.join(choices)}."
