from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding
from kvdoc.facts.readme import Block
from kvdoc_rules.strict.contract import content, fragment, full_entries, is_paragraph


@rule("malformed-quote")
def malformed_quote(package: Package) -> Iterator[Finding]:
    """Quoted text is not a `#####` title followed by one `markdown` fence.

    The title says what is quoted and gives it a link, so it is unique within its entry. The fence is exactly three
    backticks and `markdown`, and is not empty.

    Bad, `README.md`:

        #### What the model sees

        The guidance below.

        ```text
        Search before you answer.
        ```

    Good, `README.md`:

        #### What the model sees

        The guidance below.

        ##### Guidance

        ```markdown
        Search before you answer.
        ```
    """
    for entry in full_entries(package):
        titles: set[str] = set()
        for field in entry.fields:
            body = content(field.body)
            # A field that opens with something else has a stray-content finding for that block.
            blocks = [b for b in body[0 if body and is_paragraph(body[0]) else 1 :] if b.kind in ("heading", "fence")]
            for at, block in enumerate(blocks):
                if block.kind == "heading":
                    fault = _title_fault(block, blocks[at + 1 : at + 2], titles)
                else:
                    fault = _fence_fault(block, body[body.index(block) - 1], blocks[at - 1] if at else None)
                if fault:
                    advice = "Write `##### Title`, then the text in a ```markdown fence."
                    yield Finding(
                        span=package.at(block.line), message=fault, help=advice, subject=f"{entry.title}/{field.name}"
                    )


def _title_fault(title: Block, following: list[Block], titles: set[str]) -> str:
    key = fragment(title.text)
    repeated = key in titles
    titles.add(key)
    if not title.raw.startswith("##### ") or title.raw[6:7].isspace() or not key:
        return "a quote's title must be a `#####` heading with an ASCII letter or digit"
    if repeated:
        return f'this entry already has a quote titled "{title.text}"'
    return "" if following and following[0].kind == "fence" else f'"{title.text}" has no fence under it'


def _fence_fault(fence: Block, previous: Block, previous_part: Block | None) -> str:
    if previous.kind != "heading" and (previous_part is None or previous_part.kind != "heading"):
        return "this quoted block has no title"
    if not fence.closer:
        return "this fence is never closed"
    if fence.raw != "```markdown" or fence.closer != "```":
        return "a quote's fence must be exactly ```markdown"
    return "" if fence.last - fence.line > 1 else "this quoted block is empty"
