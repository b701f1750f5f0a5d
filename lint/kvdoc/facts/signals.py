"""A signal describes one API, once: how to know it in source, and what its parts are to the model."""

import re
from typing import Any, Literal

from msgspec import Struct, convert

from kvdoc.facts.code import ABSENT, DECORATOR, DEFAULT, Node, last_name, spelled

# `chain` is the last call of a builder's chain, and `class` goes by the names of its bases.
Shape = Literal["call", "chain", "record", "decorator", "class", "function", "assign", "text"]
Role = Literal["name", "text", "parameters", "options", "signature", "handler", "system", "tools", "history"]
SignalKind = Literal["tool", "prompt", "message", "history", "adapter", "variable"]
# The slots that a signal of the config's own fills from its pattern.
OWN_CAPTURES: dict[Role, list[str]] = {
    "name": ["name", "function"],
    "text": ["text"],
    "parameters": ["parameters"],
    "tools": ["tools"],
    "history": ["history"],
}
MAX_TAKERS = 3


class Signal(Struct, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    name: str = "custom"
    # With none, it holds for every language.
    languages: list[str] = []
    kind: SignalKind = "prompt"
    # Only a sure signal can raise an error against a README. One of no strength is no evidence: it only names sinks.
    strength: Literal["sure", "likely", "none"] = "likely"
    # A function is lowered only if it has one of the `words`, on a line that matches `line`, in a file that `also` has
    # one of these, and `never` one of those.
    words: list[str] = []
    line: str = ""
    also: list[str] = []
    never: list[str] = []
    # A pattern for the name of each shape that it may have.
    match: dict[Shape, str] = {}
    # Patterns for slots that it must have, and one for those that it must not.
    has: list[str] = []
    lacks: str = ""
    # Patterns that a slot's spelling must match, or must not.
    where: dict[str, str] = {}
    unless: dict[str, str] = {}
    # The same for the name of what takes the value, and for a function's or a class's source.
    within: str = ""
    outside: str = ""
    holds: str = ""
    # A text is a path, and stands for its file if that file's path matches this.
    file: str = ""
    # The slots to try for each role.
    captures: dict[Role, list[str]] = {}
    # A match counts only if its text, or its parameters, turn out to be the package's own.
    needs: Literal["", "words", "sentence", "prompt", "parameters", "name"] = ""
    # It is evidence only where it gives an item.
    only_items: bool = False
    # `{{name}}` in its text refers to prompt variables.
    template: bool = False
    # `{{name}}` in its text is filled in by the framework.
    has_holes: bool = False
    # A tool that is named after its function loses this ending, and is put in this case.
    name_ending: str = ""
    name_case: str = ""
    # Telemetry and user interfaces have this shape too.
    observable: bool = False
    # The config's own signals are ast-grep rules, for files that match the hint.
    hint: str = ""
    rule: dict[str, Any] = {}
    constraints: dict[str, Any] = {}
    sample: str = ""


def own_signal(definition: dict[str, Any]) -> Signal:
    """One from the config, where `pattern: X` is short for `rule: {pattern: X}`."""
    fields: dict[str, Any] = definition | {"captures": OWN_CAPTURES}
    fields["languages"] = [fields.pop("language").replace("javascript", "typescript")]
    if "pattern" in fields:
        fields["rule"] = fields.get("rule", {}) | {"pattern": fields.pop("pattern")}
    return convert(fields, Signal)


def slot_name(key: str) -> str:
    """`inputSchema`, `input_schema` and `InputSchema` are one slot."""
    return key.replace("_", "").lower()


def slots_of(nodes: list[Node], at: int) -> dict[str, int]:
    """The named parts of a node, however its language passes them."""
    node = nodes[at]
    if node.op in ("assign", "constant", "put"):
        return {"value": node.args[1] if node.op == "put" else at, "given": node.args[node.op == "put"]}
    if node.op in ("field", "parameter"):
        return {"value": node.under(DEFAULT), "given": node.under(DEFAULT)}
    if node.op in ("function", "text", "import"):
        return {"value": at}
    if node.op != "call":
        return {slot_name(key): arg for key, arg in zip(node.keys, node.args, strict=True) if key[:1] > "\0"}
    slots: dict[str, int] = {}
    positional = node.all_under("")[1:]
    slots.update((slot_name(key), arg) for key, arg in zip(node.keys, node.args, strict=True) if key[:1] > "\0")
    slots.update((str(position), arg) for position, arg in enumerate(positional))
    for arg in positional:
        given = defined(nodes, arg)
        if nodes[given].op == "record" and not _is_schema(nodes, given):
            slots = slots_of(nodes, given) | slots
        elif nodes[given].op == "call" and last_name(nodes, given).startswith("With") and nodes[given].args[1:]:
            slots.setdefault(slot_name(last_name(nodes, given)[4:]), nodes[given].args[1])
    while node.op == "call" and nodes[node.args[0]].op == "member":
        method = nodes[node.args[0]]
        name = slot_name(re.sub(r"^(?:[wW]ith|[sS]et)(?=[A-Z_])", "", method.name))
        # In a chain, `.name(a, b)` fills the slots `name` and `name1`.
        for position, arg in enumerate(node.args[1:]):
            slots.setdefault(f"{name}{position or ''}", arg)
        node = nodes[method.args[0]]
    return slots


def defined(nodes: list[Node], at: int) -> int:
    """The expression that a local variable holds."""
    while nodes[at].op in ("name", "assign", "constant", "typed") and nodes[at].args:
        at = nodes[at].args[0]
    return at


def decorated(nodes: list[Node], users: dict[int, int], call: int) -> int:
    """What a call decorates, if anything."""
    user = users.get(call, ABSENT)
    return user if call in nodes[user].all_under(DECORATOR) else ABSENT


def takers(nodes: list[Node], users: dict[int, int], at: int) -> list[str]:
    """The first few keys, callees and variables that take a value, through any lists and choices."""
    names: list[str] = []
    while (user := users.get(at)) and len(names) < MAX_TAKERS:
        node = nodes[user]
        if node.op in ("assign", "constant", "field", "parameter", "put"):
            names.append(node.name)
        elif node.op == "record" or (node.op == "call" and node.args[0] != at):
            key = node.keys[node.args.index(at)]
            names += [key] if key[:1] > "\0" else []
            names += [spelled(nodes, node.args[0]) + "()"] if node.op == "call" else []
        elif node.op in ("function", "class", "effect"):
            break
        at = user
    return names


def _is_schema(nodes: list[Node], at: int) -> bool:
    """A record whose `description` is itself a parameter is no record of options."""
    description = nodes[at].under("description")
    return bool(description) and re.match(r"\{|z\.|Type\.", spelled(nodes, description)) is not None
