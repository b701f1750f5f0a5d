"""Source of any language, as a graph of values.

Each function is a list of nodes. A node refers to earlier ones by number. Each use of a local variable points at the
value that reaches it, so no reader of this form needs to know what a statement is.
"""

from typing import Literal

from msgspec import Struct

Op = Literal[
    "unknown",
    "text",  # `name` is the value
    "doc",  # a doc comment's text
    "scalar",  # `name` is a number, true, false or null
    "join",  # its arguments, one after the other, as text
    "operator",  # `name` is the sign; also `and`, `or`, `not`, `negative` and `compare`
    "name",  # a use of a variable: of its one argument, or with none, of something outside the function
    "carried",  # the same, where a loop changes it: its value before the loop, and after one round
    "assign",  # a variable's new value
    "constant",  # the same, where it is never given another
    "parameter",  # with a TYPE, a DEFAULT and DECORATORs, if it has them
    "field",  # of a class; as a parameter, and with a DOC
    "member",  # `name` of its argument
    "index",  # a value and a key
    "slice",  # a value, a start and a stop
    "call",  # the callee, then arguments; a key is a keyword, SPREAD, KEYWORDS or empty
    "record",  # a key is a field's name, TYPE, SPREAD, or COMPUTED for a list of a key and a value
    "list",  # a key is SPREAD or empty; `name` is "set" for one with no order
    "choice",  # a condition, the value if it holds, and the value if not
    "element",  # of the list that a loop goes through
    "position",  # the index or key of such an element
    "loop",  # a variable after a loop: the element, its value before, and its value after one round
    "put",  # a changed copy: the old value, the new member, its key, and the condition under which that happens
    "effect",  # a value after a call that may change it: the old value, the call and the condition; `name` says how
    "function",  # a key is DECORATOR, or the name of a variable that it captures
    "class",  # a key is BASE, DECORATOR, DOC or a member's name
    "extension",  # more members for the class under TYPE
    "generic",  # a type and its arguments
    "typed",  # a value and its declared type
    "import",  # `name` is a path: from the file's folder after `.`, its module after `+`, its package after `/`
    "file",  # the text of the file at the path in `name`
]

# Keys that no name in source can equal.
SPREAD, KEYWORDS, COMPUTED, TYPE, DEFAULT, DECORATOR, BASE, DOC = (f"\0{number}" for number in range(8))
# Node 0 of each function: a value that is not there, or not known.
ABSENT = 0
SELF = "self"
# The name of every constructor, and the name by which one calls its base's.
CONSTRUCTOR, SUPER = "__init__", "super"
# How a call was given the value of an `effect`, where it is not an argument's position.
RECEIVER = "receiver"
BY_REFERENCE = "&"


class Node(Struct, array_like=True, omit_defaults=True, gc=False):
    op: Op
    name: str = ""
    args: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()
    # Counted from 1, and 0 for a node that has no place of its own.
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0

    def under(self, key: str) -> int:
        return self.args[self.keys.index(key)] if key in self.keys else ABSENT

    @property
    def pairs(self) -> list[tuple[str, int]]:
        """Each key with its argument."""
        return list(zip(self.keys, self.args, strict=False))

    def all_under(self, key: str) -> list[int]:
        return [arg for own, arg in zip(self.keys, self.args, strict=False) if own == key]

    @property
    def place(self) -> int:
        """Tells a function from the others of its file."""
        return place_at(self.line, self.column)


class Body(Struct, array_like=True, gc=False):
    """What a function, or the top of a file, does."""

    nodes: list[Node]
    parameters: list[int] = []
    result: int = ABSENT
    result_type: int = ABSENT
    # Each variable's last value.
    names: dict[str, int] = {}
    # The element of each loop, and the last node inside it.
    loops: list[tuple[int, int]] = []
    receiver: str = SELF
    doc: str = ""

    def last_value(self, variable: str) -> int:
        return self.names.get(variable, ABSENT)


class Match(Struct, array_like=True, gc=False):
    """A node that a signal matches."""

    signal: int
    # The function nodes that lead to its body, from the top of the file.
    route: tuple[int, ...]
    node: int


class Module(Struct, array_like=True, gc=False):
    top: Body
    # Only the functions that hold a signal's words, by place. Any other is lowered when it is first needed.
    bodies: dict[int, Body] = {}
    # What other files can import, where that is not every name; and the imports whose names all join its own.
    exports: dict[str, int] | None = None
    wildcards: list[int] = []
    matches: list[Match] = []


def is_name(key: str) -> bool:
    """Whether a key is one that the source spells."""
    return key[:1] > "\0"


def place_at(line: int, column: int) -> int:
    return line << 20 | column


def spelled(nodes: list[Node], at: int, depth: int = 8) -> str:
    """A short form of an expression, for patterns to match: `client.chat().create`, `"text"`, `{`, `[`."""
    node = nodes[at]
    if node.op in ("name", "carried", "scalar"):
        return node.name
    if node.op == "text":
        return f'"{node.name[:80]}"'
    if not depth:
        return ""
    if node.op == "member":
        return f"{spelled(nodes, node.args[0], depth - 1)}.{node.name}"
    if node.op == "call":
        return spelled(nodes, node.args[0], depth - 1) + "()"
    if node.op in ("generic", "index", "typed"):
        return spelled(nodes, node.args[0], depth - 1)
    return {"record": "{", "list": "[", "join": '"', "function": "=>"}.get(node.op, "")


def users_of(nodes: list[Node]) -> list[int]:
    """The first node that uses each node, or ABSENT."""
    users = [ABSENT] * len(nodes)
    for at in range(len(nodes) - 1, 0, -1):
        for arg in nodes[at].args:
            if arg < at:
                users[arg] = at
    return users


def last_name(nodes: list[Node], at: int) -> str:
    """The `create` of `client.messages.create`."""
    node = nodes[at]
    while node.op in ("generic", "index", "call", "typed"):
        node = nodes[node.args[0]]
    return node.name if node.op in ("name", "member", "carried") else ""
