"""Builds one function's graph of values from the statements that a language's module feeds it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BY_REFERENCE, COMPUTED, RECEIVER, SELF, SPREAD, Body, Node, Op, last_name

Ending = Literal["", "return", "jump"]
Pairs = Sequence[tuple[str, int]]
# A field that is handed to a call is taken to be changed by it only under these names.
_HISTORY_FIELDS = ("messages", "history")
_REORDERERS = ("pop", "popleft", "shift", "splice", "sort")


class Arm:
    """Statements that may or may not run."""

    def __init__(self, condition: int) -> None:
        self.condition = condition
        self.value = ABSENT
        self.ending: Ending = ""
        # The earlier value of each variable that it sets, those that end with it, and the new values of the others.
        self.earlier: dict[str, int] = {}
        self.own: set[str] = set()
        self.changed: dict[str, int] = {}


class Graph:
    def __init__(self) -> None:
        self.body = Body([Node("unknown")])
        self.nodes = self.body.nodes
        self.names = self.body.names
        self.ending: Ending = ""
        # The condition under which the present statement runs.
        self._guard = ABSENT
        self._arms: list[Arm] = []
        self._returns: list[tuple[int, int]] = []
        self._rounds_that_return = 0
        # The parameters through which the function, and any that it hands them to, can change a caller's text.
        self.pointers: set[str] = set()
        # Lines and columns to add, while a piece of the file that was parsed on its own is lowered.
        self.offset = (0, 0)

    def add(
        self, op: Op, name: str = "", args: Sequence[int] = (), keys: Sequence[str] = (), at: SgNode | None = None
    ) -> int:
        if at is None:
            self.nodes.append(Node(op, name, tuple(args), tuple(keys)))
        else:
            extent = at.range()
            start, end = extent.start, extent.end
            lines, columns = self.offset
            place = (
                start.line + lines + 1,
                start.column + (1 if start.line else columns + 1),
                end.line + lines + 1,
                end.column + (1 if end.line else columns + 1),
            )
            self.nodes.append(Node(op, name, tuple(args), tuple(keys), *place))
        return len(self.nodes) - 1

    def keyed(self, op: Op, name: str, pairs: Pairs, at: SgNode | None = None) -> int:
        return self.add(op, name, [value for _, value in pairs], [key for key, _ in pairs], at)

    def call(self, callee: int, arguments: Pairs = (), at: SgNode | None = None) -> int:
        return self.keyed("call", "", [("", callee), *arguments], at)

    def member(self, holder: int, name: str, at: SgNode | None = None) -> int:
        return self.add("member", name, (holder,), at=at)

    def entry(self, key: int, value: int) -> tuple[str, int]:
        """A record's field, whose key is an expression."""
        node = self.nodes[key]
        return (node.name, value) if node.op == "text" else (COMPUTED, self.keyed("list", "", [("", key), ("", value)]))

    def read(self, name: str) -> int:
        value = self.names.get(name)
        self.nodes.append(Node("name", name, (value,) if value else ()))
        return len(self.nodes) - 1

    def bind(
        self, name: str, value: int, at: SgNode | None = None, *, declares: bool = False, constant: bool = False
    ) -> int:
        """A variable that is declared ends with the arm that it is in."""
        if self._arms:
            arm = self._arms[-1]
            arm.earlier.setdefault(name, self.names.get(name, ABSENT))
            if declares:
                arm.own.add(name)
        self.names[name] = self.add("constant" if constant else "assign", name, (value,), at=at)
        return self.names[name]

    def captures(self) -> Pairs:
        """The variables that a function must take with it, since they may not last to the end of this one."""
        return [(name, self.names[name]) for name in {name: None for arm in self._arms for name in arm.earlier}]

    def store(self, target: int, value: int, at: SgNode | None = None) -> None:
        """Assigns to an expression that is lowered as if it were read."""
        node = self.nodes[target]
        if node.op == "name":
            self.bind(node.name, value, at)
        elif node.op in ("member", "index"):
            key = node.args[1] if node.op == "index" else ABSENT
            name = self.nodes[key].name if self.nodes[key].op == "text" else node.name
            self._change(node.args[0], self.add("put", name, (node.args[0], value, key, self._guard), at=at))
        elif node.op == "list":
            for position, (key_name, part) in enumerate(node.pairs):
                self.store(part, ABSENT if key_name == SPREAD else self.part(value, position), at)

    def without(self, record: int, keys: Sequence[str]) -> int:
        for key in keys:
            record = self.add("put", key, (record, ABSENT, ABSENT, ABSENT))
        return record

    def part(self, value: int, position: int) -> int:
        return self.add("index", "", (value, self.add("scalar", str(position))))

    def _change(self, holder: int, value: int) -> None:
        """Gives a variable, or a part of one, its changed value."""
        node = self.nodes[holder]
        if node.op in ("member", "index"):
            self.store(holder, value)
        elif node.op == "name" and (node.args or node.name == SELF or self._surely_changes(value)):
            self.bind(node.name, value)

    def _surely_changes(self, value: int) -> bool:
        """Most calls on a name from outside the function are a module's, and change nothing."""
        node = self.nodes[value]
        return node.op == "put" or last_name(self.nodes, node.args[1]) in _REORDERERS

    def run(self, value: int) -> None:
        """An expression that stands as a statement is there for what it changes."""
        call = self.nodes[value]
        if call.op != "call":
            return
        for position, argument in enumerate(call.args[1:]):
            node = self.nodes[argument]
            if node.op == "name" and node.args:
                keys = (BY_REFERENCE,) * 3 if node.keys or node.name in self.pointers else ()
                self._change(argument, self.add("effect", str(position), (argument, value, self._guard), keys))
            elif node.op == "member" and node.name in _HISTORY_FIELDS:
                self._change(argument, self.add("effect", str(position), (argument, value, self._guard)))
        callee = self.nodes[call.args[0]]
        # In `a.b().c()`, both calls are made on `a`.
        while callee.op == "member" and self.nodes[callee.args[0]].op == "call":
            callee = self.nodes[self.nodes[callee.args[0]].args[0]]
        if callee.op == "member":
            self._change(callee.args[0], self.add("effect", RECEIVER, (callee.args[0], value, self._guard)))

    def run_base_constructor(self, call: int) -> None:
        self.bind(SELF, self.add("effect", RECEIVER, (self.read(SELF), call, self._guard)))

    def by_reference(self, value: int) -> int:
        """Marks a variable that a callee may change, though it is text."""
        if self.nodes[value].op == "name":
            self.nodes[value].keys = (BY_REFERENCE,)
        return value

    def give(self, value: int) -> None:
        if not self.ending and not self._rounds_that_return:
            self._returns.append((self._guard, value))
        self.ending = "jump" if self._rounds_that_return else "return"

    @contextmanager
    def returning_from_round(self) -> Iterator[None]:
        """For a callback that is lowered as a loop, where `return` only goes on to the next element."""
        self._rounds_that_return += 1
        yield
        self._rounds_that_return -= 1

    def arm(self, condition: int, lower: Callable[[], int]) -> Arm:
        guard, ending = self._guard, self.ending
        self._guard, self.ending = self._both(guard, condition), ""
        arm = Arm(condition)
        self._arms.append(arm)
        arm.value = lower()
        self._arms.pop()
        for name, earlier in arm.earlier.items():
            if name not in arm.own:
                arm.changed[name] = self.names[name]
            if earlier:
                self.names[name] = earlier
            else:
                del self.names[name]
        arm.ending = self.ending
        self._guard, self.ending = guard, ending
        return arm

    def either(self, condition: int, then: Callable[[], int], otherwise: Callable[[], int] | None) -> int:
        first = self.arm(condition, then)
        return self.merge(
            [first], self.arm(self.add("operator", "not", (condition,)), otherwise) if otherwise else None
        )

    def merge(self, arms: list[Arm], otherwise: Arm | None) -> int:
        """Joins arms of which one runs, and gives their value."""
        last = otherwise or Arm(ABSENT)
        open_arms = [arm for arm in [*arms, last] if arm.ending != "return"]
        for name in {name: None for arm in open_arms for name in arm.changed}:
            earlier = self.names.get(name, ABSENT)
            self.bind(name, self._first([(arm.condition, arm.changed.get(name, earlier)) for arm in open_arms]))
        for arm in arms:
            if arm.ending:
                self._guard = self._both(self._guard, self.add("operator", "not", (arm.condition,)))
        if not open_arms:
            self.ending = "return"
        return self._first([(arm.condition, arm.value) for arm in open_arms if arm.value])

    def loop(self, items: int, lower: Callable[[int], int], at: SgNode | None = None) -> None:
        """`lower` is given the element."""
        element = self.add("element", "", (items,), at=at)
        arm = self.arm(ABSENT, lambda: lower(element))
        self.body.loops.append((element, len(self.nodes) - 1))
        rounds = {self.names[name]: after for name, after in arm.changed.items() if name in self.names}
        if rounds:
            for node in self.nodes[element:]:
                if node.op == "name" and node.args and node.args[0] in rounds:
                    node.op, node.args = "carried", (node.args[0], rounds[node.args[0]])
        for name, after in arm.changed.items():
            self.bind(name, self.add("loop", name, (element, self.names.get(name, ABSENT), after)))

    def finish(self) -> Body:
        if self._returns and not self.ending:
            self._returns.append((ABSENT, self.add("scalar", "null")))
        self.body.result = self._first(self._returns)
        return self.body

    def _first(self, options: list[tuple[int, int]]) -> int:
        """The value of the first option whose condition holds, and of the last if none does."""
        value = options[-1][1] if options else ABSENT
        for condition, option in reversed(options[:-1]):
            if option != value:
                value = self.add("choice", "", (condition, option, value))
        return value

    def _both(self, first: int, second: int) -> int:
        return self.add("operator", "and", (first, second)) if first and second else first or second
