"""A section, drafted. It fills in what the source settles, and leaves the judgement to a person."""

import re
from collections.abc import Iterable

from kvdoc.api.package import Package
from kvdoc.base.prose import at_most
from kvdoc.facts.items import TEXT_KINDS, Item, ItemKind, shown
from kvdoc.facts.readme import CACHE, FIELDS, SECTION, SEES, TOKENS
from kvdoc_rules.drafts import blocks

MAX_NAMED = 3
NO_TEXT = "None, as nothing in its source reaches a model."
_TITLES = {
    "tool": "Tools",
    "prompt": "System prompt",
    "message": "Added messages",
    "adapter": "Request shaping",
    "history": "History",
}
_QUESTIONS = {
    SEES: "describe what this package puts in a request",
    TOKENS: "say how many tokens that costs, and when",
    CACHE: "say whether it is prefix-stable, append-only, replacing or independent, and what invalidates it",
}


def section(package: Package) -> list[str]:
    return [f"## {SECTION}", "", *content(package)]


def content(package: Package) -> list[str]:
    """All that goes under the section's heading."""
    if not package.evidence:
        return [NO_TEXT, "", *field(CACHE, [_todo("It adds nothing, so it is probably: None.")])]
    kinds = {item.kind: None for item in package.items}
    if not kinds.keys().isdisjoint(TEXT_KINDS):
        kinds.pop("adapter", None)
    if not kinds:
        return ["### Request content", "", *spaced(question(name) for name in FIELDS)]
    return spaced(entry(package, kind) for kind in kinds)


def entry(package: Package, kind: ItemKind) -> list[str]:
    items = package.items_of(kind)
    if kind not in TEXT_KINDS:
        files = _listed(blocks.code(package.layout.inner(item.span.path)) for item in items)
        does = "shortens the history that it is given" if kind == "history" else "shapes the requests of its callers"
        sees = [f"No text of its own. The package {does}, in {files}."]
        tokens = ["Fewer than the whole history." if kind == "history" else "That of its callers' content."]
    elif package.settings.strict:
        sees, tokens = _without_blocks(kind, items), [blocks.total_sentence(kind, items)]
    else:
        sees = blocks.markers(f"{kind}s", blocks.table(kind, items))
        tokens = blocks.markers(f"{kind}-tokens", blocks.total(kind, items))
    fields = field(SEES, sees), field(TOKENS, tokens), field(CACHE, [_todo(_suggestion(package, kind, items))])
    return [f"### {_TITLES[kind]}", "", *spaced(fields)]


def field(name: str, lines: list[str]) -> list[str]:
    return [f"#### {name}", "", *lines]


def question(name: str) -> list[str]:
    return field(name, [f"TODO: {_QUESTIONS[name]}."])


def spaced(groups: Iterable[list[str]]) -> list[str]:
    return [line for group in groups for line in ("", *group)][1:]


def _without_blocks(kind: ItemKind, items: list[Item]) -> list[str]:
    names = ", ".join(blocks.code(shown(item.name)) for item in items)
    if kind == "tool":
        return [f"The {names} {'tools' if items[1:] else 'tool'}."]
    quotes = [[f"##### {blocks.code(shown(item.name))}", "", "```markdown", *_fenced(item), "```"] for item in items]
    return spaced([["The text below."], *quotes])


def _fenced(item: Item) -> list[str]:
    """A line that would close the fence is left out, and dots stand for it."""
    lines = shown(item.text, first_only=True).strip().split("\n")
    return ["..." if re.match(r" {0,3}```", line) else blocks.printable(line.expandtabs(4)) for line in lines]


def _todo(suggestion: str) -> str:
    return f"TODO: confirm or correct. {suggestion}"


def _suggestion(package: Package, kind: ItemKind, items: list[Item]) -> str:
    if kind == "history":
        return "It changes messages that were already sent, so it is probably replacing."
    if kind == "adapter":
        return "If equal input always gives an equal request, it has no direct effect."
    if kind == "message":
        return "Messages go after the history, so it is probably append-only."
    if flow := package.flow_into(kind):
        return f"It depends on {flow.origin}, so it is probably not prefix-stable."
    holes = list(dict.fromkeys(name for item in items for name in item.holes))
    if not holes:
        return "The text is fixed, so it is probably prefix-stable."
    varying = _listed(blocks.code(f"<{name}>") for name in holes)
    they_are = "those are" if holes[1:] else "that is"
    return f"The text is fixed but for {varying}, so it is probably prefix-stable while {they_are} unchanged."


def _listed(words: Iterable[str]) -> str:
    return ", ".join(at_most(MAX_NAMED, list(words)))
