"""Knows the code that drops or flattens messages which were already sent."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import Node, last_name, spelled
from kvdoc.facts.linked import SYSTEM_PROMPT, Hazard
from kvdoc.facts.slots import defined, slot_name
from kvdoc.link.flows.steps import ANY, HISTORY, ORDER, Step
from kvdoc.link.names import language_at
from kvdoc.link.values import Frame, Items

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

MAX_PARTS = 60
LENGTHS = ("len", "length", "size", "Count")
_SOURCES = ("element", "position", "function", "parameter")
VARIABLES = ("name", "carried", "assign", "constant", "typed")


def parts_of(nodes: list[Node], at: int, *, through_variables: bool = True) -> Iterator[int]:
    """The nearest nodes that an expression is made of."""
    pending = [at]
    for at in pending:
        yield at
        is_closed = nodes[at].op in _SOURCES or (not through_variables and nodes[at].op in ("name", "carried"))
        if len(pending) < MAX_PARTS and not is_closed:
            pending += [arg for arg in nodes[at].args if arg and arg not in pending]


def passed_on(walk: "Walk", frame: Frame, after: int) -> frozenset[Hazard]:
    """What a variable takes from the list that a loop goes through, by what each round does to it."""
    nodes, operation = frame.nodes, walk.evaluator.vocabulary.operation
    pending = [after]
    for at in pending:
        node = nodes[at]
        if node.op in ("assign", "choice", "loop") and len(pending) < MAX_PARTS:
            pending += node.args[node.op != "assign" :]
        elif node.op in ("effect", "call"):
            name = last_name(nodes, node.args[1] if node.op == "effect" else at)
            if operation(name) in ("append", "append-line", "print", "extend", "prepend") and name != "add":
                return ORDER | HISTORY
        elif (node.op, node.name) == ("operator", "+") and nodes[node.args[-1]].op in ("join", "list", "call"):
            if last_name(nodes, node.args[-1]) not in LENGTHS:
                return ORDER | HISTORY
        # Where no type of map is unordered, a map keeps its keys in the order in which they came.
        elif node.op == "put" and node.args[2] and language_at(frame.path).name in ("python", "typescript"):
            return ORDER
    return frozenset()


def is_tail(walk: "Walk", step: Step) -> bool:
    node, nodes = step.node, step.frame.nodes
    if node.op == "slice":
        helper = defined(nodes, node.args[1])
        is_found = nodes[helper].op == "call" and walk.words.tail_finders(last_name(nodes, helper))
        return not node.args[2] and (is_found or _counts_from_end(nodes, node.args[1]))
    is_range = (
        node.op == "call"
        and len(node.args) == 2
        and last_name(nodes, step.at) in ("slice", "skip", "Skip", "split_off")
    )
    return is_range and _counts_from_end(nodes, node.args[1])


def _counts_from_end(nodes: list[Node], start: int) -> bool:
    """`-n` and `len(x) - n`, for any n but 1."""
    pending = [start]
    for at in pending:
        node = nodes[defined(nodes, at)]
        name = last_name(nodes, node.args[0]) if node.op == "call" else node.name
        if node.op == "operator" and name == "negative":
            return nodes[node.args[0]].name != "1"
        if (node.op, name) in (("operator", "-"), ("call", "saturating_sub")):
            length = node.args[0] if node.op == "operator" else nodes[node.args[0]].args[0]
            return last_name(nodes, defined(nodes, length)) in LENGTHS and nodes[node.args[-1]].name != "1"
        if len(pending) < MAX_PARTS and (node.op in ("choice", "loop") or (node.op, name.lower()) == ("call", "max")):
            pending += node.args[1:]
    return False


def is_transcript(walk: "Walk", step: Step) -> bool:
    """Text that is made of each message's role and content, or of the history as JSON."""
    node, nodes = step.node, step.frame.nodes
    name = last_name(nodes, step.at) if node.op == "call" else ""
    if walk.words.serializers(name) and node.args[1:] and step.aim.sink == SYSTEM_PROMPT:
        listed = node.args[1]
        records = [nodes[at] for at in parts_of(nodes, listed) if nodes[at].op == "record"]
        has_roles = any("role" in map(slot_name, record.keys) for record in records)
        return (has_roles or walk.words.history(last_name(nodes, listed))) and not _is_fixed(walk, step.frame, listed)
    is_text = node.op == "join" or (node.op, node.name) == ("operator", "+") or name in ("format", "Sprintf", "Fprintf")
    if not is_text or not node.line or step.aim.fields not in ((), (ANY,)):
        return False
    read: defaultdict[int, set[str]] = defaultdict(set)
    for at in parts_of(nodes, step.at, through_variables=False):
        part = nodes[at]
        if part.op in ("member", "index"):
            read[first_value(nodes, part.args[0])].add(
                slot_name(nodes[part.args[-1]].name if part.op == "index" else part.name).removeprefix("get")
            )
    return any(
        "role" in fields and any(map(walk.words.contents, fields)) and _is_old_message(walk, step.frame, message)
        for message, fields in read.items()
    )


def first_value(nodes: list[Node], at: int) -> int:
    while nodes[at].op in (*VARIABLES, "effect", "put") and nodes[at].args:
        at = nodes[at].args[0]
    return at


def _is_old_message(walk: "Walk", frame: Frame, at: int) -> bool:
    if frame.nodes[at].op == "element":
        return not _is_fixed(walk, frame, frame.nodes[at].args[0])
    listed = walk.calls.mapped.get(frame)
    return listed is not None and frame.nodes[at].op == "parameter" and not _is_fixed(walk, *listed)


def _is_fixed(walk: "Walk", frame: Frame, at: int) -> bool:
    """Examples are not history."""
    value = walk.evaluator.value(frame, at)
    is_written_out = isinstance(value, Items) and value.exact and bool(value.entries)
    return is_written_out or "example" in spelled(frame.nodes, at).lower()
