"""A source file, its language's description, and searches that parse it only when they must."""

import re
from collections.abc import Container
from functools import cached_property
from typing import Any, NamedTuple, cast

from ast_grep_py import Config, SgNode, SgRoot
from msgspec import Struct

from kvdoc.base.spots import Spot


class Search(Struct, kw_only=True, forbid_unknown_fields=True):
    """An ast-grep rule, behind two tests on the raw text that spare most files a parse."""

    name: str
    rule: dict[str, Any]
    constraints: dict[str, Any] = {}
    # The file must hold one of these literal words, and match the `hint` regular expression.
    words: list[str] = []
    hint: str = ""
    sample: str = ""


class Origin(Search, kw_only=True):
    hazard: str


class Sink(Search, kw_only=True):
    # The hazards that do harm here.
    hazards: list[str]
    # The match is a message, which is harmless when it comes after the history.
    message: bool = False


class Nodes(Struct, forbid_unknown_fields=True, rename="kebab"):
    """What each node kind of a grammar means. A pair or a string names the node's fields."""

    comments: list[str]
    strings: list[str]
    holes: list[str]
    delimiters: list[str]
    concatenations: list[str]
    wrappers: list[str]
    lists: list[str]
    spreads: list[str]
    names: list[str]
    functions: list[str]
    blocks: list[str]
    classes: list[str]
    returns: list[str]
    calls: dict[str, tuple[str, str]]
    members: dict[str, tuple[str, str]]
    subscripts: list[str]
    records: list[str]
    pairs: dict[str, tuple[str, str]]
    declarations: dict[str, tuple[str, str]]
    assignments: dict[str, tuple[str, str]]
    additions: dict[str, tuple[str, str]]
    loops: dict[str, tuple[str, str]]
    # Kinds whose value is one of the children at these places.
    branches: dict[str, list[int]]
    comprehensions: list[str]
    opaque: list[str]
    # Whether a block's last expression is its value, and whether a declaration ends with its block.
    tail_values: bool
    block_scoped: bool


class Language(Struct, forbid_unknown_fields=True, rename="kebab"):
    nodes: Nodes
    raw_string: str
    imports: str
    joins: list[Search]
    unshipped: list[Search]
    # Regular expressions for the last name of a callee.
    appenders: str
    extenders: str
    text_carriers: str
    list_carriers: str
    sorters: str
    verdicts: str
    origins: list[Origin]
    sinks: list[Sink]
    # Finds the variables that a string literal names in its own text.
    inline_names: str = "(?!)"
    # Modules whose functions act on their first argument, as a method does on its receiver.
    modules: str = "(?!)"

    @property
    def searches(self) -> list[Search]:
        return [*self.joins, *self.unshipped, *self.origins, *self.sinks]


class Call(NamedTuple):
    name: str
    receiver: SgNode | None
    arguments: list[SgNode]


class File:
    def __init__(self, text: str, grammar: str, language: Language, words: Container[str] | None = None) -> None:
        """`words` are the searches' literal words that the text holds, where that has been worked out."""
        self.text = text
        self.grammar = grammar
        self.language = language
        self.nodes = language.nodes
        self._words = text if words is None else words
        self._hints: dict[str, bool] = {"": True}

    @cached_property
    def root(self) -> SgNode:
        return SgRoot(self.text, self.grammar).root()

    def may_match(self, search: Search) -> bool:
        if search.words and not any(map(self._words.__contains__, search.words)):
            return False
        if search.hint not in self._hints:
            self._hints[search.hint] = re.search(search.hint, self.text) is not None
        return self._hints[search.hint]

    def find(self, search: Search) -> list[SgNode]:
        """The matches in shipped code."""
        return [node for node in self.find_anywhere(search) if self.is_shipped(node)]

    def of_kinds(self, *kinds: str) -> list[SgNode]:
        return self.root.find_all(any=[{"kind": kind} for kind in kinds]) if kinds else []

    def is_shipped(self, node: SgNode) -> bool:
        return not self._unshipped or (node not in self._unshipped and self._unshipped.isdisjoint(node.ancestors()))

    def find_anywhere(self, search: Search) -> list[SgNode]:
        if not self.may_match(search):
            return []
        return self.root.find_all(cast(Config, {"rule": search.rule, "constraints": search.constraints}))

    @cached_property
    def _unshipped(self) -> set[SgNode]:
        return {node for search in self.language.unshipped for node in self.find_anywhere(search)}

    def children(self, node: SgNode) -> list[SgNode]:
        return [child for child in node.named_children() if child.kind() not in self.nodes.comments]

    def call(self, node: SgNode) -> Call:
        nodes = self.nodes
        callee_field, arguments_field = nodes.calls[node.kind()]
        callee = node.field(callee_field)
        given = node.field(arguments_field)
        # A generator or a tagged template stands where the argument list would.
        lone = given is not None and given.kind() in (*nodes.comprehensions, *nodes.strings)
        arguments = [] if given is None else [given] if lone else self.children(given)
        if callee is not None and (fields := nodes.members.get(callee.kind())):
            method = callee.field(fields[1])
            return Call(method.text() if method else "", callee.field(fields[0]), arguments)
        return Call(callee.text()[-80:].rpartition("::")[2] if callee else "", None, arguments)

    def unwrap(self, node: SgNode) -> SgNode:
        """The expression inside brackets, casts and awaits."""
        while node.kind() in self.nodes.wrappers and (inner := self.children(node)):
            node = inner[0]
        return node


def spot_of(node: SgNode) -> Spot:
    start = node.range().start
    return start.line + 1, start.column + 1
