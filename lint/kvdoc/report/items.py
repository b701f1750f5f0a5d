"""What each package shows the model, for `kvdoc show`."""

from collections.abc import Iterator
from typing import Any

from kvdoc.base.prose import count, shorten
from kvdoc.check.engine import Analysis
from kvdoc.facts.items import TEXT_KINDS, Item, shown, shown_schema
from kvdoc.report.terminal import Paint
from kvdoc.report.text import Places

NAME_WIDTH = 40
NARROWEST_TEXT = 24


def by_cost(items: tuple[Item, ...]) -> list[Item]:
    return sorted(items, key=lambda item: -item.tokens)


def document(analysis: Analysis) -> dict[str, Any]:
    packages = [(outcome.path, analysis.items(outcome.path)) for outcome in analysis.outcomes]
    return {"version": 1, "packages": [{"path": path, **package(items)} for path, items in packages]}


def package(items: tuple[Item, ...]) -> dict[str, Any]:
    records = [record(item) for item in items]
    return {"tokens": sum(one["tokens"] for one in records), "items": records}


def record(item: Item) -> dict[str, Any]:
    return {
        "kind": item.kind,
        "name": shown(item.name),
        "text": shown(item.text),
        "tokens": item.tokens,
        "parameters": [
            {"name": one.name, "type": shown(one.type), "required": one.required, "text": shown(one.text)}
            for one in item.parameters
        ],
        "schema": shown_schema(item.schema),
        "holes": item.holes,
        "digest": item.digest,
        "path": item.span.path,
        "line": item.span.line,
    }


def render(analysis: Analysis, paint: Paint, *, full: bool, width: int) -> Iterator[str]:
    places = Places(analysis.tree, paint)
    packages = {outcome.path: items for outcome in analysis.outcomes if (items := analysis.items(outcome.path))}
    for path, items in packages.items():
        yield f"{paint(path, 'bold')}: {summary(items)}"
        yield from _whole(items, places, paint) if full else _table(items, places, paint, width)
        yield ""
    others = len(analysis.outcomes) - len(packages)
    if len(packages) > 1:
        everything = tuple(item for items in packages.values() for item in items)
        yield f"In {count(len(packages), 'package')}: {summary(everything)}."
    if others:
        yield f"{count(others, 'other package' if packages else 'package')} with nothing that the model sees."


def summary(items: tuple[Item, ...]) -> str:
    counts = [count(n, kind) for kind in TEXT_KINDS if (n := sum(item.kind == kind for item in items))]
    if not counts:
        return "no text of its own"
    return f"{', '.join(counts)}; ≈{count(sum(item.tokens for item in items), 'token')}"


def _table(items: tuple[Item, ...], places: Places, paint: Paint, width: int) -> Iterator[str]:
    rows = [(item, shorten(shown(item.name), NAME_WIDTH), places.line(item.span)) for item in by_cost(items)]
    names, wheres = max(len(name) for _, name, _ in rows), max(len(where) for _, _, where in rows)
    room = width - names - wheres - 24
    for item, name, where in rows:
        cost = f"≈{item.tokens:,}" if item.kind in TEXT_KINDS else ""
        says = shorten(shown(item.text), room) if room >= NARROWEST_TEXT else ""
        cells = [paint(name.ljust(names), "bold"), paint(where.ljust(wheres), "dim"), paint(says)]
        yield f"  {cost:>7}  {item.kind:<7}  {'  '.join(cells)}".rstrip()


def _whole(items: tuple[Item, ...], places: Places, paint: Paint) -> Iterator[str]:
    for item in by_cost(items):
        cost = f", ≈{count(item.tokens, 'token')}" if item.kind in TEXT_KINDS else ""
        yield ""
        yield f"  {item.kind} {paint(shown(item.name), 'bold')}{cost}, {paint(places.line(item.span), 'dim')}"
        if item.text:
            yield from (f"    | {paint(line)}".rstrip() for line in shown(item.text).strip("\n").split("\n"))
        for one in item.parameters:
            about = f"{shown(one.type)}{'' if one.required else ', optional'}"
            says = " ".join(shown(one.text).split())
            yield f"    - {paint(one.name, 'bold')} ({paint(about)}) {paint(says)}".rstrip()
