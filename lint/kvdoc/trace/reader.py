"""Reads a body through its provider's adapter."""

import re
from typing import Any

from msgspec import DecodeError, Raw, json

from kvdoc.trace import content
from kvdoc.trace.call import Call, listed, member
from kvdoc.trace.providers import MARKERS, provider_of
from kvdoc.trace.providers.provider import Provider, RequestBody
from kvdoc.trace.request import MESSAGES, SYSTEM, TOOLS, Mark, Message, Request, Tools

MAX_MESSAGES_KEPT = 200_000
MAX_TOOL_LISTS_KEPT = 100
_ASSISTANT_ITEM = re.compile(r"reasoning|thought|model_output|(?!.*_output$).*_call")
_DEFAULTS: tuple[object, ...] = (
    {"type": "auto"},
    {"auto": {}},
    {"type": "disabled"},
    {"type": "text"},
    "auto",
    "default",
    "standard",
)


class Reader:
    """Each request repeats most of the one before it, so each distinct message and tool list is decoded once."""

    def __init__(self) -> None:
        self._messages: dict[int, Message] = {}
        self._tools: dict[int, Tools] = {}
        self._fields = json.Decoder(dict[str, Raw]).decode
        self._items = json.Decoder(list[Raw]).decode

    def read(self, data: bytes, call: Call) -> Request | None:
        """None for a call that no adapter understands."""
        try:
            body = RequestBody(self._fields(data), call.url, verbatim=call.verbatim)
        except DecodeError:
            if re.search(r"(completions|messages|responses|enerateContent)$", call.url) and data.lstrip()[:1] == b"{":
                raise
            return None
        if (provider := provider_of(body)) is None:
            return None
        given = body.fields[provider.list_name]
        is_list = memoryview(given)[0] == ord("[")
        raws = self._items(given) if is_list else [Raw(b'{"role":"user","content":%b}' % bytes(given))]
        known = self._messages
        messages = [known.get(key := hash(bytes(raw))) or self._learn(key, raw) for raw in raws]
        if provider.list_name == "messages" and not (is_list and all(message.role for message in messages)):
            return None
        return self._request(provider, body, messages, raws)

    def _request(self, provider: Provider, body: RequestBody, messages: list[Message], raws: list[Raw]) -> Request:
        leading = next((at for at, m in enumerate(messages) if m.role not in ("system", "developer")), len(messages))
        system_blocks, system_marks = _system(provider.system(body), raws[:leading])
        system, messages = "\n".join(system_blocks), messages[leading:]
        tools = self._read_tools(provider, body)
        parameters = _parameters(provider, body, messages)
        request = Request(
            provider=provider,
            model=body.model,
            parameters=parameters,
            tools=tools,
            system_blocks=system_blocks,
            system=system,
            head=hash((json.encode(parameters), tools.key, system)),
            messages=messages,
            raw_messages=raws[leading:],
            leading=leading,
            chained=any(map(body.get, provider.chain_fields)),
            sizes=(sum(tools.sizes), len(system.encode()), sum([message.size for message in messages])),
        )
        marks = _marks(request, system_marks, content.life_of(body.get("cache_control")))
        request.caching = provider.caching(body, has_marks=bool(marks))
        request.marks = marks if request.caching == "marked" else []
        return request

    def _learn(self, key: int, raw: Raw) -> Message:
        value = json.decode(raw)
        data = json.encode(content.canonical_message(value))
        role = str(member(value, "role") or "")
        if role == "model" or (not role and _ASSISTANT_ITEM.fullmatch(str(member(value, "type")))):
            role = "assistant"
        blocks, lives = content.without_marks(content.blocks_of(value))
        if life := content.life_of(member(value, *MARKERS)):
            lives[max(len(blocks) - 1, 0)] = life
        marks = []
        for at, life in lives.items():
            rest = len(json.encode(content.canonical(blocks[at + 1 :]))) if blocks[at + 1 :] else 0
            marks.append(Mark((MESSAGES, 0, at), len(data) - rest, content.count_steps(blocks[: at + 1]), life))
        if len(self._messages) > MAX_MESSAGES_KEPT:
            self._messages.clear()
        cites = b'"citations":{"enabled":true' in data
        self._messages[key] = Message(hash(data), len(data), role, content.count_steps(blocks), tuple(marks), cites)
        return self._messages[key]

    def _read_tools(self, provider: Provider, body: RequestBody) -> Tools:
        data = next((bytes(body.fields[name]) for name in provider.tool_fields if name in body.fields), b"null")
        if (key := hash((provider, data))) not in self._tools:
            # A deferred tool is not in the prefix until the model asks for it.
            declared = provider.tools(json.decode(data) or [])
            tools, lives = content.without_marks(
                [t for t in declared if isinstance(t, dict) and not t.get("defer_loading")]
            )
            tools = content.canonical(tools)
            sizes = [len(json.encode(tool)) for tool in tools]
            marks = [Mark((TOOLS, at, 0), sum(sizes[: at + 1]), at + 1, life) for at, life in lives.items()]
            if len(self._tools) > MAX_TOOL_LISTS_KEPT:
                self._tools.clear()
            self._tools[key] = Tools(tools, sizes, hash(json.encode(tools)), marks)
        return self._tools[key]


def _system(stated: Any, leading: list[Raw]) -> tuple[list[str], dict[int, int]]:
    blocks = listed(stated) or ([stated] if stated else [])
    for message in map(json.decode, leading):
        marker = member(message, *MARKERS)
        blocks = [*blocks, *content.blocks_of(message), *([{"cache_control": marker}] if marker else [])]
    blocks, lives = content.without_marks(blocks)
    return list(map(content.text_of, blocks)), lives


def _parameters(provider: Provider, body: RequestBody, messages: list[Message]) -> list[dict[str, Any]]:
    sections: list[dict[str, Any]] = [{"model": body.model} if body.model else {}, {}, {}]
    names = provider.parameters, provider.system_parameters, provider.message_parameters
    for chosen, own in zip(sections, names, strict=True):
        for name in own:
            # Citations are switched on by a document, not by a field.
            value = (any(message.cites for message in messages) or None) if name == "citations" else body.get(name)
            if value is not None and value not in _DEFAULTS and (name, value) != ("parallel_tool_calls", True):
                chosen[name] = content.canonical(value)
    return sections


def _marks(request: Request, system_lives: dict[int, int], closing_life: int) -> list[Mark]:
    """In order. A marker at the top of a body stands for one on its last block."""
    marks = list(request.tools.marks)
    size, steps = request.sizes[TOOLS], len(request.tools.each)
    for at, life in system_lives.items():
        end = len("\n".join(request.system_blocks[: at + 1]).encode())
        marks.append(Mark((SYSTEM, at, 0), size + end, steps + at + 1, life))
    size, steps = size + request.sizes[SYSTEM], steps + len(request.system_blocks)
    for at, message in enumerate(request.messages):
        for own in message.marks:
            marks.append(Mark((MESSAGES, at, own.position[2]), size + own.size, steps + own.steps, own.life))
        size, steps = size + message.size, steps + message.steps
    if closing_life and request.messages:
        last = len(request.messages) - 1
        marks.append(Mark((MESSAGES, last, max(len(request.blocks(last)) - 1, 0)), size, steps, closing_life))
    return marks
