"""The ways in which recorders store a body, a time or a count."""

import base64
import binascii
import re
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from msgspec import DecodeError, json

from kvdoc.base.encoding import MAX_DOCUMENT_BYTES
from kvdoc.trace.call import Call, Counts, Usage, member

GZIP = b"\x1f\x8b"
# Half of a surrogate pair, also inside JSON that is itself a JSON string.
_HIGH, _LOW = rb"[dD][89abAB]\w\w", rb"[dD][c-fC-F]\w\w"
_HALF = re.compile(rb"\\u(?:%b(?!\\+u%b)|(?<!u%b\\u)(?<!u%b\\\\u)%b)" % (_HIGH, _LOW, _HIGH, _HIGH, _LOW))
_COUNT = re.compile(rb'"(\w+(?:_tokens|Tokens|TokenCount))"\s*:\s*(\d{1,12})')
_ERROR = re.compile(rb'\s*\{\s*(?:"\w+"\s*:\s*(?:"[^"]*"|\d+)\s*,\s*)*"error"\s*:\s*[{"]')
# No time in seconds is this large, so a larger one is in smaller units.
LATEST_SECOND = 1e11


def mended(data: bytes) -> bytes:
    """A program that cuts text short may cut an emoji in two, which JSON parsers refuse."""
    return _HALF.sub(rb"\\ufffd", data)


def http_call(body: Any, url: Any, response: Any, status: Any = None, time: Any = None) -> Call:
    answer = payload(response)
    failed = (isinstance(status, int) and status >= 400) or _ERROR.match(answer) is not None
    address = re.split("[?#]", url)[0] if isinstance(url, str) else ""
    return Call(payload(body), address, counts_in(answer), time=seconds(time), failed=failed)


def rebuilt_call(body: dict[str, Any], time: Any, *, failed: bool, id: Any = None) -> Call:
    present = {key: value for key, value in body.items() if value is not None}
    return Call(json.encode(present), time=seconds(time), failed=failed, verbatim=False, id=str(id or ""))


def payload(value: Any) -> bytes:
    """A body as bytes, whether it was stored as data, as text, or encoded and perhaps compressed."""
    if isinstance(value, bytes):
        return value
    if isinstance(value, str) and value.startswith('["'):
        value = parsed(value)
    try:
        # Polly keeps chunks in base64, and nock in hex.
        if isinstance(value, list) and value and all(isinstance(chunk, str) for chunk in value):
            is_hex = all(re.fullmatch("[0-9a-f]*", chunk) for chunk in value)
            return _unpacked(b"".join(map(bytes.fromhex if is_hex else base64.b64decode, value)))
        if isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9+/=\s]+", value):
            return _unpacked(base64.b64decode(value))
    except (ValueError, zlib.error):
        return b""
    if isinstance(value, str):
        return value.encode(errors="replace")
    return b"" if value is None else json.encode(value)


def _unpacked(data: bytes) -> bytes:
    if data.startswith(GZIP):
        return zlib.decompressobj(wbits=31).decompress(data, MAX_DOCUMENT_BYTES)
    import brotli

    # Brotli has no signature.
    with suppress(brotli.error):
        data = brotli.Decompressor().process(data, output_buffer_limit=MAX_DOCUMENT_BYTES) or data
    return data


def counts_in(response: bytes) -> Counts | None:
    """Reads JSON and event streams alike. A stream may repeat a count, and the largest is the final one."""
    # Bedrock wraps each event of a model's own stream in base64.
    with suppress(binascii.Error):
        response += b"".join(map(base64.b64decode, re.findall(rb'\{"bytes":"([\w+/=]+)"', response)))
    counts: Counts = {}
    # A server's own further rounds are no part of the request.
    for name, number in _COUNT.findall(re.sub(rb'"iterations"\s*:\s*\[[^\]]*', b"", response)):
        counts[name.decode()] = max(int(number), counts.get(name.decode(), 0))
    return counts or None


def parsed(value: Any) -> Any:
    """Logs keep structured values as JSON strings."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(DecodeError):
            return json.decode(value)
    return value


def mapping(value: Any) -> dict[str, Any]:
    found = parsed(value)
    return found if isinstance(found, dict) else {}


def usage_of(counts: Any, cached: tuple[str, ...], total: tuple[str, ...]) -> Usage:
    numbers = [str(member(counts, *names)) for names in (cached, total)]
    return Usage(*(int(number) if re.fullmatch("[0-9]{1,12}", number) else None for number in numbers))


def seconds(time: Any) -> float | None:
    """From ISO 8601, or from a number in any unit down to nanoseconds."""
    if re.fullmatch(r"[0-9]{1,20}(\.[0-9]+)?", str(time)):
        number = float(time)
        while number > LATEST_SECOND:
            number /= 1000
        return number
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(str(time))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return None
