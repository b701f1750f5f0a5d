from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding


@rule("unread-source", "everywhere", marks_gaps=True)
def unread_source(package: Package) -> Iterator[Finding]:
    """Shipped source could not be read whole, so it may hold a tool or a prompt that kvdoc did not see.

    The file is binary or UTF-16, is a link out of the repository, or is past a limit on size or work. The message names
    the cause.

    Bad, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>

    Good, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>]
    """
    for span, fault in package.faults():
        yield Finding(
            span=span,
            message=f"{span.path.rpartition('/')[2]} {fault}, so it was not checked whole",
            help="Mend that. If the file never reaches a model, list it under `exclude` in .kvdoc.yaml.",
        )
    for span in package.unfollowed():
        yield Finding(
            span=span,
            message="this request is built from more values than the prefix rules' limit, so it was not checked whole",
            help="Check a recording with `kvdoc trace`, then add the comment `kvdoc: ignore[unread-source]` here.",
            subject="flows",
        )
