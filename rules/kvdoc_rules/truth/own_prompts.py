"""The system-prompt text that a package surely registers."""

from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.base.model import Span
from kvdoc.facts.source import Hit


def own_prompts(package: Package) -> Iterator[tuple[Span, Hit]]:
    return ((Span(path, hit.line, hit.column), hit) for path, hit in package.hits("prompt") if hit.sure)
