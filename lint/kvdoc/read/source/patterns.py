"""The config's own signals, which are ast-grep rules."""

import re
from typing import Any, cast

from ast_grep_py import Config, SgNode, SgRoot

from kvdoc.facts.code import Match, Module
from kvdoc.facts.signals import OWN_CAPTURES, Signal, own_signal
from kvdoc.read.source.graph import Graph
from kvdoc.read.source.matching import bodies_of

_SLOTS = sorted({slot for slots in OWN_CAPTURES.values() for slot in slots})
_METHOD = "class C { void f() {\n%s;\n} }"
_STATEMENT_FRAMES = {"go": "func f() {\n%s\n}", "rust": "fn f() {\n%s;\n}", "java": _METHOD, "csharp": _METHOD}


class PatternMatches:
    """Finds the matches before a file is lowered, and ties them to its graph afterwards."""

    def __init__(self, root: SgNode, signals: dict[int, Signal]) -> None:
        self._found = [
            (number, node, {slot: part for slot in _SLOTS if (part := node.get_match(slot.upper()))})
            for number, signal in signals.items()
            if signal.rule
            for node in root.find_all(_config(signal))
        ]
        # Lowering fills in the graph and the node of each.
        self.watched: dict[SgNode, Any] = {}
        for _, node, captured in self._found:
            self.watched |= dict.fromkeys([node, *captured.values()])

    def lines(self) -> list[int]:
        return [node.range().start.line + 1 for node in self.watched]

    def matches(self, module: Module, top: Graph, left_out: list[tuple[int, int]]) -> list[Match]:
        """Each match becomes a record of its captures. `left_out` are the lines of code that is not shipped."""
        routes = {id(body): route for route, body in bodies_of(module)}
        matches = []
        for number, node, captured in self._found:
            if any(first <= node.range().start.line + 1 <= last for first, last in left_out):
                continue
            graph = next((known[0] for part in [*captured.values(), node] if (known := self.watched[part])), top)
            pairs = []
            for slot, part in captured.items():
                known = self.watched[part]
                is_value = slot != "function" and known is not None and known[0] is graph
                pairs.append((slot, known[1] if is_value else graph.add("text", part.text().strip("'\""), at=part)))
            if id(graph.body) in routes:
                matches.append(Match(number, routes[id(graph.body)], graph.keyed("record", "", pairs, node)))
        return matches


def fault_in(definition: dict[str, Any]) -> str:
    """Why a user's signal cannot work, or nothing. A bad pattern would otherwise match nothing, silently."""
    if "pattern" not in definition and "rule" not in definition:
        return "it needs a `pattern` or a `rule`"
    signal = own_signal(definition)
    grammar, pattern = signal.languages[0], signal.rule.get("pattern")
    try:
        hint = re.compile(signal.hint)
        found = SgRoot(signal.sample or "x", grammar).root().find(_config(signal))
        if signal.sample:
            has_word = any(word in signal.sample for word in signal.words or [""])
            return "" if found and has_word and hint.search(signal.sample) else "it does not match its own `sample`"
        if not isinstance(pattern, str):
            return ""
        # With no sample, the pattern must at least be valid code that matches itself.
        code = re.sub(r"\$+([A-Z_][A-Z_0-9]*)?", r"x\1", pattern)
        roots = (SgRoot(text, grammar).root() for text in (_STATEMENT_FRAMES.get(grammar, "%s") % code, code))
        valid = next((root for root in roots if not root.find(kind="ERROR")), None)
        if valid and valid.find(pattern=pattern):
            return ""
    # ast-grep raises a bare Exception for a rule of the wrong shape.
    except Exception as error:
        return " ".join(str(error).split("Stack backtrace")[0].split())
    return "its pattern is not code that could match; a fragment needs `pattern: {context: ..., selector: ...}`"


def _config(signal: Signal) -> Config:
    return cast(Config, {"rule": signal.rule, "constraints": signal.constraints})
