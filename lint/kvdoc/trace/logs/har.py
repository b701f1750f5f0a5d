"""HTTP Archives, as browsers, mitmproxy and Polly write them."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, listed, member
from kvdoc.trace.logs.values import http_call

KEYS = ("log",)


def calls(archive: dict[str, Any]) -> Iterator[Call]:
    for entry in listed(member(archive["log"], "entries")):
        request, response = member(entry, "request"), member(entry, "response")
        body, answer = member(member(request, "postData"), "text"), member(member(response, "content"), "text")
        yield http_call(
            body, member(request, "url"), answer, member(response, "status"), member(entry, "startedDateTime")
        )
