"""Knows the code that drops, edits or flattens messages which were already sent."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import ABSENT, Node, last_name, spelled
from kvdoc.facts.signals import defined, slot_name
from kvdoc.link.flows.steps import ANY, SYSTEM_PROMPT, Aim, Step
from kvdoc.link.flows.trail import source_of
from kvdoc.link.values import Frame, Items

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

MAX_PARTS = 60
_COMPARISONS = ("<", ">", "<=", ">=", "compare")
_LENGTHS = ("len", "length", "size", "Count")
_SOURCES = ("element", "position", "function", "parameter")
_VARIABLES = ("name", "carried", "assign", "constant", "typed")


def parts_of(nodes: list[Node], at: int, *, through_variables: bool = True) -> Iterator[int]:
    """The nearest nodes that an expression is made of."""
    pending = [at]
    for at in pending:
        yield at
        is_closed = nodes[at].op in _SOURCES or (not through_variables and nodes[at].op in ("name", "carried"))
        if len(pending) < MAX_PARTS and not is_closed:
            pending += [arg for arg in nodes[at].args if arg and arg not in pending]


def accumulates(walk: "Walk", frame: Frame, after: int) -> bool:
    """Whether a loop's round adds to the end of a list or a text, so that the order of rounds shows."""
    nodes, operation = frame.nodes, walk.evaluator.vocabulary.operation
    pending = [after]
    for at in pending:
        node = nodes[at]
        if node.op in ("assign", "choice", "loop") and len(pending) < MAX_PARTS:
            pending += node.args[node.op != "assign" :]
        elif node.op in ("effect", "call"):
            name = last_name(nodes, node.args[1] if node.op == "effect" else at)
            if operation(name) in ("append", "append-line", "print", "extend", "prepend") and name != "add":
                return True
        elif node.op == "operator" and node.name == "+" and nodes[node.args[-1]].op in ("join", "list", "call"):
            if last_name(nodes, node.args[-1]) not in _LENGTHS:
                return True
        elif node.op == "put" and node.args[2] and names_keep_order(frame):
            return True
    return False


def names_keep_order(frame: Frame) -> bool:
    """Python's and JavaScript's maps keep their keys in the order in which they came."""
    return not frame.path.endswith((".go", ".rs"))


def is_tail(step: Step) -> bool:
    node, nodes = step.node, step.frame.nodes
    if node.op == "slice":
        return not node.args[2] and _counts_from_end(nodes, node.args[1])
    is_range = node.op == "call" and len(node.args) == 2 and last_name(nodes, step.at) in ("slice", "skip", "split_off")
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
            return last_name(nodes, defined(nodes, length)) in _LENGTHS and nodes[node.args[-1]].name != "1"
        if len(pending) < MAX_PARTS and (node.op in ("choice", "loop") or (node.op, name) == ("call", "max")):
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
            read[_first_value(nodes, part.args[0])].add(
                slot_name(nodes[part.args[-1]].name if part.op == "index" else part.name)
            )
    return any(
        "role" in fields and any(map(walk.words.contents, fields)) and _is_old_message(walk, step.frame, message)
        for message, fields in read.items()
    )


def _first_value(nodes: list[Node], at: int) -> int:
    while nodes[at].op in (*_VARIABLES, "effect", "put") and nodes[at].args:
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


class Edits:
    """Finds the edits whose outcome depends on a message's position, its age or a budget."""

    def __init__(self, walk: "Walk") -> None:
        self._walk = walk
        self._by_list: dict[int, dict[tuple[int, tuple[str, ...]], list[int]]] = {}

    def check(self, step: Step) -> None:
        frame = step.frame
        if id(frame.body) not in self._by_list:
            self._by_list[id(frame.body)] = self._edits_in(frame)
        for edit in self._by_list[id(frame.body)].get((step.at, step.aim.fields), []):
            self._walk.report(step.to(edit), "rewrite", "edit")

    def check_names(self, entry: Step) -> None:
        """A random name in a message that is made anew from an old one, on each request."""
        from kvdoc.link.flows.origins import named

        evaluator, frame = self._walk.evaluator, entry.frame
        in_loop = any(first < entry.at <= last for first, last in frame.body.loops)
        if not in_loop and frame not in self._walk.calls.mapped:
            return
        frames = [
            frame,
            *(evaluator.any_call(frame, at) for at, node in enumerate(frame.nodes) if node.op == "function"),
        ]
        aim = Aim(entry.aim.sink, frozenset(["volatile"]))
        for one in frames:
            for at in (node.under("name") for node in one.nodes if node.op == "record"):
                origin = named(self._walk, step := entry.to(defined(one.nodes, at), aim, one))
                if origin and origin.name == "random value":
                    self._walk.report(step, "rewrite", "random name")

    def _edits_in(self, frame: Frame) -> dict[tuple[int, tuple[str, ...]], list[int]]:
        """By each value that holds the edited list, and the fields that lead to the list in it."""
        found = defaultdict(list)
        for at, node in enumerate(frame.nodes):
            if node.op == "put" and node.line and self._changes_content(frame, node):
                holders, is_by_position = self._holders(frame, node)
                if holders and (is_by_position or self._is_ageing(frame, node.args[3])):
                    for holder in holders:
                        found[holder].append(at)
        return found

    def _changes_content(self, frame: Frame, put: Node) -> bool:
        words, value = self._walk.words, frame.nodes[defined(frame.nodes, put.args[1])]
        is_message = not put.name and value.op == "record" and any(map(words.contents, value.keys))
        if not is_message and not words.contents(put.name):
            return False
        is_system = spelled(frame.nodes, value.under("role")) == '"system"'
        return not is_system and not words.breakpoints(source_of(self._walk, frame, put))

    def _holders(self, frame: Frame, put: Node) -> tuple[list[tuple[int, tuple[str, ...]]], bool]:
        """Follows the edited message out to its list, and says whether its position chose it."""
        nodes, at = frame.nodes, put.args[0]
        holders: list[tuple[int, tuple[str, ...]]] = []
        keys = [] if put.name else [put.args[2]]
        fields: tuple[str, ...] = ()
        is_listed, is_ranged = not put.name, False
        while at and len(holders) < MAX_PARTS:
            node = nodes[at]
            if is_listed:
                holders.append((at, fields))
            if node.op == "element" or (node.op == "index" and nodes[node.args[1]].op != "text"):
                is_listed, fields = True, ()
                keys += node.args[1:] if nodes[_first_value(nodes, node.args[0])].op != "element" else ()
            elif node.op in ("member", "index"):
                fields = (nodes[node.args[1]].name if node.op == "index" else node.name, *fields)
            elif node.op == "call":
                callee = nodes[node.args[0]]
                is_ranged |= self._walk.words.ranges(callee.name)
                at = callee.args[0] if callee.op == "member" else node.args[-1] if node.args[1:] else ABSENT
                continue
            elif node.op not in (*_VARIABLES, "slice", "put", "effect", "choice", "loop"):
                break
            is_ranged |= node.op == "slice" and bool(node.args[2])
            at = node.args[-1 if node.op == "choice" else node.op == "loop"] if node.args else ABSENT
        if keys and self._is_newest(nodes, keys[-1]):
            return [], False
        return holders, is_ranged or bool(keys and not _counts_every_round(nodes, keys[-1]))

    def _is_newest(self, nodes: list[Node], key: int) -> bool:
        """Or the first, which is the system prompt's place."""
        node = nodes[defined(nodes, key)]
        is_last = node.op == "operator" and node.name in ("negative", "-") and nodes[node.args[-1]].name == "1"
        return is_last or node.name == "0" or self._walk.words.newest(spelled(nodes, key))

    def _is_ageing(self, frame: Frame, guard: int) -> bool:
        nodes = frame.nodes
        for at in parts_of(nodes, guard, through_variables=False):
            node = nodes[at]
            if node.op in ("name", "carried", "member") and self._walk.words.ageing(node.name):
                return True
            if node.op == "operator" and node.name in _COMPARISONS:
                counters = [arg for arg in node.args if _counts_every_round(nodes, arg)]
                limits = [arg for arg in node.args if arg not in counters and nodes[arg].name != "0"]
                if counters and any(last_name(nodes, limit) not in _LENGTHS for limit in limits):
                    return True
        return False


def _counts_every_round(nodes: list[Node], at: int) -> bool:
    """Whether a value is a loop's counter."""
    if nodes[at].op == "carried":
        return nodes[defined(nodes, nodes[at].args[0])].op in ("scalar", "operator")
    node = nodes[defined(nodes, at)]
    if node.op == "index":
        node = nodes[defined(nodes, node.args[0])]
    if node.op != "element":
        return node.op == "position"
    listed = nodes[node.args[0]]
    name = last_name(nodes, node.args[0]) if listed.op == "call" else ""
    return name in ("enumerate", "entries") or (name == "range" and last_name(nodes, listed.args[-1]) in _LENGTHS)
