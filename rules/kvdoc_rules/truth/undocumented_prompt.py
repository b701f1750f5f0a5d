import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Related
from kvdoc.base.prose import at_most, shorten
from kvdoc.facts.items import shown
from kvdoc_rules.topics import MENTIONS
from kvdoc_rules.truth.mentions import inline_quotes

MAX_SHOWN = 5


@rule("undocumented-prompt")
def undocumented_prompt(package: Package) -> Iterator[Finding]:
    """The source registers system-prompt text that a finished section leaves out.

    The system prompt stands ahead of every message, so it is the costliest thing to leave out. Quoting it counts, as
    does naming a system prompt, a prompt section or paragraph, or guidance. The bare word "prompt" does not. A section
    that quotes one of the package's prompts must quote or name each of the others too.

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
    prompts = [item for item in package.items_of("prompt") if item.sure]
    # "None" has a finding of its own, and so has a generated block.
    if not prompts or not readme.complete or readme.short_form == "none" or readme.generated:
        return
    quotes = [*(block.text for _, block in readme.quotes()), *(span[2] for _, span in inline_quotes(readme))]
    unquoted = [package.quotes.unquoted_parts(item, quotes) if quotes else None for item in prompts]
    if any(parts is not None for parts in unquoted):
        pairs = zip(prompts, unquoted, strict=True)
        left_out = [
            (item, parts) for item, parts in pairs if parts or (parts is None and f"`{item.name}`" not in readme.prose)
        ]
        names = [
            f'`{shown(item.name)}` where it says "{shorten(parts[0], 40)}"' if parts else f"`{shown(item.name)}`"
            for item, parts in left_out
        ]
        message = f"the section quotes some of the package's prompts, but not {', '.join(at_most(MAX_SHOWN, names))}"
        prompts = [item for item, _ in left_out]
    elif re.search(MENTIONS["prompt"], readme.prose):
        return
    elif all(item.own_request for item in prompts):
        message = f"{package.name} sends a request with a prompt of its own, and the section does not say so"
    else:
        message = f"{package.name} adds to the system prompt, and the section does not say so"
    if prompts:
        yield Finding(
            span=package.at(readme.line),
            message=message,
            help="Add an entry for the prompt, and quote its text.",
            related=tuple(Related(item.span, f"`{shown(item.name)}` is set here") for item in prompts[:MAX_SHOWN]),
            marks=tuple(shown(item.name) for item in prompts),
        )
