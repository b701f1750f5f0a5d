"""The names by which origins, and what carries them, are known. The patterns are in the rules' `flows.yaml`."""

from typing import Any, Literal

from msgspec import Struct, convert

from kvdoc.base import patterns
from kvdoc.facts.linked import Hazard


class Pattern:
    def __init__(self, source: str) -> None:
        self._pattern = patterns.lazy(source)

    def __call__(self, text: str) -> bool:
        return self._pattern.search(text) is not None


class Origin(Struct, rename="kebab", forbid_unknown_fields=True):
    name: str
    hazard: Hazard
    # For the dotted name of what is called, or of what is only read.
    call: Pattern | None = None
    read: Pattern | None = None
    arguments: Literal["any", "none", "some"] = "any"
    # For the source of the call.
    holds: Pattern | None = None
    # With none, it holds for all.
    languages: list[str] = []
    sinks: list[str] = []
    # It is so only for a library's function. The project's own is read.
    library: bool = False
    # Only an import's own name counts, since a variable may well have the same.
    imported: bool = False


class FlowWords(Struct, rename="kebab", forbid_unknown_fields=True):
    origins: list[Origin]
    unordered_types: dict[str, Pattern]
    iterators: Pattern
    sorters: Pattern
    usage: Pattern
    verdicts: Pattern
    measures: Pattern
    text_carriers: Pattern
    list_carriers: Pattern
    serializers: Pattern
    history: Pattern
    head_droppers: Pattern
    ranges: Pattern
    contents: Pattern
    newest: Pattern
    ageing: Pattern
    breakpoints: Pattern
    bystanders: Pattern
    leaders: Pattern
    tail_finders: Pattern
    date_only: Pattern
    time_of_day: Pattern


def load(document: dict[str, Any]) -> FlowWords:
    return convert(document, FlowWords, dec_hook=lambda _, source: Pattern(source))
