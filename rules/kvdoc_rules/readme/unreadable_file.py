from collections.abc import Iterator

from kvdoc.api.package import Package
from kvdoc.api.rule import rule
from kvdoc.base.model import Finding, Span


@rule("unreadable-file", "packages")
def unreadable_file(package: Package) -> Iterator[Finding]:
    """A README cannot be read, so nothing is known about it.

    It is not UTF-8, holds NUL bytes, is a link out of the repository, or is past a limit on size, nesting or parsing
    work. The message names the cause. The other packages are still checked.

    Bad, `README.md`:

        >>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>> Too deep.

    Good, `README.md`:

        > One level is plenty.
    """
    twins = package.translations if package.readme.begun else {}
    for path, readme in {package.layout.readme or "": package.readme, **twins}.items():
        if path and readme.fault:
            advice = "Save it as a plain UTF-8 Markdown file inside the repository."
            if "limit" in readme.fault:
                advice = "Simplify it, or move its bulk to another file."
            yield Finding(
                span=Span(path, readme.fault_line), message=f"{path.rpartition('/')[2]} {readme.fault}", help=advice
            )
