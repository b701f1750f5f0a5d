import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.facts.items import Item, unnamed
from kvdoc.facts.readme import Readme
from kvdoc.facts.source import Strings, Text
from kvdoc_rules.truth.own_prompts import own_prompts

_MENTION = (
    r"(?i)system[\s_-]*(prompt|message|instruction)|prompt[\s-]+(section|paragraph)|guidance|\bpreamble\b|\bpersona\b"
    r"|(agent|server|developer)('s)?\s+`?instructions|系统提示|提示词(段|章节)|指导|指引"
)


@rule("undocumented-prompt")
def undocumented_prompt(package: Package) -> Iterator[Finding]:
    """The source registers system-prompt text that a finished section never mentions.

    The system prompt stands ahead of every message, so it is the costliest thing to leave out. Quoting it counts, as
    does naming a system prompt, a prompt section or paragraph, or guidance. The bare word "prompt" does not.

    With `src/index.ts`:

        ctx.systemPrompt.section({ name: 'tone', text: 'Answer in one short paragraph.' })

    Bad, `README.md`:

        **What the model sees:** The `search` tool.
        **Token effect:** Fixed.
        **KV Cache effect:** Prefix-stable.

    Good, `README.md`:

        **What the model sees:** The `search` tool, and one line of system prompt on tone.
        **Token effect:** Fixed.
        **KV Cache effect:** Prefix-stable.
    """
    readme = package.readme
    prompts = list(own_prompts(package))
    # "None" has a finding of its own.
    if not prompts or not readme.complete or readme.short_form == "none":
        return
    said = _words_of(readme)
    if not re.search(_MENTION, said) and not any(_is_quoted(package, item, said) for item in prompts):
        yield Finding(
            span=package.at(readme.line),
            message=f"{package.name} adds to the system prompt, and the section does not say so",
            help="Add an entry for the system prompt, and quote its text.",
            related=(Related(prompts[0].span, "the prompt is registered here"),),
        )


def _words_of(readme: Readme) -> str:
    blocks = [*readme.intro, *(b for e in readme.parts for b in e.loose), *(b for f in readme.fields() for b in f.body)]
    return "\n".join([*(entry.title for entry in readme.parts), *(b.text for b in blocks if b.kind != "void")])


def _is_quoted(package: Package, item: Item, said: str) -> bool:
    from kvdoc.link.quotes.corpus import Corpus

    known = True
    corpus = Corpus({item.span.path: Strings([Text(unnamed(item.text), 1)])})
    # A word or two in backticks is a name, which the prompt may well hold too.
    inline = [span for span in re.split(r'[`"“”]', said)[1::2] if len(span.split()) > 3] if known else []
    quotes = [*(block.text for _, block in package.readme.quotes()), *inline]
    return any(match.held or match.drift for match in map(corpus.compare, quotes))
