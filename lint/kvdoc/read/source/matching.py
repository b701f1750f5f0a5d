"""Finds the nodes of a lowered file that signals match."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from kvdoc.facts.code import BASE, Body, Match, Module, Node, spelled, users_of
from kvdoc.facts.signals import Shape, Signal
from kvdoc.facts.slots import decorated, slots_of, takers

_SHAPES: dict[str, tuple[Shape, ...]] = {
    "call": ("call", "chain", "decorator"),
    "record": ("record",),
    "class": ("class",),
    "extension": ("class",),
    "function": ("function",),
    "text": ("text",),
    "import": ("text",),
    **dict.fromkeys(("assign", "constant", "field", "parameter", "put"), ("assign",)),
}
SHORTEST_TEXT = 4
LONGEST_CHAIN = 60


def find_matches(module: Module, signals: dict[int, Signal], lines: list[str]) -> list[Match]:
    """`signals` are those that the file's words allow, by their number."""
    candidates: defaultdict[str, list[tuple[int, Signal, Shape, re.Pattern[str]]]] = defaultdict(list)
    for op, shapes in _SHAPES.items():
        for number, signal in signals.items():
            candidates[op] += [(number, signal, s, re.compile(signal.match[s])) for s in shapes if s in signal.match]
    matches = []
    for route, body in bodies_of(module):
        matcher = _Matcher(body, lines)
        for at, node in enumerate(body.nodes):
            if node.line and (tests := candidates.get(node.op)):
                names = matcher.names(node)
                for number, signal, shape, pattern in tests:
                    if any(map(pattern.search, names)) and matcher.fits(at, signal, shape):
                        matches.append(Match(number, route, at))
    return matches


def bodies_of(module: Module) -> Iterator[tuple[tuple[int, ...], Body]]:
    """Each lowered body, and the function nodes that lead to it."""
    pending: list[tuple[tuple[int, ...], Body]] = [((), module.top)]
    while pending:
        route, body = pending.pop()
        yield route, body
        for at, node in enumerate(body.nodes):
            if node.op == "function" and (inner := module.bodies.get(node.place)):
                pending.append(((*route, at), inner))


class _Matcher:
    def __init__(self, body: Body, lines: list[str]) -> None:
        self._nodes = body.nodes
        self._lines = lines

    @cached_property
    def _users(self) -> list[int]:
        return users_of(self._nodes)

    def names(self, node: Node) -> list[str]:
        if node.op == "call":
            return [spelled(self._nodes, node.args[0], LONGEST_CHAIN)]
        if node.op in ("class", "extension"):
            return [spelled(self._nodes, base) for base in node.all_under(BASE)] or [""]
        return [] if node.op == "text" and len(node.name) < SHORTEST_TEXT else [node.name]

    def fits(self, at: int, signal: Signal, shape: Shape) -> bool:
        nodes = self._nodes
        node = nodes[at]
        if signal.has or signal.lacks or signal.where or signal.unless:
            slots = slots_of(nodes, at)
            if node.op in ("class", "extension", "function", "record"):
                slots["itself"] = at
            # A call's slots may be those of a record that it is given.
            elif records := [arg for arg in node.args[1:] if nodes[arg].op == "record"]:
                slots["itself"] = records[0]
            if not self._has_slots(slots, signal):
                return False
        if node.op == "call":
            target = decorated(nodes, self._users, at)
            if bool(target) != (shape == "decorator") or nodes[target].op in ("parameter", "field"):
                return False
            if shape == "chain" and nodes[self._users[at]].op == "member":
                return False
        if signal.within or signal.outside:
            names = takers(nodes, self._users, at) or [""]
            # A call has the slots of a record that it takes.
            own = [spelled(nodes, at)] if node.op == "call" else []
            is_barred = signal.outside and any(re.search(signal.outside, name) for name in [*own, *names])
            if is_barred or not re.search(signal.within, names[0]):
                return False
        return not signal.holds or bool(re.search(signal.holds, "\n".join(self._lines[node.line - 1 : node.end_line])))

    def _has_slots(self, slots: dict[str, int], signal: Signal) -> bool:
        def spellings(pattern: str) -> list[str]:
            return [
                self._nodes[at].name if name == "itself" else spelled(self._nodes, at)
                for name, at in slots.items()
                if re.fullmatch(pattern, name)
            ]

        return (
            all(map(spellings, signal.has))
            and not (signal.lacks and spellings(signal.lacks))
            and all(any(re.search(wanted, one) for one in spellings(slot)) for slot, wanted in signal.where.items())
            and not any(re.search(barred, one) for slot, barred in signal.unless.items() for one in spellings(slot))
        )
