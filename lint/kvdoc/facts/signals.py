"""A signal describes one API, once: how to know it in source, and what its parts are to the model."""

from typing import Any, Literal

from msgspec import Struct, convert

# `chain` is the last call of a builder's chain, and `class` goes by the names of its bases.
Shape = Literal["call", "chain", "record", "decorator", "class", "function", "assign", "text"]
Role = Literal["role", "name", "text", "parameters", "options", "signature", "handler", "system", "tools", "history"]
SignalKind = Literal["tool", "prompt", "message", "history", "adapter", "variable"]
# The slots that a signal of the config's own fills from its pattern.
OWN_CAPTURES: dict[Role, list[str]] = {
    "name": ["name", "function"],
    "text": ["text"],
    "parameters": ["parameters"],
    "tools": ["tools"],
    "history": ["history"],
}


class Signal(Struct, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    name: str = "custom"
    # With none, it holds for every language.
    languages: list[str] = []
    kind: SignalKind = "prompt"
    # Only a sure signal can raise an error against a README. One of no strength is no evidence: it only names sinks.
    strength: Literal["sure", "likely", "none"] = "likely"
    # A function is lowered only if it has one of the `words`, on a line that matches `line`, in a file that `also` has
    # one of these, and `never` one of those.
    words: list[str] = []
    line: str = ""
    also: list[str] = []
    never: list[str] = []
    # A pattern for the name of each shape that it may have.
    match: dict[Shape, str] = {}
    # Patterns for slots that it must have, and one for those that it must not.
    has: list[str] = []
    lacks: str = ""
    # Patterns that a slot's spelling must match, or must not.
    where: dict[str, str] = {}
    unless: dict[str, str] = {}
    # The same for the name of what takes the value, and for a function's or a class's source.
    within: str = ""
    outside: str = ""
    holds: str = ""
    # A text is a path, and stands for its file if that file's path matches this.
    file: str = ""
    # The slots to try for each role.
    captures: dict[Role, list[str]] = {}
    # A match counts only if its text, or its parameters, turn out to be the package's own.
    needs: Literal["", "words", "sentence", "prompt", "parameters", "name"] = ""
    # Where a prompt stands in a request: first, wherever its message is put, or in a place that is not known.
    position: Literal["first", "message", "unknown"] = "first"
    # It is evidence only where it gives an item.
    only_items: bool = False
    # `{{name}}` in its text refers to prompt variables.
    template: bool = False
    # `{{name}}` in its text is filled in by the framework.
    has_holes: bool = False
    # A tool that is named after its function loses this ending, and is put in this case.
    name_ending: str = ""
    name_case: str = ""
    # Telemetry and user interfaces have this shape too.
    observable: bool = False
    # The config's own signals are ast-grep rules, for files that match the hint.
    hint: str = ""
    rule: dict[str, Any] = {}
    constraints: dict[str, Any] = {}
    sample: str = ""


def own_signal(definition: dict[str, Any]) -> Signal:
    """One from the config, where `pattern: X` is short for `rule: {pattern: X}`."""
    fields: dict[str, Any] = definition | {"captures": OWN_CAPTURES}
    fields["languages"] = [fields.pop("language").replace("javascript", "typescript")]
    if "pattern" in fields:
        fields["rule"] = fields.get("rule", {}) | {"pattern": fields.pop("pattern")}
    return convert(fields, Signal)
