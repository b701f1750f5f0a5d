"""Any provider's request as one sequence: parameters, tools, system, messages."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Raw, Struct, json

from kvdoc.trace.call import member
from kvdoc.trace.content import blocks_of, canonical_message
from kvdoc.trace.providers.provider import Caching, Provider

TOOLS, SYSTEM, MESSAGES = range(3)
# A section, an item of it, and a block of that item.
Position = tuple[int, int, int]


class Mark(NamedTuple):
    """A breakpoint, at the end of a block."""

    position: Position
    # The bytes, and the steps of a search, from the start of the request.
    size: int
    steps: int
    life: int


class Message(NamedTuple):
    """Enough of a message to pair requests by, and to place their breakpoints."""

    key: int
    size: int
    role: str
    steps: int
    # Each as if the request started with this message.
    marks: tuple[Mark, ...]
    cites: bool


class Tools(Struct):
    each: list[dict[str, Any]]
    sizes: list[int]
    key: int
    marks: list[Mark]


class Request(Struct):
    provider: Provider
    model: str
    # For each section, those that invalidate it and all that follows.
    parameters: list[dict[str, Any]]
    tools: Tools
    system_blocks: list[str]
    system: str
    # Equal for requests that agree in all of the above.
    head: int
    messages: list[Message]
    raw_messages: list[Raw]
    # How many leading items of the body's message list went into `system`.
    leading: int
    # The server holds the history.
    chained: bool
    # The bytes of each section.
    sizes: tuple[int, int, int]
    caching: Caching = "automatic"
    marks: list[Mark] = []

    def bytes_before(self, index: int) -> int:
        """The size of the tools, the system prompt and the messages before this one."""
        return sum(self.sizes) - sum([message.size for message in self.messages[index:]])

    def message(self, index: int) -> Any:
        return canonical_message(json.decode(self.raw_messages[index]))

    def blocks(self, index: int) -> list[Any]:
        return blocks_of(self.message(index))


def tool_name(tool: dict[str, Any]) -> str:
    return str(member(tool, "name", "type") or next(iter(tool), ""))


def shared_length(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items two sequences of one type have in common from the start."""
    return bisect_left(range(1, min(len(old), len(new)) + 1), True, key=lambda length: old[:length] != new[:length])
