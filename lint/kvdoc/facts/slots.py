"""The named parts of a node, and what takes its value."""

import re

from kvdoc.facts.code import ABSENT, DECORATOR, DEFAULT, Node, is_name, last_name, spelled

MAX_TAKERS = 3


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
        return {slot_name(key): arg for key, arg in node.pairs if is_name(key)}
    slots: dict[str, int] = {}
    positional = node.all_under("")[1:]
    slots.update((slot_name(key), arg) for key, arg in node.pairs if is_name(key))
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


def decorated(nodes: list[Node], users: list[int], call: int) -> int:
    """What a call decorates, if anything."""
    user = users[call]
    return user if call in nodes[user].all_under(DECORATOR) else ABSENT


def takers(nodes: list[Node], users: list[int], at: int) -> list[str]:
    """The first few keys, callees and variables that take a value, through any lists and choices."""
    names: list[str] = []
    while (user := users[at]) and len(names) < MAX_TAKERS:
        node = nodes[user]
        if node.op in ("assign", "constant", "field", "parameter", "put"):
            names.append(node.name)
        elif node.op == "record" or (node.op == "call" and node.args[0] != at):
            key = node.keys[node.args.index(at)]
            names += [key] if is_name(key) else []
            names += [spelled(nodes, node.args[0]) + "()"] if node.op == "call" else []
        elif node.op in ("function", "class", "effect"):
            break
        at = user
    return names


def _is_schema(nodes: list[Node], at: int) -> bool:
    """A record whose `description` is itself a parameter is no record of options."""
    description = nodes[at].under("description")
    return bool(description) and re.match(r"\{|z\.|Type\.", spelled(nodes, description)) is not None
