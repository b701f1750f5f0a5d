from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Edit, Finding, Fix


@rule("stale-baseline", "baseline", fixes=True)
def stale_baseline(outside: Package) -> Iterator[Finding]:
    """A finding that the baseline knows is gone, and its entry is still there.

    The entry would let the same fault come back unseen. This finding is never more severe than the entry's own rule.
    `--fix` drops the entry. Entries for files that a sparse checkout lacks are left alone.

    Bad, `.kvdoc-baseline.json`:

        {"version": 1, "findings": [{"path": "README.md", "rule": "missing-section", "subject": ""}]}

    Good, `.kvdoc-baseline.json`:

        {"version": 1, "findings": []}
    """
    for span, entry in outside.fixed_entries:
        yield Finding(
            span=span,
            message=f"{entry.rule} in {entry.path} is fixed, but the baseline still excuses it",
            help="`kvdoc check --fix` drops the entry, so that the fault cannot come back.",
            subject="/".join(entry.identity),
            fix=Fix(span.path, (Edit(span.line, span.line + 1, ()),)),
        )
