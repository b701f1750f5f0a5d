from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span
from kvdoc.facts.source import Data, Source


@rule("unread-source", "everywhere")
def unread_source(package: Package) -> Iterator[Finding]:
    """Shipped source could not be read whole, so it may hold a tool or a prompt that kvdoc did not see.

    The file is not UTF-8 text, is a link out of the repository, or is past a limit on size or work. The message names
    the cause.

    Bad, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>

    Good, `cordis.yml`:

        toolOrder: [bash, <unlisted-tools>]
    """
    files: dict[str, Source | Data] = {**package.sources, **package.data}
    for path, facts in files.items():
        if facts.fault:
            yield Finding(
                span=Span(path, facts.fault_line),
                message=f"{path.rpartition('/')[2]} {facts.fault}, so it was not checked",
                help="Mend that. If the file never reaches a model, list it under `exclude` in .kvdoc.yaml.",
            )
