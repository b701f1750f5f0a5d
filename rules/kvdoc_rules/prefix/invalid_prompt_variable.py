import re
from collections.abc import Iterable, Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span
from kvdoc.base.prose import did_you_mean, shorten
from kvdoc.facts.items import HOLE
from kvdoc.facts.source import Template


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
    for text in _templates(package):
        if not (known := package.project.variables):
            return
        for index, reference in _references(text.value):
            name = reference[2:-2]
            if HOLE in name or name in known:
                continue
            if re.fullmatch("[a-z][a-z0-9_]*", name):
                message = f"`{reference}` is not a registered variable{did_you_mean(name, known)}"
            else:
                message = (
                    f"`{shorten(reference, 50)}` is malformed: write `{{{{name}}}}`, in lower case, with no spaces"
                )
            yield Finding(
                span=text.braces[min(index, len(text.braces) - 1)],
                message=message,
                help=f"The known variables are: {', '.join(sorted(known))}.",
                subject=name[:50],
            )


def _templates(package: Package) -> Iterable[Template]:
    found = [template for linked in package.linked.values() for template in linked.templates]
    for path, data in package.data.items():
        for persona in data.personas:
            found.append(Template(persona.value, [Span(path, span.line, span.column) for span in persona.braces]))
    return {tuple(template.braces): template for template in found}.values()


def _references(text: str) -> Iterator[tuple[int, str]]:
    """Each `{{` up to the next `}}`, and how many `{{` come before it."""
    end = 0
    for index, opening in enumerate(re.finditer(r"\{\{", text)):
        if opening.start() >= end:
            if (close := text.find("}}", opening.end())) < 0:
                return
            end = close + 2
            yield index, text[opening.start() : end]
