"""A bare body, or a record that holds one, as nock and most hand-made logs do. The body is not decoded here."""

from typing import Any

from msgspec import Raw, json

from kvdoc.trace.call import Call, member
from kvdoc.trace.logs.values import http_call

BODY_KEYS = ("request", "body", "requestBody")
Fields = dict[str, Raw]
shallow = json.Decoder(Fields).decode


def call(record: bytes, fields: Fields) -> Call:
    body, request = record, fields
    for key in BODY_KEYS:
        if key in request and "messages" not in request:
            body = _unquoted(request[key])
            if key == "request" and body[:1] == b"{":
                request = shallow(body)
    url = _value(request, "url", "uri") or _value(fields, "url", "uri")
    url = url or "".join(str(_value(fields, key) or "") for key in ("scope", "path"))
    response = _value(fields, "response", "usage")
    status = _value(fields, "status", "status_code") or member(response, "status", "status_code")
    found = http_call(
        body, url, member(response, "body") or response, status, _value(fields, "timestamp", "time", "ts")
    )
    found.failed |= bool(_value(fields, "error") or member(response, "error"))
    return found


def _value(fields: Fields, *keys: str) -> Any:
    return next((json.decode(fields[key]) for key in keys if key in fields), None)


def _unquoted(value: Raw) -> bytes:
    data = bytes(value)
    return json.decode(data, type=str).encode() if data[:1] == b'"' else data
