"""Knows the code that changes messages which were already sent."""

from collections import defaultdict
from typing import TYPE_CHECKING

from kvdoc.facts.code import ABSENT, Node, last_name, spelled
from kvdoc.facts.slots import defined
from kvdoc.link.flows.history import LENGTHS, MAX_PARTS, VARIABLES, first_value, parts_of
from kvdoc.link.flows.origins import named
from kvdoc.link.flows.steps import Aim, Step
from kvdoc.link.flows.trail import source_of
from kvdoc.link.values import Frame

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

_COMPARISONS = ("<", ">", "<=", ">=")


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
            self._walk.report(step.to(edit), "rewrite")

    def check_names(self, entry: Step) -> None:
        """A random name in a message that is made anew from an old one, on each request."""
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
                    self._walk.report(step, "rewrite")

    def _edits_in(self, frame: Frame) -> dict[tuple[int, tuple[str, ...]], list[int]]:
        """By each value that holds the edited list, and the fields that lead to the list in it."""
        found = defaultdict(list)
        for at, node in enumerate(frame.nodes):
            if node.op == "put" and node.line and self._changes_content(frame, node):
                holders, is_by_position = self._holders(frame, node)
                if holders and (is_by_position or self._is_ageing(frame, node.args[3])):
                    for holder, fields in holders:
                        for use in _same_variable(frame.nodes, holder):
                            found[use, fields].append(at)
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
                keys += node.args[1:] if nodes[first_value(nodes, node.args[0])].op != "element" else ()
            elif node.op in ("member", "index"):
                fields = (nodes[node.args[1]].name if node.op == "index" else node.name, *fields)
            elif node.op == "call":
                callee = nodes[node.args[0]]
                is_ranged |= self._walk.words.ranges(callee.name)
                at = callee.args[0] if callee.op == "member" else node.args[-1] if node.args[1:] else ABSENT
                continue
            elif node.op not in (*VARIABLES, "slice", "put", "effect", "choice", "loop"):
                break
            is_ranged |= node.op == "slice" and bool(node.args[2])
            at = _earlier(nodes, node)
        if keys and self._is_newest(nodes, keys[-1]):
            return [], False
        return holders, is_ranged or bool(keys and not _counts_every_round(nodes, keys[-1]))

    def _is_newest(self, nodes: list[Node], key: int) -> bool:
        """Or the first, which is the system prompt's place."""
        node = nodes[defined(nodes, key)]
        is_last = node.op == "operator" and node.name in ("negative", "-") and nodes[node.args[-1]].name in ("1", "2")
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
                if counters and not all(_is_end(nodes, limit) for limit in limits):
                    return True
        return False


def _counts_every_round(nodes: list[Node], at: int) -> bool:
    """Whether a value is a loop's counter, or its neighbour."""
    if nodes[at].op == "carried":
        return nodes[defined(nodes, nodes[at].args[0])].op in ("scalar", "operator")
    node = nodes[defined(nodes, at)]
    if node.op == "operator" and node.name in ("+", "-") and nodes[node.args[-1]].name == "1":
        return _counts_every_round(nodes, node.args[0])
    if node.op == "index":
        node = nodes[defined(nodes, node.args[0])]
    if node.op != "element":
        return node.op == "position"
    listed = nodes[node.args[0]]
    name = last_name(nodes, node.args[0]) if listed.op == "call" else ""
    return name in ("enumerate", "entries") or (name == "range" and last_name(nodes, listed.args[-1]) in LENGTHS)


def _is_end(nodes: list[Node], at: int) -> bool:
    """`len(x)` and `len(x) - 1` only end a loop."""
    node = nodes[at]
    is_one_less = (node.op, node.name) == ("operator", "-") and nodes[node.args[-1]].name == "1"
    return last_name(nodes, defined(nodes, node.args[0] if is_one_less else at)) in LENGTHS


def _earlier(nodes: list[Node], node: Node) -> int:
    """The value that a node is a part of, or a later form of."""
    if node.op == "choice":
        return node.args[1] if nodes[node.args[2]].op == "list" else node.args[2]
    return node.args[node.op == "loop"] if node.args else ABSENT


def _same_variable(nodes: list[Node], at: int) -> list[int]:
    """Each use of a variable from outside the function is a node of its own."""
    if nodes[at].op != "name" or nodes[at].args:
        return [at]
    return [number for number, node in enumerate(nodes) if node == nodes[at]]
