"""Tells a record's format by its keys."""

from collections.abc import Iterator

from msgspec import Raw, json

from kvdoc.trace.call import Call
from kvdoc.trace.logs import bedrock, cassette, har, langfuse, langsmith, litellm, plain, spans

_READERS = (cassette, har, bedrock, litellm, langsmith, spans, langfuse)
# A record with a body of its own is plain, whatever else it has.
_BODIES = (*plain.BODY_KEYS, "messages", "contents")
# An export, or a page of an API's answer, has its records under one of these.
_LISTS = ("requests", "spans", "runs", "data")
_items = json.Decoder(list[Raw]).decode


def calls_in(record: bytes) -> Iterator[Call]:
    """`record` is one JSON object, or a list of them."""
    if record[:64].lstrip()[:1] == b"[":
        for item in _items(record):
            yield from calls_in(bytes(item))
        return
    fields = plain.shallow(record)
    reader = next((reader for reader in _READERS if not fields.keys().isdisjoint(reader.KEYS)), None)
    has_body = not fields.keys().isdisjoint(_BODIES)
    lists = [bytes(fields[key]) for key in _LISTS if key in fields and memoryview(fields[key])[0] == ord("[")]
    if reader and (reader is litellm or not has_body):
        yield from reader.calls(json.decode(record))
    elif lists and not has_body:
        yield from calls_in(lists[0])
    else:
        yield plain.call(record, fields)
