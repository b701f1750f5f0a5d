"""One recorded call, cut down to what a trace may use. Headers and queries are never taken in."""

from typing import Any

from msgspec import Struct

Counts = dict[str, int]


class Usage(Struct, frozen=True):
    """The provider's own counts. The input includes what was cached."""

    cached_tokens: int | None
    input_tokens: int | None


class Call(Struct, gc=False):
    body: bytes
    url: str = ""
    # The token counts in its response, under the provider's names; or a log's own reading of them.
    counts: Counts | None = None
    usage: Usage | None = None
    # Seconds since 1970.
    time: float | None = None
    failed: bool = False
    # The body is as it was sent. A log that rebuilds one may have dropped its cache markers.
    verbatim: bool = True
    # A log may hold one call twice, under one id.
    id: str = ""
    file: str = ""
    line: int = 0
    # Where the body lies, once it is put aside.
    extent: tuple[int, int] = (0, 0)


def member(value: Any, *keys: str) -> Any:
    """The first of these keys that a mapping has."""
    return next((value[key] for key in keys if value.get(key) is not None), None) if isinstance(value, dict) else None


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
