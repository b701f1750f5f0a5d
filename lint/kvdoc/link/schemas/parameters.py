"""Lists a tool's parameters, from its schema and its docstring."""

import re
from typing import Any

from kvdoc.facts.items import Parameter
from kvdoc.link.schemas.forms import Schema


def parameters_of(schema: Schema | None, doc: str) -> tuple[Parameter, ...]:
    schema = schema or {}
    required = schema.get("required") or []
    return tuple(
        Parameter(name, _type_name(one), name in required, str(one.get("description") or _documented(doc, name)))
        for name, one in schema.get("properties", {}).items()
    )


def _type_name(schema: dict[str, Any]) -> str:
    kind = schema.get("type") or [
        _type_name(one) for one in schema.get("anyOf") or schema.get("oneOf") or [] if isinstance(one, dict)
    ]
    return (" | ".join(dict.fromkeys(map(str, kind))) if isinstance(kind, list) else str(kind)) or "any"


def _documented(doc: str, name: str) -> str:
    """What a docstring says of a parameter, in Google's, Sphinx's or NumPy's style."""
    own = re.escape(name)
    styles = rf"(?: +{own}(?: \([^\n]*?\))?:|:param (?:\w+ )?{own}:|{own} : [^\n]*\n)"
    found = re.search(rf"(?m)^(?=( *)){styles}(.*(?:\n\1 +\S.*)*)", doc)
    return " ".join(found[2].split()) if found else ""
