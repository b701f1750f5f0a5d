"""Groups a run of blocks into entries and fields."""

from collections import defaultdict
from itertools import pairwise

from kvdoc.base import patterns
from kvdoc.facts.readme import FIELDS, Block, Entry, Field, is_in_other_chapter
from kvdoc.read.readme.labels import without_markup
from kvdoc.read.readme.names import Names

# A bold label ranks as a field's own level: a fifth-level heading is inside it, and any other ends it.
LABEL_LEVEL = 4

_EXACT = ("canonical", "translation", "alias")
_PLACEHOLDER = patterns.lazy(
    r"(?i)[\W_]*(?:(?:todo|tbd|tba|tbc|fixme|wip|xxx|coming soon|to be (?:done|determined|written|documented)"
    r"|placeholder|待补充|待定|待完善)[\W_]*)?\Z"
    r"|[*_\[(]*(?-i:TODO|TBD|FIXME|[Tt]odo(?=:))[*_\])]*(?:\s*[:：(—–]|\s+-|\s+(?:fill|write|describe|document|add)\b)"
)
_LONE_LETTER = patterns.lazy(r"[\W_]{0,9}[A-Za-z][\W_]{0,9}")


def group(blocks: list[Block], names: Names, *, in_section: bool) -> tuple[list[Block], list[Entry]]:
    """The blocks before the first entry, and the entries."""
    for block, following in pairwise(blocks):
        # An entry may be titled like a field: its own first field then comes straight under it.
        opens_entry = 0 < block.level < following.level and following.names == FIELDS[:1]
        if opens_entry and block.names_field and (block.names != FIELDS[:1] or block.spelling == "variant"):
            block.names, block.spelling = (), ""
    _demote_echoes(blocks)
    upcoming = _next_labels(blocks)
    intro: list[Block] = []
    entries: list[Entry] = []
    field: Field | None = None
    target = intro
    for block, next_label in zip(blocks, upcoming, strict=True):
        entry = entries[-1] if entries else None
        inside = field is not None and block.kind == "heading" and block.level > (field.label.level or LABEL_LEVEL)
        if block.names_field and not (inside and field and field.name in block.names):
            repeated = entry is not None and any(map(entry.field, block.names))
            # Outside a section, a heading above the fields may be just the README's title.
            if entry is None or (repeated and (entry.heading is None or not _is_title(entry, block, in_section))):
                entries.append(entry := Entry(None, [], []))
            target = []
            entry.fields.extend(Field(name, block, target) for name in block.names)
            field = entry.fields[-1]
        elif block.kind != "heading" or inside:
            target.append(block)
        else:
            field = None
            if entry is None or _starts_entry(block, entry, next_label):
                entries.append(entry := Entry(block, [], []))
            else:
                entry.loose.append(block)
            target = entry.loose
    for entry in entries:
        for field in entry.fields:
            field.filled = any(map(_says_something, field.body))
    return (intro, _mark_asides(entries, names)) if in_section else ([], _without_surroundings(entries, blocks))


def _is_title(entry: Entry, label: Block, in_section: bool) -> bool:
    return label.markup != "cell" and (in_section or (entry.heading is not None and entry.heading.level > 2))


def _starts_entry(heading: Block, entry: Entry, next_label: Block | None) -> bool:
    """Otherwise it is a remark between the fields, or a misspelt field."""
    if entry.heading and heading.level <= entry.heading.level and not entry.fields:
        return True
    if next_label and any(map(entry.field, next_label.names)) and next_label.names[0] == FIELDS[0]:
        return True
    if not entry.fields:
        return next_label is not None and heading.level < (next_label.level or LABEL_LEVEL)
    return heading.level < (entry.fields[-1].label.level or LABEL_LEVEL)


def _next_labels(blocks: list[Block]) -> list[Block | None]:
    """For each block, the field label that follows it before any other heading does."""
    upcoming: list[Block | None] = []
    label = None
    for block in reversed(blocks):
        upcoming.append(label)
        if block.names_field:
            label = block
        elif block.kind == "heading":
            label = None
    return upcoming[::-1]


def _demote_echoes(blocks: list[Block]) -> None:
    """Where a field has a heading, a line of the entry that opens with the field's name is only text."""
    stretches: defaultdict[int, list[Block]] = defaultdict(list)
    stretch = 0
    for block in blocks:
        if block.names_field:
            stretches[stretch].append(block)
        elif block.kind == "heading" and block.level <= LABEL_LEVEL:
            stretch += 1
    for labels in stretches.values():
        headed = {name for label in labels if label.kind == "heading" for name in label.names}
        for label in labels:
            if label.kind == "label" and headed.issuperset(label.names):
                label.names = ()


def _says_something(block: Block) -> bool:
    if block.kind in ("void", "heading", "label"):
        return False
    if block.kind == "generated":
        return True
    is_code = block.kind in ("fence", "code")
    text = (block.text if is_code else without_markup(block.text)).strip()
    # Code may be all punctuation, such as an empty schema.
    return (is_code and text[:1] in ("{", "[")) or not (_PLACEHOLDER.match(text[:200]) or _LONE_LETTER.fullmatch(text))


def _mark_asides(entries: list[Entry], names: Names) -> list[Entry]:
    """A heading with no fields is an entry only where it stands in a row with real ones."""
    levels = {entry.heading.level for entry in entries if entry.heading and entry.fields}
    for entry in entries:
        if entry.heading and not entry.fields:
            entry.aside = entry.heading.level not in levels or names.is_aside(entry.title)
    return entries


def _without_surroundings(entries: list[Entry], blocks: list[Block]) -> list[Entry]:
    """With no section heading, the README's other headings are not ours to judge."""
    kept = [entry for entry in entries if entry.fields]
    labels = {field.name: field.label for entry in kept for field in entry.fields}
    # One field alone, loosely named, is more likely about something else: "Token impact" under "Pricing".
    if len(labels) == 1 and not any(label.kind == "heading" and label.spelling in _EXACT for label in labels.values()):
        return []
    if len(labels) == 1 and all(is_in_other_chapter(label, blocks) for label in labels.values()):
        return []
    for entry in kept:
        entry.loose = [block for block in entry.loose if block.line > entry.fields[0].label.line]
        if entry.heading and entry.heading.level < 3 and len(kept) == 1:
            entry.heading = None
    return kept
