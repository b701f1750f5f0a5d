"""What an expression is known to be. All but the smallest are compared by identity."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from kvdoc.facts.code import ABSENT, Body, Node

# The file and the place of each function in a chain of calls.
Stack: TypeAlias = tuple[tuple[str, int], ...]


class Frame:
    """One function's graph, as one call sees it or, with no `given`, as any call might."""

    __slots__ = (
        "body",
        "first",
        "function",
        "given",
        "memo",
        "nodes",
        "outer",
        "owner",
        "parent",
        "path",
        "receiver",
        "stack",
    )

    def __init__(self, path: str, body: Body, parent: "Frame | None" = None, function: int = ABSENT) -> None:
        self.path = path
        self.body = body
        self.nodes = body.nodes
        # The frame whose node `function` defines this one.
        self.parent = parent
        self.function = function
        self.given: dict[int, Lazy] | None = None
        self.receiver: Lazy | None = None
        self.owner: Class | None = None
        self.stack: Stack = ()
        self.memo: dict[int, Value] = {}
        # In one round of a loop, the nodes before `first` are the outer frame's.
        self.outer: Frame | None = None
        self.first = 0

    def round(self, element: int, known: dict[int, "Value"]) -> "Frame":
        frame = Frame(self.path, self.body, self.parent, self.function)
        frame.given, frame.receiver, frame.owner, frame.stack = self.given, self.receiver, self.owner, self.stack
        frame.outer, frame.first, frame.memo = self, element, known
        return frame

    @property
    def name(self) -> str:
        return self.parent.nodes[self.function].name if self.parent else ""


class Thunk(NamedTuple):
    frame: Frame
    at: int


class Literal(Struct, frozen=True):
    text: str
    path: str
    line: int
    column: int


class Hole(Struct, frozen=True):
    name: str
    # It comes from a parameter, so the function's callers may know more.
    open: bool = False


class Alternatives(Struct, frozen=True):
    options: tuple["Parts", ...]


Parts: TypeAlias = tuple[Literal | Hole | Alternatives, ...]


class Text(Struct, eq=False):
    parts: Parts
    # The constant, function or file that it was last known as.
    name: str = ""
    size: int = 0


class Scalar(Struct, frozen=True):
    value: float | bool | None


class Arguments(Struct, eq=False):
    positional: list["Lazy"] = []
    keywords: dict[str, "Lazy"] = {}
    # Something that is not known was spread into them.
    partial: bool = False


class Opaque(Struct, eq=False):
    """A value that cannot be followed, with how it was come by: a schema builder is understood from that alone."""

    name: str
    receiver: "Value | None" = None
    arguments: Arguments | None = None
    open: bool = False
    # A library's module, or a member of one.
    foreign: bool = False
    type: "Lazy | None" = None


class Record(Struct, eq=False):
    fields: dict[str, "Lazy"]
    type: "Lazy | None" = None
    # It may have other fields, from these values or from elsewhere.
    partial: bool = False
    rest: tuple["Value", ...] = ()


class Items(Struct, eq=False):
    entries: list["Lazy"]
    # Each entry is surely there, and there is no other.
    exact: bool = True


class Class(Struct, eq=False):
    frame: Frame
    at: int

    @property
    def node(self) -> Node:
        return self.frame.nodes[self.at]


class Closure(Struct, eq=False):
    frame: Frame
    at: int
    receiver: "Lazy | None" = None
    owner: Class | None = None

    @property
    def node(self) -> Node:
        return self.frame.nodes[self.at]


class Namespace(Struct, eq=False):
    """A module: a file, a folder, or both."""

    file: str
    folder: str
    # A file of the language that it is in.
    importer: str


class Choice(Struct, eq=False):
    options: list["Value"]


Value: TypeAlias = Text | Scalar | Opaque | Record | Items | Class | Closure | Namespace | Choice
Lazy: TypeAlias = Value | Thunk | Callable[[], Value]

UNKNOWN = Opaque("value")
NULL = Scalar(None)
EMPTY = Text(())


def is_open(value: Value) -> bool:
    return isinstance(value, Opaque) and value.open


def once(compute: Callable[[], Value]) -> Callable[[], Value]:
    known: list[Value] = []

    def value() -> Value:
        if not known:
            known.append(UNKNOWN)
            known[0] = compute()
        return known[0]

    return value
