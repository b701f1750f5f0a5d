"""Text made of literals, holes and alternatives."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from kvdoc.facts.items import EITHER, EITHER_END, HOLE, HOLE_END, MARKS, OR
from kvdoc.link.values import Alternatives, Choice, Hole, Literal, Opaque, Parts, Scalar, Text, Value

# Past this, as when a text is doubled again and again, it is a hole.
MAX_SIZE = 2_000_000
_TOO_LONG = Text((Hole("text"),), size=1)
MAX_NAMES = 8
_LETTER = re.compile(r"[^\W\d_]")


def literal(text: str, path: str = "", line: int = 0, column: int = 0, name: str = "") -> Text:
    return Text((Literal(text, path, line, column),) if text else (), name, len(text))


def hole(name: str, *, is_open: bool = False) -> Text:
    return Text((Hole(name, is_open),), size=1)


def named(text: Text, name: str) -> Text:
    return Text(text.parts, name, text.size)


def as_text(value: Value, name: str = "") -> Text:
    """`name` is for the hole, if the value is not known."""
    if isinstance(value, Text):
        return value
    if isinstance(value, Scalar):
        number = value.value
        return literal("" if number is None else str(number).lower() if isinstance(number, bool) else f"{number:.15g}")
    if isinstance(value, Choice):
        return either([as_text(option, name) for option in value.options])
    if isinstance(value, Opaque):
        return hole(name or value.name, is_open=value.open)
    return hole(name or "value")


def joined(texts: Sequence[Text]) -> Text:
    size = sum(text.size for text in texts)
    if size > MAX_SIZE:
        return _TOO_LONG
    filled = [text for text in texts if text.parts]
    if len(filled) == 1:
        return filled[0]
    parts: list[Literal | Hole | Alternatives] = []
    for text in filled:
        parts += text.parts
    return Text(tuple(parts), size=size)


def as_lines(texts: Sequence[Text]) -> Text:
    return joined([piece for text in texts for piece in (literal("\n"), text)][1:])


def either(texts: Sequence[Text]) -> Text:
    """What the texts share at either end is kept once."""
    first, *others = texts
    start = min([_shared(first.parts, other.parts) for other in others], default=len(first.parts))
    end = min([_shared(first.parts[start:][::-1], other.parts[start:][::-1]) for other in others], default=0)
    options: dict[str, Parts] = {}
    for text in texts:
        middle = text.parts[start : len(text.parts) - end]
        for option in middle[0].options if len(middle) == 1 and isinstance(middle[0], Alternatives) else [middle]:
            # One hole says as much as several.
            options.setdefault(HOLE if is_hole(option) else marked(option), option)
    kept = tuple(options.values())
    middle = kept[0] if len(kept) == 1 else (Alternatives(kept),)
    size = max(text.size for text in texts) + sum(map(len, options))
    if size > MAX_SIZE:
        return _TOO_LONG
    names = {text.name for text in texts if has_words(text.parts[:50])}
    parts = (*first.parts[:start], *middle, *first.parts[len(first.parts) - end :])
    return Text(parts, names.pop() if len(names) == 1 else "", size)


def is_hole(parts: Parts) -> bool:
    return len(parts) == 1 and isinstance(parts[0], Hole)


def plain(value: Value) -> str | None:
    """The value of a text that is known whole."""
    if isinstance(value, Text) and all(isinstance(part, Literal) for part in value.parts):
        return "".join([part.text for part in value.parts if isinstance(part, Literal)])
    return None


def marked(parts: Parts) -> str:
    pieces = []
    for part in parts:
        if isinstance(part, Literal):
            pieces.append(MARKS.sub(" ", part.text))
        elif isinstance(part, Hole):
            pieces.append(f"{HOLE}{MARKS.sub('', part.name)}{HOLE_END}")
        else:
            pieces.append(EITHER + OR.join([marked(option) for option in part.options]) + EITHER_END)
    return "".join(pieces)


def pieces_of(parts: Parts) -> Iterator[Literal | Hole]:
    """Every literal and hole, in order."""
    pending = list(reversed(parts))
    while pending:
        part = pending.pop()
        if isinstance(part, Alternatives):
            pending += [inner for option in reversed(part.options) for inner in reversed(option)]
        else:
            yield part


def literals_of(parts: Parts) -> list[Literal]:
    return [piece for piece in pieces_of(parts) if isinstance(piece, Literal)]


def has_words(parts: Parts) -> bool:
    return any(isinstance(piece, Literal) and _LETTER.search(piece.text) for piece in pieces_of(parts))


def has_open_hole(parts: Parts) -> bool:
    return any(isinstance(piece, Hole) and piece.open for piece in pieces_of(parts))


def without_overrides(parts: Parts) -> Parts:
    """In `given or "default"`, the default is the package's own text."""
    if len(parts) != 1 or not isinstance(parts[0], Alternatives):
        return parts
    own = tuple(option for option in parts[0].options if has_words(option))
    if len(own) == 1:
        return without_overrides(own[0])
    return (Alternatives(own),) if own else parts


def expansions(parts: Parts) -> list[Parts]:
    """Each text that a short one, such as a name, may be."""
    found: list[Parts] = [()]
    for part in parts:
        endings = (
            [e for option in part.options for e in expansions(option)] if isinstance(part, Alternatives) else [(part,)]
        )
        found = [(*start, *ending) for start in found for ending in endings][:MAX_NAMES]
    return found


def rewritten(text: Text, change: Callable[[Literal | Hole], Parts]) -> Text:
    def rewrite(parts: Parts) -> Parts:
        new: list[Literal | Hole | Alternatives] = []
        for part in parts:
            if isinstance(part, Alternatives):
                new.append(Alternatives(tuple([rewrite(option) for option in part.options])))
            else:
                new += change(part)
        return tuple(new)

    parts = rewrite(text.parts)
    size = 0
    for piece in pieces_of(parts):
        if (size := size + (len(piece.text) if isinstance(piece, Literal) else 1)) > MAX_SIZE:
            return _TOO_LONG
    return Text(parts, text.name, size)


def edited(text: Text, change: Callable[[str], str]) -> Text:
    return rewritten(
        text, lambda part: (replace(part, text=change(part.text)),) if isinstance(part, Literal) else (part,)
    )


def substituted(text: Text, pattern: re.Pattern[str], fill: Callable[[re.Match[str]], Text]) -> Text:
    def change(part: Literal | Hole) -> Parts:
        if isinstance(part, Hole):
            return (part,)
        new: list[Literal | Hole | Alternatives] = []
        at = 0
        for match in [*pattern.finditer(part.text), None]:
            before = part.text[at : match.start() if match else None]
            if before:
                new.append(replace(part, text=before))
            if match:
                # What is put in without a place of its own belongs to this literal.
                new += [
                    replace(part, text=one.text) if isinstance(one, Literal) and not one.path else one
                    for one in fill(match).parts
                ]
                at = match.end()
        return tuple(new)

    return rewritten(text, change)


def stripped(text: Text, *, left: bool = True, right: bool = True) -> Text:
    parts = list(text.parts)
    while left and parts and isinstance(first := parts[0], Literal):
        parts[:1] = [replace(first, text=first.text.lstrip())] if first.text.strip() else []
        left = not first.text.strip()
    while right and parts and isinstance(last := parts[-1], Literal):
        parts[-1:] = [replace(last, text=last.text.rstrip())] if last.text.strip() else []
        right = not last.text.strip()
    return Text(tuple(parts), text.name, text.size)


def dedented(text: Text) -> Text:
    own = "".join([part.text if isinstance(part, Literal) else "x" for part in text.parts])
    indent = min(map(len, re.findall(r"\n([ \t]*)\S", own)), default=0)
    pattern = re.compile(rf"\n[ \t]{{0,{indent}}}")
    return edited(text, lambda piece: pattern.sub("\n", piece))


def _shared(first: Parts, second: Parts) -> int:
    size = min(len(first), len(second))
    if first[:size] == second[:size]:
        return size
    return next(at for at in range(size) if first[at] != second[at])
