"""Brings messages and tools to one form, in which only what the model sees can differ."""

import re
import zlib
from typing import Any

from kvdoc.trace.call import listed, member
from kvdoc.trace.providers import MARKERS
from kvdoc.trace.providers.provider import HOUR

SHORT_LIFE = 300
# The provider renders these as they are given, so the order of their keys counts. Anywhere else it does not.
_ORDERED_KEYS = ("properties", "input", "args")
_TEXT_TYPES = ("text", "input_text", "output_text")
_ENCODED_KEYS = ("data", "bytes", "url", "image_url", "file_data", "signature", "thoughtSignature", "encrypted_content")
_ENCODED = re.compile(r"(?:data:[^,]{0,100},)?[\w+/=-]{200}")
_RUNS = ("tool_use", "tool_result", "toolUse", "toolResult")


def canonical(value: Any, *, keep_order: bool = False) -> Any:
    """Without cache markers and nulls. Media costs nothing like its size, so a short hash stands for it."""
    if isinstance(value, list):
        return [canonical(item) for item in value if not _is_bare_marker(item)]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items() if keep_order else sorted(value.items()):
        if key in _ENCODED_KEYS and isinstance(item, str) and _ENCODED.match(item):
            kept[key] = f"({len(item):,} encoded bytes, {_checksum(item)})"
        elif keep_order or (item is not None and key not in MARKERS):
            kept[key] = canonical(item, keep_order=not keep_order and key in _ORDERED_KEYS)
    return kept


def canonical_message(value: Any) -> Any:
    message = canonical(value)
    if not isinstance(message, dict):
        return message
    if message.get("type") == "message":
        message = {key: item for key, item in message.items() if key not in ("type", "id", "status")}
    blocks = message.get("content")
    for block in listed(blocks):
        if isinstance(block, dict) and "content" in block:
            block["content"] = _collapsed(block["content"])
    if blocks:
        message["content"] = _collapsed(blocks)
    return {key: item for key, item in message.items() if item not in ("", [])}


def blocks_of(message: Any) -> list[Any]:
    content = member(message, "content", "parts") or []
    return content if isinstance(content, list) else [{"text": content, "type": "text"}]


def without_marks(items: list[Any]) -> tuple[list[Any], dict[int, int]]:
    """Also gives the place of each item that ends at a breakpoint, and the seconds that its entry lives."""
    kept: list[Any] = []
    marks = {}
    for item in items:
        if not _is_bare_marker(item):
            kept.append(item)
        for holder in (item, *listed(member(item, "content"))):
            if kept and (life := life_of(member(holder, *MARKERS))):
                marks[len(kept) - 1] = life
    return kept, marks


def life_of(marker: Any) -> int:
    if marker is None:
        return 0
    return HOUR if member(marker, "ttl") == "1h" else SHORT_LIFE


def count_steps(blocks: list[Any]) -> int:
    """How far back a search must go to pass these blocks. A run of tool calls, or of their results, is one step."""
    kinds = [member(block, "type") or next(iter(block), "") if isinstance(block, dict) else "" for block in blocks]
    return sum(kind not in _RUNS or kind != before for before, kind in zip(["", *kinds], kinds, strict=False))


def text_of(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return text_of(member(value, "text", "content", "parts") or "") if isinstance(value, dict) else str(value)


def _is_bare_marker(item: Any) -> bool:
    return isinstance(item, dict) and len(item) == 1 and not MARKERS.isdisjoint(item)


def _collapsed(content: Any) -> Any:
    """A string and a single text block are the same content."""
    is_single = isinstance(content, list) and len(content) == 1 and member(content[0], "type") in _TEXT_TYPES
    return content[0].get("text", content) if is_single else content


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
