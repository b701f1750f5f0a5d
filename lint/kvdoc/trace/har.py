"""HTTP Archives."""

from collections.abc import Iterator
from typing import Any

from kvdoc.trace.call import Call, member, recorded


def calls(entries: list[Any]) -> Iterator[Call]:
    for entry in entries:
        request, response = member(entry, "request"), member(member(entry, "response"), "content")
        yield recorded(member(member(request, "postData"), "text"), member(request, "url"), member(response, "text"))
