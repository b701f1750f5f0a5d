"""Reads the ignore comments of a YAML or TOML file, and the keys that rules check."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.base.encoding import Unreadable
from kvdoc.base.ignores import ignores_after_hashes
from kvdoc.base.model import Span
from kvdoc.base.spots import Spot, brace_spots
from kvdoc.facts.source import Data, Template, ToolOrder

if TYPE_CHECKING:
    from yaml import Node

_PLAIN_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq"))


def read_data(text: str, keys: dict[str, str], *, is_yaml: bool) -> Data:
    order, template = keys["tool-order"], keys["template"]
    data = Data(ignores=ignores_after_hashes(text))
    if not is_yaml or not (order in text or (template in text and "{{" in text)):
        return data
    try:
        members = list(_members(text))
    except Unreadable as error:
        # Other YAML that does not parse is some other tool's finding.
        if re.search(rf"(?m)^[ -]*({order}|{template}):", text):
            data.fault, data.fault_line = str(error), error.line
        return data
    for key, value in members:
        if key is None or value.tag not in _PLAIN_TAGS:
            continue
        if key.value == order and isinstance(value.value, list):
            names = [(str(item.value) if item.tag in _PLAIN_TAGS[:-1] else None, _spot(item)) for item in value.value]
            data.tool_orders.append(ToolOrder(_spot(key), names))
        elif key.value == template and isinstance(value.value, str) and "{{" in value.value:
            line, column = _spot(value)
            typed = text[value.start_mark.index : value.end_mark.index]
            data.personas.append(
                Template(
                    value.value,
                    [Span("", *spot) for spot in brace_spots(typed, line, column)] or [Span("", line, column)],
                )
            )
    return data


def _members(text: str) -> Iterator[tuple["Node | None", "Node"]]:
    """Every node once, with its key."""
    from kvdoc.base.yaml_nodes import compose

    pending: list[tuple[Node | None, Node]] = [(None, document) for document in compose(text)]
    seen = set()
    while pending:
        key, node = pending.pop()
        if (identity := (id(node), key and str(key.value))) in seen:
            continue
        seen.add(identity)
        yield key, node
        if isinstance(node.value, list) and node.tag.startswith("tag:yaml.org,2002:") and not node.tag.endswith("js"):
            pending.extend(item if isinstance(item, tuple) else (None, item) for item in reversed(node.value))


def _spot(node: "Node") -> Spot:
    return node.start_mark.line + 1, node.start_mark.column + 1
