"""Folds string expressions into the text that they evaluate to."""

import re
from typing import Any

from ast_grep_py import SgNode

from kvdoc.base.spots import brace_spots
from kvdoc.facts.source import HOLE, Strings, Text
from kvdoc.read.source.syntax import File, spot_of

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{2})|(\n|.))")
_KEEPS_WORDS = "trim|[lr]?strip|dedent|cleandoc|indoc|format|concat|Sprintf|String|Some|from|into|to_string|to_owned"
_GROUPS = ("arguments", "argument_list", "expression_list")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "0": " "}


class Folder:
    def __init__(self, file: File) -> None:
        self._file = file
        self._separators: dict[SgNode, SgNode] = {}
        self._joined: dict[SgNode, SgNode] = {}
        self._folded: set[SgNode] = set()
        for search in file.language.joins:
            for call in file.find(search):
                self._joined[call] = call["LIST"]
                if separator := call.get_match("SEPARATOR"):
                    self._separators[call["LIST"]] = separator

    def text(self, node: SgNode) -> Text:
        """An expression's value; for a bare name, a hole that bears the name."""
        node = self._file.unwrap(node)
        line, column = spot_of(node)
        value = self._fold(node)
        if value == HOLE:
            name = node.text().replace("::", ".").rpartition(".")[2]
            return Text(HOLE, line, name if name.isidentifier() else "")
        typed = node.text()
        braces = brace_spots(typed, line, column) if "{{" in value else []
        return Text(value, line, self._holder(node), braces, typed.count("\n"))

    def all_strings(self) -> Strings:
        file, nodes = self._file, self._file.nodes
        texts = []
        # Outer nodes come first, so each string is folded once, into the largest text that holds it.
        literal, compound = (
            {"any": [{"kind": kind} for kind in kinds]} for kinds in (nodes.strings, nodes.concatenations + nodes.lists)
        )
        rule: Any = {"any": [literal, compound | {"has": literal | {"stopBy": "end"}}]}
        for node in file.root.find_all(**rule):
            if node not in self._folded and file.is_shipped(node):
                text = self.text(node)
                if len(text.value.replace(HOLE, "").strip()) > 1:
                    texts.append(text)
        imports = {name for match in re.finditer(file.language.imports, file.text) for name in match.groups() if name}
        return Strings(texts, sorted(imports))

    def _fold(self, node: SgNode) -> str:
        file, nodes = self._file, self._file.nodes
        parts: list[str] = []
        pending: list[SgNode | str] = [node]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                parts.append(item)
                continue
            item = file.unwrap(self._joined.get(item, item))
            kind = item.kind()
            if kind in nodes.strings:
                parts.append(self._literal(item))
            elif kind in nodes.concatenations and ((sign := item.field("operator")) is None or sign.text() == "+"):
                pending.extend(reversed(file.children(item)))
            elif kind in nodes.lists:
                separator = self._separators.get(item)
                between = self._literal(separator) if separator and separator.kind() in nodes.strings else "\n"
                pending.extend([part for child in reversed(file.children(item)) for part in (between, child)][1:])
            elif inner := self._converted(item):
                pending.append(inner)
            else:
                parts.append(HOLE)
                continue
            self._folded.add(item)
        return re.sub(f"{HOLE}+", HOLE, "".join(parts))

    def _converted(self, node: SgNode) -> SgNode | None:
        """The text inside a call that keeps its words: `"...".trim()`, `dedent("...")`, `Some("...".into())`."""
        nodes = self._file.nodes
        if node.kind() == "macro_invocation":
            return node.named_children()[-1] if re.fullmatch(_KEEPS_WORDS, node.named_children()[0].text()) else None
        if node.kind() not in nodes.calls:
            return None
        call = self._file.call(node)
        if not re.fullmatch(_KEEPS_WORDS, call.name):
            return None
        is_method = call.receiver is not None and (call.name == "format" or not call.arguments)
        return call.receiver if is_method else next(iter(call.arguments), None)

    def _literal(self, node: SgNode) -> str:
        nodes = self._file.nodes
        value = "".join(
            HOLE if child.kind() in nodes.holes else child.text()
            for child in node.named_children()
            if child.kind() not in nodes.delimiters
        )
        if "\\" not in value or re.match(self._file.language.raw_string, node.text()):
            return value
        # JavaScript spells some characters as two escapes, which only mean something together.
        return _ESCAPE.sub(_unescape, value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _holder(self, node: SgNode) -> str:
        """The name of the constant that is declared with this value."""
        nodes = self._file.nodes
        while (parent := node.parent()) is not None:
            kind = parent.kind()
            if fields := nodes.declarations.get(kind):
                target = parent.field(fields[0])
                return target.text() if target else ""
            passes_on = self._converted(parent) is not None if kind in nodes.calls else kind in nodes.wrappers
            if not (passes_on or parent in self._joined or kind in nodes.members or kind in _GROUPS):
                break
            node = parent
        return ""


def _unescape(match: re.Match[str]) -> str:
    if match[5]:
        return _CONTROLS.get(match[5], match[5] if not match[5].isalnum() else match[0])
    code = int(match[match.lastindex or 0], 16)
    return chr(code) if 0 < code < 0x110000 else " "
