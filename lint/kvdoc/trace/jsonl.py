"""JSON Lines, streamed. A record is a bare body, or holds one under `body` or `request.body`."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from msgspec import DecodeError, Raw, json

from kvdoc.base.encoding import MAX_DOCUMENT_BYTES, Unreadable
from kvdoc.trace.call import Call, path_of

BOM = b"\xef\xbb\xbf"
_RECORD = json.Decoder(dict[str, Raw])


def calls(stream: BinaryIO) -> Iterator[Call]:
    offset = stream.tell()
    for number, line in enumerate(iter(partial(stream.readline, MAX_DOCUMENT_BYTES + 1), b""), 1):
        if len(line) > MAX_DOCUMENT_BYTES:
            raise Unreadable("has a line past the limit of 50 MB", number)
        if not line.isspace() and line.strip() != BOM:
            try:
                body, path, response = unwrap(line)
            except (DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise Unreadable(f"has a line that is not a JSON object: {error}", number) from None
            yield Call(_Body(body, stream, offset), path, response, number)
        offset += len(line)


def unwrap(record: bytes) -> tuple[bytes, str, bytes]:
    """A record's body, URL path and response."""
    body = record.removeprefix(BOM)
    fields = _RECORD.decode(body)
    response = _text(fields.get("response") or fields.get("usage"))
    url = fields.get("url")
    for key in ("request", "body"):
        if key in fields and "messages" not in fields:
            body = _text(fields[key])
            fields = _RECORD.decode(body) if key == "request" and body[:1] == b"{" else {}
            url = fields.get("url") or fields.get("uri") or url
    # A response that was logged as a string has its quotes escaped.
    return body, path_of(json.decode(url)) if url else "", response.replace(b'\\"', b'"')


def _text(value: Raw | None) -> bytes:
    data = bytes(value or b"")
    return json.decode(data, type=str).encode() if data[:1] == b'"' else data


class _Body:
    """Holds a body for its first use, and after that only where it is in the file."""

    __slots__ = ("_data", "_offset", "_stream")

    def __init__(self, data: bytes, stream: BinaryIO, offset: int) -> None:
        self._data: bytes | None = data
        self._stream = stream
        self._offset = offset

    def __call__(self) -> bytes:
        data, self._data = self._data, None
        if data is None:
            position = self._stream.tell()
            self._stream.seek(self._offset)
            data = unwrap(self._stream.readline())[0]
            self._stream.seek(position)
        return data
