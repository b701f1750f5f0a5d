"""What an adapter says of its provider."""

import re
from abc import ABC, abstractmethod
from typing import Any, Literal

from msgspec import Raw, json

from kvdoc.trace.call import Counts, Usage, member
from kvdoc.trace.providers import claude

# A `marked` request is cached only up to its breakpoints. Where a log may have dropped those, it is `unknown`.
Caching = Literal["automatic", "marked", "unknown"]
HOUR = 3600


class RequestBody:
    """A request's top-level fields, each decoded only if it is asked for."""

    def __init__(self, fields: dict[str, Raw], url: str, *, verbatim: bool) -> None:
        self.fields = fields
        self.url = url
        self.verbatim = verbatim
        # Azure sends a request to its deployment, whatever the body says.
        named = re.search(r"/(models?|deployments)/(.+?)(?::[a-z]\w+|/(?:chat/)?[\w-]+)$", url)
        stated = None if named and named[1] == "deployments" else self.get("model") or self.get("modelId")
        self.model = str(stated or (named[2] if named else ""))

    def get(self, path: str) -> Any:
        outer, _, inner = path.partition(".")
        value = json.decode(self.fields[outer]) if outer in self.fields else None
        return member(value, inner) if inner else value

    def has(self, *names: str) -> bool:
        return not self.fields.keys().isdisjoint(names)


class Provider(ABC):
    list_name = "messages"
    tool_fields: tuple[str, ...] = ("tools",)
    system_fields: tuple[str, ...] = ()
    # Beside the model: what invalidates everything, all but the tools, and only the messages.
    parameters: tuple[str, ...] = ()
    system_parameters: tuple[str, ...] = ()
    message_parameters: tuple[str, ...] = ()
    # With one of these, the server holds the history.
    chain_fields: tuple[str, ...] = ()
    # The key that sets a breakpoint, and how many blocks are searched from one for an earlier entry.
    marker = ""
    look_back: int | None = None
    # The most seconds that an unused entry lives.
    lifetime = 24 * HOUR

    @abstractmethod
    def understands(self, body: RequestBody) -> bool: ...

    @abstractmethod
    def usage(self, counts: Counts) -> Usage: ...

    def minimum(self, model: str) -> int:
        """The fewest tokens that it caches."""
        return claude.minimum(model) if claude.is_claude(model) else 1024

    def caching(self, body: RequestBody, *, has_marks: bool) -> Caching:
        return "automatic"

    def system(self, body: RequestBody) -> Any:
        return next(filter(None, map(body.get, self.system_fields)), None)

    def tools(self, declared: Any) -> list[Any]:
        return declared if isinstance(declared, list) else [declared]
