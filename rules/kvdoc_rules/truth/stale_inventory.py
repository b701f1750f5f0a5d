import re
from collections import Counter
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding, Fix, Related, Span
from kvdoc.base.prose import at_most, count, signed_count
from kvdoc.facts.items import TEXT_KINDS, Item, ItemKind, shown
from kvdoc.facts.readme import Generated, Readme, cells
from kvdoc_rules.drafts import blocks, entries
from kvdoc_rules.readme.scaffold import padded
from kvdoc_rules.topics import MENTIONS

MAX_NAMED = 5


@rule("stale-inventory", fixes=True)
def stale_inventory(package: Package) -> Iterator[Finding]:
    """A generated block differs from the source, or one of its markers is missing or doubled.

    The block is the package's statement of what the model sees, so any change to that must show in it. `--fix` rewrites
    the block and nothing else. A README that has a block also needs one for each other kind of item, unless an entry
    that is written by hand covers that kind. Under `strict`, a block is stray content.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `README.md`:

        #### Token effect

        <!-- kvdoc:begin tool-tokens -->
        ≈3 tokens for 1 tool.
        <!-- kvdoc:end -->

    Good, `README.md`:

        #### Token effect

        <!-- kvdoc:begin tool-tokens -->
        ≈16 tokens for 1 tool.
        <!-- kvdoc:end -->
    """
    # With part of the source not checked out, nothing is sure.
    if not package.layout.readme or package.is_partial:
        return
    for path, readme in {package.layout.readme: package.readme, **package.translations}.items():
        yield from _faulty_markers(path, readme)
        whole = {block.name: block for block in reversed(readme.generated) if block.last}
        for kind in TEXT_KINDS:
            yield from _stale(path, kind, whole.get(f"{kind}s"), whole.get(f"{kind}-tokens"), package.items_of(kind))
    yield from _uncovered(package)


def _faulty_markers(path: str, readme: Readme) -> Iterator[Finding]:
    firsts: dict[str, Generated] = {}
    for block in readme.generated:
        if not block.name:
            message, advice = "this end marker has no begin marker", "Put the begin marker back, or remove this one."
        elif not block.last:
            message, advice = (
                "this begin marker has no end marker",
                "Put `<!-- kvdoc:end -->` after the generated lines.",
            )
        elif block.name not in blocks.TABLES | blocks.TOTALS:
            message, advice = (
                f"there is no block `{block.name}`",
                f"Use one of: {', '.join(blocks.TABLES | blocks.TOTALS)}.",
            )
        elif firsts.setdefault(block.name, block) is not block:
            message, advice = f"the `{block.name}` block is also on line {firsts[block.name].line}", "Keep one."
        else:
            continue
        yield Finding(span=Span(path, block.line), message=message, help=advice, subject=f"marker/{block.name}")


def _stale(
    path: str, kind: ItemKind, table: Generated | None, total: Generated | None, items: list[Item]
) -> Iterator[Finding]:
    changes = _changes(kind, blocks.rows_in(table.content), items) if table else []
    stale = [(table, blocks.table(kind, items))] if table and (changes or not "".join(table.content)) else []
    if total and blocks.essence("".join(total.content)) != blocks.essence(blocks.total_sentence(kind, items)):
        stale.append((total, blocks.total(kind, items)))
    if not stale:
        return
    said = at_most(MAX_NAMED, [text for text, _ in changes])
    is_ours = all(blocks.is_all_generated(block.content) for block, _ in stale)
    advice = "Run `kvdoc check --fix`, and see whether the KV Cache effect still holds."
    yield Finding(
        span=Span(path, stale[0][0].line),
        message=f"the `{stale[0][0].name}` block is stale: "
        + ("; ".join(said) or f"it should say {blocks.total_sentence(kind, items).rstrip('.')}"),
        help=advice if is_ours else "Move your own text out from between the markers. Then run `kvdoc check --fix`.",
        subject=f"{kind}s",
        related=tuple(Related(item.span, f"`{shown(item.name)}` is here") for _, item in changes[:MAX_NAMED] if item),
        fix=Fix(path, tuple(Edit(block.line + 1, block.last, tuple(new)) for block, new in stale)) if is_ours else None,
        marks=tuple(sorted(item.digest if item else text for text, item in changes)) or ("total",),
    )


def _changes(kind: ItemKind, rows: list[str], items: list[Item]) -> list[tuple[str, Item | None]]:
    def key(row: str) -> str:
        # Only a tool's name is the model's to see.
        return blocks.essence(row if kind == "tool" else "".join(cells(row)[1:]))

    unmatched = Counter(map(key, rows))
    new = []
    for item in items:
        unmatched[own := key(blocks.row(item))] -= 1
        if unmatched[own] < 0:
            new.append(item)
    old = [cells(row) for row in rows if unmatched[key(row)] > 0]
    changes: list[tuple[str, Item | None]] = []
    for item in new:
        now = cells(blocks.row(item))
        same = [row for row in old if row[0] == now[0]] or [row for row in old if row[1:2] == now[1:2] != [""]]
        changes.append((_how(same[0], now) if same else f"{now[0]} is new", item))
        old = [row for row in old if not same or row is not same[0]]
    return changes + [(f"{row[0]} is gone", None) for row in old]


def _how(old: list[str], new: list[str]) -> str:
    if old[0] != new[0] and old[1:-1] == new[1:-1]:
        return f"{old[0]} is now {new[0]}"
    if old[-1] == new[-1] or len(old) != len(new):
        return f"the row of {new[0]} was edited"
    before, after = (int(re.sub(r"\D", "", row[-2])[:9] or 0) for row in (old, new))
    cost = f" ({signed_count(after - before, 'token')})" if after != before else ""
    if len(new) > 4 and blocks.essence(old[2]) != blocks.essence(new[2]):
        return f"{new[0]} now takes {new[2] or 'no parameter'}{cost}"
    if blocks.essence(old[1]) != blocks.essence(new[1]):
        return f"{new[0]} now says “{new[1]}”{cost}"
    return f"the text{' or schema' if len(new) > 4 else ''} of {new[0]} changed{cost}"


def _uncovered(package: Package) -> Iterator[Finding]:
    readme = package.readme
    names = {block.name for block in readme.generated}
    if names.isdisjoint(blocks.TABLES) or not all(block.last for block in readme.generated):
        return
    by_hand = "\n".join(block.text for entry in readme.entries if not entry.is_generated for block in entry.blocks)
    for kind in TEXT_KINDS:
        items = package.items_of(kind)
        if items and f"{kind}s" not in names and not re.search(MENTIONS[kind], by_hand):
            end = readme.last + 1
            yield Finding(
                span=package.at(readme.line),
                message=f"the source now has {count(len(items), kind)}, and there is no `{kind}s` block",
                help="`kvdoc check --fix` drafts the entry.",
                subject=f"{kind}s",
                related=(Related(items[0].span, f"`{shown(items[0].name)}` is here"),),
                fix=package.fix([Edit(end, end, padded(entries.entry(package, kind), package.lines, end, end))]),
                marks=tuple(sorted(item.digest for item in items)),
            )
