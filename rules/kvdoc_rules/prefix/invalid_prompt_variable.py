import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span
from kvdoc.base.prose import did_you_mean, shorten
from kvdoc.facts.source import HOLE, Text


@rule("invalid-prompt-variable", "everywhere")
def invalid_prompt_variable(package: Package) -> Iterator[Finding]:
    """A `{{name}}` in a `persona` value or a registered prompt section is malformed or unknown.

    The prompt then fails to assemble. A name is lower-case letters, digits and underscores, starts with a letter, and
    has no spaces around it. There is no escape, but `{{` with no later `}}` is plain text. The rule applies only in a
    project that registers variables, in source or under `prompt-variables`.

    With `.kvdoc.yaml`:

        prompt-variables: [model]

    Bad, `cordis.yml`:

        persona: You run on {{ model }}.

    Good, `cordis.yml`:

        persona: You run on {{model}}.
    """
    for path, text in _templates(package):
        known = package.project.variables
        for index, reference in _references(text.value) if known else ():
            name = reference[2:-2]
            if HOLE in name or name in known:
                continue
            if re.fullmatch("[a-z][a-z0-9_]*", name):
                message = f"`{reference}` is not a registered variable{did_you_mean(name, known)}"
            else:
                message = (
                    f"`{shorten(reference, 50)}` is malformed: write `{{{{name}}}}`, in lower case, with no spaces"
                )
            spot = text.braces[index] if index < len(text.braces) else (text.line, 1)
            yield Finding(
                span=Span(path, *spot),
                message=message,
                help=f"The known variables are: {', '.join(sorted(known))}.",
                subject=name[:50],
            )


def _templates(package: Package) -> Iterator[tuple[str, Text]]:
    found = [(path, persona) for path, data in package.data.items() for persona in data.personas]
    for path, source in package.sources.items():
        found += [package.resolve(path, hit.text) for hit in source.hits if hit.template and hit.text]
    return iter({(path, text.line, text.value): (path, text) for path, text in found if "{{" in text.value}.values())


def _references(text: str) -> Iterator[tuple[int, str]]:
    """Each `{{` up to the next `}}`, and how many `{{` come before it."""
    end = 0
    for index, opening in enumerate(re.finditer(r"\{\{", text)):
        if opening.start() >= end:
            if (close := text.find("}}", opening.end())) < 0:
                return
            end = close + 2
            yield index, text[opening.start() : end]
