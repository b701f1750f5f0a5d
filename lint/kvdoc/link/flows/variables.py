"""Follows a value out of its function: to outer variables, and to whoever writes a field."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kvdoc.facts.code import DEFAULT, SELF, TYPE, Node, last_name
from kvdoc.facts.slots import defined
from kvdoc.link import names, objects
from kvdoc.link.flows.steps import ANY, Step
from kvdoc.link.flows.trail import source_of
from kvdoc.link.values import Class, Closure, Frame, Lazy, Namespace, Thunk, Value

if TYPE_CHECKING:
    from kvdoc.link.flows.walk import Walk

MAX_WRITING_FILES = 12


class Variables:
    def __init__(self, walk: "Walk") -> None:
        self._walk = walk
        self._evaluator = walk.evaluator
        self._writes: dict[tuple[str, int, str], list[Thunk]] = {}

    def outer(self, step: Step) -> Iterator[Step]:
        name, frame = step.node.name, step.frame
        if name == SELF:
            return
        if names.language_at(frame.path).members_in_scope and frame.owner:
            yield from self._field(step, frame.owner)
        yield from _reach(step, names.locate(self._evaluator, frame, name))

    def exported(self, step: Step, module: Namespace) -> Iterator[Step]:
        return _reach(step, names.exported(self._evaluator, module, step.node.name, set()))

    def written(self, step: Step, holder: Value) -> Iterator[Step]:
        """What any method of its class may have put in a field."""
        if cls := holder if isinstance(holder, Class) else objects.class_of(self._evaluator, holder):
            yield from self._field(step, cls)

    def default_of(self, step: Step) -> Iterator[Step]:
        nodes, default = step.frame.nodes, step.node.under(DEFAULT)
        yield step.to(default)
        # `field(default_factory=uuid4)` calls what it names.
        if factory := nodes[default].under("default_factory"):
            yield from self._walk.calls.called(step.to(default), factory)

    def added_elsewhere(self, step: Step) -> Iterator[Step]:
        """What other functions add to a list that starts empty."""
        frame, node = step.frame, step.node
        start = frame.nodes[defined(frame.nodes, step.at)]
        if start.op != "list" or start.args or not node.line or step.aim.fields[:1] not in ((), (ANY,)):
            return
        lines = self._walk.lines(frame.path)
        for at, function in enumerate(frame.nodes):
            if function.op != "function" or function.line < node.line:
                continue
            if not any(f"{node.name}." in line for line in lines[function.line - 1 : function.end_line]):
                continue
            inner = self._evaluator.any_call(frame, at)
            for number, call in enumerate(inner.nodes):
                if _is_call_on(inner.nodes, call, node.name):
                    yield from self._added(step.to(number, frame=inner), function)

    def _added(self, step: Step, function: Node) -> Iterator[Step]:
        frame, calls = step.frame, self._walk.calls
        assert frame.parent
        taker = last_name(frame.parent.nodes, self._evaluator.index(frame.parent).users[frame.function])
        is_racing = taker == "map" and re.match(r"(?s)async\b.*\bawait\b", source_of(self._walk, frame, function))
        is_ordered = "unordered" in step.aim.hazards and not step.aim.fields
        if is_racing and is_ordered and last_name(frame.nodes, step.at) == "push":
            self._walk.report(step, "unordered", "completion order")
        yield from calls.added(step, step.node)

    def _field(self, step: Step, cls: Class) -> Iterator[Step]:
        name = step.node.name
        if found := objects.find_member(self._evaluator, cls, name):
            holder, at = found
            member = holder.frame.nodes[at]
            is_method = member.op == "function"
            if not is_method or not isinstance(self._evaluator.value(step.frame, step.at), Closure):
                yield step.to(at, frame=holder.frame)
            if is_method:
                return
        key = cls.frame.path, cls.node.place, name
        if key not in self._writes:
            self._writes[key] = list(self._find_writes(cls, name))
        for frame, at in self._writes[key]:
            yield step.leap(frame, at, step.aim.within(name))

    def _find_writes(self, cls: Class, name: str) -> Iterator[Thunk]:
        """Each `self.name = …` in its methods, and each literal of the class that gives the field."""
        evaluator = self._evaluator
        holders = list(objects.lineage(evaluator, cls))
        family = {holder.node.name for holder in holders}
        paths = {holder.frame.path: None for holder in holders}
        if names.language_at(cls.frame.path).open_classes:
            near = evaluator.reading.mentions(cls.frame.path, name)
            paths |= dict.fromkeys(path for path in near if path in evaluator.reading.mentions(path, cls.node.name))
        for path in list(paths)[:MAX_WRITING_FILES]:
            word, start = re.escape(name), r"\b" if names.language_at(path).members_in_scope else r"\."
            for route, body in evaluator.reading.routes_to(
                path, name, rf"{start}{word}\b ?(?:[:+]?=[^=]|:|\[|\.\w+\()|(?<![.\w]){word}[:,]"
            ):
                for at, node in enumerate(body.nodes):
                    kind = _type_name(body.nodes, node) if node.op == "record" and name in node.keys else ""
                    if kind in family and kind:
                        yield Thunk(evaluator.frame_at(path, route), at)
                    elif kind == SELF or (
                        node.op == "put" and node.name == name and _is_self(body.nodes, node.args[0])
                    ):
                        frame = evaluator.frame_at(path, route)
                        if _owner_name(frame) in family:
                            yield Thunk(frame, at)


def _reach(step: Step, found: Lazy | None) -> Iterator[Step]:
    if isinstance(found, Thunk):
        yield step.to(found.at, frame=found.frame)


def _is_call_on(nodes: list[Node], call: Node, variable: str) -> bool:
    if call.op != "call" or nodes[call.args[0]].op != "member":
        return False
    holder = nodes[nodes[call.args[0]].args[0]]
    return (holder.op, holder.name, holder.args) == ("name", variable, ())


def _type_name(nodes: list[Node], record: Node) -> str:
    return last_name(nodes, record.under(TYPE))


def _is_self(nodes: list[Node], at: int) -> bool:
    while nodes[at].args and nodes[at].op in ("name", "carried", "assign", "put", "effect", "choice", "loop"):
        # Either of the two values of a branch or a loop leads back to it, but the first to change it has only one.
        node = nodes[at]
        at = (node.args[1] or node.args[2]) if node.op in ("choice", "loop") else node.args[0]
    return (nodes[at].op, nodes[at].name) == ("name", SELF)


def _owner_name(frame: Frame) -> str:
    while frame.parent and not frame.owner:
        frame = frame.parent
    return frame.owner.node.name if frame.owner else ""
