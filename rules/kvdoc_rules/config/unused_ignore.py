from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span
from kvdoc.base.prose import did_you_mean


@rule("unused-ignore", "everywhere", last=True)
def unused_ignore(package: Package) -> Iterator[Finding]:
    """An ignore comment silences nothing.

    Left in place, it would hide the next real finding on that line. A comment for a rule that is off is left alone.

    Bad, `README.md`:

        <!-- kvdoc: ignore[field-order] kept from an old layout -->
        # search

    Good, `README.md`:

        # search
    """
    for path, ignore in package.idle_ignores:
        span = Span(path, ignore.line, ignore.column)
        if ignore.rule in package.flow_rules and _is_on_a_path(package, span):
            continue
        if ignore.rule in package.settings.severities:
            advice = "Remove the comment, or move it to the line above the finding."
            yield Finding(
                span=span, message=f"there is no {ignore.rule} finding here to ignore", help=advice, subject=ignore.rule
            )
        elif ignore.rule not in (known := package.project.rule_names):
            message = f"there is no rule `{ignore.rule}`{did_you_mean(ignore.rule, known)}"
            yield Finding(span=span, message=message, help="`kvdoc explain` lists the rules.", subject=ignore.rule)


def _is_on_a_path(package: Package, comment: Span) -> bool:
    """The finding that it silences may be that of another package, which uses this one."""
    flows = (flow for other in package.project.packages() if other.path != package.path for flow in other.flows)
    return any(span.path == comment.path and span.line - comment.line in (0, 1) for flow in flows for span in flow.path)
