from collections.abc import Iterator
from itertools import chain

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base import paths
from kvdoc.base.model import Finding
from kvdoc.base.prose import did_you_mean


@rule("stale-exemption", "outside")
def stale_exemption(outside: Package) -> Iterator[Finding]:
    """The config makes an exception for a package that is not there.

    The package was moved or removed. Its entry under `exempt` or `short-form` would pass, unreviewed, to the next
    package at that path.

    Bad, `.kvdoc.yaml`:

        exempt: {packages/gone: Types only.}

    Good, `.kvdoc.yaml`:

        exempt: {.: Types only.}
    """
    for key, listed in (("exempt", outside.settings.exempt), ("short-form", outside.settings.short_form)):
        for pattern, listing in listed.items():
            known = outside.project.layouts
            folders = chain(known, outside.project.sparse)
            if pattern not in known and not any(paths.matches(pattern, path) for path in folders):
                message = f"`{key}` lists {pattern}, which is not a package{did_you_mean(pattern, known)}"
                yield Finding(
                    span=listing.span,
                    message=message,
                    help="Correct the path, or remove the entry.",
                    subject=f"{key}/{pattern}",
                )
