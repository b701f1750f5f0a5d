"""What a package shows the model.

An item's text is marked: control characters, which no source text keeps, set off its holes and its alternatives.
"""

import hashlib
import re
from typing import Any, Literal

from msgspec import Struct

from kvdoc.base import patterns
from kvdoc.base.model import Span
from kvdoc.base.tokens import tokens_in

ItemKind = Literal["tool", "prompt", "message", "adapter", "history"]
TEXT_KINDS: tuple[ItemKind, ...] = ("tool", "prompt", "message")
HOLE, HOLE_END, EITHER, OR, EITHER_END = "\0\1\2\3\4"
MARKS = patterns.lazy("[\0-\4]")
_NAMED_HOLE = patterns.lazy("\0([^\0-\4]*)\1")
_INNERMOST_CHOICE = patterns.lazy("\2([^\2\4]*)\4")
DIGEST_LENGTH = 6


class Parameter(Struct, frozen=True, array_like=True):
    name: str
    type: str
    required: bool
    text: str


class Item(Struct, frozen=True, array_like=True):
    kind: ItemKind
    name: str
    text: str
    span: Span
    parameters: tuple[Parameter, ...] = ()
    # A tool's parameters as JSON Schema, with marked text.
    schema: dict[str, Any] | None = None
    # Whether it surely reaches a model, and whether the source itself gives it this name.
    sure: bool = False
    named: bool = False
    # Whether it is sent in a request that is made where it is set, and not handed to a host.
    own_request: bool = False

    @property
    def holes(self) -> list[str]:
        texts = [self.name, self.text, *(parameter.text for parameter in self.parameters)]
        return list(dict.fromkeys(name for text in texts for name in hole_names(text)))

    @property
    def tokens(self) -> int:
        """Of its longest form, and without what fills its holes."""
        if self.kind != "tool":
            return tokens_in(longest(self.text))
        return tokens_in(_compact(_with_text(self._definition, longest), ensure_ascii=False))

    @property
    def digest(self) -> str:
        """Covers all that the model sees, and nothing else. READMEs store it, so its recipe may not change."""
        seen = _with_text(self._definition if self.kind == "tool" else self.text, unnamed)
        return hashlib.sha256(_compact(seen, ensure_ascii=True).encode()).hexdigest()[:DIGEST_LENGTH]

    @property
    def _definition(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.text, "parameters": self.schema or {}}


def shown(text: str, *, first_only: bool = False) -> str:
    """For a person: a hole is `<name>`, and alternatives are `⟨one | other⟩`."""
    text = _NAMED_HOLE.sub(r"<\1>", text)
    while (plainer := _INNERMOST_CHOICE.sub(_first_choice if first_only else _shown_choice, text)) != text:
        text = plainer
    return text


def hole_names(text: str) -> list[str]:
    return _NAMED_HOLE.findall(text)


def unnamed(text: str) -> str:
    """With each hole as one HOLE."""
    return _NAMED_HOLE.sub(HOLE, text)


def longest(text: str) -> str:
    text = _NAMED_HOLE.sub("", text)
    while (plainer := _INNERMOST_CHOICE.sub(lambda choice: max(choice[1].split(OR), key=len), text)) != text:
        text = plainer
    return text


def shown_schema(schema: Any) -> Any:
    return _with_text(schema, shown)


def _compact(value: Any, *, ensure_ascii: bool) -> str:
    import json

    return json.dumps(value, ensure_ascii=ensure_ascii, separators=(",", ":"))


def _first_choice(choice: re.Match[str]) -> str:
    return next(filter(str.strip, choice[1].split(OR)), "")


def _shown_choice(choice: re.Match[str]) -> str:
    options = [option for option in choice[1].split(OR) if option.strip()]
    return f"⟨{' | '.join(options)}⟩" if len(options) > 1 else "".join(options)


def _with_text(value: Any, change: Any) -> Any:
    if isinstance(value, dict):
        return {change(key): _with_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
