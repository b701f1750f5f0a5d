"""Turns any provider's request body into one sequence: parameters, tools, system, messages."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import DecodeError, Raw, Struct, json

from kvdoc.trace.call import member

MAX_MESSAGES_KEPT = 200_000
MAX_TOOL_LISTS_KEPT = 100
_NOT_GENERATION = re.compile(
    r"(?i)count_?tokens|input_tokens|cachedContents|embed|moderations|/(audio|images|threads)/"
)
_ASSISTANT_ITEM = re.compile(r"reasoning|(?!.*_output$).*_call")
# The provider renders these as they are given, so the order of their keys counts. Anywhere else it does not.
_ORDERED_KEYS = ("properties", "input", "args")
_TEXT_TYPES = ("text", "input_text", "output_text")

# What invalidates everything, and what invalidates only the messages.
_PARAMETERS = {
    "anthropic": (("model",), ("tool_choice", "thinking", "output_config", "effort")),
    "gemini": (("model", "cachedContent", "cached_content"), ()),
    "openai": (
        (
            *("model", "parallel_tool_calls", "response_format", "text.format"),
            *("reasoning_effort", "reasoning.effort", "verbosity", "text.verbosity"),
        ),
        (),
    ),
}
_DEFAULTS = ({"type": "auto"}, {"type": "disabled"}, {"type": "text"})


class Message(NamedTuple):
    """Enough of a message to pair requests by."""

    key: int
    size: int
    role: str


class Request(Struct):
    parameters: dict[str, Any]
    message_parameters: dict[str, Any]
    tools: list[dict[str, Any]]
    tool_sizes: list[int]
    system: str
    # Equal for requests that agree in all of the above.
    head: int
    messages: list[Message]
    raw_messages: list[Raw]
    # What the body calls its message list, and how many leading items of it went into `system`.
    list_name: str
    leading: int
    # The server holds the history.
    chained: bool

    @property
    def sizes(self) -> tuple[int, int, int]:
        return sum(self.tool_sizes), len(self.system.encode()), sum(message.size for message in self.messages)

    def bytes_before(self, index: int) -> int:
        """The size of the tools, the system prompt and the messages before this one."""
        return sum(self.tool_sizes) + len(self.system.encode()) + sum(message.size for message in self.messages[:index])

    def message(self, index: int) -> Any:
        return _canonical_message(json.decode(self.raw_messages[index]))


class Reader:
    """Each request repeats most of the one before it, so each distinct message and tool list is decoded once."""

    def __init__(self) -> None:
        self._messages: dict[int, Message] = {}
        self._tools: dict[int, tuple[list[dict[str, Any]], list[int], int]] = {}
        self._fields = json.Decoder(dict[str, Raw]).decode
        self._items = json.Decoder(list[Raw]).decode

    def read(self, body: bytes, path: str) -> Request | None:
        """None for a call that is not a model request."""
        try:
            fields = self._fields(body)
        except DecodeError:
            if re.search(r"(completions|messages|responses|enerateContent)$", path) and body.lstrip()[:1] == b"{":
                raise
            return None
        name = next((name for name in ("messages", "contents", "input") if name in fields), None)
        if name is None or _NOT_GENERATION.search(path):
            return None
        listed, raw_tools = fields.pop(name), fields.pop("tools", None) or fields.pop("functions", None)
        values = {key: json.decode(raw) for key, raw in fields.items()}
        if model := re.search(r"/models?/([^/:]+)", path):
            values.setdefault("model", model[1])
        if name == "input" and ("model" not in values or _NOT_GENERATION.search(str(values["model"]))):
            return None
        is_list = memoryview(listed)[0] == ord("[")
        raws = self._items(listed) if is_list else [Raw(b'{"role":"user","content":%b}' % bytes(listed))]
        known = self._messages
        messages = [known.get(key := hash(bytes(raw))) or self._learn(key, raw) for raw in raws]
        if name == "messages" and not (is_list and all(message.role for message in messages)):
            return None

        leading = next((at for at, m in enumerate(messages) if m.role not in ("system", "developer")), len(messages))
        stated = member(values, "system", "instructions", "systemInstruction", "system_instruction")
        system = "\n".join(map(_text_of, [*filter(None, [stated]), *map(json.decode, raws[:leading])]))
        tools, tool_sizes, tools_key = self._read_tools(bytes(raw_tools or b"null"))
        early, late = (_chosen(values, names) for names in _PARAMETERS[_provider(name, path, values, tools)])
        head = hash((json.encode([early, late]), tools_key, system))
        chained = bool(member(values, "previous_response_id", "conversation"))
        return Request(
            early, late, tools, tool_sizes, system, head, messages[leading:], raws[leading:], name, leading, chained
        )

    def _learn(self, key: int, raw: Raw) -> Message:
        value = json.decode(raw)
        data = json.encode(_canonical_message(value))
        role = str(member(value, "role") or "")
        if role == "model" or (not role and _ASSISTANT_ITEM.fullmatch(str(member(value, "type")))):
            role = "assistant"
        if len(self._messages) > MAX_MESSAGES_KEPT:
            self._messages.clear()
        message = self._messages[key] = Message(hash(data), len(data), role)
        return message

    def _read_tools(self, data: bytes) -> tuple[list[dict[str, Any]], list[int], int]:
        if (key := hash(data)) not in self._tools:
            listed = json.decode(data) or []
            tools = []
            for item in listed if isinstance(listed, list) else [listed]:
                declared = member(item, "functionDeclarations", "function_declarations")
                for tool in declared if isinstance(declared, list) else [item]:
                    # A deferred tool is not in the prefix until the model asks for it.
                    if isinstance(tool, dict) and not tool.get("defer_loading"):
                        inner = tool.get("function")
                        tools.append(_canonical(inner if isinstance(inner, dict) else tool))
            if len(self._tools) > MAX_TOOL_LISTS_KEPT:
                self._tools.clear()
            self._tools[key] = tools, [len(json.encode(tool)) for tool in tools], hash(json.encode(tools))
        return self._tools[key]


def shared_length(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items two sequences of one type have in common from the start."""
    return bisect_left(range(1, min(len(old), len(new)) + 1), True, key=lambda length: old[:length] != new[:length])


def _provider(list_name: str, path: str, values: dict[str, Any], tools: list[dict[str, Any]]) -> str:
    if list_name != "messages":
        return "gemini" if list_name == "contents" else "openai"
    if path.endswith(("/messages", "/completions")):
        return "anthropic" if path.endswith("/messages") else "openai"
    marked = "system" in values or "anthropic_version" in values or any("input_schema" in tool for tool in tools)
    return "anthropic" if marked or str(values.get("model")).startswith("claude") else "openai"


def _chosen(values: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    chosen = {}
    for name in names:
        outer, _, inner = name.partition(".")
        value = member(values.get(outer), inner) if inner else values.get(outer)
        if value is not None and value not in _DEFAULTS and (name, value) != ("parallel_tool_calls", True):
            chosen[name] = _canonical(value)
    return chosen


def _canonical(value: Any, *, keep_order: bool = False) -> Any:
    """Without cache markers and nulls, which the model never sees."""
    if isinstance(value, list):
        return [_canonical(item) for item in value]
    if not isinstance(value, dict):
        return value
    items = value.items() if keep_order else sorted(value.items())
    return {
        key: _canonical(item, keep_order=not keep_order and key in _ORDERED_KEYS)
        for key, item in items
        if keep_order or (item is not None and key not in ("cache_control", "prompt_cache_breakpoint"))
    }


def _canonical_message(value: Any) -> Any:
    message = _canonical(value)
    if not isinstance(message, dict):
        return message
    if message.get("type") == "message":
        message = {key: item for key, item in message.items() if key not in ("type", "id", "status")}
    blocks = message.get("content")
    for block in blocks if isinstance(blocks, list) else ():
        if isinstance(block, dict) and "content" in block:
            block["content"] = _collapsed(block["content"])
    if blocks:
        message["content"] = _collapsed(blocks)
    return {key: item for key, item in message.items() if item not in ("", [])}


def _collapsed(content: Any) -> Any:
    """A string and a single text block are the same content."""
    is_single = isinstance(content, list) and len(content) == 1 and member(content[0], "type") in _TEXT_TYPES
    return content[0].get("text", "") if is_single else content


def _text_of(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text_of, value))
    return _text_of(member(value, "text", "content", "parts") or "") if isinstance(value, dict) else str(value)
