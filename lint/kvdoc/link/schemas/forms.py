"""JSON Schemas, as they are while being put together and when finished."""

import re
from typing import Any

Schema = dict[str, Any]

# What a property says of its place in its object. None of these is left in a finished schema.
REQUIRED, NAME, SKIP, FLATTEN = "(required)", "(name)", "(skip)", "(flatten)"
_CASES = {"camelCase": r"_(.)", "PascalCase": r"(?:^|_)(.)"}


def in_case(name: str, case: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    if case in _CASES:
        return re.sub(_CASES[case], lambda match: match[1].upper(), words)
    return {"snake_case": words, "kebab-case": words.replace("_", "-"), "lowercase": name.lower()}.get(case, name)


def object_of(properties: Schema) -> Schema:
    kept = {one.get(NAME) or name: one for name, one in properties.items() if not one.get(SKIP)}
    required = [name for name, one in kept.items() if one.get(REQUIRED)]
    schema = {"type": "object", "properties": {name: finished(one) for name, one in kept.items()}}
    return finished(schema | {"required": required})


def loose_properties(schema: Schema) -> Schema:
    required = schema.get("required") or []
    return {name: one | {REQUIRED: name in required} for name, one in schema.get("properties", {}).items()}


def finished(schema: Schema) -> Schema:
    """In one order, so that the order in which the source gives the keywords changes nothing."""
    return {
        key: schema[key] for key in sorted(schema) if not key.startswith("(") and (key != "required" or schema[key])
    }


def enum_of(values: list[Any]) -> Schema:
    return {"type": "string", "enum": values} if all(isinstance(one, str) for one in values) else {"enum": values}


def union_of(options: list[Schema]) -> Schema:
    real = [option for option in options if option != {"type": "null"}]
    if len(real) == 1:
        return real[0] | {"nullable": True} if len(options) > 1 else real[0]
    if real and all("enum" in option for option in real):
        return enum_of([value for option in real for value in option["enum"]])
    return {"anyOf": [finished(option) for option in real]}
