"""What a change does for the model, in the words that every format uses."""

from collections import Counter
from collections.abc import Iterator

from kvdoc.base.diffs import Piece
from kvdoc.base.prose import at_most, count, shorten, signed_count
from kvdoc.check.changes import ItemChange
from kvdoc.check.since import InterfaceChange, Since
from kvdoc.report.terminal import Paint

MAX_NAMED = 6
LONGEST_PIECE = 240
MAX_PIECES = 40


def headline(since: Since) -> str:
    """One line that a reviewer can act on."""
    items = [item for change in since.interface_changes for item in change.items]
    if not items:
        return "Nothing changed in what the model sees."
    tally = Counter((item.kind, item.change) for item in items)
    what = ", ".join(f"{count(number, kind)} {change}" for (kind, change), number in tally.items())
    behind = sum(change.section_changed is False for change in since.interface_changes if change.items)
    advice = f" Check {count(behind, 'README')}, whose section did not change with it." if behind else ""
    return f"{what} ({cost(items)}): {cache_effect(items)}.{advice}"


def cost(items: list[ItemChange]) -> str:
    tokens = sum(item.tokens for item in items)
    return signed_count(tokens, "token")


def cache_effect(items: list[ItemChange]) -> str:
    if any(item.cache == "invalidates" for item in items):
        return "this invalidates the cached prefix once, on release"
    return "this only appends, and keeps the cached prefix"


def readme_note(change: InterfaceChange) -> str:
    if change.what:
        return f"{' and '.join(change.what)} changed"
    notes = {
        True: "its README changed too",
        False: "its README's section did not change",
        None: "it has no section yet",
    }
    return notes[change.section_changed]


def title(item: ItemChange) -> str:
    return f"{item.kind} {item.name} {item.change} ({cost([item])})"


def package_line(change: InterfaceChange) -> str:
    return f"{change.package}: " + "; ".join([*_named(change.items), readme_note(change)])


def staged_line(items: list[ItemChange]) -> str:
    return f"This commit changes what the model sees: {', '.join(_named(items))}."


def _named(items: list[ItemChange]) -> list[str]:
    return at_most(MAX_NAMED, [title(item) for item in items])


def visible(piece: Piece) -> str:
    """A change of white space alone must still show."""
    return piece.text.replace("\n", "↵") if piece.change != "same" and not piece.text.strip() else piece.text


def render(since: Since, paint: Paint) -> Iterator[str]:
    if not since.interface_changes:
        yield headline(since)
        return
    yield paint("Interface changes, for a reviewer to see:", "warning")
    for change in since.interface_changes:
        yield f"  {paint(change.package, 'bold')}: {readme_note(change)}"
        for item in change.items:
            yield f"    {paint(title(item))}  {paint(f'{item.path}:{item.line}', 'dim')}"
            if item.diff:
                yield f"      | {_painted(item.diff, paint)}"
            for parameter in item.parameters:
                yield f"      - {paint(parameter.name)}: {_painted(parameter.diff, paint)}"
    yield paint(headline(since))


def _painted(diff: list[Piece], paint: Paint) -> str:
    words = []
    for piece in diff[:MAX_PIECES]:
        text = shorten(visible(piece), LONGEST_PIECE)
        marked = {"same": text, "removed": f"[-{text}-]", "added": f"{{+{text}+}}"}[piece.change]
        words.append(paint(marked, {"same": "", "removed": "red", "added": "green"}[piece.change]))
    return " ".join(words + (["…"] if diff[MAX_PIECES:] else []))
