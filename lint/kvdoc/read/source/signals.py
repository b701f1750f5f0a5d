"""Matches the signals that make a package model-visible."""

import re
from typing import Any, Literal

from ast_grep_py import SgNode, SgRoot
from msgspec import convert

from kvdoc.facts.source import HOLE, Hit, Text
from kvdoc.read.source.strings import Folder
from kvdoc.read.source.syntax import File, Search, spot_of
from kvdoc.walker.files import family_of

# Code that records or displays requests builds the same objects as code that sends them.
_TELEMETRY = re.compile(r"opentelemetry|gen_ai\.|GenAI[A-Z]\w*Part|openinference|langfuse|[sS]emConv")
_USER_INTERFACE = re.compile(r"""from ["'](?:react|vue|svelte|solid-js)["']|\buseState[(<]""")
_SHORTEST_PROMPT = 5


class Signal(Search, kw_only=True):
    language: str
    kind: Literal["tool", "prompt", "message", "history", "adapter", "variable"] = "prompt"
    # Only a sure signal can raise an error against a README.
    strength: Literal["sure", "likely"] = "likely"
    template: bool = False
    # Telemetry and user interfaces have this shape too.
    observable: bool = False


def as_signal(definition: dict[str, Any]) -> Signal:
    """`pattern: X` is short for `rule: {pattern: X}`."""
    fields: dict[str, Any] = {"name": "custom"} | definition
    if "pattern" in fields:
        fields["rule"] = fields.get("rule", {}) | {"pattern": fields.pop("pattern")}
    return convert(fields, Signal)


def find_hits(file: File, signals: list[Signal]) -> list[Hit]:
    matches = [(signal, node) for signal in signals for node in file.find(signal)]
    if not matches:
        return []
    folder = Folder(file)
    hits = [(signal, _hit(signal, node, folder)) for signal, node in matches]
    if any(signal.observable for signal, _ in hits):
        # A view's notices are text of its own, while a file that is traced may well send a real prompt.
        displays, records = _USER_INTERFACE.search(file.text), _TELEMETRY.search(file.text)
        hits = [
            (signal, hit)
            for signal, hit in hits
            if not (signal.observable and (displays or (records and not hit.sure)))
        ]
    return [hit for _, hit in hits]


def _hit(signal: Signal, node: SgNode, folder: Folder) -> Hit:
    name, text = (folder.text(found) if (found := node.get_match(part)) else None for part in ("NAME", "TEXT"))
    # A tool with no name of its own goes by its function's or its variable's.
    if not name and (function := node.get_match("FUNCTION")):
        name = Text(function.text().strip("'\""), spot_of(function)[0])
    # Passing on a caller's text is not the same as having some.
    own = text is None or text.name.isupper() or len(text.value.replace(HOLE, "").strip()) >= _SHORTEST_PROMPT
    sure = signal.strength == "sure" and own
    return Hit(signal.name, signal.kind, sure, *spot_of(node), name, text, signal.template)


def fault_in(definition: dict[str, Any]) -> str:
    """Why a user's signal cannot work, or nothing. A bad pattern would otherwise match nothing, silently."""
    if "pattern" not in definition and "rule" not in definition:
        return "it needs a `pattern` or a `rule`"
    signal = as_signal(definition)
    grammar = family_of(signal.language)
    pattern = signal.rule.get("pattern")
    try:
        re.compile(signal.hint)
        if signal.sample:
            return "" if _matches(signal, signal.sample, grammar) else "it does not match its own `sample`"
        _matches(signal, "x", grammar)
        if not isinstance(pattern, str):
            return ""
        # With no sample, the pattern must at least be valid code that matches itself.
        code = re.sub(r"\$+([A-Z_][A-Z_0-9]*)?", r"x\1", pattern)
        bare = Search(name=signal.name, rule={"pattern": pattern})
        body = {"go": "func f() {\n%s\n}", "rust": "fn f() {\n%s;\n}"}.get(grammar, "%s")
        valid = (text for text in (body % code, code) if not SgRoot(text, grammar).root().find(kind="ERROR"))
        if _matches(bare, next(valid, ""), grammar):
            return ""
    # ast-grep raises a bare Exception for a rule of the wrong shape.
    except Exception as error:
        return " ".join(str(error).split("Stack backtrace")[0].split())
    return "its pattern is not code that could match; a fragment needs `pattern: {context: ..., selector: ...}`"


def _matches(search: Search, text: str, grammar: str) -> bool:
    config: Any = {"rule": search.rule, "constraints": search.constraints}
    found = SgRoot(text, grammar).root().find(config) is not None
    if not search.sample:
        return found
    return found and any(word in text for word in search.words or [""]) and re.search(search.hint, text) is not None
