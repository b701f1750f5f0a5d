"""Rust's macros and attributes. The grammar leaves their insides as tokens, so those are parsed again."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from ast_grep_py import SgNode, SgRoot

from kvdoc.facts.code import ABSENT
from kvdoc.read.source.lowering import Lowering, field_text, first_part, parts

_CALLS = re.compile(
    r"format|formatdoc|format_args|write|writeln|writedoc|vec|concat|concatcp|formatcp|indoc|include_str"
)
_BLOCKS = re.compile(r"lazy_static|(try_)?stream")
_IGNORED_ATTRIBUTES = re.compile(
    r"derive|cfg\w*|allow|deny|warn|expect|inline|must_use|async_trait|instrument|doc|error"
)
_OPENING = "fn f(){f("


class Macros:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._graph = lowering.graph

    def invocation(self, node: SgNode) -> int:
        graph, tokens = self._graph, parts(node)[-1]
        name = field_text(node, "macro").rpartition("::")[2]
        if name == "json":
            return self._json(tokens.children()[1:-1])
        if _BLOCKS.fullmatch(name):
            # `static ref` is not Rust, and a blank in its place keeps the columns.
            with self._parsed(tokens, "{" + tokens.text()[1:-1].replace("static ref", "static    ") + "}", 0) as given:
                return self._lowering.sequence(given)
        if not _CALLS.fullmatch(name):
            return ABSENT
        arguments = self._arguments(tokens)
        values = [value for _, value in arguments]
        if name == "vec":
            return graph.keyed("list", "", [("", value) for value in values], node)
        if name == "include_str" and values:
            texts = [graph.nodes[at] for at in (values[0], *graph.nodes[values[0]].args)]
            return graph.add("file", "".join([text.name for text in texts if text.op == "text"]).lstrip("/"), at=node)
        if name.startswith("concat"):
            return graph.add("join", "", values, at=node)
        if not name.startswith("write"):
            return self._format(name, arguments, node)
        pieces = [self._format(name, arguments[1:], node)] if arguments[1:] else []
        if name == "writeln":
            pieces.append(self._lowering.text("\n"))
        return graph.call(
            graph.member(values[0] if values else ABSENT, "push_str"), [("", graph.add("join", "", pieces))], node
        )

    def attribute(self, node: SgNode) -> int:
        """`#[tool(name = "a", strict)]` is lowered as `tool(name="a", strict=null)`."""
        graph, path, tokens = self._graph, first_part(node), node.field("arguments")
        name = path.text().rpartition("::")[2] if path else ""
        if _IGNORED_ATTRIBUTES.fullmatch(name):
            return ABSENT
        arguments = []
        for key, value in self._arguments(tokens) if tokens else []:
            is_flag = not key and graph.nodes[value].op == "name"
            # A default is given by a function's name, which says nothing of its value.
            has_no_value = is_flag or key == "default"
            arguments.append(
                (key or graph.nodes[value].name, graph.add("scalar", "null")) if has_no_value else (key, value)
            )
        return graph.call(graph.read(name), arguments, node)

    def _format(self, name: str, arguments: list[tuple[str, int]], at: SgNode) -> int:
        graph = self._graph
        if not arguments:
            return ABSENT
        template = arguments[0][1]
        # A format string may name variables itself.
        named = dict.fromkeys(re.findall(r"\{([A-Za-z_]\w*)[:}]", graph.nodes[template].name))
        given = [*arguments[1:], *[(one, graph.read(one)) for one in named if one not in dict(arguments)]]
        if name.endswith("doc"):
            template = graph.call(graph.read("indoc"), [("", template)])
        return template if name == "indoc" else graph.call(graph.member(template, "format"), given, at)

    def _arguments(self, tokens: SgNode) -> list[tuple[str, int]]:
        lower = self._lowering.lower
        with self._parsed(tokens, tokens.text()[1:-1], 1) as given:
            return [
                (field_text(one, "left"), lower(one.field("right")))
                if one.kind() == "assignment_expression"
                else ("", lower(one))
                for one in given
            ]

    @contextmanager
    def _parsed(self, first: SgNode, text: str, skipped: int) -> Iterator[list[SgNode]]:
        """The expressions in a text that starts `skipped` characters into a token."""
        graph, start = self._graph, first.range().start
        outer = lines, columns = graph.offset
        graph.offset = lines + start.line, start.column + (0 if start.line else columns) + skipped - len(_OPENING)
        arguments = SgRoot(f"{_OPENING}{text}\n)}}", "rust").root().find(kind="arguments")
        yield parts(arguments)
        graph.offset = outer

    def _json(self, tokens: list[SgNode]) -> int:
        graph, lowering = self._graph, self._lowering
        if not tokens:
            return ABSENT
        first = tokens[0]
        if len(tokens) == 1 and first.kind() == "token_tree" and first.text()[0] in "{[":
            groups = _split(first.children()[1:-1], ",")
            if first.text()[0] == "[":
                return graph.keyed("list", "", [("", self._json(group)) for group in groups], first)
            fields = [_split(group, ":", 1) for group in groups]
            pairs = [graph.entry(self._json(field[0]), self._json(field[1])) for field in fields if len(field) == 2]
            return graph.keyed("record", "", pairs, first)
        if len(tokens) == 1 and first.kind() != "token_tree":
            return lowering.null(first) if first.text() == "null" else lowering.lower(first)
        with self._parsed(first, _as_typed(tokens), 0) as given:
            return lowering.lower(given[0]) if given else ABSENT


def _as_typed(tokens: list[SgNode]) -> str:
    """With the space between them, so that each keeps its line and column."""
    pieces = [tokens[0].text()]
    for before, token in pairwise(tokens):
        end, start = before.range().end, token.range().start
        lines = start.line - end.line
        pieces += ["\n" * lines, " " * (start.column - (0 if lines else end.column)), token.text()]
    return "".join(pieces)


def _split(tokens: list[SgNode], separator: str, limit: int = -1) -> list[list[SgNode]]:
    groups: list[list[SgNode]] = [[]]
    for token in tokens:
        if token.kind() == separator and len(groups) != limit + 1:
            groups.append([])
        elif "comment" not in token.kind():
            groups[-1].append(token)
    return [group for group in groups if group]
