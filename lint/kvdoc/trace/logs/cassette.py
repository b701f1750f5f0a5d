"""VCR cassettes, as vcrpy, go-vcr, cassetter and Ruby's VCR write them."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, listed, member
from kvdoc.trace.logs.values import http_call

KEYS = ("interactions", "http_interactions")


def calls(cassette: dict[str, Any]) -> Iterator[Call]:
    for interaction in listed(member(cassette, *KEYS)):
        request, response = member(interaction, "request"), member(interaction, "response")
        status = member(response, "status", "code", "status_code")
        yield http_call(
            _body(request), member(request, "uri", "url"), _body(response), member(status, "code") or status
        )


def _body(message: Any) -> Any:
    body = member(message, "parsed_body", "body", "content")
    if isinstance(body, dict) and body.keys() == {"type", "content"}:
        return body["content"]
    return member(body, "string", "base64_string") or body
