"""Names the first difference between two requests."""

from typing import Any

from msgspec import Struct
from msgspec.json import encode

from kvdoc.trace.call import member
from kvdoc.trace.content import blocks_of
from kvdoc.trace.request import MESSAGES, SYSTEM, TOOLS, Position, Request, shared_length, tool_name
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
    # The later request's whole text, and where it differs. It is not masked, and never shown.
    source: tuple[str, int] = ("", 0)
    # The first block that is not as it was.
    position: Position = (TOOLS, 0, 0)


def head_difference(old: Request, new: Request) -> Difference | None:
    """In the order in which a provider builds the prefix."""
    if found := _parameter(old, new, TOOLS):
        return found
    if old.tools.key != new.tools.key:
        return _tools(old, new)
    if found := _parameter(old, new, SYSTEM):
        return found
    if old.system != new.system:
        at = shared_length(old.system, new.system)
        offset = new.sizes[TOOLS] + len(new.system[:at].encode())
        found = _between("system-changed", f"system at character {at + 1}", old.system, new.system, offset)
        found.position = SYSTEM, shared_length(old.system_blocks, new.system_blocks), 0
        return found
    return _parameter(old, new, MESSAGES)


def history_difference(old: Request, new: Request, at: int) -> Difference | None:
    found = _message_difference(old, new, at)
    if found:
        is_same_role = old.messages[at].role == new.messages[at].role
        found.position = MESSAGES, at, shared_length(old.blocks(at), new.blocks(at)) if is_same_role else 0
    return found


def _message_difference(old: Request, new: Request, at: int) -> Difference | None:
    offset = new.bytes_before(at)
    before, after = old.message(at), new.message(at)
    where = f"{new.provider.list_name}[{new.leading + at}]"
    old_keys, new_keys = ([message.key for message in request.messages[at:]] for request in (old, new))
    moved_up = new_keys[0] in old_keys[1:] and (old_keys[0] not in new_keys or not at)
    became_answer = new.messages[at].role == "assistant" and old.messages[at].role != "assistant"
    if moved_up or (at == len(old.messages) - 1 and became_answer):
        texts = [_shown(member(message, "content") or message) for message in (before, after)]
        return Difference("history-dropped", where, _clip(texts[0]), _clip(texts[1]), offset)
    if at == len(old.messages) - 1 and _extends(before, after):
        return None
    if member(before, "role") != member(after, "role"):
        return Difference("history-rewritten", where, _clip(_shown(before)), _clip(_shown(after)), offset)
    return _inside("history-rewritten", where, before, after, offset)


def _parameter(old: Request, new: Request, section: int) -> Difference | None:
    before, after = old.parameters[section], new.parameters[section]
    for name in {**before, **after}:
        if before.get(name) != after.get(name):
            shown = _told_apart(before.get(name), after.get(name))
            offset = sum(new.sizes[:section])
            return Difference("parameter-changed", name, shown[0], shown[1], offset, position=(section, 0, 0))
    return None


def _tools(old: Request, new: Request) -> Difference:
    before, after = ([encode(tool) for tool in request.tools.each] for request in (old, new))
    at = shared_length(before, after)
    offset, where = sum(new.tools.sizes[:at]), f"tools[{at}]"
    old_names, new_names = ([tool_name(tool) for tool in request.tools.each] for request in (old, new))
    if at < min(len(before), len(after)) and old_names[at] == new_names[at]:
        found = _inside("tools-changed", where, old.tools.each[at], new.tools.each[at], offset)
        found.tools, found.position = [new_names[at]], (TOOLS, at, 0)
        return found
    added_or_gone = [n for n in new_names if n not in old_names] + [n for n in old_names if n not in new_names]
    shown = [_clip(masked_text(", ".join(names[at:])) or "(no more tools)") for names in (old_names, new_names)]
    cause = "tools-reordered" if sorted(before) == sorted(after) else "tools-changed"
    involved = added_or_gone[:1] or new_names[at : at + 1]
    return Difference(cause, where, shown[0], shown[1], offset, involved, position=(TOOLS, at, 0))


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
        elif type(old) is not type(new) and _shown(old) == _shown(new):
            return Difference(cause, where, *_told_apart(old, new), offset)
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
    source = new, shared_length(old, new)
    old, new = hidden
    start = shared_length(old, new)
    tail = shared_length(old[start:][::-1], new[start:][::-1])
    left = max(start - CONTEXT, 0)
    # Both excerpts end at one place in what follows the change, so that their ends do not look like another.
    excess = max(len(old), len(new)) - left - EXCERPT
    ends = [len(text) - excess if 0 < excess <= tail else left + EXCERPT for text in (old, new)]
    before, after = (_clip(text, left, end) for text, end in zip((old, new), ends, strict=True))
    texts = []
    for text in (new, old):
        stop = min(len(text) - tail, start + OWNER_CONTEXT)
        texts.append((text[max(start - OWNER_CONTEXT, 0) : start], text[start:stop], text[stop : stop + OWNER_CONTEXT]))
    return Difference(cause, where, before, after, offset, texts=texts, source=source)


def _extends(old: Any, new: Any) -> bool:
    """Whether the last message only gained blocks, or was a prefill that the model went on from."""
    before, after = (member(message, "content", "parts") or [] for message in (old, new))
    if isinstance(before, str) and isinstance(after, str):
        return member(old, "role") == "assistant" and after.startswith(before)
    before, after = blocks_of(old), blocks_of(new)
    return len(after) > len(before) and after[: len(before)] == before


def _shown(value: Any) -> str:
    if value is None:
        return "(absent)"
    return masked_text(value) if isinstance(value, str) else encode(masked(value)).decode()


def _told_apart(old: Any, new: Any) -> tuple[str, str]:
    """Text is shown in its quotes where only they tell "10" from 10."""
    before, after = _shown(old), _shown(new)
    if before == after and type(old) is not type(new):
        before, after = (encode(masked(value)).decode() for value in (old, new))
    return _clip(before), _clip(after)


def _clip(text: str, start: int = 0, end: int = EXCERPT) -> str:
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
