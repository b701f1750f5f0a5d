"""What a change does to the items that the model sees."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple

from msgspec import Struct

from kvdoc.base.diffs import Piece, similarity, word_diff
from kvdoc.facts.items import TEXT_KINDS, Item, shown, shown_schema, unnamed

Items = dict[str, tuple[Item, ...]]  # by package
Change = Literal["added", "removed", "changed"]
# A text that has less in common with another is not a changed form of it.
LEAST_SIMILARITY = 0.4
MAX_COMPARISONS = 250_000


class ParameterChange(Struct):
    name: str
    change: Change
    diff: list[Piece]


class ItemChange(Struct, kw_only=True):
    kind: str
    name: str
    change: Change
    # Gained, or if negative, lost.
    tokens: int
    # A tool or a system prompt `invalidates` the cached prefix once, on release. A message only `appends`.
    cache: Literal["invalidates", "appends"]
    diff: list[Piece]
    parameters: list[ParameterChange]
    path: str
    line: int


class _Held(NamedTuple):
    package: str
    item: Item


def item_changes(before: Items, after: Items, renamed: dict[str, str]) -> dict[str, list[ItemChange]]:
    """`renamed` gives the new path of a package by its old one. An item that only moves is no change."""
    old = [
        _Held(renamed.get(path, path), item)
        for path, items in before.items()
        for item in items
        if item.kind in TEXT_KINDS
    ]
    new = [_Held(path, item) for path, items in after.items() for item in items if item.kind in TEXT_KINDS]
    _pair(old, new, lambda held: (held.package, held.item.kind, held.item.digest))
    _pair(old, new, lambda held: (held.item.kind, held.item.digest))
    pairs = _pair(old, new, lambda held: (held.package, held.item.kind, held.item.name), _is_same_name)
    pairs += _pair(old, new, lambda held: (held.item.kind, held.item.name), lambda one, _: one.kind == "tool")
    pairs += _pair(old, new, lambda held: (held.package, held.item.kind), _is_similar)
    # With a name that the source does not give it, a text is known by that only if nothing is more like it.
    pairs += _pair(old, new, lambda held: (held.package, held.item.kind, held.item.name))
    changes = defaultdict(list)
    for was, now in [*pairs, *((held, None) for held in old), *((None, held) for held in new)]:
        if held := now or was:
            changes[held.package].append(_change(held.item, was.item if was else None, now.item if now else None))
    return {path: sorted(own, key=lambda one: (TEXT_KINDS.index(one.kind), one.name)) for path, own in changes.items()}


def renamed_packages(before: Items, after: Items) -> dict[str, str]:
    """Of those that are gone and those that are new, the pairs that share most of their items."""
    holders = {_identity(item): path for path, items in after.items() if path not in before for item in items}
    renamed = {}
    for path, items in before.items():
        found = [holders[key] for item in items if (key := _identity(item)) in holders]
        if path not in after and 2 * len(found) >= len(items) > 0:
            renamed[path] = max(sorted(found), key=found.count)
    return renamed


def _identity(item: Item) -> tuple[str, str]:
    return item.kind, item.name


def _is_same_name(old: Item, new: Item) -> bool:
    return old.kind == "tool" or old.named or _is_similar(old, new)


def _is_similar(old: Item, new: Item) -> bool:
    """A tool under another name is another tool to the model."""
    return old.kind != "tool" and _likeness(old, new) >= LEAST_SIMILARITY


def _likeness(old: Item, new: Item) -> float:
    return similarity(unnamed(old.text), unnamed(new.text))


def _pair(
    old: list[_Held],
    new: list[_Held],
    key: Callable[[_Held], Hashable],
    fits: Callable[[Item, Item], bool] | None = None,
) -> list[tuple[_Held, _Held]]:
    """Takes the pairs with one key out of both lists."""
    waiting: defaultdict[Hashable, list[_Held]] = defaultdict(list)
    for held in old:
        waiting[key(held)].append(held)
    pairs, unpaired = [], []
    for held in new:
        group = waiting[key(held)]
        candidates = [
            one for one in group[: MAX_COMPARISONS // len(new) + 1] if fits is None or fits(one.item, held.item)
        ]
        if candidates:
            best = max(candidates, key=lambda one: _likeness(one.item, held.item)) if candidates[1:] else candidates[0]
            group.remove(best)
            pairs.append((best, held))
        else:
            unpaired.append(held)
    old[:], new[:] = [held for group in waiting.values() for held in group], unpaired
    return pairs


def _change(item: Item, old: Item | None, new: Item | None) -> ItemChange:
    is_same_text = old is not None and new is not None and unnamed(old.text) == unnamed(new.text)
    return ItemChange(
        kind=item.kind,
        name=shown(item.name),
        change=_how(old, new),
        tokens=(new.tokens if new else 0) - (old.tokens if old else 0),
        cache="appends" if item.kind == "message" else "invalidates",
        diff=[] if is_same_text else word_diff(shown(old.text) if old else "", shown(new.text) if new else ""),
        parameters=_parameter_changes(_described(old), _described(new)),
        path=item.span.path,
        line=item.span.line,
    )


def _how(old: object | None, new: object | None) -> Change:
    if old is None:
        return "added"
    return "removed" if new is None else "changed"


def _described(item: Item | None) -> dict[str, str]:
    """Each parameter's schema, as words."""
    if item is None:
        return {}
    properties = shown_schema(item.schema or {}).get("properties", {})
    return {
        one.name: f"{'required' if one.required else 'optional'}, {_spelled(properties.get(one.name))}"
        for one in item.parameters
    }


def _spelled(schema: object) -> str:
    if isinstance(schema, dict):
        return ", ".join(
            f"{key}: " + (f"{{{_spelled(one)}}}" if isinstance(one, dict) else _spelled(one))
            for key, one in schema.items()
        )
    return f"[{', '.join(map(_spelled, schema))}]" if isinstance(schema, list) else str(schema)


def _parameter_changes(old: dict[str, str], new: dict[str, str]) -> list[ParameterChange]:
    changes = [
        ParameterChange(
            name,
            _how(old.get(name), new.get(name)),
            word_diff(old.get(name, ""), new.get(name, "")),
        )
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    if not changes and list(old) != list(new):
        return [ParameterChange("(order)", "changed", word_diff(", ".join(old), ", ".join(new)))]
    return changes
