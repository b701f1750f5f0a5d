import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related, Span
from kvdoc.base.prose import count
from kvdoc.facts.readme import Block, Readme

Difference = tuple[int, int, str]  # the twin's line, the main README's line, and what differs


@rule("translation-mismatch")
def translation_mismatch(package: Package) -> Iterator[Finding]:
    """A translated README's entries, fields or quoted blocks differ from the main one's.

    Its readers are told something else about the request. Quoted blocks are what the model sees, so they stay
    untranslated. For a language whose headings kvdoc does not know, it compares the shapes of the sections, and says
    nothing where it cannot tell which section is which.

    With `README.md`:

        ## Model Experience

        None, as it only adds numbers.

        #### KV Cache effect

        None.

    Bad, `README.de.md`:

        # Rechner

    Good, `README.de.md`:

        ## Modellerfahrung

        Keine, da es nur Zahlen addiert.

        #### Wirkung auf den KV-Cache

        Keine.
    """
    main = package.readme
    # An unfinished section has findings of its own, and nothing to translate yet.
    if not main.complete:
        return
    for path, twin in package.translations.items():
        if not twin.fault and (difference := _compare(main, twin)):
            line, main_line, what = difference
            yield Finding(
                span=Span(path, line),
                message=f"this translation {what}",
                help="Bring it in step with the main README.",
                related=(Related(package.at(main_line), "the main README has this"),),
            )


def _compare(main: Readme, twin: Readme) -> Difference | None:
    start = main.line
    quotes = [block for _, block in main.quotes()]
    if twin.entries and all(entry.field(name) for entry in twin.entries for name in main.owed):
        line = twin.line
        if len(twin.entries) != len(main.entries):
            return line, start, f"has {count(len(twin.entries), 'entry', 'entries')}, not {len(main.entries)}"
        if main.short_form and len(twin.fields()) > len(main.fields()):
            return line, start, "has the three fields where the main README has the short form"
        return _compare_quotes(quotes, [block for _, block in twin.quotes()], line, start)
    return _compare_shapes(main, twin, start)


def _compare_shapes(main: Readme, twin: Readme, start: int) -> Difference | None:
    ours, theirs = _chapters(main), _chapters(twin)
    place = max((at for at, chapter in enumerate(ours) if chapter[0].line <= start), default=0)
    headed = all(field.label.kind == "heading" for field in main.fields())
    lacks = 1, start, "has no Model Experience section"
    if not ours or not headed or (main.section is None and ours[place][0].level != 2):
        is_bare = not twin.begun and all(block.level == 1 for block in twin.outline)
        return lacks if is_bare and (headed or main.section) else None
    section, shape = ours[place], _shape(ours[place])
    candidates = [chapter for chapter in theirs if twin.section and chapter[0].line == twin.section.line]
    candidates = candidates or [chapter for chapter in theirs if _shape(chapter) == shape]
    if not candidates:
        # Only sections that go as deep as ours can be its translation.
        candidates = [chapter for chapter in theirs if max(_shape(chapter), default=0) >= min(max(shape, default=0), 4)]
        if not candidates:
            is_shorter = sum(chapter[0].level == 2 for chapter in theirs) < sum(c[0].level == 2 for c in ours)
            return lacks if is_shorter and not twin.begun else None
        if len(theirs) == len(ours) and theirs[place] in candidates:
            candidates = [theirs[place]]
        elif len(candidates) > 1 or sum(max(_shape(chapter), default=0) >= 4 for chapter in ours) > 1:
            return None
    differences = [_compare_chapters(section, chapter) for chapter in candidates]
    return differences[0] if all(differences) else None


def _compare_chapters(ours: list[Block], theirs: list[Block]) -> Difference | None:
    shape, other = ([level for level in _shape(chapter) if level < 5] for chapter in (ours, theirs))
    # Fields at another level are still the same fields.
    if len(shape) != len(other):
        headings = count(len(other), "entry or field heading")
        return (theirs[0].line, ours[0].line, f"has {headings}, not {len(shape)}") if other else None
    quotes, other_quotes = ([block for block in chapter if block.is_quote] for chapter in (ours, theirs))
    return _compare_quotes(quotes, other_quotes, theirs[0].line, ours[0].line)


def _compare_quotes(ours: list[Block], theirs: list[Block], line: int, start: int) -> Difference | None:
    if len(ours) != len(theirs):
        return line, start, f"has {count(len(theirs), 'quoted block')}, not {len(ours)}"
    for quote, other in zip(ours, theirs, strict=True):
        if _untranslated(quote) != _untranslated(other):
            return other.line, quote.line, "quotes different text"
    return None


def _untranslated(quote: Block) -> list[str]:
    """A placeholder's name is the author's, and may be translated."""
    return re.sub(r"<(?![!/])[^<>\n]{1,80}>|\{[^{}\n]{1,80}\}", "<>", quote.text).split()


def _chapters(readme: Readme) -> list[list[Block]]:
    """The outline, cut at each top-level heading."""
    chapters: list[list[Block]] = []
    for block in readme.outline:
        if block.kind == "heading" and (block.level <= 2 or block == readme.section or block == readme.follower):
            chapters.append([block])
        elif chapters:
            chapters[-1].append(block)
    return chapters


def _shape(chapter: list[Block]) -> list[int]:
    return [block.level for block in chapter[1:] if block.kind == "heading"]
