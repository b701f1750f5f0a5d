"""Opens recordings, whole or line by line, and puts each body aside so that a long log takes little memory."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from itertools import accumulate, chain
from typing import IO

import msgspec

from kvdoc.base.encoding import MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_NODES, TOO_DEEP, TOO_MANY, Unreadable, decode
from kvdoc.trace.call import Call
from kvdoc.trace.logs.records import calls_in
from kvdoc.trace.logs.values import GZIP, mended

UNKNOWN = "is in no format that kvdoc reads; docs/trace.md lists them"
BOM = b"\xef\xbb\xbf"
MAX_UNPACKED_BYTES = 4 * 1024**3
_OTHER_PACKINGS = {
    b"PK\3\4": "a zip archive",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"PAR1": "a Parquet table",
    b"\xff\xfe": "in UTF-16",
    b"\xfe\xff": "in UTF-16",
}


class Recordings:
    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool

    def body(self, call: Call) -> bytes:
        self._spool.seek(call.extent[0])
        return self._spool.read(call.extent[1])

    def read(self, path: str) -> tuple[list[Call], bool]:
        """Also says whether the file has a record on each line."""
        calls: dict[object, Call] = {}
        offset = self._spool.seek(0, 2)
        try:
            with open(path, "rb") as stream:
                found, is_lines = _calls_from(path, stream)
                for call in found:
                    call.file, call.extent = path, (offset, self._spool.write(call.body))
                    call.body, offset = b"", offset + call.extent[1]
                    calls[call.id or len(calls)] = call
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise Unreadable(f"is damaged or cut short: {error}", 0) from None
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}", 0) from None
        return list(calls.values()), is_lines


def _calls_from(path: str, stream: BufferedReader) -> tuple[Iterator[Call], bool]:
    is_packed = stream.peek(2).startswith(GZIP)
    lines = _unpacked_lines(stream) if is_packed else iter(partial(stream.readline, MAX_DOCUMENT_BYTES + 1), b"")
    head: list[bytes] = []
    filled: list[bytes] = []
    for line in lines:
        head.append(line if head else line.removeprefix(BOM))
        if stripped := head[-1].strip():
            filled.append(stripped)
        if len(filled) == 2 or len(line) > MAX_DOCUMENT_BYTES:
            break
    first, second = [*filled, b"", b""][:2]
    for signature, packing in _OTHER_PACKINGS.items():
        if first.startswith(signature):
            raise Unreadable(f"is {packing}; kvdoc reads UTF-8 text, plain or gzipped", 0)
    is_named = re.search(r"(?i)\.(jsonl|ndjson)(\.gz)?$", path) and first not in (b"{", b"[")
    if is_named or (first[:1] + first[-1:] == b"{}" and second and second[:1] not in b",}]"):
        return _from_lines(chain(head, lines)), True
    return _from_document(chain(head, lines)), False


def _unpacked_lines(stream: BufferedReader) -> Iterator[bytes]:
    with gzip.open(stream) as unpacked:
        for line in iter(partial(unpacked.readline, MAX_DOCUMENT_BYTES + 1), b""):
            if unpacked.tell() > MAX_UNPACKED_BYTES:
                raise Unreadable("unpacks to more than the limit of 4 GB", 0)
            yield line


def _from_lines(lines: Iterator[bytes]) -> Iterator[Call]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_DOCUMENT_BYTES:
            raise Unreadable("has a line past the limit of 50 MB", number)
        if not line or line.isspace():
            continue
        try:
            for call in _calls_on(mended(line.removeprefix(BOM))):
                call.line = number
                yield call
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Unreadable(f"has a line that is not a JSON object: {error}", number) from None


def _calls_on(line: bytes) -> list[Call]:
    try:
        return list(calls_in(line))
    except msgspec.DecodeError:
        # Python writes NaN and Infinity, which are not JSON.
        with suppress(ValueError):
            line = msgspec.json.encode(json.loads(line))
        return list(calls_in(line))


def _from_document(lines: Iterator[bytes]) -> Iterator[Call]:
    data = bytearray()
    for line in lines:
        data += line
        if len(data) > MAX_DOCUMENT_BYTES:
            raise Unreadable("is larger than the limit of 50 MB; JSON Lines has no limit", 0)
    text = decode(mended(bytes(data)))
    document = _parse_json(text) if re.match(r"\s*[\[{]", text) else _parse_yaml(text)
    try:
        yield from calls_in(msgspec.json.encode(document))
    except msgspec.ValidationError:
        raise Unreadable(UNKNOWN) from None


def _parse_json(text: str) -> object:
    skeleton = re.sub(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', "", text)
    if sum(map(skeleton.count, ",:[{")) > MAX_NODES:
        raise Unreadable(TOO_MANY, 0)
    if max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[\[\]{}]", skeleton))) > MAX_DEPTH:
        raise Unreadable(TOO_DEEP, 0)
    try:
        return json.loads(text)
    except ValueError as error:
        raise Unreadable(f"is not valid JSON: {getattr(error, 'msg', error)}", getattr(error, "lineno", 0)) from None


def _parse_yaml(text: str) -> object:
    from kvdoc.base.yaml_nodes import compose, plain

    return next(map(plain, compose(text)), None)
