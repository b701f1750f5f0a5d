"""The system-prompt text that a package surely registers."""

from kvdoc.api.package import Package
from kvdoc.facts.items import Item


def own_prompts(package: Package) -> list[Item]:
    return [item for item in package.items if item.kind == "prompt" and item.sure]
