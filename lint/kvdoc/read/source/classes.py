"""What the languages share in which all code is in classes, and a member is named without `this`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from ast_grep_py import SgNode

from kvdoc.facts.code import ABSENT, BASE, SELF
from kvdoc.read.source.graph import Pairs
from kvdoc.read.source.lowering import Lowering, field_text


class Scope(NamedTuple):
    """A class around the code that is being lowered."""

    # The names that lead to it from the top of its file. A class inside a function has none.
    path: tuple[str, ...]
    # Whether each member is static.
    members: dict[str, bool]


class ClassLowering(Lowering):
    # The kinds of node that declare a function's own variable.
    LOCALS: ClassVar[tuple[str, ...]]

    _around: Sequence[Scope] = ()
    # The variables of the functions around this one, which hide members.
    _captured: frozenset[str] = frozenset()

    @abstractmethod
    def is_class(self, node: SgNode) -> bool: ...

    @abstractmethod
    def member_names(self, cls: SgNode) -> Iterator[tuple[str, bool]]:
        """Each with whether it is static."""

    @abstractmethod
    def members(self, cls: SgNode) -> Pairs:
        """Its bases and decorators too."""

    @abstractmethod
    def lower_method(self, node: SgNode) -> None:
        """Feeds the graph the parameters and statements of any kind of function."""

    def lower_function(self, node: SgNode) -> None:
        outer = self._around, self._captured
        ancestors = node.ancestors()
        self._around = [self._scope(one) for one in ancestors if self.is_class(one)]
        functions = [one for one in ancestors if one.kind() in self.FUNCTIONS]
        self._captured = self._variables(functions[-1]) if functions else frozenset()
        self.lower_method(node)
        self._around, self._captured = outer

    def variable(self, node: SgNode) -> int:
        return self.named(node.text(), node)

    def named(self, name: str, at: SgNode | None = None) -> int:
        graph = self.graph
        is_top = graph.body is self.module.top
        if name in self._captured or (name in graph.names and not is_top):
            return graph.read(name)
        for scope in self._around:
            if name not in scope.members:
                continue
            has_instance = scope is self._around[0] and not is_top and not scope.members[name]
            holder = graph.read(SELF if has_instance or not scope.path else scope.path[0])
            for inner in () if has_instance else scope.path[1:]:
                holder = graph.member(holder, inner)
            return graph.member(holder, name, at)
        return graph.read(name)

    def class_of(self, node: SgNode, bases: Sequence[int] = ()) -> int:
        outer, self._around = self._around, [self._scope(node), *self._around]
        pairs = [*[(BASE, base) for base in bases], *self.members(node)]
        self._around = outer
        return self.graph.keyed("class", field_text(node, "name"), pairs, node)

    def class_declaration(self, node: SgNode) -> int:
        return self.graph.bind(field_text(node, "name"), self.class_of(node), constant=True)

    def local(self, declaration: SgNode, declarator: SgNode, value: int, kind: int) -> int:
        name = field_text(declarator, "name")
        self.note_builder(name, declaration)
        return self.graph.bind(name, self.typed(value, kind), declarator, declares=True)

    def note_builder(self, name: str, declaration: SgNode) -> None:
        """A function that is handed a string builder can add to its caller's text."""
        if "StringBuilder" in declaration.text()[:200]:
            self.graph.pointers.add(name)

    def for_each(self, items: SgNode | None, name: str, kind: int, node: SgNode) -> int:
        def round_(element: int) -> int:
            self.graph.bind(name, self.typed(element, kind), declares=True)
            return self.lower(node.field("body"))

        self.graph.loop(self.lower(items), round_, node)
        return ABSENT

    def no_parameter(self) -> int:
        """The decorator of a field that is no part of a schema."""
        return self.graph.call(self.graph.read("skip"))

    @cached_property
    def _scopes(self) -> dict[SgNode, Scope]:
        return {}

    @cached_property
    def _declared(self) -> dict[SgNode, frozenset[str]]:
        return {}

    def _scope(self, cls: SgNode) -> Scope:
        if cls not in self._scopes:
            holders = [one for one in [cls, *cls.ancestors()] if self.is_class(one) or one.kind() in self.FUNCTIONS]
            is_reachable = all(self.is_class(one) and one.field("name") for one in holders)
            path = tuple(field_text(one, "name") for one in reversed(holders)) if is_reachable else ()
            self._scopes[cls] = Scope(path, dict(self.member_names(cls)))
        return self._scopes[cls]

    def _variables(self, function: SgNode) -> frozenset[str]:
        if function not in self._declared:
            declarations = function.find_all(any=[{"kind": kind} for kind in self.LOCALS])
            self._declared[function] = frozenset(field_text(one, "name") for one in declarations)
        return self._declared[function]


def child_of_kind(node: SgNode | None, kind: str) -> SgNode | None:
    return next((one for one in node.named_children() if one.kind() == kind), None) if node else None
