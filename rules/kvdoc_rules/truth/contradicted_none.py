import re
from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Evidence, Finding, Span
from kvdoc.facts.readme import SEES
from kvdoc_rules.evidence import as_related
from kvdoc_rules.topics import MENTIONS
from kvdoc_rules.truth.mentions import hand_written


@rule("contradicted-none", "packages")
def contradicted_none(package: Package) -> Iterator[Finding]:
    """A package says "None", denies having tools or prompts, or is exempt, while its source defines a tool or a prompt.

    Reviewers will wave through its changes, and those change the prefix. Only sure evidence raises this: a tool or
    prompt with text of the package's own, not code that passes on a caller's.

    With `src/index.ts`:

        export const search = tool({ description: 'Search orders.', inputSchema })

    Bad, `README.md`:

        ## Model Experience

        None, as it only reads orders.

    Good, `README.md`:

        ## Model Experience

        #### What the model sees

        The `search` tool.
    """
    proofs: dict[str, Evidence] = {}
    for evidence in package.evidence:
        if evidence.contradicts_none:
            proofs.setdefault(evidence.kind, evidence)
    for proof in proofs.values():
        if claim := _claim(package) or _denial(package, proof.kind):
            span, says, advice = claim
            message = f"{package.name} {says}, but its source defines a {proof.kind}"
            advice += " If that code never reaches a model, list its file under `exclude`."
            yield Finding(span=span, message=message, help=advice, subject=package.path, related=(as_related(proof),))
            return


def _denial(package: Package, kind: str) -> tuple[Span, str, str] | None:
    """A full entry may say it in its own words, where no other entry owns up to them."""
    readme = package.readme
    denial = (
        r"(?i)(?:^|\b(?:th(?:is|e) (?:package|plugin|module|library|crate)|it) (?:itself )?)"
        r"(?:(?:registers|defines|adds|has|contributes|exposes|provides|ships) no"
        r"|does not (?:register|define|add|expose|provide) (?:any|a)) (?!other |further )(?:[\w-]+,? ){0,4}?"
        rf"{kind}s?\b(?![ -](?:call|result|output))"
    )
    blocks = list(hand_written(readme, SEES))
    denying = next((block for block in blocks if re.search(denial, " ".join(block.text.split()))), None)
    if denying is None or readme.generated:
        return None
    others = " ".join(block.text for block in blocks if block is not denying)
    names = package.tool_names if kind == "tool" else ()
    if re.search(MENTIONS[kind], others) or any(f"`{name}`" in readme.prose for name in names):
        return None
    return package.at(denying.line), f"says that it has no {kind}", "Describe what the model sees."


def _claim(package: Package) -> tuple[Span, str, str] | None:
    readme = package.readme
    if package.exemption:
        return package.exemption.span, "is exempt", "Remove the exemption, and add the section to its README."
    advice = "Replace it with an entry that describes what the model sees."
    if readme.short_form == "none" and readme.statement:
        return package.at(readme.statement.line), 'says "None"', advice
    fields = readme.fields(SEES)
    if (
        fields
        and not readme.generated
        and all(re.fullmatch(r"(?i)[\W_]*(none|nothing|无)[\W_]*", field.text) for field in fields)
    ):
        return package.at(fields[0].body[0].line), "says that the model sees nothing", advice
    return None
