import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding
from kvdoc.facts.readme import CACHE, FIELDS, Block, Entry, Readme
from kvdoc_rules.drafts import entries
from kvdoc_rules.evidence import why_visible
from kvdoc_rules.readme.near_miss import near_miss
from kvdoc_rules.readme.scaffold import padded
from kvdoc_rules.readme.unclosed import hidden_by


def _outline(package: Package, entry: Entry | None, names: list[str]) -> Iterator[Edit]:
    if entry is None:
        yield from _draft(package)
        return
    if not entry.fields:
        at = max(block.last for block in _blocks(entry) if block.kind != "void") + 1
    else:
        later = [f.label for f in entry.fields if FIELDS.index(f.name) > FIELDS.index(names[0])]
        at = later[0].line if later and later[0].kind == "heading" else max(f.last for f in entry.fields) + 1
    new = entries.spaced(map(entries.question, names))
    yield Edit(at, at, padded(new, package.lines, at, at))


def _draft(package: Package) -> Iterator[Edit]:
    """For a section that has no entry yet."""
    readme, lines = package.readme, package.lines
    end = readme.last + 1
    new = entries.question(CACHE) if readme.short_form else entries.content(package)
    if new[0] == entries.NO_TEXT and readme.statement:
        # The short form is known by its first words.
        start = readme.statement.line
        yield Edit(start, start, padded(new[:1], lines, start, start))
        new = new[2:]
    yield Edit(end, end, padded(new, lines, end, end))


@rule("missing-field", fixes=True)
def missing_field(package: Package) -> Iterator[Finding]:
    """An entry lacks one of its three fields.

    Each answers its own question: what is sent, what it costs, and what it does to the cache. The short form needs
    only KV Cache effect. A heading that is nearly a field's name is pointed out.

    Bad, `README.md`:

        ## Model Experience

        None, as it only adds numbers.

    Good, `README.md`:

        ## Model Experience

        None, as it only adds numbers.

        #### KV Cache effect

        None.
    """
    readme = package.readme
    if readme.section and not readme.entries:
        yield from _lacking(package, None, list(readme.owed))
    for entry in readme.entries:
        absent = [name for name in readme.owed if not entry.field(name)]
        # An entry with no fields at all has one thing wrong with it, not three.
        for names in [[name] for name in absent] if entry.fields else [absent]:
            yield from _lacking(package, entry, names)


def _lacking(package: Package, entry: Entry | None, names: list[str]) -> Iterator[Finding]:
    readme = package.readme
    line, title, blocks = (
        (entry.line, entry.title, _blocks(entry)) if entry else (readme.line, "", _section_blocks(readme))
    )
    who = f'"{title}"' if title else "the section"
    wanted = ", ".join(f"`#### {name}`" for name in names)
    message = f'{who} has no "{names[0]}" field' if len(names) == 1 else f"{who} has none of the three fields"
    advice, fixable = f"Add {wanted}; `kvdoc check --fix` writes the outline.", readme.unclosed is None
    related = why_visible(package) if len(names) > 1 else ()
    if readme.unclosed and readme.hides_section and readme.unclosed.line >= line:
        cause, advice = hidden_by(readme.unclosed, "it")
        line, message = readme.unclosed.line, f"{message}: {cause}"
    elif miss := next(((*found, name) for name in names if (found := near_miss(name, blocks))), None):
        message += f': found "{miss[1]}", did you mean "{miss[2]}"?'
        line, advice, fixable = miss[0].line, "Correct it, or add it under `aliases` in .kvdoc.yaml.", False
    elif not title and readme.statement and re.match(r"(?i)\W*(n/a|nothing|not applicable)\b", readme.statement.text):
        advice, fixable = 'For the short form, open with "None" and keep only `#### KV Cache effect`.', False
    subject = f"{title}/{names[0] if len(names) == 1 else '*'}"
    yield Finding(
        span=package.at(line),
        message=message,
        help=advice,
        subject=subject,
        related=related,
        fix=package.fix(_outline(package, entry, names)) if fixable else None,
    )


def _blocks(entry: Entry) -> list[Block]:
    bodies = [block for field in entry.fields for block in field.body if block.kind != "heading" or block.level < 5]
    return [*entry.loose, *bodies] if entry.fields or not entry.heading else [entry.heading, *entry.loose]


def _section_blocks(readme: Readme) -> list[Block]:
    heading = [readme.section] if readme.section else []
    return [*heading, *readme.intro, *(block for part in readme.parts for block in _blocks(part))]
