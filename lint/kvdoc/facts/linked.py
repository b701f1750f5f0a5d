"""What linking gives for one source file."""

from typing import Literal

from msgspec import Struct

from kvdoc.base.model import Evidence, Span
from kvdoc.facts.items import Item
from kvdoc.facts.source import Template

# `volatile` and `flattened` travel in text. The others belong to a list: its order, its start, and its old entries.
Hazard = Literal["volatile", "flattened", "unordered", "window", "rewrite"]
# The sinks, as a message names them.
SYSTEM_PROMPT, TOOL_DEFINITION, TOOL_LIST, REQUEST = "system prompt", "tool definition", "tool list", "request"


class Flow(Struct, array_like=True, gc=False):
    """A value that reaches a part of the request where it does harm."""

    hazard: Hazard
    # The name of what changes, or has no order.
    origin: str
    sink: str
    # From the origin to the sink, one span for each line.
    path: list[Span]
    # The origin's source.
    code: str
    daily: bool = False
    # Where a collection with no order is made, if the path starts at what goes through it.
    declared: Span | None = None

    @property
    def reaches_tools(self) -> bool:
        return self.sink in (TOOL_DEFINITION, TOOL_LIST)


class Draft(Struct, array_like=True, gc=False):
    """An item as one match gives it. Several may be the same item."""

    item: Item
    # The places of the literals that its text is made of.
    origins: frozenset[str]
    # The match hands the text to a model, and does not only define it.
    is_use: bool


class Linked(Struct, array_like=True, gc=False):
    drafts: list[Draft] = []
    evidence: list[Evidence] = []
    # The prompt variables that it registers, and the texts that may use them.
    variables: list[str] = []
    templates: list[Template] = []
    flows: list[Flow] = []
    # The first request at which the prefix rules ran out of steps. Its items are known all the same.
    unfollowed: list[Span] = []
    # Why something in it could not be followed.
    fault: str = ""
    fault_line: int = 1
