"""One recorded HTTP call, cut down to what a trace may use. Headers and queries are never taken in."""

import base64
import binascii
import re
import zlib
from collections.abc import Callable
from typing import Any

from msgspec import Struct, json

from kvdoc.base.encoding import MAX_DOCUMENT_BYTES


class Call(Struct):
    # Gives the request's body. A log reads it from the file again, so that it need not be kept.
    body: Callable[[], bytes]
    path: str = ""
    response: bytes = b""
    line: int | None = None


class Usage(Struct, frozen=True):
    """The provider's own counts."""

    cached_tokens: int
    input_tokens: int | None


def recorded(body: object, url: object, response: object) -> Call:
    data = payload(body)
    return Call(lambda: data, path_of(url), payload(response))


def path_of(url: object) -> str:
    return re.split("[?#]", url)[0] if isinstance(url, str) else ""


def member(value: Any, *keys: str) -> Any:
    """The first of these keys that a mapping has."""
    return next((value[key] for key in keys if value.get(key) is not None), None) if isinstance(value, dict) else None


def payload(value: object) -> bytes:
    """A body as bytes, whether it was stored as data, as text, or as base64 that may be gzip."""
    if not isinstance(value, str):
        return b"" if value is None else json.encode(value)
    if not re.fullmatch(r"[A-Za-z0-9+/=\s]+", value):
        return value.encode(errors="replace")
    try:
        data = base64.b64decode(value)
        return zlib.decompressobj(wbits=31).decompress(data, MAX_DOCUMENT_BYTES) if data[:2] == b"\x1f\x8b" else data
    except (binascii.Error, zlib.error):
        return b""


def usage_in(response: bytes) -> Usage | None:
    """Reads JSON and server-sent events alike. A stream may repeat a count, and the largest is the final one."""
    counts: dict[bytes, int] = {}
    for name, number in re.findall(rb'"(\w+(?:_tokens|TokenCount))"\s*:\s*(\d{1,12})', response):
        counts[name] = max(int(number), counts.get(name, 0))
    names = (b"cache_read_input_tokens", b"prompt_cache_hit_tokens", b"cached_tokens", b"cachedContentTokenCount")
    total = next((counts[n] for n in (b"prompt_tokens", b"promptTokenCount", b"input_tokens") if n in counts), None)
    cached = next((counts[name] for name in names if name in counts), None)
    # Anthropic alone leaves what it read from and wrote to the cache out of its input count.
    if total is not None and names[0] in counts and b"prompt_tokens" not in counts:
        total += counts[names[0]] + counts.get(b"cache_creation_input_tokens", 0)
    return None if cached is None else Usage(cached, total)
