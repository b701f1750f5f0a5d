"""Names the first difference between two requests, and counts what it costs."""

from typing import Any

from msgspec import Struct
from msgspec.json import encode

from kvdoc.trace.call import member
from kvdoc.trace.pairing import Pair
from kvdoc.trace.request import Request, shared_length
from kvdoc.trace.secrets import MASK, is_secret, masked, masked_text

CONTEXT = 24
EXCERPT = 72
OWNER_CONTEXT = 200
ANOTHER_SECRET = " (a hidden value differs)"


class Difference(Struct):
    cause: str
    where: str
    before: str
    after: str
    # The bytes of the later request that come before it.
    offset: int
    # For finding the owner: the tools involved, and the text before, in and after the change, on each side.
    tools: list[str] = []
    texts: list[tuple[str, str, str]] = []


def head_difference(old: Request, new: Request) -> Difference | None:
    """In the order in which a provider builds the prefix."""
    tools, system, _ = new.sizes
    if found := _parameter(old.parameters, new.parameters, 0):
        return found
    if encode(old.tools) != encode(new.tools):
        return _tools(old, new)
    if old.system != new.system:
        at = shared_length(old.system, new.system)
        offset = tools + len(new.system[:at].encode())
        return _between("system-changed", f"system at character {at + 1}", old.system, new.system, offset)
    return _parameter(old.message_parameters, new.message_parameters, tools + system)


def history_difference(old: Request, new: Request, at: int) -> Difference | None:
    offset = new.bytes_before(at)
    before, after = old.message(at), new.message(at)
    where = f"{new.list_name}[{new.leading + at}]"
    moved_up = new.messages[at] in old.messages[at + 1 :] and (old.messages[at] not in new.messages[at:] or not at)
    became_answer = new.messages[at].role == "assistant" and old.messages[at].role != "assistant"
    if moved_up or (at == len(old.messages) - 1 and became_answer):
        texts = [_shown(member(message, "content") or message) for message in (before, after)]
        return Difference("history-dropped", where, _clip(texts[0]), _clip(texts[1]), offset)
    if at == len(old.messages) - 1 and _extends(before, after):
        return None
    if member(before, "role") != member(after, "role"):
        return Difference("history-rewritten", where, _clip(_shown(before)), _clip(_shown(after)), offset)
    return _inside("history-rewritten", where, before, after, offset)


def carried_bytes(old: Request, new: Request, pair: Pair) -> int:
    """Where the part of the request that was sent before ends. What follows would be computed in any case."""
    end = pair.shared
    if pair.rewrites:
        # The end of the old history, found from the last of its messages that is still there.
        places = {message.key: at for at, message in enumerate(old.messages) if at >= pair.shared}
        kept = [(places[m.key], -at) for at, m in enumerate(new.messages) if at >= pair.shared and m.key in places]
        end = -max(kept)[1] + 1 if kept else pair.shared + 1
    return new.bytes_before(end)


def tool_name(tool: dict[str, Any]) -> str:
    return str(member(tool, "name", "type") or next(iter(tool), ""))


def _parameter(old: dict[str, Any], new: dict[str, Any], offset: int) -> Difference | None:
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            return Difference(
                "parameter-changed", name, _clip(_shown(old.get(name))), _clip(_shown(new.get(name))), offset
            )
    return None


def _tools(old: Request, new: Request) -> Difference:
    before, after = ([encode(tool) for tool in request.tools] for request in (old, new))
    at = shared_length(before, after)
    offset, where = sum(new.tool_sizes[:at]), f"tools[{at}]"
    old_names, new_names = ([tool_name(tool) for tool in request.tools] for request in (old, new))
    if at < min(len(before), len(after)) and old_names[at] == new_names[at]:
        found = _inside("tools-changed", where, old.tools[at], new.tools[at], offset)
        found.tools = [new_names[at]]
        return found
    added_or_gone = [n for n in new_names if n not in old_names] + [n for n in old_names if n not in new_names]
    shown = [_clip(", ".join(names[at:]) or "(no more tools)") for names in (old_names, new_names)]
    cause = "tools-reordered" if sorted(before) == sorted(after) else "tools-changed"
    return Difference(cause, where, shown[0], shown[1], offset, added_or_gone[:1] or new_names[at : at + 1])


def _inside(cause: str, where: str, old: Any, new: Any, offset: int) -> Difference:
    """Goes down to the first value that differs."""
    offset += shared_length(encode(old), encode(new))
    secret = False
    while True:
        if isinstance(old, dict) and isinstance(new, dict):
            key = next((key for key in {**old, **new} if encode(old.get(key)) != encode(new.get(key))), None)
            if key is None:
                return Difference(cause, where, _clip(", ".join(old)), _clip(", ".join(new)), offset)
            # Under `properties`, a key is a parameter's name.
            secret = secret or (is_secret(key) and not where.endswith(".properties"))
            where, old, new = f"{where}.{masked_text(key)[:40]}", old.get(key), new.get(key)
        elif isinstance(old, list) and isinstance(new, list):
            at = shared_length([encode(item) for item in old], [encode(item) for item in new])
            where, old, new = f"{where}[{at}]", next(iter(old[at:]), None), next(iter(new[at:]), None)
        elif secret:
            before, after = ("(absent)" if value is None else MASK for value in (old, new))
            return Difference(cause, where, before, after + ANOTHER_SECRET, offset)
        else:
            before, after = (value if isinstance(value, str) else _shown(value) for value in (old, new))
            return _between(cause, where, before, after, offset)


def _between(cause: str, where: str, old: str, new: str, offset: int) -> Difference:
    hidden = masked_text(old), masked_text(new)
    if hidden[0] == hidden[1]:
        # The excerpts can show only what leads up to it.
        lead = masked_text(old[: shared_length(old, new)])
        end = hidden[0].find(MASK, max(shared_length(lead, hidden[0]) - 1, 0))
        excerpt = "…" + hidden[0][max(end - EXCERPT + CONTEXT, 0) : end + 1]
        return Difference(cause, where, excerpt, excerpt + ANOTHER_SECRET, offset)
    old, new = hidden
    start = shared_length(old, new)
    tail = shared_length(old[start:][::-1], new[start:][::-1])
    left = max(start - CONTEXT, 0)
    before, after = (("…" if left else "") + _clip(text[left:]) for text in (old, new))
    texts = []
    for text in (new, old):
        stop = min(len(text) - tail, start + OWNER_CONTEXT)
        texts.append((text[max(start - OWNER_CONTEXT, 0) : start], text[start:stop], text[stop : stop + OWNER_CONTEXT]))
    return Difference(cause, where, before, after, offset, texts=texts)


def _extends(old: Any, new: Any) -> bool:
    """Whether the last message only gained blocks, or was a prefill that the model went on from."""
    before, after = (member(message, "content", "parts") or [] for message in (old, new))
    if isinstance(before, str) and isinstance(after, str):
        return member(old, "role") == "assistant" and after.startswith(before)
    before = [{"text": before, "type": "text"}] if isinstance(before, str) else before
    return (
        isinstance(after, list)
        and isinstance(before, list)
        and len(after) > len(before)
        and after[: len(before)] == before
    )


def _shown(value: Any) -> str:
    if value is None:
        return "(absent)"
    return masked_text(value) if isinstance(value, str) else encode(masked(value)).decode()


def _clip(text: str) -> str:
    return text if len(text) <= EXCERPT else text[:EXCERPT] + "…"
