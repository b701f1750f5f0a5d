"""What the languages' modules share. Each has a method `on_<kind>` for each kind of node that it understands."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, CONSTRUCTOR, DECORATOR, DEFAULT, DOC, SELF, SUPER, TYPE, Body, Module, Op, place_at
from kvdoc.read.source.graph import Graph, Pairs

_SIGNS = {"&&": "and", "||": "or", "??": "or", "!": "not", "===": "==", "!==": "!=", "is": "==", "is not": "!="}
# A decorator or a comment that holds a signal's word may stand this far above its function.
LINES_ABOVE = 1


class Lowering(ABC):
    # The kinds of node whose body `lower_function` can lower.
    FUNCTIONS: ClassVar[tuple[str, ...]]

    def __init__(self, wanted_lines: Sequence[int] = (), watched: dict[SgNode, Any] | None = None) -> None:
        """Only functions that hold one of the sorted `wanted_lines` are lowered.

        Each node in `watched` is given the graph and the number that it was lowered to.
        """
        self.graph = Graph()
        self.module = Module(self.graph.body)
        # The modules that the file declares for tests only, and the first and last lines of its other test code.
        self.test_modules: list[str] = []
        self.left_out: list[tuple[int, int]] = []
        self._wanted_lines = wanted_lines
        self._watched = watched
        self._handlers = _handlers_of(type(self))

    @abstractmethod
    def lower_function(self, node: SgNode) -> None:
        """Feeds the graph a function's parameters and statements."""

    def lower_file(self, root: SgNode) -> Module:
        self.block(root)
        self.graph.finish()
        return self.module

    def lower_deferred(self, root: SgNode, place: int) -> Body:
        """The body of the function at a place."""
        node = root
        while node.kind() not in self.FUNCTIONS or _place_of(node) != place:
            children = node.named_children()
            at = bisect_left(children, place + 1, key=_place_of)
            if not at:
                return Graph().finish()
            node = children[at - 1]
        return self._body(node)

    def lower(self, node: SgNode | None) -> int:
        if node is None:
            return ABSENT
        handler = self._handlers.get(node.kind())
        value = handler(self, node) if handler else self.block(node)
        if self._watched and node in self._watched:
            self._watched[node] = self.graph, value
        return value

    def block(self, node: SgNode) -> int:
        """Also serves for a kind that is not understood, since a signal may match inside it."""
        for child in node.named_children():
            self.lower(child)
        return ABSENT

    def skip(self, _node: SgNode) -> int:
        return ABSENT

    def leave_out(self, node: SgNode) -> int:
        extent = node.range()
        self.left_out.append((extent.start.line + 1, extent.end.line + 1))
        return ABSENT

    def inner(self, node: SgNode) -> int:
        """For brackets, awaits and the like."""
        return self.lower(first_part(node))

    def last(self, node: SgNode) -> int:
        return self.lower(found[-1]) if (found := parts(node)) else ABSENT

    def variable(self, node: SgNode) -> int:
        return self.graph.read(node.text())

    def this(self, _node: SgNode) -> int:
        return self.graph.read(SELF)

    def base(self, _node: SgNode) -> int:
        return self.graph.read(SUPER)

    def scalar(self, node: SgNode) -> int:
        return self.graph.add("scalar", node.text().lower().replace("_", ""))

    def null(self, _node: SgNode) -> int:
        return self.graph.add("scalar", "null")

    def text(self, value: str, at: SgNode | None = None) -> int:
        return self.graph.add("text", value, at=at)

    def joined(self, pieces: list[int], at: SgNode) -> int:
        if len(pieces) == 1 and self.graph.nodes[pieces[0]].op == "text":
            return pieces[0]
        return self.graph.add("join", "", pieces, at=at) if pieces else self.text("", at)

    def binary(self, node: SgNode) -> int:
        sign = field_text(node, "operator")
        operands = [node.field("right")]
        left = node.field("left")
        # A long chain of `+` leans left, and would otherwise go as deep as it is long.
        while sign == "+" and left is not None and left.kind() == node.kind() and field_text(left, "operator") == sign:
            operands.append(left.field("right"))
            left = left.field("left")
        values = [self.lower(operand) for operand in [left, *reversed(operands)]]
        return self.operator(sign, values, node if sign == "+" else None)

    def operator(self, sign: str, operands: list[int], at: SgNode | None = None) -> int:
        name = "negative" if sign == "-" and len(operands) == 1 else _SIGNS.get(sign, sign)
        return self.graph.add("operator", name, operands, at=at)

    def assign(self, node: SgNode) -> int:
        """`a = b`, and `a += b` where the node has such an operator."""
        value = self.lower(node.field("right"))
        target = self.lower(node.field("left"))
        if sign := field_text(node, "operator").removesuffix("="):
            value = self.operator(sign, [target, value], node)
        self.graph.store(target, value, node)
        return value

    def stepped(self, target: int, sign: str) -> int:
        """`++` and `--`."""
        self.graph.store(target, self.operator(sign, [target, self.graph.add("scalar", "1")]))
        return target

    def sliced(self, holder: int, range_: SgNode, at: SgNode) -> int:
        """`holder[a..b]`, where either bound may be left out."""
        bounds = [self.lower(bound) for bound in parts(range_)]
        if range_.text().startswith(".."):
            bounds.insert(0, ABSENT)
        start, stop = [*bounds, ABSENT, ABSENT][:2]
        return self.graph.add("slice", "", (holder, start, stop), at=at)

    def statement(self, node: SgNode) -> int:
        expression = first_part(node)
        value = self.lower(expression)
        # In `a = a.b()`, the call's result replaces `a`, whatever the call did to it.
        if expression is not None and "assignment" not in expression.kind():
            self.graph.run(value)
        return ABSENT

    def give(self, node: SgNode) -> int:
        value = first_part(node)
        self.graph.give(self.lower(value) if value else self.null(node))
        return ABSENT

    def throw(self, node: SgNode) -> int:
        self.block(node)
        self.graph.ending = "return"
        return ABSENT

    def jump(self, _node: SgNode) -> int:
        self.graph.ending = self.graph.ending or "jump"
        return ABSENT

    def conditional(self, node: SgNode) -> int:
        """An `if` statement or expression with the usual fields."""
        condition, otherwise = self.lower(node.field("condition")), node.field("alternative")
        return self.graph.either(
            condition, self.later(node.field("consequence")), self.later(otherwise) if otherwise else None
        )

    def repeat(self, node: SgNode) -> int:
        """A loop that goes through no list."""
        graph = self.graph
        self.lower(node.field("initializer"))

        def round_(_element: int) -> int:
            graph.either(self.lower(node.field("condition")), self.later(node.field("body")), None)
            return self.lower(node.field("increment") or node.field("update"))

        graph.loop(ABSENT, round_, node)
        return ABSENT

    def callback_loop(self, items: int, bind: Callable[[int], object], callback: SgNode, at: SgNode) -> int:
        """`forEach` is a loop in all but name: its callback changes this function's variables.

        `bind` gives the element to the callback's parameters.
        """
        graph = self.graph

        def round_(element: int) -> int:
            bind(element)
            with graph.returning_from_round():
                graph.run(self.lower(callback.field("body")))
            return ABSENT

        graph.loop(items, round_, at)
        return ABSENT

    def attempt(self, node: SgNode) -> int:
        """A `try` statement: its handlers may or may not run."""
        graph = self.graph
        handlers = [part for part in parts(node) if "catch" in part.kind() or "except" in part.kind()]
        others = [part for part in parts(node) if part not in handlers]
        body = graph.arm(ABSENT, lambda: self.sequence(others))
        graph.merge([graph.arm(ABSENT, self.later(handler)) for handler in handlers], body)
        return ABSENT

    def sequence(self, nodes: Sequence[SgNode]) -> int:
        for node in nodes:
            self.lower(node)
        return ABSENT

    def cases(self, subject: int, cases: Sequence[tuple[SgNode | None, Callable[[], int]]]) -> int:
        """A `switch`. The case with no value is its default."""
        graph, arms, otherwise = self.graph, [], None
        for value, lower in cases:
            if value is None:
                otherwise = graph.arm(ABSENT, lower)
            else:
                arms.append(graph.arm(self.operator("in", [subject, self.lower(value)]), lower))
        for arm in arms:
            # `break` only ends the case.
            arm.ending = "" if arm.ending == "jump" else arm.ending
        return graph.merge(arms, otherwise)

    def later(self, node: SgNode | None) -> Callable[[], int]:
        return lambda: self.lower(node)

    def function(self, node: SgNode, name: str = "", decorators: Sequence[int] = ()) -> int:
        graph = self.graph
        pairs = [*graph.captures(), *[(DECORATOR, decorator) for decorator in decorators]]
        at = graph.keyed("function", name, pairs, node)
        function = graph.nodes[at]
        first_line = min([function.line, *[graph.nodes[d].line or function.line for d in decorators]]) - LINES_ABOVE
        wanted = bisect_left(self._wanted_lines, first_line)
        is_wanted = wanted < len(self._wanted_lines) and self._wanted_lines[wanted] <= function.end_line
        # A function in a piece that was parsed on its own could not be found again.
        if is_wanted or graph.offset != (0, 0):
            self.module.bodies[function.place] = self._body(node)
        return at

    def function_body(self, body: SgNode | None) -> None:
        value = self.lower(body)
        if body is not None and not body.text().startswith("{"):
            self.graph.run(value)
            self.graph.give(value)

    def call_constructor(self, arguments: Pairs, at: SgNode, *, inherited: bool) -> int:
        """One constructor calls its base's, or another of its own class."""
        graph = self.graph
        call = graph.call(graph.member(graph.read(SUPER if inherited else SELF), CONSTRUCTOR), arguments, at)
        graph.run_base_constructor(call)
        return ABSENT

    def declared(
        self, op: Op, name: str, at: SgNode, kind: int, default: int, decorators: Sequence[int], doc: str
    ) -> int:
        """A parameter or a field."""
        pairs = [(TYPE, kind), (DEFAULT, default), *[(DECORATOR, one) for one in decorators], *self.doc(doc)]
        return self.graph.keyed(op, name, [pair for pair in pairs if pair[1]], at)

    def parameter(
        self, name: str, at: SgNode, kind: int = ABSENT, default: int = ABSENT, decorators: Sequence[int] = ()
    ) -> int:
        """A name that opens with `*` gathers the other arguments, and one with `**` the other keywords."""
        value = self.declared("parameter", name, at, kind, default, decorators, "")
        self.graph.body.parameters.append(value)
        if name:
            self.graph.bind(name.lstrip("*"), value)
        return value

    def doc(self, text: str) -> Pairs:
        return [(DOC, self.graph.add("doc", text))] if text else []

    def typed(self, value: int, kind: int) -> int:
        return self.graph.add("typed", "", (value, kind)) if kind else value

    def generic(self, name: str, *arguments: int) -> int:
        return self.graph.add("generic", "", (self.graph.read(name), *arguments))

    def _body(self, node: SgNode) -> Body:
        outer, self.graph = self.graph, Graph()
        self.graph.offset = outer.offset
        self.lower_function(node)
        body = self.graph.finish()
        self.graph = outer
        return body


@cache
def _handlers_of(language: type[Lowering]) -> dict[str, Callable[[Lowering, SgNode], int]]:
    return {name[3:]: getattr(language, name) for name in dir(language) if name.startswith("on_")}


def _place_of(node: SgNode) -> int:
    start = node.range().start
    return place_at(start.line + 1, start.column + 1)


def parts(node: SgNode | None) -> list[SgNode]:
    """The named children that are not comments."""
    return [child for child in node.named_children() if "comment" not in child.kind()] if node else []


def first_part(node: SgNode | None) -> SgNode | None:
    for child in node.named_children() if node else []:
        if "comment" not in child.kind():
            return child
    return None


def field_text(node: SgNode, field: str) -> str:
    child = node.field(field)
    return child.text() if child else ""


def comment_above(node: SgNode, opener: str, passed: str = "") -> str:
    """The comments right above a node that start with `opener`, looking past nodes of the kind `passed`."""
    lines: list[str] = []
    previous = node.prev()
    while previous is not None and (previous.kind() == passed or previous.text().startswith(opener)):
        if previous.kind() != passed:
            lines.append(previous.text().removeprefix(opener).removeprefix(" ").rstrip())
        previous = previous.prev()
    return "\n".join(reversed(lines)).strip()
