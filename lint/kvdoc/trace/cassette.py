"""VCR cassettes."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, member, recorded


def calls(interactions: list[Any]) -> Iterator[Call]:
    for interaction in interactions:
        request = member(interaction, "request")
        yield recorded(_body(request), member(request, "uri", "url"), _body(member(interaction, "response")))


def _body(message: Any) -> Any:
    body = member(message, "parsed_body", "body", "content")
    return member(body, "string", "base64_string") or body
