"""Opens a recording, and tells its format by its content."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import accumulate
from typing import Any, BinaryIO

from kvdoc.base.encoding import MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_NODES, TOO_DEEP, TOO_MANY, Unreadable, decode
from kvdoc.trace import cassette, har, jsonl
from kvdoc.trace.call import Call, member, payload

UNKNOWN = "is in no format that kvdoc reads: JSON Lines, JSON, a VCR cassette or HAR"


@contextmanager
def read_calls(path: str) -> Iterator[Iterator[Call]]:
    """The file stays open meanwhile, since earlier requests are read from it again."""
    with ExitStack() as files:
        try:
            stream: BinaryIO = files.enter_context(open(path, "rb"))
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}", 0) from None
        if not stream.seekable():
            pipe, stream = stream, files.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        yield _calls_from(path, stream)


def _calls_from(path: str, stream: BinaryIO) -> Iterator[Call]:
    is_lines = path.lower().endswith((".jsonl", ".ndjson")) or _has_record_per_line(stream)
    stream.seek(0)
    if is_lines:
        return jsonl.calls(stream)
    if stream.seek(0, 2) > MAX_DOCUMENT_BYTES:
        raise Unreadable("is larger than the limit of 50 MB; JSON Lines has no limit", 0)
    stream.seek(0)
    text = decode(stream.read())
    return _calls_in(_parse_json(text) if re.match(r"\s*[\[{]", text) else _parse_yaml(text))


def _has_record_per_line(stream: BinaryIO) -> bool:
    lines = (line.removeprefix(jsonl.BOM).strip() for line in iter(lambda: stream.readline(MAX_DOCUMENT_BYTES), b""))
    first, second = (next(filter(None, lines), b"") for _ in range(2))
    return first[:1] + first[-1:] == b"{}" and bool(second) and second[:1] not in b",}]"


def _parse_json(text: str) -> Any:
    skeleton = re.sub(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', "", text)
    if sum(map(skeleton.count, ",:[{")) > MAX_NODES:
        raise Unreadable(TOO_MANY, 0)
    if max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[\[\]{}]", skeleton))) > MAX_DEPTH:
        raise Unreadable(TOO_DEEP, 0)
    try:
        return json.loads(text)
    except ValueError as error:
        raise Unreadable(f"is not valid JSON: {getattr(error, 'msg', error)}", getattr(error, "lineno", 0)) from None


def _parse_yaml(text: str) -> Any:
    from kvdoc.base.yaml_nodes import compose, plain

    return next(map(plain, compose(text)), None)


def _calls_in(document: Any) -> Iterator[Call]:
    if isinstance(interactions := member(document, "interactions", "http_interactions"), list):
        return cassette.calls(interactions)
    if isinstance(entries := member(member(document, "log"), "entries"), list):
        return har.calls(entries)
    records = member(document, "requests") or document
    records = records if isinstance(records, list) else [records]
    if not records or not all(isinstance(record, dict) for record in records):
        raise Unreadable(UNKNOWN)
    return (Call(partial(bytes, body), path, answer) for body, path, answer in map(jsonl.unwrap, map(payload, records)))
