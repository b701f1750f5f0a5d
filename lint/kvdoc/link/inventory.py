"""A package's items: each thing that the model sees, once."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from kvdoc.base.model import Evidence
from kvdoc.facts.items import HOLE, Item, unnamed
from kvdoc.facts.linked import Draft

KIND_ORDER = ("tool", "prompt", "message", "adapter", "history", "config")


def inventory(drafts: list[Draft], evidence: Iterable[Evidence]) -> tuple[Item, ...]:
    tools = _tools([draft for draft in drafts if draft.item.kind == "tool"])
    others = _texts([draft for draft in drafts if draft.item.kind != "tool"], tools)
    items = [draft.item for draft in tools] + _told_apart([draft.item for draft in others])
    return tuple(sorted([*items, *_without_text(evidence, items)], key=_order))


def _order(item: Item) -> tuple[object, ...]:
    return KIND_ORDER.index(item.kind), item.name, item.text, item.span


def _tools(drafts: list[Draft]) -> list[Draft]:
    """Drafts are one tool if they have one name, and the text of one is part of the other's."""
    kept: list[Draft] = []
    by_name: defaultdict[str, list[int]] = defaultdict(list)
    by_origins: dict[frozenset[str], int] = {}
    for draft in sorted(
        drafts, key=lambda one: (not one.item.named, -len(one.origins), HOLE in one.item.text, one.item.span)
    ):
        item = draft.item
        same = [at for at in by_name[item.name] if draft.origins <= kept[at].origins or _same_text(item, kept[at].item)]
        if not item.named and draft.origins in by_origins and draft.origins:
            same.append(by_origins[draft.origins])
        by_origins.setdefault(draft.origins, same[0] if same else len(kept))
        if not same:
            by_name[item.name].append(len(kept))
            kept.append(draft)
            continue
        first = kept[same[0]].item
        richer = max(kept[same[0]], draft, key=_schema_weight).item
        merged = replace(first, parameters=richer.parameters, schema=richer.schema, sure=first.sure or item.sure)
        # A loop that registers every tool is a poor place to show for one of them.
        if _is_beside_its_text(draft) and not _is_beside_its_text(kept[same[0]]):
            merged = replace(merged, span=item.span)
        kept[same[0]] = replace(kept[same[0]], item=merged)
    return kept


def _schema_weight(draft: Draft) -> tuple[int, int]:
    """A schema that is nested under one key, as some servers register it, counts for less than the schema alone."""
    properties = list((draft.item.schema or {}).get("properties", {}).values())
    if len(properties) == 1 and "properties" in properties[0]:
        return len(properties[0]["properties"]), 0
    return len(properties), len(str(draft.item.schema))


def _is_beside_its_text(draft: Draft) -> bool:
    return any(origin.startswith(f"{draft.item.span.path}:") for origin in draft.origins)


def _same_text(first: Item, second: Item) -> bool:
    return unnamed(first.text) == unnamed(second.text) and first.kind == second.kind


def _texts(drafts: list[Draft], tools: list[Draft]) -> list[Draft]:
    """A text whose literals are all in a longer one is a piece of it."""
    kept = list(tools)
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for at, tool in enumerate(tools):
        for origin in tool.origins:
            holders[origin].append(at)
    texts: set[tuple[str, str, str]] = set()
    for draft in sorted(drafts, key=_preference):
        item = draft.item
        wholes = [at for at in holders[min(draft.origins, default="")] if draft.origins <= kept[at].origins]
        # A section that the source names is an item, even if another has the same words.
        whole = next((at for at in wholes if not item.named or kept[at].item.name == item.name), None)
        key = (item.kind, item.name if item.named else "", unnamed(item.text))
        if whole is not None and kept[whole].item.kind == item.kind:
            own = kept[whole].item
            kept[whole] = replace(kept[whole], item=replace(own, sure=own.sure or item.sure))
        elif whole is None and key not in texts:
            texts.add(key)
            for origin in draft.origins:
                holders[origin].append(len(kept))
            kept.append(draft)
    return kept[len(tools) :]


def _preference(draft: Draft) -> tuple[object, ...]:
    """The longest first. Of equals, the one that was seen in use, where its slots are filled."""
    item = draft.item
    return -len(draft.origins), not item.named, not draft.is_use, -item.text.count(HOLE), item.text, item.span


def _told_apart(items: list[Item]) -> list[Item]:
    seen: Counter[tuple[str, str]] = Counter()
    named = []
    for item in sorted(items, key=lambda one: one.span):
        seen[item.kind, item.name] += 1
        number = seen[item.kind, item.name]
        named.append(replace(item, name=f"{item.name} ({number})") if number > 1 else item)
    return named


def _without_text(evidence: Iterable[Evidence], items: list[Item]) -> list[Item]:
    """One for each file that shapes requests, or trims history, with no text of its own."""
    with_items = {item.span.path for item in items}
    found: dict[tuple[str, str], Item] = {}
    for one in evidence:
        if one.kind == "config" or one.has_item or (one.kind != "history" and one.span.path in with_items):
            continue
        item = Item("history" if one.kind == "history" else "adapter", one.span.path.rpartition("/")[2], "", one.span)
        found.setdefault((item.kind, one.span.path), item)
    return list(found.values())
